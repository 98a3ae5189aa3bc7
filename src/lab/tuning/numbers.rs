//! A player's numbers, wherever they are written: in keys, in nodes, or in an NPC's file.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, anyhow, bail};
use serde::Serialize;
use tickwright_arena::PlayerSpec;
use tickwright_arena::npc::Npc;
use tickwright_runtime::{
    Document, Entries, Errors, FieldType, FileKind, Kind, Literal, Manifest, Node, ParamType,
    Scope, Sources, tree_name,
};

use crate::project::FALLBACK;
use crate::project::data_files;
use crate::text::fields::with_field;

pub type Range = (f64, f64);

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Number {
    pub file: String,
    pub name: String,
    /// The node that it is in, by its place in the tree and its title.
    #[serde(skip)]
    node: Option<(usize, String)>,
    pub value: f64,
    /// The range to search, if the number is marked as tunable.
    pub range: Option<Range>,
    /// What it may be at all.
    #[serde(skip)]
    pub bounds: Range,
    #[serde(skip)]
    is_whole: bool,
}

const ANY: Range = (-1e9, 1e9);

impl Number {
    pub fn label(&self) -> String {
        let owner = self
            .file
            .rsplit('/')
            .next()
            .and_then(|name| name.rsplit_once('.'))
            .map_or("", |(stem, _)| stem);
        format!("{} › {}", self.node.as_ref().map_or(owner, |(_, title)| title), self.name)
    }

    /// A range to begin with, when it is first marked.
    pub fn usual_range(&self) -> Range {
        let reach =
            if self.bounds.1 - self.bounds.0 <= 100.0 { 100.0 } else { self.value.abs().max(1.0) };
        ((self.value - reach).max(self.bounds.0), (self.value + reach).min(self.bounds.1))
    }

    /// The nearest value in its range that a person might have typed.
    pub fn tidy(&self, value: f64) -> f64 {
        let (low, high) = self.range.unwrap_or(self.bounds);
        let low = low.clamp(self.bounds.0, self.bounds.1);
        let high = high.clamp(self.bounds.0, self.bounds.1);
        let places =
            (-((high - low) / 50.0).log10().floor()).min(if self.is_whole { 0.0 } else { 9.0 })
                as i32;
        let scale = 10_f64.powi(places.abs());
        let rounded = if places < 0 {
            (value / scale).round() * scale
        } else {
            (value * scale).round() / scale
        };
        0.0 + if self.is_whole {
            rounded.max(low.ceil()).min(high.floor())
        } else {
            rounded.clamp(low, high)
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        (&self.file, &self.name, &self.node) == (&other.file, &other.name, &other.node)
    }
}

/// The project's file, or else the starter's data.
pub fn text_of<'a>(sources: &'a Sources, path: &str) -> Result<&'a str> {
    let found = sources
        .get(path)
        .or_else(|| FALLBACK.get(path))
        .with_context(|| format!("{path} is gone"))?;
    Ok(found.map_err(|error| Errors::from(error.clone()))?)
}

/// Gives all of a player's numbers, whether or not they are marked for tuning.
pub fn numbers(sources: &Sources, manifest: &Manifest, player: &PlayerSpec) -> Result<Vec<Number>> {
    let mut found = Vec::new();
    let root = match player {
        PlayerSpec::Tree(tree) => tree_name(tree),
        PlayerSpec::Npc(name) => {
            let wanted = format!("{}{name}.ron", Npc::FOLDER);
            let file = data_files::find(sources, Npc::FOLDER, name).unwrap_or(&wanted);
            let npc = Npc::parse(
                file,
                text_of(sources, file).map_err(|_| anyhow!("there is no NPC `{name}`"))?,
            )
            .map_err(Errors::from)?;
            for (name, value) in npc.numbers() {
                let range =
                    npc.tune().iter().find(|(marked, _)| *marked == name).map(|(_, range)| *range);
                found.push(Number {
                    file: file.to_owned(),
                    bounds: Npc::bounds(&name),
                    name,
                    node: None,
                    value,
                    range,
                    is_whole: false,
                });
            }
            tree_name(&npc.tree)
        }
        _ => bail!("`{player}` has no numbers to tune; give a tree or an NPC"),
    };
    let trees = reachable_trees(sources, root)?;
    for (name, path, document) in &trees {
        let calls = trees
            .iter()
            .flat_map(|(.., caller)| caller.nodes())
            .filter(|node| node.trees().any(|tree| tree_name(tree) == *name));
        let calls: Vec<_> = calls.map(Node::args).collect();
        let is_always_given =
            |key: &str| !calls.is_empty() && calls.iter().all(|args| args.get(key).is_some());
        found.extend(numbers_in_keys(path, document, manifest, is_always_given));
        for (place, node) in document.nodes().enumerate() {
            found.extend(numbers_in_node(path, place, node, manifest)?);
        }
    }
    Ok(found)
}

