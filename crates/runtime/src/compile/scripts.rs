//! Loads a project's scripts in a VM of their own, to learn what leaves they declare.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Lines, find_word};
use crate::lua::lint::{self, LeafFacts, Outline};
use crate::lua::{Needs, Vm};
use crate::sources::{FileKind, composed};
use crate::{Diagnostic, LeafInfo, Limits, Manifest, Sources, Text};

#[derive(Default)]
pub(super) struct Scripts {
    /// The host's manifest, followed by the scripts' leaves.
    pub manifest: Manifest,
    leaf_index: FxHashMap<String, usize>,
    /// What can be seen of each Lua leaf, by its place in the manifest.
    leaf_facts: FxHashMap<usize, LeafFacts>,
    pub needs: Arc<Needs>,
    /// By script: each method of `world` that it calls, with its line.
    pub world_calls: FxHashMap<String, Vec<(Text, usize)>>,
    /// Every name and text in the scripts' code.
    texts: FxHashSet<Text>,
    /// The source of the scripts that did not load.
    broken: Vec<String>,
    /// Whether a script could not even be read.
    unreadable: bool,
    vm: Option<Vm>,
    inline: RefCell<FxHashMap<String, Result<Rc<Outline>, String>>>,
}

pub(super) fn load(
    sources: &Sources,
    host: &Manifest,
    limits: Limits,
    diagnostics: &mut Vec<Diagnostic>,
) -> Scripts {
    let mut scripts = Scripts { manifest: host.clone(), ..Scripts::default() };
    for (index, leaf) in host.leaves.iter().enumerate() {
        scripts.leaf_index.insert(composed(&leaf.signature.name), index);
    }
    let vm = match Vm::new(host, limits) {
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
            (Some(leaves), Ok(text)) => {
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
        for (leaf, function_line) in leaves {
            let name = &leaf.signature.name;
            if let Some((_, first)) = self.leaf(name) {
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
                findings.extend(found);
            }
            self.leaf_index.insert(composed(name), index);
            self.manifest.leaves.push(leaf);
        }
        diagnostics.extend(findings.into_iter().map(|(finding, line)| {
            Diagnostic::warning(finding.code, file, finding.message)
                .on_line(&lines, line, &finding.word)
                .with_help(finding.help)
        }));
        self.world_calls.insert(file.to_owned(), outline.world_calls());
        self.texts.extend(outline.texts);
    }

    /// A leaf, and its place in the manifest.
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

    /// What a chunk of inline Lua uses, or why it does not parse.
    pub fn outline_inline(&self, chunk: &str) -> Result<Rc<Outline>, String> {
        if let Some(known) = self.inline.borrow().get(chunk) {
            return known.clone();
        }
        let outline = self
            .vm
            .as_ref()
            .map_or_else(|| Ok(Outline::default()), |vm| vm.outline(chunk))
            .map(Rc::new);
        self.inline.borrow_mut().insert(chunk.to_owned(), outline.clone());
        outline
    }
}
