//! Reads and writes the files that are not part of a project, and writes every file safely.

pub mod git;
pub mod recordings;
pub mod replays;
pub mod save;
pub mod sheet;
pub mod stored;
pub mod walk;

use std::io::Read;
use std::path::Path;

pub fn first_bytes(file: &Path, most: usize) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(file)?.take(most as u64).read_to_end(&mut bytes).map(|_| bytes)
}

/// Whether the debugger can open a file: a replay, a link to a move in one, or a recording.
pub fn can_be_watched(file: &Path) -> bool {
    replays::is_replay(replays::follow(file).0) || recordings::is_recording(file)
}
