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
mod obstacles;
mod playing;
mod shortcuts;
mod window;

pub use code::{definition_at, toggle_breakpoint, uses_at};
pub use files::rename_file_prompt;
pub use help::help_at;
pub use intervene::{answer, answer_prompt, known_events, set_key, set_key_prompt, supply_prompt};
pub use navigate::{show_leaf, uses_picker};
pub use nodes::{NO_ROOM, new_leaf_prompt, rename_key_prompt};
pub use playing::SPEEDS;
pub use shortcuts::{
    CANVAS, FIND_FIELD, REPLACE_FIELD, code_id, drop_terminal_keys, read_shortcuts,
};
use tickwright_runtime::Node;

use super::action::{Action, COMMANDS, Command, Spec};
use super::prefs::Prefs;
use super::state::Editor;

impl Command {
    pub fn spec(self) -> &'static Spec {
        &COMMANDS[self as usize]
    }

    pub fn shortcut_text(self, context: &egui::Context) -> String {
        self.spec().shortcut.map(|shortcut| context.format_shortcut(&shortcut)).unwrap_or_default()
    }
}

/// Runs a command, and gives what is left for the app to do. The error is a message for the user.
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

/// Reads the nodes in text from the clipboard, which may be a whole tree file.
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
