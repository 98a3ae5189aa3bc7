//! The balance and speed of Fantasy Markets. The figures are in docs/performance.md.
//!
//! `cargo bench -p tickwright-arena --bench markets` runs both sections; add `-- balance` or `-- speed` for one.
//! `PLAYER`, `GAMES` (for each pairing) and `SEED` in the environment change how balance is measured.
#![allow(clippy::unwrap_used)]

mod counting;

use counting::{counted, instructions};
use std::time::Instant;

use tickwright_arena::lab::{Batch, Lab, Tally};
use tickwright_arena::{Arena, Match, MatchSetup, PlayerSpec, Step};
use tickwright_runtime::{Options, Sources};

/// The decks were tuned on seeds under 100.
const UNSEEN_SEED: u64 = 2026;

fn main() {
    let args: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    if let Some(case) = counting::case() {
        return println!("{}", run(&case));
    }
    for (name, section) in [("balance", balance as fn()), ("speed", speed)] {
        if args.is_empty() || args.iter().any(|arg| arg == name) {
            section();
        }
    }
}

fn setting<T: std::str::FromStr>(name: &str, default: T) -> T {
    std::env::var(name).ok().and_then(|text| text.parse().ok()).unwrap_or(default)
}

/// The starter, with two more trees that differ from `starter` only in how they borrow.
fn arena() -> Arena {
    let starter = Sources::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
    let mut sources = starter.clone();
    let tree = starter.get("trees/starter.ron").unwrap().unwrap();
    let loans = tree.lines().find(|line| line.contains("shared/loans")).unwrap();
    let invest = tree.lines().find(|line| line.contains("\"Invest\"")).unwrap();
    let without_loans = tree.replace(loans, "");
    sources.insert(
        "trees/always.ron",
        without_loans.replace(
            invest,
            &format!(r#"Action(leaf: "borrow", args: {{"amount": 3000}}), {invest}"#),
        ),
    );
    sources.insert("trees/never.ron", without_loans);
    Arena::new(&sources, &starter, &Options::default())
}

fn setup(players: [&str; 2], decks: [&String; 2], seed: u64) -> MatchSetup {
    let mut setup = MatchSetup::new(players.map(|name| name.parse::<PlayerSpec>().unwrap()), seed);
    setup.decks = decks.map(|deck| Some(deck.clone()));
    setup
}

fn balance() {
    let arena = arena();
    let player = setting("PLAYER", "starter".to_owned());
    let games = setting("GAMES", 1000);
    let decks = arena.decks();
    let mut seed = setting("SEED", UNSEEN_SEED) * 1000;
    let mut play = |players: [&str; 2], decks: [&String; 2]| -> Tally {
        seed += 1;
        let tally =
            Lab::new(&arena).tally(&Batch::new(setup(players, decks, seed), games)).unwrap();
        assert_eq!((tally.faults, tally.stalls), (0, 0), "{:?}", tally.first_forfeit);
        tally
    };
    let mut scores = vec![vec![0.0; decks.len()]; decks.len()];
    let mut first_seat = 0;
    let mut played = 0;
    for (a, b) in (0..decks.len()).flat_map(|a| (a..decks.len()).map(move |b| (a, b))) {
        let tally = play([&player, &player], [&decks[a], &decks[b]]);
        scores[b][a] = 100.0 - 100.0 * tally.score();
        scores[a][b] = 100.0 * tally.score();
        first_seat += tally.first_seat_wins;
        played += tally.games;
    }
    println!(
        "`{player}` in both seats, {played} games: the first seat wins {:.1}%",
        100.0 * first_seat as f64 / played as f64
    );
    println!(
        "| Deck | {} | The field | Against never borrowing | Against always |",
        decks.join(" | ")
    );
    for (place, (deck, row)) in decks.iter().zip(scores).enumerate() {
        let field = (row.iter().sum::<f64>() - row[place]) / (decks.len() - 1) as f64;
        let loans =
            ["never", "always"].map(|rival| 100.0 * play(["starter", rival], [deck, deck]).score());
        let cells: Vec<_> = row
            .into_iter()
            .chain([field])
            .chain(loans)
            .map(|score| format!("{score:.1}%"))
            .collect();
        println!("| {deck} | {} |", cells.join(" | "));
    }
}

/// Plays every pairing of decks, and gives the number of moves or games.
fn run(case: &str) -> usize {
    let arena = arena();
    let decks = arena.decks();
    let pairings = decks.iter().flat_map(|a| decks.iter().map(move |b| [a, b])).zip(0..);
    let each = pairings.map(|(decks, seed)| {
        let mut game = Match::new(&arena, &setup(["starter"; 2], decks, seed)).unwrap();
        match case {
            "playouts" => counted(&mut || game.random_playouts(2000, seed)),
            _ => counted(&mut || {
                std::iter::repeat_with(|| game.step())
                    .find(|step| matches!(step, Step::Over(_)))
                    .map_or(0, |_| 1)
            }),
        }
    });
    each.sum()
}

fn speed() {
    for (what, case) in
        [("a move of a random playout", "playouts"), ("a game between two starter trees", "games")]
    {
        println!(
            "Instructions for {what}: {}",
            instructions(case).map_or("needs valgrind".to_owned(), |count| format!("{count:.0}"))
        );
    }
    let arena = arena();
    let start = Instant::now();
    let moves = run("playouts");
    println!("Random moves a second: {:.0}", moves as f64 / start.elapsed().as_secs_f64());
    for players in [["starter"; 2], ["greedy"; 2]] {
        let decks = arena.decks();
        let batch = Batch::new(setup(players, [&decks[0], &decks[1]], 1), 1000);
        let mut lab = Lab::new(&arena);
        lab.jobs = 1;
        let start = Instant::now();
        lab.tally(&batch).unwrap();
        println!(
            "Games a second on one thread, loading included, {}: {:.0}",
            players[0],
            1000.0 / start.elapsed().as_secs_f64()
        );
    }
}
