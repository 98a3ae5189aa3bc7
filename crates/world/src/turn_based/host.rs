//! What a turn-based world's calls can do with the host.

use std::any::Any;

use tickwright_runtime::Request;

use super::definition::check_move;
use super::game::{Past, TurnBased};
use super::state::GameState;
use crate::host::SAME_WORLD;
use crate::play::Play;
use crate::search::{Predictor, predicted};
use crate::{Error, Host};

/// Gives the seat that makes a call.
pub(super) fn seat(request: &Request<'_>) -> usize {
    request.entity() as usize
}

pub(super) fn state_in<G: TurnBased>(play: &mut Play) -> &mut GameState<G> {
    play.turns_mut().and_then(|turns| (turns as &mut dyn Any).downcast_mut()).expect(SAME_WORLD)
}

/// These are for turn-based worlds. Each panics unless `G` is the state of the world whose call is being answered.
impl Host {
    #[inline]
    pub(super) fn game_state<G: TurnBased>(&self) -> &GameState<G> {
        self.play.turns().and_then(|turns| (turns as &dyn Any).downcast_ref()).expect(SAME_WORLD)
    }

    /// Gives the true state of the game. A query must give away nothing of it that the asking seat cannot see.
    /// While the mover is rehearsing, this is the position that it imagines.
    #[inline]
    pub fn game<G: TurnBased>(&self) -> &G {
        self.game_state().seen()
    }

    /// Gives every move so far, the oldest first, with what chance did among them.
    pub fn history<G: TurnBased>(&self) -> &[Past<G::Move>] {
        self.game_state::<G>().seen_history()
    }

    /// Gives the position that the mover is rehearsing in, so that an intent can change what it assumes of hidden things.
    /// A rehearsal begins if there is none.
    pub fn imagined<G: TurnBased>(&mut self) -> Option<&mut G> {
        let state = state_in::<G>(&mut self.play);
        let mover = state.game.to_move()?;
        Some(&mut state.rehearse(mover).game)
    }

    /// Makes a move for a seat, from a [move command](tickwright_runtime::Api::move_command).
    ///
    /// # Errors
    /// Says why the seat may not make it. Nothing changes.
    pub fn make<G: TurnBased>(&mut self, seat: usize, chosen: G::Move) -> Result<(), String> {
        self.done = Some(state_in::<G>(&mut self.play).make(seat, chosen)?);
        Ok(())
    }

    /// Plays the move, or the list of moves, in one of a call's arguments, and gives the position after them. They are
    /// played on a guess at what the asking seat cannot see, so the result gives nothing away.
    ///
    /// # Errors
    /// Says why one of the moves cannot be made.
    pub fn forecast<G: TurnBased>(
        &self,
        request: &Request<'_>,
        argument: usize,
    ) -> Result<G, String> {
        let state = self.game_state::<G>();
        let seat = seat(request);
        let given = request.arg(argument);
        let mut game = state.guess(seat);
        for written in given.as_list().unwrap_or(std::slice::from_ref(given)) {
            if game.outcome().is_some() && state.game.outcome().is_none() {
                break;
            }
            let chosen = state.definition().read(&game, seat, written)?;
            check_move(&game, seat, chosen)?;
            game.apply(chosen);
        }
        Ok(game)
    }

    /// Gives a seat's chance of winning by a model.
    #[doc(hidden)]
    pub fn win_chance(&self, seat: usize, model: &str) -> Result<f64, Error> {
        let weights = self.searches.weights(seat, model, Predictor::Win)?;
        let Some(turns) = self.play.turns() else { return Ok(0.5) };
        let chance = match turns.outcome() {
            Some(outcome) => outcome.score(seat),
            None => 1.0 / (1.0 + (-predicted(&weights, &turns.position_features(seat))).exp()),
        };
        // The last digits of `exp` differ between systems.
        Ok((chance * 1e4).round() / 1e4)
    }
}
