//! The built-in nodes that take a count or a time.
//!
//! There, -1 and 0 have meanings of their own. A constant is converted here. A key is converted on every tick, into a
//! key of our own, unless it is known to stay above 0.

use tickwright_runtime::{Literal, Node};

use super::Translator;
use super::conditions::Conditions;
use super::facts::{Clue, Holding, spelt};
use super::lua::{Lua, bb};
use super::skipping::{Skip, skips_after_once};
use crate::exchange::btcpp::groups::KeyId;
use crate::exchange::btcpp::script;
use crate::exchange::btcpp::vocabulary::key_in;
use crate::exchange::btcpp::xml::Element;
use crate::exchange::leaves::Type;
use crate::exchange::nodes::{Building, childless, condition, parent, word};

/// The largest count or time that a node takes, which stands for "for ever".
const ENDLESS: f64 = 1e9;

enum Amount {
    Constant(f64),
    /// With the Lua that reads it as a whole number.
    Key(KeyId, String),
}

impl Translator<'_> {
    fn amount(&mut self, element: &Element, port: &str) -> Option<Amount> {
        let Some(key) = self.key_in_port(element, port) else {
            let (_, value) = spelt(element.get(port)?.trim()).filter(|(ty, _)| ty.is_number())?;
            return Some(Amount::Constant(value.trunc()));
        };
        self.learnt.types.note(&key, Clue::Given(Type::Whole));
        self.need(&key, Type::Whole, &element.place);
        let lua = match self.known.holding(&key) {
            Holding::Mixed => format!("math.modf(tonumber({}))", bb(&key.name)),
            holding if holding.ty() == Type::Real => format!("math.modf({})", bb(&key.name)),
            _ => return Some(Amount::Key(key.clone(), bb(&key.name))),
        };
        Some(Amount::Key(key, format!("({lua})")))
    }

    /// Gives a new key, and adds the node that fills it to `steps`.
    pub(super) fn worked_out(&mut self, purpose: &str, lua: &str, steps: &mut Vec<Node>) -> String {
        let key = self.make_up(purpose);
        steps.push(childless("Set").with("key", &*key).with("lua", lua));
        key
    }

    pub(super) fn repeat(&mut self, element: &Element, skip: &Skip) -> Option<Node> {
        // A skipped child must end the loop.
        let (kind, port, within) = match element.id() {
            "Repeat" => ("Repeat", "num_cycles", Skip::FAILS),
            _ => ("Retry", "num_attempts", Skip::SUCCEEDS),
        };
        let mut steps = Vec::new();
        let times = match self.amount(element, port)? {
            Amount::Constant(-1.0) => None,
            Amount::Constant(times) => Some(Literal::Number(times.clamp(0.0, ENDLESS))),
            Amount::Key(key, lua) => {
                if self.may_change_within(&element.children[0], &key) {
                    let why = format!(
                        "if `{}` changes while this loop runs, the new count now holds from the next tick, and halts a child that is over it",
                        key.name
                    );
                    self.draft.warn(&element.place, why);
                }
                let name = if self.known.is_positive(&key) && lua == bb(&key.name) {
                    key.name
                } else {
                    let rounds = format!("{lua} == -1 and {ENDLESS} or math.max({lua}, 0)");
                    self.worked_out("rounds", &rounds, &mut steps)
                };
                Some(Literal::key(&name))
            }
        };
        self.warn_of_version_3(element);
        Some(self.gathering(element, (within, 1), skip, |this, within| {
            let node = parent(kind, this.nodes(&element.children, within));
            on_every_tick(steps, node.with_some("times", times))
        }))
    }

    /// Whether a key may be written while an element runs: by that one, by one below it, or by one that runs beside it.
    fn may_change_within(&self, element: &Element, key: &KeyId) -> bool {
        let entries = &self.known.entries;
        let is_the_key =
            |name: &str| entries.group_of(&self.resolve(self.tree, name)) == entries.group_of(key);
        let mentions = |element: &Element| {
            element.attributes.iter().any(|(port, value)| {
                key_in(port, value).into_iter().chain(script::names_in(value)).any(is_the_key)
            })
        };
        let mut all = [element].into_iter().chain(element.descendants());
        entries.has(key, super::facts::Use::Changed)
            && (self.outline.has_halts
                || all.any(|element| mentions(element) || self.outline.callee(element).is_some()))
    }

    /// Translates `Timeout`, `Delay` and `Sleep`. A timeout of 0 is none, and a delay of 0 still takes a tick.
    pub(super) fn timer(&mut self, element: &Element, skip: &Skip) -> Option<Node> {
        let (kind, port) = match element.id() {
            "Sleep" => ("Wait", "msec"),
            "Delay" => ("Delay", "delay_msec"),
            _ => ("Timeout", "msec"),
        };
        let mut steps = Vec::new();
        let seconds = match self.amount(element, port)? {
            Amount::Constant(..=0.0) if kind == "Timeout" => {
                return Some(parent("Sequence", self.nodes(&element.children, skip)));
            }
            Amount::Constant(milliseconds) => {
                let least = if kind == "Delay" { 1.0 } else { 0.0 };
                Literal::Number((milliseconds.max(least) / 1000.0).min(ENDLESS))
            }
            Amount::Key(key, lua) => {
                let seconds = match kind {
                    _ if self.known.is_positive(&key) => format!("{lua} / 1000"),
                    "Timeout" => format!("{lua} > 0 and {lua} / 1000 or {ENDLESS}"),
                    "Delay" => format!("math.max({lua}, 1) / 1000"),
                    _ => format!("{lua} / 1000"),
                };
                Literal::key(&self.worked_out("seconds", &seconds, &mut steps))
            }
        };
        let node = parent(kind, self.nodes(&element.children, skip)).with("seconds", seconds);
        // The timer is set once, as the node starts.
        Some(if steps.is_empty() {
            node
        } else {
            parent("Sequence", steps.into_iter().chain([node]))
        })
    }

    /// Reads how many of a parallel's children are meant: -1 is all of them, and -2 all but one.
    fn threshold(
        &mut self,
        element: &Element,
        port: &str,
        steps: &mut Vec<Node>,
    ) -> Option<Literal> {
        let above = element.children.len() as f64 + 1.0;
        Some(match self.amount(element, port)? {
            Amount::Constant(count) if count < 0.0 => Literal::Number((above + count).max(0.0)),
            Amount::Constant(count) => Literal::Number(count),
            Amount::Key(_, lua) => {
                let count = format!("{lua} < 0 and math.max({above} + {lua}, 0) or {lua}");
                Literal::key(&self.worked_out("count", &count, steps))
            }
        })
    }

    fn parallel_children(&mut self, element: &Element) -> Vec<Node> {
        let difference = "there, a Parallel asks it again on every tick";
        element.children.iter().map(|child| self.unskippable(child, difference)).collect()
    }

    pub(super) fn parallel(&mut self, element: &Element) -> Option<Node> {
        let all = element.children.len() as f64;
        let mut steps = Vec::new();
        let mut count = |ports: &[&str], default: f64| match ports
            .iter()
            .find(|port| element.get(port).is_some())
        {
            Some(port) => self.threshold(element, port, &mut steps),
            None => Some(Literal::Number(default)),
        };
        let success = count(&["success_count", "success_threshold", "threshold"], all)?;
        // The oldest had one threshold, and failed once that was out of reach.
        let usual_failures = if element.get("threshold").is_some() { all } else { 1.0 };
        let failure = count(&["failure_count", "failure_threshold"], usual_failures)?;
        let is_implied = matches!(
            (&success, &failure),
            (Literal::Number(success), Literal::Number(failure)) if success + failure > all && *failure > 0.0
        );
        let is_all = success == Literal::Number(all);
        let mut node = parent("Parallel", self.parallel_children(element));
        for (field, count, is_default) in
            [("success", success, is_all), ("failure", failure, is_implied)]
        {
            node = match count {
                _ if is_default => node,
                Literal::Number(1.0) => node.with(field, word("Any")),
                Literal::Number(count) if !(1.0..=all).contains(&count) => {
                    let nearest = count.clamp(1.0, all.max(1.0));
                    let why = format!(
                        "a Parallel of {all} cannot wait for {count}, and now waits for {nearest}"
                    );
                    let node = node.with(field, Literal::call("Count", [Literal::Number(nearest)]));
                    self.draft.flag(node, &element.place, why)
                }
                count => node.with(field, Literal::call("Count", [count])),
            };
        }
        if !steps.is_empty() {
            let why = "a Parallel now faults if a key makes its count 0, and may end a tick sooner if that key changes while it runs";
            self.draft.warn_once(&element.place, why);
        }
        Some(on_every_tick(steps, node))
    }

    /// It runs every child to its end, and fails if enough of them failed.
    pub(super) fn parallel_all(&mut self, element: &Element) -> Option<Node> {
        let mut steps = Vec::new();
        let most = match element.get("max_failures") {
            Some(_) => self.threshold(element, "max_failures", &mut steps)?,
            None => Literal::Number(1.0),
        };
        let most = most.as_key().map_or(most.to_string(), bb);
        let counter = self.make_up("failures");
        let failures = bb(&counter);
        let counted = self.parallel_children(element).into_iter().map(|child| {
            let count = crate::exchange::nodes::action(&format!("{failures} = {failures} + 1"));
            parent("Fallback", [child, count])
        });
        let stages = [
            childless("Set").with("key", &*counter).with("value", Literal::Number(0.0)),
            parent("Parallel", counted),
            condition(&format!("{failures} < {most}")),
        ];
        Some(on_every_tick(steps, parent("Sequence", stages)))
    }

    pub(super) fn run_once(&mut self, element: &Element, skip: &Skip) -> Option<Node> {
        spelt(element.get("then_skip").unwrap_or("true").trim())?;
        let succeeded = bb(&self.make_up("succeeded"));
        let is = |value: &str| Some(Lua::atom(Type::Bool, format!("({succeeded} {value})")));
        let mut conditions = Conditions {
            on_success: vec![format!("{succeeded} = true")],
            on_failure: vec![format!("{succeeded} = false")],
            ..Conditions::default()
        };
        if skips_after_once(element) {
            conditions.skips_if = is("~= nil");
        } else {
            conditions.succeeds_if = is("== true");
            conditions.fails_if = is("== false");
        }
        let child = &element.children[0];
        let may_skip = self.outline.may_be_skipped(child);
        Some(self.conditioned(conditions, may_skip, skip, |this, skip| this.node(child, skip)))
    }
}

/// Has `steps` run before a node on each of its ticks.
pub fn on_every_tick(steps: Vec<Node>, node: Node) -> Node {
    if steps.is_empty() {
        node
    } else {
        parent("ReactiveSequence", steps.into_iter().chain([node]))
    }
}
