//! The table as a judge sees it: a recording, at true speed, with nothing to say who is who.

use egui::{Align2, Sense, Ui};
use tickwright_arena::markets::Table;

use super::gestures::Hand;
use super::motion::{Motion, Piece};
use super::places::Places;
use super::{avatar, card, investor};
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::editor::ui::widgets::fitted;
use crate::lab::study::{Recording, Shown};

#[derive(Default)]
pub struct Spectator {
    motion: Motion,
}

impl Spectator {
    /// Shows the `table` of a recording after so many moves, and so many `seconds` into the next.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        recording: &Recording,
        table: &Table,
        made: usize,
        seconds: f64,
        theme: Theme,
    ) {
        let last = made.checked_sub(1).map(|last| &recording.moves[last]);
        let next = recording.moves.get(made);
        let near = usize::from(recording.is_turned);
        let area = ui.available_rect_before_wrap();
        let mover = next.map(Shown::seat);
        let places = Places::new(area, true, false);
        let painter = ui.painter();
        painter.rect_filled(area, 8.0, theme.felt());
        places.paint_boards(painter, table, near, theme);
        let against = last.map_or(0, |last| 1 - last.seat());
        if self.motion.update(
            (0, made),
            places.pieces(table, near),
            (table.last, against),
            ui.input(|input| input.time),
            1.0,
        ) {
            ui.ctx().request_repaint();
        }
        let portrait = |seat: usize| places.portraits[usize::from(seat != near)];
        for (seat, shown) in table.investors.iter().enumerate() {
            let avatar = &avatar::ALL[usize::from(recording.avatars[seat]) % avatar::ALL.len()];
            let look = investor::Look {
                seat,
                name: &recording.names[seat],
                avatar,
                is_moving: mover == Some(seat),
                is_target: false,
            };
            investor::paint(painter, portrait(seat), shown, &look, theme);
        }
        let trends: String =
            table.trends.iter().map(|trend| format!("   {}: {}", trend.name, trend.text)).collect();
        let market = format!("Turn {}   {} Rate {}%{trends}", table.turn, icons::BANK, table.rate);
        let galley = fitted(painter, &market, 13.5, theme.muted(), places.middle.width(), 1);
        painter.galley(
            Align2::CENTER_CENTER.anchor_size(places.middle.center(), galley.size()).min,
            galley,
            theme.muted(),
        );
        let mut hand = Hand::at(next.zip(mover).map(|(next, seat)| (seat, &next.manner, seconds)));
        for laid in places.cards(table, near) {
            let rect = hand.moves(
                &laid,
                self.motion.rect(Piece::Card(laid.card.id), laid.rect),
                area,
                true,
            );
            card::face(painter, rect, laid.card, laid.kind(), theme, None);
            let response = ui.interact(rect, ui.scope_id().with(laid.card.id), Sense::hover());
            response
                .accessible_name(card::summary(laid.card))
                .on_hover_ui(|ui| card::enlarged(ui, laid.card, theme));
        }
        self.motion.paint(painter, area, theme);
        hand.paint(ui, area, portrait, theme);
    }
}
