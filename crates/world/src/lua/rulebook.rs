//! A world's script in a VM of its own, with the calls that turn-based and real-time worlds share.
//!
//! The traits of a world have no way to return an error. So the first mistake is kept, and from then on every call gives
//! `None` and runs nothing. A search then soon ends, and the match finds the mistake and stops.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex};

use rand::SeedableRng;
use tickwright_runtime::guarded::{Arg, Function, Guarded, Held, Terms};
use tickwright_runtime::picture::Picture;
use tickwright_runtime::{Diagnostic, Errors, LogLine, Value};
use tickwright_search::{Outcome, Rng};

use super::calls::Call;
use super::declaration::Declared;
use super::lock::locked;
use super::{Script, draw, outcome, paths};
use crate::data::Plain;
use crate::{Error, Start};

struct RulesVm {
    lua: Guarded,
    mistake: Option<Diagnostic>,
    /// What to say with a mistake, where the game began in a way that may be its cause.
    suspicion: Option<String>,
}

pub(super) struct Rulebook {
    pub script: Arc<Script>,
    pub declared: Declared,
    machine: Arc<Mutex<RulesVm>>,
    painter: draw::Painter,
}

/// A table in a rulebook's VM: a state, or a view of one.
pub(super) struct Table {
    machine: Arc<Mutex<RulesVm>>,
    /// It is `None` only while this is dropped.
    held: Option<Held>,
}

impl Table {
    pub fn arg(&self) -> Arg<'_> {
        Arg::Held(self.held())
    }

    fn held(&self) -> &Held {
        self.held.as_ref().expect("a table is held until it is dropped")
    }

    /// Gives it as plain data, or nil if it is not.
    pub fn value(&self) -> Value {
        locked(&self.machine).lua.get(self.held()).unwrap_or_default()
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        if let Some(held) = self.held.take() {
            locked(&self.machine).lua.release(held);
        }
    }
}

impl Hash for Table {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        serde_json::to_vec(&self.value()).ok().hash(hasher);
    }
}

/// The terms for a function that must give the same answer every time that it is asked.
pub(super) const NO_LUCK: Terms<'static> = Terms { luck: None, is_quiet: true };

/// Gives a seat as Lua counts it.
pub(super) fn seat_arg(seat: usize) -> Arg<'static> {
    Arg::Whole(seat as i64 + 1)
}

impl Rulebook {
    /// Loads a script into a new VM.
    pub fn open(script: &Arc<Script>) -> Result<Arc<Self>, Errors> {
        let lua = Guarded::new(script.limits, vec![("paths", paths::natives())])?;
        Self::load(script, Arc::new(Mutex::new(RulesVm { lua, mistake: None, suspicion: None })))
    }

    /// Loads another version of the script into the same VM, so that it can go on with this one's tables.
    pub fn reopen(&self, script: &Arc<Script>) -> Result<Arc<Self>, Errors> {
        Self::load(script, self.machine.clone())
    }

    fn load(script: &Arc<Script>, machine: Arc<Mutex<RulesVm>>) -> Result<Arc<Self>, Errors> {
        let (declared, painter) = {
            let lua = &mut locked(&machine).lua;
            let table = lua.load(&script.files, &script.entry)?;
            (Declared::read(script, lua, &table)?, draw::Painter::new(lua)?)
        };
        Ok(Arc::new(Self { script: script.clone(), declared, machine, painter }))
    }

    /// Does something in the VM, unless the rules have made a mistake. If this is one, it is kept.
    pub fn with<R>(&self, work: impl FnOnce(&mut Guarded) -> Result<R, Diagnostic>) -> Option<R> {
        let machine = &mut *locked(&self.machine);
        if machine.mistake.is_some() {
            return None;
        }
        let mistake = match work(&mut machine.lua) {
            Ok(done) => return Some(done),
            Err(mistake) => mistake,
        };
        machine.mistake = Some(match &machine.suspicion {
            Some(suspicion) => mistake.with_help(suspicion.clone()),
            None => mistake,
        });
        None
    }

