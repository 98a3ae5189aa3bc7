//! The card table, where a person plays the NPC or watches two.

mod card;
mod investor;
mod motion;
mod places;

use std::collections::BTreeMap;

use egui::{
    Align, Layout, Rect, Response, RichText, Role, Sense, Stroke, Ui, UiBuilder, WidgetInfo, vec2,
};
use egui_phosphor::regular as icons;
use motion::{Motion, Piece, Placed};
use places::{Places, slot};
use tickwright_arena::markets::{self, CardView, Move, dollars};
use tickwright_arena::{PlayerSpec, View};

use super::widgets::{banner, hint, named, primary};
use super::{Cx, show_problem};
use crate::editor::action::Action;
use crate::editor::commands::Command;
use crate::editor::live::Control;
use crate::editor::worker::Frame;

#[derive(Default)]
pub struct Table {
    motion: Motion,
    /// The company that is being aimed.
    attacker: Option<u16>,
    /// The cards marked for exchange in the mulligan, a bit for each place in the hand.
    exchanged: u8,
    /// The designer's switch that shows an NPC's hand to the person playing it.
    peek: bool,
}

/// One frame's position, and who may do what in it.
struct Scene<'a> {
    frame: &'a Frame,
    table: &'a markets::Table,
    places: Places,
    /// The seat at the bottom.
    near: usize,
    /// What the person at the table may do now. Empty if it is no person's turn.
    legal: &'a [Move],
}

impl Scene<'_> {
    fn side(&self, seat: usize) -> usize {
        usize::from(seat != self.near)
    }

    /// Each card with its seat, whether it is on a board, its place in its row, and where it lies.
    fn cards(&self) -> impl Iterator<Item = (usize, bool, usize, &CardView, Rect)> {
        self.table.investors.iter().enumerate().flat_map(move |(seat, investor)| {
            let rows = [
                (true, &investor.board, self.places.boards),
                (false, &investor.hand, self.places.hands),
            ];
            rows.into_iter().flat_map(move |(on_board, cards, row)| {
                cards.iter().enumerate().map(move |(index, card)| {
                    (seat, on_board, index, card, slot(row[self.side(seat)], index, cards.len()))
                })
            })
        })
    }

    fn is_mulligan(&self) -> bool {
        self.legal.contains(&Move::Mulligan(0))
    }

    fn can_attack(&self, company: u16) -> bool {
        self.legal
            .iter()
            .any(|legal| matches!(legal, Move::Attack { attacker, .. } if *attacker == company))
    }
}

impl Table {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let live = &cx.editor.live;
        let (frame, table) = match &live.frame {
            Ok(frame) if let View::Markets(table) = &frame.view => (&**frame, table),
            other => {
                return hint(
                    ui,
                    other.as_ref().err().map_or("This world has no table.", String::as_str),
                );
            }
        };
        if let Some(fault) = &frame.fault {
            banner(
                ui,
                cx.theme,
                true,
                &format!("The match is waiting for a fix: {}", fault.diagnostic.message()),
                |ui| {
                    if ui
                        .button("Show me")
                        .on_hover_text("Go to the line that went wrong")
                        .clicked()
                    {
                        cx.push(show_problem(fault));
                    }
                },
            );
        }
        let area = ui.available_rect_before_wrap();
        ui.painter().rect_filled(area, 8.0, cx.theme.felt());
        let person = live.setup.players.iter().position(|player| *player == PlayerSpec::Human);
        let legal = if live.person_to_move().is_some() && frame.fault.is_none() {
            &table.legal[..]
        } else {
            &[]
        };
        let scene = Scene {
            frame,
            table,
            places: Places::new(area),
            near: live.person_to_move().or(person).unwrap_or(0),
            legal,
        };
        self.attacker.take_if(|attacker| !scene.can_attack(*attacker));
        self.exchanged = if scene.is_mulligan() {
            self.exchanged & ((1 << table.investors[scene.near].hand.len()) - 1)
        } else {
            0
        };
        self.animate(ui, cx, &scene);

