//! The find and replace bar.

use std::ops::Range;

use egui::{Key, TextEdit, Ui};

use crate::editor::look::icons;
use crate::editor::model::typing::{self, Typed};
use crate::editor::ui::widgets::{icon_button, named};

#[derive(Default)]
pub struct Find {
    pub open: bool,
    pub needle: String,
    replacement: String,
}

impl Find {
    /// Gives the new text and selection, if a match was gone to or replaced.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        text: &str,
        selection: &Range<usize>,
        summoned: bool,
    ) -> Option<Typed> {
        if summoned {
            self.open = true;
            if !selection.is_empty() && !text[selection.clone()].contains('\n') {
                self.needle = text[selection.clone()].to_owned();
            }
        }
        self.open
            .then(|| ui.horizontal_wrapped(|ui| self.bar(ui, text, selection, summoned)).inner)
            .flatten()
    }

    fn bar(
        &mut self,
        ui: &mut Ui,
        text: &str,
        selection: &Range<usize>,
        summoned: bool,
    ) -> Option<Typed> {
        let field = named(
            ui.add(TextEdit::singleline(&mut self.needle).hint_text("Find").desired_width(130.0)),
            "Find text",
            "Enter goes to the next match",
        );
        let (enter, escape, shift) = ui.input(|input| {
            (input.key_pressed(Key::Enter), input.key_pressed(Key::Escape), input.modifiers.shift)
        });
        let entered = field.lost_focus() && enter;
        if summoned || entered {
            field.request_focus();
        }
        let matches = typing::occurrences(text, &self.needle);
        let current = matches.iter().position(|found| found == selection);
        ui.weak(format!("{} of {}", current.map_or(0, |current| current + 1), matches.len()));
        let back =
            icon_button(ui, icons::CARET_UP, "Previous match").clicked() || (entered && shift);
        let on = icon_button(ui, icons::CARET_DOWN, "Next match").clicked() || entered;
        named(
            ui.add(
                TextEdit::singleline(&mut self.replacement)
                    .hint_text("Replace with")
                    .desired_width(110.0),
            ),
            "Replace with",
            "",
        );
        let one = ui
            .button("Replace")
            .on_hover_text("Replace the selected match, and go to the next")
            .clicked();
        let all = ui.button("All").on_hover_text("Replace every match").clicked();
        self.open = !(icon_button(ui, icons::X, "Close the find bar").clicked() || escape);

        let next_from = |text: &str, at: usize| {
            let matches = typing::occurrences(text, &self.needle);
            matches.iter().find(|found| found.start >= at).or(matches.first()).cloned()
        };
        let select = |selection: Option<Range<usize>>| {
            Some(Typed { text: text.to_owned(), selection: selection? })
        };
        if all {
            let replace = |typed: Typed, found: &Range<usize>| {
                typing::replace(&typed.text, found.clone(), &self.replacement)
            };
            Some(matches.iter().rev().fold(select(Some(selection.clone()))?, replace))
        } else if one && current.is_some() {
            let typed = typing::replace(text, selection.clone(), &self.replacement);
            Some(Typed {
                selection: next_from(&typed.text, typed.selection.end).unwrap_or(typed.selection),
                text: typed.text,
            })
        } else if back {
            select(
                matches
                    .iter()
                    .rfind(|found| found.end <= selection.start)
                    .or(matches.last())
                    .cloned(),
            )
        } else if on || one || field.changed() {
            select(next_from(text, if field.changed() { selection.start } else { selection.end }))
        } else {
            None
        }
    }
}
