//! Values in and out of Lua. Every conversion counts against the budget.

use std::cell::RefCell;

use mlua::{Function, Lua, Table};
use rustc_hash::FxHashMap;

use super::Shared;
use crate::log::Log;
use crate::value::{EXACT, Scale, exact_integer, not_finite};
use crate::{Text, Value};

/// What converting one item costs, in instructions.
const ITEM_COST: usize = 8;

/// Conversions that are remembered. A view is a read-only proxy that stands for a table of data.
#[derive(Default)]
pub(super) struct Views {
    /// Recent views by the address of their list or map, so that `bb.list[i]` in a loop does not
    /// convert the list each time round. Holding the value keeps its address from being reused.
    recent: RefCell<FxHashMap<usize, (Value, Table)>>,
    /// Names by their address in Lua. Holding each keeps its address from being reused.
    names: RefCell<FxHashMap<usize, (mlua::LuaString, Text)>>,
}

impl Views {
    const MOST_RECENT: usize = 16;
    const MOST_NAMES: usize = 1024;
    /// Lua does not share texts longer than this.
    const LONGEST_NAME: usize = 40;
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
        Value::List(_) | Value::Map(_) => return None,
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
        let (text, mut names) = (text_of(name)?, self.views.names.borrow_mut());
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
        if let Some((_, view)) = self.views.recent.borrow().get(&address) {
            return Ok(view.clone());
        }
        let view = self.table(lua, value, Some(&self.tools()?.read_only))?;
        let mut recent = self.views.recent.borrow_mut();
        if recent.len() == Views::MOST_RECENT {
            recent.clear();
        }
        recent.insert(address, (value.clone(), view.clone()));
        Ok(view)
    }

    fn table(&self, lua: &Lua, value: &Value, protect: Option<&Function>) -> mlua::Result<Table> {
        let item = |item: &Value| {
            scalar(lua, item)
                .unwrap_or_else(|| self.table(lua, item, protect).map(mlua::Value::Table))
        };
        let table = if let Value::Map(map) = value {
            self.charge(ITEM_COST * map.iter().len())?;
            let table = lua.create_table_with_capacity(0, map.iter().len())?;
            map.iter().try_for_each(|(name, value)| table.raw_set(name, item(value)?))?;
            table
        } else {
            let items = value.as_list().unwrap_or_default();
            self.charge(ITEM_COST * items.len())?;
            let table = lua.create_table_with_capacity(items.len(), 0)?;
            items
                .iter()
                .zip(1..)
                .try_for_each(|(value, index)| table.raw_seti(index, item(value)?))?;
            table
        };
        protect.map_or(Ok(table.clone()), |protect| protect.call(table))
    }

    /// Copies a value out of Lua.
    pub(super) fn to_value(&self, value: mlua::Value) -> mlua::Result<Value> {
        let mut scale = Scale::default();
        let value = self.copy_out(value, &mut scale, 0);
        self.charge(scale.bytes * ITEM_COST / size_of::<Value>())?;
        value
    }

    fn copy_out(&self, value: mlua::Value, scale: &mut Scale, depth: usize) -> mlua::Result<Value> {
        scale
            .add(value.as_string().map_or(0, |text| text.as_bytes().len()), depth)
            .map_err(|why| refuse(&why))?;
        Ok(match value {
            mlua::Value::Nil => Value::Nil,
            mlua::Value::Boolean(flag) => Value::Bool(flag),
            mlua::Value::Integer(whole) if (-EXACT..=EXACT).contains(&whole) => {
                Value::Number(whole as f64)
            }
            mlua::Value::Integer(whole) => {
                return Err(refuse(&format!("{whole} is too large to keep exactly")));
            }
            mlua::Value::Number(number) if number.is_finite() => Value::Number(number),
            mlua::Value::Number(number) => return Err(refuse(&not_finite(number))),
            mlua::Value::String(text) => Value::Text(text_of(&text)?),
            mlua::Value::Table(table) => self.copy_table(&self.data_of(table)?, scale, depth)?,
            other => {
                return Err(refuse(&format!(
                    "it holds a {}, and only plain data can be kept",
                    other.type_name()
                )));
            }
        })
    }

    /// The table behind a view, or the table itself.
    pub(super) fn data_of(&self, table: Table) -> mlua::Result<Table> {
        if !table.has_metatable() {
            return Ok(table);
        }
        match self.tools()?.views.raw_get(&table)? {
            mlua::Value::Table(data) => Ok(data),
            mlua::Value::Function(snapshot) => snapshot.call(()),
            _ => Ok(table),
        }
    }

    fn copy_table(&self, table: &Table, scale: &mut Scale, depth: usize) -> mlua::Result<Value> {
        let length = table.raw_len();
        let (mut items, mut entries) = (Vec::new(), Vec::new());
        table.for_each(|key: mlua::Value, item: mlua::Value| {
            let item = self.copy_out(item, scale, depth + 1)?;
            match key {
                mlua::Value::String(name) => {
                    scale.add(name.as_bytes().len(), depth).map_err(|why| refuse(&why))?;
                    entries.push((text_of(&name)?, item));
                }
                mlua::Value::Integer(index) if index >= 1 && index as usize <= length => {
                    items.push((index, item))
                }
                _ => return Err(refuse(NEITHER)),
            }
            Ok(())
        })?;
        if items.len() < length || (length > 0 && !entries.is_empty()) {
            return Err(refuse(NEITHER));
        }
        if entries.is_empty() {
            items.sort_unstable_by_key(|&(index, _)| index);
            return Ok(Value::list(items.into_iter().map(|(_, item)| item)));
        }
        Ok(Value::Map(entries.into()))
    }

    /// A value as a designer would want to read it, and never with an address.
    pub(super) fn show(&self, value: &mlua::Value) -> String {
        match self.to_value(value.clone()) {
            Ok(value) => Log::clip(&value.to_string()),
            Err(_) => value
                .as_number()
                .map_or(format!("a {}", value.type_name()), |number| number.to_string()),
        }
    }
}

const NEITHER: &str = "a table must be either a list with no gaps or a map with text keys";

fn text_of(text: &mlua::LuaString) -> mlua::Result<Text> {
    text.to_str()
        .map(|text| Text::from(&*text))
        .map_err(|_| refuse("it holds text that is not UTF-8"))
}

fn refuse(why: &str) -> mlua::Error {
    mlua::Error::RuntimeError(format!("this value cannot leave Lua: {why}"))
}
