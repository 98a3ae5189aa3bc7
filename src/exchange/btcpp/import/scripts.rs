//! Translates scripts to Lua, and notes what they show about their keys.

use std::collections::BTreeSet;

use super::Translator;
use super::facts::{Clue, Holding, Use, type_of_number};
use super::lua::{Lua, bb};
use crate::exchange::btcpp::groups::KeyId;
use crate::exchange::btcpp::script::{self, Expression, Statement};
use crate::exchange::btcpp::xml::Element;
use crate::exchange::leaves::Type;
use crate::exchange::place::Place;
use crate::text::lua_text::quoted;

/// Some conversions write their operand twice, so nested ones could grow without bound.
const LONGEST: usize = 1 << 15;

/// The error says why, in words that follow "as".
type Translated<T = Lua> = Result<T, String>;

/// A script as Lua statements.
#[derive(Default)]
pub struct Block {
    pub lines: Vec<String>,
    /// The keys that it assigns.
    pub writes: BTreeSet<String>,
}

impl Translator<'_> {
    /// Translates the script in an attribute, for what it does.
    pub(super) fn block(&mut self, element: &Element, attribute: &str) -> Option<Block> {
        let written = element.script(attribute)?;
        let place = &element.place;
        let translated = script::parse(written)
            .and_then(|statements| Script { translator: self, place }.run(&statements));
        Some(match translated {
            Ok((block, _)) => block,
            Err(why) => {
                let fault = self.untranslated(written, &why, place);
                Block { lines: vec![fault.code], ..Block::default() }
            }
        })
    }

    /// Translates the script in an attribute, for whether its last statement is true.
    pub(super) fn test(&mut self, element: &Element, attribute: &str) -> Option<Lua> {
        let written = element.script(attribute)?;
        let place = &element.place;
        let translated = script::parse(written).and_then(|statements| {
            let (block, last) = Script { translator: self, place }.run(&statements)?;
            let truth = last.ok_or("it is empty")?.truth();
            if block.lines.is_empty() {
                return Ok(truth);
            }
            let body = format!("{}; return {}", block.lines.join("; "), truth.code);
            Ok(Lua::atom(Type::Bool, format!("(function() {body} end)()")))
        });
        Some(translated.unwrap_or_else(|why| self.untranslated(written, &why, place)))
    }

    /// Translates an expression that no script spelt.
    pub(super) fn expression(&mut self, expression: &Expression<'_>, place: &Place) -> Option<Lua> {
        Script { translator: self, place }.value(expression).ok()
    }

    fn untranslated(&mut self, written: &str, why: &str, place: &Place) -> Lua {
        self.draft.warn(
            place,
            format!(
                "a script cannot be translated, as {why}, and faults until you rewrite it: {written}"
            ),
        );
        let message = quoted(&format!("this script was not translated: {written}"));
        Lua::atom(Type::Bool, format!("error({message})"))
    }
}

struct Script<'s, 'a> {
    translator: &'s mut Translator<'a>,
    place: &'s Place,
}

