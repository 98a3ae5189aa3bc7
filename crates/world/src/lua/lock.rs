//! The locks around what the rules' Rust functions share.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic has no way to leave these half changed, so a lock that it has poisoned is as good as any.
pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
