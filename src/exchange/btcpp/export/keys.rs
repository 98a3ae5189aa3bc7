//! Keys, and how values reach them there.
//!
//! An entry of BehaviorTree.CPP's blackboard keeps the type that it first had, two ports of different types may not
//! name the same one, and a script throws on one that is not set. So what is safe depends on all the uses of a key.

use std::collections::BTreeSet;

use tickwright_runtime::{Key, KeyType, Literal, Scope, Value};

use super::Writer;
use super::markup::leaf;
use crate::exchange::btcpp::groups::{Groups, KeyId};
use crate::exchange::btcpp::vocabulary::key_in;
use crate::exchange::btcpp::xml::Element;
use crate::exchange::leaves::Type;

#[derive(Default)]
pub struct Facts {
    /// What keys hold. A group is keys whose values flow into each other. `Unknown` is a list, a map or a vector.
    pub types: Groups<Type>,
    /// A group is names for one entry.
    pub entries: Groups<Use>,
}

/// Something that is done with an entry.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    /// A port of this type names it.
    Port(Type),
    /// That port is a leaf's.
    LeafPort(Type),
    /// The user's code is told to give it its default, which fixes its type.
    SetByUser,
    Changed,
    /// A script reads or assigns it.
    Scripted,
    /// It may have no value.
    Unset,
}

impl Facts {
    /// Gives the one type that a key holds, or `Unknown`.
    pub fn type_of(&self, key: &KeyId) -> Type {
        match self.types.facts(key).copied().collect::<Vec<_>>()[..] {
            [only] => only,
            [Type::Whole, Type::Real] => Type::Real,
            _ => Type::Unknown,
        }
    }

    pub fn is_mixed(&self, key: &KeyId) -> bool {
        self.types.facts(key).count() > 1 && self.type_of(key) == Type::Unknown
    }

    /// Whether a key's entry is best an `int`, as a leaf's port wants. Other numbers are `double`s.
    pub fn is_int(&self, key: &KeyId) -> bool {
        self.entries.has(key, Use::LeafPort(Type::Whole)) && self.type_of(key) == Type::Whole
    }

    pub fn ports(&self, key: &KeyId) -> BTreeSet<Type> {
        let port = |used: &Use| if let Use::Port(ty) = used { Some(*ty) } else { None };
        self.entries.facts(key).filter_map(port).collect()
    }
}

pub fn type_of(value: &Value) -> Type {
    match value {
        Value::Bool(_) => Type::Bool,
        Value::Number(number) if number.fract() == 0.0 => Type::Whole,
        Value::Number(_) => Type::Real,
        Value::Text(_) => Type::Text,
        _ => Type::Unknown,
    }
}

/// Gives a value as a script spells it. A number is always a `double`, since an entry that began as an integer would
/// refuse a fraction later.
pub fn in_script(value: &Value) -> Option<String> {
    match value {
        Value::Bool(flag) => Some(flag.to_string()),
        Value::Number(number) => Some(format!("{number:?}")),
        Value::Text(text) if !text.contains('\'') => Some(format!("'{text}'")),
        _ => None,
    }
}

/// Gives a value as an attribute spells it.
pub fn in_attribute(value: &Value) -> String {
    let joined = |items: Vec<String>| items.join(";");
    match value {
        Value::Text(text) => text.to_string(),
        _ if let Some(axes) = value.as_vector() => {
            joined(axes.iter().map(f64::to_string).collect())
        }
        _ if is_nested(value) => format!("json:{}", crate::text::json::of(value)),
        Value::List(items) => joined(items.iter().map(in_attribute).collect()),
        other => Literal::from(other).to_string(),
    }
}

/// Whether it has more structure than `a;b;c` can show.
fn is_nested(value: &Value) -> bool {
    match value {
        Value::Map(_) => {
            value.as_vector().is_none() && !matches!(Literal::from(value), Literal::Word(_))
        }
        Value::List(items) => items.iter().any(|item| {
            type_of(item) == Type::Unknown
                || item.as_text().is_some_and(|text| text.is_empty() || text.contains(';'))
        }),
        _ => false,
    }
}

