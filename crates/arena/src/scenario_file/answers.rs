//! A scenario's answers, checked against what its world offers.

use std::collections::BTreeMap;

use serde::Deserialize;
use tickwright_runtime::rerun::{Act, Given, Question};
use tickwright_runtime::{CallKind, Diagnostic, LeafKind, Manifest, Signature, Value, suggest};
use tickwright_world::data::{File, Listed, Plain};

use super::{Key, Pattern, Scenario};

/// What one of the game's leaves does besides giving its answer.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Effects {
    set: Listed<Plain>,
    remember: Listed<Plain>,
    emit: Listed<Plain>,
    emit_group: Listed<Plain>,
    call: Vec<String>,
    /// How many numbers it takes from the agent's luck.
    draws: u32,
}

impl Effects {
    fn acts(&self) -> Result<Vec<Act>, String> {
        let named = |listed: &Listed<Plain>| {
            listed.0.clone().into_iter().map(|(name, value)| (name.into(), value.0))
        };
        let emit = |to_group| move |(name, payload)| Act::Emit { name, payload, to_group };
        let mut acts: Vec<_> = named(&self.set).map(|(key, value)| Act::Set(key, value)).collect();
        acts.extend(named(&self.remember).map(|(name, value)| Act::Remember(name, value)));
        acts.extend(named(&self.emit).map(emit(false)));
        acts.extend(named(&self.emit_group).map(emit(true)));
        for call in &self.call {
            let Question { name, args } = Pattern::parse(call)?.0;
            acts.push(Act::Command(name, args));
        }
        Ok(acts)
    }
}

/// What a name is to a world.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Offered {
    Query,
    Command,
    Task,
    Leaf(LeafKind),
}

impl Pattern {
    /// Checks that a world has such a call, and that these could be its arguments. A misspelt one in a `must_not_call`
    /// would otherwise pass for ever.
    pub fn checked(mut self, manifest: &Manifest) -> Result<Self, String> {
        if &*self.0.name != Self::ANY {
            self.fit(manifest)?;
        }
        Ok(self)
    }

    fn fit(&mut self, manifest: &Manifest) -> Result<Offered, String> {
        let Question { name, args } = &mut self.0;
        let (offered, signature) = find(name, manifest)?;
        // A score's item comes first, if it has one, so its arguments cannot be told apart.
        if offered == Offered::Leaf(LeafKind::Score)
            || (signature.params.is_empty() && matches!(offered, Offered::Leaf(_)))
        {
            return Ok(offered);
        } else if args.len() > signature.params.len() {
            return Err(format!(
                "`{name}` takes {} arguments at most, and this has {}",
                signature.params.len(),
                args.len()
            ));
        }
        for (arg, param) in args.iter_mut().zip(&signature.params) {
            *arg = param.check(arg.clone()).map_err(|why| format!("in `{name}`, {why}"))?;
        }
        Ok(offered)
    }
}

fn find<'a>(name: &str, manifest: &'a Manifest) -> Result<(Offered, &'a Signature), String> {
    let calls = manifest.calls.iter().map(|call| {
        let offered = match call.kind {
            CallKind::Query | CallKind::Search => Offered::Query,
            CallKind::Task => Offered::Task,
            _ => Offered::Command,
        };
        (offered, &call.signature)
    });
    let leaves = manifest.leaves.iter().filter(|leaf| leaf.declared_at.is_none());
    let all = calls.chain(leaves.map(|leaf| (Offered::Leaf(leaf.kind), &leaf.signature)));
    all.clone().find(|(_, signature)| signature.name == name).ok_or_else(|| {
        let hint = match manifest.leaf(name) {
            Some(_) => Some("that leaf is in Lua, so use `mocks` or `must_run`".to_owned()),
            None => suggest(name, all.map(|(_, signature)| signature.name.as_str())),
        };
        let mistake = format!("the game has no query, command or leaf `{name}`");
        hint.map_or(mistake.clone(), |hint| format!("{mistake}; {hint}"))
    })
}

