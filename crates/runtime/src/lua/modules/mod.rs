//! The scripts that a VM has loaded, each once.
//!
//! A load works on a copy of the modules in force and changes nothing until it is committed. Scripts
//! that are unchanged, and require nothing that changed, are not run again: their functions, their
//! file-level state and the coroutines running in them all live on.

mod catalog;
mod loading;
mod needs;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use catalog::Catalog;
pub(super) use loading::Loading;
use mlua::{Function, Table};
pub(crate) use needs::Needs;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Vm;
use crate::program::op::{Call, Target};
use crate::sources::module_name;
use crate::{Diagnostic, Errors, LeafInfo, Program, Sources, Text};

pub(super) struct ScriptLeaf {
    pub info: LeafInfo,
    pub function: Function,
}

/// What a script has given to `require`, while loading or since, and the script that each meant, if any.
type Requires = Rc<RefCell<BTreeMap<String, Option<String>>>>;

/// What a script has done to the VM by loading.
#[derive(Default)]
pub(super) struct LoadEffects {
    pub leaves: Vec<Rc<ScriptLeaf>>,
    /// What the script has added to the standard libraries, by a name such as `math.clamp`.
    pub additions: Vec<(String, mlua::Value)>,
    pub has_printed: bool,
}

struct Module {
    file: String,
    /// What `require` gives.
    value: mlua::Value,
    /// The script's globals.
    environment: Table,
    made: LoadEffects,
    requires: Requires,
    /// How many scripts had begun to load before it.
    began: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Modules {
    catalog: Arc<Catalog>,
    by_name: BTreeMap<String, Rc<Module>>,
    leaves: FxHashMap<Text, Rc<ScriptLeaf>>,
    additions: FxHashMap<String, mlua::Value>,
    /// Set if scripts are loaded only as they are needed.
    on_demand: Option<Arc<Needs>>,
}

impl Modules {
    /// Begins with none of a project's scripts. Each is loaded when an agent needs it.
    pub fn on_demand(needs: &Arc<Needs>) -> Self {
        Self { catalog: needs.catalog.clone(), on_demand: Some(needs.clone()), ..Self::default() }
    }

    pub(super) fn leaf(&self, name: &str) -> Option<&ScriptLeaf> {
        self.leaves.get(name).map(|leaf| &**leaf)
    }

    /// Lists each loaded script's name, what `require` gives for it, and its globals.
    pub(super) fn loaded(&self) -> impl Iterator<Item = (&str, &mlua::Value, &Table)> {
        self.by_name.iter().map(|(name, module)| (&**name, &module.value, &module.environment))
    }

    pub(super) fn file_of(&self, name: &str) -> Option<&str> {
        self.catalog.file(name)
    }

    /// Gives the text that a script was loaded from.
    pub(super) fn text_of(&self, file: &str) -> Option<Arc<str>> {
        self.catalog.sources.shared_text(file)
    }

    /// Lists the leaves of a file, if it loaded, each with the line on which its function starts if that
    /// is in the same file.
    pub fn declared_in(&self, file: &str) -> Option<Vec<(LeafInfo, Option<usize>)>> {
        let module = self.by_name.get(&module_name(file)).filter(|module| module.file == file)?;
        let leaves = module.made.leaves.iter().map(|leaf| {
            let defined = leaf.function.info();
            let here =
                defined.short_src.is_some_and(|chunk| chunk == super::errors::chunk_name(file));
            (leaf.info.clone(), defined.line_defined.filter(|_| here))
        });
        Some(leaves.collect())
    }

    fn insert(&mut self, name: String, module: Rc<Module>) {
        for leaf in &module.made.leaves {
            self.leaves.insert(leaf.info.signature.name.as_str().into(), leaf.clone());
        }
        self.by_name.insert(name, module);
    }

