//! The Rust half of `ctx`: the callbacks that `facade.lua` hangs on it.

mod draw;
mod events;
mod searches;

use std::cell::Cell;
use std::rc::Rc;

use mlua::{Function, IntoLuaMulti, Lua, MultiValue, Table};

use super::sandbox::Natives;
use super::{OurChunk, Shared};
use crate::clock::{has_elapsed, seconds};
use crate::suggest::with_hint;
use crate::tick::{Phase, TaskState};
use crate::{CallInfo, CallKind, Manifest, ParamType, Value};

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

/// Reads by name from `bb`, `args` or `memory`. Libraries ask any table for `t[1]`, to see whether it is a list.
#[inline]
fn look_up(
    lua: &Lua,
    shared: &Shared,
    name: &mlua::Value,
    read: impl FnOnce(&str) -> mlua::Result<Value>,
) -> mlua::Result<mlua::Value> {
    if matches!(name, mlua::Value::Integer(1)) {
        return Ok(mlua::Value::Nil);
    }
    shared.to_view(lua, &shared.with_name(name, read)?)
}

/// The blackboard, arguments and memory.
fn add_data(natives: &Natives<'_>) -> mlua::Result<()> {
    natives.add("read", |lua, shared, (_, key): (Receiver, mlua::Value)| {
        look_up(lua, shared, &key, |key| {
            shared.for_leaf(|tick, node, _| tick.read_named(node, key))
        })
    })?;
    natives.add(
        "write",
        |lua, shared, (_, key, value): (Receiver, mlua::Value, mlua::Value)| {
            let value = shared.to_value(lua, &value)?;
            shared.with_name(&key, |key| {
                shared.for_leaf(|tick, node, _| tick.write_named(node, key, value))
            })
        },
    )?;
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
    natives.add("argument", |lua, shared, (_, name): (Receiver, mlua::Value)| {
        look_up(lua, shared, &name, |name| {
            shared.for_leaf(|tick, node, call| tick.argument(node, call, name))
        })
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
    natives.add("recall", |lua, shared, (_, name): (Receiver, mlua::Value)| {
        look_up(lua, shared, &name, |name| {
            shared.for_leaf(|tick, node, _| Ok(tick.recall(node, name)))
        })
    })?;
    natives.add(
        "remember",
        |lua, shared, (_, name, value): (Receiver, mlua::Value, mlua::Value)| {
            let value = shared.to_value(lua, &value)?;
            shared.with_name(&name, |name| {
                shared.for_leaf(|tick, node, _| tick.remember(node, name, value))
            })
        },
    )?;
    natives.add("all_memory", |lua, shared, ()| {
        let memory = shared.for_leaf(|tick, node, _| {
            Ok(Value::map(
                tick.state.extras.get(&node).map(|extra| extra.memory.clone()).unwrap_or_default(),
            ))
        })?;
        shared.to_copy(lua, &memory)
    })
}

/// The fields and methods of `ctx` itself.
fn add_methods(natives: &Natives<'_>) -> mlua::Result<()> {
    natives.add("member", |lua, shared, (_, name): (Receiver, mlua::Value)| {
        let value = shared.with_name(&name, |name| {
            shared.for_leaf(|tick, _, _| match name {
                "time" => Ok(seconds(tick.state.now).into()),
                "entity" => Ok(tick.state.entity.into()),
                "dt" => Ok(seconds(tick.state.dt).into()),
                "profile" if tick.state.profile.is_nil() => Ok(Value::Map(Default::default())),
                "profile" => Ok(tick.state.profile.clone()),
                _ => Err(with_hint(format!("`ctx` has no `{name}`"), name, MEMBERS)),
            })
        })?;
        shared.to_view(lua, &value)
    })?;
    natives.add("task_ending", |lua, shared, ()| {
        match shared.for_leaf(|tick, node, _| Ok(tick.poll_task(node)))? {
            TaskState::Ended(Ok(Value::Nil)) => true.into_lua_multi(lua),
            TaskState::Ended(Ok(result)) => shared.to_copy(lua, &result)?.into_lua_multi(lua),
            TaskState::Ended(Err(reason)) => (mlua::Value::Nil, reason).into_lua_multi(lua),
            TaskState::Running | TaskState::None => {
                Err(mlua::Error::runtime("the task has not ended"))
            }
        }
    })?;
    for (method, only_on_halt) in [("on_halt", true), ("on_exit", false)] {
        natives.add(method, move |_, shared, (this, cleanup): (mlua::Value, mlua::Value)| {
            const MOST: usize = 1000;
            needs_colon(&this, "ctx", method)?;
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
        needs_colon(&this, "ctx", "wait")?;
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
    natives.add("must_wait", |_, shared, ()| {
        shared.for_leaf(|tick, _, _| Ok(tick.moved && tick.phase == Phase::Acting))
    })
}

fn add_call(calls: &Natives<'_>, index: usize, call: &CallInfo) -> mlua::Result<()> {
    let name = call.signature.name.clone();
    // Most calls are queries with no arguments, and collecting arguments allocates.
    if call.kind == CallKind::Query && call.signature.params.is_empty() {
        return calls.add(&call.signature.name, move |lua, shared, has_receiver: Receiver| {
            if !has_receiver {
                needs_colon(&mlua::Value::Nil, "world", &name)?;
            }
            shared.charge(CALL_COST)?;
            // mlua gives an `Err` to the script as nil and the reason.
            match shared.for_leaf(|tick, node, _| tick.ask_host(node, index))? {
                Ok(answer) => shared.to_copy(lua, &answer).map(Ok),
                Err(reason) => Ok(Err(reason)),
            }
        });
    }
    let takes_id: Vec<_> =
        call.signature.params.iter().map(|param| param.ty == ParamType::Integer).collect();
    calls.add(&call.signature.name, move |lua, shared, (this, given): (mlua::Value, MultiValue)| {
        // A table without a metatable is an argument, so the receiver was left out.
        let is_argument = this.as_table().is_some_and(|this| !this.has_metatable());
        needs_colon(if is_argument { &mlua::Value::Nil } else { &this }, "world", &name)?;
        shared.charge(CALL_COST)?;
        let args = given.into_iter().enumerate().map(|(place, arg)| match arg {
            // An entity may stand for its id.
            mlua::Value::Table(entity)
                if takes_id.get(place) == Some(&true) && entity.contains_key("id")? =>
            {
                shared.to_value(lua, &entity.get("id")?)
            }
            arg => shared.to_value(lua, &arg),
        });
        let args = args.collect::<mlua::Result<Vec<_>>>()?;
        match shared.for_leaf(|tick, node, _| tick.call_host(node, index, args.into_iter()))? {
            Ok(answer) => shared.to_copy(lua, &answer)?.into_lua_multi(lua),
            Err(reason) => (mlua::Value::Nil, reason).into_lua_multi(lua),
        }
    })
}

fn needs_colon(receiver: &mlua::Value, table: &str, method: &str) -> mlua::Result<()> {
    if receiver.is_table() {
        return Ok(());
    }
    Err(mlua::Error::RuntimeError(format!(
        "call it with a colon: `{table}:{method}(…)`, not `{table}.{method}(…)`"
    )))
}
