//! `world:preference` and `world:win_chance`.

use tickwright_runtime::{Api, Param, Signature, Value};

use super::calls::{read, seat, typed};
use super::features::weighed;
use super::model::Use;
use super::{Playable, Stage};

/// They are declared as searches, since only those can fault, as they must when a model is missing.
pub(crate) fn declare<G: Playable>(api: Api<Stage>) -> Api<Stage> {
    if G::MOVE_FEATURES.is_empty() {
        return api;
    }
    let model = || Param::text("model").doc("A file under data/models/, without `.ron`.");
    api.search(
        Signature::new("preference", "How much the player that a model learned from would like a move: one more is 2.7 times as likely. Nil if it is not legal.")
            .param(typed("move", "Move|string|integer", ""))
            .param(model())
            .returns("number?"),
        |stage, request| {
            let (seat, guess) = (seat(request), stage.of::<G>().guess(seat(request)));
            let option = read(&guess, seat, request.arg(0)).ok().filter(|&option| guess.check(seat, option).is_ok());
            let answer = stage.searches.weights(seat, request.text(1), Use::Moves).map_err(|error| error.to_string());
            let answer = answer.map(|weights| Value::from(option.map(|option| weighed(&weights, &guess.move_features(option)))));
            move |_| answer
        },
    )
    .search(Signature::new("win_chance", "Our chance of winning by a model, from 0 to 1.").param(model()).returns("number"), |stage, request| {
        let answer = stage.win_chance(seat(request), request.text(0)).map(Value::from).map_err(|error| error.to_string());
        move |_| answer
    })
}

impl Stage {
    pub(crate) fn win_chance(&self, seat: usize, model: &str) -> Result<f64, crate::Error> {
        let weights = self.searches.weights(seat, model, Use::Win)?;
        let chance = self.world.outcome().map(|outcome| outcome.score(seat));
        let chance = chance.unwrap_or_else(|| {
            1.0 / (1.0 + (-weighed(&weights, &self.world.position_features(seat))).exp())
        });
        // The last digits of `exp` differ between systems.
        Ok((chance * 1e4).round() / 1e4)
    }
}
