//! How a tick holds the game.
//!
//! Every Rust leaf asks for the game by its type. `Any` would check that with a virtual call each time, which came to a
//! sixth of a tick, so the type is looked up once here.
#![allow(unsafe_code)]

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::ptr::NonNull;

pub(crate) struct HostRef<'t> {
    /// Invariant: it is borrowed for `'t`, mutably if `is_own`, and its type is `type_id`.
    host: NonNull<dyn Any>,
    type_id: TypeId,
    is_own: bool,
    borrow: PhantomData<&'t mut dyn Any>,
}

impl<'t> HostRef<'t> {
    #[inline]
    pub fn own(host: &'t mut dyn Any) -> Self {
        Self { type_id: (*host).type_id(), host: host.into(), is_own: true, borrow: PhantomData }
    }

    /// Holds it with the ticks of other agents, which may be on other threads. Nothing can change it until all are done.
    #[inline]
    pub fn shared(host: &'t dyn Any) -> Self {
        Self { type_id: host.type_id(), host: host.into(), is_own: false, borrow: PhantomData }
    }

    #[inline]
    pub fn get(&self) -> &dyn Any {
        // SAFETY: by the invariant.
        unsafe { self.host.as_ref() }
    }

    #[inline]
    pub fn get_mut(&mut self) -> Option<&mut dyn Any> {
        if !self.is_own {
            return None;
        }
        // SAFETY: by the invariant.
        Some(unsafe { self.host.as_mut() })
    }

    #[inline]
    pub fn downcast<H: 'static>(&self) -> Option<&H> {
        // SAFETY: by the invariant.
        (self.type_id == TypeId::of::<H>()).then(|| unsafe { self.host.cast().as_ref() })
    }
}
