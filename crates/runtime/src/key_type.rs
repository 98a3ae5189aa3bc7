//! The types of blackboard keys.

use serde::{Deserialize, Serialize};

use crate::Value;

/// What a blackboard key may hold. Every key may also hold nil.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum KeyType {
    /// True or false.
    Bool,
    /// A finite number.
    Number,
    /// Text.
    Text,
    /// A list of any values.
    List,
    /// Any value, maps included.
    Any,
    /// A vector of two or three numbers.
    Vector,
    /// The game's id for something, of any 64 bits.
    Entity,
}

impl KeyType {
    /// Every type.
    pub const ALL: &[Self] =
        &[Self::Bool, Self::Number, Self::Text, Self::List, Self::Any, Self::Vector, Self::Entity];

    /// Gives the type's spelling in a tree file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "Bool",
            Self::Number => "Number",
            Self::Text => "Text",
            Self::List => "List",
            Self::Any => "Any",
            Self::Vector => "Vector",
            Self::Entity => "Entity",
        }
    }

    /// Gives the name with its article.
    pub(crate) fn described(self) -> String {
        let article = if matches!(self, Self::Any | Self::Entity) { "an" } else { "a" };
        format!("{article} {}", self.name())
    }

    /// Whether a key of this type may hold `value`.
    pub fn accepts(self, value: &Value) -> bool {
        match (self, value) {
            (Self::Any, _)
            | (_, Value::Nil)
            | (Self::Bool, Value::Bool(_))
            | (Self::Number, Value::Number(_))
            | (Self::Text, Value::Text(_))
            | (Self::List, Value::List(_)) => true,
            (Self::Vector, _) => value.as_vector().is_some(),
            (Self::Entity, _) => value.as_entity().is_some(),
            _ => false,
        }
    }

    /// Gives what a value stands for where this type is wanted. A list of two or three numbers, or a map with `x` and
    /// `y`, stands for a vector, and a map with an `id` for that entity. Any other value is given back.
    #[inline]
    pub(crate) fn convert(self, value: Value) -> Value {
        let converted = match self {
            Self::Vector if value.as_vector().is_none() => vector_in(&value),
            Self::Entity => value.as_entity().or(value.get("id").as_entity()).map(Value::from),
            _ => None,
        };
        converted.unwrap_or(value)
    }

    /// Says what a value is that this type does not accept, to finish the sentence "it is …".
    pub(crate) fn describe_misfit(self, value: &Value) -> String {
        match (self, value) {
            (Self::Vector, Value::List(items)) if !matches!(items.len(), 2 | 3) => {
                format!("a list of {}, where a vector has 2 or 3 numbers", items.len())
            }
            (Self::Entity, Value::Number(number)) => format!("{number}, which is no whole number"),
            _ => value.described().to_owned(),
        }
    }

    /// Whether a value could be of both types.
    pub(crate) fn overlaps(self, other: Self) -> bool {
        match (self, other) {
            (Self::Any, _) | (_, Self::Any) => true,
            (Self::Entity, Self::Number) | (Self::Number, Self::Entity) => true,
            _ => self == other,
        }
    }
}

fn vector_in(value: &Value) -> Option<Value> {
    let parts = match value.as_list() {
        Some(items) => items.iter().collect(),
        None if value.get("z").is_nil() => vec![value.get("x"), value.get("y")],
        None => vec![value.get("x"), value.get("y"), value.get("z")],
    };
    Value::vector(&parts.into_iter().map(Value::as_number).collect::<Option<Vec<_>>>()?)
}
