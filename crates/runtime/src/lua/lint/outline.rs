//! What a chunk's functions use, found by following values through their registers.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::probes;
use crate::Text;
use crate::lua::bytecode::{Instruction, Proto, Upvalue};

/// A read of `table.name`, or a call of `table:name`.
#[derive(Clone, Debug)]
pub(super) struct FieldRead {
    /// The query whose answer the table is, if that can be seen.
    pub query: Option<Text>,
    pub name: Text,
}

/// Something that a function does, which a lint may care about.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Use {
    /// Uses `bb.name`.
    Key(Text, KeyUse),
    /// Calls `world:name`.
    Call(Text),
    /// Gives so many arguments to `world:name`.
    Passes(Text, usize),
    /// Compares `bb.name` with a text.
    ComparesKey(Text, Text),
    /// Calls `ctx:event` or `ctx:events` with this name.
    Listens(Text),
    /// Calls `ctx:emit` or `ctx:emit_group`, with this name if that can be seen.
    Sends(Option<Text>),
    ReadsGlobal(Text),
    WritesGlobal(Text),
    /// Assigns to a variable that outlives the function, or changes the table in one.
    Changes(Variable),
}

/// What is done with a key. Of several uses, the one that is listed last says the most about whether it may be nil.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum KeyUse {
    Read,
    /// The key is asked whether it holds anything, or is read by something that accepts nil.
    Tested,
    Written,
}

impl KeyUse {
    /// Adds this use of a key to those that are known.
    pub fn note(self, key: &str, uses: &mut BTreeMap<Text, Self>) {
        let known = uses.entry(key.into()).or_insert(self);
        *known = self.max(*known);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Variable {
    pub name: Text,
    /// The function whose local it is. A file's globals count as its main function's.
    pub owner: usize,
}

#[derive(Debug, Default)]
pub(super) struct Function {
    pub line: usize,
    /// Each with its line.
    pub uses: Vec<(Use, usize)>,
    /// The functions that it holds or can call by name.
    pub reaches: Vec<usize>,
    /// The field or global that it is stored in, if that is done as it is made.
    pub stored_as: Option<Text>,
    pub fields: Vec<FieldRead>,
    /// Whether its own code calls `ctx:wait` or `ctx:yield`.
    pub pauses: Pauses,
    /// Whether it does more than require scripts, declare leaves and fill tables that it made. Any branch counts as
    /// more, since what the registers hold after one is a guess.
    pub does_more_than_declare: bool,
}

/// Whether something takes more than one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Pauses {
    /// No pause can be seen in the code.
    #[default]
    Never,
    Sometimes,
    Always,
}

/// The functions that a script may call as it loads without touching another script.
const DECLARERS: [&str; 5] = ["action", "condition", "list", "score", "require"];

#[derive(Debug, Default)]
pub(crate) struct Outline {
    /// The main function first.
    pub(super) functions: Vec<Function>,
    /// Every name and text in the code.
    pub texts: FxHashSet<Text>,
    /// The globals whose presence the main function tests for.
    pub(super) probed: FxHashSet<Text>,
    /// The globals that the main function assigns.
    pub(super) declared: FxHashSet<Text>,
}

impl Outline {
    /// Lists each method of `world` that the code calls, with its line.
    pub fn world_calls(&self) -> Vec<(Text, usize)> {
        let uses = self.functions.iter().flat_map(|function| &function.uses);
        let calls = uses.filter_map(|(found, line)| match found {
            Use::Call(name) => Some((name.clone(), *line)),
            _ => None,
        });
        calls.collect()
    }
}

/// What a register or an upvalue is known to hold.
#[derive(Clone, Debug, Default, PartialEq)]
enum Holds {
    #[default]
    Unknown,
    Globals,
    Blackboard,
    /// The value of a key.
    Key(Text),
    World,
    /// A method of the world.
    Call(Text),
    /// What such a method gave, or a part of that.
    Answer(Text),
    Text(Text),
    /// A method of `ctx` that reads events, and one that sends them.
    Listener,
    Sender,
    TableLibrary,
    /// A function that changes its first argument.
    TableChanger,
    /// One of the `DECLARERS`.
    Declarer,
    /// A table that this function made.
    OwnTable,
    Function(usize),
    /// The value of a variable from outside this function.
    Outer(Variable),
}

impl Outline {
    pub(in crate::lua) fn of(main: &Proto) -> Self {
        let mut outline = Self { probed: probes::probed_globals(main), ..Self::default() };
        outline.scan(main, &[(Holds::Globals, Variable { name: "_ENV".into(), owner: 0 })]);
        for (found, _) in &outline.functions[0].uses {
            if let Use::WritesGlobal(name) = found {
                outline.declared.insert(name.clone());
            }
        }
        outline
    }

