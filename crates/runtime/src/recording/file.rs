//! A recording's file: JSON Lines, with a header, a line for each piece, and a last line that says it is whole.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Part, Piece, Recording};
use crate::{Limits, MAX_FILE_BYTES, Manifest, decode};

const FORMAT: u64 = 1;
const LAST_LINE: &[u8] = b"\"end\"";

/// Why a file cannot be read as a [`Recording`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecordingError {
    /// The file is not a recording.
    #[error("this is not a Tickwright recording")]
    NotARecording,
    /// The file has this format, which is too new.
    #[error(
        "this recording has format {0}, and this release reads up to {FORMAT}; it needs a newer release of Tickwright"
    )]
    Newer(u64),
    /// The file ends within its header.
    #[error("this recording is cut off in its first line; was it copied or written only in part?")]
    CutOff,
    /// This line is wrong, for this reason.
    #[error("this recording is damaged at line {0}: {1}")]
    Damaged(usize, String),
    /// The file is past [`Recording::MAX_BYTES`].
    #[error("this recording is over the limit of {} MiB", Recording::MAX_BYTES >> 20)]
    TooLarge,
}

#[derive(Serialize, Deserialize)]
struct Header {
    tickwright_recording: u64,
    release: String,
    instructions: u64,
    memory_bytes: usize,
    manifest: Manifest,
}

fn write_line(out: &mut impl Write, item: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, item)?;
    out.write_all(b"\n")
}

impl Recording {
    /// The extension of its file.
    pub const EXTENSION: &str = "recording";
    /// The largest file that is read.
    pub const MAX_BYTES: usize = 1 << 30;

    /// Writes it to a new file in a folder, as `NAME.recording` or, if that is taken, `NAME-2.recording` and so on. It
    /// makes the folder if need be, and gives the file's path.
    ///
    /// # Errors
    /// Fails if the folder or the file cannot be written.
    pub fn save_in(&self, folder: impl AsRef<Path>, name: &str) -> io::Result<PathBuf> {
        std::fs::create_dir_all(&folder)?;
        let mut copy = 1;
        loop {
            let number = if copy == 1 { String::new() } else { format!("-{copy}") };
            let path = folder.as_ref().join(format!("{name}{number}.{}", Self::EXTENSION));
            match File::create_new(&path) {
                Ok(file) => return self.write(file).map(|()| path),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => copy += 1,
                Err(error) => return Err(error),
            }
        }
    }

    /// Writes the text of its file.
    ///
    /// # Errors
    /// Fails as `out` does.
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        let out = &mut BufWriter::new(out);
        let header = Header {
            tickwright_recording: FORMAT,
            release: self.release.clone(),
            instructions: self.limits.instructions,
            memory_bytes: self.limits.memory_bytes,
            manifest: self.manifest.clone(),
        };
        write_line(out, &header)?;
        let used: BTreeSet<_> = self.programs.values().map(|program| program.files).collect();
        for number in used {
            write_line(out, &Part::Files(number, self.files[&number].clone()))?;
        }
        for (&number, program) in &self.programs {
            write_line(out, &Part::Program(number, Box::new(program.clone())))?;
        }
        // An agent that has faulted is most likely why this is written, so it is the last to be lost to a cut.
        let mut tracks: Vec<_> = self.tracks.values().collect();
        tracks.sort_by_key(|track| track.steps().all(|(_, step)| step.fault.is_none()));
        for track in tracks {
            write_line(out, &Part::Agent(track.agent.clone()))?;
            for entry in &track.entries {
                write_line(out, &Part::Entry(entry.clone()))?;
            }
        }
        for (order, picture) in &self.pictures {
            write_line(out, &Part::Picture(*order, Box::new(picture.clone())))?;
        }
        out.write_all(LAST_LINE)?;
        out.write_all(b"\n")?;
        out.flush()
    }

    /// Whether a file that begins with these bytes is a recording, of any format.
    pub fn begins(start: &[u8]) -> bool {
        // A zero byte is half of a character in UTF-16.
        let plain: Vec<_> = start.iter().copied().filter(|&byte| byte != 0).take(64).collect();
        format_of(&plain).is_some()
    }

    /// Reads a file. Nothing is run. One that is cut short is read [up to the cut](Self::cut_at).
    ///
    /// # Errors
    /// Says what is wrong with it, and at which line.
    pub fn parse(bytes: &[u8]) -> Result<Self, RecordingError> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(RecordingError::TooLarge);
        }
        let decoded = (bytes.len() <= MAX_FILE_BYTES).then(|| decode("", bytes).ok()).flatten();
        let bytes = decoded.as_ref().map_or(bytes, String::as_bytes);
        // A file system that loses power can leave zeros where the end should be.
        let end = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        let lines = (1..).zip(bytes[..end].split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii));
        let mut lines = lines.filter(|(_, line)| !line.is_empty()).peekable();
        let (mut last_read, first) = lines.next().ok_or(RecordingError::NotARecording)?;
        match format_of(first).ok_or(RecordingError::NotARecording)? {
            newer if newer > FORMAT => return Err(RecordingError::Newer(newer)),
            _ => {}
        }
        let header: Header = serde_json::from_slice(first).map_err(|error| match error {
            _ if error.is_eof() => RecordingError::CutOff,
            _ => damaged(last_read, &error),
        })?;
        let limits =
            Limits { instructions: header.instructions, memory_bytes: header.memory_bytes };
        let mut recording = Self { release: header.release, ..Self::new(&header.manifest, limits) };
        while let Some((number, line)) = lines.next() {
            let is_last = lines.peek().is_none();
            if is_last && line == LAST_LINE {
                return Ok(recording);
            }
            match serde_json::from_slice::<Piece>(line) {
                Ok(piece) => recording
                    .push(piece)
                    .map_err(|why| RecordingError::Damaged(number, why.to_owned()))?,
                Err(_) if is_last => break,
                Err(error) => return Err(damaged(number, &error)),
            }
            last_read = number;
        }
        recording.tracks.retain(|_, track| !track.entries.is_empty());
        Ok(Self { cut: Some(last_read + 1), ..recording })
    }
}

fn damaged(line: usize, error: &serde_json::Error) -> RecordingError {
    RecordingError::Damaged(line, error.to_string().replace(" at line 1 column ", ", at column "))
}

/// Looks no further than the number, since a newer format may go on in any way.
fn format_of(first_line: &[u8]) -> Option<u64> {
    let start = String::from_utf8_lossy(&first_line[..first_line.len().min(64)]);
    let after_name =
        start.split_once("\"tickwright_recording\"")?.1.trim_start_matches([' ', '\t', ':']);
    after_name.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
