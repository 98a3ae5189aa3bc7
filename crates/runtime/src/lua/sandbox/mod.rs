//! The standard library as scripts see it: deterministic, metered, and with no way out.
//!
//! Most of it is in the Lua files beside this one, where the instruction hook counts it like any script. This is what
//! they cannot do themselves. Each is given these native functions, and one table that they fill between them.

use std::rc::Rc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaString, Table};
use rand::RngExt;
use rand_pcg::Pcg32;

use super::direct::{self, Called, Reply};
use super::pattern::{self, Search};
use super::{OurChunk, Shared, declare, frame, lint, order, tables};
use crate::log::Log;
use crate::{LeafKind, LogKind};

/// Each may use those before it.
static PARTS: [OurChunk; 6] = [
    OurChunk::new(include_str!("views.lua")),
    OurChunk::new(include_str!("tables.lua")),
    OurChunk::new(include_str!("text.lua")),
    OurChunk::new(include_str!("control.lua")),
    OurChunk::new(include_str!("vectors.lua")),
    OurChunk::new(include_str!("globals.lua")),
];

/// The parts of the sandbox that Rust uses.
pub(super) struct Tools {
    /// Makes a view of a table.
    pub read_only: Function,
    /// Marks the metatable of a view.
    pub seal: Function,
    /// Gives a value as `print` shows it.
    pub shown: Function,
    /// What every file's globals begin as.
    pub globals: Table,
    /// The standard libraries, by name.
    pub libraries: Table,
    /// Makes a file's globals.
    pub make_environment: Function,
    /// Lua's own `xpcall`, and a handler for it that fills in `Pending::traceback`.
    pub xpcall: Function,
    pub note_traceback: Function,
}

/// What `math.random` and `print` go by in a call that is no agent's.
#[derive(Default)]
pub(super) struct Unattached {
    pub luck: Option<Pcg32>,
    pub is_quiet: bool,
}

/// A table of Rust functions that share the VM's state.
pub(super) struct Natives<'a> {
    lua: &'a Lua,
    shared: &'a Rc<Shared>,
    raiser: Function,
    pub table: Table,
}

impl<'a> Natives<'a> {
    pub fn new(lua: &'a Lua, shared: &'a Rc<Shared>) -> mlua::Result<Self> {
        Ok(Self { lua, shared, raiser: direct::raiser(lua, shared)?, table: lua.create_table()? })
    }

    /// Adds a function that leaves call often.
    pub fn add_direct(
        &self,
        name: &str,
        answer: impl Fn(Called<'_>) -> Reply + 'static,
    ) -> mlua::Result<()> {
        self.table.raw_set(name, direct::function(self.lua, self.shared, &self.raiser, answer)?)
    }

    pub fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        function: impl Fn(&Lua, &Rc<Shared>, A) -> mlua::Result<R> + 'static,
    ) -> mlua::Result<()> {
        let shared = self.shared.clone();
        self.table
            .raw_set(name, self.lua.create_function(move |lua, args| function(lua, &shared, args))?)
    }
}

/// Runs the sandbox's Lua, and returns the table that it has filled.
pub(super) fn install(lua: &Lua, shared: &Rc<Shared>) -> mlua::Result<Table> {
    let natives = Natives::new(lua, shared)?;
    natives.add("framed", |lua, _, function| frame::framed(lua, function))?;
    natives.add("charge", |_, shared, instructions: f64| shared.charge(instructions as usize))?;
    order::install(lua, &natives.table)?;
    natives.table.raw_set("metatable_of", tables::metatable_of(lua)?)?;
    natives.add("in_own_coroutine", |lua, shared, ()| Ok(!shared.meter.is_ours(lua.state())))?;
    natives.add("addition", |_, shared, (library, name): (String, LuaString)| {
        Ok(shared.addition(&format!("{library}.{}", name.display())))
    })?;
    natives.add(
        "add_to_library",
        |_, shared, (library, name, value): (String, LuaString, _)| {
            shared.with_loading(|loading| {
                loading.add_to_library(format!("{library}.{}", name.display()), value)
            });
            Ok(())
        },
    )?;
    natives.add("charge_pattern", charge_pattern)?;
    natives.add("loading", |_, shared, ()| Ok(shared.loading.borrow().is_some()))?;
    natives.add("show", |lua, shared, value: mlua::Value| Ok(shared.show(lua, &value)))?;
    natives.add("describe", |_, shared, error: mlua::Error| Ok(shared.explain(&error).message))?;
    natives.add("note_traceback", |lua, shared, ()| {
        shared.pending.borrow_mut().traceback = lua.traceback(None, 1)?.to_string_lossy();
        Ok(())
    })?;
    natives.add("print", print)?;
    natives.add("random", random)?;
    natives.add(
        "unknown_global",
        |_, _, (name, known, created): (String, Vec<String>, bool)| {
            Ok(lint::unknown_global(&name, known.iter().map(String::as_str), created).joined())
        },
    )?;
    for &kind in LeafKind::ALL {
        natives.add(kind.name(), move |lua, shared, (name, leaf)| {
            declare::declare(lua, shared, kind, &name, leaf)
        })?;
    }
    let exports = lua.create_table_from([
        ("globals", lua.create_table()?),
        ("libraries", lua.create_table()?),
    ])?;
    for part in &PARTS {
        part.load(lua)?.call::<()>((&natives.table, &exports))?;
    }
    tables::install(lua, &exports)?;
    let tools = Tools {
        read_only: exports.get("read_only")?,
        seal: exports.get("seal")?,
        shown: exports.get("shown")?,
        globals: exports.get("globals")?,
        libraries: exports.get("libraries")?,
        make_environment: exports.get("make_environment")?,
        xpcall: exports.get("xpcall")?,
        note_traceback: exports.get("note_traceback")?,
    };
    shared.tools.get_or_init(|| tools);
    Ok(exports)
}

