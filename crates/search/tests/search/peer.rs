//! Random maps, and the `pathfinding` crate's way across them. The tests and the benchmark share this.

use rand::RngExt;
use tickwright_search::Rng;
use tickwright_search::path::Grid;

/// The crate wants costs that are ordered, so they are in billionths.
const STRAIGHT: u64 = 1_000_000_000;
const DIAGONAL: u64 = 1_414_213_562;

/// A quarter is wall, and with `is_weighted` half the rest costs from 2 to 5.
pub fn random_grid(side: usize, is_weighted: bool, rng: &mut Rng) -> Grid {
    let mut grid = Grid::new(side, side);
    for node in 0..side * side {
        let cost = if is_weighted && rng.random_bool(0.5) { rng.random_range(2..=5) } else { 1 };
        grid.set(grid.cell(node), if rng.random_bool(0.25) { Grid::WALL } else { cost });
    }
    grid
}

/// The cost of the cheapest path, with the rules written out again.
pub fn cost(grid: &Grid, start: [usize; 2], goal: [usize; 2]) -> Option<f64> {
    let successors = |&[x, y]: &[usize; 2]| {
        [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)]
            .into_iter()
            .filter_map(move |(across, down)| {
                let next = [x.checked_add_signed(across)?, y.checked_add_signed(down)?];
                let cost = u64::from(grid.cost(next));
                let is_straight = across * down == 0;
                let is_open = cost > 0
                    && (is_straight
                        || (grid.cost([x, next[1]]) > 0 && grid.cost([next[0], y]) > 0));
                is_open.then_some((next, cost * if is_straight { STRAIGHT } else { DIAGONAL }))
            })
    };
    let octile = |cell: &[usize; 2]| {
        let [across, down] = [0, 1].map(|axis| cell[axis].abs_diff(goal[axis]) as u64);
        across.max(down) * STRAIGHT + across.min(down) * (DIAGONAL - STRAIGHT)
    };
    let found = pathfinding::prelude::astar(&start, successors, octile, |cell| *cell == goal);
    found.filter(|_| grid.cost(start) > 0).map(|(_, cost)| cost as f64 / STRAIGHT as f64)
}
