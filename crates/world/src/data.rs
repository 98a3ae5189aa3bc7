//! Reads the RON files under a project's `data/`, for a world that has files of its own.
//!
//! Files that are read this way get the same messages as trees do, with file and line, and a newer format is refused.
//!
//! ```
//! use tickwright_runtime::Sources;
//! use tickwright_world::data::{Data, Format};
//!
//! #[derive(serde::Deserialize)]
//! struct Hero { format: Format, health: u32 }
//!
//! let mut project = Sources::new();
//! project.insert("data/heroes/Knight.ron", "Hero(format: 1, health: 30)");
//! let starter = Sources::new();
//! let hero: Hero = Data::new(&project, &starter).folder("heroes")["knight"].parse()?;
//! assert_eq!(hero.health, 30);
//! # Ok::<(), tickwright_runtime::Diagnostic>(())
//! ```

use std::collections::BTreeMap;

use serde::de::{DeserializeOwned, Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use tickwright_runtime::{DataFile, Diagnostic, FileKind, Literal, Sources, Value, composed};

/// Where a project keeps its scenarios.
pub const SCENARIOS: &str = "data/scenarios/";

/// Gives the newest version of a data file's format. Scenarios, games' manifests, NPCs and models have a second.
fn newest_format(path: &str) -> u32 {
    let has_second = [SCENARIOS, "data/worlds/", "data/npcs/", "data/models/"]
        .iter()
        .any(|folder| path.starts_with(folder));
    if has_second { 2 } else { 1 }
}

/// A project's data, with the starter's behind it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Data<'a> {
    /// The project's own files.
    pub project: &'a Sources,
    /// The files that stand in for those that it lacks.
    pub starter: &'a Sources,
}

/// One data file.
#[derive(Clone, Copy, Debug)]
pub struct File<'a> {
    /// The file's path in the project.
    pub path: &'a str,
    text: Result<&'a str, &'a Diagnostic>,
    /// Another file that comes to the same name, so that neither can be used.
    twin: Option<&'a str>,
}

impl<'a> Data<'a> {
    /// Puts the starter's files behind a project's.
    pub fn new(project: &'a Sources, starter: &'a Sources) -> Self {
        Self { project, starter }
    }

    /// Gives the files in a folder of `data/`, by name. A project's file hides the starter's.
    pub fn folder(self, folder: &str) -> BTreeMap<String, File<'a>> {
        let mut files = File::by_name(self.starter, folder);
        files.extend(File::by_name(self.project, folder));
        files
    }
}

/// Gives the form in which the name of a deck, NPC, map or model is compared. Neither case nor the spelling of an
/// accent counts.
pub fn data_name(name: &str) -> String {
    composed(&name.to_lowercase())
}

/// Parses any data file, to look at it or to edit it. `path` is only for the error.
///
/// # Errors
/// Fails if it is not RON, or is of a newer format.
pub fn parse_data(path: &str, text: &str) -> Result<DataFile, Diagnostic> {
    DataFile::parse(path, text, newest_format(path))
}

/// Says why a data file must be left as it is, if it was written by a newer release.
pub fn newer_data(path: &str, text: &str) -> Option<Diagnostic> {
    parse_data(path, text).err().filter(|error| error.code() == "newer-format")
}

impl<'a> File<'a> {
    /// Takes a text as the file at a path.
    pub fn new(path: &'a str, text: &'a str) -> Self {
        Self { path, text: Ok(text), twin: None }
    }

    /// Finds the file at a path.
    pub fn at(sources: &'a Sources, path: &'a str) -> Option<Self> {
        Some(Self { path, text: sources.get(path)?, twin: None })
    }

