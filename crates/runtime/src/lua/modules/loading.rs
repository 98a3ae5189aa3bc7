//! Runs scripts, and `require` between them.

use std::collections::BTreeSet;
use std::rc::Rc;

use mlua::{Lua, Table};

use super::{LoadEffects, Module, Modules, Requires};
use crate::diagnostic::Lines;
use crate::lua::{Shared, compile, lint, load_compiled, without_shebang};
use crate::sources::module_name;
use crate::{Diagnostic, Errors};

/// How long a chain of `require`s may be. Each link takes a good deal of the thread's stack.
const LONGEST_CHAIN: usize = 32;

/// Stops a script whose trouble is another script's, which has been reported.
const ALREADY_REPORTED: &str = "a script that this one requires has an error";

/// A load in progress.
pub(in crate::lua) struct Loading {
    modules: Modules,
    failed: BTreeSet<String>,
    /// The files being run, outermost first, with what each has made so far.
    open: Vec<(String, LoadEffects)>,
    begun: usize,
    errors: Vec<Diagnostic>,
}

impl Loading {
    /// Gives the file that is running, and what it has made so far.
    pub fn current(&mut self) -> Option<(&str, &mut LoadEffects)> {
        self.open.last_mut().map(|(file, made)| (file.as_str(), made))
    }

    /// Adds to a standard library on behalf of the file that is running.
    pub fn add_to_library(&mut self, name: String, value: mlua::Value) {
        self.modules.additions.insert(name.clone(), value.clone());
        if let Some((_, made)) = self.current() {
            made.additions.push((name, value));
        }
    }

    fn may_open(&self, name: &str) -> Result<(), String> {
        let chain = || self.open.iter().map(|(file, _)| module_name(file));
        if chain().any(|open| open == name) {
            let ring: Vec<_> =
                chain().skip_while(|open| open != name).chain([name.to_owned()]).collect();
            return Err(format!("these scripts require each other: {}", ring.join(" -> ")));
        }
        if self.open.len() >= LONGEST_CHAIN && !self.modules.by_name.contains_key(name) {
            return Err(format!(
                "scripts require each other more than the limit of {LONGEST_CHAIN} deep"
            ));
        }
        Ok(())
    }

    /// Begins a script, unless it has been run already or cannot be read. Gives how many began before it.
    fn begin(&mut self, name: &str) -> Option<usize> {
        if self.modules.by_name.contains_key(name) || self.failed.contains(name) {
            return None;
        }
        let file = self.modules.catalog.file(name)?;
        if let Err(unreadable) = self.modules.catalog.sources.get(file)? {
            self.errors.push(unreadable.clone());
            self.failed.insert(name.to_owned());
            return None;
        }
        self.open.push((file.to_owned(), LoadEffects::default()));
        self.begun += 1;
        Some(self.begun - 1)
    }
}

