//! A position, and what a seat may know of it.
//!
//! Every pile has a fixed capacity, so a position is copied without allocating. A card gets its id
//! only when it is drawn, so ids give nothing away.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use arrayvec::ArrayVec;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use tickwright_search::{Game, Outcome, Rng};

use super::Move;
use super::cards::{Card, STEP};
use crate::seed::{Stream, derive};

pub(super) const STARTING_HEALTH: i16 = 30;
/// In steps of $1,000.
pub(super) const MOST_INCOME: u8 = 10;
pub(super) const MOST_IN_DECK: usize = 50;
const MOST_IN_HAND: usize = 10;
const MOST_ON_BOARD: usize = 7;
const OPENING_HANDS: [usize; 2] = [3, 4];
/// The game is drawn when this turn would begin.
const DRAWN_AT_TURN: u8 = 100;

/// A card's place in the catalogue.
pub(super) type Kind = u16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Held {
    pub id: u16,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Company {
    pub id: u16,
    pub kind: Kind,
    pub attack: i16,
    pub health: i16,
    pub ready: bool,
    pub insured: bool,
    pub defender: bool,
    /// A copy is no card: it has no triggers, and goes to no discard pile.
    pub is_copy: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Side {
    pub health: i16,
    /// What is left of this turn's income, what it refills to, and the second player's one-off.
    pub capital: u8,
    pub income: u8,
    pub reserve: u8,
    /// What the last draw from an empty deck cost.
    pub fatigue: i16,
    /// The top card last.
    pub deck: ArrayVec<Kind, MOST_IN_DECK>,
    pub hand: ArrayVec<Held, MOST_IN_HAND>,
    pub board: ArrayVec<Company, MOST_ON_BOARD>,
    pub discard: ArrayVec<Kind, MOST_IN_DECK>,
    /// Seeds the shuffle after a mulligan.
    pub shuffle: u64,
}

impl Side {
    /// In steps.
    pub fn spendable(&self) -> u8 {
        self.capital + self.reserve
    }

    pub fn spendable_dollars(&self) -> u32 {
        u32::from(self.spendable()) * STEP
    }

    pub fn company(&self, id: u16) -> Option<&Company> {
        self.board.iter().find(|company| company.id == id)
    }

    pub fn has_defender(&self) -> bool {
        self.board.iter().any(|company| company.defender)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Markets {
    pub cards: Arc<[Card]>,
    pub sides: [Side; 2],
    /// 0 during the mulligans, then counting both players' turns.
    pub turn: u8,
    pub mover: usize,
    pub next_id: u16,
}

/// Deck lists are open. What is hidden is the order of both decks, and which of the rival's unseen
/// cards are in hand.
#[derive(Debug, PartialEq)]
pub(super) struct Observation {
    /// With all that is hidden put in order, so that it tells nothing.
    masked: Markets,
    seat: usize,
}

impl Markets {
    pub fn deal(cards: Arc<[Card]>, decks: [&[Kind]; 2], seed: u64) -> Self {
        let sides = [0, 1].map(|seat| {
            let shuffle = derive(seed, Stream::Deal, seat);
            let mut deck: ArrayVec<_, MOST_IN_DECK> = decks[seat].iter().copied().collect();
            deck.shuffle(&mut Rng::seed_from_u64(shuffle));
            Side {
                health: STARTING_HEALTH,
                reserve: seat as u8,
                deck,
                shuffle: !shuffle,
                ..Side::default()
            }
        });
        let mut game = Self { cards, sides, turn: 0, mover: 0, next_id: 1 };
        for (seat, size) in OPENING_HANDS.into_iter().enumerate() {
            (0..size).for_each(|_| game.draw(seat));
        }
        game
    }

    pub fn card(&self, kind: Kind) -> &Card {
        &self.cards[usize::from(kind)]
    }

    pub fn is_mulligan(&self) -> bool {
        self.turn == 0
    }

    /// Rearranges what `seat` cannot see, keeping the size of every pile.
    fn rearrange_hidden(&mut self, seat: usize, mut arrange: impl FnMut(&mut [Kind])) {
        arrange(&mut self.sides[seat].deck);
        let Side { hand, deck, .. } = &mut self.sides[1 - seat];
        let mut unseen: ArrayVec<_, MOST_IN_DECK> =
            hand.iter().map(|held| held.kind).chain(deck.drain(..)).collect();
        arrange(&mut unseen);
        deck.extend(unseen.drain(hand.len()..));
        hand.iter_mut().zip(unseen).for_each(|(held, kind)| held.kind = kind);
    }
}

impl Hash for Markets {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.sides, self.turn, self.mover).hash(hasher);
    }
}

impl Game for Markets {
    type Move = Move;
    type Observation = Observation;

    fn to_move(&self) -> Option<usize> {
        self.outcome().is_none().then_some(self.mover)
    }

    fn legal_moves(&self, moves: &mut Vec<Move>) {
        if self.outcome().is_none() {
            self.list_moves(moves);
        }
    }

    fn apply(&mut self, chosen: Move) {
        self.make(chosen);
    }

    fn outcome(&self) -> Option<Outcome> {
        match self.sides.each_ref().map(|side| side.health > 0) {
            [true, false] => Some(Outcome::Win(0)),
            [false, true] => Some(Outcome::Win(1)),
            [true, true] if self.turn < DRAWN_AT_TURN => None,
            _ => Some(Outcome::Draw),
        }
    }

    fn observe(&self, seat: usize) -> Observation {
        let mut masked = self.clone();
        masked.rearrange_hidden(seat, <[Kind]>::sort_unstable);
        masked.sides.iter_mut().for_each(|side| side.shuffle = 0);
        Observation { masked, seat }
    }

    fn sample(observation: &Observation, rng: &mut Rng) -> Self {
        let mut game = observation.masked.clone();
        game.rearrange_hidden(observation.seat, |unseen| unseen.shuffle(rng));
        game
    }
}
