//! Moves between files and nodes: which tabs are open, which one is shown, and what is selected in it.

use tickwright_runtime::{FileKind, tree_name};

use super::{Editor, Reveal};
use crate::editor::live::Control;
use crate::editor::model::Id;
use crate::editor::model::search::Place;
use crate::editor::prefs::docks::Panel;

impl Editor {
    pub(super) fn open_tab(&mut self, path: &str) {
        if !self.view.open.iter().any(|open| open == path) {
            self.view.open.push(path.to_owned());
        }
    }

    /// Brings a file, and a place in it, into view.
    pub fn show(&mut self, path: &str, place: Place) {
        if self.past.wanted.is_some() && FileKind::of(path) == Some(FileKind::Tree) {
            self.past.wanted = Some(path.to_owned());
            self.recall_past();
        }
        if self.show_conflicts(path) {
            return;
        }
        let Some(content) = self.workspace.files.content(path) else {
            // The project lacks the file, but a replay may have put it on the canvas as it was.
            if let Place::Node(id) = place
                && self.tree() == Some(path)
            {
                self.select_and_reveal(vec![id]);
            }
            return;
        };
        self.in_code = content.document().is_none();
        self.shows_script_as_it_ran = false;
        self.open_tab(path);
        if self.in_code {
            self.show_text(path, place);
        } else {
            self.show_tree(path, place);
        }
    }

    fn show_text(&mut self, path: &str, place: Place) {
        self.view.text = Some(path.to_owned());
        let line = if let Place::Line(line) = place { Some(Reveal::Line(line)) } else { None };
        self.panel_to_show = Some((Panel::Code, line));
    }

    fn show_tree(&mut self, path: &str, place: Place) {
        self.merging = None;
        if matches!(place, Place::Node(_)) && self.is_on_canvas(path) {
            self.work_in(path);
        } else {
            self.outer_tree = None;
        }
        if self.view.tree.as_deref() != Some(path) {
            self.view.tree = Some(path.to_owned());
            self.selection.clear();
            self.trail.truncate(self.trail.iter().position(|above| above == path).unwrap_or(0));
            if let Some(seat) =
                self.live.find_seat(|seat| self.live.tree_in(seat) == Some(tree_name(path)))
                && seat != self.live.watched
            {
                self.live.control(Control::Watch(seat));
            }
        }
        self.panel_to_show = Some((Panel::Tree, None));
        if let Place::Node(id) = place {
            self.select_and_reveal(vec![id]);
        }
    }

    /// Opens a subtree, leaving a trail back to its caller.
    pub fn enter(&mut self, path: &str) {
        let trail = self
            .trail
            .iter()
            .cloned()
            .chain(self.view.tree.clone())
            .take_while(|above| above != path)
            .collect();
        self.show(path, Place::Top);
        self.trail = trail;
    }

    /// Selects nodes, unfolds the branches that hide them, and asks the canvas to bring them into view.
    pub fn select_and_reveal(&mut self, selection: Vec<Id>) {
        let outline = self.outline();
        let tree = self.tree().unwrap_or_default().to_owned();
        let view = self.view.trees.entry(tree).or_default();
        for above in selection
            .iter()
            .filter_map(|id| outline.find(id))
            .flat_map(|row| outline.lineage(row).skip(1))
        {
            view.toggled.remove(&outline.rows[above].id);
        }
        self.selection = selection;
        self.panel_to_show = Some((Panel::Tree, Some(Reveal::Selection)));
    }

    pub fn close_tab(&mut self, path: &str) {
        self.view.open.retain(|open| open != path);
        self.merging.take_if(|merging| merging.path == path);
        self.tidy();
    }

    /// Drops whatever refers to a file or node that is gone, and moves a tree that no longer
    /// parses to the code view, and back.
    pub fn tidy(&mut self) {
        let files = &self.workspace.files;
        let view = &mut self.view;
        view.open.retain(|path| files.content(path).is_some());
        let is_tree = |path: &String| files.document(path).is_ok();
        let changed_form =
            [view.tree.clone().filter(|tree| !is_tree(tree)), view.text.clone().filter(is_tree)];
        for (chosen, wanted) in [(&mut view.tree, true), (&mut view.text, false)] {
            let fits = |path: &&String| is_tree(path) == wanted;
            *chosen = view
                .open
                .iter()
                .filter(fits)
                .find(|path| chosen.as_ref() == Some(path))
                .or(view.open.iter().rfind(fits))
                .cloned();
        }
        let still_open: Vec<_> =
            changed_form.into_iter().flatten().filter(|path| view.open.contains(path)).collect();
        for path in still_open {
            self.show(&path, Place::Top);
        }
        self.leave_closed_subtree();
        let outline = self.outline();
        self.selection.retain(|id| outline.find(id).is_some());
    }
}
