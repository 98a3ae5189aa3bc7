//! Copies a Lua value into a tree of words, within a bound, and without running any of the user's code.

use mlua::{Function, Table, Value};
use serde::{Deserialize, Serialize};

/// The most values, at all depths, that one snapshot or one result holds.
pub const MOST_VALUES: usize = 2000;
const MOST_LEVELS: usize = 5;
const MOST_ENTRIES: usize = 100;
/// A table's other keys are looked for among only so many.
const MOST_LOOKED_AT: usize = 2000;
const LONGEST_TEXT: usize = 100;

/// A variable, a field or an item, with what it holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    /// The variable's value in a few words.
    pub text: String,
    /// A table's entries. One named `…` stands for any that are left out.
    pub fields: Vec<Variable>,
}

impl Variable {
    pub fn of_value(name: &str, value: &crate::Value) -> Self {
        Self::of_plain(name.to_owned(), value, MOST_VALUES)
    }

    fn of_plain(name: String, value: &crate::Value, room: usize) -> Self {
        let entries: Vec<_> = match value {
            crate::Value::List(items) => (1..)
                .zip(items.iter())
                .map(|(place, item)| (format!("[{place}]"), item))
                .take(MOST_ENTRIES + 1)
                .collect(),
            crate::Value::Map(map) if map.axes().is_none() && map.large_entity().is_none() => {
                let by_id = map.ids().iter().map(|(id, item)| (format!("[{id}]"), item));
                by_id
                    .chain(map.iter().map(|(name, item)| (name.to_string(), item)))
                    .take(MOST_ENTRIES + 1)
                    .collect()
            }
            other => return Self::plain(name, &other.to_string()),
        };
        Self::table(name, entries, room, Self::of_plain)
    }

    fn plain(name: String, text: &str) -> Self {
        Self { name: cut(&name), text: cut(text), fields: Vec::new() }
    }

    /// Shares `room` among its entries. What one does not use goes to those after it.
    fn table<T>(
        name: String,
        entries: Vec<(String, T)>,
        room: usize,
        read: impl Fn(String, T, usize) -> Self,
    ) -> Self {
        let shown = entries.len().min(MOST_ENTRIES).min(room.saturating_sub(2));
        let is_cut = shown < entries.len();
        let mut left = room.saturating_sub(2);
        let mut fields = Vec::new();
        for (place, (name, value)) in entries.into_iter().take(shown).enumerate() {
            let field = read(name, value, left / (shown - place));
            left = left.saturating_sub(field.count());
            fields.push(field);
        }
        let mut parts = Vec::new();
        for (place, field) in (1..).zip(&fields).take(12) {
            let is_in_list = field.name == format!("[{place}]");
            parts.push(if is_in_list {
                field.text.clone()
            } else {
                format!("{} = {}", field.name, field.text)
            });
        }
        if is_cut || fields.len() > parts.len() {
            parts.push("…".to_owned());
        }
        if is_cut && shown > 0 {
            fields.push(Self::plain("…".to_owned(), "and more"));
        }
        Self { fields, ..Self::plain(name, &format!("{{{}}}", parts.join(", "))) }
    }

    fn count(&self) -> usize {
        1 + self.fields.iter().map(Self::count).sum::<usize>()
    }
}

fn cut(text: &str) -> String {
    if text.len() <= LONGEST_TEXT {
        text.to_owned()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(LONGEST_TEXT)])
    }
}

pub(super) struct Reader<'a> {
    /// Marks the metatables of views and of vectors.
    pub seal: &'a Function,
}

impl Reader<'_> {
    pub fn all(&self, variables: Vec<(String, Value)>) -> Vec<Variable> {
        let read = |name, value: Value, room| self.read(name, &value, room, 0);
        Variable::table(String::new(), variables, MOST_VALUES, read).fields
    }

    pub fn one(&self, name: &str, value: &Value) -> Variable {
        self.read(name.to_owned(), value, MOST_VALUES, 0)
    }

    fn read(&self, name: String, value: &Value, room: usize, level: usize) -> Variable {
        let Value::Table(table) = value else { return Variable::plain(name, &in_words(value)) };
        let Ok(Some(table)) = self.data_of(table) else {
            return Variable::plain(name, "a part of the game");
        };
        let entries = entries(&table);
        if self.is_sealed(&table, 3) {
            let axes: Vec<_> = entries.iter().map(|(_, axis)| in_words(axis)).collect();
            return Variable::plain(name, &format!("vec({})", axes.join(", ")));
        }
        let room = if level < MOST_LEVELS { room } else { 0 };
        Variable::table(name, entries, room, |name, value, room| {
            self.read(name, &value, room, level + 1)
        })
    }

    fn is_sealed(&self, table: &Table, place: i64) -> bool {
        table.metatable().is_some_and(|meta| {
            meta.raw_get::<Function>(place).is_ok_and(|mark| mark == *self.seal)
        })
    }

    /// Gives what a view stands for, or any other table as it is. `world` and its like stand for no data.
    fn data_of(&self, table: &Table) -> mlua::Result<Option<Table>> {
        let Some(meta) = table.metatable().filter(|_| self.is_sealed(table, 1)) else {
            return Ok(Some(table.clone()));
        };
        match (meta.raw_get(2)?, meta.raw_get("__index")?) {
            (Value::Function(snapshot), _) => snapshot.call(table),
            (Value::Table(data), Value::Table(index)) if data == index => Ok(Some(data)),
            // This is `ctx`, of which `entries` leaves out the functions.
            (_, Value::Table(members)) if members.raw_get::<Value>("bb")?.is_table() => {
                Ok(Some(members))
            }
            _ => Ok(None),
        }
    }
}

/// Gives a list's items in order, and then the other entries by name. Functions are left out.
fn entries(table: &Table) -> Vec<(String, Value)> {
    let length = table.raw_len();
    let items = (1..=length.min(MOST_ENTRIES + 1))
        .map(|place| (format!("[{place}]"), table.raw_get(place).unwrap_or_default()));
    let mut others = Vec::new();
    for (key, value) in table.pairs::<Value, Value>().take(MOST_LOOKED_AT).flatten() {
        match key {
            _ if value.is_function() => {}
            Value::Integer(place) if (1..=length as i64).contains(&place) => {}
            Value::String(name) => others.push((name.to_string_lossy(), value)),
            other => others.push((format!("[{}]", in_words(&other)), value)),
        }
    }
    others.sort_by(|a, b| a.0.cmp(&b.0));
    items.chain(others).collect()
}

fn in_words(value: &Value) -> String {
    match value {
        Value::Nil => "nil".to_owned(),
        Value::Boolean(flag) => flag.to_string(),
        Value::Integer(whole) => whole.to_string(),
        Value::Number(number) => format!("{number:?}"),
        Value::String(text) => {
            let bytes = text.as_bytes();
            format!("{:?}", String::from_utf8_lossy(&bytes[..bytes.len().min(2 * LONGEST_TEXT)]))
        }
        Value::Thread(_) => "a coroutine".to_owned(),
        other => format!("a {}", other.type_name()),
    }
}
