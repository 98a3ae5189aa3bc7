//! BehaviorTree.CPP's script language, translated to Lua.
//!
//! Every name and text is written out afresh, so nothing in a script reaches Lua as code.

use std::collections::BTreeMap;

use crate::text::lua_text::{index, quoted};

const DEEPEST: usize = 40;
const LONGEST: usize = 1 << 15;
/// Those that begin with another come before it.
const SYMBOLS: [&str; 29] = [
    ":=", "+=", "-=", "*=", "/=", "==", "!=", "<=", ">=", "&&", "||", "..", "=", "<", ">", "+",
    "-", "*", "/", "&", "|", "^", "~", "!", "?", ":", ";", "(", ")",
];
const COMPARISONS: [&str; 6] = ["==", "!=", "<", ">", "<=", ">="];
/// From the loosest to the tightest.
const LEVELS: [&[&str]; 7] =
    [&["||"], &["&&"], &COMPARISONS, &["|", "^"], &["&"], &["+", "-", ".."], &["*", "/"]];

// How tightly Lua binds.
const OR: u8 = 1;
const AND: u8 = 2;
const COMPARISON: u8 = 3;
/// Lua orders these unlike the source, so they always get brackets among themselves.
const BITS_OR_JOIN: u8 = 4;
const SUM: u8 = 5;
const PRODUCT: u8 = 6;
const UNARY: u8 = 7;
const ATOM: u8 = 8;

type Translated<T = Lua> = Result<T, String>;

