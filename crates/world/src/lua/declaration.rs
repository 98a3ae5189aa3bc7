//! Reads the table that a `world.lua` returns.

use std::collections::BTreeMap;
use std::time::Duration;

use tickwright_runtime::guarded::{Function, Guarded, Held, Part};
use tickwright_runtime::{Diagnostic, Value, suggest};

use super::Script;
use super::calls::{Call, Event};
use super::settings::Settings;

const FORMAT: f64 = 1.0;

const COMMON_FIELDS: &[&str] = &[
    "format",
    "title",
    "how_to_play",
    "seats",
    "teams",
    "options",
    "personality",
    "start",
    "outcome",
    "score",
    "observe",
    "reveal",
    "draw",
    "queries",
    "events",
];
const TURN_FIELDS: &[&str] = &[
    "to_move",
    "moves",
    "apply",
    "sample",
    "describe",
    "narrate",
    "features",
    "move_features",
    "weights",
    "scale",
    "opening",
];
const REAL_TIME_FIELDS: &[&str] = &["tick", "actors", "advance", "intents", "tasks", "orders"];

/// All that a world's table says. docs/lua-worlds.md explains each field.
pub(super) struct Declared {
    pub settings: Settings,
    pub start: Function,
    pub outcome: Function,
    pub score: Option<Function>,
    pub observe: Option<Function>,
    pub reveal: Option<Function>,
    pub draw: Option<Function>,
    pub queries: BTreeMap<String, Call>,
    /// It is `None` if the world has no such field, and so may send anything.
    pub events: Option<BTreeMap<String, Event>>,
    pace: Pace,
    pub warnings: Vec<Diagnostic>,
}

enum Pace {
    Turns(Box<InTurns>),
    RealTime(Box<InRealTime>),
}

pub(super) struct InTurns {
    pub to_move: Function,
    pub moves: Function,
    pub apply: Function,
    pub sample: Option<Function>,
    pub describe: Option<Function>,
    pub narrate: Option<Function>,
    pub features: Option<Function>,
    pub move_features: Option<Function>,
}

pub(super) struct InRealTime {
    pub tick: Duration,
    pub actors: Function,
    pub advance: Function,
    pub intents: BTreeMap<String, Call>,
    pub tasks: BTreeMap<String, Call>,
    pub orders: BTreeMap<String, Call>,
}

/// The fields of a world's table.
struct Fields<'a> {
    script: &'a Script,
    lua: &'a mut Guarded,
    table: &'a Held,
    names: Vec<String>,
}

impl Declared {
    pub fn read(script: &Script, lua: &mut Guarded, table: &Held) -> Result<Self, Diagnostic> {
        let names = lua.names_in(table).ok_or_else(|| {
            script.error_at(
                "",
                "this file must end by returning the world: `return { format = 1, … }`",
            )
        })?;
        let fields = &mut Fields { script, lua, table, names };
        fields.check_format()?;
        let is_real_time = fields.has("tick") || (fields.has("advance") && !fields.has("apply"));
        let declared = Self {
            settings: Settings::read(script, |name| fields.data(name))?,
            start: fields.required("start", "setup")?,
            outcome: fields.required("outcome", "state")?,
            score: fields.function("score")?,
            observe: fields.function("observe")?,
            reveal: fields.function("reveal")?,
            draw: fields.function("draw")?,
            queries: fields.calls("queries")?,
            events: fields.has("events").then(|| fields.events()).transpose()?,
            pace: if is_real_time { fields.real_time()? } else { fields.turns()? },
            warnings: fields.strays(is_real_time),
        };
        declared.check_names(script)?;
        Ok(declared)
    }

    pub fn turns(&self) -> Option<&InTurns> {
        if let Pace::Turns(turns) = &self.pace { Some(turns) } else { None }
    }

    pub fn real_time(&self) -> Option<&InRealTime> {
        if let Pace::RealTime(real_time) = &self.pace { Some(real_time) } else { None }
    }

