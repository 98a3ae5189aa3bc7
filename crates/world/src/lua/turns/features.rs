//! The named numbers that a Lua world gives for its positions and moves.

use tickwright_runtime::guarded::{Arg, Function};
use tickwright_runtime::{Text, Value};
use tickwright_search::Game;

use super::{LuaGame, Move};
use crate::lua::rulebook::seat_arg;
use crate::{TurnBased, WIN};

/// The features of a world that has no function for them, with their weights.
pub(super) const USUAL: [(&str, f64); 2] = [("score", 1.0), ("rival_score", -1.0)];

impl LuaGame {
    /// Calls a function that gives named numbers. A boolean counts as 1 or 0.
    fn named_numbers(
        &self,
        function: &Function,
        seat: usize,
        more: &[Arg<'_>],
    ) -> Option<Vec<(Text, f64)>> {
        let returned = self.ask_of_view(function, seat, &[&[seat_arg(seat)], more].concat())?;
        let number = |(name, value): (&str, &Value)| {
            Some((name.into(), value.as_number().or(value.as_bool().map(f64::from))?))
        };
        let numbers = match &returned {
            Value::Map(map) if returned.ids().next().is_none() => map.iter().map(number).collect(),
            _ => returned.as_list().is_some_and(<[_]>::is_empty).then(Vec::new),
        };
        numbers.or_else(|| {
            let name = &function.name;
            let message = format!("`{name}` must return numbers by name, such as `{{ lead = 2 }}`, but it returned {returned}");
            self.book.blame(function, message)
        })
    }

    pub fn features_of(&self, seat: usize) -> Vec<(Text, f64)> {
        if let Some(function) = &self.rules().features {
            return self.named_numbers(function, seat, &[]).unwrap_or_default();
        }
        let seats = &self.book.declared.settings.spec.seats;
        let rivals = (0..self.seats).filter(|&other| seats.team_of(other) != seats.team_of(seat));
        let best_rival = rivals.map(|rival| self.score(rival)).reduce(f64::max).unwrap_or(0.0);
        vec![(USUAL[0].0.into(), self.score(seat)), (USUAL[1].0.into(), best_rival)]
    }

    pub fn features_of_move(&self, chosen: Move) -> Vec<(Text, f64)> {
        let asked = self.rules().move_features.as_ref().zip(self.to_move());
        asked
            .and_then(|(function, seat)| self.named_numbers(function, seat, &[chosen.arg()]))
            .unwrap_or_default()
    }

    /// Gives a feature's usual weight.
    pub fn weight_of(&self, feature: &str) -> f64 {
        let given = self
            .book
            .declared
            .settings
            .weights
            .iter()
            .map(|(name, weight)| (name.as_str(), *weight));
        let usual = USUAL.into_iter().filter(|_| self.rules().features.is_none());
        given.chain(usual).find(|(name, _)| *name == feature).map_or(1.0, |(_, weight)| weight)
    }
}

fn value_of(name: &str, numbers: &[(Text, f64)]) -> f64 {
    numbers.iter().find(|(own, _)| **own == *name).map_or(0.0, |(_, number)| *number)
}

pub(super) fn measure(game: &LuaGame, seat: usize, features: &mut [f64]) {
    let numbers = game.features_of(seat);
    for (feature, (name, _)) in features.iter_mut().zip(&game.features.weighed) {
        *feature = value_of(name, &numbers);
    }
}

pub(super) fn measure_move(game: &LuaGame, chosen: Move) -> Vec<f64> {
    let numbers = game.features_of_move(chosen);
    game.features.moves.iter().map(|name| value_of(name, &numbers)).collect()
}

/// Adds up every feature that is given, even one so rare that its name was not known when the world was loaded.
pub(super) fn evaluate(game: &LuaGame, seat: usize) -> f64 {
    if let Some(outcome) = game.outcome() {
        return WIN * (2.0 * outcome.score(seat) - 1.0);
    }
    let weighed =
        game.features_of(seat).into_iter().map(|(name, number)| game.weight_of(&name) * number);
    let sum: f64 = weighed.sum();
    if sum.is_nan() { 0.0 } else { sum.clamp(1.0 - WIN, WIN - 1.0) }
}
