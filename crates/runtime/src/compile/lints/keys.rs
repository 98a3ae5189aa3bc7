//! Keys that nothing uses.

use rustc_hash::FxHashSet;

use crate::compile::declared::{Context, Declared};
use crate::compile::report::{Place, help};
use crate::{Document, Literal};

/// A key counts as used if a node names it, disabled or not, or any Lua has a name or text equal to it. So does
/// a text among a leaf's arguments, which is how a leaf is told what key to write.
pub(in crate::compile) fn unused_keys(trees: &[Declared<'_>], context: &Context<'_>) {
    let inline = context.inline_texts.borrow();
    let named: Vec<_> = trees
        .iter()
        .map(|tree| tree.document.as_ref().map(keys_named).unwrap_or_default())
        .collect();
    let uses = |index: usize, key: &str| {
        named[index].contains(key)
            || inline.get(&*trees[index].name).is_some_and(|texts| texts.contains(key))
    };
    let in_lua = inline.values().flatten().map(|text| &**text);
    let used_anywhere: FxHashSet<&str> = named.iter().flatten().copied().chain(in_lua).collect();
    for (index, tree) in trees.iter().enumerate().filter(|(_, tree)| tree.foreign.is_none()) {
        let entries = tree.document.iter().flat_map(Document::key_entries);
        for (key, entry) in tree.keys.iter().zip(entries) {
            let used = uses(index, &key.name)
                || context.scripts.may_use_key(&key.name)
                || (key.scope.spans_trees() && used_anywhere.contains(&*key.name));
            if !used {
                let hint = help("remove it, unless only the game's own code reads it");
                tree.report.warning(
                    "unused-key",
                    Place::outside_nodes(entry.name_span),
                    format!("the key `{}` is never used", key.name),
                    hint,
                );
            }
        }
    }
}

fn keys_named(document: &Document) -> FxHashSet<&str> {
    fn collect<'a>(value: &'a Literal, names_a_key: bool, found: &mut FxHashSet<&'a str>) {
        match value {
            _ if let Some(key) = value.as_key() => {
                found.insert(key);
            }
            Literal::Text(text) if names_a_key => {
                found.insert(text);
            }
            Literal::List(items) | Literal::Map(items) | Literal::Call(_, items) => {
                for item in items.values() {
                    collect(item, names_a_key, found);
                }
            }
            _ => {}
        }
    }
    let mut found = FxHashSet::default();
    for (name, value) in document.nodes().flat_map(|node| node.fields().named()) {
        collect(value, matches!(name, "key" | "into" | "watch" | "args"), &mut found);
    }
    found
}
