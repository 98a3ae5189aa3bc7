//! Local search, on eight queens.

use rand::{RngExt, SeedableRng};
use tickwright_search::local::{Method, Problem};
use tickwright_search::{Budget, Rng};

/// The row of each column's queen.
struct Queens;

impl Problem for Queens {
    type State = [u8; 8];

    fn random(&self, rng: &mut Rng) -> [u8; 8] {
        std::array::from_fn(|_| rng.random_range(0..8))
    }

    fn neighbours(&self, rows: &[u8; 8], _: &mut Rng) -> Vec<[u8; 8]> {
        let moved = |change: usize| {
            let mut rows = *rows;
            rows[change / 7] = (rows[change / 7] + 1 + change as u8 % 7) % 8;
            rows
        };
        (0..56).map(moved).collect()
    }

    fn score(&mut self, rows: &[u8; 8]) -> f64 {
        let attacks = |a: usize| {
            (0..a).filter(|&b| [0, (a - b) as u8].contains(&rows[a].abs_diff(rows[b]))).count()
        };
        -((0..8).map(attacks).sum::<usize>() as f64)
    }

    fn is_solved(&self, score: f64) -> bool {
        score == 0.0
    }

    fn cross(&self, first: &[u8; 8], second: &[u8; 8], rng: &mut Rng) -> [u8; 8] {
        let cut = rng.random_range(1..8);
        std::array::from_fn(|column| if column < cut { first[column] } else { second[column] })
    }
}

fn share_solved(method: Method, starts: usize) -> f64 {
    let rng = &mut Rng::seed_from_u64(8);
    let solves = |_: &usize| {
        Queens.score(&method.search(&mut Queens, None, &Budget::of(40_000), rng).unwrap().state)
            == 0.0
    };
    (0..starts).filter(solves).count() as f64 / starts as f64
}

/// The rates are Russell and Norvig's. Each bound is three standard errors.
#[test]
fn hill_climbing_solves_as_often_as_the_textbook_says() {
    let climb = |sideways| Method::HillClimbing { steepest: true, sideways, restarts: 0 };
    let plain = share_solved(climb(0), 4000);
    let sideways = share_solved(climb(100), 1000);
    assert!(
        (plain - 0.14).abs() < 0.0165 && (sideways - 0.94).abs() < 0.0225,
        "{plain} {sideways}"
    );
}

#[test]
fn the_other_methods_solve_it() {
    for method in [
        Method::HillClimbing { steepest: false, sideways: 0, restarts: 200 },
        Method::Annealing { temperature: 0.5, cooling: 0.9999 },
        Method::Tabu { tenure: 50 },
        Method::Beam { width: 10, stochastic: false },
        Method::Beam { width: 10, stochastic: true },
        Method::Genetic { population: 60, mutation: 0.9 },
    ] {
        let solved = share_solved(method, 20);
        assert!(solved >= 0.8, "{method:?}: {solved}");
        let steps = |most| {
            method
                .search(&mut Queens, Some([0; 8]), &Budget::of(most), &mut Rng::seed_from_u64(1))
                .map(|best| best.steps)
        };
        assert_eq!([steps(0), steps(5)], [None, Some(5)]);
    }
}
