//! Holds each script against the worlds that it serves.

use std::collections::{BTreeMap, BTreeSet};

use tickwright_runtime::{Diagnostic, FileKind, Manifest, Project, suggest};
use tickwright_world::data::MOST_ERRORS;

use super::UNWRITTEN;
use super::trees::{Tree, use_the_default};
use crate::Arena;

/// Gives what the default world's compile found, with each script's calls judged by that script's own worlds. Those are
/// the one that it belongs to, or else those of the trees that use it, or else the project's own.
pub(super) fn check(arena: &Arena, manifests: &[Manifest], trees: &[Tree<'_>]) -> Vec<Diagnostic> {
    let mut found = check_leaves(arena, manifests, trees);
    let judged = check_calls(arena, manifests, trees, &mut found);
    found.extend(upheld_diagnostics(arena, manifests, trees, &judged));
    found
}

/// Warns of each leaf that a tree uses and that is not written yet, or belongs to another world.
fn check_leaves(arena: &Arena, manifests: &[Manifest], trees: &[Tree<'_>]) -> Vec<Diagnostic> {
    let project = arena.default_project();
    let names = manifests.iter().map(|manifest| manifest.world.as_str());
    let declared_in: BTreeMap<_, _> = (project.manifest().leaves.iter())
        .filter_map(|leaf| {
            Some((leaf.signature.name.as_str(), leaf.declared_at.as_ref()?.0.as_str()))
        })
        .collect();

    let unwritten = leaves_with(project, UNWRITTEN);
    let mut calls_behind = BTreeMap::new();
    let mut found = Vec::new();
    for tree in trees {
        for leaf in tree.leaves() {
            if let Some(script) = unwritten.get(leaf) {
                let message = format!("the leaf `{leaf}` is not written yet");
                let help = format!("write it in {script}");
                found.push(tree.warning_of_leaf("unwritten-leaf", leaf, message).with_help(help));
            }
            let home = declared_in
                .get(leaf)
                .and_then(|script| Arena::world_of_script(script, names.clone()));
            if let Some((home, world)) = home.zip(tree.document.world())
                && home != world
            {
                let message =
                    format!("`{leaf}` is a leaf of `{home}`, and this tree is for `{world}`");
                let help = format!("if it suits both, move it out of {}", declared_in[leaf]);
                found.push(tree.warning_of_leaf("foreign-leaf", leaf, message).with_help(help));
            } else if home.is_none()
                && let Some(own) = tree.document.world().and_then(|world| known(manifests, world))
            {
                let calls = calls_behind.entry(leaf).or_insert_with(|| project.calls_behind(leaf));
                found.extend(foreign_by_its_calls(tree, leaf, calls, own, manifests));
            }
        }
    }

    found
}

/// Adds to `found` the mistakes in each script's calls of the world. Gives the scripts whose worlds are all known, and
/// whose unknown calls have therefore been judged here.
fn check_calls<'a>(
    arena: &'a Arena,
    manifests: &[Manifest],
    trees: &[Tree<'_>],
    found: &mut Vec<Diagnostic>,
) -> BTreeSet<&'a str> {
    let project = arena.default_project();
    let names = manifests.iter().map(|manifest| manifest.world.as_str());
    // `None` stands for a tree that names no world, and so may be played in any.
    let mut users = BTreeMap::<&str, BTreeSet<Option<&str>>>::new();
    for tree in trees {
        for script in tree.leaves().into_iter().flat_map(|leaf| project.scripts_behind(leaf)) {
            users.entry(script).or_default().insert(tree.world.as_deref());
        }
    }

    let own = arena.own_world().filter(|_| !use_the_default(arena, trees));
    let own = own.as_deref().map(|world| BTreeSet::from([Some(world)]));
    let all: Vec<_> = manifests.iter().collect();
    let mut judged = BTreeSet::new();
    for (script, text) in arena.sources().files(FileKind::Script) {
        let home = Arena::world_of_script(script, names.clone())
            .map(|world| BTreeSet::from([Some(world)]));
        let worlds = home.as_ref().or(users.get(script)).or(own.as_ref()).into_iter().flatten();
        let served: Option<Vec<_>> = worlds.map(|world| known(manifests, (*world)?)).collect();
        let judges = served.as_deref().filter(|served| !served.is_empty()).unwrap_or(&all);
        found.extend(project.misused_calls(script, judges));
        if let (Some(served @ [_, ..]), Ok(text)) = (served.as_deref(), text) {
            judged.insert(script);
            let unknown = project
                .world_calls(script)
                .filter(|(name, _)| !offers(served.iter().copied(), name));
            found.extend(
                unknown
                    .take(MOST_ERRORS)
                    .map(|(name, line)| unknown_call(served, script, text, name, line)),
            );
        }
    }

    judged
}

/// Gives what the default world's compile found, less whatever another world explains.
fn upheld_diagnostics(
    arena: &Arena,
    manifests: &[Manifest],
    trees: &[Tree<'_>],
    judged: &BTreeSet<&str>,
) -> Vec<Diagnostic> {
    let tree_of =
        |diagnostic: &Diagnostic| trees.iter().find(|tree| tree.path == diagnostic.file());
    let names_no_world =
        |diagnostic: &Diagnostic| tree_of(diagnostic).is_some_and(|tree| tree.world.is_none());
    // The compile knew only the default world, and doubted whatever is nearly one of that world's calls.
    let is_overruled = |diagnostic: &Diagnostic| {
        let call = diagnostic.message().rsplit('`').nth(1).unwrap_or_default();
        let is_of_the_project = |manifest: &&Manifest| {
            arena.worlds().of_project().any(|spec| spec.name == manifest.world)
        };
        let is_in_script = FileKind::of(diagnostic.file()) == Some(FileKind::Script);
        match diagnostic.code() {
            _ if tree_of(diagnostic)
                .is_some_and(|tree| tree.world.as_deref() != tree.document.world()) =>
            {
                true
            }
            "wrong-arguments" | "command-in-condition" => is_in_script,
            "unknown-call" if is_in_script => {
                judged.contains(diagnostic.file()) || offers(manifests.iter(), call)
            }
            "unknown-call" => {
                names_no_world(diagnostic)
                    && offers(manifests.iter().filter(is_of_the_project), call)
            }
            _ => false,
        }
    };
    // A tree that names no world may be meant for one that sends the event.
    let is_sent_elsewhere = |diagnostic: &Diagnostic| {
        let event = diagnostic.message().rsplit('`').nth(1).unwrap_or_default();
        diagnostic.code() == "unknown-event"
            && names_no_world(diagnostic)
            && manifests.iter().any(|manifest| manifest.event(event).is_some())
    };
    let stand = |found: &&Diagnostic| !is_overruled(found) && !is_sent_elsewhere(found);
    arena.default_project().diagnostics().iter().filter(stand).cloned().collect()
}

/// A script with no world's name belongs to another world if that has every call of the leaf, and the tree's `own` has not.
fn foreign_by_its_calls(
    tree: &Tree<'_>,
    leaf: &str,
    calls: &BTreeSet<&str>,
    own: &Manifest,
    manifests: &[Manifest],
) -> Option<Diagnostic> {
    let has = |manifest: &Manifest, call: &str| offers([manifest].into_iter(), call);
    let missing = calls.iter().find(|call| !has(own, call))?;
    let home = manifests.iter().find(|other| calls.iter().all(|call| has(other, call)))?;
    let message =
        format!("`{leaf}` is a leaf of `{}`, and this tree is for `{}`", home.world, own.world);
    let help = format!("it calls `{missing}`, which this world does not have");
    Some(tree.warning_of_leaf("foreign-leaf", leaf, message).with_help(help))
}

/// Gives the leaves that still have a mark with which the editor or an import wrote them, each with its script.
pub(super) fn leaves_with<'a>(project: &'a Project, mark: &str) -> BTreeMap<&'a str, &'a str> {
    let mut by_script = BTreeMap::<_, BTreeMap<_, _>>::new();
    for leaf in &project.manifest().leaves {
        if let Some((script, line)) = &leaf.declared_at {
            by_script.entry(script.as_str()).or_default().insert(*line, &*leaf.signature.name);
        }
    }
    let mut unwritten = BTreeMap::new();
    for (script, leaves) in by_script {
        let text = project.sources().get(script).and_then(Result::ok).unwrap_or_default();
        for (line, _) in (1..).zip(text.lines()).filter(|(_, line)| line.contains(mark)) {
            unwritten.extend(leaves.range(..=line).next_back().map(|(_, &leaf)| (leaf, script)));
        }
    }
    unwritten
}

/// A world that declares nothing is one that we have not been told about.
fn known<'a>(manifests: &'a [Manifest], world: &str) -> Option<&'a Manifest> {
    manifests.iter().find(|manifest| manifest.world == world && !manifest.calls.is_empty())
}

fn offers<'a>(manifests: impl Iterator<Item = &'a Manifest>, call: &str) -> bool {
    manifests.flat_map(|manifest| &manifest.calls).any(|known| known.signature.name == call)
}

fn unknown_call(
    served: &[&Manifest],
    script: &str,
    text: &str,
    call: &str,
    line: usize,
) -> Diagnostic {
    let worlds: Vec<_> = served.iter().map(|manifest| format!("`{}`", manifest.world)).collect();
    let message = match &worlds[..] {
        [world] => format!("the world {world} has no query or command `{call}`"),
        _ => format!("the worlds {} have no query or command `{call}`", worlds.join(", ")),
    };
    let line_start: usize =
        text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let start =
        line_start + text[line_start..].find(&format!(":{call}")).map_or(0, |colon| colon + 1);
    let calls = served
        .iter()
        .flat_map(|manifest| &manifest.calls)
        .map(|known| known.signature.name.as_str());
    Diagnostic::warning("unknown-call", script, message)
        .at(text, start..start + call.len())
        .with_help(suggest(call, calls))
}
