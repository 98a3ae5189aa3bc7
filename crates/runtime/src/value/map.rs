//! Maps, and the kinds of value that travel as maps.
//!
//! [`Value`] cannot gain variants without breaking the programs that match on it. So a vector, a map by id and a large
//! entity are each a [`Map`] with something more inside.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Text, Value};

/// Values by name, kept in the order of their names so that iteration is deterministic.
#[derive(Clone, PartialEq)]
pub struct Map(Storage);

#[derive(Clone, PartialEq)]
enum Storage {
    Named(Arc<[(Text, Value)]>),
    Extended(Arc<Extended>),
}

#[derive(PartialEq)]
struct Extended {
    /// The entries that have names. For a vector, these are `x`, `y` and perhaps `z`.
    named: Box<[(Text, Value)]>,
    more: Extension,
}

#[derive(PartialEq)]
enum Extension {
    /// The third is 0 in a vector of two.
    Vector([f64; 3]),
    Entity(u64),
    /// The entries whose keys are ids. They are in order, and there is at least one.
    Ids(Box<[(i64, Value)]>),
}

/// Sorts entries, keeps the later of two with one key, and drops those that are nil, as Lua does.
pub(super) fn put_in_order<K: Ord>(entries: &mut Vec<(K, Value)>) {
    if !entries.is_sorted_by(|a, b| a.0 < b.0) {
        entries.reverse();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
    }
    entries.retain(|(_, value)| !value.is_nil());
}

impl Map {
    /// Gives the value under a name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        let named = self.named();
        let index = named.binary_search_by(|(key, _)| (**key).cmp(name)).ok()?;
        Some(&named[index].1)
    }

    /// The entries, by name. Those that go by ids are given by [`Value::ids`].
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> {
        self.named().iter().map(|(name, value)| (&**name, value))
    }

    fn extended(named: Vec<(Text, Value)>, more: Extension) -> Self {
        Self(Storage::Extended(Arc::new(Extended { named: named.into(), more })))
    }

    /// There must be two or three `axes`.
    pub(super) fn vector(axes: &[f64]) -> Self {
        let named = ["x", "y", "z"].into_iter().zip(axes);
        let named = named.map(|(name, &axis)| (name.into(), Value::Number(axis))).collect();
        let mut all = [0.0; 3];
        all[..axes.len()].copy_from_slice(axes);
        Self::extended(named, Extension::Vector(all))
    }

    pub(super) fn of_entity(entity: u64) -> Self {
        Self::extended(Vec::new(), Extension::Entity(entity))
    }

    /// The `ids` must be in order.
    pub(super) fn with_ids(ids: Vec<(i64, Value)>, mut named: Vec<(Text, Value)>) -> Self {
        if ids.is_empty() {
            return named.into();
        }
        put_in_order(&mut named);
        Self::extended(named, Extension::Ids(ids.into()))
    }

    #[inline]
    fn named(&self) -> &[(Text, Value)] {
        match &self.0 {
            Storage::Named(named) => named,
            Storage::Extended(extended) => &extended.named,
        }
    }

    #[inline]
    fn more(&self) -> Option<&Extension> {
        match &self.0 {
            Storage::Named(_) => None,
            Storage::Extended(extended) => Some(&extended.more),
        }
    }

    #[inline]
    pub(crate) fn axes(&self) -> Option<&[f64]> {
        match self.more()? {
            Extension::Vector(axes) => Some(&axes[..self.named().len()]),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn large_entity(&self) -> Option<u64> {
        match self.more()? {
            Extension::Entity(entity) => Some(*entity),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn ids(&self) -> &[(i64, Value)] {
        match self.more() {
            Some(Extension::Ids(ids)) => ids,
            _ => &[],
        }
    }

    pub(super) fn get_id(&self, id: i64) -> Option<&Value> {
        let ids = self.ids();
        Some(&ids[ids.binary_search_by_key(&id, |entry| entry.0).ok()?].1)
    }

    /// Gives an address that is the same for clones of one map, while any of them lives.
    pub(crate) fn address(&self) -> usize {
        match &self.0 {
            Storage::Named(named) => named.as_ptr().addr(),
            Storage::Extended(extended) => Arc::as_ptr(extended).addr(),
        }
    }
}

impl Default for Map {
    fn default() -> Self {
        Self(Storage::Named(Arc::default()))
    }
}

impl From<Vec<(Text, Value)>> for Map {
    fn from(mut entries: Vec<(Text, Value)>) -> Self {
        put_in_order(&mut entries);
        Self(Storage::Named(entries.into()))
    }
}

/// The entries that have names.
impl From<Map> for Vec<(Text, Value)> {
    fn from(map: Map) -> Self {
        map.named().to_vec()
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Storage::Named(_) => f.debug_tuple("Map").field(&self.named()).finish(),
            Storage::Extended(_) => write!(f, "Map({})", Value::Map(self.clone())),
        }
    }
}

/// A map is stored as a list of names and values. What it holds besides goes under names that begin with this mark,
/// so that a reader which knows only plain maps can still read it. A real name that begins with it gets a second.
const MARK: char = '\0';
const VECTOR: &str = "\0vec";
const ENTITY: &str = "\0entity";

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut entries: Vec<(Text, Value)> = match self.more() {
            None => Vec::new(),
            Some(Extension::Vector(_)) => vec![(VECTOR.into(), true.into())],
            // An entity is written as text, since many JSON readers round large numbers.
            Some(Extension::Entity(entity)) => vec![(ENTITY.into(), entity.to_string().into())],
            Some(Extension::Ids(ids)) => ids
                .iter()
                .map(|(id, value)| (format!("{MARK}{id}").into(), value.clone()))
                .collect(),
        };
        for (name, value) in self.named() {
            let is_marked = name.starts_with(MARK);
            let name = if is_marked { format!("{MARK}{name}").into() } else { name.clone() };
            entries.push((name, value.clone()));
        }
        entries.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Map {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut is_vector = false;
        let mut ids = Vec::new();
        let mut named = Vec::new();
        for (name, value) in Vec::<(Text, Value)>::deserialize(deserializer)? {
            match name.strip_prefix(MARK) {
                Some(_) if &*name == VECTOR => is_vector = true,
                Some(_)
                    if &*name == ENTITY
                        && let Some(Ok(entity)) = value.as_text().map(str::parse) =>
                {
                    return Ok(Self::of_entity(entity));
                }
                Some(real) if real.starts_with(MARK) => named.push((real.into(), value)),
                Some(id) if let Ok(id) = id.parse() => ids.push((id, value)),
                _ => named.push((name, value)),
            }
        }
        if is_vector {
            let axes: Option<Vec<f64>> = named.iter().map(|(_, axis)| axis.as_number()).collect();
            return match axes {
                Some(axes) if matches!(axes.len(), 2 | 3) => Ok(Self::vector(&axes)),
                _ => Err(serde::de::Error::custom("a vector has 2 or 3 numbers")),
            };
        }
        put_in_order(&mut ids);
        Ok(Self::with_ids(ids, named))
    }
}
