//! The Rust half of `ctx`: the callbacks that `facade.lua` hangs on it.

mod draw;
mod events;
mod searches;

use std::cell::Cell;
use std::rc::Rc;

use mlua::{Function, Lua, Table};

use super::convert::Form;
use super::direct::{Called, Reply, Results};
use super::sandbox::Natives;
use super::{OurChunk, Shared};
use crate::clock::{has_elapsed, seconds};
use crate::program::op::Call;
use crate::suggest::with_hint;
use crate::tick::{Phase, TaskState, Tick};
use crate::{CallInfo, CallKind, Manifest, ParamType, Text, Value};

/// What a call to the host costs, in instructions, before its arguments and result.
const CALL_COST: usize = 50;
/// What any other call into Rust costs.
const ACCESS_COST: usize = 10;

const MEMBERS: [&str; 16] = [
    "bb",
    "world",
    "memory",
    "profile",
    "time",
    "dt",
    "yield",
    "wait",
    "on_halt",
    "on_exit",
    "event",
    "events",
    "emit",
    "emit_group",
    "entity",
    "draw",
];

pub(super) struct Facade {
    pub ctx: Table,
    /// Makes an `args` table from its constants.
    pub make_args: Function,
    pub no_args: Table,
    pub inline_globals: Table,
    /// Gives a table of the objects that every VM has, by name.
    pub landmarks: Function,
    /// What `ctx.draw` goes by, and a copy of that.
    is_traced: (Table, Cell<bool>),
}

impl Facade {
    /// Tells `ctx.draw` whether to keep what it is given.
    #[inline]
    pub fn set_traced(&self, is_traced: bool) -> mlua::Result<()> {
        let (in_lua, known) = &self.is_traced;
        if known.replace(is_traced) == is_traced { Ok(()) } else { in_lua.raw_set(1, is_traced) }
    }
}

/// The table that a metamethod or method was called on. That it is there is all we need, and `bool`
/// is the one way to take an argument from mlua that costs no reference.
type Receiver = bool;

pub(super) fn install(
    lua: &Lua,
    shared: &Rc<Shared>,
    sandbox: &Table,
    host: &Manifest,
) -> mlua::Result<Facade> {
    let natives = Natives::new(lua, shared)?;
    add_data(&natives)?;
    add_methods(&natives)?;
    events::add(&natives)?;
    let is_traced = (draw::install(lua, &natives, sandbox)?, Cell::new(false));
    natives.add("require", |lua, shared, name: String| shared.require(lua, &name, None))?;
    natives.add("unknown_call", |_, shared, (_, name): (Receiver, String)| {
        shared.for_leaf(|tick, _, _| {
            Err::<(), _>(super::lint::unknown_call(&name, &tick.bindings.manifest).joined())
        })
    })?;

    let calls = Natives::new(lua, shared)?;
    for (index, call) in host.calls.iter().enumerate() {
        match call.kind {
            CallKind::Search => searches::add(&calls, index, &call.signature)?,
            _ => add_call(&calls, index, call)?,
        }
    }
    let names_of = |kind| {
        let of_kind = host.calls.iter().filter(|call| call.kind == kind);
        of_kind.map(|call| call.signature.name.as_str()).collect::<Vec<_>>()
    };
    static LUA_HALF: OurChunk = OurChunk::new(include_str!("facade.lua"));
    let given =
        (natives.table, sandbox, calls.table, names_of(CallKind::Move), names_of(CallKind::Task));
    let (ctx, make_args, inline_globals, landmarks): (_, Function, _, _) =
        LUA_HALF.load(lua)?.call(given)?;
    let no_args = make_args.call(lua.create_table()?)?;
    Ok(Facade { ctx, no_args, make_args, inline_globals, landmarks, is_traced })
}

