//! BehaviorTree.CPP's XML, versions 3 and 4.

mod built_in;
mod conditions;
mod export;
mod keys;
mod library;
mod rewrite;
mod script;
mod xml;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use tickwright_runtime::{Entries, Literal, Node};

use super::draft::Draft;
use super::input::Input;
use super::nodes::{Building, childless, parent};
use conditions::Skip;
pub use export::{EXPORT_MARK, export};
use keys::Keys;
use library::{Library, Model, constant};
use xml::Element;

/// The tags that leave a node's type to its `ID`.
const CATEGORIES: [&str; 4] = ["Action", "Condition", "Control", "Decorator"];
const SHARING: [&str; 3] = ["_autoremap", "__autoremap", "__shared_blackboard"];

pub(super) fn import(input: &Input, draft: &mut Draft) -> Result<()> {
    let library = Library::of(input, draft)?;
    ensure!(
        !library.trees.is_empty() || !library.models.is_empty(),
        "{} has no <BehaviorTree> and no <TreeNodesModel>, and includes no file that is there and has one",
        input.name
    );
    let mut trees = BTreeMap::new();
    for (element, _) in &library.trees {
        let id = element.get("ID").unwrap_or("main");
        let tree = draft.add_tree(id, element.place.clone())?;
        draft.trees[tree].source_nodes = element.descendants().count();
        if *trees.entry(id).or_insert(tree) != tree {
            draft.warn(
                &element.place,
                format!("an earlier tree is called `{id}` too, and calls go to that one"),
            );
        }
    }
    for (id, model) in library.models.iter().filter(|(id, _)| !built_in::is_known(id)) {
        declare(id, model, draft);
    }
    let elements = || library.trees.iter().flat_map(|(tree, _)| tree.descendants());
    let called = elements().filter_map(|element| trees.get(called_id(element)).copied()).collect();
    let keys = Keys::new(elements(), called);
    let may_skip =
        |&tree: &usize| library.trees[tree].0.children.iter().any(conditions::may_be_skipped);
    let skippable = (0..library.trees.len()).filter(may_skip).collect();
    let mut translator = Translator {
        draft,
        models: &library.models,
        trees,
        skippable,
        keys,
        tree: 0,
        is_3: false,
        made_up: 0,
    };
    for (tree, (element, is_3)) in library.trees.iter().enumerate() {
        (translator.tree, translator.is_3) = (tree, *is_3);
        translator.draft.trees[tree].root = translator.root(element.clone())?;
    }
    translator.keys.share(translator.draft)
}

fn declare(id: &str, model: &Model, draft: &mut Draft) {
    if matches!(model.category.as_str(), "Action" | "Condition") {
        let stub = draft.leaves.stub(id);
        stub.said_to_be_condition(model.category == "Condition");
        (stub.doc, stub.ports) = (model.doc.clone(), model.ports.clone());
        // A default that names a key is given at each call.
        for (name, port) in &mut stub.ports {
            port.default.take_if(|default| {
                default.as_text().is_some_and(|text| keys::named_by(name, text).is_some())
            });
        }
    }
}

impl Element {
    /// `Foo` in both `<Foo/>` and `<Action ID="Foo"/>`.
    fn id(&self) -> &str {
        self.get("ID")
            .filter(|id| !id.is_empty() && CATEGORIES.contains(&self.tag.as_str()))
            .unwrap_or(&self.tag)
    }

    /// The attributes that are the node's own, not the engine's.
    fn ports(&self) -> impl Iterator<Item = (&str, &str)> {
        let all = self.attributes.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        all.filter(|(name, _)| !matches!(*name, "ID" | "name") && !name.starts_with('_'))
    }

    fn is_subtree(&self) -> bool {
        matches!(self.tag.as_str(), "SubTree" | "SubTreePlus")
    }
}

/// Version 3 also lets a tree's ID stand as a tag.
fn called_id(element: &Element) -> &str {
    if element.is_subtree() { element.get("ID").unwrap_or_default() } else { element.id() }
}

