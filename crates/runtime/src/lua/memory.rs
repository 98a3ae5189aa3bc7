//! The blocks of memory that Lua is given, and the number that each table, function and coroutine gets at birth.
//!
//! Addresses differ between processes, so it is these numbers that put such values in a repeatable order. The number
//! is kept just before the object. Every other block starts on a multiple of 16, so an address tells which it is.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use mlua::ffi;

const ALIGNMENT: usize = 16;
const NUMBER_BYTES: usize = size_of::<u64>();

/// Whether a new block for this type of value is given a number.
#[inline]
pub(super) fn is_numbered(lua_type: usize) -> bool {
    matches!(c_int::try_from(lua_type), Ok(ffi::LUA_TTABLE | ffi::LUA_TFUNCTION | ffi::LUA_TTHREAD))
}

/// Allocates a new block, or null if there is no room. `size` must not be 0.
#[inline]
pub(super) fn allocate(size: usize, number: Option<u64>) -> *mut c_void {
    let before = if number.is_some() { NUMBER_BYTES } else { 0 };
    let Ok(layout) = Layout::from_size_align(size.max(1).saturating_add(before), ALIGNMENT) else {
        return null_mut();
    };
    // SAFETY: the layout is not empty, and has room for the number.
    unsafe {
        let start = alloc::alloc(layout);
        match number {
            Some(number) if !start.is_null() => {
                start.cast::<u64>().write(number);
                start.add(NUMBER_BYTES).cast()
            }
            _ => start.cast(),
        }
    }
}

/// Gives a block a new size, or with 0 frees it. Gives null if it was freed, or there is no room.
///
/// # Safety
/// `block` must have come from this module, with the size `old`.
#[inline]
pub(super) unsafe fn resize(block: *mut c_void, old: usize, new: usize) -> *mut c_void {
    let before = block.addr() % ALIGNMENT;
    // SAFETY: this is the start and the layout that the block was allocated with.
    unsafe {
        let start = block.cast::<u8>().sub(before);
        let layout = Layout::from_size_align_unchecked(old + before, ALIGNMENT);
        if new == 0 {
            alloc::dealloc(start, layout);
            return null_mut();
        }
        if Layout::from_size_align(new.saturating_add(before), ALIGNMENT).is_err() {
            return null_mut();
        }
        let moved = alloc::realloc(start, layout, new + before);
        if moved.is_null() { null_mut() } else { moved.add(before).cast() }
    }
}

/// Gives the number of the value at a place on the stack, unless it is of a kind that has none. Lua's own library
/// functions have none, since they are not allocated.
///
/// # Safety
/// `state` must be a live thread of a VM that allocates through this module.
pub(super) unsafe fn birth_number(state: *mut ffi::lua_State, index: c_int) -> Option<u64> {
    // SAFETY: a table or a closure starts its block, and a thread has only its extra space before it.
    unsafe {
        let address = ffi::lua_topointer(state, index);
        let is_bare_function = || {
            ffi::lua_tocfunction(state, index).is_some_and(|code| code as *const c_void == address)
        };
        let block = match ffi::lua_type(state, index) {
            ffi::LUA_TTABLE => address,
            ffi::LUA_TFUNCTION if !is_bare_function() => address,
            ffi::LUA_TTHREAD => ffi::lua_getextraspace(ffi::lua_tothread(state, index)),
            _ => return None,
        };
        (block.addr() % ALIGNMENT == NUMBER_BYTES).then(|| block.cast::<u64>().sub(1).read())
    }
}
