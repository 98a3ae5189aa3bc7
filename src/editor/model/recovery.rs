//! Brings back the unsaved work of windows that did not close.

use std::path::Path;

use anyhow::Result;
use tickwright_runtime::FileKind;

use super::content::Rival;
use super::journal::{Entry, Journal, Unsaved};
use super::sidecar::{self, Stored};
use super::{Content, Files, Workspace};
use crate::disk::save;

/// Ends the note of a recovery, and holds only while there is unsaved work.
pub const RECOVERY_ADVICE: &str = "save to keep it, or undo to drop it";

impl Workspace {
    /// Recovers each window's work as one undo step, and gives a note on each.
    pub(super) fn recover(&mut self) -> Vec<String> {
        Journal::orphans(&self.folder).iter().map(|orphan| self.recover_from(orphan)).collect()
    }

    fn recover_from(&mut self, orphan: &Path) -> String {
        let name = orphan.display();
        match sidecar::load(orphan) {
            Stored::Read(Unsaved { files }) => match self.restore(files) {
                Ok(note) => {
                    self.journal.retire(orphan.to_owned());
                    note
                }
                Err(error) => {
                    format!("{name} holds more unsaved work, and was left for next time: {error:#}")
                }
            },
            Stored::Newer => format!(
                "{name} holds unsaved work from a newer release of Tickwright, and was left alone"
            ),
            Stored::Unusable => format!("{name} may hold unsaved work, but cannot be read"),
        }
    }

    fn restore(&mut self, mut entries: Vec<Entry>) -> Result<String> {
        // Where one window edited a file and another deleted it, the edit is what could be missed.
        let is_outweighed =
            |entry: &Entry| entry.text.is_none() && self.files.is_dirty(&entry.path);
        entries.retain(|entry| FileKind::of(&entry.path).is_some() && !is_outweighed(entry));
        let mut contents = Vec::new();
        let mut rivals = Vec::new();
        for Entry { path, text, .. } in &entries {
            let content = text.as_deref().map(|text| Content::read(path, Ok(text)));
            let earlier = self.files.content(path).filter(|_| self.files.is_dirty(path));
            rivals.push(match earlier.filter(|&earlier| Some(earlier) != content.as_ref()) {
                Some(earlier) => {
                    let backup = self.free_backup(path, "recovered");
                    save::write(&self.folder.join(&backup), &earlier.text())?;
                    Some(Rival { content: earlier.clone(), backup })
                }
                None => None,
            });
            contents.push((path.clone(), content));
        }
        self.replace("recovery", contents);

        let paths: Vec<_> = entries.iter().map(|entry| entry.path.as_str()).collect();
        let mut note = format!("recovered unsaved work in {}; {RECOVERY_ADVICE}", paths.join(", "));
        for (entry, rival) in entries.iter().zip(rivals) {
            let Some(file) = self.files.0.get_mut(&entry.path) else { continue };
            let has_changed_since =
                |saved: &Content| Some(&*saved.text()) != entry.based_on.as_deref();
            file.conflict |= file.dirty && file.saved.as_ref().is_some_and(has_changed_since);
            if let Some(rival) = rival {
                note +=
                    &format!(". Another window's edits to {} are in {}", entry.path, rival.backup);
                file.rival = Some(rival);
            }
        }
        self.touch();
        Ok(note)
    }

    /// Says why unsaved work could not be journalled, if that has just started to happen.
    pub fn journal_error(&self) -> Option<String> {
        self.journal.error()
    }

    /// Closes without keeping the unsaved work, as the user chose.
    pub fn discard(&mut self) {
        self.journal.keep(&Files::default());
    }
}
