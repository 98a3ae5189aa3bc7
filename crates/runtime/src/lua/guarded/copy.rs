//! Copies a table of plain data within its VM, and finds any part of it that is not plain.
//!
//! A search makes a copy for each line of play, so this uses the C API. An error in Lua jumps out of the Rust frames above
//! it, and those hold nothing that needs dropping.
#![allow(unsafe_code)]

use std::ffi::c_int;

use mlua::{Lua, ffi};
use rustc_hash::FxHashMap;

use crate::limits::MAX_VALUE_DEPTH;
use crate::lua::insides::slots;
use crate::lua::stack::State;
use crate::lua::tables::has_seal_at;

/// The index of the list of finished copies.
const COPIES: c_int = 1;

/// A part that is not plain data.
#[derive(Default)]
pub(super) struct Flaw {
    what: &'static str,
    /// The way to it, such as `.hands` and `[2]`, from the inside out.
    way: Vec<String>,
}

impl Flaw {
    pub fn in_words(&self, name: &str) -> String {
        let way: String = self.way.iter().rev().map(String::as_str).collect();
        format!("`{name}{way}` {}", self.what)
    }
}

#[derive(Default)]
struct Copier {
    /// Maps each table's address to its place among the finished copies, or `None` while it is being copied.
    seen: FxHashMap<usize, Option<i64>>,
    flaw: Flaw,
}

pub(super) fn copy(lua: &Lua, value: &mlua::Value) -> mlua::Result<Result<mlua::Value, Flaw>> {
    let mut copier = Copier::default();
    let mut is_plain = false;
    // SAFETY: `exec_raw` protects the call, and puts the value on the stack.
    let copied = unsafe {
        lua.exec_raw(value, |state| {
            ffi::lua_createtable(state, 4, 0);
            ffi::lua_insert(state, COPIES);
            is_plain = copier.replace_top(state, 0);
            ffi::lua_replace(state, 1);
            ffi::lua_settop(state, 1);
        })?
    };
    Ok(if is_plain { Ok(copied) } else { Err(copier.flaw) })
}

impl Copier {
    fn refuse(&mut self, what: &'static str) -> bool {
        self.flaw.what = what;
        false
    }

    /// Replaces the value on top with its copy, and says whether it could. If not, more may be left on the stack.
    ///
    /// # Safety
    /// The call must be protected, with the stack as [`copy`] sets it up.
    #[inline]
    unsafe fn replace_top(&mut self, state: State, depth: usize) -> bool {
        // SAFETY: there is a value on top.
        unsafe {
            match ffi::lua_type(state, -1) {
                ffi::LUA_TTABLE => self.replace_table(state, depth),
                ffi::LUA_TNUMBER if !ffi::lua_tonumber(state, -1).is_finite() => {
                    self.refuse("is not a finite number")
                }
                ffi::LUA_TNIL | ffi::LUA_TBOOLEAN | ffi::LUA_TNUMBER | ffi::LUA_TSTRING => true,
                ffi::LUA_TFUNCTION => self.refuse("is a function"),
                _ => self.refuse("is a coroutine"),
            }
        }
    }

    /// # Safety
    /// As for [`replace_top`](Self::replace_top), with a table on top.
    unsafe fn replace_table(&mut self, state: State, depth: usize) -> bool {
        // SAFETY: this makes room for all that it pushes, and the table stays on the stack while it is walked.
        unsafe {
            ffi::luaL_checkstack(state, 8, std::ptr::null());
            let original = ffi::lua_gettop(state);
            let copy = original + 1;
            let address = ffi::lua_topointer(state, original);
            match self.seen.insert(address.addr(), None) {
                Some(None) => return self.refuse("contains itself"),
                Some(Some(place)) => _ = ffi::lua_rawgeti(state, COPIES, place),
                None if depth >= MAX_VALUE_DEPTH => return self.refuse("nests more than 16 deep"),
                None => {
                    let is_vector = has_seal_at(state, 3);
                    let length = ffi::lua_rawlen(state, original);
                    let others = slots(address).saturating_sub(length + 1);
                    let [length, others] =
                        [length, others].map(|count| count.try_into().unwrap_or(0));
                    ffi::lua_createtable(state, length, others);
                    if ffi::lua_getmetatable(state, original) != 0 {
                        if !is_vector {
                            return self.refuse("has a metatable");
                        }
                        ffi::lua_setmetatable(state, copy);
                    }
                    if !self.copy_entries(state, original, depth) {
                        return false;
                    }
                }
            }
            let place = ffi::lua_rawlen(state, COPIES) as i64 + 1;
            self.seen.insert(address.addr(), Some(place));
            ffi::lua_pushvalue(state, copy);
            ffi::lua_rawseti(state, COPIES, place);
            ffi::lua_replace(state, original);
            true
        }
    }

    /// # Safety
    /// As for [`replace_top`](Self::replace_top), with the table at `original` and its copy on top of it.
    unsafe fn copy_entries(&mut self, state: State, original: c_int, depth: usize) -> bool {
        let copy = original + 1;
        let key = original + 2;
        // SAFETY: `lua_next` is given back the key that it gave, which is never converted.
        unsafe {
            ffi::lua_pushnil(state);
            while ffi::lua_next(state, original) != 0 {
                let is_numbered = ffi::lua_isinteger(state, key) != 0;
                if !is_numbered && ffi::lua_type(state, key) != ffi::LUA_TSTRING {
                    return self.refuse("has a key that is neither a text nor a whole number");
                }
                if !self.replace_top(state, depth + 1) {
                    self.flaw.way.push(if is_numbered {
                        format!("[{}]", ffi::lua_tointeger(state, key))
                    } else {
                        let name = std::ffi::CStr::from_ptr(ffi::lua_tostring(state, key));
                        format!(".{}", name.to_string_lossy())
                    });
                    return false;
                }
                if is_numbered {
                    ffi::lua_rawseti(state, copy, ffi::lua_tointeger(state, key));
                } else {
                    ffi::lua_pushvalue(state, key);
                    ffi::lua_insert(state, -2);
                    ffi::lua_rawset(state, copy);
                }
            }
            true
        }
    }
}
