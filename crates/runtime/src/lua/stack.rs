//! Work on Lua's stack that may raise an error.
#![allow(unsafe_code)]

use std::ffi::c_int;

use mlua::ffi;

pub(super) type State = *mut ffi::lua_State;

/// Why a direct call did not end well.
pub(super) enum Failure {
    Mistake(Box<mlua::Error>),
    /// Lua raised an error, whose value is on top of the stack.
    Raised,
}

impl From<mlua::Error> for Failure {
    #[cold]
    fn from(error: mlua::Error) -> Self {
        Self::Mistake(Box::new(error))
    }
}

/// Runs `work` on a stack of its own, which holds the top `arguments` values. They are replaced by the one that it leaves on
/// top, or by an error.
///
/// # Safety
/// There must be two free stack slots. `work` must not panic, nor hold anything that needs dropping.
pub(super) unsafe fn protected<F: Fn(State)>(
    state: State,
    arguments: c_int,
    work: F,
) -> Result<(), Failure> {
    unsafe extern "C-unwind" fn run<F: Fn(State)>(state: State) -> c_int {
        // SAFETY: the last argument points to an `F`, which outlives the call.
        unsafe {
            let work = &*ffi::lua_touserdata(state, -1).cast::<F>();
            ffi::lua_pop(state, 1);
            work(state);
        }
        1
    }
    // SAFETY: neither push allocates.
    unsafe {
        ffi::lua_pushcfunction(state, run::<F>);
        if arguments > 0 {
            ffi::lua_insert(state, -arguments - 1);
        }
        ffi::lua_pushlightuserdata(state, (&raw const work).cast_mut().cast());
        if ffi::lua_pcall(state, arguments + 1, 1, 0) == ffi::LUA_OK {
            Ok(())
        } else {
            Err(Failure::Raised)
        }
    }
}
