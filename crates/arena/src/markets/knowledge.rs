//! What a seat may know of a position, and the game as search sees it.

use rand::seq::SliceRandom;
use tickwright_search::{Game, Outcome, Rng};

use super::Move;
use super::rules::Play;
use super::state::{Kind, Markets, Pile, Position, Side};

/// Deck lists are open. What is hidden is the order of both decks, and which of the rival's unseen
/// cards are in hand.
#[derive(Debug, PartialEq)]
pub(super) struct Observation {
    /// With all that is hidden put in order, so that it tells nothing.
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
        hand.iter_mut()
            .filter(|held| !held.is_known)
            .zip(in_hand)
            .for_each(|(held, &kind)| held.kind = kind);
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

    fn observe(&self, seat: usize) -> Observation {
        let mut masked = self.clone();
        masked.position.rearrange_hidden(seat, <[Kind]>::sort_unstable);
        masked.position.sides.iter_mut().for_each(|side| side.shuffle = 0);
        Observation { masked, seat }
    }

    fn sample(observation: &Observation, rng: &mut Rng) -> Self {
        let mut game = observation.masked.clone();
        game.position.rearrange_hidden(observation.seat, |unseen| unseen.shuffle(rng));
        game
    }
}