struct Translator<'a> {
    draft: &'a mut Draft,
    models: &'a BTreeMap<String, Model>,
    /// Their places in the draft, by ID.
    trees: BTreeMap<&'a str, usize>,
    /// Those whose root may be skipped.
    skippable: BTreeSet<usize>,
    keys: Keys,
    /// The one being translated.
    tree: usize,
    is_3: bool,
    /// How many keys have been added to hold what a built-in node remembers.
    made_up: usize,
}

impl script::Names for Translator<'_> {
    fn key(&mut self, name: &str) -> String {
        self.keys.declare(self.draft, self.tree, name)
    }

    fn types(&mut self) -> &mut BTreeMap<String, script::Type> {
        &mut self.keys.types
    }
}

impl Translator<'_> {
    fn root(&mut self, mut tree: Element) -> Result<Option<Node>> {
        tree.descendants().try_for_each(|element| self.draft.admit(&element.place, 0))?;
        tree.children.iter_mut().for_each(|child| self.rewrite(child));
        let mut roots: Vec<_> =
            tree.children.iter().map(|child| self.node(child, Skip::AsSuccess)).collect();
        let root = match roots.len() {
            0 | 1 => roots.pop(),
            _ => Some(self.draft.flag(
                parent("Sequence", roots),
                &tree.place,
                "this tree has several roots, which now run in order",
            )),
        };
        let notes =
            tree.comments.iter().map(String::as_str).chain(
                ["_description", "description"].into_iter().filter_map(|name| tree.get(name)),
            );
        Ok(root.map(|root| notes.fold(root, Node::noted)))
    }

    /// A name that no script of the user's has, and that is not shared with callers.
    fn make_up(&mut self, purpose: &str) -> String {
        self.made_up += 1;
        format!("_{purpose}_{}", self.made_up)
    }

    fn node(&mut self, element: &Element, skip: Skip) -> Node {
        let mut node = self.bare(element, skip);
        if let Some(name) = element.get("name").filter(|name| !name.is_empty()) {
            let earlier = node.text("name").unwrap_or_default().to_owned();
            node = node.with("name", name).noted(&earlier);
        }
        let comments = element.comments.iter().chain([&element.text]).map(String::as_str);
        node = comments.chain(element.get("_description")).fold(node, Node::noted);
        let is_read = |name: &str| {
            conditions::ATTRIBUTES.contains(&name)
                || SHARING.contains(&name)
                || matches!(name, "_description" | "_uid" | "_fullpath")
        };
        for (name, value) in
            element.attributes.iter().filter(|(name, _)| name.starts_with('_') && !is_read(name))
        {
            node = self.draft.flag(
                node,
                &element.place,
                format!("{name}=\"{value}\" is not known, and does nothing"),
            );
        }
        self.conditioned(node, element, skip)
    }

    /// Without its name, notes and conditions.
    fn bare(&mut self, element: &Element, skip: Skip) -> Node {
        let id = element.id();
        let is_leaf = self.models.get(id).is_some_and(|model| model.category != "SubTree");
        let is_tree =
            !is_leaf && !built_in::is_known(id) && element.tag == id && self.trees.contains_key(id);
        if element.children.is_empty() && (element.is_subtree() || is_tree) {
            return self.subtree(element, skip);
        }
        if let Some(node) = self.built_in(element, skip) {
            return node;
        }
        if let Some((.., ports)) = built_in::NODES.iter().find(|(known, ..)| *known == id) {
            let given: Vec<_> =
                element.ports().map(|(name, value)| format!("{name}=\"{value}\"")).collect();
            let why = format!(
                "this `{id}`, with [{}] and {} below it, is not the built-in one, whose ports are [{}]; it is taken for your own",
                given.join(" "),
                element.children.len(),
                ports.join(" ")
            );
            self.draft.warn(&element.place, why);
        }
        let children =
            element.children.iter().map(|child| self.node(child, Skip::Unsure)).collect::<Vec<_>>();
        if children.is_empty() {
            if let Some(model) = self.models.get(id).filter(|_| built_in::is_known(id)) {
                declare(id, model, self.draft);
            }
            if matches!(element.tag.as_str(), "Action" | "Condition") {
                self.draft.leaves.stub(id).said_to_be_condition(element.tag == "Condition");
            }
        }
        let args = self.args(element);
        self.draft.unknown(id, args, children, &element.place)
    }

    fn args(&mut self, element: &Element) -> Entries {
        let ports = self.models.get(element.id()).map(|model| &model.ports);
        let defaults = ports
            .into_iter()
            .flatten()
            .filter_map(|(name, port)| Some((name.as_str(), port.default.as_ref()?.as_text()?)));
        let defaults = defaults.filter(|(name, default)| {
            element.get(name).is_none() && keys::named_by(name, default).is_some()
        });
        let mut args = Entries::default();
        for (name, value) in element.ports().chain(defaults) {
            let port = ports.and_then(|ports| ports.get(name));
            let is_output = element.children.is_empty() && port.is_some_and(|port| port.is_output);
            let value = match keys::named_by(name, value) {
                Some(key) if is_output => {
                    self.keys.declare(self.draft, self.tree, key).as_str().into()
                }
                Some(key) => Literal::key(&self.keys.declare(self.draft, self.tree, key)),
                None => constant(value, port),
            };
            args.set(name, value);
        }
        args
    }

    fn subtree(&mut self, element: &Element, skip: Skip) -> Node {
        let id = called_id(element);
        let place = &element.place;
        let callee = self.trees.get(id).copied();
        let model = self.models.get(id);
        let shares = SHARING.iter().any(|name| element.is_true(name));
        let bare_is_key = self.is_3 && element.tag != "SubTreePlus";
        let is_ignored = bare_is_key && element.is_true("__shared_blackboard");
        let mut args = Entries::default();
        let ports = model
            .into_iter()
            .flat_map(|model| &model.ports)
            .filter(|(name, _)| !name.starts_with('_'));
        let unset = ports.filter(|(name, _)| !shares && !self.is_3 && element.get(name).is_none());
        let defaults: Vec<_> = unset
            .filter_map(|(name, port)| Some((name.as_str(), port.default.as_ref()?)))
            .collect();
        let defaults = defaults.into_iter().map(|(name, default)| {
            (name, default.as_text().map_or(default.to_string(), str::to_owned))
        });
        let mut given = BTreeSet::new();
        for (name, value) in element
            .ports()
            .filter(|_| !is_ignored)
            .map(|(name, value)| (name, value.to_owned()))
            .chain(defaults)
        {
            let port = model.and_then(|model| model.ports.get(name));
            let value = match keys::named_by(name, &value)
                .or(Some(value.as_str()).filter(|key| bare_is_key && !key.is_empty()))
            {
                Some(key) => Literal::key(&self.keys.declare(self.draft, self.tree, key)),
                None => constant(&value, port),
            };
            let parameter = callee
                .map_or(name.to_owned(), |callee| self.keys.parameter(self.draft, callee, name));
            if let (Some(callee), Some(port)) = (callee, port) {
                self.draft.trees[callee].key(&parameter).doc = port.doc.clone();
            }
            args.set(&parameter, value);
            given.insert(name.to_owned());
        }
        let name = callee.map_or_else(
            || self.draft.name_for(id),
            |callee| self.draft.trees[callee].name.clone(),
        );
        let mut node = childless("Subtree").with("tree", &*name).with_args(args);
        if is_ignored && element.ports().next().is_some() {
            let ports: Vec<_> =
                element.ports().map(|(name, value)| format!("{name}=\"{value}\"")).collect();
            node = self.draft.flag(
                node,
                place,
                format!(
                    "version 3 ignores {} beside __shared_blackboard, and so does this",
                    ports.join(", ")
                ),
            );
        }
        let Some(callee) = callee else {
            return self.draft.flag(
                node,
                place,
                format!("the tree `{id}` is in none of these files; make trees/{name}.ron"),
            );
        };
        if skip != Skip::AsSuccess && self.skippable.contains(&callee) {
            node = self.draft.flag(
                node,
                place,
                format!("when all of `{id}` is skipped, this call now succeeds"),
            );
        }
        if shares {
            self.keys.will_share(self.tree, callee, given);
        }
        node.with_some(keys::SHARES, shares.then_some(Literal::Number(callee as f64)))
    }
}
