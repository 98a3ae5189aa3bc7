//! Loads a project's scripts in a VM of their own, to learn what leaves they declare.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::uses::LuaReads;
use crate::diagnostic::{Lines, find_word};
use crate::lua::lint::{self, CallUse, FieldReads, LeafFacts, Outline, Pauses, Use};
use crate::lua::{Needs, Vm};
use crate::sources::{FileKind, composed};
use crate::{CallKind, Diagnostic, LeafInfo, LeafKind, Manifest, Sources, Text};

#[derive(Default)]
pub(super) struct Scripts {
    /// The host's manifest, followed by the scripts' leaves.
    pub manifest: Manifest,
    leaf_index: FxHashMap<String, usize>,
    /// What can be seen of each Lua leaf, by its place in the manifest.
    leaf_facts: FxHashMap<usize, LeafFacts>,
    pub needs: Arc<Needs>,
    /// The methods of `world` that each script calls, with their lines.
    pub world_calls: FxHashMap<String, Vec<(Text, usize)>>,
    /// How each script makes its calls of `world`.
    pub call_uses: FxHashMap<String, Vec<(CallUse, usize)>>,
    /// Every name and text in the scripts' code.
    pub texts: FxHashSet<Text>,
    pub sent: RefCell<SentEvents>,
    pub reads: RefCell<LuaReads>,
    /// The scripts in which something waits, yields, or makes a call that can.
    pausing: FxHashSet<String>,
    /// The source of the scripts that did not load.
    broken: Vec<String>,
    /// Whether a script could not even be read.
    unreadable: bool,
    vm: Option<Vm>,
    inline: RefCell<FxHashMap<String, Result<Rc<Outline>, String>>>,
}

/// The events that the project's own Lua sends.
#[derive(Default)]
pub(super) struct SentEvents {
    pub names: BTreeSet<Text>,
    /// Whether it also sends some whose names it works out.
    pub has_others: bool,
}

impl SentEvents {
    fn add_those_of(&mut self, outline: &Outline) {
        for (found, _) in outline.uses() {
            match found {
                Use::Sends(Some(name)) => {
                    self.names.insert(name.clone());
                }
                Use::Sends(None) => self.has_others = true,
                _ => {}
            }
        }
    }
}

pub(super) fn load(
    sources: &Sources,
    host: &Manifest,
    options: &super::Options,
    diagnostics: &mut Vec<Diagnostic>,
) -> Scripts {
    let mut scripts = Scripts { manifest: host.clone(), ..Scripts::default() };
    for (index, leaf) in host.leaves.iter().enumerate() {
        scripts.leaf_index.insert(composed(&leaf.signature.name), index);
    }
    let vm = match Vm::new(host, options.limits) {
        Ok(vm) => vm,
        Err(error) => {
            diagnostics.push(error);
            return scripts;
        }
    };
    let (modules, errors) = vm.load(sources);
    diagnostics.extend(errors);
    let mut only_declaring = FxHashSet::default();
    for (file, text) in sources.files(FileKind::Script) {
        match (modules.declared_in(file), text) {
            (Some(mut leaves), Ok(text)) => {
                leaves.retain(|(leaf, _)| {
                    let name = &leaf.signature.name;
                    !(options.replaced_leaves.contains(name) && host.leaf(name).is_some())
                });
                let outline = vm.outline_script(text).unwrap_or_default();
                if outline.only_declares() {
                    only_declaring.insert(file);
                }
                scripts.add(file, text, leaves, outline, diagnostics)
            }
            (_, Ok(text)) => scripts.broken.push(text.to_owned()),
            (_, Err(_)) => scripts.unreadable = true,
        }
    }
    scripts.needs = Arc::new(Needs::of(&modules, |file| only_declaring.contains(file)));
    scripts.vm = Some(vm);
    scripts
}

