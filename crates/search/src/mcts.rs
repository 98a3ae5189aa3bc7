//! Monte Carlo tree search with UCT, over what one seat knows.
//!
//! Each iteration plays on a fresh sample of the hidden cards, through one tree of moves. A move need
//! not be legal in every sample, so it is judged by how often it was on offer, not by its parent's visits.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::simple::any_of;
use crate::{Analysis, Budget, Candidate, Game, Outcome, Rng, playout};

/// The settings of a Monte Carlo tree search. A step of its [`Budget`] is one iteration, which adds
/// at most one node to the tree.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mcts {
    /// How much to favour moves that have been tried little, for results from 0 to 1.
    pub exploration: f64,
}

impl Default for Mcts {
    fn default() -> Self {
        Self { exploration: 0.7 }
    }
}

struct Node<M> {
    /// The move that leads here, and who makes it. The root has none.
    edge: Option<(usize, M)>,
    children: Vec<usize>,
    visits: f64,
    offers: f64,
    /// For whoever makes the move.
    points: f64,
}

impl Mcts {
    /// With random rollouts.
    pub fn search<G: Game>(
        &self,
        observation: &G::Observation,
        budget: &Budget,
        rng: &mut Rng,
    ) -> Analysis<G::Move> {
        let mut moves = Vec::new();
        self.search_guided(observation, budget, rng, |game: &mut G, rng| {
            playout(game, &mut moves, rng);
            game.outcome().unwrap_or(Outcome::Draw)
        })
    }

    /// `rollout` plays a position on in any way, and says how it ends or looks like ending.
    pub fn search_guided<G: Game>(
        &self,
        observation: &G::Observation,
        budget: &Budget,
        rng: &mut Rng,
        mut rollout: impl FnMut(&mut G, &mut Rng) -> Outcome,
    ) -> Analysis<G::Move> {
        let (mut moves, mut path, mut steps) = (Vec::new(), Vec::new(), 0);
        G::sample(observation, rng).legal_moves(&mut moves);
        let mut analysis = Analysis::unrated(&moves);
        let mut tree =
            vec![Node { edge: None, children: Vec::new(), visits: 0.0, offers: 0.0, points: 0.0 }];
        while !analysis.candidates.is_empty() && budget.allows(&mut steps) {
            let (mut game, mut node) = (G::sample(observation, rng), 0);
            while let Some(mover) = game.to_move().filter(|_| node == 0 || tree[node].visits > 0.0)
            {
                moves.clear();
                game.legal_moves(&mut moves);
                if let Some(outcome) =
                    game.is_chance().then(|| any_of(&game, &moves, rng)).flatten()
                {
                    moves.retain(|&other| other == outcome);
                }
                let Some((child, chosen)) = self.descend(&mut tree, node, mover, &mut moves, rng)
                else {
                    break;
                };
                game.apply(chosen);
                node = child;
                path.push(child);
            }
            let outcome = game.outcome().unwrap_or_else(|| rollout(&mut game, rng));
            for node in path.drain(..) {
                let node = &mut tree[node];
                node.visits += 1.0;
                node.points += node.edge.map_or(0.0, |(mover, _)| outcome.score(mover));
            }
        }
        for (child, (_, chosen)) in
            tree[0].children.iter().filter_map(|&child| Some((&tree[child], tree[child].edge?)))
        {
            let rated = Candidate {
                chosen,
                value: child.points / child.visits,
                visits: child.visits as u64,
            };
            analysis
                .candidates
                .iter_mut()
                .filter(|candidate| candidate.chosen == chosen)
                .for_each(|candidate| *candidate = rated);
        }
        let most_visited = |&node: &usize| {
            tree[node].children.iter().copied().max_by(|&a, &b| {
                (tree[a].visits, tree[a].points)
                    .partial_cmp(&(tree[b].visits, tree[b].points))
                    .unwrap_or(std::cmp::Ordering::Equal)
            })
        };
        rank(&mut analysis.candidates);
        let best = analysis.best().and_then(|best| {
            tree[0]
                .children
                .iter()
                .copied()
                .find(|&child| tree[child].edge.is_some_and(|edge| edge.1 == best.chosen))
        });
        if best.is_some() {
            analysis.line = std::iter::successors(best, most_visited)
                .filter_map(|node| Some(tree[node].edge?.1))
                .collect();
        }
        Analysis { steps, ..analysis }
    }

