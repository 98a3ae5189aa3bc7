//! The blackboard keys that a tree declares.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::literal::{Entries, Entry, Literal, number_pair};
use crate::suggest::with_hint;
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
    /// All the agents of one [group](crate::Spawn::group), and all of their trees.
    Group,
}

impl Scope {
    /// Every scope.
    pub const ALL: &[Self] = &[Self::Local, Self::Param, Self::Shared, Self::Group];

    /// Gives the scope's spelling in a tree file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Local => "Local",
            Self::Param => "Param",
            Self::Shared => "Shared",
            Self::Group => "Group",
        }
    }

    /// Whether all of an agent's trees see the key, even those that do not declare it.
    pub fn spans_trees(self) -> bool {
        matches!(self, Self::Shared | Self::Group)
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
    /// Who can see the key.
    pub scope: Scope,
    /// The range within which a number makes sense to adjust.
    pub tune: Option<(f64, f64)>,
    /// What it is for.
    pub doc: String,
    /// The only texts that it may hold, if there are any.
    #[serde(default)]
    pub choices: Vec<String>,
    /// How many numbers its vector must have, if that is fixed.
    #[serde(default)]
    pub size: Option<usize>,
}

const FIELDS: [&str; 6] = ["choices", "size", "default", "scope", "tune", "doc"];

/// Something wrong with a declaration.
pub(crate) struct KeyProblem {
    pub code: &'static str,
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

impl Key {
    /// Makes a local key that starts as nil.
    pub fn new(name: &str, ty: KeyType) -> Self {
        Self {
            name: name.to_owned(),
            ty,
            default: Value::Nil,
            scope: Scope::Local,
            tune: None,
            doc: String::new(),
            choices: Vec::new(),
            size: None,
        }
    }

    /// Gives a value as this key would hold it: a map with `x` and `y` as a vector, for one.
    ///
    /// # Errors
    /// Says why the key cannot hold the value.
    pub fn check(&self, value: Value) -> Result<Value, String> {
        let value = self.ty.convert(value);
        let name = &self.name;
        if !self.ty.accepts(&value) {
            let found = self.ty.describe_misfit(&value);
            return Err(format!(
                "`{name}` is {} key, and cannot hold {found}",
                self.ty.described()
            ));
        }
        if let Value::Text(text) = &value
            && !self.choices.is_empty()
            && !self.choices.iter().any(|choice| **choice == **text)
        {
            let choices = self.choices.iter().map(String::as_str);
            return Err(with_hint(format!("`{name}` cannot be {value}"), text, choices));
        }
        if let Some(size) = self.size
            && let Some(axes) = value.as_vector().filter(|axes| axes.len() != size)
        {
            return Err(format!(
                "`{name}` holds vectors of {size}, but {value} has {}",
                axes.len()
            ));
        }
        Ok(value)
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
        // The default is judged by the other fields, so it is read last.
        let (defaults, others): (Vec<_>, Vec<_>) =
            fields.iter().partition(|field| field.name() == "default");
        for field in others.into_iter().chain(defaults) {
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
                let value = value.to_value_of(self.ty).ok_or_else(|| {
                    wrong(
                        value.misspelt_vector().unwrap_or("a default must be a plain value".into()),
                    )
                })?;
                value.weigh().map_err(|why| {
                    ("limit", format!("this default cannot be kept: {why}"), None)
                })?;
                if !self.ty.accepts(&value) {
                    let name = &self.name;
                    let ty = self.ty.described();
                    let found = self.ty.describe_misfit(&value);
                    return Err(wrong(format!("`{name}` is {ty} key, but its default is {found}")));
                }
                self.default = self.check(value).map_err(|why| ("out-of-range", why, None))?;
            }
            "choices" if self.ty != KeyType::Text => {
                return Err(wrong("only a Text key can have `choices`".into()));
            }
            "choices" => self.choices = read_choices(value).map_err(wrong)?,
            "size" => match *value {
                _ if self.ty != KeyType::Vector => {
                    return Err(wrong("only a Vector key can have a `size`".into()));
                }
                Literal::Number(size @ (2.0 | 3.0)) => self.size = Some(size as usize),
                _ => return Err(wrong(format!("a vector's `size` is 2 or 3, not {value}"))),
            },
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

    /// Writes the declaration, keeping the comments and unknown fields of an `earlier` one.
    pub(super) fn to_literal(&self, earlier: Option<&Literal>) -> Literal {
        let mut fields = match earlier {
            Some(Literal::Call(_, fields)) => fields.clone(),
            _ => Entries::default(),
        };
        let choices = self.choices.iter().map(|choice| Literal::from(choice.as_str()));
        let values = [
            (!self.choices.is_empty()).then(|| Literal::List(choices.collect())),
            self.size.map(|size| Literal::Number(size as f64)),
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

fn read_choices(written: &Literal) -> Result<Vec<String>, String> {
    let texts = match written {
        Literal::List(items) => {
            items.values().map(|item| Some(item.as_text()?.to_owned())).collect()
        }
        _ => None,
    };
    let choices: Vec<String> = texts
        .filter(|texts: &Vec<_>| !texts.is_empty())
        .ok_or("`choices` is a list of texts in quotes, like `[\"calm\", \"angry\"]`")?;
    let mut seen = rustc_hash::FxHashSet::default();
    match choices.iter().find(|choice| !seen.insert(*choice)) {
        Some(twice) => Err(format!("{twice:?} is among the `choices` twice")),
        None => Ok(choices),
    }
}
