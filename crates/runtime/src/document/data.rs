//! A RON file under `data/`, read by the same parser as a tree and with the same messages.

use std::ops::Range;

use serde::de::DeserializeOwned;

use super::literal::{Entries, Entry, Literal};
use super::scan::Numbers;
use super::{deserialize, parse, patch};
use crate::Diagnostic;
use crate::limits::MAX_FILE_BYTES;
use crate::sources::{normalise, too_large};

/// A data file as it was written: `Name(format: 1, …)`. It can be read into a type, and changed without disturbing its
/// comments or its layout.
///
/// ```
/// use tickwright_runtime::{DataFile, Literal};
///
/// #[derive(serde::Deserialize)]
/// struct Wolf { speed: f64 }
///
/// let file = DataFile::parse("data/wolf.ron", "Wolf(format: 1, speed: 3 /* m/s */)", 1)?;
/// assert_eq!(file.read::<Wolf>()?.speed, 3.0);
/// let faster = file.edited(|fields| fields.set("speed", Literal::Number(4.5)));
/// assert_eq!(faster, "Wolf(format: 1, speed: 4.5 /* m/s */)");
/// # Ok::<(), tickwright_runtime::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct DataFile {
    path: String,
    text: String,
    root: Entry,
}

impl DataFile {
    /// Serde has no word for a vector or an entity. A type that asks for a newtype of this name is given the text of
    /// a value that is spelt as in a tree, for [`Literal::parse`] to read.
    #[doc(hidden)]
    pub const SPELT_VALUE: &'static str = super::deserialize::SPELT_VALUE;

    /// Parses a file whose `format` may be no higher than `newest_format`. The `path` is only for errors.
    ///
    /// # Errors
    /// The code is `newer-format` if its format is too high, whatever follows that field, and `bad-data` if it is not RON.
    pub fn parse(path: &str, text: &str, newest_format: u32) -> Result<Self, Diagnostic> {
        if text.len() > MAX_FILE_BYTES {
            return Err(too_large(path));
        }
        let text = normalise(text);
        if let Some((format, span)) =
            parse::format(&text).filter(|&(format, _)| format > newest_format.into())
        {
            let message = format!(
                "this file has format {format}, and this release reads up to {newest_format}; it needs a newer release of Tickwright"
            );
            return Err(Diagnostic::error("newer-format", path, message).at(&text, span.range()));
        }
        match parse::parse(&text, Numbers::Any) {
            Ok(file) => Ok(Self { path: path.to_owned(), text, root: file.entry }),
            Err(error) => Err(Diagnostic::error("bad-data", path, error.message)
                .at(&text, error.span)
                .with_help(error.help)),
        }
    }

    /// Gives all that the file holds.
    pub fn value(&self) -> &Literal {
        &self.root.value
    }

    /// Reads it into a type. An `Option` is written as its value or as `None`, and a whole number may have a `.0`.
    ///
    /// # Errors
    /// Points at the first value that does not fit, with the code `bad-data`.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        deserialize::read(&self.root, &self.text)
            .map_err(|misfit| self.error(misfit.span, misfit.message).with_help(misfit.help))
    }

    /// Gives the file's text after a change to its fields. Only what has changed is written anew, and no comment is
    /// lost.
    pub fn edited(&self, change: impl FnOnce(&mut Entries)) -> String {
        let mut changed = self.root.clone();
        if let Some(fields) = changed.value.entries_mut() {
            change(fields);
        }
        patch::apply(&self.text, &self.root, &changed)
    }

    /// Makes a `bad-data` error at one of its own fields.
    pub fn error_at_field(&self, field: &str, message: String) -> Diagnostic {
        let entry = self.root.value.entries().and_then(|fields| fields.entry(field));
        self.error(entry.map(|entry| entry.name_span.range()), message)
    }

    /// Makes a `bad-data` error at a text in quotes: where it is given as an `id`, or else where it last stands.
    pub fn error_at_text(&self, text: &str, message: String) -> Diagnostic {
        let mut best = None;
        let mut waiting = vec![(&self.root, false)];
        while let Some((entry, is_in_map)) = waiting.pop() {
            if is_in_map && entry.name() == text {
                best = best.max(Some((
                    false,
                    entry.name_span.range().start,
                    entry.name_span.range().end,
                )));
            }
            if entry.value.as_text() == Some(text) {
                best = best.max(Some((
                    entry.name() == "id",
                    entry.span.range().start,
                    entry.span.range().end,
                )));
            }
            let items = entry.value.entries().into_iter().flat_map(|entries| &entries.items);
            waiting.extend(items.map(|item| (item, matches!(entry.value, Literal::Map(_)))));
        }
        self.error(best.map(|(_, start, end)| start..end), message)
    }

    fn error(&self, span: Option<Range<usize>>, message: String) -> Diagnostic {
        let start = self.root.span.range().start;
        Diagnostic::error("bad-data", &self.path, message)
            .at(&self.text, span.unwrap_or(start..start))
    }
}
