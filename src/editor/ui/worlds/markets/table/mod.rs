//! The card table, where a person plays the NPC or watches two.

mod art;
pub mod avatar;
pub mod card;
mod emblems;
mod ending;
mod gestures;
mod investor;
mod motion;
mod pieces;
mod places;
pub mod rules;
mod spectator;
mod strip;

use egui::{Rect, Sense, Ui};
use motion::{Motion, Piece};
use places::{PlacedCard, Places};
pub use spectator::Spectator;
use tickwright_arena::markets::{self, Move};
use tickwright_arena::{GestureKind, PlayerSpec};

use crate::editor::action::Action;
use crate::editor::live::Control;
use crate::editor::live::stopwatch::Touch;
use crate::editor::ui::Cx;
use crate::editor::worker::{Ending, Frame};

#[derive(Default)]
pub struct Table {
    motion: Motion,
    /// The company or card that is being aimed.
    aiming: Option<u16>,
    /// What the pointer is doing in this frame.
    touch: Touch,
    /// The cards marked for exchange in the mulligan, a bit for each place in the hand.
    exchanged: u8,
    /// The portrait that the user has picked for each seat, if any.
    avatars: [Option<usize>; 2],
    /// The game whose end screen has been put away.
    dismissed: Option<u64>,
}

/// One frame's position, and who may do what in it.
struct TableFrame<'a> {
    frame: &'a Frame,
    table: &'a markets::Table,
    places: Places,
    /// The seat at the bottom.
    near: usize,
    has_person: bool,
    /// What the person at the table may do now. Empty if it is no person's turn.
    legal: &'a [Move],
}

impl TableFrame<'_> {
    fn side(&self, seat: usize) -> usize {
        usize::from(seat != self.near)
    }

    fn cards(&self) -> impl Iterator<Item = PlacedCard<'_>> {
        self.places.cards(self.table, self.near)
    }

    fn is_mulligan(&self) -> bool {
        self.legal.contains(&Move::Mulligan(0))
    }

    /// Whether a company can attack, or a card can be bought with a target.
    fn can_aim(&self, id: u16) -> bool {
        let is_aimed = |legal: &&Move| !matches!(legal, Move::Buy { target: None, .. });
        self.legal
            .iter()
            .filter(is_aimed)
            .any(|legal| legal.cards().is_some_and(|(card, _)| card == id))
    }
}

impl Table {
    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        frame: &Frame,
        table: &markets::Table,
    ) {
        places::with_room(ui, |ui, area| self.lay_out(ui, cx, frame, table, area));
    }

    fn lay_out(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx<'_>,
        frame: &Frame,
        table: &markets::Table,
        area: Rect,
    ) {
        let live = &cx.editor.live;
        ui.painter().rect_filled(area, 8.0, cx.theme.felt());
        let person = live.setup.players.iter().position(|player| *player == PlayerSpec::Human);
        let legal = if live.person_to_move().is_some() && frame.fault.is_none() {
            &table.legal[..]
        } else {
            &[]
        };
        let near = live.person_to_move().or(person).unwrap_or(0);
        let scene = TableFrame {
            frame,
            table,
            places: Places::new(area, !frame.hides(1 - near), person.is_some()),
            near,
            has_person: person.is_some(),
            legal,
        };
        if self.aiming.is_some_and(|aimed| !scene.can_aim(aimed)) {
            self.aiming = None;
        }
        self.exchanged &=
            if scene.is_mulligan() { (1 << table.investors[near].hand.len()) - 1 } else { 0 };
        self.animate(ui, cx, &scene);

        let background =
            ui.interact(area, ui.scope_id().with("felt"), Sense::CLICK).accessible_name("Table");
        if background.clicked()
            || background.secondary_clicked()
            || ui.input(|input| input.key_pressed(egui::Key::Escape))
        {
            self.aiming = None;
        }
        scene.places.paint_boards(ui.painter(), table, near, cx.theme);
        self.strip(ui, cx, &scene);
        for seat in 0..2 {
            self.investor(ui, cx, &scene, seat);
        }
        self.cards(ui, cx, &scene, area);
        for (seat, face) in frame.faces.iter().enumerate() {
            if let Some(words) = &face.emote {
                investor::speech(
                    ui,
                    scene.places.portraits[scene.side(seat)],
                    words,
                    seat,
                    cx.theme,
                );
            }
        }
        self.arrow(ui, cx, &scene);
        if let Some(ending) = frame
            .ending
            .as_ref()
            .filter(|_| self.dismissed != Some(live.games) && frame.past.is_none())
        {
            self.ending(ui, cx, &scene, area, ending.winner());
        }
    }

    /// Shows every card where its animation has got to, and the hand of an NPC that is thinking.
    fn cards(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, scene: &TableFrame<'_>, area: Rect) {
        let live = &cx.editor.live;
        let pondering = live.pondering.as_ref().map(|(seat, manner, since)| {
            (*seat, manner, since.elapsed().as_secs_f64() * f64::from(live.speed))
        });
        let mut hand = gestures::Hand::at(pondering);
        self.touch = None;
        for mut placed in scene.cards() {
            let is_shown = placed.on_board || !scene.frame.hides(placed.seat);
            let gliding = self.motion.rect(Piece::Card(placed.card.id), placed.rect);
            placed.rect = hand.moves(&placed, gliding, area, is_shown);
            if is_shown {
                self.card(ui, cx, scene, &placed);
            } else {
                card::back(ui.painter(), placed.rect, cx.theme);
            }
        }
        let touch = self.aiming.map(|card| (GestureKind::PickUp, card)).or(self.touch);
        if !scene.legal.is_empty() && touch != live.stopwatch.touch {
            cx.push(Action::Control(Control::Touch(touch)));
        }
        self.motion.paint(ui.painter(), area, cx.theme);
        hand.paint(ui, area, |seat| scene.places.portraits[scene.side(seat)], cx.theme);
    }

    fn animate(&mut self, ui: &Ui, cx: &Cx<'_>, scene: &TableFrame<'_>) {
        let live = &cx.editor.live;
        let rival = usize::from(
            scene.frame.to_move.or(scene.frame.ending.as_ref().and_then(Ending::winner)) != Some(1),
        );
        let time = ui.input(|input| input.time);
        if self.motion.update(
            (live.games, scene.frame.moves),
            scene.places.pieces(scene.table, scene.near),
            (scene.table.last, rival),
            time,
            live.speed,
        ) {
            ui.ctx().request_repaint();
        }
    }

    fn avatar(&self, cx: &Cx<'_>, seat: usize) -> &'static avatar::Avatar {
        // The face goes by who plays and not by seat, so that a rematch keeps the faces.
        let of = |player: &PlayerSpec| match player {
            PlayerSpec::Tree(_) => 0,
            PlayerSpec::Human => 3,
            _ => 1,
        };
        let players = cx.editor.live.setup.players.each_ref().map(of);
        let usual = if seat == 1 && players[0] == players[1] { 2 } else { players[seat] };
        let own = cx.editor.live.npc_in(seat).map(|npc| npc.avatar as usize);
        let rivals = cx.editor.live.npc_in(1 - seat).map(|npc| npc.avatar as usize);
        let usual = own.unwrap_or(usual + usize::from(rivals == Some(usual)));
        &avatar::ALL[self.avatars[seat].unwrap_or(usual) % avatar::ALL.len()]
    }
}

fn play(cx: &mut Cx<'_>, chosen: Move) {
    cx.push(Action::Control(Control::Move(chosen.to_string())));
}
