//! Reading and writing keys, arguments and memory, for rules and for leaves in either language.
//!
//! The functions that leaves use return the mistake as text, since a script's error has a line of
//! its own. Those that rules use fault at the node.

use super::{Flow, Tick};
use crate::agent::Extra;
use crate::limits::MAX_VALUE_BYTES;
use crate::program::op::{Call, KeyRef, Number, Operand};
use crate::suggest::with_hint;
use crate::trace::Act;
use crate::{Scope, Traced, Value};

impl Tick<'_> {
    pub fn slot(&self, node: u32, key: &KeyRef) -> u32 {
        self.program.frame(node).slots[key.index as usize]
    }

    #[inline]
    fn slot_named(&self, node: u32, name: &str) -> Result<u32, String> {
        self.program.slot_named(node, name).ok_or_else(|| self.program.undeclared(node, name))
    }

    #[inline]
    fn read_slot(&mut self, node: u32, slot: u32) -> Value {
        let program = self.program;
        self.scratch.writes.note_read(slot);
        let value = self.state.blackboard.get(slot).clone();
        self.trace(node, || {
            Traced::Read(program.slots[slot as usize].key.name.as_str().into(), value.clone())
        });
        value
    }

    pub fn write_slot(&mut self, node: u32, slot: u32, value: Value) -> Result<(), String> {
        let key = &self.program.slots[slot as usize].key;
        if !self.scratch.writes.admit(slot) {
            key.check(value)?;
            return Ok(());
        }
        if !self.state.blackboard.set(slot, key, value)? {
            return Ok(());
        }
        let value = self.state.blackboard.get(slot);
        if let Some(trace) = &mut self.state.trace {
            trace.detail(node, Traced::Wrote(key.name.as_str().into(), value.clone()));
        }
        if key.scope == Scope::Group
            && let Some(group) = &mut self.group
            && let Some(member) = self.state.rare.as_mut().and_then(|rare| rare.membership.as_mut())
        {
            group.write(member, &key.name, value.clone());
        }
        Ok(())
    }

    #[inline]
    pub fn read_named(&mut self, node: u32, name: &str) -> Result<Value, String> {
        let value = self.read_slot(node, self.slot_named(node, name)?);
        self.note_act(|| Act::Read(name.into(), value.clone()));
        Ok(value)
    }

    pub fn write_named(&mut self, node: u32, name: &str, value: Value) -> Result<(), String> {
        self.note_act(|| Act::Set(name.into(), value.clone()));
        let slot = self.slot_named(node, name)?;
        // A bound parameter has a type of its own, which may be narrower than its slot's.
        let unit = &self.program.frame(node).unit;
        let value = match unit.key_index.get(name) {
            Some(&index) => unit.keys[index as usize].check(value)?,
            None => value,
        };
        self.write_slot(node, slot, value)
    }

    pub fn read(&mut self, node: u32, key: &KeyRef) -> Value {
        self.read_slot(node, self.slot(node, key))
    }

    pub fn write(&mut self, node: u32, key: &KeyRef, value: Value) -> Flow<()> {
        self.write_named(node, &key.name, value).map_err(|mistake| self.fault(node, &mistake))
    }

    pub fn operand(&mut self, node: u32, operand: &Operand) -> Value {
        match operand {
            Operand::Value(value) => value.clone(),
            Operand::Key(key) => self.read(node, key),
        }
    }

    #[inline]
    pub fn number(&mut self, node: u32, number: &Number) -> Flow<f64> {
        let (key, field) = match number {
            Number::Constant(constant) => return Ok(*constant),
            Number::Key(key, field) => (key, field),
        };
        let checked = match self.read(node, key) {
            Value::Number(number) => field.check_number(number).map(|()| number),
            other => {
                Err(format!("`{}` must be a number, but it is {}", field.name, other.described()))
            }
        };
        checked.map_err(|mistake| {
            self.fault(node, &format!("{mistake}; it comes from the key `{}`", key.name))
        })
    }

    /// An argument given as a key is read now, so a running action sees it change.
    pub fn argument(&mut self, node: u32, call: &Call, name: &str) -> Result<Value, String> {
        let Some(argument) = call.args.iter().find(|argument| *argument.name == *name) else {
            let names = call.args.iter().map(|argument| &*argument.name);
            return Err(with_hint(format!("this leaf has no parameter `{name}`"), name, names));
        };
        let value = self.operand(node, &argument.value);
        match (&argument.param, &argument.value) {
            (Some(param), Operand::Key(key)) => param.admit(value).map_err(|misfit| {
                format!("{}; it comes from the key `{}`", misfit.message, key.name)
            }),
            _ => Ok(value),
        }
    }

    pub fn recall(&self, node: u32, name: &str) -> Value {
        self.state
            .extras
            .get(&node)
            .and_then(|extra| extra.memory.get(name))
            .cloned()
            .unwrap_or_default()
    }

    pub fn remember(&mut self, node: u32, name: &str, value: Value) -> Result<(), String> {
        self.note_act(|| Act::Remember(name.into(), value.clone()));
        let weigh = |value: &Value| Extra::weigh(name, value);
        let added = weigh(&value).map_err(|why| format!("`{name}` cannot be remembered: {why}"))?;
        let extra = self.state.extras.entry(node).or_default();
        let total =
            extra.memory_bytes.saturating_sub(extra.memory.get(name).map_or(Ok(0), weigh)?) + added;
        if total > MAX_VALUE_BYTES {
            return Err(format!(
                "this node's memory is over the limit of {} MiB",
                MAX_VALUE_BYTES >> 20
            ));
        }
        extra.memory_bytes = total;
        match extra.memory.get_mut(name) {
            _ if value.is_nil() => {
                extra.memory.remove(name);
            }
            Some(kept) => *kept = value,
            None => {
                extra.memory.insert(name.into(), value);
            }
        }
        Ok(())
    }
}
