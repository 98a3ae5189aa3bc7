//! Renames a tree, script, leaf or key together with everything that refers to it.

use std::ops::Range;

use tickwright_runtime::{
    Document, Field, FieldType, FileKind, Kind, Literal, Node, Scope, tree_name,
};

use super::effect::Effect;
use super::{Content, Files};
use crate::text::lua_text::quoted;
use crate::text::syntax;

/// Something that a node can refer to by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Named {
    Tree,
    Leaf,
    Key,
}

/// Sees each name that a node refers to, and may give another in its place.
type Renamer<'a> = &'a mut dyn FnMut(Named, &str) -> Option<String>;

/// Gives those of a node's own fields that the renaming changes, with their new values.
fn renamed_fields(node: &Node, rename: Renamer<'_>) -> Vec<(String, Literal)> {
    let kind = Kind::named(node.kind());
    let fields = node.fields().named().filter_map(|(name, value)| {
        let field = kind
            .and_then(|kind| kind.field(name))
            .or(Field::CARRIED.iter().copied().find(|field| field.name == name));
        let mut renamed = value.clone();
        rename_in(&mut renamed, field.map_or(FieldType::Value, |field| field.ty), rename);
        (renamed != *value).then(|| (name.to_owned(), renamed))
    });
    fields.collect()
}

fn rename_in(value: &mut Literal, ty: FieldType, rename: Renamer<'_>) {
    match (value, ty) {
        (Literal::Text(text), _) => {
            let renamed = match ty {
                FieldType::Tree | FieldType::Trees => rename(Named::Tree, &tree_name(text)),
                FieldType::Leaf(_) | FieldType::Source(_) => rename(Named::Leaf, text),
                FieldType::KeyName | FieldType::KeyNames => rename(Named::Key, text),
                FieldType::Lua => Some(with_keys_renamed(text, &mut |key| rename(Named::Key, key))),
                _ => None,
            };
            if let Some(renamed) = renamed {
                *text = renamed;
            }
        }
        (Literal::Call(call, entries), _) => {
            let first = match call.as_str() {
                "Key" => FieldType::KeyName,
                "Lua" => FieldType::Lua,
                "Leaf" => ty,
                _ => FieldType::Value,
            };
            let types = std::iter::once(first).chain(std::iter::repeat(FieldType::Value));
            for (value, ty) in entries.values_mut().zip(types) {
                rename_in(value, ty, rename);
            }
        }
        (Literal::List(entries) | Literal::Map(entries), _) => {
            let is_of_names = matches!(ty, FieldType::KeyNames | FieldType::Trees);
            let ty = if is_of_names { ty } else { FieldType::Value };
            for value in entries.values_mut() {
                rename_in(value, ty, rename);
            }
        }
        _ => {}
    }
}

/// Lists the names that a node's own fields refer to.
pub fn references(node: &Node) -> Vec<(Named, String)> {
    let mut found = Vec::new();
    renamed_fields(node, &mut |named, name| {
        found.push((named, name.to_owned()));
        None
    });
    found
}

/// Renames throughout a node and all below it.
pub(super) fn rename_nodes(node: &mut Node, rename: Renamer<'_>) {
    for_each_node(node, &mut |node| {
        for (name, value) in renamed_fields(node, rename) {
            node.set_field(&name, Some(value));
        }
    });
}

fn for_each_node(node: &mut Node, change: &mut dyn FnMut(&mut Node)) {
    change(node);
    for child in node.children_mut().iter_mut() {
        for_each_node(child, change);
    }
}

fn rewrite_inline_lua(node: &mut Node, rewrite: &dyn Fn(&str) -> String) {
    let fields = node.fields().named().filter_map(|(name, value)| {
        let mut rewritten = value.clone();
        let lua = match &mut rewritten {
            Literal::Call(call, entries) if call == "Lua" => entries.values_mut().next()?,
            other => Some(other).filter(|_| name == "lua")?,
        };
        if let Literal::Text(text) = lua {
            *text = rewrite(text);
        }
        (rewritten != *value).then(|| (name.to_owned(), rewritten))
    });
    for (name, value) in fields.collect::<Vec<_>>() {
        node.set_field(&name, Some(value));
    }
}

