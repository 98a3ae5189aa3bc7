//! Reads Lua 5.4's instructions: the functions of a chunk for the lints, and a single one for the budget.
//!
//! Lua's compiler has already worked out which name is a local, an upvalue or a global. Reading its
//! answer is shorter and surer than a second parser, and the vendored Lua fixes the format.

/// One compiled Lua function. The name is Lua's own, for "prototype".
#[derive(Default)]
pub(super) struct Proto {
    pub line: usize,
    /// The names of the parameters, whose values are in the first registers.
    pub parameters: Vec<String>,
    /// Each with its line.
    pub code: Vec<(Instruction, usize)>,
    /// `None` for those that are not text.
    pub constants: Vec<Option<String>>,
    pub upvalues: Vec<Upvalue>,
    pub nested: Vec<Proto>,
    /// How many bytes of the dump are left where it begins, after the name of its source, and where it ends.
    pub bytes_left: (usize, usize),
}

pub(super) struct Upvalue {
    pub name: String,
    /// Whether `index` is a register of the enclosing function, rather than one of its upvalues.
    pub is_register: bool,
    pub index: usize,
}

/// The instructions that the lints follow. Operands are registers unless named otherwise.
#[derive(Clone, Copy)]
pub(super) enum Instruction {
    Move {
        to: usize,
        from: usize,
    },
    LoadConstant {
        to: usize,
        constant: usize,
    },
    /// Asks whether a value equals a constant that is text.
    CompareWithText {
        compared: usize,
        constant: usize,
    },
    GetUpvalue {
        to: usize,
        upvalue: usize,
    },
    SetUpvalue {
        upvalue: usize,
    },
    GetUpvalueField {
        to: usize,
        upvalue: usize,
        constant: usize,
    },
    SetUpvalueField {
        upvalue: usize,
        constant: usize,
    },
    GetField {
        to: usize,
        table: usize,
        constant: usize,
    },
    SetField {
        table: usize,
        constant: Option<usize>,
    },
    /// `table:method`, which also fills the register after `to`.
    GetMethod {
        to: usize,
        table: usize,
        constant: Option<usize>,
    },
    Call {
        function: usize,
        /// How many values it is given, unless the last is a call that may give any number.
        arguments: Option<usize>,
    },
    Closure {
        to: usize,
        nested: usize,
    },
    NewTable {
        to: usize,
    },
    /// Asks whether a value is there at all: `if x`, `x or y`, `not x`, `x == nil`. It may also put something in a register.
    Test {
        tested: usize,
        to: Option<usize>,
    },
    /// Goes on elsewhere, and not always with the next instruction. A plain jump says how many it skips.
    Branch {
        skips: Option<isize>,
    },
    /// Puts something else in a register.
    Overwrite {
        to: usize,
    },
    Other,
}

impl Instruction {
    fn decode(word: u32, constants: &[Option<String>]) -> Self {
        let bits = |from: u32, count: u32| ((word >> from) & ((1 << count) - 1)) as usize;
        let a = bits(7, 8);
        let b = bits(16, 8);
        let c = bits(24, 8);
        match bits(0, 7) {
            0 => Self::Move { to: a, from: b },
            3 => Self::LoadConstant { to: a, constant: bits(15, 17) },
            9 => Self::GetUpvalue { to: a, upvalue: b },
            10 => Self::SetUpvalue { upvalue: b },
            11 => Self::GetUpvalueField { to: a, upvalue: b, constant: c },
            14 => Self::GetField { to: a, table: b, constant: c },
            15 => Self::SetUpvalueField { upvalue: a, constant: b },
            16 | 17 => Self::SetField { table: a, constant: None },
            18 => Self::SetField { table: a, constant: Some(b) },
            20 => Self::GetMethod { to: a, table: b, constant: (bits(15, 1) == 1).then_some(c) },
            68 | 69 => Self::Call { function: a, arguments: b.checked_sub(1) },
            79 => Self::Closure { to: a, nested: bits(15, 17) },
            19 => Self::NewTable { to: a },
            60 if constants.get(b).is_some_and(Option::is_none) => {
                Self::Test { tested: a, to: None }
            }
            60 => Self::CompareWithText { compared: a, constant: b },
            66 => Self::Test { tested: a, to: None },
            51 | 67 => Self::Test { tested: b, to: Some(a) },
            56 => Self::Branch { skips: Some(bits(7, 25) as isize - ((1 << 24) - 1)) },
            73..=77 => Self::Branch { skips: None },
            1..=8 | 12 | 13 | 21..=45 | 49..=53 | 80 => Self::Overwrite { to: a },
            _ => Self::Other,
        }
    }
}

