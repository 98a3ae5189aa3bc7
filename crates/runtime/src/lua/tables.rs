//! Builds and reads whole Lua tables through the C API.
//!
//! mlua protects each field's access with a `pcall` of its own, which came to two thirds of a card
//! game between two trees. Here one protected call covers a whole value.
//!
//! An error in Lua jumps out of the Rust frames above it. Building holds only references, so there is
//! nothing to drop, and reading uses no call that can raise one.
#![allow(unsafe_code)]

use std::ffi::CStr;

use mlua::{Function, Lua, Table, ffi};

use super::insides::slots;
use crate::value::{Scale, exact_integer, not_finite};
use crate::{Text, Value};

type State = *mut ffi::lua_State;

/// Stack slots that one level of nesting can use.
const SLOTS: i32 = 5;

/// The names, in Lua's registry, of the functions that make a vector and a view of one.
const NEW_VECTOR: &CStr = c"tickwright.new_vector";
const VECTOR_VIEW: &CStr = c"tickwright.vector_view";

pub(super) fn install_vectors(
    lua: &Lua,
    new_vector: Function,
    vector_view: Function,
) -> mlua::Result<()> {
    lua.set_named_registry_value(&NEW_VECTOR.to_string_lossy(), new_vector)?;
    lua.set_named_registry_value(&VECTOR_VIEW.to_string_lossy(), vector_view)
}

/// A list or map as a table. Each table in it is passed through `protect`, if that is given.
pub(super) fn build(lua: &Lua, value: &Value, protect: Option<&Function>) -> mlua::Result<Table> {
    // SAFETY: `exec_raw` protects the call, and leaves `protect`, or nil, as the only value on the
    // stack, which the table then replaces.
    unsafe {
        lua.exec_raw(protect, |state| {
            push(state, value, protect.is_some());
            ffi::lua_replace(state, 1);
        })
    }
}

/// # Safety
/// The call must be protected, with a free stack slot. If `protects`, a function must be at index 1.
unsafe fn push(state: State, value: &Value, protects: bool) {
    // SAFETY: each level makes room for what it pushes, and leaves just one value.
    unsafe {
        let push_text = |text: &str| ffi::lua_pushlstring(state, text.as_ptr().cast(), text.len());
        match value {
            Value::Nil => return ffi::lua_pushnil(state),
            Value::Bool(flag) => return ffi::lua_pushboolean(state, (*flag).into()),
            Value::Number(number) if let Some(whole) = exact_integer(*number) => {
                return ffi::lua_pushinteger(state, whole);
            }
            Value::Number(number) => return ffi::lua_pushnumber(state, *number),
            Value::Text(text) => {
                push_text(text);
                return;
            }
            Value::List(items) => {
                ffi::luaL_checkstack(state, SLOTS, std::ptr::null());
                ffi::lua_createtable(state, items.len().try_into().unwrap_or(0), 0);
                for (item, index) in items.iter().zip(1..) {
                    push(state, item, protects);
                    ffi::lua_rawseti(state, -2, index);
                }
            }
            Value::Map(map) if let Some(entity) = map.large_entity() => {
                return ffi::lua_pushinteger(state, entity.cast_signed());
            }
            Value::Map(map) if let Some(axes) = map.axes() => {
                ffi::luaL_checkstack(state, SLOTS, std::ptr::null());
                let maker = if protects { VECTOR_VIEW } else { NEW_VECTOR };
                ffi::lua_getfield(state, ffi::LUA_REGISTRYINDEX, maker.as_ptr());
                for (_, axis) in map.iter() {
                    push(state, axis, false);
                }
                return ffi::lua_call(state, axes.len() as i32, 1);
            }
            Value::Map(map) => {
                ffi::luaL_checkstack(state, SLOTS, std::ptr::null());
                ffi::lua_createtable(state, 0, map.iter().len().try_into().unwrap_or(0));
                for (name, item) in map.iter() {
                    push_text(name);
                    push(state, item, protects);
                    ffi::lua_rawset(state, -3);
                }
                for (id, item) in map.ids() {
                    push(state, item, protects);
                    ffi::lua_rawseti(state, -2, *id);
                }
            }
        }
        if protects {
            ffi::lua_pushvalue(state, 1);
            ffi::lua_insert(state, -2);
            ffi::lua_call(state, 1, 1);
        }
    }
}

