//! A project's files as text in memory. Everything downstream works on these, never on a disk.

mod decode;
mod folder;
#[cfg(feature = "watch")]
mod watch;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

pub use decode::decode;
pub(crate) use decode::{normalise, too_large};
#[cfg(feature = "watch")]
pub use watch::Watcher;

use crate::Diagnostic;

/// The files of a project, by their path within it: `trees/guard.ron`, `scripts/combat.lua`.
///
/// Fill it from a folder with [`read`](Self::read), or from your game's own archives with
/// [`insert`](Self::insert). Clones share their text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sources {
    files: BTreeMap<String, Result<Arc<str>, Diagnostic>>,
}

/// What a file is for, going by its folder and extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// A `.ron` file under `trees/`.
    Tree,
    /// A `.lua` file under `scripts/`.
    Script,
    /// A `.ron` file under `data/`. The runtime carries these for the host and does not read them.
    Data,
}

impl FileKind {
    /// The kind of a path within a project. Hidden, swap and backup files have none.
    pub fn of(path: &str) -> Option<Self> {
        let (folder, rest) = path.split_once('/')?;
        if rest.split('/').any(is_litter) {
            return None;
        }
        let (_, extension) = rest.rsplit_once('.')?;
        match (folder, extension.to_ascii_lowercase().as_str()) {
            ("trees", "ron") => Some(Self::Tree),
            ("scripts", "lua") => Some(Self::Script),
            ("data", "ron") => Some(Self::Data),
            _ => None,
        }
    }
}

/// Names that editors, file managers and merge tools leave beside real files.
fn is_litter(name: &str) -> bool {
    // `git mergetool` writes `guard_BASE_1234.ron`.
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let unnumbered = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_merge_copy = stem.len() >= unnumbered.len() + 3
        && ["_BACKUP_", "_BASE_", "_LOCAL_", "_REMOTE_"]
            .iter()
            .any(|mark| unnumbered.ends_with(mark));
    name.starts_with(['.', '#', '~']) || name == "__MACOSX" || is_merge_copy
}

impl Sources {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces a file, given as text or as bytes in any encoding that [`decode`] reads.
    /// A file that cannot be decoded becomes an error when the project is compiled.
    pub fn insert(&mut self, path: &str, content: impl AsRef<[u8]>) {
        let path = path.replace('\\', "/");
        let text = decode(&path, content.as_ref()).map(Arc::from);
        self.files.insert(path, text);
    }

    /// Removes a file, if it is there.
    pub fn remove(&mut self, path: &str) {
        self.files.remove(path);
    }

    /// A file's text, or why it could not be read.
    pub fn get(&self, path: &str) -> Option<Result<&str, &Diagnostic>> {
        self.files.get(path).map(Result::as_deref)
    }

    /// The paths and texts of one kind, in the order of their paths.
    pub fn files(&self, kind: FileKind) -> impl Iterator<Item = (&str, Result<&str, &Diagnostic>)> {
        let folder = match kind {
            FileKind::Tree => "trees/",
            FileKind::Script => "scripts/",
            FileKind::Data => "data/",
        };
        self.files_under(folder, kind)
    }

    /// The same, of those whose paths start with `prefix`. It takes no longer for there being others.
    pub fn files_under<'a>(
        &'a self,
        prefix: &str,
        kind: FileKind,
    ) -> impl Iterator<Item = (&'a str, Result<&'a str, &'a Diagnostic>)> + use<'a> {
        let prefix = prefix.to_owned();
        self.files
            .range(prefix.clone()..)
            .take_while(move |(path, _)| path.starts_with(&prefix))
            .filter(move |(path, _)| FileKind::of(path) == Some(kind))
            .map(|(path, text)| (path.as_str(), text.as_deref()))
    }

    /// A file's text, or nothing if it is missing or unreadable.
    pub(crate) fn text(&self, path: &str) -> &str {
        self.get(path).and_then(Result::ok).unwrap_or_default()
    }
}

/// The name that a tree goes by: `shared/loans` for `trees/shared/loans.ron`.
///
/// The folder and the extension are optional, and a backslash is as good as a slash.
pub fn tree_name(path: &str) -> String {
    short_name(path, "trees/", ".ron")
}

/// The name that `require` knows a script by: `lib/cards` for `scripts/lib/cards.lua`.
pub(crate) fn module_name(path: &str) -> String {
    short_name(path, "scripts/", ".lua").replace('.', "/")
}

fn short_name(path: &str, folder: &str, extension: &str) -> String {
    let path = composed(&path.replace('\\', "/"));
    let name = path.trim_start_matches("./");
    let name = name.strip_prefix(folder).unwrap_or(name);
    match name.split_at_checked(name.len().saturating_sub(extension.len())) {
        Some((stem, end)) if end.eq_ignore_ascii_case(extension) => stem.to_owned(),
        _ => name.to_owned(),
    }
}

/// A name in the form in which names are compared, which is Unicode's NFC.
///
/// macOS spells "é" as two characters in file names, and most editors spell it as one.
pub fn composed(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { name.nfc().collect() }
}
