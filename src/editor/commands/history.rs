//! The Undo command.

use crate::editor::action::{Action, Choice, Dialog};
use crate::editor::state::Editor;
use crate::text::words::some_of;

/// Undoes a step. It asks first if that would take back what another program has done to several files, as a change of
/// git branch does.
pub(super) fn undo(editor: &Editor) -> Action {
    match editor.workspace.outside_change_to_undo() {
        Some(paths) if paths.len() > 1 => {
            let leave = Choice::new(
                "Leave them as they are",
                "",
                Action::Tell(Ok("nothing was undone".to_owned())),
            );
            let undo = Choice::new(
                "Put the earlier versions back",
                some_of(&paths),
                Action::UndoOrRedo { is_undo: true },
            );
            Dialog::pick(
                &format!("Another program has changed {} files. Undo that?", paths.len()),
                vec![leave, undo],
            )
        }
        _ => Action::UndoOrRedo { is_undo: true },
    }
}
