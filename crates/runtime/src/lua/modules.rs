//! Loads scripts, each once, and `require` between them.
//!
//! A load works on a copy of the modules in force and changes nothing until it is committed. Scripts
//! that are unchanged, and require nothing that changed, are not run again: their functions, their
//! file-level state and the coroutines running in them all live on.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use mlua::{Function, Lua};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Shared, Vm, compile};
use crate::diagnostic::Lines;
use crate::program::op::{Call, Target};
use crate::sources::{FileKind, module_name};
use crate::suggest::with_hint;
use crate::{Diagnostic, Errors, LeafInfo, Sources, Text};

/// How long a chain of `require`s may be. Each link takes a good deal of the thread's stack.
const LONGEST_CHAIN: usize = 32;

pub(super) struct ScriptLeaf {
    pub info: LeafInfo,
    pub function: Function,
}

/// The names of the modules that one has asked for, while loading or since.
type Requires = Rc<RefCell<BTreeSet<String>>>;

struct Module {
    file: String,
    text: String,
    /// What `require` gives.
    value: mlua::Value,
    leaves: Vec<Rc<ScriptLeaf>>,
    requires: Requires,
}

#[derive(Default)]
pub(crate) struct Modules {
    by_name: BTreeMap<String, Rc<Module>>,
    leaves: FxHashMap<Text, Rc<ScriptLeaf>>,
}

pub(super) struct Loading {
    sources: Sources,
    /// The file of every module name.
    files: BTreeMap<String, String>,
    loaded: BTreeMap<String, Rc<Module>>,
    failed: BTreeSet<String>,
    /// The files being run, outermost first, with the leaves that each has declared so far.
    pub open: Vec<(String, Vec<Rc<ScriptLeaf>>)>,
    errors: Vec<Diagnostic>,
}

impl Modules {
    pub(super) fn leaf(&self, name: &str) -> Option<&ScriptLeaf> {
        self.leaves.get(name).map(|leaf| &**leaf)
    }

    /// The leaves of a file, if it loaded, each with the line on which its function starts if that
    /// is in the same file.
    pub fn declared_in(&self, file: &str) -> Option<Vec<(LeafInfo, Option<usize>)>> {
        let module = self.by_name.get(&module_name(file)).filter(|module| module.file == file)?;
        let leaves = module.leaves.iter().map(|leaf| {
            let defined = leaf.function.info();
            let here =
                defined.short_src.is_some_and(|chunk| chunk == super::errors::chunk_name(file));
            (leaf.info.clone(), defined.line_defined.filter(|_| here))
        });
        Some(leaves.collect())
    }

    /// Those that need not be run again for `sources`.
    fn unchanged_in(&self, sources: &Sources) -> BTreeMap<String, Rc<Module>> {
        let mut kept = self.by_name.clone();
        kept.retain(|_, module| sources.get(&module.file) == Some(Ok(&module.text)));
        loop {
            let is_stale = |module: &Module| {
                module.requires.borrow().iter().any(|name| !kept.contains_key(name))
            };
            let stale: Vec<_> = kept
                .iter()
                .filter(|(_, module)| is_stale(module))
                .map(|(name, _)| name.clone())
                .collect();
            if stale.is_empty() {
                return kept;
            }
            stale.iter().for_each(|name| drop(kept.remove(name)));
        }
    }
}

