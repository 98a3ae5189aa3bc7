//! Runs a [`Search`] on a turn-based world.

use std::borrow::{Borrow, Cow};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use tickwright_search::{Analysis, Budget, Game, Mcts, Minimax, Rng, Vegas, max_n, prove_win};

use super::definition::Definition;
use super::found::{Found, Values};
use super::game::TurnBased;
use crate::MOST_SEATS;
use crate::search::{CUSTOM_WIN, Finding, Method, Search, Searches, WIN, predicted};

/// The largest tree that is kept to be looked at.
const MOST_DRAWN: usize = 400;

/// Where something is hidden, minimax first looks this far for a sure win, in this many positions.
const SURE_WIN_DEPTH: u32 = 20;
const SURE_WIN_STEPS: u64 = 2000;

/// Runs minimax on whichever form of the game the world has chosen for it.
pub(super) type Minimaxer<G> =
    Arc<dyn Fn(&SearchTask<'_, G>, Judge<'_, G>, Budget, &mut Rng) -> Found<G> + Send + Sync>;

/// Runs minimax on `narrow(game, depth)`, and evaluates `settle` of the positions at which it stops.
pub(super) fn minimaxer<G, Narrowed>(
    narrow: impl Fn(G, u32) -> Narrowed + Send + Sync + 'static,
    settle: impl Fn(&Narrowed) -> Cow<'_, G> + Send + Sync + 'static,
) -> Minimaxer<G>
where
    G: TurnBased,
    Narrowed: Game<Move = G::Move> + Borrow<G>,
{
    Arc::new(move |job, judge, budget, rng| job.minimax(&narrow, &settle, judge, budget, rng))
}

/// All that a search needs of a match, apart from the position.
pub(super) struct Searcher<G: TurnBased> {
    pub definition: Arc<Definition<G>>,
    pub minimax: Minimaxer<G>,
    pub seats: usize,
}

impl<G: TurnBased> Clone for Searcher<G> {
    fn clone(&self) -> Self {
        Self { definition: self.definition.clone(), minimax: self.minimax.clone(), ..*self }
    }
}

impl<G: TurnBased> Searcher<G> {
    /// Gives the move of a seat that searches, unless it was stopped. `moves` have been made so far.
    pub fn choose(
        &self,
        search: &Search,
        searches: &Searches,
        seat: usize,
        observation: &G::Observation,
        moves: usize,
    ) -> Option<G::Move> {
        let job = self.job_of_seat(search, searches, seat, observation);
        let found = job.run_for_seat(searches, seat, moves);
        if searches.cancel.borrow().is_on() {
            return None;
        }
        let best = found.analysis.best()?.chosen;
        searches.keep(|| found.finding(search.to_string()));
        Some(best)
    }

    /// Gives what such a seat finds. If it is stopped, that is what it had found by then.
    pub fn analyse(
        &self,
        search: &Search,
        searches: &Searches,
        seat: usize,
        observation: &G::Observation,
        moves: usize,
        is_judge: bool,
    ) -> Finding {
        let job =
            SearchTask { rates_all: true, ..self.job_of_seat(search, searches, seat, observation) };
        let found = match &self.definition.judging_weights {
            Some(weights) if is_judge && search.model().is_none() => {
                job.run(Judge::Weights(weights), &mut searches.rng(moves))
            }
            _ => job.run_for_seat(searches, seat, moves),
        };
        found.finding(search.to_string())
    }

    fn job_of_seat<'a>(
        &'a self,
        search: &'a Search,
        searches: &Searches,
        seat: usize,
        observation: &'a G::Observation,
    ) -> SearchTask<'a, G> {
        SearchTask {
            searcher: self,
            search,
            observation,
            most_steps: u64::MAX,
            cancel: searches.cancel.borrow().seats.clone(),
            draws: searches.keeps_findings(),
            rates_all: false,
            leaning: searches.leaning_of(seat, search).ok().flatten(),
        }
    }

    /// Looks for a win that rests on no guess at what is hidden.
    pub fn prove(&self, root: &G, depth: u32, budget: &Budget, rng: &mut Rng) -> Found<G> {
        let analysis = match self.definition.prove {
            Some(prove) => prove(root, depth, budget, rng),
            // Only the world knows which lines do not turn on the guess.
            None if self.definition.spec.hides_information => {
                prove_win(root, depth, budget, rng, |_| false)
            }
            None => prove_win(root, depth, budget, rng, |_| true),
        };
        self.found::<G>(root, analysis, Values::Proof)
    }

    fn found<Seen>(&self, root: &Seen, analysis: Analysis<G::Move>, values: Values) -> Found<G>
    where
        Seen: Game<Move = G::Move> + Borrow<G>,
    {
        Found::new(root, analysis, values, self.definition.spec.hides_information)
    }
}

