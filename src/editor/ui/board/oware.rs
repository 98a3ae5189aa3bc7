//! Two rows of six houses. Each player sows from their own left to their own right.

use egui::{Color32, Rect, Stroke, Vec2, vec2};

use super::Surface;
use crate::words::count;

pub const RULES: &[&str] = &[
    "You own the nearer row. Pick up all the seeds of one of your houses, and sow them one to a house, anticlockwise. The house that they came from is always skipped.",
    "If the last seed makes 2 or 3 in your rival's row, you capture that house, and the unbroken run of 2s and 3s before it in that row.",
    "A capture that would leave your rival with nothing captures nothing. A rival who has no seeds must be given some, if you can.",
    "The game ends when someone has more than 24, when the mover has no move, or when a position comes round again. Then each player collects their own row, and the higher score wins.",
];

/// A board has the same colours in either theme.
const WOOD: Color32 = Color32::from_rgb(0x6e, 0x47, 0x2b);
const HOLLOW: Color32 = Color32::from_rgb(0x3d, 0x26, 0x17);
const SEEDS: [Color32; 3] = [
    Color32::from_rgb(0xe9, 0xdd, 0xb9),
    Color32::from_rgb(0xc4, 0xcf, 0xa4),
    Color32::from_rgb(0xd8, 0xbb, 0x8a),
];

pub fn draw(surface: &mut Surface<'_>, rows: [[u8; 6]; 2]) -> &'static str {
    let (board, theme, near) = (surface.fitted(6.3 / 3.3, 820.0), surface.theme, surface.near);
    let unit = board.width() / 6.3;
    surface.ui.painter().rect_filled(board.shrink2(vec2(0.0, 0.2 * unit)), 0.45 * unit, WOOD);
    let outward = |seat| if seat == near { 1.0 } else { -1.0 };
    let centre =
        |seat, house: usize| board.center() + outward(seat) * unit * vec2(house as f32 - 2.5, 0.56);
    let mut previewed = None;
    for (seat, house) in (0..12).map(|place| (place / 6, place % 6)) {
        let (seeds, centre, radius) = (rows[seat][house], centre(seat, house), 0.44 * unit);
        let notation = (surface.mover == Some(seat)).then(|| house.to_string());
        let is_lit = notation.as_ref().is_some_and(|notation| surface.allows(notation));
        let name = format!(
            "{} house {house}: {}",
            if seat == near { "Near" } else { "Far" },
            count(seeds.into(), "seed")
        );
        let response = surface.spot(
            Rect::from_center_size(centre, Vec2::splat(2.0 * radius)),
            &name,
            notation,
        );
        let was_sown =
            surface.mover == Some(1 - seat) && surface.board.last == Some(house.to_string());
        let outline = match () {
            () if is_lit && (response.hovered() || response.has_focus()) => {
                previewed = Some((6 * seat + house, seeds));
                Stroke::new(3.5, theme.green())
            }
            () if is_lit => Stroke::new(1.5, theme.green()),
            () if was_sown => Stroke::new(2.0, theme.of_seat(seat)),
            () => Stroke::NONE,
        };
        surface.ui.painter().circle(centre, radius, HOLLOW, outline);
        // As a sunflower packs them.
        let spacing = radius * 0.74 / f32::from(seeds.max(11)).sqrt();
        for seed in 0..seeds {
            let place = centre
                + Vec2::angled(2.4 * f32::from(seed) + house as f32)
                    * spacing
                    * (f32::from(seed) + 0.5).sqrt();
            surface.ui.painter().circle_filled(place, 0.72 * spacing, SEEDS[usize::from(seed) % 3]);
        }
        surface.text(centre + vec2(0.0, outward(seat) * 0.66 * unit), seeds, 0.25 * unit, SEEDS[0]);
        surface.text(
            centre + vec2(0.0, outward(seat) * (0.89 * unit + 9.0)),
            house,
            11.0,
            theme.muted(),
        );
    }
    if let Some((start, seeds)) = previewed {
        let last = (start + 1 + (usize::from(seeds) + 10) % 11) % 12;
        surface.ui.painter().circle_stroke(
            centre(last / 6, last % 6),
            0.44 * unit,
            Stroke::new(2.5, theme.amber()),
        );
    }
    "click a lit house"
}
