//! Wraps one of our Lua functions so that it looks to its caller like a C function.
//!
//! `return string.rep(…)` is a tail call. Into a Lua function, that drops the caller's frame, and
//! with it the line that an error should name; into a C function it does not. mlua's own functions
//! cannot be yielded across, which a move that waits for the next tick has to be.
#![allow(unsafe_code)]

use std::ffi::c_int;

use mlua::{Function, Lua, ffi};

pub(super) fn framed(lua: &Lua, function: Function) -> mlua::Result<Function> {
    // SAFETY: `exec_raw` protects the call and puts `function` on top of the stack, where the
    // closure takes it as its one upvalue.
    unsafe { lua.exec_raw(function, |state| ffi::lua_pushcclosure(state, call_upvalue, 1)) }
}

unsafe extern "C-unwind" fn call_upvalue(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: Lua calls this with free stack slots and the upvalue in place. An error or a yield
    // jumps out of this frame, which holds nothing that needs dropping.
    unsafe {
        let arguments = ffi::lua_gettop(state);
        ffi::lua_pushvalue(state, ffi::lua_upvalueindex(1));
        ffi::lua_insert(state, 1);
        ffi::lua_callk(state, arguments, ffi::LUA_MULTRET, 0, Some(return_all));
        ffi::lua_gettop(state)
    }
}

unsafe extern "C-unwind" fn return_all(
    state: *mut ffi::lua_State,
    _: c_int,
    _: ffi::lua_KContext,
) -> c_int {
    // SAFETY: Lua calls this on a live thread, whose stack holds just the results.
    unsafe { ffi::lua_gettop(state) }
}
