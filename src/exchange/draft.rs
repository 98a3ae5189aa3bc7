//! An import on its way: the trees and leaves so far, and what needs a hand.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, anyhow, ensure};
use tickwright_arena::Worlds;
use tickwright_runtime::{Document, Entries, FileKind, MAX_DEPTH, Node, Sources, tree_name};

use super::leaves::Leaves;
use super::nodes::{self, Building};
use super::place::Place;
use super::tree::Tree;
use super::{Imported, ImportedTree};
use crate::text::words::{capitalised, clipped};

/// The most nodes in all of an import's trees, counting the keys that subtrees are given.
const MOST_NODES: usize = 100_000;
const MOST_TREES: usize = 5000;
/// More ports than this on one node can only be a mistake, and would take long to write.
pub const MOST_PORTS: usize = 256;

#[derive(Clone)]
pub struct Draft {
    /// The folder under `trees/` that holds all that this import makes.
    folder: String,
    pub trees: Vec<Tree>,
    pub leaves: Leaves,
    /// The trees' names, in lower case.
    taken: BTreeSet<String>,
    /// For each name that was wanted more than once, this is the number of its latest copy.
    copies: BTreeMap<String, usize>,
    warnings: BTreeSet<(Place, String)>,
    told_once: BTreeSet<&'static str>,
    spent: usize,
}

impl Draft {
    pub fn new(file_stem: &str) -> Self {
        Self {
            folder: file_name(file_stem),
            trees: Vec::new(),
            leaves: Leaves::default(),
            taken: BTreeSet::new(),
            copies: BTreeMap::new(),
            warnings: BTreeSet::new(),
            told_once: BTreeSet::new(),
            spent: 0,
        }
    }

    /// Gives the name that a tree of this title gets, unless another has that name already.
    pub fn name_for(&self, title: &str) -> String {
        format!("{}/{}", self.folder, file_name(title))
    }

    /// Adds an empty tree, and gives its place among the trees.
    pub fn add_tree(&mut self, title: &str, place: Place) -> Result<usize> {
        ensure!(
            self.trees.len() < MOST_TREES,
            place.error(format!("an import is limited to {MOST_TREES} trees"))
        );
        let first = self.name_for(title);
        let mut name = first.clone();
        while !self.taken.insert(name.to_lowercase()) {
            let copies = self.copies.entry(first.to_lowercase()).or_insert(1);
            *copies += 1;
            name = format!("{first}-{copies}");
        }
        self.trees.push(Tree { name, place, source_nodes: 0, root: None, keys: BTreeMap::new() });
        Ok(self.trees.len() - 1)
    }

    /// Counts a node against the limits.
    pub fn admit(&mut self, place: &Place, depth: usize) -> Result<()> {
        self.spent += 1;
        ensure!(
            self.spent <= MOST_NODES,
            place.error(format!("an import is limited to {MOST_NODES} nodes and keys"))
        );
        ensure!(depth <= MAX_DEPTH, too_deep(place));
        Ok(())
    }

    pub fn warn(&mut self, place: &Place, message: impl AsRef<str>) {
        self.warnings.insert((place.clone(), clipped(message.as_ref(), 400)));
    }

    /// Warns only the first time, which suits a difference that holds wherever such a node stands.
    pub fn warn_once(&mut self, place: &Place, message: &'static str) {
        if self.told_once.insert(message) {
            self.warn(place, message);
        }
    }

    /// Warns, and leaves the warning on the node for whoever opens the tree later.
    pub fn flag(&mut self, node: Node, place: &Place, message: impl AsRef<str>) -> Node {
        self.warn(place, &message);
        node.noted(&format!("To do: {}.", capitalised(&clipped(message.as_ref(), 400))))
    }

    /// Translates a node of an unknown kind, as a leaf if it has no children and otherwise as a placeholder.
    pub fn unknown(
        &mut self,
        name: &str,
        args: Entries,
        children: Vec<Node>,
        place: &Place,
    ) -> Node {
        if children.is_empty() {
            self.leaves.stub(name).first_use.get_or_insert_with(|| place.clone());
            return nodes::leaf(name, args);
        }
        let why = format!(
            "`{name}` has no equivalent, and stays as a placeholder; change its kind to the nearest of ours"
        );
        self.flag(nodes::placeholder(name, args, children), place, why)
    }

