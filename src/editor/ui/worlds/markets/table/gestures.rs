//! Plays a seat's thinking back: its hand points at cards, reads them, and picks them up and puts them back.

use egui::{Align2, Rect, Stroke, StrokeKind, Ui, vec2};
use tickwright_arena::markets::CardView;
use tickwright_arena::{GestureKind, Manner};

use super::card;
use super::places::PlacedCard;
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;

/// How long a card takes to rise, or to settle, in seconds.
const EASE: f64 = 0.18;

/// The hand of a seat that is thinking, in one frame.
pub struct Hand<'a> {
    /// The seat, and how long it has been thinking.
    thinker: Option<(usize, f64)>,
    /// What is being done to which card, and how far that has risen, from 0 to 1.
    gesture: Option<(GestureKind, u16, f32)>,
    /// Where that card is, and its face if that may be seen.
    held: Option<(Rect, Option<&'a CardView>)>,
}

impl<'a> Hand<'a> {
    /// Makes the hand from the seat that is thinking, its manner, and how many seconds it has thought for.
    pub fn at(pondering: Option<(usize, &Manner, f64)>) -> Self {
        let gesture = pondering.and_then(|(_, manner, time)| {
            let gesture = manner.gestures.iter().rfind(|gesture| gesture.at <= time)?;
            let end = gesture.at + gesture.seconds;
            // The last card that is picked up is the one that is played, and is not put back.
            let left = if end + EASE >= manner.seconds { EASE } else { end - time };
            (left > 0.0).then(|| {
                (gesture.kind, gesture.card, ((time - gesture.at).min(left) / EASE).min(1.0) as f32)
            })
        });
        Self { thinker: pondering.map(|(seat, _, time)| (seat, time)), gesture, held: None }
    }

    /// Gives where to draw a card that would lie at `rect` if the hand left it alone.
    pub fn moves(
        &mut self,
        placed: &PlacedCard<'a>,
        rect: Rect,
        table: Rect,
        is_face_up: bool,
    ) -> Rect {
        let Some((kind, _, risen)) = self.gesture.filter(|&(_, card, _)| card == placed.card.id)
        else {
            return rect;
        };
        let reach = rect.height() * risen * if kind == GestureKind::PickUp { 0.4 } else { 0.07 };
        let rect = rect
            .scale_from_center(1.0 + 0.08 * risen)
            .translate(vec2(0.0, reach * (table.center().y - rect.center().y).signum()));
        self.held = Some((rect, is_face_up.then_some(placed.card)));
        rect
    }

    /// Paints the hand, and must be called after the cards are painted. `portrait` gives a seat's place.
    pub fn paint(&self, ui: &Ui, table: Rect, portrait: impl Fn(usize) -> Rect, theme: Theme) {
        let Some((seat, time)) = self.thinker else { return };
        let painter = ui.painter();
        let colour = theme.of_seat(seat);
        ui.ctx().request_repaint_after(std::time::Duration::from_millis(30));
        let bubble =
            Rect::from_center_size(portrait(seat).right_top() + vec2(-20.0, 1.0), vec2(34.0, 16.0));
        painter.rect(bubble, 8.0, theme.raised(), Stroke::new(1.0, colour), StrokeKind::Inside);
        for dot in 0..3_u8 {
            let is_lit = (time * 3.0) as u64 % 3 == u64::from(dot);
            painter.circle_filled(
                bubble.center() + vec2(8.0 * (f32::from(dot) - 1.0), 0.0),
                2.4,
                if is_lit { colour } else { theme.line() },
            );
        }
        let Some(((kind, _, risen), (rect, face))) = self.gesture.zip(self.held) else { return };
        painter.rect_stroke(
            rect,
            6.0,
            Stroke::new(2.0, colour.gamma_multiply(risen)),
            StrokeKind::Outside,
        );
        if let Some(card) = face.filter(|_| kind == GestureKind::Read) {
            let size = vec2(card::ASPECT, 1.0)
                * (table.height() * 0.45).clamp(rect.height(), rect.height().max(200.0));
            let large =
                Rect::from_center_size(table.shrink2(size / 2.0).clamp(rect.center()), size);
            card::face(
                painter,
                rect.lerp_towards(&large, risen),
                card,
                card::Where::Hand,
                theme,
                Some(colour),
            );
        } else {
            let icon = match kind {
                GestureKind::PickUp => icons::HAND_GRABBING,
                GestureKind::Read => icons::EYE,
                _ => icons::HAND_POINTING,
            };
            painter.circle_filled(rect.right_bottom() - vec2(6.0, 22.0), 12.0 * risen, colour);
            painter.text(
                rect.right_bottom() - vec2(6.0, 22.0),
                Align2::CENTER_CENTER,
                icon,
                card::font(17.0),
                theme.canvas().gamma_multiply(risen),
            );
        }
    }
}
