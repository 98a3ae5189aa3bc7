//! The order in which scripts meet a table's keys, which is the same in every process.
//!
//! Numbers come first and texts next, each ascending. Then come `false` and `true`, and last tables, functions and
//! coroutines, in the order in which they were made.
//!
//! These are plain C functions, since `pairs` is in most scripts' inner loops. An error in Lua jumps out of the Rust
//! frames above it, so nothing that needs dropping is held across a call that can raise one.
#![allow(unsafe_code)]

use std::cmp::Ordering;
use std::ffi::c_int;

use mlua::{Lua, Table, ffi};

use super::meter::Meter;
use super::stack::State;
use super::{insides, memory};

/// Stepping over this many slots, or comparing this many bytes, costs as much as one instruction.
const SLOTS_AN_INSTRUCTION: usize = 4;
const BYTES_AN_INSTRUCTION: usize = 256;

/// A key, in a form that sorts. A text is borrowed from the table that holds it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Key<'a> {
    /// The second part tells apart integers too large for the first.
    Number(f64, i128),
    Text(&'a [u8]),
    Bool(bool),
    /// One of Lua's own functions, by its address. They lie in the same order in every process.
    BuiltIn(usize),
    Object(u64),
}

impl Key<'_> {
    /// # Safety
    /// The value at `index` must be kept alive for as long as the key is used.
    unsafe fn at(state: State, index: c_int) -> Self {
        // SAFETY: each accessor is used on a value of its own type, so none converts or allocates.
        unsafe {
            match ffi::lua_type(state, index) {
                ffi::LUA_TNUMBER if ffi::lua_isinteger(state, index) != 0 => {
                    let whole = ffi::lua_tointeger(state, index);
                    Self::Number(whole as f64, whole.into())
                }
                ffi::LUA_TNUMBER => {
                    let number = ffi::lua_tonumber(state, index);
                    Self::Number(number, number as i128)
                }
                ffi::LUA_TSTRING => {
                    let mut length = 0;
                    let start = ffi::lua_tolstring(state, index, &raw mut length);
                    Self::Text(std::slice::from_raw_parts(start.cast(), length))
                }
                ffi::LUA_TBOOLEAN => Self::Bool(ffi::lua_toboolean(state, index) != 0),
                _ => match memory::birth_number(state, index) {
                    Some(number) => Self::Object(number),
                    None => Self::BuiltIn(ffi::lua_topointer(state, index).addr()),
                },
            }
        }
    }

    /// Says what comparing the key may cost, in instructions.
    fn cost(self) -> usize {
        match self {
            Self::Text(bytes) => 1 + bytes.len() / BYTES_AN_INSTRUCTION,
            _ => 1,
        }
    }
}

/// Adds this module's functions to a table.
pub(super) fn install(lua: &Lua, natives: &Table) -> mlua::Result<()> {
    let functions: [(&str, ffi::lua_CFunction); 3] =
        [("sorted_keys", sorted_keys), ("first_key", first_key), ("birth_number", birth_number)];
    for (name, function) in functions {
        // SAFETY: each checks its own arguments.
        natives.raw_set(name, unsafe { lua.create_c_function(function)? })?;
    }
    Ok(())
}

/// Checks that the first argument is a table, and charges for a walk through its slots.
///
/// # Safety
/// Lua must have called the caller.
unsafe fn begin_walk<'a>(state: State) -> &'a Meter {
    // SAFETY: the table is on the stack, and so alive.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        let meter = Meter::of(state);
        meter.spend_now(insides::slots(ffi::lua_topointer(state, 1)) / SLOTS_AN_INSTRUCTION);
        meter
    }
}

/// `sorted_keys(t, after)` lists the keys of `t` in order: all of them, or with `after` those that follow it.
unsafe extern "C-unwind" fn sorted_keys(state: State) -> c_int {
    const UNSORTED: c_int = 3;
    // SAFETY: Lua calls this with free stack slots. The keys stay alive in `t`. The `Vec` is made only after the last
    // call that can raise an error, since the result has room for all that is then put in it.
    unsafe {
        let meter = begin_walk(state);
        ffi::lua_settop(state, 2);
        let after = (ffi::lua_isnil(state, 2) == 0).then(|| Key::at(state, 2));
        ffi::lua_newtable(state);
        let mut count: c_int = 0;
        let mut cost = 0;
        ffi::lua_pushnil(state);
        while ffi::lua_next(state, 1) != 0 {
            ffi::lua_pop(state, 1);
            let key = Key::at(state, -1);
            cost += key.cost();
            if after.is_none_or(|after| key > after) {
                count += 1;
                ffi::lua_pushvalue(state, -1);
                ffi::lua_rawseti(state, UNSORTED, count.into());
            }
        }
        meter.spend_now(cost * (2 + count.max(1).ilog2() as usize) / 2);
        ffi::lua_createtable(state, count, 0);

        let mut keys = Vec::with_capacity(count as usize);
        for place in 1..=count {
            ffi::lua_rawgeti(state, UNSORTED, place.into());
            keys.push((Key::at(state, -1), place));
            ffi::lua_pop(state, 1);
        }
        // No key is NaN, and no two are equal.
        keys.sort_unstable_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal));
        for ((_, old_place), new_place) in keys.into_iter().zip(1..) {
            ffi::lua_rawgeti(state, UNSORTED, old_place.into());
            ffi::lua_rawseti(state, -2, new_place);
        }
        1
    }
}

/// `first_key(t)` gives the key that comes first, or nil, without sorting the others.
unsafe extern "C-unwind" fn first_key(state: State) -> c_int {
    const FIRST: c_int = 2;
    // SAFETY: Lua calls this with free stack slots, and the keys stay alive in `t`.
    unsafe {
        let meter = begin_walk(state);
        ffi::lua_settop(state, 1);
        ffi::lua_pushnil(state);
        let mut first = None;
        let mut cost = 0;
        ffi::lua_pushnil(state);
        while ffi::lua_next(state, 1) != 0 {
            ffi::lua_pop(state, 1);
            let key = Key::at(state, -1);
            cost += key.cost();
            if first.is_none_or(|first| key < first) {
                first = Some(key);
                ffi::lua_copy(state, -1, FIRST);
            }
        }
        meter.spend_now(cost);
        1
    }
}

/// `birth_number(t)` tells a table from every other without keeping it alive.
unsafe extern "C-unwind" fn birth_number(state: State) -> c_int {
    // SAFETY: Lua calls this with a free stack slot.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        ffi::lua_pushinteger(state, memory::birth_number(state, 1).unwrap_or(0).cast_signed());
    }
    1
}
