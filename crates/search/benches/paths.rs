//! A* beside the `pathfinding` crate's, on 512×512 grids. The figures are in docs/performance.md.
//!
//! `cargo bench -p tickwright-search`. Both get the same maps, queries and heuristic, and take turns.

#[path = "../tests/search/peer.rs"]
mod peer;

use std::time::Instant;

use rand::{RngExt, SeedableRng};
use tickwright_search::Rng;
use tickwright_search::path::{Heuristic, Method, Pathfinder};

const SIDE: usize = 512;
const QUERIES: usize = 100;

fn main() {
    println!("| Map | Tickwright | With fresh memory each time | pathfinding | Ratio |");
    for (name, is_weighted) in [("A quarter walls", false), ("Walls and weights", true)] {
        let rng = &mut Rng::seed_from_u64(1);
        let grid = peer::random_grid(SIDE, is_weighted, rng);
        let mut kept = Pathfinder::default();
        let mut seconds = [0.0; 3];
        let mut cells = std::iter::repeat_with(|| [(); 2].map(|()| rng.random_range(0..SIDE)))
            .filter(|&cell| grid.cost(cell) > 0);
        for _ in 0..QUERIES {
            let [start, goal] = [(); 2].map(|()| cells.next().unwrap_or_default());
            let ours = |finder: &mut Pathfinder| {
                grid.path(finder, start, goal, Method::AStar, Heuristic::Octile)
                    .ok()
                    .map(|path| path.cost)
            };
            let costs = [0, 1, 2].map(|way| {
                let began = Instant::now();
                let cost = match way {
                    0 => ours(&mut kept),
                    1 => ours(&mut Pathfinder::default()),
                    _ => peer::cost(&grid, start, goal),
                };
                seconds[way] += began.elapsed().as_secs_f64();
                cost.unwrap_or(-1.0)
            });
            assert!((costs[0] - costs[2]).abs() < 1e-5);
        }
        let [kept, fresh, theirs] = seconds.map(|seconds| 1000.0 * seconds / QUERIES as f64);
        println!(
            "| {name} | {kept:.2} ms | {fresh:.2} ms | {theirs:.2} ms | {:.1}× |",
            theirs / kept
        );
    }
}
