//! A tree and its subtrees as BehaviorTree.CPP 4's XML, with the node model that Groot2 needs.
//!
//! How a value must be handed over there depends on everything else that is done with its key. So every tree is written
//! three times. The first finds the keys' types, which decide what Lua can become a script. The second finds the rest of
//! the [`Facts`], and the third is kept.

mod built_in;
mod keys;
mod markup;
mod names;
mod own_nodes;
mod script;
mod subtrees;

use std::collections::{BTreeMap, BTreeSet};

use tickwright_runtime::{
    Diagnostic, Document, FileKind, Key, Manifest, Node, Scope, Sources, tree_name,
};

use super::xml::Element;
use keys::Facts;
use markup::{element, leaf};
use names::Names;

/// Stands on the third line of an export, so that a later one knows that it may replace the file.
pub const EXPORT_MARK: &str =
    "<!-- Exported by Tickwright. The next export replaces this file. -->";

/// Gives the XML, and warnings of what differs there. `found` is what is wrong with the project.
pub fn export(
    path: &str,
    sources: &Sources,
    manifest: &Manifest,
    found: &[Diagnostic],
) -> (String, Vec<String>) {
    let (trees, mut warnings) = reachable_trees(path, sources);
    let paths: BTreeSet<_> = trees.iter().map(|tree| tree.path).collect();
    for error in found.iter().filter(|found| found.is_error() && paths.contains(found.file())) {
        // What we lack is the user's to supply there.
        if !matches!(error.code(), "unknown-leaf" | "unknown-kind" | "unknown-tree") {
            let file = error.file();
            warnings.push(format!("{file}: this error may stop it there too: {}", error.message()));
        }
    }
    let names = Names::of(&trees);
    let write = |known: &Facts| {
        let mut writer = Writer::new(&trees, &names, manifest, known);
        let root = writer.root();
        (root, writer.learnt, writer.warnings)
    };
    let (_, types, _) = write(&Facts::default());
    let (_, facts, _) = write(&types);
    let (root, _, differences) = write(&facts);
    let mut seen = BTreeSet::new();
    warnings.extend(differences.into_iter().filter(|warning| seen.insert(warning.clone())));
    (markup::document(&root, EXPORT_MARK), warnings)
}

/// One of the trees that are exported. The main one is the first.
struct Tree<'a> {
    name: String,
    path: &'a str,
    document: Document,
    keys: BTreeMap<String, Key>,
}

/// Gives a tree and all that it calls, and warnings of those that cannot be had.
fn reachable_trees<'a>(main: &str, sources: &'a Sources) -> (Vec<Tree<'a>>, Vec<String>) {
    let files: BTreeMap<_, _> =
        sources.files(FileKind::Tree).map(|(path, text)| (tree_name(path), (path, text))).collect();
    let mut trees = Vec::new();
    let mut warnings = Vec::new();
    let mut seen = BTreeSet::new();
    let mut waiting = vec![tree_name(main)];
    while let Some(name) = waiting.pop() {
        if !seen.insert(name.clone()) {
            continue;
        }
        let parsed = files
            .get(&name)
            .and_then(|&(path, text)| Some((path, Document::parse(path, text.ok()?).ok()?)));
        let Some((path, document)) = parsed else {
            warnings.push(format!(
                "the subtree `{name}` is missing or does not parse, so the export does not load"
            ));
            continue;
        };
        let mut enabled = Vec::from_iter(&document.root);
        while let Some(node) = enabled.pop() {
            if !node.is_disabled() {
                waiting.extend(node.trees().map(tree_name));
                enabled.extend(node.children());
            }
        }
        let keys = document.keys().into_iter().map(|key| (key.name.clone(), key)).collect();
        trees.push(Tree { name, path, document, keys });
    }
    (trees, warnings)
}

struct Writer<'a> {
    trees: &'a [Tree<'a>],
    names: &'a Names,
    manifest: &'a Manifest,
    /// What the writing before this one found.
    known: &'a Facts,
    /// What this writing has found so far.
    learnt: Facts,
    /// The place of the tree that is being written.
    tree: usize,
    /// The names that its `SubTree` nodes have so far.
    call_names: BTreeMap<String, usize>,
    /// How many keys have been added to hand values over.
    made_up: usize,
    models: BTreeMap<String, Element>,
    warnings: Vec<String>,
}

impl<'a> Writer<'a> {
    fn new(
        trees: &'a [Tree<'a>],
        names: &'a Names,
        manifest: &'a Manifest,
        known: &'a Facts,
    ) -> Self {
        Self {
            trees,
            names,
            manifest,
            known,
            learnt: Facts::default(),
            tree: 0,
            call_names: BTreeMap::new(),
            made_up: 0,
            models: BTreeMap::new(),
            warnings: Vec::new(),
        }
    }

    fn warn(&mut self, message: impl AsRef<str>) {
        self.warnings.push(format!("{}: {}", self.trees[self.tree].path, message.as_ref()));
    }

    fn root(&mut self) -> Element {
        let mut children: Vec<_> = (0..self.trees.len()).map(|tree| self.tree(tree)).collect();
        let models = std::mem::take(&mut self.models).into_values().collect();
        children.push(element("TreeNodesModel", &[], models));
        let main = self.trees.first().map(|tree| self.names.tree(&tree.name)).unwrap_or_default();
        element("root", &[("BTCPP_format", "4"), ("main_tree_to_execute", &main)], children)
    }

    fn tree(&mut self, place: usize) -> Element {
        self.tree = place;
        self.call_names.clear();
        let tree = &self.trees[place];
        for key in tree.keys.values() {
            self.declare(key);
            if key.scope == Scope::Group {
                let name = &key.name;
                self.warn(format!("there are no groups there, so `{name}` is each agent's own"));
            }
        }
        let root = match &tree.document.root {
            Some(root) => self.node(root),
            None => {
                self.warn("this tree has no root, and is written as AlwaysFailure");
                leaf("AlwaysFailure", &[])
            }
        };
        element("BehaviorTree", &[("ID", &self.names.tree(&tree.name))], vec![root])
    }

    fn node(&mut self, node: &Node) -> Element {
        if node.is_disabled() {
            self.warn("a disabled node that holds a place is written as AlwaysFailure");
            return leaf("AlwaysFailure", &[]);
        }
        let mut written = self.built_in(node).unwrap_or_else(|| self.custom(node));
        if let Some(name) = node.text("name").filter(|name| !name.is_empty()) {
            let name = name.replace(char::is_control, " ");
            let name = if written.tag == "SubTree" { self.unique_call_name(name) } else { name };
            written.set("name", name);
        }
        if let Some(note) = node.text("note") {
            written.set("_description", note.to_owned());
        }
        written
    }

    /// Two calls with one name are refused there.
    fn unique_call_name(&mut self, mut name: String) -> String {
        loop {
            let uses = self.call_names.entry(name.clone()).or_default();
            *uses += 1;
            if *uses == 1 {
                return name;
            }
            name = format!("{name} ({uses})");
        }
    }
}
