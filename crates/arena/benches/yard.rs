//! How the yard scales with its agents. The figures are in docs/performance.md.
//!
//! `cargo bench -p tickwright-arena --bench yard`. The map is the starter's village, repeated, so the density is the same
//! at every size. Every agent runs the starter's trees and Lua, in one VM on one thread.
#![allow(clippy::unwrap_used)]

mod counting;

use std::time::Instant;

use counting::{counted, instructions};
use tickwright_arena::{Arena, Match, MatchSetup, PlayerSpec, Step, View};
use tickwright_runtime::{Options, Sources};

/// Ticks that are left out, since every agent looks for a path as it starts.
const WARM_UP: usize = 50;
const TICKS: usize = 100;

fn main() {
    if let Some(agents) = counting::case() {
        let mut game = crowd(agents.parse().unwrap(), "at_once");
        return println!("{}", counted(&mut || (0..TICKS).map(|_| tick(&mut game)).count()));
    }
    match ["1000", "10000"].map(instructions) {
        [Some(few), Some(many)] => println!(
            "Instructions a tick: {few:.0} for 1,000 agents, {many:.0} for 10,000, which is {:.2} times",
            many / few
        ),
        _ => println!("Counting instructions needs valgrind"),
    }
    println!("| Agents | Pace | A tick, median | At the 95th percentile | Tiles walked, each |");
    for agents in [1000, 4000, 10_000] {
        for pace in ["at_once", "spread"] {
            let mut game = crowd(agents, pace);
            let mut times = Vec::new();
            let mut walked = 0.0;
            for _ in 0..3 * TICKS {
                let before = places(&game);
                times.push(tick(&mut game));
                let steps = before.iter().zip(places(&game));
                walked += steps.map(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1])).sum::<f32>();
            }
            times.sort_by(f64::total_cmp);
            println!(
                "| {agents} | `{pace}` | {:.1} ms | {:.1} ms | {:.1} |",
                times[times.len() / 2],
                times[times.len() * 95 / 100],
                walked / agents as f32
            );
        }
    }
}

/// How far the agents walk shows whether a quicker tick has only done less.
fn places(game: &Match) -> Vec<[f32; 2]> {
    let View::Yard(scene) = game.view() else { panic!() };
    scene.actors.iter().map(|actor| actor.at).collect()
}

/// In milliseconds.
fn tick(game: &mut Match) -> f64 {
    let start = Instant::now();
    let step = game.step();
    assert!(matches!(step, Step::Thinking | Step::Moved(_)), "{step:?}");
    1000.0 * start.elapsed().as_secs_f64()
}

fn crowd(agents: usize, pace: &str) -> Match {
    let mut sources = Sources::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
    let text = sources.get("data/maps/village.ron").unwrap().unwrap().to_owned();
    let (head, rows) = text.split_once("rows:").unwrap();
    let rows: Vec<_> = rows.split('"').skip(1).step_by(2).collect();
    let villages = agents / rows.concat().matches(['G', 'V']).count();
    let across = (1..=villages.isqrt()).rfind(|across| villages.is_multiple_of(*across)).unwrap();
    // Gaps in the walls join the villages up. The intruder is walled in, since the match ends when it is caught.
    let opened = |row: &&str| {
        row.repeat(across).replace('I', ".").replace("#..", "...").replace("####", "#..#")
    };
    let mut tiled: Vec<_> = (0..villages / across).flat_map(|_| rows.iter().map(opened)).collect();
    let wall = "#".repeat(tiled[0].len());
    tiled.extend([wall.clone(), format!("#I{}", &wall[2..]), wall]);
    sources.insert("data/maps/village.ron", format!("{head} rows: {tiled:?})"));
    let mut setup =
        MatchSetup::new([PlayerSpec::Tree("yard/guard".to_owned()), PlayerSpec::Human], 1);
    setup.world = "yard".to_owned();
    setup.set_option("pace", pace);
    let mut game =
        Match::new(&Arena::new(&sources, &sources, &Options::default()), &setup).unwrap();
    for _ in 0..WARM_UP {
        tick(&mut game);
    }
    game
}
