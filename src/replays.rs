//! Replay files on disk.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};
use tickwright_arena::replay::{Replay, ReplayError};

pub const EXTENSION: &str = "replay";

pub fn is_replay(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
        && file.is_file()
}

fn first_bytes(file: &Path, most: usize) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(file)?.take(most as u64).read_to_end(&mut bytes).map(|_| bytes)
}

pub fn read(file: &Path) -> Result<Replay> {
    let parse = || anyhow::Ok(Replay::parse(&first_bytes(file, Replay::MAX_BYTES + 1)?)?);
    parse().with_context(|| format!("cannot read {}", file.display()))
}

/// It replaces an older replay, but no newer one, and no other file.
pub fn write(file: &Path, replay: &Replay) -> Result<()> {
    match first_bytes(file, 256)
        .ok()
        .filter(|start| !start.is_empty())
        .map(|start| Replay::parse(&start))
    {
        Some(Err(why @ (ReplayError::Newer(_) | ReplayError::NotAReplay))) => {
            bail!("{} is left as it is: {why}", file.display())
        }
        _ => crate::save::write(file, &replay.to_text()?),
    }
}