/// Gives the name, path and document of the tree `root`, and of every tree that it calls at any depth.
fn reachable_trees(sources: &Sources, root: String) -> Result<Vec<(String, &str, Document)>> {
    let files: BTreeMap<_, _> =
        sources.files(FileKind::Tree).map(|(path, _)| (tree_name(path), path)).collect();
    let mut waiting = vec![root];
    let mut seen = BTreeSet::new();
    let mut trees = Vec::new();
    while let Some(name) = waiting.pop() {
        if let Some(&path) = files.get(&name)
            && seen.insert(name.clone())
        {
            let document = Document::parse(path, text_of(sources, path)?).map_err(Errors::from)?;
            waiting.extend(document.nodes().flat_map(Node::trees).map(tree_name));
            trees.push((name, path, document));
        }
    }
    Ok(trees)
}

/// Gives the numbers among a tree's keys. A parameter that every caller gives is left out, since its default is never used.
fn numbers_in_keys(
    path: &str,
    document: &Document,
    manifest: &Manifest,
    is_always_given: impl Fn(&str) -> bool,
) -> Vec<Number> {
    let slots: Vec<_> = document.nodes().flat_map(|node| slots(node, manifest)).collect();
    let mut found = Vec::new();
    for key in document.keys() {
        if key.scope == Scope::Param && is_always_given(&key.name) {
            continue;
        }
        let Some(value) =
            key.default.as_number().or(key.tune.map(|(low, high)| low.midpoint(high)))
        else {
            continue;
        };
        // The number must suit everything that it is handed to.
        let (mut low, mut high) = ANY;
        let mut is_whole = false;
        for slot in slots.iter().filter(|slot| slot.value.as_key() == Some(&key.name)) {
            low = low.max(slot.bounds.0);
            high = high.min(slot.bounds.1).max(low);
            is_whole |= slot.is_whole;
        }
        found.push(Number {
            file: path.to_owned(),
            name: key.name,
            node: None,
            value,
            range: key.tune,
            bounds: (low, high),
            is_whole,
        });
    }
    found
}

/// Gives the numbers in a node's fields and arguments. It fails if the node marks for tuning what is not one of them.
fn numbers_in_node(
    path: &str,
    place: usize,
    node: &Node,
    manifest: &Manifest,
) -> Result<Vec<Number>> {
    let title = node.text("name").or(node.text("leaf")).unwrap_or(node.kind());
    let marks = ranges(node);
    let mut found = Vec::new();
    for Slot { name, value, bounds, is_whole } in slots(node, manifest) {
        if let Literal::Number(value) = value {
            let range = marks.get(&name).and_then(Literal::as_range);
            let node = Some((place, title.to_owned()));
            found.push(Number {
                file: path.to_owned(),
                name,
                node,
                value,
                range,
                bounds,
                is_whole,
            });
        }
    }
    if let Some((stray, _)) =
        marks.named().find(|(name, _)| found.iter().all(|number| number.name != *name))
    {
        bail!("in {path}, `{title}` marks `{stray}` for tuning, and gives no number of that name");
    }
    Ok(found)
}

/// A field or an argument of a node, which may hold a number.
struct Slot {
    name: String,
    value: Literal,
    bounds: Range,
    is_whole: bool,
}

fn slots(node: &Node, manifest: &Manifest) -> Vec<Slot> {
    let mut slots = Vec::new();
    let mut add_args = |leaf: Option<&str>, args: &Entries| {
        let params = leaf
            .and_then(|leaf| manifest.leaf(leaf))
            .map_or(&[][..], |leaf| &leaf.signature.params);
        slots.extend(args.named().map(|(name, value)| {
            let param = params.iter().find(|param| param.name == name);
            let bounds =
                param.map_or(ANY, |param| (param.min.unwrap_or(ANY.0), param.max.unwrap_or(ANY.1)));
            Slot {
                name: name.to_owned(),
                value: value.clone(),
                bounds,
                is_whole: param.is_some_and(|param| param.ty == ParamType::Integer),
            }
        }));
    };
    add_args(node.text("leaf"), &node.args());
    for value in node.fields().values() {
        if let Literal::Call(_, parts) = value
            && let [leaf, Literal::Map(args)] = parts.values().collect::<Vec<_>>()[..]
        {
            add_args(leaf.as_text(), args);
        }
    }
    for (name, value) in node.fields().named().filter(|(name, _)| *name != "case") {
        let (bounds, is_whole) = match Kind::named(node.kind())
            .and_then(|kind| kind.field(name))
            .map(|field| field.ty)
        {
            Some(FieldType::Number { max, whole }) => ((0.0, max), whole),
            _ => (if name == "weight" { (0.0, ANY.1) } else { ANY }, false),
        };
        slots.push(Slot { name: name.to_owned(), value: value.clone(), bounds, is_whole });
    }
    slots
}

