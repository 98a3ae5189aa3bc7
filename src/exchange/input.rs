//! A file to import, as text.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use tickwright_runtime::{Errors, MAX_FILE_BYTES, decode};

use super::draft::Draft;
use super::place::Place;

pub struct Input {
    /// The file's path with links followed, so that a file has only one.
    pub path: PathBuf,
    /// What the report calls it.
    pub name: Rc<str>,
    pub text: String,
    line_ends: Vec<usize>,
}

impl Input {
    /// Reads a file, and names it by its path from the folder of the `first` file of the import.
    pub fn read(given: &Path, first: Option<&Self>, draft: &mut Draft) -> Result<Self> {
        let cannot = || format!("cannot read {}", given.display());
        let path = given.canonicalize().with_context(cannot)?;
        ensure!(path.is_file(), "{} is not a file", given.display());
        let base = first.map_or(&path, |first| &first.path).parent();
        let name = base.and_then(|base| path.strip_prefix(base).ok()).unwrap_or(&path);
        let name: Rc<str> = name.to_string_lossy().replace('\\', "/").into();
        let mut bytes = Vec::new();
        std::fs::File::open(&path)
            .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .with_context(cannot)?;
        let text = match decode(&name, &bytes) {
            Err(error) if error.code() == "encoding" && !bytes.contains(&0) => {
                let encoding = declared_encoding(&bytes).unwrap_or_else(|| {
                    let place = Place { file: name.clone(), line: error.line().unwrap_or(1) };
                    draft.warn(
                        &place,
                        "this file is not UTF-8, and was read as Windows-1252; check its accents",
                    );
                    WINDOWS_1252
                });
                decode(&name, encoding.decode(&bytes).0.as_bytes())
            }
            decoded => decoded,
        };
        let mut text = text.map_err(Errors::from)?;
        if !text.trim_start().starts_with('<') {
            // JSON's comments and trailing commas become blanks, so that all else keeps its place. What is wrong with
            // the rest is for its parser to say.
            json_strip_comments::strip(&mut text).ok();
        }
        let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
        Ok(Self { path, name, text, line_ends })
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn place(&self, offset: usize) -> Place {
        Place {
            file: self.name.clone(),
            line: self.line_ends.partition_point(|&end| end < offset) + 1,
        }
    }
}

/// Reads the encoding from a declaration such as `<?xml version="1.0" encoding="ISO-8859-1"?>`. A claim of UTF-8 or
/// UTF-16 is ignored, since the bytes are known to be neither.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    let (_, rest) =
        head.trim_start().strip_prefix("<?xml")?.split_once("?>")?.0.split_once("encoding")?;
    Encoding::for_label(rest.split(['"', '\'']).nth(1)?.as_bytes())
        .filter(|found| found.output_encoding() != UTF_8)
}
