//! Calls of a subtree that leave out a parameter which it counts on.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Tree;
use crate::lua::lint::KeyUse;
use crate::program::op::{Op, Operand};
use crate::{Scope, Text};

/// What a tree does with its parameters.
#[derive(Default)]
pub(super) struct Summary {
    /// The parameters that have no default, and are read but never written or tested for nil.
    needed: Vec<Text>,
    uses: FxHashMap<Text, KeyUse>,
}

/// `known` has the trees that this one calls, and gains this one.
pub(super) fn check(tree: &Tree<'_>, known: &mut FxHashMap<Text, Summary>) {
    let unit = tree.unit;
    let mut uses = tree.findings.key_uses.clone();
    for (node, source) in unit.nodes.iter().enumerate() {
        let Op::Subtree { tree: name, args } = &*source.op else { continue };
        let Some(callee) = known.get(name) else { continue };
        for (parameter, argument) in args {
            // The callee works on the caller's own key.
            if let (Operand::Key(key), Some(how)) = (argument, callee.uses.get(parameter)) {
                how.note(&key.name, &mut uses);
            }
        }
        let given: FxHashSet<_> = args.iter().map(|(parameter, _)| parameter).collect();
        if let Some(missing) = callee.needed.iter().find(|needed| !given.contains(needed)) {
            let message =
                format!("`{name}` reads its parameter `{missing}`, which this call leaves nil");
            let remedy = if unit.key_index.contains_key(missing) {
                format!(
                    "a key is not passed on by itself; write `args: {{{missing:?}: Key({missing:?})}}`"
                )
            } else {
                "give it in `args`, or give it a default".to_owned()
            };
            tree.warn(
                "missing-argument",
                node,
                message,
                format!("{remedy}. If nil is meant, give it as `None`"),
            );
        }
    }
    let mut summary = Summary::default();
    for key in unit.keys.iter().filter(|key| key.scope == Scope::Param) {
        let Some((name, &how)) = uses.get_key_value(&*key.name) else { continue };
        summary.uses.insert(name.clone(), how);
        if how == KeyUse::Read && key.default.is_nil() {
            summary.needed.push(name.clone());
        }
    }
    known.insert(unit.name.clone(), summary);
}