fn ranges(node: &Node) -> Entries {
    if let Some(Literal::Map(ranges)) = node.field("tune") {
        ranges.clone()
    } else {
        Entries::default()
    }
}

fn nth_mut<'a>(node: &'a mut Node, place: &mut usize) -> Option<&'a mut Node> {
    if *place == 0 {
        return Some(node);
    }
    *place -= 1;
    node.children_mut().iter_mut().find_map(|child| nth_mut(child, place))
}

/// Sets the first number of that name in a map of arguments within a value.
fn set_within(value: &mut Literal, name: &str, number: f64) -> bool {
    match value {
        Literal::Map(args) if matches!(args.get(name), Some(Literal::Number(_))) => {
            args.set(name, Literal::Number(number));
            true
        }
        Literal::Call(_, parts) => parts.values_mut().any(|part| set_within(part, name, number)),
        _ => false,
    }
}

/// The text of the file that holds a number, with another value or range for it.
fn changed(text: &str, old: &Number, value: f64, range: Option<Range>) -> Option<String> {
    let spelt = |(low, high): Range| Literal::call("", [low, high].map(Literal::Number));
    if FileKind::of(&old.file) == Some(FileKind::Data) {
        let edited = if range == old.range {
            let place: Vec<_> = old.name.splitn(2, '.').collect();
            with_field(&old.file, text, &place, Some(Literal::Number(value)))
        } else {
            with_field(&old.file, text, &["tune", &old.name], range.map(spelt))
        };
        return edited.ok();
    }
    let mut document = Document::parse(&old.file, text).ok()?;
    if let Some((mut place, _)) = old.node {
        let node = nth_mut(document.root.as_mut()?, &mut place)?;
        let mut fields: Vec<_> =
            node.fields().named().map(|(name, value)| (name.to_owned(), value.clone())).collect();
        fields.sort_by_key(|(name, _)| name != "args");
        let holder = fields.into_iter().find_map(|(name, mut field)| {
            set_within(&mut field, &old.name, value).then_some((name, field))
        });
        let (name, field) = holder.unwrap_or((old.name.clone(), Literal::Number(value)));
        node.set_field(&name, Some(field));
        let mut marks = ranges(node);
        marks.put(&old.name, range.map(spelt));
        node.set_field("tune", (!marks.is_empty()).then_some(Literal::Map(marks)));
    } else {
        let mut key = document.keys().into_iter().find(|key| key.name == old.name)?;
        key.default = value.into();
        key.tune = range;
        document.set_key(&key);
    }
    Some(document.to_ron())
}

/// The files that change when numbers are given new values, with their new text.
pub fn with_values(
    sources: &Sources,
    numbers: &[Number],
    values: &[f64],
) -> Result<Vec<(String, String)>> {
    let mut files = BTreeMap::<&str, String>::new();
    for (number, &value) in
        numbers.iter().zip(values).filter(|(number, value)| number.value != **value)
    {
        let text = files
            .get(&*number.file)
            .map_or_else(|| text_of(sources, &number.file), |text| Ok(text))?;
        let text = changed(text, number, value, number.range)
            .with_context(|| format!("{} is no longer in {}", number.label(), number.file))?;
        files.insert(&number.file, text);
    }
    Ok(files.into_iter().map(|(path, text)| (path.to_owned(), text)).collect())
}

/// The file that changes when a number is marked, or with `None` unmarked.
pub fn with_range(
    sources: &Sources,
    number: &Number,
    range: Option<Range>,
) -> Result<(String, String)> {
    let text = changed(text_of(sources, &number.file)?, number, number.value, range);
    Ok((number.file.clone(), text.with_context(|| format!("{} cannot be marked", number.label()))?))
}

/// Finds numbers again among those of files that may have been edited since.
pub fn found_again(earlier: &[Number], now: &[Number]) -> Result<Vec<Number>> {
    let find = |old: &Number| {
        now.iter()
            .find(|new| new.is_same(old))
            .cloned()
            .with_context(|| format!("{} has moved or gone since it was tuned", old.label()))
    };
    earlier.iter().map(find).collect()
}
