//! Values in and out of Lua. Every conversion counts against the budget.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::ffi::c_int;

use mlua::{Lua, ffi};

use super::stack::{Failure, State, protected};
use super::{Shared, tables};
use crate::Value;
use crate::log::Log;
use crate::value::SizeCounter;

/// What converting one item costs, in instructions.
const ITEM_COST: usize = 8;

/// How a list or a map is given to Lua.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// The script gets plain tables, which it may sort or change. The results of queries take this form.
    Copy,
    /// The script gets read-only tables. Stored values take this form, since a change to a copy would be silently lost.
    View,
}

/// The latest views, so that `bb.list[i]` in a loop does not convert the list each time round. Lua holds each at the same
/// place in a list of its own.
#[derive(Default)]
pub(super) struct Views {
    recent: RefCell<Vec<Recent>>,
    uses: Cell<u64>,
}

struct Recent {
    /// Holding it keeps its address from being reused.
    value: Value,
    value_address: usize,
    view_address: usize,
    last_use: u64,
}

impl Views {
    /// Gives the place of the view of a value, if it has one.
    fn find(&self, value: &Value) -> Option<usize> {
        let address = address_of(value);
        let mut all = self.recent.borrow_mut();
        let place = all.iter().position(|recent| recent.value_address == address)?;
        all[place].last_use = self.uses.replace(self.uses.get() + 1);
        Some(place)
    }

    /// Gives the place for a new view. When there is no room, it takes that of the one which has gone unused for longest.
    fn add(&self, value: &Value, view_address: usize) -> usize {
        let last_use = self.uses.replace(self.uses.get() + 1);
        let new = Recent {
            value: value.clone(),
            value_address: address_of(value),
            view_address,
            last_use,
        };
        let mut all = self.recent.borrow_mut();
        if all.len() < tables::MOST_RECENT {
            all.push(new);
            return all.len() - 1;
        }
        let place = (0..all.len()).min_by_key(|&place| all[place].last_use).unwrap_or(0);
        all[place] = new;
        place
    }

    /// Gives what the view at an address stands for.
    fn original(&self, address: usize) -> Option<Value> {
        let all = self.recent.borrow();
        all.iter().find(|recent| recent.view_address == address).map(|recent| recent.value.clone())
    }
}

fn address_of(value: &Value) -> usize {
    match value {
        Value::Map(map) => map.address(),
        _ => value.as_list().unwrap_or_default().as_ptr().addr(),
    }
}

impl Shared {
    /// Pushes a value onto Lua's stack.
    ///
    /// # Safety
    /// `state` must be a running or idle thread of this VM, with four free stack slots.
    #[inline(always)]
    pub(super) unsafe fn push(
        &self,
        state: State,
        value: &Value,
        form: Form,
    ) -> Result<(), Failure> {
        // SAFETY: both ask no more of the stack than this does.
        unsafe {
            if tables::push_without_allocating(state, value) {
                return Ok(());
            }
            self.push_allocated(state, value, form)
        }
    }

    /// # Safety
    /// As for [`push`](Self::push).
    unsafe fn push_allocated(
        &self,
        state: State,
        value: &Value,
        form: Form,
    ) -> Result<(), Failure> {
        let is_table = match value {
            Value::Map(map) => map.large_entity().is_none(),
            _ => value.as_list().is_some(),
        };
        let is_view = is_table && form == Form::View;
        // SAFETY: all that allocates is protected, and holds only references.
        unsafe {
            if is_view && let Some(place) = self.views.find(value) {
                tables::push_recent(state, place);
                return Ok(());
            }
            if is_table {
                let too_deep = || mlua::Error::runtime("the game gave a value that nests too deep");
                self.charge(ITEM_COST * items_in(value).ok_or_else(too_deep)?)?;
            }
            protected(state, 0, |state| tables::build(state, value, is_view))?;
            if is_view {
                tables::keep_recent(
                    state,
                    self.views.add(value, ffi::lua_topointer(state, -1).addr()),
                );
            }
        }
        Ok(())
    }

