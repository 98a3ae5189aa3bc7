//! What differs between two versions of a tree, node by node.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use serde::{Deserialize, Serialize};
use tickwright_runtime::{Document, FileKind, Literal, Node, Sources, tree_name};

use crate::Arena;

/// One difference, in the new version's terms.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Change {
    /// The path of the file that differs.
    pub file: String,
    /// The place in that file's nodes of the node, or for one that was removed of its parent. A key or a
    /// whole file has none.
    pub position: Option<usize>,
    /// Whether something was added, edited, moved or removed.
    pub kind: ChangeKind,
    /// The difference in words, such as "“Invest”: score was `dearest`, and is `gain`".
    pub text: String,
}

/// What became of a node, key or file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    /// It is new.
    Added,
    /// It has another kind, field or text.
    Edited,
    /// It has another parent, or another place among its siblings.
    Moved,
    /// It is gone.
    Removed,
}

/// Lists what differs between two trees, with the subtrees that they call, and between the scripts and NPCs behind them. A
/// tree of `None` stands for a player that is not a tree.
pub fn changes([new, old]: [&Arena; 2], trees: [Option<&str>; 2]) -> Vec<Change> {
    let mut found = Vec::new();
    let mut seen = BTreeSet::new();
    let mut waiting =
        VecDeque::from_iter(trees[0].zip(trees[1]).map(|(a, b)| (tree_name(a), tree_name(b))));
    while let Some((name, old_name)) = waiting.pop_front() {
        let Some((file, now)) = read(new.sources(), &name).filter(|_| seen.insert(name)) else {
            continue;
        };
        waiting.extend(
            now.nodes().flat_map(Node::trees).map(|called| (tree_name(called), tree_name(called))),
        );
        let mut add = |position, kind, text| {
            found.push(Change { file: file.to_owned(), position, kind, text })
        };
        match read(old.sources(), &old_name) {
            Some((_, then)) => {
                keys(&now, &then, &mut add);
                nodes(&FlatTree::of(&now), &FlatTree::of(&then), &mut add);
            }
            None => add(None, ChangeKind::Added, "this tree is new".to_owned()),
        }
    }
    let [now, then] = [new, old].map(|arena| {
        let npcs = arena
            .sources()
            .files(FileKind::Data)
            .filter(|(path, _)| path.starts_with(crate::npc::Npc::FOLDER));
        arena.sources().files(FileKind::Script).chain(npcs).collect::<BTreeMap<_, _>>()
    });
    for &file in now.keys().chain(then.keys()).collect::<BTreeSet<_>>() {
        let (kind, text) = match (now.get(file), then.get(file)) {
            (Some(now), Some(then)) if now == then => continue,
            (Some(_), Some(_)) => (ChangeKind::Edited, "this file has changed"),
            (Some(_), None) => (ChangeKind::Added, "this file is new"),
            _ => (ChangeKind::Removed, "this file is gone"),
        };
        found.push(Change { file: file.to_owned(), position: None, kind, text: text.to_owned() });
    }
    found
}

fn read<'a>(sources: &'a Sources, name: &str) -> Option<(&'a str, Document)> {
    let (path, text) = sources.files(FileKind::Tree).find(|(path, _)| tree_name(path) == name)?;
    Some((path, Document::parse(path, text.ok()?).ok()?))
}

type AddChange<'a> = dyn FnMut(Option<usize>, ChangeKind, String) + 'a;

fn keys(now: &Document, then: &Document, add: &mut AddChange<'_>) {
    let [now, mut then] = [now, then].map(|tree| {
        tree.keys().into_iter().map(|key| (key.name.clone(), key)).collect::<BTreeMap<_, _>>()
    });
    for (name, key) in now {
        match then.remove(&name) {
            None => add(None, ChangeKind::Added, format!("the key `{name}` is new")),
            Some(old) if old.default != key.default => add(
                None,
                ChangeKind::Edited,
                format!("the key `{name}` was {}, and is {}", old.default, key.default),
            ),
            Some(old) if (old.ty, old.scope) != (key.ty, key.scope) => {
                add(None, ChangeKind::Edited, format!("the key `{name}` has another type or scope"))
            }
            Some(_) => {}
        }
    }
    for name in then.into_keys() {
        add(None, ChangeKind::Removed, format!("the key `{name}` is gone"));
    }
}

