//! Lets a host's search call back into Lua for its evaluation.

use mlua::{Function, Lua, MultiValue};

use super::{CALL_COST, needs_colon};
use crate::host::{Evaluation, PendingSearch};
use crate::lua::Shared;
use crate::lua::sandbox::Natives;
use crate::tick::Phase;
use crate::{Signature, Traced, Value};

pub(super) fn add(calls: &Natives<'_>, index: usize, signature: &Signature) -> mlua::Result<()> {
    let name = signature.name.clone();
    let last = signature.params.len().wrapping_sub(1);
    calls.add(&signature.name, move |lua, shared, (this, mut given): (mlua::Value, MultiValue)| {
        needs_colon(this.is_table(), "world", &name)?;
        shared.charge(CALL_COST)?;
        if shared.is_searching.get() {
            return Err(mlua::Error::runtime("an evaluation cannot start another search"));
        }
        let function = given.get_mut(last).filter(|arg| arg.is_function()).map(std::mem::take);
        let args =
            given.iter().map(|arg| shared.to_value(lua, arg)).collect::<mlua::Result<Vec<_>>>()?;
        // An evaluation may only ask, and is called too often to be traced.
        let (args, job, phase, trace) = shared.for_leaf(|tick, _, _| {
            let (args, job) = tick.start_search(index, args.into_iter())?;
            Ok((
                args,
                job,
                std::mem::replace(&mut tick.phase, Phase::Asking),
                tick.state.trace.take(),
            ))
        })?;
        shared.is_searching.set(true);
        let found = run(lua, shared, job, function.as_ref().and_then(mlua::Value::as_function));
        shared.is_searching.set(false);
        shared.for_leaf(|tick, node, _| {
            tick.phase = phase;
            tick.state.trace = trace;
            if let Ok(found) = &found {
                if function.is_some() {
                    tick.note_evaluated();
                }
                tick.trace(node, || Traced::Called {
                    name: name.as_str().into(),
                    args,
                    result: Ok(found.clone()),
                });
            }
            Ok(())
        })?;
        shared.to_copy(lua, &found?)
    })
}

fn run(
    lua: &Lua,
    shared: &Shared,
    job: PendingSearch,
    function: Option<&Function>,
) -> mlua::Result<Value> {
    let Some(function) = function else { return job(None).map_err(mlua::Error::RuntimeError) };
    let ask = |position: &Value| match function.call(shared.to_copy(lua, position)?)? {
        mlua::Value::Integer(whole) => Ok(whole as f64),
        mlua::Value::Number(number) if number.is_finite() => Ok(number),
        other => Err(mlua::Error::RuntimeError(format!(
            "an evaluation must give a finite number, but it gave {}",
            shared.show(lua, &other)
        ))),
    };
    let mut failure = None;
    let found = job(Some(Evaluation(&mut |position| {
        if failure.is_some() || shared.meter.has_stopped() {
            return None;
        }
        match shared.meter.apart(|| ask(position))? {
            Ok(value) => Some(value),
            Err(error) => {
                failure = Some(error);
                None
            }
        }
    })));
    failure.map_or_else(|| found.map_err(mlua::Error::RuntimeError), Err)
}
