//! The plain data that crosses between trees, Lua and the host.
//!
//! Values are immutable and cheap to clone, so "assignment copies" costs a reference count.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::limits::{MAX_VALUE_BYTES, MAX_VALUE_DEPTH};

/// A blackboard value, argument, event payload or query result.
///
/// ```
/// use tickwright_runtime::Value;
///
/// let card = Value::map([("name", Value::from("Copy Shop")), ("cost", 2000.into())]);
/// assert_eq!(card.get("cost").as_number(), Some(2000.0));
/// assert!(card.get("colour").is_nil());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// No value.
    #[default]
    Nil,
    /// True or false.
    Bool(bool),
    /// A finite number. Whole numbers reach Lua as integers.
    Number(f64),
    /// Text.
    Text(Text),
    /// Values in order.
    List(Arc<[Value]>),
    /// Values by name.
    Map(Map),
}

pub(crate) static NIL: Value = Value::Nil;

impl Value {
    /// A list of these items.
    pub fn list(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    /// A map of these entries. Of two with one name, the later wins.
    pub fn map(entries: impl IntoIterator<Item = (impl Into<Text>, Self)>) -> Self {
        let entries = entries.into_iter().map(|(name, value)| (name.into(), value));
        Self::Map(entries.collect::<Vec<_>>().into())
    }

    /// Whether this is nil.
    pub fn is_nil(&self) -> bool {
        matches!(self, Self::Nil)
    }

    /// Lua's truthiness: everything but nil and false.
    pub fn is_truthy(&self) -> bool {
        !matches!(self, Self::Nil | Self::Bool(false))
    }

    /// The number, if this is one.
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// The number, if it is whole and small enough to be exact.
    pub fn as_integer(&self) -> Option<i64> {
        self.as_number().and_then(exact_integer)
    }

    /// The text, if this is text.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The items, if this is a list.
    pub fn as_list(&self) -> Option<&[Self]> {
        match self {
            Self::List(items) => Some(items),
            _ => None,
        }
    }

    /// A map's entry, or nil when it is missing or this is no map.
    pub fn get(&self, name: &str) -> &Self {
        match self {
            Self::Map(map) => map.get(name).unwrap_or(&NIL),
            _ => &NIL,
        }
    }

    /// What kind of value this is, to finish the sentence "it is …".
    pub(crate) fn described(&self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Bool(_) => "a boolean",
            Self::Number(_) => "a number",
            Self::Text(_) => "text",
            Self::List(_) => "a list",
            Self::Map(_) => "a map",
        }
    }

    /// Roughly the bytes this value holds, or why it may not be stored.
    pub(crate) fn weigh(&self) -> Result<usize, String> {
        let mut scale = Scale::default();
        self.put_on(&mut scale, 0)?;
        Ok(scale.bytes)
    }

    fn put_on(&self, scale: &mut Scale, depth: usize) -> Result<(), String> {
        scale.add(self.as_text().map_or(0, str::len), depth)?;
        match self {
            Self::Number(number) if !number.is_finite() => Err(not_finite(*number)),
            Self::List(items) => items.iter().try_for_each(|item| item.put_on(scale, depth + 1)),
            Self::Map(map) => map.iter().try_for_each(|(name, item)| {
                scale.add(name.len(), depth)?;
                item.put_on(scale, depth + 1)
            }),
            _ => Ok(()),
        }
    }
}

/// Adds up a value's size while it is walked, so that an oversized one is refused early.
#[derive(Default)]
pub(crate) struct Scale {
    pub bytes: usize,
}

impl Scale {
    pub fn add(&mut self, text_bytes: usize, depth: usize) -> Result<(), String> {
        self.bytes += size_of::<Value>() + text_bytes;
        if depth > MAX_VALUE_DEPTH {
            Err(format!("it contains itself, or nests deeper than the limit of {MAX_VALUE_DEPTH}"))
        } else if self.bytes > MAX_VALUE_BYTES {
            Err(format!("it is over the limit of {} MiB for one value", MAX_VALUE_BYTES >> 20))
        } else {
            Ok(())
        }
    }
}

pub(crate) fn not_finite(number: f64) -> String {
    format!("{number} is not a finite number")
}

/// The largest magnitude below which every whole number is an `f64`.
pub(crate) const EXACT: i64 = 1 << 53;

pub(crate) fn exact_integer(number: f64) -> Option<i64> {
    let whole = number as i64;
    (whole as f64 == number && (-EXACT..=EXACT).contains(&whole)).then_some(whole)
}

/// Written as Lua would: `nil`, `3`, `"text"`, `{1, 2}`, `{cost = 3}`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { ", " };
        match self {
            Self::Nil => f.write_str("nil"),
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::List(items) => {
                f.write_str("{")?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", comma(index))?;
                }
                f.write_str("}")
            }
            Self::Map(map) => {
                f.write_str("{")?;
                for (index, (name, item)) in map.iter().enumerate() {
                    write!(f, "{}{name} = {item}", comma(index))?;
                }
                f.write_str("}")
            }
        }
    }
}

macro_rules! numbers_are_values {
    ($($number:ty),*) => {$(
        impl From<$number> for Value {
            fn from(number: $number) -> Self {
                Self::Number(number as f64)
            }
        }
    )*};
}
numbers_are_values!(f64, f32, i8, i16, i32, u8, u16, u32, usize);

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, Into::into)
    }
}

/// Immutable text that is cheap to clone, and needs no allocation when short.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Text(SmolStr);

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Text {
    fn borrow(&self) -> &str {
        self
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

/// Values by name, kept in the order of their names so that iteration is deterministic.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<(Text, Value)>", into = "Vec<(Text, Value)>")]
pub struct Map(Arc<[(Text, Value)]>);

impl Map {
    /// The value under a name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        let index = self.0.binary_search_by(|(key, _)| (**key).cmp(name)).ok()?;
        Some(&self.0[index].1)
    }

    /// The entries, by name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (&**name, value))
    }

    /// The same for clones of one map, while any of them lives.
    pub(crate) fn address(&self) -> usize {
        self.0.as_ptr().addr()
    }
}

impl From<Vec<(Text, Value)>> for Map {
    fn from(mut entries: Vec<(Text, Value)>) -> Self {
        if !entries.is_sorted_by(|a, b| a.0 < b.0) {
            entries.reverse();
            entries.sort_by(|a, b| a.0.bytes().cmp(b.0.bytes()));
            entries.dedup_by(|a, b| a.0 == b.0);
        }
        // As in Lua, an entry that is nil is no entry.
        entries.retain(|(_, value)| !value.is_nil());
        Self(entries.into())
    }
}

impl From<Map> for Vec<(Text, Value)> {
    fn from(map: Map) -> Self {
        map.0.to_vec()
    }
}
