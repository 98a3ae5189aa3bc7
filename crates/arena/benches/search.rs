//! The strength and speed of the searches. The figures are in docs/performance.md.
//!
//! `cargo bench -p tickwright-arena --bench search` climbs the ladder. After `--`, pairs of players give
//! other steps, and `--rate WORLD ITERATIONS` prints MCTS's iterations a second, for `openspiel.py`.
#![allow(clippy::unwrap_used)]

use std::time::Instant;

use tickwright_arena::lab::{Batch, Lab};
use tickwright_arena::{Arena, Match, MatchSetup, PlayerSpec};
use tickwright_runtime::{FileKind, Options, Sources};

const LADDER: [&str; 20] = [
    "greedy",
    "random",
    "mcts:2000",
    "greedy",
    "mcts:125",
    "mcts:30",
    "mcts:500",
    "mcts:125",
    "mcts:2000",
    "mcts:500",
    "minimax:3",
    "greedy",
    "vegas:500",
    "greedy",
    "starter",
    "greedy",
    "mcts:2000",
    "starter",
    "planner",
    "starter",
];

fn main() {
    let starter = Sources::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
    // The built-in cards never change, so the ladder can be compared across releases.
    let built_in =
        Sources::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/fallback")).unwrap();
    let mut sources = starter.clone();
    for (path, text) in built_in.files(FileKind::Data) {
        sources.insert(path, text.unwrap());
    }
    let arena = Arena::new(&sources, &starter, &Options::default());
    let args: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    match &args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--rate", world, iterations] => println!("{:.0}", rate(&arena, world, iterations)),
        [] => {
            for step in LADDER.chunks(2) {
                climb(&arena, step);
            }
        }
        players => {
            for step in players.chunks_exact(2) {
                climb(&arena, step);
            }
        }
    }
}

/// From the first position, for about a second.
fn rate(arena: &Arena, world: &str, iterations: &str) -> f64 {
    let mut setup = MatchSetup::new([PlayerSpec::Human, PlayerSpec::Human], 0);
    setup.world = world.to_owned();
    let search = format!("mcts:{iterations},random").parse().unwrap();
    let mut steps = 0;
    let mut seconds = 0.0;
    while seconds < 1.0 {
        setup.seed += 1;
        let game = Match::new(arena, &setup).unwrap();
        let start = Instant::now();
        steps += game.analyse(&search).unwrap().unwrap().steps;
        seconds += start.elapsed().as_secs_f64();
    }
    steps as f64 / seconds
}

/// A quarter of the games with each deck, which both players have.
fn climb(arena: &Arena, players: &[&str]) {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let games = setting("GAMES", 400);
    let start = Instant::now();
    let mut pairs = [0; 5];
    for (deck, seed) in arena.decks().into_iter().zip(setting("SEED", 2026) as u64 * 10..) {
        let mut setup = MatchSetup::new([0, 1].map(|seat| players[seat].parse().unwrap()), seed);
        setup.decks = [Some(deck.clone()), Some(deck)];
        let tally = Lab::new(arena).tally(&Batch::new(setup, games / 4)).unwrap();
        assert_eq!((tally.faults, tally.stalls), (0, 0));
        for (sum, count) in pairs.iter_mut().zip(tally.pairs.0) {
            *sum += count;
        }
    }
    let count = pairs.iter().sum::<usize>() as f64;
    let mean_of = |power| {
        (0..5).map(|place| (place as f64 / 4.0).powi(power) * pairs[place] as f64).sum::<f64>()
            / count
    };
    let margin = 1.96 * ((mean_of(2) - mean_of(1).powi(2)) / count).sqrt();
    let seconds = start.elapsed().as_secs_f64();
    println!(
        "| `{}` | `{}` | {:.1}% ± {:.1} | {seconds:.0} s |",
        players[0],
        players[1],
        100.0 * mean_of(1),
        100.0 * margin
    );
}
