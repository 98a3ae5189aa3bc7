//! The plain data that crosses between trees, Lua and the host.
//!
//! Values are immutable and cheap to clone, so "assignment copies" costs a reference count.

mod convert;
mod map;
mod text;

use std::fmt;
use std::sync::Arc;

pub use map::Map;
use serde::{Deserialize, Serialize};
pub use text::Text;

use crate::limits::{MAX_VALUE_BYTES, MAX_VALUE_DEPTH};

/// Why the runtime will not do what the game has asked: an id is stale, or a value does not fit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Rejected(pub(crate) String);

/// Lets a closure that refuses with a text use `?` on a [`Rejected`].
impl From<Rejected> for String {
    fn from(rejected: Rejected) -> Self {
        rejected.0
    }
}

/// A blackboard value, argument, event payload or query result.
///
/// ```
/// use tickwright_runtime::Value;
///
/// let card = Value::map([("name", Value::from("Copy Shop")), ("cost", 2000.into())]);
/// assert_eq!(card.get("cost").as_number(), Some(2000.0));
/// assert!(card.get("colour").is_nil());
/// ```
///
/// Vectors, maps by id, and entities too large for a number are carried in the [`Map`] variant. Make them with
/// `From` and [`by_id`](Self::by_id), and read them with their own methods:
///
/// ```
/// use tickwright_runtime::Value;
///
/// assert_eq!(Value::from([3.0, 4.0]).as_vector(), Some(&[3.0, 4.0][..]));
/// assert_eq!(Value::from(u64::MAX).as_entity(), Some(u64::MAX));
/// assert_eq!(Value::by_id([(17, 0.5.into())]).get_id(17).as_number(), Some(0.5));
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
    /// Values by name or by id, a vector, or a large entity.
    Map(Map),
}

pub(crate) static NIL: Value = Value::Nil;

impl Value {
    /// Makes a list of these items.
    pub fn list(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    /// Makes a map of these entries. Of two with one name, the later wins.
    pub fn map(entries: impl IntoIterator<Item = (impl Into<Text>, Self)>) -> Self {
        let entries = entries.into_iter().map(|(name, value)| (name.into(), value));
        Self::Map(entries.collect::<Vec<_>>().into())
    }

    /// Makes a map from ids, such as entities, to values. Of two with one id, the later wins. As in Lua, one whose ids
    /// are 1, 2, 3 and so on is a list.
    pub fn by_id(entries: impl IntoIterator<Item = (u64, Self)>) -> Self {
        let ids = entries.into_iter().map(|(id, value)| (id.cast_signed(), value));
        Self::table(ids.collect(), Vec::new())
    }

    /// Makes the value of a Lua table that has these entries.
    pub(crate) fn table(mut ids: Vec<(i64, Self)>, named: Vec<(Text, Self)>) -> Self {
        map::put_in_order(&mut ids);
        if named.is_empty() && ids.iter().zip(1..).all(|(entry, place)| entry.0 == place) {
            return Self::list(ids.into_iter().map(|(_, item)| item));
        }
        Self::Map(Map::with_ids(ids, named))
    }

    /// Gives the same list or map, with those of some fields that it lacks.
    #[doc(hidden)]
    #[must_use]
    pub fn with_fields<'a>(&'a self, more: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        let mut named: Vec<_> = more.into_iter().map(|(name, item)| (name.into(), item)).collect();
        let Self::Map(map) = self else {
            let items = self.as_list().unwrap_or_default().iter().cloned();
            return Self::table((1..).zip(items).collect(), named);
        };
        named.extend(map.iter().map(|(name, item)| (name.into(), item.clone())));
        Self::table(map.ids().to_vec(), named)
    }

    /// Makes a vector, if there are two or three numbers.
    pub(crate) fn vector(axes: &[f64]) -> Option<Self> {
        matches!(axes.len(), 2 | 3).then(|| Self::Map(Map::vector(axes)))
    }

    /// Whether this is nil.
    pub fn is_nil(&self) -> bool {
        matches!(self, Self::Nil)
    }

    /// Applies Lua's truthiness: everything but nil and false.
    pub fn is_truthy(&self) -> bool {
        !matches!(self, Self::Nil | Self::Bool(false))
    }

