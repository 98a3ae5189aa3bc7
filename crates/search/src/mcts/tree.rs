//! The tree of moves that UCT grows, in one array.
//!
//! A move need not be legal in every sample of the hidden cards, so it is judged by how often it was on
//! offer, and not by its parent's visits.

use std::ops::Range;

use rand::RngExt;

use crate::{Candidate, Rng};

/// The root is the edge at this place, and its move means nothing.
pub(super) const ROOT: usize = 0;

#[derive(Clone)]
struct Edge<M> {
    chosen: M,
    mover: u16,
    visits: u32,
    offers: u32,
    /// The mean result for the mover, and one over the root of the visits, kept ready for choosing.
    mean: f32,
    doubt: f32,
    points: f64,
    /// The edges that follow, side by side.
    below: Range<u32>,
}

pub(super) struct Tree<M> {
    edges: Vec<Edge<M>>,
    most_edges: usize,
    /// Scratch space: the places of the moves that are legal in this sample.
    offered: Vec<usize>,
}

impl<M: Copy + Eq> Tree<M> {
    pub fn new(any_move: M, most_edges: usize) -> Self {
        let most_edges = most_edges.min(1 << 31);
        Self { edges: vec![Self::edge(0, any_move)], most_edges, offered: Vec::new() }
    }

    fn edge(mover: u16, chosen: M) -> Edge<M> {
        Edge {
            chosen,
            mover,
            visits: 0,
            offers: 0,
            mean: 0.0,
            doubt: 0.0,
            points: 0.0,
            below: 0..0,
        }
    }

    fn below(&self, edge: usize) -> Range<usize> {
        let Range { start, end } = self.edges[edge].below;
        start as usize..end as usize
    }

    pub fn is_new(&self, edge: usize) -> bool {
        self.edges[edge].visits == 0
    }

    /// The edge to follow, and its move: an untried one if there is any, and otherwise the most
    /// promising. `None` if the tree has no room for these moves.
    #[inline]
    pub fn choose(
        &mut self,
        above: usize,
        mover: usize,
        legal: &[M],
        exploration: f32,
        rng: &mut Rng,
    ) -> Option<(usize, M)> {
        let known = self.below(above);
        let mover = mover as u16;
        let is_same =
            |(edge, &chosen): (&Edge<M>, &M)| edge.chosen == chosen && edge.mover == mover;
        let place = if known.len() == legal.len()
            && self.edges[known.clone()].iter().zip(legal).all(is_same)
        {
            most_promising(&mut self.edges, known, exploration, rng)
        } else {
            self.offer(above, mover, legal)?;
            most_promising(&mut self.edges, self.offered.iter().copied(), exploration, rng)
        }?;
        Some((place, self.edges[place].chosen))
    }

    /// Finds the edge of each move, and adds those that have none.
    fn offer(&mut self, above: usize, mover: u16, legal: &[M]) -> Option<()> {
        let mut known = self.below(above);
        let find = |edges: &[Edge<M>], chosen: M| {
            edges.iter().position(|edge| edge.chosen == chosen && edge.mover == mover)
        };
        self.offered.clear();
        for &chosen in legal {
            if let Some(place) = find(&self.edges[known.clone()], chosen) {
                self.offered.push(place);
                continue;
            }
            if self.edges.len() >= self.most_edges && above != ROOT {
                return None;
            }
            if known.end != self.edges.len() {
                self.edges.extend_from_within(known.clone());
                known = self.edges.len() - known.len()..self.edges.len();
            }
            self.offered.push(known.len());
            self.edges.push(Self::edge(mover, chosen));
            known.end += 1;
            self.edges[above].below = known.start as u32..known.end as u32;
        }
        for place in &mut self.offered {
            *place += known.start;
        }
        Some(())
    }

    #[inline]
    pub fn credit(&mut self, edge: usize, score: impl Fn(usize) -> f64) {
        let edge = &mut self.edges[edge];
        edge.visits += 1;
        edge.points += score(edge.mover.into());
        let share = 1.0 / edge.visits as f32;
        edge.mean = edge.points as f32 * share;
        edge.doubt = share.sqrt();
    }

    /// The moves at the root.
    pub fn candidates(&self) -> impl Iterator<Item = Candidate<M>> {
        self.edges[self.below(ROOT)].iter().map(|edge| Candidate {
            chosen: edge.chosen,
            value: edge.points / f64::from(edge.visits.max(1)),
            visits: edge.visits.into(),
        })
    }

    /// A move at the root, and then the most visited, while they have been tried more than once.
    pub fn line(&self, first: M) -> Vec<M> {
        let start = self.below(ROOT).find(|&edge| self.edges[edge].chosen == first);
        let next = |&above: &usize| {
            let tried = self.below(above).rev().filter(|&edge| self.edges[edge].visits > 1);
            tried.max_by_key(|&edge| self.edges[edge].visits)
        };
        std::iter::successors(start, next).map(|edge| self.edges[edge].chosen).collect()
    }
}

#[inline]
fn most_promising<M>(
    edges: &mut [Edge<M>],
    offered: impl Iterator<Item = usize> + Clone,
    exploration: f32,
    rng: &mut Rng,
) -> Option<usize> {
    let mut best = (f32::NEG_INFINITY, None);
    let mut untried = 0u32;
    // Siblings have mostly been on offer equally often.
    let mut bonus = (1, 0.0);
    for place in offered.clone() {
        let edge = &mut edges[place];
        edge.offers += 1;
        if edge.visits == 0 {
            untried += 1;
            continue;
        }
        if bonus.0 != edge.offers {
            bonus = (edge.offers, exploration * rough_ln(edge.offers).sqrt());
        }
        let promise = edge.mean + bonus.1 * edge.doubt;
        if promise > best.0 {
            best = (promise, Some(place));
        }
    }
    if untried == 0 {
        return best.1;
    }
    offered.filter(|&place| edges[place].visits == 0).nth(rng.random_range(0..untried) as usize)
}

/// Within 0.006. The library's is slow, and its last digit differs between systems.
#[inline]
fn rough_ln(count: u32) -> f32 {
    let bits = (count as f32).to_bits();
    let exponent = (bits >> 23) as f32 - 127.0;
    let fraction = (bits & 0x7f_ffff) as f32 / 8_388_608.0;
    std::f32::consts::LN_2 * (exponent + fraction + 0.346 * fraction * (1.0 - fraction))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_rough_logarithm_is_close() {
        assert!(
            (1..100_000)
                .chain([u32::MAX])
                .all(|count| (super::rough_ln(count) - (count as f32).ln()).abs() < 0.006)
        );
    }
}