impl Vm {
    /// Loads every script that can be loaded, and reports the others.
    pub fn load(&self, sources: &Sources) -> (Modules, Vec<Diagnostic>) {
        let (mut files, mut errors) = (BTreeMap::<_, String>::new(), Vec::new());
        for (file, _) in sources.files(FileKind::Script) {
            if let Some(first) = files.get(&module_name(file)) {
                let message =
                    format!("this file and {first} are both the script `{}`", module_name(file));
                errors.push(
                    Diagnostic::error("duplicate-script", file, message)
                        .with_help("rename or delete one".to_owned()),
                );
            } else {
                files.insert(module_name(file), file.to_owned());
            }
        }
        let names: Vec<_> = files.keys().cloned().collect();
        let loaded = self.shared.modules.borrow().unchanged_in(sources);
        self.shared.load_output.take();
        self.shared.loading.replace(Some(Loading {
            sources: sources.clone(),
            files,
            loaded,
            failed: BTreeSet::new(),
            open: Vec::new(),
            errors,
        }));
        for name in names {
            self.refill();
            self.shared.ensure_loaded(&self.lua, &name);
        }
        self.refill();
        let (by_name, errors) = self
            .shared
            .loading
            .take()
            .map(|loading| (loading.loaded, loading.errors))
            .unwrap_or_default();
        let leaves = by_name
            .values()
            .flat_map(|module| &module.leaves)
            .map(|leaf| (leaf.info.signature.name.as_str().into(), leaf.clone()));
        (Modules { leaves: leaves.collect(), by_name }, errors)
    }

    /// As `load`, when any error is fatal.
    pub fn load_all(&self, sources: &Sources) -> Result<Modules, Errors> {
        let (modules, errors) = self.load(sources);
        Errors::check(errors).map(|()| modules)
    }

    /// Tells the calls whose Lua, or a module that it requires, `next` replaces or drops.
    pub fn rewritten_by(&self, next: &Modules) -> impl Fn(&Call) -> bool + use<> {
        let current = self.shared.modules.borrow();
        let changed = current.by_name.iter().filter(|(name, module)| {
            !next.by_name.get(*name).is_some_and(|next| Rc::ptr_eq(module, next))
        });
        let (modules, leaves): (Vec<_>, Vec<_>) =
            changed.map(|(name, module)| (name.clone(), &module.leaves)).unzip();
        let leaves: FxHashSet<_> =
            leaves.into_iter().flatten().map(|leaf| leaf.info.signature.name.clone()).collect();
        move |call| match &call.target {
            Target::Script(leaf) => leaves.contains(&**leaf),
            Target::Inline(chunk) => {
                chunk.contains("require")
                    && modules.iter().any(|module| chunk.replace('.', "/").contains(module))
            }
            Target::Rust(_) | Target::Mock(_) => false,
        }
    }
}

/// Stops a script whose trouble is another script's, which has been reported.
const ALREADY_REPORTED: &str = "a script that this one requires has an error";

impl Shared {
    pub(super) fn require(
        self: &Rc<Self>,
        lua: &Lua,
        written: &str,
        requires: Option<&Requires>,
    ) -> mlua::Result<mlua::Value> {
        let name = module_name(written);
        let exists = self
            .with_loading(|loading| loading.files.contains_key(&name))
            .unwrap_or_else(|| self.loaded(&name).is_some());
        if !exists {
            let loading = self.with_loading(|loading| loading.files.keys().cloned().collect());
            let known: Vec<String> =
                loading.unwrap_or_else(|| self.modules.borrow().by_name.keys().cloned().collect());
            let message = format!(
                "there is no script `{written}`; `require` reaches only the scripts folder"
            );
            return Err(mlua::Error::RuntimeError(with_hint(
                message,
                &name,
                known.iter().map(String::as_str),
            )));
        }
        if let Some(requires) = requires {
            requires.borrow_mut().insert(name.clone());
        }
        self.with_loading(|loading| loading.may_open(&name))
            .unwrap_or(Ok(()))
            .map_err(mlua::Error::RuntimeError)?;
        self.ensure_loaded(lua, &name);
        self.loaded(&name).ok_or_else(|| mlua::Error::runtime(ALREADY_REPORTED))
    }

    fn with_loading<R>(&self, work: impl FnOnce(&mut Loading) -> R) -> Option<R> {
        self.loading.borrow_mut().as_mut().map(work)
    }