    /// Gives true or false, if this is one of them.
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            _ => None,
        }
    }

    /// The two or three numbers, if this is a vector. They are also its entries `x`, `y` and `z`.
    pub fn as_vector(&self) -> Option<&[f64]> {
        match self {
            Self::Map(map) => map.axes(),
            _ => None,
        }
    }

    /// The 64 bits, if this is a whole number of any size. Lua's integers are signed, so a negative one stands for an
    /// entity of 2^63 or more.
    pub fn as_entity(&self) -> Option<u64> {
        match self {
            Self::Map(map) => map.large_entity(),
            _ => self.as_integer().map(i64::cast_unsigned),
        }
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

    /// Gives a map's entry, or nil when it is missing or this is no map.
    pub fn get(&self, name: &str) -> &Self {
        match self {
            Self::Map(map) => map.get(name).unwrap_or(&NIL),
            _ => &NIL,
        }
    }

    /// Gives the entry under an id, or nil when it is missing. A list's items have the ids 1, 2, 3 and so on.
    pub fn get_id(&self, id: u64) -> &Self {
        let found = match self {
            Self::Map(map) => map.get_id(id.cast_signed()),
            Self::List(items) => {
                usize::try_from(id.wrapping_sub(1)).ok().and_then(|at| items.get(at))
            }
            _ => None,
        };
        found.unwrap_or(&NIL)
    }

    /// The entries that go by ids, or a list's items with theirs, in the order in which Lua meets them.
    pub fn ids(&self) -> impl Iterator<Item = (u64, &Self)> {
        let in_map = match self {
            Self::Map(map) => map.ids(),
            _ => &[],
        };
        let in_list = (1..).zip(self.as_list().unwrap_or_default());
        in_map.iter().map(|(id, value)| (id.cast_unsigned(), value)).chain(in_list)
    }

    /// Says what kind of value this is, to finish the sentence "it is …".
    pub(crate) fn described(&self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Bool(_) => "a boolean",
            Self::Number(_) => "a number",
            Self::Text(_) => "text",
            Self::List(_) => "a list",
            Self::Map(map) if map.axes().is_some() => "a vector",
            Self::Map(map) if map.large_entity().is_some() => {
                "an id that is too large for a number"
            }
            Self::Map(map) if !map.ids().is_empty() => "a map by id, or a list with a gap",
            Self::Map(_) => "a map",
        }
    }

    /// Estimates the bytes that this value holds, or says why it may not be stored.
    pub(crate) fn weigh(&self) -> Result<usize, String> {
        let mut counter = SizeCounter::default();
        self.count_bytes(&mut counter, 0)?;
        Ok(counter.bytes)
    }

    fn count_bytes(&self, counter: &mut SizeCounter, depth: usize) -> Result<(), String> {
        counter.add(self.as_text().map_or(0, str::len), depth)?;
        match self {
            Self::Number(number) if !number.is_finite() => Err(not_finite(*number)),
            Self::List(items) => {
                items.iter().try_for_each(|item| item.count_bytes(counter, depth + 1))
            }
            Self::Map(map) => {
                for (name, item) in map.iter() {
                    counter.add(name.len(), depth)?;
                    item.count_bytes(counter, depth + 1)?;
                }
                map.ids().iter().try_for_each(|(_, item)| item.count_bytes(counter, depth + 1))
            }
            _ => Ok(()),
        }
    }
}

/// Adds up a value's size while it is walked, so that an oversized one is refused early.
#[derive(Default)]
pub(crate) struct SizeCounter {
    pub bytes: usize,
}

impl SizeCounter {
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

/// Written as Lua would: `nil`, `3`, `"text"`, `{1, 2}`, `{cost = 3}`, `{[17] = 0.5}`, `vec(1, 2)`.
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
            Self::Map(map) if let Some(entity) = map.large_entity() => write!(f, "{entity}"),
            Self::Map(map) if let Some(axes) = map.axes() => {
                f.write_str("vec(")?;
                for (index, axis) in axes.iter().enumerate() {
                    write!(f, "{}{axis}", comma(index))?;
                }
                f.write_str(")")
            }
            Self::Map(map) => {
                f.write_str("{")?;
                for (index, (id, item)) in map.ids().iter().enumerate() {
                    write!(f, "{}[{}] = {item}", comma(index), Self::from(*id))?;
                }
                for ((name, item), index) in map.iter().zip(map.ids().len()..) {
                    write!(f, "{}{name} = {item}", comma(index))?;
                }
                f.write_str("}")
            }
        }
    }
}
