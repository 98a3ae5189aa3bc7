//! What each command of the menus, the shortcuts and the command palette needs and does.

mod code;
mod debug;
mod files;
pub mod fixes;
mod help;
mod history;
mod intervene;
mod lab;
mod navigate;
mod nodes;
mod shortcuts;
mod window;

pub use code::{definition_at, toggle_breakpoint, uses_at};
pub use files::rename_file_prompt;
pub use help::help_at;
pub use intervene::{answer, answer_prompt, known_events, set_key, set_key_prompt, supply_prompt};
pub use navigate::{show_leaf, uses_picker};
pub use nodes::{NO_ROOM, new_leaf_prompt, rename_key_prompt};
pub use shortcuts::{
    CANVAS, FIND_FIELD, REPLACE_FIELD, code_id, drop_terminal_keys, read_shortcuts,
};
use tickwright_runtime::Node;
pub use window::SPEEDS;

use super::action::{Action, COMMANDS, Command, Needs, Spec};
use super::model::Row;
use super::prefs::Prefs;
use super::state::Editor;
use super::worker::Frame;

impl Command {
    pub fn spec(self) -> &'static Spec {
        &COMMANDS[self as usize]
    }

    /// Why it cannot run now, if it cannot.
    pub fn obstacle(self, editor: Option<&Editor>) -> Option<&'static str> {
        let needs = self.spec().needs;
        let Some(editor) = editor else {
            return (needs != Needs::Nothing).then_some("open a project first");
        };
        let outline = editor.outline();
        let selected = editor.selected(&outline);
        let frame = editor.live.frame();
        let [undo, redo] = editor.workspace.history_labels();
        let (fine, otherwise) = match (self, needs) {
            (Self::Undo, _) => (undo.is_some(), "there is nothing to undo"),
            (Self::Redo, _) => (redo.is_some(), "there is nothing to redo"),
            (Self::Revert, _) if editor.past.shown().is_some() => {
                (false, "this is the tree as it was; go back to today's to edit it")
            }
            (Self::Back, _) => (!editor.trail.is_empty(), "this tree was not opened from a caller"),
            (Self::Present, _) => (
                frame.is_some_and(|frame| {
                    frame.past.is_some() && (frame.step < frame.steps || frame.remark.is_some())
                }),
                "this is the latest moment",
            ),
            (Self::SwitchLines, _) => (
                editor.live.old_line.is_some(),
                "rewind first; what is taken back becomes the old line",
            ),
            (Self::CancelExperiment, _) => (
                editor.experiment.as_ref().is_some_and(|experiment| experiment.is_running),
                "none is running",
            ),
            (Self::ExportResults, _) => (
                editor.experiment.as_ref().is_some_and(|experiment| experiment.report.is_some()),
                "run an experiment first",
            ),
            (Self::Peek, _) => {
                (frame.is_some_and(|frame| frame.has_secrets), "nothing is being hidden from you")
            }
            (Self::Concede, _) => (
                editor.live.person_to_move().is_some() && !editor.live.is_real_time(),
                "wait until it is your move",
            ),
            (Self::Detach, _) => (editor.live.attachment.is_some(), "no game is attached"),
            (
                Self::Restart
                | Self::NewDeal
                | Self::Rematch
                | Self::Story
                | Self::SeatTree
                | Self::PlayAgainstTree
                | Self::World,
                _,
            ) if editor.live.attachment.is_some() => {
                (false, "that needs a game of our own; detach, or close the recording, first")
            }
            (
                Self::PlayOn | Self::TakeBack | Self::KeepMove | Self::BanMove | Self::KeepNode,
                _,
            ) if let Some(why) = frame
                .filter(|_| editor.live.attachment.is_some())
                .and_then(|frame| self.obstacle_on_record(frame)) =>
            {
                (false, why)
            }
            (Self::KeepNode, _) if selected.is_none() => (false, "select a node first"),
            (_, Needs::LuaStop) => {
                (editor.live.lua_stop().is_some(), "step into a tick's Lua first")
            }
            (_, Needs::Match) => (frame.is_some(), "there is no match"),
            (_, Needs::Past) => (
                frame.is_some_and(|frame| frame.step > 0 || frame.past.is_some()),
                "nothing has happened yet",
            ),
            (_, Needs::Decision) => (
                frame.is_some_and(|frame| frame.why.subject.is_some()),
                "let a tree make a move first",
            ),
            (_, Needs::Nothing | Needs::Project) => (true, ""),
            (_, Needs::File) => (editor.current_file().is_some(), "open a file first"),
            (_, Needs::Script) => (
                editor.in_code && (editor.view.text.is_some() || editor.shows_script_as_it_ran),
                "click in a script first",
            ),
            (_, Needs::Tree) => (editor.tree().is_some(), "open or make a tree first"),
            (_, Needs::Selection) => (selected.is_some(), "select a node first"),
            (_, Needs::Leaf) => {
                (selected.and_then(Row::leaf).is_some(), "select a node that names a leaf first")
            }
            (_, Needs::Subtree) => (
                selected.is_some_and(|row| row.node.text("tree").is_some()),
                "select a Subtree node first",
            ),
        };
        (!fine).then_some(otherwise)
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

    pub fn shortcut_text(self, context: &egui::Context) -> String {
        self.spec().shortcut.map(|shortcut| context.format_shortcut(&shortcut)).unwrap_or_default()
    }
}

