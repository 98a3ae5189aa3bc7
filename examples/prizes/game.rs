//! Prizes: three players bid hidden cards for five prizes.

use rand::seq::SliceRandom;
use tickwright::world::picture::{Colour, Picture, Shape};
use tickwright::world::{Game, Outcome, Param, Rng, Seats, Start, TurnBased, TurnBasedWorld};
use tickwright::world::{Value, World, WorldSpec};

#[derive(Clone, Default, Hash)]
pub struct Prizes {
    /// Each seat's cards, in rising order. A fourth hand is set aside unseen.
    hands: [Vec<u8>; 4],
    /// The prizes that are left. The last is being played for.
    prizes: Vec<u8>,
    /// This round's bids, each with its seat.
    bids: Vec<(u8, usize)>,
    points: [u8; 3],
    mover: usize,
}

impl Prizes {
    fn deal(start: &Start<'_>) -> Self {
        let mut luck = start.luck();
        let mut game = Self { prizes: vec![1, 2, 3, 4, 5], ..Self::default() };
        game.prizes.shuffle(&mut luck);
        game.share_out((1..=18).collect(), [5, 5, 5, 3], &mut luck);
        game
    }

    /// Shuffles some cards, and adds so many of them to each hand.
    fn share_out(&mut self, mut cards: Vec<u8>, counts: [usize; 4], luck: &mut Rng) {
        cards.shuffle(luck);
        for (hand, count) in self.hands.iter_mut().zip(counts) {
            hand.extend(cards.drain(..count));
            hand.sort_unstable();
        }
    }

    fn prize(&self) -> u8 {
        self.prizes.last().copied().unwrap_or(0)
    }

    fn best_bid(&self) -> u8 {
        self.bids.iter().max().map_or(0, |&(card, _)| card)
    }
}

impl Game for Prizes {
    type Move = u8;
    /// The game with only our own hand in it, the cards that are in the others, and how many each holds.
    type Observation = (Self, Vec<u8>, [usize; 4]);

    fn to_move(&self) -> Option<usize> {
        (!self.prizes.is_empty()).then_some(self.mover)
    }

    fn legal_moves(&self, moves: &mut Vec<u8>) {
        moves.extend(&self.hands[self.mover]);
    }

    fn apply(&mut self, card: u8) {
        self.hands[self.mover].retain(|&held| held != card);
        self.bids.push((card, self.mover));
        self.mover = (self.mover + 1) % 3;
        if let [first, second, third] = self.bids[..] {
            (_, self.mover) = first.max(second).max(third);
            self.points[self.mover] += self.prizes.pop().unwrap_or(0);
            self.bids.clear();
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        let leads = |&seat: &usize| self.points.iter().all(|&other| other <= self.points[seat]);
        self.prizes.is_empty().then(|| Outcome::won_by((0..3).filter(leads)))
    }

    fn observe(&self, seat: usize) -> Self::Observation {
        let mut known = self.clone();
        let mut unseen = Vec::new();
        let mut counts = [0; 4];
        for other in (0..4).filter(|&other| other != seat) {
            counts[other] = known.hands[other].len();
            unseen.append(&mut known.hands[other]);
        }
        unseen.sort_unstable();
        (known, unseen, counts)
    }

    fn sample((known, unseen, counts): &Self::Observation, luck: &mut Rng) -> Self {
        let mut guess = known.clone();
        guess.share_out(unseen.clone(), *counts, luck);
        guess
    }
}

impl TurnBased for Prizes {
    fn position(&self, _seat: usize) -> Vec<(&'static str, Value)> {
        vec![("prize", self.prize().into()), ("best_bid", self.best_bid().into())]
    }

    fn score(&self, seat: usize) -> f64 {
        self.points[seat].into()
    }

    fn describe(&self, card: u8) -> String {
        format!("bid {card}")
    }

    fn narrate(&self, card: u8, _after: &Self) -> String {
        format!("bids {card} for a prize of {}", self.prize())
    }

    fn picture(&self, viewer: Option<usize>, _last: Option<u8>) -> Picture {
        let size = [0.9, 1.3];
        let place = |column: usize, row: usize| [column as f32 + 0.5, 1.5 * row as f32 + 0.75];
        let face =
            |card: u8, at, seat| Shape::card(at, size, card, "").outline(seat, 0.03).id(card);
        let mut cards = Vec::new();
        for seat in 0..3 {
            for (column, &card) in self.hands[seat].iter().enumerate() {
                let at = place(column, seat + 1);
                cards.push(if viewer.is_none_or(|viewer| viewer == seat) {
                    face(card, at, Colour::Seat(seat)).tooltip(format!("Bid {card}")).on_click(card)
                } else {
                    Shape::card_back(at, size).colour(Colour::Seat(seat))
                });
            }
        }
        for &(card, seat) in &self.bids {
            cards.push(face(card, place(6, seat + 1), Colour::Seat(seat)));
        }
        let prizes = self.prizes.iter().rev().enumerate().map(|(later, prize)| {
            let when = if later == 0 { "this round" } else { "later" };
            Shape::card(place(6 - later, 0), size, prize, when).id(format!("prize {prize}"))
        });
        Picture::new([7.0, 6.0]).layer("prizes", prizes).layer("cards", cards).prompt("bid a card")
    }
}

pub fn world() -> World {
    let thrift =
        Param::number("thrift").range(0.0, 1.0).default(0.0).doc("How often it will not pay.");
    let spec = WorldSpec::new("prizes", "Prizes")
        .seats(Seats::exactly(3))
        .hides_information()
        .personality(thrift)
        .how_to_play(&[
            "Each player bids a card. The highest takes the prize, and bids first next.",
        ]);
    TurnBasedWorld::new(spec, Prizes::deal)
        .position_fields([Param::number("prize"), Param::number("best_bid").doc("0 before any.")])
        .move_features(&["card", "points_in_reach"], |game, card| {
            vec![card.into(), if card > game.best_bid() { game.prize().into() } else { 0.0 }]
        })
        .build()
        .with_file("trees/prizes/bidder.ron", include_str!("trees/prizes/bidder.ron"))
        .with_file("scripts/prizes/bids.lua", include_str!("scripts/prizes/bids.lua"))
        .with_file("scripts/prizes/habits.lua", include_str!("scripts/prizes/habits.lua"))
        .with_file("data/npcs/miser.ron", include_str!("data/npcs/miser.ron"))
}
