//! The table as a judge sees it: a recording, at true speed, with nothing to say who is who.

use egui::{Align2, Sense, Ui};

use super::gestures::Hand;
use super::motion::{Motion, Piece};
use super::places::Places;
use super::{avatar, card, investor};
use crate::editor::icons;
use crate::editor::theme::Theme;
use crate::editor::ui::widgets::fitted;
use crate::study::Recording;

#[derive(Default)]
pub struct Spectator {
    motion: Motion,
}

impl Spectator {
    /// The recording so many seconds in. Gives how many moves have been made by then.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        recording: &Recording,
        mut seconds: f64,
        theme: Theme,
    ) -> usize {
        let is_over = |shown: &&crate::study::Shown| {
            let is_over = seconds >= shown.manner.seconds;
            seconds -= if is_over { shown.manner.seconds } else { 0.0 };
            is_over
        };
        let made = recording.moves.iter().take_while(is_over).count();
        let (last, next) =
            (made.checked_sub(1).map(|last| &recording.moves[last]), recording.moves.get(made));
        let (table, near) =
            (last.map_or(&recording.start, |last| &last.after), usize::from(recording.is_turned));
        let (area, mover) =
            (ui.available_rect_before_wrap(), next.map(|next| usize::from(next.by_second)));
        let (places, painter) = (Places::new(area), ui.painter());
        painter.rect_filled(area, 8.0, theme.felt());
        let against = last.map_or(0, |last| usize::from(!last.by_second));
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
            card::face(painter, rect, laid.card, theme, None);
            let response = ui.interact(rect, ui.scope_id().with(laid.card.id), Sense::hover());
            response
                .accessible_name(card::summary(laid.card))
                .on_hover_ui(|ui| card::enlarged(ui, laid.card, theme));
        }
        self.motion.paint(painter, area, theme);
        hand.paint(ui, area, portrait, theme);
        made
    }
}
