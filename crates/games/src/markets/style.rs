//! Measures a player's style from its moves alone.

use tickwright_world::Game;

use super::state::Markets;
use super::{Move, Table};

/// One side of a style.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trait {
    /// Its name in JSON.
    pub name: &'static str,
    /// What it measures, for people.
    pub title: &'static str,
    /// Whether it runs from 0 to 1, and is not a count.
    pub is_share: bool,
}

macro_rules! traits {
    ($($constant:ident $name:literal $is_share:literal $title:literal;)*) => {
        #[derive(Clone, Copy)]
        enum Kind { $($constant,)* }

        /// What a style is made of.
        pub const TRAITS: &[Trait] = &[$(Trait { name: $name, title: $title, is_share: $is_share },)*];
    };
}

traits! {
    Face "face" true "Attacks that go at the rival, when there is a choice";
    AttacksFirst "attacks_first" true "Turns that attack before buying";
    Idle "idle_attackers" true "Turns that end with an attack unmade";
    Purchases "purchases" false "Purchases a turn";
    Dearest "dearest" true "Purchases of the dearest card on offer";
    Strongest "strongest" true "Purchases of the most attack on offer";
    Events "events" true "Purchases of an event, when one is on offer";
    Drawn "drawn" false "Cards drawn by its purchases, a turn";
    Healed "healed" false "Health gained a turn";
    Unspent "unspent" true "Income left unspent";
    Loans "loans" false "Thousands borrowed a turn";
    InDebt "in_debt" true "Turns that end in debt";
    Exchanged "exchanged" true "Of the opening hand, the cards exchanged";
}

/// Counts one seat's moves in one game.
#[derive(Clone, Debug, Default, PartialEq)]
struct Counter {
    /// For each trait, this holds how much of it was seen, and out of how many chances.
    counts: [(f64, f64); TRAITS.len()],
    /// The size of the hand and the health before a purchase, whose effects the next position shows.
    before_purchase: Option<(usize, i32)>,
    /// Whether the player has bought a card in this turn.
    has_bought: bool,
    has_attacked: bool,
}

impl Counter {
    fn add(&mut self, kind: Kind, amount: impl Into<f64>, out_of: impl Into<f64>) {
        let (sum, count) = &mut self.counts[kind as usize];
        *sum += amount.into();
        *count += out_of.into();
    }

    /// Is shown every position, with the seat's move if it makes one there.
    fn see(&mut self, table: &Table, seat: usize, chosen: Option<Move>) {
        let ours = &table.investors[seat];
        if let Some((cards, health)) = self.before_purchase.take() {
            self.add(Kind::Drawn, (ours.hand.len() + 1).saturating_sub(cards) as f64, 0);
            self.add(Kind::Healed, (ours.health - health).max(0), 0);
        }
        let can_attack = |aimed: bool| {
            table.legal.iter().any(
                |legal| matches!(legal, Move::Attack { target, .. } if target.is_some() == aimed),
            )
        };
        match chosen {
            Some(Move::Mulligan(places)) => {
                self.add(Kind::Exchanged, places.count_ones(), ours.hand.len() as f64)
            }
            Some(Move::Attack { target, .. }) => {
                if can_attack(true) && can_attack(false) {
                    self.add(Kind::Face, target.is_none(), 1);
                }
                self.note_order(true, table);
            }
            Some(Move::Buy { card, .. }) => {
                self.purchase(table, seat, card);
                self.note_order(false, table);
            }
            Some(Move::Borrow(dollars)) => self.add(Kind::Loans, dollars / 1000, 0),
            Some(Move::EndTurn) => {
                for kind in [Kind::Purchases, Kind::Drawn, Kind::Healed, Kind::Loans] {
                    self.add(kind, 0, 1);
                }
                self.add(Kind::Idle, can_attack(true) || can_attack(false), 1);
                self.add(Kind::Unspent, ours.capital.min(ours.income), ours.income);
                self.add(Kind::InDebt, ours.debt > 0, 1);
                self.has_bought = false;
                self.has_attacked = false;
            }
            _ => {}
        }
    }

    /// Only the turn's first attack or purchase counts, and only if it could have been the other.
    fn note_order(&mut self, is_attack: bool, table: &Table) {
        let is_other = |legal: &Move| {
            legal.cards().is_some() && matches!(legal, Move::Attack { .. }) != is_attack
        };
        if !self.has_bought && !self.has_attacked && table.legal.iter().any(is_other) {
            self.add(Kind::AttacksFirst, is_attack, 1);
        }
        *(if is_attack { &mut self.has_attacked } else { &mut self.has_bought }) = true;
    }

    fn purchase(&mut self, table: &Table, seat: usize, id: u16) {
        let ours = &table.investors[seat];
        let is_on_offer = |id| {
            table.legal.iter().any(|legal| matches!(legal, Move::Buy { card, .. } if *card == id))
        };
        let offered: Vec<_> = ours.hand.iter().filter(|card| is_on_offer(card.id)).collect();
        let Some(bought) = offered.iter().find(|card| card.id == id) else { return };
        self.add(Kind::Purchases, 1, 0);
        if offered.iter().any(|card| card.cost != bought.cost) {
            self.add(Kind::Dearest, offered.iter().all(|card| card.cost <= bought.cost), 1);
        }
        if offered.iter().any(|card| card.attack != bought.attack) {
            self.add(Kind::Strongest, offered.iter().all(|card| card.attack <= bought.attack), 1);
        }
        if offered.iter().any(|card| card.is_event) {
            self.add(Kind::Events, bought.is_event, 1);
        }
        self.before_purchase = Some((ours.hand.len(), ours.health));
    }
}

/// Measures each of the [`TRAITS`] for a seat, unless the game gave it no chance to show.
pub(super) fn measure(moves: &[(Markets, Move)], last: &Markets, seat: usize) -> Vec<Option<f64>> {
    let mut counter = Counter::default();
    for (game, chosen) in moves {
        counter.see(
            &Table::of(game, None),
            seat,
            (game.to_move() == Some(seat)).then_some(*chosen),
        );
    }
    counter.see(&Table::of(last, None), seat, None);
    counter.counts.iter().map(|&(sum, count)| (count > 0.0).then(|| sum / count)).collect()
}