/// Answers a read by name from `bb`, `args` or `memory`.
#[inline(always)]
fn look_up(
    called: Called<'_>,
    read: impl for<'t> FnOnce(&mut Tick<'t>, u32, &'t Call, &str) -> Result<Value, String>,
) -> Reply {
    let name = match called.name(2) {
        Ok(name) => name,
        // Libraries ask any table for `t[1]`, to see whether it is a list.
        Err(_) if called.is_one(2) => return Ok(Results::NONE),
        Err(failure) => return Err(failure),
    };
    let value = called.shared.for_leaf(|tick, node, call| read(tick, node, call, name))?;
    called.give(&value, Form::View)
}

/// Answers a write by name to `bb` or `memory`.
fn store(
    called: &Called<'_>,
    write: impl FnOnce(&mut Tick<'_>, u32, &str, Value) -> Result<(), String>,
) -> Reply {
    let value = called.value(3)?;
    let name = called.name(2)?;
    called.shared.for_leaf(|tick, node, _| write(tick, node, name, value))?;
    Ok(Results::NONE)
}

/// Adds the blackboard, arguments and memory.
fn add_data(natives: &Natives<'_>) -> mlua::Result<()> {
    natives.add_direct("read", |called| {
        look_up(called, |tick, node, _, key| tick.read_named(node, key))
    })?;
    natives.add_direct("write", |called| {
        store(&called, |tick, node, key, value| tick.write_named(node, key, value))
    })?;
    natives.add("all_keys", |lua, shared, ()| {
        let keys = shared.for_leaf(|tick, node, _| {
            let names = tick.program.key_names(node).into_iter();
            names
                .map(|name| Ok((name, tick.read_named(node, name)?)))
                .collect::<Result<Vec<_>, _>>()
                .map(Value::map)
        })?;
        shared.to_copy(lua, &keys)
    })?;
    natives.add_direct("argument", |called| {
        look_up(called, |tick, node, call, name| tick.argument(node, call, name))
    })?;
    natives.add("all_arguments", |lua, shared, ()| {
        let arguments = shared.for_leaf(|tick, node, call| {
            let names = call.args.iter().map(|argument| &*argument.name);
            names
                .map(|name| Ok((name, tick.argument(node, call, name)?)))
                .collect::<Result<Vec<_>, _>>()
                .map(Value::map)
        })?;
        shared.to_copy(lua, &arguments)
    })?;
    natives.add_direct("recall", |called| {
        look_up(called, |tick, node, _, name| Ok(tick.recall(node, name)))
    })?;
    natives.add_direct("remember", |called| {
        store(&called, |tick, node, name, value| tick.remember(node, name, value))
    })?;
    natives.add("all_memory", |lua, shared, ()| {
        let memory = shared.for_leaf(|tick, node, _| {
            Ok(Value::map(
                tick.state.extras.get(&node).map(|extra| extra.memory.clone()).unwrap_or_default(),
            ))
        })?;
        shared.to_copy(lua, &memory)
    })
}

/// Adds the fields and methods of `ctx` itself.
fn add_methods(natives: &Natives<'_>) -> mlua::Result<()> {
    natives.add_direct("member", |called| {
        let name = called.name(2)?;
        let value = called.shared.for_leaf(|tick, _, _| match name {
            "time" => Ok(seconds(tick.state.now).into()),
            "entity" => Ok(tick.state.entity.into()),
            "dt" => Ok(seconds(tick.state.dt).into()),
            "profile" if tick.state.profile.is_nil() => Ok(Value::Map(Default::default())),
            "profile" => Ok(tick.state.profile.clone()),
            _ => Err(with_hint(format!("`ctx` has no `{name}`"), name, MEMBERS)),
        })?;
        called.give(&value, Form::View)
    })?;
    natives.add_direct("task_ending", |called| {
        match called.shared.for_leaf(|tick, node, _| Ok(tick.poll_task(node)))? {
            TaskState::Ended(Ok(Value::Nil)) => called.give(&true.into(), Form::Copy),
            TaskState::Ended(ending) => called.give_result(ending),
            TaskState::Running | TaskState::None => {
                Err(mlua::Error::runtime("the task has not ended").into())
            }
        }
    })?;
    for (method, only_on_halt) in [("on_halt", true), ("on_exit", false)] {
        natives.add(method, move |_, shared, (this, cleanup): (mlua::Value, mlua::Value)| {
            const MOST: usize = 1000;
            needs_colon(this.is_table(), "ctx", method)?;
            shared.charge(ACCESS_COST)?;
            shared.for_leaf(|tick, _, _| {
                match (cleanup, &mut shared.pending.borrow_mut().cleanups) {
                    _ if tick.phase != Phase::Acting => {
                        Err(format!("only a running action can use `ctx:{method}`"))
                    }
                    (_, cleanups) if cleanups.len() == MOST => Err(format!(
                        "this action has over {MOST} clean-ups; is `ctx:{method}` inside a loop?"
                    )),
                    (mlua::Value::Function(cleanup), cleanups) => {
                        cleanups.push((cleanup, only_on_halt));
                        Ok(())
                    }
                    (other, _) => {
                        Err(format!("`ctx:{method}` needs a function, not {}", other.type_name()))
                    }
                }
            })
        })?;
    }
    natives.add("start_wait", |lua, shared, (this, length): (mlua::Value, mlua::Value)| {
        needs_colon(this.is_table(), "ctx", "wait")?;
        let Some(length) = shared
            .to_value(lua, &length)
            .ok()
            .and_then(|length| length.as_number())
            .filter(|&length| length >= 0.0)
        else {
            return Err(mlua::Error::runtime("`ctx:wait` needs a number of seconds, zero or more"));
        };
        let now = shared.for_leaf(|tick, _, _| Ok(tick.state.now))?;
        shared.pending.borrow_mut().wait = Some((now, length));
        Ok(!has_elapsed(now, now, length))
    })?;
    natives.add_direct("must_wait", |called| {
        let must_wait =
            called.shared.for_leaf(|tick, _, _| Ok(tick.moved && tick.phase == Phase::Acting))?;
        called.give(&must_wait.into(), Form::Copy)
    })
}

fn add_call(calls: &Natives<'_>, index: usize, call: &CallInfo) -> mlua::Result<()> {
    let name = Text::from(&*call.signature.name);
    // Most calls are queries with no arguments, which need far less done.
    if call.kind == CallKind::Query && call.signature.params.is_empty() {
        return calls.add_direct(&call.signature.name, move |called| {
            if called.count() == 0 {
                needs_colon(false, "world", &name)?;
            }
            called.shared.charge(CALL_COST)?;
            match called
                .shared
                .lent
                .borrow(|tick| tick.current.and_then(|_| tick.ask_untraced(index)))
            {
                Some(Some(answer)) => called.give(&answer, Form::Copy),
                _ => call_host(called, index, Vec::new()),
            }
        });
    }
    let takes_id: Vec<_> =
        call.signature.params.iter().map(|param| param.ty == ParamType::Integer).collect();
    calls.add_direct(&call.signature.name, move |called| {
        // A table without a metatable is an argument, so the receiver was left out.
        needs_colon(called.is_table(1) && !called.is_plain_table(1), "world", &name)?;
        called.shared.charge(CALL_COST)?;
        let mut args = Vec::new();
        for place in 2..=called.count() {
            // An entity may stand for its id.
            if takes_id.get(args.len()) == Some(&true) {
                called.replace_with_id(place)?;
            }
            args.push(called.value(place)?);
        }
        call_host(called, index, args)
    })
}

#[inline(never)]
fn call_host(called: Called<'_>, index: usize, args: Vec<Value>) -> Reply {
    let result =
        called.shared.for_leaf(|tick, node, _| tick.call_host(node, index, args.into_iter()))?;
    called.give_result(result)
}

fn needs_colon(has_receiver: bool, table: &str, method: &str) -> mlua::Result<()> {
    if has_receiver {
        return Ok(());
    }
    Err(mlua::Error::RuntimeError(format!(
        "call it with a colon: `{table}:{method}(…)`, not `{table}.{method}(…)`"
    )))
}
