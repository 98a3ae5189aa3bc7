//! Reads and writes replay files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tickwright_arena::replay::{Replay, ReplayError};

use super::first_bytes;

pub const EXTENSION: &str = "replay";

pub fn is_replay(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
        && file.is_file()
}

pub fn read(file: &Path) -> Result<Replay> {
    let parse = || anyhow::Ok(Replay::parse(&first_bytes(file, Replay::MAX_BYTES + 1)?)?);
    parse().with_context(|| format!("cannot read {}", file.display()))
}

/// It replaces an older replay, but no newer one, and no other file.
pub fn write(file: &Path, replay: &Replay) -> Result<()> {
    match crate::disk::save::replaced_start(file, 256)?.map(|start| Replay::parse(&start)) {
        Some(Err(why @ (ReplayError::Newer(_) | ReplayError::NotAReplay))) => {
            bail!("{} is left as it is: {why}", file.display())
        }
        _ => crate::disk::save::write(file, &replay.to_text()?),
    }
}

/// A file, and how many of its moves to go past: `game.replay#17`.
pub fn link(file: &Path, moves: usize) -> PathBuf {
    let mut link = file.as_os_str().to_owned();
    link.push(format!("#{moves}"));
    link.into()
}

/// The two parts of a [`link`], or a plain path and 0.
pub fn follow(link: &Path) -> (&Path, usize) {
    let parts = link.to_str().and_then(|link| link.rsplit_once('#'));
    parts
        .and_then(|(file, moves)| Some((Path::new(file), moves.parse().ok()?)))
        .unwrap_or((link, 0))
}

/// Such as `game.replay.txt` or `game.replay (1)`, which mail programs and browsers make. Backups are not among them.
fn is_renamed_replay(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let ending = name.rsplit_once(".replay").map(|(_, ending)| ending);
    ending.is_some_and(|ending| {
        [".txt", ".json", ".jsonl"].contains(&ending) || ending.starts_with(" (")
    })
}

/// Each of some paths that is a file, and every replay in or under those that are folders, in order.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        let before = found.len();
        let files = crate::disk::walk::files_in(path)?;
        found.extend(
            files
                .into_iter()
                .filter(|file| file == path || is_replay(file) || is_renamed_replay(file)),
        );
        if found.len() == before {
            bail!("there is no .replay file in {}", path.display());
        }
    }
    let mut seen = std::collections::BTreeSet::new();
    found.retain(|file| seen.insert(file.canonicalize().ok()));
    Ok(found)
}