/// A statement's value, and whether it was assigned.
type Last = (Lua, bool);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Token<'a> {
    Number(f64),
    Text(&'a str),
    Name(&'a str),
    Symbol(&'static str),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Bool,
    /// A key that has been given a boolean, and may be given a number too.
    Flag,
    Number,
    Text,
    Unknown,
}

/// An expression.
#[derive(Clone)]
pub struct Lua {
    pub code: String,
    ty: Type,
    binding: u8,
}

impl Lua {
    fn new(ty: Type, binding: u8, code: String) -> Self {
        Self { code, ty, binding }
    }

    /// Stands for a script that could not be translated.
    pub fn fault(why: &str) -> Self {
        Self::new(Type::Bool, ATOM, format!("error({})", quoted(why)))
    }

    fn at_least(&self, binding: u8) -> String {
        if self.binding < binding { format!("({})", self.code) } else { self.code.clone() }
    }

    /// In the source, 0 and empty text are false.
    fn truth(self) -> Self {
        let code = match self.ty {
            Type::Bool => return self,
            Type::Number => format!("{} ~= 0", self.at_least(BITS_OR_JOIN)),
            Type::Text => format!("({} or \"\") ~= \"\"", self.code),
            Type::Unknown | Type::Flag => format!("({} or 0) ~= 0", self.code),
        };
        Self::new(Type::Bool, COMPARISON, code)
    }

    fn numeric(self) -> Self {
        match self.ty {
            Type::Bool | Type::Flag => {
                Self::new(Type::Number, OR, format!("{} and 1 or 0", self.truth().at_least(AND)))
            }
            _ => self,
        }
    }

    /// The source compares text with a number as numbers, and numbers to within rounding.
    fn compared(self, symbol: &str, other: Self) -> Self {
        let spells_number = |side: &Self| {
            side.ty == Type::Text && side.code.trim_matches('"').parse::<f64>().is_ok()
        };
        let is_mixed = |text: &Self, rest: &Self| {
            (text.ty == Type::Text && rest.ty == Type::Number)
                || (spells_number(text) && rest.ty == Type::Unknown)
        };
        let converts = is_mixed(&self, &other) || is_mixed(&other, &self);
        let is_rounded = [&self, &other].iter().any(|side| {
            side.ty == Type::Number
                && side.code.parse::<f64>().is_ok_and(|number| number.fract() != 0.0)
        });
        let [left, right] = [self, other].map(|side| match side.numeric() {
            side if converts && side.ty != Type::Number => format!("tonumber({})", side.code),
            side => side.at_least(PRODUCT),
        });
        let code = match symbol {
            "==" | "!=" if is_rounded => format!(
                "math.abs({left} - {right}) {} 1e-7",
                if symbol == "==" { "<" } else { ">=" }
            ),
            _ => format!("{left} {} {right}", symbol.replace('!', "~")),
        };
        Self::new(Type::Bool, COMPARISON, code)
    }

    pub fn negated(self) -> Self {
        Self::new(Type::Bool, UNARY, format!("not {}", self.truth().at_least(UNARY)))
    }

    pub fn and(self, other: Self) -> Self {
        Self::new(
            Type::Bool,
            AND,
            format!("{} and {}", self.truth().at_least(AND), other.truth().at_least(AND)),
        )
    }

    pub fn or(self, other: Self) -> Self {
        Self::new(Type::Bool, OR, format!("{} or {}", self.truth().code, other.truth().code))
    }

    fn joined(self, symbol: &str, other: Self) -> Self {
        let infix = |ty, binding, (left, right): (u8, u8), symbol, a: Self, b: Self| {
            Self::new(ty, binding, format!("{} {symbol} {}", a.at_least(left), b.at_least(right)))
        };
        let has = |ty| self.ty == ty || other.ty == ty;
        match symbol {
            "||" => self.or(other),
            "&&" => self.and(other),
            "==" | "!=" if other.code == "true" || other.code == "false" => {
                if (symbol == "==") == (other.code == "true") {
                    self.truth()
                } else {
                    self.negated()
                }
            }
            "==" | "!=" if has(Type::Bool) && !has(Type::Number) => infix(
                Type::Bool,
                COMPARISON,
                (SUM, SUM),
                &symbol.replace('!', "~"),
                self.truth(),
                other.truth(),
            ),
            _ if COMPARISONS.contains(&symbol) => self.compared(symbol, other),
            "+" | ".." if symbol == ".." || has(Type::Text) => {
                infix(Type::Text, BITS_OR_JOIN, (SUM, SUM), &"..".to_owned(), self, other)
            }
            "|" | "&" | "^" => infix(
                Type::Number,
                BITS_OR_JOIN,
                (SUM, SUM),
                &symbol.replace('^', "~"),
                self.numeric(),
                other.numeric(),
            ),
            "+" | "-" => infix(
                Type::Number,
                SUM,
                (SUM, PRODUCT),
                &symbol.to_owned(),
                self.numeric(),
                other.numeric(),
            ),
            _ => infix(
                Type::Number,
                PRODUCT,
                (PRODUCT, UNARY),
                &symbol.to_owned(),
                self.numeric(),
                other.numeric(),
            ),
        }
    }
}

/// What a script's names are.
pub trait Names {
    /// Declares the key that a name stands for, and gives what it is called here.
    fn key(&mut self, name: &str) -> String;
    /// The names that have been seen to hold text, for which `+` joins, or a boolean.
    fn types(&mut self) -> &mut BTreeMap<String, Type>;
}

/// Statements, one to a line.
pub fn block(script: &str, names: &mut dyn Names) -> Translated<String> {
    let (mut statements, last) = Parser::run(script, names)?;
    statements.extend(
        last.filter(|(_, is_assigned)| !is_assigned)
            .map(|(value, _)| format!("local _ = {}", value.code)),
    );
    Ok(statements.join("\n"))
}

/// Whether the last statement's value is true.
pub fn test(script: &str, names: &mut dyn Names) -> Translated {
    let (statements, last) = Parser::run(script, names)?;
    let truth = last.ok_or("it is empty")?.0.truth();
    if statements.is_empty() {
        return Ok(truth);
    }
    Ok(Lua::new(
        Type::Bool,
        ATOM,
        format!("(function() {}; return {} end)()", statements.join("; "), truth.code),
    ))
}

struct Parser<'a> {
    /// The next one last.
    tokens: Vec<Token<'a>>,
    names: &'a mut dyn Names,
    depth: usize,
}

impl<'a> Parser<'a> {
    /// The assignments, and the last statement.
    fn run(script: &'a str, names: &'a mut dyn Names) -> Translated<(Vec<String>, Option<Last>)> {
        let mut parser = Self { tokens: tokens(script)?, names, depth: 0 };
        let mut statements = Vec::new();
        let mut last = None;
        loop {
            while parser.eat(&[";"]).is_some() {}
            last = Some(match parser.tokens[..] {
                [] => return Ok((statements, last)),
                [
                    ..,
                    Token::Symbol(symbol @ (":=" | "=" | "+=" | "-=" | "*=" | "/=")),
                    Token::Name(name),
                ] => {
                    parser.tokens.truncate(parser.tokens.len() - 2);
                    let key = parser.name(name);
                    let mut value = parser.expression()?;
                    if !matches!(symbol, ":=" | "=") {
                        value = key.clone().joined(&symbol[..1], value);
                    }
                    let seen = [(Type::Text, Type::Text), (Type::Bool, Type::Flag)]
                        .into_iter()
                        .find(|(given, _)| *given == value.ty);
                    parser.names.types().extend(seen.map(|(_, ty)| (name.to_owned(), ty)));
                    statements.push(format!("{} = {}", key.code, value.code));
                    (key, true)
                }
                _ => (parser.expression()?, false),
            });
            if let Some(Token::Symbol(symbol)) =
                parser.tokens.last().filter(|next| **next != Token::Symbol(";"))
            {
                return Err(format!("`{symbol}` is out of place"));
            }
        }
    }

    fn eat(&mut self, symbols: &[&str]) -> Option<&'static str> {
        match self
            .tokens
            .pop_if(|token| matches!(token, Token::Symbol(symbol) if symbols.contains(symbol)))?
        {
            Token::Symbol(symbol) => Some(symbol),
            _ => None,
        }
    }

    fn deeper(&mut self, read: impl FnOnce(&mut Self) -> Translated) -> Translated {
        self.depth += 1;
        let read = if self.depth > DEEPEST {
            Err(format!("it nests deeper than {DEEPEST} levels"))
        } else {
            read(self)
        };
        self.depth -= 1;
        read
    }

    fn expression(&mut self) -> Translated {
        let test = self.level(0)?;
        if self.eat(&["?"]).is_none() {
            return Ok(test);
        }
        let then = self.deeper(Self::expression)?;
        self.eat(&[":"]).ok_or("a `?` has no `:`")?;
        let otherwise = self.deeper(Self::expression)?;
        let test = test.truth().at_least(AND);
        let ty = if then.ty == otherwise.ty { then.ty } else { Type::Unknown };
        Ok(match then.ty {
            Type::Number | Type::Text => {
                Lua::new(ty, OR, format!("{test} and {} or {}", then.at_least(AND), otherwise.code))
            }
            // `and … or` would pass over a false value.
            _ => Lua::new(
                ty,
                ATOM,
                format!("({test} and {{ {} }} or {{ {} }})[1]", then.code, otherwise.code),
            ),
        })
    }

    fn level(&mut self, level: usize) -> Translated {
        let Some(symbols) = LEVELS.get(level) else { return self.operand() };
        let mut left = self.level(level + 1)?;
        let mut middle = None::<Lua>;
        while let Some(symbol) = self.eat(symbols) {
            let right = self.level(level + 1)?;
            // `a < b < c` is `a < b` and `b < c`.
            left = match middle.replace(right.clone()).filter(|_| COMPARISONS.contains(&symbol)) {
                Some(middle) => left.and(middle.joined(symbol, right)),
                None => left.joined(symbol, right),
            };
            if left.code.len() > LONGEST {
                return Err("it is too long".to_owned());
            }
        }
        Ok(left)
    }

    fn operand(&mut self) -> Translated {
        Ok(match self.tokens.pop().ok_or("it ends too soon")? {
            Token::Number(number) => Lua::new(Type::Number, ATOM, number.to_string()),
            Token::Text(text) => Lua::new(Type::Text, ATOM, quoted(text)),
            Token::Name(flag @ ("true" | "false")) => Lua::new(Type::Bool, ATOM, flag.to_owned()),
            Token::Name(name) => self.name(name),
            Token::Symbol("!") => self.deeper(Self::operand)?.negated(),
            // Brackets keep two minuses from starting a comment.
            Token::Symbol(sign @ ("-" | "~")) => Lua::new(
                Type::Number,
                UNARY,
                format!("{sign}{}", self.deeper(Self::operand)?.numeric().at_least(ATOM)),
            ),
            Token::Symbol("(") => {
                let inner = self.deeper(Self::expression)?;
                self.eat(&[")"]).map(|_| inner).ok_or("a `(` has no `)`")?
            }
            Token::Symbol(symbol) => return Err(format!("`{symbol}` is out of place")),
        })
    }

    fn name(&mut self, name: &str) -> Lua {
        let ty = self.names.types().get(name).copied().unwrap_or(Type::Unknown);
        Lua::new(ty, ATOM, format!("bb{}", index(&self.names.key(name))))
    }
}

