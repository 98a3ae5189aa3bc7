//! Finds the mistakes of a version of the project, and what it offers to trees.

use std::collections::BTreeMap;

use tickwright_arena::{Arena, check};
use tickwright_runtime::{Diagnostic, Manifest};
use tickwright_world::OptionValues;

use super::{Checked, CheckedWorld, Problem};
use crate::editor::model::Files;
use crate::project::overlooked;
use crate::text::lua::Surroundings;

#[derive(Default)]
pub(super) struct Checking {
    /// Each world's manifest, as it was when every script last parsed.
    last_good: Vec<Manifest>,
}

impl Checking {
    pub fn check(&mut self, arena: &Arena, files: &Files) -> Checked {
        let mut diagnostics = check(arena).diagnostics;
        let unparsed = diagnostics
            .iter()
            .find(|found| found.code() == "lua-syntax")
            .map(|found| found.file().to_owned());
        let mut manifests = arena.manifests();
        let mut manifest = arena.manifest();
        if unparsed.is_some() {
            for good in &self.last_good {
                let own = manifests.iter_mut().find(|own| own.world == good.world);
                if let Some(own) = own {
                    add_missing(own, good);
                }
                add_missing(&mut manifest, good);
            }
        } else {
            self.last_good.clone_from(&manifests);
        }
        diagnostics.extend(Surroundings::of(arena.sources(), &manifests).lint(&diagnostics));
        diagnostics.extend(overlooked::in_sources(arena.sources()));
        Checked {
            problems: with_nodes(diagnostics, files),
            unparsed,
            manifest,
            playable: arena.worlds().clone(),
            decks: arena.decks(),
            cards: arena.cards(),
            worlds: manifests.into_iter().map(|manifest| checked_world(arena, manifest)).collect(),
        }
    }
}

/// A script that does not parse declares no leaves, and rules that do not parse declare no calls.
fn add_missing(manifest: &mut Manifest, good: &Manifest) {
    for leaf in &good.leaves {
        if manifest.leaf(&leaf.signature.name).is_none() {
            manifest.leaves.push(leaf.clone());
        }
    }
    if manifest.calls.is_empty() {
        manifest.calls.clone_from(&good.calls);
        manifest.records.clone_from(&good.records);
    }
}

fn checked_world(arena: &Arena, manifest: Manifest) -> CheckedWorld {
    let name = &manifest.world;
    let options = arena.worlds().spec(name).into_iter().flat_map(|spec| &spec.options);
    let files = options.filter_map(|option| match &option.values {
        OptionValues::File(folder) => Some((option.name.clone(), arena.names_in(folder))),
        _ => None,
    });
    CheckedWorld {
        decks: arena.decks_in(name),
        habits: arena.habits_in(name).unwrap_or_default().to_vec(),
        files: files.collect(),
        manifest,
    }
}

/// The editor has ids that files on disk may not.
fn with_nodes(diagnostics: Vec<Diagnostic>, files: &Files) -> Vec<Problem> {
    let mut ids = BTreeMap::<_, Vec<_>>::new();
    let problem = |diagnostic: Diagnostic| {
        let file = diagnostic.file().to_owned();
        let of_file = || {
            let nodes = files.document(&file).into_iter().flat_map(|tree| tree.nodes());
            nodes.map(|node| node.id().unwrap_or_default()).collect()
        };
        let id = diagnostic
            .node()
            .and_then(|node| ids.entry(file.clone()).or_insert_with(of_file).get(node).copied());
        Problem { node: id.map(|id| (file.clone(), id.into())), diagnostic, is_of_match: false }
    };
    diagnostics.into_iter().map(problem).collect()
}
