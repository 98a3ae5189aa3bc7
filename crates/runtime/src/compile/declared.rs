//! What is known of a project's trees before their nodes are looked at.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::report::{Place, Report};
use super::scripts::Scripts;
use crate::document::{Span, TREE_FIELDS};
use crate::{Document, Key, KeyType, Literal, Manifest, Text};

/// What is known of a tree before its nodes are looked at.
pub(super) struct Declared<'a> {
    pub name: String,
    /// The document is missing if the file does not parse.
    pub document: Option<Document>,
    pub keys: Vec<Arc<Key>>,
    pub key_index: FxHashMap<Text, u32>,
    /// The world that the tree names, if that is not the one compiled for.
    pub foreign: Option<String>,
    pub report: Report<'a>,
}

impl<'a> Declared<'a> {
    pub fn new(
        name: String,
        document: Option<Document>,
        report: Report<'a>,
        host: &Manifest,
    ) -> Self {
        let world = document.as_ref().and_then(Document::world);
        let foreign = world.filter(|&world| world != host.world).map(str::to_owned);
        let keys =
            document.as_ref().map(|document| read_header(document, &report)).unwrap_or_default();
        let key_index =
            keys.iter().zip(0..).map(|(key, index)| (key.name.as_str().into(), index)).collect();
        Self { name, document, keys, key_index, foreign, report }
    }

    pub fn key(&self, name: &str) -> Option<&Key> {
        self.key_index.get(name).map(|&index| &*self.keys[index as usize])
    }
}

fn read_header(document: &Document, report: &Report<'_>) -> Vec<Arc<Key>> {
    for entry in &document.fields.items {
        let wrong = |expected: &str| {
            let message = format!("`{}` must be {expected}", entry.name());
            report.error("wrong-type", Place::outside_nodes(entry.span), message, None);
        };
        match (entry.name(), &entry.value) {
            ("format", _) | ("world", Literal::Text(_)) | ("blackboard", Literal::Map(_)) => {}
            ("world" | "blackboard", value) if value.as_word() == Some("None") => {}
            ("world", _) => wrong("a name in quotes"),
            ("blackboard", _) => wrong("a map, like `{\"alarm\": Bool()}`"),
            (other, _) => {
                let place = Place::outside_nodes(if other.is_empty() {
                    entry.span
                } else {
                    entry.name_span
                });
                let message = format!("a tree has no field `{other}`");
                report.error("unknown-field", place, message, report.suggest(other, TREE_FIELDS));
            }
        }
    }
    let keys = document.key_entries().iter().map(|entry| {
        Arc::new(Key::read(entry, &mut |problem| {
            let place = Place::outside_nodes(Span::new(problem.span));
            report.error(problem.code, place, problem.message, problem.help);
        }))
    });
    keys.collect()
}

/// What all of a project's trees are checked against.
pub(super) struct Context<'a> {
    pub scripts: &'a Scripts,
    pub trees: BTreeMap<&'a str, &'a Declared<'a>>,
    /// Each shared or group key, for the trees that use it without declaring it. Where declarations disagree,
    /// its type is left open.
    pub shared: BTreeMap<&'a str, Arc<Key>>,
    pub options: &'a super::Options,
    /// How many leaf calls have been numbered.
    pub calls: Cell<u32>,
    /// The texts in inline Lua, which may name keys, by tree.
    pub inline_texts: RefCell<FxHashMap<Text, FxHashSet<Text>>>,
}

impl<'a> Context<'a> {
    pub fn new(
        scripts: &'a Scripts,
        trees: &'a [Declared<'a>],
        options: &'a super::Options,
    ) -> Self {
        let keys = trees.iter().filter(|tree| tree.foreign.is_none()).flat_map(|tree| &tree.keys);
        let mut shared = BTreeMap::new();
        for key in keys.filter(|key| key.scope.spans_trees()) {
            let first = shared.entry(&*key.name).or_insert_with(|| key.clone());
            if first.ty != key.ty {
                Arc::make_mut(first).ty = KeyType::Any;
            }
            if (&first.choices, first.size) != (&key.choices, key.size) {
                let open = Arc::make_mut(first);
                open.choices.clear();
                open.size = None;
            }
        }
        Self {
            scripts,
            trees: trees.iter().map(|tree| (&*tree.name, tree)).collect(),
            shared,
            options,
            calls: Cell::new(0),
            inline_texts: RefCell::default(),
        }
    }
}
