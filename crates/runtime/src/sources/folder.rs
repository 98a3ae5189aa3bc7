//! Reads a project folder. With the watcher, this is all of the runtime that touches a disk.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use walkdir::WalkDir;

use super::{FileKind, Sources, is_stray_file};
use crate::Diagnostic;
use crate::limits::MAX_FILE_BYTES;

pub(super) const FOLDERS: [&str; 4] = ["trees", "scripts", "data", "worlds"];

impl Sources {
    /// Reads the trees, scripts, data and worlds under a project folder.
    ///
    /// # Errors
    /// Fails if the folder, or one inside it, cannot be listed. A single file that cannot be read
    /// becomes an error when the project is compiled.
    pub fn read(folder: impl AsRef<Path>) -> io::Result<Self> {
        let folder = folder.as_ref();
        folder.read_dir().map_err(|error| folder_error(folder, &error))?;
        let mut sources = Self::new();
        for top in FOLDERS {
            let entries = WalkDir::new(folder.join(top))
                .follow_links(true)
                .into_iter()
                .filter_entry(|entry| !is_stray_file(&entry.file_name().to_string_lossy()));
            for entry in entries {
                match entry {
                    Ok(entry) if entry.file_type().is_file() => sources.add(folder, entry.path()),
                    Ok(_) => {}
                    // What vanished during the walk, or is a link to nothing or to a folder
                    // already being read, holds no files to miss.
                    Err(error) => match error.io_error() {
                        Some(cause) if cause.kind() != io::ErrorKind::NotFound => {
                            return Err(folder_error(error.path().unwrap_or(folder), cause));
                        }
                        _ => {}
                    },
                }
            }
        }
        Ok(sources)
    }

    fn add(&mut self, folder: &Path, file: &Path) {
        let path = file.strip_prefix(folder).unwrap_or(file).to_string_lossy().replace('\\', "/");
        if FileKind::of(&path).is_none() {
            return;
        }
        let mut bytes = Vec::new();
        // One byte past the limit is enough for `decode` to refuse it.
        let most = MAX_FILE_BYTES as u64 + 1;
        match File::open(file).and_then(|file| file.take(most).read_to_end(&mut bytes)) {
            Ok(_) => self.insert(&path, bytes),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => {
                let message = format!("this file cannot be read: {error}");
                let problem = Diagnostic::error("unreadable", &path, message);
                self.files.insert(path, Err(problem));
            }
        }
    }
}

fn folder_error(folder: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot read the folder {}: {error}", folder.display()))
}
