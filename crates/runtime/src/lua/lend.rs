//! Lends the tick in progress to the callbacks that Lua holds for good.
//!
//! mlua's safe way, a scope, costs more than the call that it wraps (see docs/performance.md), and
//! its values die at a coroutine's first yield.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ptr::NonNull;

use crate::tick::Tick;

/// Invariant: the pointer is there only while `lend` holds the one `&mut Tick` and nobody is using it.
#[derive(Default)]
pub(super) struct Lent(Cell<Option<NonNull<()>>>);

/// Puts a pointer back, even on a panic.
struct Restore<'a>(&'a Lent, Option<NonNull<()>>);

impl Drop for Restore<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.0.set(self.1);
    }
}

impl Lent {
    /// Makes `tick` available to `borrow` while `run` runs.
    #[inline]
    pub fn lend<R>(&self, tick: &mut Tick<'_>, run: impl FnOnce() -> R) -> R {
        let _restore = Restore(self, self.0.replace(Some(NonNull::from(tick).cast())));
        run()
    }

    /// Gives nothing if no tick is lent, or it is in use. `work` must not raise a Lua error.
    #[inline]
    pub fn borrow<R>(&self, work: impl FnOnce(&mut Tick<'_>) -> R) -> Option<R> {
        let pointer = self.0.take()?;
        let _restore = Restore(self, Some(pointer));
        // SAFETY: by the invariant the tick is alive, and taking the pointer made this its only
        // reference. `work` is generic over the tick's lifetime, so nothing can leak in or out by it.
        Some(work(unsafe { pointer.cast::<Tick<'_>>().as_mut() }))
    }
}
