//! Values in and out of Lua. Every conversion counts against the budget.

use std::cell::RefCell;

use mlua::{Function, Lua, Table};
use rustc_hash::FxHashMap;

use super::{Shared, tables};
use crate::log::Log;
use crate::value::{Scale, exact_integer};
use crate::{Text, Value};

/// What converting one item costs, in instructions.
const ITEM_COST: usize = 8;

/// Conversions that are remembered. A view is a read-only proxy that stands for a table of data.
#[derive(Default)]
pub(super) struct Views {
    /// Recent views by the address of their list or map, so that `bb.list[i]` in a loop does not
    /// convert the list each time round. With each is its own address. Holding the value keeps its address from being reused.
    recent: RefCell<FxHashMap<usize, (Value, Table, usize)>>,
    /// Names by their address in Lua. Holding each keeps its address from being reused.
    names: RefCell<FxHashMap<usize, (mlua::LuaString, Text)>>,
}

impl Views {
    const MOST_RECENT: usize = 16;
    const MOST_NAMES: usize = 1024;
    /// Lua does not share texts longer than this.
    const LONGEST_NAME: usize = 40;

    /// What a recent view stands for.
    fn original(&self, table: &Table) -> Option<Value> {
        let address = table.to_pointer().addr();
        self.recent.borrow().values().find(|known| known.2 == address).map(|known| known.0.clone())
    }
}

#[inline(always)]
fn scalar(lua: &Lua, value: &Value) -> Option<mlua::Result<mlua::Value>> {
    Some(Ok(match value {
        Value::Nil => mlua::Value::Nil,
        Value::Bool(flag) => mlua::Value::Boolean(*flag),
        Value::Number(number) => {
            exact_integer(*number).map_or(mlua::Value::Number(*number), mlua::Value::Integer)
        }
        Value::Text(text) => return Some(lua.create_string(&**text).map(mlua::Value::String)),
        Value::Map(map) => mlua::Value::Integer(map.large_entity()?.cast_signed()),
        Value::List(_) => return None,
    }))
}

impl Shared {
    /// Does something with the name of a key, argument or event. Lua keeps one copy of each short
    /// text, so a name is known again by its address, which costs far less than reading it.
    #[inline]
    pub(super) fn with_name<R>(
        &self,
        name: &mlua::Value,
        work: impl FnOnce(&str) -> mlua::Result<R>,
    ) -> mlua::Result<R> {
        let Some(name) = name.as_string() else {
            return Err(mlua::Error::RuntimeError(format!(
                "a name is needed here, as text, not {}",
                name.type_name()
            )));
        };
        if let Some((_, known)) = self.views.names.borrow().get(&name.to_pointer().addr()) {
            return work(known);
        }
        work(&self.learn_name(name)?)
    }

    #[cold]
    fn learn_name(&self, name: &mlua::LuaString) -> mlua::Result<Text> {
        let text = text_of(name)?;
        let mut names = self.views.names.borrow_mut();
        if text.len() <= Views::LONGEST_NAME && names.len() < Views::MOST_NAMES {
            names.insert(name.to_pointer().addr(), (name.clone(), text.clone()));
        }
        Ok(text)
    }

    /// As plain tables, which the script may sort or change: for the results of queries.
    #[inline(always)]
    pub(super) fn to_copy(&self, lua: &Lua, value: &Value) -> mlua::Result<mlua::Value> {
        scalar(lua, value).unwrap_or_else(|| self.table(lua, value, None).map(mlua::Value::Table))
    }

    /// As read-only tables: for what is stored, where a change would be silently lost.
    #[inline(always)]
    pub(super) fn to_view(&self, lua: &Lua, value: &Value) -> mlua::Result<mlua::Value> {
        scalar(lua, value).unwrap_or_else(|| self.view(lua, value).map(mlua::Value::Table))
    }

    fn view(&self, lua: &Lua, value: &Value) -> mlua::Result<Table> {
        let address = match value {
            Value::Map(map) => map.address(),
            _ => value.as_list().unwrap_or_default().as_ptr().addr(),
        };
        if let Some((_, view, _)) = self.views.recent.borrow().get(&address) {
            return Ok(view.clone());
        }
        let view = self.table(lua, value, Some(&self.tools()?.read_only))?;
        let mut recent = self.views.recent.borrow_mut();
        if recent.len() == Views::MOST_RECENT {
            recent.clear();
        }
        recent.insert(address, (value.clone(), view.clone(), view.to_pointer().addr()));
        Ok(view)
    }

    fn table(&self, lua: &Lua, value: &Value, protect: Option<&Function>) -> mlua::Result<Table> {
        self.charge(
            ITEM_COST
                * items_in(value).ok_or_else(|| {
                    mlua::Error::runtime("the game gave a value that nests too deep")
                })?,
        )?;
        tables::build(lua, value, protect)
    }

    /// Copies a value out of Lua.
    pub(super) fn to_value(&self, lua: &Lua, value: &mlua::Value) -> mlua::Result<Value> {
        match value {
            mlua::Value::Nil => return Ok(Value::Nil),
            mlua::Value::Boolean(flag) => return Ok(Value::Bool(*flag)),
            mlua::Value::Integer(whole) => return Ok((*whole).into()),
            mlua::Value::Number(number) if number.is_finite() => return Ok(Value::Number(*number)),
            // An item that a score is handed mostly goes straight back to the host.
            mlua::Value::Table(table) if let Some(known) = self.views.original(table) => {
                return self.charge(ITEM_COST * items_in(&known).unwrap_or(0)).map(|()| known);
            }
            _ => {}
        }
        let mut scale = Scale::default();
        let value = tables::read(lua, value, &self.tools()?.seal, &mut scale)?;
        self.charge(scale.bytes * ITEM_COST / size_of::<Value>())?;
        value.map_err(|why| refuse(&why))
    }

    /// A value as a designer would want to read it, and never with an address.
    pub(super) fn show(&self, lua: &Lua, value: &mlua::Value) -> String {
        match self.to_value(lua, value) {
            Ok(value) => Log::clip(&value.to_string()),
            Err(_) => value
                .as_number()
                .map_or(format!("a {}", value.type_name()), |number| number.to_string()),
        }
    }
}

/// How many entries a value has at all depths, unless it nests deeper than is safe to walk.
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

fn text_of(text: &mlua::LuaString) -> mlua::Result<Text> {
    text.to_str()
        .map(|text| Text::from(&*text))
        .map_err(|_| refuse("it holds text that is not UTF-8"))
}

fn refuse(why: &str) -> mlua::Error {
    mlua::Error::RuntimeError(format!("this value cannot leave Lua: {why}"))
}
