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
}

impl KeyType {
    /// Every type.
    pub const ALL: &[Self] = &[Self::Bool, Self::Number, Self::Text, Self::List, Self::Any];

    /// Its spelling in a tree file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "Bool",
            Self::Number => "Number",
            Self::Text => "Text",
            Self::List => "List",
            Self::Any => "Any",
        }
    }

    /// Whether a key of this type may hold `value`.
    pub fn accepts(self, value: &Value) -> bool {
        matches!(
            (self, value),
            (Self::Any, _)
                | (_, Value::Nil)
                | (Self::Bool, Value::Bool(_))
                | (Self::Number, Value::Number(_))
                | (Self::Text, Value::Text(_))
                | (Self::List, Value::List(_))
        )
    }

    /// Whether a value could be of both types.
    pub(crate) fn overlaps(self, other: Self) -> bool {
        self == other || self == Self::Any || other == Self::Any
    }
}