impl Scripts {
    /// `leaves` come with the line on which their function starts, if that is in this file.
    fn add(
        &mut self,
        file: &str,
        text: &str,
        leaves: Vec<(LeafInfo, Option<usize>)>,
        outline: Outline,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let lines = Lines::new(text);
        let mut findings = lint::judge_script(&outline, &self.manifest);
        let mut call_uses: Vec<_> = lint::passings(&outline).collect();
        for (leaf, function_line) in leaves {
            let name = &leaf.signature.name;
            // A game may gain a task after a script has taken its name, and a script may wrap one.
            let is_task = |leaf: &LeafInfo| {
                leaf.declared_at.is_none() && self.manifest.has_task(&leaf.signature.name)
            };
            if let Some((_, first)) = self.leaf(name).filter(|(_, first)| !is_task(first)) {
                let place = first
                    .declared_at
                    .as_ref()
                    .map_or("by the game".to_owned(), |(file, line)| format!("at {file}:{line}"));
                let error = Diagnostic::error(
                    "duplicate-leaf",
                    file,
                    format!("the leaf `{name}` is already declared {place}"),
                );
                let line = leaf.declared_at.as_ref().map_or(1, |&(_, line)| line);
                diagnostics.push(
                    error.on_line(&lines, line, name).with_help("rename one of them".to_owned()),
                );
                continue;
            }
            let index = self.manifest.leaves.len();
            if let Some(line) = function_line {
                let (facts, found) = lint::judge_leaf(&outline, name, line);
                self.leaf_facts.insert(index, facts);
                self.reads.get_mut().leaves.insert(name.as_str().into(), (file.to_owned(), line));
                findings.extend(found);
                if leaf.kind != LeafKind::Action {
                    call_uses.extend(lint::calls_of_leaf(&outline, leaf.kind, line));
                }
            }
            self.leaf_index.insert(composed(name), index);
            self.manifest.leaves.push(leaf);
        }
        diagnostics.extend(findings.into_iter().map(|(finding, line)| {
            Diagnostic::warning(finding.code, file, finding.message)
                .on_line(&lines, line, &finding.word)
                .with_help(finding.help)
        }));
        diagnostics.extend(misused_calls(file, text, &call_uses, &[&self.manifest]));
        self.call_uses.insert(file.to_owned(), call_uses);
        self.world_calls.insert(file.to_owned(), outline.world_calls());
        self.sent.get_mut().add_those_of(&outline);
        self.reads.get_mut().scripts.insert(file.to_owned(), FieldReads::of(&outline));
        if outline.may_pause(|call| self.can_pause(call)) {
            self.pausing.insert(file.to_owned());
        }
        self.texts.extend(outline.texts);
    }

    /// Whether one of the host's calls can make an action wait: a task does, and so does a tick's second move.
    pub fn can_pause(&self, call: &str) -> bool {
        let mut calls = self.manifest.calls.iter();
        calls.any(|known| {
            known.signature.name == call && matches!(known.kind, CallKind::Task | CallKind::Move)
        })
    }

    /// Whether a script's action may last more than a tick, by its own code or by a script that it requires.
    pub fn may_last(&self, leaf: &str) -> bool {
        let own_file = self.leaf(leaf).and_then(|(_, leaf)| Some(&*leaf.declared_at.as_ref()?.0));
        let facts = self.facts_of(leaf);
        let pauses_itself = facts.is_some_and(|facts| {
            let is_pausing_call =
                |found: &Use| matches!(found, Use::Call(name) if self.can_pause(name));
            facts.pauses != Pauses::Never || facts.other_uses.iter().any(is_pausing_call)
        });
        let mut unseen = self.needs.files_behind(leaf);
        unseen.retain(|&file| facts.is_none() || Some(file) != own_file);
        pauses_itself || unseen.into_iter().any(|file| self.pausing.contains(file))
    }

    pub fn has_broken_script(&self) -> bool {
        self.unreadable || !self.broken.is_empty()
    }

    /// Finds a leaf, and its place in the manifest.
    pub fn leaf(&self, name: &str) -> Option<(usize, &LeafInfo)> {
        let index = *self.leaf_index.get(name).or_else(|| self.leaf_index.get(&composed(name)))?;
        Some((index, &self.manifest.leaves[index]))
    }

    /// Nothing is known of a Rust leaf, or of a function that another file made.
    pub fn facts_of(&self, leaf: &str) -> Option<&LeafFacts> {
        self.leaf_facts.get(&self.leaf(leaf)?.0)
    }

    pub fn may_be_in_broken_script(&self, name: &str) -> bool {
        self.unreadable || self.broken.iter().any(|text| find_word(text, name).is_some())
    }

    pub fn may_use_key(&self, name: &str) -> bool {
        self.texts.contains(name) || self.may_be_in_broken_script(name)
    }

    /// Says what a chunk of inline Lua uses, or why it does not parse.
    pub fn outline_inline(&self, chunk: &str) -> Result<Rc<Outline>, String> {
        if let Some(known) = self.inline.borrow().get(chunk) {
            return known.clone();
        }
        let outline = self
            .vm
            .as_ref()
            .map_or_else(|| Ok(Outline::default()), |vm| vm.outline(chunk))
            .map(Rc::new);
        if let Ok(outline) = &outline {
            self.sent.borrow_mut().add_those_of(outline);
            self.reads.borrow_mut().inline.insert(chunk.to_owned(), FieldReads::of(outline));
        }
        self.inline.borrow_mut().insert(chunk.to_owned(), outline.clone());
        outline
    }
}

/// Warns of each of a script's calls that is wrong in all of those worlds that have it.
pub(super) fn misused_calls(
    file: &str,
    text: &str,
    uses: &[(CallUse, usize)],
    worlds: &[&Manifest],
) -> Vec<Diagnostic> {
    let lines = Lines::new(text);
    let judge = |(used, line): &(CallUse, usize)| {
        let has_it =
            |world: &&&Manifest| world.calls.iter().any(|call| call.signature.name == used.name());
        let findings: Option<Vec<_>> =
            worlds.iter().filter(has_it).map(|world| used.judge(world)).collect();
        let finding = findings?.into_iter().next()?;
        let warning = Diagnostic::warning(finding.code, file, finding.message);
        Some(warning.on_line(&lines, *line, &finding.word).with_help(finding.help))
    };
    uses.iter().filter_map(judge).take(200).collect()
}
