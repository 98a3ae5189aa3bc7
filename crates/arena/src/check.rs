//! Checks a whole project, each tree against the world that it names.

use std::collections::BTreeMap;

use tickwright_runtime::{Diagnostic, Document, FileKind, Manifest, Project, suggest};

use crate::scenario::{self, Scenario};
use crate::{Arena, Error, WORLDS};

/// The result of [`check`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Checked {
    /// Every error and warning, by file and line.
    pub diagnostics: Vec<Diagnostic>,
    /// The path of each tree that parses, and how many nodes are written in it.
    pub trees: Vec<(String, usize)>,
}

/// Trees that name no world are checked against `arena`'s. Those that name one that is not built in
/// are checked for all that does not depend on it.
pub fn check(arena: &Arena) -> Checked {
    let sources = arena.project().sources();
    let mut checked =
        Checked { diagnostics: arena.diagnostics().cloned().collect(), trees: Vec::new() };
    let mut by_world = BTreeMap::<_, Vec<_>>::new();
    for (path, text) in sources.files(FileKind::Tree) {
        let Some((text, document)) =
            text.ok().and_then(|text| Some((text, Document::parse(path, text).ok()?)))
        else {
            continue;
        };
        checked.trees.push((path.to_owned(), document.nodes().count()));
        let Some(world) = document.world().filter(|world| !WORLDS.contains(world)) else {
            continue;
        };
        let start = text.find(&format!("\"{world}\"")).unwrap_or(0);
        let message = format!(
            "`{world}` is not a built-in world, so its queries and commands are not checked"
        );
        let warning = Diagnostic::warning("unknown-world", path, message)
            .at(text, start..start + world.len() + 2);
        checked.diagnostics.push(warning.with_help(suggest(world, WORLDS.iter().copied())));
        by_world.entry(world.to_owned()).or_default().push(path);
    }
    for path in scenario::paths(sources).filter(|_| arena.dealer.is_ok()) {
        if let Err(Error::Files(errors)) =
            Scenario::read(sources, path).and_then(|(scenario, file)| scenario.stage(arena, &file))
        {
            checked.diagnostics.extend_from_slice(errors.diagnostics());
        }
    }
    for (world, paths) in by_world {
        let project = Project::compile(sources, &Manifest::new(&world));
        let ours =
            project.diagnostics().iter().filter(|found| paths.contains(&found.file())).cloned();
        // That game may well have a leaf of the name in Rust.
        checked.diagnostics.extend(
            ours.map(|found| if found.code() == "unknown-leaf" { found.softened() } else { found }),
        );
    }
    checked
        .diagnostics
        .sort_by(|a, b| (a.file(), a.line(), a.column()).cmp(&(b.file(), b.line(), b.column())));
    checked.diagnostics.dedup();
    checked
}