    /// Copies out the value at a place on the stack, which is counted from the bottom.
    ///
    /// # Safety
    /// As for [`push`](Self::push).
    #[inline]
    pub(super) unsafe fn value_at(&self, state: State, place: c_int) -> mlua::Result<Value> {
        // SAFETY: each accessor is used on a value of its own type, and reading raises no error.
        unsafe {
            match ffi::lua_type(state, place) {
                ffi::LUA_TNONE | ffi::LUA_TNIL => return Ok(Value::Nil),
                ffi::LUA_TBOOLEAN => return Ok(Value::Bool(ffi::lua_toboolean(state, place) != 0)),
                ffi::LUA_TNUMBER if ffi::lua_isinteger(state, place) != 0 => {
                    return Ok(ffi::lua_tointeger(state, place).into());
                }
                ffi::LUA_TNUMBER if ffi::lua_tonumber(state, place).is_finite() => {
                    return Ok(Value::Number(ffi::lua_tonumber(state, place)));
                }
                // An item that a score is handed mostly goes straight back to the host.
                ffi::LUA_TTABLE
                    if let Some(known) =
                        self.views.original(ffi::lua_topointer(state, place).addr()) =>
                {
                    return self.charge(ITEM_COST * items_in(&known).unwrap_or(0)).map(|()| known);
                }
                _ => {}
            }
            let mut counter = SizeCounter::default();
            let value = tables::read(state, place, &mut counter);
            self.charge(counter.bytes * ITEM_COST / size_of::<Value>())?;
            value.map_err(|why| refuse(&why))
        }
    }

    pub(super) fn to_copy(&self, lua: &Lua, value: &Value) -> mlua::Result<mlua::Value> {
        self.to_lua(lua, value, Form::Copy)
    }

    pub(super) fn to_view(&self, lua: &Lua, value: &Value) -> mlua::Result<mlua::Value> {
        self.to_lua(lua, value, Form::View)
    }

    fn to_lua(&self, lua: &Lua, value: &Value, form: Form) -> mlua::Result<mlua::Value> {
        let mut mistake = None;
        // SAFETY: `exec_raw` protects the call, and nothing is held when the error is raised again.
        let pushed = unsafe {
            lua.exec_raw((), |state| match self.push(state, value, form) {
                Ok(()) => {}
                Err(Failure::Mistake(error)) => mistake = Some(*error),
                Err(Failure::Raised) => ffi::lua_error(state),
            })
        };
        mistake.map_or(pushed, Err)
    }

    /// Copies a value out of Lua.
    pub(super) fn to_value(&self, lua: &Lua, value: &mlua::Value) -> mlua::Result<Value> {
        match value {
            mlua::Value::Nil => return Ok(Value::Nil),
            mlua::Value::Boolean(flag) => return Ok(Value::Bool(*flag)),
            mlua::Value::Integer(whole) => return Ok((*whole).into()),
            mlua::Value::Number(number) if number.is_finite() => return Ok(Value::Number(*number)),
            _ => {}
        }
        let mut copy = Ok(Value::Nil);
        // SAFETY: `exec_raw` puts the value at index 1.
        unsafe { lua.exec_raw::<()>(value, |state| copy = self.value_at(state, 1))? };
        copy
    }

    /// Writes a value as a designer would want to read it, and never with an address.
    pub(super) fn show(&self, lua: &Lua, value: &mlua::Value) -> String {
        match self.to_value(lua, value) {
            Ok(value) => Log::clip(&value.to_string()),
            Err(_) => value
                .as_number()
                .map_or(format!("a {}", value.type_name()), |number| number.to_string()),
        }
    }
}

/// Counts how many entries a value has at all depths, unless it nests deeper than is safe to walk.
fn items_in(value: &Value) -> Option<usize> {
    fn count(value: &Value, levels: usize) -> Option<usize> {
        let within = |item| {
            Some(
                1 + if matches!(item, &Value::List(_) | &Value::Map(_)) {
                    count(item, levels.checked_sub(1)?)?
                } else {
                    0
                },
            )
        };
        match value {
            Value::Map(map) => {
                let by_id = map.ids().iter().map(|(_, item)| item);
                map.iter().map(|(_, item)| item).chain(by_id).map(within).sum()
            }
            _ => value.as_list().unwrap_or_default().iter().map(within).sum(),
        }
    }
    count(value, 100)
}

pub(super) fn refuse(why: &str) -> mlua::Error {
    mlua::Error::RuntimeError(format!("this value cannot leave Lua: {why}"))
}
