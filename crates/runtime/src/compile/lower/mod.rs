//! Checks the shape of one document and flattens it into a unit.
//!
//! A node with an error becomes a placeholder, so that the rest of the file is still checked.

mod calls;
mod expression;
mod fields;
mod ops;
mod subtrees;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use self::fields::Fields;
use super::declared::{Context, Declared};
use super::lints::{self, Findings};
use super::report::{Place, Report, help};
use crate::kinds::{Arity, Field, Kind};
use crate::lua::lint::KeyUse;
use crate::program::op::{Carried, KeyRef, Op, Outcome};
use crate::program::{Unit, UnitNode};
use crate::{Document, Key, Node, Text};

pub(super) fn lower(tree: &Declared<'_>, context: &Context<'_>) -> (Unit, Findings) {
    let unit = Unit {
        file: tree.report.file.to_owned(),
        name: tree.name.as_str().into(),
        nodes: Vec::new(),
        keys: tree.keys.clone(),
        own_keys: tree.keys.len(),
        key_index: tree.key_index.clone(),
    };
    let Some(document) = tree.document.as_ref().filter(|_| tree.foreign.is_none()) else {
        return (unit, Findings::default());
    };
    let Some(root) = &document.root else {
        let place = Place::outside_nodes(
            document.fields.entry("format").map(|format| format.name_span).unwrap_or_default(),
        );
        tree.report.error(
            "missing-child",
            place,
            "this tree has no root".into(),
            help("add a first node, such as a Fallback"),
        );
        return (unit, Findings::default());
    };
    duplicate_ids(document, &tree.report);
    let mut lowering = Lowering {
        context,
        report: &tree.report,
        unit,
        next_position: 0,
        broken: FxHashSet::default(),
        key_uses: BTreeMap::new(),
        choices: Vec::new(),
    };
    lowering.node(root, None);
    super::machines::check(&lowering.unit, &lowering.broken, &tree.report);
    let endings = lints::dead_branches(&lowering.unit, &lowering.broken, &tree.report);
    (lowering.unit, Findings { endings, key_uses: lowering.key_uses })
}

fn duplicate_ids(document: &Document, report: &Report<'_>) {
    let mut first_uses = FxHashMap::default();
    for (node, position) in document.nodes().zip(0..) {
        let (Some(id), Some(entry)) = (node.id(), node.fields.entry("id")) else { continue };
        if let Some(first) = first_uses.insert(id, node.span) {
            let line = report.lines.number(first.range().start);
            let message = format!("the id `{id}` is already used on line {line}");
            let fix = help("remove this one; the editor gives the node a new id when it saves");
            report.error("duplicate-id", Place::in_node(position, entry.span), message, fix);
        }
    }
}

struct Lowering<'a> {
    pub context: &'a Context<'a>,
    pub report: &'a Report<'a>,
    pub unit: Unit,
    next_position: u32,
    /// Placeholders, about which the lints must conclude nothing.
    broken: FxHashSet<usize>,
    pub key_uses: BTreeMap<Text, KeyUse>,
    /// The calls that the node in hand chooses between, if it is a `Subtree` with `among`.
    pub choices: Vec<Op>,
}

