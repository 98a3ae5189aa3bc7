//! What every function does at the edge: catches panics, keeps the error, and reads and writes through pointers.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

pub const ABI_VERSION: u32 = 1;

pub type Error = Box<dyn std::error::Error + Send + Sync>;
pub type Result<T = ()> = std::result::Result<T, Error>;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

#[inline]
pub fn guarded(work: impl FnOnce() -> Result) -> bool {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => return true,
        Ok(Err(error)) => set_error(&error.to_string()),
        Err(panic) => {
            let words = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied());
            set_error(&format!(
                "Tickwright has a bug, and panicked: {}",
                words.unwrap_or("no message")
            ));
        }
    }
    false
}

pub fn set_error(message: &str) {
    // A thread that is ending has nowhere to keep it.
    _ = LAST_ERROR
        .try_with(|last| last.replace(CString::new(message.replace('\0', "")).unwrap_or_default()));
}

pub fn last_error() -> String {
    LAST_ERROR.with_borrow(|last| last.to_string_lossy().into_owned())
}

/// Stands for a `const T *` that may be NULL. Only C makes these, and it answers for their being valid during the call.
#[repr(transparent)]
pub struct In<T>(*const T);

impl<T> In<T> {
    pub fn optional(&self) -> Option<&T> {
        // SAFETY: see the type.
        unsafe { self.0.as_ref() }
    }

    /// `name` is the parameter's, for the error.
    pub fn get(&self, name: &str) -> Result<&T> {
        self.optional().ok_or_else(|| format!("`{name}` is NULL").into())
    }

    /// # Safety
    /// `count` must be the one that C gave with it.
    pub unsafe fn slice(&self, count: usize, name: &str) -> Result<&[T]> {
        if count == 0 {
            return Ok(&[]);
        }
        self.get(name)?;
        // SAFETY: it is not NULL, and the caller vouches for the count.
        Ok(unsafe { std::slice::from_raw_parts(self.0, count) })
    }
}

/// Stands for a `const char *` that ends in a zero, and may be NULL. C answers for it as for an [`In`].
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub fn optional(&self, name: &str) -> Result<Option<&str>> {
        // SAFETY: see the type.
        let text = (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) });
        Ok(text.map(CStr::to_str).transpose().map_err(|_| format!("`{name}` is not UTF-8"))?)
    }

    pub fn get(&self, name: &str) -> Result<&str> {
        self.optional(name)?.ok_or_else(|| format!("`{name}` is NULL").into())
    }
}

/// Stands for a `T *` to which a result is written, unless it is NULL. C answers for it as for an [`In`].
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    #[inline]
    pub fn put(&self, value: T) {
        if !self.0.is_null() {
            // SAFETY: see the type.
            unsafe { self.0.write(value) }
        }
    }
}

#[inline]
pub fn duration(seconds: f64) -> Result<Duration> {
    Duration::try_from_secs_f64(seconds)
        .map_err(|_| format!("{seconds} is not a length of time in seconds").into())
}

#[unsafe(no_mangle)]
extern "C" fn tw_abi_version() -> u32 {
    ABI_VERSION
}

#[unsafe(no_mangle)]
extern "C" fn tw_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn tw_set_error(message: Text) {
    guarded(|| Err(message.get("message")?.into()));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        assert!(!guarded(|| panic!("on purpose")));
        assert!(last_error().ends_with("panicked: on purpose"));
    }
}
