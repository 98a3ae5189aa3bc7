//! Blackboards: which key an attribute or a script means, and how subtrees come by theirs.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use tickwright_runtime::{Literal, Scope};

use super::script;
use super::xml::Element;
use crate::exchange::draft::Draft;
use crate::exchange::nodes::each_mut;

/// Marks a `Subtree` that shares its caller's keys, until [`Keys::share`] has bound them.
pub const SHARES: &str = "shares";

/// The key in `{k}`, `${k}` or `{=}`.
pub fn named_by<'a>(port: &'a str, value: &'a str) -> Option<&'a str> {
    let trimmed = value.trim();
    let inner =
        trimmed.strip_prefix('$').unwrap_or(trimmed).strip_prefix('{')?.strip_suffix('}')?.trim();
    // Text in braces may also be JSON or YAML for the node to read.
    let is_name = !inner.is_empty() && !inner.contains(['{', '}', '"', ':', ',']);
    is_name.then_some(if inner == "=" { port } else { inner })
}

#[derive(Default)]
pub struct Keys {
    /// The names that some tree reaches on the main tree's blackboard, as `@name`.
    global: BTreeSet<String>,
    /// The trees that another calls.
    called: BTreeSet<usize>,
    /// By tree, the names that it uses, as written.
    used: BTreeMap<usize, BTreeSet<String>>,
    /// By tree, those that call it and share their keys with it, each with the ports that it is given outright.
    sharers: BTreeMap<usize, Vec<(usize, BTreeSet<String>)>>,
    pub types: BTreeMap<String, script::Type>,
}

impl Keys {
    pub fn new<'a>(elements: impl Iterator<Item = &'a Element>, called: BTreeSet<usize>) -> Self {
        let attributes = elements
            .flat_map(|element| &element.attributes)
            .filter(|(_, value)| value.contains('@'));
        let names = attributes.flat_map(|(port, value)| {
            named_by(port, value).into_iter().chain(script::names_in(value))
        });
        let global = names.filter_map(|name| name.strip_prefix('@')).map(str::to_owned).collect();
        Self { global, called, ..Self::default() }
    }

    fn resolve(&self, tree: usize, written: &str) -> (String, Scope) {
        match written.strip_prefix('@') {
            Some(name) => (name.to_owned(), Scope::Shared),
            None if !self.global.contains(written) => (written.to_owned(), Scope::Local),
            None if self.called.contains(&tree) => (format!("{written}_local"), Scope::Local),
            None => (written.to_owned(), Scope::Shared),
        }
    }

    /// Declares the key that a tree means by a name, and gives what it is called here.
    pub fn declare(&mut self, draft: &mut Draft, tree: usize, written: &str) -> String {
        let (name, scope) = self.resolve(tree, written);
        self.used.entry(tree).or_default().insert(written.to_owned());
        let key = draft.trees[tree].key(&name);
        if scope == Scope::Shared {
            key.scope = scope;
        }
        name
    }

    pub fn parameter(&mut self, draft: &mut Draft, tree: usize, written: &str) -> String {
        let name = self.declare(draft, tree, written.trim_start_matches('@'));
        draft.trees[tree].key(&name).scope = Scope::Param;
        name
    }

    pub fn will_share(&mut self, caller: usize, callee: usize, given: BTreeSet<String>) {
        self.sharers.entry(callee).or_default().push((caller, given));
    }

    /// Makes a parameter of each key that a subtree shares, and has each such call pass its own.
    pub fn share(&mut self, draft: &mut Draft) -> Result<()> {
        let is_shareable = |name: &&String| !name.starts_with(['@', '_']);
        let sharers = std::mem::take(&mut self.sharers);
        let uses = self.used.iter().flat_map(|(&tree, names)| {
            names.iter().filter(is_shareable).map(move |name| (tree, name.clone()))
        });
        let mut waiting: Vec<_> = uses.collect();
        while let Some((tree, name)) = waiting.pop() {
            for (caller, _) in
                sharers.get(&tree).into_iter().flatten().filter(|(_, given)| !given.contains(&name))
            {
                draft.admit(&draft.trees[*caller].place.clone(), 0)?;
                self.parameter(draft, tree, &name);
                if !self.used.get(caller).is_some_and(|names| names.contains(&name)) {
                    self.declare(draft, *caller, &name);
                    waiting.push((*caller, name.clone()));
                }
            }
        }
        for (caller, tree) in draft.trees.iter_mut().enumerate() {
            let Some(root) = &mut tree.root else { continue };
            each_mut(root, &mut |node| {
                let Some(&Literal::Number(callee)) = node.field(SHARES) else { return };
                let mut args = node.args();
                for name in
                    self.used.get(&(callee as usize)).into_iter().flatten().filter(is_shareable)
                {
                    let (parameter, _) = self.resolve(callee as usize, name);
                    if args.get(&parameter).is_none() {
                        args.set(&parameter, Literal::key(&self.resolve(caller, name).0));
                    }
                }
                node.set_field(SHARES, None);
                node.set_field("args", (!args.is_empty()).then_some(Literal::Map(args)));
            });
        }
        Ok(())
    }
}
