//! Calls of subtrees.
//!
//! There, a port of a subtree's model must be given in each call, a constant is set once and fixes its entry's type, and
//! keys have no defaults. So each call gives every parameter, and every key that has a default. Where a constant in the
//! call would not do, a script puts it in a key of the caller's.

use tickwright_runtime::{Key, Literal, Node, Scope, Value, tree_name};

use super::Writer;
use super::keys::{Use, is_taken_for_key, type_of};
use super::markup::{after, element, leaf};
use super::own_nodes::port_model;
use crate::exchange::btcpp::groups::KeyId;
use crate::exchange::btcpp::xml::Element;
use crate::exchange::leaves::Type;

fn is_port(key: &&Key) -> bool {
    key.scope == Scope::Param || (key.scope == Scope::Local && !key.default.is_nil())
}

impl Writer<'_> {
    pub(super) fn subtree(&mut self, node: &Node) -> Option<Element> {
        let name = tree_name(node.text("tree")?);
        let id = self.names.tree(&name);
        let mut call = leaf("SubTree", &[("ID", &id)]);
        let Some(callee) = self.names.place_of(&name) else { return Some(call) };
        let ports = self.trees[callee].keys.values().filter(is_port);
        self.models.entry(id.clone()).or_insert_with(|| {
            let model =
                |key: &Key| port_model(&self.names.key(&key.name), None, &key.default, &key.doc);
            element("SubTree", &[("ID", &id)], ports.clone().map(model).collect())
        });
        let args = node.args();
        let mut steps = Vec::new();
        for declared in ports {
            let parameter = KeyId { tree: Some(callee), name: declared.name.clone() };
            let given = args.get(&declared.name);
            let value = match given.and_then(Literal::as_key) {
                Some(key) => self.bound(&parameter, key),
                None => {
                    let constant = given.and_then(Literal::to_value);
                    let value = constant.as_ref().unwrap_or(&declared.default);
                    self.handed_over(&parameter, value, constant.is_some(), &mut steps)
                }
            };
            call.set(&self.names.key(&declared.name), value);
        }
        Some(after("Sequence", steps, call))
    }

    /// Gives the attribute that makes a parameter another name for one of the caller's keys.
    fn bound(&mut self, parameter: &KeyId, name: &str) -> String {
        let key = self.key(name);
        self.learnt.types.join(parameter, &key);
        self.learnt.entries.join(parameter, &key);
        let there = self.spelt_nearby(&key);
        let may_be_made = [Use::Unset, Use::Changed].map(|used| self.known.entries.has(&key, used));
        if there.starts_with('@') && may_be_made == [true, true] {
            self.warn(format!(
                "there, a subtree cannot be the first to set `{name}` through a port; give that key a default"
            ));
        }
        format!("{{{there}}}")
    }

    /// Gives the attribute that hands a constant to a subtree, `on_each_entry` or just once.
    fn handed_over(
        &mut self,
        parameter: &KeyId,
        value: &Value,
        on_each_entry: bool,
        steps: &mut Vec<Element>,
    ) -> String {
        let is_changed = self.known.entries.has(parameter, Use::Changed);
        if value.is_nil() {
            self.learnt.entries.note(parameter, Use::Unset);
        } else {
            self.learnt.types.note(parameter, type_of(value));
        }
        if !(on_each_entry && is_changed)
            && let Some(constant) = self.as_constant_port(parameter, value)
        {
            return constant;
        }
        let keeper = self.make_up(&self.names.key(&parameter.name));
        if !value.is_nil() {
            let step = self.assignment(parameter, &keeper, value);
            let is_once = is_changed && !on_each_entry;
            steps.push(if is_once { element("RunOnce", &[], vec![step]) } else { step });
        } else if on_each_entry && is_changed {
            steps.push(leaf("UnsetBlackboard", &[("key", &keeper)]));
        }
        format!("{{{keeper}}}")
    }

    /// Spells a value in the call itself, if the entry that this makes suits all that is done with the parameter.
    fn as_constant_port(&self, parameter: &KeyId, value: &Value) -> Option<String> {
        let ports = self.known.ports(parameter);
        let has_only = |ty: Type| ports.iter().all(|port| *port == ty);
        let is_scripted = self.known.entries.has(parameter, Use::Scripted);
        let is_changed = self.known.entries.has(parameter, Use::Changed);
        match value {
            Value::Number(number) => {
                let is_int = self.known.type_of(parameter) == Type::Whole
                    && number.abs() <= f64::from(i32::MAX);
                if is_int && !is_changed && has_only(Type::Whole) {
                    Some(number.to_string())
                } else {
                    has_only(Type::Real).then(|| format!("{number:?}"))
                }
            }
            // It stays the text "true", which only a port converts.
            Value::Bool(flag) => (!is_scripted && !ports.is_empty() && has_only(Type::Bool))
                .then(|| flag.to_string()),
            Value::Text(text) => {
                (text.parse::<f64>().is_err() && !is_taken_for_key(text)).then(|| text.to_string())
            }
            _ => None,
        }
    }
}
