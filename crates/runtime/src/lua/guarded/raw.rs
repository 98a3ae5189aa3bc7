//! Three small reads that mlua's safe API lacks, or makes slow.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_int};

use mlua::{Function, Lua, Table, ffi};

use super::Item;

/// Gives the names of a function's parameters, and whether `...` follows them.
pub(super) fn parameters(lua: &Lua, function: &Function) -> mlua::Result<(Vec<String>, bool)> {
    let mut names = Vec::new();
    let mut is_variadic = false;
    // SAFETY: `exec_raw` puts the function on top. Without a frame, `lua_getlocal` only looks at that, and the names that
    // it gives live as long as the function. Neither call can raise an error, and all-zero is a valid `lua_Debug`.
    unsafe {
        lua.exec_raw::<()>(function, |state| {
            let name_of = |place| ffi::lua_getlocal(state, std::ptr::null(), place);
            for name in (1..).map(name_of).take_while(|name| !name.is_null()) {
                names.push(CStr::from_ptr(name).to_string_lossy().into_owned());
            }
            let mut info: ffi::lua_Debug = std::mem::zeroed();
            ffi::lua_getinfo(state, c">u".as_ptr(), &raw mut info);
            is_variadic = info.isvararg != 0;
        })?;
    }
    Ok((names, is_variadic))
}

/// Gives the name and the value of one of a function's upvalues, counted from 1.
pub(super) fn upvalue(
    lua: &Lua,
    function: &Function,
    place: c_int,
) -> mlua::Result<Option<(String, mlua::Value)>> {
    let mut name = None;
    // SAFETY: `exec_raw` puts the function at index 1, with room for the value, which then takes its place.
    let value = unsafe {
        lua.exec_raw(function, |state| {
            let found = ffi::lua_getupvalue(state, 1, place);
            if !found.is_null() {
                name = Some(CStr::from_ptr(found).to_string_lossy().into_owned());
                ffi::lua_replace(state, 1);
            }
        })?
    };
    Ok(name.map(|name| (name, value)))
}

/// Gives `take` each item of a list, or says what is wrong with the first that cannot be taken.
pub(super) fn read_items(
    lua: &Lua,
    list: &Table,
    take: &mut dyn FnMut(Item<'_>) -> Result<(), String>,
) -> mlua::Result<Result<(), String>> {
    let mut result = Ok(());
    // SAFETY: `exec_raw` puts the list at index 1, with room for two values. Raw reads raise no error, each accessor is
    // used on a value of its own type, and a text is on the stack for as long as it is borrowed.
    unsafe {
        lua.exec_raw::<()>(list, |state| {
            let length = ffi::lua_rawlen(state, 1) as i64;
            ffi::lua_pushnil(state);
            if length == 0 && ffi::lua_next(state, 1) != 0 {
                result = Err("the items must be numbered from 1, and not go by names".to_owned());
            }
            for place in 1..=length {
                ffi::lua_settop(state, 1);
                let ty = ffi::lua_rawgeti(state, 1, place);
                result = match item_on_top(state, ty) {
                    Some(item) => take(item),
                    None => {
                        let found = CStr::from_ptr(ffi::lua_typename(state, ty)).to_string_lossy();
                        Err(format!(
                            "item {place} is a {found} value, and not a text or a whole number"
                        ))
                    }
                };
                if result.is_err() {
                    break;
                }
            }
            ffi::lua_settop(state, 0);
        })?;
    }
    Ok(result)
}

/// # Safety
/// The value on top must be of the type `ty`, and stay there while the item is used.
#[inline]
unsafe fn item_on_top<'a>(state: *mut ffi::lua_State, ty: c_int) -> Option<Item<'a>> {
    // SAFETY: neither accessor converts or allocates for a value of its own type.
    unsafe {
        if ty == ffi::LUA_TNUMBER {
            let mut is_whole = 0;
            let whole = ffi::lua_tointegerx(state, -1, &raw mut is_whole);
            return (is_whole != 0).then_some(Item::Whole(whole));
        } else if ty != ffi::LUA_TSTRING {
            return None;
        }
        let mut length = 0;
        let start = ffi::lua_tolstring(state, -1, &raw mut length);
        str::from_utf8(std::slice::from_raw_parts(start.cast(), length)).ok().map(Item::Text)
    }
}