    /// Queries, intents and tasks are all methods of `ctx.world`.
    fn check_names(&self, script: &Script) -> Result<(), Diagnostic> {
        let Some(InRealTime { intents, tasks, .. }) = self.real_time() else { return Ok(()) };
        let clash = |field: &str, name: &str| {
            let message =
                format!("`{name}` is declared twice; queries, intents and tasks share their names");
            Err(script.error_at(&format!("{field}.{name}"), message))
        };
        if let Some(name) = intents.keys().find(|name| self.queries.contains_key(*name)) {
            return clash("intents", name);
        }
        match tasks
            .keys()
            .find(|name| self.queries.contains_key(*name) || intents.contains_key(*name))
        {
            Some(name) => clash("tasks", name),
            None => Ok(()),
        }
    }
}

impl Fields<'_> {
    fn has(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }

    fn part(&mut self, name: &str) -> Result<Part, Diagnostic> {
        self.lua.part(self.table, name).map_err(|why| self.script.error_at(name, why))
    }

    /// Gives a field that must be plain data, or nil if there is none.
    fn data(&mut self, name: &str) -> Result<Value, Diagnostic> {
        match self.part(name)? {
            Part::Data(value) => Ok(value),
            _ => Err(self
                .script
                .error_at(name, format!("`{name}` must be plain data, with no function in it"))),
        }
    }

    fn check_format(&mut self) -> Result<(), Diagnostic> {
        match self.data("format")?.as_number() {
            Some(FORMAT) => Ok(()),
            Some(newer) if newer > FORMAT => {
                let message =
                    format!("this world has format {newer}, and this release reads up to {FORMAT}");
                let error = Diagnostic::error("newer-format", &self.script.entry, message);
                let help = "open it with a newer release of Tickwright".to_owned();
                Err(self.script.place(error, "format").with_help(help))
            }
            _ => Err(self.script.error_at("format", "a world needs the field `format = 1`")),
        }
    }

    fn function(&mut self, name: &str) -> Result<Option<Function>, Diagnostic> {
        match self.part(name)? {
            Part::Function(function) => Ok(Some(function)),
            Part::Data(Value::Nil) => Ok(None),
            _ => Err(self.script.error_at(name, format!("`{name}` must be a function"))),
        }
    }

    fn required(&mut self, name: &str, parameters: &str) -> Result<Function, Diagnostic> {
        self.function(name)?.ok_or_else(|| {
            let message =
                format!("this world needs the field `{name} = function({parameters}) … end`");
            match self.names.iter().find(|own| is_slip_for(own, &[name]).is_some()) {
                Some(slip) => {
                    self.script.error_at(slip, message).with_help(format!("did you mean `{name}`?"))
                }
                None => self.script.error_at("", message),
            }
        })
    }

    /// Gives the entries of a field that is a table of named things.
    fn entries(&mut self, field: &str) -> Result<Vec<(String, Part)>, Diagnostic> {
        match self.part(field)? {
            Part::Table(entries) => Ok(entries),
            Part::Data(Value::Map(map)) => Ok(map
                .iter()
                .map(|(name, value)| (name.to_owned(), Part::Data(value.clone())))
                .collect()),
            Part::Data(none) if none.is_nil() || none.as_list() == Some(&[]) => Ok(Vec::new()),
            _ => Err(self
                .script
                .error_at(field, format!("`{field}` must be a table that goes by names"))),
        }
    }

    fn calls(&mut self, field: &str) -> Result<BTreeMap<String, Call>, Diagnostic> {
        let mut calls = BTreeMap::new();
        for (name, part) in self.entries(field)? {
            let path = format!("{field}.{name}");
            let call = Call::read(&name, part, field == "tasks")
                .map_err(|why| self.script.error_at(&path, format!("in `{path}`, {why}")))?;
            calls.insert(name, call);
        }
        Ok(calls)
    }

    fn events(&mut self) -> Result<BTreeMap<String, Event>, Diagnostic> {
        let declared = self.data("events")?;
        // A list of names declares events whose payloads go unchecked.
        let listed = declared.as_list().into_iter().flatten().filter_map(Value::as_text);
        let mut entries: Vec<_> =
            listed.map(|name| (name.to_owned(), Part::Data(Value::Nil))).collect();
        if entries.is_empty() {
            entries = self.entries("events")?;
        }
        let mut events = BTreeMap::new();
        for (name, part) in entries {
            let Part::Data(declared) = part else { continue };
            let path = format!("events.{name}");
            let event = Event::read(&name, &declared)
                .map_err(|why| self.script.error_at(&path, format!("in `{path}`, {why}")))?;
            events.insert(name, event);
        }
        Ok(events)
    }

    fn turns(&mut self) -> Result<Pace, Diagnostic> {
        if self.has("observe") != self.has("sample") {
            let (given, lacking) =
                if self.has("observe") { ("observe", "sample") } else { ("sample", "observe") };
            let help = "`observe(state, seat)` gives what a seat sees, and `sample(view, seat)` a whole state that fits it";
            let message = format!("a world that has `{given}` needs `{lacking}` too");
            return Err(self.script.error_at(given, message).with_help(help.to_owned()));
        }
        Ok(Pace::Turns(Box::new(InTurns {
            to_move: self.required("to_move", "state")?,
            moves: self.required("moves", "state")?,
            apply: self.required("apply", "state, move")?,
            sample: self.function("sample")?,
            describe: self.function("describe")?,
            narrate: self.function("narrate")?,
            features: self.function("features")?,
            move_features: self.function("move_features")?,
        })))
    }

    fn real_time(&mut self) -> Result<Pace, Diagnostic> {
        let tick =
            self.data("tick")?.as_number().filter(|seconds| (0.001..=3600.0).contains(seconds));
        let tick = tick.ok_or_else(|| {
            self.script
                .error_at("tick", "`tick` must be the seconds of one step, from 0.001 to 3600")
        })?;
        Ok(Pace::RealTime(Box::new(InRealTime {
            tick: Duration::from_secs_f64(tick),
            actors: self.required("actors", "state")?,
            advance: self.required("advance", "state, dt, game")?,
            intents: self.calls("intents")?,
            tasks: self.calls("tasks")?,
            orders: self.calls("orders")?,
        })))
    }

    /// Warns of fields that do nothing, and seem meant to. A world may keep anything else in its table.
    fn strays(&self, is_real_time: bool) -> Vec<Diagnostic> {
        let (own, others, whose) = if is_real_time {
            (REAL_TIME_FIELDS, TURN_FIELDS, "worlds that are played in turns")
        } else {
            (TURN_FIELDS, REAL_TIME_FIELDS, "worlds that have a `tick`")
        };
        let mut unused = [COMMON_FIELDS, own].concat();
        let is_known =
            |name: &&String| COMMON_FIELDS.contains(&name.as_str()) || own.contains(&name.as_str());
        unused.retain(|name| !self.has(name));
        let warn = |name: &String| {
            let help = match is_slip_for(name, &unused) {
                _ if others.contains(&name.as_str()) => format!("it is for {whose}"),
                slip => slip?,
            };
            let message = format!("the field `{name}` does nothing in this world");
            let warning = Diagnostic::warning("no-effect", &self.script.entry, message);
            Some(self.script.place(warning, name).with_help(help))
        };
        self.names.iter().filter(|name| !is_known(name)).filter_map(warn).collect()
    }
}

/// Gives the hint for a name that is nearly one of some others.
fn is_slip_for(name: &str, meant: &[&str]) -> Option<String> {
    let is_a_field =
        [COMMON_FIELDS, TURN_FIELDS, REAL_TIME_FIELDS].iter().any(|all| all.contains(&name));
    suggest(name, meant.iter().copied())
        .filter(|hint| hint.starts_with("did you mean") && !is_a_field)
}
