//! The nodes that the user supplies in C++: their leaves, and those of our kinds that have no equivalent.

use tickwright_runtime::{Arity, Kind, Literal, Node, Param, ParamType, Value};

use super::Writer;
use super::keys::{Use, in_attribute};
use super::markup::{after, element, leaf};
use super::names::{self, placeholder_name};
use crate::exchange::btcpp::xml::Element;
use crate::exchange::leaves::{OUTPUT, Type};

/// The fields of a node that are not its own to read.
const NO_PORTS: [&str; 10] =
    ["id", "name", "note", "disabled", "tune", "args", "was", "utility", "weight", "case"];

impl Writer<'_> {
    /// Writes the leaf that a node names, as a `Condition` or an `Action`.
    pub(super) fn own_leaf(&mut self, node: &Node, category: &str) -> Option<Element> {
        let name = node.text("leaf")?;
        let id = self.renamed(name, self.names.leaf(name));
        let signature = self.manifest.leaf(name).map(|leaf| &leaf.signature);
        let params = signature.map_or(&[][..], |signature| &signature.params);
        let mut call = leaf(category, &[("ID", &id)]);
        self.models.entry(id).or_insert_with(|| {
            let doc = signature.map(|signature| &signature.doc).filter(|doc| !doc.is_empty());
            let description =
                doc.map(|doc| Element { text: doc.clone(), ..leaf("description", &[]) });
            Element {
                children: params.iter().map(leaf_port).chain(description).collect(),
                ..call.clone()
            }
        });
        let mut steps = Vec::new();
        for (name, value) in node.args().named() {
            if value.to_value() != Some(Value::Nil) {
                let param = params.iter().find(|param| param.name == name);
                let kept = self.text_through_key(value, &mut steps);
                let value = kept.unwrap_or_else(|| self.leaf_argument(value, param));
                self.add_port(&mut call, name, value);
            }
        }
        self.complete_model(&call);
        Some(after("Sequence", steps, call))
    }

    /// Gives back a node's `id`, with a warning if that is not its name.
    fn renamed(&mut self, name: &str, id: String) -> String {
        if id != name {
            self.warn(format!("a node cannot be called `{name}` there, and is now `{id}`"));
        }
        id
    }

    fn leaf_argument(&mut self, value: &Literal, param: Option<&Param>) -> String {
        let is_output = param.is_some_and(|param| param.doc.starts_with(OUTPUT));
        if let Some(name) = value.as_text().filter(|name| is_output && !name.is_empty()) {
            self.learnt.entries.note(&self.key(name), Use::Changed);
            return self.argument(&Literal::key(name));
        }
        if let Some((name, param)) = value.as_key().zip(param) {
            let key = self.key(name);
            if let Some((ty, _)) = port_type(param) {
                self.learnt.entries.note(&key, Use::Port(ty));
                self.learnt.entries.note(&key, Use::LeafPort(ty));
            }
            let has = |used| self.known.entries.has(&key, used);
            let types =
                [Type::Bool, Type::Whole, Type::Real, Type::Text].map(|ty| has(Use::LeafPort(ty)));
            let is_refused = types.iter().filter(|has| **has).count() > 1
                || (has(Use::SetByUser)
                    && has(Use::LeafPort(Type::Whole))
                    && !self.known.is_int(&key));
            let lacks_default = !param.default.is_nil() && has(Use::Unset);
            if is_refused {
                self.warn(format!(
                    "there, `{name}` and all the ports that it is given to must have one type in C++, though the model gives them different ones"
                ));
            }
            if lacks_default {
                let port = &param.name;
                self.warn(format!(
                    "there, `{port}` does not fall back on its default when `{name}` is not set"
                ));
            }
        }
        self.argument(value)
    }

    /// Writes a node for the user to supply, with our fields as its ports.
    pub(super) fn custom(&mut self, node: &Node) -> Element {
        let kind = Kind::named(node.kind());
        let id = match placeholder_name(node) {
            Some(name) => self.renamed(name, self.names.placeholder(name)),
            None => format!("Tickwright{}", node.kind()),
        };
        let what = match node.field("lua") {
            Some(_) => format!("this inline Lua in `{}`", node.kind()),
            None => format!("`{}`, as used here,", node.kind()),
        };
        self.warn(format!(
            "{what} has no equivalent, and is written as a node `{id}` for you to supply"
        ));
        let mut children = Vec::new();
        for child in self.present(node) {
            let mut written = self.node(child);
            if let Some(field) = kind.and_then(|kind| kind.child_field)
                && let Some(value) = child.field(field.name)
            {
                written.set(&format!("_{}", field.name), self.argument(value));
            }
            children.push(written);
        }
        let category = match (node.kind(), kind.map(|kind| kind.arity), children.len()) {
            ("Condition", ..) => "Condition",
            (_, Some(Arity::One), _) | (_, None, 1) => "Decorator",
            (_, Some(Arity::None), _) | (_, None, 0) => "Action",
            _ => "Control",
        };
        if children.is_empty() && matches!(category, "Control" | "Decorator") {
            // There it must have a child, so it gets one that makes no difference.
            let goes_on = matches!(node.kind(), "RandomSequence" | "ReactiveParallel");
            children.push(match node.kind() {
                "State" => {
                    element("KeepRunningUntilFailure", &[], vec![leaf("AlwaysSuccess", &[])])
                }
                _ => leaf(if goes_on { "AlwaysSuccess" } else { "AlwaysFailure" }, &[]),
            });
        }
        let mut custom = element(category, &[("ID", &id)], children);
        let args = node.args();
        let fields = node.fields().named().filter(|(name, _)| !NO_PORTS.contains(name));
        for (name, value) in fields.chain(args.named()) {
            let value = match value.as_text().filter(|_| name == "into") {
                Some(key) => {
                    self.learnt.entries.note(&self.key(key), Use::Changed);
                    self.argument(&Literal::key(key))
                }
                None => self.argument(value),
            };
            self.add_port(&mut custom, name, value);
        }
        self.complete_model(&custom);
        custom
    }

    fn add_port(&mut self, element: &mut Element, name: &str, value: String) {
        let mut allowed = names::port(name);
        while element.get(&allowed).is_some() {
            allowed.push('_');
        }
        if allowed != name {
            self.warn(format!("a port cannot be called `{name}` there, and is now `{allowed}`"));
        }
        element.set(&allowed, value);
    }

    /// Adds to a node's model the ports that it is given here and lacks so far.
    fn complete_model(&mut self, used: &Element) {
        let blank = || leaf(&used.tag, &[("ID", used.id())]);
        let model = self.models.entry(used.id().to_owned()).or_insert_with(blank);
        // A placeholder may have one child here and several elsewhere.
        if used.tag == "Control" {
            model.tag.clone_from(&used.tag);
        }
        for (name, _) in used.ports() {
            if model.children.iter().all(|port| port.get("name") != Some(name)) {
                model.children.push(port_model(name, None, &Value::Nil, ""));
            }
        }
    }
}

/// Gives a parameter's type, and what C++ calls it.
fn port_type(param: &Param) -> Option<(Type, &'static str)> {
    Some(match param.ty {
        ParamType::Bool => (Type::Bool, "bool"),
        ParamType::Number => (Type::Real, "double"),
        ParamType::Integer => (Type::Whole, "int"),
        ParamType::Text => (Type::Text, "std::string"),
        _ => return None,
    })
}

fn leaf_port(param: &Param) -> Element {
    let name = names::port(&param.name);
    match param.doc.strip_prefix(OUTPUT) {
        Some(doc) => {
            Element { tag: "output_port".to_owned(), ..port_model(&name, None, &Value::Nil, doc) }
        }
        None => port_model(&name, port_type(param).map(|(_, ty)| ty), &param.default, &param.doc),
    }
}

pub fn port_model(name: &str, ty: Option<&str>, default: &Value, doc: &str) -> Element {
    let mut port = leaf("input_port", &[("name", name)]);
    if let Some(ty) = ty {
        port.set("type", ty.to_owned());
    }
    if !default.is_nil() {
        port.set("default", in_attribute(default));
    }
    port.text = doc.trim().to_owned();
    port
}
