//! The selectable row that the lists of files, nodes and problems are made of.

use egui::{Color32, FontId, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use super::{fitted, prose};
use crate::editor::look::theme::Theme;

/// One line of a list: an icon, a title, and fainter words after it.
pub struct ListRow<'a> {
    pub icon: (Color32, &'a str),
    pub title: &'a str,
    pub detail: &'a str,
    pub selected: bool,
}

impl ListRow<'_> {
    pub const HEIGHT: f32 = 22.0;

    pub fn show(&self, ui: &mut Ui, theme: Theme, sense: Sense) -> Response {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), Self::HEIGHT), sense);
        response.widget_info(|| {
            WidgetInfo::selected(Role::Button, ui.is_enabled(), self.selected, self.title)
        });
        if !ui.is_rect_visible(rect) {
            return response;
        }
        let painter = ui.painter();
        self.background(ui, theme, &response);
        let mut left = rect.left() + 5.0;
        for (text, size, colour, gap) in [
            (self.icon.1, 14.0, self.icon.0, 6.0),
            (self.title, 13.5, theme.text(), 10.0),
            (self.detail, 12.0, theme.muted(), 0.0),
        ] {
            if !text.is_empty() && rect.right() - left > 24.0 {
                let galley = fitted(
                    painter,
                    &text.replace('`', ""),
                    size,
                    colour,
                    rect.right() - left - 4.0,
                    1,
                );
                let place = pos2(left, rect.center().y - galley.size().y / 2.0);
                left += galley.size().x + gap;
                painter.galley(place, galley, colour);
            }
        }
        response
    }

    /// Shows all of its words, on as many lines as they need.
    pub fn show_wrapped(&self, ui: &mut Ui, theme: Theme, sense: Sense) -> Response {
        const ICON: f32 = 25.0;
        let mut words = prose(self.title, 13.5, theme.text());
        words.append(
            self.detail,
            10.0,
            egui::TextFormat::simple(FontId::proportional(12.0), theme.muted()),
        );
        words.wrap.max_width = ui.available_width() - ICON;
        let words = ui.painter().layout_job(words);
        let height = (words.size().y + 6.0).max(Self::HEIGHT);
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), sense);
        response.widget_info(|| {
            WidgetInfo::selected(Role::Button, true, self.selected, self.title.replace('`', ""))
        });
        self.background(ui, theme, &response);
        let (colour, icon) = self.icon;
        let centre = rect.min + vec2(ICON, Self::HEIGHT) / 2.0;
        ui.painter().text(
            centre,
            egui::Align2::CENTER_CENTER,
            icon,
            FontId::proportional(14.0),
            colour,
        );
        ui.painter().galley(rect.min + vec2(ICON, 3.0), words, theme.text());
        response
    }

    fn background(&self, ui: &Ui, theme: Theme, response: &Response) {
        if self.selected {
            ui.painter().rect_filled(response.rect, 4.0, ui.visuals().selection.bg_fill);
        } else if response.hovered() || response.has_focus() {
            ui.painter().rect_filled(response.rect, 4.0, theme.hover());
        }
    }
}
