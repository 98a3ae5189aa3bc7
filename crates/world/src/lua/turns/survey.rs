//! Learns from two short games what a turn-based world does not declare: the names of its features and of its view's
//! fields, and whether its moves draw on luck. A mistake only ends the survey, since a match or `check` will tell of it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rand::SeedableRng;
use tickwright_runtime::{Param, ParamType, Value};
use tickwright_search::{Game, Rng, any_of};

use super::LuaGame;
use crate::lua::rulebook::Rulebook;
use crate::{FeatureNames, Start, legal_moves};

const GAMES: u64 = 2;
const MOVES_A_GAME: usize = 60;

#[derive(Default)]
pub(super) struct Survey {
    weights: BTreeMap<String, f64>,
    move_features: BTreeSet<String>,
    fields: BTreeMap<String, Param>,
    pub has_luck: bool,
}

impl Survey {
    pub fn of(book: &Arc<Rulebook>) -> Self {
        let mut survey = Self::default();
        survey.weights.extend(book.declared.settings.weights.iter().cloned());
        for seed in 0..GAMES {
            let spec = &book.declared.settings.spec;
            let start = Start::usual(spec, spec.seats.usual, seed);
            let Ok(mut game) = LuaGame::start(book.clone(), Arc::default(), &start) else { break };
            let rng = &mut Rng::seed_from_u64(seed);
            for _ in 0..MOVES_A_GAME {
                let Some((seat, chosen)) =
                    game.to_move().zip(any_of(&game, &legal_moves(&game), rng))
                else {
                    break;
                };
                for (name, _) in game.features_of(seat) {
                    survey.weights.insert(name.to_string(), game.weight_of(&name));
                }
                survey
                    .move_features
                    .extend(game.features_of_move(chosen).iter().map(|(name, _)| name.to_string()));
                survey.note_fields(&game.view(seat).map(|view| view.value()).unwrap_or_default());
                game.apply(chosen);
            }
            survey.has_luck |= game.has_drawn;
        }
        survey
    }

    fn note_fields(&mut self, view: &Value) {
        let Value::Map(fields) = view else { return };
        for (name, value) in
            fields.iter().filter(|(name, _)| !["our_move", "result"].contains(name))
        {
            let ty = match value {
                Value::Bool(_) => ParamType::Bool,
                Value::Number(_) => ParamType::Number,
                Value::Text(_) => ParamType::Text,
                _ => ParamType::Any,
            };
            let field = self.fields.entry(name.to_owned()).or_insert_with(|| Param::new(name, ty));
            if field.ty != ty {
                field.ty = ParamType::Any;
            }
        }
    }

    pub fn features(&self) -> FeatureNames {
        FeatureNames {
            weighed: self.weights.clone().into_iter().collect(),
            moves: self.move_features.iter().cloned().collect(),
            details: Vec::new(),
        }
    }

    pub fn fields(&self) -> impl Iterator<Item = Param> {
        self.fields.values().cloned()
    }
}
