//! Lua expressions that know their type, and convert as BehaviorTree.CPP's scripts do.
//!
//! Every name and text is written out afresh, so nothing in a script reaches Lua as code.

use super::facts::{spelt, type_of_number};
use crate::exchange::leaves::Type;
use crate::text::lua_text::{index, quoted};

/// Scripts take two numbers to be equal if they are this close.
const EPSILON: &str = "2^-23";

/// How tightly an expression holds together in Lua, from the loosest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Or,
    And,
    Comparison,
    /// Lua orders these unlike the source, so they always get brackets among themselves.
    BitsOrJoin,
    Sum,
    Product,
    Unary,
    Atom,
}

#[derive(Clone)]
pub struct Lua {
    pub code: String,
    pub ty: Type,
    binding: Binding,
    /// If it is a constant, its text. A boolean's is `true` or `false`.
    constant: Option<String>,
    /// Whether it reads a key, and so may be nil.
    is_key: bool,
}

/// Gives the Lua for one of the tree's keys.
pub fn bb(key: &str) -> String {
    format!("bb{}", index(key))
}

impl Lua {
    fn new(ty: Type, binding: Binding, code: String) -> Self {
        Self { code, ty, binding, constant: None, is_key: false }
    }

    /// `code` must need no brackets around it, like a call.
    pub fn atom(ty: Type, code: String) -> Self {
        Self::new(ty, Binding::Atom, code)
    }

    pub fn key(name: &str, ty: Type) -> Self {
        Self { is_key: true, ..Self::atom(ty, bb(name)) }
    }

    pub fn number(value: f64) -> Self {
        let binding = if value < 0.0 { Binding::Unary } else { Binding::Atom };
        Self::new(type_of_number(value), binding, value.to_string())
    }

    pub fn bool(flag: bool) -> Self {
        Self { constant: Some(flag.to_string()), ..Self::atom(Type::Bool, flag.to_string()) }
    }

    pub fn text(text: &str) -> Self {
        Self { constant: Some(text.to_owned()), ..Self::atom(Type::Text, quoted(text)) }
    }

    fn at_least(&self, binding: Binding) -> String {
        if self.binding < binding { format!("({})", self.code) } else { self.code.clone() }
    }

    /// Gives the number that it spells, if it is such a constant.
    fn spelt_number(&self) -> Option<f64> {
        Some(spelt(self.constant.as_ref()?)?.1)
    }

    /// Gives whether it is true. In the source, 0 and empty text are false.
    pub fn truth(self) -> Self {
        let own = &self.code;
        let (binding, code) = match self.ty {
            Type::Bool => return self,
            _ if let Some(value) = self.spelt_number() => return Self::bool(value != 0.0),
            Type::Text => {
                (Binding::And, format!("({own} or \"\") ~= \"\" and tonumber({own}) ~= 0"))
            }
            Type::Whole | Type::Real if !self.is_key => {
                (Binding::Comparison, format!("{} ~= 0", self.at_least(Binding::BitsOrJoin)))
            }
            _ => (Binding::Comparison, format!("({own} or 0) ~= 0")),
        };
        Self::new(Type::Bool, binding, code)
    }

    /// Gives it as a number. Text that does not begin with one faults, where the source would throw.
    pub fn numeric(self) -> Self {
        match self.ty {
            _ if let Some(value) = self.spelt_number() => Self::number(value),
            Type::Bool => {
                let code = format!("{} and 1 or 0", self.at_least(Binding::And));
                Self::new(Type::Whole, Binding::Or, code)
            }
            Type::Text => {
                let own = &self.code;
                let words = "({ [\"true\"] = 1, [\"false\"] = 0 })";
                let start = format!("tonumber(string.match({own}, \"^-?%d*%.?%d*\"))");
                let code = format!(
                    "assert(tonumber({own}) or {words}[{own}] or {start}, \"not a number\")"
                );
                Self::atom(Type::Real, format!("({code})"))
            }
            _ => self,
        }
    }

    pub fn negated(self) -> Self {
        let code = format!("not {}", self.truth().at_least(Binding::Unary));
        Self::new(Type::Bool, Binding::Unary, code)
    }

    pub fn and(self, other: Self) -> Self {
        let [left, right] = [self, other].map(|side| side.truth().at_least(Binding::And));
        Self::new(Type::Bool, Binding::And, format!("{left} and {right}"))
    }

    pub fn or(self, other: Self) -> Self {
        let code = format!("{} or {}", self.truth().code, other.truth().code);
        Self::new(Type::Bool, Binding::Or, code)
    }

    /// Gives its negative. Brackets keep two minuses from starting a comment.
    pub fn minus(self) -> Self {
        let number = self.numeric();
        let code = format!("-{}", number.at_least(Binding::Atom));
        Self::new(number.ty.min(Type::Real), Binding::Unary, code)
    }