/// An instruction that takes longer if its registers hold long texts, though it allocates nothing.
pub(super) enum TextWork {
    /// `==`, `<` or `<=`, which go no further than the shorter text.
    Compares(usize, usize),
    /// Looks a key up.
    LooksUp(usize),
    /// Turns texts into numbers for arithmetic.
    Converts(usize, usize),
}

impl TextWork {
    pub fn of(word: u32) -> Option<Self> {
        let [a, b, c] = [7, 16, 24].map(|from| (word >> from & 0xff) as usize);
        Some(match word & 0x7f {
            57..=59 => Self::Compares(a, b),
            12 => Self::LooksUp(c),
            16 => Self::LooksUp(b),
            46 => Self::Converts(a, b),
            47 | 48 => Self::Converts(a, a),
            _ => return None,
        })
    }
}

/// A dump's header, whose last byte is how many upvalues its main function has.
const HEADER: usize = 32;

/// Splits a dump made with its debug information into one for each function in it, each before those that it holds.
/// Each is just what dumping a closure of that function gives.
pub(super) fn split(dump: &[u8]) -> Option<Vec<Vec<u8>>> {
    let main = read(dump)?;
    let source_name = &dump[HEADER..dump.len() - main.bytes_left.0];
    let mut dumps = Vec::new();
    let mut waiting = vec![&main];
    while let Some(proto) = waiting.pop() {
        let body = &dump[dump.len() - proto.bytes_left.0..dump.len() - proto.bytes_left.1];
        dumps
            .push([&dump[..HEADER - 1], &[proto.upvalues.len() as u8], source_name, body].concat());
        waiting.extend(proto.nested.iter().rev());
    }
    Some(dumps)
}

/// Reads the main function of a dump made with its debug information.
pub(super) fn read(dump: &[u8]) -> Option<Proto> {
    dump.starts_with(b"\x1bLua\x54").then_some(())?;
    Reader(dump.get(HEADER..)?).proto()
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    /// Reads a size of seven bits a byte, high ones first. The top bit marks the last byte.
    fn size(&mut self) -> Option<usize> {
        let count = self.0.iter().position(|byte| byte & 0x80 != 0)? + 1;
        Some(self.bytes(count)?.iter().fold(0, |size, byte| (size << 7) | usize::from(byte & 0x7f)))
    }

    fn text(&mut self) -> Option<String> {
        let length = self.size()?.saturating_sub(1);
        Some(String::from_utf8_lossy(self.bytes(length)?).into_owned())
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.size()?).map(|_| item(self)).collect()
    }

    fn constant(&mut self) -> Option<Option<String>> {
        match self.bytes(1)?[0] & 0x0f {
            3 => self.bytes(8).map(|_| None),
            4 => self.text().map(Some),
            _ => Some(None),
        }
    }

    fn proto(&mut self) -> Option<Proto> {
        let _source = self.text()?;
        let left_at_start = self.0.len();
        let line = self.size()?;
        let _last_line = self.size()?;
        let parameter_count = self.bytes(3)?[0];
        let words =
            self.list(|reader| Some(u32::from_ne_bytes(reader.bytes(4)?.try_into().ok()?)))?;
        let constants = self.list(Self::constant)?;
        let captures = self.list(|reader| reader.bytes(3))?;
        let nested = self.list(Self::proto)?;
        let line_steps = self.list(|reader| Some(reader.bytes(1)?[0] as i8))?;
        let mut absolute_lines =
            self.list(|reader| Some((reader.size()?, reader.size()?).1))?.into_iter();
        let locals = self.list(|reader| Some((reader.text()?, reader.size()?, reader.size()?)))?;
        let names = self.list(Self::text)?;

        let lines = line_steps.into_iter().scan(line, |line, step| {
            *line = if step == i8::MIN {
                absolute_lines.next()?
            } else {
                line.checked_add_signed(step.into())?
            };
            Some(*line)
        });
        let upvalues = names.into_iter().zip(captures).map(|(name, capture)| Upvalue {
            name,
            is_register: capture[0] != 0,
            index: capture[1].into(),
        });
        Some(Proto {
            line,
            parameters: locals
                .into_iter()
                .take(parameter_count.into())
                .map(|(name, ..)| name)
                .collect(),
            code: words
                .into_iter()
                .map(|word| Instruction::decode(word, &constants))
                .zip(lines)
                .collect(),
            constants,
            upvalues: upvalues.collect(),
            nested,
            bytes_left: (left_at_start, self.0.len()),
        })
    }
}
