//! Nine cells.

use egui::{Rect, Stroke, Vec2, vec2};

use super::Surface;

pub const RULES: &[&str] = &[
    "Take turns to mark a free cell. The first player has the crosses.",
    "Three marks in a row, a column or a diagonal win. A full board is a draw.",
];

const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

pub fn draw(surface: &mut Surface<'_>, cells: [Option<usize>; 9]) -> &'static str {
    let (board, theme) = (surface.fitted(1.0, 420.0), surface.theme);
    let unit = board.width() / 3.0;
    let won = |line: &&[usize; 3]| {
        cells[line[0]].is_some() && line.iter().all(|&cell| cells[cell] == cells[line[0]])
    };
    for (cell, owner) in cells.into_iter().enumerate() {
        let corner = board.min + unit * vec2((cell % 3) as f32, (cell / 3) as f32);
        let rect = Rect::from_min_size(corner, Vec2::splat(unit)).shrink(3.0);
        let name =
            format!("Cell {cell}: {}", owner.map_or("free", |seat| ["a cross", "a nought"][seat]));
        let response = surface.spot(rect, &name, Some(cell.to_string()));
        let is_previewed =
            surface.allows(&cell.to_string()) && (response.hovered() || response.has_focus());
        let fill = match owner {
            Some(seat) if LINES.iter().filter(won).any(|line| line.contains(&cell)) => {
                theme.tint(theme.of_seat(seat), 0.35)
            }
            Some(seat) if surface.board.last == Some(cell.to_string()) => {
                theme.tint(theme.of_seat(seat), 0.12)
            }
            _ => theme.raised(),
        };
        let painter = surface.ui.painter();
        painter.rect_filled(rect, 10.0, fill);
        let Some(seat) = owner.or(surface.mover.filter(|_| is_previewed)) else {
            surface.text(rect.min + vec2(11.0, 12.0), cell, 11.0, theme.muted());
            continue;
        };
        let stroke = Stroke::new(
            0.07 * unit,
            theme.of_seat(seat).gamma_multiply(if owner.is_some() { 1.0 } else { 0.35 }),
        );
        if seat == 0 {
            for arm in [vec2(1.0, 1.0), vec2(1.0, -1.0)].map(|arm| 0.23 * unit * arm) {
                painter.line_segment([rect.center() - arm, rect.center() + arm], stroke);
            }
        } else {
            painter.circle_stroke(rect.center(), 0.22 * unit, stroke);
        }
    }
    "click a free cell"
}