/// A tree's nodes in the order of its file, so that a node can be known by its place.
struct FlatTree<'a> {
    nodes: Vec<FlatNode<'a>>,
}

struct FlatNode<'a> {
    node: &'a Node,
    parent: Option<usize>,
    children: Vec<usize>,
}

impl<'a> FlatTree<'a> {
    fn of(document: &'a Document) -> Self {
        let mut nodes = Vec::<FlatNode<'a>>::new();
        let mut waiting = Vec::from_iter(document.root.iter().map(|root| (root, None::<usize>)));
        while let Some((node, parent)) = waiting.pop() {
            let place = nodes.len();
            if let Some(parent) = parent {
                nodes[parent].children.push(place);
            }
            nodes.push(FlatNode { node, parent, children: Vec::new() });
            waiting.extend(node.children().iter().rev().map(|child| (child, Some(place))));
        }
        Self { nodes }
    }

    /// Gives the places of a node's children. The root is the only child of `None`.
    fn children(&self, parent: Option<usize>) -> Vec<usize> {
        match parent {
            Some(parent) => self.nodes[parent].children.clone(),
            None if self.nodes.is_empty() => Vec::new(),
            None => vec![0],
        }
    }
}

fn label(node: &Node) -> &str {
    ["name", "leaf", "tree"].iter().find_map(|field| node.text(field)).unwrap_or(node.kind())
}

/// Gives, for each new node, the old one that it was. Nodes are matched first by id, then under the same parent by kind and
/// label and by kind alone, and last anywhere by kind and label.
fn matching(now: &FlatTree<'_>, then: &FlatTree<'_>) -> Vec<Option<usize>> {
    type Likeness = for<'n> fn(&'n Node) -> Option<(&'n str, &'n str)>;
    let by_id: Likeness = |node| Some((node.id()?, ""));
    let by_label: Likeness = |node| Some((node.kind(), label(node)));
    let by_kind: Likeness = |node| Some((node.kind(), ""));
    let mut was = vec![None; now.nodes.len()];
    let mut taken = vec![false; then.nodes.len()];
    let mut pair_up =
        |was: &mut Vec<Option<usize>>, new: &[usize], old: &[usize], likeness: Likeness| {
            let mut free = HashMap::<_, Vec<_>>::new();
            for (like, old) in old
                .iter()
                .rev()
                .filter(|&&old| !taken[old])
                .filter_map(|&old| Some((likeness(then.nodes[old].node)?, old)))
            {
                free.entry(like).or_default().push(old);
            }
            for &new in new {
                if was[new].is_none()
                    && let Some(like) = likeness(now.nodes[new].node)
                    && let Some(old) = free.get_mut(&like).and_then(Vec::pop)
                {
                    was[new] = Some(old);
                    taken[old] = true;
                }
            }
        };
    let [all_new, all_old] = [now, then].map(|flat| Vec::from_iter(0..flat.nodes.len()));
    pair_up(&mut was, &all_new, &all_old, by_id);
    // Two nodes that both have ids, and not the same, are different nodes unless they read alike.
    let is_nameless = |flat: &FlatTree<'_>, places: &[usize]| {
        places.iter().all(|&place| flat.nodes[place].node.id().is_none())
    };
    for parent in [None].into_iter().chain(all_new.iter().copied().map(Some)) {
        let Some(old_parent) = parent.map_or(Some(None), |parent| was[parent].map(Some)) else {
            continue;
        };
        let new = now.children(parent);
        let old = then.children(old_parent);
        pair_up(&mut was, &new, &old, by_label);
        if is_nameless(now, &new) || is_nameless(then, &old) || parent.is_none() {
            pair_up(&mut was, &new, &old, by_kind);
        }
    }
    pair_up(&mut was, &all_new, &all_old, by_label);
    was
}

