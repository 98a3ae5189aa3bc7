//! The end screen.

use egui::{Align, Button, Layout, Rect, RichText, Sense, Stroke, Ui, UiBuilder, vec2};

use super::{Table, TableFrame};
use crate::editor::action::Command;
use crate::editor::look::icons;
use crate::editor::ui::Cx;
use crate::editor::ui::widgets::{icon_button, primary};
use crate::text::words::count;

impl Table {
    pub(super) fn ending(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        scene: &TableFrame<'_>,
        area: Rect,
        winner: Option<usize>,
    ) {
        let live = &cx.editor.live;
        let theme = cx.theme;
        ui.painter().rect_filled(area, 8.0, theme.felt().gamma_multiply(0.7));
        let sheet = Rect::from_center_size(
            area.center(),
            vec2(290.0, if cx.editor.story.is_some() { 156.0 } else { 222.0 }),
        );
        ui.interact(sheet, ui.scope_id().with("ending"), Sense::CLICK).accessible_name("Result");
        ui.painter().rect(
            sheet,
            12.0,
            theme.raised(),
            Stroke::new(1.0, theme.amber()),
            egui::StrokeKind::Inside,
        );
        let corner =
            UiBuilder::new().max_rect(sheet.shrink(6.0)).layout(Layout::right_to_left(Align::Min));
        if icon_button(&mut ui.new_child(corner), icons::X, "Look at the final position").clicked()
        {
            self.dismissed = Some(live.games);
        }
        let seats = winner.map_or(vec![(0, -36.0), (1, 36.0)], |seat| vec![(seat, 0.0)]);
        for (seat, offset) in seats {
            self.avatar(cx, seat).paint(
                ui.painter(),
                sheet.center_top() + vec2(offset, 48.0),
                32.0,
                theme.of_seat(seat),
                theme,
            );
        }
        let below = sheet.shrink(14.0).with_min_y(sheet.top() + 88.0);
        let ui = &mut ui
            .new_child(UiBuilder::new().max_rect(below).layout(Layout::top_down(Align::Center)));
        let result = winner.map_or("A draw".to_owned(), |seat| format!("{} wins", live.name(seat)));
        ui.add(egui::Label::new(RichText::new(result).size(22.0)).truncate());
        let health = match scene.frame.faces.iter().position(|face| face.has_conceded) {
            Some(seat) => Some(format!(", when {} conceded", live.name(seat))),
            None => winner
                .map(|seat| format!(", with {} health left", scene.table.investors[seat].health)),
        };
        ui.weak(format!(
            "After {}{}",
            count(scene.table.turn as usize, "turn"),
            health.unwrap_or_default()
        ));
        ui.add_space(8.0);
        // The story has its own way to go on, and has already saved the game.
        if cx.editor.story.is_some() {
            return;
        }
        ui.columns(2, |columns| {
            columns[0].vertical_centered_justified(|ui| {
                cx.command_button(ui, primary("Rematch", theme), Command::Rematch)
            });
            columns[1].vertical_centered_justified(|ui| {
                cx.command_button(ui, Button::new("Same deal again"), Command::Restart)
            });
        });
        let keep = Button::new(format!("{} Save the replay…", icons::FILM_STRIP));
        cx.command_button(ui, keep.frame_when_inactive(false), Command::SaveReplay);
    }
}
