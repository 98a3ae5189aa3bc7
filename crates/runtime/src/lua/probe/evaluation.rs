//! Looks at an open call from its hook: lists its variables, or works out an expression that can use them.

use mlua::{MultiValue, Value};

use super::stack::Call;
use super::values::{Reader, Variable};
use crate::lua::{INLINE_CHUNK, Shared, compile};
use crate::tick::Phase;

/// Lua allows a function 200 locals.
const MOST_NAMES: usize = 190;

pub(super) fn variables(call: &mut Call) -> Vec<Variable> {
    let Some((lua, shared)) = call.machine.lua().zip(call.machine.shared()) else {
        return Vec::new();
    };
    let listed = aside(&shared, false, || {
        let [outer, mut locals] = call.variables(&lua)?;
        let is_hidden = |name: &str| locals.iter().any(|(own, _)| own == name);
        let outer: Vec<_> = outer
            .into_iter()
            .filter(|(name, value)| name != "_ENV" && !is_hidden(name) && !is_code(value))
            .collect();
        locals.retain(|(name, _)| name != "_");
        locals.extend(outer);
        mlua::Result::Ok(Reader { seal: &shared.tools()?.seal }.all(locals))
    });
    listed.unwrap_or_default()
}

/// Whether it is a function, or a module that holds nothing else.
fn is_code(value: &Value) -> bool {
    let Value::Table(table) = value else { return value.is_function() };
    !table.is_empty()
        && table.pairs::<Value, Value>().flatten().all(|(_, member)| member.is_function())
}

/// Works out an expression in an open call, and also says whether its value counts as true.
pub(super) fn evaluate(call: &mut Call, expression: &str) -> Result<(Variable, bool), String> {
    let (lua, shared) = call.machine.lua().zip(call.machine.shared()).ok_or("its Lua has gone")?;
    let globals = call.machine.inline_globals().cloned().ok_or("its Lua is not ready")?;
    let mut work_out = || {
        let mut variables = Vec::new();
        if shared.unattached.borrow().is_none() {
            for name in ["ctx", "bb", "world"] {
                variables.push((name.to_owned(), globals.get(name)?));
            }
        }
        variables.extend(call.variables(&lua)?.concat());
        variables.drain(..variables.len().saturating_sub(MOST_NAMES));
        let (names, values): (Vec<_>, Vec<_>) = variables.into_iter().unzip();
        let code = format!(
            "local {} = ... return ({expression}\n)",
            ["_".to_owned()].into_iter().chain(names).collect::<Vec<_>>().join(", ")
        );
        let function =
            compile(&lua, &code, INLINE_CHUNK).set_environment(globals.clone()).into_function()?;
        // No hook fires in a thread that is in its hook, so the guard needs another.
        let thread = lua.create_thread(function)?;
        let arguments: MultiValue = [Value::Nil].into_iter().chain(values).collect();
        let value: Value = shared.meter.on_thread(&thread, || thread.resume(arguments))?;
        if thread.is_resumable() {
            return Err(mlua::Error::runtime("an expression cannot wait or yield"));
        }
        let is_true = !matches!(value, Value::Nil | Value::Boolean(false));
        Ok((Reader { seal: &shared.tools()?.seal }.one(expression, &value), is_true))
    };
    aside(&shared, true, || work_out().map_err(|error| shared.explain(&error).message))
}

/// Does some work on a budget of its own, in which no command is allowed. The agent's keys, memory, luck and trace are
/// then put back. With `may_ask`, a record that answers for the game stays in reach.
fn aside<R>(shared: &Shared, may_ask: bool, work: impl FnOnce() -> R) -> R {
    let luck_of_rules = shared.unattached.borrow().as_ref().map(|call| call.luck.clone());
    let kept = shared.lent.borrow(|tick| {
        let state = &mut *tick.state;
        let is_answered_by_record =
            may_ask && state.tape().is_some_and(|tape| tape.stand_in.is_some());
        let trace = state.trace.take_if(|_| !is_answered_by_record);
        let phase = std::mem::replace(&mut tick.phase, Phase::Asking);
        (phase, trace, state.blackboard.clone(), state.extras.clone(), state.rng.clone())
    });
    let done = shared.meter.on_fresh_budget(work);
    if let Some((phase, trace, blackboard, extras, rng)) = kept {
        shared.lent.borrow(|tick| {
            tick.phase = phase;
            tick.state.trace = trace.or(tick.state.trace.take());
            tick.state.blackboard = blackboard;
            tick.state.extras = extras;
            tick.state.rng = rng;
        });
    }
    if let Some((call, luck)) = shared.unattached.borrow_mut().as_mut().zip(luck_of_rules) {
        call.luck = luck;
    }
    done
}
