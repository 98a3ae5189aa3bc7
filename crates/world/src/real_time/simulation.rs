//! The trait for a real-time world's state.

use std::hash::Hash;

use tickwright_runtime::Diagnostic;
use tickwright_runtime::picture::Picture;
use tickwright_search::Outcome;

use crate::{Actor, Events};

/// The state of a world that runs in real time.
///
/// Each step of a match makes its agents match the [`actors`](Self::actors), delivers the events that were sent, ticks
/// each agent in the order of the actors' ids, and then calls [`advance`](Self::advance). Trees act through the intents
/// and tasks that are given to [`RealTimeWorld`](crate::RealTimeWorld).
///
/// The state must read no clock, and keep any luck in itself, so that a match can be played again. [`Hash`] should cover
/// what changes, since replays are verified by it; hash a float by its bits.
///
/// [`RealTimeWorld`](crate::RealTimeWorld) has a whole example.
pub trait RealTime: Hash + 'static {
    /// Lists the actors, in the order of their ids. It is called before each step. An actor that is new gets an agent,
    /// and the agent of one that has gone is halted and removed.
    fn actors(&self) -> Vec<Actor>;

    /// Says that the [`actors`](Self::actors) never change, so that a large cast is listed only once.
    ///
    /// By default they may change.
    fn has_fixed_cast(&self) -> bool {
        false
    }

    /// Gives the [work](tickwright_runtime::Runtime::tick_within) that the agents may do in the next step. Those that it
    /// does not reach go first in the step after.
    ///
    /// By default there is no limit, and every agent is ticked in every step.
    fn work_budget(&self) -> Option<u64> {
        None
    }

    /// Moves the world on by one tick, after every agent has been ticked. The events that it sends, and the tasks that it
    /// ends, are seen in the next.
    fn advance(&mut self, events: &mut Events);

    /// Gives how the game ended, if it has. Every game must end, if only in a draw when the time is up.
    fn outcome(&self) -> Option<Outcome>;

    /// Draws the game for a seat or, with no `viewer`, for a spectator. It is called after each step of a match that is
    /// recorded, and never in a batch.
    ///
    /// By default it draws nothing, and the editor lists the actors.
    fn picture(&self, _viewer: Option<usize>) -> Picture {
        Picture::default()
    }

    /// Gives the number that a player keeps an eye on, such as points.
    ///
    /// By default it is 1 for a seat that has won, and otherwise 0.
    fn score(&self, seat: usize) -> f64 {
        self.outcome().is_some_and(|outcome| outcome.is_won_by(seat)).into()
    }

    /// Is told whose tree the designer is watching, so that it can draw more of that actor. That must change nothing that
    /// happens, nor the hash.
    ///
    /// By default all actors are drawn alike.
    fn watch(&mut self, _actor: usize) {}

    /// Gives a mistake that the rules have found in themselves, such as in a script of theirs. The match then stops with
    /// it, and nobody forfeits.
    ///
    /// By default there is none.
    fn mistake(&self) -> Option<Diagnostic> {
        None
    }
}
