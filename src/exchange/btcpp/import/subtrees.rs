//! Calls of subtrees, and how those come by their keys.

use std::collections::BTreeSet;

use anyhow::Result;
use tickwright_runtime::{Entries, Literal, Node, Scope};

use super::Translator;
use super::facts::{Clue, Use, spelt};
use super::keys::Sharer;
use super::skipping::{SUBTREE_COUNTER, Skip};
use crate::exchange::btcpp::groups::KeyId;
use crate::exchange::btcpp::library::constant;
use crate::exchange::btcpp::vocabulary::key_in;
use crate::exchange::btcpp::xml::Element;
use crate::exchange::leaves::{Port, Type};
use crate::exchange::nodes::{Building, childless, each_mut};

/// The attributes with which a subtree shares its caller's keys.
pub const SHARING: [&str; 3] = ["_autoremap", "__autoremap", "__shared_blackboard"];
/// Marks such a call, with the place of its tree, until [`Translator::share_keys`] has bound the keys.
const SHARES: &str = "shares";

fn is_shareable(name: &str) -> bool {
    !name.starts_with(['@', '_'])
}

impl Translator<'_> {
    pub(super) fn subtree(&mut self, id: &str, element: &Element, skip: &Skip) -> Node {
        let given = self.given_ports(id, element);
        let Some(&callee) = self.outline.places.get(id) else {
            return self.missing_subtree(id, element, &given);
        };
        let model = self.outline.library.models.get(id);
        let mut args = Entries::default();
        for (name, value) in &given {
            let parameter = self.parameter(callee, name);
            let port = model.and_then(|model| model.ports.get(name));
            if let Some(port) = port {
                self.draft.trees[callee].key(&parameter.name).doc.clone_from(&port.doc);
            }
            let argument = match self.remapped_key(element, name, value) {
                Some(key) => {
                    self.learnt.bind(&parameter, &key);
                    Literal::key(&key.name)
                }
                None => self.constant_argument(&parameter, value, port),
            };
            args.set(&parameter.name, argument);
        }
        let shares = SHARING.iter().any(|name| element.is_true(name));
        if shares {
            let given = given.into_iter().map(|(name, _)| name).collect();
            self.keys.sharers.entry(callee).or_default().push(Sharer { caller: self.tree, given });
        }
        self.gathering(element, (Skip::SUCCEEDS, 1), skip, |this, within| {
            if let Some(counter) = &within.counter {
                args.set(SUBTREE_COUNTER, Literal::key(counter));
            }
            childless("Subtree")
                .with("tree", &*this.draft.trees[callee].name)
                .with_args(args)
                .with_some(SHARES, shares.then_some(Literal::Number(callee as f64)))
        })
    }

    fn missing_subtree(&mut self, id: &str, element: &Element, given: &[(String, String)]) -> Node {
        let mut args = Entries::default();
        for (name, value) in given {
            let key = self.remapped_key(element, name, value);
            args.set(
                name,
                key.map_or_else(|| constant(value, None), |key| Literal::key(&key.name)),
            );
        }
        let name = self.draft.name_for(id);
        let node = childless("Subtree").with("tree", &*name).with_args(args);
        let why = format!("the tree `{id}` is in none of these files; make trees/{name}.ron");
        self.draft.flag(node, &element.place, why)
    }

    /// In version 3, a plain `SubTree` names keys without braces, and takes no constants.
    fn takes_bare_keys(&self, element: &Element) -> bool {
        self.is_version_3() && element.tag != "SubTreePlus"
    }

    /// Gives the ports of a call, each with its value as written. They include the defaults of its model.
    fn given_ports(&mut self, id: &str, element: &Element) -> Vec<(String, String)> {
        let mut given: Vec<_> =
            element.ports().map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        if self.takes_bare_keys(element) && element.is_true("__shared_blackboard") {
            for (name, value) in given {
                let why = format!(
                    "version 3 ignores {name}=\"{value}\" beside __shared_blackboard, and so does this"
                );
                self.draft.warn(&element.place, why);
            }
            return Vec::new();
        } else if self.is_version_3() || SHARING.iter().any(|name| element.is_true(name)) {
            return given;
        }
        for (name, port) in
            self.outline.library.models.get(id).iter().flat_map(|model| &model.ports)
        {
            if let Some(default) = &port.default
                && element.get(name).is_none()
                && !name.starts_with('_')
            {
                given.push((
                    name.clone(),
                    default.as_text().map_or(default.to_string(), str::to_owned),
                ));
            }
        }
        given
    }

    /// Unlike other ports, a subtree's take "=" for text.
    fn remapped_key(&mut self, element: &Element, port: &str, value: &str) -> Option<KeyId> {
        let bare = Some(value).filter(|key| self.takes_bare_keys(element) && !key.is_empty());
        let braced = key_in(port, value).filter(|_| value != "=");
        Some(self.key(braced.or(bare)?))
    }

    /// There, a constant is set once, and here on every entry. So a parameter that changes is given a key to keep it in.
    fn constant_argument(&mut self, parameter: &KeyId, text: &str, port: Option<&Port>) -> Literal {
        let wants_text = port.is_some_and(|port| port.holds == Type::Text);
        if wants_text {
            self.learnt.types.note(parameter, Clue::ReadAsText);
        }
        // Version 4 reads a number as one, and all else as text.
        let value = match spelt(text) {
            Some((ty, number)) if ty.is_number() && !wants_text && !self.is_version_3() => {
                self.learnt.types.note(parameter, Clue::Given(ty));
                self.learnt.entries.note(parameter, Use::Initialised);
                if number <= 0.0 {
                    self.learnt.entries.note(parameter, Use::MayNotBePositive);
                }
                Literal::Number(number)
            }
            _ => self.text_for(parameter, text),
        };
        if !self.known.entries.has(parameter, Use::Changed) {
            return value;
        }
        let keeper = self.make_up(&parameter.name);
        self.draft.trees[self.tree].key(&keeper).default = value.to_value().unwrap_or_default();
        Literal::key(&keeper)
    }

    fn parameter(&mut self, tree: usize, written: &str) -> KeyId {
        let key = self.key_of(tree, written.trim_start_matches('@'));
        self.draft.trees[tree].key(&key.name).scope = Scope::Param;
        key
    }

    /// Makes a parameter of each key that a subtree shares, and has each such call pass its own.
    pub(super) fn share_keys(&mut self) -> Result<()> {
        let sharers = std::mem::take(&mut self.keys.sharers);
        let mut waiting = Vec::new();
        for (&tree, names) in &self.keys.used {
            let shareable = names.iter().filter(|name| is_shareable(name));
            waiting.extend(shareable.map(|name| (tree, name.clone())));
        }
        while let Some((tree, name)) = waiting.pop() {
            let calls = sharers.get(&tree).into_iter().flatten();
            for &Sharer { caller, .. } in calls.filter(|call| !call.given.contains(&name)) {
                self.draft.admit(&self.draft.trees[caller].place.clone(), 0)?;
                if !self.keys.used.get(&caller).is_some_and(|names| names.contains(&name)) {
                    waiting.push((caller, name.clone()));
                }
                let parameter = self.parameter(tree, &name);
                let key = self.key_of(caller, &name);
                self.learnt.bind(&parameter, &key);
            }
        }
        for caller in 0..self.draft.trees.len() {
            let Some(mut root) = self.draft.trees[caller].root.take() else { continue };
            each_mut(&mut root, &mut |node| self.pass_shared_keys(caller, node));
            self.draft.trees[caller].root = Some(root);
        }
        Ok(())
    }

    fn pass_shared_keys(&self, caller: usize, node: &mut Node) {
        let Some(&Literal::Number(callee)) = node.field(SHARES) else { return };
        let callee = callee as usize;
        let none = BTreeSet::new();
        let mut args = node.args();
        for name in self.keys.used.get(&callee).unwrap_or(&none) {
            let parameter = self.resolve(callee, name).name;
            if is_shareable(name) && args.get(&parameter).is_none() {
                args.set(&parameter, Literal::key(&self.resolve(caller, name).name));
            }
        }
        node.set_field(SHARES, None);
        node.set_field("args", (!args.is_empty()).then_some(Literal::Map(args)));
    }
}