/// Says why a value cannot be the answer of something, if it cannot.
fn check_answer(name: &str, offered: Offered, answer: &Value) -> Result<(), String> {
    let is_status = answer.as_bool().is_some()
        || matches!(answer.as_text(), Some("success" | "failure" | "running"));
    let (fits, wanted) = match offered {
        Offered::Query => return Ok(()),
        Offered::Command => {
            return Err(format!(
                "`{name}` is a command, which has no answer; to refuse it, use `refusals`"
            ));
        }
        Offered::Leaf(LeafKind::Condition) => (answer.as_bool().is_some(), "true or false"),
        Offered::Leaf(LeafKind::List) => (answer.as_list().is_some(), "a list"),
        Offered::Leaf(LeafKind::Score) => {
            (answer.is_nil() || answer.as_number().is_some(), "a number, or `None`")
        }
        Offered::Task | Offered::Leaf(_) => (is_status, r#""success", "failure" or "running""#),
    };
    if fits {
        Ok(())
    } else {
        Err(format!("the answer of `{name}` must be {wanted}, and not {answer}"))
    }
}

/// All that a scenario says for the game, the most particular last.
#[derive(Debug, Default)]
pub(crate) struct Answers {
    /// The answers for queries and leaves, and the refusals.
    asked: Vec<(Key, Given)>,
    /// How each task ends.
    tasks: Vec<(Key, Value)>,
}

impl Answers {
    /// `has_game` says whether the world is played too.
    pub fn of(
        scenario: &Scenario,
        manifest: &Manifest,
        has_game: bool,
        file: &File<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut effects: BTreeMap<_, _> =
            scenario.effects.0.iter().map(|(key, effects)| (key, effects)).collect();
        let mut answers = Self::default();
        for (written, Plain(answer)) in &scenario.answers.0 {
            let added =
                answers.add(written, answer, effects.remove(written), scenario, manifest, has_game);
            added.map_err(|why| file.error(written, why))?;
        }
        if let Some(written) = effects.into_keys().next() {
            return Err(file.error(
                written,
                format!("`answers` has no `{written}` for these effects to go with"),
            ));
        }
        for (written, reason) in &scenario.refusals.0 {
            answers.refuse(written, reason, manifest).map_err(|why| file.error(written, why))?;
        }
        let rank = |key: &Key| (key.pattern.0.args.len(), key.ticks.is_some(), key.from_asking);
        answers.asked.sort_by_key(|(key, _)| rank(key));
        answers.tasks.sort_by_key(|(key, _)| rank(key));
        Ok(answers)
    }

    fn add(
        &mut self,
        written: &str,
        answer: &Value,
        effects: Option<&Effects>,
        scenario: &Scenario,
        manifest: &Manifest,
        has_game: bool,
    ) -> Result<(), String> {
        let mut key = Key::parse(written)?;
        let name = key.pattern.0.name.clone();
        // A saved agent may be in the middle of a Lua action, which cannot be taken up again and is answered for.
        let is_in_lua =
            &*name == "lua" || manifest.leaf(&name).is_some_and(|leaf| leaf.declared_at.is_some());
        let offered = match key.pattern.fit(manifest) {
            Err(_) if is_in_lua && scenario.saved.is_some() => Offered::Leaf(LeafKind::Action),
            found => found?,
        };
        check_answer(&name, offered, answer)?;
        if offered == Offered::Task && !is_in_lua {
            if has_game {
                return Err(format!(
                    "`{name}` is a task, which this world ends by itself; to answer for it, add `alone: true`"
                ));
            } else if !key.pattern.0.args.is_empty() {
                return Err(format!(
                    "a task is answered by its name and its ticks alone, as in `{name} @ 3`"
                ));
            }
            self.tasks.push((key, answer.clone()));
            return Ok(());
        } else if effects.is_some() && offered == Offered::Query {
            return Err(format!("`{name}` is a query, which has no effects"));
        }
        let given = Given {
            from_asking: key.from_asking,
            acts: effects.map(Effects::acts).transpose()?.unwrap_or_default(),
            draws: effects.map_or(0, |effects| effects.draws),
            ..Given::new(key.pattern.0.clone(), answer.clone())
        };
        self.asked.push((key, given));
        Ok(())
    }

    fn refuse(&mut self, written: &str, reason: &str, manifest: &Manifest) -> Result<(), String> {
        let mut key = Key::parse(written)?;
        if !matches!(key.pattern.fit(manifest)?, Offered::Query | Offered::Command) {
            return Err(format!(
                "`{}` cannot be refused; give it the answer that it fails",
                key.pattern.0.name
            ));
        }
        let given = Given {
            from_asking: key.from_asking,
            result: Err(reason.to_owned()),
            ..Given::new(key.pattern.0.clone(), Value::Nil)
        };
        self.asked.push((key, given));
        Ok(())
    }

    pub fn in_tick(&self, tick: u16) -> Vec<Given> {
        self.asked
            .iter()
            .filter(|(key, _)| holds_in(key, tick))
            .map(|(_, given)| given.clone())
            .collect()
    }

    /// Says whether a running task of some name succeeds before a tick, fails, or neither.
    pub fn ending_of(&self, task: &str, tick: u16) -> Option<bool> {
        let (_, answer) = self
            .tasks
            .iter()
            .rfind(|(key, _)| *key.pattern.0.name == *task && holds_in(key, tick))?;
        match answer.as_text() {
            Some("running") => None,
            word => Some(word != Some("failure") && answer.is_truthy()),
        }
    }

    /// Gives the last tick that any of them names.
    pub fn last_tick(&self) -> u16 {
        let keys =
            self.asked.iter().map(|(key, _)| key).chain(self.tasks.iter().map(|(key, _)| key));
        let ends = keys.filter_map(|key| key.ticks.as_ref());
        ends.map(|ticks| if *ticks.end() == u16::MAX { *ticks.start() } else { *ticks.end() })
            .max()
            .unwrap_or(0)
    }
}

fn holds_in(key: &Key, tick: u16) -> bool {
    key.ticks.as_ref().is_none_or(|ticks| ticks.contains(&tick))
}
