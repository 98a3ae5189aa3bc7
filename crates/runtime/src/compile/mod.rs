//! Turns sources into programs and diagnostics. The same pass serves `check`, the editor's badges
//! and reload.
//!
//! Each file is checked once, on its own (`lower`); then the calls between files (`graph`). A
//! program is linked only when someone asks for it.

mod declared;
mod graph;
mod group_keys;
mod lints;
mod lower;
mod machines;
mod report;
mod scripts;
mod uses;

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use declared::{Context, Declared};
use report::Report;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::lua::Needs;
use crate::program::Unit;
use crate::sources::{FileKind, tree_name};
use crate::suggest::with_hint;
use crate::{
    Diagnostic, Document, Errors, Key, Limits, Manifest, Program, Rejected, Sources, Status, Text,
    Value, suggest,
};

/// The settings for [`Project::compile_with`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// What scripts may use, while they load and while they run.
    pub limits: Limits,
    /// Stand-ins for conditions and actions, by a node's name or else its leaf's name. Each node
    /// cycles through the statuses, one for each of its ticks, and needs no script.
    pub mocks: BTreeMap<String, Vec<Status>>,
    /// Whether to warn of each Lua action that may last more than a tick, and so would start again in a loaded game.
    pub warn_of_restarts: bool,
    /// Whether the [placeholders](crate::Node::is_placeholder) of an import run as sequences, and are no errors.
    #[doc(hidden)]
    pub runs_placeholders: bool,
    /// The leaves that the host supplies in place of the scripts' own.
    #[doc(hidden)]
    pub replaced_leaves: std::collections::BTreeSet<String>,
}

/// A project compiled for one world: its programs, its leaves and all that is wrong with it.
///
/// It is immutable, cheap to clone, and can be shared between threads.
///
/// ```
/// use tickwright_runtime::{Manifest, Project, Sources};
///
/// let mut sources = Sources::new();
/// sources.insert("scripts/guard.lua", r#"action("patrol", function() end)"#);
/// sources.insert("trees/guard.ron", r#"Tree(format: 1, root: Action(leaf: "patorl"))"#);
///
/// let project = Project::compile(&sources, &Manifest::default());
/// assert_eq!(project.diagnostics()[0].help(), Some("did you mean `patrol`?"));
/// assert!(project.program("guard").is_err());
/// ```
#[derive(Clone, Debug)]
pub struct Project(pub(crate) Arc<Compiled>);

#[derive(Debug)]
pub(crate) struct Compiled {
    pub sources: Sources,
    pub limits: Limits,
    /// The host's manifest, followed by the scripts' leaves.
    pub manifest: Manifest,
    /// How many leaf calls the trees hold.
    pub calls: usize,
    /// Which scripts each leaf needs.
    pub needs: Arc<Needs>,
    /// The methods of `world` that each script calls, with their lines.
    world_calls: FxHashMap<String, Vec<(Text, usize)>>,
    call_uses: FxHashMap<String, Vec<(crate::lua::lint::CallUse, usize)>>,
    reads: uses::LuaReads,
    /// The keys that have the scope `Group`.
    pub group_keys: BTreeMap<String, Arc<Key>>,
    /// The events that nodes wait for, and every text in the project's Lua, since any may name one.
    event_names: FxHashSet<Text>,
    trees: BTreeMap<String, Tree>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Debug)]
struct Tree {
    unit: Arc<Unit>,
    /// The world that it names, if that is not the one compiled for.
    foreign: Option<String>,
    program: OnceLock<Result<Arc<Program>, Errors>>,
}

impl Project {
    /// Compiles every tree and loads every script. Trees that name another world are only parsed.
    pub fn compile(sources: &Sources, host: &Manifest) -> Self {
        Self::compile_with(sources, host, &Options::default())
    }

    /// Compiles like [`compile`](Self::compile), with other limits or with mocks.
    pub fn compile_with(sources: &Sources, host: &Manifest, options: &Options) -> Self {
        let mut diagnostics: Vec<_> = sources.misplaced().collect();
        let scripts = scripts::load(sources, host, options, &mut diagnostics);
        let hints = Cell::new(0);
        let mut declared = declare_trees(sources, host, &hints, &mut diagnostics);
        let group_keys = group_keys::unify(&mut declared);
        let context = Context::new(&scripts, &declared, options);
        let (units, findings): (Vec<_>, Vec<_>) =
            declared.iter().map(|tree| lower::lower(tree, &context)).unzip();
        let callees_first = graph::check(&units, &declared);
        lints::across_subtrees(&units, &findings, &declared, &callees_first, &scripts);
        lints::unused_keys(&declared, &context);
        lints::events(&units, &declared, &context);
        if options.warn_of_restarts {
            lints::restarted_by_loading(&units, &declared, &scripts);
        }
        let calls = context.calls.get() as usize;
        let mut event_names: FxHashSet<_> =
            context.inline_texts.take().into_values().flatten().collect();
        let nodes = units.iter().flat_map(|unit| &unit.nodes);
        event_names.extend(nodes.filter_map(|node| Some(node.op.event()?.0.clone())));
        event_names.extend(scripts.texts);

        let mut trees = BTreeMap::new();
        for (tree, unit) in declared.drain(..).zip(units) {
            diagnostics.extend(tree.report.finish());
            trees.insert(
                tree.name,
                Tree { unit: Arc::new(unit), foreign: tree.foreign, program: OnceLock::new() },
            );
        }
        diagnostics.sort_by(|a, b| {
            (a.file(), a.line(), a.column()).cmp(&(b.file(), b.line(), b.column()))
        });
        diagnostics.dedup();
        Self(Arc::new(Compiled {
            sources: sources.clone(),
            limits: options.limits,
            manifest: scripts.manifest,
            needs: scripts.needs,
            world_calls: scripts.world_calls,
            call_uses: scripts.call_uses,
            reads: scripts.reads.into_inner(),
            calls,
            group_keys,
            event_names,
            trees,
            diagnostics,
        }))
    }

