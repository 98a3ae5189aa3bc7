//! Keeps the workspace and the disk in step, so that neither's changes are ever lost to the other.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use tickwright_arena::data_name;
use tickwright_runtime::{Document, FileKind, MAX_FILE_BYTES, Sources};

use super::content::Rival;
use super::effect::Effect;
use super::history::StepKind;
use super::{Content, Workspace};
use crate::disk::save;
use crate::project;
use crate::text::conflicts;

/// Which version of a file stays in use after a conflict. The other is kept in a backup beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Mine,
    Theirs,
}

impl Workspace {
    /// Takes in what is on disk now, and gives the paths that were reloaded. A change to a clean file
    /// is an undo step. A change to an edited one is a conflict, and leaves the edits as they are.
    pub fn disk_changed(&mut self, disk: Sources) -> Vec<String> {
        let paths = [&self.disk, &disk].into_iter().flat_map(|sources| {
            FileKind::ALL.iter().flat_map(|&kind| sources.files(kind).map(|(path, _)| path))
        });
        let changed: BTreeSet<_> =
            paths.filter(|path| self.disk.get(path) != disk.get(path)).map(str::to_owned).collect();
        let mut reloads = Vec::new();
        for path in &changed {
            let theirs = disk.get(path).map(|text| Content::read(path, text));
            let file = self.files.0.entry(path.clone()).or_default();
            if file.dirty {
                file.dirty = file.content != theirs;
                // If they only deleted it, there is nothing of theirs for a save to overwrite.
                file.conflict = file.dirty && theirs.is_some();
            } else {
                reloads.push((path.clone(), theirs.clone()));
            }
            file.saved = theirs;
        }
        self.disk = disk;
        if !changed.is_empty() {
            self.touch();
        }
        let effect = Effect { changes: reloads, selection: None };
        self.commit("another program's change", StepKind::OutsideChange, effect, None, None).paths
    }

    /// Writes every edited file, valid or not, and gives what went wrong. Whatever could not be
    /// written stays edited.
    pub fn save(&mut self) -> Vec<String> {
        if let Err(error) = project::check_present(&self.folder) {
            return vec![error.to_string()];
        }
        // The watcher may not have reported a change yet, and it must not be written over.
        match Sources::read(&self.folder) {
            Ok(disk) => {
                self.disk_changed(disk);
            }
            Err(error) => return vec![error.to_string()],
        }
        let (writes, deletions): (Vec<_>, Vec<_>) = self
            .files
            .dirty()
            .map(|(path, _)| path.to_owned())
            .partition(|path| self.files.content(path).is_some());
        let mut errors: Vec<_> =
            writes.iter().filter_map(|path| self.save_file(path).err()).collect();
        // A rename is a write and a deletion, and the old file must outlast a write that failed.
        if errors.is_empty() {
            errors.extend(deletions.iter().filter_map(|path| self.save_file(path).err()));
        }
        self.end_gesture();
        self.touch();
        errors.iter().map(|error| format!("{error:#}")).collect()
    }

    /// Writes a file that has just been made, and no other.
    pub fn save_new(&mut self, path: &str) -> Result<()> {
        project::check_present(&self.folder)?;
        if self.folder.join(path).exists() {
            bail!("{path} has just appeared on disk");
        }
        self.save_file(path)?;
        self.touch();
        Ok(())
    }

    pub(super) fn save_file(&mut self, path: &str) -> Result<()> {
        let Some(file) = self.files.0.get(path) else { return Ok(()) };
        match (&file.saved, &file.content) {
            _ if file.rival.is_some() => {
                bail!("{path} was edited in two windows; choose which version to keep")
            }
            _ if file.conflict => {
                bail!("{path} has changed on disk too; choose which version to keep")
            }
            (Some(Content::Locked { why, .. }), _) | (_, Some(Content::Locked { why, .. })) => {
                bail!("{path} is left as it is: {}", why.message())
            }
            // What is on disk does not parse, and may be someone's unfinished work. Git keeps the sides of a conflict.
            (Some(Content::Text(text)), Some(Content::Tree(_)))
                if Document::parse(path, text).is_err() && conflicts::split(text).is_none() =>
            {
                self.back_up(path, Keep::Mine)?;
            }
            _ => {}
        }
        let target = self.folder.join(path);
        let content = file.content.clone();
        match content.as_ref().map(Content::text) {
            Some(text) if text.len() > MAX_FILE_BYTES => bail!(
                "{path} would be over the limit of {} MiB; split it first",
                MAX_FILE_BYTES >> 20
            ),
            Some(text) => {
                save::write(&target, &text)?;
                self.disk.insert(path, &*text);
            }
            None => {
                self.delete(path).with_context(|| format!("cannot delete {}", target.display()))?;
                self.disk.remove(path);
            }
        }
        if let Some(file) = self.files.0.get_mut(path) {
            file.saved = content;
            file.dirty = false;
        }
        Ok(())
    }