    /// Gives the files in a folder of `data/`.
    pub fn all_in(sources: &'a Sources, folder: &str) -> impl Iterator<Item = Self> + use<'a> {
        let files = sources.files_under(&format!("data/{folder}/"), FileKind::Data);
        files.map(|(path, text)| Self { path, text, twin: None })
    }

    /// Gives the files in a folder of `data/` by their [names](data_name), which have no `.ron`.
    pub fn by_name(sources: &'a Sources, folder: &str) -> BTreeMap<String, Self> {
        let mut files = BTreeMap::<_, Self>::new();
        for mut file in Self::all_in(sources, folder) {
            let name = data_name(
                &file.path["data/".len() + folder.len() + 1..file.path.len() - ".ron".len()],
            );
            file.twin = files.get(&name).map(|other| other.path);
            files.insert(name, file);
        }
        files
    }

    fn open(&self) -> Result<DataFile, Diagnostic> {
        if let Some(twin) = self.twin {
            let message = format!(
                "this file and {twin} have the same name, since case and accents do not count"
            );
            return Err(Diagnostic::error("duplicate-data", self.path, message)
                .with_help("rename or delete one".to_owned()));
        }
        parse_data(self.path, self.text.map_err(Clone::clone)?)
    }

    /// Reads it into a type.
    ///
    /// # Errors
    /// Points at the first place that does not fit.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        self.open()?.read()
    }

    /// Makes an error at a quoted name: where it is declared as an `id`, or else where it last stands.
    ///
    /// This parses the file again, so a caller that may find many errors should stop at [`MOST_ERRORS`].
    pub fn error(&self, name: &str, message: String) -> Diagnostic {
        self.open().map_or_else(|error| error, |file| file.error_at_text(name, message))
    }

    /// Makes an error at a field.
    pub fn error_at(&self, field: &str, message: String) -> Diagnostic {
        self.open().map_or_else(|error| error, |file| file.error_at_field(field, message))
    }
}

/// How many errors of one kind are worth reporting in one file.
pub const MOST_ERRORS: usize = 50;

/// The `format` field, which every file must have. One that is too high has been refused before this is read.
#[derive(Clone, Debug, PartialEq)]
pub struct Format;

impl<'de> Deserialize<'de> for Format {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        whole(deserializer, 1, i32::MAX).map(|_| Self)
    }
}

/// Reads a whole number within bounds, whether it is written `5` or `5.0`.
///
/// # Errors
/// Says what the number must be.
pub fn whole<'de, D: Deserializer<'de>>(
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

/// Writes any text as a RON string.
pub fn quoted(text: &str) -> String {
    Literal::from(text).to_string()
}

/// Writes a value as a scenario spells it, so that [`Plain`] reads it.
pub fn spelt(value: &Value) -> String {
    fn unwrapped(literal: &Literal) -> Literal {
        let mut plain = literal.unwrap_call("Map").unwrap_or(literal).clone();
        for inner in plain.entries_mut().into_iter().flat_map(|entries| entries.values_mut()) {
            *inner = unwrapped(inner);
        }
        plain
    }
    unwrapped(&Literal::from(value)).to_string()
}

/// A map with texts for names, in the file's order.
#[derive(Clone, Debug, PartialEq)]
pub struct Listed<T>(pub Vec<(String, T)>);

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
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

/// A value as a tree would spell it: `3`, `"text"`, `[1, 2]`, `{"x": 1}`, `vec(1, 2)` or `None`.
#[derive(Clone, Debug)]
pub struct Plain(pub Value);

impl<'de> Deserialize<'de> for Plain {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(DataFile::SPELT_VALUE, Self(Value::Nil))
    }
}

impl<'de> Visitor<'de> for Plain {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a plain value")
    }

    fn visit_str<E: serde::de::Error>(self, written: &str) -> Result<Self, E> {
        let literal = Literal::parse(written).map_err(E::custom)?;
        literal.to_value().map(Self).ok_or_else(|| E::custom("this must be a plain value"))
    }

    /// Data files may also write a map as `(x: 1)`, and a list as `(1, 2)`.
    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Self, D::Error> {
        use serde_json::Value as Json;
        fn plain(written: Json) -> Value {
            match written {
                Json::Null => Value::Nil,
                Json::Bool(flag) => flag.into(),
                Json::Number(number) => number.as_f64().into(),
                Json::String(text) => text.into(),
                Json::Array(items) => Value::list(items.into_iter().map(plain)),
                Json::Object(entries) => {
                    Value::map(entries.into_iter().map(|(name, item)| (name, plain(item))))
                }
            }
        }
        Json::deserialize(inner).map(|written| Self(plain(written)))
    }
}
