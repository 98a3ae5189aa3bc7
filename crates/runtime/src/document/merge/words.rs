//! Says what a conflict is about, and how each side has it.

use super::Side;
use super::flat::without_comments;
use super::versions::{TOP, Versions};
use crate::{Literal, Node};

/// A list names at most this many nodes.
const MOST_LISTED: usize = 4;

/// Gives a node's name, or else its kind and what it calls.
pub fn title(versions: &Versions<'_>, node: usize) -> String {
    let [base, ours, theirs] = versions.rows(node);
    let Some(row) = ours.or(theirs).or(base).filter(|_| node != TOP) else {
        return "the tree".to_owned();
    };
    match row.text("name").or(row.target()) {
        Some(name) => format!("{} {name:?}", row.kind()),
        None => row.kind().to_owned(),
    }
}

pub fn field(versions: &Versions<'_>, node: usize, path: &[String]) -> String {
    let path: Vec<_> = path.iter().map(String::as_str).collect();
    match path[..] {
        ["blackboard", key] if node == TOP => format!("the key `{key}`"),
        ["blackboard", key, setting, ..] if node == TOP => {
            format!("`{setting}` of the key `{key}`")
        }
        ["args", argument, ..] => format!("the argument `{argument}` of {}", title(versions, node)),
        _ => format!("`{}` of {}", path.join("."), title(versions, node)),
    }
}

pub fn value(value: Option<&Literal>) -> String {
    value.map_or("not set".to_owned(), Literal::to_string)
}

/// Gives a node's kind and its fields, as the file has them.
pub fn contents(node: &Node) -> String {
    let fields = node.fields().named().filter(|(name, _)| *name != "id");
    let fields: Vec<_> =
        fields.map(|(name, value)| format!("{name}: {}", without_comments(value))).collect();
    format!("{}({})", node.kind(), fields.join(", "))
}

pub fn list(versions: &Versions<'_>, nodes: &[usize]) -> String {
    shortened(nodes.iter().map(|&node| title(versions, node)))
}

fn shortened(mut items: impl Iterator<Item = String>) -> String {
    let listed: Vec<_> = items.by_ref().take(MOST_LISTED).collect();
    listed.join(", ") + if items.next().is_some() { ", …" } else { "" }
}

/// Says where a node is among some siblings.
pub fn rank(versions: &Versions<'_>, node: usize, siblings: &[usize]) -> String {
    match siblings.iter().take_while(|&&sibling| sibling != node).last() {
        Some(&before) => format!("after {}", title(versions, before)),
        None => "first".to_owned(),
    }
}

/// Says where a side has the `subject` of a cluster, and any other branch of it. The `cluster` is in order.
pub fn places(versions: &Versions<'_>, subject: usize, cluster: &[usize], side: Side) -> String {
    let parent_of = |node: usize| side.of(versions.parents(node));
    let under = |parent: usize| match parent {
        TOP => "the root".to_owned(),
        parent => format!("under {}", title(versions, parent)),
    };
    if let Some(parent) = parent_of(subject) {
        let edits =
            cluster.iter().filter(|_| versions.has_ancestor() && versions.is_one_sided(subject));
        return match shortened(edits.flat_map(|&node| edits_of(versions, node, side))) {
            edits if edits.is_empty() => under(parent),
            edits => format!("kept, with {edits}"),
        };
    }
    let stands_in = |&&node: &&usize| {
        parent_of(node).is_some_and(|parent| cluster.binary_search(&parent).is_err())
    };
    let others = shortened(cluster.iter().filter(stands_in).map(|&node| title(versions, node)));
    let absent = if versions.has_ancestor() && versions.rows(subject)[0].is_some() {
        "deleted"
    } else {
        "not there"
    };
    if others.is_empty() { absent.to_owned() } else { format!("{absent}, with {others} instead") }
}

/// Says what a side has done to a node since the ancestor.
fn edits_of(versions: &Versions<'_>, node: usize, side: Side) -> Vec<String> {
    let all = versions.nodes(node);
    let title = title(versions, node);
    let (before, after) = match (all[0], side.of(all)) {
        (None, Some(_)) => return vec![format!("{title} added")],
        (Some(before), Some(after)) if versions.is_edited(node, side) => (before, after),
        _ => return Vec::new(),
    };
    let is_new =
        |(name, value): &(&str, &Literal)| *name != "id" && before.field(name) != Some(value);
    let set = after.fields().named().filter(is_new);
    let set: Vec<_> = set
        .map(|(name, value)| format!("`{name}` of {title} set to {}", without_comments(value)))
        .collect();
    if set.is_empty() { vec![format!("{title} changed")] } else { set }
}