impl Shared {
    /// Adds the scripts of these names to some modules. Each has a whole budget, and the caller's is left as it was.
    pub(super) fn load_scripts<'a>(
        self: &Rc<Self>,
        lua: &Lua,
        modules: Modules,
        names: impl Iterator<Item = &'a str>,
        errors: &mut Vec<Diagnostic>,
    ) -> Modules {
        let (failed, open) = Default::default();
        self.loading.replace(Some(Loading { modules, failed, open, begun: 0, errors: Vec::new() }));
        for name in names {
            self.meter.on_fresh_budget(|| self.ensure_loaded(lua, name));
        }
        let Some(loading) = self.loading.take() else { return Modules::default() };
        errors.extend(loading.errors);
        loading.modules
    }

    /// Adds to the modules in force.
    pub(super) fn load_more(self: &Rc<Self>, lua: &Lua, names: &[&str]) -> Result<(), Errors> {
        if names.iter().all(|name| self.modules.borrow().by_name.contains_key(*name)) {
            return Ok(());
        }
        let mut errors = Vec::new();
        let in_force = self.modules.borrow().clone();
        let modules = self.load_scripts(lua, in_force, names.iter().copied(), &mut errors);
        Errors::check(errors)?;
        self.modules.replace(modules);
        Ok(())
    }

    pub(in crate::lua) fn require(
        self: &Rc<Self>,
        lua: &Lua,
        written: &str,
        requires: Option<&Requires>,
    ) -> mlua::Result<mlua::Value> {
        let catalog = self.with_modules(|modules| modules.catalog.clone());
        let name = catalog.resolve(written);
        if let Some(requires) = requires {
            requires.borrow_mut().insert(written.to_owned(), name.map(str::to_owned));
        }
        let Some(name) = name else {
            if let library @ mlua::Value::Table(_) = self.tools()?.libraries.raw_get(written)? {
                return Ok(library);
            }
            return Err(mlua::Error::runtime(catalog.lacks(written)));
        };
        let value = || self.with_modules(|modules| Some(modules.by_name.get(name)?.value.clone()));
        if let Some(value) = value() {
            return Ok(value);
        }
        let on_demand = self.modules.borrow().on_demand.clone();
        if let Some(permission) = self.with_loading(|loading| loading.may_open(name)) {
            permission.map_err(mlua::Error::RuntimeError)?;
            self.ensure_loaded(lua, name);
        } else if let Some(needs) = on_demand {
            self.load_more(lua, &needs.of_script(name))
                .map_err(|errors| mlua::Error::runtime(errors.diagnostics()[0].message()))?;
        }
        value().ok_or_else(|| mlua::Error::runtime(ALREADY_REPORTED))
    }

    /// Gives what scripts have added to a library under a name such as `math.clamp`, or nil.
    pub(in crate::lua) fn addition(&self, name: &str) -> mlua::Value {
        self.with_modules(|modules| modules.additions.get(name).cloned().unwrap_or_default())
    }

    /// Gives nothing unless a load is in progress.
    pub(in crate::lua) fn with_loading<R>(
        &self,
        work: impl FnOnce(&mut Loading) -> R,
    ) -> Option<R> {
        self.loading.borrow_mut().as_mut().map(work)
    }

    /// Looks at the modules of the load in progress, or else at those in force.
    fn with_modules<R>(&self, look: impl FnOnce(&Modules) -> R) -> R {
        match &*self.loading.borrow() {
            Some(loading) => look(&loading.modules),
            None => look(&self.modules.borrow()),
        }
    }

    fn ensure_loaded(self: &Rc<Self>, lua: &Lua, name: &str) {
        let Some(began) = self.with_loading(|loading| loading.begin(name)).flatten() else {
            return;
        };
        let requires = Requires::default();
        let result = match self.run_script(lua, name, &requires) {
            Ok(_) if self.meter.has_stopped() => Err(mlua::Error::runtime("stopped")),
            other => other,
        };
        let Some((file, made)) = self.with_loading(|loading| loading.open.pop()).flatten() else {
            return;
        };
        match result {
            Ok((value, environment)) => {
                let value = if value.is_nil() { mlua::Value::Boolean(true) } else { value };
                let module = Rc::new(Module { file, value, environment, made, requires, began });
                self.with_loading(|loading| loading.modules.insert(name.to_owned(), module));
            }
            Err(error) => {
                self.meter.recover_memory(lua);
                let diagnostic = self.diagnose(&error, file);
                self.with_loading(|loading| {
                    loading.failed.insert(name.to_owned());
                    loading.errors.extend(diagnostic);
                });
            }
        }
    }

    /// Gives what the script returned, and its globals.
    fn run_script(
        self: &Rc<Self>,
        lua: &Lua,
        name: &str,
        requires: &Requires,
    ) -> mlua::Result<(mlua::Value, Table)> {
        let catalog = self.with_modules(|modules| modules.catalog.clone());
        let file = catalog.file(name).unwrap_or_default();
        let shared = self.clone();
        let requires = requires.clone();
        let require = lua.create_function(move |lua, name: String| {
            shared.require(lua, &name, Some(&requires))
        })?;
        let environment: Table =
            self.tools()?.make_environment.call(lua.create_table_from([("require", require)])?)?;
        let text = without_shebang(catalog.sources.text(file));
        let chunk_name = self.chunks.register(file);
        // Scripts that are loaded on demand have been compiled once before, under the guard.
        let is_known = self.with_modules(|modules| modules.on_demand.is_some());
        let chunk = match catalog.compiled.get(name).filter(|_| is_known) {
            Some(compiled) => load_compiled(lua, compiled, text, &chunk_name)?,
            None => compile(lua, text, &chunk_name),
        };
        let value =
            chunk.set_environment(environment.clone()).call((catalog.own_name(name), file))?;
        Ok((value, environment))
    }

    /// Says why a file did not load, unless that has been reported already.
    fn diagnose(&self, error: &mlua::Error, file: String) -> Option<Diagnostic> {
        let explained = self.explain(error);
        if explained.message == ALREADY_REPORTED {
            return None;
        }
        let (file, line) = explained.place.unwrap_or((file, 1));
        let catalog = self.with_modules(|modules| modules.catalog.clone());
        let text = catalog.sources.text(&file).trim_end();
        let is_syntax = matches!(error, mlua::Error::SyntaxError { .. });
        let (message, word) = match lint::explain_nil_global(&explained.message, text) {
            Some(finding) => (finding.clone().joined(), finding.word),
            None => {
                let near = explained.message.rsplit_once(" near '").map_or("", |(_, token)| token);
                (explained.message.clone(), near.trim_end_matches('\'').to_owned())
            }
        };
        let code = if is_syntax { "lua-syntax" } else { "lua-error" };
        Some(Diagnostic::error(code, &file, message).on_line(&Lines::new(text), line, &word))
    }
}