    /// The child to go to: a new one if a legal move has none yet, and otherwise the most promising.
    fn descend<M: Copy + Eq>(
        &self,
        tree: &mut Vec<Node<M>>,
        node: usize,
        mover: usize,
        untried: &mut Vec<M>,
        rng: &mut Rng,
    ) -> Option<(usize, M)> {
        let mut best = (f64::NEG_INFINITY, None);
        for place in 0..tree[node].children.len() {
            let index = tree[node].children[place];
            let child = &mut tree[index];
            let Some(legal) =
                untried.iter().position(|&chosen| child.edge == Some((mover, chosen)))
            else {
                continue;
            };
            let chosen = untried.swap_remove(legal);
            child.offers += 1.0;
            let promise = child.points / child.visits
                + self.exploration * (child.offers.ln() / child.visits).sqrt();
            if promise > best.0 {
                best = (promise, Some((index, chosen)));
            }
        }
        let Some(&chosen) = untried.choose(rng) else { return best.1 };
        let index = tree.len();
        tree.push(Node {
            edge: Some((mover, chosen)),
            children: Vec::new(),
            visits: 0.0,
            offers: 1.0,
            points: 0.0,
        });
        tree[node].children.push(index);
        Some((index, chosen))
    }

    /// Shares the budget among so many trees, a thread each, and adds up their visits. The result
    /// depends on the number of threads, and not on how they are scheduled.
    pub fn search_threaded<G: Game<Move: Send, Observation: Sync>>(
        &self,
        observation: &G::Observation,
        budget: &Budget,
        threads: u64,
        rng: &mut Rng,
    ) -> Analysis<G::Move> {
        let threads = threads.clamp(1, 1024);
        let parts: Vec<_> = std::thread::scope(|scope| {
            let spawn = |thread: u64| {
                let (budget, seed) = (
                    Budget {
                        steps: budget.steps / threads + u64::from(thread < budget.steps % threads),
                        ..budget.clone()
                    },
                    rng.random(),
                );
                scope.spawn(move || {
                    self.search::<G>(observation, &budget, &mut Rng::seed_from_u64(seed))
                })
            };
            let running: Vec<_> = (0..threads).map(spawn).collect();
            running
                .into_iter()
                .map(|thread| {
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
                .collect()
        });
        let merged = |&Candidate { chosen, .. }: &Candidate<G::Move>| {
            let own = parts
                .iter()
                .flat_map(|part| &part.candidates)
                .filter(|other| other.chosen == chosen);
            let (points, visits) = own.fold((0.0, 0), |(points, visits), other| {
                (points + other.value * other.visits as f64, visits + other.visits)
            });
            Candidate { chosen, value: points / visits.max(1) as f64, visits }
        };
        let mut candidates: Vec<_> = parts[0].candidates.iter().map(merged).collect();
        rank(&mut candidates);
        let best = candidates.first().map(|best| best.chosen);
        let line = parts
            .iter()
            .find(|part| part.line.first() == best.as_ref())
            .map_or(Vec::from_iter(best), |part| part.line.clone());
        Analysis { candidates, line, steps: parts.iter().map(|part| part.steps).sum() }
    }
}

fn rank<M>(candidates: &mut [Candidate<M>]) {
    candidates.sort_by(|a, b| b.visits.cmp(&a.visits).then(b.value.total_cmp(&a.value)));
}
