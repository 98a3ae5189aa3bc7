//! Checks the trees that name a world other than the default.

use std::collections::{BTreeMap, BTreeSet};

use tickwright_runtime::{
    Diagnostic, Document, FileKind, Literal, Manifest, Node, Options, Project, Scope, Sources,
    suggest, tree_name,
};

use crate::Arena;

/// A tree that parses.
pub(super) struct Tree<'a> {
    pub path: &'a str,
    text: &'a str,
    pub document: Document,
    /// The world that it names, or is taken to be for.
    pub world: Option<String>,
}

impl<'a> Tree<'a> {
    pub fn parse(path: &'a str, text: &'a str) -> Option<Self> {
        let document = Document::parse(path, text).ok()?;
        Some(Self { path, text, world: document.world().map(str::to_owned), document })
    }

    /// Gives the name of each leaf that it uses, once.
    pub fn leaves(&self) -> BTreeSet<&str> {
        self.document.nodes().flat_map(leaves_of).collect()
    }

    /// Makes a warning at the first node that uses a leaf.
    pub fn warning_of_leaf(&self, code: &str, leaf: &str, message: String) -> Diagnostic {
        let uses_it = |node| leaves_of(node).any(|used| used == leaf);
        let node = self.document.nodes().position(uses_it).unwrap_or(0);
        self.warning(code, leaf, message).on_node(node)
    }

    /// Whether other trees can depend on it without calling it, through a group's keys or the events that it sends.
    fn reaches_others(&self) -> bool {
        self.text.contains("emit")
            || self.document.keys().iter().any(|key| key.scope == Scope::Group)
    }

    /// Makes a warning at the first place where a name stands in quotes.
    pub fn warning(&self, code: &str, name: &str, message: String) -> Diagnostic {
        let quoted = format!("\"{name}\"");
        let start = self.text.find(&quoted).unwrap_or(0);
        Diagnostic::warning(code, self.path, message).at(self.text, start..start + quoted.len())
    }
}

fn leaves_of(node: &Node) -> impl Iterator<Item = &str> {
    let fields = ["leaf", "list", "score", "utility", "enter", "exit"];
    fields.into_iter().filter_map(|field| match node.field(field)? {
        Literal::Call(call, parts) if call == "Leaf" => parts.values().next()?.as_text(),
        other => other.as_text(),
    })
}

/// Whether any tree names the default world.
pub(super) fn use_the_default(arena: &Arena, trees: &[Tree<'_>]) -> bool {
    trees.iter().any(|tree| tree.document.world() == Some(&arena.worlds().default_world().name))
}

/// Takes each tree that names no world to be for the project's own, unless it plainly suits the default one better.
pub(super) fn settle_worlds(arena: &Arena, manifests: &[Manifest], trees: &mut [Tree<'_>]) {
    let own = arena.own_world().filter(|_| trees.iter().any(|tree| tree.world.is_none()));
    let Some(own) = manifests.iter().find(|manifest| Some(&manifest.world) == own.as_ref()) else {
        return;
    };
    let in_own = Project::compile(arena.sources(), own);
    // Warnings alone are a sign of the default world only in a project that plays there.
    let counts_warnings = use_the_default(arena, trees);
    for tree in trees.iter_mut().filter(|tree| tree.world.is_none()) {
        let faults = |project: &Project| {
            let found = project.diagnostics().iter().filter(|found| found.file() == tree.path);
            let errors = found.clone().filter(|found| found.is_error()).count();
            (errors, if counts_warnings { found.count() } else { 0 })
        };
        if faults(&in_own) <= faults(arena.default_project()) {
            tree.world = Some(own.world.clone());
        }
    }
}

pub(super) fn check(arena: &Arena, manifests: &[Manifest], trees: &[Tree<'_>]) -> Vec<Diagnostic> {
    let mut by_world = BTreeMap::<_, BTreeSet<_>>::new();
    let mut callees = BTreeMap::new();
    let mut found = Vec::new();
    let manifest_of = |world: &str| manifests.iter().find(|manifest| manifest.world == world);
    for tree in trees {
        let called = tree.document.nodes().flat_map(Node::trees).map(tree_name);
        callees.insert(tree_name(tree.path), called.collect());
        if let Some(world) = tree.world.as_deref()
            && world != arena.worlds().default_world().name
        {
            by_world.entry(world).or_default().insert(tree.path);
            if manifest_of(world).is_none() {
                found.push(unknown_world(arena, tree, world));
            }
        }
    }
    let is_for_all = |tree: &&Tree<'_>| tree.world.is_none() && tree.reaches_others();
    let for_all: BTreeSet<_> = trees.iter().filter(is_for_all).map(|tree| tree.path).collect();
    let mut options = Options::default();
    options.warn_of_restarts = arena.options.warn_of_restarts;
    for (world, paths) in by_world {
        let known = manifest_of(world);
        let is_broken = arena.worlds().contains(world) && arena.worlds().playable(world).is_err();
        let blank = Manifest::new(world);
        let needed = needed_by(&(&paths | &for_all), arena.sources(), &callees);
        let project = Project::compile_with(&needed, known.unwrap_or(&blank), &options);
        for diagnostic in project.diagnostics().iter().filter(|found| paths.contains(found.file()))
        {
            // A game that we know nothing of may well have a leaf of the name in Rust.
            match diagnostic.code() {
                "unknown-leaf" if is_broken => {}
                "unknown-leaf" if known.is_none() => found.push(diagnostic.clone().softened()),
                _ => found.push(diagnostic.clone()),
            }
        }
    }
    found
}

fn unknown_world(arena: &Arena, tree: &Tree<'_>, world: &str) -> Diagnostic {
    let message =
        format!("`{world}` is not a built-in world, so its queries and commands are not checked");
    let misspelt =
        suggest(world, arena.worlds().names()).filter(|hint| hint.starts_with("did you mean"));
    let remedy = format!(
        "write its rules in worlds/{world}/world.lua, attach to that game, or save its manifest as {}{world}.ron",
        Arena::WORLDS_FOLDER
    );
    tree.warning("unknown-world", world, message).with_help(misspelt.unwrap_or(remedy))
}

/// Leaves out the trees that some do not call, so that a large one is not compiled again for every world.
fn needed_by(
    paths: &BTreeSet<&str>,
    sources: &Sources,
    callees: &BTreeMap<String, Vec<String>>,
) -> Sources {
    let mut needed = BTreeSet::new();
    let mut waiting: Vec<_> = paths.iter().map(|path| tree_name(path)).collect();
    while let Some(name) = waiting.pop() {
        // What is suggested for a name that is not known depends on all the others.
        let Some(called) = callees.get(&name) else { return sources.clone() };
        if needed.insert(name) {
            waiting.extend_from_slice(called);
        }
    }
    let mut fewer = sources.clone();
    for (path, _) in sources.files(FileKind::Tree) {
        if !needed.contains(&tree_name(path)) {
            fewer.remove(path);
        }
    }
    fewer
}
