//! The short animations between one position and the next: cards glide, lunge, show damage and fade.

use std::collections::BTreeMap;

use egui::{Align2, Painter, Rect, vec2};
use tickwright_arena::markets::{CardView, Move};

use super::card;
use crate::editor::look::theme::Theme;

/// How long a move's animation takes at normal speed.
const SECONDS: f64 = 0.8;

/// Something on the table that has a place and health.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Piece {
    Card(u16),
    /// The investor in this seat.
    Investor(usize),
}

#[derive(Clone)]
pub struct Placed {
    pub rect: Rect,
    pub health: i32,
    /// The card is kept so that it can still be drawn while it leaves the table.
    pub card: Option<CardView>,
    pub on_board: bool,
}

#[derive(Default)]
pub struct Motion {
    /// The game and the move that `now` shows.
    position: (u64, usize),
    before: BTreeMap<Piece, Placed>,
    now: BTreeMap<Piece, Placed>,
    lunge: Option<(Piece, Piece)>,
    /// The card just bought.
    bought: Option<Piece>,
    began: f64,
    /// How far the animation has got, from 0 to 1.
    progress: f32,
}

impl Motion {
    /// Advances the animation, and says whether anything is moving. `last` is the move that led here, and the seat that
    /// it was made against.
    pub fn update(
        &mut self,
        position: (u64, usize),
        placed: BTreeMap<Piece, Placed>,
        last: (Option<Move>, usize),
        time: f64,
        speed: f32,
    ) -> bool {
        let earlier = std::mem::replace(&mut self.now, placed);
        if position != self.position {
            self.before = if position.0 == self.position.0 && position.1 > self.position.1 {
                earlier
            } else {
                BTreeMap::new()
            };
            self.lunge = match last {
                (Some(Move::Attack { attacker, target }), rival) => Some((
                    Piece::Card(attacker),
                    target.map_or(Piece::Investor(rival), Piece::Card),
                )),
                _ => None,
            };
            self.bought = if let Some(Move::Buy { card, .. }) = last.0 {
                Some(Piece::Card(card))
            } else {
                None
            };
            self.position = position;
            self.began = time;
        }
        self.progress = if self.before.is_empty() {
            1.0
        } else {
            ((time - self.began) * f64::from(speed) / SECONDS).min(1.0) as f32
        };
        self.progress < 1.0
    }

    /// Gives where a piece is at this moment, on its way to `rect`.
    pub fn rect(&self, piece: Piece, rect: Rect) -> Rect {
        // In a fight the cards hold their places until the blow has landed.
        let settling =
            if self.lunge.is_some() { self.progress * 2.0 - 1.0 } else { self.progress * 2.0 };
        let from =
            self.before.get(&piece).map_or(rect.scale_from_center(0.3), |before| before.rect);
        let rect =
            from.lerp_towards(&rect, egui::emath::easing::cubic_out(settling.clamp(0.0, 1.0)));
        match self
            .lunge
            .filter(|&(attacker, _)| attacker == piece)
            .and_then(|(_, target)| self.before.get(&target))
        {
            Some(target) => rect.translate(
                (target.rect.center() - rect.center())
                    * 0.75
                    * (1.0 - (self.progress * 4.0 - 1.0).abs()).max(0.0),
            ),
            None => rect,
        }
    }

    /// Draws the companies that are gone, an event as it is played, and each change of health.
    pub fn paint(&self, painter: &Painter, table: Rect, theme: Theme) {
        if self.progress >= 1.0 {
            return;
        }
        for (&piece, before) in &self.before {
            let mut painter = painter.clone();
            let now = self.now.get(&piece);
            painter.multiply_opacity((2.5 * (1.0 - self.progress)).min(1.0));
            if let (None, Some(company), true) = (now, &before.card, before.on_board) {
                card::face(
                    &painter,
                    self.rect(piece, before.rect.scale_from_center(0.7)),
                    company,
                    card::Where::Board,
                    theme,
                    Some(theme.red()),
                );
            }
            let change = if before.on_board && now.is_none_or(|now| now.on_board) {
                now.map_or(0, |now| now.health) - before.health
            } else {
                0
            };
            if change != 0 && self.progress > 0.2 {
                let at = before.rect.center() - vec2(0.0, 18.0 * self.progress);
                painter.circle_filled(
                    at,
                    17.0,
                    if change < 0 { theme.red() } else { theme.green() },
                );
                painter.text(
                    at,
                    Align2::CENTER_CENTER,
                    format!("{change:+}"),
                    card::font(19.0),
                    theme.canvas(),
                );
            }
        }
        let played = self
            .bought
            .filter(|piece| !self.now.contains_key(piece))
            .and_then(|piece| self.before.get(&piece));
        if let Some(Placed { rect, card: Some(card), .. }) = played {
            let height = (table.height() * 0.5).min(230.0);
            let shown = Rect::from_center_size(
                table.right_center() - vec2(height * 0.45, 0.0),
                vec2(height * card::ASPECT, height),
            );
            let mut painter = painter.clone();
            painter.multiply_opacity((8.0 * (1.0 - self.progress)).min(1.0));
            card::face(
                &painter,
                rect.lerp_towards(&shown, (self.progress * 6.0).min(1.0)),
                card,
                card::Where::Hand,
                theme,
                Some(theme.amber()),
            );
        }
    }
}
