//! Simple inline Lua as a script of BehaviorTree.CPP's.
//!
//! It takes keys of a known type, plain constants, brackets, `not`, `and`, `or`, comparisons, `..` and `+ - * /`, and
//! blocks that only assign keys. It gives up on all else, and wherever the two languages could disagree.

use super::Writer;
use super::keys::{in_script, type_of};
use crate::exchange::btcpp::groups::KeyId;
use crate::exchange::leaves::Type;

/// A longer text is left for the user to translate, which keeps an expression shallow.
const LONGEST: usize = 400;
/// Each with how tightly it binds. A spelling comes before any that it begins with.
const OPERATORS: [(&str, u8); 13] = [
    ("or", 1),
    ("and", 2),
    ("<=", COMPARISON),
    ("<", COMPARISON),
    (">=", COMPARISON),
    (">", COMPARISON),
    ("==", COMPARISON),
    ("~=", COMPARISON),
    ("..", 4),
    ("+", 5),
    ("-", 5),
    ("*", 6),
    ("/", 6),
];
const COMPARISON: u8 = 3;
const UNARY: u8 = 7;

/// An expression, as a script spells it.
struct Piece {
    code: String,
    ty: Type,
    binding: u8,
    /// The key that it is, if it is just that.
    key: Option<KeyId>,
}

impl Piece {
    fn at_least(&self, binding: u8) -> String {
        if self.binding < binding { format!("({})", self.code) } else { self.code.clone() }
    }
}

impl Writer<'_> {
    pub(super) fn condition_script(&mut self, lua: &str) -> Option<String> {
        self.translated(lua, |reader| {
            let test = reader.expression(0).filter(|test| test.ty == Type::Bool)?;
            reader.tolerate_nil(&test);
            Some(test.code)
        })
    }

    pub(super) fn action_script(&mut self, lua: &str) -> Option<String> {
        self.translated(lua, |reader| {
            let mut statements = Vec::new();
            while !reader.rest.trim().is_empty() {
                let key = reader.key()?;
                reader.take("=").then_some(())?;
                statements.push(reader.assignment(&key)?);
                reader.take(";");
            }
            Some(statements.join("; ")).filter(|script| !script.is_empty())
        })
    }

    pub(super) fn set_script(&mut self, key: &KeyId, lua: &str) -> Option<String> {
        self.translated(lua, |reader| reader.assignment(key))
    }

    fn translated(
        &mut self,
        lua: &str,
        read: impl FnOnce(&mut Reader<'_, '_>) -> Option<String>,
    ) -> Option<String> {
        if lua.len() > LONGEST || lua.contains("--") {
            return None;
        }
        let warnings = self.warnings.len();
        let mut reader = Reader { rest: lua, is_conditional: false, writer: self };
        let script = read(&mut reader).filter(|_| reader.rest.trim().is_empty());
        if script.is_none() {
            self.warnings.truncate(warnings);
        }
        script
    }
}

struct Reader<'r, 'a> {
    rest: &'r str,
    /// Whether an `and` or an `or` has been passed. Lua may not evaluate what follows one, and a script always does.
    is_conditional: bool,
    writer: &'r mut Writer<'a>,
}

