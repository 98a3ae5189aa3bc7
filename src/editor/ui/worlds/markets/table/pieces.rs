//! Clicking, dragging and aiming at the cards and the investors.

use egui::{Color32, Painter, Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo, vec2};
use tickwright_arena::GestureKind;
use tickwright_arena::markets::{Move, dollars};

use super::{PlacedCard, Table, TableFrame, avatar, card, investor, play};
use crate::editor::action::Action;
use crate::editor::live::Control;
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::editor::ui::Cx;

impl Table {
    /// Gives the move that would be made on a target, if something is being aimed and may go there.
    fn aimed_at(&self, scene: &TableFrame<'_>, target: Option<u16>) -> Option<Move> {
        let aimed = (self.aiming?, target);
        scene.legal.iter().copied().find(|legal| legal.cards() == Some(aimed))
    }

    /// Makes the move if its target is clicked, or what is being aimed is dropped on it. A target that is not allowed
    /// gets the world's reason, and the aiming goes on.
    fn play_on_target(
        &mut self,
        ui: &Ui,
        cx: &mut Cx<'_>,
        scene: &TableFrame<'_>,
        response: &Response,
        target: Option<u16>,
    ) {
        let is_hit = response.clicked()
            || response.contains_pointer() && ui.input(|input| input.pointer.primary_released());
        let Some(aimed) =
            scene.cards().find(|placed| is_hit && Some(placed.card.id) == self.aiming)
        else {
            return;
        };
        let chosen = move_of(&aimed, target);
        if scene.legal.contains(&chosen) {
            self.aiming = None;
            play(cx, chosen);
        } else {
            refuse(cx, scene, chosen);
        }
    }

    pub(super) fn investor(
        &mut self,
        ui: &Ui,
        cx: &mut Cx<'_>,
        scene: &TableFrame<'_>,
        seat: usize,
    ) {
        let rect = scene.places.portraits[scene.side(seat)];
        let investor = &scene.table.investors[seat];
        let live = &cx.editor.live;
        let attack = self.aimed_at(scene, None).filter(|_| seat != scene.near);
        let face = scene.frame.faces.get(seat).cloned().unwrap_or_default();
        let look = investor::Look {
            seat,
            name: &live.name(seat),
            avatar: &self.avatar(cx, seat).feeling(face.mood),
            is_moving: scene.frame.to_move == Some(seat),
            is_target: attack.is_some(),
        };
        investor::paint(ui.painter(), rect, investor, &look, cx.theme);
        let mut response =
            ui.interact(rect, ui.scope_id().with(("investor", seat)), Sense::click());
        // While something is being aimed, a tooltip would cover the targets.
        if self.aiming.is_none() {
            response = response.on_hover_text(investor::describe(investor, face.mood));
        }
        response.widget_info(|| {
            let target = if attack.is_some() { ", a target" } else { "" };
            WidgetInfo::labeled(
                Role::Button,
                true,
                format!(
                    "{}, {} health, {} of debt{target}",
                    look.name,
                    investor.health,
                    dollars(investor.debt)
                ),
            )
        });
        response.context_menu(|ui| {
            if seat == scene.near && !scene.legal.is_empty() {
                cx.menu_item(ui, crate::editor::action::Command::Concede);
                ui.separator();
            }
            for (place, avatar) in avatar::ALL.iter().enumerate() {
                ui.selectable_value(&mut self.avatars[seat], Some(place), avatar.name);
            }
        });
        if seat != scene.near {
            self.play_on_target(ui, cx, scene, &response, None);
        } else if self.aiming.is_some() && response.clicked() {
            cx.push(Action::Tell(Err("nothing can be aimed at your own investor".to_owned())));
        }
    }

    /// Gives what a screen reader adds to a card's name, and the colour that the card glows in.
    fn card_state(
        &self,
        scene: &TableFrame<'_>,
        placed: &PlacedCard<'_>,
        theme: Theme,
    ) -> (&'static str, Option<Color32>) {
        let id = placed.card.id;
        if self.exchanged & mulligan_bit(scene, placed) != 0 {
            (", to be exchanged", Some(theme.red()))
        } else if self.aimed_at(scene, Some(id)).is_some() {
            (", a target", Some(theme.red()))
        } else if self.aiming == Some(id) {
            (", aiming", Some(theme.amber()))
        } else if self.aiming.is_some() {
            ("", None)
        } else if scene.legal.contains(&Move::Buy { card: id, target: None }) {
            (", can be bought", Some(theme.green()))
        } else if scene.can_aim(id) {
            (if placed.on_board { ", can attack" } else { ", can be aimed" }, Some(theme.green()))
        } else {
            ("", None)
        }
    }