fn with_keys_renamed(lua: &str, rename: &mut dyn FnMut(&str) -> Option<String>) -> String {
    let access = |name: String| crate::text::lua_text::index(&name);
    replaced(
        lua,
        syntax::key_uses(lua)
            .into_iter()
            .filter_map(|(span, key)| Some((span, access(rename(key)?)))),
    )
}

fn replaced(text: &str, replacements: impl Iterator<Item = (Range<usize>, String)>) -> String {
    let mut result = String::new();
    let mut copied = 0;
    for (span, replacement) in replacements {
        result.extend([&text[copied..span.start], &replacement]);
        copied = span.end;
    }
    result + &text[copied..]
}

/// Adds each tree and script that the two functions change.
fn across(
    files: &Files,
    mut effect: Effect,
    in_tree: impl Fn(&str, &mut Document),
    in_script: impl Fn(&str) -> String,
) -> Result<Effect, String> {
    for (path, content) in files.iter() {
        let changed = match (content, FileKind::of(path)) {
            (Content::Tree(document), _) => {
                let mut document = document.clone();
                in_tree(path, &mut document);
                Content::Tree(document)
            }
            (Content::Text(text), Some(FileKind::Script)) => Content::Text(in_script(text).into()),
            (_, Some(FileKind::Data | FileKind::World)) => continue,
            _ => {
                return Err(format!(
                    "{path} cannot be read, so a use of the name there would be missed; mend it first"
                ));
            }
        };
        if changed != *content && effect.changes.iter().all(|(done, _)| done != path) {
            effect.put(path, changed);
        }
    }
    Ok(effect)
}

fn rename_references(document: &mut Document, what: Named, from: &str, to: &str) {
    if let Some(root) = &mut document.root {
        rename_nodes(root, &mut |named, name| {
            (named == what && name == from).then(|| to.to_owned())
        });
    }
}

/// A key that chooses a subtree holds its name: as its default, among its choices, and where a `Set` gives it a value.
fn rename_in_choosing_keys(document: &mut Document, from: &str, to: &str) {
    let lists_it = |node: &&Node| node.trees().any(|tree| tree_name(tree) == from);
    let choosers =
        document.nodes().filter(lists_it).filter_map(|node| node.field("tree")?.as_key());
    let choosers: Vec<_> = choosers.map(str::to_owned).collect();
    let is_old = |name: Option<&str>| name.is_some_and(|name| tree_name(name) == from);
    for mut key in document.keys().into_iter().filter(|key| choosers.contains(&key.name)) {
        if is_old(key.default.as_text()) {
            key.default = to.into();
        }
        for choice in key.choices.iter_mut().filter(|choice| is_old(Some(choice))) {
            to.clone_into(choice);
        }
        document.set_key(&key);
    }
    if let Some(root) = &mut document.root {
        for_each_node(root, &mut |node| {
            let sets_one =
                node.text("key").is_some_and(|key| choosers.iter().any(|own| own == key));
            if sets_one && is_old(node.text("value")) {
                node.set_field("value", Some(to.into()));
            }
        });
    }
}

/// Renames a tree where a world gives it to an actor, which is any line that has both `tree` and that name in quotes.
fn with_actors_renamed(files: &Files, mut effect: Effect, from: &str, to: &str) -> Effect {
    let in_line = |line: &str| match line.contains("tree") {
        true => line.replace(&quoted(from), &quoted(to)),
        false => line.to_owned(),
    };
    for (path, content) in
        files.iter().filter(|(path, _)| FileKind::of(path) == Some(FileKind::World))
    {
        let text = content.text();
        let renamed: String = text.split_inclusive('\n').map(in_line).collect();
        if renamed != *text {
            effect.put(path, Content::Text(renamed.into()));
        }
    }
    effect
}