/// Who says how good a position is.
pub(super) enum Judge<'a, G> {
    /// The world's own evaluation.
    Usual,
    /// The world's features, with a script's weights.
    Weights(&'a [f64]),
    /// A model's weights for the features of a position.
    Learned(&'a [f64]),
    /// A script's function, which is given the seat too. It is not asked about games that are decided.
    Script(&'a mut dyn FnMut(&G, usize) -> f64),
}

impl<G: TurnBased> Judge<'_, G> {
    fn win(&self) -> f64 {
        if matches!(self, Self::Usual) { WIN } else { CUSTOM_WIN }
    }

    #[inline]
    fn value(&mut self, world: &Definition<G>, game: &G, seat: usize) -> f64 {
        let value = match self {
            Self::Usual => return world.evaluate(game, seat),
            Self::Weights(weights) => return world.weigh(game, seat, weights, CUSTOM_WIN),
            _ if world.decided(game).is_some() => return world.weigh(game, seat, &[], CUSTOM_WIN),
            // Odds of three to one, whose logarithm is 1.1, are a lead of the world's scale.
            Self::Learned(weights) => {
                predicted(weights, &world.position_features(game, seat)) * world.scale / 1.1
            }
            Self::Script(ask) => ask(game, seat),
        };
        value.clamp(1.0 - CUSTOM_WIN, CUSTOM_WIN - 1.0)
    }

    /// Gives a seat's chance of winning. It uses no `exp`, whose last digit differs between systems.
    fn chance(&mut self, world: &Definition<G>, game: &G, seat: usize) -> f64 {
        if let Some(outcome) = world.decided(game) {
            return outcome.score(seat);
        }
        let lead = self.value(world, game, seat) / world.scale;
        0.5 + 0.5 * lead / (3.0 + lead * lead).sqrt()
    }
}

/// One search, for the mover.
pub(super) struct SearchTask<'a, G: TurnBased> {
    pub searcher: &'a Searcher<G>,
    pub search: &'a Search,
    pub observation: &'a G::Observation,
    /// A limit beside the search's own.
    pub most_steps: u64,
    pub cancel: Arc<AtomicBool>,
    /// Whether to keep the tree of a small search.
    pub draws: bool,
    /// Whether to search again for the exact values of the moves that pruning passed over.
    pub rates_all: bool,
    /// The weights of the model whose moves it leans towards.
    pub leaning: Option<Vec<f64>>,
}

