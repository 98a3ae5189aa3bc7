//! What can be added to a tree: every kind, each of the project's leaves, and its other trees.

use tickwright_runtime::{FieldType, Kind, LeafKind, Literal, Manifest, Node, tree_name};

use super::Files;

/// One thing on the palette.
#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    pub group: &'static str,
    pub title: String,
    pub doc: String,
    pub node: Node,
}

/// A new node that, wherever it can, works as it is.
pub fn blank(kind: &'static Kind) -> Node {
    let mut node = Node::new(kind);
    for field in kind.fields {
        let value = match (field.name, field.ty) {
            ("lua", _) if kind.name == "Set" => None,
            ("lua", _) if kind.name == "Transition" => Some("false".into()),
            ("lua", _) => Some(
                if matches!(kind.name, "Condition" | "Guard") { "true" } else { "return true" }
                    .into(),
            ),
            ("probability" | "every", _) => Some(Literal::Number(0.5)),
            ("times", _) => Some(Literal::Number(3.0)),
            ("seconds", _) | (_, FieldType::Source(LeafKind::Score)) => Some(Literal::Number(1.0)),
            (_, FieldType::Text) if field.required => Some(field.name.into()),
            _ => None,
        };
        node.set_field(field.name, value);
    }
    node.set_field("name", (kind.name == "State").then(|| "state".into()));
    node
}

/// The node that runs a leaf, if leaves of that kind have one of their own.
pub fn leaf_node(kind: LeafKind, leaf: &str) -> Option<Node> {
    let mut node = Node::new(match kind {
        LeafKind::Condition => Kind::named("Condition")?,
        LeafKind::Action => Kind::named("Action")?,
        _ => return None,
    });
    node.set_field("leaf", Some(leaf.into()));
    Some(node)
}

pub fn family_name(kind: &Kind) -> &'static str {
    use tickwright_runtime::Family;
    match kind.family {
        Family::Resuming => "In order",
        Family::Reactive => "Reactive",
        Family::Choosing => "Choosing",
        Family::Decorator => "Decorators",
        _ => "Built-in leaves",
    }
}

/// Gives the offers, group by group. `manifest` is that of the world of `tree`, which is the one being edited and cannot call itself.
pub fn offers(files: &Files, manifest: &Manifest, tree: Option<&str>) -> Vec<Offer> {
    let of_kind = |kind: &'static Kind| Offer {
        group: family_name(kind),
        title: kind.name.to_owned(),
        doc: kind.doc.to_owned(),
        node: blank(kind),
    };
    let world_of = |path: &str| files.document(path).ok().and_then(|document| document.world());
    let world = tree.and_then(world_of);
    let mut leaves: Vec<_> = manifest
        .leaves
        .iter()
        .filter_map(|leaf| {
            let group = if leaf.kind == LeafKind::Condition { "Conditions" } else { "Actions" };
            let title = leaf.signature.name.clone();
            let doc = leaf.signature.doc.clone();
            Some(Offer { group, node: leaf_node(leaf.kind, &title)?, title, doc })
        })
        .collect();
    leaves.sort_by(|a, b| b.group.cmp(a.group).then_with(|| a.title.cmp(&b.title)));
    let subtrees = files
        .trees()
        .filter(|&(path, _)| {
            Some(path) != tree
                && world.zip(world_of(path)).is_none_or(|(ours, theirs)| ours == theirs)
        })
        .filter_map(|(path, _)| {
            let mut node = Node::new(Kind::named("Subtree")?);
            let title = tree_name(path);
            node.set_field("tree", Some(title.as_str().into()));
            Some(Offer { group: "Subtrees", title, doc: format!("Runs {path}."), node })
        });
    let (in_order, others): (Vec<_>, Vec<_>) =
        Kind::ALL.iter().map(of_kind).partition(|offer| offer.group == "In order");
    in_order.into_iter().chain(leaves).chain(subtrees).chain(others).collect()
}
