//! What each command of the menus, the shortcuts and the command palette needs and does.

mod debug;
mod files;
pub mod fixes;
mod history;
mod intervene;
mod lab;
mod navigate;
mod nodes;
mod window;

use egui::{Event, KeyboardShortcut};
pub use files::rename_file_prompt;
pub use intervene::{answer, answer_prompt, known_events, set_key, set_key_prompt, supply_prompt};
pub use navigate::{show_leaf, uses_picker};
pub use nodes::{NO_ROOM, new_leaf_prompt, rename_key_prompt};
use tickwright_runtime::Node;
pub use window::SPEEDS;

use super::action::{Action, COMMANDS, Command, Needs, Spec};
use super::model::Row;
use super::prefs::Prefs;
use super::state::Editor;
use super::worker::Frame;

/// The source of the canvas's egui id.
pub const CANVAS: &str = "canvas";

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
            (Self::Detach, _) => (editor.live.attachment.is_some(), "no game is attached"),
            (
                Self::Restart
                | Self::NewDeal
                | Self::Rematch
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
            (_, Needs::Script) => {
                (editor.in_code && editor.view.text.is_some(), "click in a script first")
            }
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
        ("File", editor) => files::run(command, editor, prefs)?,
        ("Edit" | "Node", Some(editor)) => nodes::run(command, editor, context)?,
        ("Debug", Some(editor)) => debug::run(command, editor),
        ("Lab", Some(editor)) => lab::run(command, editor, &mut prefs.docks),
        ("Go", Some(editor)) => navigate::run(command, editor)?,
        (_, editor) => window::run(command, editor, prefs, context),
    })
}

/// Takes the key presses that are shortcuts, before any widget can see them.
pub fn read_shortcuts(context: &egui::Context, editor: Option<&Editor>, actions: &mut Vec<Action>) {
    // Plain keys are the canvas's only while no field or button has the keyboard.
    let on_canvas = editor.is_some_and(|editor| !editor.in_code)
        && context
            .memory(|memory| memory.focused())
            .is_none_or(|focused| focused == egui::Id::unique(CANVAS))
        && !egui::Popup::is_any_open(context);
    context.input_mut(|input| {
        input.events.retain(|event| {
            let action = match event {
                Event::Key { key, pressed: true, modifiers, .. } => {
                    // On many keyboards `+` and `/` are typed with Shift.
                    let fits = |shortcut: KeyboardShortcut| {
                        let is_symbol =
                            matches!(key, egui::Key::Plus | egui::Key::Equals | egui::Key::Slash);
                        (shortcut.logical_key == *key
                            || (shortcut.logical_key, *key) == (egui::Key::Equals, egui::Key::Plus))
                            && if is_symbol {
                                modifiers.matches_logically(shortcut.modifiers)
                            } else {
                                modifiers.matches_exact(shortcut.modifiers)
                            }
                    };
                    let spec = COMMANDS.iter().find(|spec| {
                        spec.shortcut.is_some_and(fits) && (on_canvas || !spec.canvas_only)
                    });
                    spec.map(|spec| Action::Run(spec.command))
                }
                Event::Copy if on_canvas => Some(Action::Run(Command::Copy)),
                Event::Cut if on_canvas => Some(Action::Run(Command::Cut)),
                Event::Paste(text) if on_canvas => Some(Action::Paste(text.clone())),
                _ => None,
            };
            action.map(|action| actions.push(action)).is_none()
        });
    });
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
                        && (spec.shortcut.is_none() || other.shortcut != spec.shortcut),
                    "{} and {}",
                    other.label,
                    spec.label
                );
            }
        }
    }
}