/// The name of the function that is about to search, its subject, its pattern and where it starts. Then, for `gsub`,
/// the most matches wanted, and for `gmatch` where the last one ended.
type PatternCall = (LuaString, Option<LuaString>, Option<LuaString>, Option<i64>, Option<i64>);

/// Tells `gsub` how many matches there will be, and `gmatch` where the next will end.
fn charge_pattern(_: &Lua, shared: &Rc<Shared>, call: PatternCall) -> mlua::Result<Option<usize>> {
    let (function, subject, pattern, start, bound) = call;
    // Lua's own function is about to complain of a missing argument.
    let (Some(subject), Some(pattern)) = (subject, pattern) else { return Ok(None) };
    let subject = subject.as_bytes();
    let pattern = pattern.as_bytes();
    let bound = bound.map(|bound| usize::try_from(bound).unwrap_or(0));
    let search = match &*function.as_bytes() {
        b"plain" => Search::Plain,
        b"find" if pattern::is_plain(&pattern) => Search::Plain,
        b"gmatch" => Search::Next { last_end: bound },
        b"gsub" => Search::Every { most: bound.unwrap_or(usize::MAX) },
        _ => Search::First,
    };
    let start = match start.unwrap_or(1) {
        from_start @ 1.. => from_start as usize - 1,
        0 => 0,
        from_end => subject.len().saturating_sub(from_end.unsigned_abs() as usize),
    };
    let cost = pattern::cost(&subject, &pattern, start, search, shared.meter.left());
    shared.charge(cost.steps)?;
    Ok(if matches!(search, Search::Every { .. }) { Some(cost.matches) } else { cost.end })
}

fn print(_: &Lua, shared: &Rc<Shared>, line: LuaString) -> mlua::Result<()> {
    const MOST_WAITING: usize = 1000;
    shared.charge(100 + line.as_bytes().len() / 16)?;
    let line = line.to_string_lossy();
    if let Some(loading) = &mut *shared.loading.borrow_mut() {
        if let Some((_, made)) = loading.current() {
            made.has_printed = true;
        }
    } else {
        match shared.unattached.borrow().as_ref().map(|call| call.is_quiet) {
            Some(true) => return Ok(()),
            Some(false) => {}
            None => {
                return shared.for_leaf(|tick, node, _| {
                    tick.log(node, LogKind::Print, &line);
                    Ok(())
                });
            }
        }
    }
    let mut output = shared.load_output.borrow_mut();
    if output.len() < MOST_WAITING {
        output.push(Log::clip(&line));
    }
    Ok(())
}

/// The arguments of `math.random`.
type Bounds = (Option<f64>, Option<f64>);

/// `math.random`, on the agent's own stream or on the one that the call was given.
fn random(_: &Lua, shared: &Rc<Shared>, bounds: Bounds) -> mlua::Result<mlua::Value> {
    const NO_LUCK: &str = "`math.random` cannot be used here, where the answer must be the same \
                           every time; draw on luck as the state is made or changed, and keep the result there";
    if let Some(call) = &mut *shared.unattached.borrow_mut() {
        let luck = call.luck.as_mut().ok_or_else(|| mlua::Error::runtime(NO_LUCK))?;
        return draw(luck, bounds).map_err(mlua::Error::RuntimeError);
    }
    shared.for_leaf(|tick, _, _| draw(&mut tick.state.rng, bounds))
}

fn draw(rng: &mut Pcg32, bounds: Bounds) -> Result<mlua::Value, String> {
    let (low, high) = match bounds {
        (None, _) => return Ok(mlua::Value::Number(rng.random())),
        (Some(0.0), None) => return Ok(mlua::Value::Integer(rng.random())),
        (Some(high), None) => (1.0, high),
        (Some(low), Some(high)) => (low, high),
    };
    if low.fract() != 0.0 || high.fract() != 0.0 || low > high {
        return Err(format!(
            "`math.random` takes whole numbers from low to high, not {low} to {high}"
        ));
    }
    Ok(mlua::Value::Integer(rng.random_range(low as i64..=high as i64)))
}
