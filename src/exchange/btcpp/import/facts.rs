//! What the trees show about their keys, and the type that follows from it.
//!
//! BehaviorTree.CPP keeps `value="5"` as text and converts it wherever a number is wanted, and its booleans are
//! numbers. Lua converts nothing. So each key is given one type here, and values are converted as they are written to it.

use crate::exchange::btcpp::groups::{Groups, KeyId};
use crate::exchange::leaves::Type;
use crate::exchange::nodes::number;

#[derive(Default)]
pub struct Facts {
    /// A group is keys whose values flow into each other, by assignments or through subtrees' ports.
    pub types: Groups<Clue>,
    /// A group is names for one entry of a blackboard.
    pub entries: Groups<Use>,
}

/// A sign of what a key holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clue {
    /// It is given a value of this type, or a port of this type makes its entry. `Unknown` comes from an untyped output.
    Given(Type),
    /// It is given text that spells a value of this type, such as `"5"` or `"true"`.
    Spelt(Type),
    /// Something could tell the text `"5"` from the number.
    ReadAsText,
    /// A switch reads it, which takes the text `"true"` for no number.
    Switched,
    /// It is given a sum, which is never a boolean.
    Summed,
}

/// Something that is done with an entry.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    /// The trees give it a value without the help of a leaf.
    Initialised,
    /// A node writes it.
    Changed,
    /// It may be given something other than a constant above 0.
    MayNotBePositive,
    /// A script assigns it, or a port with no type reads it. Either may make an entry that has no type.
    Untyped,
    /// It is passed to a subtree, or taken from a caller.
    Remapped,
    /// Our Lua would fault if it were nil. The type is the one that is wanted.
    Needed(Type),
}

/// How a key's values are kept here.
#[derive(Clone, Copy, PartialEq)]
pub enum Holding {
    Plain(Type),
    /// Numbers or booleans, some of which were text there.
    Converted(Type),
    /// Both numbers and text that spells none.
    Mixed,
}

impl Holding {
    pub fn ty(self) -> Type {
        match self {
            Self::Plain(ty) | Self::Converted(ty) => ty,
            Self::Mixed => Type::Unknown,
        }
    }
}

impl Facts {
    /// Notes that a subtree's parameter is another name for its caller's key.
    pub fn bind(&mut self, parameter: &KeyId, key: &KeyId) {
        self.types.join(parameter, key);
        self.entries.join(parameter, key);
        self.entries.note(key, Use::Remapped);
    }

    /// Notes that a key is given a constant text.
    pub fn note_text(&mut self, key: &KeyId, text: &str) {
        let Some((ty, value)) = spelt(text) else {
            self.entries.note(key, Use::MayNotBePositive);
            return self.types.note(key, Clue::Given(Type::Text));
        };
        self.types.note(key, Clue::Spelt(ty));
        if value <= 0.0 {
            self.entries.note(key, Use::MayNotBePositive);
        }
        // `007` is more likely a name than a number.
        if matches!(text.trim_start_matches('-').as_bytes(), [b'0', b'0'..=b'9', ..]) {
            self.types.note(key, Clue::ReadAsText);
        }
    }

    pub fn holding(&self, key: &KeyId) -> Holding {
        let has = |clue| self.types.has(key, clue);
        let mut value_types = [Type::Real, Type::Whole, Type::Bool].into_iter();
        let is_given = value_types.clone().any(|ty| has(Clue::Given(ty)));
        let is_spelt = value_types.clone().any(|ty| has(Clue::Spelt(ty)));
        if has(Clue::Given(Type::Text)) {
            return if is_given { Holding::Mixed } else { Holding::Plain(Type::Text) };
        }
        let widest = match value_types.find(|&ty| has(Clue::Given(ty)) || has(Clue::Spelt(ty))) {
            None => return Holding::Plain(Type::Unknown),
            Some(Type::Bool) if has(Clue::Summed) => Type::Whole,
            Some(ty) => ty,
        };
        let needs_words =
            has(Clue::Spelt(Type::Bool)) && (widest != Type::Bool || has(Clue::Switched));
        if !is_spelt {
            Holding::Plain(widest)
        } else if !is_given && (has(Clue::ReadAsText) || needs_words) {
            Holding::Plain(Type::Text)
        } else {
            Holding::Converted(widest)
        }
    }

    /// Whether a key surely holds a number above 0, as all that it is ever given are such constants.
    pub fn is_positive(&self, key: &KeyId) -> bool {
        self.entries.has(key, Use::Initialised) && !self.entries.has(key, Use::MayNotBePositive)
    }
}

/// Gives the type and the value that a text spells. A boolean's value is 1 or 0.
pub fn spelt(text: &str) -> Option<(Type, f64)> {
    match text {
        "true" | "True" | "TRUE" => Some((Type::Bool, 1.0)),
        "false" | "False" | "FALSE" => Some((Type::Bool, 0.0)),
        _ => {
            let value = text.parse().ok().filter(|&value| number(value).is_some())?;
            Some((type_of_number(value), value))
        }
    }
}

pub fn type_of_number(value: f64) -> Type {
    if value.fract() == 0.0 { Type::Whole } else { Type::Real }
}
