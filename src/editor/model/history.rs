//! Undo and redo: one list for the whole project, of snapshots, one for each gesture.

use std::collections::VecDeque;

use super::{Content, Files, Id};

/// Snapshots of trees share what did not change, so a step costs little.
const MOST_STEPS: usize = 1000;

/// A file's move from one path to another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileRename {
    pub from: String,
    pub to: String,
}

/// Tells apart the steps that the editor has to treat specially.
pub(super) enum StepKind {
    Ordinary,
    /// Taking the step makes this rename, which the view has to follow.
    Rename(FileRename),
    /// The step took in what another program had done to the files.
    OutsideChange,
}

pub(super) struct Step {
    /// What the user is told that the step is, as in "Undo typing". Nothing else depends on it.
    pub label: &'static str,
    pub kind: StepKind,
    /// What each file held on the other side of this step.
    pub contents: Vec<(String, Option<Content>)>,
    /// What was selected there.
    pub selection: Option<Vec<Id>>,
}

#[derive(Default)]
pub(super) struct History {
    pub done: VecDeque<Step>,
    pub undone: Vec<Step>,
    /// The gesture that the last step came from, while it may go on.
    pub gesture: Option<u64>,
}

impl Step {
    /// Puts the step's contents in place and takes those that were there, which makes it its own opposite.
    pub fn swap(&mut self, files: &mut Files) {
        for (path, content) in &mut self.contents {
            let current = files.content(path).cloned();
            files.set(path, std::mem::replace(content, current));
        }
        if let StepKind::Rename(FileRename { from, to }) = &mut self.kind {
            std::mem::swap(from, to);
        }
    }

    pub fn paths(&self) -> Vec<String> {
        self.contents.iter().map(|(path, _)| path.clone()).collect()
    }
}

impl History {
    /// `step` holds what there was before the edit. More of the same gesture adds no step.
    pub fn record(&mut self, step: Step, gesture: Option<u64>) {
        self.undone.clear();
        if gesture.is_none() || gesture != self.gesture {
            if self.done.len() == MOST_STEPS {
                self.done.pop_front();
            }
            self.done.push_back(step);
        }
        self.gesture = gesture;
    }
}
