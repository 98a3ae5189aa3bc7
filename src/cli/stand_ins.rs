//! Says when a game takes a deck, an NPC, a map or a model from the starter, because the project has none of that name.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use tickwright_arena::learning::Model;
use tickwright_arena::npc::Npc;
use tickwright_arena::{Arena, MatchSetup, PlayerSpec};
use tickwright_runtime::{FileKind, Sources, tree_name};
use tickwright_world::OptionValues;

use super::context::remark;
use crate::project::FALLBACK;
use crate::project::data_files;

/// Says so of everything that a match uses, once in a run.
pub fn note(arena: &Arena, setup: &MatchSetup) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    for lacking in lacking(arena, setup) {
        if SAID.lock().unwrap_or_else(PoisonError::into_inner).insert(lacking.clone()) {
            remark!("note: the project has no {lacking}, so the starter's stands in");
        }
    }
}

/// Names what a match needs and the project lacks, such as "deck `clone`".
fn lacking(arena: &Arena, setup: &MatchSetup) -> Vec<String> {
    let project = arena.sources();
    let starter = &arena.worlds().added_to(&FALLBACK);
    let Ok(spec) = arena.worlds().spec(&setup.world) else { return Vec::new() };
    let mut lacking = Vec::new();
    let mut look_for = |what: &str, folder: &str, name: &str| {
        if data_files::find(project, folder, name).is_none()
            && data_files::find(starter, folder, name).is_some()
        {
            lacking.push(format!("{what} `{name}`"));
        }
    };
    for option in &spec.options {
        if let OptionValues::File(folder) = &option.values {
            look_for(
                &option.name,
                &format!("data/{folder}/"),
                setup.option(&option.name).unwrap_or(&option.default),
            );
        }
    }
    let mut trees = Vec::new();
    for (seat, player) in setup.all_players().enumerate() {
        match player {
            PlayerSpec::Npc(name) => {
                look_for("NPC", Npc::FOLDER, name);
                trees.extend(arena.tree_of(player).map(|tree| tree_name(&tree)));
            }
            PlayerSpec::Learned(name) => look_for("model", Model::FOLDER, name),
            _ => {}
        }
        // An NPC picks among its own decks.
        if let Some(decks) = &spec.decks
            && (setup.deck(seat).is_some() || !matches!(player, PlayerSpec::Npc(_)))
        {
            look_for(
                "deck",
                &format!("data/{}/", decks.folder),
                setup.deck(seat).unwrap_or(&decks.default),
            );
        }
    }
    let has = |sources: &Sources, tree: &str| {
        sources.files(FileKind::Tree).any(|(path, _)| tree_name(path) == tree)
    };
    trees.retain(|tree| !has(project, tree) && has(starter, tree));
    lacking.extend(trees.iter().map(|tree| format!("tree `{tree}`")));
    lacking
}
