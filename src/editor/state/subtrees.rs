//! Subtrees that are open in place. While a node of one is selected, that file is the one being edited, and its caller
//! stays on the canvas round it.

use std::sync::Arc;

use super::Editor;
use crate::editor::model::{Expanded, NodeRef, Outline, Subtrees};

impl Editor {
    /// Gives the path and the rows of the outermost tree on the canvas.
    pub fn outermost(&self) -> Option<(&str, Arc<Outline>)> {
        match self.outer_tree.as_deref().filter(|_| self.past.shown().is_none()) {
            Some(outer) => Some((outer, self.workspace.outline(outer))),
            None => Some((self.tree()?, self.outline())),
        }
    }

    /// Says which subtrees are open. None is in a tree of the past, since its subtrees may have been others.
    pub fn subtrees(&self) -> Option<Subtrees<'_>> {
        let subtrees = Subtrees { workspace: &self.workspace, views: &self.view.trees };
        self.past.shown().is_none().then_some(subtrees)
    }

    /// Whether a file's tree is on the canvas, by itself or opened from a call.
    pub(super) fn is_on_canvas(&self, path: &str) -> bool {
        let expanded =
            self.outermost().map(|(tree, outline)| Expanded::of(tree, outline, self.subtrees()));
        expanded.is_some_and(|expanded| expanded.has_file(path))
    }

    /// Makes one of the trees on the canvas the one being edited.
    pub fn work_in(&mut self, path: &str) {
        if self.tree() == Some(path) {
            return;
        }
        let outermost = self.outermost().map(|(tree, _)| tree.to_owned());
        self.outer_tree = outermost.filter(|tree| tree != path);
        self.view.tree = Some(path.to_owned());
        self.open_tab(path);
        self.selection.clear();
    }

    /// Folds or unfolds a branch, or opens or closes a subtree.
    pub fn toggle(&mut self, (path, id): NodeRef) {
        let toggled = &mut self.view.trees.entry(path).or_default().toggled;
        if !toggled.remove(&id) {
            toggled.insert(id);
        }
        self.leave_closed_subtree();
    }

    /// Goes back to the outermost tree once the one being edited is no longer open within it.
    pub(super) fn leave_closed_subtree(&mut self) {
        self.outer_tree.take_if(|outer| !self.view.open.contains(outer));
        if let Some(outer) = self.outer_tree.clone()
            && !self
                .view
                .tree
                .as_deref()
                .is_some_and(|tree| *tree != outer && self.is_on_canvas(tree))
        {
            self.outer_tree = None;
            self.view.tree = Some(outer);
            self.selection.clear();
        }
    }
}