    /// Gives the modules that need not be run again for another version of the project.
    fn unchanged_in(&self, catalog: Catalog) -> Self {
        let mut kept = self.by_name.clone();
        kept.retain(|name, module| {
            let means_the_same = |(written, meant): (&String, &Option<String>)| {
                catalog.resolve(written) == meant.as_deref()
            };
            catalog.sources.get(&module.file) == self.catalog.sources.get(&module.file)
                && catalog.own_name(name) == self.catalog.own_name(name)
                && module.requires.borrow().iter().all(means_the_same)
        });
        loop {
            let is_stale = |module: &Module| {
                module.requires.borrow().values().flatten().any(|name| !kept.contains_key(name))
            };
            let stale: Vec<_> = kept
                .iter()
                .filter(|(_, module)| is_stale(module))
                .map(|(name, _)| name.clone())
                .collect();
            if stale.is_empty() {
                break;
            }
            for name in stale {
                kept.remove(&name);
            }
        }
        let mut modules = Self { catalog: Arc::new(catalog), ..Self::default() };
        for (name, module) in kept {
            modules.additions.extend(module.made.additions.iter().cloned());
            modules.insert(name, module);
        }
        modules
    }
}

impl Vm {
    /// Loads every script that can be loaded, and reports the others.
    pub fn load(&self, sources: &Sources) -> (Modules, Vec<Diagnostic>) {
        let mut errors = Vec::new();
        let kept = self.shared.modules.borrow().unchanged_in(Catalog::of(sources, &mut errors));
        let catalog = kept.catalog.clone();
        self.shared.load_output.take();
        let modules = self.shared.load_scripts(&self.lua, kept, catalog.names(), &mut errors);
        (modules, errors)
    }

    /// Loads like `load`, but fails if any script has an error.
    pub fn load_all(&self, sources: &Sources) -> Result<Modules, Errors> {
        let (modules, errors) = self.load(sources);
        Errors::check(errors).map(|()| modules)
    }

    /// Runs a world's files afresh, puts them in force, and gives what the one at `entry` returned.
    pub(super) fn load_world(&self, sources: &Sources, entry: &str) -> Result<mlua::Value, Errors> {
        let mut errors = Vec::new();
        let folder = entry.rsplit_once('/').map_or("", |(folder, _)| folder);
        let catalog = Arc::new(Catalog::of_world(sources, folder, &mut errors));
        let none = Modules { catalog: catalog.clone(), ..Modules::default() };
        let modules = self.shared.load_scripts(&self.lua, none, catalog.names(), &mut errors);
        Errors::check(errors)?;
        let returned = modules.by_name.get(&module_name(entry)).map(|module| module.value.clone());
        self.shared.modules.replace(modules);
        Ok(returned.unwrap_or_default())
    }

    /// If scripts are loaded on demand, loads those that a program's leaves need.
    pub fn load_for(&self, program: &Program) -> Result<(), Errors> {
        let Some(needs) = self.shared.modules.borrow().on_demand.clone() else { return Ok(()) };
        let calls = program.nodes().flat_map(|node| program.source(node.node).calls());
        let leaves = calls.filter_map(|call| match &call.target {
            Target::Script(leaf) => Some(leaf),
            _ => None,
        });
        self.shared.load_more(&self.lua, &needs.of_leaves(leaves))
    }

    /// Tells the calls whose Lua, or a module that it requires, `next` replaces or drops.
    pub fn rewritten_by(&self, next: &Modules) -> impl Fn(&Call) -> bool + use<> {
        let mut names = Vec::new();
        let mut leaves = FxHashSet::default();
        for (name, module) in &self.shared.modules.borrow().by_name {
            if !next.by_name.get(name).is_some_and(|next| Rc::ptr_eq(module, next)) {
                names.push(name.strip_suffix("/init").unwrap_or(name).to_owned());
                leaves
                    .extend(module.made.leaves.iter().map(|leaf| leaf.info.signature.name.clone()));
            }
        }
        move |call| match &call.target {
            Target::Script(leaf) => leaves.contains(&**leaf),
            Target::Inline(chunk) => {
                chunk.contains("require")
                    && names.iter().any(|name| chunk.replace('.', "/").contains(name))
            }
            Target::Rust(_) | Target::Mock(_) => false,
        }
    }
}
