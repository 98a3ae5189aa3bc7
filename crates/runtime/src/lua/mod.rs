//! The Lua VM: a sandbox with a budget, behind which the agent in hand changes from call to call.
//!
//! `ctx`, `ctx.bb` and `ctx.world` are permanent tables. Their callbacks reach whichever tick is
//! lent at the moment, so they stay valid across yields and cost nothing to hand over.
//! No mlua type leaves this module.

mod actions;
mod bytecode;
mod closures;
mod convert;
mod declare;
mod direct;
mod errors;
mod facade;
mod frame;
pub mod guarded;
mod insides;
mod interpreter;
mod lend;
pub(crate) mod lint;
mod memory;
mod meter;
mod modules;
mod nil_names;
mod order;
mod pattern;
pub mod probe;
mod sandbox;
mod self_check;
mod stack;
mod tables;

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::OnceLock;

pub(crate) use actions::Run;
pub(crate) use closures::{CleanUp, Closures, Script};
pub(crate) use errors::ScriptError;
use interpreter::Interpreter;
use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, LuaOptions, StdLib, Table, Thread};
use modules::Loading;
pub(crate) use modules::{Modules, Needs};
use nil_names::with_nil_named;

use crate::program::op::{Call, Operand, Target};
use crate::tick::Tick;
use crate::{Diagnostic, Limits, Manifest, Value};

/// The chunk name of our own Lua, whose lines are no help to a designer.
const OUR_CHUNK: &str = "[tickwright]";
/// The chunk name of Lua written in a tree, whose place is its node's.
const INLINE_CHUNK: &str = "[inline]";

/// What the VM and its callbacks both hold.
struct Shared {
    lent: lend::Lent,
    meter: Rc<meter::Meter>,
    chunks: errors::Chunks,
    views: convert::Views,
    /// The scripts that are in force, and the load in progress if there is one.
    modules: RefCell<Modules>,
    loading: RefCell<Option<Loading>>,
    load_output: RefCell<Vec<String>>,
    /// What the action being resumed has asked for.
    pending: RefCell<actions::Pending>,
    /// Set in a VM whose calls are no agent's.
    unattached: RefCell<Option<sandbox::Unattached>>,
    /// Whether a leaf is waiting for a search of the host's.
    is_searching: Cell<bool>,
    /// Set as soon as the sandbox's Lua has run.
    tools: OnceCell<sandbox::Tools>,
    /// The code of the direct functions, and what one of them is about to raise.
    direct_functions: RefCell<Vec<Rc<dyn Any>>>,
    pending_error: Cell<Option<direct::PendingError>>,
}

impl Shared {
    fn tools(&self) -> mlua::Result<&sandbox::Tools> {
        self.tools.get().ok_or_else(|| mlua::Error::runtime("the sandbox is not ready"))
    }

    /// Does something for the leaf that is running, turning its mistake into a Lua error.
    #[inline]
    fn for_leaf<R>(
        &self,
        work: impl for<'t> FnOnce(&mut Tick<'t>, u32, &'t Call) -> Result<R, String>,
    ) -> mlua::Result<R> {
        let done = self.lent.borrow(|tick| tick.current.map(|(node, call)| work(tick, node, call)));
        match done.flatten() {
            Some(result) => result.map_err(mlua::Error::RuntimeError),
            None => Err(mlua::Error::runtime(
                "this can be used only inside a leaf, not while a script loads",
            )),
        }
    }

    #[inline]
    fn charge(&self, instructions: usize) -> mlua::Result<()> {
        self.meter.charge(instructions).map_err(mlua::Error::RuntimeError)
    }
}

/// A call's function and its `args` table.
struct Bound {
    function: Function,
    args: Table,
    /// The same function and table, in the form for a direct call.
    callee: direct::Callee,
}

pub(crate) struct Vm {
    /// Each call's function and arguments, indexed by the call's serial number and made on first use.
    bound: Vec<OnceCell<Bound>>,
    /// Coroutines that have returned, and can be used again.
    idle_threads: RefCell<Vec<Thread>>,
    facade: facade::Facade,
    caller: direct::Caller,
    /// These are made when a clean-up is first saved or loaded.
    closure_tools: OnceCell<closures::Tools>,
    shared: Rc<Shared>,
    lua: Interpreter,
}

impl Vm {
    pub fn new(host: &Manifest, limits: Limits) -> Result<Self, Diagnostic> {
        if let Err(assumption) = self_check::verdict() {
            let message = format!(
                "no script can be run, since the guard could not confirm that in this Lua {assumption}"
            );
            return Err(Diagnostic::error("unguarded", "scripts", message).with_help(
                "build with the versions of mlua and lua-src that are in Tickwright's Cargo.lock"
                    .to_owned(),
            ));
        }
        Self::build(host, limits).map_err(|error| {
            let cause = error.to_string();
            let message =
                format!("Lua could not be started: {}", cause.lines().next().unwrap_or_default());
            Diagnostic::error("limit", "scripts", message)
                .with_help("is the memory limit too low?".to_owned())
        })
    }

