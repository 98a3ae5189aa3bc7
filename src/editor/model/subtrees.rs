//! Extracts a branch into a subtree, and inlines one, without changing what the tree does.

use std::collections::{BTreeMap, BTreeSet};

use tickwright_runtime::{Document, Entries, Key, Kind, Literal, Node, Scope, Value, tree_name};

use super::effect::Effect;
use super::rename::{Named, references, rename_nodes, scripts_use_key};
use super::tree_ops::{TreeEditor, check_depth, hand_over, id_of};
use super::{Content, Files, Outline};
use crate::text::syntax;

/// Every key of the tree that the branch might use becomes a parameter bound to that key.
pub(super) fn extract(
    files: &Files,
    path: &str,
    outline: &Outline,
    id: &str,
    into: &str,
) -> Result<Effect, String> {
    let mut caller = TreeEditor::new(files.document(path)?.clone(), outline);
    let row = caller.find(id)?;
    let mut branch = outline.rows[row].node.clone();
    let mut call = Node::new(Kind::named("Subtree").ok_or("there is no Subtree")?);
    caller.renew(&mut call);
    hand_over(&mut branch, &mut call);
    call.set_field("disabled", branch.field("disabled").cloned());
    branch.set_field("disabled", None);

    let mut callee = Document::default();
    let mut args = Entries::default();
    callee.set_world(caller.document.world());
    let might_use = might_use(files, &branch);
    for mut key in caller.document.keys().into_iter().filter(|key| might_use(&key.name)) {
        if !key.scope.spans_trees() {
            args.set(&key.name, Literal::key(&key.name));
            key.scope = Scope::Param;
            key.tune = None;
        }
        callee.set_key(&key);
    }
    callee.root = Some(branch);
    call.set_field("tree", Some(tree_name(into).as_str().into()));
    call.set_field("args", (!args.is_empty()).then_some(Literal::Map(args)));

    let mut effect = Effect { selection: Some(vec![id_of(&call)]), ..Effect::default() };
    *caller.node_mut(row)? = call;
    effect.put(path, Content::Tree(caller.document));
    effect.put(into, Content::Tree(callee));
    Ok(effect)
}

/// Errs towards yes: Lua can reach a key by a name that it was given as text, or by one that it builds.
fn might_use<'a>(files: &'a Files, branch: &Node) -> impl Fn(&str) -> bool + use<'a> {
    let named: BTreeSet<_> = branch.nodes().flat_map(references).collect();
    let calls_scripts = named.iter().any(|(named, _)| *named == Named::Leaf);
    let text = branch.to_ron();
    let builds_names = syntax::uses_keys_indirectly(&text)
        || (calls_scripts
            && files.scripts().any(|(_, script)| syntax::uses_keys_indirectly(script)));
    move |key| {
        builds_names
            || named.contains(&(Named::Key, key.to_owned()))
            || (calls_scripts && scripts_use_key(files, key))
    }
}

pub(super) fn inline(
    files: &Files,
    path: &str,
    outline: &Outline,
    id: &str,
) -> Result<Effect, String> {
    let mut caller = TreeEditor::new(files.document(path)?.clone(), outline);
    let row = caller.find(id)?;
    let mut call = outline.rows[row].node.clone();
    let name = call.text("tree").ok_or("only a Subtree node that names one tree can be inlined")?;
    let callee = files
        .document(files.tree_path(name).ok_or_else(|| format!("there is no tree `{name}`"))?)?;
    let mut branch = callee.root.clone().ok_or("that tree is empty")?;

    let args = call.args();
    let mut renames = BTreeMap::new();
    let mut on_entry = Vec::new();
    let calls_scripts = branch.nodes().flat_map(references).any(|(named, _)| named == Named::Leaf);
    for key in callee.keys() {
        let given = args.get(&key.name);
        let name = match given.and_then(Literal::as_key) {
            Some(bound) => bound.to_owned(),
            None => adopt(&mut caller.document, key.clone(), given.and_then(Literal::to_value)),
        };
        if name != key.name && calls_scripts && scripts_use_key(files, &key.name) {
            return Err(format!(
                "a script uses the key `{}`, which would have to be called `{name}` here; rename one of them first",
                key.name
            ));
        }
        // A value is given afresh on each entry, which matters only if the subtree writes over it.
        let is_written = |node: &Node| {
            [node.text("key"), node.text("into")].contains(&Some(&key.name))
                || node.text("lua").is_some_and(|lua| syntax::writes_key(lua, &key.name))
        };
        let written = branch.nodes().any(is_written)
            || (calls_scripts
                && files.scripts().any(|(_, script)| syntax::writes_key(script, &key.name)));
        if let Some(value) = given.filter(|given| given.as_key().is_none() && written) {
            on_entry.push(format!("Set(key: {}, value: {value}),", Literal::from(name.as_str())));
        }
        renames.insert(key.name, name);
    }
    rename_nodes(&mut branch, &mut |named, name| {
        renames.get(name).filter(|_| named == Named::Key).cloned()
    });
    if !on_entry.is_empty() {
        let mut sequence =
            Node::parse_all(&format!("Sequence(children: [{}])", on_entry.concat()))?.remove(0);
        sequence.children_mut().push(branch);
        branch = sequence;
    }
    caller.renew(&mut branch);
    hand_over(&mut call, &mut branch);
    branch.inherit_comments(&call);
    for field in ["name", "note", "disabled"] {
        branch.set_field(field, call.field(field).or(branch.field(field)).cloned());
    }
    let mut effect = Effect { selection: Some(vec![id_of(&branch)]), ..Effect::default() };
    *caller.node_mut(row)? = branch;
    check_depth(&caller.document)?;
    effect.put(path, Content::Tree(caller.document));
    Ok(effect)
}

/// Declares one of a subtree's keys in its caller, under a free name, and gives that name.
fn adopt(caller: &mut Document, mut key: Key, given: Option<Value>) -> String {
    let keys = caller.keys();
    let taken = |name: &str| keys.iter().find(|other| other.name == name);
    if key.scope.spans_trees() && taken(&key.name).is_some_and(|other| other.scope == key.scope) {
        return key.name;
    }
    if key.scope == Scope::Param {
        key.scope = Scope::Local;
        key.default = given.unwrap_or(key.default);
    }
    let mut names =
        std::iter::once(key.name.clone()).chain((2..).map(|copy| format!("{}_{copy}", key.name)));
    key.name = names.find(|name| taken(name).is_none()).unwrap_or_default();
    caller.set_key(&key);
    key.name
}