    /// Where case does not count, `guard.ron` and `Guard.ron` are one file, and to delete the old name of a renamed file
    /// would delete the new one too. Then it is only the name that is changed.
    fn delete(&self, path: &str) -> std::io::Result<()> {
        let doomed = self.folder.join(path);
        let folded = data_name(path);
        let twins = self.files.iter().filter(|(other, _)| data_name(other) == folded);
        let same = twins
            .map(|(other, _)| self.folder.join(other))
            .find(|other| is_one_entry(&doomed, other));
        let Some(renamed) = same else { return fs::remove_file(doomed) };
        // Some systems do nothing if asked to change only the case of a name.
        let between = self.folder.join(self.free_backup(path, "renaming"));
        fs::rename(doomed, &between)?;
        fs::rename(between, renamed)
    }

    /// Settles a conflict, and gives the path of the backup that holds the other version. One between two windows is
    /// settled before one with the disk.
    pub fn resolve(&mut self, path: &str, keep: Keep) -> Result<String> {
        project::check_present(&self.folder)?;
        match self.files.0.get(path).and_then(|file| file.rival.clone()) {
            Some(rival) => self.resolve_with_rival(path, keep, rival),
            None => self.resolve_with_disk(path, keep),
        }
    }

    fn resolve_with_rival(&mut self, path: &str, keep: Keep, rival: Rival) -> Result<String> {
        let mut backup = rival.backup;
        if keep == Keep::Theirs {
            backup = self.back_up(path, keep)?;
            self.replace(
                "taking the other window's version",
                vec![(path.to_owned(), Some(rival.content))],
            );
        }
        self.files.0.entry(path.to_owned()).or_default().rival = None;
        self.touch();
        Ok(backup)
    }

    fn resolve_with_disk(&mut self, path: &str, keep: Keep) -> Result<String> {
        let backup = self.back_up(path, keep)?;
        let file = self.files.0.entry(path.to_owned()).or_default();
        file.conflict = false;
        // What we cannot read is never written over, so it lives on only as the backup.
        if keep == Keep::Mine && matches!(file.saved, Some(Content::Locked { .. })) {
            fs::remove_file(self.folder.join(path))
                .with_context(|| format!("cannot move {path} aside"))?;
            file.saved = None;
            self.disk.remove(path);
        }
        if keep == Keep::Theirs {
            let theirs = file.saved.clone();
            self.replace("taking the version on disk", vec![(path.to_owned(), theirs)]);
        }
        self.touch();
        Ok(backup)
    }

    /// Gives a free name for a backup beside a file. No project reads a file of such a name.
    pub(super) fn free_backup(&self, path: &str, whose: &str) -> String {
        let mut names = (1..).map(|copy| format!("{path}.{whose}-{copy}.bak"));
        names.find(|backup| !self.folder.join(backup).exists()).unwrap_or_default()
    }

    /// Writes the version that is not kept beside the file.
    fn back_up(&self, path: &str, keep: Keep) -> Result<String> {
        let backup = self.free_backup(path, if keep == Keep::Mine { "theirs" } else { "mine" });
        let original = self.folder.join(path);
        let copy = self.folder.join(&backup);
        match keep {
            Keep::Mine => {
                fs::copy(&original, &copy)
                    .with_context(|| format!("cannot write {}", copy.display()))?;
            }
            Keep::Theirs => save::write(
                &copy,
                &self.files.content(path).map(Content::text).unwrap_or_default(),
            )?,
        }
        Ok(backup)
    }
}

/// Whether two paths lead to one file. On the rare disk where they are hard links to it, the old one stays as a backup.
fn is_one_entry(doomed: &Path, other: &Path) -> bool {
    same_file::is_same_file(doomed, other).unwrap_or(false)
        && doomed.is_symlink() == other.is_symlink()
}
