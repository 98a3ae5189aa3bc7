//! Small games whose answers are known.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use tickwright_search::{Game, Outcome, Rng};

/// Take one, two or three matches. Whoever takes the last loses.
#[derive(Clone, Copy)]
pub struct Nim(pub u8, pub usize);

impl Game for Nim {
    type Move = u8;
    type Observation = Self;

    fn to_move(&self) -> Option<usize> {
        (self.0 > 0).then_some(self.1)
    }
    fn legal_moves(&self, moves: &mut Vec<u8>) {
        moves.extend(1..=self.0.min(3));
    }
    fn key(&self) -> Option<u64> {
        Some(u64::from(self.0) << 1 | self.1 as u64)
    }
    fn apply(&mut self, taken: u8) {
        *self = Self(self.0 - taken, 1 - self.1);
    }
    fn outcome(&self) -> Option<Outcome> {
        (self.0 == 0).then_some(Outcome::Win(self.1))
    }
    fn observe(&self, _: usize) -> Self {
        *self
    }
    fn sample(seen: &Self, _: &mut Rng) -> Self {
        *seen
    }
}

#[derive(Clone, Default)]
pub struct Place {
    pub mover: usize,
    pub is_chance: bool,
    pub value: f64,
    pub next: Vec<usize>,
}

/// A game written out in full. A move is the place that it leads to, and the first seat wins at an end of value over 0.
#[derive(Clone)]
pub struct Graph(pub Arc<[Place]>, pub usize);

impl Graph {
    /// With shared positions, ties, and seats that move twice running.
    pub fn random(seed: u64, chance: f64) -> Self {
        let rng = &mut Rng::seed_from_u64(seed);
        let places = (0..60).map(|place: usize| {
            let next: Vec<_> = (place + 1..60.min(place + 14))
                .filter(|&next| rng.random_bool(0.22) || (place, next) == (0, 1))
                .collect();
            let is_chance = place > 0 && !next.is_empty() && rng.random_bool(chance);
            Place {
                mover: rng.random_range(0..2),
                is_chance,
                value: rng.random_range(-9..=9).into(),
                next,
            }
        });
        Self(places.collect(), 0)
    }

    pub fn here(&self) -> &Place {
        &self.0[self.1]
    }

    pub fn value(&self, seat: usize) -> f64 {
        self.here().value * if seat == 0 { 1.0 } else { -1.0 }
    }
}

impl Game for Graph {
    type Move = usize;
    type Observation = Self;

    fn to_move(&self) -> Option<usize> {
        (!self.here().next.is_empty()).then_some(self.here().mover)
    }
    fn legal_moves(&self, moves: &mut Vec<usize>) {
        moves.extend(&self.here().next);
    }
    fn is_chance(&self) -> bool {
        self.here().is_chance
    }
    fn probability(&self, outcome: usize) -> f64 {
        outcome as f64 / self.here().next.iter().sum::<usize>() as f64
    }
    fn key(&self) -> Option<u64> {
        Some(self.1 as u64)
    }
    fn apply(&mut self, place: usize) {
        self.1 = place;
    }
    fn outcome(&self) -> Option<Outcome> {
        self.here().next.is_empty().then(|| Outcome::Win(usize::from(self.here().value <= 0.0)))
    }
    fn observe(&self, _: usize) -> Self {
        self.clone()
    }
    fn sample(seen: &Self, _: &mut Rng) -> Self {
        seen.clone()
    }
}
