//! Paints the yard's maps, by changing one row of a file in place.

use std::sync::Arc;

use tickwright_arena::parse_data;
use tickwright_arena::yard::FOLDER;
use tickwright_runtime::{FileKind, Literal};

use super::{Content, Files, file_path};
use crate::project::FALLBACK;

pub fn path_of(name: &str) -> String {
    file_path(FileKind::Data, &format!("maps/{name}"))
}

/// A map's path and text: the project's own, or else the starter's.
pub(super) fn source(files: &Files, name: &str) -> Result<(String, Arc<str>), String> {
    let path = path_of(name);
    match files.data_file(FOLDER, name) {
        Some((path, Content::Text(text))) => Ok((path.to_owned(), text.clone())),
        Some((path, _)) => Err(format!("{path} is left alone")),
        None => FALLBACK
            .get(&path)
            .and_then(Result::ok)
            .map(|text| (path.clone(), text.into()))
            .ok_or_else(|| format!("there is no map `{name}`")),
    }
}

/// The map's path and new text. There is one intruder and one loot, so painting either moves it.
pub(super) fn painted(
    files: &Files,
    name: &str,
    cells: &[[usize; 2]],
    tile: char,
) -> Result<(String, String), String> {
    let (path, before) = source(files, name)?;
    let file = parse_data(&path, &before)
        .map_err(|error| format!("{path} must be mended first: {}", error.message()))?;
    let is_unique = matches!(tile, 'I' | '$');
    let cells = &cells[if is_unique { cells.len().saturating_sub(1) } else { 0 }..];
    let repaint = |x: usize, y: usize, old: char| {
        if cells.contains(&[x, y]) {
            tile
        } else if is_unique && old == tile {
            '.'
        } else {
            old
        }
    };
    let text = file.edited(|fields| {
        let Some(rows) = fields.get_mut("rows").and_then(Literal::entries_mut) else { return };
        for (y, row) in rows.values_mut().enumerate() {
            if let Literal::Text(row) = row {
                *row = row.chars().enumerate().map(|(x, old)| repaint(x, y, old)).collect();
            }
        }
    });
    Ok((path, text))
}
