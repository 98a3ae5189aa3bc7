//! The strength, timing and personalities of the starter's NPCs. The figures are in docs/believability.md.
//!
//! `cargo bench -p tickwright-arena --bench npcs` runs every section; add `-- strength` or `-- tells` for one.
//! `GAMES` and `SEED` in the environment change each figure's games, and `PROJECT` the folder.
#![allow(clippy::unwrap_used)]

use tickwright_arena::lab::{Batch, Lab, Pairs};
use tickwright_arena::tells::{Subject, TRAITS, Tells};
use tickwright_arena::{Arena, MatchSetup};
use tickwright_runtime::{Options, Sources};

const NPCS: [&str; 4] = ["aggressive", "annoying", "defensive", "novice"];
const LEVELS: [&str; 3] = ["Easy", "Normal", "Hard"];
/// It buys as `starter` does, and attacks a company only to get past a Defender.
const FACE: &str = "rusher";

fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

fn main() {
    let folder = std::env::var("PROJECT")
        .unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/../..").to_owned());
    let mut sources = Sources::read(folder).unwrap();
    for (npc, level) in NPCS.iter().flat_map(|npc| LEVELS.map(|level| (npc, level))) {
        let text = sources.get(&format!("data/npcs/{npc}.ron")).unwrap().unwrap();
        let own = text.lines().find(|line| line.contains("difficulty:")).unwrap();
        sources.insert(
            &format!("data/npcs/{npc}_{level}.ron"),
            text.replace(own, &format!("difficulty: {level},")),
        );
    }
    let lab = Lab::new(&Arena::new(&sources, &sources, &Options::default()));
    let args: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    for (name, section) in [("strength", strength as fn(&Lab)), ("tells", tells)] {
        if args.is_empty() || args.iter().any(|arg| arg == name) {
            section(&lab);
        }
    }
}

/// With one deck on both sides. The NPCs were tuned on seeds under 100.
fn batch(players: [&str; 2], deck: &str, games: usize, variant: usize) -> Batch {
    let seed = 100 * setting("SEED", 2026) + variant;
    let mut setup = MatchSetup::new(players.map(|name| name.parse().unwrap()), seed as u64);
    setup.decks = [deck; 2].map(|deck| Some(deck.to_owned()));
    Batch::new(setup, games)
}

fn strength(lab: &Lab) {
    let (games, decks) = (setting("GAMES", 1024), lab.arena.decks());
    let row = |title: &str, pairings: &[[String; 2]]| {
        let mut pairs = Pairs::default();
        let each =
            pairings.iter().flat_map(|players| decks.iter().map(move |deck| (players, deck)));
        for (variant, ([a, b], deck)) in each.enumerate() {
            let tally = lab
                .tally(&batch([a, b], deck, games / pairings.len() / decks.len(), variant))
                .unwrap();
            assert_eq!((tally.faults, tally.stalls), (0, 0), "{:?}", tally.first_forfeit);
            pairs.0.iter_mut().zip(tally.pairs.0).for_each(|(sum, count)| *sum += count);
        }
        let [low, high] = pairs.rating().score_interval;
        println!("| {title} | {:.1}% ± {:.1} |", 50.0 * (low + high), 50.0 * (high - low));
    };
    for [weaker, stronger] in LEVELS.array_windows().rev() {
        row(
            &format!("{stronger} against {weaker}"),
            &NPCS.map(|npc| [stronger, weaker].map(|level| format!("npc:{npc}_{level}"))),
        );
    }
    for rival in ["mcts:1000", FACE] {
        row(
            &format!("`npc:aggressive` against `{rival}`"),
            &[["npc:aggressive", rival].map(str::to_owned)],
        );
    }
}

/// Each player against `starter`, half with Clone and half with Reborn on both sides.
fn tells(lab: &Lab) {
    let games = setting("GAMES", 1024);
    let of = |player: &str, deck: &str, variant: usize| -> Tells {
        let subject =
            Subject::Batch(Box::new(batch([player, "starter"], deck, games / 2, variant)));
        lab.tells(&subject, &Tells::JUDGE.parse().unwrap(), |_| {}).unwrap()
    };
    println!(
        "| Player | Deck | Median | Variation | Skew | Autocorrelation | Closeness | Loss a move | Flags |"
    );
    let mut styles = [Vec::new(), Vec::new()];
    for (variant, deck) in ["clone", "reborn"].into_iter().enumerate() {
        for npc in NPCS {
            let tells = of(&format!("npc:{npc}"), deck, variant);
            let (timing, flags) = (tells.timing(), tells.flags());
            let figures =
                timing.measures.map(|measure| format!("{:.2}", measure.value.unwrap())).join(" | ");
            println!(
                "| `{npc}` | {deck} | {:.1} s | {figures} | {:.1} | {} |",
                timing.median,
                100.0 * tells.expertise().loss,
                flags.len()
            );
            flags.iter().for_each(|flag| eprintln!("{}", flag.text));
            styles[variant].push(tells.styles().collect::<Vec<_>>());
        }
    }
    let confusion =
        styles.iter().map(|styles| classify(styles)).fold([[0; 4]; 4], |mut sum, more| {
            sum.as_flattened_mut()
                .iter_mut()
                .zip(more.as_flattened())
                .for_each(|(sum, more)| *sum += more);
            sum
        });
    let (right, all) = (
        (0..4).map(|npc| confusion[npc][npc]).sum::<usize>(),
        confusion.as_flattened().iter().sum::<usize>(),
    );
    println!(
        "Told apart in {:.1}% of {all} unseen games; by NPC and guess: {confusion:?}",
        100.0 * right as f64 / all as f64
    );
}

/// Gaussian naive Bayes, fitted to the first half of each NPC's games and tried on the second.
fn classify(styles: &[Vec<Vec<Option<f64>>>]) -> [[usize; 4]; 4] {
    let fit = |games: &Vec<Vec<Option<f64>>>| -> Vec<(f64, f64)> {
        let of_trait = |place: usize| {
            let values: Vec<_> =
                games[..games.len() / 2].iter().filter_map(|game| game[place]).collect();
            let mean = values.iter().sum::<f64>() / values.len().max(1) as f64;
            (
                mean,
                0.002
                    + values.iter().map(|value| (value - mean).powi(2)).sum::<f64>()
                        / values.len().max(1) as f64,
            )
        };
        (0..TRAITS.len()).map(of_trait).collect()
    };
    let (models, mut confusion): (Vec<_>, _) = (styles.iter().map(fit).collect(), [[0; 4]; 4]);
    for (npc, games) in styles.iter().enumerate() {
        for game in &games[games.len() / 2..] {
            let surprise = |guess: &usize| -> f64 {
                let each = game.iter().zip(&models[*guess]);
                each.filter_map(|(value, (mean, variance))| {
                    Some(((*value)? - mean).powi(2) / variance + variance.ln())
                })
                .sum()
            };
            confusion[npc][(0..4).min_by(|a, b| surprise(a).total_cmp(&surprise(b))).unwrap()] += 1;
        }
    }
    confusion
}
