//! Translates the trees of a [`Library`].
//!
//! Every tree is translated twice. The first time only gathers [`Facts`] about keys, such as whether one holds text,
//! and the second time uses them to write Lua that means what the scripts meant.

mod built_in;
mod conditions;
mod counts;
mod entries;
mod facts;
mod keys;
mod loops;
mod lua;
mod own_nodes;
mod scripts;
mod skipping;
mod subtrees;
mod switch;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use tickwright_runtime::Node;

use super::library::{Library, Model};
use super::vocabulary::{BuiltIn, SCRIPT_ATTRIBUTES};
use super::xml::Element;
use crate::exchange::draft::Draft;
use crate::exchange::input::Input;
use crate::exchange::nodes::{Building, parent};
use facts::Facts;
use keys::Keys;
use skipping::Skip;

pub fn import(input: &Input, draft: &mut Draft) -> Result<()> {
    let mut library = Library::of(input, draft)?;
    ensure!(
        !library.trees.is_empty() || !library.models.is_empty(),
        "{} has no <BehaviorTree> and no <TreeNodesModel>, and includes no file that is there and has one",
        input.name
    );
    for (tree, _) in &mut library.trees {
        tree.descendants().try_for_each(|element| draft.admit(&element.place, 0))?;
        correct_case(tree, &library.models, draft);
    }
    let outline = Outline::of(&library, draft)?;
    for (id, model) in library.models.iter().filter(|(id, _)| BuiltIn::named(id).is_none()) {
        own_nodes::declare(id, model, draft);
    }
    let facts = translate(&outline, &Facts::default(), &mut draft.clone())?;
    translate(&outline, &facts, draft)?;
    Ok(())
}

/// Takes `<inverter>` for `<Inverter>`, unless a model declares it.
fn correct_case(element: &mut Element, models: &BTreeMap<String, Model>, draft: &mut Draft) {
    if !element.children.is_empty()
        && !models.contains_key(element.id())
        && let Some(known) = BuiltIn::in_other_case(element.id())
    {
        draft.warn(&element.place, format!("`{}` is taken for `{}`", element.id(), known.id));
        element.tag = known.id.to_owned();
    }
    for child in &mut element.children {
        correct_case(child, models, draft);
    }
}

/// Fills in the draft's trees by what is `known`, and gives what they show about their keys.
fn translate(outline: &Outline<'_>, known: &Facts, draft: &mut Draft) -> Result<Facts> {
    let mut translator = Translator {
        draft,
        outline,
        known,
        learnt: Facts::default(),
        keys: Keys::new(outline),
        tree: 0,
        made_up: 0,
    };
    for (tree, (element, _)) in outline.library.trees.iter().enumerate() {
        translator.tree = tree;
        translator.made_up = 0;
        translator.draft.trees[tree].root = translator.root(element);
    }
    translator.share_keys()?;
    translator.finish_keys();
    Ok(translator.learnt)
}

/// What is known of the trees as a whole before any is translated. A tree's place is the same here and in the draft.
struct Outline<'a> {
    library: &'a Library,
    /// The trees' places, by ID.
    places: BTreeMap<&'a str, usize>,
    /// The trees that another calls.
    called: BTreeSet<usize>,
    /// The trees whose root may be skipped.
    skippable: BTreeSet<usize>,
    /// Whether any node may halt another.
    has_halts: bool,
}

impl<'a> Outline<'a> {
    fn of(library: &'a Library, draft: &mut Draft) -> Result<Self> {
        let mut places = BTreeMap::new();
        for (element, _) in &library.trees {
            let id = element.get("ID").unwrap_or("main");
            let tree = draft.add_tree(id, element.place.clone())?;
            draft.trees[tree].source_nodes = element.descendants().count();
            if *places.entry(id).or_insert(tree) != tree {
                let why = format!("an earlier tree is called `{id}` too, and calls go to that one");
                draft.warn(&element.place, why);
            }
        }
        let mut outline = Self {
            library,
            places,
            called: BTreeSet::new(),
            skippable: BTreeSet::new(),
            has_halts: false,
        };
        outline.called = outline.elements().filter_map(|element| outline.callee(element)).collect();
        outline.has_halts = outline.elements().any(built_in::may_halt);
        outline.find_skippable_trees();
        Ok(outline)
    }