    /// Lists every use, with its line.
    pub fn uses(&self) -> impl Iterator<Item = &(Use, usize)> + Clone {
        self.functions.iter().flat_map(|function| &function.uses)
    }

    /// Whether running the chunk can change nothing that another script holds.
    pub fn only_declares(&self) -> bool {
        let redefines = |(found, _): &(Use, usize)| matches!(found, Use::WritesGlobal(name) if DECLARERS.contains(&&**name));
        self.functions.first().is_some_and(|main| !main.does_more_than_declare)
            && !self.uses().any(redefines)
    }

    /// Whether any of its functions waits or yields, or makes one of the host's calls that can.
    pub fn may_pause(&self, can_pause: impl Fn(&str) -> bool) -> bool {
        self.pauses() != Pauses::Never
            || self.uses().any(|(found, _)| matches!(found, Use::Call(name) if can_pause(name)))
    }

    /// Whether the chunk pauses, if it is run as an action.
    pub fn pauses(&self) -> Pauses {
        self.pauses_in(0, 0..self.functions.len())
    }

    /// Whether one function pauses, given the others that it reaches.
    pub(super) fn pauses_in(
        &self,
        function: usize,
        reached: impl Iterator<Item = usize>,
    ) -> Pauses {
        let own = self.functions.get(function).map(|function| function.pauses);
        let others = reached.map(|other| self.functions[other].pauses.min(Pauses::Sometimes));
        others.chain(own).max().unwrap_or_default()
    }

    /// Adds a function and those within it, and gives its place among the functions.
    fn scan(&mut self, proto: &Proto, upvalues: &[(Holds, Variable)]) -> usize {
        let this = self.functions.len();
        let helpers = upvalues.iter().filter_map(|(holds, _)| {
            if let Holds::Function(helper) = holds { Some(*helper) } else { None }
        });
        self.functions.push(Function {
            line: proto.line,
            reaches: helpers.collect(),
            ..Function::default()
        });
        self.texts.extend(proto.constants.iter().flatten().map(|text| Text::from(text.as_str())));
        let mut registers = vec![Holds::Unknown; 257];
        if let Some(world) = proto.parameters.iter().position(|name| name == "world") {
            registers[world] = Holds::World;
        }
        let mut scanner = Scanner {
            outline: self,
            proto,
            upvalues,
            this,
            registers,
            has_branched: false,
            does_more: false,
            follows_jump: false,
            just_made: None,
        };
        for &(instruction, line) in &proto.code {
            scanner.note_fields(instruction);
            let found = scanner.follow(instruction);
            scanner.follows_jump = matches!(instruction, Instruction::Branch { .. });
            scanner.function().uses.extend(found.map(|found| (found, line)));
        }
        scanner.function().does_more_than_declare = scanner.does_more || scanner.has_branched;
        this
    }
}

/// Goes through the instructions of one function, from the top.
///
/// Branches are ignored: a register is taken to hold what the last instruction above put in it.
struct Scanner<'a> {
    outline: &'a mut Outline,
    proto: &'a Proto,
    upvalues: &'a [(Holds, Variable)],
    /// The function's place in the outline.
    this: usize,
    registers: Vec<Holds>,
    has_branched: bool,
    /// Whether an instruction so far has done more than declare.
    does_more: bool,
    /// Whether the previous instruction was a branch.
    follows_jump: bool,
    /// The function that the previous instruction made, if it made one.
    just_made: Option<usize>,
}

