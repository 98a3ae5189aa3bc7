//! Calls Lua functions that are no tree's leaves, in the same sandbox and under the same guard. Worlds that are written in
//! Lua run on this.
//!
//! Tables stay in the VM between calls, where a [`Held`] stands for them, so that a call converts only what it must.

mod copy;
mod raw;
mod variables;

use mlua::MultiValue;
use rand_pcg::Pcg32;
pub use variables::Variable;

use super::Vm;
use super::nil_names::with_nil_named;
use super::sandbox::Unattached;
use crate::diagnostic::Lines;
use crate::{Diagnostic, Errors, Limits, LogKind, LogLine, Manifest, Param, Sources, Value};

/// How deep the tables of a [`Part`] may nest around its functions.
const DEEPEST_PART: usize = 4;

/// A Lua VM with the scripts of one folder in it.
pub struct Guarded {
    held: Vec<mlua::Value>,
    /// The places among `held` that have been released.
    free: Vec<usize>,
    sources: Sources,
    /// The script that was asked for, which is blamed for a mistake that has no other place.
    entry: String,
    vm: Vm,
}

// SAFETY: everything that refers to the VM is inside this struct, and its methods give out only plain data. So it all
// moves to another thread together.
#[expect(unsafe_code)]
unsafe impl Send for Guarded {}

/// A value that is kept in a [`Guarded`] until it is [released](Guarded::release).
#[derive(Debug)]
pub struct Held(usize);

