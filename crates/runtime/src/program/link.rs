//! Expands a unit's subtree calls into one program, and gives every key a slot.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::op::{Op, Operand};
use super::{Children, Frame, NO_NODE, Origin, Program, Slot, Step, Unit};
use crate::{Key, Scope, Text, Value};

impl Program {
    /// `root` and the units that it reaches must have compiled without errors: that rules out
    /// missing trees, cycles and sizes past the limits.
    pub(crate) fn link<'a>(
        root: &Arc<Unit>,
        unit_named: &'a dyn Fn(&str) -> &'a Arc<Unit>,
    ) -> Self {
        let mut linker = Linker { program: Self::default(), unit_named };
        let frame = linker.open_frame(root, NO_NODE, &[]);
        linker.expand(root, frame, 0, NO_NODE);
        linker.program
    }
}

struct Linker<'a> {
    program: Program,
    unit_named: &'a dyn Fn(&str) -> &'a Arc<Unit>,
}

impl Linker<'_> {
    fn expand(&mut self, unit: &Unit, frame: u32, index: usize, parent: u32) {
        let program = &mut self.program;
        let op = &unit.nodes[index].op;
        let node = program.nodes.len() as u32;
        let cell = if op.needs_cell() { program.cells } else { NO_NODE };
        program.cells += u32::from(op.needs_cell());
        program.nodes.push(Step { op: op.clone(), end: 0, cell, frame, has_sentries: false });
        program.origins.push(Origin { index: index as u32, parent });
        if let Op::Subtree { tree, args } = &**op {
            let callee = (self.unit_named)(tree);
            let inner = self.open_frame(callee, node, args);
            self.expand(callee, inner, 0, node);
        }
        for child in unit.children(index) {
            self.expand(unit, frame, child, node);
        }
        let program = &mut self.program;
        program.nodes[node as usize].end = program.nodes.len() as u32;
        program.nodes[node as usize].has_sentries = matches!(**op, Op::Ordered { .. })
            && Children::of(&program.nodes, node)
                .any(|child| program.sentries(child).next().is_some());
    }

    fn open_frame(&mut self, unit: &Arc<Unit>, caller: u32, args: &[(Text, Operand)]) -> u32 {
        let frame = self.program.frames.len() as u32;
        let args: FxHashMap<&str, &Operand> =
            args.iter().map(|(name, arg)| (&**name, arg)).collect();
        let slots = unit.keys.iter().map(|key| match (key.scope, args.get(&*key.name)) {
            (Scope::Shared, _) => self.shared_slot(key),
            (_, Some(Operand::Key(bound))) => {
                self.program.frame(caller).slots[bound.index as usize]
            }
            (_, Some(Operand::Value(given))) => self.new_slot(key, given, frame),
            (_, None) => self.new_slot(key, &key.default, frame),
        });
        let slots = slots.collect();
        self.program.frames.push(Frame { unit: unit.clone(), caller, slots });
        frame
    }

    /// The first declaration to give a default decides it.
    fn shared_slot(&mut self, key: &Arc<Key>) -> u32 {
        if let Some(&slot) = self.program.shared.get(&*key.name) {
            let initial = &mut self.program.slots[slot as usize].initial;
            if initial.is_nil() {
                *initial = key.default.clone();
            }
            return slot;
        }
        let slot = self.new_slot(key, &key.default, 0);
        self.program.shared.insert(key.name.as_str().into(), slot);
        slot
    }

    fn new_slot(&mut self, key: &Arc<Key>, initial: &Value, frame: u32) -> u32 {
        self.program.slots.push(Slot { key: key.clone(), initial: initial.clone(), frame });
        self.program.slots.len() as u32 - 1
    }
}
