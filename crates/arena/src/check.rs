//! Checks a whole project, each tree against the world that it names.

use std::collections::{BTreeMap, BTreeSet};

use tickwright_runtime::{
    Diagnostic, Document, FileKind, Manifest, Project, Sources, suggest, tree_name,
};

use crate::data::File;
use crate::scenario::{self};
use crate::staging::Scenario;
use crate::yard::Map;
use crate::{Arena, Error, WORLDS, WorldInfo};

/// The result of [`check`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Checked {
    /// Every error and warning, by file and line.
    pub diagnostics: Vec<Diagnostic>,
    /// The path of each tree that parses, and how many nodes are written in it.
    pub trees: Vec<(String, usize)>,
}

/// Trees that name no world are checked against the default one. Those that name one that is not built in, and
/// has no manifest under `data/worlds/`, are checked for all that does not depend on it.
pub fn check(arena: &Arena) -> Checked {
    let (sources, outside) = (arena.sources(), Vec::from_iter(arena.outside_worlds().flatten()));
    let outside = |world: &str| outside.iter().find(|manifest| manifest.world == world);
    // A script may serve any world, and is compiled for the default one.
    let all = arena.manifest();
    let is_elsewhere = |found: &&Diagnostic| {
        found.code() == "unknown-call"
            && FileKind::of(found.file()) == Some(FileKind::Script)
            && all
                .calls
                .iter()
                .any(|call| found.message().ends_with(&format!("`{}`", call.signature.name)))
    };
    let diagnostics = arena.diagnostics().filter(|found| !is_elsewhere(found)).cloned().collect();
    let mut checked = Checked { diagnostics, trees: Vec::new() };
    let (mut by_world, mut callees) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeMap::new());
    for (path, text) in sources.files(FileKind::Tree) {
        let Some((text, document)) =
            text.ok().and_then(|text| Some((text, Document::parse(path, text).ok()?)))
        else {
            continue;
        };
        checked.trees.push((path.to_owned(), document.nodes().count()));
        callees.insert(
            tree_name(path),
            document.nodes().filter_map(|node| node.text("tree")).map(tree_name).collect(),
        );
        let Some(world) = document.world().filter(|world| *world != WORLDS[0]) else { continue };
        by_world.entry(world.to_owned()).or_default().insert(path);
        if !WORLDS.contains(&world) && outside(world).is_none() {
            let start = text.find(&format!("\"{world}\"")).unwrap_or(0);
            let message = format!(
                "`{world}` is not a built-in world, so its queries and commands are not checked"
            );
            let warning = Diagnostic::warning("unknown-world", path, message)
                .at(text, start..start + world.len() + 2);
            let misspelt = suggest(world, WORLDS.iter().copied())
                .filter(|hint| hint.starts_with("did you mean"));
            let remedy = format!(
                "attach to that game, or save its manifest as {}{world}.ron",
                Arena::WORLDS_FOLDER
            );
            checked.diagnostics.push(warning.with_help(misspelt.unwrap_or(remedy)));
        }
    }
    checked.diagnostics.extend(arena.check_npcs().into_iter().chain(maps(arena)));
    checked.diagnostics.extend(arena.models().errors().map(|(_, error)| error.clone()));
    checked.diagnostics.extend(arena.outside_worlds().filter_map(Result::err));
    checked
        .diagnostics
        .extend(arena.habits().err().into_iter().flat_map(|errors| errors.diagnostics()).cloned());
    for path in scenario::paths(sources) {
        if let Err(Error::Files(errors)) =
            Scenario::read(sources, path).and_then(|(scenario, file)| scenario.stage(arena, &file))
        {
            checked.diagnostics.extend_from_slice(errors.diagnostics());
        }
    }
    for (world, paths) in by_world {
        let known = WorldInfo::of(&world)
            .map(|world| (world.api)().manifest().clone())
            .or(outside(&world).cloned());
        let manifest = known.clone().unwrap_or_else(|| Manifest::new(&world));
        let project = Project::compile(&needed_by(&paths, sources, &callees), &manifest);
        let ours =
            project.diagnostics().iter().filter(|found| paths.contains(&found.file())).cloned();
        // Another game may well have a leaf of the name in Rust.
        let is_doubtful = |found: &Diagnostic| known.is_none() && found.code() == "unknown-leaf";
        checked
            .diagnostics
            .extend(ours.map(|found| if is_doubtful(&found) { found.softened() } else { found }));
    }
    checked
        .diagnostics
        .sort_by(|a, b| (a.file(), a.line(), a.column()).cmp(&(b.file(), b.line(), b.column())));
    checked.diagnostics.dedup();
    checked
}

/// Without the trees that some do not call, so that a large one is not compiled again for every world.
fn needed_by(
    paths: &BTreeSet<&str>,
    sources: &Sources,
    callees: &BTreeMap<String, Vec<String>>,
) -> Sources {
    let (mut needed, mut waiting) =
        (BTreeSet::new(), Vec::from_iter(paths.iter().map(|path| tree_name(path))));
    while let Some(name) = waiting.pop() {
        match callees.get(&name) {
            // What is suggested for a name that is not known depends on all the others.
            None => return sources.clone(),
            Some(called) if needed.insert(name) => waiting.extend_from_slice(called),
            Some(_) => {}
        }
    }
    let mut fewer = sources.clone();
    let unneeded =
        sources.files(FileKind::Tree).filter(|(path, _)| !needed.contains(&tree_name(path)));
    unneeded.for_each(|(path, _)| fewer.remove(path));
    fewer
}

/// What is wrong in the project's own maps.
fn maps(arena: &Arena) -> impl Iterator<Item = Diagnostic> {
    File::by_name(arena.sources(), "maps").into_values().filter_map(|file| {
        Map::read(&file).map_or_else(Some, |map| {
            let missing = map.trees().find(|tree| arena.tree_file(tree).is_none())?;
            Some(
                file.error(
                    missing,
                    Error::unknown("tree", missing, arena.tree_names()).to_string(),
                ),
            )
        })
    })
}
