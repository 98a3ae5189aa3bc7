//! The strip between the boards: whose turn it is, the state of the market, and a person's buttons.

use egui::{Align, Button, Color32, Label, Layout, Rect, RichText, Ui, UiBuilder, vec2};
use tickwright_arena::markets::{Move, dollars};

use super::{Table, TableFrame, play};
use crate::editor::action::Command;
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::editor::ui::Cx;
use crate::editor::ui::picture::peek_switch;
use crate::editor::ui::widgets::primary;
use crate::text::words::{capitalised, count};

const LOAN: u16 = 1000;

impl Table {
    pub(super) fn strip(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, scene: &TableFrame<'_>) {
        let strip = scene.places.middle.shrink2(vec2(0.0, 4.0));
        ui.painter().rect_filled(strip, 6.0, cx.theme.panel().gamma_multiply(0.5));
        let inner = strip.shrink2(vec2(6.0, 1.0));
        let (upper, lower) = if strip.height() < 40.0 {
            let (market, turn) =
                inner.split_left_right_at_fraction(if scene.has_person { 0.42 } else { 0.5 });
            (market, turn.with_min_x(turn.left() + 10.0))
        } else {
            inner.split_top_bottom_at_fraction(0.46)
        };
        let mut row = |rect: Rect| {
            let mut row = ui.new_child(
                UiBuilder::new().max_rect(rect).layout(Layout::right_to_left(Align::Center)),
            );
            row.shrink_clip_rect(strip.expand(2.0));
            row
        };
        Self::market(&mut row(upper), cx, scene);
        let ui = &mut row(lower);
        if scene.has_person && scene.frame.ending.is_none() {
            self.buttons(ui, cx, scene);
        }
        let live = &cx.editor.live;
        let advice = match scene.frame.to_move {
            None => "the game is over".to_owned(),
            Some(_) if scene.is_mulligan() => "click any cards to exchange".to_owned(),
            Some(_) if self.aiming.is_some() => "choose a target".to_owned(),
            Some(_) if scene.legal.iter().any(|legal| legal.cards().is_some()) => {
                "play a lit card".to_owned()
            }
            Some(_) if !scene.legal.is_empty() => "no card to play".to_owned(),
            Some(seat) => format!(
                "{} to move{}",
                live.name(seat),
                if live.playing { "" } else { " (paused)" }
            ),
        };
        let turn = if scene.table.turn == 0 {
            "Mulligan".to_owned()
        } else {
            format!("Turn {}", scene.table.turn)
        };
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(format!("{turn}: {advice}")).truncate())
        });
    }

    fn market(ui: &mut Ui, cx: &mut Cx<'_>, scene: &TableFrame<'_>) {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding = vec2(4.0, 1.0);
        cx.icon_button(ui, icons::BOOK_OPEN, Command::Rules);
        peek_switch(ui, cx, scene.frame);
        let theme = cx.theme;
        let table = scene.table;
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let tip = format!(
                "Each {} of debt costs {} a turn.",
                dollars(LOAN.into()),
                dollars(table.rate * 10)
            );
            chip(ui, theme, theme.violet(), &format!("{} Rate {}%", icons::BANK, table.rate), &tip);
            for (place, trend) in table.trends.iter().enumerate() {
                let (colour, icon) = trend
                    .sector
                    .map_or((theme.teal(), icons::TREND_UP), |sector| theme.of_sector(sector));
                let has_room = ui.available_width() > 110.0 * (table.trends.len() - place) as f32;
                let tip = format!(
                    "{}. {}, for {} more, counting this one.",
                    trend.name,
                    capitalised(&trend.text),
                    count(trend.turns as usize, "turn")
                );
                chip(
                    ui,
                    theme,
                    colour,
                    &format!(
                        "{icon} {}{} {}",
                        if has_room { format!("{} ", trend.name) } else { String::new() },
                        icons::HOURGLASS,
                        trend.turns
                    ),
                    &tip,
                );
            }
        });
    }

    fn buttons(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, scene: &TableFrame<'_>) {
        let theme = cx.theme;
        let mut button = |button: Button<'_>, chosen: Move, tip: &str, obstacle: &str| {
            let obstacle = if scene.legal.is_empty() { "It is not your turn" } else { obstacle };
            if ui
                .add_enabled(scene.legal.contains(&chosen), button)
                .on_disabled_hover_text(obstacle)
                .on_hover_text(tip)
                .clicked()
            {
                play(cx, chosen);
            }
        };
        if scene.table.turn == 0 {
            let label = if self.exchanged == 0 {
                "Keep this hand".to_owned()
            } else {
                format!("Exchange {}", self.exchanged.count_ones())
            };
            return button(
                primary(&label, theme),
                Move::Mulligan(self.exchanged),
                "You may do this once",
                "",
            );
        }
        button(primary("End turn", theme), Move::EndTurn, "Pass the turn to your rival", "");
        let ours = &scene.table.investors[scene.near];
        let obstacle = if ours.debt == 0 {
            "You owe nothing"
        } else if ours.capital < LOAN.into() {
            "You do not have the capital"
        } else {
            "Nothing can be repaid in a turn in which you have borrowed"
        };
        button(Button::new("Repay"), Move::Repay(LOAN), "Pay off $1,000 of debt", obstacle);
        let tip = format!(
            "Take $1,000 to spend this turn. It costs {} a turn until you repay it.",
            dollars(scene.table.rate * 10)
        );
        button(Button::new("Borrow"), Move::Borrow(LOAN), &tip, "You have no credit left");
    }
}

fn chip(ui: &mut Ui, theme: Theme, colour: Color32, text: &str, tip: &str) {
    let frame = egui::Frame::new()
        .fill(theme.tint(colour, 0.22))
        .corner_radius(9)
        .inner_margin(egui::Margin::symmetric(7, 1));
    frame
        .show(ui, |ui| ui.add(Label::new(RichText::new(text).small()).extend()))
        .inner
        .on_hover_text(tip);
}
