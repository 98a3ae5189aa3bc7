//! Lets a tree plan a turn, by making moves in its mind.
//!
//! While a seat rehearses, every query and search answers from the imagined position. So the conditions and scores that
//! choose one move can choose a whole turn. The game itself is untouched, and a real move or a reload ends the rehearsal.

use tickwright_runtime::{Api, Request, Signature};

use super::calls::typed;
use super::definition::check_move;
use super::game::{Past, TurnBased};
use super::host::{seat, state_in};
use super::state::{GameState, Rehearsal};
use crate::Host;

impl<G: TurnBased> GameState<G> {
    /// Gives the position that scripts are told of.
    #[inline]
    pub fn seen(&self) -> &G {
        self.rehearsal.as_ref().map_or(&self.game, |rehearsal| &rehearsal.game)
    }

    pub fn seen_history(&self) -> &[Past<G::Move>] {
        self.rehearsal.as_ref().map_or(&self.history, |rehearsal| &rehearsal.history)
    }

    /// Gives the seat's rehearsal, and begins one if there is none.
    pub fn rehearse(&mut self, seat: usize) -> &mut Rehearsal<G> {
        let begun = self.rehearsal.take();
        let rehearsal = begun
            .unwrap_or_else(|| Rehearsal { game: self.guess(seat), history: self.history.clone() });
        self.rehearsal.insert(rehearsal)
    }

    /// Gives the move that a script means, with the position after it.
    fn try_in_mind(&self, request: &Request<'_>) -> Result<(G::Move, G), String> {
        let seat = seat(request);
        let mut game = self.guess(seat);
        let chosen = self.definition().read(&game, seat, request.arg(0))?;
        check_move(&game, seat, chosen)?;
        game.apply(chosen);
        if game.to_move() != Some(seat) || game.is_chance() {
            return Err("only a move after which it is still our move can be rehearsed".to_owned());
        }
        Ok((chosen, game))
    }
}

pub(super) fn declare<G: TurnBased>(api: Api<Host>) -> Api<Host> {
    let doc = "Makes a move only in our mind. From the next tick, every query and search answers as if it had been made.";
    let rehearse = Signature::new("rehearse", doc).param(typed("move", "Move|string|integer", ""));
    let stop = Signature::new(
        "stop_rehearsing",
        "Goes back to the real position, from the next tick. A real move does too.",
    );
    let count = Signature::new("rehearsed", "How many moves have been made only in our mind.")
        .returns("integer");
    api.checked_intent(
        rehearse,
        |host: &Host, request| host.game_state::<G>().try_in_mind(request).map(drop),
        |host, request| {
            let state = state_in::<G>(&mut host.play);
            // An earlier intent of the same tick may have made it illegal.
            let Ok((chosen, after)) = state.try_in_mind(request) else { return };
            let past = state.past(state.seen(), seat(request), chosen);
            let rehearsal = state.rehearse(seat(request));
            rehearsal.history.push(past);
            rehearsal.game = after;
        },
    )
    .intent(stop, |host, _| state_in::<G>(&mut host.play).rehearsal = None)
    .query(count, |host, _| {
        let state = host.game_state::<G>();
        state.seen_history().len() - state.history.len()
    })
}
