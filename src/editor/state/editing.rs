//! Makes edits, undoes and redoes them, and keeps the view and the match in step with what they changed.

use tickwright_arena::{PlayerSpec, data_name, yard};
use tickwright_runtime::{FileKind, tree_name};

use super::{Editor, Reveal};
use crate::editor::model::search::Place;
use crate::editor::model::{Applied, Content, Edit, FileRename, cards};
use crate::editor::prefs::docks::Panel;
use crate::text::lua_text::quoted;
use crate::text::words::some_of;

impl Editor {
    /// Makes an edit, and shows its result. Edits that follow each other with the same `gesture` are one undo step.
    pub fn edit(&mut self, edit: Edit, gesture: Option<u64>) -> Result<(), String> {
        if self.past.shown().is_some()
            && matches!(
                edit,
                Edit::Tree(..) | Edit::Extract { .. } | Edit::Inline { .. } | Edit::NewLeaf { .. }
            )
        {
            return Err("this is the tree as it was; go back to today's to edit it".to_owned());
        }
        let applied = self.workspace.apply(edit.clone(), gesture, &self.selection)?;
        if let Some(rename) = &applied.rename {
            self.follow_rename(rename);
        }
        self.follow_edit(&edit, &applied.paths);
        if let Some(selection) = applied.selection {
            self.select_and_reveal(selection);
        }
        if let Edit::NewLeaf { name, .. } = &edit
            && let Some(script) = applied.paths.last()
        {
            self.show_new_leaf(name, script);
        }
        // The first tree of an empty project is the one that its author wants to see play.
        if let Edit::Create { path, .. } = &edit
            && FileKind::of(path) == Some(FileKind::Tree)
            && self.live.find_seat(|seat| self.live.tree_in(seat).is_some()).is_none()
        {
            self.seat(0, PlayerSpec::Tree(tree_name(path)));
        }
        self.tidy();
        Ok(())
    }

    /// Does what a kind of edit calls for outside the files, such as showing what it made. `paths` are the files that
    /// it changed.
    fn follow_edit(&mut self, edit: &Edit, paths: &[String]) {
        match edit {
            Edit::Create { path, .. } | Edit::Reparse(path) => self.show(path, Place::Top),
            Edit::RenameKey { from, to, .. } if self.view.breakpoints.keys.contains(from) => {
                self.view.breakpoints.keys.remove(from);
                self.view.breakpoints.keys.insert(to.clone());
            }
            Edit::NewCard(name) => {
                self.deck_builder.card = Some(cards::id_for(name));
                self.panel_to_show = Some((Panel::Decks, None));
            }
            Edit::WrittenScenario { .. } => {
                for path in paths {
                    self.show(path, Place::Top);
                }
            }
            Edit::NewDeck { name, .. } => {
                self.deck_builder.deck = Some(data_name(name));
                self.panel_to_show = Some((Panel::Decks, None));
            }
            Edit::NewMap { name, .. } => {
                let mut setup = self.live.setup.clone();
                self.seating().change_world(&mut setup, yard::NAME);
                setup.map = Some(data_name(name));
                self.deal(setup);
            }
            Edit::NewWorld { name, .. } => self.show_new_world(name, paths),
            Edit::WorldFromSandbox(files) => self.show(&files[0].0, Place::Top),
            Edit::NewNpc { .. } => self.panel_to_show = Some((Panel::Npcs, None)),
            _ => {}
        }
    }

    /// Opens the script of a new leaf, at the line that is to be typed over.
    fn show_new_leaf(&mut self, name: &str, script: &str) {
        let text = self.workspace.files.content(script).map(Content::text).unwrap_or_default();
        let declared = text.rfind(&quoted(name)).unwrap_or(0);
        let body = text[declared..].find("    return").map_or(declared, |offset| declared + offset);
        let line = text[..body].matches('\n').count() + 1;
        self.show(script, Place::Top);
        self.panel_to_show = Some((Panel::Code, Some(Reveal::Placeholder(line))));
    }

    /// Gives a file's new path to its tabs, its breakpoints, its view and the seats that play it.
    fn follow_rename(&mut self, FileRename { from, to }: &FileRename) {
        let view = &mut self.view;
        let paths = view
            .open
            .iter_mut()
            .chain(&mut view.tree)
            .chain(&mut self.outer_tree)
            .chain(&mut view.text)
            .chain(view.breakpoints.nodes.iter_mut().map(|breakpoint| &mut breakpoint.node.0))
            .chain(view.breakpoints.lines.iter_mut().map(|breakpoint| &mut breakpoint.file));
        for path in paths.filter(|path| *path == from) {
            path.clone_from(to);
        }
        if let Some(kept) = view.trees.remove(from) {
            view.trees.insert(to.to_owned(), kept);
        }
        for seat in 0..self.live.setup.seats() {
            if *self.live.setup.player(seat) == PlayerSpec::Tree(tree_name(from)) {
                self.seat(seat, PlayerSpec::Tree(tree_name(to)));
            }
        }
    }

    /// Undoes or redoes a step, and says what that was. It gives `None` if there is no such step.
    pub fn undo_or_redo(&mut self, is_undo: bool) -> Option<String> {
        let applied = if is_undo {
            self.workspace.undo(&self.selection)?
        } else {
            self.workspace.redo(&self.selection)?
        };
        let verb = if is_undo { "undid" } else { "redid" };
        let notice = format!("{verb} {} in {}", applied.label, some_of(&applied.paths));
        self.show_step_taken(applied);
        Some(notice)
    }

    /// Shows what an undo or a redo changed, since it may be in another file.
    fn show_step_taken(&mut self, applied: Applied) {
        if let Some(rename) = &applied.rename {
            self.follow_rename(rename);
        }
        let is_in_view = applied.paths.iter().any(|path| Some(&**path) == self.current_file());
        if !is_in_view && let Some(first) = applied.paths.first() {
            self.show(first, Place::Top);
        }
        if !self.in_code
            && let Some(selection) = applied.selection
        {
            self.select_and_reveal(selection);
        }
        self.tidy();
    }
}
