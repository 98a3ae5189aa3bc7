//! Finds a deck, NPC, map or model by its name, as the arena does.

use tickwright_arena::data_name;
use tickwright_runtime::{FileKind, Sources};

/// What a file in a folder such as `data/decks/` is called, or `None` if it lies elsewhere.
pub fn name_in(folder: &str, path: &str) -> Option<String> {
    Some(data_name(path.strip_prefix(folder)?.rsplit_once('.')?.0))
}

/// The path of the file in a folder that has this name.
pub fn find<'a>(sources: &'a Sources, folder: &str, name: &str) -> Option<&'a str> {
    let wanted = Some(data_name(name));
    let mut paths = sources.files_under(folder, FileKind::Data).map(|(path, _)| path);
    paths.find(|path| name_in(folder, path) == wanted)
}
