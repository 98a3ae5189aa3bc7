//! The keys that do more in code than in any other field, and the commands that act at the caret.

use egui::{Event, Key, Ui};

use super::draft::Draft;
use crate::editor::action::Command;
use crate::editor::model::pattern::Pattern;
use crate::editor::model::typing;
use crate::text::syntax::tokens;

/// What has become of an input event.
enum Handling {
    Taken,
    /// The event means nothing to the text.
    Passed,
    /// The text field will act on the event, and so must also be left all the events that follow it.
    Left,
}

/// Takes the frame's events in order, for as far as it can. `page` is how many lines are in view. Gives the last letter
/// that was typed.
pub fn take_events(ui: &Ui, draft: &mut Draft, page: usize) -> Option<char> {
    let mut is_taking = true;
    let mut typed = None;
    let mut events = ui.input_mut(|input| std::mem::take(&mut input.events));
    events.retain(|event| {
        let handling = if is_taking { take_event(ui, event, draft, page) } else { Handling::Left };
        if let Event::Text(text) = event {
            typed = text.chars().next_back();
        }
        is_taking = !matches!(handling, Handling::Left);
        !matches!(handling, Handling::Taken)
    });
    ui.input_mut(|input| input.events = events);
    typed
}

fn take_event(ui: &Ui, event: &Event, draft: &mut Draft, page: usize) -> Handling {
    let language = draft.language;
    match event {
        Event::Text(typed) => match typed.parse() {
            Ok(letter) => {
                draft.edit(|text, selection| typing::type_letter(text, selection, letter, language))
            }
            Err(_) => draft.edit(|text, selection| typing::replace(text, selection, typed)),
        },
        // With nothing selected, copy and cut take the whole line.
        Event::Copy | Event::Cut if draft.selection().is_empty() => {
            ui.copy_text(
                draft.text[typing::whole_lines(&draft.text, draft.selection())].to_owned(),
            );
            if *event == Event::Cut {
                draft.edit(typing::delete_lines);
            }
        }
        Event::Key { key, pressed: true, modifiers, .. }
            if modifiers.is_none() || modifiers.shift_only() =>
        {
            return take_key(*key, modifiers.shift, draft, page);
        }
        Event::Key { pressed: true, modifiers, .. } if !(modifiers.alt && modifiers.ctrl) => {
            return Handling::Left;
        }
        Event::Copy | Event::Cut | Event::Paste(_) | Event::Ime(_) => return Handling::Left,
        _ => return Handling::Passed,
    }
    Handling::Taken
}

fn take_key(key: Key, has_shift: bool, draft: &mut Draft, page: usize) -> Handling {
    let language = draft.language;
    let caret = draft.caret;
    let page = page.saturating_sub(1).max(1) as isize;
    match key {
        Key::Enter => draft.edit(|text, selection| typing::new_line(text, selection, language)),
        Key::Tab if has_shift => draft.edit(typing::outdent),
        Key::Tab if draft.selection().is_empty() => {
            draft.edit(|text, selection| typing::replace(text, selection, typing::INDENT))
        }
        Key::Tab => draft.edit(typing::indent),
        Key::Home => draft.move_caret(typing::home(&draft.text, caret), has_shift),
        Key::PageUp => draft.move_caret(typing::lines_away(&draft.text, caret, -page), has_shift),
        Key::PageDown => draft.move_caret(typing::lines_away(&draft.text, caret, page), has_shift),
        Key::Backspace
            if draft.selection().is_empty() && typing::is_in_empty_pair(&draft.text, caret) =>
        {
            draft.edit(|text, _| typing::replace(text, caret - 1..caret + 1, ""));
        }
        Key::Backspace
        | Key::Delete
        | Key::End
        | Key::ArrowUp
        | Key::ArrowDown
        | Key::ArrowLeft
        | Key::ArrowRight => return Handling::Left,
        _ => return Handling::Passed,
    }
    Handling::Taken
}

/// Runs a command on the draft. A command that does not act on the text alone is ignored.
pub fn run(command: Command, draft: &mut Draft) {
    let language = draft.language;
    let caret = draft.caret;
    let is_up = matches!(command, Command::MoveLinesUp | Command::CopyLinesUp);
    match command {
        Command::ToggleComment => {
            draft.edit(|text, selection| typing::toggle_comment(text, selection, language))
        }
        Command::MoveLinesUp | Command::MoveLinesDown => {
            draft.edit(|text, selection| typing::move_lines(text, selection, is_up))
        }
        Command::CopyLinesUp | Command::CopyLinesDown => {
            draft.edit(|text, selection| typing::copy_lines(text, selection, is_up))
        }
        Command::DeleteLines => draft.edit(typing::delete_lines),
        Command::Indent => draft.edit(typing::indent),
        Command::Outdent => draft.edit(typing::outdent),
        Command::LineAbove => draft.edit(|text, _| typing::line_above(text, caret)),
        Command::LineBelow => {
            let end = typing::touched_lines(&draft.text, caret..caret).end;
            draft.edit(|text, _| typing::new_line(text, end..end, language));
        }
        Command::SelectLine => {
            let selection = draft.selection();
            let end = typing::whole_lines(&draft.text, selection.end..selection.end).end;
            draft.select(typing::whole_lines(&draft.text, selection).start..end);
        }
        Command::SelectWord if draft.selection().is_empty() => {
            draft.select(typing::word_at(&draft.text, caret))
        }
        Command::SelectWord => {
            let uses = Pattern::word(&draft.text[draft.selection()]).find_in(&draft.text);
            let next =
                uses.iter().find(|found| found.start >= draft.selection().end).or(uses.first());
            draft.select(next.cloned().unwrap_or(draft.selection()));
        }
        Command::MatchingBracket => {
            let tokens: Vec<_> = tokens(&draft.text, language).collect();
            let partner = typing::matching_brackets(&draft.text, &tokens, caret)
                .map_or(caret, |[_, partner]| partner);
            draft.move_caret(partner, false);
        }
        _ => return,
    }
    draft.is_command = true;
}
