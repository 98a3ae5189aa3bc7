//! Builds the nodes of an imported tree.

use tickwright_runtime::{Entries, Kind, Literal, Node};

/// Past this, a whole number is no longer exact, and a tree file refuses it.
const LARGEST: f64 = (1u64 << 53) as f64;

/// Makes a node that has children. `kind` must be a name that RON can spell.
pub fn parent(kind: &str, children: impl IntoIterator<Item = Node>) -> Node {
    let unknown = || Node::parse_all(&format!("{kind}()")).ok()?.pop();
    let mut node =
        Kind::named(kind).map(Node::new).or_else(unknown).expect("a name and `()` make a node");
    node.children_mut().extend(children);
    node
}

pub fn childless(kind: &str) -> Node {
    parent(kind, [])
}

pub fn condition(lua: &str) -> Node {
    childless("Condition").with("lua", lua)
}

pub fn action(lua: &str) -> Node {
    childless("Action").with("lua", lua)
}

/// Makes a node that never ends.
pub fn endless() -> Node {
    parent("UntilSuccess", [childless("Fail")])
}

/// Makes the node of a leaf, which is an action until [`Leaves`](super::leaves::Leaves) learns better.
pub fn leaf(name: &str, args: Entries) -> Node {
    childless("Action").with("leaf", name).with_args(args)
}

/// Makes a node of a kind that we lack. Only the sandbox runs it, until someone decides what it should be.
pub fn placeholder(name: &str, args: Entries, children: Vec<Node>) -> Node {
    let plain = |c: &char| c.is_ascii_alphanumeric() || *c == '_';
    let spelt: String = name.chars().filter(plain).take(60).collect();
    let is_free = Kind::named(name).is_none()
        && !["None", "Some", "Nil", "NaN"].iter().any(|word| name.starts_with(word));
    let is_usable = spelt == name && is_free && name.starts_with(|c: char| c.is_ascii_uppercase());
    let kind = if is_usable { spelt } else { format!("Imported_{spelt}") };
    parent(&kind, children).with("was", name).with_args(args)
}

pub trait Building: Sized {
    fn with(self, field: &str, value: impl Into<Literal>) -> Self;
    fn with_some(self, field: &str, value: Option<impl Into<Literal>>) -> Self;
    fn with_args(self, args: Entries) -> Self;
    /// Adds a line to its note. A rule of dashes or slashes says nothing, and is left out.
    fn noted(self, text: &str) -> Self;
}

impl Building for Node {
    fn with(self, field: &str, value: impl Into<Literal>) -> Self {
        self.with_some(field, Some(value))
    }

    fn with_some(mut self, field: &str, value: Option<impl Into<Literal>>) -> Self {
        if let Some(value) = value {
            self.set_field(field, Some(value.into()));
        }
        self
    }

    fn with_args(self, args: Entries) -> Self {
        self.with_some("args", (!args.is_empty()).then_some(Literal::Map(args)))
    }

    fn noted(self, text: &str) -> Self {
        if !text.contains(char::is_alphanumeric) {
            return self;
        }
        let lines = self.text("note").into_iter().chain(text.trim().lines().map(str::trim));
        let note = lines.collect::<Vec<_>>().join("\n");
        self.with("note", &*note)
    }
}

pub fn word(word: &str) -> Literal {
    Literal::Word(word.to_owned())
}

pub fn number(number: f64) -> Option<Literal> {
    (number.abs() < LARGEST).then_some(Literal::Number(number))
}

/// Gives the value that some text spells, for a tool that keeps all values as text. `007` stays text.
pub fn inferred(text: &str) -> Literal {
    let digits = text.trim().trim_start_matches(['-', '+']).as_bytes();
    let is_padded = matches!(digits, [b'0', b'0'..=b'9', ..]);
    match text.trim() {
        "true" => Literal::Bool(true),
        "false" => Literal::Bool(false),
        trimmed => {
            trimmed.parse().ok().filter(|_| !is_padded).and_then(number).unwrap_or(text.into())
        }
    }
}

/// Visits a node and all below it.
pub fn each_mut(node: &mut Node, visit: &mut impl FnMut(&mut Node)) {
    visit(node);
    for child in node.children_mut().iter_mut() {
        each_mut(child, visit);
    }
}
