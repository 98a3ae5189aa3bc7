//! One tree of an import, while it is being built.

use std::collections::BTreeMap;

use tickwright_runtime::{Key, KeyType, Node};

use super::place::Place;

#[derive(Clone)]
pub struct Tree {
    pub name: String,
    pub place: Place,
    pub source_nodes: usize,
    pub root: Option<Node>,
    pub keys: BTreeMap<String, Key>,
}

impl Tree {
    /// Declares it, if that is still to do.
    pub fn key(&mut self, name: &str) -> &mut Key {
        self.keys.entry(name.to_owned()).or_insert_with(|| Key::new(name, KeyType::Any))
    }
}
