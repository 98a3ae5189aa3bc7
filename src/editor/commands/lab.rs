//! The Lab menu.

use super::Command;
use crate::editor::action::Action;
use crate::editor::state::{Editor, Reveal};
use crate::editor::ui::{Dialog, Docks, Panel, Purpose, Space};

pub(super) fn run(command: Command, editor: &mut Editor, docks: &mut Docks) -> Option<Action> {
    match command {
        Command::CancelExperiment => editor.experiment.as_ref()?.cancel(),
        Command::ExportResults => {
            return Some(Dialog::folder(
                Purpose::ExportResults,
                Some(editor.workspace.folder.clone()),
                "results",
            ));
        }
        _ => {
            docks.current = Space::Lab;
            docks.bring_to_front(Panel::Results);
            editor.summons = Some((
                Panel::Experiment,
                Some(Reveal::Run { against_saved: command == Command::CompareWithSaved }),
            ));
        }
    }
    None
}
