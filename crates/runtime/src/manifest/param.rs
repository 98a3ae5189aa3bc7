//! A typed parameter, and the one check of a value against it.

use serde::{Deserialize, Serialize};

use crate::suggest::with_hint;
use crate::{KeyType, Value};

/// What a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ParamType {
    /// True or false.
    Bool,
    /// Any finite number.
    Number,
    /// A whole number.
    Integer,
    /// Text.
    Text,
    /// A list.
    List,
    /// Anything.
    Any,
    /// A vector. A map with `x` and `y` will do.
    Vector,
    /// The game's id for something, of any 64 bits. A map with an `id` will do.
    Entity,
}

impl ParamType {
    /// The spellings that a script may use, the usual one of each first.
    pub(crate) const SPELLINGS: [(&str, Self); 10] = [
        ("boolean", Self::Bool),
        ("number", Self::Number),
        ("integer", Self::Integer),
        ("text", Self::Text),
        ("list", Self::List),
        ("any", Self::Any),
        ("vector", Self::Vector),
        ("entity", Self::Entity),
        ("bool", Self::Bool),
        ("string", Self::Text),
    ];

    /// The type of key that can supply it.
    pub fn key_type(self) -> KeyType {
        match self {
            Self::Bool => KeyType::Bool,
            Self::Number | Self::Integer => KeyType::Number,
            Self::Text => KeyType::Text,
            Self::List => KeyType::List,
            Self::Any => KeyType::Any,
            Self::Vector => KeyType::Vector,
            Self::Entity => KeyType::Entity,
        }
    }

    pub(crate) fn described(self) -> &'static str {
        match self {
            Self::Bool => "true or false",
            Self::Number => "a number",
            Self::Integer => "a whole number",
            Self::Text => "text",
            Self::List => "a list",
            Self::Any => "a value",
            Self::Vector => "a vector",
            Self::Entity => "an entity",
        }
    }
}

/// A parameter of a leaf, query or command. It is required unless it has a default or is optional.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Param {
    /// What it is called.
    pub name: String,
    /// The type of value that the parameter takes.
    pub ty: ParamType,
    /// What it means, for designers.
    pub doc: String,
    /// The parameter's value when none is given.
    pub default: Value,
    /// Whether it may be nil.
    pub optional: bool,
    /// The smallest number allowed.
    pub min: Option<f64>,
    /// The largest number allowed.
    pub max: Option<f64>,
    /// The only texts allowed, if there are any.
    pub choices: Vec<String>,
    /// A more exact LuaLS type than `ty` gives, such as `Card[]`.
    pub lua_type: Option<String>,
    /// How many numbers its vector must have, if that is fixed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<usize>,
}

/// Why a value does not fit a parameter.
pub(crate) struct Misfit {
    pub code: &'static str,
    pub message: String,
}

impl Param {
    /// Makes a required parameter.
    pub fn new(name: &str, ty: ParamType) -> Self {
        Self {
            name: name.to_owned(),
            ty,
            doc: String::new(),
            default: Value::Nil,
            optional: false,
            min: None,
            max: None,
            choices: Vec::new(),
            lua_type: None,
            size: None,
        }
    }

    /// Makes a required number.
    pub fn number(name: &str) -> Self {
        Self::new(name, ParamType::Number)
    }

    /// Makes a required text.
    pub fn text(name: &str) -> Self {
        Self::new(name, ParamType::Text)
    }

    /// Makes a required vector of `size` numbers, which is 2 or 3.
    pub fn vector(name: &str, size: usize) -> Self {
        Self { size: Some(size), ..Self::new(name, ParamType::Vector) }
    }

    /// Makes a required entity.
    pub fn entity(name: &str) -> Self {
        Self::new(name, ParamType::Entity)
    }

    /// Says what it means.
    #[must_use]
    pub fn doc(self, doc: &str) -> Self {
        Self { doc: doc.to_owned(), ..self }
    }

    /// Gives it a value for when none is given.
    #[must_use]
    pub fn default(self, value: impl Into<Value>) -> Self {
        Self { default: value.into(), ..self }
    }

    /// Lets it be nil.
    #[must_use]
    pub fn optional(self) -> Self {
        Self { optional: true, ..self }
    }

    /// Bounds a number, both ends included.
    #[must_use]
    pub fn range(self, min: f64, max: f64) -> Self {
        Self { min: Some(min), max: Some(max), ..self }
    }

    /// Allows only these texts.
    #[must_use]
    pub fn choices(self, choices: &[&str]) -> Self {
        Self { choices: choices.iter().map(|&choice| choice.to_owned()).collect(), ..self }
    }

    /// Gives it a more exact LuaLS type.
    #[must_use]
    pub fn lua_type(self, lua_type: &str) -> Self {
        Self { lua_type: Some(lua_type.to_owned()), ..self }
    }

    /// Whether it must be given.
    pub fn is_required(&self) -> bool {
        !self.optional && self.default.is_nil()
    }

    /// Gives `value` if it fits this parameter, or the default in place of nil.
    ///
    /// # Errors
    /// Says why the value does not fit.
    pub fn check(&self, value: Value) -> Result<Value, String> {
        self.admit(value).map_err(|misfit| misfit.message)
    }

    /// Checks a value like [`check`](Self::check), and also gives a code for the diagnostic.
    pub(crate) fn admit(&self, value: Value) -> Result<Value, Misfit> {
        let name = &self.name;
        let out_of_range = |message| Err(Misfit { code: "out-of-range", message });
        let value = self.ty.key_type().convert(value);
        match &value {
            Value::Nil if !self.is_required() => Ok(self.default.clone()),
            _ if value.is_nil()
                || !self.ty.key_type().accepts(&value)
                || (self.ty == ParamType::Integer && value.as_integer().is_none()) =>
            {
                let found = match value.as_number() {
                    Some(number) => number.to_string(),
                    None => self.ty.key_type().describe_misfit(&value),
                };
                let message =
                    format!("`{name}` must be {}, but it is {found}", self.ty.described());
                Err(Misfit { code: "wrong-type", message })
            }
            &Value::Number(number) => match (self.min, self.max) {
                (Some(min), _) if number < min => {
                    out_of_range(format!("`{name}` must be at least {min}, but it is {number}"))
                }
                (_, Some(max)) if number > max => {
                    out_of_range(format!("`{name}` must be at most {max}, but it is {number}"))
                }
                _ => Ok(value),
            },
            Value::Text(text)
                if !self.choices.is_empty() && !self.choices.iter().any(|c| **c == **text) =>
            {
                let choices = self.choices.iter().map(String::as_str);
                out_of_range(with_hint(format!("`{name}` cannot be {value}"), text, choices))
            }
            Value::Map(map)
                if let Some(size) = self.size
                    && map.axes().is_some_and(|axes| axes.len() != size) =>
            {
                let message = format!("`{name}` must be a vector of {size}, but it is {value}");
                Err(Misfit { code: "wrong-type", message })
            }
            _ => Ok(value),
        }
    }
}