impl Lowering<'_> {
    /// Finds a key of this tree, or takes in one that another tree shares.
    pub fn find_key(&mut self, name: &str) -> Option<(KeyRef, Arc<Key>)> {
        let unit = &mut self.unit;
        if !unit.key_index.contains_key(name) {
            let shared = self.context.shared.get(name)?;
            unit.key_index.insert(name.into(), unit.keys.len() as u32);
            unit.keys.push(shared.clone());
        }
        let index = unit.key_index[name];
        Some((KeyRef { index, name: name.into() }, unit.keys[index as usize].clone()))
    }

    /// Lowers a node and all below it, and returns its shape.
    fn node(&mut self, node: &Node, parent: Option<&'static Kind>) -> u64 {
        let position = self.next_position;
        if node.is_disabled() {
            self.next_position += node.nodes().count() as u32;
            if parent.is_none_or(|parent| parent.arity != Arity::Many) {
                self.broken.insert(self.unit.nodes.len());
                self.push(node, position, None, Carried::Nothing);
            }
            return 0;
        }
        self.next_position += 1;
        let place = Place::in_node(position, node.span);
        let stands_in = self.context.options.runs_placeholders && node.is_placeholder();
        let kind = Kind::named(if stands_in { "Sequence" } else { node.kind() });
        let mut op = None;
        let mut carried = Carried::Nothing;
        if let Some(kind) = kind {
            let fits = self.check_children(node, kind, place);
            let mut fields = Fields { lowering: self, node, kind, position };
            fields.check_names(parent);
            carried = parent.and_then(|parent| fields.carried(parent)).unwrap_or_default();
            op = fields.op().filter(|_| fits).map(|op| (op, kind));
        } else {
            let hint = if node.is_placeholder() {
                help("it came from an import; change its kind to the nearest of ours")
            } else {
                self.report.suggest(node.kind(), Kind::ALL.iter().map(|kind| kind.name))
            };
            self.report.error(
                "unknown-kind",
                place,
                format!("there is no kind of node `{}`", node.kind()),
                hint,
            );
        }
        let index = self.unit.nodes.len();
        if op.is_none() {
            self.broken.insert(index);
            self.choices.clear();
        }
        self.push(node, position, op, carried);
        self.push_choices(node, index);
        let mut shape = self.unit.nodes[index].own_shape;
        for child in node.children() {
            // Nothing is known of what an unknown kind wants, so its children are judged alone.
            shape = xxh3_64_with_seed(&self.node(child, kind).to_le_bytes(), shape);
        }
        self.unit.nodes[index].end = self.unit.nodes.len() as u32;
        self.unit.nodes[index].shape = shape;
        shape
    }

    fn push(
        &mut self,
        node: &Node,
        position: u32,
        op: Option<(Op, &'static Kind)>,
        carried: Carried,
    ) {
        let (op, kind) = op.unwrap_or((Op::Constant(Outcome::Failure), Kind::FAIL));
        self.unit.nodes.push(UnitNode {
            op: Arc::new(op),
            carried,
            end: self.unit.nodes.len() as u32 + 1,
            kind,
            id: node.id().map(Text::from),
            name: node.text("name").map(Text::from),
            leaf: node.text("leaf").or(node.text("tree")).map(Text::from),
            shape: 0,
            own_shape: own_shape(node),
            position,
            line: self.report.lines.number(node.span.range().start) as u32,
            span: node.span,
        });
    }

    /// Gives a `Subtree` with `among` a child for each tree, written at the same place. Each is an ordinary call, so
    /// that linking, the lints and reloads need know nothing of the choice.
    fn push_choices(&mut self, node: &Node, chooser: usize) {
        let args = node.field("args").map(ToString::to_string).unwrap_or_default();
        for call in std::mem::take(&mut self.choices) {
            let Op::Subtree { tree, .. } = &call else { continue };
            let shape = xxh3_64_with_seed(args.as_bytes(), xxh3_64_with_seed(tree.as_bytes(), 0));
            let UnitNode { kind, position, line, span, .. } = self.unit.nodes[chooser];
            self.unit.nodes.push(UnitNode {
                leaf: Some(tree.clone()),
                op: Arc::new(call),
                carried: Carried::Nothing,
                end: self.unit.nodes.len() as u32 + 1,
                kind,
                id: None,
                name: None,
                shape,
                own_shape: shape,
                position,
                line,
                span,
            });
        }
    }

    fn check_children(&self, node: &Node, kind: &Kind, place: Place) -> bool {
        let name = kind.name;
        let count = node.children.len();
        let (code, message, fix) = match kind.arity {
            Arity::None if count > 0 => ("extra-child", format!("{name} takes no children"), None),
            Arity::One if count == 0 => ("missing-child", format!("{name} needs a child"), None),
            Arity::One if count > 1 => (
                "extra-child",
                format!("{name} takes one child, and has {count}"),
                help("put them in a Sequence"),
            ),
            Arity::Slots(roles) if !(roles.len() - 1..=roles.len()).contains(&count) => {
                let code = if count > roles.len() { "extra-child" } else { "missing-child" };
                let message = format!(
                    "{name} takes {} or {} children, and has {count}",
                    roles.len() - 1,
                    roles.len()
                );
                (code, message, Some(format!("they are, in order: {}", roles.join(", "))))
            }
            Arity::Many if count == 0 && name != "State" => {
                self.report.warning("empty", place, format!("this {name} has no children"), None);
                return true;
            }
            _ => return true,
        };
        self.report.error(code, place, message, fix);
        false
    }
}

/// Gives a hash of what a node does, as opposed to what it is called or says about itself.
fn own_shape(node: &Node) -> u64 {
    let mut shape = xxh3_64_with_seed(node.kind().as_bytes(), 0);
    for (name, value) in node.fields.named() {
        if Field::COMMON.iter().all(|common| common.name != name) {
            shape = match value.as_text() {
                Some(text) => xxh3_64_with_seed(text.as_bytes(), shape),
                None => xxh3_64_with_seed(value.to_string().as_bytes(), shape),
            };
        }
    }
    shape
}
