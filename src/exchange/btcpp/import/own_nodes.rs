//! The user's own nodes: leaves to write, and placeholders for control nodes and decorators.

use tickwright_runtime::{Entries, Literal, Node};

use super::Translator;
use super::facts::{Clue, Holding, Use};
use crate::exchange::btcpp::groups::KeyId;
use crate::exchange::btcpp::library::{Model, constant};
use crate::exchange::btcpp::vocabulary::{BuiltIn, key_in};
use crate::exchange::btcpp::xml::Element;
use crate::exchange::draft::Draft;
use crate::exchange::leaves::{Port, Type};

/// Makes a leaf of a model, if it is one.
pub fn declare(id: &str, model: &Model, draft: &mut Draft) {
    if !matches!(model.category.as_str(), "Action" | "Condition") {
        return;
    }
    let stub = draft.leaves.stub(id);
    stub.said_to_be_condition(model.category == "Condition");
    stub.doc.clone_from(&model.doc);
    for (name, port) in &model.ports {
        let port = stub.ports.entry(name.clone()).or_insert_with(|| port.clone());
        // A default that names a key is given at each call.
        port.default.take_if(|default| default_key(name, default).is_some());
    }
}

fn default_key<'a>(port: &'a str, default: &'a Literal) -> Option<&'a str> {
    key_in(port, default.as_text()?)
}

impl Translator<'_> {
    pub(super) fn own_node(&mut self, element: &Element) -> Node {
        let id = element.id();
        let is_leaf = element.children.is_empty();
        if let Some(built_in) = BuiltIn::named(id) {
            let given: Vec<_> =
                element.ports().map(|(name, value)| format!("{name}=\"{value}\"")).collect();
            let why = format!(
                "this `{id}`, with [{}] and {} below it, is not the built-in one, whose ports are [{}]; it is taken for your own",
                given.join(" "),
                element.children.len(),
                built_in.ports.join(" ")
            );
            self.draft.warn(&element.place, why);
            if let Some(model) = self.outline.library.models.get(id).filter(|_| is_leaf) {
                declare(id, model, self.draft);
            }
        }
        if is_leaf && matches!(element.tag.as_str(), "Action" | "Condition") {
            self.draft.leaves.stub(id).said_to_be_condition(element.tag == "Condition");
        }
        let difference = "check that its parent does what you meant";
        let children =
            element.children.iter().map(|child| self.unskippable(child, difference)).collect();
        let args = self.arguments(element);
        self.draft.unknown(id, args, children, &element.place)
    }

    fn arguments(&mut self, element: &Element) -> Entries {
        let model = self.outline.library.models.get(element.id());
        let port_named = |name: &str| model.and_then(|model| model.ports.get(name));
        let mut args = Entries::default();
        for (name, value) in element.ports() {
            let argument = match self.key_in_port(element, name) {
                Some(key) => self.pass_key(&key, element, name, port_named(name)),
                None => constant(value, port_named(name)),
            };
            args.set(name, argument);
        }
        for (name, port) in model.iter().flat_map(|model| &model.ports) {
            let default = port.default.as_ref().filter(|_| element.get(name).is_none());
            if let Some(written) = default.and_then(|default| default_key(name, default)) {
                let key = self.key(written);
                args.set(name, self.pass_key(&key, element, name, Some(port)));
            }
        }
        args
    }

    /// Gives the argument that passes a key for the port `name`.
    fn pass_key(
        &mut self,
        key: &KeyId,
        element: &Element,
        name: &str,
        port: Option<&Port>,
    ) -> Literal {
        let Some(port) = port.filter(|_| element.children.is_empty()) else {
            return Literal::key(&key.name);
        };
        // A port's type becomes its entry's, except that an entry for text may be given numbers too.
        match port.holds {
            Type::Text if !port.is_output => self.learnt.types.note(key, Clue::ReadAsText),
            Type::Unknown if !port.is_output => {}
            ty => self.learnt.types.note(key, Clue::Given(ty)),
        }
        if port.is_output {
            self.learnt.entries.note(key, Use::Changed);
            self.learnt.entries.note(key, Use::MayNotBePositive);
        }
        let holding = self.known.holding(key);
        let is_known = port.holds != Type::Unknown && holding != Holding::Plain(Type::Unknown);
        if is_known && holding.ty().word() != port.holds.word() {
            let why = format!(
                "`{name}` of `{}` is a {} port, and `{}` is not always that here; have the leaf convert it",
                element.id(),
                port.holds.word(),
                key.name
            );
            self.draft.warn(&element.place, why);
            let stub = self.draft.leaves.stub(element.id());
            stub.ports.entry(name.to_owned()).or_default().takes_any = true;
        }
        if port.is_output { key.name.as_str().into() } else { Literal::key(&key.name) }
    }
}
