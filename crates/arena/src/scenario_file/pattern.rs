//! How a scenario names a call: `step 1`, and as the key of an answer, `step 1 @ 3..5 #2`.

use std::fmt;
use std::ops::RangeInclusive;

use tickwright_runtime::rerun::{Call, CallRole, Question};
use tickwright_runtime::{Literal, Value};
use tickwright_world::data::spelt;

/// A call's name and its first arguments. It covers any call that begins so.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pattern(pub Question);

impl Pattern {
    /// The name that covers every command.
    pub const ANY: &str = "*";

    /// Reads `walk_to vec(1, 2) 7`, or `walk_to(vec(1, 2), 7)`. A bare word is a text.
    pub fn parse(written: &str) -> Result<Self, String> {
        let written = written.trim();
        let (name, rest) =
            written.split_at(written.find([' ', '\t', '(']).unwrap_or(written.len()));
        let rest = rest.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(rest);
        let args = words(rest).into_iter().map(argument).collect::<Result<_, _>>()?;
        Ok(Self(Question { name: name.into(), args }))
    }

    pub fn covers(&self, call: &Call) -> bool {
        let Question { name, args } = &self.0;
        if &**name == Self::ANY {
            return call.role == CallRole::Orders;
        }
        let given = |place| call.what.args.get(place).unwrap_or(&Value::Nil);
        matches!(call.role, CallRole::Asks | CallRole::Orders)
            && call.what.name == *name
            && args.iter().enumerate().all(|(place, wanted)| is_close(wanted, given(place)))
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.name)?;
        self.0.args.iter().try_for_each(|arg| write!(f, " {}", spelt(arg)))
    }
}

/// Whether two values are equal, but for the last digits of their numbers, which sums spoil.
pub(crate) fn is_close(wanted: &Value, found: &Value) -> bool {
    let are_close = |a: &f64, b: &f64| (a - b).abs() <= 1e-9 * a.abs().max(b.abs()).min(1e6);
    match (wanted, found) {
        (Value::Number(a), Value::Number(b)) => are_close(a, b),
        _ if let Some((a, b)) = wanted.as_vector().zip(found.as_vector()) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_close(a, b))
        }
        _ => wanted == found,
    }
}

/// Splits at the spaces and commas that are in no quotes or brackets.
fn words(text: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let mut is_quoted = false;
    let mut is_escaped = false;
    let is_gap = |c: char| {
        match c {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = is_quoted,
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => return depth == 0 && (c == ',' || c.is_whitespace()),
        }
        false
    };
    text.split(is_gap).filter(|word| !word.is_empty()).collect()
}

fn argument(word: &str) -> Result<Value, String> {
    match Literal::parse(word).ok().and_then(|literal| literal.to_value()) {
        Some(value) => Ok(value),
        None if word == "nil" => Ok(Value::Nil),
        None if !word.contains(['"', '(', ')', '[', ']', '{', '}']) => {
            Ok(word.trim_matches('\'').into())
        }
        None => Err(format!(
            "`{word}` is no value; write a number, a text, a list, a map or `vec(1, 2)`"
        )),
    }
}

/// What an answer is to, and when.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Key {
    pub pattern: Pattern,
    /// The ticks in which it holds. With none, it holds in every tick.
    pub ticks: Option<RangeInclusive<u16>>,
    /// It holds from this asking on, counted from 1 in each tick.
    pub from_asking: usize,
}

impl Key {
    pub fn parse(written: &str) -> Result<Self, String> {
        let (rest, asking) = suffix(written, '#');
        let (rest, ticks) = suffix(rest, '@');
        let from_asking = match asking.map(str::parse) {
            None => 1,
            Some(Ok(count @ 1..)) => count,
            Some(_) => {
                return Err("after `#` comes which asking it is for, counted from 1".to_owned());
            }
        };
        let ticks = ticks.map(|ticks| {
            range(ticks)
                .ok_or("after `@` comes a tick, counted from 1, or a range such as `3..5` or `3..`")
        });
        Ok(Self { pattern: Pattern::parse(rest)?, ticks: ticks.transpose()?, from_asking })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.pattern)?;
        match self.ticks.clone().map(RangeInclusive::into_inner) {
            None => {}
            Some((first, u16::MAX)) => write!(f, " @ {first}..")?,
            Some((first, last)) if first == last => write!(f, " @ {first}")?,
            Some((first, last)) => write!(f, " @ {first}..{last}")?,
        }
        if self.from_asking > 1 { write!(f, " #{}", self.from_asking) } else { Ok(()) }
    }
}

/// Splits off what follows the last of a sign, unless that sign is within an argument.
fn suffix(text: &str, sign: char) -> (&str, Option<&str>) {
    match text.rsplit_once(sign) {
        Some((rest, after)) if !after.contains(['"', ')', ']', '}']) => (rest, Some(after.trim())),
        _ => (text, None),
    }
}

fn range(written: &str) -> Option<RangeInclusive<u16>> {
    let (first, last) = written.split_once("..").unwrap_or((written, written));
    let first = first.trim().parse().ok().filter(|&first| first >= 1)?;
    let last = match last.trim().trim_start_matches('=') {
        "" => u16::MAX,
        last => last.parse().ok()?,
    };
    (first <= last).then_some(first..=last)
}
