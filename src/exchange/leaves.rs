//! The leaves that imported trees call: matched with the project's own, or declared for the user to fill in.

use std::collections::BTreeMap;

use tickwright_arena::{IMPORTED, UNWRITTEN};
use tickwright_runtime::{Kind, LeafInfo, LeafKind, Literal, Manifest, Value};

use super::nodes::each_mut;
use super::place::Place;
use super::tree::Tree;
use crate::text::lua_text::{field, quoted};

/// A leaf is handed a key's value, and so cannot write to it. An output is handed the key's name, and its
/// doc begins with this, by which an export knows it again.
pub const OUTPUT: &str = "The name of a key to write.";

#[derive(Clone, Default)]
pub struct Leaves(BTreeMap<String, Stub>);

#[derive(Clone, Default)]
pub struct Stub {
    /// Whether the leaf is a condition, if anything says so either way.
    pub is_condition: Option<bool>,
    pub doc: String,
    pub ports: BTreeMap<String, Port>,
    pub first_use: Option<Place>,
}

#[derive(Clone, Default)]
pub struct Port {
    pub doc: String,
    /// What its model says that it reads or writes.
    pub holds: Type,
    /// Whether some call passes it a key that may hold another type, so that it must take any.
    pub takes_any: bool,
    pub default: Option<Literal>,
    pub is_output: bool,
}

/// What a port, a key or an expression holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Bool,
    /// A number with no fraction, which can be compared exactly.
    Whole,
    Real,
    Text,
    #[default]
    Unknown,
}

impl Type {
    /// Gives the word for it in a leaf's declaration.
    pub fn word(self) -> &'static str {
        match self {
            Self::Bool => "boolean",
            Self::Whole | Self::Real => "number",
            Self::Text => "text",
            Self::Unknown => "any",
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Whole | Self::Real)
    }
}

impl Port {
    /// Gives the type of its argument. For an output, that is the name of a key.
    pub fn given_type(&self) -> Type {
        if self.is_output { Type::Text } else { self.holds }
    }
}

impl Stub {
    /// Notes a sign of whether the leaf is a condition. One that may run on is an action, whatever else is said of it.
    pub fn said_to_be_condition(&mut self, is_condition: bool) {
        self.is_condition = Some(is_condition && self.is_condition != Some(false));
    }
}

impl Leaves {
    pub fn stub(&mut self, name: &str) -> &mut Stub {
        self.0.entry(name.to_owned()).or_default()
    }

    /// Points each call at its leaf, and gives the script that declares those that the project lacks.
    pub fn declare(
        mut self,
        trees: &mut [Tree],
        project: &Manifest,
        script: &str,
        mut warn: impl FnMut(&Place, &str),
    ) -> Option<String> {
        let given = self.gather(trees);
        let none = Given::new();
        // Of two with one name, the first counts.
        let project: BTreeMap<_, _> =
            project.leaves.iter().rev().map(|leaf| (&leaf.signature.name, leaf)).collect();
        let mut declarations = Vec::new();
        let mut targets = BTreeMap::new();
        for (name, stub) in &self.0 {
            let args = given.get(name).unwrap_or(&none);
            let others = (2..)
                .map(|copy| format!("{name}_{copy}"))
                .filter(|other| !self.0.contains_key(other));
            let mut names = [name.clone()].into_iter().chain(others);
            let chosen =
                names.find(|name| project.get(name).is_none_or(|leaf| fits(leaf, args)))?;
            let (kind, message) = match project.get(&chosen) {
                Some(leaf) => (
                    leaf.kind,
                    format!(
                        "`{name}` calls the leaf `{chosen}` that the project has; check that it does the same"
                    ),
                ),
                None => {
                    let kind = if stub.is_condition == Some(true) {
                        LeafKind::Condition
                    } else {
                        LeafKind::Action
                    };
                    declarations.push(declaration(kind, &chosen, stub, args));
                    let renamed =
                        format!(", as `{chosen}`: the project's `{name}` takes other arguments");
                    (
                        kind,
                        format!(
                            "the {} `{name}` is to be written in {script}{}",
                            kind.name(),
                            if chosen == *name { "" } else { &renamed }
                        ),
                    )
                }
            };
            if let Some(place) = &stub.first_use {
                warn(place, &message);
            }
            targets.insert(name, (chosen, kind));
        }
        for root in trees.iter_mut().filter_map(|tree| tree.root.as_mut()) {
            each_mut(root, &mut |node| {
                let Some((name, kind)) =
                    node.text("leaf").and_then(|leaf| targets.get(&leaf.to_owned()))
                else {
                    return;
                };
                // Mocks know it by its old name.
                if node.text("leaf") != Some(name) && node.field("name").is_none() {
                    node.set_field("name", node.field("leaf").cloned());
                }
                node.set_field("leaf", Some(name.as_str().into()));
                if let (LeafKind::Condition, Some(condition)) = (kind, Kind::named("Condition")) {
                    node.set_kind(condition);
                }
            });
        }
        let header = "-- The leaves that imported trees call. Until you replace a leaf's `error` line, the sandbox and\n\
            -- `tickwright run` mock it, and a game faults on it.\n\n";
        (!declarations.is_empty()).then(|| header.to_owned() + &declarations.join("\n"))
    }

