//! `world:search` and `world:forced_win`.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tickwright_runtime::{Api, Evaluation, Param, Request, Signature, Value, suggest};
use tickwright_search::{Budget, Rng};

use super::run::{Found, Job, Judge, Values};
use super::{Search, Searches};
use crate::world::calls::{integer, position, seat, typed};
use crate::world::{Playable, Stage};

/// One search stops at this many steps, with the best that it has found.
const MOST_STEPS: u64 = 1_000_000;

/// A tick that has begun this many searches, or whose searches have taken this many steps, is a runaway.
const MOST_IN_A_TICK: (u32, u64) = (256, 2 * MOST_STEPS);

pub(crate) fn declare<G: Playable>(api: Api<Stage>) -> Api<Stage> {
    let rated = |record: Signature| {
        record.param(typed("move", "Move", "")).param(
            Param::number("value")
                .doc("For us: points from `minimax`, and a chance of winning from the others."),
        )
    };
    api.record(rated(Signature::new("Candidate", "A move that a search has rated.")).param(integer("visits", "The steps that went to it.")))
        .record(
            rated(Signature::new("Analysis", "What a search found, beginning with its best move."))
                .param(typed("candidates", "Candidate[]", "The best first. Where `minimax` prunes, the others are worth at most their values."))
                .param(typed("line", "Move[]", "The moves that it expects."))
                .param(integer("steps", "The positions, iterations or playouts that it took."))
                .param(integer("depth", "How many moves ahead `minimax` looked in full.")),
        )
        .search(
            Signature::new("search", "Looks ahead for our best move, on a budget of its own. Nil if it is not our move.")
                .param(Param::text("how").doc("As a player is named: `mcts:500`, `minimax:4`, `vegas:200`."))
                .param(
                    typed(
                        "evaluation",
                        "table<string, number>|fun(position: Position): number",
                        "Weights to use in place of the usual ones, or a function that says how good a position is for us.",
                    )
                    .optional(),
                )
                .returns("Analysis?"),
            |stage, request| {
                let (asker, how, weights) = (Asker::<G>::new(stage, request), request.text(0).parse(), weights::<G>(request.arg(1)));
                move |evaluation| asker.search(&how?, weights?, evaluation)
            },
        )
        .search(
            Signature::new("forced_win", "Moves that win whatever the rival, the dice or hidden cards do. Nil if none were found.")
                .param(integer("within", "The most moves, counting both players'.").range(1.0, 64.0).default(12))
                .param(integer("positions", "The most to look at.").range(1.0, MOST_STEPS as f64).default(20_000))
                .returns("Move[]?"),
            |stage, request| {
                let (asker, depth, steps) = (Asker::<G>::new(stage, request), request.number(0) as u32, request.number(1) as u64);
                move |_| asker.prove(depth, steps)
            },
        )
}

/// The usual ones, with those that a script names put in their place.
fn weights<G: Playable>(given: &Value) -> Result<Option<Vec<f64>>, String> {
    let named = match given {
        Value::Map(named) => named,
        _ if given.is_nil() || given.as_list().is_some_and(<[_]>::is_empty) => return Ok(None),
        _ => {
            return Err(format!(
                "an evaluation is a function or a table of weights by name, not {given}"
            ));
        }
    };
    let (names, mut weights): (Vec<_>, Vec<_>) = G::FEATURES.iter().copied().unzip();
    for (name, weight) in named.iter() {
        let place = names.iter().position(|known| *known == name).ok_or_else(|| {
            let hint = suggest(name, names.iter().copied()).map(|hint| format!("; {hint}"));
            format!("this world has no feature `{name}` to weigh{}", hint.unwrap_or_default())
        })?;
        let weight = weight.as_number().filter(|weight| weight.abs() <= 1e6);
        weights[place] = weight.ok_or_else(|| {
            format!("the weight of `{name}` must be a number within a million of 0")
        })?;
    }
    Ok(Some(weights))
}

/// All that a script's search takes from the match.
struct Asker<G: Playable> {
    seat: usize,
    /// `None` if it is not this seat's move.
    observation: Option<G::Observation>,
    searches: Rc<Searches>,
    rng: Rng,
}

