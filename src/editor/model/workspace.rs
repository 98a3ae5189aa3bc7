//! An open project: applies edits, and undoes them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use tickwright_runtime::Sources;

use super::effect::Effect;
use super::history::{History, Step};
use super::journal::Journal;
use super::{Content, Edit, Files, Id, Outline};

pub struct Workspace {
    pub folder: PathBuf,
    pub files: Files,
    /// The files as they were last seen on disk.
    pub disk: Sources,
    /// Goes up with every change to either.
    pub revision: u64,
    pub(super) history: History,
    pub(super) journal: Journal,
    outlines: RefCell<HashMap<String, Arc<Outline>>>,
}

/// What an edit, an undo or a redo did.
#[derive(Debug, PartialEq)]
pub struct Applied {
    pub label: &'static str,
    /// The files that changed, the one to show first.
    pub paths: Vec<String>,
    /// What should now be selected, if that changes.
    pub selection: Option<Vec<Id>>,
}

impl Workspace {
    /// Also gives a note of any unsaved work that was recovered from an editor that did not close.
    pub fn open(folder: PathBuf, disk: Sources) -> (Self, Vec<String>) {
        let mut workspace = Self {
            journal: Journal::new(&folder),
            folder,
            files: Files::default(),
            disk: Sources::new(),
            revision: 0,
            history: History::default(),
            outlines: RefCell::default(),
        };
        workspace.disk_changed(disk);
        workspace.history = History::default();
        let notes = workspace.recover();
        (workspace, notes)
    }

    /// The project as it would be once saved.
    pub fn sources(&self) -> Sources {
        self.files.laid_over(self.disk.clone())
    }

    /// A tree's rows. Empty for anything that is not a tree.
    pub fn outline(&self, path: &str) -> Arc<Outline> {
        if let Some(known) = self.outlines.borrow().get(path) {
            return known.clone();
        }
        let outline = Arc::new(self.files.document(path).map(Outline::of).unwrap_or_default());
        self.outlines.borrow_mut().insert(path.to_owned(), outline.clone());
        outline
    }

    /// Says whether an edit could be made, without making it.
    pub fn check(&self, edit: Edit) -> Result<(), String> {
        edit.effect(&self.files, &|path| self.outline(path)).map(drop)
    }

    /// Makes an edit. Those that follow each other with the same `gesture` are one undo step.
    pub fn apply(
        &mut self,
        edit: Edit,
        gesture: Option<u64>,
        selected: &[Id],
    ) -> Result<Applied, String> {
        let label = edit.label();
        let effect = edit.effect(&self.files, &|path| self.outline(path))?;
        Ok(self.commit(label, effect, gesture, Some(selected.to_vec())))
    }

    /// Ends the current gesture, so that the next edit is an undo step of its own.
    pub fn end_gesture(&mut self) {
        self.history.gesture = None;
    }

    pub(super) fn commit(
        &mut self,
        label: &'static str,
        mut effect: Effect,
        gesture: Option<u64>,
        selected: Option<Vec<Id>>,
    ) -> Applied {
        effect.changes.retain(|(path, content)| self.files.content(path) != content.as_ref());
        let mut step = Step { label, contents: effect.changes, selection: selected };
        let applied = self.take(&mut step, effect.selection);
        if !step.contents.is_empty() {
            self.history.record(step, gesture);
        }
        applied
    }

    pub fn undo(&mut self, selected: &[Id]) -> Option<Applied> {
        let mut step = self.history.done.pop_back()?;
        let applied = self.retrace(&mut step, selected);
        self.history.undone.push(step);
        Some(applied)
    }

    pub fn redo(&mut self, selected: &[Id]) -> Option<Applied> {
        let mut step = self.history.undone.pop()?;
        let applied = self.retrace(&mut step, selected);
        self.history.done.push_back(step);
        Some(applied)
    }

    /// What undo and redo would take back or do again.
    pub fn history_labels(&self) -> [Option<&'static str>; 2] {
        [self.history.done.back(), self.history.undone.last()]
            .map(|step| step.map(|step| step.label))
    }

    /// Gives the label and the files of the step that undo would take back.
    pub fn next_undo(&self) -> Option<(&'static str, Vec<String>)> {
        let step = self.history.done.back()?;
        Some((step.label, step.contents.iter().map(|(path, _)| path.clone()).collect()))
    }

    fn retrace(&mut self, step: &mut Step, selected: &[Id]) -> Applied {
        self.end_gesture();
        let selection = step.selection.replace(selected.to_vec());
        self.take(step, selection)
    }

    fn take(&mut self, step: &mut Step, selection: Option<Vec<Id>>) -> Applied {
        step.swap(&mut self.files);
        let mut paths: Vec<_> = step.contents.iter().map(|(path, _)| path.clone()).collect();
        paths.sort_by_key(|path| self.files.content(path).is_none());
        if !paths.is_empty() {
            paths.iter().for_each(|path| drop(self.outlines.get_mut().remove(path)));
            self.touch();
        }
        Applied { label: step.label, paths, selection }
    }

    /// Notes that the files have changed.
    pub(super) fn touch(&mut self) {
        self.revision += 1;
        self.journal.keep(&self.files);
    }

    /// Replaces the contents of files as one undo step that no [`Edit`] describes.
    pub(super) fn replace(
        &mut self,
        label: &'static str,
        changes: Vec<(String, Option<Content>)>,
    ) -> Applied {
        self.commit(label, Effect { changes, selection: None }, None, None)
    }
}
