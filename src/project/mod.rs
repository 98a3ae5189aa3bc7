//! Project folders, and the starter project that is built into the binary.

pub mod data_files;
pub mod luals;
pub mod overlooked;
pub mod sandbox_world;
mod templates;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
pub use templates::{FALLBACK, STARTER, Template};
use tickwright_arena::{Arena, Worlds};
use tickwright_runtime::{FileKind, Limits, Options, Sources};

use crate::disk::save::{self, Drafts};

/// Git keeps no empty folders, so a project that has no scripts yet may have only `trees/`.
pub fn is_project(folder: &Path) -> bool {
    folder.join("trees").is_dir()
}

/// The project that a folder is, or lies in. Like cargo and git, it looks in each folder above.
pub fn around(folder: &Path) -> Option<PathBuf> {
    if is_project(folder) {
        return Some(folder.to_owned());
    }
    let folder = folder.canonicalize().ok()?;
    folder.ancestors().find(|above| is_project(above)).map(Path::to_owned)
}

/// Readies a project for some worlds, with the starter's data behind it.
pub fn arena(worlds: &Worlds, sources: &Sources) -> Arena {
    Arena::for_worlds(worlds, sources, &FALLBACK, &Options::default())
}

/// The project that holds a file, and the file's path within it.
pub fn locate(file: &Path) -> Option<(PathBuf, String)> {
    let file = std::path::absolute(file).ok().filter(|file| file.is_file())?;
    file.ancestors().skip(1).filter(|folder| is_project(folder)).find_map(|folder| {
        let path = file.strip_prefix(folder).ok()?.to_string_lossy().replace('\\', "/");
        FileKind::of(&path).map(|_| (folder.to_owned(), path))
    })
}

/// Gives the files of a new project, by their paths within it.
fn files_of(worlds: &Worlds, template: Template) -> Vec<(String, String)> {
    let sources = template.sources(worlds);
    let worlds = worlds.for_project(&sources, Limits::default());
    let texts = FileKind::ALL.iter().flat_map(|&kind| sources.files(kind));
    let texts = texts.filter_map(|(path, text)| Some((path.to_owned(), text.ok()?.to_owned())));
    luals::files(&worlds, &sources).into_iter().chain(texts).collect()
}

/// Makes a project, whole or not at all. If any of its files is there already, nothing is written.
pub fn create(worlds: &Worlds, folder: &Path, template: Template) -> Result<()> {
    if is_project(folder) {
        bail!("{} is a project already; nothing was written", folder.display());
    }
    if let Some((taken, _)) =
        files_of(worlds, template).iter().find(|(path, _)| folder.join(path).exists())
    {
        bail!("{} is already there; nothing was written", folder.join(taken).display());
    }
    draft(worlds, folder, template)?.commit()
}

/// What a folder lacks to be a new project. A file that it has already, such as its own `.luarc.json`, is left out.
pub fn draft(worlds: &Worlds, folder: &Path, template: Template) -> Result<Drafts> {
    let mut drafts = Drafts::default();
    for top in ["trees", "scripts"] {
        drafts.add_folder(folder.join(top));
    }
    for (path, text) in files_of(worlds, template) {
        let file = folder.join(path);
        if !file.exists() {
            drafts.add(&file, &text)?;
        }
    }
    Ok(drafts)
}

/// Fails if an open project's folder has gone. Writing would make it again, with nothing else of the project in it.
pub fn check_present(project: &Path) -> Result<()> {
    if !project.is_dir() {
        bail!(
            "{} has been moved or deleted; put it back, or make it again, and then save",
            project.display()
        );
    }
    Ok(())
}

/// Holds what is one person's own, such as tabs and unsaved work.
pub const SCRATCH: &str = ".tickwright";

/// Makes a project's scratch folder if need be, and has git ignore it.
pub fn scratch(project: &Path) -> Result<PathBuf> {
    check_present(project)?;
    let folder = project.join(SCRATCH);
    if !folder.join(".gitignore").exists() {
        save::write(&folder.join(".gitignore"), "*\n")?;
    }
    Ok(folder)
}
