//! Monte Carlo tree search with UCT, over what one seat knows.
//!
//! Each iteration plays on a fresh sample of the hidden cards, through one tree of moves.

mod tree;

use rand::{RngExt, SeedableRng};
use tree::{ROOT, Tree};

use crate::{Analysis, Budget, Candidate, Game, Outcome, Rng, any_of, playout};

/// The settings of a Monte Carlo tree search. A step of its [`Budget`] is one iteration.
///
/// This finds the winning move in the Nim of [`Game`]'s example.
///
/// ```
/// use rand::SeedableRng;
/// use tickwright_search::{Budget, Game, Mcts, Rng};
/// # mod nim { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/nim.rs")); }
/// # use nim::Nim;
///
/// let game = Nim { heap: 5, mover: 0 };
/// let mut rng = Rng::seed_from_u64(1);
/// let analysis = Mcts::default().search::<Nim>(&game.observe(0), &Budget::of(2000), &mut rng);
/// assert_eq!(analysis.best().map(|best| best.chosen), Some(1));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mcts {
    /// How much to favour moves that have been tried little, for results from 0 to 1.
    pub exploration: f64,
    /// The most moves that the tree holds, at about 48 bytes each. Past that, iterations only refine it.
    pub most_edges: usize,
}

impl Default for Mcts {
    fn default() -> Self {
        Self { exploration: 0.7, most_edges: 1 << 22 }
    }
}

impl Mcts {
    /// Searches with random rollouts to the end of the game, which may have any number of seats.
    pub fn search<G: Game>(
        &self,
        observation: &G::Observation,
        budget: &Budget,
        rng: &mut Rng,
    ) -> Analysis<G::Move> {
        let mut moves = Vec::new();
        self.grow(observation, budget, rng, |game: &mut G, rng| {
            playout(game, &mut moves, rng);
            let outcome = game.outcome().unwrap_or(Outcome::Draw);
            move |seat| outcome.score(seat)
        })
    }

    /// `rollout` plays a position on in any way, for as long as it likes, and gives each seat's chance
    /// of winning from there.
    pub fn search_guided<G: Game, const SEATS: usize>(
        &self,
        observation: &G::Observation,
        budget: &Budget,
        rng: &mut Rng,
        mut rollout: impl FnMut(&mut G, &mut Rng) -> [f64; SEATS],
    ) -> Analysis<G::Move> {
        self.grow(observation, budget, rng, |game, rng| {
            let chances = rollout(game, rng);
            move |seat| chances[seat]
        })
    }

    fn grow<G: Game, Score: Fn(usize) -> f64>(
        &self,
        observation: &G::Observation,
        budget: &Budget,
        rng: &mut Rng,
        mut rollout: impl FnMut(&mut G, &mut Rng) -> Score,
    ) -> Analysis<G::Move> {
        let mut moves = Vec::new();
        let mut path = Vec::new();
        let mut steps = 0;
        G::sample(observation, rng).legal_moves(&mut moves);
        let analysis = Analysis::unrated(&moves);
        let Some(&any_move) = moves.first() else { return analysis };
        let mut tree = Tree::new(any_move, self.most_edges);
        while steps < u32::MAX.into() && budget.allows(&mut steps) {
            let mut game = G::sample(observation, rng);
            let mut edge = ROOT;
            while let Some(mover) = game.to_move().filter(|_| edge == ROOT || !tree.is_new(edge)) {
                moves.clear();
                game.legal_moves(&mut moves);
                if let Some(outcome) =
                    game.is_chance().then(|| any_of(&game, &moves, rng)).flatten()
                {
                    moves.retain(|&other| other == outcome);
                }
                let Some((next, chosen)) =
                    tree.choose(edge, mover, &moves, self.exploration as f32, rng)
                else {
                    break;
                };
                game.apply(chosen);
                edge = next;
                path.push(next);
            }
            if let Some(outcome) = game.outcome() {
                for edge in path.drain(..) {
                    tree.credit(edge, |seat| outcome.score(seat));
                }
            } else {
                let score = rollout(&mut game, rng);
                for edge in path.drain(..) {
                    tree.credit(edge, &score);
                }
            }
        }
        let candidates = ranked(tree.candidates());
        let Some(best) = candidates.first() else { return analysis };
        Analysis { line: tree.line(best.chosen), candidates, steps, ..analysis }
    }

    /// Shares a budget among so many threads, each of which calls `search` to grow a tree of its own,
    /// and adds up their visits. The result depends on the number of threads, and not on how they are
    /// scheduled.
    pub fn threaded<M: Copy + Eq + Send>(
        threads: usize,
        budget: &Budget,
        rng: &mut Rng,
        search: impl Fn(&Budget, &mut Rng) -> Analysis<M> + Sync,
    ) -> Analysis<M> {
        let threads = threads.clamp(1, 1024) as u64;
        let search = &search;
        let parts: Vec<_> = std::thread::scope(|scope| {
            let spawn = |thread: u64| {
                let steps = budget.steps / threads + u64::from(thread < budget.steps % threads);
                let budget = Budget { steps, ..budget.clone() };
                let seed = rng.random();
                scope.spawn(move || search(&budget, &mut Rng::seed_from_u64(seed)))
            };
            let running: Vec<_> = (0..threads).map(spawn).collect();
            let joined = running.into_iter().map(|thread| thread.join());
            joined
                .map(|part| part.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        let merged = |&Candidate { chosen, .. }: &Candidate<M>| {
            let own = parts
                .iter()
                .flat_map(|part| &part.candidates)
                .filter(|other| other.chosen == chosen);
            let (points, visits) = own.fold((0.0, 0), |(points, visits), other| {
                (points + other.value * other.visits as f64, visits + other.visits)
            });
            Candidate { chosen, value: points / visits.max(1) as f64, visits }
        };
        let candidates = ranked(parts[0].candidates.iter().map(merged));
        let best = candidates.first().map(|best| best.chosen);
        let agreeing = parts.iter().find(|part| part.line.first() == best.as_ref());
        let line = agreeing.map_or(Vec::from_iter(best), |part| part.line.clone());
        let steps = parts.iter().map(|part| part.steps).sum();
        Analysis { candidates, line, steps, ..Analysis::unrated(&[]) }
    }
}

fn ranked<M>(candidates: impl Iterator<Item = Candidate<M>>) -> Vec<Candidate<M>> {
    let mut candidates: Vec<_> = candidates.collect();
    candidates.sort_by(|a, b| b.visits.cmp(&a.visits).then(b.value.total_cmp(&a.value)));
    candidates
}
