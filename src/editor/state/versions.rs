//! Keeps the canvas in step with what git has of a tree: its conflicts, and its changes since the last commit.

use super::Editor;
use crate::editor::model::changes::Changes;
use crate::editor::model::merging::Merging;
use crate::editor::model::search::Place;
use crate::editor::prefs::docks::Panel;

impl Editor {
    /// Puts both sides of a tree on the canvas, and says whether it has conflicts that can be shown so.
    pub(super) fn show_conflicts(&mut self, path: &str) -> bool {
        let Some(merging) = Merging::of(&self.workspace, path) else { return false };
        self.merging = Some(merging);
        self.outer_tree = None;
        self.in_code = false;
        self.selection.clear();
        self.open_tab(path);
        self.panel_to_show = Some((Panel::Tree, None));
        true
    }

    pub(super) fn show_next_unmerged(&mut self) {
        let files = &self.workspace.files;
        let next = files.iter().map(|(path, _)| path).find(|path| files.is_unmerged(path));
        if let Some(path) = next.map(str::to_owned) {
            self.show(&path, Place::Top);
        }
    }

    /// Shows the file of the tree that has conflicts, markers and all.
    pub fn show_conflicts_as_text(&mut self) {
        if let Some(merging) = &self.merging {
            self.view.text = Some(merging.path.clone());
            self.in_code = true;
            self.panel_to_show = Some((Panel::Code, None));
        }
    }

    /// Brings what is shown up to date with edits, and with the choice of tree.
    pub(super) fn follow_versions(&mut self) {
        if let Some(stale) = self.merging.take_if(|merging| !merging.is_current(&self.workspace)) {
            self.merging = Merging::of(&self.workspace, &stale.path);
            if self.workspace.files.document(&stale.path).is_ok() {
                self.show(&stale.path, Place::Top);
            }
        }
        if self.changes.as_ref().is_some_and(|changes| Some(&*changes.path) != self.tree()) {
            self.reread_commit();
        }
        if let Some(changes) = &mut self.changes {
            changes.follow(&self.workspace);
        }
    }

    /// Asks git again, if changes are being shown. A commit changes no file that is watched.
    pub fn reread_commit(&mut self) {
        if let Some(tree) = self.tree().filter(|_| self.changes.is_some()) {
            self.changes = Some(Changes::of(&self.workspace, tree));
        }
    }

    /// Gives the changes to the tree on the canvas, while they are shown.
    pub fn shown_changes(&self) -> Option<&Changes> {
        let is_shown =
            |changes: &&Changes| Some(&*changes.path) == self.tree() && self.past.shown().is_none();
        self.changes.as_ref().filter(is_shown)
    }
}
