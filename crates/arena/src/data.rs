//! Reads the RON files under a project's `data/`.

use std::collections::BTreeMap;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use tickwright_runtime::{Diagnostic, FileKind, Sources, suggest};

/// The version of every data file that this release reads.
const FORMAT: u32 = 1;
const NEWER: &str = "it needs a newer release of Tickwright";

/// A project's data, with the starter's behind it.
#[derive(Clone, Copy)]
pub(crate) struct Data<'a> {
    pub project: &'a Sources,
    pub starter: &'a Sources,
}

/// One data file.
pub(crate) struct File<'a> {
    pub path: &'a str,
    text: Result<&'a str, &'a Diagnostic>,
    pub from_starter: bool,
}

impl<'a> Data<'a> {
    /// The files in a folder of `data/`, by their names in lower case and without `.ron`.
    pub fn folder(self, folder: &str) -> BTreeMap<String, File<'a>> {
        let prefix = format!("data/{folder}/");
        let all = [(self.starter, true), (self.project, false)].into_iter().flat_map(
            |(sources, from_starter)| {
                sources.files(FileKind::Data).map(move |(path, text)| File {
                    path,
                    text,
                    from_starter,
                })
            },
        );
        all.filter_map(|file| {
            Some((file.path.strip_prefix(&prefix)?.rsplit_once('.')?.0.to_lowercase(), file))
        })
        .collect()
    }
}

impl File<'_> {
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

    /// An error at the last place where `name` stands in quotes, or else at the top.
    pub fn error(&self, name: &str, message: String) -> Diagnostic {
        let (text, quoted) = (self.text.unwrap_or_default(), format!("\"{name}\""));
        let span = text.rfind(&quoted).map_or(0..0, |start| start..start + quoted.len());
        Diagnostic::error("bad-data", self.path, message).at(text, span)
    }
}

/// The `format` field, which comes first so that it is checked before the rest.
#[derive(Debug)]
pub(crate) struct Format;

impl<'de> Deserialize<'de> for Format {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match whole(deserializer, 1, u32::MAX)? {
            FORMAT => Ok(Self),
            newer => Err(D::Error::custom(format_args!(
                "this file has format {newer}, and this release reads up to {FORMAT}; {NEWER}"
            ))),
        }
    }
}

/// Reads a whole number within bounds, whether it is written `5` or `5.0`.
pub(crate) fn whole<'de, D: Deserializer<'de>>(
    deserializer: D,
    min: u32,
    max: u32,
) -> Result<u32, D::Error> {
    let number = f64::deserialize(deserializer)?;
    if number.fract() == 0.0 && (f64::from(min)..=f64::from(max)).contains(&number) {
        return Ok(number as u32);
    }
    Err(D::Error::custom(format_args!(
        "this must be a whole number from {min} to {max}, but it is {number}"
    )))
}