    fn build(host: &Manifest, limits: Limits) -> mlua::Result<Self> {
        let lua = Interpreter::new(limits)?;
        let shared = Rc::new(Shared {
            lent: lend::Lent::default(),
            meter: lua.meter.clone(),
            chunks: errors::Chunks::default(),
            views: convert::Views::default(),
            modules: RefCell::default(),
            loading: RefCell::default(),
            load_output: RefCell::default(),
            pending: RefCell::default(),
            unattached: RefCell::default(),
            is_searching: Cell::new(false),
            tools: OnceCell::new(),
            direct_functions: RefCell::default(),
            pending_error: Cell::new(None),
        });
        let inline_globals = Rc::new(OnceCell::new());
        lua.meter.set_observer(probe::observer(&lua, &shared, Rc::clone(&inline_globals)));
        let sandbox = sandbox::install(&lua, &shared)?;
        let facade = facade::install(&lua, &shared, &sandbox, host)?;
        inline_globals.get_or_init(|| facade.inline_globals.clone());
        Ok(Self {
            bound: Vec::new(),
            idle_threads: RefCell::default(),
            caller: direct::Caller::new(&lua, &facade.ctx)?,
            facade,
            closure_tools: OnceCell::new(),
            shared,
            lua,
        })
    }

    /// Grants the budget of one tick.
    #[inline]
    pub fn refill(&self) {
        self.shared.meter.refill();
    }

    /// Counts work done in Rust against the budget.
    pub fn charge(&self, instructions: usize) -> Result<(), String> {
        self.shared.meter.charge(instructions)
    }

    /// Puts loaded scripts in force, for a project with so many calls.
    pub fn commit(&mut self, modules: Modules, calls: usize) {
        self.shared.modules.replace(modules);
        self.closure_tools.take();
        self.bound = std::iter::repeat_with(OnceCell::new).take(calls).collect();
        self.lua.expire_registry_values();
    }

    /// What scripts have printed while loading.
    pub fn take_load_output(&self) -> Vec<String> {
        self.shared.load_output.take()
    }

    /// Says what a script uses, if it parses. Nothing is run.
    pub fn outline_script(&self, text: &str) -> Option<lint::Outline> {
        self.outline(without_shebang(text)).ok()
    }

    /// Says what a chunk uses, or why it does not parse. Nothing is run.
    pub fn outline(&self, chunk: &str) -> Result<lint::Outline, String> {
        self.refill();
        let function = compile(&self.lua, chunk, INLINE_CHUNK)
            .into_function()
            .map_err(|error| self.shared.explain(&error).message)?;
        Ok(bytecode::read(&function.dump(false))
            .map(|main| lint::Outline::of(&main))
            .unwrap_or_default())
    }

    /// Asks a condition.
    #[inline]
    pub fn ask(&self, tick: &mut Tick<'_>, call: &Call) -> Result<bool, Box<ScriptError>> {
        self.run(tick, call, |bound| self.caller.ask(&self.lua, &self.shared, &bound.callee))
    }

    /// Works out a call that is no part of the project, and so has no place among those that are bound.
    pub fn inspect(
        &self,
        tick: &mut Tick<'_>,
        call: &Call,
        arguments: &[Value],
    ) -> Result<Value, Box<ScriptError>> {
        let run = |bound: Bound| {
            let arguments = arguments.iter().map(|value| self.shared.to_view(&self.lua, value));
            let arguments = arguments.collect::<mlua::Result<mlua::MultiValue>>()?;
            self.shared
                .lent
                .lend(tick, || self.shared.to_value(&self.lua, &bound.function.call(arguments)?))
        };
        let result = self.prepare(call).and_then(run);
        self.lua.expire_registry_values();
        self.checked(result, call)
    }

    /// Works out a list, a score or a value.
    pub fn evaluate(
        &self,
        tick: &mut Tick<'_>,
        call: &Call,
        item: &Value,
    ) -> Result<Value, Box<ScriptError>> {
        self.run(tick, call, |bound| {
            self.caller.evaluate(&self.lua, &self.shared, &bound.callee, item)
        })
    }

    #[inline]
    fn run<R>(
        &self,
        tick: &mut Tick<'_>,
        call: &Call,
        run: impl FnOnce(&Bound) -> mlua::Result<R>,
    ) -> Result<R, Box<ScriptError>> {
        tick.work += 1;
        let budget = self.shared.meter.left();
        let bound =
            self.facade.set_traced(tick.state.trace.is_some()).and_then(|()| self.bind(call));
        let result = bound.and_then(|bound| self.shared.lent.lend(tick, || run(bound)));
        if let (Some(trace), Some((node, _))) = (&mut tick.state.trace, tick.current) {
            trace.costs.push((node, budget.saturating_sub(self.shared.meter.left())));
        }
        self.checked(result, call)
    }

