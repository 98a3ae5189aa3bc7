//! Reads and writes the files that are not part of a project, and writes every file safely.

pub mod replays;
pub mod save;
pub mod stored;
pub mod walk;