impl<'r> Reader<'r, '_> {
    /// Reads the value that is assigned to a key, and gives the statement.
    fn assignment(&mut self, key: &KeyId) -> Option<String> {
        self.writer.note_write(key);
        let value = self.expression(0)?;
        self.tolerate_nil(&value);
        self.writer.learnt.types.note(key, value.ty);
        // The key's type may be whole only by what has been seen so far.
        if value.ty.is_number() && value.code.contains(char::is_alphabetic) {
            self.writer.learnt.types.note(key, Type::Real);
        }
        let code = value.code.parse::<f64>().map_or(value.code, |number| format!("{number:?}"));
        Some(format!("{} := {code}", self.writer.spelt(key)))
    }

    /// Reads on for as long as operators bind more tightly than `outer`.
    fn expression(&mut self, outer: u8) -> Option<Piece> {
        let mut left = self.operand()?;
        while let Some(&(operator, binding)) =
            OPERATORS.iter().find(|&&(spelling, binding)| binding > outer && self.take(spelling))
        {
            self.is_conditional |= binding < COMPARISON;
            let right = self.expression(binding)?;
            left = self.joined(left, (operator, binding), right)?;
        }
        Some(left)
    }

    fn joined(
        &mut self,
        left: Piece,
        (operator, binding): (&str, u8),
        right: Piece,
    ) -> Option<Piece> {
        let both = left.ty.max(right.ty);
        let are_numbers = left.ty.is_number() && right.ty.is_number();
        if !are_numbers && left.ty != right.ty {
            return None;
        }
        if matches!(operator, "and" | "or" | "==" | "~=") {
            self.tolerate_nil(&left);
            self.tolerate_nil(&right);
        }
        let divides_safely = right.code.parse::<f64>().is_ok_and(|divisor| divisor != 0.0);
        let (symbol, ty) = match operator {
            // In `bb.count or 0`, a key that has a value is all there is to it.
            "or" if both != Type::Bool => return Some(left),
            "or" => ("||", both),
            "and" if both == Type::Bool => ("&&", both),
            "==" | "~=" if both == Type::Real => {
                // Its `==` allows for rounding, and its other comparisons do not.
                let [one, other] = [left, right].map(|side| side.at_least(binding + 1));
                let negation = if operator == "==" { "" } else { "!" };
                let code = format!("{negation}({one} <= {other} <= {one})");
                return Some(Piece { code, ty: Type::Bool, binding: UNARY, key: None });
            }
            "==" => ("==", Type::Bool),
            "~=" => ("!=", Type::Bool),
            _ if binding == COMPARISON && both != Type::Bool => (operator, Type::Bool),
            ".." if both == Type::Text => (operator, both),
            "/" if divides_safely => (operator, Type::Real),
            "+" | "-" | "*" if are_numbers => (operator, both),
            _ => return None,
        };
        // There, `a < b == c` would be a chain.
        let left = left.at_least(if binding == COMPARISON { binding + 1 } else { binding });
        let code = format!("{left} {symbol} {}", right.at_least(binding + 1));
        Some(Piece { code, ty, binding, key: None })
    }

    fn operand(&mut self) -> Option<Piece> {
        let piece = |code, ty| Some(Piece { code, ty, binding: UNARY, key: None });
        if self.take("not") {
            let inner = self.expression(UNARY).filter(|inner| inner.ty == Type::Bool)?;
            self.tolerate_nil(&inner);
            return piece(format!("!{}", inner.at_least(UNARY)), Type::Bool);
        } else if self.take("-") {
            let inner = self.expression(UNARY).filter(|inner| inner.ty.is_number())?;
            return piece(format!("-{}", inner.at_least(UNARY)), inner.ty);
        } else if self.take("(") {
            let inner = self.expression(0)?;
            return self.take(")").then_some(inner);
        } else if let Some(quote) = ["\"", "'"].into_iter().find(|quote| self.take(quote)) {
            let (text, rest) =
                self.rest.split_once(quote).filter(|(text, _)| !text.contains('\\'))?;
            self.rest = rest;
            return piece(in_script(&text.into())?, Type::Text);
        } else if let Some(flag) = ["true", "false"].into_iter().find(|flag| self.take(flag)) {
            return piece(flag.to_owned(), Type::Bool);
        } else if self.rest.trim_start().starts_with(|c: char| c.is_ascii_digit()) {
            let number = self.word().parse::<f64>().ok().filter(|number| number.abs() < 1e15)?;
            return piece(number.to_string(), type_of(&number.into()));
        }
        let key = self.key()?;
        let code = self.writer.read_in_script(&key, self.is_conditional);
        let ty = Some(self.writer.known.type_of(&key)).filter(|ty| *ty != Type::Unknown)?;
        Some(Piece { code, ty, binding: UNARY, key: Some(key) })
    }

    /// Notes that Lua would go on if this were nil.
    fn tolerate_nil(&mut self, piece: &Piece) {
        if let Some(key) = &piece.key {
            self.writer.read_in_script(key, true);
        }
    }

    fn key(&mut self) -> Option<KeyId> {
        let word = self.word();
        let name = word.strip_prefix("ctx.").unwrap_or(word).strip_prefix("bb.")?;
        (!name.is_empty() && !name.contains('.')).then(|| self.writer.key(name))
    }

    /// Passes over a keyword or a sign, if it comes next.
    fn take(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(token) else { return false };
        let is_whole = !(token.ends_with(char::is_alphabetic) && rest.starts_with(is_in_word));
        if is_whole {
            self.rest = rest;
        }
        is_whole
    }

    /// Reads a number, or names with the dots between them.
    fn word(&mut self) -> &'r str {
        let text = self.rest.trim_start();
        let (word, rest) = text.split_at(text.find(|next| !is_in_word(next)).unwrap_or(text.len()));
        self.rest = rest;
        word
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || letter == '.'
}
