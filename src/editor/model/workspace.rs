//! An open project: applies edits, and undoes them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use tickwright_runtime::Sources;

use super::effect::Effect;
use super::history::{FileRename, History, Step, StepKind};
use super::journal::Journal;
use super::{Content, Edit, Files, Id, Outline};

pub struct Workspace {
    pub folder: PathBuf,
    pub files: Files,
    /// The files as they were last seen on disk.
    pub disk: Sources,
    /// This goes up with every change to `files` or `disk`.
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
    /// The file that has just moved, if one has.
    pub rename: Option<FileRename>,
}

impl Workspace {
    /// Opens a project. It also gives a note of any unsaved work that was recovered from an editor that did not close.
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

    /// Gives the project as it would be once saved.
    pub fn sources(&self) -> Sources {
        self.files.laid_over(self.disk.clone())
    }

    /// Gives a tree's rows, or none for a file that is not a tree.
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
        let kind = edit.step_kind();
        let effect = edit.effect(&self.files, &|path| self.outline(path))?;
        Ok(self.commit(label, kind, effect, gesture, Some(selected.to_vec())))
    }

    /// Ends the current gesture, so that the next edit is an undo step of its own.
    pub fn end_gesture(&mut self) {
        self.history.gesture = None;
    }

    pub(super) fn commit(
        &mut self,
        label: &'static str,
        kind: StepKind,
        mut effect: Effect,
        gesture: Option<u64>,
        selected: Option<Vec<Id>>,
    ) -> Applied {
        effect.changes.retain(|(path, content)| self.files.content(path) != content.as_ref());
        let mut step = Step { label, kind, contents: effect.changes, selection: selected };
        let applied = self.take(&mut step, effect.selection);
        if !step.contents.is_empty() {
            self.history.record(step, gesture);
        }
        applied
    }

    pub fn undo(&mut self, selected: &[Id]) -> Option<Applied> {
        let mut step = self.history.done.pop_back()?;
        let applied = self.take_again(&mut step, selected);
        self.history.undone.push(step);
        Some(applied)
    }

    pub fn redo(&mut self, selected: &[Id]) -> Option<Applied> {
        let mut step = self.history.undone.pop()?;
        let applied = self.take_again(&mut step, selected);
        self.history.done.push_back(step);
        Some(applied)
    }

    /// Gives the labels of the steps that undo would take back and that redo would do again.
    pub fn history_labels(&self) -> [Option<&'static str>; 2] {
        [self.history.done.back(), self.history.undone.last()]
            .map(|step| step.map(|step| step.label))
    }

    /// Gives the files that another program changed, if that is the step which undo would take back.
    pub fn outside_change_to_undo(&self) -> Option<Vec<String>> {
        let step = self.history.done.back()?;
        matches!(step.kind, StepKind::OutsideChange).then(|| step.paths())
    }

    /// Takes a step from the history, and keeps in it what is `selected` now, for the way back.
    fn take_again(&mut self, step: &mut Step, selected: &[Id]) -> Applied {
        self.end_gesture();
        let selection = step.selection.replace(selected.to_vec());
        self.take(step, selection)
    }

    /// Applies a step, which becomes its own opposite. `selection` is what should be selected afterwards.
    fn take(&mut self, step: &mut Step, selection: Option<Vec<Id>>) -> Applied {
        let rename = match &step.kind {
            StepKind::Rename(rename) => Some(rename.clone()),
            StepKind::Ordinary | StepKind::OutsideChange => None,
        };
        step.swap(&mut self.files);
        let mut paths = step.paths();
        paths.sort_by_key(|path| self.files.content(path).is_none());
        if !paths.is_empty() {
            for path in &paths {
                self.outlines.get_mut().remove(path);
            }
            self.touch();
        }
        Applied { label: step.label, paths, selection, rename }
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
        self.commit(label, StepKind::Ordinary, Effect { changes, selection: None }, None, None)
    }
}