    /// Lists every error and warning, by file and line.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    /// The host's manifest with the scripts' leaves added.
    pub fn manifest(&self) -> &Manifest {
        &self.0.manifest
    }

    /// Lists each method of `ctx.world` that a script's code is seen to call, with the line of the call.
    pub fn world_calls(&self, script: &str) -> impl Iterator<Item = (&str, usize)> {
        let calls = self.0.world_calls.get(script).into_iter().flatten();
        calls.map(|(name, line)| (&**name, *line))
    }

    /// Judges how a script makes its calls, by some worlds in place of the one that it was compiled for.
    #[doc(hidden)]
    pub fn misused_calls(&self, script: &str, worlds: &[&Manifest]) -> Vec<Diagnostic> {
        let uses = self.0.call_uses.get(script).map_or(&[][..], Vec::as_slice);
        scripts::misused_calls(script, self.0.sources.text(script), uses, worlds)
    }

    /// Lists the path of the script that declares a leaf, and of each script that it requires while loading, directly
    /// or not.
    pub fn scripts_behind(&self, leaf: &str) -> Vec<&str> {
        self.0.needs.files_behind(leaf)
    }

    /// The files that it was compiled from.
    pub fn sources(&self) -> &Sources {
        &self.0.sources
    }

    /// Gives the program of a tree, named by its path with or without `trees/` and `.ron`.
    ///
    /// # Errors
    /// Gives the errors in that tree, in those it calls, and in any script. Errors in other trees
    /// do not stand in the way.
    pub fn program(&self, tree: &str) -> Result<Arc<Program>, Errors> {
        let name = tree_name(tree);
        let Some(found) = self.0.trees.get(&name) else {
            let message = format!("there is no tree `{name}`");
            let help = suggest(&name, self.0.trees.keys().map(String::as_str));
            return Err(Diagnostic::error("unknown-tree", &format!("trees/{name}.ron"), message)
                .with_help(help)
                .into());
        };
        found.program.get_or_init(|| self.link(found)).clone()
    }

    /// Checks an event that is about to be sent, and gives its payload as trees will see it.
    ///
    /// # Errors
    /// Fails if the event is neither declared nor listened for, or its payload is past a limit or does not fit.
    pub fn check_event(&self, event: &str, payload: Value) -> Result<Value, Rejected> {
        if self.0.manifest.event(event).is_some() || self.0.event_names.contains(event) {
            return self.check_payload(event, payload);
        }
        let mistake = format!("the event `{event}` is not declared, and nothing listens for it");
        Err(Rejected(with_hint(mistake, event, self.events().iter().copied())))
    }

    pub(crate) fn check_payload(&self, event: &str, payload: Value) -> Result<Value, Rejected> {
        payload
            .weigh()
            .map_err(|why| Rejected(format!("the payload of `{event}` cannot be sent: {why}")))?;
        self.0.manifest.check_payload(event, payload).map_err(Rejected)
    }

    /// Names the events that the game declares, and those that a node of some tree waits for.
    pub fn events(&self) -> BTreeSet<&str> {
        let declared = self.0.manifest.events.iter().flatten().map(|event| event.name.as_str());
        let nodes = self.0.trees.values().flat_map(|tree| &tree.unit.nodes);
        declared.chain(nodes.filter_map(|node| Some(&**node.op.event()?.0))).collect()
    }

    /// Gives the errors in scripts, which keep any tree from running.
    pub(crate) fn script_errors(&self) -> Result<(), Errors> {
        self.errors_in(|_| false)
    }

    fn link(&self, root: &Tree) -> Result<Arc<Program>, Errors> {
        if let Some(world) = &root.foreign {
            let message = format!(
                "this tree is for the world `{world}`, not for `{}`",
                self.0.manifest.world
            );
            return Err(Diagnostic::error("wrong-world", &root.unit.file, message).into());
        }
        let reached =
            graph::reachable(&root.unit, |name| self.0.trees.get(name).map(|tree| &*tree.unit));
        self.errors_in(|file| reached.contains_key(&*tree_name(file)))?;
        Ok(Arc::new(Program::link(&root.unit, &|name| &self.0.trees[name].unit)))
    }

    fn errors_in(&self, tree_matters: impl Fn(&str) -> bool) -> Result<(), Errors> {
        let matters = |file| FileKind::of(file) != Some(FileKind::Tree) || tree_matters(file);
        Errors::check(
            self.diagnostics()
                .iter()
                .filter(|found| found.is_error() && matters(found.file()))
                .cloned(),
        )
    }
}

/// Parses every tree and reads its keys, which other trees need before they can be checked.
fn declare_trees<'a>(
    sources: &'a Sources,
    host: &Manifest,
    hints: &'a Cell<usize>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Declared<'a>> {
    let mut files_by_name = BTreeMap::new();
    let mut trees = Vec::new();
    for (file, text) in sources.files(FileKind::Tree) {
        let name = tree_name(file);
        if let Some(first) = files_by_name.insert(name.clone(), file) {
            let message = format!("this file and {first} are both the tree `{name}`");
            diagnostics.push(
                Diagnostic::error("duplicate-tree", file, message)
                    .with_help("rename or delete one".to_owned()),
            );
            continue;
        }
        let parsed = text.map_err(Clone::clone).and_then(|text| Document::parse(file, text));
        let document = parsed.map_err(|error| diagnostics.push(error)).ok();
        trees.push(Declared::new(
            name,
            document,
            Report::new(file, text.unwrap_or_default(), hints),
            host,
        ));
    }
    trees
}