    /// Gives it with its bits flipped, after dropping any fraction.
    pub fn complement(self) -> Self {
        let number = self.numeric();
        let whole = match number.ty {
            Type::Whole => number.at_least(Binding::Atom),
            _ => format!("math.modf({})", number.code),
        };
        Self::new(Type::Whole, Binding::Unary, format!("~{whole}"))
    }

    pub fn joined(self, other: Self) -> Self {
        let [left, right] = [self, other].map(|side| match side.ty {
            Type::Bool => side.numeric().at_least(Binding::Sum),
            _ => side.at_least(Binding::Sum),
        });
        Self::new(Type::Text, Binding::BitsOrJoin, format!("{left} .. {right}"))
    }

    /// `symbol` is one of `+ - * / & | ^`.
    pub fn calculated(self, symbol: &str, other: Self) -> Self {
        let [left, right] = [self, other].map(Self::numeric);
        let widest = left.ty.max(right.ty).min(Type::Real);
        let (ty, binding, tighter) = match symbol {
            "+" | "-" => (widest, Binding::Sum, Binding::Product),
            "*" => (widest, Binding::Product, Binding::Unary),
            "/" => (Type::Real, Binding::Product, Binding::Unary),
            _ => (Type::Whole, Binding::BitsOrJoin, Binding::Sum),
        };
        let left = left.at_least(if binding == Binding::BitsOrJoin { tighter } else { binding });
        let code = format!("{left} {} {}", symbol.replace('^', "~"), right.at_least(tighter));
        Self::new(ty, binding, code)
    }

    /// Whether [`compared`](Self::compared) gives Lua that faults if either side is nil.
    pub fn comparing_needs_values(&self, symbol: &str, other: &Self) -> bool {
        let low = self.ty.min(other.ty);
        let high = self.ty.max(other.ty);
        let is_converted = |side: &Self| side.ty == Type::Text && side.constant.is_none();
        !matches!(symbol, "==" | "!=")
            || [low, high].contains(&Type::Real)
            || (low < Type::Text && (is_converted(self) || is_converted(other)))
    }

    /// Compares two texts as texts, and anything else as numbers.
    pub fn compared(self, symbol: &str, other: Self) -> Self {
        let is_equality = matches!(symbol, "==" | "!=");
        let is_in = |types: [Type; 2]| types.contains(&self.ty) && types.contains(&other.ty);
        let sides = if is_in([Type::Text, Type::Unknown]) {
            // A key that only the user's own code sets may hold 5 where the script has '5'.
            let spells = is_equality && self.spelt_number().or(other.spelt_number()).is_some();
            [self, other].map(|side| match side.ty {
                Type::Unknown if spells => {
                    Self::atom(Type::Text, format!("tostring({})", side.code))
                }
                _ => side,
            })
        } else if is_equality && is_in([Type::Bool, Type::Unknown]) {
            if let Some(flag) = other.spelt_number() {
                return if (symbol == "==") == (flag != 0.0) {
                    self.truth()
                } else {
                    self.negated()
                };
            }
            [self, other].map(Self::truth)
        } else {
            [self, other].map(Self::numeric)
        };
        let is_rounded = is_equality && sides.iter().any(|side| side.ty == Type::Real);
        let [left, right] = sides;
        let code = if is_rounded {
            let test = if symbol == "==" { "<=" } else { ">" };
            format!("math.abs({}) {test} {EPSILON}", left.calculated("-", right).code)
        } else {
            let [left, right] = [left, right].map(|side| side.at_least(Binding::BitsOrJoin));
            format!("{left} {} {right}", symbol.replace('!', "~"))
        };
        Self::new(Type::Bool, Binding::Comparison, code)
    }

    /// Gives one of two values, by whether this is true.
    pub fn choosing(self, then: Self, otherwise: Self) -> Self {
        let test = self.truth().at_least(Binding::And);
        let are_numbers = then.ty != otherwise.ty && then.ty.max(otherwise.ty) <= Type::Real;
        let [then, otherwise] =
            [then, otherwise].map(|side| if are_numbers { side.numeric() } else { side });
        let ty = if then.ty == otherwise.ty || are_numbers {
            then.ty.max(otherwise.ty)
        } else {
            Type::Unknown
        };
        if matches!(then.ty, Type::Bool | Type::Unknown) {
            // `and … or` would pass over a false value.
            let code = format!("({test} and {{ {} }} or {{ {} }})[1]", then.code, otherwise.code);
            return Self::atom(ty, code);
        }
        let code = format!("{test} and {} or {}", then.at_least(Binding::And), otherwise.code);
        Self::new(ty, Binding::Or, code)
    }
}