    fn elements(&self) -> impl Iterator<Item = &'a Element> + use<'a> {
        self.library.trees.iter().flat_map(|(tree, _)| tree.descendants())
    }

    /// Gives the ID of the tree that an element calls. Version 3 also lets a tree's ID stand as a tag.
    fn called_id<'e>(&self, element: &'e Element) -> Option<&'e str> {
        let tag = element.tag.as_str();
        if !element.children.is_empty() {
            return None;
        } else if matches!(tag, "SubTree" | "SubTreePlus") {
            return Some(element.get("ID").unwrap_or_default());
        }
        let is_leaf = self.library.models.get(tag).is_some_and(|model| model.category != "SubTree");
        let is_tree = element.id() == tag && self.places.contains_key(tag);
        (is_tree && !is_leaf && BuiltIn::named(tag).is_none()).then_some(tag)
    }

    fn callee(&self, element: &Element) -> Option<usize> {
        self.places.get(self.called_id(element)?).copied()
    }
}

struct Translator<'a> {
    draft: &'a mut Draft,
    outline: &'a Outline<'a>,
    /// What the first translation found. It is empty during that one.
    known: &'a Facts,
    /// What this translation has found so far.
    learnt: Facts,
    keys: Keys,
    /// The tree that is being translated.
    tree: usize,
    /// How many keys have been added to that tree, to hold what a built-in node remembers.
    made_up: usize,
}

impl Translator<'_> {
    fn is_version_3(&self) -> bool {
        self.outline.library.trees[self.tree].1
    }

    fn root(&mut self, tree: &Element) -> Option<Node> {
        let mut root = match &tree.children[..] {
            [] => return None,
            [only] => self.only_root(only),
            several => {
                let roots = self.nodes(several, &Skip::SUCCEEDS);
                let why = "this tree has several roots, which now run in order";
                self.draft.flag(parent("Sequence", roots), &tree.place, why)
            }
        };
        let descriptions = ["_description", "description"].map(|name| tree.get(name));
        for note in
            tree.comments.iter().map(String::as_str).chain(descriptions.into_iter().flatten())
        {
            root = root.noted(note);
        }
        Some(root)
    }

    fn nodes(&mut self, elements: &[Element], skip: &Skip) -> Vec<Node> {
        elements.iter().map(|element| self.node(element, skip)).collect()
    }

    /// Translates an element with its conditions, name and notes. `skip` says how the result must show that it was skipped.
    fn node(&mut self, element: &Element, skip: &Skip) -> Node {
        let conditions = self.conditions_of(element);
        let may_skip = self.outline.may_skip_itself(element);
        self.conditioned(conditions, may_skip, skip, |this, skip| {
            let node = this.bare(element, skip);
            this.described(node, element)
        })
    }

    fn bare(&mut self, element: &Element, skip: &Skip) -> Node {
        if let Some(id) = self.outline.called_id(element) {
            return self.subtree(id, element, skip);
        }
        self.built_in(element, skip).unwrap_or_else(|| self.own_node(element))
    }

    fn described(&mut self, mut node: Node, element: &Element) -> Node {
        if let Some(name) = element.get("name").filter(|name| !name.is_empty()) {
            let earlier = node.text("name").unwrap_or_default().to_owned();
            node = node.with("name", name).noted(&earlier);
        }
        let comments = element.comments.iter().chain([&element.text]).map(String::as_str);
        node = comments.chain(element.get("_description")).fold(node, Node::noted);
        for (name, value) in &element.attributes {
            let is_known = SCRIPT_ATTRIBUTES.contains(&name.as_str())
                || subtrees::SHARING.contains(&name.as_str())
                || matches!(name.as_str(), "_description" | "_uid" | "_fullpath");
            if name.starts_with('_') && !is_known {
                let why = format!("{name}=\"{value}\" is not known, and does nothing");
                node = self.draft.flag(node, &element.place, why);
            }
        }
        node
    }
}
