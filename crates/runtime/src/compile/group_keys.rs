//! Makes the declarations of each `Group` key agree.
//!
//! The game decides which trees share a group, so all of a world's trees must mean the same by a group's key.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::declared::Declared;
use super::report::{Place, help};
use crate::{Document, Key, Scope};

/// Gives each group key, and puts that one declaration in every tree that has the key.
pub(super) fn unify(trees: &mut [Declared<'_>]) -> BTreeMap<String, Arc<Key>> {
    let mut agreed: BTreeMap<String, (Arc<Key>, &str)> = BTreeMap::new();
    for tree in trees.iter().filter(|tree| tree.foreign.is_none()) {
        for key in tree.keys.iter().filter(|key| key.scope == Scope::Group) {
            let (first, _) =
                agreed.entry(key.name.clone()).or_insert((key.clone(), tree.report.file));
            if first.default.is_nil() && difference(first, key).is_none() {
                Arc::make_mut(first).default = key.default.clone();
            }
        }
    }
    for tree in trees.iter_mut().filter(|tree| tree.foreign.is_none()) {
        let entries = tree.document.iter().flat_map(Document::key_entries);
        for (key, entry) in
            tree.keys.iter_mut().zip(entries).filter(|(key, _)| key.scope.spans_trees())
        {
            let Some((first, file)) = agreed.get(&key.name) else { continue };
            match difference(first, key) {
                Some(part) => tree.report.error(
                    "wrong-type",
                    Place::outside_nodes(entry.span),
                    format!("`{}` is a group's key in {file}, and has another {part} here", key.name),
                    help("any two trees may share a group, so declare it alike in all of them, or in only one"),
                ),
                None => Arc::make_mut(key).default = first.default.clone(),
            }
        }
    }
    agreed.into_iter().map(|(name, (key, _))| (name, key)).collect()
}

/// A declaration that gives no default takes the other's.
fn difference(first: &Key, other: &Key) -> Option<&'static str> {
    let defaults_differ =
        first.default != other.default && !first.default.is_nil() && !other.default.is_nil();
    let parts = [
        (first.scope != other.scope, "scope"),
        (first.ty != other.ty, "type"),
        (first.choices != other.choices, "list of choices"),
        (first.size != other.size, "size"),
        (defaults_differ, "default"),
    ];
    parts.into_iter().find_map(|(differs, part)| differs.then_some(part))
}
