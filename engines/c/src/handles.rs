//! Tables from handles to what they stand for. A handle is never used twice, so a stale one is always caught.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};

use crate::boundary::{Error, Result};

const SLOTS: usize = 1024;

/// The count is shared by all tables, so that one kind of handle never passes for another.
static HANDLES_MADE: AtomicU64 = AtomicU64::new(0);

/// A handle is a serial number times `SLOTS`, plus the place of its slot.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Handle(u64);

struct Slot<T> {
    /// The handle that it holds, or 0. Looking at this takes no lock, so a wrong handle never disturbs a right one.
    handle: AtomicU64,
    held: Mutex<Option<Box<T>>>,
}

pub struct Table<T> {
    /// What it holds, for errors.
    noun: &'static str,
    slots: [Slot<T>; SLOTS],
}

impl<T> Table<T> {
    pub const fn new(noun: &'static str) -> Self {
        Self {
            noun,
            slots: [const { Slot { handle: AtomicU64::new(0), held: Mutex::new(None) } }; SLOTS],
        }
    }

    pub fn insert(&self, value: T) -> Result<Handle> {
        let first = (HANDLES_MADE.fetch_add(1, Ordering::Relaxed) + 1) * SLOTS as u64;
        let claim = |(handle, slot): &(u64, &Slot<T>)| {
            slot.handle.compare_exchange(0, *handle, Ordering::AcqRel, Ordering::Relaxed).is_ok()
        };
        let (handle, slot) = (first..)
            .zip(&self.slots)
            .find(claim)
            .ok_or_else(|| format!("there can be only {SLOTS} of {} at a time", self.noun))?;
        *slot.held.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(value));
        slot.held.clear_poison();
        Ok(Handle(handle))
    }

    /// Lends what a handle names, and never waits. A handle that is in use, by another thread or further up this one,
    /// is an error.
    #[inline]
    pub fn with<R>(&self, handle: Handle, work: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        let mut held = self.lock(handle, false)?;
        work(held.as_mut().ok_or_else(|| self.stale())?)
    }

    /// `check` may refuse. One that a panic has broken can still be removed.
    pub fn remove(&self, handle: Handle, check: impl FnOnce(&T) -> Result) -> Result {
        let mut held = self.lock(handle, true)?;
        check(held.as_ref().ok_or_else(|| self.stale())?)?;
        let removed = held.take();
        self.slots[handle.0 as usize % SLOTS].handle.store(0, Ordering::Release);
        drop(held);
        drop(removed);
        Ok(())
    }

    #[inline]
    fn lock(&self, handle: Handle, may_be_broken: bool) -> Result<MutexGuard<'_, Option<Box<T>>>> {
        let slot = &self.slots[handle.0 as usize % SLOTS];
        let is_current = || slot.handle.load(Ordering::Acquire) == handle.0;
        if !is_current() {
            return Err(self.stale());
        }
        let held = match slot.held.try_lock() {
            Ok(held) => held,
            Err(TryLockError::Poisoned(broken)) if may_be_broken => broken.into_inner(),
            Err(TryLockError::Poisoned(_)) => {
                return Err(
                    format!("{} was broken by an earlier panic; close it", self.noun).into()
                );
            }
            Err(TryLockError::WouldBlock) => return Err(self.busy()),
        };
        if is_current() { Ok(held) } else { Err(self.stale()) }
    }

    #[cold]
    fn stale(&self) -> Error {
        format!("this handle is not that of {}, or that has been closed", self.noun).into()
    }

    #[cold]
    pub fn busy(&self) -> Error {
        format!("this is the handle of {} that is in use, by another thread or by the call that this callback is within", self.noun).into()
    }
}
