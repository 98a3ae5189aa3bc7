//! Makes short ids that a tree does not have yet.

use std::collections::HashSet;

use tickwright_runtime::{Document, Node};
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub(super) struct Ids {
    given: HashSet<String>,
    state: u64,
}

/// Gives an id to each node that has none, or has an earlier node's. They follow from the path, so that selection
/// and folds outlive a reload of a file with no ids.
pub(super) fn complete(document: &mut Document, path: &str) {
    let written: HashSet<_> = document.nodes().filter_map(Node::id).map(str::to_owned).collect();
    let mut ids = Ids::new(xxh3_64_with_seed(path.as_bytes(), 0));
    let mut seen = HashSet::new();
    if let Some(root) = &mut document.root {
        let mut needs_one = |id: Option<&str>| id.is_none_or(|id| !seen.insert(id.to_owned()));
        ids.give(root, &|id| written.contains(id), &mut needs_one);
    }
}

impl Ids {
    fn new(seed: u64) -> Self {
        Self { given: HashSet::new(), state: seed }
    }

    pub fn random() -> Self {
        Self::new(std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0))
    }

    /// Gives a node and all below it ids that are new to a tree.
    pub fn renew(&mut self, node: &mut Node, is_taken: impl Fn(&str) -> bool) {
        self.give(node, &is_taken, &mut |_| true);
    }

    fn give(
        &mut self,
        node: &mut Node,
        is_taken: &dyn Fn(&str) -> bool,
        needs_one: &mut dyn FnMut(Option<&str>) -> bool,
    ) {
        if needs_one(node.id()) {
            node.set_field("id", Some(self.next(is_taken).as_str().into()));
        }
        if !node.children().is_empty() {
            for child in node.children_mut().iter_mut() {
                self.give(child, is_taken, needs_one);
            }
        }
    }

    fn next(&mut self, is_taken: &dyn Fn(&str) -> bool) -> String {
        const LETTERS: &[u8; 32] = b"abcdefghjkmnpqrstuvwxyz123456789";
        loop {
            self.state = xxh3_64_with_seed(b"id", self.state);
            let id: String = (0..4)
                .map(|place| char::from(LETTERS[(self.state >> (5 * place)) as usize % 32]))
                .collect();
            if !is_taken(&id) && self.given.insert(id.clone()) {
                return id;
            }
        }
    }
}
