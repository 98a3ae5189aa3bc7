//! A die, and each player's way to the goal.

use egui::{Color32, Rect, Vec2, vec2};

use super::Surface;

pub const RULES: &[&str] = &[
    "Roll the die as often as you dare. Each roll adds to the points at stake, but a 1 loses them all and ends your turn.",
    "Hold to bank what is at stake, and pass the die.",
    "The first to reach 100, counting what is at stake, wins.",
];

/// By the number shown: a bit for each place of a three-by-three grid.
const PIPS: [u16; 7] = [0, 0o020, 0o104, 0o124, 0o505, 0o525, 0o555];

pub fn draw(surface: &mut Surface<'_>, stake: u8, goal: u8) -> &'static str {
    let (area, theme) = (surface.area, surface.theme);
    for (seat, top) in [(1 - surface.near, area.top() + 6.0), (surface.near, area.bottom() - 16.0)]
    {
        let track =
            Rect::from_min_size(egui::pos2(area.left() + 4.0, top), vec2(area.width() - 8.0, 10.0));
        let (score, colour) = (surface.board.scores[seat] as f32, theme.of_seat(seat));
        let at_stake = if surface.mover == Some(seat) { f32::from(stake) } else { 0.0 };
        for (points, fill) in [
            (goal.into(), theme.control()),
            (score + at_stake, colour.gamma_multiply(0.4)),
            (score, colour),
        ] {
            let width = track.width() * (points / f32::from(goal)).min(1.0);
            surface.ui.painter().rect_filled(track.with_max_x(track.left() + width), 5.0, fill);
        }
        surface.spot(track, &format!("{score} of {goal} banked"), None);
    }
    surface.area = area.shrink2(vec2(0.0, 24.0));
    surface
        .buttons(&[("Roll".to_owned(), "roll".to_owned()), ("Hold".to_owned(), "hold".to_owned())]);
    let side = (surface.area.height() - 110.0).clamp(36.0, 130.0);
    let die = Rect::from_center_size(surface.area.center() - vec2(0.0, 36.0), Vec2::splat(side));
    let shown = surface
        .board
        .last
        .as_ref()
        .and_then(|last| last.parse::<usize>().ok())
        .filter(|&pips| pips < PIPS.len());
    surface.spot(
        die,
        &shown.map_or("The die".to_owned(), |pips| format!("The die shows {pips}")),
        Some("roll".to_owned()),
    );
    let painter = surface.ui.painter();
    painter.rect_filled(
        die,
        0.18 * side,
        Color32::from_gray(245).gamma_multiply(if shown.is_some() { 1.0 } else { 0.35 }),
    );
    let ink =
        if shown == Some(1) { Color32::from_rgb(0xd8, 0x45, 0x38) } else { Color32::from_gray(30) };
    for place in (0..9).filter(|place| PIPS[shown.unwrap_or(0)] >> place & 1 == 1) {
        painter.circle_filled(
            die.center() + 0.26 * side * vec2((place % 3 - 1) as f32, (place / 3 - 1) as f32),
            0.085 * side,
            ink,
        );
    }
    surface.text(
        die.center_bottom() + vec2(0.0, 24.0),
        format!("{stake} at stake"),
        19.0,
        theme.text(),
    );
    if stake == 0 { "roll the die" } else { "roll again, or hold" }
}
