//! A scrolling list of any length whose rows may wrap. Only the rows in view are laid out.

use egui::{Rect, Ui, vec2};

use super::ListRow;

#[derive(Default)]
pub struct LongList {
    /// Each row's height when it was last in view. One that never was is taken to have one line.
    heights: Vec<f32>,
    /// A row that is on its way into view. That can take some frames, as the rows before it find their heights.
    sought: Option<usize>,
}

impl LongList {
    /// Shows the rows in view. `wanted` is a row to bring into view. With `follows_end`, a list that is scrolled to its
    /// end stays there.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        count: usize,
        wanted: Option<usize>,
        follows_end: bool,
        mut row: impl FnMut(&mut Ui, usize),
    ) {
        self.heights.resize(count, ListRow::HEIGHT);
        self.sought = wanted.or(self.sought).filter(|&row| row < count);
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = egui::ScrollArea::vertical()
            .auto_shrink(false)
            .animated(false)
            .stick_to_bottom(follows_end);
        area.show_viewport(ui, |ui, viewport| {
            let origin = ui.cursor().min;
            let mut top = 0.0;
            let mut skipped = 0.0;
            for (place, height) in self.heights.iter_mut().enumerate() {
                if top + *height < viewport.top() || top > viewport.bottom() {
                    skipped += *height;
                } else {
                    ui.add_space(std::mem::take(&mut skipped));
                    *height = ui.push_id(place, |ui| row(ui, place)).response.rect.height();
                }
                if self.sought == Some(place) {
                    let first_line =
                        Rect::from_min_size(origin + vec2(0.0, top), vec2(1.0, ListRow::HEIGHT));
                    let has_no_room = viewport.height() < 2.0 * ListRow::HEIGHT;
                    if has_no_room
                        || viewport.top() <= top + 1.0
                            && top + ListRow::HEIGHT <= viewport.bottom() + 1.0
                    {
                        self.sought = None;
                    } else {
                        ui.scroll_to_rect(first_line, Some(egui::Align::Center));
                    }
                }
                top += *height;
            }
            ui.add_space(skipped);
        });
    }
}
