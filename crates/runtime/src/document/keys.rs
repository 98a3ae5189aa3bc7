//! The blackboard keys that a tree declares.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::literal::{Entries, Entry, Literal, number_pair};
use crate::{KeyType, Value, suggest};

/// Who sees a key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Scope {
    /// This tree alone. Each call of a subtree has its own.
    #[default]
    Local,
    /// Given by the calling tree, as a value or as one of its own keys.
    Param,
    /// All of one agent's trees.
    Shared,
}

impl Scope {
    /// Every scope.
    pub const ALL: &[Self] = &[Self::Local, Self::Param, Self::Shared];

    /// Its spelling in a tree file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Local => "Local",
            Self::Param => "Param",
            Self::Shared => "Shared",
        }
    }
}

/// A declared blackboard key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Key {
    /// What nodes and scripts call it.
    pub name: String,
    /// What it may hold.
    pub ty: KeyType,
    /// What it holds until it is written.
    pub default: Value,
    /// Who sees it.
    pub scope: Scope,
    /// The range within which a number makes sense to adjust.
    pub tune: Option<(f64, f64)>,
    /// What it is for.
    pub doc: String,
}

const FIELDS: [&str; 4] = ["default", "scope", "tune", "doc"];

/// Something wrong with a declaration.
pub(crate) struct KeyProblem {
    pub code: &'static str,
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

impl Key {
    /// A local key that starts as nil.
    pub fn new(name: &str, ty: KeyType) -> Self {
        let default = Value::Nil;
        let scope = Scope::Local;
        Self { name: name.to_owned(), ty, default, scope, tune: None, doc: String::new() }
    }

    /// Checks that it may hold `value`.
    pub(crate) fn admit(&self, value: &Value) -> Result<(), String> {
        if self.ty.accepts(value) {
            return Ok(());
        }
        Err(format!(
            "`{}` is a {} key, and cannot hold {}",
            self.name,
            self.ty.name(),
            value.described()
        ))
    }

    /// Reads a declaration. Whatever is wrong with it is reported and left at its default, so
    /// that the key's uses raise no further errors.
    pub(crate) fn read(entry: &Entry, report: &mut dyn FnMut(KeyProblem)) -> Self {
        let mut key = Self::new(entry.name(), KeyType::Any);
        let (ty, fields) = match &entry.value {
            Literal::Call(ty, fields) => (ty.as_str(), &fields.items[..]),
            other => (other.as_word().unwrap_or_default(), &[][..]),
        };
        match KeyType::ALL.iter().find(|known| known.name() == ty) {
            Some(&ty) => key.ty = ty,
            None => report(KeyProblem {
                code: "unknown-type",
                span: entry.span.range(),
                message: format!("the key `{}` needs a type, as in `Number(default: 0)`", key.name),
                help: suggest(ty, KeyType::ALL.iter().map(|ty| ty.name())),
            }),
        }
        for field in fields {
            if let Err((code, message, help)) = key.read_field(field) {
                let misnamed = code == "unknown-field" && field.name.is_some();
                let span = if misnamed { field.name_span } else { field.span }.range();
                report(KeyProblem { code, span, message, help });
            }
        }
        key
    }

    fn read_field(&mut self, field: &Entry) -> Result<(), (&'static str, String, Option<String>)> {
        let wrong = |message: String| ("wrong-type", message, None);
        let value = &field.value;
        match field.name() {
            "default" => {
                let value = value
                    .to_value()
                    .ok_or_else(|| wrong("a default must be a plain value".into()))?;
                value.weigh().map_err(|why| {
                    ("limit", format!("this default cannot be kept: {why}"), None)
                })?;
                if !self.ty.accepts(&value) {
                    let name = &self.name;
                    let ty = self.ty.name();
                    return Err(wrong(format!(
                        "`{name}` is a {ty} key, but its default is {}",
                        value.described()
                    )));
                }
                self.default = value;
            }
            "scope" => {
                let word = value.as_word().or(value.as_text()).unwrap_or_default();
                let scope = Scope::ALL.iter().find(|scope| Some(scope.name()) == value.as_word());
                self.scope = *scope.ok_or_else(|| {
                    let help = suggest(word, Scope::ALL.iter().map(|scope| scope.name()));
                    ("wrong-type", format!("{value} is not a scope"), help)
                })?;
            }
            "tune" => match number_pair(value) {
                _ if self.ty != KeyType::Number => {
                    return Err(wrong("only a Number key can be tuned".into()));
                }
                Some((low, high)) if low < high => self.tune = Some((low, high)),
                _ => {
                    return Err(wrong(
                        "`tune` is a range from low to high, like `(0.0, 1.0)`".into(),
                    ));
                }
            },
            "doc" => {
                self.doc =
                    value.as_text().ok_or_else(|| wrong("`doc` must be text".into()))?.to_owned()
            }
            "" => {
                return Err((
                    "unknown-field",
                    "this value needs a name".into(),
                    Some(format!("write `default: {value}`")),
                ));
            }
            other => {
                return Err((
                    "unknown-field",
                    format!("a key has no field `{other}`"),
                    suggest(other, FIELDS),
                ));
            }
        }
        Ok(())
    }

    /// The declaration, keeping the comments and unknown fields of an `earlier` one.
    pub(super) fn to_literal(&self, earlier: Option<&Literal>) -> Literal {
        let mut fields = match earlier {
            Some(Literal::Call(_, fields)) => fields.clone(),
            _ => Entries::default(),
        };
        let values = [
            (!self.default.is_nil()).then(|| Literal::from(&self.default)),
            (self.scope != Scope::Local).then(|| Literal::Word(self.scope.name().to_owned())),
            self.tune.map(|(low, high)| Literal::call("", [low, high].map(Literal::Number))),
            (!self.doc.is_empty()).then(|| self.doc.as_str().into()),
        ];
        for (name, value) in FIELDS.into_iter().zip(values) {
            fields.put(name, value);
        }
        Literal::Call(self.ty.name().to_owned(), fields)
    }
}