pub(super) fn file(
    files: &Files,
    from: &str,
    to: &str,
    content: &Content,
) -> Result<Effect, String> {
    let moved = Effect {
        changes: vec![(to.to_owned(), Some(content.clone())), (from.to_owned(), None)],
        selection: None,
    };
    let module =
        |path: &str| path.trim_start_matches("scripts/").trim_end_matches(".lua").replace('/', ".");
    match FileKind::of(from) {
        Some(FileKind::Tree) => across(
            files,
            with_actors_renamed(files, moved, &tree_name(from), &tree_name(to)),
            |_, document| {
                rename_in_choosing_keys(document, &tree_name(from), &tree_name(to));
                rename_references(document, Named::Tree, &tree_name(from), &tree_name(to));
            },
            str::to_owned,
        ),
        Some(FileKind::Script) => {
            let in_lua = |text: &str| {
                let required = syntax::first_arguments(text, &["require"])
                    .into_iter()
                    .filter(|(_, name)| module(name) == module(from));
                replaced(text, required.map(|(span, _)| (span, quoted(&module(to)))))
            };
            let in_tree = |_: &str, document: &mut Document| {
                if let Some(root) = &mut document.root {
                    for_each_node(root, &mut |node| rewrite_inline_lua(node, &in_lua));
                }
            };
            across(files, moved, in_tree, in_lua)
        }
        _ => Ok(moved),
    }
}

pub(super) fn check_leaf_name(files: &Files, name: &str) -> Result<(), String> {
    match files
        .scripts()
        .find(|(_, text)| syntax::leaf_declarations(text).iter().any(|(_, leaf)| *leaf == name))
    {
        _ if name.trim().is_empty() => Err("it needs a name".to_owned()),
        Some((path, _)) => Err(format!("{path} already has a leaf `{name}`")),
        None => Ok(()),
    }
}

pub(super) fn leaf(files: &Files, from: &str, to: &str) -> Result<Effect, String> {
    check_leaf_name(files, to)?;
    if check_leaf_name(files, from).is_ok() {
        return Err(format!(
            "no script declares `{from}` by that name, so it cannot be renamed from here"
        ));
    }
    across(
        files,
        Effect::default(),
        |_, document| rename_references(document, Named::Leaf, from, to),
        |text| {
            replaced(
                text,
                syntax::leaf_declarations(text)
                    .into_iter()
                    .filter(|(_, name)| *name == from)
                    .map(|(span, _)| (span, quoted(to))),
            )
        },
    )
}

pub(super) fn scripts_use_key(files: &Files, key: &str) -> bool {
    files.scripts().any(|(_, text)| syntax::key_uses(text).iter().any(|(_, used)| *used == key))
}

/// Renames a key. One that is shared, or that a script uses, is one name across trees, so all of them change.
pub(super) fn key(files: &Files, tree: &str, from: &str, to: &str) -> Result<Effect, String> {
    let scope_in = |document: &Document, name: &str| {
        document.keys().iter().find(|key| key.name == name).map(|key| key.scope)
    };
    let scope = scope_in(files.document(tree)?, from)
        .ok_or_else(|| format!("this tree does not declare `{from}`"))?;
    let in_scripts = scripts_use_key(files, from);
    let is_affected = |path: &str, document: &Document| {
        path == tree
            || in_scripts
            || (scope.spans_trees() && scope_in(document, from).is_none_or(|other| other == scope))
    };
    if to.trim().is_empty() {
        return Err("it needs a name".to_owned());
    }
    let affected: Vec<_> =
        files.trees().filter(|(path, document)| is_affected(path, document)).collect();
    if let Some((path, _)) = affected.iter().find(|(_, document)| scope_in(document, to).is_some())
    {
        return Err(format!("{path} already has a key `{to}`"));
    }
    let callees: Vec<_> = affected
        .iter()
        .filter(|(_, document)| scope_in(document, from) == Some(Scope::Param))
        .map(|(path, _)| tree_name(path))
        .collect();
    let in_tree = |path: &str, document: &mut Document| {
        if is_affected(path, document) {
            document.rename_key(from, to);
            rename_references(document, Named::Key, from, to);
        }
        if let Some(root) = &mut document.root {
            for_each_node(root, &mut |node| {
                if node.trees().any(|callee| callees.contains(&tree_name(callee))) {
                    let mut args = node.args();
                    args.rename(from, to);
                    node.set_field("args", node.field("args").map(|_| Literal::Map(args)));
                }
            });
        }
    };
    across(files, Effect::default(), in_tree, |text| {
        with_keys_renamed(text, &mut |key| (key == from).then(|| to.to_owned()))
    })
}