    /// A module's value, from the load in progress or else from those in force.
    fn loaded(&self, name: &str) -> Option<mlua::Value> {
        let module = self.with_loading(|loading| loading.loaded.get(name).cloned());
        Some(
            module
                .unwrap_or_else(|| self.modules.borrow().by_name.get(name).cloned())?
                .value
                .clone(),
        )
    }

    fn ensure_loaded(self: &Rc<Self>, lua: &Lua, name: &str) {
        let Some((file, text)) = self.with_loading(|loading| loading.open(name)).flatten() else {
            return;
        };
        let requires = Requires::default();
        let result = self.run_file(lua, &file, &text, &requires);
        let result = match result {
            Ok(_) if self.meter.has_stopped() => Err(mlua::Error::runtime("stopped")),
            other => other,
        };
        let failure = result
            .as_ref()
            .err()
            .map(|error| (matches!(error, mlua::Error::SyntaxError { .. }), self.explain(error)));
        self.with_loading(|loading| {
            let leaves = loading.open.pop().map(|(_, leaves)| leaves).unwrap_or_default();
            if let Ok(value) = result {
                let value = if value.is_nil() { mlua::Value::Boolean(true) } else { value };
                loading.loaded.insert(
                    name.to_owned(),
                    Rc::new(Module { file, text, value, leaves, requires }),
                );
                return;
            }
            loading.failed.insert(name.to_owned());
            if let Some((is_syntax, error)) =
                failure.filter(|(_, error)| error.message != ALREADY_REPORTED)
            {
                let (file, line) = error.place.unwrap_or((file, 1));
                let near = error
                    .message
                    .rsplit_once(" near '")
                    .map_or("", |(_, token)| token.trim_end_matches('\''));
                let diagnostic = Diagnostic::error(
                    if is_syntax { "lua-syntax" } else { "lua-error" },
                    &file,
                    &error.message,
                );
                loading.errors.push(diagnostic.on_line(
                    &Lines::new(loading.sources.text(&file).trim_end()),
                    line,
                    near,
                ));
            }
        });
    }

    fn run_file(
        self: &Rc<Self>,
        lua: &Lua,
        file: &str,
        text: &str,
        requires: &Requires,
    ) -> mlua::Result<mlua::Value> {
        let (shared, requires) = (self.clone(), requires.clone());
        let require = lua.create_function(move |lua, name: String| {
            shared.require(lua, &name, Some(&requires))
        })?;
        let environment =
            self.tools()?.make_environment.call(lua.create_table_from([("require", require)])?)?;
        // Lua's own file loader skips a `#!` line, and its chunk loader does not.
        let text = if text.starts_with('#') {
            &text[text.find('\n').unwrap_or(text.len())..]
        } else {
            text
        };
        compile(lua, text, &self.chunks.register(file)).set_environment(environment).call(())
    }
}

impl Loading {
    fn may_open(&self, name: &str) -> Result<(), String> {
        let chain = || self.open.iter().map(|(file, _)| module_name(file));
        if chain().any(|open| open == name) {
            let ring: Vec<_> =
                chain().skip_while(|open| open != name).chain([name.to_owned()]).collect();
            return Err(format!("these scripts require each other: {}", ring.join(" -> ")));
        }
        if self.open.len() >= LONGEST_CHAIN && !self.loaded.contains_key(name) {
            return Err(format!(
                "scripts require each other more than the limit of {LONGEST_CHAIN} deep"
            ));
        }
        Ok(())
    }

    /// The file and text of a module that has yet to be run.
    fn open(&mut self, name: &str) -> Option<(String, String)> {
        let file = self
            .files
            .get(name)
            .filter(|_| !self.loaded.contains_key(name) && !self.failed.contains(name))?;
        match self.sources.get(file)? {
            Ok(text) => {
                self.open.push((file.clone(), Vec::new()));
                Some((file.clone(), text.to_owned()))
            }
            Err(unreadable) => {
                self.errors.push(unreadable.clone());
                self.failed.insert(name.to_owned());
                None
            }
        }
    }
}
