//! Builds and reads whole Lua tables through the C API.
//!
//! mlua protects each field's access with a `pcall` of its own, which came to two thirds of a card
//! game between two trees. Here one protected call covers a whole value.
//!
//! An error in Lua jumps out of the Rust frames above it. Building holds only references, so there is
//! nothing to drop, and reading uses no call that can raise one.
#![allow(unsafe_code)]

use std::ffi::c_int;

use mlua::{Function, Lua, Table, ffi};

use super::insides::slots;
use super::stack::State;
use crate::value::{SizeCounter, exact_integer, not_finite};
use crate::{Text, Value};

/// Stack slots that one level of nesting can use.
const SLOTS: i32 = 6;
/// How many views can be kept for use again.
pub(super) const MOST_RECENT: usize = 16;

/// What this module needs of the sandbox. They are kept in a list, whose key in Lua's registry is the address of [`PARTS`].
#[derive(Clone, Copy)]
enum Part {
    Seal = 1,
    RefuseChange,
    Length,
    NewVector,
    VectorView,
    /// The recent views are from here on.
    Recent,
}

/// The name that each [`Part`] has in the sandbox, in order.
static PARTS: [&str; 5] = ["seal", "refuse_change", "view_length", "new_vector", "vector_view"];

pub(super) fn install(lua: &Lua, sandbox: &Table) -> mlua::Result<()> {
    let parts = lua.create_table_with_capacity(PARTS.len() + MOST_RECENT, 0)?;
    for name in PARTS {
        parts.raw_push(sandbox.get::<Function>(name)?)?;
    }
    // SAFETY: `exec_raw` protects the call, and puts the list on top.
    unsafe {
        lua.exec_raw(parts, |state| {
            ffi::lua_rawsetp(state, ffi::LUA_REGISTRYINDEX, PARTS.as_ptr().cast())
        })
    }
}

/// # Safety
/// There must be a free stack slot.
#[inline]
unsafe fn push_parts(state: State) {
    // SAFETY: a raw read raises no error.
    unsafe { ffi::lua_rawgetp(state, ffi::LUA_REGISTRYINDEX, PARTS.as_ptr().cast()) };
}

/// # Safety
/// There must be two free stack slots.
pub(super) unsafe fn push_recent(state: State, place: usize) {
    // SAFETY: a raw read raises no error.
    unsafe {
        push_parts(state);
        ffi::lua_rawgeti(state, -1, Part::Recent as i64 + place as i64);
        ffi::lua_replace(state, -2);
    }
}

/// Keeps the view on top of the stack, and leaves it there.
///
/// # Safety
/// There must be two free stack slots, and `place` must be under [`MOST_RECENT`].
pub(super) unsafe fn keep_recent(state: State, place: usize) {
    // SAFETY: the list has room already, so nothing is allocated.
    unsafe {
        push_parts(state);
        ffi::lua_pushvalue(state, -2);
        ffi::lua_rawseti(state, -2, Part::Recent as i64 + place as i64);
        ffi::lua_pop(state, 1);
    }
}

/// Pushes a value, with each table in it as a view if that is asked for.
///
/// # Safety
/// The call must be protected, on an empty stack.
pub(super) unsafe fn build(state: State, value: &Value, as_view: bool) {
    // SAFETY: the parts go to index 1.
    unsafe {
        push_parts(state);
        push(state, value, as_view);
    }
}

/// # Safety
/// The call must be protected, with a free stack slot, and the list of parts at index 1.
#[inline(always)]
unsafe fn push(state: State, value: &Value, as_view: bool) {
    // SAFETY: each leaves just one value.
    unsafe {
        match value {
            Value::Text(text) => _ = ffi::lua_pushlstring(state, text.as_ptr().cast(), text.len()),
            Value::List(_) | Value::Map(_) => push_table(state, value, as_view),
            _ => _ = push_without_allocating(state, value),
        }
    }
}

/// Pushes nil, a boolean or a number, and says whether the value was one of those.
///
/// # Safety
/// There must be a free stack slot.
#[inline(always)]
pub(super) unsafe fn push_without_allocating(state: State, value: &Value) -> bool {
    // SAFETY: these pushes raise no error.
    unsafe {
        match value {
            Value::Nil => ffi::lua_pushnil(state),
            Value::Bool(flag) => ffi::lua_pushboolean(state, (*flag).into()),
            Value::Number(number) => match exact_integer(*number) {
                Some(whole) => ffi::lua_pushinteger(state, whole),
                None => ffi::lua_pushnumber(state, *number),
            },
            Value::Text(_) | Value::List(_) | Value::Map(_) => return false,
        }
    }
    true
}

