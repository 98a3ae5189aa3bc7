//! What can be added to a tree: every kind, each of the project's leaves, and its other trees.

use tickwright_runtime::{Family, FieldType, Kind, LeafKind, Literal, Manifest, Node, tree_name};

use super::Files;
use crate::text::fuzzy::fuzzy;

/// The kinds that most trees are made of, in the order in which they are offered.
const CORE: [&str; 9] = [
    "Sequence", "Fallback", "Parallel", "Guard", "Wait", "Cooldown", "Repeat", "Inverter",
    "PickBest",
];

/// What other tools call some of the kinds.
const OTHER_NAMES: [(&str, &str); 8] = [
    ("Fallback", "selector priority"),
    ("ReactiveFallback", "dynamic selector"),
    ("RandomFallback", "random selector"),
    ("Guard", "blackboard decorator observer"),
    ("Inverter", "not negate"),
    ("Repeat", "loop"),
    ("Timeout", "time limit"),
    ("Subtree", "run behavior behaviour"),
];

/// A section of the palette. The variants are in the order that it shows them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Core,
    Composites,
    Decorators,
    BuiltInLeaves,
    Conditions,
    Actions,
    Subtrees,
}

impl Group {
    fn of(kind: &Kind) -> Self {
        match kind.family {
            _ if CORE.contains(&kind.name) => Self::Core,
            Family::Decorator => Self::Decorators,
            Family::Leaf => Self::BuiltInLeaves,
            _ => Self::Composites,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Core => "Core",
            Self::Composites => "More composites",
            Self::Decorators => "More decorators",
            Self::BuiltInLeaves => "Built-in leaves",
            Self::Conditions => "Conditions",
            Self::Actions => "Actions",
            Self::Subtrees => "Subtrees",
        }
    }

    pub fn is_of_the_project(self) -> bool {
        self >= Self::Conditions
    }
}

/// One thing on the palette.
#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    pub group: Group,
    pub title: String,
    pub doc: String,
    pub node: Node,
}

/// Gives those whose titles fit what has been typed, then those that other tools call so, and then those whose docs say it.
pub fn matching<'a>(offers: &'a [Offer], query: &str) -> Vec<&'a Offer> {
    let mut found = fuzzy(offers, query, |offer| &offer.title);
    let word = query.trim().to_lowercase();
    let is_called_so = |offer: &&Offer| {
        OTHER_NAMES.iter().any(|(kind, others)| *kind == offer.title && others.contains(&word))
    };
    let says_it = |offer: &&Offer| offer.doc.to_lowercase().contains(&word);
    if word.len() > 2 {
        for offer in offers.iter().filter(is_called_so).chain(offers.iter().filter(says_it)) {
            if !found.iter().any(|known| std::ptr::eq(*known, offer)) {
                found.push(offer);
            }
        }
    }
    found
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

/// Gives the offers, group by group. `manifest` is that of the world of `tree`, which is the one being edited and cannot call itself.
pub fn offers(files: &Files, manifest: &Manifest, tree: Option<&str>) -> Vec<Offer> {
    let of_kind = |kind: &'static Kind| Offer {
        group: Group::of(kind),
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
            let group =
                if leaf.kind == LeafKind::Condition { Group::Conditions } else { Group::Actions };
            let title = leaf.signature.name.clone();
            let doc = leaf.signature.doc.clone();
            Some(Offer { group, node: leaf_node(leaf.kind, &title)?, title, doc })
        })
        .collect();
    leaves.sort_by(|a, b| a.group.cmp(&b.group).then_with(|| a.title.cmp(&b.title)));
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
            Some(Offer { group: Group::Subtrees, title, doc: format!("Runs {path}."), node })
        });
    let mut kinds: Vec<_> = Kind::ALL.iter().map(of_kind).collect();
    kinds.sort_by_key(|offer| (offer.group, CORE.iter().position(|&core| core == offer.title)));
    kinds.into_iter().chain(leaves).chain(subtrees).collect()
}
