//! Where everything on the table goes, for any size of panel.

use std::collections::BTreeMap;

use egui::{Align2, Painter, Rect, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};
use tickwright_arena::markets::{CardView, Table};

use super::card::{self, Where};
use super::motion::{Piece, Placed};
use crate::editor::look::theme::Theme;

/// The table scrolls in a panel that is smaller than this.
const SMALLEST: Vec2 = vec2(380.0, 276.0);
/// The gap between cards. Their glows reach half way across it.
const GAP: f32 = 7.0;
/// The width of the narrowest card whose name can be read whole.
const READABLE: f32 = 60.0;

/// Gives the table all of a panel, and scroll bars if that is too small for it.
pub fn with_room(ui: &mut Ui, show: impl FnOnce(&mut Ui, Rect)) {
    egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        let area = Rect::from_min_size(ui.cursor().min, ui.available_size().floor().max(SMALLEST));
        show(ui, area);
        ui.advance_cursor_after_rect(area);
    });
}

/// Where each part of the table is on the screen. Its arrays are indexed by side: 0 is the bottom, and 1 the top.
pub struct Places {
    pub hands: [Rect; 2],
    pub boards: [Rect; 2],
    pub portraits: [Rect; 2],
    /// The strip between the two boards.
    pub middle: Rect,
}

/// A card, and where it lies.
pub struct PlacedCard<'a> {
    pub card: &'a CardView,
    pub seat: usize,
    pub on_board: bool,
    /// The card's index in its row.
    pub place: usize,
    pub rect: Rect,
}

impl PlacedCard<'_> {
    pub fn kind(&self) -> Where {
        if self.on_board { Where::Board } else { Where::Hand }
    }
}

impl Places {
    /// Places every card, with the seat `near` at the bottom.
    pub fn cards<'a>(&self, table: &'a Table, near: usize) -> impl Iterator<Item = PlacedCard<'a>> {
        table.investors.iter().enumerate().flat_map(move |(seat, investor)| {
            let rows = [(true, &investor.board, self.boards), (false, &investor.hand, self.hands)];
            rows.into_iter().flat_map(move |(on_board, cards, row)| {
                cards.iter().enumerate().map(move |(place, card)| PlacedCard {
                    card,
                    seat,
                    on_board,
                    place,
                    rect: slot(
                        row[usize::from(seat != near)].shrink(if on_board { 4.0 } else { 0.0 }),
                        place,
                        cards.len(),
                    ),
                })
            })
        })
    }

    /// Places everything that can move or show damage.
    pub fn pieces(&self, table: &Table, near: usize) -> BTreeMap<Piece, Placed> {
        let cards = self.cards(table, near).map(|PlacedCard { card, on_board, rect, .. }| {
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

    /// Divides the table up. A hand that lies face down needs little room, and leaves more for the rest.
    pub fn new(table: Rect, is_far_hand_shown: bool, has_buttons: bool) -> Self {
        let area = table.shrink(7.0);
        // In a tall, narrow panel the cards stop growing, and the table sits in the middle.
        let area = Rect::from_center_size(
            area.center(),
            vec2(area.width(), area.height().min(area.width() * 1.5)),
        );
        // A wide table has room for the market and the buttons in one row.
        let middle = match has_buttons {
            false => 32.0,
            true if area.width() > 660.0 => 38.0,
            true => 58.0,
        };
        let unit = (area.height() - middle - 2.0 * GAP) / 100.0;
        let [far_hand, board, near_hand] =
            if is_far_hand_shown { [24.0, 22.0, 32.0] } else { [8.0, 26.0, 40.0] };
        let mut top = area.top();
        let mut band = |height: f32, gap: f32| {
            let band = Rect::from_min_size(pos2(area.left(), top), vec2(area.width(), height));
            top += height + gap;
            band
        };
        let their_hand = band(far_hand * unit, GAP);
        let their_side = band(board * unit, 0.0);
        let middle = band(middle, 0.0);
        let our_side = band(board * unit, GAP);
        let our_hand = band(near_hand * unit, 0.0);
        let portrait = (area.width() * 0.2).clamp(116.0, 190.0);
        let sides = [our_side, their_side];
        Self {
            hands: [our_hand, their_hand],
            boards: sides.map(|side| side.with_min_x(side.left() + portrait + 4.0)),
            portraits: sides.map(|side| side.with_max_x(side.left() + portrait)),
            middle,
        }
    }

    /// Marks out each board in its owner's colour, so that what is in play cannot be taken for a hand.
    pub fn paint_boards(&self, painter: &Painter, table: &Table, near: usize, theme: Theme) {
        for (seat, investor) in table.investors.iter().enumerate() {
            let board = self.boards[usize::from(seat != near)];
            let colour = theme.of_seat(seat);
            let outline = Stroke::new(1.0, theme.felt().lerp_to_gamma(colour, 0.4));
            painter.rect(
                board,
                8.0,
                theme.felt().lerp_to_gamma(colour, 0.12),
                outline,
                StrokeKind::Inside,
            );
            if investor.board.is_empty() {
                painter.text(
                    board.center(),
                    Align2::CENTER_CENTER,
                    "No companies in play",
                    card::font(12.0),
                    theme.muted(),
                );
            }
        }
    }
}

/// Gives the place of one of `count` cards. Short of room they narrow, and then take two lines. They never overlap.
fn slot(row: Rect, index: usize, count: usize) -> Rect {
    let width_for = |abreast: usize| (row.width() + GAP) / abreast.max(1) as f32 - GAP;
    let lines = if width_for(count) < READABLE && row.height() >= 100.0 { 2 } else { 1 };
    let abreast = count.div_ceil(lines);
    let height = (row.height() + GAP) / lines as f32 - GAP;
    // A low card is made wider than usual, to keep room for its words.
    let widest =
        if height < 40.0 { height } else { (height * card::ASPECT).max(104.0).min(height * 1.5) };
    let width = width_for(abreast).min(widest);
    let size = vec2(width, height.min(width * 2.0));
    let line = index / abreast;
    let in_line = abreast.min(count - line * abreast);
    let across = (index % abreast) as f32 - (in_line - 1) as f32 / 2.0;
    let down = line as f32 - (lines - 1) as f32 / 2.0;
    Rect::from_center_size(row.center() + vec2(across, down) * (size + Vec2::splat(GAP)), size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cards_stay_in_their_rows_and_apart_at_every_size() {
        for size in [
            SMALLEST,
            vec2(500.0, 400.0),
            vec2(420.0, 900.0),
            vec2(1900.0, 320.0),
            vec2(1900.0, 1000.0),
        ] {
            for is_shown in [false, true] {
                let places =
                    Places::new(Rect::from_min_size(egui::Pos2::ZERO, size), is_shown, true);
                for row in places.hands.into_iter().chain(places.boards) {
                    for count in 1..=10 {
                        let slots: Vec<_> =
                            (0..count).map(|index| slot(row, index, count)).collect();
                        for (index, rect) in slots.iter().enumerate() {
                            assert!(row.expand(0.1).contains_rect(*rect), "{size} {count}");
                            assert!(
                                slots[..index].iter().all(|other| !other.intersects(*rect)),
                                "{size} {count}"
                            );
                        }
                    }
                }
            }
        }
    }
}