/// An argument of a call.
#[derive(Clone, Copy, Debug)]
pub enum Arg<'a> {
    /// An integer.
    Whole(i64),
    /// A text.
    Text(&'a str),
    /// A value, of which the function gets a copy.
    Value(&'a Value),
    /// A value in the VM, which the function can change.
    Held(&'a Held),
}

/// An item of a list that a function has returned.
#[derive(Clone, Copy, Debug)]
pub enum Item<'a> {
    /// A whole number.
    Whole(i64),
    /// A text.
    Text(&'a str),
}

/// A function that a script has defined.
#[derive(Debug)]
pub struct Function {
    held: Held,
    /// The fields under which it was found, such as `queries.gap`.
    pub name: String,
    /// The names of its parameters.
    pub parameters: Vec<String>,
    /// Whether it takes `...` after those.
    pub is_variadic: bool,
    file: String,
    line: usize,
}

/// A part of what a script has returned.
#[derive(Debug)]
pub enum Part {
    /// Plain data, or nil.
    Data(Value),
    /// A function.
    Function(Function),
    /// A table that holds more than plain data, by the names of its fields.
    Table(Vec<(String, Part)>),
}

/// What one call is allowed.
#[derive(Debug)]
pub struct Terms<'a> {
    /// What `math.random` draws from. With none, to draw is a mistake.
    pub luck: Option<&'a mut Pcg32>,
    /// Whether what it prints is dropped.
    pub is_quiet: bool,
}

/// A function in Rust that scripts can call. It gives its results, or the caller's mistake.
pub type Native = Box<dyn Fn(&[Value]) -> Result<Vec<Value>, String> + Send>;

/// A table of such functions, by name.
pub type Natives = Vec<(&'static str, Native)>;

impl Guarded {
    /// Starts a VM, in which each of `libraries` is a global.
    pub fn new(limits: Limits, libraries: Vec<(&str, Natives)>) -> Result<Self, Diagnostic> {
        let vm = Vm::new(&Manifest::default(), limits)?;
        vm.shared.unattached.replace(Some(Unattached::default()));
        let (held, free, sources, entry) = Default::default();
        let guarded = Self { held, free, sources, entry, vm };
        for (name, natives) in libraries {
            let added = guarded.table_of(natives).and_then(|table| {
                let tools = guarded.vm.shared.tools()?;
                tools.globals.raw_set(name, tools.read_only.call::<mlua::Table>(table)?)
            });
            added.map_err(|error| guarded.explain(&error, None))?;
        }
        Ok(guarded)
    }

    /// Runs every script in the folder of `entry`, and gives what that one returned. They can `require` each other.
    /// Values that are held from earlier scripts stay as they are.
    pub fn load(&mut self, sources: &Sources, entry: &str) -> Result<Held, Errors> {
        let returned = self.vm.load_world(sources, entry)?;
        self.sources = sources.clone();
        entry.clone_into(&mut self.entry);
        Ok(self.hold(returned))
    }

    /// Makes a table of functions, which can be called with a dot or a colon.
    pub fn object(&mut self, natives: Natives) -> Result<Held, Diagnostic> {
        let table = self.table_of(natives).map_err(|error| self.explain(&error, None))?;
        Ok(self.hold(mlua::Value::Table(table)))
    }

    fn table_of(&self, natives: Natives) -> mlua::Result<mlua::Table> {
        let table = self.vm.lua.create_table()?;
        for (name, native) in natives {
            let shared = self.vm.shared.clone();
            let is_object = move |first: &mlua::Value| {
                first.as_table().is_some_and(|table| table.get::<mlua::Function>(name).is_ok())
            };
            let function = self.vm.lua.create_function(move |lua, mut given: MultiValue| {
                given.pop_front_if(|first| is_object(first));
                let given: Vec<_> = given
                    .iter()
                    .map(|value| shared.to_value(lua, value))
                    .collect::<Result<_, _>>()?;
                let results = native(&given).map_err(mlua::Error::RuntimeError)?;
                results
                    .iter()
                    .map(|value| shared.to_copy(lua, value))
                    .collect::<Result<MultiValue, _>>()
            })?;
            table.raw_set(name, function)?;
        }
        Ok(table)
    }

    /// Names the fields of a table that go by texts, or gives `None` if it is no table.
    pub fn names_in(&self, table: &Held) -> Option<Vec<String>> {
        self.held[table.0].as_table().map(names_in)
    }

    /// Takes a field of a table apart.
    pub fn part(&mut self, table: &Held, name: &str) -> Result<Part, String> {
        let table = self.held[table.0].as_table().cloned().ok_or("it is not a table")?;
        self.part_of(&table, name, name, 0)
    }

    fn part_of(
        &mut self,
        table: &mlua::Table,
        field: &str,
        name: &str,
        depth: usize,
    ) -> Result<Part, String> {
        self.vm.refill();
        let value = table.raw_get(field).map_err(|error| self.vm.shared.explain(&error).message)?;
        if let mlua::Value::Function(function) = &value {
            return self.function(function, name).map(Part::Function);
        }
        match (self.vm.shared.to_value(&self.vm.lua, &value), value) {
            (Ok(data), _) => Ok(Part::Data(data)),
            (Err(_), mlua::Value::Table(inner)) if depth < DEEPEST_PART && inner.raw_len() == 0 => {
                let mut fields = Vec::new();
                for field in names_in(&inner) {
                    let part =
                        self.part_of(&inner, &field, &format!("{name}.{field}"), depth + 1)?;
                    fields.push((field, part));
                }
                Ok(Part::Table(fields))
            }
            (Err(error), _) => Err(format!("`{name}` cannot be read: {}", self.reason(&error))),
        }
    }

    fn function(&mut self, function: &mlua::Function, name: &str) -> Result<Function, String> {
        let info = function.info();
        let file = info.short_src.and_then(|chunk| self.vm.shared.chunks.file(&chunk));
        let (file, line) = file.zip(info.line_defined).unwrap_or((self.entry.clone(), 1));
        let (parameters, is_variadic) =
            raw::parameters(&self.vm.lua, function).map_err(|error| self.reason(&error))?;
        let held = self.hold(mlua::Value::Function(function.clone()));
        Ok(Function { held, name: name.to_owned(), parameters, is_variadic, file, line })
    }

    /// Calls a function, and gives its first two results.
    pub fn call(
        &mut self,
        function: &Function,
        args: &[Arg<'_>],
        terms: Terms<'_>,
    ) -> Result<(Value, Value), Diagnostic> {
        let (first, second) = self.run(function, args, terms)?;
        let read = |result| self.vm.shared.to_value(&self.vm.lua, result);
        read(&first).and_then(|first| Ok((first, read(&second)?))).map_err(|error| {
            let why = self.reason(&error);
            self.mistake(
                function,
                format!("what `{}` returned cannot be used: {why}", function.name),
            )
        })
    }

    /// Calls a function for what it does, whatever it returns.
    pub fn perform(
        &mut self,
        function: &Function,
        args: &[Arg<'_>],
        terms: Terms<'_>,
    ) -> Result<(), Diagnostic> {
        self.run(function, args, terms)?;
        Ok(())
    }

    /// Calls a function that must return a table, and keeps that.
    pub fn call_for_table(
        &mut self,
        function: &Function,
        args: &[Arg<'_>],
        terms: Terms<'_>,
    ) -> Result<Held, Diagnostic> {
        let table = self.run_for_table(function, args, terms)?;
        Ok(self.hold(mlua::Value::Table(table)))
    }

    /// Calls a function that must return a list of texts and whole numbers, and gives `take` each of them.
    pub fn call_for_items(
        &mut self,
        function: &Function,
        args: &[Arg<'_>],
        terms: Terms<'_>,
        take: &mut dyn FnMut(Item<'_>) -> Result<(), String>,
    ) -> Result<(), Diagnostic> {
        let list = self.run_for_table(function, args, terms)?;
        let why = match raw::read_items(&self.vm.lua, &list, take) {
            Ok(Ok(())) => return Ok(()),
            Ok(Err(why)) => why,
            Err(error) => self.reason(&error),
        };
        Err(self.mistake(function, format!("in the list that `{}` returned, {why}", function.name)))
    }

    fn run_for_table(
        &mut self,
        function: &Function,
        args: &[Arg<'_>],
        terms: Terms<'_>,
    ) -> Result<mlua::Table, Diagnostic> {
        match self.run(function, args, terms)?.0 {
            mlua::Value::Table(table) => Ok(table),
            other => {
                let found = self.vm.shared.show(&self.vm.lua, &other);
                let message =
                    format!("`{}` must return a table, but it returned {found}", function.name);
                Err(self.mistake(function, message))
            }
        }
    }

    /// Each call has a whole budget.
    fn run(
        &mut self,
        function: &Function,
        args: &[Arg<'_>],
        terms: Terms<'_>,
    ) -> Result<(mlua::Value, mlua::Value), Diagnostic> {
        let Vm { shared, lua, .. } = &self.vm;
        self.vm.refill();
        let luck = terms.luck.as_deref().cloned();
        shared.unattached.replace(Some(Unattached { luck, is_quiet: terms.is_quiet }));
        let to_lua = |arg: &Arg<'_>| match *arg {
            Arg::Whole(whole) => Ok(mlua::Value::Integer(whole)),
            Arg::Text(text) => lua.create_string(text).map(mlua::Value::String),
            Arg::Value(value) => shared.to_copy(lua, value),
            Arg::Held(held) => Ok(self.held[held.0].clone()),
        };
        let called = self.held[function.held.0].as_function().expect("a function holds one");
        let result = match args {
            // These are nearly all of a search's calls, and need no list.
            [Arg::Held(only)] => called.call(&self.held[only.0]),
            [Arg::Held(first), second] => {
                to_lua(second).and_then(|second| called.call((&self.held[first.0], second)))
            }
            _ => args
                .iter()
                .map(to_lua)
                .collect::<Result<MultiValue, _>>()
                .and_then(|args| called.call(args)),
        };
        let left = shared.unattached.replace(Some(Unattached::default()));
        if let Some((luck, left)) = terms.luck.zip(left.and_then(|left| left.luck)) {
            *luck = left;
        }
        match result {
            // A script that caught its own stop and returned has still been stopped.
            Ok(_) if shared.meter.has_stopped() => {
                Err(self.explain(&mlua::Error::runtime("stopped"), Some(function)))
            }
            Ok(results) => Ok(results),
            Err(error) => Err(self.explain(&error, Some(function))),
        }
    }

    fn hold(&mut self, value: mlua::Value) -> Held {
        let Some(place) = self.free.pop() else {
            self.held.push(value);
            return Held(self.held.len() - 1);
        };
        self.held[place] = value;
        Held(place)
    }

    /// Lets go of a value.
    pub fn release(&mut self, held: Held) {
        self.held[held.0] = mlua::Value::Nil;
        self.free.push(held.0);
    }

    /// Puts a value into the VM.
    pub fn put(&mut self, value: &Value) -> Result<Held, String> {
        self.vm.refill();
        let made =
            self.vm.shared.to_copy(&self.vm.lua, value).map_err(|error| self.reason(&error))?;
        Ok(self.hold(made))
    }

    /// Gives a value that is held as plain data, or says why it is not.
    pub fn get(&self, held: &Held) -> Result<Value, String> {
        self.vm.refill();
        self.vm
            .shared
            .to_value(&self.vm.lua, &self.held[held.0])
            .map_err(|error| self.reason(&error))
    }

    /// Copies a table of plain data. A table that stands twice in it stands twice in the copy.
    ///
    /// # Errors
    /// Says which part is not plain data, in words that begin with `name`.
    pub fn copy(&mut self, held: &Held, name: &str) -> Result<Held, String> {
        self.vm.refill();
        let copied = copy::copy(&self.vm.lua, &self.held[held.0]);
        match copied.map_err(|error| self.reason(&error))? {
            Ok(copy) => Ok(self.hold(copy)),
            Err(flaw) => Err(flaw.in_words(name)),
        }
    }

    /// Takes what the scripts have printed.
    pub fn take_output(&mut self) -> Vec<LogLine> {
        let line = |text| LogLine { kind: LogKind::Print, origin: None, text };
        self.vm.take_load_output().into_iter().map(line).collect()
    }

    /// Makes an error at the line where a function begins.
    pub fn mistake(&self, function: &Function, message: String) -> Diagnostic {
        let own_name = function.name.rsplit('.').next().unwrap_or_default();
        self.error_at(&function.file, function.line, own_name, message)
    }

    fn error_at(&self, file: &str, line: usize, word: &str, message: String) -> Diagnostic {
        let lines = Lines::new(self.sources.text(file));
        Diagnostic::error("broken-world", file, message).on_line(&lines, line, word)
    }

    /// An error with no line of its own is put at the function that was called.
    #[cold]
    fn explain(&self, error: &mlua::Error, called: Option<&Function>) -> Diagnostic {
        self.vm.shared.meter.recover_memory(&self.vm.lua);
        let explained = self.vm.shared.explain(error);
        super::probe::note_fault(explained.place.as_ref());
        let message = explained.message.replace(", or one that should `ctx:yield()`", "");
        match (explained.place, called) {
            (Some((file, line)), _) => {
                let code = self.sources.text(&file).lines().nth(line.saturating_sub(1));
                self.error_at(&file, line, "", with_nil_named(message, code.unwrap_or_default()))
            }
            (None, Some(function)) => self.mistake(function, message),
            (None, None) => self.error_at(&self.entry, 1, "", message),
        }
    }

    fn reason(&self, error: &mlua::Error) -> String {
        self.vm.shared.explain(error).message.replace("this value cannot leave Lua: ", "")
    }
}

fn names_in(table: &mlua::Table) -> Vec<String> {
    let keys = table.pairs::<mlua::Value, mlua::Value>().flatten().map(|(key, _)| key);
    let mut names: Vec<_> =
        keys.filter_map(|key| Some(key.as_string()?.to_string_lossy())).collect();
    names.sort();
    names
}

/// Reads a declaration such as `{ type = "number", default = 1 }`, as a leaf's parameter has.
pub fn read_param(name: &str, declared: &Value) -> Result<Param, String> {
    super::declare::read_declaration(name, declared)
}

impl std::fmt::Debug for Guarded {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Guarded").field(&self.entry).finish()
    }
}
