//! Worlds that are written in Lua.

mod agreement;
mod checking;
mod mistakes;
mod playing;
mod reloading;

use tickwright_arena::replay::{Recorder, Replay};
use tickwright_arena::*;
use tickwright_runtime::{Diagnostic, Options, Sources};

const NIM: &str = include_str!("worlds/nim.lua");
const PIG: &str = include_str!("worlds/pig.lua");
const GUESS: &str = include_str!("worlds/guess.lua");
const CHASE: &str = include_str!("worlds/chase.lua");

const RULES: &str = "worlds/own/world.lua";

/// A project with the world `own`, and a tree for each root: `a`, `b` and so on.
fn project(rules: &str, roots: &[&str]) -> Arena {
    let mut sources = Sources::new();
    sources.insert(RULES, rules);
    for (name, root) in ('a'..).zip(roots) {
        let keys = if root.contains("kept") { r#"{"kept": Any()}"# } else { "{}" };
        let tree = format!(r#"Tree(format: 1, world: "own", blackboard: {keys}, root: {root})"#);
        sources.insert(&format!("trees/{name}.ron"), tree);
    }
    Arena::new(&sources, &Sources::new(), &Options::default())
}

/// Fails if there is nothing to replace.
#[track_caller]
fn edited(rules: &str, from: &str, to: &str) -> String {
    assert!(rules.contains(from), "{from}");
    rules.replacen(from, to, 1)
}

/// Adds fields to a world, all on the line of its `format`.
fn with_fields(rules: &str, fields: &str) -> String {
    edited(rules, "format = 1,", &format!("format = 1, {fields},"))
}

fn seated(players: &str) -> MatchSetup {
    MatchSetup::of("own", players.split(' ').map(|name| name.parse().unwrap()).collect(), 1)
}

fn play_out(recorder: &mut Recorder) -> Step {
    loop {
        match recorder.step() {
            Step::Moved(_) | Step::Thinking => {}
            last => return last,
        }
    }
}

fn printed(recorder: &Recorder) -> Vec<String> {
    let details = recorder.replay().moments().iter().filter_map(|moment| moment.detail.as_ref());
    details.flat_map(|detail| &detail.log).map(|line| line.text.clone()).collect()
}

/// Writes it, reads it back with no project, and plays it again.
#[track_caller]
fn assert_verifies(recorder: &Recorder) {
    let replay = Replay::parse(recorder.replay().to_text().unwrap().as_bytes()).unwrap();
    assert_eq!(Recorder::verify(&replay).unwrap().game().hash(), recorder.game().hash());
}

/// `line_with` is some text on the line that it must point at.
#[track_caller]
fn assert_at(found: &Diagnostic, rules: &str, line_with: &str, part: &str) {
    let line = rules.lines().position(|line| line.contains(line_with)).unwrap() + 1;
    assert_eq!((found.file(), found.line()), (RULES, Some(line)), "{found}");
    assert!(found.to_string().contains(part), "{found}");
}
