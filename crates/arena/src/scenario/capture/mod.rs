//! Writes a moment of a match down as a scenario.

mod fields;
mod real_time;

use fields::Fields;
use tickwright_runtime::{Scope, Value, tree_name};

use super::{FOLDER, Verdict, run};
use crate::replay::{Input, Recorder, Replay};
use crate::{Arena, Match, PlayerSpec};
use tickwright_world::data::{quoted, spelt};

/// What a captured scenario asks for.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Expect {
    /// The move that was made.
    SameMove,
    /// Any other.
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

/// A new scenario.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Captured {
    /// A name for its file, with no folder or extension.
    pub name: String,
    /// The file.
    pub text: String,
    /// Whether the recorded tree makes the recorded move from it. If not, the move turned on
    /// something that a scenario does not hold, such as a cooldown or luck.
    pub is_faithful: bool,
}

/// Writes down the decision that was being made at a moment.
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
    if replay.setup().is_sandbox {
        return Err("a sandbox has no position to keep; make it a world first".to_owned());
    } else if replay.is_real_time() {
        return real_time::capture(arena, replay, start, expect);
    }
    let (end, played) = replay
        .moves()
        .find(|&(at, _)| at >= start)
        .ok_or("this decision has not come to a move yet")?;
    let player = replay.setup().player(played.seat);
    if !matches!(player, PlayerSpec::Tree(_) | PlayerSpec::Npc(_)) {
        return Err("this move was not a tree's".to_owned());
    }
    let before = Recorder::resume(replay, start - 1)
        .map_err(|mismatch| format!("the match cannot be played again: {mismatch}"))?;
    let game = before.game();
    let mut fields = Fields::default();
    fields.add("tree", quoted(&name_of(player)));
    if arena.world_of(player).is_none() {
        fields.add("world", quoted(&replay.setup().world));
    }
    fields.add_seats(game);
    fields.add_options(game);
    if !fields.add_state(game) {
        fields.add_way_here(arena, game)?;
    }
    let last_tick = replay.ticks(start - 1, played.seat).next().map_or(0, |(at, _)| at);
    fields.add_events(&replay.moments()[last_tick + 1..end], played.seat, None);

    let text = |keys: &[(String, Value)], expectation: &str| {
        let mut fields = fields.clone();
        if !keys.is_empty() {
            fields.add("blackboard", spelt(&Value::map(keys.iter().cloned())));
        }
        fields.add("within", "Move");
        fields.text(expectation)
    };
    let same_move = Expect::SameMove.written(&played.pattern).1;
    let repeats = |keys: &[(String, Value)]| {
        replayed(arena, replay, start, &text(keys, &same_move)).0.failures.is_empty()
    };
    // Most keys hold what the last decision was working on. Those that a designer set always stay.
    let was_set = |key: &str| {
        let sets_it =
            |input: &Input| matches!(input, Input::Set { key: set, .. } if key.ends_with(set));
        replay.moments()[..start].iter().any(|moment| sets_it(&moment.input))
    };
    let all = changed_keys(game, played.seat);
    let mut keys = all.clone();
    keys.retain(|(key, value)| is_simple(value) || was_set(key));
    let mut is_faithful = repeats(&keys);
    if !is_faithful {
        keys = all;
        is_faithful = repeats(&keys);
    }

    let (what, expectation) = expect.written(&played.pattern);
    let turn = replay.moments()[start].turn;
    let story = played.story.replace(char::is_control, " ");
    let warning = if is_faithful {
        ""
    } else {
        "// That turned on something that is not saved here, such as a cooldown, memory or luck.\n"
    };
    Ok(Captured {
        name: file_name(&format!("{} turn {turn} {what}", name_of(player))),
        text: format!(
            "// In turn {turn} of a match, the tree {story}.\n{warning}{}",
            text(&keys, &expectation)
        ),
        is_faithful,
    })
}

fn is_simple(value: &Value) -> bool {
    !matches!(value, Value::Map(_) | Value::List(_))
        || value.as_vector().is_some()
        || value.as_entity().is_some()
}

fn name_of(player: &PlayerSpec) -> String {
    if let PlayerSpec::Tree(tree) = player { tree_name(tree) } else { player.to_string() }
}

/// Plays a scenario with the files that a match had at a moment.
fn replayed(
    arena: &Arena,
    replay: &Replay,
    at: usize,
    scenario: &str,
) -> (Verdict, Option<Recorder>) {
    let path = format!("{FOLDER}captured.ron");
    let mut sources = replay.sources(at);
    sources.insert(&path, scenario);
    run(&arena.with_sources(&sources), &path)
}

/// Gives the keys of a seat's agent that do not hold their defaults, by the names that a scenario gives them.
fn changed_keys(game: &Match, seat: usize) -> Vec<(String, Value)> {
    let mut keys = std::collections::BTreeMap::new();
    for entry in game.agent(seat).into_iter().flat_map(|agent| agent.blackboard()) {
        let name = match entry.subtree {
            _ if *entry.value == entry.key.default => continue,
            Some(_) if entry.key.scope == Scope::Param => continue,
            Some(tree) => format!("{tree}:{}", entry.key.name),
            None => entry.key.name.clone(),
        };
        keys.entry(name).or_insert_with(|| entry.value.clone());
    }
    keys.into_iter().collect()
}