/// The last one first.
fn tokens(script: &str) -> Translated<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let mut rest = script.trim();
    while let Some(first) = rest.chars().next() {
        let (token, length) = if first == '\'' || first == '"' {
            let end = rest[1..].find(first).ok_or("a quote is never closed")?;
            (Token::Text(&rest[1..=end]), end + 2)
        } else if first.is_ascii_digit() {
            let length = number_length(rest);
            let hexadecimal = rest[..length].get(2..).filter(|_| rest[1..].starts_with(['x', 'X']));
            let number = hexadecimal.map_or(rest[..length].parse().ok(), |digits| {
                u64::from_str_radix(digits, 16).ok().map(|n| n as f64)
            });
            (
                Token::Number(
                    number
                        .filter(|number| number.is_finite())
                        .ok_or(format!("`{}` is not a number", &rest[..length]))?,
                ),
                length,
            )
        } else if first.is_alphabetic() || first == '_' || first == '@' {
            let ends_name = |&(at, c): &(usize, char)| at > 0 && !c.is_alphanumeric() && c != '_';
            let length = rest.char_indices().find(ends_name).map_or(rest.len(), |(at, _)| at);
            (Token::Name(&rest[..length]), length)
        } else {
            let symbol = SYMBOLS
                .into_iter()
                .find(|symbol| rest.starts_with(symbol))
                .ok_or(format!("`{first}` is no part of the language"))?;
            (Token::Symbol(symbol), symbol.len())
        };
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    tokens.reverse();
    Ok(tokens)
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_hexadecimal = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let belongs = |at: &usize| match bytes[*at] {
        b'.' => bytes.get(at + 1) != Some(&b'.'),
        b'+' | b'-' => !is_hexadecimal && matches!(bytes[at - 1], b'e' | b'E'),
        other => other.is_ascii_alphanumeric(),
    };
    (0..bytes.len()).take_while(belongs).count()
}

/// The names in a script, or none if it cannot be read.
pub fn names_in(script: &str) -> impl Iterator<Item = &str> {
    let tokens = tokens(script).unwrap_or_default().into_iter();
    tokens.filter_map(|token| if let Token::Name(name) = token { Some(name) } else { None })
}
