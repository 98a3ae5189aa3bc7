//! Loads a project's scripts in a VM of their own, to learn what leaves they declare.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Lines, find_word};
use crate::lua::Vm;
use crate::lua::lint::{self, Outline};
use crate::sources::{FileKind, composed};
use crate::{Diagnostic, LeafInfo, Limits, Manifest, Sources, Text};

#[derive(Default)]
pub(super) struct Scripts {
    /// The host's manifest, followed by the scripts' leaves.
    pub manifest: Manifest,
    leaf_index: FxHashMap<String, usize>,
    /// The keys that each Lua leaf uses by name, by its place in the manifest.
    leaf_keys: FxHashMap<usize, Vec<Text>>,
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
    for (file, text) in sources.files(FileKind::Script) {
        match (modules.declared_in(file), text) {
            (Some(leaves), Ok(text)) => {
                scripts.add(file, text, leaves, vm.outline(text).ok(), diagnostics)
            }
            (_, Ok(text)) => scripts.broken.push(text.to_owned()),
            (_, Err(_)) => scripts.unreadable = true,
        }
    }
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
        outline: Option<Outline>,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let lines = Lines::new(text);
        let outline = outline.unwrap_or_default();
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
                let (keys, found) = lint::judge_leaf(&outline, name, line);
                self.leaf_keys.insert(index, keys);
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
        self.texts.extend(outline.texts);
    }

    /// A leaf, and its place in the manifest.
    pub fn leaf(&self, name: &str) -> Option<(usize, &LeafInfo)> {
        let index = *self.leaf_index.get(name).or_else(|| self.leaf_index.get(&composed(name)))?;
        Some((index, &self.manifest.leaves[index]))
    }

    pub fn keys_used_by(&self, leaf: usize) -> &[Text] {
        self.leaf_keys.get(&leaf).map_or(&[], Vec::as_slice)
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