    /// Finds a tree that calls itself, or that leads to some that call each other.
    pub fn cycle(&self) -> Option<Place> {
        let place_of: BTreeMap<_, _> =
            self.trees.iter().enumerate().map(|(place, tree)| (&*tree.name, place)).collect();
        let mut callers = vec![Vec::new(); self.trees.len()];
        let mut calls_left = vec![0; self.trees.len()];
        for (caller, tree) in self.trees.iter().enumerate() {
            let calls = tree.root.iter().flat_map(Node::nodes).flat_map(Node::trees);
            for &callee in calls.filter_map(|name| place_of.get(name)) {
                callers[callee].push(caller);
                calls_left[caller] += 1;
            }
        }
        // Takes away the trees that call none of those left.
        let mut ready: Vec<_> =
            (0..self.trees.len()).filter(|&tree| calls_left[tree] == 0).collect();
        while let Some(callee) = ready.pop() {
            for &caller in &callers[callee] {
                calls_left[caller] -= 1;
                if calls_left[caller] == 0 {
                    ready.push(caller);
                }
            }
        }
        calls_left.iter().rposition(|&left| left > 0).map(|tree| self.trees[tree].place.clone())
    }

    pub fn finish(mut self, worlds: &Worlds, sources: &Sources) -> Result<Imported> {
        if let Some(place) = self.cycle() {
            self.warn(
                &place,
                "this tree leads to a cycle of subtrees, and cannot run until that is broken",
            );
        }
        let mut trees = std::mem::take(&mut self.trees);
        let leaves = std::mem::take(&mut self.leaves);
        let is_free = |path: &String| {
            sources
                .files(FileKind::Script)
                .all(|(known, _)| known.to_lowercase() != path.to_lowercase())
        };
        let numbered = (1..).map(|copy| if copy == 1 { String::new() } else { format!("-{copy}") });
        let script = numbered
            .map(|copy| format!("scripts/{}{copy}.lua", self.folder))
            .find(is_free)
            .unwrap_or_default();
        let lua = leaves.declare(
            &mut trees,
            &crate::project::arena(worlds, sources).manifest(),
            &script,
            |place, message| self.warn(place, message),
        );
        let mut imported = Imported { files: Vec::new(), trees: Vec::new(), warnings: Vec::new() };
        for Tree { name, place, source_nodes, root, keys } in trees {
            if root.is_none() {
                self.warn(&place, format!("the tree `{name}` has no nodes"));
            }
            ensure!(
                keys.len() <= MOST_TREES,
                place.error(format!("an imported tree is limited to {MOST_TREES} keys"))
            );
            let path = format!("trees/{name}.ron");
            let mut document = Document::default();
            document.root = root;
            document.set_keys(keys.values());
            let text = Document::parse(&path, &document.to_ron())
                .map_err(|error| {
                    anyhow!(
                        "{place}: this tree cannot be kept once translated: {}",
                        error.message()
                    )
                })?
                .to_ron();
            imported.files.push((path.clone(), text));
            imported.trees.push(ImportedTree {
                path,
                source: place.file.to_string(),
                source_nodes,
            });
        }
        imported.files.extend(lua.map(|lua| (script, lua)));
        imported.warnings =
            self.warnings.iter().map(|(place, message)| format!("{place}: {message}")).collect();
        Ok(imported)
    }
}

pub fn too_deep(place: &Place) -> anyhow::Error {
    place.error(format!("this is nested deeper than the limit of {MAX_DEPTH} levels"))
}

/// Turns a title into a name that is one plain file on every system, and that a project does not ignore.
fn file_name(title: &str) -> String {
    let composed = tree_name(&format!("trees/{}.ron", title.replace(['/', '\\'], "_")));
    let kept = composed.chars().map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' });
    let name: String = kept.take(50).collect();
    let lower = name.to_ascii_lowercase();
    let is_device = matches!(
        lower.trim_end_matches(|c: char| c.is_ascii_digit()),
        "con" | "prn" | "aux" | "nul" | "com" | "lpt"
    );
    match () {
        () if !name.contains(char::is_alphanumeric) => "tree".to_owned(),
        () if is_device || FileKind::of(&format!("trees/{name}.ron")).is_none() => name + "-tree",
        () => name,
    }
}

#[cfg(test)]
mod tests {
    use super::file_name;

    #[test]
    fn a_title_becomes_one_harmless_name() {
        for (title, name) in [
            ("../../etc/x", "______etc_x"),
            ("C:\\x", "C__x"),
            ("..", "tree"),
            ("", "tree"),
            ("NUL", "NUL-tree"),
            ("a_BASE_1234", "a_BASE_1234-tree"),
            ("Cafe\u{301} 1", "Café_1"),
        ] {
            assert_eq!(file_name(title), name);
        }
    }
}
