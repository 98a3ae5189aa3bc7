//! Which scripts a tree needs, so that a short-lived VM can leave the others unloaded.
//!
//! A tree needs the scripts that declare its leaves, and all that those require. It also needs any script that
//! requires one of them and may change it while loading, as one that adds to a shared table does. Scripts that print
//! or add to a library are always needed. Leaving out the rest changes nothing that a leaf can see.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Catalog, Modules};
use crate::Text;

/// What was learnt by loading every script once. Scripts go by their place in the order in which they began to load.
#[derive(Debug, Default)]
pub(crate) struct Needs {
    pub(super) catalog: Arc<Catalog>,
    scripts: Vec<Script>,
    by_name: FxHashMap<String, usize>,
    by_leaf: FxHashMap<Text, usize>,
    always: Vec<usize>,
}

#[derive(Debug, Default)]
struct Script {
    name: String,
    file: String,
    requires: Vec<usize>,
    required_by: Vec<usize>,
    may_change_others: bool,
}

impl Needs {
    /// `modules` must have been loaded into a new VM. `only_declares` says whether a file's top level does nothing but
    /// require scripts, declare leaves and fill tables of its own.
    pub fn of(modules: &Modules, only_declares: impl Fn(&str) -> bool) -> Self {
        let mut loaded: Vec<_> = modules.by_name.iter().collect();
        loaded.sort_by_key(|(_, module)| module.began);
        let mut needs = Self { catalog: modules.catalog.clone(), ..Self::default() };
        for (place, &(name, module)) in loaded.iter().enumerate() {
            let may_change_others = !only_declares(&module.file);
            needs.scripts.push(Script {
                name: name.clone(),
                file: module.file.to_string(),
                may_change_others,
                ..Script::default()
            });
            needs.by_name.insert(name.clone(), place);
            for leaf in &module.made.leaves {
                needs.by_leaf.insert(leaf.info.signature.name.as_str().into(), place);
            }
            if module.made.has_printed || !module.made.additions.is_empty() {
                needs.always.push(place);
            }
        }
        for (place, (_, module)) in loaded.iter().enumerate() {
            for name in module.requires.borrow().values().flatten() {
                if let Some(&required) = needs.by_name.get(name) {
                    needs.scripts[place].requires.push(required);
                    needs.scripts[required].required_by.push(place);
                }
            }
        }
        needs
    }

    /// Lists the file that declares a leaf, and those that it requires.
    pub fn files_behind(&self, leaf: &str) -> Vec<&str> {
        let mut waiting = Vec::from_iter(self.by_leaf.get(leaf).copied());
        let mut found = BTreeSet::new();
        while let Some(script) = waiting.pop() {
            if found.insert(script) {
                waiting.extend(&self.scripts[script].requires);
            }
        }
        found.into_iter().map(|script| &*self.scripts[script].file).collect()
    }

    /// Lists the scripts to load for some leaves, in order.
    pub(super) fn of_leaves<'a>(&self, leaves: impl Iterator<Item = &'a Text>) -> Vec<&str> {
        self.starting_from(leaves.filter_map(|leaf| self.by_leaf.get(leaf).copied()).collect())
    }

    /// Lists the scripts to load for one that a running leaf requires, in order.
    pub(super) fn of_script(&self, name: &str) -> Vec<&str> {
        self.starting_from(self.by_name.get(name).copied().into_iter().collect())
    }

    fn starting_from(&self, mut waiting: Vec<usize>) -> Vec<&str> {
        waiting.extend(&self.always);
        let mut needed = BTreeSet::new();
        // Mark the scripts that can reach a needed script, by requiring it or by requiring one that can.
        let mut can_reach = vec![false; self.scripts.len()];
        while let Some(script) = waiting.pop() {
            if !needed.insert(script) {
                continue;
            }
            waiting.extend(&self.scripts[script].requires);
            let mut above = self.scripts[script].required_by.clone();
            while let Some(other) = above.pop() {
                if !std::mem::replace(&mut can_reach[other], true) {
                    above.extend(&self.scripts[other].required_by);
                    if self.scripts[other].may_change_others {
                        waiting.push(other);
                    }
                }
            }
        }
        needed.into_iter().map(|script| &*self.scripts[script].name).collect()
    }
}
