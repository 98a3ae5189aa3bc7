//! Fantasy Markets as searches see it.
//!
//! A position in the middle of a turn says little: capital is unspent, and the rival has not replied. So
//! every search is played on by the quick policy to the start of the searcher's next turn, and judged there.

use std::borrow::{Borrow, Cow};

use tickwright_search::{Analysis, Budget, Game, Outcome, Rng, prove_win};

use super::Move;
use super::state::{MOST_DEBT, Markets};

impl Markets {
    /// Plays on by the quick policy to the turn at which a search from `root` is judged.
    pub(super) fn play_on(&mut self, root: &Self, _: &mut Rng) {
        let horizon = root.horizon();
        self.play_until(if self.turn < horizon {
            horizon
        } else {
            self.turn + (self.turn - horizon) % 2
        });
    }

    /// Looks for a sure win within this turn. The moves that usually win are tried on their own first, since they are so few.
    pub(super) fn forced_win(&self, depth: u32, budget: &Budget, rng: &mut Rng) -> Analysis<Move> {
        let mut share = budget.clone();
        share.steps = budget.steps / 2;
        let blows = Narrowed { game: self.clone(), scope: Scope::Blows };
        let quick = prove_win(&blows, depth, &share, rng, |after| self.foresees(&after.game));
        if quick.best().is_some() {
            return quick;
        }
        share.steps = budget.steps - quick.steps;
        let mut full = prove_win(self, depth, &share, rng, |after| self.foresees(after));
        full.steps += quick.steps;
        full
    }

    /// The turn at which a search from here is judged. A mulligan shows its worth only over a few.
    fn horizon(&self) -> u8 {
        if self.is_mulligan() { 7 + self.seat } else { self.turn + 2 }
    }

    /// Whether the mover could be sure of reaching a position: no hidden card has come into it, unless
    /// the game was over before that could matter.
    fn foresees(&self, after: &Self) -> bool {
        let rival = 1 - self.mover();
        let is_still_hidden = self.sides[rival]
            .hand
            .iter()
            .all(|held| held.is_known || after.sides[rival].held(held.id).is_some());
        let has_drawn =
            (0..2).any(|seat| after.sides[seat].deck.len() != self.sides[seat].deck.len());
        let has_passed = after.mover() == rival;
        is_still_hidden && (after.result().is_some() || !(has_drawn || has_passed))
    }
}

/// The game with fewer choices in it.
#[derive(Clone)]
pub(super) struct Narrowed {
    game: Markets,
    scope: Scope,
}

#[derive(Clone, Copy)]
enum Scope {
    /// Purchases, the largest loan, and attacks on the rival or on what defends them.
    Blows,
    /// So many `left` in this turn and so many `replies` in the next, with the rest of each turn left to the
    /// policy. Were the rival given whatever depth is left over, dawdling would look better than ending the turn.
    Choices { left: u8, replies: u8, horizon: u8 },
}

impl Narrowed {
    /// Shares the depth of a minimax search between this turn and the rival's reply.
    pub fn for_depth(game: Markets, depth: u32) -> Self {
        let replies = depth as u8 / 3;
        let horizon = game.horizon();
        Self { game, scope: Scope::Choices { left: depth as u8 - replies, replies, horizon } }
    }

    /// Gives the position to evaluate where the search stops.
    pub fn settled(&self) -> Cow<'_, Markets> {
        let mut game = Cow::Borrowed(&self.game);
        if let (Scope::Choices { horizon, .. }, Some(_)) = (self.scope, self.to_move()) {
            game.to_mut().play_until(horizon);
        }
        game
    }
}

impl Borrow<Markets> for Narrowed {
    fn borrow(&self) -> &Markets {
        &self.game
    }
}

impl Game for Narrowed {
    type Move = Move;
    type Observation = Self;

    fn to_move(&self) -> Option<usize> {
        self.game.to_move().filter(|_| !matches!(self.scope, Scope::Choices { left: 0, .. }))
    }

    fn legal_moves(&self, moves: &mut Vec<Move>) {
        let Some(seat) = self.to_move() else { return };
        self.game.legal_moves(moves);
        if matches!(self.scope, Scope::Blows) {
            let mine = &self.game.sides[seat];
            let theirs = &self.game.sides[1 - seat];
            moves.retain(|chosen| match *chosen {
                Move::Attack { target, .. } => target.is_none() || theirs.has_defender(),
                Move::Borrow(dollars) => mine.debt + i32::from(dollars) == MOST_DEBT,
                Move::Repay(_) => false,
                _ => true,
            });
        }
    }

    fn apply(&mut self, chosen: Move) {
        let turn = self.game.turn;
        let game = &mut self.game;
        game.apply(chosen);
        let Scope::Choices { left, replies, horizon } = &mut self.scope else { return };
        *left -= 1;
        if turn == 0 {
            *left = 0;
            *replies = 0;
        } else if *left == 0 || game.turn > turn {
            game.play_until(turn + 1);
            *left = std::mem::take(replies);
        }
        if *left == 0 {
            game.play_until(*horizon);
        }
    }

    /// With no choices left it is over, and its evaluation says how.
    fn outcome(&self) -> Option<Outcome> {
        self.game.outcome().or(self.to_move().is_none().then_some(Outcome::Draw))
    }

    fn key(&self) -> Option<u64> {
        let left = if let Scope::Choices { left, .. } = self.scope { left } else { 0 };
        self.game
            .key()
            .filter(|_| !self.game.is_mulligan())
            .map(|key| key.wrapping_add(left.into()))
    }

    fn observe(&self, _: usize) -> Self {
        self.clone()
    }

    fn sample(observation: &Self, _: &mut Rng) -> Self {
        observation.clone()
    }
}
