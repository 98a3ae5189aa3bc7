//! The Rust half of the sandbox: what `sandbox.lua` needs and cannot do itself.

use std::rc::Rc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaString, Table};
use rand::RngExt;

use super::{OUR_CHUNK, Shared, compile, declare, frame, lint, pattern, tables};
use crate::log::Log;
use crate::{LeafKind, LogKind};

/// The parts of `sandbox.lua` that Rust calls.
pub(super) struct Tools {
    /// Makes a read-only proxy for a table.
    pub read_only: Function,
    /// From each proxy to its data.
    pub views: Table,
    /// Makes a file's globals.
    pub make_environment: Function,
    /// Lua's own `xpcall`, and a handler for it that fills in `Pending::traceback`.
    pub xpcall: Function,
    pub note_traceback: Function,
}

/// A table of Rust functions that share the VM's state.
pub(super) struct Natives<'a> {
    lua: &'a Lua,
    shared: &'a Rc<Shared>,
    pub table: Table,
}

impl<'a> Natives<'a> {
    pub fn new(lua: &'a Lua, shared: &'a Rc<Shared>) -> mlua::Result<Self> {
        Ok(Self { lua, shared, table: lua.create_table()? })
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

/// Runs `sandbox.lua`, and returns what it exports.
pub(super) fn install(lua: &Lua, shared: &Rc<Shared>) -> mlua::Result<Table> {
    let natives = Natives::new(lua, shared)?;
    natives.add("framed", |lua, _, function| frame::framed(lua, function))?;
    natives.add("charge", |_, shared, instructions: f64| shared.charge(instructions as usize))?;
    natives
        .add("charge_slots", |_, shared, table: Table| shared.charge(tables::walk_cost(&table)))?;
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
    let exports: Table =
        compile(lua, include_str!("sandbox.lua"), OUR_CHUNK).call(natives.table)?;
    let tools = Tools {
        read_only: exports.get("read_only")?,
        views: exports.get("views")?,
        make_environment: exports.get("make_environment")?,
        xpcall: exports.get("xpcall")?,
        note_traceback: exports.get("note_traceback")?,
    };
    shared.tools.get_or_init(|| tools);
    Ok(exports)
}

fn charge_pattern(
    _: &Lua,
    shared: &Rc<Shared>,
    (function, subject, pattern, start): (
        LuaString,
        Option<LuaString>,
        Option<LuaString>,
        Option<i64>,
    ),
) -> mlua::Result<()> {
    // Lua's own function is about to complain of a missing argument.
    let (Some(subject), Some(pattern)) = (subject, pattern) else { return Ok(()) };
    let search = match &*function.as_bytes() {
        b"plain" => pattern::Search::Plain,
        b"gmatch" => pattern::Search::EveryUnanchored,
        b"gsub" => pattern::Search::Every,
        _ => pattern::Search::First,
    };
    let subject = subject.as_bytes();
    let start = match start.unwrap_or(1) {
        from_start @ 1.. => from_start as usize - 1,
        0 => 0,
        from_end => subject.len().saturating_sub(from_end.unsigned_abs() as usize),
    };
    shared.charge(pattern::cost(&subject, &pattern.as_bytes(), start, search, shared.meter.left()))
}

fn print(_: &Lua, shared: &Rc<Shared>, line: LuaString) -> mlua::Result<()> {
    const MOST_WHILE_LOADING: usize = 1000;
    shared.charge(100 + line.as_bytes().len() / 16)?;
    let line = line.to_string_lossy();
    if shared.loading.borrow().is_some() {
        let mut output = shared.load_output.borrow_mut();
        if output.len() < MOST_WHILE_LOADING {
            output.push(Log::clip(&line));
        }
        return Ok(());
    }
    shared.for_leaf(|tick, node, _| {
        tick.log(node, LogKind::Print, &line);
        Ok(())
    })
}

/// `math.random`, on the agent's own stream.
fn random(
    _: &Lua,
    shared: &Rc<Shared>,
    (first, second): (Option<f64>, Option<f64>),
) -> mlua::Result<mlua::Value> {
    shared.for_leaf(|tick, _, _| {
        let rng = &mut tick.state.rng;
        let (low, high) = match (first, second) {
            (None, _) => return Ok(mlua::Value::Number(rng.random())),
            (Some(high), None) => (1.0, high),
            (Some(low), Some(high)) => (low, high),
        };
        if low.fract() != 0.0 || high.fract() != 0.0 || low > high {
            return Err(format!(
                "`math.random` takes whole numbers from low to high, not {low} to {high}"
            ));
        }
        Ok(mlua::Value::Integer(rng.random_range(low as i64..=high as i64)))
    })
}
