//! What lies over any world's picture: the watched agent's drawings, and the picking of a place.

use egui::emath::TSTransform;
use egui::{Align2, CursorIcon, FontId, Rect, Sense, Stroke, Ui, pos2, vec2};
use tickwright_runtime::Drawing;

use super::Cx;
use crate::editor::action::Action;

/// Shows the overlay in `area`. `to_screen` maps the world's own coordinates to points in it.
pub(super) fn show(ui: &Ui, cx: &mut Cx<'_>, area: Rect, to_screen: TSTransform) {
    let painter = ui.painter_at(area);
    // A drawing may come from anyone's replay, so its numbers are kept within reason.
    let near = area.expand(1e4);
    let place = |&[x, y, _]: &[f64; 3]| near.clamp(to_screen * pos2(x as f32, y as f32));
    let stroke = |colour| Stroke::new(2.0, cx.theme.of_picture(colour));
    for drawing in cx.editor.live.frame().iter().flat_map(|frame| &frame.drawings) {
        match drawing {
            Drawing::Line { from, to, colour } => {
                painter.line_segment([place(from), place(to)], stroke(*colour));
            }
            Drawing::Circle { centre, radius, colour } => {
                let radius = (*radius as f32 * to_screen.scaling).clamp(1.0, 1e4);
                painter.circle_stroke(place(centre), radius, stroke(*colour));
            }
            Drawing::Text { at, text, colour } => {
                let font = FontId::proportional(12.5);
                painter.text(place(at), Align2::CENTER_CENTER, text, font, stroke(*colour).color);
            }
            _ => {}
        }
    }
    if cx.editor.pick.is_none() {
        return;
    }
    let response = ui
        .interact(area, ui.scope_id().with("pick"), Sense::click_and_drag())
        .accessible_name("Pick a place")
        .on_hover_cursor(CursorIcon::Crosshair);
    let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else { return };
    let point = to_screen.inverse() * pointer;
    let [x, y] = [point.x, point.y].map(|along| (f64::from(along) * 10.0).round() / 10.0);
    let font = FontId::proportional(12.5);
    painter.text(
        pointer + vec2(10.0, -6.0),
        Align2::LEFT_BOTTOM,
        format!("{x}, {y}"),
        font,
        cx.theme.text(),
    );
    if response.clicked() {
        cx.push(Action::Picked([x, y]));
    }
}
