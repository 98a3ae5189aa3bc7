//! Says why a command cannot run now. A menu greys such a command out, and its shortcut shows the reason.

use crate::editor::action::{Command, Needs};
use crate::editor::model::Row;
use crate::editor::state::Editor;
use crate::editor::worker::Frame;

/// Whether a command can run, and what to say if it cannot.
type Requirement = (bool, &'static str);

impl Command {
    /// Says why the command cannot run now, if it cannot.
    pub fn obstacle(self, editor: Option<&Editor>) -> Option<&'static str> {
        let needs = self.spec().needs;
        let Some(editor) = editor else {
            return (needs != Needs::Nothing).then_some("open a project first");
        };
        let (is_met, otherwise) =
            self.own_requirement(editor).unwrap_or_else(|| requirement_of(needs, editor));
        (!is_met).then_some(otherwise)
    }

    /// Gives the requirement that takes the place of the command's [`Needs`], if it has one now.
    fn own_requirement(self, editor: &Editor) -> Option<Requirement> {
        let frame = editor.live.frame();
        let [undo, redo] = editor.workspace.history_labels();
        Some(match self {
            Self::Undo => (undo.is_some(), "there is nothing to undo"),
            Self::Redo => (redo.is_some(), "there is nothing to redo"),
            Self::Revert if editor.past.shown().is_some() => {
                (false, "this is the tree as it was; go back to today's to edit it")
            }
            Self::Back => (!editor.trail.is_empty(), "this tree was not opened from a caller"),
            Self::Present => (
                frame.is_some_and(|frame| {
                    frame.past.is_some() && (frame.step < frame.steps || frame.remark.is_some())
                }),
                "this is the latest moment",
            ),
            Self::SwitchLines => (
                editor.live.log.old_line.is_some(),
                "rewind first; what is taken back becomes the old line",
            ),
            Self::CancelExperiment => (
                editor.lab.experiment.as_ref().is_some_and(|experiment| experiment.is_running),
                "none is running",
            ),
            Self::ExportResults => (
                editor
                    .lab
                    .experiment
                    .as_ref()
                    .is_some_and(|experiment| experiment.report.is_some()),
                "run an experiment first",
            ),
            Self::Peek => {
                (frame.is_some_and(|frame| frame.has_secrets), "nothing is being hidden from you")
            }
            Self::Concede => (
                editor.live.person_to_move().is_some() && !editor.live.is_real_time(),
                "wait until it is your move",
            ),
            Self::Detach => (editor.live.attachment.is_some(), "no game is attached"),
            Self::Restart
            | Self::NewDeal
            | Self::Rematch
            | Self::Story
            | Self::SeatTree
            | Self::PlayAgainstTree
            | Self::World
                if editor.live.attachment.is_some() =>
            {
                (false, "that needs a game of our own; detach, or close the recording, first")
            }
            Self::PlayOn | Self::TakeBack | Self::KeepMove | Self::BanMove | Self::KeepNode
                if let Some(why) = frame
                    .filter(|_| editor.live.attachment.is_some())
                    .and_then(|frame| self.obstacle_on_record(frame)) =>
            {
                (false, why)
            }
            Self::KeepNode if editor.selected(&editor.outline()).is_none() => {
                (false, "select a node first")
            }
            _ => return None,
        })
    }

    /// Says why a command that runs a tick again cannot, in a game that is not ours.
    fn obstacle_on_record(self, frame: &Frame) -> Option<&'static str> {
        match &frame.on_record {
            None => Some("this game keeps no record to run again; build it with a newer runtime"),
            Some(_) if frame.step == 0 => Some("go to a tick first"),
            Some(record) if record.can_rerun || (record.can_rewind && self == Self::PlayOn) => None,
            Some(_) => Some(
                "this tick can only be viewed, since a Lua action in it began before the record",
            ),
        }
    }
}

fn requirement_of(needs: Needs, editor: &Editor) -> Requirement {
    let outline = editor.outline();
    let selected = editor.selected(&outline);
    let frame = editor.live.frame();
    match needs {
        Needs::LuaStop => (editor.live.lua_stop().is_some(), "step into a tick's Lua first"),
        Needs::Match => (frame.is_some(), "there is no match"),
        Needs::Past => (
            frame.is_some_and(|frame| frame.step > 0 || frame.past.is_some()),
            "nothing has happened yet",
        ),
        Needs::Decision => {
            (frame.is_some_and(|frame| frame.why.subject.is_some()), "let a tree make a move first")
        }
        Needs::Nothing | Needs::Project => (true, ""),
        Needs::File => (editor.current_file().is_some(), "open a file first"),
        Needs::Script => (
            editor.in_code && (editor.view.text.is_some() || editor.shows_script_as_it_ran),
            "click in a script first",
        ),
        Needs::Tree => (editor.tree().is_some(), "open or make a tree first"),
        Needs::Selection => (selected.is_some(), "select a node first"),
        Needs::Leaf => {
            (selected.and_then(Row::leaf).is_some(), "select a node that names a leaf first")
        }
        Needs::Subtree => (
            selected.is_some_and(|row| row.node.text("tree").is_some()),
            "select a Subtree node first",
        ),
    }
}
