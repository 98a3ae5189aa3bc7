//! Lists the files in a folder that a user has named.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

/// Every file in or under a folder, in order, or the path itself if that is a file. Links are followed. Git's folder is
/// passed over, as are the `._` files that macOS leaves beside real ones.
pub fn files_in(path: &Path) -> Result<Vec<PathBuf>> {
    let is_shown = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name == ".git" || name.starts_with("._"))
    };
    let mut files = Vec::new();
    for entry in
        WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown)
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            // A link to nothing, or to a folder that is being listed already, holds no files to miss.
            Err(error)
                if error.depth() > 0
                    && error
                        .io_error()
                        .is_none_or(|cause| cause.kind() == std::io::ErrorKind::NotFound) => {}
            Err(error) => {
                return Err(error).with_context(|| format!("cannot read {}", path.display()));
            }
        }
    }
    Ok(files)
}
