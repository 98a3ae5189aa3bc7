//! Runs a [`Search`] on any of the games.

use std::borrow::Borrow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use tickwright_search::{Analysis, Budget, Game, Mcts, Minimax, Rng, Vegas};

use super::spec::{Method, Search};
use crate::world::features::{position_features, weighed};
use crate::world::{Playable, WIN, legal};

/// What a won game is worth beside a designer's evaluation, whose scale we do not know.
pub(super) const CUSTOM_WIN: f64 = 1e9;

/// The largest tree that is kept to be looked at.
const MOST_DRAWN: usize = 400;

/// How far, and for how many positions, minimax first looks for a sure win where cards are hidden.
const LETHAL: (u32, u64) = (20, 2000);

/// Who says how good a position is.
pub(super) enum Judge<'a, G> {
    Usual,
    Weights(&'a [f64]),
    /// A model's, for the features of a position.
    Learned(&'a [f64]),
    /// Is not asked about games that are decided.
    Script(&'a mut dyn FnMut(&G) -> f64),
}

impl<G: Playable> Judge<'_, G> {
    fn win(&self) -> f64 {
        if matches!(self, Self::Usual) { WIN } else { CUSTOM_WIN }
    }

    fn value(&mut self, game: &G, seat: usize) -> f64 {
        match self {
            Self::Usual => game.evaluate(seat),
            Self::Weights(weights) => game.weigh(seat, weights.iter().copied(), CUSTOM_WIN),
            Self::Script(_) | Self::Learned(_) if game.decided().is_some() => {
                game.weigh(seat, std::iter::empty(), CUSTOM_WIN)
            }
            // Odds of three to one are a lead of `SCALE`.
            Self::Learned(weights) => (weighed(weights, &position_features(game, seat)) * G::SCALE
                / 1.1)
                .clamp(1.0 - CUSTOM_WIN, CUSTOM_WIN - 1.0),
            Self::Script(ask) => ask(game).clamp(1.0 - CUSTOM_WIN, CUSTOM_WIN - 1.0),
        }
    }

    /// Of winning. It uses no `exp`, whose last digit differs between systems.
    fn chance(&mut self, game: &G, seat: usize) -> f64 {
        game.decided().map(|outcome| outcome.score(seat)).unwrap_or_else(|| {
            let lead = self.value(game, seat) / G::SCALE;
            0.5 + 0.5 * lead / (3.0 + lead * lead).sqrt()
        })
    }
}

/// What a search's values are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Values {
    Chances,
    Points,
    /// Points, of which all but the best are upper bounds.
    Bounds,
    /// The one candidate surely wins.
    Proof,
}

/// An analysis, with the positions that give its moves their meaning.
pub(super) struct Found<G: Game> {
    pub analysis: Analysis<G::Move>,
    pub values: Values,
    pub root: G,
    /// Each move of the best line, after the position that it is made in.
    pub line: Vec<(G, G::Move)>,
    /// Of the move to each position of the tree.
    pub titles: Vec<String>,
}

impl<G: Playable> Found<G> {
    pub fn new<Seen>(root: &Seen, analysis: Analysis<G::Move>, values: Values) -> Self
    where
        Seen: Game<Move = G::Move> + Borrow<G>,
    {
        let (mut game, mut line) = (root.clone(), Vec::new());
        for &chosen in &analysis.line {
            // Past the turn's end a line would name cards that were only guessed.
            if !legal(&game).contains(&chosen) || (G::HIDES && game.to_move() != root.to_move()) {
                break;
            }
            line.push((game.borrow().clone(), chosen));
            game.apply(chosen);
        }
        let (mut positions, mut titles) = (Vec::<Seen>::new(), Vec::new());
        for visit in &analysis.tree {
            let mut game = visit.from.map_or(root, |(above, _)| &positions[above]).clone();
            titles.push(
                visit.from.map(|(_, chosen)| game.borrow().title(chosen)).unwrap_or_default(),
            );
            visit.from.into_iter().for_each(|(_, chosen)| game.apply(chosen));
            positions.push(game);
        }
        Self { analysis, values, root: root.borrow().clone(), line, titles }
    }
}

pub(super) struct Job<'a> {
    pub search: &'a Search,
    /// A limit beside the search's own.
    pub most_steps: u64,
    pub cancel: Arc<AtomicBool>,
    /// Whether to keep the tree of a small search.
    pub draws: bool,
    /// Whether to search again for the exact values of the moves that pruning passed over.
    pub rates_all: bool,
}

