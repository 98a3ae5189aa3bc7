//! Type to narrow a list, and press Enter: quick-add, the command palette and finding.

use egui::{Key, Sense, Ui};

use super::{Reply, pressed, text_field};
use crate::editor::action::{Choice, Find};
use crate::editor::look::theme::Theme;
use crate::editor::state::Editor;
use crate::editor::ui::widgets::{ListRow, explain_disabled, prose};

pub struct Picker {
    title: String,
    query: String,
    find: Find,
    /// The choices that match the query as it stands. This is `None` before the first frame.
    found: Option<Vec<Choice>>,
    selected: usize,
}

impl Picker {
    pub(super) fn new(title: String, find: Find) -> Self {
        Self { title, query: String::new(), find, found: None, selected: 0 }
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, editor: Option<&Editor>, theme: Theme) -> Reply {
        let height = (14.0 * ListRow::HEIGHT).min(super::room_for_body(ui) - 40.0);
        ui.heading(&self.title);
        let [entered, up, down] =
            [Key::Enter, Key::ArrowUp, Key::ArrowDown].map(|key| pressed(ui, key));
        // A panel that comes to the front meanwhile, as when a replay opens, must not take what is being typed.
        ui.memory_mut(|memory| memory.request_focus(super::field_id("Search")));
        let typed = text_field(ui, &mut self.query, "Search", self.found.is_none()).changed();
        if typed {
            self.found = None;
            self.selected = 0;
        }
        let found = self.found.get_or_insert_with(|| (self.find)(editor, &self.query));
        self.selected = (self.selected + usize::from(down))
            .saturating_sub(usize::from(up))
            .min(found.len().saturating_sub(1));
        let mut chosen = found.get(self.selected).filter(|_| entered);
        egui::ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for (place, choice) in found.iter().enumerate() {
                    let icon =
                        choice.kind.map_or((theme.muted(), ""), |kind| theme.of_kind(Some(kind)));
                    let row = ListRow {
                        icon,
                        title: &choice.title,
                        detail: &choice.detail.replace('`', ""),
                        selected: place == self.selected,
                    };
                    let response = explain_disabled(
                        ui.add_enabled_ui(choice.obstacle.is_none(), |ui| {
                            row.show(ui, theme, Sense::CLICK)
                        })
                        .inner,
                        choice.obstacle,
                    );
                    if row.selected && (up || down || typed) {
                        response.scroll_to_me(None);
                    }
                    chosen = chosen.or(response.clicked().then_some(choice));
                }
                if found.is_empty() {
                    ui.weak(if self.query.is_empty() {
                        "Nothing yet."
                    } else {
                        "Nothing matches."
                    });
                }
            });
        if let Some(choice) = found.get(self.selected).filter(|choice| choice.kind.is_some()) {
            ui.separator();
            ui.label(prose(&choice.detail, 13.5, theme.muted()));
        }
        chosen.map_or(Reply::Open, |choice| choice.action.clone().into())
    }
}
