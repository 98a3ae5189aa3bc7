//! The fork's files, in which nodes nest, a subtree is another file, and all trees share their variables.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use tickwright_runtime::{Entries, Literal, Node, Scope};

use super::json::{Json, Object};
use super::overrides::{Overrides, Settings};
use super::{LOOPS, has_only, number, rounds};
use crate::exchange::draft::Draft;
use crate::exchange::input::Input;
use crate::exchange::leaves::Port;
use crate::exchange::nodes::{Building, childless, condition, parent};
use crate::exchange::place::Place;
use crate::text::lua_text;

/// The leaves that [`Translator::built_in`] translates.
const BUILT_IN: [&str; 7] = ["Log", "Wait", "Clear", "Now", "IsNull", "NotNull", "Cmp"];
const COMPARISONS: [(&str, &str); 5] =
    [("gt", ">"), ("ge", ">="), ("eq", "=="), ("le", "<="), ("lt", "<")];
/// Paths in a tree begin at a workspace that it does not name, so this many folders above it are tried.
const FOLDERS_TRIED: usize = 4;

pub fn import(first: &Input, draft: &mut Draft) -> Result<()> {
    let palette = first
        .folder()
        .ancestors()
        .take(FOLDERS_TRIED)
        .map(|folder| folder.join("node-config.b3-setting"))
        .find(|path| path.is_file());
    if let Some(path) = palette {
        match Input::read(&path, Some(first), draft)
            .and_then(|input| Json::parse(&input).map(|json| declare(&json.items(), draft)))
        {
            Ok(()) => {}
            Err(error) => draft.warn(
                &first.place(0),
                format!("the list of nodes beside this tree is left out: {error:#}"),
            ),
        }
    }
    let mut translator = Translator {
        draft,
        first,
        trees: BTreeMap::new(),
        waiting: Vec::new(),
        tree: 0,
        overrides: Overrides::default(),
        callers: Vec::new(),
        layers: Vec::new(),
    };
    translator.tree_at(first.path.clone(), &first.place(0))?;
    while let Some((tree, (path, callers))) = translator.waiting.pop() {
        let other =
            (tree > 0).then(|| Input::read(&path, Some(first), translator.draft)).transpose()?;
        translator.tree = tree;
        translator.callers = callers;
        translator.file(other.as_ref().unwrap_or(first))?;
    }
    translator.overrides.warn_of_unused(draft);
    draft
        .cycle()
        .map_or(Ok(()), |place| Err(place.error("these trees include each other in a cycle")))
}

pub fn declare(palette: &[Json<'_>], draft: &mut Draft) {
    for node in palette.iter().map(|node| node.object()) {
        let (Some(name), Some(category)) = (node.text("name"), node.text("type")) else { continue };
        let is_leaf = matches!(category.as_str(), "Action" | "Condition")
            && node.text("children").is_none_or(|count| count == "0");
        if !is_leaf || BUILT_IN.contains(&name.as_str()) {
            continue;
        }
        let stub = draft.leaves.stub(&name);
        stub.said_to_be_condition(category == "Condition");
        stub.doc = ["desc", "doc"]
            .into_iter()
            .filter_map(|field| node.text(field))
            .collect::<Vec<_>>()
            .join("\n");
        for arg in node.items("args").into_iter().map(Json::object) {
            let port = Port { doc: arg.text("desc").unwrap_or_default(), ..Port::default() };
            stub.ports.extend(arg.text("name").map(|name| (name, port)));
        }
        for side in ["input", "output"] {
            for (index, doc) in node.items(side).into_iter().enumerate() {
                stub.ports.insert(
                    slot(side, index),
                    Port { doc: doc.text(), is_output: side == "output", ..Port::default() },
                );
            }
        }
    }
}

/// Names the parameter for a node's input or output.
fn slot(side: &str, index: usize) -> String {
    format!("{side}_{}", index + 1)
}

struct Translator<'a> {
    draft: &'a mut Draft,
    first: &'a Input,
    /// The place of each variant among the draft's trees.
    trees: BTreeMap<Variant, usize>,
    waiting: Vec<(usize, Variant)>,
    /// The place in the draft of the tree being translated.
    tree: usize,
    overrides: Overrides,
    /// The files whose overrides apply to its nodes, the outermost first.
    callers: Vec<PathBuf>,
    /// The files whose overrides apply to its subtrees.
    layers: Vec<PathBuf>,
}

