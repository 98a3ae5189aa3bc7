//! Matches recorded by release 0.1.0, which every later release must play in the same way.
//!
//! The files in `tests/replays` are never recorded again. If one stops verifying, a change has altered how released
//! projects play, and it is the change that must be mended.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use tickwright_arena::WORLDS;
use tickwright_arena::replay::{Recorder, Replay};

fn pinned(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)).unwrap()
}

#[test]
fn a_released_replay_of_every_world_verifies() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/replays");
    let mut names = vec!["formats/game.replay".to_owned()];
    for entry in folder.read_dir().unwrap() {
        names.push(format!("replays/{}", entry.unwrap().file_name().display()));
    }
    let mut worlds = BTreeSet::new();
    for name in names {
        let replay = Replay::parse(pinned(&name).as_bytes()).unwrap();
        assert_eq!(replay.other_release(), Some("0.1.0"), "{name}");
        if let Err(mismatch) = Recorder::verify(&replay) {
            panic!("{name}: {mismatch}");
        }
        worlds.insert(replay.setup().world.clone());
    }
    assert_eq!(worlds, WORLDS.iter().map(|world| (*world).to_owned()).collect());
}

#[test]
fn a_released_replay_that_plays_differently_does_not_verify() {
    for (name, seed) in [("markets", 3), ("pig", 2), ("yard-escape", 11)] {
        let text = pinned(&format!("replays/{name}.replay"));
        let altered = text.replacen(&format!("\"seed\":{seed}"), "\"seed\":999", 1);
        let replay = Replay::parse(altered.as_bytes()).unwrap();
        let mismatch = Recorder::verify(&replay).err().unwrap_or_else(|| panic!("{name}"));
        assert!(mismatch.what.contains("playing it again gives"), "{name}: {mismatch}");
    }
}
