//! Turns an action's clean-up into plain data. None of the script's code runs, so saving changes nothing.

use mlua::{Function, LightUserData, Table};
use rustc_hash::FxHashMap;

use super::tools::{GLOBALS, MODULE, Tools};
use super::{CleanUp, Closures, Item, Object, Script};
use crate::lua::{INLINE_CHUNK, Vm};
use crate::program::op::{Call, Operand, Target};
use crate::{Agent, Text, Value};

/// What clean-up may refer to, in table entries and variables. It is far more than any should.
const MOST_ITEMS: usize = 100_000;

impl Vm {
    /// Gives the clean-up of a node's action, if that is in mid-run and has any.
    pub fn save_clean_up(&self, agent: &Agent, node: u32) -> Option<CleanUp> {
        let cleanups = &agent.state.runs.get(&node)?.pending.cleanups;
        let call = agent.program.nodes[node as usize]
            .op
            .calls()
            .next()
            .filter(|_| !cleanups.is_empty())?;
        self.refill();
        let saved = self.closure_tools().and_then(|tools| {
            let mut saver = Saver::new(self, tools, call, arguments(agent, node, call));
            for (function, _) in cleanups.iter().rev() {
                let item = saver.item(mlua::Value::Function(function.clone()))?;
                saver.saved.closures.functions.push(item);
            }
            saver.finish()
        });
        // Only the limits on Lua can make it fail. The report of the load then says that the clean-up is not whole.
        Some(saved.unwrap_or(CleanUp { scripts: Vec::new(), closures: Closures::default() }))
    }
}

/// Gives what the action's `args` hold now.
fn arguments(agent: &Agent, node: u32, call: &Call) -> Value {
    let slots = &agent.program.frame(node).slots;
    Value::map(call.args.iter().map(|argument| {
        let value = match &argument.value {
            Operand::Value(value) => value,
            Operand::Key(key) => agent.state.blackboard.get(slots[key.index as usize]),
        };
        let checked = argument.param.as_ref().and_then(|param| param.check(value.clone()).ok());
        (argument.name.clone(), checked.unwrap_or_else(|| value.clone()))
    }))
}

struct Saver<'a> {
    vm: &'a Vm,
    tools: &'a Tools,
    call: &'a Call,
    arguments: Value,
    saved: CleanUp,
    /// The places of the objects and the variables that have been met, by address.
    objects: FxHashMap<usize, u32>,
    variables: FxHashMap<usize, u32>,
    /// Every object that has been met, in order. Those past the end of the saved ones have yet to be looked into.
    met: Vec<FoundObject>,
    items: usize,
}

#[derive(Clone)]
enum FoundObject {
    Table(Table),
    Function { function: Function, script: u32, place: u32 },
}

impl<'a> Saver<'a> {
    fn new(vm: &'a Vm, tools: &'a Tools, call: &'a Call, arguments: Value) -> Self {
        let closures = Closures { is_whole: true, ..Closures::default() };
        let saved = CleanUp { scripts: Vec::new(), closures };
        let (objects, variables) = Default::default();
        Self { vm, tools, call, arguments, saved, objects, variables, met: Vec::new(), items: 0 }
    }

    /// Works through the objects one after another, so that no depth of nesting can overflow the stack.
    fn finish(mut self) -> mlua::Result<CleanUp> {
        while let Some(met) = self.met.get(self.saved.closures.objects.len()).cloned() {
            let object = match met {
                FoundObject::Table(table) => self.table(&table)?,
                FoundObject::Function { function, script, place } => {
                    Object::Function { script, place, variables: self.variables_of(&function)? }
                }
            };
            self.saved.closures.objects.push(object);
        }
        Ok(self.saved)
    }

    fn left_out(&mut self) -> Item {
        self.saved.closures.is_whole = false;
        Item::Nil
    }

