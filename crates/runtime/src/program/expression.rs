//! A condition that is simple enough to be worked out without Lua, such as `bb.health < 10`.
//!
//! It gives either the answer that Lua would give, or none. Whatever would be an error in Lua, or is not plain to see, has
//! no answer here, and Lua is then asked. So errors are always Lua's own.

use super::key_ref::KeyRef;
use crate::Value;
use crate::value::EXACT;

#[derive(Debug)]
pub(crate) enum Expression {
    Constant(Value),
    Key(KeyRef),
    Not(Box<Self>),
    And(Box<[Self; 2]>),
    Or(Box<[Self; 2]>),
    Compare(Comparison, Box<[Self; 2]>),
    Calculate(Arithmetic, Box<[Self; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// The value of a part of an expression.
#[derive(Clone, Copy, PartialEq)]
enum Term<'a> {
    Nil,
    Bool(bool),
    Number(f64),
    Text(&'a str),
    /// A list, a map, a vector or a large entity, of which only its being there is used.
    Other,
}

impl<'a> Term<'a> {
    #[inline(always)]
    fn of(value: &'a Value) -> Self {
        match value {
            Value::Nil => Self::Nil,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => Self::Number(*number),
            Value::Text(text) => Self::Text(text),
            Value::List(_) | Value::Map(_) => Self::Other,
        }
    }

    fn is_truthy(self) -> bool {
        !matches!(self, Self::Nil | Self::Bool(false))
    }
}

impl Expression {
    /// Says whether it holds, unless Lua has to be asked. `read` is called for just the keys that Lua would read, in order.
    #[inline]
    pub fn holds<'a>(&'a self, read: &mut impl FnMut(&'a KeyRef) -> &'a Value) -> Option<bool> {
        // Most are a key against a number, which needs none of the general machinery.
        if let Self::Compare(comparison, sides) = self
            && let [Self::Key(key), Self::Constant(Value::Number(limit))] = &**sides
        {
            return match read(key) {
                Value::Number(number) => Some(comparison.of_numbers(*number, *limit)),
                other => comparison.of(Term::of(other), Term::Number(*limit)),
            };
        }
        self.term(read).map(Term::is_truthy)
    }

    #[inline(always)]
    fn term<'a>(&'a self, read: &mut impl FnMut(&'a KeyRef) -> &'a Value) -> Option<Term<'a>> {
        match self {
            Self::Constant(value) => Some(Term::of(value)),
            Self::Key(key) => Some(Term::of(read(key))),
            _ => self.combine(read),
        }
    }

    fn combine<'a>(&'a self, read: &mut impl FnMut(&'a KeyRef) -> &'a Value) -> Option<Term<'a>> {
        match self {
            Self::Constant(_) | Self::Key(_) => self.term(read),
            Self::Not(inner) => Some(Term::Bool(!inner.term(read)?.is_truthy())),
            Self::And(sides) | Self::Or(sides) => {
                let first = sides[0].term(read)?;
                let is_settled = first.is_truthy() == matches!(self, Self::Or(_));
                if is_settled { Some(first) } else { sides[1].term(read) }
            }
            Self::Compare(comparison, sides) => {
                comparison.of(sides[0].term(read)?, sides[1].term(read)?).map(Term::Bool)
            }
            Self::Calculate(arithmetic, sides) => {
                match (sides[0].term(read)?, sides[1].term(read)?) {
                    (Term::Number(a), Term::Number(b)) => arithmetic.of(a, b).map(Term::Number),
                    _ => None,
                }
            }
        }
    }
}

impl Comparison {
    #[inline(always)]
    fn of_numbers(self, a: f64, b: f64) -> bool {
        match self {
            Self::Less => a < b,
            Self::AtMost => a <= b,
            Self::Greater => a > b,
            Self::AtLeast => a >= b,
            Self::Equal => a == b,
            Self::Unequal => a != b,
        }
    }

    fn of(self, a: Term<'_>, b: Term<'_>) -> Option<bool> {
        let is_equal = match (a, b) {
            (Term::Number(a), Term::Number(b)) => return Some(self.of_numbers(a, b)),
            // Lua tells tables apart by which they are, and has a large entity as a number.
            (Term::Other, Term::Other | Term::Number(_)) | (Term::Number(_), Term::Other) => {
                return None;
            }
            _ => a == b,
        };
        match self {
            Self::Equal => Some(is_equal),
            Self::Unequal => Some(!is_equal),
            _ => None,
        }
    }
}

impl Arithmetic {
    /// Lua's integers and floats agree up to 2^53, so beyond that there is no answer.
    fn of(self, a: f64, b: f64) -> Option<f64> {
        let result = match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => {
                let rest = a % b;
                if rest != 0.0 && (rest < 0.0) != (b < 0.0) { rest + b } else { rest }
            }
        };
        (result.abs() < EXACT as f64).then_some(result)
    }
}