        let background =
            ui.interact(area, ui.scope_id().with("felt"), Sense::CLICK).accessible_name("Table");
        if background.clicked() || background.secondary_clicked() {
            self.attacker = None;
        }
        self.middle(ui, cx, &scene, person.is_some());
        (0..2).for_each(|seat| self.investor(ui, cx, &scene, seat));
        for (seat, on_board, index, card, rect) in scene.cards() {
            let rect = self.motion.rect(Piece::Card(card.id), rect);
            if on_board || person.is_none() || seat == scene.near || self.peek {
                self.card(
                    ui,
                    cx,
                    &scene,
                    card,
                    rect,
                    (!on_board && seat == scene.near).then_some(index),
                );
            } else {
                card::back(ui.painter(), rect, cx.theme);
            }
        }
        self.motion.paint(ui.painter(), cx.theme);
        self.arrow(ui, cx, &scene);
        if let Some(winner) = frame.result {
            ending(
                ui,
                cx,
                area,
                &winner.map_or("A draw".to_owned(), |seat| format!("{} wins", live.name(seat))),
            );
        }
    }

    fn animate(&mut self, ui: &Ui, cx: &Cx<'_>, scene: &Scene<'_>) {
        let cards = scene.cards().map(|(_, on_board, _, card, rect)| {
            (
                Piece::Card(card.id),
                Placed { rect, health: card.health, company: on_board.then(|| card.clone()) },
            )
        });
        let investors = scene.table.investors.iter().enumerate().map(|(seat, investor)| {
            (
                Piece::Investor(seat),
                Placed {
                    rect: scene.places.portraits[scene.side(seat)],
                    health: investor.health,
                    company: None,
                },
            )
        });
        let (live, placed): (_, BTreeMap<_, _>) =
            (&cx.editor.live, cards.chain(investors).collect());
        let rival = 1 - scene.frame.to_move.or(scene.frame.result.flatten()).unwrap_or(0);
        if self.motion.update(
            (live.games, scene.frame.moves),
            placed,
            (scene.table.last, rival),
            ui.input(|input| input.time),
            live.speed,
        ) {
            ui.ctx().request_repaint();
        }
    }

    /// The attack that would be made on a target, if one is being aimed and it is legal.
    fn attack_on(&self, scene: &Scene<'_>, target: Option<u16>) -> Option<Move> {
        Some(Move::Attack { attacker: self.attacker?, target })
            .filter(|attack| scene.legal.contains(attack))
    }

    /// Makes the attack if its target is clicked, or the attacker is dropped on it.
    fn strike(&mut self, ui: &Ui, cx: &mut Cx<'_>, response: &Response, attack: Option<Move>) {
        if let Some(attack) = attack.filter(|_| {
            response.contains_pointer() && ui.input(|input| input.pointer.primary_released())
                || response.clicked()
        }) {
            self.attacker = None;
            play(cx, attack);
        }
    }

    fn investor(&mut self, ui: &Ui, cx: &mut Cx<'_>, scene: &Scene<'_>, seat: usize) {
        let (rect, investor, live) = (
            scene.places.portraits[scene.side(seat)],
            &scene.table.investors[seat],
            &cx.editor.live,
        );
        let attack = self.attack_on(scene, None).filter(|_| seat != scene.near);
        investor::paint(
            ui.painter(),
            rect,
            investor,
            seat,
            live,
            cx.theme,
            attack.map(|_| cx.theme.red()),
        );
        let response = ui
            .interact(rect, ui.scope_id().with(("investor", seat)), Sense::click())
            .on_hover_text(investor::describe(investor));
        response.widget_info(|| {
            WidgetInfo::labeled(
                Role::Button,
                true,
                format!(
                    "{}, {} health{}",
                    live.name(seat),
                    investor.health,
                    if attack.is_some() { ", a target" } else { "" }
                ),
            )
        });
        self.strike(ui, cx, &response, attack);
    }

    /// `in_hand` is its place in the near hand, if that is where it is.
    fn card(
        &mut self,
        ui: &Ui,
        cx: &mut Cx<'_>,
        scene: &Scene<'_>,
        card: &CardView,
        mut rect: Rect,
        in_hand: Option<usize>,
    ) {
        let theme = cx.theme;
        let (can_buy, can_attack, attack) = (
            scene.legal.contains(&Move::Buy(card.id)),
            scene.can_attack(card.id),
            self.attack_on(scene, Some(card.id)),
        );
        let mulligan_bit = in_hand.filter(|_| scene.is_mulligan()).map_or(0, |place| 1 << place);
        let (state, glow) = match () {
            () if self.exchanged & mulligan_bit != 0 => (", to be exchanged", Some(theme.red())),
            () if attack.is_some() => (", a target", Some(theme.red())),
            () if self.attacker == Some(card.id) => (", aiming", Some(theme.amber())),
            () if can_buy => (", can be bought", Some(theme.green())),
            () if can_attack => (", can attack", Some(theme.green())),
            () => ("", None),
        };
        let response = ui.interact(
            rect,
            ui.scope_id().with(card.id),
            if can_buy || can_attack { Sense::click_and_drag() } else { Sense::click() },
        );
        response.widget_info(|| {
            WidgetInfo::labeled(
                Role::Button,
                true,
                format!(
                    "{}, {}, {}/{}{state}",
                    card.name,
                    dollars(card.cost),
                    card.attack,
                    card.health
                ),
            )
        });
        let pointer = response.interact_pointer_pos();
        let mut painter = ui.painter().clone();
        if let Some(pointer) = pointer.filter(|_| can_buy && response.dragged()) {
            rect.set_center(pointer);
            painter.set_layer_id(egui::LayerId::new(egui::Order::Foreground, response.id));
            ui.painter().rect_stroke(
                scene.places.boards[0],
                6.0,
                Stroke::new(1.5, theme.green()),
                egui::StrokeKind::Outside,
            );
        }
        card::face(&painter, rect, card, theme, glow);
        if self.exchanged & mulligan_bit != 0 {
            painter.rect_filled(rect, 6.0, theme.felt().gamma_multiply(0.6));
            painter.text(
                rect.center(),
                egui::Align2::CENTER_CENTER,
                icons::ARROWS_CLOCKWISE,
                card::font(rect.width() / 2.0),
                theme.red(),
            );
        }

        let dropped_on_board = response.drag_stopped()
            && pointer.is_some_and(|pointer| pointer.y < scene.places.hands[0].top());
        if response.clicked() {
            self.exchanged ^= mulligan_bit;
        }
        if can_buy && (response.clicked() || dropped_on_board) {
            play(cx, Move::Buy(card.id));
        } else if can_attack && (response.clicked() || response.drag_started()) {
            self.attacker =
                Some(card.id).filter(|_| response.drag_started() || self.attacker != Some(card.id));
        }
        self.strike(ui, cx, &response, attack);
        if self.attacker.is_none() {
            response.on_hover_ui(|ui| {
                let (large, _) =
                    ui.allocate_exact_size(vec2(250.0 * card::ASPECT, 250.0), Sense::hover());
                card::face(ui.painter(), large, card, theme, None);
                card.keywords.iter().for_each(|keyword| drop(ui.small(keyword.meaning())));
            });
        }
    }

    fn arrow(&self, ui: &Ui, cx: &Cx<'_>, scene: &Scene<'_>) {
        let from = scene
            .cards()
            .find(|(.., card, _)| Some(card.id) == self.attacker)
            .map(|(.., rect)| rect.center());
        let Some((from, to)) =
            from.zip(ui.ctx().pointer_hover_pos()).filter(|(from, to)| from.distance(*to) > 24.0)
        else {
            return;
        };
        let (along, colour) = ((to - from).normalized(), cx.theme.red());
        let neck = to - along * 18.0;
        ui.painter().line_segment([from, neck], Stroke::new(5.0, colour));
        ui.painter().add(egui::Shape::convex_polygon(
            vec![to, neck + along.rot90() * 10.0, neck - along.rot90() * 10.0],
            colour,
            Stroke::NONE,
        ));
    }

    /// The strip between the boards: whose turn it is, and the person's one button.
    fn middle(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, scene: &Scene<'_>, has_person: bool) {
        let live = &cx.editor.live;
        let strip = scene.places.middle.shrink2(vec2(0.0, 4.0));
        ui.painter().rect_filled(strip, 6.0, cx.theme.panel().gamma_multiply(0.5));
        let ui = &mut ui.new_child(
            UiBuilder::new()
                .max_rect(strip.shrink2(vec2(4.0, 0.0)))
                .layout(Layout::right_to_left(Align::Center)),
        );
        let (label, chosen) = match self.exchanged {
            _ if !scene.is_mulligan() => ("End turn".to_owned(), Move::EndTurn),
            0 => ("Keep this hand".to_owned(), Move::Mulligan(0)),
            places => (format!("Exchange {}", places.count_ones()), Move::Mulligan(places)),
        };
        if has_person {
            let button = ui
                .add_enabled(!scene.legal.is_empty(), primary(&label, cx.theme))
                .on_disabled_hover_text("It is not your turn");
            if button.on_hover_text("Pass the turn to your rival").clicked() {
                play(cx, chosen);
            }
            named(ui.toggle_value(&mut self.peek, icons::EYE), "Show the rival's hand", "");
        }
        let advice = match scene.frame.to_move {
            None => "the game is over".to_owned(),
            Some(_) if scene.is_mulligan() => "click any cards to exchange".to_owned(),
            Some(_) if self.attacker.is_some() => "choose a target".to_owned(),
            Some(_) if scene.legal.len() > 1 => "buy or attack with a lit card".to_owned(),
            Some(_) if !scene.legal.is_empty() => "nothing more to do".to_owned(),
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
            ui.add(egui::Label::new(format!(" {turn}: {advice}")).truncate())
        });
    }
}

fn play(cx: &mut Cx<'_>, chosen: Move) {
    cx.push(Action::Control(Control::Move(chosen.to_string())));
}

fn ending(ui: &mut Ui, cx: &mut Cx<'_>, area: Rect, result: &str) {
    ui.painter().rect_filled(area, 8.0, cx.theme.felt().gamma_multiply(0.6));
    let card = Rect::from_center_size(area.center(), vec2(260.0, 100.0));
    ui.painter().rect(
        card,
        10.0,
        cx.theme.raised(),
        Stroke::new(1.0, cx.theme.amber()),
        egui::StrokeKind::Inside,
    );
    let ui = &mut ui.new_child(
        UiBuilder::new().max_rect(card.shrink(16.0)).layout(Layout::top_down(Align::Center)),
    );
    ui.label(RichText::new(result).size(22.0));
    ui.add_space(6.0);
    cx.command_button(ui, primary("Deal again", cx.theme), Command::NewDeal);
}