fn nodes(now: &FlatTree<'_>, then: &FlatTree<'_>, add: &mut AddChange<'_>) {
    let was = matching(now, then);
    let mut is = vec![None; then.nodes.len()];
    for (new, &old) in was.iter().enumerate() {
        if let Some(old) = old {
            is[old] = Some(new);
        }
    }
    let mut stayed = BTreeSet::from_iter(was.first().filter(|old| **old == Some(0)).map(|_| 0));
    for (parent, FlatNode { children, .. }) in now.nodes.iter().enumerate() {
        let kept = children.iter().filter_map(|&child| Some((child, was[child]?)));
        stayed.extend(longest_in_order(
            &kept
                .filter(|&(_, old)| was[parent].is_some() && then.nodes[old].parent == was[parent])
                .collect::<Vec<_>>(),
        ));
    }
    for (place, &FlatNode { node, parent, .. }) in now.nodes.iter().enumerate() {
        let mut add =
            |kind, what: String| add(Some(place), kind, format!("“{}”{what}", label(node)));
        let Some(old) = was[place] else {
            add(ChangeKind::Added, " is new".to_owned());
            continue;
        };
        for edit in edits(node, then.nodes[old].node) {
            add(ChangeKind::Edited, format!(": {edit}"));
        }
        if !stayed.contains(&place) {
            let siblings = now.children(parent);
            let before = siblings
                .iter()
                .position(|&sibling| sibling == place)
                .and_then(|index| siblings.get(index + 1));
            let spot = before.map(|&next| format!("before “{}”", label(now.nodes[next].node)));
            let spot = spot
                .or(parent.map(|parent| format!("last under “{}”", label(now.nodes[parent].node))));
            add(
                ChangeKind::Moved,
                format!(" has moved, and is {}", spot.as_deref().unwrap_or("the root")),
            );
        }
    }
    for (_, &FlatNode { node, parent, .. }) in
        then.nodes.iter().enumerate().filter(|&(old, _)| is[old].is_none())
    {
        let mut above = std::iter::successors(parent, |&above| then.nodes[above].parent);
        add(
            above.find_map(|above| is[above]),
            ChangeKind::Removed,
            format!("“{}” is gone", label(node)),
        );
    }
}

/// The most children, given with their old places, that are still in their old order.
fn longest_in_order(children: &[(usize, usize)]) -> Vec<usize> {
    let mut ends = Vec::<usize>::new();
    let mut before = Vec::new();
    for (place, &(_, old)) in children.iter().enumerate() {
        let length = ends.partition_point(|&end| children[end].1 < old);
        before.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        ends.splice(length..ends.len().min(length + 1), [place]);
    }
    std::iter::successors(ends.last().copied(), |&place| before[place])
        .map(|place| children[place].0)
        .collect()
}

/// Ids and notes change no decision, so they are left out.
fn edits(now: &Node, then: &Node) -> Vec<String> {
    let [now, then] = [now, then].map(|node| {
        let mut fields = BTreeMap::from([("its kind".to_owned(), node.kind().to_owned())]);
        for (name, value) in node
            .fields()
            .named()
            .filter(|(name, _)| !matches!(*name, "id" | "note" | "child" | "children"))
        {
            match value {
                Literal::Map(args) if name == "args" => fields
                    .extend(args.named().map(|(name, value)| {
                        (format!("the argument `{name}`"), value.to_string())
                    })),
                _ => {
                    fields.insert(format!("`{name}`"), value.to_string());
                }
            }
        }
        fields
    });
    let names: BTreeSet<_> =
        now.keys().chain(then.keys()).filter(|name| now.get(*name) != then.get(*name)).collect();
    names
        .into_iter()
        .map(|name| match (then.get(name), now.get(name)) {
            (Some(then), Some(now)) => format!("{name} was {then}, and is {now}"),
            (Some(then), None) => format!("{name} is no longer {then}"),
            (_, now) => format!("{name} is now {}", now.map_or("", String::as_str)),
        })
        .collect()
}