impl Job<'_> {
    /// For the mover, whose observation it is.
    pub fn run<G: Playable>(
        &self,
        observation: &G::Observation,
        mut judge: Judge<'_, G>,
        rng: &mut Rng,
    ) -> Found<G> {
        let (search, root) = (self.search, G::sample(observation, rng));
        let steps = if search.method == Method::Minimax { search.nodes } else { search.size };
        let mut budget = Budget::of(steps.min(self.most_steps));
        (budget.cancel, budget.deadline) =
            (Some(self.cancel.clone()), search.time.map(|time| Instant::now() + time));
        let (weights, learned) = match judge {
            Judge::Weights(weights) => (Some(weights), None),
            Judge::Learned(weights) => (None, Some(weights)),
            _ => (None, None),
        };
        let analysis = match search.method {
            Method::Minimax => return self.minimax(observation, root, judge, budget, rng),
            Method::Mcts if search.threads > 1 => {
                Mcts::threaded(search.threads, &budget, rng, |budget, rng| {
                    self.monte_carlo::<G>(
                        observation,
                        &mut weights
                            .map(Judge::Weights)
                            .or(learned.map(Judge::Learned))
                            .unwrap_or(Judge::Usual),
                        budget,
                        rng,
                    )
                })
            }
            _ => self.monte_carlo(observation, &mut judge, &budget, rng),
        };
        Found::new::<G>(&root, analysis, Values::Chances)
    }

    fn monte_carlo<G: Playable>(
        &self,
        observation: &G::Observation,
        judge: &mut Judge<'_, G>,
        budget: &Budget,
        rng: &mut Rng,
    ) -> Analysis<G::Move> {
        let (is_tree, root) = (self.search.method == Method::Mcts, G::sample(observation, rng));
        // Random rollouts run to the end, and would never ask a designer's evaluation.
        let is_guided = self
            .search
            .is_guided
            .unwrap_or(G::HIDES || (is_tree && !matches!(judge, Judge::Usual)));
        let seat = root.to_move().unwrap_or(0);
        let mut guided = |game: &mut G, rng: &mut Rng| {
            game.play_on(&root, rng);
            judge.chance(game, seat)
        };
        match (is_tree, is_guided) {
            (true, false) => Mcts::default().search::<G>(observation, budget, rng),
            (true, true) => {
                let mut mcts = Mcts::default();
                // An evaluation varies much less than wins and losses do.
                mcts.exploration /= 4.0;
                mcts.search_guided(observation, budget, rng, |game: &mut G, rng| {
                    let ours = guided(game, rng);
                    if seat == 0 { [ours, 1.0 - ours] } else { [1.0 - ours, ours] }
                })
            }
            (false, true) => {
                Vegas::search_guided(observation, budget, rng, |game: &mut G, _, rng| {
                    guided(game, rng)
                })
            }
            (false, false) => Vegas::with_length(self.search.length).search(
                observation,
                budget,
                rng,
                |game: &G, seat| judge.chance(game, seat),
            ),
        }
    }

    fn minimax<G: Playable>(
        &self,
        observation: &G::Observation,
        root: G,
        mut judge: Judge<'_, G>,
        mut budget: Budget,
        rng: &mut Rng,
    ) -> Found<G> {
        let (search, mut spent) = (self.search, 0);
        if G::HIDES {
            let mut share = budget.clone();
            share.steps = LETHAL.1.min(budget.steps / 2);
            let proof = root.forced_win(LETHAL.0, &share, rng);
            if proof.best().is_some() {
                return Found::new::<G>(&root, proof, Values::Proof);
            }
            spent = proof.steps;
        }
        let mut minimax = Minimax::to_depth(search.size as u32);
        (minimax.adapts, minimax.prunes, minimax.luck) =
            (search.adapts, search.prunes, search.luck);
        (minimax.bounds, minimax.most_drawn) =
            (Some((-judge.win(), judge.win())), if self.draws { MOST_DRAWN } else { 0 });
        let deals = if G::HIDES { search.deals } else { 1 };
        let deals: Vec<_> =
            (0..deals).map(|_| G::sample(observation, rng).plan(minimax.depth)).collect();
        budget.steps -= spent;
        let mut evaluate = |plan: &G::Plan, seat| judge.value(&G::settled(plan), seat);
        let mut analysis = minimax.search_deals(&deals, &budget, &mut evaluate);
        analysis.steps += spent;
        let mut values =
            if search.prunes && deals.len() == 1 { Values::Bounds } else { Values::Points };
        if self.rates_all && values == Values::Bounds {
            (minimax.rates_all, minimax.most_drawn, minimax.depth, minimax.adapts) =
                (true, 0, analysis.depth, false);
            let exact = minimax.search_deals(&deals, &budget, evaluate);
            if exact.depth == analysis.depth {
                for candidate in &mut analysis.candidates {
                    let same =
                        exact.candidates.iter().find(|other| other.chosen == candidate.chosen);
                    candidate.value = same.map_or(candidate.value, |same| same.value);
                }
                analysis
                    .candidates
                    .get_mut(1..)
                    .unwrap_or_default()
                    .sort_by(|a, b| b.value.total_cmp(&a.value));
                values = Values::Points;
            }
        }
        Found::new(&deals[0], analysis, values)
    }
}
