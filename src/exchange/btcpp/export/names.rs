//! What trees, leaves, keys and ports are called in an export.
//!
//! BehaviorTree.CPP refuses many characters in a name, and its trees, its nodes and yours share one set of names. A name
//! that is allowed and free is kept.

use std::collections::{BTreeMap, BTreeSet};

use tickwright_runtime::{Kind, Literal, Node};

use super::Tree;
use crate::exchange::btcpp::vocabulary::BuiltIn;

/// The tags that mean something else there.
const RESERVED: [&str; 8] =
    ["root", "Action", "Condition", "Control", "Decorator", "SubTree", "BehaviorTree", "include"];
/// What no port, and no key in a script, may be called.
const RESERVED_PORTS: [&str; 5] = ["name", "ID", "xmlns", "true", "false"];

pub struct Names {
    leaves: BTreeMap<String, String>,
    placeholders: BTreeMap<String, String>,
    trees: BTreeMap<String, String>,
    keys: BTreeMap<String, String>,
    /// The trees' places, by our names for them.
    places: BTreeMap<String, usize>,
}

impl Names {
    pub(super) fn of(trees: &[Tree<'_>]) -> Self {
        let all = || trees.iter().flat_map(|tree| tree.document.nodes());
        let is_engines = |name: &str| BuiltIn::named(name).is_some() || RESERVED.contains(&name);
        let leaves = allot(all().filter_map(|node| node.text("leaf")), "node", is_engines);
        let mut taken: BTreeSet<_> = leaves.values().cloned().collect();
        let is_leaf = |name: &str| is_engines(name) || taken.contains(name);
        let placeholders = allot(all().filter_map(placeholder_name), "node", is_leaf);
        taken.extend(placeholders.values().cloned());
        let is_node = |name: &str| is_engines(name) || taken.contains(name) || is_kind(name);
        let tree_ids = allot(trees.iter().map(|tree| &*tree.name), "tree", is_node);
        let declared = trees.iter().flat_map(|tree| tree.keys.keys().map(String::as_str));
        let keys = allot(declared.chain(all().flat_map(keys_named_by)), "key", is_reserved_port);
        let places = trees.iter().map(|tree| tree.name.clone()).zip(0..).collect();
        Self { leaves, placeholders, trees: tree_ids, keys, places }
    }

    pub fn place_of(&self, tree: &str) -> Option<usize> {
        self.places.get(tree).copied()
    }

    pub fn placeholder(&self, name: &str) -> String {
        self.placeholders.get(name).cloned().unwrap_or_else(|| plain(name, "node"))
    }

    pub fn leaf(&self, name: &str) -> String {
        self.leaves.get(name).cloned().unwrap_or_else(|| plain(name, "node"))
    }

    pub fn tree(&self, name: &str) -> String {
        self.trees.get(name).cloned().unwrap_or_else(|| plain(name, "tree"))
    }

    /// A key is called the same in every tree, and by a name that is good for a port too.
    pub fn key(&self, name: &str) -> String {
        self.keys.get(name).cloned().unwrap_or_else(|| port(name))
    }
}

/// Gives what a node of a kind that we lack was called where it came from.
pub fn placeholder_name(node: &Node) -> Option<&str> {
    Kind::named(node.kind()).is_none().then(|| node.text("was").unwrap_or(node.kind()))
}

/// Whether it is the ID that one of our own kinds gets.
fn is_kind(name: &str) -> bool {
    name.strip_prefix("Tickwright").is_some_and(|kind| Kind::named(kind).is_some())
}

fn is_reserved_port(name: &str) -> bool {
    RESERVED_PORTS.contains(&name)
}

/// Gives the keys that a node names outright. They may be shared ones, which its tree does not declare.
fn keys_named_by(node: &Node) -> impl Iterator<Item = &str> {
    node.text("key").into_iter().chain(node.fields().values().filter_map(Literal::as_key))
}

pub fn port(name: &str) -> String {
    if is_reserved_port(name) { format!("port_{name}") } else { plain(name, "port") }
}

/// Gives a name of letters, digits and `_` that begins with a letter. `what` goes before one that would not.
fn plain(name: &str, what: &str) -> String {
    let plain = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    match plain.chars().next() {
        Some(first) if first.is_alphabetic() => plain,
        Some('_') => format!("{what}{plain}"),
        _ => format!("{what}_{plain}"),
    }
}

/// Gives each name another that is allowed, and that no other name has.
fn allot<'a>(
    names: impl Iterator<Item = &'a str>,
    what: &str,
    is_taken: impl Fn(&str) -> bool,
) -> BTreeMap<String, String> {
    let mut names: Vec<_> = BTreeSet::from_iter(names).into_iter().collect();
    // Those that need no change have the first claim.
    names.sort_by_key(|name| plain(name, what) != *name);
    let mut allotted = BTreeMap::new();
    let mut used = BTreeSet::new();
    let mut copies = BTreeMap::<String, usize>::new();
    for name in names {
        let first = plain(name, what);
        let mut chosen = first.clone();
        while is_taken(&chosen) || used.contains(&chosen) {
            let copy = copies.entry(first.clone()).or_default();
            *copy += 1;
            chosen = format!(
                "{first}_{what}{}",
                if *copy > 1 { copy.to_string() } else { String::new() }
            );
        }
        used.insert(chosen.clone());
        allotted.insert(name.to_owned(), chosen);
    }
    allotted
}
