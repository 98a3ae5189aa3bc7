//! Holds a scenario's tree to the calls that it must and must not make, and to the keys that it must set.

use tickwright_runtime::rerun::Call;
use tickwright_runtime::{Agent, Diagnostic, Traced, Value, suggest};
use tickwright_world::data::{File, Plain};

use crate::Match;
use crate::scenario_file::{Pattern, Scenario, is_close};

/// When an expected call was not made, the failure names at most this many of the calls that were.
const MOST_TOLD: usize = 6;

#[derive(Default)]
pub(super) struct CallWatch {
    wanted: Vec<Pattern>,
    banned: Vec<Pattern>,
    /// Each key with the value that it must get, and whether it has been given that.
    keys: Vec<(String, Value, bool)>,
    /// The calls that were made, each with its moment.
    made: Vec<(usize, Call)>,
}

/// Gives what each key of some name holds. A subtree's is named `tree:key`.
fn values_of<'a>(agent: &'a Agent, name: &str) -> Vec<&'a Value> {
    let (tree, key) = name.rsplit_once(':').map_or((None, name), |(tree, key)| (Some(tree), key));
    let own = agent.blackboard().filter(|entry| entry.key.name == key && entry.subtree == tree);
    own.map(|entry| entry.value).collect()
}

impl CallWatch {
    /// Checks the scenario's patterns and keys, since a misspelt one would otherwise pass or fail for ever.
    pub fn new(
        scenario: &Scenario,
        game: &Match,
        seat: usize,
        file: &File<'_>,
    ) -> Result<Self, Diagnostic> {
        let Some((agent, project)) = game.agent(seat).zip(game.project_in(seat)) else {
            return Ok(Self::default());
        };
        let read = |written: &String| {
            let pattern =
                Pattern::parse(written).and_then(|pattern| pattern.checked(project.manifest()));
            pattern.map_err(|why| file.error(written, why))
        };
        let mut keys = Vec::new();
        for (name, Plain(value)) in &scenario.must_set.0 {
            if values_of(agent, name).is_empty() {
                let known: Vec<&str> =
                    agent.blackboard().map(|entry| entry.key.name.as_str()).collect();
                let mistake = file.error(name, format!("the tree has no key `{name}`"));
                return Err(mistake.with_help(suggest(name, known)));
            }
            keys.push((name.clone(), value.clone(), false));
        }
        Ok(Self {
            wanted: scenario.must_call.iter().map(read).collect::<Result<_, _>>()?,
            banned: scenario.must_not_call.iter().map(read).collect::<Result<_, _>>()?,
            keys,
            made: Vec::new(),
        })
    }

    /// Takes in the tick that a seat's tree has just had.
    pub fn add_tick(&mut self, game: &Match, seat: usize, moment: usize) {
        if !(self.wanted.is_empty() && self.banned.is_empty()) {
            self.made.extend(game.calls().into_iter().map(|call| (moment, call)));
        }
        let Some(agent) = game.agent(seat) else { return };
        for (name, wanted, is_set) in &mut self.keys {
            let key = name.rsplit(':').next().unwrap_or(name);
            *is_set |= agent.trace().any(|(_, traced)| matches!(traced, Traced::Wrote(written, value) if **written == *key && is_close(wanted, value)));
        }
    }

    /// Gives each expectation that was not met, with the moment that shows it.
    pub fn failures(&self, game: &Match, seat: usize, end: usize) -> Vec<(usize, String)> {
        let mut failures = Vec::new();
        let mut later = self.made.iter();
        if let Some(missed) =
            self.wanted.iter().find(|wanted| !later.any(|(_, call)| wanted.covers(call)))
        {
            failures.push((end, self.tell_of_missed(missed)));
        }
        for banned in &self.banned {
            let made = self.made.iter().find(|(_, call)| banned.covers(call));
            failures.extend(made.map(|(at, call)| {
                (*at, format!("it called `{}`, which it must not", Pattern(call.what.clone())))
            }));
        }
        for (name, wanted, _) in self.keys.iter().filter(|(.., is_set)| !is_set) {
            let held = game.agent(seat).map(|agent| values_of(agent, name)).unwrap_or_default();
            if !held.iter().any(|value| is_close(wanted, value)) {
                let held = held.first().copied().unwrap_or(&Value::Nil);
                failures.push((
                    end,
                    format!("it did not set `{name}` to {wanted}, and left it at {held}"),
                ));
            }
        }
        failures
    }

    fn tell_of_missed(&self, missed: &Pattern) -> String {
        let any = Pattern::parse(Pattern::ANY).ok();
        let is_told = |call: &&Call| {
            call.what.name == missed.0.name || any.iter().any(|any| any.covers(call))
        };
        let calls = self.made.iter().map(|(_, call)| call).filter(is_told);
        let mut told: Vec<_> =
            calls.map(|call| format!("`{}`", Pattern(call.what.clone()))).collect();
        told.dedup();
        let more = if told.len() > MOST_TOLD { " and more" } else { "" };
        told.truncate(MOST_TOLD);
        let order = if self.made.iter().any(|(_, call)| missed.covers(call)) {
            " at that point"
        } else {
            ""
        };
        match &told[..] {
            _ if &*missed.0.name == Pattern::ANY => "it gave no command".to_owned(),
            [] => format!("it did not call `{missed}`, and gave no command"),
            _ => format!("it did not call `{missed}`{order}, but {}{more}", told.join(", ")),
        }
    }
}
