//! Makes a turn-based world of a script.

mod features;
mod game;
mod moves;
mod survey;

use std::sync::Arc;

pub(super) use game::LuaGame;
pub(super) use moves::Move;
use survey::Survey;
use tickwright_runtime::{Api, Diagnostic, Errors, Signature};
use tickwright_search::{Game, prove_win};

use super::Script;
use super::rulebook::Rulebook;
use crate::data::{Data, spelt};
use crate::turn_based::Scripted;
use crate::{Error, FeatureNames, Host, Rules, Start, TurnBasedWorld, World, WorldSpec};

#[derive(Clone)]
struct TurnRules {
    script: Arc<Script>,
    features: Arc<FeatureNames>,
}

impl Rules for TurnRules {
    type State = LuaGame;

    fn start(&self, start: &Start<'_>) -> Result<LuaGame, Error> {
        LuaGame::start(Rulebook::open(&self.script)?, self.features.clone(), start)
    }

    fn diagnostics(&self, _: Data<'_>) -> Vec<Diagnostic> {
        self.script.findings()
    }
}

/// Makes a world that gives its script's errors whenever it is asked for a game.
pub(super) fn broken_world(name: &str, errors: Errors) -> World {
    let read = move |_: Data<'_>| Err::<TurnRules, _>(errors.clone());
    TurnBasedWorld::with_files(WorldSpec::new(name, name), read).build()
}

pub(super) fn world(book: &Arc<Rulebook>) -> World {
    let declared = &book.declared;
    let survey = Survey::of(book);
    let names = survey.features();
    let weights: Vec<_> =
        names.weighed.iter().map(|(name, weight)| (name.as_str(), *weight)).collect();
    let rules = TurnRules { script: book.script.clone(), features: Arc::new(names.clone()) };
    let mut spec = declared.settings.spec.clone();
    spec.hides_information = declared.observe.is_some();
    let queries: Vec<_> = declared.queries.values().map(|query| query.signature.clone()).collect();
    let events: Vec<_> =
        declared.events.iter().flatten().map(|(name, event)| event.signature(name)).collect();

    let mut world = TurnBasedWorld::with_files(spec, move |_| Ok(rules.clone()))
        .position_fields(survey.fields())
        .features(&weights, declared.settings.scale, features::measure)
        .evaluation(features::evaluate)
        .scenario_state_as("state", |game| spelt(&game.state.value()))
        .scripted(Scripted {
            position: |game, seat| game.view(seat).map(|view| view.value()).unwrap_or_default(),
            vet: LuaGame::vet,
            take_output: |game| game.book.take_output(),
            has_luck: survey.has_luck,
            declare: Arc::new(move |api| {
                declare(events.iter().cloned().fold(api, Api::event), &queries)
            }),
        });
    if !names.moves.is_empty() {
        let names: Vec<_> = names.moves.iter().map(String::as_str).collect();
        world = world.move_features(&names, features::measure_move);
    }
    if declared.settings.opening > 0 {
        world = world.random_opening(declared.settings.opening, |game| game.outcome().is_none());
    }
    if declared.observe.is_none() {
        world = world.forced_wins(|game, depth, budget, rng| {
            prove_win(game, depth, budget, rng, |after| !after.has_drawn)
        });
    }
    world.build()
}

/// Adds `seat` and the world's own queries. One of those takes the place of any usual call that has its name.
fn declare(api: Api<Host>, queries: &[Signature]) -> Api<Host> {
    let seat =
        Signature::new("seat", "Our seat, counted from 1 as in the rules.").returns("integer");
    let mut api = api.query(seat, |_, request| request.entity() + 1);
    for query in queries {
        let name = query.name.clone();
        api = api.replacing_query(query.clone(), move |host: &Host, request| {
            let game = host.game::<LuaGame>();
            game.answer(&name, request.entity() as usize, request.args().to_vec())
                .unwrap_or_default()
        });
    }
    api
}