/// A file, and the files whose overrides apply to it. Each variant of a subtree becomes a tree of its own.
type Variant = (PathBuf, Vec<PathBuf>);

impl Translator<'_> {
    fn tree_at(&mut self, path: PathBuf, place: &Place) -> Result<usize> {
        let title = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let variant = (path, self.layers.clone());
        if let Some(&tree) = self.trees.get(&variant) {
            return Ok(tree);
        }
        let tree = self.draft.add_tree(&title, place.clone())?;
        self.trees.insert(variant.clone(), tree);
        self.waiting.push((tree, variant));
        Ok(tree)
    }

    fn file(&mut self, input: &Input) -> Result<()> {
        let file = Json::parse(input)?.object();
        self.draft.trees[self.tree].place = file.place.clone();
        let locals = file
            .get("variables")
            .map(|variables| variables.object().items("locals"))
            .unwrap_or_default();
        for variable in locals
            .into_iter()
            .chain(file.items("vars"))
            .chain(file.items("declvar"))
            .map(Json::object)
        {
            if let Some(name) = variable.text("name") {
                self.key(&name);
                self.draft.trees[self.tree].key(&name).doc =
                    variable.text("desc").unwrap_or_default();
            }
        }
        self.layers = self.callers.clone();
        if self.overrides.read(&input.path, &file)? && !self.layers.contains(&input.path) {
            self.layers.push(input.path.clone());
        }
        let root = file
            .get("root")
            .filter(|root| root.is_object())
            .map(|root| self.node(&root.object(), 1))
            .transpose()?;
        let desc = file.text("desc").unwrap_or_default();
        self.draft.trees[self.tree].root = root
            .map(|root| if root.text("note") == Some(&desc) { root } else { root.noted(&desc) });
        Ok(())
    }

    fn key(&mut self, name: &str) {
        self.draft.trees[self.tree].key(name).scope = Scope::Shared;
    }

    fn node(&mut self, source: &Object<'_>, depth: usize) -> Result<Node> {
        self.draft.admit(&source.place, depth)?;
        self.draft.trees[self.tree].source_nodes += 1;
        let children = source
            .items("children")
            .iter()
            .map(|child| self.node(&child.object(), depth + 1))
            .collect::<Result<Vec<_>>>()?;
        let settings = self.overrides.settings_of(source, &self.callers)?;
        let node = match source.text("path") {
            // The editor may save a copy of the subtree's nodes under its call.
            Some(path) => self.subtree(&path, children, source, &settings)?,
            None => self.own(source, &settings, children),
        };
        let disabled = (settings.disabled == Some(true)).then_some(Literal::Bool(true));
        Ok(node.with_some("disabled", disabled).noted(&settings.desc.unwrap_or_default()))
    }

    fn subtree(
        &mut self,
        written: &str,
        copy: Vec<Node>,
        source: &Object<'_>,
        settings: &Settings,
    ) -> Result<Node> {
        let relative = PathBuf::from(written.replace('\\', "/"));
        let folders = || self.first.folder().ancestors().take(FOLDERS_TRIED);
        let beside = relative.file_name().map(|name| self.first.folder().join(name));
        let found = folders()
            .map(|folder| folder.join(&relative))
            .chain(beside)
            .find(|path| path.is_file());
        let Some(path) = found.and_then(|path| path.canonicalize().ok()) else {
            let name =
                self.draft.name_for(&relative.file_stem().unwrap_or_default().to_string_lossy());
            let (node, remedy) = match copy.is_empty() {
                true => {
                    (childless("Subtree").with("tree", &*name), format!("make trees/{name}.ron"))
                }
                false => (
                    self.own(source, settings, copy),
                    "the copy that was saved here stands in".to_owned(),
                ),
            };
            return Ok(self.draft.flag(
                node,
                &source.place,
                format!("the subtree `{written}` is missing; {remedy}"),
            ));
        };
        let callee = self.tree_at(path, &source.place)?;

        Ok(childless("Subtree").with("tree", &*self.draft.trees[callee].name))
    }

    fn own(&mut self, source: &Object<'_>, settings: &Settings, children: Vec<Node>) -> Node {
        let name = source.text("name").unwrap_or("unnamed".to_owned());
        let mut args = settings.args.clone();
        for (side, keys) in [("input", &settings.input), ("output", &settings.output)] {
            for (index, key) in keys.iter().flatten().enumerate() {
                if key.is_empty() || key == "null" {
                    continue;
                }
                self.key(key);
                let value = if side == "input" { Literal::key(key) } else { key.as_str().into() };
                args.set(&slot(side, index), value);
            }
        }
        if let Some(node) = self.built_in(&name, &args, &children, &source.place) {
            return node;
        }
        for (port, _) in
            args.named().filter(|(port, _)| children.is_empty() && port.starts_with("output_"))
        {
            self.draft.leaves.stub(&name).ports.entry(port.to_owned()).or_default().is_output =
                true;
        }
        self.draft.unknown(&name, args, children, &source.place)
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
        let input = args.get("input_1");
        let output = args.get("output_1").cloned();
        let read = || Some(format!("bb{}", lua_text::index(input?.as_key()?)));
        let times =
            |name| input.map_or_else(|| rounds(args.get(name)), |key| Some(Some(key.clone())));
        Some(match (name, children.len()) {
            ("Log", 0) if has_only(args, &["message"]) => {
                childless("Log").with("message", args.get("message")?.as_text()?)
            }
            ("Clear", 0) if has_only(args, &["output_1"]) => childless("Set").with("key", output?),
            ("Now", 0) if has_only(args, &["output_1"]) => {
                childless("Set").with("key", output?).with("lua", "ctx.time")
            }
            ("IsNull", 0) if has_only(args, &["input_1"]) => {
                condition(&format!("{} == nil", read()?))
            }
            ("NotNull", 0) if has_only(args, &["input_1"]) => {
                condition(&format!("{} ~= nil", read()?))
            }
            ("Cmp", 0) if has_only(args, &["input_1", "gt", "ge", "eq", "le", "lt"]) => {
                let value = read()?;
                let mut given =
                    COMPARISONS.iter().filter_map(|(name, symbol)| Some((symbol, args.get(name)?)));
                let ((symbol, bound), None) = (given.next()?, given.next()) else { return None };
                condition(&format!(
                    "{value} ~= nil and {value} {symbol} {}",
                    number(bound).filter(|bound| bound.is_finite())?
                ))
            }
            ("Wait", 0) | ("Timeout", 1) if has_only(args, &["time", "input_1"]) => {
                let time = input.cloned().or_else(|| {
                    args.get("time").and_then(number).and_then(crate::exchange::nodes::number)
                })?;
                self.draft.warn_once(place, "`time` is taken as seconds; if your game counts it in ticks or milliseconds, scale it");
                over(name).with("seconds", time)
            }
            ("ForEach", 1) if has_only(args, &["input_1", "output_1"]) => {
                over("ForEach").with("list", input?.clone()).with("into", output?)
            }
            ("Repeat" | "RepeatUntilSuccess" | "RepeatUntilFailure", 1)
                if has_only(args, &["count", "maxLoop", "input_1"]) =>
            {
                let times = times(if name == "Repeat" { "count" } else { "maxLoop" })?;
                let node = over(if name == "RepeatUntilSuccess" { "Retry" } else { "Repeat" })
                    .with_some("times", times);
                if name == "Repeat" {
                    self.draft.warn_once(place, LOOPS);
                }
                // It succeeds when its child fails, and fails when it runs out of rounds.
                if name == "RepeatUntilFailure" { parent("Inverter", [node]) } else { node }
            }
            _ if !args.is_empty() => return None,
            ("Sequence", _) => over("Sequence"),
            ("Selector", _) => over("Fallback"),
            ("Parallel", _) => {
                parent("Parallel", children.iter().map(|child| forced(child.clone())))
            }
            ("IfElse", 2 | 3) => over("IfThenElse"),
            ("Invert" | "Inverter" | "Not", 1) => over("Inverter"),
            ("AlwaysSuccess", 1) => over("ForceSuccess"),
            ("AlwaysFail" | "AlwaysFailure", 1) => over("ForceFailure"),
            ("AlwaysSuccess", 0) => childless("Succeed"),
            ("AlwaysFail" | "AlwaysFailure", 0) => childless("Fail"),
            ("Once", 1) => {
                let once =
                    parent("ForceSuccess", [over("Limit").with("times", Literal::Number(1.0))]);
                self.draft.flag(once, place, "this Once succeeds on later visits; if yours fails on them, put the ForceSuccess under the Limit")
            }
            _ => return None,
        })
    }
}

fn forced(child: Node) -> Node {
    if child.is_disabled() { child } else { parent("ForceSuccess", [child]) }
}
