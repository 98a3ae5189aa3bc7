//! Says when a game takes a deck, an NPC, a map or a model from the starter, because the project has none of that name.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use tickwright_arena::learning::Model;
use tickwright_arena::npc::Npc;
use tickwright_arena::{Arena, MatchSetup, PlayerSpec, WORLDS, yard};
use tickwright_runtime::{FileKind, Sources, tree_name};

use super::context::remark;
use crate::data_files;
use crate::project::STARTER;

/// Says so of everything that a match uses, once in a run.
pub fn note(arena: &Arena, setup: &MatchSetup) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    for lacking in lacking(arena, setup) {
        if SAID.lock().unwrap_or_else(PoisonError::into_inner).insert(lacking.clone()) {
            remark!("note: the project has no {lacking}, so the starter's stands in");
        }
    }
}

/// Each such as "deck `clone`".
fn lacking(arena: &Arena, setup: &MatchSetup) -> Vec<String> {
    let project = arena.sources();
    let mut lacking = Vec::new();
    let mut look_for = |what: &str, folder: &str, name: &str| {
        if data_files::find(project, folder, name).is_none()
            && data_files::find(&STARTER, folder, name).is_some()
        {
            lacking.push(format!("{what} `{name}`"));
        }
    };
    if setup.is_real_time() {
        look_for("map", yard::FOLDER, setup.map.as_deref().unwrap_or("village"));
    }
    let mut trees = Vec::new();
    for (player, deck) in setup.players.iter().zip(&setup.decks) {
        match player {
            PlayerSpec::Npc(name) => {
                look_for("NPC", Npc::FOLDER, name);
                trees.extend(arena.tree_of(player).map(|tree| tree_name(&tree)));
            }
            PlayerSpec::Learned(name) => look_for("model", Model::FOLDER, name),
            _ => {}
        }
        // An NPC picks among its own decks.
        if setup.world == WORLDS[0] && (deck.is_some() || !matches!(player, PlayerSpec::Npc(_))) {
            look_for("deck", "data/decks/", deck.as_deref().unwrap_or("clone"));
        }
    }
    let has = |sources: &Sources, tree: &str| {
        sources.files(FileKind::Tree).any(|(path, _)| tree_name(path) == tree)
    };
    trees.retain(|tree| !has(project, tree) && has(&STARTER, tree));
    lacking.extend(trees.iter().map(|tree| format!("tree `{tree}`")));
    lacking
}
