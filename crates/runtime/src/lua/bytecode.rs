//! Reads the functions out of a chunk that Lua 5.4 has just compiled, for the lints.
//!
//! Lua's compiler has already worked out which name is a local, an upvalue or a global. Reading its
//! answer is shorter and surer than a second parser, and the vendored Lua fixes the format.

/// One function.
#[derive(Default)]
pub(super) struct Proto {
    pub line: usize,
    /// Each with its line.
    pub code: Vec<(Instruction, usize)>,
    /// `None` for those that are not text.
    pub constants: Vec<Option<String>>,
    pub upvalues: Vec<Upvalue>,
    pub nested: Vec<Proto>,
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
    },
    Closure {
        to: usize,
        nested: usize,
    },
    /// Puts something else in a register.
    Overwrite {
        to: usize,
    },
    Other,
}

impl Instruction {
    fn decode(word: u32) -> Self {
        let bits = |from: u32, count: u32| ((word >> from) & ((1 << count) - 1)) as usize;
        let (a, b, c) = (bits(7, 8), bits(16, 8), bits(24, 8));
        match bits(0, 7) {
            0 => Self::Move { to: a, from: b },
            9 => Self::GetUpvalue { to: a, upvalue: b },
            10 => Self::SetUpvalue { upvalue: b },
            11 => Self::GetUpvalueField { to: a, upvalue: b, constant: c },
            14 => Self::GetField { to: a, table: b, constant: c },
            15 => Self::SetUpvalueField { upvalue: a, constant: b },
            16 | 17 => Self::SetField { table: a, constant: None },
            18 => Self::SetField { table: a, constant: Some(b) },
            20 => Self::GetMethod { to: a, table: b, constant: (bits(15, 1) == 1).then_some(c) },
            68 | 69 => Self::Call { function: a },
            79 => Self::Closure { to: a, nested: bits(15, 17) },
            1..=8 | 12 | 13 | 19 | 21..=45 | 49..=53 | 67 | 80 => Self::Overwrite { to: a },
            _ => Self::Other,
        }
    }
}

/// The main function of a dump made with its debug information.
pub(super) fn read(dump: &[u8]) -> Option<Proto> {
    const HEADER: usize = 32;
    dump.starts_with(b"\x1bLua\x54").then_some(())?;
    Reader(dump.get(HEADER..)?).proto()
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    /// Seven bits a byte, high ones first; the top bit marks the last byte.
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
        let (_source, line, _last_line, _shape) =
            (self.text()?, self.size()?, self.size()?, self.bytes(3)?);
        let code = self.list(|reader| {
            Some(Instruction::decode(u32::from_ne_bytes(reader.bytes(4)?.try_into().ok()?)))
        })?;
        let constants = self.list(Self::constant)?;
        let captures = self.list(|reader| reader.bytes(3))?;
        let nested = self.list(Self::proto)?;
        let line_steps = self.list(|reader| Some(reader.bytes(1)?[0] as i8))?;
        let mut absolute_lines =
            self.list(|reader| Some((reader.size()?, reader.size()?).1))?.into_iter();
        self.list(|reader| Some((reader.text()?, reader.size()?, reader.size()?)))?;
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
            code: code.into_iter().zip(lines).collect(),
            constants,
            upvalues: upvalues.collect(),
            nested,
        })
    }
}
