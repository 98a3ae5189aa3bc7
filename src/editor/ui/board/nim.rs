//! A row of matches.

use egui::{Color32, Rect, Shape, vec2};

use super::Surface;

pub const RULES: &[&str] =
    &["Take turns to take one, two or three matches.", "Whoever takes the last match loses."];

const STICK: Color32 = Color32::from_rgb(0xd9, 0xb2, 0x76);
const HEAD: Color32 = Color32::from_rgb(0xd8, 0x45, 0x38);

pub fn draw(surface: &mut Surface<'_>, left: u8, all: u8) -> &'static str {
    let (row, theme) = (surface.fitted(2.0, 560.0), surface.theme);
    let unit = row.width() / f32::from(all.max(1));
    let takes = [1, 2, 3].map(|matches| (format!("Take {matches}"), matches.to_string()));
    let mut previewed = surface.buttons(&takes).map_or(0, |place| place as u8 + 1);
    let lane = |place: u8| {
        Rect::from_min_size(
            row.min + vec2(unit * f32::from(place), 0.16 * row.height()),
            vec2(unit, 0.6 * row.height()),
        )
    };
    for place in 0..left {
        let taken = (left - place).to_string();
        let response =
            surface.spot(lane(place), &format!("Match {}", place + 1), Some(taken.clone()));
        if response.hovered() && surface.allows(&taken) {
            previewed = left - place;
        }
    }
    for place in 0..all {
        let is_lifted = place < left && place.saturating_add(previewed) >= left;
        let (lane, strength) = (
            lane(place).translate(vec2(0.0, if is_lifted { -10.0 } else { 0.0 })),
            if place < left { 1.0 } else { 0.1 },
        );
        let painter = surface.ui.painter();
        painter.rect_filled(
            lane.shrink2(vec2(0.41 * unit, 6.0)),
            2.0,
            STICK.gamma_multiply(strength),
        );
        painter.add(Shape::ellipse_filled(
            lane.center_top() + vec2(0.0, 0.2 * unit),
            unit * vec2(0.16, 0.25),
            HEAD.gamma_multiply(strength),
        ));
    }
    surface.text(row.center_top() + vec2(0.0, 8.0), format!("{left} left"), 18.0, theme.text());
    "do not take the last"
}
