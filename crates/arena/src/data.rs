//! Reads the RON files under a project's `data/`.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::{DeserializeOwned, Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use tickwright_runtime::{Diagnostic, FileKind, Sources, Value, suggest};

/// The version of every data file that this release reads.
const FORMAT: i32 = 1;
const NEWER: &str = "it needs a newer release of Tickwright";

/// A project's data, with the starter's behind it.
#[derive(Clone, Copy)]
pub(crate) struct Data<'a> {
    pub project: &'a Sources,
    pub starter: &'a Sources,
}

/// One data file.
#[derive(Clone, Copy)]
pub(crate) struct File<'a> {
    pub path: &'a str,
    text: Result<&'a str, &'a Diagnostic>,
}

impl<'a> Data<'a> {
    /// The files in a folder of `data/`, by name. A project's file hides the starter's.
    pub fn folder(self, folder: &str) -> BTreeMap<String, File<'a>> {
        File::all_in(self.starter, folder).chain(File::all_in(self.project, folder)).collect()
    }
}

/// Why a data file must be left as it is, if it was written by a newer release.
pub fn newer_data(path: &str, text: &str) -> Option<Diagnostic> {
    let after_name = &text[text.find("format")? + "format".len()..];
    let digits = after_name
        .trim_start()
        .strip_prefix(':')?
        .trim_start()
        .split(|c: char| !c.is_ascii_digit())
        .next()?;
    let message = newer(digits.parse().ok().filter(|&format| format > FORMAT)?);
    Some(Diagnostic::error("newer-format", path, message))
}

fn newer(format: i32) -> String {
    format!("this file has format {format}, and this release reads up to {FORMAT}; {NEWER}")
}

impl<'a> File<'a> {
    pub fn new(path: &'a str, text: &'a str) -> Self {
        Self { path, text: Ok(text) }
    }

    pub fn at(sources: &'a Sources, path: &'a str) -> Option<Self> {
        Some(Self { path, text: sources.get(path)? })
    }

    /// The files in a folder of `data/`, with their names in lower case and without `.ron`.
    pub fn all_in(sources: &'a Sources, folder: &str) -> impl Iterator<Item = (String, Self)> {
        let prefix = format!("data/{folder}/");
        sources.files(FileKind::Data).filter_map(move |(path, text)| {
            Some((
                path.strip_prefix(&prefix)?.rsplit_once('.')?.0.to_lowercase(),
                Self { path, text },
            ))
        })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        let text = self.text.map_err(Clone::clone)?;
        let options = ron::Options::default()
            .with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
        options.from_str(text).map_err(|error| {
            let offset = |at: ron::error::Position| {
                let line_start: usize =
                    text.split_inclusive('\n').take(at.line - 1).map(str::len).sum();
                line_start
                    + text[line_start..].chars().take(at.col - 1).map(char::len_utf8).sum::<usize>()
            };
            let (start, end) = (offset(error.span.start), offset(error.span.end));
            let start = end - text[start.min(end)..end].trim_start().len();
            let help = match &error.code {
                ron::Error::NoSuchEnumVariant { expected, found, .. }
                | ron::Error::NoSuchStructField { expected, found, .. } => {
                    suggest(found, expected.iter().copied())
                }
                _ => None,
            };
            let message = error.code.to_string();
            let code = if message.ends_with(NEWER) { "newer-format" } else { "bad-data" };
            Diagnostic::error(code, self.path, message).at(text, start..end).with_help(help)
        })
    }

    /// An error at a quoted name: where it is declared as an `id`, or else where it last stands.
    pub fn error(&self, name: &str, message: String) -> Diagnostic {
        let (text, quoted) = (self.text.unwrap_or_default(), format!("\"{name}\""));
        let is_declared =
            |start: &usize| text[..*start].trim_end_matches([' ', '\t', ':']).ends_with("id");
        let start = text
            .rmatch_indices(&quoted)
            .map(|(start, _)| start)
            .find(is_declared)
            .or(text.rfind(&quoted));
        Diagnostic::error("bad-data", self.path, message)
            .at(text, start.map_or(0..0, |start| start..start + quoted.len()))
    }

    /// An error at a field.
    pub fn error_at(&self, field: &str, message: String) -> Diagnostic {
        let text = self.text.unwrap_or_default();
        let start = text.find(&format!("{field}:"));
        Diagnostic::error("bad-data", self.path, message)
            .at(text, start.map_or(0..0, |start| start..start + field.len()))
    }
}

/// The `format` field, which comes first so that it is checked before the rest.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Format;

impl<'de> Deserialize<'de> for Format {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match whole(deserializer, 1, i32::MAX)? {
            FORMAT => Ok(Self),
            format => Err(D::Error::custom(newer(format))),
        }
    }
}

/// Reads a whole number within bounds, whether it is written `5` or `5.0`.
pub(crate) fn whole<'de, D: Deserializer<'de>>(
    deserializer: D,
    min: i32,
    max: i32,
) -> Result<i32, D::Error> {
    let number = f64::deserialize(deserializer)?;
    if number.fract() == 0.0 && (f64::from(min)..=f64::from(max)).contains(&number) {
        return Ok(number as i32);
    }
    Err(D::Error::custom(format_args!(
        "this must be a whole number from {min} to {max}, but it is {number}"
    )))
}

/// Any text as a RON string.
pub(crate) fn quoted(text: &str) -> String {
    tickwright_runtime::Literal::from(text).to_string()
}

/// A map with texts for names, in the file's order. Serde's own would silently drop an entry that is listed twice.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Listed<T>(pub Vec<(String, T)>);

impl<T> Default for Listed<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Listed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Listed<T> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a map, with its names in quotes")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        let mut seen = BTreeSet::new();
        while let Some(name) = map.next_key::<String>()? {
            if !seen.insert(name.clone()) {
                return Err(A::Error::custom(format_args!("`{name}` is listed twice")));
            }
            self.0.push((name, map.next_value()?));
        }
        Ok(self)
    }
}

/// A value as it is written in RON: `3`, `"text"`, `[1, 2]`, `{"x": 1}` or `None`.
#[derive(Clone, Debug)]
pub(crate) struct Plain(pub Value);

impl<'de> Deserialize<'de> for Plain {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        fn plain(written: ron::Value) -> Option<Value> {
            Some(match written {
                ron::Value::Unit | ron::Value::Option(None) => Value::Nil,
                ron::Value::Bool(flag) => flag.into(),
                ron::Value::Number(number) => {
                    Some(number.into_f64()).filter(|number| number.is_finite())?.into()
                }
                ron::Value::String(text) => text.into(),
                ron::Value::Seq(items) => {
                    Value::List(items.into_iter().map(plain).collect::<Option<_>>()?)
                }
                ron::Value::Map(entries) => Value::map(
                    entries
                        .into_iter()
                        .map(|(name, item)| Some((name.into_rust::<String>().ok()?, plain(item)?)))
                        .collect::<Option<Vec<_>>>()?,
                ),
                _ => return None,
            })
        }
        let value = plain(ron::Value::deserialize(deserializer)?);
        value.map(Self).ok_or_else(|| {
            serde::de::Error::custom(
                "a key holds `None`, a boolean, a finite number, text, or a list or map of those",
            )
        })
    }
}