    /// A script that caught its own stop and returned has still been stopped.
    #[inline]
    fn checked<R>(&self, result: mlua::Result<R>, call: &Call) -> Result<R, Box<ScriptError>> {
        match result {
            Ok(result) if !self.shared.meter.has_stopped() => Ok(result),
            Ok(_) => Err(self.blame(&mlua::Error::runtime("stopped"), call)),
            Err(error) => Err(self.blame(&error, call)),
        }
    }

    /// An error with no line of its own is put at the leaf's declaration.
    #[cold]
    fn blame(&self, error: &mlua::Error, call: &Call) -> Box<ScriptError> {
        self.shared.meter.recover_memory(&self.lua);
        let mut explained = self.shared.explain(error);
        probe::note_fault(explained.place.as_ref());
        let modules = self.shared.modules.borrow();
        let script = explained.place.as_ref().and_then(|(file, _)| modules.text_of(file));
        let code = match (&explained.place, &call.target) {
            (Some((_, line)), _) => {
                script.as_ref().and_then(|script| script.lines().nth(line.saturating_sub(1)))
            }
            (None, Target::Inline(chunk)) => Some(&**chunk),
            _ => None,
        };
        explained.message = with_nil_named(explained.message, code.unwrap_or_default());
        if let (None, Target::Script(leaf)) = (&explained.place, &call.target) {
            explained.place = modules.leaf(leaf).and_then(|leaf| leaf.info.declared_at.clone());
        }
        Box::new(explained)
    }

    #[inline]
    fn bind(&self, call: &Call) -> mlua::Result<&Bound> {
        let slot = &self.bound[call.serial as usize];
        match slot.get() {
            Some(bound) => Ok(bound),
            None => self.prepare(call).map(|bound| slot.get_or_init(|| bound)),
        }
    }

    #[cold]
    fn prepare(&self, call: &Call) -> mlua::Result<Bound> {
        let function = match &call.target {
            Target::Inline(chunk) => compile(&self.lua, chunk, INLINE_CHUNK)
                .set_environment(self.facade.inline_globals.clone())
                .into_function()?,
            Target::Script(name) if let Some(leaf) = self.shared.modules.borrow().leaf(name) => {
                leaf.function.clone()
            }
            _ => {
                return Err(mlua::Error::runtime(
                    "this leaf was declared when the project was compiled, but not when it was run",
                ));
            }
        };
        let args =
            if call.args.is_empty() { self.facade.no_args.clone() } else { self.args_of(call)? };
        let callee = direct::Callee(
            self.lua.create_registry_value(&function)?,
            self.lua.create_registry_value(&args)?,
        );
        Ok(Bound { function, args, callee })
    }

    fn args_of(&self, call: &Call) -> mlua::Result<Table> {
        let constants = self.lua.create_table()?;
        for argument in &call.args {
            if let Operand::Value(value) = &argument.value {
                constants.raw_set(&*argument.name, self.shared.to_view(&self.lua, value)?)?;
            }
        }
        self.facade.make_args.call(constants)
    }
}

/// A file of our own Lua, compiled once for all of a process's VMs.
struct OurChunk {
    text: &'static str,
    compiled: OnceLock<Vec<u8>>,
}

impl OurChunk {
    const fn new(text: &'static str) -> Self {
        Self { text, compiled: OnceLock::new() }
    }

    fn load(&self, lua: &Lua) -> mlua::Result<Function> {
        load_compiled(lua, &self.compiled, self.text, OUR_CHUNK)?.into_function()
    }
}

/// Loads a text that many VMs run, and compiles it only the first time.
fn load_compiled<'a>(
    lua: &Lua,
    compiled: &'a OnceLock<Vec<u8>>,
    text: &str,
    name: &str,
) -> mlua::Result<mlua::chunk::Chunk<'a>> {
    if compiled.get().is_none() {
        // In a VM of its own, so that the first VM to ask has the same history as all the others.
        let compiler = Lua::new_with(StdLib::NONE, LuaOptions::new())?;
        let dump = compile(&compiler, text, name).into_function()?.dump(false);
        compiled.get_or_init(|| dump);
    }
    Ok(lua.load(compiled.get().map_or(&[][..], Vec::as_slice)).set_mode(ChunkMode::Binary))
}

/// Users' Lua is only ever taken as text: a binary chunk can break out of any sandbox.
fn compile<'a>(lua: &Lua, text: &'a str, name: &str) -> mlua::chunk::Chunk<'a> {
    lua.load(text).set_name(format!("={name}")).set_mode(ChunkMode::Text)
}

/// Lua's own file loader skips a `#!` line, and its chunk loader does not.
fn without_shebang(script: &str) -> &str {
    if script.starts_with('#') {
        &script[script.find('\n').unwrap_or(script.len())..]
    } else {
        script
    }
}