/// Gives what is left for the app to do. The error is for the user.
pub fn run(
    command: Command,
    editor: Option<&mut Editor>,
    prefs: &mut Prefs,
    context: &egui::Context,
) -> Result<Option<Action>, String> {
    if let Some(obstacle) = command.obstacle(editor.as_deref()) {
        return Err(obstacle.to_owned());
    }
    Ok(match (command.spec().menu, editor) {
        (_, Some(editor)) if command == Command::Story => {
            lab::run(command, editor, &mut prefs.docks)
        }
        _ if command == Command::Concede => Some(Action::Control(super::live::Control::Move(
            tickwright_world::engine::CONCEDE.to_owned(),
        ))),
        ("File", editor) => files::run(command, editor, prefs)?,
        ("Edit" | "Node", Some(editor)) => nodes::run(command, editor, context)?,
        ("Code", Some(editor)) => code::run(command, editor),
        ("Debug", Some(editor)) => debug::run(command, editor),
        ("Lab", Some(editor)) => lab::run(command, editor, &mut prefs.docks),
        ("Go", Some(editor)) => navigate::run(command, editor)?,
        (_, editor) => window::run(command, editor, prefs, context),
    })
}

/// The nodes in text from the clipboard, which may be a whole tree file.
pub fn pasted_nodes(text: &str) -> Result<Vec<Node>, String> {
    // Chat programs put code between fences.
    let text = text.trim().trim_start_matches("```ron").trim_matches('`');
    let nodes = match tickwright_runtime::Document::parse("", text) {
        Ok(document) => Vec::from_iter(document.root),
        Err(_) => Node::parse_all(text)
            .map_err(|why| format!("the clipboard does not hold nodes: {why}"))?,
    };
    let is_node = |node: &Node| {
        tickwright_runtime::Kind::named(node.kind()).is_some()
            || text.contains(&format!("{}(", node.kind()))
    };
    if nodes.is_empty() || !nodes.iter().all(is_node) {
        Err("the clipboard does not hold nodes".to_owned())
    } else {
        Ok(nodes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::action::MENUS;

    #[test]
    fn no_two_commands_share_a_shortcut_or_a_label_and_each_is_in_a_menu() {
        for (place, spec) in COMMANDS.iter().enumerate() {
            assert!(MENUS.contains(&spec.menu), "{}", spec.label);
            for other in &COMMANDS[..place] {
                assert!(
                    other.label != spec.label
                        && (spec.shortcut.is_none()
                            || (other.shortcut, other.scope) != (spec.shortcut, spec.scope)),
                    "{} and {}",
                    other.label,
                    spec.label
                );
            }
        }
    }
}
