//! Writes a moment of a match down as a scenario.

mod real_time;

use tickwright_runtime::{Literal, Scope, Value, tree_name};

use super::{FOLDER, run};
use crate::data::quoted;
use crate::replay::{Input, Recorder, Replay};
use crate::{Arena, PlayerSpec, WORLDS};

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
    /// In a few words, and as a scenario's field. `pattern` is of the move that was made.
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

/// The decision that was being made at a moment.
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
    if replay.setup().is_real_time() {
        return real_time::capture(arena, replay, start, expect);
    }
    let (_, played) = replay
        .moves()
        .find(|&(at, _)| at >= start)
        .ok_or("this decision has not come to a move yet")?;
    let player = &replay.setup().players[played.seat];
    let tree = &match player {
        PlayerSpec::Tree(tree) => tree_name(tree),
        PlayerSpec::Npc(_) => player.to_string(),
        _ => return Err("this move was not a tree's".to_owned()),
    };
    let before = Recorder::resume(replay, start - 1)
        .map_err(|mismatch| format!("the match cannot be played again: {mismatch}"))?;
    let (position, turn) = (
        before.game().scene().ok_or("this world has no position to save")?,
        replay.moments()[start].turn,
    );

    let entries = before.game().agent(played.seat).into_iter().flat_map(|agent| agent.blackboard());
    let written = entries.filter(|entry| {
        *entry.value != entry.key.default
            && (entry.subtree.is_none() || entry.key.scope != Scope::Param)
    });
    let mut keys: Vec<_> = written
        .map(|entry| {
            (
                entry
                    .subtree
                    .map_or(entry.key.name.clone(), |tree| format!("{tree}:{}", entry.key.name)),
                entry.value.clone(),
            )
        })
        .collect();
    keys.sort_by(|a, b| a.0.cmp(&b.0));
    keys.dedup_by(|a, b| a.0 == b.0);

    let (what, expectation) = expect.written(&played.pattern);
    let world = &replay.setup().world;
    let is_plain = arena.world_of(player).is_some() || world == WORLDS[0];
    let world = if is_plain { String::new() } else { format!("    world: {},\n", quoted(world)) };
    let text = |keys: &[(String, Value)]| {
        let keys: Vec<_> =
            keys.iter().map(|(key, value)| format!("{}: {}", quoted(key), plain(value))).collect();
        let blackboard = if keys.is_empty() {
            String::new()
        } else {
            format!("    blackboard: {{{}}},\n", keys.join(", "))
        };
        format!(
            "Scenario(\n    format: 1,\n    tree: {},\n{world}    {position},\n{blackboard}    within: Move,\n    {expectation},\n)\n",
            quoted(tree)
        )
    };
    let repeats = |keys: &[(String, Value)]| {
        let (path, mut sources) = (format!("{FOLDER}captured.ron"), replay.sources(start));
        sources.insert(
            &path,
            text(keys).replace(&expectation, &format!("must_play: [{}]", quoted(&played.pattern))),
        );
        run(&arena.with_sources(&sources), &path).0.failures.is_empty()
    };
    // Most keys hold what the last decision was working on. Those that a designer set always stay.
    let is_scratch = |key: &str, value: &Value| {
        let was_set = |moment: &std::sync::Arc<crate::replay::Moment>| matches!(&moment.input, Input::Set { key: set, .. } if key.ends_with(set));
        matches!(value, Value::Map(_) | Value::List(_))
            && !replay.moments()[..start].iter().any(was_set)
    };
    let lean: Vec<_> =
        keys.iter().filter(|(key, value)| !is_scratch(key, value)).cloned().collect();
    let (keys, is_faithful) =
        if repeats(&lean) { (lean, true) } else { (keys.clone(), repeats(&keys)) };

    let name = file_name(&format!("{tree} turn {turn} {what}"));
    let story: String =
        played.story.chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
    let warning = if is_faithful {
        ""
    } else {
        "// That turned on something that is not saved here, such as a cooldown, memory or luck.\n"
    };
    Ok(Captured {
        name,
        text: format!("// In turn {turn} of a match, the tree {story}.\n{warning}{}", text(&keys)),
        is_faithful,
    })
}

fn plain(value: &Value) -> String {
    match value {
        Value::List(items) => {
            format!("[{}]", items.iter().map(plain).collect::<Vec<_>>().join(", "))
        }
        Value::Map(map) => format!(
            "{{{}}}",
            map.iter()
                .map(|(name, item)| format!("{}: {}", quoted(name), plain(item)))
                .collect::<Vec<_>>()
                .join(", ")
        ),
        scalar => Literal::from(scalar).to_string(),
    }
}
