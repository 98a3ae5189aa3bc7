//! The built-in nodes that write an entry of the blackboard, or watch one.

use tickwright_runtime::{Literal, Node};

use super::Translator;
use super::facts::{Holding, Use};
use super::lua::bb;
use super::skipping::Skip;
use crate::exchange::btcpp::groups::KeyId;
use crate::exchange::btcpp::vocabulary::key_in;
use crate::exchange::btcpp::xml::Element;
use crate::exchange::leaves::Type;
use crate::exchange::nodes::{Building, childless, parent};

impl Translator<'_> {
    /// Declares the key that a port names with no need of braces.
    fn written_key(&mut self, element: &Element, port: &str) -> Option<KeyId> {
        let written = element.get(port).filter(|key| !key.is_empty())?;
        let braced = key_in(port, written);
        if let Some(name) = braced.filter(|_| !self.is_version_3()) {
            let why = format!(
                "`{written}` is taken for the key `{name}`; version 4 writes to the key whose name `{name}` holds"
            );
            self.draft.warn(&element.place, why);
        }
        let key = self.key(braced.unwrap_or(written));
        self.learnt.entries.note(&key, Use::Changed);
        Some(key)
    }

    pub(super) fn set(&mut self, element: &Element) -> Option<Node> {
        let written = element.get("value")?;
        let key = self.written_key(element, "output_key")?;
        let node = childless("Set").with("key", &*key.name);
        // Unlike other ports, this one takes "=" for text.
        let source = Some(written).filter(|written| *written != "=");
        let Some(source) = source.and_then(|written| key_in("value", written)) else {
            self.warn_if_emptied(&key, element);
            return Some(node.with("value", self.text_for(&key, written)));
        };
        let source = self.key(source);
        self.learnt.types.join(&key, &source);
        self.learnt.entries.note(&source, Use::Untyped);
        self.learnt.entries.note(&key, Use::Initialised);
        self.learnt.entries.note(&key, Use::MayNotBePositive);
        let holding = self.known.holding(&source);
        if !matches!(holding, Holding::Plain(Type::Bool | Type::Whole | Type::Real)) {
            self.warn_if_emptied(&key, element);
        }
        // It fails there if its source has no value yet, where ours would clear the key.
        let node = node.with("value", Literal::key(&source.name));
        Some(parent("Guard", [node]).with("lua", &*format!("{} ~= nil", bb(&source.name))))
    }

    fn warn_if_emptied(&mut self, key: &KeyId, element: &Element) {
        if self.known.entries.has(key, Use::Untyped) && !self.is_version_3() {
            let why = format!(
                "this now sets `{}`; version 4.10 may empty it, as a script assigns it or another SetBlackboard reads it",
                key.name
            );
            self.draft.warn(&element.place, why);
        }
    }

    pub(super) fn unset(&mut self, element: &Element) -> Option<Node> {
        let key = self.written_key(element, "key")?;
        let node = childless("Set").with("key", &*key.name);
        let is_elsewhere = element.get("key").is_some_and(|written| written.starts_with('@'))
            || (self.outline.called.contains(&self.tree)
                && self.known.entries.has(&key, Use::Remapped));
        if !is_elsewhere {
            return Some(node);
        }
        let why = format!(
            "this now clears `{}`; there, it does nothing to a key that is global or remapped",
            key.name
        );
        Some(self.draft.flag(node, &element.place, why))
    }

    /// Translates `WasEntryUpdated`, `SkipUnlessUpdated` and `WaitValueUpdate`, by keeping the value that was last seen.
    pub(super) fn on_update(&mut self, element: &Element, skip: &Skip) -> Option<Node> {
        let written = element.get("entry").filter(|key| !key.is_empty())?;
        let key = self.key(key_in("entry", written).unwrap_or(written)).name;
        let seen = self.make_up("seen");
        let unchanged = childless("Fail").with("case", Literal::key(&seen));
        let changed = childless("Set").with("key", &*seen).with("value", Literal::key(&key));
        let test = parent("Switch", [unchanged, changed])
            .with("key", &*key)
            .with("name", &*format!("Has {key} changed?"));
        let why = format!(
            "`{key}` now counts as updated when its value changes; there, any write counts, and clearing it does not"
        );
        let test = self.draft.flag(test, &element.place, why);
        let Some(child) = element.children.first() else { return Some(test) };
        let child = self.never_reset(child, skip);
        Some(match element.id() {
            "SkipUnlessUpdated" => parent("IfThenElse", [test, child, skip.node()]),
            _ => parent("Sequence", [parent("UntilSuccess", [test]), child]),
        })
    }
}
