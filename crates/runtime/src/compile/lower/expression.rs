//! Reads an inline condition as an [`Expression`], if it is one.
//!
//! Lua has already parsed the text, so this reports no mistakes. It gives up at anything but keys, plain constants,
//! brackets, `not`, `and`, `or`, comparisons and `+ - * / %`.

use crate::Value;
use crate::program::expression::{Arithmetic, Comparison, Expression};
use crate::program::op::KeyRef;
use crate::value::EXACT;

/// A longer text is left to Lua, which keeps an expression shallow.
const LONGEST: usize = 200;

#[derive(Clone, Copy)]
enum Operator {
    Or,
    And,
    Compare(Comparison),
    Calculate(Arithmetic),
}

/// Each with how tightly it binds. A spelling comes before any that it begins with.
const OPERATORS: [(&str, u8, Operator); 13] = [
    ("or", 1, Operator::Or),
    ("and", 2, Operator::And),
    ("<=", 3, Operator::Compare(Comparison::AtMost)),
    ("<", 3, Operator::Compare(Comparison::Less)),
    (">=", 3, Operator::Compare(Comparison::AtLeast)),
    (">", 3, Operator::Compare(Comparison::Greater)),
    ("==", 3, Operator::Compare(Comparison::Equal)),
    ("~=", 3, Operator::Compare(Comparison::Unequal)),
    ("+", 4, Operator::Calculate(Arithmetic::Add)),
    ("-", 4, Operator::Calculate(Arithmetic::Subtract)),
    ("*", 5, Operator::Calculate(Arithmetic::Multiply)),
    ("/", 5, Operator::Calculate(Arithmetic::Divide)),
    ("%", 5, Operator::Calculate(Arithmetic::Remainder)),
];
/// How tightly `not` and a leading `-` bind.
const UNARY: u8 = 6;

pub(super) fn read(code: &str, find_key: impl FnMut(&str) -> Option<KeyRef>) -> Option<Expression> {
    if code.len() > LONGEST || code.contains("--") {
        return None;
    }
    let mut reader = Reader { rest: code, find_key };
    let expression = reader.expression(0)?;
    reader.rest.trim().is_empty().then_some(expression)
}

struct Reader<'a, FindKey> {
    rest: &'a str,
    find_key: FindKey,
}

impl<'a, FindKey: FnMut(&str) -> Option<KeyRef>> Reader<'a, FindKey> {
    /// Reads on for as long as operators bind more tightly than `outer`.
    fn expression(&mut self, outer: u8) -> Option<Expression> {
        let mut left = self.operand()?;
        while let Some(&(_, binding, operator)) =
            OPERATORS.iter().find(|&&(spelling, binding, _)| binding > outer && self.take(spelling))
        {
            let sides = Box::new([left, self.expression(binding)?]);
            left = match operator {
                Operator::Or => Expression::Or(sides),
                Operator::And => Expression::And(sides),
                Operator::Compare(comparison) => Expression::Compare(comparison, sides),
                Operator::Calculate(arithmetic) => Expression::Calculate(arithmetic, sides),
            };
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<Expression> {
        if self.take("not") {
            return Some(Expression::Not(Box::new(self.expression(UNARY)?)));
        } else if self.take("-") {
            return Some(negative(self.expression(UNARY)?));
        } else if self.take("(") {
            let inner = self.expression(0)?;
            return self.take(")").then_some(inner);
        } else if let Some(quote) = ["\"", "'"].into_iter().find(|quote| self.take(quote)) {
            let (text, rest) = self.rest.split_once(quote)?;
            self.rest = rest;
            return (!text.contains('\\')).then(|| Expression::Constant(text.into()));
        }
        let word = self.word();
        if let Some(name) = word.strip_prefix("ctx.").unwrap_or(word).strip_prefix("bb.") {
            return (self.find_key)(name).filter(|_| !name.contains('.')).map(Expression::Key);
        }
        Some(Expression::Constant(match word {
            "nil" => Value::Nil,
            "true" => true.into(),
            "false" => false.into(),
            _ if word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') => {
                word.parse::<f64>().ok().filter(|&number| number < EXACT as f64)?.into()
            }
            _ => return None,
        }))
    }

    /// Passes over a keyword or a sign, if it comes next.
    fn take(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(token) else { return false };
        let is_whole = !(token.ends_with(is_in_word) && rest.starts_with(is_in_word));
        if is_whole {
            self.rest = rest;
        }
        is_whole
    }

    /// Reads a number, or names with the dots between them.
    fn word(&mut self) -> &'a str {
        let text = self.rest.trim_start();
        let (word, rest) = text.split_at(text.find(|next| !is_in_word(next)).unwrap_or(text.len()));
        self.rest = rest;
        word
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || letter == '.'
}

fn negative(inner: Expression) -> Expression {
    match inner {
        Expression::Constant(Value::Number(number)) => Expression::Constant((-number).into()),
        _ => {
            let sides = [Expression::Constant(0.into()), inner];
            Expression::Calculate(Arithmetic::Subtract, Box::new(sides))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_simple_is_read() {
        let is_read =
            |code| read(code, |name| Some(KeyRef { index: 0, name: name.into() })).is_some();
        for code in ["bb.health < 10", "not ctx.bb.a or (bb.b ~= 'x' and -bb.c % 2 >= .5)", "true"]
        {
            assert!(is_read(code), "{code}");
        }
        for code in [
            "bb.a.b",
            "bb.a // 2",
            "bb.a << 1",
            "bb.a, 2",
            "world:ready()",
            "bb.a --1",
            "1e3",
            "bb.a 'x'",
            "notable",
        ] {
            assert!(!is_read(code), "{code}");
        }
    }
}
