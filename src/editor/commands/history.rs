//! Undo and redo, which say what they did.

use crate::editor::action::{Action, Choice, Dialog};
use crate::editor::model::OUTSIDE_CHANGE;
use crate::editor::state::Editor;
use crate::text::words::some_of;

/// Asks first if it would take back what another program has done to several files, as a change of git branch does.
pub(super) fn undo(editor: &Editor) -> Action {
    match editor.workspace.next_undo() {
        Some((OUTSIDE_CHANGE, paths)) if paths.len() > 1 => {
            let leave = Choice::new(
                "Leave them as they are",
                "",
                Action::Tell(Ok("nothing was undone".to_owned())),
            );
            let undo = Choice::new(
                "Put the earlier versions back",
                some_of(&paths),
                Action::Retrace { is_undo: true },
            );
            Dialog::pick(
                &format!("Another program has changed {} files. Undo that?", paths.len()),
                vec![leave, undo],
            )
        }
        _ => Action::Retrace { is_undo: true },
    }
}

impl Editor {
    /// Undoes or redoes a step, and says what that was.
    pub fn retrace(&mut self, is_undo: bool) -> Option<String> {
        let applied = if is_undo {
            self.workspace.undo(&self.selection)
        } else {
            self.workspace.redo(&self.selection)
        }?;
        let verb = if is_undo { "undid" } else { "redid" };
        let news = format!("{verb} {} in {}", applied.label, some_of(&applied.paths));
        self.retraced(applied);
        Some(news)
    }
}