impl<G: TurnBased> SearchTask<'_, G> {
    /// Any model that the search names has been checked.
    fn run_for_seat(&self, searches: &Searches, seat: usize, moves: usize) -> Found<G> {
        let learned = searches.weights_for(seat, self.search).ok().flatten();
        let judge = learned.as_deref().map_or(Judge::Usual, Judge::Learned);
        self.run(judge, &mut searches.rng(moves))
    }

    pub fn run(&self, judge: Judge<'_, G>, rng: &mut Rng) -> Found<G> {
        let mut found = self.run_plainly(judge, rng);
        if let Some(weights) = &self.leaning {
            super::leaning::lean(&mut found, &self.searcher.definition, self.search, weights);
        }
        found
    }

    fn run_plainly(&self, mut judge: Judge<'_, G>, rng: &mut Rng) -> Found<G> {
        let search = self.search;
        let root = G::sample(self.observation, rng);
        let steps = if search.gives_chances() { search.size } else { search.nodes };
        let mut budget = Budget::of(steps.min(self.most_steps));
        budget.cancel = Some(self.cancel.clone());
        budget.deadline = search.time.map(|time| Instant::now() + time);
        let analysis = match search.method {
            Method::Minimax => return self.sure_win_or_minimax(&root, judge, budget, rng),
            Method::MaxN => {
                let analysis = self.max_n(&mut judge, budget, rng);
                return self.searcher.found::<G>(&root, analysis, Values::Points);
            }
            Method::Mcts if search.threads > 1 => self.threaded(&judge, &budget, rng),
            Method::Mcts | Method::Vegas => self.monte_carlo(&mut judge, &budget, rng),
        };
        self.searcher.found::<G>(&root, analysis, Values::Chances)
    }

    /// A script's function has been refused, since it runs on one thread.
    fn threaded(&self, judge: &Judge<'_, G>, budget: &Budget, rng: &mut Rng) -> Analysis<G::Move> {
        let weights = if let Judge::Weights(weights) = judge { Some(*weights) } else { None };
        let learned = if let Judge::Learned(weights) = judge { Some(*weights) } else { None };
        Mcts::threaded(self.search.threads, budget, rng, |budget, rng| {
            let own = weights.map(Judge::Weights).or(learned.map(Judge::Learned));
            self.monte_carlo(&mut own.unwrap_or(Judge::Usual), budget, rng)
        })
    }

    fn monte_carlo(
        &self,
        judge: &mut Judge<'_, G>,
        budget: &Budget,
        rng: &mut Rng,
    ) -> Analysis<G::Move> {
        let world = &*self.searcher.definition;
        let observation = self.observation;
        let root = G::sample(observation, rng);
        let is_tree = self.search.method == Method::Mcts;
        // Random rollouts run to the end, and would never ask a designer's evaluation.
        let has_own_judge = is_tree && !matches!(judge, Judge::Usual);
        let is_guided = self.search.is_guided.unwrap_or(world.rollout.is_some() || has_own_judge);
        match (is_tree, is_guided) {
            (true, false) => Mcts::default().search::<G>(observation, budget, rng),
            (true, true) => self.guided_mcts(&root, judge, budget, rng),
            (false, _) if is_guided || self.search.halves => {
                let rollout = |game: &mut G, seat, rng: &mut Rng| {
                    world.play_on(game, &root, rng);
                    judge.chance(world, game, seat)
                };
                if self.search.halves {
                    Vegas::search_halving(observation, budget, rng, rollout)
                } else {
                    Vegas::search_guided(observation, budget, rng, rollout)
                }
            }
            (false, _) => {
                let evaluate = |game: &G, seat| judge.chance(world, game, seat);
                Vegas::with_length(self.search.length).search(observation, budget, rng, evaluate)
            }
        }
    }

    fn guided_mcts(
        &self,
        root: &G,
        judge: &mut Judge<'_, G>,
        budget: &Budget,
        rng: &mut Rng,
    ) -> Analysis<G::Move> {
        let world = &*self.searcher.definition;
        let seats = self.searcher.seats;
        let mut mcts = Mcts::default();
        // An evaluation varies much less than wins and losses do.
        mcts.exploration /= 4.0;
        if world.spec.seats.is_duel(seats) {
            let seat = root.to_move().unwrap_or(0);
            return mcts.search_guided(self.observation, budget, rng, |game: &mut G, rng| {
                world.play_on(game, root, rng);
                let ours = judge.chance(world, game, seat);
                if seat == 0 { [ours, 1.0 - ours] } else { [1.0 - ours, ours] }
            });
        }
        mcts.search_guided(self.observation, budget, rng, |game: &mut G, rng| {
            world.play_on(game, root, rng);
            by_seat(seats, |seat| judge.chance(world, game, seat))
        })
    }

    /// Gives how many guesses at hidden information minimax and max-n search.
    fn deals(&self) -> usize {
        if self.searcher.definition.needs_guesses() { self.search.deals } else { 1 }
    }

    /// Each guess is searched alone, with an equal share of the steps, and each move's values are averaged.
    fn max_n(
        &self,
        judge: &mut Judge<'_, G>,
        mut budget: Budget,
        rng: &mut Rng,
    ) -> Analysis<G::Move> {
        let world = &*self.searcher.definition;
        budget.steps = budget.steps.div_ceil(self.deals() as u64);
        let mut search_a_guess = || {
            let evaluate =
                |game: &G| by_seat(self.searcher.seats, |seat| judge.value(world, game, seat));
            max_n(&G::sample(self.observation, rng), self.search.size as u32, &budget, evaluate)
        };
        let mut sum = search_a_guess();
        let mut searched = 1.0;
        for _ in 1..self.deals() {
            let more = search_a_guess();
            sum.steps += more.steps;
            // A search that was cut short has values of another depth.
            if more.depth != sum.depth {
                continue;
            }
            searched += 1.0;
            for candidate in &mut sum.candidates {
                if let Some(same) =
                    more.candidates.iter().find(|other| other.chosen == candidate.chosen)
                {
                    candidate.value += same.value;
                    candidate.visits += same.visits;
                }
            }
        }
        for candidate in &mut sum.candidates {
            candidate.value /= searched;
        }
        sum.candidates.sort_by(|a, b| b.value.total_cmp(&a.value));
        sum.line = Vec::from_iter(sum.best().map(|best| best.chosen));
        sum
    }

    fn sure_win_or_minimax(
        &self,
        root: &G,
        judge: Judge<'_, G>,
        mut budget: Budget,
        rng: &mut Rng,
    ) -> Found<G> {
        let world = &self.searcher.definition;
        let mut spent = 0;
        if world.spec.hides_information && world.prove.is_some() {
            let mut share = budget.clone();
            share.steps = SURE_WIN_STEPS.min(budget.steps / 2);
            let proof = self.searcher.prove(root, SURE_WIN_DEPTH, &share, rng);
            if proof.analysis.best().is_some() {
                return proof;
            }
            spent = proof.analysis.steps;
        }
        budget.steps -= spent;
        let mut found = (self.searcher.minimax)(self, judge, budget, rng);
        found.analysis.steps += spent;
        found
    }

    fn minimax<Narrowed: Game<Move = G::Move> + Borrow<G>>(
        &self,
        narrow: impl Fn(G, u32) -> Narrowed,
        settle: impl Fn(&Narrowed) -> Cow<'_, G>,
        mut judge: Judge<'_, G>,
        budget: Budget,
        rng: &mut Rng,
    ) -> Found<G> {
        let world = &*self.searcher.definition;
        let mut minimax = Minimax::to_depth(self.search.size as u32);
        minimax.adapts = self.search.adapts;
        minimax.prunes = self.search.prunes;
        minimax.luck = self.search.luck;
        minimax.bounds = Some((-judge.win(), judge.win()));
        minimax.most_drawn = if self.draws { MOST_DRAWN } else { 0 };
        let deal = |_| narrow(G::sample(self.observation, rng), minimax.depth);
        let deals: Vec<_> = (0..self.deals()).map(deal).collect();
        let mut evaluate = |narrowed: &Narrowed, seat| judge.value(world, &settle(narrowed), seat);
        let mut analysis = minimax.search_deals(&deals, &budget, &mut evaluate);
        let mut values =
            if minimax.prunes && deals.len() == 1 { Values::Bounds } else { Values::Points };
        if (self.rates_all || self.leaning.is_some()) && values == Values::Bounds {
            minimax.rates_all = true;
            minimax.most_drawn = 0;
            minimax.depth = analysis.depth;
            minimax.adapts = false;
            let exact = minimax.search_deals(&deals, &budget, &mut evaluate);
            if exact.depth == analysis.depth {
                take_values(&mut analysis, &exact);
                values = Values::Points;
            }
        }
        self.searcher.found(&deals[0], analysis, values)
    }
}

/// The searches take arrays, so that they allocate nothing for a position. Seats that are empty get 0.
fn by_seat(seats: usize, mut value: impl FnMut(usize) -> f64) -> [f64; MOST_SEATS] {
    std::array::from_fn(|seat| if seat < seats { value(seat) } else { 0.0 })
}

/// Gives each candidate its exact value, and keeps the best one first.
fn take_values<Move: Copy + Eq>(analysis: &mut Analysis<Move>, exact: &Analysis<Move>) {
    for candidate in &mut analysis.candidates {
        if let Some(same) = exact.candidates.iter().find(|other| other.chosen == candidate.chosen) {
            candidate.value = same.value;
        }
    }
    if let Some(others) = analysis.candidates.get_mut(1..) {
        others.sort_by(|a, b| b.value.total_cmp(&a.value));
    }
}
