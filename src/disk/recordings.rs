//! Handles the files that flight recorders leave on disk.

use std::path::Path;

use anyhow::{Context, Result, bail};
use tickwright_runtime::{Recording, RecordingError};

use super::{first_bytes, save};

/// Goes by its name or, since a playtester may have renamed it, by how it begins.
pub fn is_recording(file: &Path) -> bool {
    let has_name = file
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case(Recording::EXTENSION));
    file.is_file()
        && (has_name || first_bytes(file, 256).is_ok_and(|start| Recording::begins(&start)))
}

pub fn read(file: &Path) -> Result<Recording> {
    let parse = || {
        if file.metadata()?.len() > Recording::MAX_BYTES as u64 {
            bail!(RecordingError::TooLarge);
        }
        Ok(Recording::parse(&std::fs::read(file)?)?)
    };
    parse().with_context(|| format!("cannot read {}", file.display()))
}

/// It replaces an older recording, but no newer one, and no other file.
pub fn write(file: &Path, recording: &Recording) -> Result<()> {
    if let Some(start) = save::replaced_start(file, 256)?
        && let Err(why @ (RecordingError::Newer(_) | RecordingError::NotARecording)) =
            Recording::parse(&start)
    {
        bail!("{} is left as it is: {why}", file.display());
    }
    let mut text = Vec::new();
    recording.write(&mut text)?;
    save::write(file, &String::from_utf8(text)?)
}

/// Says that a recording was cut short, if it was.
pub fn cut_in_words(recording: &Recording) -> Option<String> {
    let line = recording.cut_at()?;
    Some(format!("this recording is cut short at line {line}; all before that has been read"))
}
