//! Expands a unit's subtree calls into one program, and gives every key a slot.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::op::{Call, Op, Operand, Outcome, Reach, Target};
use super::{Frame, NO_NODE, Origin, Program, Slot, Step, Unit};
use crate::{Key, Scope, Text, Value};

impl Program {
    /// `root` and the units that it reaches must have compiled without errors: that rules out
    /// missing trees, cycles and sizes past the limits.
    pub(crate) fn link<'a>(
        root: &Arc<Unit>,
        unit_named: &'a dyn Fn(&str) -> &'a Arc<Unit>,
    ) -> Self {
        let mut linker =
            Linker { program: Self::default(), unit_named, undeclared: FxHashSet::default() };
        let frame = linker.open_frame(root, NO_NODE, &[]);
        linker.expand(root, frame, 0, NO_NODE);
        let mut program = linker.program;
        for node in 0..program.nodes.len() as u32 {
            if let Op::Guard(guard) = &*program.nodes[node as usize].op
                && guard.aborts_lower
            {
                program.add_aborting_guard(node, guard.reach);
            }
            if let Op::Cooldown(cooldown) = &*program.nodes[node as usize].op
                && (cooldown.resets_on_halt || cooldown.resets_on_event.is_some())
            {
                program.resettable.push(node);
            }
        }
        let slots = (0..).zip(&program.slots);
        program.group_slots = slots
            .filter(|(_, slot)| slot.key.scope == Scope::Group)
            .map(|(place, _)| place)
            .collect();
        let shapes = program.frames.iter().map(|frame| frame.unit.nodes[0].shape);
        let fingerprint =
            shapes.fold(0, |hash, shape| xxh3_64_with_seed(&shape.to_le_bytes(), hash));
        program.fingerprint = fingerprint as u32 | 1;
        program
    }

    /// Tells the sequences and fallbacks within a guard's reach to watch it. Decorators and subtree calls are looked
    /// through. A reactive parent asks the guard on every tick anyway, and any other composite ends its reach.
    fn add_aborting_guard(&mut self, guard: u32, reach: Reach) {
        let mut branch = guard;
        let mut is_nearest = true;
        while self.origins[branch as usize].parent != NO_NODE
            && (is_nearest || reach == Reach::Outer)
        {
            let parent = self.origins[branch as usize].parent;
            if !self.source(parent).passes_through() {
                match *self.nodes[parent as usize].op {
                    Op::Ordered { go_on } if is_nearest || go_on == Outcome::Failure => {
                        self.nodes[parent as usize].has_aborting_guards = true;
                        self.aborting_guards.entry(branch).or_default().push(guard);
                    }
                    Op::Ordered { .. } | Op::Reactive { .. } => {}
                    _ => return,
                }
                is_nearest = false;
            }
            branch = parent;
        }
    }
}

struct Linker<'a> {
    program: Program,
    /// The shared slots that none of this program's trees has declared so far.
    undeclared: FxHashSet<u32>,
    unit_named: &'a dyn Fn(&str) -> &'a Arc<Unit>,
}

impl Linker<'_> {
    fn expand(&mut self, unit: &Unit, frame: u32, index: usize, parent: u32) {
        let program = &mut self.program;
        let op = &unit.nodes[index].op;
        let node = program.nodes.len() as u32;
        let cell = if op.needs_cell() { program.cells } else { NO_NODE };
        program.cells += u32::from(op.needs_cell());
        let rust_condition = match &**op {
            Op::Condition(Call { target: Target::Rust(leaf), .. }) => *leaf,
            _ => u32::MAX,
        };
        program.nodes.push(Step {
            op: op.clone(),
            end: 0,
            cell,
            frame,
            has_aborting_guards: false,
            rust_condition,
        });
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
    }

    fn open_frame(&mut self, unit: &Arc<Unit>, caller: u32, args: &[(Text, Operand)]) -> u32 {
        let frame = self.program.frames.len() as u32;
        let args: FxHashMap<&str, &Operand> =
            args.iter().map(|(name, arg)| (&**name, arg)).collect();
        let slots = unit.keys.iter().enumerate().map(|(index, key)| {
            match (key.scope, args.get(&*key.name)) {
                (Scope::Shared | Scope::Group, _) => self.shared_slot(key, index < unit.own_keys),
                (_, Some(Operand::Key(bound))) => {
                    self.program.frame(caller).slots[bound.index as usize]
                }
                (_, Some(Operand::Value(given))) => self.new_slot(key, given, frame),
                (_, None) => self.new_slot(key, &key.default, frame),
            }
        });
        let slots = slots.collect();
        self.program.frames.push(Frame { unit: unit.clone(), caller, slots });
        frame
    }

    /// Among this program's trees, the first declaration to give a default decides it. One from
    /// elsewhere in the project serves only if there is none.
    fn shared_slot(&mut self, key: &Arc<Key>, is_declared: bool) -> u32 {
        if let Some(&slot) = self.program.shared.get(&*key.name) {
            let known = &mut self.program.slots[slot as usize];
            if is_declared && (self.undeclared.remove(&slot) || known.initial.is_nil()) {
                known.key = key.clone();
                known.initial = key.default.clone();
            }
            return slot;
        }
        let slot = self.new_slot(key, &key.default, 0);
        self.undeclared.extend((!is_declared).then_some(slot));
        self.program.shared.insert(key.name.as_str().into(), slot);
        slot
    }

    fn new_slot(&mut self, key: &Arc<Key>, initial: &Value, frame: u32) -> u32 {
        self.program.slots.push(Slot { key: key.clone(), initial: initial.clone(), frame });
        self.program.slots.len() as u32 - 1
    }
}
