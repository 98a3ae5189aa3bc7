//! Where everything on the table goes, for any size of panel.

use egui::{Rect, pos2, vec2};

use super::card::ASPECT;

/// Sides are 0 for the bottom and 1 for the top.
pub struct Places {
    pub hands: [Rect; 2],
    pub boards: [Rect; 2],
    pub portraits: [Rect; 2],
    /// The strip between the two boards.
    pub middle: Rect,
}

impl Places {
    pub fn new(table: Rect) -> Self {
        let area = table.shrink(8.0);
        // In a tall, narrow panel the cards stop growing, and the table sits in the middle.
        let area = Rect::from_center_size(
            area.center(),
            vec2(area.width(), area.height().min(area.width() * 1.25)),
        );
        // A wide table has room for the market and the buttons in one row.
        let middle = if area.width() > 660.0 { 38.0 } else { 62.0 };
        let unit = (area.height() - middle - 16.0).max(40.0) / 100.0;
        let mut top = area.top();
        let mut band = |height: f32, gap: f32| {
            top += height + gap;
            Rect::from_min_size(pos2(area.left(), top - height - gap), vec2(area.width(), height))
        };
        let (their_hand, their_board) = (band(23.0 * unit, 8.0), band(24.0 * unit, 0.0));
        let (middle, our_board, our_hand) =
            (band(middle, 0.0), band(24.0 * unit, 8.0), band(29.0 * unit, 0.0));
        let portrait = (area.width() * 0.27).min(23.0 * unit * 1.9).clamp(116.0, 200.0);
        let [ours, theirs] =
            [our_hand, their_hand].map(|band| band.split_left_right_at_x(band.left() + portrait));
        let beside = |hand: Rect| hand.with_min_x(hand.left() + 8.0);
        Self {
            hands: [beside(ours.1), beside(theirs.1)],
            boards: [our_board, their_board],
            portraits: [ours.0, theirs.0],
            middle,
        }
    }
}

/// The place of one of `count` cards in a row. Short of room they shrink, and only then overlap.
pub fn slot(row: Rect, index: usize, count: usize) -> Rect {
    let fitting = (row.width() / count.max(1) as f32 - 5.0) / ASPECT;
    let height = fitting.max(row.height().min(58.0)).min(row.height());
    let (size, row) =
        (vec2(height * ASPECT, height), row.shrink2(vec2(0.0, (row.height() - height) / 2.0)));
    let gaps = count.saturating_sub(1) as f32;
    let step = (size.x + 6.0).min((row.width() - size.x) / gaps.max(1.0));
    Rect::from_min_size(
        pos2(row.center().x - (size.x + step * gaps) / 2.0 + step * index as f32, row.top()),
        size,
    )
}
