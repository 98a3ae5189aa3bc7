//! How batches scale with threads and with games. The figures are in docs/performance.md.
//!
//! `cargo bench -p tickwright-arena --bench lab`. Each batch is a process of its own. Peak memory needs Linux.
#![allow(clippy::unwrap_used)]

use std::process::{Child, Command, Stdio};
use std::time::Instant;

use tickwright_arena::lab::{Batch, Lab};
use tickwright_arena::{Arena, MatchSetup};
use tickwright_runtime::{Options, Sources};

const ROUNDS: usize = 5;

fn main() {
    let args: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    if let [world, player, games, jobs] = &args[..] {
        return play(world, player, games.parse().unwrap(), jobs.parse().unwrap());
    }
    println!("| World and player | Two jobs, games a second | Two processes | Ratio |");
    for (world, player, games) in
        [("markets", "starter", 200), ("markets", "greedy", 4000), ("oware", "mcts:100", 200)]
    {
        let rate = |processes: usize| {
            let start = Instant::now();
            let running: Vec<_> = (0..processes)
                .map(|_| spawn(world, player, 2 * games / processes, 2 / processes))
                .collect();
            for mut child in running {
                assert!(child.wait().unwrap().success());
            }
            2.0 * games as f64 / start.elapsed().as_secs_f64()
        };
        let rounds: Vec<_> = (0..ROUNDS).map(|_| [rate(1), rate(2)]).collect();
        let [threads, processes] = [0, 1].map(|way| {
            let mut rates: Vec<_> = rounds.iter().map(|round| round[way]).collect();
            *rates.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1
        });
        println!(
            "| {world}, `{player}` | {threads:.0} | {processes:.0} | {:.0}% |",
            100.0 * threads / processes
        );
    }
    println!("| World and player | Peak memory, 10,000 games | 100,000 |");
    for (world, player) in [("markets", "greedy"), ("tictactoe", "worlds/tictactoe")] {
        let [few, many] = [10_000, 100_000].map(|games| {
            String::from_utf8(spawn(world, player, games, 2).wait_with_output().unwrap().stdout)
                .unwrap()
        });
        println!("| {world}, `{player}` | {} | {} |", few.trim(), many.trim());
    }
}

fn spawn(world: &str, player: &str, games: usize, jobs: usize) -> Child {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .args([world, player, &games.to_string(), &jobs.to_string()])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap()
}

/// Against `greedy`, with coverage. Prints the peak of its memory.
fn play(world: &str, player: &str, games: usize, jobs: usize) {
    let starter = Sources::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
    let mut lab = Lab::new(&Arena::new(&starter, &starter, &Options::default()));
    let mut batch =
        Batch::new(MatchSetup::new([player, "greedy"].map(|name| name.parse().unwrap()), 1), games);
    lab.jobs = jobs;
    batch.world = world.to_owned();
    batch.has_details = true;
    assert_eq!(lab.tally(&batch).unwrap().games, games);
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    println!(
        "{}",
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown")
    );
}