/// # Safety
/// As for [`push`].
unsafe fn push_table(state: State, value: &Value, as_view: bool) {
    // SAFETY: each level makes room for what it pushes, and leaves just one value.
    unsafe {
        ffi::luaL_checkstack(state, SLOTS, std::ptr::null());
        match value {
            Value::Map(map) if let Some(entity) = map.large_entity() => {
                return ffi::lua_pushinteger(state, entity.cast_signed());
            }
            Value::Map(map) if let Some(axes) = map.axes() => {
                ffi::lua_rawgeti(
                    state,
                    1,
                    if as_view { Part::VectorView } else { Part::NewVector } as i64,
                );
                for (_, axis) in map.iter() {
                    push(state, axis, false);
                }
                return ffi::lua_call(state, axes.len() as i32, 1);
            }
            Value::Map(map) => {
                ffi::lua_createtable(state, 0, map.iter().len().try_into().unwrap_or(0));
                for (name, item) in map.iter() {
                    ffi::lua_pushlstring(state, name.as_ptr().cast(), name.len());
                    push(state, item, as_view);
                    ffi::lua_rawset(state, -3);
                }
                for (id, item) in map.ids() {
                    push(state, item, as_view);
                    ffi::lua_rawseti(state, -2, *id);
                }
            }
            _ => {
                let items = value.as_list().unwrap_or_default();
                ffi::lua_createtable(state, items.len().try_into().unwrap_or(0), 0);
                for (item, index) in items.iter().zip(1..) {
                    push(state, item, as_view);
                    ffi::lua_rawseti(state, -2, index);
                }
            }
        }
        if as_view {
            wrap_in_view(state);
        }
    }
}

/// Puts a view in place of the table on top. It is the same as `read_only` in `views.lua` makes, at half the cost.
///
/// # Safety
/// As for [`push`], with three free stack slots.
unsafe fn wrap_in_view(state: State) {
    // SAFETY: the data, the view and its metatable lie on the stack in that order.
    unsafe {
        ffi::lua_createtable(state, 0, 0);
        ffi::lua_createtable(state, 2, 4);
        ffi::lua_rawgeti(state, 1, Part::Seal as i64);
        ffi::lua_rawseti(state, -2, 1);
        ffi::lua_pushvalue(state, -3);
        ffi::lua_rawseti(state, -2, 2);
        ffi::lua_pushvalue(state, -3);
        ffi::lua_setfield(state, -2, c"__index".as_ptr());
        for (name, part) in [
            (c"__newindex", Part::RefuseChange),
            (c"__len", Part::Length),
            (c"__metatable", Part::Seal),
        ] {
            ffi::lua_rawgeti(state, 1, part as i64);
            ffi::lua_setfield(state, -2, name.as_ptr());
        }
        ffi::lua_setmetatable(state, -2);
        ffi::lua_replace(state, -2);
    }
}

/// Makes a function that gives a value's metatable, or nil, whatever its `__metatable` says.
pub(super) fn metatable_of(lua: &Lua) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn get(state: State) -> c_int {
        // SAFETY: Lua calls this with free stack slots.
        unsafe {
            ffi::lua_settop(state, 1);
            if ffi::lua_getmetatable(state, 1) == 0 {
                ffi::lua_pushnil(state);
            }
        }
        1
    }
    // SAFETY: it takes any arguments.
    unsafe { lua.create_c_function(get) }
}

/// Copies out the value at a place on the stack, or says why it cannot leave.
///
/// # Safety
/// There must be a free stack slot.
pub(super) unsafe fn read(
    state: State,
    place: c_int,
    counter: &mut SizeCounter,
) -> Result<Value, String> {
    // SAFETY: the copy that is pushed is popped, with all that may lie on it.
    unsafe {
        let height = ffi::lua_gettop(state);
        ffi::lua_pushvalue(state, place);
        let value = copy_top(state, counter, 0);
        ffi::lua_settop(state, height);
        value
    }
}

/// # Safety
/// There must be a value on top. It may be replaced; after an error, more may lie on it.
unsafe fn copy_top(state: State, counter: &mut SizeCounter, depth: usize) -> Result<Value, String> {
    counter.add(0, depth)?;
    // SAFETY: each accessor is used on a value of its own type, so none converts or allocates.
    unsafe {
        Ok(match ffi::lua_type(state, -1) {
            ffi::LUA_TNIL => Value::Nil,
            ffi::LUA_TBOOLEAN => Value::Bool(ffi::lua_toboolean(state, -1) != 0),
            ffi::LUA_TNUMBER if ffi::lua_isinteger(state, -1) != 0 => {
                ffi::lua_tointeger(state, -1).into()
            }
            ffi::LUA_TNUMBER => match ffi::lua_tonumber(state, -1) {
                number if number.is_finite() => Value::Number(number),
                number => return Err(not_finite(number)),
            },
            ffi::LUA_TSTRING => Value::Text(text_on_top(state, counter)?),
            ffi::LUA_TTABLE => copy_table(state, counter, depth)?,
            other => {
                let name =
                    std::ffi::CStr::from_ptr(ffi::lua_typename(state, other)).to_string_lossy();
                return Err(format!("it holds a {name}, and only plain data can be kept"));
            }
        })
    }
}

/// # Safety
/// A string must be on top of the stack.
unsafe fn text_on_top(state: State, counter: &mut SizeCounter) -> Result<Text, String> {
    let mut length = 0;
    // SAFETY: the bytes stay where they are while their string is on the stack.
    let bytes = unsafe {
        let start = ffi::lua_tolstring(state, -1, &raw mut length);
        std::slice::from_raw_parts(start.cast::<u8>(), length)
    };
    counter.add(length, 0)?;
    str::from_utf8(bytes).map(Text::from).map_err(|_| "it holds text that is not UTF-8".to_owned())
}