impl Writer<'_> {
    /// Gives the key that the tree in hand means by a name. One that it does not declare is another tree's shared key.
    pub(super) fn key(&self, name: &str) -> KeyId {
        let declared = self.trees[self.tree].keys.get(name);
        let is_own = declared.is_some_and(|key| !key.scope.spans_trees());
        KeyId { tree: is_own.then_some(self.tree), name: name.to_owned() }
    }

    /// Gives what a key is called there. Shared keys live on the main tree's blackboard, beside that tree's own.
    pub(super) fn spelt(&self, key: &KeyId) -> String {
        let name = self.names.key(&key.name);
        let main_has_own =
            self.trees[0].keys.get(&key.name).is_some_and(|own| !own.scope.spans_trees());
        match key.tree {
            Some(_) => name,
            None if main_has_own => format!("@{name}_shared"),
            None => format!("@{name}"),
        }
    }

    /// As [`spelt`](Self::spelt), but with no `@` in the main tree, for the places in which that does not work.
    pub(super) fn spelt_nearby(&self, key: &KeyId) -> String {
        let spelt = self.spelt(key);
        if self.tree == 0 { spelt.trim_start_matches('@').to_owned() } else { spelt }
    }

    /// Gives the name of a key that the tree does not have.
    pub(super) fn make_up(&mut self, purpose: &str) -> String {
        self.made_up += 1;
        format!("_{purpose}_{}", self.made_up)
    }

    /// Notes what a key's declaration says. A subtree's own keys get their defaults from each call.
    pub(super) fn declare(&mut self, declared: &Key) {
        let key = self.key(&declared.name);
        match declared.ty {
            KeyType::Any => {}
            KeyType::Bool => self.learnt.types.note(&key, Type::Bool),
            KeyType::Number => self.learnt.types.note(&key, Type::Whole),
            KeyType::Text => self.learnt.types.note(&key, Type::Text),
            _ => self.learnt.types.note(&key, Type::Unknown),
        }
        let name = &declared.name;
        let there = self.spelt(&key).trim_start_matches('@').to_owned();
        if there != *name && !name.starts_with('_') {
            self.warn(format!("the key `{name}` is called `{there}` there"));
        }
        if declared.default.is_nil() {
            if declared.scope != Scope::Param || self.tree == 0 {
                self.learnt.entries.note(&key, Use::Unset);
            }
            return;
        }
        self.learnt.types.note(&key, type_of(&declared.default));
        if self.tree == 0 || key.tree.is_none() {
            self.learnt.entries.note(&key, Use::SetByUser);
            let value = match &declared.default {
                Value::Number(number) if !self.known.is_int(&key) => format!("{number:?}"),
                other => other.to_string(),
            };
            self.warn(format!(
                "a key has no default there; set `{there}` to {value} on the blackboard"
            ));
        }
    }

    /// Gives a key as a script names it. `tolerates_nil` says that we would go on if it had no value.
    pub(super) fn read_in_script(&mut self, key: &KeyId, tolerates_nil: bool) -> String {
        self.learnt.entries.note(key, Use::Scripted);
        if tolerates_nil && self.known.entries.has(key, Use::Unset) {
            let name = &key.name;
            self.warn(format!(
                "`{name}` may have no value, and reading it then throws an exception there; give it a default, and do not clear it"
            ));
        }
        self.spelt(key)
    }

    /// Notes that a node writes a key.
    pub(super) fn note_write(&mut self, key: &KeyId) {
        self.learnt.entries.note(key, Use::Changed);
        self.learnt.entries.note(key, Use::Scripted);
        if self.known.is_mixed(key) {
            let name = &key.name;
            self.warn(format!(
                "`{name}` is given values of different types, and there it keeps the type of its first"
            ));
        }
    }

    /// Gives the node that writes a constant to `key`, which is spelt `there`.
    pub(super) fn assignment(&mut self, key: &KeyId, there: &str, value: &Value) -> Element {
        self.learnt.types.note(key, type_of(value));
        if let Some(value) = in_script(value) {
            return leaf("Script", &[("code", &format!("{there} := {value}"))]);
        }
        let text = in_attribute(value);
        self.warn(format!(
            "no script there can spell {value}, so SetBlackboard writes it as the text `{text}`; check what reads `{}`",
            key.name
        ));
        leaf("SetBlackboard", &[("output_key", there), ("value", &text)])
    }

    /// Gives the attribute with which a built-in node's port of a type reads a key. If the key's entry may be of another
    /// type, a node that copies it is added to `steps`.
    pub(super) fn built_in_port(
        &mut self,
        name: &str,
        ty: Type,
        steps: &mut Vec<Element>,
    ) -> String {
        let key = self.key(name);
        self.learnt.entries.note(&key, Use::Port(ty));
        let is_typed =
            self.known.entries.has(&key, Use::SetByUser) && self.known.type_of(&key) != Type::Text;
        if !is_typed && self.known.ports(&key).len() <= 1 {
            return format!("{{{}}}", self.spelt(&key));
        }
        let copy = self.make_up(&self.names.key(name));
        // Only a Switch has a port for text, and only that can do without a value.
        let original = self.read_in_script(&key, ty == Type::Text);
        steps.push(leaf("Script", &[("code", &format!("{copy} := {original}"))]));
        format!("{{{copy}}}")
    }

    /// Gives the attribute for a text that would be taken for a key, and adds the node that puts it in one to `steps`.
    pub(super) fn text_through_key(
        &mut self,
        value: &Literal,
        steps: &mut Vec<Element>,
    ) -> Option<String> {
        let text = value.as_text().filter(|text| is_taken_for_key(text))?;
        let quoted = in_script(&text.into())?;
        let keeper = self.make_up("text");
        steps.push(leaf("Script", &[("code", &format!("{keeper} := {quoted}"))]));
        Some(format!("{{{keeper}}}"))
    }

    /// Gives a constant or a key as the attribute of a node that the user supplies.
    pub(super) fn argument(&mut self, value: &Literal) -> String {
        if let Some(name) = value.as_key() {
            return format!("{{{}}}", self.spelt(&self.key(name)));
        }
        let plain = value.to_value();
        let text = plain.as_ref().map_or_else(|| value.to_string(), in_attribute);
        if plain.as_ref().is_some_and(is_nested) {
            self.warn(format!(
                "{value} is written as JSON, which its port's type must be able to read"
            ));
        } else if is_taken_for_key(&text) {
            self.warn(format!("the text `{text}` will be taken for a key there"));
        }
        text
    }
}

pub fn is_taken_for_key(text: &str) -> bool {
    let trimmed = text.trim();
    key_in("", text).is_some()
        || (trimmed.len() > 2 && trimmed.starts_with('{') && trimmed.ends_with('}'))
}
