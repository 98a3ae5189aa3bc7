//! The strength and personalities of the starter's NPCs. The figures are in docs/performance.md.
//!
//! `cargo bench -p tickwright-arena --bench npcs` runs every section; add `-- strength`, `adaptive`, `model`,
//! `character` or `priorities` for one.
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
const EQUAL_HABITS: &str =
    r#"habits: {"take_lethal": 1, "never_help_rival": 1, "keep_good_hand": 1}"#;
/// Each with the trait that it should move.
const PRIORITIES: [(&str, &str); 7] = [
    ("HoldStill", "unspent"),
    ("GainHealth", "healed"),
    ("PlayAttackers", "strongest"),
    ("DamageRival", "face"),
    ("PlayMany", "purchases"),
    ("Draw", "drawn"),
    ("Hinder", "face"),
];

fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

fn main() {
    let folder = std::env::var("PROJECT")
        .unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/../..").to_owned());
    let mut sources = Sources::read(folder).unwrap();
    for npc in NPCS {
        let text = sources.get(&format!("data/npcs/{npc}.ron")).unwrap().unwrap().to_owned();
        let own = text.lines().find(|line| line.contains("difficulty:")).unwrap();
        for level in LEVELS {
            let changed = text.replace(own, &format!("difficulty: {level},"));
            sources.insert(&format!("data/npcs/{npc}_{level}.ron"), changed);
        }
        let (head, _) = text.split_once("habits:").unwrap();
        let equal = format!("{} {EQUAL_HABITS})", head.replace(own, "difficulty: Normal,"));
        sources.insert(&format!("data/npcs/{npc}_equal.ron"), equal);
        let adaptive = text.replace("format: 1,", "format: 2, adaptive: true,");
        sources.insert(&format!("data/npcs/{npc}_adaptive.ron"), adaptive);
    }
    for priority in PRIORITIES.map(|(priority, _)| priority).into_iter().chain([""]) {
        let text =
            format!(r#"Npc(format: 1, tree: "npc", priorities: [{priority}], {EQUAL_HABITS})"#);
        sources.insert(&format!("data/npcs/only{priority}.ron"), text);
    }
    let lab = Lab::new(&Arena::new(&sources, &sources, &Options::default()));
    let args: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let sections = [
        ("strength", strength as fn(&Lab)),
        ("adaptive", adaptive),
        ("model", model),
        ("character", character),
        ("priorities", priorities),
    ];
    for (name, section) in sections {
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

/// Prints the score of the first players of some pairings, over every deck.
fn score(lab: &Lab, title: &str, pairings: &[[String; 2]]) {
    let games = setting("GAMES", 1024);
    let decks = lab.arena.decks();
    let mut pairs = Pairs::default();
    let each = pairings.iter().flat_map(|players| decks.iter().map(move |deck| (players, deck)));
    for (variant, ([a, b], deck)) in each.enumerate() {
        let batch = batch([a, b], deck, games / pairings.len() / decks.len(), variant);
        let tally = lab.tally(&batch).unwrap();
        assert_eq!((tally.faults, tally.stalls), (0, 0), "{:?}", tally.first_forfeit);
        for (sum, count) in pairs.0.iter_mut().zip(tally.pairs.0) {
            *sum += count;
        }
    }
    let [low, high] = pairs.rating().score_interval;
    println!("| {title} | {:.1}% ± {:.1} |", 50.0 * (low + high), 50.0 * (high - low));
}

fn scores_against(lab: &Lab, player: &str, rivals: &[&str]) {
    for &rival in rivals {
        score(lab, &format!("`{player}` against `{rival}`"), &[[player, rival].map(str::to_owned)]);
    }
}

fn strength(lab: &Lab) {
    for [weaker, stronger] in LEVELS.array_windows().rev() {
        let pairings = NPCS.map(|npc| [stronger, weaker].map(|level| format!("npc:{npc}_{level}")));
        score(lab, &format!("{stronger} against {weaker}"), &pairings);
    }
    scores_against(lab, "npc:aggressive", &["mcts:1000", FACE]);
}

fn adaptive(lab: &Lab) {
    scores_against(lab, "npc:aggressive_adaptive", &["npc:novice", "starter", "mcts:1000"]);
}

fn model(lab: &Lab) {
    scores_against(lab, "mcts:500,model=markets", &["mcts:500"]);
}

/// Gives the style of each of an NPC's games against `starter`. Style needs no judge, so that is the quickest there is.
fn styles(lab: &Lab, npc: &str, deck: &str, games: usize) -> Tells {
    let batch = batch([&format!("npc:{npc}"), "starter"], deck, games, 0);
    lab.tells(&Subject::Batch(Box::new(batch)), &"vegas:1".parse().unwrap(), |_| {}).unwrap()
}

/// How often the four are told apart, with difficulty and habits made equal.
fn character(lab: &Lab) {
    let games = setting("GAMES", 1024) / 2;
    for deck in ["clone", "reborn"] {
        let of = |npc| styles(lab, &format!("{npc}_equal"), deck, games).styles().collect();
        let confusion = classify(&NPCS.map(of));
        let right: usize = (0..4).map(|npc| confusion[npc][npc]).sum();
        let all: usize = confusion.as_flattened().iter().sum();
        let share = 100.0 * right as f64 / all as f64;
        println!("With {deck}: {share:.1}% of {all} unseen games; by NPC and guess: {confusion:?}");
    }
}

/// Each priority alone, beside none, with Blue Chip on both sides.
fn priorities(lab: &Lab) {
    let games = setting("GAMES", 1024) / 2;
    let plain = styles(lab, "only", "blue_chip", games).style();
    println!("| Priority | Trait | Without | With | In standard errors |");
    for (priority, name) in PRIORITIES {
        let place = TRAITS.iter().position(|known| known.name == name).unwrap();
        let own = styles(lab, &format!("only{priority}"), "blue_chip", games).style();
        let [(without, one), (with, other)] = [plain[place], own[place]].map(Option::unwrap);
        let errors = (with - without) / (one.hypot(other) / (games as f64).sqrt());
        println!("| `{priority}` | `{name}` | {without:.2} | {with:.2} | {errors:+.0} |");
    }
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
    let models: Vec<_> = styles.iter().map(fit).collect();
    let mut confusion = [[0; 4]; 4];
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