impl Scanner<'_> {
    fn function(&mut self) -> &mut Function {
        &mut self.outline.functions[self.this]
    }

    /// Gives a constant's text, which is empty if the constant is not a text.
    fn name(&self, constant: usize) -> Text {
        Text::from(
            self.proto.constants.get(constant).and_then(Option::as_deref).unwrap_or_default(),
        )
    }

    fn value_of(&self, upvalue: usize) -> Holds {
        match self.upvalues.get(upvalue) {
            Some((
                Holds::Unknown
                | Holds::OwnTable
                | Holds::Key(_)
                | Holds::Text(_)
                | Holds::Answer(_),
                variable,
            )) => Holds::Outer(variable.clone()),
            known => known.map(|(holds, _)| holds.clone()).unwrap_or_default(),
        }
    }

    /// Notes the field that an instruction reads, or the one in which it stores a function that has just been made.
    fn note_fields(&mut self, instruction: Instruction) {
        let read = match instruction {
            Instruction::GetField { table, constant, .. }
            | Instruction::GetMethod { table, constant: Some(constant), .. } => {
                field_read(&self.registers[table], self.name(constant))
            }
            Instruction::GetUpvalueField { upvalue, constant, .. } => {
                field_read(&self.value_of(upvalue), self.name(constant))
            }
            _ => None,
        };
        self.function().fields.extend(read);
        if let Some(made) = self.just_made.take()
            && let Instruction::SetField { constant: Some(constant), .. }
            | Instruction::SetUpvalueField { constant, .. } = instruction
        {
            self.outline.functions[made].stored_as = Some(self.name(constant));
        }
    }

    /// Updates the registers for one instruction, and gives what the instruction uses.
    fn follow(&mut self, instruction: Instruction) -> Option<Use> {
        let mut found = None;
        match instruction {
            Instruction::Move { to, from } => self.registers[to] = self.registers[from].clone(),
            Instruction::LoadConstant { to, constant } => {
                let is_text = self.proto.constants.get(constant).is_some_and(Option::is_some);
                // After a branch, as in `a and "x" or "y"`, the register may as well hold another text.
                let is_sure = is_text && !self.follows_jump;
                self.registers[to] =
                    if is_sure { Holds::Text(self.name(constant)) } else { Holds::Unknown };
            }
            Instruction::CompareWithText { compared, constant } => {
                if let Holds::Key(key) = &self.registers[compared] {
                    found = Some(Use::ComparesKey(key.clone(), self.name(constant)));
                }
            }
            Instruction::GetUpvalue { to, upvalue } => self.registers[to] = self.value_of(upvalue),
            Instruction::SetUpvalue { upvalue } => {
                found =
                    self.upvalues.get(upvalue).map(|(_, variable)| Use::Changes(variable.clone()))
            }
            Instruction::GetUpvalueField { to, upvalue, constant } => {
                (self.registers[to], found) =
                    read_field(self.value_of(upvalue), self.name(constant))
            }
            Instruction::GetField { to, table, constant } => {
                (self.registers[to], found) =
                    read_field(self.registers[table].clone(), self.name(constant))
            }
            Instruction::SetUpvalueField { upvalue, constant } => {
                found = write_field(self.value_of(upvalue), Some(self.name(constant)))
            }
            Instruction::SetField { table, constant } => {
                self.does_more |=
                    !matches!(self.registers[table], Holds::OwnTable | Holds::Globals);
                found = write_field(
                    self.registers[table].clone(),
                    constant.map(|constant| self.name(constant)),
                )
            }
            Instruction::GetMethod { to, table, constant } => {
                found = self.get_method(to, table, constant)
            }
            Instruction::Call { function, arguments } => found = self.call(function, arguments),
            Instruction::Closure { to, nested } => self.make_closure(to, nested),
            Instruction::NewTable { to } => self.registers[to] = Holds::OwnTable,
            Instruction::Branch { .. } => self.has_branched = true,
            Instruction::Test { tested, to } => {
                if let Holds::Key(key) = &self.registers[tested] {
                    found = Some(Use::Key(key.clone(), KeyUse::Tested));
                }
                if let Some(to) = to {
                    self.registers[to] = Holds::Unknown;
                }
            }
            Instruction::Overwrite { to } => self.registers[to] = Holds::Unknown,
            Instruction::Other => {}
        }
        found
    }

    fn get_method(&mut self, to: usize, table: usize, constant: Option<usize>) -> Option<Use> {
        let method = constant.map(|constant| self.name(constant));
        let is_of_world = self.registers[table] == Holds::World;
        if matches!(method.as_deref(), Some("wait" | "yield")) {
            let pauses = if self.has_branched { Pauses::Sometimes } else { Pauses::Always };
            let function = self.function();
            function.pauses = function.pauses.max(pauses);
        }
        self.registers[to + 1] = Holds::Unknown;
        self.registers[to] = match method.as_deref() {
            Some(call) if is_of_world => Holds::Call(call.into()),
            Some("event" | "events") => Holds::Listener,
            Some("emit" | "emit_group") => Holds::Sender,
            _ => Holds::Unknown,
        };
        method.filter(|_| is_of_world).map(Use::Call)
    }

    fn call(&mut self, function: usize, arguments: Option<usize>) -> Option<Use> {
        self.does_more |= self.registers[function] != Holds::Declarer;
        // A method's first argument comes after its receiver.
        let found = match (&self.registers[function], self.registers.get(function + 2)) {
            (Holds::TableChanger, _) => write_field(self.registers[function + 1].clone(), None),
            (Holds::Call(call), _) => {
                arguments.map(|count| Use::Passes(call.clone(), count.saturating_sub(1)))
            }
            (Holds::Listener, Some(Holds::Text(event))) => Some(Use::Listens(event.clone())),
            (Holds::Sender, Some(Holds::Text(event))) => Some(Use::Sends(Some(event.clone()))),
            (Holds::Sender, _) => Some(Use::Sends(None)),
            _ => None,
        };
        let called = std::mem::take(&mut self.registers[function]);
        self.registers[function..].fill(Holds::Unknown);
        if let Holds::Call(query) = called {
            self.registers[function] = Holds::Answer(query);
        }
        found
    }

    fn make_closure(&mut self, to: usize, nested: usize) {
        let Some(inner) = self.proto.nested.get(nested) else { return };
        let capture = |upvalue: &Upvalue| match self.upvalues.get(upvalue.index) {
            Some(passed_on) if !upvalue.is_register => passed_on.clone(),
            _ => (
                self.registers[upvalue.index].clone(),
                Variable { name: upvalue.name.as_str().into(), owner: self.this },
            ),
        };
        let captured: Vec<_> = inner.upvalues.iter().map(capture).collect();
        let made = self.outline.scan(inner, &captured);
        self.function().reaches.push(made);
        self.registers[to] = Holds::Function(made);
        self.just_made = Some(made);
    }
}

