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

/// What walking a table costs beyond its entries, in instructions. Lua looks at every slot, and a
/// table that has been emptied keeps them all.
pub(super) fn walk_cost(table: &Table) -> usize {
    // SAFETY: `table` keeps itself alive.
    unsafe { slots(table.to_pointer()) / SLOTS_AN_INSTRUCTION }
}

const SLOTS_AN_INSTRUCTION: usize = 4;

/// The API does not tell a table's capacity, so this reads the start of Lua 5.4's `Table`, which
/// mlua builds from source. The test below would catch a change of layout.
///
/// # Safety
/// `table` must be the address of a live table.
unsafe fn slots(table: *const std::ffi::c_void) -> usize {
    #[repr(C)]
    struct Head {
        _next: *const u8,
        _type_marks_and_flags: [u8; 3],
        log_of_hash_slots: u8,
        /// At least half of the array's slots.
        array_limit: std::ffi::c_uint,
    }
    // SAFETY: every table starts with these fields.
    let head = unsafe { table.cast::<Head>().read() };
    (1_usize << head.log_of_hash_slots.min(30)).saturating_add(head.array_limit as usize)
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

        // Empty slots count towards its size, which bounds the time that one value can take.
        scale.add(slots(ffi::lua_topointer(state, -1)), 0)?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tables_capacity_is_read_from_the_right_place() {
        let lua = Lua::new();
        let cost = |array, hash| walk_cost(&lua.create_table_with_capacity(array, hash).unwrap());
        assert_eq!([cost(0, 0), cost(4000, 0), cost(0, 1000), cost(400, 64)], [0, 1000, 256, 116]);
    }
}
