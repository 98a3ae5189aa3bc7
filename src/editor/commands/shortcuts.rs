//! Turns key presses into commands.

use egui::{Event, Id, Key, KeyboardShortcut, Modifiers};

use crate::editor::action::{Action, COMMANDS, Command, Scope};
use crate::editor::state::Editor;

/// The sources of the egui ids of the canvas, and of the fields of the code view's find bar.
pub const CANVAS: &str = "canvas";
pub const FIND_FIELD: &str = "find in code";
pub const REPLACE_FIELD: &str = "replace in code";

/// Second shortcuts, which work anywhere.
const ALSO: [(Modifiers, Key, Command); 3] = [
    (Modifiers::COMMAND, Key::Y, Command::Redo),
    (Modifiers::CTRL, Key::Tab, Command::NextTab),
    (Modifiers::CTRL.plus(Modifiers::SHIFT), Key::Tab, Command::PreviousTab),
];

/// Gives the id of a file's text in the code view.
pub fn code_id(path: &str) -> Id {
    Id::unique(("code", path))
}

/// Takes the key presses that are shortcuts, before any widget can see them.
pub fn read_shortcuts(context: &egui::Context, editor: Option<&Editor>, actions: &mut Vec<Action>) {
    let scopes = editor.map_or(vec![Scope::Anywhere], |editor| open_scopes(context, editor));
    let on_canvas = scopes.contains(&Scope::Canvas);
    let mut follows_alt = false;
    context.input_mut(|input| {
        input.events.retain(|event| {
            let action = match event {
                Event::Key { key, pressed: true, modifiers, .. } => {
                    let command = command_for(*key, *modifiers, &scopes);
                    follows_alt = command.is_some() && modifiers.alt;
                    command.map(Action::Run)
                }
                // A letter that is pressed with Alt is also reported as typed.
                Event::Text(_) if std::mem::take(&mut follows_alt) => return false,
                Event::Copy if on_canvas => Some(Action::Run(Command::Copy)),
                Event::Cut if on_canvas => Some(Action::Run(Command::Cut)),
                Event::Paste(text) if on_canvas => Some(Action::Paste(text.clone())),
                _ => None,
            };
            let is_taken = action.is_some();
            actions.extend(action);
            !is_taken
        });
    });
}

/// Lists the scopes whose shortcuts work now. A view has its own only while no other field or button has the keyboard.
fn open_scopes(context: &egui::Context, editor: &Editor) -> Vec<Scope> {
    let focused = context.memory(|memory| memory.focused());
    let has_keyboard = |ids: &[Id]| {
        focused.is_none_or(|focused| ids.contains(&focused)) && !egui::Popup::is_any_open(context)
    };
    let text = editor.view.text.as_deref().filter(|_| !editor.shows_script_as_it_ran);
    let code_fields =
        [code_id(text.unwrap_or_default()), Id::unique(FIND_FIELD), Id::unique(REPLACE_FIELD)];
    let in_code = editor.in_code && has_keyboard(&code_fields);
    let scopes = [
        (Scope::Code, in_code),
        (Scope::Lua, in_code || editor.live.lua_stop().is_some()),
        (Scope::Canvas, !editor.in_code && has_keyboard(&[Id::unique(CANVAS)])),
        (Scope::Anywhere, true),
    ];
    scopes.into_iter().filter_map(|(scope, is_open)| is_open.then_some(scope)).collect()
}

fn command_for(key: Key, modifiers: Modifiers, scopes: &[Scope]) -> Option<Command> {
    // On many keyboards `+` and `/` are typed with Shift.
    let is_symbol = matches!(key, Key::Plus | Key::Equals | Key::Slash);
    let key = match key {
        Key::Plus => Key::Equals,
        Key::Pipe => Key::Backslash,
        other => other,
    };
    let fits = |shortcut: KeyboardShortcut| {
        shortcut.logical_key == key
            && if is_symbol {
                modifiers.matches_logically(shortcut.modifiers)
            } else {
                modifiers.matches_exact(shortcut.modifiers)
            }
    };
    let listed = COMMANDS
        .iter()
        .filter(|spec| spec.shortcut.is_some_and(fits) && scopes.contains(&spec.scope));
    let second =
        ALSO.iter().find(|&&(modifiers, key, _)| fits(KeyboardShortcut::new(modifiers, key)));
    listed
        .min_by_key(|spec| spec.scope)
        .map(|spec| spec.command)
        .or(second.map(|&(.., command)| command))
}

/// egui's fields delete text on Ctrl+H, K, U and W, as a terminal does. Only on a Mac, where Ctrl is not the key for
/// commands, does anyone expect that.
pub fn drop_terminal_keys(context: &egui::Context) {
    let deletes = |event: &Event| matches!(event, Event::Key { key: Key::H | Key::K | Key::U | Key::W, modifiers, .. } if modifiers.ctrl && modifiers.command);
    context.input_mut(|input| input.events.retain(|event| !deletes(event)));
}