impl Script<'_, '_> {
    /// Gives the assignments, and the value of the last statement.
    fn run(&mut self, statements: &[Statement<'_>]) -> Translated<(Block, Option<Lua>)> {
        let mut block = Block::default();
        let mut last = None;
        for statement in statements {
            let Some(target) = statement.target else {
                last = Some(self.value(&statement.value)?);
                continue;
            };
            let key = self.translator.key(target);
            self.note_assignment(&key, statement);
            let value = self.value_for(self.translator.known.holding(&key), &statement.value)?;
            block.lines.push(format!("{} = {}", bb(&key.name), value.code));
            last = Some(Lua::key(&key.name, self.translator.known.holding(&key).ty()));
            block.writes.insert(key.name);
        }
        Ok((block, last))
    }

    fn warn(&mut self, message: impl AsRef<str>) {
        self.translator.draft.warn(self.place, message);
    }

    fn note_assignment(&mut self, key: &KeyId, statement: &Statement<'_>) {
        let entries = &mut self.translator.learnt.entries;
        entries.note(key, Use::Untyped);
        entries.note(key, Use::Changed);
        if !statement.is_update {
            entries.note(key, Use::Initialised);
        }
        if !matches!(statement.value, Expression::Number { value, .. } if value > 0.0) {
            entries.note(key, Use::MayNotBePositive);
        }
        self.note_flow(key, &statement.value);
    }

    /// Notes what a key's type must allow, if it is given this value.
    fn note_flow(&mut self, key: &KeyId, value: &Expression<'_>) {
        let clue = match value {
            Expression::Key(name) => {
                let source = self.translator.key(name);
                return self.translator.learnt.types.join(key, &source);
            }
            Expression::Choice { then, otherwise, .. } => {
                self.note_flow(key, then);
                return self.note_flow(key, otherwise);
            }
            Expression::Text(text) => {
                self.translator.learnt.note_text(key, text);
                Clue::ReadAsText
            }
            Expression::Binary(left, symbol @ ("+" | "-" | "*"), right) => {
                self.note_flow(key, left);
                self.note_flow(key, right);
                if *symbol == "+" { Clue::Summed } else { Clue::Given(Type::Whole) }
            }
            Expression::Unary("-", operand) => {
                self.note_flow(key, operand);
                Clue::Given(Type::Whole)
            }
            Expression::Number { value, .. } => Clue::Given(type_of_number(*value)),
            Expression::Binary(_, "/", _) => Clue::Given(Type::Real),
            Expression::Binary(_, "..", _) => Clue::Given(Type::Text),
            Expression::Binary(_, "&" | "|" | "^", _) | Expression::Unary("~", _) => {
                Clue::Given(Type::Whole)
            }
            _ => Clue::Given(Type::Bool),
        };
        self.translator.learnt.types.note(key, clue);
    }

    /// Translates a value that is to be kept in a key, and converts it to that key's type.
    fn value_for(&mut self, holding: Holding, value: &Expression<'_>) -> Translated {
        if let Expression::Choice { test, then, otherwise } = value {
            let then = self.value_for(holding, then)?;
            let otherwise = self.value_for(holding, otherwise)?;
            return Ok(self.value(test)?.choosing(then, otherwise));
        }
        let value = self.value(value)?;
        Ok(match holding.ty() {
            Type::Bool => value.truth(),
            Type::Whole | Type::Real => value.numeric(),
            _ if value.ty == Type::Bool => value.numeric(),
            _ => value,
        })
    }

    fn value(&mut self, expression: &Expression<'_>) -> Translated {
        let lua = match expression {
            Expression::Number { value, .. } => Lua::number(*value),
            Expression::Bool(flag) => Lua::bool(*flag),
            Expression::Text(text) => Lua::text(text),
            Expression::Key(name) => self.read(name),
            Expression::Unary("!", operand) => self.value(operand)?.negated(),
            Expression::Unary(sign, operand) => {
                self.need(operand, Type::Whole);
                let operand = self.value(operand)?;
                if *sign == "-" { operand.minus() } else { operand.complement() }
            }
            Expression::Binary(left, symbol, right) => self.binary(left, symbol, right)?,
            Expression::Comparison(first, rest) => self.comparison(first, rest)?,
            Expression::Choice { test, then, otherwise } => {
                let then = self.value(then)?;
                let otherwise = self.value(otherwise)?;
                if then.ty.max(otherwise.ty) == Type::Text && then.ty != otherwise.ty {
                    self.warn(
                        "this `?` gives text or a number, which Lua does not take for each other",
                    );
                }
                self.value(test)?.choosing(then, otherwise)
            }
        };
        if lua.code.len() > LONGEST { Err("it is too long".to_owned()) } else { Ok(lua) }
    }

    fn read(&mut self, name: &str) -> Lua {
        let key = self.translator.key(name);
        let known = self.translator.known;
        let holding = known.holding(&key);
        if holding == Holding::Mixed {
            self.warn(format!(
                "`{name}` is given both numbers and text, which Lua does not take for each other; check this script"
            ));
        }
        if is_shouted(name) && !known.entries.has(&key, Use::Initialised) {
            self.warn(format!(
                "`{name}` is taken for a key; if it is an enum from C++, give that key its value as a default"
            ));
        }
        Lua::key(&key.name, holding.ty())
    }

    fn binary(
        &mut self,
        left: &Expression<'_>,
        symbol: &str,
        right: &Expression<'_>,
    ) -> Translated {
        let one = self.value(left)?;
        let other = self.value(right)?;
        match symbol {
            "&&" => return Ok(one.and(other)),
            "||" => return Ok(one.or(other)),
            "+" => self.note_meeting([(left, &one), (right, &other)]),
            ".." => {
                self.note_joined(left, &one);
                self.note_joined(right, &other);
            }
            _ => {}
        }
        let joins = symbol == ".." || (symbol == "+" && [one.ty, other.ty].contains(&Type::Text));
        for side in [left, right] {
            self.need(side, if joins { Type::Text } else { Type::Whole });
        }
        Ok(if joins { one.joined(other) } else { one.calculated(symbol, other) })
    }

    fn comparison(
        &mut self,
        first: &Expression<'_>,
        rest: &[(&str, Expression<'_>)],
    ) -> Translated {
        let mut left = first;
        let mut one = self.value(first)?;
        let mut tests = Vec::new();
        for (symbol, right) in rest {
            let other = self.value(right)?;
            self.note_meeting([(left, &one), (right, &other)]);
            if one.comparing_needs_values(symbol, &other) {
                let are_texts = one.ty.min(other.ty) == Type::Text;
                for side in [left, right] {
                    self.need(side, if are_texts { Type::Text } else { Type::Whole });
                }
            }
            tests.push(one.compared(symbol, other.clone()));
            left = right;
            one = other;
        }
        Ok(tests.into_iter().reduce(Lua::and).unwrap_or(one))
    }

    /// Two texts are added and compared as texts, even if both spell numbers.
    fn note_meeting(&mut self, sides: [(&Expression<'_>, &Lua); 2]) {
        if sides.iter().any(|(side, _)| is_surely_number(side)) {
            return;
        }
        let converted = sides.map(|(side, _)| self.read_as_text(side));
        let was_text = |side: usize| converted[side].is_some() || sides[side].1.ty == Type::Text;
        if was_text(0)
            && was_text(1)
            && let Some(name) = converted.iter().flatten().next()
        {
            self.warn(format!(
                "`{name}` is given numbers and text that spells them, and is now always a number; check this script"
            ));
        }
    }

    fn note_joined(&mut self, side: &Expression<'_>, lua: &Lua) {
        self.read_as_text(side);
        let is_exact = matches!(lua.ty, Type::Text | Type::Unknown)
            || matches!(side, Expression::Number { is_integer: true, .. });
        if !is_exact {
            self.warn(
                "`..` now writes a number as Lua does, such as 2, where BehaviorTree.CPP may write 2.000000",
            );
        }
    }

    /// Notes that an expression's keys are read as text. Gives one whose text has been made a number even so.
    fn read_as_text(&mut self, expression: &Expression<'_>) -> Option<String> {
        let mut converted = None;
        for name in keys_passed_on(expression) {
            let key = self.translator.key(name);
            self.translator.learnt.types.note(&key, Clue::ReadAsText);
            if matches!(self.translator.known.holding(&key), Holding::Converted(_)) {
                converted = Some(name.to_owned());
            }
        }
        converted
    }

    fn need(&mut self, expression: &Expression<'_>, wanted: Type) {
        match expression {
            Expression::Key(name) => {
                let key = self.translator.key(name);
                self.translator.need(&key, wanted, self.place);
            }
            Expression::Choice { then, otherwise, .. } => {
                self.need(then, wanted);
                self.need(otherwise, wanted);
            }
            _ => {}
        }
    }
}

/// Gives the keys whose text may be all or part of an expression's value.
fn keys_passed_on<'e>(expression: &Expression<'e>) -> Vec<&'e str> {
    match expression {
        Expression::Key(name) => vec![name],
        Expression::Choice { then: one, otherwise: other, .. }
        | Expression::Binary(one, "+", other) => {
            [keys_passed_on(one), keys_passed_on(other)].concat()
        }
        _ => Vec::new(),
    }
}

/// Whether it cannot be text, whatever its keys hold.
fn is_surely_number(expression: &Expression<'_>) -> bool {
    match expression {
        Expression::Key(_) | Expression::Text(_) | Expression::Binary(_, "..", _) => false,
        Expression::Binary(left, "+", right) => is_surely_number(left) || is_surely_number(right),
        Expression::Choice { then, otherwise, .. } => {
            is_surely_number(then) && is_surely_number(otherwise)
        }
        _ => true,
    }
}

/// Whether it is written like an enum's value: `RED`, `STATE_IDLE`.
pub fn is_shouted(name: &str) -> bool {
    name.len() > 1 && name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase)
}