    /// Keeps a mistake of one of the world's functions.
    pub fn blame<R>(&self, function: &Function, message: String) -> Option<R> {
        self.with(|lua| Err(lua.mistake(function, message)))
    }

    pub fn mistake(&self) -> Option<Diagnostic> {
        locked(&self.machine).mistake.clone()
    }

    /// Puts another mistake, or none, in place of the one that is kept.
    pub fn replace_mistake(&self, mistake: Option<Diagnostic>) -> Option<Diagnostic> {
        std::mem::replace(&mut locked(&self.machine).mistake, mistake)
    }

    /// Gives the mistake that has kept a game from starting.
    pub fn error(&self) -> Error {
        self.mistake()
            .unwrap_or_else(|| self.script.error_at("start", "the game cannot start"))
            .into()
    }

    pub fn take_output(&self) -> Vec<LogLine> {
        locked(&self.machine).lua.take_output()
    }

    /// Calls a function, and gives its first result.
    pub fn ask(&self, function: &Function, args: &[Arg<'_>], terms: Terms<'_>) -> Option<Value> {
        self.with(|lua| Ok(lua.call(function, args, terms)?.0))
    }

    /// Calls a function that changes nothing, but may want luck. That comes from `seed`, and not from the match's.
    pub fn ask_aside(&self, function: &Function, args: &[Arg<'_>], seed: u64) -> Option<Value> {
        self.ask(
            function,
            args,
            Terms { luck: Some(&mut Rng::seed_from_u64(seed)), is_quiet: true },
        )
    }

    /// Calls a query, an intent, a task or an order, with what was `given` for its parameters.
    pub fn call(
        &self,
        call: &Call,
        first: [Arg<'_>; 2],
        given: Vec<Value>,
        terms: Terms<'_>,
    ) -> Option<(Value, Value)> {
        let arguments = call.arguments(given);
        let args: Vec<_> = first.into_iter().chain(arguments.iter().map(Arg::Value)).collect();
        self.with(|lua| lua.call(&call.run, &args, terms))
    }

    pub fn table_from(
        &self,
        function: &Function,
        args: &[Arg<'_>],
        terms: Terms<'_>,
    ) -> Option<Table> {
        self.with(|lua| lua.call_for_table(function, args, terms)).map(|held| self.table(held))
    }

    fn table(&self, held: Held) -> Table {
        Table { machine: self.machine.clone(), held: Some(held) }
    }

    /// Copies a state or a view. If it is not plain data, that is the mistake of the function that made it so.
    pub fn copy(&self, table: &Table, name: &str, maker: &Function) -> Option<Table> {
        let copy = |lua: &mut Guarded| {
            lua.copy(table.held(), name).map_err(|flaw| {
                let help =
                    "it may hold booleans, finite numbers, texts, vectors, and tables of those";
                let message =
                    format!("a {name} must be plain data, but after `{}`, {flaw}", maker.name);
                lua.mistake(maker, message).with_help(help.to_owned())
            })
        };
        self.with(copy).map(|held| self.table(held))
    }

    /// Gives the state that a game begins in, which is a scenario's if it gives one. `people` goes to `start`.
    pub fn first_state(&self, start: &Start<'_>, people: Value) -> Result<Table, Error> {
        let function = &self.declared.start;
        let options = self.declared.settings.options_of(start)?;
        let setup = Value::map([
            ("seats", start.seats.len().into()),
            ("options", options),
            ("people", people),
        ]);
        let terms = Terms { luck: Some(&mut start.luck()), is_quiet: false };
        let made = self.table_from(function, &[Arg::Value(&setup)], terms);
        // The copy shares no table with the script's own constants.
        let made = made.and_then(|made| self.copy(&made, "state", function));
        let made = made.ok_or_else(|| self.error())?;
        let Some((Plain(given), file)) = start.state::<Plain>()?.zip(start.scenario) else {
            return Ok(made);
        };
        let lacking = match made.value() {
            Value::Map(usual) => usual
                .iter()
                .filter(|(field, _)| given.get(field).is_nil())
                .map(|(field, _)| format!("`{field}`"))
                .collect(),
            _ => Vec::new(),
        };
        let put = match given {
            Value::Map(_) | Value::List(_) => locked(&self.machine).lua.put(&given),
            _ => Err(format!("a state is a table, such as `{{\"turn\": 1}}`, and not {given}")),
        };
        locked(&self.machine).suspicion = (!lacking.is_empty()).then(|| {
            format!(
                "the `state` in {} lacks {}, which `start` gives",
                file.path,
                lacking.join(", ")
            )
        });
        Ok(self.table(put.map_err(|why| file.error_at("state", why))?))
    }

    /// Gives how the game has ended, if it has, unless the rules make a mistake.
    pub fn outcome(&self, state: &Table, seats: usize) -> Option<Option<Outcome>> {
        let function = &self.declared.outcome;
        let returned = self.ask(function, &[state.arg()], NO_LUCK)?;
        let team_of = |seat| self.declared.settings.spec.seats.team_of(seat);
        outcome::read(&returned, seats, team_of).map_or_else(|why| self.blame(function, why), Some)
    }

    /// Gives a seat's `score`, or failing that its score in the outcome, or failing that 1 for a win.
    pub fn score(&self, state: &Table, seat: usize, seats: usize, ending: Option<Outcome>) -> f64 {
        let score = match (&self.declared.score, ending) {
            (Some(function), _) => {
                match self.ask(function, &[state.arg(), seat_arg(seat)], NO_LUCK) {
                    Some(Value::Number(score)) => Some(score),
                    Some(other) => self.blame(
                        function,
                        format!("`score` must return a number, but it returned {other}"),
                    ),
                    None => None,
                }
            }
            (None, Some(ending)) => {
                let returned = self.ask(&self.declared.outcome, &[state.arg()], NO_LUCK);
                let scores = returned.and_then(|returned| outcome::scores_in(&returned, seats));
                Some(scores.map_or(ending.is_won_by(seat).into(), |scores| scores[seat]))
            }
            (None, None) => None,
        };
        score.unwrap_or(0.0)
    }

    /// Gives what a seat sees, as a table that nothing else refers to. `changer` is what last changed the state.
    pub fn view(&self, state: &Table, seat: usize, changer: &Function) -> Option<Table> {
        let copy = self.copy(state, "state", changer)?;
        let Some(observe) = &self.declared.observe else { return Some(copy) };
        let view = self.table_from(observe, &[copy.arg(), seat_arg(seat)], NO_LUCK)?;
        self.copy(&view, "view", observe)
    }

    /// Draws a state, if the world has `draw`. Where something is hidden and the world has no `reveal`, a spectator
    /// looks over the shoulder of `stand_in`.
    pub fn picture(
        &self,
        state: &Table,
        viewer: Option<usize>,
        stand_in: usize,
        changer: &Function,
    ) -> Option<Picture> {
        let Declared { draw, observe, reveal, .. } = &self.declared;
        let draw = draw.as_ref()?;
        let viewer = viewer.or((observe.is_some() && reveal.is_none()).then_some(stand_in));
        let view = match (viewer, reveal) {
            (Some(seat), _) => self.view(state, seat, changer)?,
            (None, None) => self.copy(state, "state", changer)?,
            (None, Some(reveal)) => {
                self.table_from(reveal, &[self.copy(state, "state", changer)?.arg()], NO_LUCK)?
            }
        };
        let viewer = viewer.map_or(Arg::Value(&Value::Nil), seat_arg);
        self.with(|lua| self.painter.paint(lua, draw, view.arg(), viewer))
    }
}

/// Gives the rows in which a state or a view is shown when the world draws nothing.
pub(super) fn rows_of(value: &Value) -> Vec<(String, String)> {
    let named = if let Value::Map(map) = value { map.iter().collect() } else { Vec::new() };
    let listed = (1..).zip(value.as_list().unwrap_or_default()).chain(value.ids());
    let named = named.into_iter().map(|(name, item)| (name.to_owned(), item.to_string()));
    named.chain(listed.map(|(id, item)| (format!("[{id}]"), item.to_string()))).collect()
}
