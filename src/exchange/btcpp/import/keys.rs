//! Blackboards: which key an attribute or a script means, and how the keys end up declared.

use std::collections::{BTreeMap, BTreeSet};

use tickwright_runtime::{KeyType, Literal, Scope, Value};

use super::facts::{Clue, Holding, Use, spelt};
use super::{Outline, Translator};
use crate::exchange::btcpp::groups::KeyId;
use crate::exchange::btcpp::script;
use crate::exchange::btcpp::vocabulary::key_in;
use crate::exchange::btcpp::xml::Element;
use crate::exchange::leaves::Type;
use crate::exchange::place::Place;

#[derive(Default)]
pub struct Keys {
    /// The names that some tree reaches on the main tree's blackboard, as `@name`.
    global: BTreeSet<String>,
    /// By tree, the names that it uses, as they are written.
    pub used: BTreeMap<usize, BTreeSet<String>>,
    /// By tree, the calls that share their keys with it.
    pub sharers: BTreeMap<usize, Vec<Sharer>>,
    /// The groups of entries that have been said to lack a value.
    told_unset: BTreeSet<Option<usize>>,
}

/// A call with `_autoremap`.
pub struct Sharer {
    pub caller: usize,
    /// The ports that it is given outright, and so does not share.
    pub given: BTreeSet<String>,
}

impl Keys {
    pub fn new(outline: &Outline<'_>) -> Self {
        let mut global = BTreeSet::new();
        for (port, value) in outline.elements().flat_map(|element| &element.attributes) {
            if value.contains('@') {
                let names = key_in(port, value).into_iter().chain(script::names_in(value));
                global.extend(names.filter_map(|name| name.strip_prefix('@')).map(str::to_owned));
            }
        }
        Self { global, ..Self::default() }
    }
}

impl Translator<'_> {
    /// Gives the key that a tree means by a name, without declaring it.
    pub(super) fn resolve(&self, tree: usize, written: &str) -> KeyId {
        let (tree, name) = match written.strip_prefix('@') {
            Some(name) => (None, name.to_owned()),
            None if !self.keys.global.contains(written) => (Some(tree), written.to_owned()),
            None if self.outline.called.contains(&tree) => (Some(tree), format!("{written}_local")),
            None => (None, written.to_owned()),
        };
        KeyId { tree, name }
    }

    /// Declares the key that a tree means by a name.
    pub(super) fn key_of(&mut self, tree: usize, written: &str) -> KeyId {
        let key = self.resolve(tree, written);
        self.keys.used.entry(tree).or_default().insert(written.to_owned());
        let declared = self.draft.trees[tree].key(&key.name);
        if key.tree.is_none() {
            declared.scope = Scope::Shared;
        }
        key
    }

    /// Declares a key of the tree that is being translated.
    pub(super) fn key(&mut self, written: &str) -> KeyId {
        self.key_of(self.tree, written)
    }

    /// Declares the key that a port names, if it names one.
    pub(super) fn key_in_port(&mut self, element: &Element, port: &str) -> Option<KeyId> {
        let written = element.get(port)?;
        let name = key_in(port, written)?;
        if written.trim().starts_with('$') && !self.is_version_3() {
            let why = format!("`{written}` is taken for a key, though version 4 reads it as text");
            self.draft.warn(&element.place, why);
        }
        Some(self.key(name))
    }

    /// Declares a key that the source does not have, and gives its name. The `_` keeps it from being shared with callers.
    pub(super) fn make_up(&mut self, purpose: &str) -> String {
        loop {
            self.made_up += 1;
            let name = format!("_{}_{}", purpose.trim_start_matches('_'), self.made_up);
            if !self.draft.trees[self.tree].keys.contains_key(&name) {
                self.draft.trees[self.tree].key(&name);
                return name;
            }
        }
    }

    /// Gives a constant text as a key holds it here, and notes that the key is given it.
    pub(super) fn text_for(&mut self, key: &KeyId, text: &str) -> Literal {
        self.learnt.note_text(key, text);
        self.learnt.entries.note(key, Use::Initialised);
        match (self.known.holding(key), spelt(text)) {
            (Holding::Converted(Type::Bool), Some((_, value))) => Literal::Bool(value != 0.0),
            (Holding::Converted(_), Some((_, value))) => Literal::Number(value),
            _ => text.into(),
        }
    }

    /// Notes that a key must not be nil here. If the trees never give it a value, it gets a default, with a warning.
    pub(super) fn need(&mut self, key: &KeyId, wanted: Type, place: &Place) {
        self.learnt.entries.note(key, Use::Needed(wanted));
        if !self.known.entries.has(key, Use::Initialised)
            && self.keys.told_unset.insert(self.known.entries.group_of(key))
        {
            let name = &key.name;
            let blank = blank(self.known.holding(key).ty(), wanted);
            let why = format!(
                "`{name}` now starts as {blank}, so that the tree runs before your own code sets it"
            );
            self.draft.warn(place, why);
        }
    }

    /// Gives each key its type, and a default where [`need`](Self::need) promised one.
    pub(super) fn finish_keys(&mut self) {
        for (&tree, names) in &self.keys.used {
            for written in names {
                let key = self.resolve(tree, written);
                let ty = self.learnt.holding(&key).ty();
                let declared = self.draft.trees[tree].key(&key.name);
                declared.ty = match ty {
                    _ if self.learnt.types.has(&key, Clue::Given(Type::Unknown)) => KeyType::Any,
                    // Another tree of the project may share it, under a type of its own.
                    _ if key.tree.is_none() => KeyType::Any,
                    Type::Bool => KeyType::Bool,
                    Type::Whole | Type::Real => KeyType::Number,
                    Type::Text => KeyType::Text,
                    Type::Unknown => KeyType::Any,
                };
                let needed = self.learnt.entries.facts(&key).find_map(|used| match used {
                    Use::Needed(wanted) => Some(*wanted),
                    _ => None,
                });
                if let Some(wanted) = needed
                    && !self.learnt.entries.has(&key, Use::Initialised)
                {
                    declared.default = blank(ty, wanted);
                }
            }
        }
    }
}

/// Gives the plainest value for a key that `holds` a type or, if that is unknown, is `wanted` as one.
fn blank(holds: Type, wanted: Type) -> Value {
    match if holds == Type::Unknown { wanted } else { holds } {
        Type::Bool => false.into(),
        Type::Text if wanted == Type::Text => "".into(),
        Type::Text => "0".into(),
        _ => 0.into(),
    }
}
