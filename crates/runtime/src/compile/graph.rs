//! Checks that take more than one tree: cycles, sizes once subtrees are expanded, and shared keys.
//!
//! Sizes are added up without expanding anything, so a few small files that would multiply into
//! billions of nodes are refused at once.

use std::collections::BTreeMap;

use super::declared::Declared;
use super::report::{Place, help};
use crate::limits::{MAX_DEPTH, MAX_KEYS, MAX_NODES};
use crate::program::Unit;
use crate::{Key, Scope};

#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    keys: usize,
    depth: usize,
}

impl Size {
    fn excess(self) -> Option<String> {
        if self.depth > MAX_DEPTH {
            Some(format!("deeper than the limit of {MAX_DEPTH} levels"))
        } else if self.nodes > MAX_NODES {
            Some(format!("over the limit of {MAX_NODES} nodes"))
        } else {
            (self.keys > MAX_KEYS).then(|| format!("over the limit of {MAX_KEYS} keys"))
        }
    }
}

#[derive(Clone, Copy)]
enum Visit {
    Unseen,
    Open,
    /// The tree has been measured. It has no size if it, or a tree that it calls, has been refused.
    Done(Option<Size>),
}

/// Checks the calls between trees, and gives their places in an order that has each tree after those that it calls,
/// cycles aside. `units` and `trees` hold the same trees in the same order.
pub(super) fn check(units: &[Unit], trees: &[Declared<'_>]) -> Vec<usize> {
    let mut callees_first = Vec::new();
    let index_of: BTreeMap<&str, usize> =
        units.iter().enumerate().map(|(index, unit)| (&*unit.name, index)).collect();
    let mut visits = vec![Visit::Unseen; units.len()];
    for start in 0..units.len() {
        if !matches!(visits[start], Visit::Unseen) {
            continue;
        }
        // A chain of calls can be as long as there are files, so the stack is our own.
        visits[start] = Visit::Open;
        let mut path = vec![(start, units[start].subtree_calls())];
        while let Some((caller, calls)) = path.last_mut() {
            let caller = *caller;
            let Some((node, name)) = calls.next() else {
                let size_of = |name: &str| match visits[index_of[name]] {
                    Visit::Done(size) => size,
                    _ => None,
                };
                visits[caller] = Visit::Done(measure(&units[caller], &trees[caller], size_of));
                callees_first.push(caller);
                path.pop();
                continue;
            };
            let callee = index_of[&**name];
            match visits[callee] {
                Visit::Unseen => {
                    visits[callee] = Visit::Open;
                    path.push((callee, units[callee].subtree_calls()));
                }
                Visit::Open => {
                    let ring =
                        path.iter().map(|(tree, _)| *tree).skip_while(|&tree| tree != callee);
                    let names: Vec<_> = ring
                        .take(MAX_DEPTH)
                        .chain([callee])
                        .map(|tree| &*units[tree].name)
                        .collect();
                    let message =
                        format!("these trees call each other without end: {}", names.join(" -> "));
                    let hint = help("to do something again, use Repeat");
                    trees[caller].report.error("cycle", place(&units[caller], node), message, hint);
                }
                Visit::Done(_) => {}
            }
        }
    }
    if clash(units).is_some() {
        for (unit, tree) in units.iter().zip(trees) {
            check_shared_keys(unit, tree, |name| index_of.get(name).map(|&index| &units[index]));
        }
    }
    callees_first
}

fn place(unit: &Unit, node: usize) -> Place {
    Place::in_node(unit.nodes[node].position, unit.nodes[node].span)
}

fn measure(
    unit: &Unit,
    tree: &Declared<'_>,
    size_of: impl Fn(&str) -> Option<Size>,
) -> Option<Size> {
    let mut size = Size { keys: unit.keys.len(), ..Size::default() };
    let mut calls = unit.subtree_calls().peekable();
    let mut ancestor_ends = Vec::new();
    for (index, node) in unit.nodes.iter().enumerate() {
        while ancestor_ends.pop_if(|end| *end <= index).is_some() {}
        ancestor_ends.push(node.end as usize);
        let called = match calls.next_if(|&(call, _)| call == index) {
            Some((_, name)) => size_of(name)?,
            None => Size::default(),
        };
        size.nodes += 1 + called.nodes;
        size.keys += called.keys;
        size.depth = size.depth.max(ancestor_ends.len() + called.depth);
        if let Some(excess) = size.excess() {
            tree.report.error(
                "limit",
                place(unit, index),
                format!("with its subtrees, this tree is {excess}"),
                None,
            );
            return None;
        }
    }
    Some(size)
}

/// Lists `root` and every tree that it calls, however indirectly, by name.
pub(super) fn reachable<'a>(
    root: &'a Unit,
    unit_named: impl Fn(&str) -> Option<&'a Unit>,
) -> BTreeMap<&'a str, &'a Unit> {
    let mut reached = BTreeMap::new();
    let mut waiting = vec![root];
    while let Some(unit) = waiting.pop() {
        if reached.insert(&*unit.name, unit).is_none() {
            waiting.extend(unit.subtree_calls().filter_map(|(_, name)| unit_named(name)));
        }
    }
    reached
}

/// Finds the first two of these units to share a key under different types.
fn clash<'a>(units: impl IntoIterator<Item = &'a Unit>) -> Option<[(&'a Unit, &'a Key); 2]> {
    let mut first_seen = BTreeMap::new();
    let keys = units
        .into_iter()
        .flat_map(|unit| unit.keys[..unit.own_keys].iter().map(move |key| (unit, &**key)));
    let kind = |key: &'a Key| (key.ty, &key.choices, key.size);
    for (unit, key) in keys.filter(|(_, key)| key.scope == Scope::Shared) {
        let (first_unit, first_key) = *first_seen.entry(&key.name).or_insert((unit, key));
        if kind(first_key) != kind(key) {
            return Some([(first_unit, first_key), (unit, key)]);
        }
    }
    None
}

/// Trees that never run in one agent may disagree.
fn check_shared_keys<'a>(
    unit: &'a Unit,
    tree: &Declared<'_>,
    unit_named: impl Fn(&str) -> Option<&'a Unit>,
) {
    let Some([(first, key), (second, other)]) = clash(reachable(unit, unit_named).into_values())
    else {
        return;
    };
    let name = &key.name;
    let message = if key.ty == other.ty {
        format!(
            "the shared key `{name}` has other choices, or another size, in {} than in {}",
            first.file, second.file
        )
    } else {
        let a = key.ty.described();
        let b = other.ty.described();
        format!("the shared key `{name}` is {a} in {} and {b} in {}", first.file, second.file)
    };
    tree.report.error(
        "wrong-type",
        place(unit, 0),
        message,
        help("give it one type in all the trees that run together"),
    );
}
