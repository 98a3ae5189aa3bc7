//! Where everything on the table goes, for any size of panel.

use egui::{Rect, pos2, vec2};

use tickwright_arena::markets::{CardView, Table};

use super::card::ASPECT;
use super::motion::{Piece, Placed};
use std::collections::BTreeMap;

/// Sides are 0 for the bottom and 1 for the top.
pub struct Places {
    pub hands: [Rect; 2],
    pub boards: [Rect; 2],
    pub portraits: [Rect; 2],
    /// The strip between the two boards.
    pub middle: Rect,
}

/// A card, and where it lies.
pub struct Laid<'a> {
    pub card: &'a CardView,
    pub seat: usize,
    pub on_board: bool,
    /// In its row.
    pub place: usize,
    pub rect: Rect,
}

impl Places {
    /// With the seat `near` at the bottom.
    pub fn cards<'a>(&self, table: &'a Table, near: usize) -> impl Iterator<Item = Laid<'a>> {
        table.investors.iter().enumerate().flat_map(move |(seat, investor)| {
            let rows = [(true, &investor.board, self.boards), (false, &investor.hand, self.hands)];
            rows.into_iter().flat_map(move |(on_board, cards, row)| {
                cards.iter().enumerate().map(move |(place, card)| Laid {
                    card,
                    seat,
                    on_board,
                    place,
                    rect: slot(row[usize::from(seat != near)], place, cards.len()),
                })
            })
        })
    }

    /// All that can move, or show damage.
    pub fn pieces(&self, table: &Table, near: usize) -> BTreeMap<Piece, Placed> {
        let cards = self.cards(table, near).map(|Laid { card, on_board, rect, .. }| {
            (
                Piece::Card(card.id),
                Placed { rect, health: card.health, card: Some(card.clone()), on_board },
            )
        });
        let investors = table.investors.iter().enumerate().map(|(seat, investor)| {
            let rect = self.portraits[usize::from(seat != near)];
            (
                Piece::Investor(seat),
                Placed { rect, health: investor.health, card: None, on_board: true },
            )
        });
        cards.chain(investors).collect()
    }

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
        let their_hand = band(23.0 * unit, 8.0);
        let their_board = band(24.0 * unit, 0.0);
        let middle = band(middle, 0.0);
        let our_board = band(24.0 * unit, 8.0);
        let our_hand = band(29.0 * unit, 0.0);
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
fn slot(row: Rect, index: usize, count: usize) -> Rect {
    let fitting = (row.width() / count.max(1) as f32 - 5.0) / ASPECT;
    let height = fitting.max(row.height().min(58.0)).min(row.height());
    let size = vec2(height * ASPECT, height);
    let row = row.shrink2(vec2(0.0, (row.height() - height) / 2.0));
    let gaps = count.saturating_sub(1) as f32;
    let step = (size.x + 6.0).min((row.width() - size.x) / gaps.max(1.0));
    Rect::from_min_size(
        pos2(row.center().x - (size.x + step * gaps) / 2.0 + step * index as f32, row.top()),
        size,
    )
}
