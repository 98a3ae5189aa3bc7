//! Project folders, and the starter project that is built into the binary.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use include_dir::{Dir, include_dir};
use tickwright_arena::Arena;
use tickwright_runtime::{FileKind, Options, Sources};

use crate::save;

static FOLDERS: [(&str, Dir<'_>); 3] = [
    ("trees", include_dir!("$CARGO_MANIFEST_DIR/trees")),
    ("scripts", include_dir!("$CARGO_MANIFEST_DIR/scripts")),
    ("data", include_dir!("$CARGO_MANIFEST_DIR/data")),
];

/// The starter project.
pub static STARTER: LazyLock<Sources> = LazyLock::new(|| {
    let mut sources = Sources::new();
    for (name, top) in &FOLDERS {
        let mut folders = vec![top];
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            folder.files().for_each(|file| {
                sources.insert(&format!("{name}/{}", file.path().display()), file.contents())
            });
        }
    }
    sources
});

/// What a new project starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Template {
    /// The starter's trees, scripts, cards and decks.
    Starter,
    /// No trees and no scripts.
    Empty,
}

/// Git keeps no empty folders, so a project that has no scripts yet may have only `trees/`.
pub fn is_project(folder: &Path) -> bool {
    folder.join("trees").is_dir()
}

/// A project, with the starter's data behind it.
pub fn arena(sources: &Sources) -> Arena {
    Arena::new(sources, &STARTER, &Options::default())
}

/// The project that holds a file, and the file's path within it.
pub fn locate(file: &Path) -> Option<(PathBuf, String)> {
    let file = std::path::absolute(file).ok().filter(|file| file.is_file())?;
    file.ancestors().skip(1).filter(|folder| is_project(folder)).find_map(|folder| {
        let path = file.strip_prefix(folder).ok()?.to_string_lossy().replace('\\', "/");
        FileKind::of(&path).map(|_| (folder.to_owned(), path))
    })
}

/// Makes a project. If any of its files is there already, nothing is written.
pub fn create(folder: &Path, template: Template) -> Result<()> {
    let definitions = arena(&Sources::new()).manifest().to_luals();
    let mut files = vec![
        (".luarc.json", include_str!("../.luarc.json")),
        ("luals/tickwright.lua", &definitions),
    ];
    if template == Template::Starter {
        let starter = [FileKind::Tree, FileKind::Script, FileKind::Data]
            .into_iter()
            .flat_map(|kind| STARTER.files(kind));
        files.extend(starter.filter_map(|(path, text)| Some((path, text.ok()?))));
    }
    if is_project(folder) {
        bail!("{} is a project already; nothing was written", folder.display());
    }
    if let Some((taken, _)) = files.iter().find(|(path, _)| folder.join(path).exists()) {
        bail!("{} is already there; nothing was written", folder.join(taken).display());
    }
    for top in ["trees", "scripts"].map(|top| folder.join(top)) {
        std::fs::create_dir_all(&top)
            .with_context(|| format!("cannot make the folder {}", top.display()))?;
    }
    files.into_iter().try_for_each(|(path, text)| save::write(&folder.join(path), text))
}

/// Holds what is one person's own, such as tabs and unsaved work.
pub const SCRATCH: &str = ".tickwright";

/// Makes a project's scratch folder if need be, and has git ignore it.
pub fn scratch(project: &Path) -> Result<PathBuf> {
    let folder = project.join(SCRATCH);
    if !folder.join(".gitignore").exists() {
        save::write(&folder.join(".gitignore"), "*\n")?;
    }
    Ok(folder)
}
