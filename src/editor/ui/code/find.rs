//! The find and replace bar.

use std::ops::Range;

use egui::text::{CCursor, CCursorRange};
use egui::{Id, Key, Response, TextEdit, Ui};

use super::draft::Draft;
use crate::editor::action::Command;
use crate::editor::commands::{FIND_FIELD, REPLACE_FIELD};
use crate::editor::look::icons;
use crate::editor::model::pattern::Pattern;
use crate::editor::model::typing::{self, Typed};
use crate::editor::ui::widgets::{icon_button, named};

#[derive(Default)]
pub struct Find {
    pub is_open: bool,
    pattern: Pattern,
    replacement: String,
    /// The matches, with the pattern and the text that they were found for.
    matches: (Vec<Range<usize>>, Pattern, String),
}

impl Find {
    pub fn matches(&mut self, text: &str) -> &[Range<usize>] {
        if self.matches.1 != self.pattern || self.matches.2 != text {
            self.matches = (self.pattern.find_in(text), self.pattern.clone(), text.to_owned());
        }
        &self.matches.0
    }

    pub fn ui(&mut self, ui: &mut Ui, draft: &mut Draft, command: Option<Command>) {
        match command {
            Some(command @ (Command::Find | Command::Replace)) => self.open(ui, draft, command),
            Some(Command::NextMatch) => self.select_from(draft, draft.selection().end),
            Some(Command::PreviousMatch) => self.select_previous(draft),
            _ => {}
        }
        if self.is_open {
            ui.horizontal_wrapped(|ui| {
                self.finding(ui, draft);
                self.replacing(ui, draft);
                self.is_open = !(icon_button(ui, icons::X, "Close the find bar").clicked()
                    || ui.input(|input| input.key_pressed(Key::Escape)));
            });
        }
    }

    /// Opens the bar to look for the selected text, which is selected in the bar's field so that it can be typed over.
    fn open(&mut self, ui: &Ui, draft: &Draft, command: Command) {
        let selected = &draft.text[draft.selection()];
        if !selected.is_empty() && !selected.contains('\n') {
            selected.clone_into(&mut self.pattern.text);
        }
        self.is_open = true;
        let id = Id::unique(if command == Command::Replace && !selected.is_empty() {
            REPLACE_FIELD
        } else {
            FIND_FIELD
        });
        let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        state
            .cursor
            .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(usize::MAX))));
        state.store(ui.ctx(), id);
        ui.memory_mut(|memory| memory.request_focus(id));
    }

    fn finding(&mut self, ui: &mut Ui, draft: &mut Draft) {
        let before = self.pattern.clone();
        let field = TextEdit::singleline(&mut self.pattern.text)
            .id(Id::unique(FIND_FIELD))
            .hint_text("Find")
            .desired_width(130.0);
        let is_entered =
            take_enter(&named(ui.add(field), "Find text", "Enter goes to the next match"));
        named(ui.toggle_value(&mut self.pattern.matches_case, "Aa"), "Match case", "");
        named(ui.toggle_value(&mut self.pattern.is_whole_word, "Word"), "Match whole words", "");
        if self.pattern != before {
            self.select_from(draft, draft.selection().start);
        }
        let matches = self.matches(&draft.text);
        let current = matches.iter().position(|found| *found == draft.selection());
        ui.weak(format!("{} of {}", current.map_or(0, |current| current + 1), matches.len()));
        let has_shift = ui.input(|input| input.modifiers.shift);
        if icon_button(ui, icons::CARET_UP, "Previous match").clicked() || (is_entered && has_shift)
        {
            self.select_previous(draft);
        }
        if icon_button(ui, icons::CARET_DOWN, "Next match").clicked() || (is_entered && !has_shift)
        {
            self.select_from(draft, draft.selection().end);
        }
    }

    fn replacing(&mut self, ui: &mut Ui, draft: &mut Draft) {
        let field = TextEdit::singleline(&mut self.replacement)
            .id(Id::unique(REPLACE_FIELD))
            .hint_text("Replace with")
            .desired_width(110.0);
        let is_entered = take_enter(&named(ui.add(field), "Replace with", ""));
        if ui
            .button("Replace")
            .on_hover_text("Replace the selected match, and go to the next")
            .clicked()
            || is_entered
        {
            if self.matches(&draft.text).contains(&draft.selection()) {
                draft.edit(|text, selection| typing::replace(text, selection, &self.replacement));
                draft.is_command = true;
            }
            self.select_from(draft, draft.selection().end);
        }
        if ui.button("All").on_hover_text("Replace every match").clicked() {
            let replaced = |text| self.pattern.replace_all(text, &self.replacement);
            let caret = replaced(&draft.text[..draft.selection().start]).len();
            let text = replaced(&draft.text);
            draft.edit(|_, _| Typed { text, selection: caret..caret });
            draft.is_command = true;
        }
    }

    fn select_from(&mut self, draft: &mut Draft, at: usize) {
        let matches = self.matches(&draft.text);
        if let Some(next) = matches.iter().find(|found| found.start >= at).or(matches.first()) {
            draft.select(next.clone());
        }
    }

    fn select_previous(&mut self, draft: &mut Draft) {
        let matches = self.matches(&draft.text);
        if let Some(previous) =
            matches.iter().rfind(|found| found.end <= draft.selection().start).or(matches.last())
        {
            draft.select(previous.clone());
        }
    }
}

/// Says whether Enter was pressed in a field, which then keeps the keyboard.
pub fn take_enter(field: &Response) -> bool {
    let is_entered = field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Enter));
    if is_entered {
        field.request_focus();
    }
    is_entered
}
