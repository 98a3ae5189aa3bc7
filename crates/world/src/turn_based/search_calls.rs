//! `world:search` and `world:forced_win`.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tickwright_runtime::{Api, Evaluation, Param, ParamType, Request, Signature, Value, suggest};
use tickwright_search::{Budget, Rng};

use super::calls::typed;
use super::found::Found;
use super::game::TurnBased;
use super::host::seat;
use super::searching::{Judge, SearchTask, Searcher};
use crate::Host;
use crate::search::{Search, Searches, Spent};

/// One search stops at this many steps, with the best that it has found.
const MOST_STEPS: u64 = 1_000_000;

/// A tick that has spent this much on searches is a runaway.
const MOST_IN_A_TICK: Spent = Spent { searches: 256, steps: 2 * MOST_STEPS };

fn integer(name: &str, doc: &str) -> Param {
    Param::new(name, ParamType::Integer).doc(doc)
}

fn records(api: Api<Host>) -> Api<Host> {
    let rated = |name, doc| {
        let value =
            "For us: points from `minimax` and `maxn`, and a chance of winning from the others.";
        Signature::new(name, doc)
            .param(typed("move", "Move", ""))
            .param(Param::number("value").doc(value))
    };
    let candidates =
        "The best first. Where `minimax` prunes, the others are worth at most their values.";
    api.record(
        rated("Candidate", "A move that a search has rated.")
            .param(integer("visits", "The steps that went to it.")),
    )
    .record(
        rated("Analysis", "What a search found, beginning with its best move.")
            .param(typed("candidates", "Candidate[]", candidates))
            .param(typed("line", "Move[]", "The moves that it expects."))
            .param(integer("steps", "The positions, iterations or playouts that it took."))
            .param(integer("depth", "How many moves ahead `minimax` or `maxn` looked in full.")),
    )
}

pub(super) fn declare<G: TurnBased>(api: Api<Host>) -> Api<Host> {
    let evaluation = typed(
        "evaluation",
        "table<string, number>|fun(position: Position): number",
        "Weights to use in place of the usual ones, or a function that says how good a position is for whoever sees it.",
    );
    let how = "As a player is named: `mcts:500`, `minimax:4`, `maxn:3`, `vegas:200`.";
    let search_doc =
        "Looks ahead for our best move, on a budget of its own. Nil if it is not our move.";
    let search = Signature::new("search", search_doc)
        .param(Param::text("how").doc(how))
        .param(evaluation.optional())
        .returns("Analysis?");
    let proof_doc =
        "Moves that win whatever the rivals, the dice or hidden cards do. Nil if none were found.";
    let positions = integer("positions", "The most to look at.").range(1.0, MOST_STEPS as f64);
    let forced_win = Signature::new("forced_win", proof_doc)
        .param(
            integer("within", "The most moves, counting every player's.")
                .range(1.0, 64.0)
                .default(12),
        )
        .param(positions.default(20_000))
        .returns("Move[]?");
    records(api)
        .search(search, |host, request| {
            let asker = Asker::<G>::new(host, request);
            let how = request.text(0).parse();
            let weights = asker.weights(request.arg(1));
            move |evaluation| asker.search(&how?, weights?, evaluation)
        })
        .search(forced_win, |host, request| {
            let asker = Asker::<G>::new(host, request);
            let depth = request.number(0) as u32;
            let steps = request.number(1) as u64;
            move |_| asker.prove(depth, steps)
        })
}

/// All that a script's search takes from the match.
struct Asker<G: TurnBased> {
    seat: usize,
    /// It is `None` if this seat is not the mover.
    observation: Option<G::Observation>,
    searcher: Searcher<G>,
    searches: Rc<Searches>,
    rng: Rng,
}

impl<G: TurnBased> Asker<G> {
    fn new(host: &Host, request: &Request<'_>) -> Self {
        let state = host.game_state::<G>();
        let seat = seat(request);
        Self {
            seat,
            observation: (state.game.to_move() == Some(seat)).then(|| state.seen().observe(seat)),
            searcher: state.searcher.clone(),
            searches: host.searches.clone(),
            rng: host.searches.rng(state.history.len()),
        }
    }

    /// Gives the usual weights with a script's in their place, if it names any.
    fn weights(&self, given: &Value) -> Result<Option<Vec<f64>>, String> {
        let named = match given {
            Value::Map(named) => named,
            _ if given.is_nil() || given.as_list().is_some_and(<[_]>::is_empty) => return Ok(None),
            _ => {
                return Err(format!(
                    "an evaluation is a function or a table of weights by name, not {given}"
                ));
            }
        };
        let world = &self.searcher.definition;
        let names = world.spec.features.weighed.iter().map(|(name, _)| name.as_str());
        let mut weights = world.weights.clone();
        for (name, weight) in named.iter() {
            let Some(place) = names.clone().position(|known| known == name) else {
                let hint = suggest(name, names).map(|hint| format!("; {hint}")).unwrap_or_default();
                return Err(format!("this world has no feature `{name}` to weigh{hint}"));
            };
            weights[place] = match weight.as_number() {
                Some(weight) if weight.abs() <= 1e6 => weight,
                _ => {
                    return Err(format!(
                        "the weight of `{name}` must be a number within a million of 0"
                    ));
                }
            };
        }
        Ok(Some(weights))
    }