/// A function that gives a value's metatable, or nil, whatever its `__metatable` says.
pub(super) fn metatable_of(lua: &Lua) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn get(state: State) -> std::ffi::c_int {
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

/// Copies a value out of Lua, or says why it cannot leave. `seal` marks the metatable of a view.
pub(super) fn read(
    lua: &Lua,
    value: &mlua::Value,
    seal: &Function,
    scale: &mut Scale,
) -> mlua::Result<Result<Value, String>> {
    let mut result = Ok(Value::Nil);
    // SAFETY: `exec_raw` puts `seal` at index 1 and the value on top of it.
    unsafe { lua.exec_raw::<()>((seal, value), |state| result = copy_top(state, scale, 0))? };
    Ok(result)
}

/// # Safety
/// The seal of views must be at index 1. The value on top may be replaced; after an error, more may lie on it.
unsafe fn copy_top(state: State, scale: &mut Scale, depth: usize) -> Result<Value, String> {
    scale.add(0, depth)?;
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
            ffi::LUA_TSTRING => Value::Text(text_on_top(state, scale)?),
            ffi::LUA_TTABLE => copy_table(state, scale, depth)?,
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
unsafe fn text_on_top(state: State, scale: &mut Scale) -> Result<Text, String> {
    let mut length = 0;
    // SAFETY: the bytes stay where they are while their string is on the stack.
    let bytes = unsafe {
        let start = ffi::lua_tolstring(state, -1, &raw mut length);
        std::slice::from_raw_parts(start.cast::<u8>(), length)
    };
    scale.add(length, 0)?;
    str::from_utf8(bytes).map(Text::from).map_err(|_| "it holds text that is not UTF-8".to_owned())
}

const BAD_KEY: &str = "a table's keys must be texts, whole numbers or entities";

/// # Safety
/// As for [`copy_top`], with a table on top.
unsafe fn copy_table(state: State, scale: &mut Scale, depth: usize) -> Result<Value, String> {
    // SAFETY: there is room for what is pushed.
    unsafe {
        if ffi::lua_checkstack(state, SLOTS) == 0 {
            return Err("there is no room to read it".to_owned());
        }
        look_through_view(state)?;
        let table = ffi::lua_gettop(state);
        let is_vector = has_seal_at(state, 3);
        // Where a table has objects for keys, which of its mistakes is met first depends on their addresses.
        let value = copy_entries(state, scale, depth).map_err(|mistake| {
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
/// As for [`copy_table`], with two free stack slots.
pub(super) unsafe fn has_seal_at(state: State, place: i64) -> bool {
    // SAFETY: these calls only read, and what they push is popped.
    unsafe {
        if ffi::lua_getmetatable(state, -1) == 0 {
            return false;
        }
        ffi::lua_rawgeti(state, -1, place);
        let has_seal = ffi::lua_rawequal(state, -1, 1) != 0;
        ffi::lua_pop(state, 2);
        has_seal
    }
}

/// If the table on top is a view, puts its data in its place.
///
/// # Safety
/// As for [`copy_table`], with three free stack slots.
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
unsafe fn copy_entries(state: State, scale: &mut Scale, depth: usize) -> Result<Value, String> {
    // SAFETY: each step of the walk leaves just its key on top.
    unsafe {
        // Empty slots count towards its size, which bounds the time that one value can take.
        scale.add(slots(ffi::lua_topointer(state, -1)), 0)?;
        let mut items = Vec::new();
        let mut entries = Vec::new();
        ffi::lua_pushnil(state);
        while ffi::lua_next(state, -2) != 0 {
            let item = copy_top(state, scale, depth + 1)?;
            ffi::lua_pop(state, 1);
            match ffi::lua_type(state, -1) {
                ffi::LUA_TSTRING => entries.push((text_on_top(state, scale)?, item)),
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