const BAD_KEY: &str = "a table's keys must be texts, whole numbers or entities";

/// # Safety
/// As for [`copy_top`], with a table on top.
unsafe fn copy_table(
    state: State,
    counter: &mut SizeCounter,
    depth: usize,
) -> Result<Value, String> {
    // SAFETY: there is room for what is pushed.
    unsafe {
        if ffi::lua_checkstack(state, SLOTS) == 0 {
            return Err("there is no room to read it".to_owned());
        }
        look_through_view(state)?;
        let table = ffi::lua_gettop(state);
        let is_vector = has_seal_at(state, 3);
        // Where a table has objects for keys, which of its mistakes is met first depends on their addresses.
        let value = copy_entries(state, counter, depth).map_err(|mistake| {
            ffi::lua_settop(state, table);
            if has_object_key(state) { BAD_KEY.to_owned() } else { mistake }
        })?;
        Ok(if is_vector { as_vector(value) } else { value })
    }
}

/// A vector that a script has given other fields is kept as the map that it has become.
fn as_vector(fields: Value) -> Value {
    let Value::Map(map) = &fields else { return fields };
    let names_fit = map.ids().is_empty()
        && map.iter().map(|(name, _)| name).eq(["x", "y", "z"].into_iter().take(map.iter().len()));
    let axes: Option<Vec<_>> = map.iter().map(|(_, axis)| axis.as_number()).collect();
    axes.filter(|_| names_fit).and_then(|axes| Value::vector(&axes)).unwrap_or(fields)
}

/// Whether the table on top has a metatable with the seal as its item at some place.
///
/// # Safety
/// As for [`copy_table`], with four free stack slots.
pub(super) unsafe fn has_seal_at(state: State, place: i64) -> bool {
    // SAFETY: these calls only read, and what they push is popped.
    unsafe {
        if ffi::lua_getmetatable(state, -1) == 0 {
            return false;
        }
        ffi::lua_rawgeti(state, -1, place);
        push_parts(state);
        ffi::lua_rawgeti(state, -1, Part::Seal as i64);
        let has_seal = ffi::lua_rawequal(state, -1, -3) != 0;
        ffi::lua_pop(state, 4);
        has_seal
    }
}

/// If the table on top is a view, puts its data in its place.
///
/// # Safety
/// As for [`copy_table`], with four free stack slots.
unsafe fn look_through_view(state: State) -> Result<(), String> {
    // SAFETY: the one call into Lua is protected. It is to one of our own functions, which only reads, so the tables
    // being walked above stay as they are.
    unsafe {
        if !has_seal_at(state, 1) {
            return Ok(());
        }
        ffi::lua_getmetatable(state, -1);
        if ffi::lua_rawgeti(state, -1, 2) == ffi::LUA_TFUNCTION {
            ffi::lua_pushvalue(state, -3);
            ffi::lua_pcall(state, 1, 1, 0);
        }
        // An error from the call is no table.
        if ffi::lua_type(state, -1) != ffi::LUA_TTABLE {
            return Err("it cannot be read here".to_owned());
        }
        ffi::lua_replace(state, -3);
        ffi::lua_pop(state, 1);
        Ok(())
    }
}

/// # Safety
/// A table must be on top of the stack, with two free slots. More may be left on it.
unsafe fn has_object_key(state: State) -> bool {
    // SAFETY: the walk changes nothing.
    unsafe {
        ffi::lua_pushnil(state);
        while ffi::lua_next(state, -2) != 0 {
            ffi::lua_pop(state, 1);
            if !matches!(
                ffi::lua_type(state, -1),
                ffi::LUA_TNUMBER | ffi::LUA_TSTRING | ffi::LUA_TBOOLEAN
            ) {
                return true;
            }
        }
        false
    }
}

/// # Safety
/// As for [`copy_table`], with `SLOTS` free stack slots.
unsafe fn copy_entries(
    state: State,
    counter: &mut SizeCounter,
    depth: usize,
) -> Result<Value, String> {
    // SAFETY: each step of the walk leaves just its key on top.
    unsafe {
        // Empty slots count towards its size, which bounds the time that one value can take.
        counter.add(slots(ffi::lua_topointer(state, -1)), 0)?;
        let mut items = Vec::new();
        let mut entries = Vec::new();
        ffi::lua_pushnil(state);
        while ffi::lua_next(state, -2) != 0 {
            let item = copy_top(state, counter, depth + 1)?;
            ffi::lua_pop(state, 1);
            match ffi::lua_type(state, -1) {
                ffi::LUA_TSTRING => entries.push((text_on_top(state, counter)?, item)),
                _ if ffi::lua_isinteger(state, -1) != 0 => {
                    items.push((ffi::lua_tointeger(state, -1), item))
                }
                _ => return Err(BAD_KEY.to_owned()),
            }
        }
        items.sort_unstable_by_key(|&(index, _)| index);
        Ok(Value::table(items, entries))
    }
}
