//! Makes saved clean-up into functions again, and runs them.

use mlua::chunk::ChunkMode;
use mlua::{Function, Table};
use rustc_hash::FxHashMap;

use super::tools::{GLOBALS, MODULE, VECTOR};
use super::{CleanUp, Item, Object};
use crate::LogKind;
use crate::lua::Vm;
use crate::program::op::{Call, Target};
use crate::tick::Tick;

/// Saved clean-up has its own copy of its arguments, and its node may now call something else.
static NO_CALL: Call = Call::new(Target::Rust(0), Vec::new(), 0);

fn damaged() -> mlua::Error {
    mlua::Error::runtime("the save is damaged")
}

impl Vm {
    /// A mistake is logged, and does not stop the agent: the game may have changed since it was saved.
    pub fn run_saved(&self, tick: &mut Tick<'_>, node: u32, saved: &CleanUp) {
        let complain = |tick: &mut Tick<'_>, error: mlua::Error| {
            let cause = self.shared.explain(&error).message;
            tick.log(
                node,
                LogKind::Fault,
                &format!("clean-up from the saved game could not be run: {cause}"),
            );
            self.refill();
        };
        tick.current = Some((node, &NO_CALL));
        let functions = match self.facade.set_traced(false).and_then(|()| self.rebuild(saved)) {
            Ok(functions) => functions,
            Err(error) => return complain(tick, error),
        };
        tick.cleaning_up(node, |tick| {
            for function in functions {
                if let Err(error) = self.shared.lent.lend(tick, || function.call::<()>(())) {
                    complain(tick, error);
                }
            }
        });
    }

    fn rebuild(&self, saved: &CleanUp) -> mlua::Result<Vec<Function>> {
        let closures = &saved.closures;
        let objects = closures.objects.iter().map(|object| self.empty_object(saved, object));
        let objects = objects.collect::<mlua::Result<Vec<_>>>()?;
        let value_of = |item: &Item| self.value_of(item, &objects);
        let tools = self.closure_tools()?;
        let mut owners = FxHashMap::default();
        for (object, made) in closures.objects.iter().zip(&objects) {
            match (object, made) {
                (Object::Table { entries, .. }, mlua::Value::Table(table)) => {
                    for (key, value) in entries {
                        table.raw_set(value_of(key)?, value_of(value)?)?;
                    }
                }
                (Object::Function { variables, .. }, mlua::Value::Function(function)) => {
                    for (upvalue, variable) in (1..).zip(variables) {
                        if let Some(&(owner, its_upvalue)) = owners.get(variable) {
                            tools.join_upvalue.call::<()>((
                                function,
                                upvalue,
                                owner,
                                its_upvalue,
                            ))?;
                            continue;
                        }
                        let item =
                            closures.variables.get(*variable as usize).ok_or_else(damaged)?;
                        tools.set_upvalue.call::<()>((function, upvalue, value_of(item)?))?;
                        owners.insert(*variable, (function, upvalue));
                    }
                }
                _ => return Err(damaged()),
            }
        }
        // These come last, so that each is whole when the sandbox's own `setmetatable` judges it.
        let set_metatable = tools
            .landmarks
            .get("setmetatable")
            .and_then(mlua::Value::as_function)
            .ok_or_else(damaged)?;
        for (object, made) in closures.objects.iter().zip(&objects) {
            if let Object::Table { metatable, .. } = object {
                let metatable = match metatable {
                    Item::Landmark(name) if &**name == VECTOR => {
                        tools.landmarks.get(VECTOR).cloned().unwrap_or_default()
                    }
                    other => value_of(other)?,
                };
                set_metatable.call::<()>((made, metatable))?;
            }
        }
        let functions =
            closures.functions.iter().map(value_of).collect::<mlua::Result<Vec<_>>>()?;
        Ok(functions.iter().filter_map(mlua::Value::as_function).cloned().collect())
    }

    fn empty_object(&self, saved: &CleanUp, object: &Object) -> mlua::Result<mlua::Value> {
        let Object::Function { script, place, variables } = object else {
            return self.lua.create_table().map(mlua::Value::Table);
        };
        let dumps = self.functions_in(saved.scripts.get(*script as usize).ok_or_else(damaged)?)?;
        let dump = dumps.get(*place as usize).ok_or_else(damaged)?;
        let function = self.lua.load(&dump[..]).set_mode(ChunkMode::Binary).into_function()?;
        // Lua has just given its first upvalue the real globals, which it must not be left with.
        if usize::from(function.info().num_upvalues) != variables.len() {
            return Err(damaged());
        }
        Ok(mlua::Value::Function(function))
    }

    fn value_of(&self, item: &Item, objects: &[mlua::Value]) -> mlua::Result<mlua::Value> {
        Ok(match item {
            Item::Nil => mlua::Value::Nil,
            Item::Bool(flag) => mlua::Value::Boolean(*flag),
            Item::Integer(whole) => mlua::Value::Integer(*whole),
            Item::Float(bits) => mlua::Value::Number(f64::from_bits(*bits)),
            Item::Text(text) => mlua::Value::String(self.lua.create_string(&**text)?),
            Item::Bytes(bytes) => mlua::Value::String(self.lua.create_string(bytes)?),
            // No script can hold this, so it can only be a metatable.
            Item::Landmark(name) if &**name == VECTOR => return Err(damaged()),
            Item::Landmark(name) => self.landmark(name)?,
            Item::View(value) => self.shared.to_view(&self.lua, value)?,
            Item::Object(place) => objects.get(*place as usize).ok_or_else(damaged)?.clone(),
        })
    }

    /// One that the game no longer has is nil. A script that has gone leaves the standard globals.
    fn landmark(&self, name: &str) -> mlua::Result<mlua::Value> {
        if let Some(script) = name.strip_prefix(MODULE) {
            return Ok(self.shared.require(&self.lua, script, None).unwrap_or_default());
        }
        let Some(script) = name.strip_prefix(GLOBALS) else {
            return Ok(self.closure_tools()?.landmarks.get(name).cloned().unwrap_or_default());
        };
        let modules = self.shared.modules.borrow();
        let own: Option<&Table> =
            modules.loaded().find(|loaded| loaded.0 == script).map(|(.., globals)| globals);
        Ok(mlua::Value::Table(own.unwrap_or(&self.facade.inline_globals).clone()))
    }
}
