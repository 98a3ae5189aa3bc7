//! A card's picture: an emblem before a backdrop. Both follow from its name, so a new card has art at once.

use std::f32::consts::PI;

use egui::{Align2, Color32, FontId, Painter, Rect, Shape, Stroke, Vec2, pos2, vec2};
use tickwright_arena::markets::CardView;

use super::emblems;
use crate::editor::look::theme::Theme;

pub fn font(size: f32) -> FontId {
    FontId::proportional(size.round().max(6.0))
}

/// Paints a card's picture. `across` places the emblem, from 0 at the left of the area to 1 at its right.
pub fn paint(painter: &Painter, area: Rect, across: f32, card: &CardView, theme: Theme) {
    let (colour, sector_icon) = theme.of_sector(card.sector);
    let seed = card
        .name
        .bytes()
        .fold(7_u32, |sum, letter| sum.wrapping_mul(31).wrapping_add(letter.into()));
    // Cards of one sector are alike in colour, but not the same.
    let second =
        [theme.teal(), theme.pink(), theme.amber(), theme.blue(), colour][seed as usize % 5];
    let sky = theme.tint(colour.lerp_to_gamma(second, 0.3), 0.24);
    let ground = theme.tint(colour, 0.42);
    painter.rect_filled(area, 3.0, sky);
    let backdrop =
        if card.is_event { rays } else { [skyline, hills, rings, dots][seed as usize / 5 % 4] };
    backdrop(&painter.with_clip_rect(area.shrink(0.5)), area, seed / 20, ground);

    // The size is rounded, since every distinct size takes room in the font atlas.
    let size = (area.height().min(area.width()) * 0.72 / 2.0).floor() * 2.0;
    let centre = area.lerp_inside(vec2(across, 0.55));
    painter.circle_filled(centre, size * 0.6, sky.gamma_multiply(0.85));
    let emblem = emblems::of(&card.name).unwrap_or(sector_icon);
    let ink = colour.lerp_to_gamma(theme.text(), 0.55);
    painter.text(centre, Align2::CENTER_CENTER, emblem, font(size), ink);
}

/// Gives a share from 0 to 1 for each step, which is always the same for one card.
fn share(seed: u32, step: u8) -> f32 {
    (seed.rotate_right(3 * u32::from(step)) % 8) as f32 / 7.0
}

fn skyline(painter: &Painter, area: Rect, seed: u32, colour: Color32) {
    const TOWERS: u8 = 8;
    let width = area.width() / f32::from(TOWERS);
    for tower in 0..TOWERS {
        let height = area.height() * (0.15 + 0.55 * share(seed, tower));
        let corner = pos2(area.left() + width * f32::from(tower) + 1.0, area.bottom() - height);
        painter.rect_filled(Rect::from_min_size(corner, vec2(width - 2.0, height)), 0.0, colour);
    }
}

fn hills(painter: &Painter, area: Rect, seed: u32, colour: Color32) {
    for hill in 0..3_u8 {
        let centre = pos2(area.left() + area.width() * f32::from(hill) / 2.0, area.bottom());
        let size = vec2(0.42, 0.25 + 0.35 * share(seed, hill)) * area.size();
        painter.add(Shape::ellipse_filled(centre, size, colour));
    }
}

fn rings(painter: &Painter, area: Rect, seed: u32, colour: Color32) {
    let centre = area.lerp_inside(vec2(share(seed, 0), share(seed, 1).round()));
    let step = area.size().length() / 7.0;
    for ring in 1..=7_u8 {
        painter.circle_stroke(centre, step * f32::from(ring), Stroke::new(step * 0.35, colour));
    }
}

fn dots(painter: &Painter, area: Rect, seed: u32, colour: Color32) {
    for dot in 0..10_u8 {
        let centre = area.lerp_inside(vec2(f32::from(dot) / 9.0, share(seed, dot)));
        painter.circle_filled(centre, area.width() * (0.03 + 0.05 * share(seed, dot + 2)), colour);
    }
}

/// Paints the backdrop of an event.
fn rays(painter: &Painter, area: Rect, seed: u32, colour: Color32) {
    let count = 7 + seed % 7;
    let tip = |step: u32| {
        area.center() + Vec2::angled(PI * step as f32 / count as f32) * area.size().length()
    };
    for ray in 0..count {
        let corners = vec![area.center(), tip(2 * ray), tip(2 * ray + 1)];
        painter.add(Shape::convex_polygon(corners, colour, Stroke::NONE));
    }
}
