//! Files of JSON that carry a version, in a field whose name says what they are.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

/// A kind of file.
#[derive(Clone, Copy)]
pub struct Format {
    pub field: &'static str,
    pub version: u64,
    /// What such a file holds, for errors: "Tickwright's results".
    pub holds: &'static str,
}

impl Format {
    /// Gives the format to write something in: its first version, which older releases read, if that can hold it.
    pub fn oldest(self, fits_the_first: bool) -> Self {
        Self { version: if fits_the_first { 1 } else { self.version }, ..self }
    }

    /// The error is a phrase: "it is not JSON".
    pub fn parse(self, bytes: &[u8]) -> Result<Json, String> {
        // A shell's redirection may have added a byte-order mark, or made it UTF-16.
        let decoded = tickwright_runtime::decode("", bytes);
        let json: Json =
            serde_json::from_slice(decoded.as_ref().map_or(bytes, |text| text.as_bytes()))
                .map_err(|error| match error.is_eof() {
                    true => "it is empty or cut off".to_owned(),
                    false => format!("it is not JSON ({error})"),
                })?;
        match json[self.field].as_u64() {
            None => Err(format!("it does not hold {}", self.holds)),
            Some(version) if version > self.version => Err(format!(
                "it has format {version}, and this release reads up to {}; it needs a newer release of Tickwright",
                self.version
            )),
            Some(_) => Ok(json),
        }
    }

    pub fn read<T: DeserializeOwned>(self, file: &Path) -> Result<T> {
        let read = || {
            serde_json::from_value(self.parse(&std::fs::read(file)?).map_err(anyhow::Error::msg)?)
                .map_err(|error| anyhow!("it is damaged: {error}"))
        };
        read().with_context(|| format!("cannot read {}", file.display()))
    }

    /// Fails if a file is there that is newer, or of another kind.
    pub fn check_replaceable(self, file: &Path) -> Result<()> {
        match crate::disk::save::replaced_start(file, u64::MAX)?.map(|old| self.parse(&old)) {
            Some(Err(why)) => bail!("{} is left as it is: {why}", file.display()),
            _ => Ok(()),
        }
    }

    /// `content` must be a struct or a map.
    pub fn write(self, file: &Path, content: &impl Serialize) -> Result<()> {
        self.check_replaceable(file)?;
        crate::disk::save::write(file, &self.text_of(content)?)
    }

    /// The text that [`write`](Self::write) writes.
    pub fn text_of(self, content: &impl Serialize) -> Result<String> {
        let mut fields = serde_json::Map::from_iter([(self.field.to_owned(), self.version.into())]);
        if let Json::Object(content) = serde_json::to_value(content)? {
            fields.extend(content);
        }
        Ok(format!("{}\n", Json::Object(fields)))
    }
}