    /// Collects every argument that each leaf is given. One that no model declares becomes a port.
    fn gather(&mut self, trees: &[Tree]) -> BTreeMap<String, Given> {
        let mut given = BTreeMap::<_, Given>::new();
        for node in trees.iter().flat_map(|tree| &tree.root).flat_map(|root| root.nodes()) {
            let Some(leaf) = node.text("leaf") else { continue };
            for (name, value) in node.args().named() {
                self.stub(leaf).ports.entry(name.to_owned()).or_default();
                given
                    .entry(leaf.to_owned())
                    .or_default()
                    .entry(name.to_owned())
                    .or_default()
                    .push(value.clone());
            }
        }
        given
    }
}

/// Every value that one leaf is given for each parameter, by the parameter's name.
type Given = BTreeMap<String, Vec<Literal>>;

fn fits(leaf: &LeafInfo, args: &Given) -> bool {
    let params = &leaf.signature.params;
    let types: BTreeMap<_, _> =
        params.iter().map(|param| (&param.name, param.ty.key_type())).collect();
    let takes = |(name, values): (&String, &Vec<Literal>)| {
        let mut constants = values.iter().filter_map(Literal::to_value);
        types.get(name).is_some_and(|ty| constants.all(|value| ty.accepts(&value)))
    };
    matches!(leaf.kind, LeafKind::Condition | LeafKind::Action)
        && args.iter().all(takes)
        && params.iter().all(|param| !param.is_required() || args.contains_key(&param.name))
}

fn declaration(kind: LeafKind, name: &str, stub: &Stub, args: &Given) -> String {
    let mut lines = vec![format!("{}({}, {{", kind.name(), quoted(name))];
    if !stub.doc.trim().is_empty() {
        lines.push(format!("  doc = {},", quoted(stub.doc.trim())));
    }
    if !stub.ports.is_empty() {
        lines.push("  params = {".to_owned());
        for (name, port) in &stub.ports {
            let values = args.get(name).map_or(&[][..], Vec::as_slice);
            lines.push(format!("    {} = {{ {} }},", field(name), param(port, values)));
        }
        lines.push("  },".to_owned());
    }
    let fault = quoted(&format!("{IMPORTED} `{name}` {UNWRITTEN}"));
    lines.push(format!("  run = function(_ctx, _args)\n    error({fault})\n  end,\n}})\n"));
    lines.join("\n")
}

/// Declares a parameter. It has a type only if its model and every value that it is given agree on one.
fn param(port: &Port, given: &[Literal]) -> String {
    let modelled = Some(port.given_type()).filter(|ty| *ty != Type::Unknown).map(Type::word);
    let type_of = |value: &Literal| match value.to_value() {
        Some(Value::Nil) => None,
        Some(Value::Bool(_)) => Some("boolean"),
        Some(Value::Number(_)) => Some("number"),
        Some(Value::Text(_)) => Some("text"),
        None if !port.takes_any => modelled.or(Some("any")),
        _ => Some("any"),
    };
    let mut types = given.iter().chain(&port.default).filter_map(type_of).chain(modelled);
    let ty = types.next().filter(|first| types.all(|ty| ty == *first)).unwrap_or("any");
    let default = match &port.default {
        Some(Literal::Text(text)) => format!("default = {}", quoted(text)),
        Some(plain @ (Literal::Number(_) | Literal::Bool(_))) => format!("default = {plain}"),
        _ => "optional = true".to_owned(),
    };
    let doc = format!("{} {}", if port.is_output { OUTPUT } else { "" }, port.doc.trim());
    let doc = if doc.trim().is_empty() {
        String::new()
    } else {
        format!(", doc = {}", quoted(doc.trim()))
    };
    format!("type = \"{ty}\", {default}{doc}")
}
