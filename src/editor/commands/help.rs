//! Finds the part of the manual that is about what the designer is looking at.

use crate::editor::action::{Action, Command, Dialog};
use crate::editor::model::manual::Topic;
use crate::editor::model::typing::word_at;
use crate::editor::prefs::docks::Panel;
use crate::editor::state::{Editor, Reveal};

pub(super) fn page(name: &str) -> Option<Action> {
    Topic::linked(name, "").map(Action::Manual)
}

/// Explains the selected node, or the word at the caret. With nothing selected, it lists the shortcuts.
pub(super) fn on_selection(editor: Option<&mut Editor>) -> Option<Action> {
    let shortcuts = Action::Dialog(Dialog::Shortcuts);
    let Some(editor) = editor else { return Some(shortcuts) };
    if editor.in_code && editor.view.text.is_some() {
        // The code view has the caret, and answers with `help_at`.
        editor.panel_to_show = Some((Panel::Code, Some(Reveal::Code(Command::Help))));
        return None;
    }
    let outline = editor.outline();
    let topic = editor.selected(&outline).and_then(|row| Topic::of_kind(row.node.kind()));
    Some(topic.map_or(shortcuts, Action::Manual))
}

/// Explains the word at a place in a file. The calls of a project's own world are in no manual, so their docs are told.
pub fn help_at(editor: &Editor, path: &str, text: &str, at: usize) -> Action {
    let span = word_at(text, at);
    let word = &text[span.clone()];
    let manifest = editor.manifest_for(path);
    let call = manifest.calls.iter().find(|call| call.signature.name == word);
    let is_member = ["ctx.", "ctx:"].iter().any(|start| text[..span.start].ends_with(start));
    let topic = match call.filter(|_| !is_member) {
        Some(call) => match Topic::of_call(word, &manifest.world) {
            None => return Action::Tell(Ok(format!("`{word}`: {}", call.signature.doc))),
            found => found,
        },
        None if tickwright_runtime::Kind::named(word).is_some() => Topic::of_kind(word),
        None if !is_member && text[..span.start].ends_with('.') => {
            Topic::of_field(word, &manifest.world)
        }
        None => Topic::of_member(word),
    };
    let overview =
        if path.starts_with(tickwright_world::lua::FOLDER) { "lua-worlds.md" } else { "lua.md" };
    topic
        .or_else(|| Topic::linked(overview, ""))
        .map_or(Action::Dialog(Dialog::Shortcuts), Action::Manual)
}
