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
///
/// ```
/// use tickwright_runtime::{FileKind, Sources};
///
/// let mut sources = Sources::new();
/// sources.insert("trees/guard.ron", r#"Tree(format: 1, root: Action(leaf: "patrol"))"#);
/// sources.insert("scripts/guard.lua", r#"action("patrol", function() end)"#);
///
/// let trees: Vec<_> = sources.files(FileKind::Tree).map(|(path, _)| path).collect();
/// assert_eq!(trees, ["trees/guard.ron"]);
/// assert!(sources.try_insert("notes.txt", "This is no part of a project.").is_err());
/// ```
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
    /// A `.lua` file under `worlds/`, with the rules of a game for the editor and the lab. The runtime does not run these.
    World,
}

impl FileKind {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Tree, Self::Script, Self::Data, Self::World];

    /// Gives the kind of a path within a project. Hidden, swap and backup files have none.
    pub fn of(path: &str) -> Option<Self> {
        let (folder, rest) = path.split_once('/')?;
        if rest.split('/').any(is_stray_file) {
            return None;
        }
        let (_, extension) = rest.rsplit_once('.')?;
        match (folder, extension.to_ascii_lowercase().as_str()) {
            ("trees", "ron") => Some(Self::Tree),
            ("scripts", "lua") => Some(Self::Script),
            ("data", "ron") => Some(Self::Data),
            ("worlds", "lua") => Some(Self::World),
            _ => None,
        }
    }
}

/// Names that editors, file managers and merge tools leave beside real files.
fn is_stray_file(name: &str) -> bool {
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
    /// Makes an empty set of files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces a file, given as text or as bytes in any encoding that [`decode`] reads.
    /// When the project is compiled, a file that cannot be decoded becomes an error, and a tree or script that is not
    /// under `trees/` or `scripts/` a warning.
    pub fn insert(&mut self, path: &str, content: impl AsRef<[u8]>) {
        let path = path.replace('\\', "/");
        let text = decode(&path, content.as_ref()).map(Arc::from);
        self.files.insert(path, text);
    }

    /// Adds a file like [`insert`](Self::insert), but says at once what is wrong.
    ///
    /// # Errors
    /// Fails if the path is not that of a tree, a script or data, or the file cannot be decoded. Nothing changes.
    pub fn try_insert(&mut self, path: &str, content: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
        let path = path.replace('\\', "/");
        if FileKind::of(&path).is_none() {
            return Err(Diagnostic::error("misplaced-file", &path, MISPLACED)
                .with_help(placing_help(&path)));
        }
        let text = decode(&path, content.as_ref())?;
        self.files.insert(path, Ok(text.into()));
        Ok(())
    }

    /// Makes a warning for each file that looks like a tree or a script, and is not where those are looked for.
    pub(crate) fn misplaced(&self) -> impl Iterator<Item = Diagnostic> {
        let is_misplaced = |path: &&String| {
            let has_kind =
                |folder| FileKind::of(&format!("{folder}/{}", path.trim_start_matches(['.', '/'])));
            FileKind::of(path).is_none() && has_kind("trees").or(has_kind("scripts")).is_some()
        };
        let paths = self.files.keys().filter(is_misplaced);
        paths.map(|path| {
            Diagnostic::warning("misplaced-file", path, MISPLACED).with_help(placing_help(path))
        })
    }

    /// Removes a file, if it is there.
    pub fn remove(&mut self, path: &str) {
        self.files.remove(path);
    }

    /// Gives a file's text, or why it could not be read.
    pub fn get(&self, path: &str) -> Option<Result<&str, &Diagnostic>> {
        self.files.get(path).map(Result::as_deref)
    }

    /// Lists the paths and texts of one kind, in the order of their paths.
    pub fn files(&self, kind: FileKind) -> impl Iterator<Item = (&str, Result<&str, &Diagnostic>)> {
        let folder = match kind {
            FileKind::Tree => "trees/",
            FileKind::Script => "scripts/",
            FileKind::Data => "data/",
            FileKind::World => "worlds/",
        };
        self.files_under(folder, kind)
    }

    /// Lists the files of one kind whose paths start with `prefix`. Other files do not slow it down.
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

    /// Copies the files of one kind under `prefix` into sources of their own.
    #[must_use]
    pub fn only_under(&self, prefix: &str, kind: FileKind) -> Self {
        let with_text = |(path, _): (&str, _)| (path.to_owned(), self.files[path].clone());
        Self { files: self.files_under(prefix, kind).map(with_text).collect() }
    }

    /// Gives a file's text, without copying it.
    pub(crate) fn shared_text(&self, path: &str) -> Option<Arc<str>> {
        self.files.get(path)?.clone().ok()
    }

    /// Gives a file's text, or nothing if it is missing or unreadable.
    pub(crate) fn text(&self, path: &str) -> &str {
        self.get(path).and_then(Result::ok).unwrap_or_default()
    }
}

const MISPLACED: &str =
    "this file is not used, since its path is not that of a tree, a script or data";

fn placing_help(path: &str) -> String {
    let mut tails = path.match_indices('/').map(|(slash, _)| &path[slash + 1..]);
    match tails.find(|tail| FileKind::of(tail).is_some()) {
        Some(within) => format!("give its path within the project: `{within}`"),
        None => {
            "paths are like `trees/guard.ron`, `scripts/combat.lua` and `data/map.ron`".to_owned()
        }
    }
}

/// Gives the name that a tree goes by: `shared/loans` for `trees/shared/loans.ron`.
///
/// The folder and the extension are optional, and a backslash is as good as a slash.
pub fn tree_name(path: &str) -> String {
    short_name(path, "trees/", ".ron")
}

/// Gives the name that `require` knows a script by: `lib/cards` for `scripts/lib/cards.lua`.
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

/// Gives a name in the form in which names are compared, which is Unicode's NFC.
///
/// macOS spells "é" as two characters in file names, and most editors spell it as one.
pub fn composed(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { name.nfc().collect() }
}