    fn item(&mut self, value: mlua::Value) -> mlua::Result<Item> {
        self.items += 1;
        let address = value.to_pointer().addr();
        let met = match value {
            _ if self.items > MOST_ITEMS => return Ok(self.left_out()),
            mlua::Value::Nil => return Ok(Item::Nil),
            mlua::Value::Boolean(flag) => return Ok(Item::Bool(flag)),
            mlua::Value::Integer(whole) => return Ok(Item::Integer(whole)),
            mlua::Value::Number(number) => return Ok(Item::Float(number.to_bits())),
            mlua::Value::String(text) => {
                let bytes = || Item::Bytes(text.as_bytes().to_vec());
                return Ok(text
                    .to_str()
                    .map_or_else(|_| bytes(), |text| Item::Text((*text).into())));
            }
            _ if let Some(&place) = self.objects.get(&address) => return Ok(Item::Object(place)),
            _ if let Some(name) = self.landmark_at(address) => return Ok(Item::Landmark(name)),
            mlua::Value::Table(table) if self.is_view(&table)? => return self.view(table),
            mlua::Value::Table(table) => FoundObject::Table(table),
            mlua::Value::Function(function)
                if let Some((script, place)) = self.origin_of(&function)? =>
            {
                FoundObject::Function { function, script, place }
            }
            _ => return Ok(self.left_out()),
        };
        let place = self.met.len() as u32;
        self.objects.insert(address, place);
        self.met.push(met);
        Ok(Item::Object(place))
    }

    fn landmark_at(&self, address: usize) -> Option<Text> {
        self.tools.names.get(&address).cloned().or_else(|| {
            self.vm.shared.modules.borrow().loaded().find_map(|(name, value, globals)| {
                let prefixes = [(MODULE, value.to_pointer()), (GLOBALS, globals.to_pointer())];
                let (prefix, _) =
                    prefixes.into_iter().find(|(_, known)| known.addr() == address)?;
                Some(format!("{prefix}{name}").into())
            })
        })
    }

    fn is_view(&self, table: &Table) -> mlua::Result<bool> {
        let seal = &self.vm.shared.tools()?.seal;
        let first =
            table.metatable().map(|metatable| metatable.raw_get::<mlua::Value>(1)).transpose()?;
        Ok(first.is_some_and(|first| first.as_function() == Some(seal)))
    }

    fn view(&mut self, view: Table) -> mlua::Result<Item> {
        if self.vm.bind(self.call)?.args == view {
            return Ok(Item::View(self.arguments.clone()));
        }
        let value = self.vm.shared.to_value(&self.vm.lua, &mlua::Value::Table(view));
        Ok(value.map_or_else(|_| self.left_out(), Item::View))
    }

    fn table(&mut self, table: &Table) -> mlua::Result<Object> {
        let mut entries = Vec::new();
        for pair in table.pairs::<mlua::Value, mlua::Value>() {
            let (key, value) = pair?;
            let entry = (self.item(key)?, self.item(value)?);
            if entry.0 != Item::Nil {
                entries.push(entry);
            }
        }
        let metatable =
            self.item(table.metatable().map_or(mlua::Value::Nil, mlua::Value::Table))?;
        Ok(Object::Table { entries, metatable })
    }

    /// Finds the script that a function is written in, and its place there, unless it is one of Lua's or ours.
    fn origin_of(&mut self, function: &Function) -> mlua::Result<Option<(u32, u32)>> {
        let chunk = function.info().short_src.unwrap_or_default();
        let script = match (&self.call.target, self.vm.shared.chunks.file(&chunk)) {
            (Target::Inline(text), _) if chunk == INLINE_CHUNK => {
                Script { file: None, text: (**text).into() }
            }
            (_, Some(file)) if let Some(text) = self.vm.shared.modules.borrow().text_of(&file) => {
                Script { file: Some(file), text }
            }
            _ => return Ok(None),
        };
        let dump = function.dump(false);
        let Some(place) = self.vm.functions_in(&script)?.iter().position(|known| *known == dump)
        else {
            return Ok(None);
        };
        let scripts = &mut self.saved.scripts;
        let script = scripts.iter().position(|known| *known == script).unwrap_or_else(|| {
            scripts.push(script);
            scripts.len() - 1
        });
        Ok(Some((script as u32, place as u32)))
    }

    fn variables_of(&mut self, function: &Function) -> mlua::Result<Vec<u32>> {
        let mut places = Vec::new();
        for upvalue in 1..=function.info().num_upvalues {
            let id: LightUserData = self.tools.upvalue_id.call((function, upvalue))?;
            let next = self.variables.len() as u32;
            let place = *self.variables.entry(id.0.addr()).or_insert(next);
            if place == next {
                let (_name, value): (mlua::Value, _) =
                    self.tools.get_upvalue.call((function, upvalue))?;
                let item = self.item(value)?;
                self.saved.closures.variables.push(item);
            }
            places.push(place);
        }
        Ok(places)
    }
}