fn field_read(table: &Holds, name: Text) -> Option<FieldRead> {
    match table {
        Holds::Blackboard | Holds::World | Holds::TableLibrary => None,
        Holds::Answer(query) => Some(FieldRead { query: Some(query.clone()), name }),
        _ => Some(FieldRead { query: None, name }),
    }
}

fn read_field(table: Holds, name: Text) -> (Holds, Option<Use>) {
    let holds = match (&table, &*name) {
        (Holds::Blackboard, _) => {
            return (Holds::Key(name.clone()), Some(Use::Key(name, KeyUse::Read)));
        }
        (_, "bb") => Holds::Blackboard,
        (_, "world") => Holds::World,
        (_, "memory") | (Holds::Globals, "ctx") => Holds::Unknown,
        (Holds::Globals, "_G") => Holds::Globals,
        (Holds::Globals, name) if DECLARERS.contains(&name) => Holds::Declarer,
        (Holds::Globals, "table") => Holds::TableLibrary,
        (Holds::Globals, _) => Holds::Outer(Variable { name: name.clone(), owner: 0 }),
        (Holds::TableLibrary, "insert" | "remove" | "sort") => Holds::TableChanger,
        (Holds::Outer(_) | Holds::Answer(_), _) => table.clone(),
        _ => Holds::Unknown,
    };
    (holds, (table == Holds::Globals).then_some(Use::ReadsGlobal(name)))
}

fn write_field(table: Holds, name: Option<Text>) -> Option<Use> {
    match table {
        Holds::Blackboard => name.map(|name| Use::Key(name, KeyUse::Written)),
        Holds::Globals => name.map(Use::WritesGlobal),
        Holds::Outer(variable) => Some(Use::Changes(variable)),
        _ => None,
    }
}
