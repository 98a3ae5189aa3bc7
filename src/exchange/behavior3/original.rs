//! The original editor's files, in which nodes lie in a map and name their children by id.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use tickwright_runtime::{Entries, Literal, Node, Scope};

use super::json::{Json, Object};
use super::{LOOPS, has_only, number, rounds};
use crate::exchange::draft::Draft;
use crate::exchange::leaves::Port;
use crate::exchange::nodes::{Building, action, childless, endless, parent};
use crate::exchange::place::Place;

pub fn import(project: &Object<'_>, trees: &[Json<'_>], draft: &mut Draft) -> Result<()> {
    let mut trees: Vec<_> = trees.iter().map(|tree| tree.object()).collect();
    trees.sort_by_key(|tree| tree.text("id") != project.text("selectedTree"));
    declare(&project.items("custom_nodes"), draft);
    let mut ids = BTreeMap::new();
    for tree in &trees {
        let index =
            draft.add_tree(&tree.text("title").unwrap_or("main".to_owned()), tree.place.clone())?;
        ids.extend(tree.text("id").map(|id| (id, index)));
        declare(&tree.items("custom_nodes"), draft);
        for (name, value) in tree.arguments(&["properties"])?.named() {
            draft.trees[index].key(name).default = value.to_value().unwrap_or_default();
        }
    }
    for (index, tree) in trees.iter().enumerate() {
        let listed = tree.get("nodes").map(|nodes| nodes.object().fields).unwrap_or_default();
        let nodes = listed.into_iter().map(|(id, node)| (id, node.object())).collect();
        let mut translator = Translator {
            draft,
            trees: &ids,
            nodes: &nodes,
            reached: BTreeSet::new(),
            path: Vec::new(),
        };
        let root = translator.root(tree)?;
        draft.trees[index].root = root;
        draft.trees[index].source_nodes = nodes.len();
    }
    Ok(())
}

pub fn declare(custom_nodes: &[Json<'_>], draft: &mut Draft) {
    for node in custom_nodes.iter().map(|node| node.object()) {
        let (Some(name), Some(category)) = (node.text("name"), node.text("category")) else {
            continue;
        };
        if matches!(category.as_str(), "action" | "condition") {
            let stub = draft.leaves.stub(&name);
            stub.said_to_be_condition(category == "condition");
            stub.doc = node.text("description").unwrap_or_default();
            // A node holds its own copy of these, so they are no defaults.
            for (name, _) in node.arguments(&["properties"]).unwrap_or_default().named() {
                stub.ports.insert(name.to_owned(), Port::default());
            }
        }
    }
}

fn children_of(node: &Object<'_>) -> Vec<String> {
    node.items("children").into_iter().map(Json::text).chain(node.text("child")).collect()
}

struct Translator<'a> {
    draft: &'a mut Draft,
    /// The place of each tree in the draft, by its id.
    trees: &'a BTreeMap<String, usize>,
    nodes: &'a BTreeMap<String, Object<'a>>,
    reached: BTreeSet<&'a str>,
    /// The nodes on the way from the root to the one being translated.
    path: Vec<&'a str>,
}

