//! What a seat may know of a position, and the game as search sees it.

use std::hash::{Hash, Hasher};

use rand::seq::SliceRandom;
use rustc_hash::FxHasher;
use tickwright_search::{Game, Outcome, Rng};
use xxhash_rust::xxh3::xxh3_64;

use super::Move;
use super::numbers::Kind;
use super::rules::Play;
use super::state::{Company, Markets, Pile, Position, Side};

/// Deck lists are open. What is hidden is the order of both decks, and which of the rival's unseen
/// cards are in hand.
#[derive(Debug, PartialEq)]
pub(super) struct Observation {
    /// The game with all that is hidden put in order, so that it tells nothing.
    masked: Markets,
    seat: usize,
}

impl Position {
    /// Rearranges what `seat` cannot see, keeping the size of every pile.
    pub fn rearrange_hidden(&mut self, seat: usize, mut arrange: impl FnMut(&mut [Kind])) {
        arrange(&mut self.sides[seat].deck);
        let Side { hand, deck, .. } = &mut self.sides[1 - seat];
        let mut unseen: Pile = *deck;
        unseen.extend(hand.iter().filter(|held| !held.is_known).map(|held| held.kind));
        arrange(&mut unseen);
        let (in_deck, in_hand) = unseen.split_at(deck.len());
        deck.copy_from_slice(in_deck);
        for (held, &kind) in hand.iter_mut().filter(|held| !held.is_known).zip(in_hand) {
            held.kind = kind;
        }
    }
}

impl Game for Markets {
    type Move = Move;
    type Observation = Observation;

    #[inline]
    fn to_move(&self) -> Option<usize> {
        self.result().is_none().then_some(self.mover())
    }

    fn legal_moves(&self, moves: &mut Vec<Move>) {
        if self.result().is_none() {
            self.list_moves(moves);
        }
    }

    fn apply(&mut self, chosen: Move) {
        Play::new(self).make(chosen);
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        self.result()
    }

    /// The key is the same whatever order a turn's moves came in: piles count as sets, and ids not at all. A deck counts by
    /// its size, so keys tell positions apart only within one deal.
    fn key(&self) -> Option<u64> {
        fn mixed(item: impl Hash) -> u64 {
            let mut hasher = FxHasher::default();
            item.hash(&mut hasher);
            xxh3_64(&hasher.finish().to_le_bytes())
        }
        let sides = self.sides.each_ref().map(|side| {
            let board = side.board.iter().map(|company| mixed(Company { id: 0, ..*company }));
            let hand = side.hand.iter().map(|held| mixed((0u8, held.kind)));
            let piles = board.chain(hand).chain(side.discard.iter().map(|kind| mixed((1u8, kind))));
            let numbers =
                (side.health, side.fatigue, side.capital, side.reserve, side.debt, side.deck.len());
            (numbers, piles.fold(0, u64::wrapping_add))
        });
        Some(mixed((
            sides,
            self.trends,
            self.base_rate,
            self.turn,
            self.seat,
            self.purchases,
            self.has_borrowed,
        )))
    }

    fn observe(&self, seat: usize) -> Observation {
        let mut masked = self.clone();
        masked.position.rearrange_hidden(seat, <[Kind]>::sort_unstable);
        for side in &mut masked.position.sides {
            side.shuffle = 0;
        }
        Observation { masked, seat }
    }

    fn sample(observation: &Observation, rng: &mut Rng) -> Self {
        let mut game = observation.masked.clone();
        game.position.rearrange_hidden(observation.seat, |unseen| unseen.shuffle(rng));
        game
    }
}
