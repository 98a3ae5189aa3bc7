//! Writes a moment of a match down as a scenario.

mod fields;
mod from_record;
mod real_time;
mod turns;

use fields::Fields;
pub use from_record::{OnRecord, keep};
use tickwright_runtime::{Sources, tree_name};

use super::{FOLDER, Verdict, run};
use crate::replay::{Recorder, Replay};
use crate::{Arena, PlayerSpec};
use tickwright_world::data::quoted;

/// What a captured scenario asks for.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Expect {
    /// The move that was made.
    SameMove,
    /// The tree must make any move but that one.
    OtherMove,
    /// That the node with this name, leaf or id runs.
    Runs(String),
}

impl Expect {
    /// Gives it in a few words, and as a scenario's field. `pattern` is of the move that was made.
    pub(super) fn written(&self, pattern: &str) -> (String, String) {
        match self {
            Self::SameMove => (pattern.to_owned(), format!("must_play: [{}]", quoted(pattern))),
            Self::OtherMove => {
                (format!("not {pattern}"), format!("must_not_play: [{}]", quoted(pattern)))
            }
            Self::Runs(node) => (format!("runs {node}"), format!("must_run: [{}]", quoted(node))),
        }
    }
}

fn file_name(words: &str) -> String {
    words
        .to_lowercase()
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(12)
        .collect::<Vec<_>>()
        .join("_")
}

/// A scenario that has been captured and is ready to be saved.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Captured {
    /// A name for its file, with no folder or extension.
    pub name: String,
    /// The text of the scenario's file.
    pub text: String,
    /// Whether the recorded tree makes the recorded move from it. If not, the move turned on
    /// something that a scenario does not hold, such as a forced node or a script's file-level variable.
    pub is_faithful: bool,
}

/// What a scenario says of itself when it does not repeat what it was made from.
const UNFAITHFUL: &str = "// That turned on something that is not kept here, such as a forced node or a file-level variable.\n";

/// Writes down the decision that was being made at a moment, with all that it depended on.
///
/// Where the world itself cannot be brought back to that moment, the scenario has what the world answered in its place.
///
/// # Errors
/// Says why it cannot be a scenario.
pub fn capture(
    arena: &Arena,
    replay: &Replay,
    at: usize,
    expect: &Expect,
) -> Result<Captured, String> {
    let start = replay.decision(at).ok_or("no move has been made yet")?;
    let in_its_world = match replay.spec() {
        Some(_) if replay.setup().is_sandbox => None,
        Some(spec) if spec.is_real_time() => {
            Some(real_time::capture(arena, replay, start, expect)?)
        }
        Some(_) => Some(turns::capture(arena, replay, start, expect)?),
        None => None,
    };
    match in_its_world {
        Some(captured) if captured.is_faithful => Ok(captured),
        Some(captured) => Ok(alone(arena, replay, start, expect)
            .ok()
            .filter(|alone| alone.is_faithful)
            .unwrap_or(captured)),
        None => alone(arena, replay, start, expect),
    }
}

/// Plays the match again with the flight recorder on, and keeps the decision that begins at `start` from that.
fn alone(
    arena: &Arena,
    replay: &Replay,
    start: usize,
    expect: &Expect,
) -> Result<Captured, String> {
    let end =
        if replay.is_real_time() { None } else { replay.moves().find(|&(at, _)| at >= start) };
    let end = end.map_or(start, |(end, _)| end);
    let seat = replay.moments()[start].seat.unwrap_or(0);
    let (recording, agent) = Recorder::recorded(replay, end, seat)?;
    let last = recording.last_tick(agent).ok_or("that tick is not on record")?;
    let ticks =
        replay.moments()[start..=end].iter().filter(|moment| moment.input.is_step()).count();
    let first = (last + 1).saturating_sub(ticks as u64).max(1);
    keep(
        arena,
        &OnRecord {
            recording: &recording,
            agent,
            ticks: [first, last],
            edited: None,
            supplied: &[],
        },
        expect,
    )
}

fn name_of(player: &PlayerSpec) -> String {
    if let PlayerSpec::Tree(tree) = player { tree_name(tree) } else { player.to_string() }
}

/// Plays a scenario with some files.
fn tried(arena: &Arena, mut sources: Sources, scenario: &str) -> (Verdict, Option<Recorder>) {
    let path = format!("{FOLDER}captured.ron");
    sources.insert(&path, scenario);
    run(&arena.with_sources(&sources), &path)
}
