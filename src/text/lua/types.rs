//! Types, and the named things that have them.

use std::fmt;
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub enum Type {
    #[default]
    Unknown,
    /// A class, an alias, or one of Lua's own such as `number`.
    Named(Rc<str>),
    /// The class that a parameter's name suggests, as `card` does `Card`.
    Guessed(Rc<str>),
    /// One text and no other.
    Text(Rc<str>),
    List(Rc<Type>),
    /// A table with values of this type, whatever its keys.
    Map(Rc<Type>),
    Function(Rc<Signature>),
    Either(Rc<[Type]>),
}

#[derive(Debug, Default)]
pub struct Signature {
    pub params: Vec<Member>,
    /// The type of the function's first result.
    pub returns: Type,
    /// Whether it was declared with a colon, and so has a `self` before its parameters.
    pub is_method: bool,
}

/// A variable, a parameter or a field.
#[derive(Clone, Debug, Default)]
pub struct Member {
    pub name: String,
    pub ty: Type,
    pub doc: String,
    pub origin: Origin,
}

/// Where something is declared.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub file: Rc<str>,
    pub offset: usize,
}

/// Begins the name of a class that has none of its own, and of a file that is not the project's.
pub const NAMELESS: char = '#';

impl Origin {
    /// Whether it is in a file of the project, and not a part of the API.
    pub fn is_in_project(&self) -> bool {
        !self.file.is_empty() && !self.file.starts_with(NAMELESS)
    }
}

impl Type {
    pub fn named(name: &str) -> Self {
        Self::Named(name.into())
    }

    pub fn or_nil(self) -> Self {
        Self::Either([self, Self::named("nil")].into())
    }

    pub fn is(&self, name: &str) -> bool {
        matches!(self, Self::Named(own) if **own == *name)
    }

    /// Whether it says nothing of what a variable will hold.
    pub fn is_vague(&self) -> bool {
        matches!(self, Self::Unknown) || self.is("nil") || self.is("any")
    }

    /// Gives this type, or `other` if this one is vague.
    pub fn or(self, other: Self) -> Self {
        if self.is_vague() { other } else { self }
    }

    pub fn is_optional(&self) -> bool {
        matches!(self, Self::Either(all) if all.iter().any(|one| one.is("nil")))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("any"),
            Self::Named(name) if name.starts_with(NAMELESS) => f.write_str("table"),
            Self::Named(name) | Self::Guessed(name) => f.write_str(name),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::List(item) if matches!(**item, Self::Either(_)) => write!(f, "({item})[]"),
            Self::List(item) => write!(f, "{item}[]"),
            Self::Map(_) => f.write_str("table"),
            Self::Function(_) => f.write_str("function"),
            Self::Either(all) => {
                let others: Vec<_> =
                    all.iter().filter(|one| !one.is("nil")).map(Self::to_string).collect();
                write!(f, "{}{}", others.join("|"), if self.is_optional() { "?" } else { "" })
            }
        }
    }
}

impl Member {
    /// How it is used: `cost: integer`, or `moves(kind?, after?): Move[]`.
    pub fn usage(&self) -> String {
        let Type::Function(signature) = &self.ty else {
            return format!("{}: {}", self.name, self.ty);
        };
        let param = |param: &Self| {
            format!("{}{}", param.name, if param.ty.is_optional() { "?" } else { "" })
        };
        let params: Vec<_> = signature.params.iter().map(param).collect();
        format!("{}({}){}", self.name, params.join(", "), signature.result_in_words())
    }
}

impl Signature {
    pub fn result_in_words(&self) -> String {
        if self.returns.is_vague() { String::new() } else { format!(": {}", self.returns) }
    }
}