impl<G: Playable> Asker<G> {
    fn new(stage: &Stage, request: &Request<'_>) -> Self {
        let (game, seat) = (stage.game::<G>(), seat(request));
        Self {
            seat,
            observation: (game.to_move() == Some(seat)).then(|| game.observe(seat)),
            searches: stage.searches.clone(),
            rng: stage.searches.rng(stage.world.moves()),
        }
    }

    /// Gives the flag that aborts the match.
    fn begin(&self) -> Result<Arc<AtomicBool>, String> {
        let ((begun, steps), (most_begun, most_steps)) =
            (self.searches.spent.get(), MOST_IN_A_TICK);
        if begun >= most_begun || steps >= most_steps {
            return Err(format!(
                "one tick may make {most_begun} searches, of {most_steps} steps in all, and this one has used them"
            ));
        }
        self.searches.spent.set((begun + 1, steps));
        Ok(self.searches.brake.borrow().leaves.clone())
    }

    fn end(&self, found: &Found<G>, name: &str) {
        self.searches.spent.update(|(begun, steps)| (begun, steps + found.analysis.steps));
        self.searches.keep(|| found.finding(name.to_owned()));
    }

    fn search(
        mut self,
        search: &Search,
        weights: Option<Vec<f64>>,
        evaluation: Option<Evaluation<'_>>,
    ) -> Result<Value, String> {
        if search.is_timed() {
            return Err("a script's search cannot be given `seconds`, since the match could then not be played again".to_owned());
        } else if search.threads > 1 && evaluation.is_some() {
            return Err("a Lua function runs on one thread; give weights, or leave out `threads`"
                .to_owned());
        }
        let learned =
            self.searches.weights_for(self.seat, search).map_err(|error| error.to_string())?;
        if learned.is_some() && (weights.is_some() || evaluation.is_some()) {
            return Err("a search is given a model or an evaluation, and not both".to_owned());
        }
        let (abort, seat) = (self.begin()?, self.seat);
        let Some(observation) = &self.observation else { return Ok(Value::Nil) };
        let cancel = if evaluation.is_some() { Arc::default() } else { abort.clone() };
        let job = Job {
            search,
            most_steps: MOST_STEPS,
            cancel,
            draws: self.searches.found.is_some(),
            rates_all: false,
        };
        let mut ask = evaluation.map(|mut evaluation| {
            let cancel = job.cancel.clone();
            move |game: &G| {
                let value = evaluation.of(&position(game, seat));
                cancel
                    .fetch_or(value.is_none() || abort.load(Ordering::Relaxed), Ordering::Relaxed);
                value.unwrap_or_else(|| game.evaluate(seat))
            }
        });
        let judge = match (&mut ask, &weights) {
            (Some(ask), _) => Judge::Script(ask),
            (_, Some(weights)) => Judge::Weights(weights),
            _ => learned.as_deref().map_or(Judge::Usual, Judge::Learned),
        };
        let found = job.run(observation, judge, &mut self.rng);
        self.end(&found, &search.to_string());
        let candidates = Value::list(found.analysis.candidates.iter().map(|candidate| {
            Value::map([
                ("move", found.root.move_record(candidate.chosen)),
                ("value", candidate.value.into()),
                ("visits", (candidate.visits as f64).into()),
            ])
        }));
        let best = candidates.as_list().and_then(<[_]>::first).cloned().unwrap_or_default();
        Ok(Value::map([
            ("candidates", candidates),
            ("depth", found.analysis.depth.into()),
            ("line", line(&found)),
            ("move", best.get("move").clone()),
            // What the debugger shows for it.
            ("name", best.get("move").get("name").clone()),
            ("steps", (found.analysis.steps as f64).into()),
            ("value", best.get("value").clone()),
        ]))
    }

    fn prove(mut self, depth: u32, steps: u64) -> Result<Value, String> {
        let mut budget = Budget::of(steps);
        budget.cancel = Some(self.begin()?);
        let Some(observation) = &self.observation else { return Ok(Value::Nil) };
        let root = G::sample(observation, &mut self.rng);
        let found =
            Found::new::<G>(&root, root.forced_win(depth, &budget, &mut self.rng), Values::Proof);
        self.end(&found, "forced_win");
        Ok(found.analysis.best().map(|_| line(&found)).into())
    }
}

fn line<G: Playable>(found: &Found<G>) -> Value {
    Value::list(found.line.iter().map(|(game, chosen)| game.move_record(*chosen)))
}
