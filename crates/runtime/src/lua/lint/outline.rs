//! What a chunk's functions use, found by following values through their registers.

use rustc_hash::FxHashSet;

use crate::Text;
use crate::lua::bytecode::{Instruction, Proto};

/// Something that a function does, which a lint may care about.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Use {
    /// Reads or writes `bb.name`.
    Key(Text),
    /// Calls `world:name`.
    Call(Text),
    ReadsGlobal(Text),
    WritesGlobal(Text),
    /// Assigns to a variable that outlives the function, or changes the table in one.
    Changes(Variable),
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
}

#[derive(Debug, Default)]
pub(crate) struct Outline {
    /// The main function first.
    pub(super) functions: Vec<Function>,
    /// Every name and text in the code.
    pub texts: FxHashSet<Text>,
}

/// What a register or an upvalue is known to hold.
#[derive(Clone, Debug, Default, PartialEq)]
enum Holds {
    #[default]
    Unknown,
    Globals,
    Blackboard,
    World,
    TableLibrary,
    /// A function that changes its first argument.
    TableChanger,
    Function(usize),
    /// The value of a variable from outside this function.
    Outer(Variable),
}

impl Outline {
    pub(in crate::lua) fn of(main: &Proto) -> Self {
        let mut outline = Self::default();
        outline.scan(main, &[(Holds::Globals, Variable { name: "_ENV".into(), owner: 0 })]);
        outline
    }

    /// Every use, with its line.
    pub fn uses(&self) -> impl Iterator<Item = &(Use, usize)> + Clone {
        self.functions.iter().flat_map(|function| &function.uses)
    }

    /// Branches are ignored: a register is taken to hold what the last instruction above put in it.
    fn scan(&mut self, proto: &Proto, upvalues: &[(Holds, Variable)]) -> usize {
        let this = self.functions.len();
        let helpers = upvalues.iter().filter_map(|(holds, _)| {
            if let Holds::Function(helper) = holds { Some(*helper) } else { None }
        });
        self.functions.push(Function {
            line: proto.line,
            uses: Vec::new(),
            reaches: helpers.collect(),
        });
        self.texts.extend(proto.constants.iter().flatten().map(|text| Text::from(text.as_str())));
        let name = |constant: usize| {
            Text::from(proto.constants.get(constant).and_then(Option::as_deref).unwrap_or_default())
        };
        let value_of = |upvalue: usize| match upvalues.get(upvalue) {
            Some((Holds::Unknown, variable)) => Holds::Outer(variable.clone()),
            known => known.map(|(holds, _)| holds.clone()).unwrap_or_default(),
        };
        let mut registers = vec![Holds::Unknown; 257];
        for &(instruction, line) in &proto.code {
            let mut found = None;
            match instruction {
                Instruction::Move { to, from } => registers[to] = registers[from].clone(),
                Instruction::GetUpvalue { to, upvalue } => registers[to] = value_of(upvalue),
                Instruction::SetUpvalue { upvalue } => {
                    found =
                        upvalues.get(upvalue).map(|(_, variable)| Use::Changes(variable.clone()))
                }
                Instruction::GetUpvalueField { to, upvalue, constant } => {
                    (registers[to], found) = read_field(value_of(upvalue), name(constant))
                }
                Instruction::GetField { to, table, constant } => {
                    (registers[to], found) = read_field(registers[table].clone(), name(constant))
                }
                Instruction::SetUpvalueField { upvalue, constant } => {
                    found = write_field(value_of(upvalue), Some(name(constant)))
                }
                Instruction::SetField { table, constant } => {
                    found = write_field(registers[table].clone(), constant.map(name))
                }
                Instruction::GetMethod { to, table, constant } => {
                    found = constant
                        .filter(|_| registers[table] == Holds::World)
                        .map(|method| Use::Call(name(method)));
                    registers[to..to + 2].fill(Holds::Unknown);
                }
                Instruction::Call { function } => {
                    if registers[function] == Holds::TableChanger {
                        found = write_field(registers[function + 1].clone(), None);
                    }
                    registers[function..].fill(Holds::Unknown);
                }
                Instruction::Closure { to, nested } => {
                    let Some(inner) = proto.nested.get(nested) else { continue };
                    let captured =
                        inner.upvalues.iter().map(|upvalue| match upvalues.get(upvalue.index) {
                            Some(passed_on) if !upvalue.is_register => passed_on.clone(),
                            _ => (
                                registers[upvalue.index].clone(),
                                Variable { name: upvalue.name.as_str().into(), owner: this },
                            ),
                        });
                    let inner = self.scan(inner, &captured.collect::<Vec<_>>());
                    self.functions[this].reaches.push(inner);
                    registers[to] = Holds::Function(inner);
                }
                Instruction::Overwrite { to } => registers[to] = Holds::Unknown,
                Instruction::Other => {}
            }
            self.functions[this].uses.extend(found.map(|found| (found, line)));
        }
        this
    }
}

fn read_field(table: Holds, name: Text) -> (Holds, Option<Use>) {
    let holds = match (&table, &*name) {
        (Holds::Blackboard, _) => return (Holds::Unknown, Some(Use::Key(name))),
        (_, "bb") => Holds::Blackboard,
        (_, "world") => Holds::World,
        (_, "memory") | (Holds::Globals, "ctx") => Holds::Unknown,
        (Holds::Globals, "table") => Holds::TableLibrary,
        (Holds::Globals, _) => Holds::Outer(Variable { name: name.clone(), owner: 0 }),
        (Holds::TableLibrary, "insert" | "remove" | "sort") => Holds::TableChanger,
        (Holds::Outer(_), _) => table.clone(),
        _ => Holds::Unknown,
    };
    (holds, (table == Holds::Globals).then_some(Use::ReadsGlobal(name)))
}

fn write_field(table: Holds, name: Option<Text>) -> Option<Use> {
    match table {
        Holds::Blackboard => name.map(Use::Key),
        Holds::Globals => name.map(Use::WritesGlobal),
        Holds::Outer(variable) => Some(Use::Changes(variable)),
        _ => None,
    }
}
