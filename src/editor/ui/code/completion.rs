//! The list of names that could finish the word being typed.

use std::ops::Range;

use egui::{Key, Modifiers, Pos2, Sense, Ui};

use crate::editor::look::theme::Theme;
use crate::editor::model::typing::{self, Typed};
use crate::editor::model::vocabulary::Suggestion;
use crate::editor::ui::widgets::ListRow;

const MOST_SHOWN: usize = 8;

#[derive(Default)]
pub struct Completion {
    /// The part of the word that has been typed.
    word: Range<usize>,
    suggestions: Vec<Suggestion>,
    selected: usize,
}

impl Completion {
    pub fn new((word, suggestions): (Range<usize>, Vec<Suggestion>)) -> Self {
        Self { word, suggestions, selected: 0 }
    }

    /// Whether it still applies.
    pub fn is_open(&self, selection: &Range<usize>) -> bool {
        !self.suggestions.is_empty() && *selection == (self.word.end..self.word.end)
    }

    /// Takes its keys before the text does.
    pub fn keys(&mut self, ui: &Ui, text: &str) -> Option<Typed> {
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let count = self.suggestions.len();
        self.selected = (self.selected + count + usize::from(pressed(Key::ArrowDown))
            - usize::from(pressed(Key::ArrowUp)))
            % count;
        if pressed(Key::Escape) {
            self.suggestions.clear();
        }
        (!self.suggestions.is_empty() && (pressed(Key::Tab) || pressed(Key::Enter)))
            .then(|| self.accept(text, self.selected))
    }

    fn accept(&mut self, text: &str, chosen: usize) -> Typed {
        typing::replace(
            text,
            self.word.clone(),
            &std::mem::take(&mut self.suggestions)[chosen].name,
        )
    }

    pub fn ui(&mut self, ui: &Ui, theme: Theme, text: &str, at: Pos2) -> Option<Typed> {
        let first = (self.selected + 1).saturating_sub(MOST_SHOWN);
        let shown = egui::Area::new(ui.scope_id().with("completion"))
            .order(egui::Order::Foreground)
            .fixed_pos(at)
            .show(ui.ctx(), |ui| {
                egui::Frame::popup(ui.style()).show(ui, |ui| {
                    ui.set_width(300.0);
                    ui.spacing_mut().item_spacing.y = 0.0;
                    let rows =
                        self.suggestions.iter().enumerate().skip(first).take(MOST_SHOWN).filter(
                            |(place, suggestion)| {
                                let row = ListRow {
                                    icon: (theme.teal(), ""),
                                    title: &suggestion.usage,
                                    detail: "",
                                    selected: *place == self.selected,
                                };
                                row.show(ui, theme, Sense::CLICK).is_pointer_button_down_on()
                            },
                        );
                    let clicked = rows.last().map(|(place, _)| place);
                    let doc = &self.suggestions[self.selected].doc;
                    if !doc.is_empty() {
                        ui.separator();
                        ui.weak(doc);
                    }
                    clicked
                })
            });
        shown.inner.inner.map(|chosen| self.accept(text, chosen))
    }
}