    pub(super) fn card(
        &mut self,
        ui: &Ui,
        cx: &mut Cx<'_>,
        scene: &TableFrame<'_>,
        placed: &PlacedCard<'_>,
    ) {
        let &PlacedCard { card, mut rect, .. } = placed;
        let theme = cx.theme;
        let purchase = Move::Buy { card: card.id, target: None };
        let can_buy = scene.legal.contains(&purchase);
        let can_aim = scene.can_aim(card.id);
        let aimed = self.aimed_at(scene, Some(card.id));
        let mulligan_bit = mulligan_bit(scene, placed);
        let (state, glow) = self.card_state(scene, placed, theme);
        let is_ours = scene.has_person && placed.seat == scene.near && !scene.is_mulligan();
        let response = ui.interact(
            rect,
            ui.scope_id().with(card.id),
            if is_ours { Sense::click_and_drag() } else { Sense::click() },
        );
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Button, true, format!("{}{state}", card::summary(card)))
        });
        if response.dragged() || response.hovered() {
            self.touch = Some((
                if response.dragged() { GestureKind::PickUp } else { GestureKind::Hover },
                card.id,
            ));
        }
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
        card::face(&painter, rect, card, placed.kind(), theme, glow);
        if self.exchanged & mulligan_bit != 0 {
            paint_exchange_mark(&painter, rect, theme);
        }

        let dropped_on_board = response.drag_stopped()
            && pointer.is_some_and(|pointer| pointer.y < scene.places.hands[0].top());
        if response.clicked() {
            self.exchanged ^= mulligan_bit;
        }
        let is_taken_up = response.clicked() || response.drag_started();
        if aimed.is_some() {
            self.play_on_target(ui, cx, scene, &response, Some(card.id));
        } else if can_buy && (response.clicked() || dropped_on_board) {
            self.aiming = None;
            play(cx, purchase);
        } else if can_aim && is_taken_up {
            self.aiming =
                Some(card.id).filter(|_| response.drag_started() || self.aiming != Some(card.id));
        } else if self.aiming.is_some_and(|aiming| aiming != card.id) && placed.on_board {
            self.play_on_target(ui, cx, scene, &response, Some(card.id));
        } else if is_ours && is_taken_up && !can_buy {
            refuse(cx, scene, move_of(placed, None));
        }
        if self.aiming.is_none() {
            response.on_hover_ui(|ui| card::enlarged(ui, card, theme));
        }
    }

    pub(super) fn arrow(&self, ui: &Ui, cx: &Cx<'_>, scene: &TableFrame<'_>) {
        let from = scene
            .cards()
            .find(|placed| Some(placed.card.id) == self.aiming)
            .map(|placed| placed.rect.center() - vec2(0.0, placed.rect.height() / 4.0));
        let Some((from, to)) =
            from.zip(ui.ctx().pointer_hover_pos()).filter(|(from, to)| from.distance(*to) > 36.0)
        else {
            return;
        };
        let along = (to - from).normalized();
        let colour = cx.theme.red();
        let neck = to - along * 18.0;
        ui.painter().line_segment([from, neck], Stroke::new(5.0, colour));
        ui.painter().add(egui::Shape::convex_polygon(
            vec![to, neck + along.rot90() * 10.0, neck - along.rot90() * 10.0],
            colour,
            Stroke::NONE,
        ));
    }
}

/// Gives a card's bit in `Table::exchanged`, or 0 if the card cannot be exchanged now.
fn mulligan_bit(scene: &TableFrame<'_>, placed: &PlacedCard<'_>) -> u8 {
    if scene.is_mulligan() && placed.seat == scene.near { 1 << placed.place } else { 0 }
}

fn paint_exchange_mark(painter: &Painter, rect: Rect, theme: Theme) {
    painter.rect_filled(rect, 6.0, theme.felt().gamma_multiply(0.6));
    painter.text(
        rect.center(),
        egui::Align2::CENTER_CENTER,
        icons::ARROWS_CLOCKWISE,
        card::font(rect.size().min_elem() / 2.0),
        theme.red(),
    );
}

/// Gives the move that plays a card: an attack if it is in play, and otherwise buying it.
fn move_of(placed: &PlacedCard<'_>, target: Option<u16>) -> Move {
    match placed.on_board {
        true => Move::Attack { attacker: placed.card.id, target },
        false => Move::Buy { card: placed.card.id, target },
    }
}

/// Tells the person why a move cannot be made.
fn refuse(cx: &mut Cx<'_>, scene: &TableFrame<'_>, chosen: Move) {
    let frame = scene.frame;
    if !scene.legal.is_empty() {
        return cx.push(Action::Control(Control::Refused(chosen.to_string())));
    }
    let why = if frame.past.is_some() {
        "this is the past; rewind to play from here"
    } else if frame.ending.is_some() {
        "the game is over"
    } else if frame.fault.is_some() {
        "the match is waiting for a fix"
    } else {
        "it is not your turn"
    };
    cx.push(Action::Tell(Err(why.to_owned())));
}