    /// Counts a search against the tick's limit, and gives the flag that aborts the match.
    fn begin(&self) -> Result<Arc<AtomicBool>, String> {
        let spent = self.searches.spent.get();
        let Spent { searches, steps } = MOST_IN_A_TICK;
        if spent.searches >= searches || spent.steps >= steps {
            return Err(format!(
                "one tick may make {searches} searches, of {steps} steps in all, and this one has used them"
            ));
        }
        self.searches.spent.set(Spent { searches: spent.searches + 1, ..spent });
        Ok(self.searches.cancel.borrow().scripts.clone())
    }

    fn end(&self, found: &Found<G>, name: &str) {
        self.searches
            .spent
            .update(|spent| Spent { steps: spent.steps + found.analysis.steps, ..spent });
        self.searches.keep(|| found.finding(name.to_owned()));
    }

    fn search(
        mut self,
        search: &Search,
        weights: Option<Vec<f64>>,
        evaluation: Option<Evaluation<'_>>,
    ) -> Result<Value, String> {
        let world = &self.searcher.definition;
        search.check_seats(&world.spec, self.searcher.seats).map_err(|error| error.to_string())?;
        let learned =
            self.searches.weights_for(self.seat, search).map_err(|error| error.to_string())?;
        let misuse = if search.is_timed() {
            Some(
                "a script's search cannot be given `seconds`, since the match could then not be played again",
            )
        } else if search.threads > 1 && evaluation.is_some() {
            Some("a Lua function runs on one thread; give weights, or leave out `threads`")
        } else if learned.is_some() && (weights.is_some() || evaluation.is_some()) {
            Some("a search is given a model or an evaluation, and not both")
        } else {
            None
        };
        if let Some(misuse) = misuse {
            return Err(misuse.to_owned());
        }
        let abort = self.begin()?;
        let Some(observation) = &self.observation else { return Ok(Value::Nil) };
        let job = SearchTask {
            searcher: &self.searcher,
            search,
            observation,
            most_steps: MOST_STEPS,
            // A function that fails stops this search alone.
            cancel: if evaluation.is_some() { Arc::default() } else { abort.clone() },
            draws: self.searches.keeps_findings(),
            rates_all: false,
            leaning: self.searches.leaning_of(self.seat, search).ok().flatten(),
        };
        let mut ask = evaluation.map(|mut evaluation| {
            let cancel = job.cancel.clone();
            move |game: &G, seat| {
                let value = evaluation.of(&world.position_record(game, seat));
                cancel
                    .fetch_or(value.is_none() || abort.load(Ordering::Relaxed), Ordering::Relaxed);
                value.unwrap_or_else(|| world.evaluate(game, seat))
            }
        });
        let judge = match (&mut ask, &weights) {
            (Some(ask), _) => Judge::Script(ask),
            (_, Some(weights)) => Judge::Weights(weights),
            _ => learned.as_deref().map_or(Judge::Usual, Judge::Learned),
        };
        let found = job.run(judge, &mut self.rng);
        self.end(&found, &search.to_string());
        Ok(self.analysis_record(&found))
    }

    fn prove(mut self, depth: u32, steps: u64) -> Result<Value, String> {
        let mut budget = Budget::of(steps);
        budget.cancel = Some(self.begin()?);
        let Some(observation) = &self.observation else { return Ok(Value::Nil) };
        let root = G::sample(observation, &mut self.rng);
        let found = self.searcher.prove(&root, depth, &budget, &mut self.rng);
        self.end(&found, "forced_win");
        Ok(found.analysis.best().map(|_| self.line_record(&found)).into())
    }

    fn analysis_record(&self, found: &Found<G>) -> Value {
        let candidates = Value::list(found.analysis.candidates.iter().map(|candidate| {
            Value::map([
                ("move", self.searcher.definition.record(&found.root, candidate.chosen)),
                ("value", candidate.value.into()),
                ("visits", (candidate.visits as f64).into()),
            ])
        }));
        let best = candidates.as_list().and_then(<[_]>::first).cloned().unwrap_or_default();
        Value::map([
            ("candidates", candidates),
            ("depth", found.analysis.depth.into()),
            ("line", self.line_record(found)),
            ("move", best.get("move").clone()),
            // This is what the debugger shows for the whole record.
            ("name", best.get("move").get("name").clone()),
            ("steps", (found.analysis.steps as f64).into()),
            ("value", best.get("value").clone()),
        ])
    }

    fn line_record(&self, found: &Found<G>) -> Value {
        let world = &self.searcher.definition;
        Value::list(found.line.iter().map(|(game, chosen)| world.record(game, *chosen)))
    }
}
