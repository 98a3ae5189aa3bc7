//! Writes a file so that a crash or a full disk leaves either the old one or the new, never a part.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// Keeps what the user chose for an existing file: its permissions, its line ends, and where it links to.
pub fn write(path: &Path, text: &str) -> Result<()> {
    let has_crlf = fs::read(path).is_ok_and(|old| old.contains(&b'\r'));
    let text = if has_crlf { &text.replace('\n', "\r\n") } else { text };
    replace(path, |file| file.write_all(text.as_bytes()))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// For what is made from a project, which must never take the place of a file of one.
pub fn export(path: &Path, text: &str) -> Result<()> {
    let is_work = path.extension().is_some_and(|own| {
        ["ron", "lua", "replay", "study"].iter().any(|kept| own.eq_ignore_ascii_case(kept))
    });
    anyhow::ensure!(
        !is_work || !path.exists(),
        "{} is left as it is: this would write another kind of file over it",
        path.display()
    );
    write(path, text)
}

fn replace(path: &Path, fill: impl FnOnce(&mut fs::File) -> io::Result<()>) -> io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let permissions = fs::metadata(&path).ok().map(|old| old.permissions());
    // Renaming over a read-only file would succeed, and defeat whatever marked it so.
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // A hidden name, which no project reads. Made as any new file is, not private as temporary ones are.
    let mut draft = tempfile::Builder::new()
        .prefix(".saving-")
        .make_in(folder, |draft| fs::File::create_new(draft))?;
    fill(draft.as_file_mut())?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&path).map(drop).map_err(|failed| failed.error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disk_that_fills_up_leaves_the_old_file_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tree.ron");
        write(&path, "old").unwrap();
        let full = replace(&path, |file| {
            file.write_all(b"ne").and(Err(io::ErrorKind::StorageFull.into()))
        });
        assert_eq!(full.unwrap_err().kind(), io::ErrorKind::StorageFull);
        assert_eq!(
            (
                fs::read_to_string(&path).unwrap().as_str(),
                folder.path().read_dir().unwrap().count()
            ),
            ("old", 1)
        );
    }

    #[test]
    fn a_file_keeps_its_line_ends() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "a\r\n").unwrap();
        write(file.path(), "a\nb\n").unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), "a\r\nb\r\n");
    }
}
