//! Checks a whole project, each tree and script against its own world.

mod scripts;
mod trees;

use tickwright_runtime::{Diagnostic, FileKind, Manifest};
use tickwright_world::Error;

use crate::Arena;
use crate::scenario_file::{Answers, Scenario, paths};
use trees::Tree;

/// The words by which [`check`] knows that a leaf's body is a stand-in, wherever they stand in it.
pub const UNWRITTEN: &str = "is not written yet";
/// What the fault of a leaf begins with, as an import writes it.
#[doc(hidden)]
pub const IMPORTED: &str = "the imported leaf";

/// Names the leaves that an import declared, and that still only fault.
#[doc(hidden)]
pub fn unwritten_imports(
    project: &tickwright_runtime::Project,
) -> std::collections::BTreeSet<&str> {
    scripts::leaves_with(project, &format!("error(\"{IMPORTED} `")).into_keys().collect()
}

/// The result of [`check`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Checked {
    /// Every error and warning, by file and line.
    pub diagnostics: Vec<Diagnostic>,
    /// The path of each tree that parses, and how many nodes are written in it.
    pub trees: Vec<(String, usize)>,
}

/// Finds every mistake in a project that does not need a tree to be run. It plays a few quick games of each world that
/// is written in Lua.
///
/// A tree that names no world is checked against the project's [own](Arena::own_world), or else the default one. One
/// whose world the arena lacks, and that has no manifest under `data/worlds/`, is checked for all that does not depend on
/// the world.
pub fn check(arena: &Arena) -> Checked {
    let manifests = arena.declared();
    let parsed = arena
        .sources()
        .files(FileKind::Tree)
        .filter_map(|(path, text)| Tree::parse(path, text.ok()?));
    let mut trees: Vec<_> = parsed.collect();
    trees::settle_worlds(arena, &manifests, &mut trees);

    let mut found = scripts::check(arena, &manifests, &trees);
    found.extend(trees::check(arena, &manifests, &trees));
    found.extend(arena.outside_worlds().filter_map(Result::err));
    found.extend(arena.check_npcs());
    found.extend(arena.models().errors().map(|(_, error)| error.clone()));
    for spec in arena.worlds().specs() {
        let world = &spec.name;
        match arena.rules(world).map(|rules| rules.diagnostics(arena.data())) {
            Ok(own) if own.is_empty() => {
                let with_decks = arena.try_decks(spec).into_iter().flat_map(in_files);
                found
                    .extend(with_decks.filter(|error| arena.sources().get(error.file()).is_some()));
            }
            Ok(own) => found.extend(own),
            Err(error) => found.extend(in_files(error)),
        }
        found.extend(arena.habits_in(world).err().into_iter().flat_map(in_files));
    }
    for path in paths(arena.sources()) {
        found.extend(check_scenario(arena, &manifests, path).err().into_iter().flat_map(in_files));
    }
    found.sort_by(|a, b| (a.file(), a.line(), a.column()).cmp(&(b.file(), b.line(), b.column())));
    found.dedup();
    let sizes = trees.iter().map(|tree| (tree.path.to_owned(), tree.document.nodes().count()));
    Checked { diagnostics: found, trees: sizes.collect() }
}

/// Sets a scenario up, and checks its answers if its world is known. Otherwise they are checked when it is played.
fn check_scenario(arena: &Arena, manifests: &[Manifest], path: &str) -> Result<(), Error> {
    let (scenario, file) = Scenario::read(arena.sources(), path)?;
    let setup = arena.setup_of(&scenario, &file)?;
    let is_known = manifests.iter().any(|it| it.world == setup.world && !it.calls.is_empty());
    if scenario.deals_in_calls() && is_known {
        let compiled = arena.compiled_for(&setup.world, Some(&scenario))?;
        let has_game = arena.worlds().contains(&setup.world);
        Answers::of(&scenario, compiled.project.manifest(), has_game, &file)?;
    }
    Ok(())
}

fn in_files(error: Error) -> Vec<Diagnostic> {
    match error {
        Error::Files(errors) => errors.diagnostics().to_vec(),
        _ => Vec::new(),
    }
}
