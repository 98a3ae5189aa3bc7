//! An agent's keys. Every write goes through here, so a key never holds what its type forbids.

use crate::program::Program;
use crate::{Key, Value};

#[derive(Clone, Debug)]
pub(crate) struct Blackboard {
    pub slots: Box<[Stored]>,
    /// How many changes there have been.
    pub changes: i64,
}

#[derive(Clone, Debug)]
pub(crate) struct Stored {
    pub value: Value,
    /// The number of the last change to it, for guards that watch it.
    pub changed: i64,
    /// Whether it has been changed at run time. If not, a reload gives it its new default.
    pub written: bool,
}

impl Blackboard {
    pub fn new(program: &Program) -> Self {
        let slots = program.slots.iter().map(|slot| Stored {
            value: slot.initial.clone(),
            changed: 0,
            written: false,
        });
        Self { slots: slots.collect(), changes: 0 }
    }

    #[inline]
    pub fn get(&self, slot: u32) -> &Value {
        &self.slots[slot as usize].value
    }

    /// Says whether that changed it: writing an equal value does not.
    pub fn set(&mut self, slot: u32, key: &Key, value: Value) -> Result<bool, String> {
        let value = key.check(value)?;
        value.weigh().map_err(|why| format!("`{}` cannot hold this value: {why}", key.name))?;
        Ok(self.put(slot, value))
    }

    /// Writes like [`set`](Self::set), but takes a value that is known to fit.
    pub fn put(&mut self, slot: u32, value: Value) -> bool {
        let stored = &mut self.slots[slot as usize];
        if stored.value == value {
            return false;
        }
        self.changes += 1;
        *stored = Stored { value, changed: self.changes, written: true };
        true
    }
}
