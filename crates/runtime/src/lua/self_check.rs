//! Tries, once in a process, everything that the guard assumes of Lua's and mlua's insides.
//!
//! A game chooses its own patch releases of both. If one of them broke an assumption, scripts could run unguarded, or
//! differently in each process, with no sign of it. So when a trial fails, no VM starts. Every trial ends by itself.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::sync::OnceLock;

use mlua::{Function, LuaString, Table, ffi};

use super::interpreter::Interpreter;
use super::{insides, order};
use crate::Limits;

const LIMITS: Limits = Limits { instructions: 20_000, memory_bytes: 1 << 20 };

/// Each is given two new VMs, and says whether what it is named for holds.
type Trial = fn(&Interpreter, &Interpreter) -> mlua::Result<bool>;

/// The first makes it safe to run the others.
const TRIALS: [(&str, Trial); 9] = [
    ("the running instruction can be found", instructions_are_found),
    ("instructions are counted", |lua, _| {
        is_stopped(lua, "pcall(function() for _ = 1, 1e5 do end end)")
    }),
    ("coroutines are guarded", coroutines_are_guarded),
    ("allocation is counted", |lua, _| is_stopped(lua, "local _ = ('x'):rep(4e5)")),
    ("comparing long texts is counted", |lua, _| {
        is_stopped(
            lua,
            "local a, b = ('x'):rep(4e4), ('x'):rep(4e4) for _ = 1, 2e3 do local _ = a == b end",
        )
    }),
    ("a table's capacity can be read", capacity_is_read),
    ("hashes are the same in every VM", hashes_repeat),
    ("objects are numbered in order", objects_are_numbered),
    ("tables stay strong", |lua, _| {
        lua.load(
            "local t = setmetatable({ {} }, { __mode = 'v' }) collectgarbage() return t[1] ~= nil",
        )
        .eval()
    }),
];

/// Names the assumption that does not hold, if there is one.
pub(super) fn verdict() -> Result<(), &'static str> {
    static VERDICT: OnceLock<Result<(), &'static str>> = OnceLock::new();
    *VERDICT.get_or_init(|| try_all(&|| Interpreter::new(LIMITS)))
}

fn try_all(start: &dyn Fn() -> mlua::Result<Interpreter>) -> Result<(), &'static str> {
    for (assumption, trial) in TRIALS {
        let (Ok(first), Ok(second)) = (start(), start()) else {
            return Err("its state is laid out as in Lua 5.4");
        };
        if !matches!(trial(&first, &second), Ok(true)) {
            return Err(assumption);
        }
    }
    Ok(())
}

fn is_stopped(lua: &Interpreter, code: &str) -> mlua::Result<bool> {
    let function = lua.load(format!("{code} return true")).into_function()?;
    lua.meter.refill();
    Ok(function.call::<()>(()).is_err() && lua.meter.has_stopped())
}

/// Straight code must be seen to step through memory one instruction at a time. Nothing is read there.
fn instructions_are_found(lua: &Interpreter, _: &Interpreter) -> mlua::Result<bool> {
    thread_local!(static SEEN: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) });
    unsafe extern "C-unwind" fn note(_: *mut ffi::lua_State, frame: *mut ffi::lua_Debug) {
        // SAFETY: this is a count hook.
        SEEN.with_borrow_mut(|seen| seen.push(unsafe { insides::next_instruction(frame) }.addr()));
    }
    let straight = lua.load("local a, b, c, d = 1, 2, 3, 4").into_function()?;
    // SAFETY: the state is live and idle.
    unsafe { ffi::lua_sethook(lua.state(), Some(note), ffi::LUA_MASKCOUNT, 1) };
    straight.call::<()>(())?;
    let seen = SEEN.take();
    Ok(seen.len() >= 4
        && seen.windows(2).all(|pair| pair[1].wrapping_sub(pair[0]) == size_of::<u32>()))
}

/// Tries a coroutine that is made by mlua and used again, as an action's is.
fn coroutines_are_guarded(lua: &Interpreter, _: &Interpreter) -> mlua::Result<bool> {
    let thread = lua.create_thread(lua.load("").into_function()?)?;
    thread.resume::<()>(())?;
    thread.reset(lua.load("for _ = 1, 1e5 do end").into_function()?)?;
    lua.meter.refill();
    Ok(thread.resume::<()>(()).is_err() && lua.meter.has_stopped())
}

fn capacity_is_read(lua: &Interpreter, _: &Interpreter) -> mlua::Result<bool> {
    let slots = |array, hash| {
        let table = lua.create_table_with_capacity(array, hash)?;
        // SAFETY: `table` keeps itself alive.
        mlua::Result::Ok(unsafe { insides::slots(table.to_pointer()) })
    };
    Ok([slots(0, 0)?, slots(4000, 0)?, slots(400, 60)?] == [1, 4001, 464])
}

/// Left to itself, Lua seeds each VM by its address.
fn hashes_repeat(first: &Interpreter, second: &Interpreter) -> mlua::Result<bool> {
    const WALK: &str = "local t, keys = {}, ''
        for i = 1, 40 do t['key' .. i] = true end
        for key in next, t do keys = keys .. key end
        return keys";
    let walk =
        |lua: &Interpreter| lua.load(WALK).eval::<LuaString>().map(|keys| keys.to_string_lossy());
    Ok(walk(first)? == walk(second)?)
}

fn objects_are_numbered(lua: &Interpreter, _: &Interpreter) -> mlua::Result<bool> {
    const CHECK: &str = "local sorted_keys, t = ..., {}
        for i = 1, 30, 3 do
            t[{}] = i
            t[function() return i end] = i + 1
            t[coroutine.create(print)] = i + 2
        end
        local is_in_order = true
        for place, key in ipairs(sorted_keys(t)) do is_in_order = is_in_order and t[key] == place end
        return is_in_order";
    let natives: Table = lua.create_table()?;
    order::install(lua, &natives)?;
    lua.load(CHECK).call(natives.get::<Function>("sorted_keys")?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The verdict on VMs that have been tampered with, as a changed mlua might.
    fn verdict_after(tamper: fn(&Interpreter)) -> Result<(), &'static str> {
        try_all(&|| {
            let made = Interpreter::new(LIMITS);
            if let Ok(interpreter) = &made {
                tamper(interpreter);
            }
            made
        })
    }

    #[test]
    fn the_bundled_lua_passes_and_one_whose_guard_is_off_does_not() {
        assert_eq!(verdict(), Ok(()));
        assert_eq!(verdict_after(|lua| lua.remove_hook()), Err("instructions are counted"));
        let hide_allocation = |lua: &Interpreter| {
            lua.load("string.rep = function() return '' end").exec().unwrap();
        };
        assert_eq!(verdict_after(hide_allocation), Err("allocation is counted"));
    }
}