impl Translator<'_> {
    fn root(&mut self, tree: &Object<'_>) -> Result<Option<Node>> {
        let root = tree.text("root").map(|id| self.node(&id, &tree.place)).transpose()?.flatten();
        let mut roots = Vec::from_iter(root);
        let connected = roots.len();
        let children = BTreeSet::from_iter(self.nodes.values().flat_map(children_of));
        let mut others: Vec<_> = self.nodes.iter().collect();
        others.sort_by_key(|(id, _)| children.contains(*id));
        for (id, node) in others {
            if let Some(loose) = (!self.reached.contains(id.as_str()))
                .then(|| self.node(id, &node.place))
                .transpose()?
                .flatten()
            {
                let why = "this was not connected to the tree, and is kept disabled";
                roots.push(self.draft.flag(
                    loose.with("disabled", Literal::Bool(true)),
                    &node.place,
                    why,
                ));
            }
        }
        let root =
            if roots.len() > connected { Some(parent("Sequence", roots)) } else { roots.pop() };
        Ok(root.map(|root| root.noted(&tree.text("description").unwrap_or_default())))
    }

    fn node(&mut self, id: &str, named_at: &Place) -> Result<Option<Node>> {
        let Some((id, source)) = self.nodes.get_key_value(id) else {
            self.draft
                .warn(named_at, format!("the node `{id}` is named here, and is not in the file"));
            return Ok(None);
        };
        ensure!(
            !self.path.contains(&id.as_str()),
            source.place.error("this node is its own descendant, in a cycle")
        );
        self.path.push(id);
        self.reached.insert(id);
        self.draft.admit(&source.place, self.path.len())?;
        let mut children = Vec::new();
        for child in children_of(source) {
            children.extend(self.node(&child, &source.place)?);
        }
        self.path.pop();
        let name = source.text("name").unwrap_or("unnamed".to_owned());
        let args = source.arguments(&["parameters", "properties"])?;
        let title = source.text("title").filter(|title| title.replace(' ', "") != name);
        let title = title.map(|title| {
            let shown = |value: &Literal| value.as_text().map_or(value.to_string(), str::to_owned);
            args.named().fold(title, |title, (name, value)| {
                title.replacen(&format!("<{name}>"), &shown(value), 1)
            })
        });
        let node = match self.trees.get(&name) {
            Some(&callee) if children.is_empty() => {
                for (name, _) in args.named() {
                    self.draft.trees[callee].key(name).scope = Scope::Param;
                }
                childless("Subtree").with("tree", &*self.draft.trees[callee].name).with_args(args)
            }
            _ => match self.built_in(&name, &args, &children, &source.place) {
                Some(node) => node,
                None => self.draft.unknown(&name, args, children, &source.place),
            },
        };
        Ok(Some(
            node.with_some("name", title.as_deref())
                .noted(&source.text("description").unwrap_or_default()),
        ))
    }

    /// Translates a node that has a built-in counterpart. It gives `None` for any other, and for one that has been given
    /// arguments that the built-in node lacks.
    fn built_in(
        &mut self,
        name: &str,
        args: &Entries,
        children: &[Node],
        place: &Place,
    ) -> Option<Node> {
        let over = |kind| parent(kind, children.to_vec());
        let seconds = |name| {
            Some(Literal::Number(
                args.get(name).and_then(number).filter(|time| time.is_finite())? / 1000.0,
            ))
        };
        let node = match (name, children.len()) {
            ("Wait", 0) if has_only(args, &["milliseconds"]) => {
                childless("Wait").with("seconds", seconds("milliseconds")?)
            }
            ("MaxTime", 1) if has_only(args, &["maxTime"]) => {
                over("Timeout").with("seconds", seconds("maxTime")?)
            }
            ("Limiter", 1) if has_only(args, &["maxLoop"]) => {
                let times = rounds(args.get("maxLoop"))??;
                let why = "this Limiter now limits its child; behavior3js's own never does, since it forgets its count each time that it is entered";
                self.draft.warn(place, why);
                over("Limit").with("times", times)
            }
            ("Repeater" | "RepeatUntilFailure" | "RepeatUntilSuccess", 1)
                if has_only(args, &["maxLoop"]) =>
            {
                let times = rounds(args.get("maxLoop"))?;
                self.draft.warn_once(place, LOOPS);
                let node = match name {
                    "RepeatUntilFailure" => over("Repeat"),
                    "RepeatUntilSuccess" => over("Retry"),
                    _ if times.is_none() => parent("Repeat", [over("ForceSuccess")]),
                    _ => self.draft.flag(
                        parent("Repeat", [over("ForceSuccess")]),
                        place,
                        "this Repeater now succeeds even if its last round fails",
                    ),
                };
                node.with_some("times", times)
            }
            _ if !args.is_empty() => return None,
            ("Sequence", _) => over("ReactiveSequence"),
            ("Priority", _) => over("ReactiveFallback"),
            ("MemSequence", _) => over("Sequence"),
            ("MemPriority", _) => over("Fallback"),
            ("Inverter", 1) => over("Inverter"),
            ("Succeeder", 0) => childless("Succeed"),
            ("Failer", 0) => childless("Fail"),
            ("Runner", 0) => endless(),
            ("Error", 0) => action("error(\"an Error node was reached\")"),
            _ => return None,
        };
        Some(node)
    }
}
