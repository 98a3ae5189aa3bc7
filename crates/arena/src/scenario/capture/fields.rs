//! The fields of a scenario that is being written.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use tickwright_runtime::{SavedAgent, Value};
use tickwright_world::data::{quoted, spelt};

use crate::replay::{Input, Moment};
use crate::{Arena, Match};

/// The fields that version 1 of the format lacks. A scenario with none of them is written as that version.
const SINCE_VERSION_2: [&str; 7] =
    ["state", "options", "seats", "decks", "others", "events", "saved"];

/// Names with their values as RON, in the order in which they are written.
#[derive(Clone, Default)]
pub(super) struct Fields(Vec<(String, String)>);

impl Fields {
    pub fn add(&mut self, name: &str, value: impl Display) {
        self.0.push((name.to_owned(), value.to_string()));
    }

    pub fn add_seats(&mut self, game: &Match) {
        if game.spec().is_some_and(|spec| spec.seats.fewest != spec.seats.most) {
            self.add("seats", game.setup.seats());
        }
    }

    pub fn add_options(&mut self, game: &Match) {
        let chosen =
            game.setup.all_options().map(|(name, value)| (name.to_owned(), value.to_owned()));
        let mut options: BTreeMap<_, _> = chosen.collect();
        options.extend(game.scenario.iter().flat_map(|scenario| scenario.options()));
        options.retain(|name, _| game.spec().is_some_and(|spec| spec.option_named(name).is_some()));
        if let Some(map) = options.remove("map") {
            self.add("map", quoted(&map));
        }
        if !options.is_empty() {
            let entries: Vec<_> = options
                .iter()
                .map(|(name, value)| format!("{}: {}", quoted(name), quoted(value)))
                .collect();
            self.add("options", format!("{{{}}}", entries.join(", ")));
        }
    }

    /// Adds the game's state, and says whether the world can write one.
    pub fn add_state(&mut self, game: &Match) -> bool {
        let field = game.spec().and_then(|spec| spec.state_field.as_ref());
        let Some((field, state)) = field.zip(game.written_state()) else { return false };
        self.add(field, state);
        true
    }

    /// Adds what leads to a turn-based game's position: the decks, the seed and the moves.
    pub fn add_way_here(&mut self, arena: &Arena, game: &Match) -> Result<(), String> {
        let turns = game.turns().ok_or("this world has no position to save")?;
        if let Some(decks) = game.spec().and_then(|spec| spec.decks.as_ref()) {
            let deck_of = |seat| {
                let written =
                    game.scenario.as_ref().and_then(|scenario| scenario.decks.get(seat).cloned());
                quoted(
                    &written
                        .or_else(|| arena.deck_of(&game.setup, seat))
                        .unwrap_or(decks.default.clone()),
                )
            };
            let names: Vec<_> = (0..game.setup.seats()).map(deck_of).collect();
            self.add("decks", format!("[{}]", names.join(", ")));
        }
        self.add("seed", game.setup.seed);
        self.add("after", quoted(&turns.written_moves()));
        Ok(())
    }

    /// Adds the events that a designer sent to a seat or an actor in some moments. The first step is tick 1.
    pub fn add_events(&mut self, moments: &[Arc<Moment>], seat: usize, actor: Option<usize>) {
        let mut tick = 1;
        let mut events = Vec::new();
        for moment in moments.iter().filter(|moment| moment.seat == Some(seat)) {
            match &moment.input {
                Input::Step => tick += 1,
                Input::Emit { event, payload, agent } if *agent == actor => {
                    let payload = match payload {
                        Value::Nil => String::new(),
                        _ => format!(", payload: {}", spelt(payload)),
                    };
                    events.push(format!("(tick: {tick}, name: {}{payload})", quoted(event)));
                }
                _ => {}
            }
        }
        if !events.is_empty() {
            self.add("events", format!("[{}]", events.join(", ")));
        }
    }

    /// Adds a field of several entries, one to a line, unless there are none. `brackets` are such as `[]`.
    pub fn add_lines(&mut self, name: &str, brackets: &str, entries: &[String]) {
        let (open, close) = brackets.split_at(1);
        let lines: String = entries.iter().map(|entry| format!("        {entry}\n")).collect();
        if !entries.is_empty() {
            self.add(name, format!("{open}\n{lines}    {close}"));
        }
    }

    pub fn add_saved(&mut self, saved: &SavedAgent) {
        let json = serde_json::to_string(saved).expect("a saved agent is plain data");
        // In JSON a `#` is only ever within a text, where it can be spelt otherwise. So none ends this raw string.
        self.add("saved", format!("r#\"{}\"#", json.replace('#', "\\u0023")));
    }

    /// Writes the file, with `expectation` as the last field that is meant to be read.
    pub fn text(&self, expectation: &str) -> String {
        let is_new = |(name, _): &(String, String)| SINCE_VERSION_2.contains(&&**name);
        let format = if self.0.iter().any(is_new) { 2 } else { 1 };
        let line = |(name, value): &(String, String)| format!("    {name}: {value},\n");
        let fields: String = self.0.iter().filter(|(name, _)| name != "saved").map(line).collect();
        let saved = self.0.iter().find(|(name, _)| name == "saved").map(line).map(|saved| {
            format!("    // Where the agent stood: its running nodes, keys, memory, cooldowns and luck.\n{saved}")
        });
        let saved = saved.unwrap_or_default();
        format!("Scenario(\n    format: {format},\n{fields}    {expectation},\n{saved})\n")
    }
}
