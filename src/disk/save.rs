//! Writes files so that a crash or a full disk leaves either the old one or the new, never a part.
//!
//! A file is written as a hidden draft, and then renamed into place. A pipe or a device is simply written to.

use std::fs;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tempfile::TempPath;

/// Keeps what the user chose for an existing file: its permissions, its line ends, and where it links to.
pub fn write(path: &Path, text: &str) -> Result<()> {
    let mut drafts = Drafts::default();
    drafts.add(path, text)?;
    drafts.commit()
}

/// Writes a file as [`write`] does, with more text than should be held in memory. If `fill` fails, the old file stays.
pub fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
) -> Result<()> {
    let mut drafts = Drafts::default();
    drafts.add_with(path, fill)?;
    drafts.commit()
}

/// Up to so many bytes from the start of a file that writing to `path` would replace. Gives nothing if there is none,
/// or it is empty.
pub fn replaced_start(path: &Path, most: u64) -> Result<Option<Vec<u8>>> {
    if !path.is_file() || is_stream(path) {
        return Ok(None);
    }
    let mut start = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(most).read_to_end(&mut start))
        .with_context(|| format!("cannot read {}, so it is left as it is", path.display()))?;
    Ok(Some(start).filter(|start| !start.is_empty()))
}

/// Fails if a file is there that is not one of ours. `is_ours` is shown how it starts, and `what` is such as "a JUnit report".
pub fn check_replaceable(path: &Path, what: &str, is_ours: impl Fn(&str) -> bool) -> Result<()> {
    let Some(start) = replaced_start(path, 4096)? else { return Ok(()) };
    if !is_ours(&String::from_utf8_lossy(&start).replace('\r', "")) {
        bail!(
            "{} is left as it is, since it is not {what} that Tickwright wrote; give another name, or delete it first",
            path.display()
        );
    }
    Ok(())
}

/// Whether a path is a pipe, a device, or a name for something already open, such as `/dev/stdout`.
fn is_stream(path: &Path) -> bool {
    let is_open_already = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"]
        .iter()
        .any(|name| path.starts_with(name));
    is_open_already || fs::metadata(path).is_ok_and(|about| !about.is_file() && !about.is_dir())
}

/// Several files that are to be written all or not at all. Until [`commit`](Self::commit), nothing shows.
#[derive(Default)]
pub struct Drafts {
    /// The temporary files, each with the path that it is to take.
    files: Vec<(TempPath, PathBuf)>,
    folders: Vec<PathBuf>,
}

impl Drafts {
    pub fn add(&mut self, path: &Path, text: &str) -> Result<()> {
        let has_crlf =
            replaced_start(path, 1 << 16).ok().flatten().is_some_and(|old| old.contains(&b'\r'));
        let text = if has_crlf { &text.replace('\n', "\r\n") } else { text };
        self.add_with(path, |file| Ok(file.write_all(text.as_bytes())?))
    }

    /// A folder that is to exist, though it may stay empty.
    pub fn add_folder(&mut self, folder: PathBuf) {
        self.folders.push(folder);
    }

    fn add_with(
        &mut self,
        path: &Path,
        fill: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
    ) -> Result<()> {
        let fill = |file: &fs::File| {
            let mut writer = BufWriter::new(file);
            fill(&mut writer)?;
            anyhow::Ok(writer.flush()?)
        };
        let add = || {
            if is_stream(path) {
                return fill(&fs::OpenOptions::new().append(true).open(path)?);
            }
            let target = final_target(path)?;
            let draft = draft_for(&target)?;
            fill(draft.as_file())?;
            draft.as_file().sync_all()?;
            self.files.push((draft.into_temp_path(), target));
            Ok(())
        };
        // Any other error is the caller's own, and says what it is about.
        add().map_err(|error| match error.is::<io::Error>() {
            true => error.context(format!("cannot write {}", path.display())),
            false => error,
        })
    }

    /// Puts every file in its place. If that fails, the files and folders that it has made are taken away again.
    pub fn commit(self) -> Result<()> {
        let mut made = Vec::new();
        let result = self.put_in_place(&mut made);
        if result.is_err() {
            for path in made.iter().rev() {
                _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
            }
        }
        result
    }

    fn put_in_place(self, made: &mut Vec<PathBuf>) -> Result<()> {
        let parents = self.files.iter().filter_map(|(_, target)| target.parent());
        for folder in parents.chain(self.folders.iter().map(PathBuf::as_path)) {
            let missing: Vec<_> = folder.ancestors().take_while(|above| !above.exists()).collect();
            made.extend(missing.into_iter().rev().map(Path::to_owned));
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot make the folder {}", folder.display()))?;
        }
        for (draft, target) in self.files {
            let is_new = !target.exists();
            rename_over(&draft, &target)
                .with_context(|| format!("cannot write {}", target.display()))?;
            if is_new {
                made.push(target);
            }
        }
        Ok(())
    }
}

/// Windows may refuse to replace a file while a watcher, a game or a virus scanner is reading it, which is soon over.
fn rename_over(draft: &Path, target: &Path) -> io::Result<()> {
    let patience = if cfg!(windows) { 50 } else { 0 };
    for _ in 0..patience {
        match fs::rename(draft, target) {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                std::thread::sleep(Duration::from_millis(10));
            }
            done => return done,
        }
    }
    fs::rename(draft, target)
}

/// Follows a path through any links. The last link may lead to a file that is yet to be made.
fn final_target(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut target = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(linked) = fs::read_link(&target) else { return Ok(target) };
        target.pop();
        target.push(linked);
    }
    Err(io::Error::other("its links go round in a circle"))
}

/// An empty draft with the target's permissions, on the same disk.
fn draft_for(target: &Path) -> io::Result<tempfile::NamedTempFile> {
    let old = fs::metadata(target).ok();
    if old.as_ref().is_some_and(fs::Metadata::is_dir) {
        return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder"));
    }
    // Renaming over a read-only file would succeed, and defeat whatever marked it so.
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let folder = target.ancestors().skip(1).find(|above| above.exists()).unwrap_or(target);
    // A hidden name, which no project reads. Made as any new file is, not private as temporary ones are.
    let draft = tempfile::Builder::new()
        .prefix(".saving-")
        .make_in(folder, |draft| fs::File::create_new(draft))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(draft)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disk_that_fills_up_leaves_the_old_file_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tree.ron");
        write(&path, "old").unwrap();
        let full = write_with(&path, |file| {
            file.write_all(b"ne")?;
            Err(io::Error::from(io::ErrorKind::StorageFull).into())
        });
        assert!(full.unwrap_err().to_string().starts_with("cannot write"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn files_that_cannot_all_be_put_in_place_leave_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let mut drafts = Drafts::default();
        for path in ["new/a/first.ron", "second.ron", "blocked"] {
            drafts.add(&folder.path().join(path), "text").unwrap();
        }
        fs::create_dir_all(folder.path().join("blocked/by a folder")).unwrap();
        drafts.commit().unwrap_err();
        let left: Vec<_> =
            folder.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
        assert_eq!(left, ["blocked"]);
    }

    #[test]
    fn a_file_is_replaced_though_another_program_has_it_open_for_a_moment() {
        let (reader, path) = tempfile::NamedTempFile::new().unwrap().into_parts();
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(30));
            drop(reader);
        });
        write(&path, "new").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
    }

    #[test]
    fn a_file_keeps_its_line_ends() {
        let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        fs::write(&file, "a\r\n").unwrap();
        write(&file, "a\nb\n").unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), "a\r\nb\r\n");
    }
}
