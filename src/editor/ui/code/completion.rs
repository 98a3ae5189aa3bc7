//! The list of names that could finish the word being typed.

use egui::{Key, Modifiers, Pos2, Sense, Ui};

use super::draft::Draft;
use crate::editor::look::theme::Theme;
use crate::editor::model::typing::{self, Typed};
use crate::editor::ui::widgets::{ListRow, prose};
use crate::text::lua::Completion;

const MOST_SHOWN: usize = 8;

#[derive(Default)]
pub struct CompletionList {
    completion: Completion,
    selected: usize,
}

impl CompletionList {
    pub fn new(completion: Completion) -> Self {
        Self { completion, selected: 0 }
    }

    /// Whether the list still applies to the draft.
    pub fn is_open(&self, draft: &Draft) -> bool {
        let end = self.completion.span.end;
        !self.completion.suggestions.is_empty() && draft.selection() == (end..end)
    }

    /// Takes the list's keys before the text field does, and says whether a name was chosen.
    pub fn take_keys(&mut self, ui: &Ui, draft: &mut Draft) -> bool {
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let count = self.completion.suggestions.len();
        self.selected = (self.selected + count + usize::from(pressed(Key::ArrowDown))
            - usize::from(pressed(Key::ArrowUp)))
            % count;
        if pressed(Key::Escape) {
            *self = Self::default();
            return false;
        }
        let is_chosen = pressed(Key::Tab) || pressed(Key::Enter);
        if is_chosen {
            self.accept(draft, self.selected);
        }
        is_chosen
    }

    fn accept(&mut self, draft: &mut Draft, chosen: usize) {
        let Completion { span, suggestions } = std::mem::take(self).completion;
        let (before, after) = &suggestions[chosen].writes;
        let caret = span.start + before.len();
        draft.edit(|text, _| Typed {
            selection: caret..caret,
            ..typing::replace(text, span, &format!("{before}{after}"))
        });
    }

    /// Shows the list, and says whether a name was clicked.
    pub fn ui(&mut self, ui: &Ui, theme: Theme, draft: &mut Draft, at: Pos2) -> bool {
        let suggestions = &self.completion.suggestions;
        let first = (self.selected + 1).saturating_sub(MOST_SHOWN);
        let mut clicked = None;
        let area = egui::Area::new(ui.scope_id().with("completion"))
            .order(egui::Order::Foreground)
            .fixed_pos(at);
        area.show(ui.ctx(), |ui| {
            egui::Frame::popup(ui.style()).show(ui, |ui| {
                ui.set_width(320.0);
                ui.spacing_mut().item_spacing.y = 0.0;
                for (place, suggestion) in
                    suggestions.iter().enumerate().skip(first).take(MOST_SHOWN)
                {
                    let (name, rest) = suggestion.usage.split_at(suggestion.name.len());
                    let row = ListRow {
                        icon: (theme.teal(), ""),
                        title: name,
                        detail: rest.trim_start_matches(": "),
                        selected: place == self.selected,
                    };
                    if row.show(ui, theme, Sense::CLICK).is_pointer_button_down_on() {
                        clicked = Some(place);
                    }
                }
                if suggestions.len() > MOST_SHOWN {
                    ui.small(format!(" {} of {}", self.selected + 1, suggestions.len()));
                }
                let doc = &suggestions[self.selected].doc;
                if !doc.is_empty() {
                    ui.separator();
                    ui.label(prose(doc, 12.5, theme.muted()));
                }
            })
        });
        clicked.map(|chosen| self.accept(draft, chosen)).is_some()
    }
}
