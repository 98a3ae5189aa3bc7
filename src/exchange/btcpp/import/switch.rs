//! `Switch2` to `Switch6`, which compare their variable with each case as text, and then as numbers.
//!
//! Our `Switch` compares values as they are. Where that could differ, both sides are first brought into one form, in
//! which all that spells a number is that number.

use tickwright_runtime::{Literal, Node};

use super::Translator;
use super::counts::on_every_tick;
use super::facts::{Clue, Holding, spelt};
use super::lua::bb;
use super::scripts::is_shouted;
use super::skipping::Skip;
use crate::exchange::btcpp::groups::KeyId;
use crate::exchange::btcpp::xml::Element;
use crate::exchange::leaves::Type;
use crate::exchange::nodes::{Building, childless, inferred, parent};

enum Side<'a> {
    Key(KeyId),
    Number(f64),
    /// It spells no number.
    Text(&'a str),
    Missing,
}

impl Translator<'_> {
    pub(super) fn switch(&mut self, element: &Element, skip: &Skip) -> Option<Node> {
        element.get("variable")?;
        let variable = self.side(element, "variable");
        let cases: Vec<_> = (1..element.children.len())
            .map(|case| self.side(element, &format!("case_{case}")))
            .collect();
        if !cases.iter().all(|case| matches!(case, Side::Number(_) | Side::Missing)) {
            self.note_read_as_text(&variable);
        }
        let mut steps = Vec::new();
        let holding = match &variable {
            Side::Key(key) => self.known.holding(key),
            _ => Holding::Mixed,
        };
        let is_plain = cases.iter().all(|case| match case {
            Side::Key(_) => false,
            Side::Number(_) => {
                holding.ty() == Type::Whole || holding == Holding::Plain(Type::Unknown)
            }
            Side::Text(_) => matches!(holding, Holding::Plain(Type::Text | Type::Unknown)),
            Side::Missing => true,
        });
        let key = match &variable {
            Side::Key(key) if is_plain => key.name.clone(),
            // A variable that is not set must not match a case that is not.
            Side::Key(key) => {
                let lua = format!("{} or false", self.in_one_form(key));
                self.worked_out("variable", &lua, &mut steps)
            }
            constant => {
                let key = self.make_up("variable");
                let value = self.case(constant, holding, element, &mut steps);
                steps.push(childless("Set").with("key", &*key).with_some("value", value));
                key
            }
        };
        let mut children = Vec::new();
        for (place, child) in element.children.iter().enumerate() {
            let node = self.never_reset(child, skip);
            let case = cases.get(place).map(|case| self.case(case, holding, element, &mut steps));
            children.push(match case {
                Some(Some(case)) => node.with("case", case),
                Some(None) => node.with("disabled", Literal::Bool(true)).noted("It has no case."),
                None => node,
            });
        }
        Some(on_every_tick(steps, parent("Switch", children).with("key", &*key)))
    }

    fn side<'e>(&mut self, element: &'e Element, port: &str) -> Side<'e> {
        if let Some(key) = self.key_in_port(element, port) {
            self.learnt.types.note(&key, Clue::Switched);
            if matches!(self.known.holding(&key), Holding::Converted(_))
                && self.known.types.has(&key, Clue::Spelt(Type::Bool))
            {
                let why = format!(
                    "this Switch now takes `true` and `false` in `{}` for 1 and 0; there, they may stay text",
                    key.name
                );
                self.draft.warn(&element.place, why);
            }
            return Side::Key(key);
        }
        let Some(written) = element.get(port) else { return Side::Missing };
        match spelt(written) {
            Some((ty, value)) if ty.is_number() => Side::Number(value),
            _ => Side::Text(written),
        }
    }

    fn note_read_as_text(&mut self, side: &Side<'_>) {
        if let Side::Key(key) = side {
            self.learnt.types.note(key, Clue::ReadAsText);
        }
    }

    /// `holding` is that of the variable.
    fn case(
        &mut self,
        case: &Side<'_>,
        holding: Holding,
        element: &Element,
        steps: &mut Vec<Node>,
    ) -> Option<Literal> {
        self.note_read_as_text(case);
        Some(match case {
            Side::Missing => return None,
            Side::Number(value) => Literal::Number(*value),
            Side::Key(key) => Literal::key(&self.worked_out("case", &self.in_one_form(key), steps)),
            Side::Text(text) => {
                if is_shouted(text) && holding.ty() != Type::Text {
                    let why = format!(
                        "the case `{text}` is taken for text; if it is an enum from C++, write its number"
                    );
                    self.draft.warn(&element.place, why);
                }
                if matches!(holding, Holding::Converted(_)) && spelt(text).is_some() {
                    let why = format!(
                        "the case `{text}` never matches now, as its key is no longer text"
                    );
                    self.draft.warn(&element.place, why);
                }
                if holding == Holding::Plain(Type::Unknown) {
                    inferred(text)
                } else {
                    (*text).into()
                }
            }
        })
    }

    /// Gives the Lua that reads a key as a number if it is one or spells one. It gives nil for a key that is not set.
    fn in_one_form(&self, key: &KeyId) -> String {
        let value = bb(&key.name);
        match self.known.holding(key).ty() {
            Type::Whole => value,
            Type::Bool => format!("({{ [true] = 1, [false] = 0 }})[{value}]"),
            // There, a number is compared by its first six decimals.
            Type::Real => format!("{value} and tonumber((\"%f\"):format({value}))"),
            Type::Text | Type::Unknown => format!("{value} and tonumber({value}) or {value}"),
        }
    }
}
