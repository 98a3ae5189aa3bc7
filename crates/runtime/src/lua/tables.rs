//! Builds and reads whole Lua tables through the C API.
//!
//! mlua protects each field's access with a `pcall` of its own, which came to two thirds of a card
//! game between two trees. Here one protected call covers a whole value.
//!
//! An error in Lua jumps out of the Rust frames above it. Building holds only references, so there is
//! nothing to drop, and reading uses no call that can raise one.
#![allow(unsafe_code)]

use mlua::{Function, Lua, Table, ffi};

use crate::value::{EXACT, Scale, exact_integer, not_finite};
use crate::{Text, Value};

type State = *mut ffi::lua_State;

/// Stack slots that one level of nesting can use.
const SLOTS: i32 = 5;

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
            Value::Map(map) => {
                ffi::luaL_checkstack(state, SLOTS, std::ptr::null());
                ffi::lua_createtable(state, 0, map.iter().len().try_into().unwrap_or(0));
                for (name, item) in map.iter() {
                    push_text(name);
                    push(state, item, protects);
                    ffi::lua_rawset(state, -3);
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

/// Copies a value out of Lua, or says why it cannot leave. `views` leads from each proxy to its data.
pub(super) fn read(
    lua: &Lua,
    value: &mlua::Value,
    views: &Table,
    scale: &mut Scale,
) -> mlua::Result<Result<Value, String>> {
    let mut result = Ok(Value::Nil);
    // SAFETY: `exec_raw` puts `views` at index 1 and the value on top of it.
    unsafe { lua.exec_raw::<()>((views, value), |state| result = copy_top(state, scale, 0))? };
    Ok(result)
}

/// # Safety
/// The table of views must be at index 1. The value on top may be replaced; after an error, more may lie on it.
unsafe fn copy_top(state: State, scale: &mut Scale, depth: usize) -> Result<Value, String> {
    scale.add(0, depth)?;
    // SAFETY: each accessor is used on a value of its own type, so none converts or allocates.
    unsafe {
        Ok(match ffi::lua_type(state, -1) {
            ffi::LUA_TNIL => Value::Nil,
            ffi::LUA_TBOOLEAN => Value::Bool(ffi::lua_toboolean(state, -1) != 0),
            ffi::LUA_TNUMBER if ffi::lua_isinteger(state, -1) != 0 => {
                match ffi::lua_tointeger(state, -1) {
                    whole if (-EXACT..=EXACT).contains(&whole) => Value::Number(whole as f64),
                    whole => return Err(format!("{whole} is too large to keep exactly")),
                }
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

/// # Safety
/// As for [`copy_top`], with a table on top.
unsafe fn copy_table(state: State, scale: &mut Scale, depth: usize) -> Result<Value, String> {
    const NEITHER: &str = "a table must be either a list with no gaps or a map with text keys";
    // SAFETY: there is room for what is pushed. The one call into Lua is protected, and comes before
    // this table is walked. It only reads, so the tables being walked above stay as they are.
    unsafe {
        if ffi::lua_checkstack(state, SLOTS) == 0 {
            return Err("there is no room to read it".to_owned());
        }
        ffi::lua_pushvalue(state, -1);
        let behind = ffi::lua_rawget(state, 1);
        if behind == ffi::LUA_TFUNCTION
            && (ffi::lua_pcall(state, 0, 1, 0) != ffi::LUA_OK
                || ffi::lua_type(state, -1) != ffi::LUA_TTABLE)
        {
            return Err("it cannot be read here".to_owned());
        }
        ffi::lua_remove(state, if behind == ffi::LUA_TNIL { -1 } else { -2 });

        let (mut items, mut entries) = (Vec::new(), Vec::new());
        ffi::lua_pushnil(state);
        while ffi::lua_next(state, -2) != 0 {
            let item = copy_top(state, scale, depth + 1)?;
            ffi::lua_pop(state, 1);
            match ffi::lua_type(state, -1) {
                ffi::LUA_TSTRING => entries.push((text_on_top(state, scale)?, item)),
                _ if ffi::lua_isinteger(state, -1) != 0 => {
                    items.push((ffi::lua_tointeger(state, -1), item))
                }
                _ => return Err(NEITHER.to_owned()),
            }
        }
        items.sort_unstable_by_key(|&(index, _)| index);
        match (
            items.iter().zip(1..).all(|(item, index)| item.0 == index),
            items.is_empty(),
            entries.is_empty(),
        ) {
            (true, _, true) => Ok(Value::list(items.into_iter().map(|(_, item)| item))),
            (_, true, _) => Ok(Value::Map(entries.into())),
            _ => Err(NEITHER.to_owned()),
        }
    }
}
