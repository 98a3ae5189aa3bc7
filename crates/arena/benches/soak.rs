//! Long runs that must end with no panic and flat memory. The figures are in docs/performance.md.
//!
//! `cargo bench -p tickwright-arena --bench soak`, on Linux.
#![allow(clippy::unwrap_used)]

use tickwright_arena::lab::{Batch, Lab};
use tickwright_arena::{Arena, Match, MatchSetup, Step};
use tickwright_runtime::{Options, Sources};

fn resident_kb() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    status.split_once("VmRSS:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
}

fn report(what: &str, [early, late]: [usize; 2]) {
    println!("| {what} | {early} kB | {late} kB |");
    assert!(late < early + early / 5, "memory grew");
}

fn main() {
    let sources = Sources::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
    let arena = Arena::new(&sources, &sources, &Options::default());
    println!("| Run | Memory after a tenth | At the end |");
    reloads(&arena);
    games(&arena);
}

fn setup(players: [&str; 2]) -> MatchSetup {
    MatchSetup::new(players.map(|name| name.parse().unwrap()), 1)
}

fn games(arena: &Arena) {
    let mut memory = [0; 2];
    let results =
        Lab::new(arena).run(&Batch::new(setup(["starter", "greedy"]), 100_000), |results, _| {
            if let Some(place) =
                [10_000, 100_000].iter().position(|games| *games == results.games())
            {
                memory[place] = resident_kb();
            }
        });
    assert!(results.unwrap().first_forfeit().is_none());
    report("100,000 games of `starter` against `greedy`", memory);
}

/// Each reload changes one file of the starter: harmlessly, or by cutting it short, or with a fault in it.
fn reloads(arena: &Arena) {
    const FILES: [&str; 6] = [
        "trees/starter.ron",
        "scripts/combat.lua",
        "data/cards/clone.ron",
        "trees/npc.ron",
        "scripts/lib/habits.lua",
        "data/npcs/novice.ron",
    ];
    let mut setup = setup(["starter", "npc:novice"]);
    let mut game = Match::new(arena, &setup).unwrap();
    let mut memory = [0; 2];
    let mut refused = 0;
    let mut faults = 0;
    for reload in 1..=2000 {
        let mut sources = arena.sources().clone();
        let path = FILES[reload % FILES.len()];
        let text = sources.get(path).unwrap().unwrap();
        let edited = match reload % 5 {
            0 | 1 => text[..text.floor_char_boundary(reload * 37 % text.len())].to_owned(),
            2 => text
                .replace("ctx.world", "ctx.bb.nothing")
                .replace("leaf: \"end_turn\"", "lua: \"while true do end\""),
            _ => format!("{text}\n{} {reload}\n", if path.ends_with("lua") { "--" } else { "//" }),
        };
        sources.insert(path, edited);
        refused += usize::from(game.reload(&arena.with_sources(&sources)).is_err());
        for _ in 0..3 {
            match game.step() {
                Step::Over(_) => {
                    setup.seed += 1;
                    game = Match::new(arena, &setup).unwrap();
                }
                Step::Faulted(..) => faults += 1,
                _ => {}
            }
        }
        if let Some(place) = [200, 2000].iter().position(|at| *at == reload) {
            memory[place] = resident_kb();
        }
    }
    assert!(refused > 0 && faults > 0 && setup.seed > 10);
    report(
        &format!("2,000 reloads under running matches, of which {refused} were refused"),
        memory,
    );
}
