//! Warns of files that look meant for a project and are not read, because a name is slightly off.

use std::collections::BTreeSet;
use std::path::Path;

use tickwright_arena::parse_data;
use tickwright_runtime::{Diagnostic, FileKind, Literal, Sources};
use tickwright_world::lua;

use crate::disk::walk;

/// The folders under `data/` that Tickwright reads, each with the name that its files open with.
const DATA_FOLDERS: [(&str, &str); 7] = [
    ("cards", "Cards"),
    ("decks", "Deck"),
    ("maps", "Map"),
    ("models", "Model"),
    ("npcs", "Npc"),
    ("scenarios", "Scenario"),
    ("worlds", "World"),
];

/// A project's own folders, each with the extension of its files.
const TOP_FOLDERS: [(&str, &str); 4] =
    [("trees", ".ron"), ("scripts", ".lua"), ("data", ".ron"), ("worlds", ".lua")];

/// Whether a name is another in all but case, spaces around it, or one slip of the fingers.
fn is_near_miss(name: &str, meant: &str) -> bool {
    name != meant && strsim::osa_distance(&name.trim().to_lowercase(), meant) <= 1
}

fn warning(path: &str, message: String, help: String) -> Diagnostic {
    Diagnostic::warning("overlooked", path, message).with_help(help)
}

/// Those that are among a project's sources, and that nothing looks at.
pub fn in_sources(sources: &Sources) -> Vec<Diagnostic> {
    [in_data(sources), in_worlds(sources)].concat()
}

/// Those under `worlds/` that have no `world.lua` to go with.
fn in_worlds(sources: &Sources) -> Vec<Diagnostic> {
    let paths = || sources.files(FileKind::World).map(|(path, _)| path);
    let mut names: BTreeSet<_> = paths().filter_map(lua::world_at).collect();
    let mut found = Vec::new();
    for path in paths() {
        let within = &path[lua::FOLDER.len()..];
        let name = within.split_once('/').map(|(folder, _)| folder);
        if name.is_none_or(|name| names.insert(name)) {
            let name = name.or(within.split('.').next()).unwrap_or_default();
            let name = if name == "world" { "NAME" } else { name };
            let help = format!("a world's rules go in worlds/{name}/world.lua");
            found.push(warning(path, format!("{path} is not read"), help));
        }
    }
    found
}

/// Finds the overlooked files under `data/`. A game may keep its own files there, so only near misses are reported.
fn in_data(sources: &Sources) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut folders = BTreeSet::new();
    for (path, text) in sources.files(FileKind::Data) {
        match path["data/".len()..].split_once('/') {
            Some((folder, _)) if folders.insert(folder) => {
                if let Some((meant, _)) =
                    DATA_FOLDERS.iter().find(|(meant, _)| is_near_miss(folder, meant))
                {
                    let message = format!("nothing in data/{folder}/ is read");
                    found.push(warning(
                        path,
                        message,
                        format!("rename the folder to data/{meant}/"),
                    ));
                }
            }
            Some(_) => {}
            None => {
                let Some(file) = text.ok().and_then(|text| parse_data(path, text).ok()) else {
                    continue;
                };
                let Literal::Call(kind, fields) = file.value() else { continue };
                if let Some((meant, _)) = DATA_FOLDERS.iter().find(|(_, opening)| opening == kind)
                    && fields.get("format").is_some()
                {
                    found.push(warning(
                        path,
                        format!("{path} is not read"),
                        format!("move it into data/{meant}/"),
                    ));
                }
            }
        }
    }
    found
}

/// Those that are not even among a project's sources: in a misspelt folder, in the wrong one, or saved as `.txt`.
pub fn on_disk(project: &Path) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (top, extension) in TOP_FOLDERS {
        found.extend(misspelt_folders(project, top, extension));
        for path in paths_in(project, top) {
            let lower = path.to_lowercase();
            let help = match top {
                _ if lower.ends_with(&format!("{extension}.txt")) => "take `.txt` off its name",
                "trees" if lower.ends_with(".lua") => "move it into scripts/",
                "scripts" if lower.ends_with(".ron") => "move it into trees/ or data/",
                _ => continue,
            };
            found.push(warning(&path, format!("{path} is not read"), help.to_owned()));
        }
    }
    found
}

/// Looks in a folder that is no project for any folder that would make it one, but for its spelling.
pub fn misspelt_trees(folder: &Path) -> Vec<Diagnostic> {
    misspelt_folders(folder, "trees", ".ron")
}

fn misspelt_folders(project: &Path, top: &str, extension: &str) -> Vec<Diagnostic> {
    let listing = project.read_dir().into_iter().flatten().flatten();
    let names: BTreeSet<_> =
        listing.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    let mut found = Vec::new();
    for folder in names.iter().filter(|name| is_near_miss(name, top)) {
        // Where case does not count, or through a link, it is read after all.
        let is_read =
            same_file::is_same_file(project.join(folder), project.join(top)).unwrap_or(false);
        if !is_read
            && let Some(path) = paths_in(project, folder)
                .iter()
                .find(|path| path.to_lowercase().ends_with(extension))
        {
            found.push(warning(
                path,
                format!("nothing in {folder}/ is read"),
                format!("move its files into {top}/"),
            ));
        }
    }
    found
}

fn paths_in(project: &Path, folder: &str) -> Vec<String> {
    let files = walk::files_in(&project.join(folder)).unwrap_or_default();
    let within = files.iter().filter_map(|file| file.strip_prefix(project).ok());
    let paths = within.map(|path| path.to_string_lossy().replace('\\', "/"));
    paths.filter(|path| !path.contains("/.")).collect()
}

/// A warning as one line.
pub fn in_words(warning: &Diagnostic) -> String {
    format!("{}; {}", warning.message(), warning.help().unwrap_or_default())
}
