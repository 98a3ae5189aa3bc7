//! Writes a decision of a turn-based match down as a scenario, in the shortest form that repeats it.

use tickwright_runtime::Value;
use tickwright_world::data::{quoted, spelt};

use super::{Captured, Expect, Fields, UNFAITHFUL, file_name, name_of, tried};
use crate::replay::{Input, Recorder, Replay};
use crate::{Arena, PlayerSpec};

/// How much a scenario holds.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Form {
    /// Whether it has the deal and the moves in place of the position. They also decide the luck of searches.
    has_way_here: bool,
    has_saved_agent: bool,
}

pub(super) fn capture(
    arena: &Arena,
    replay: &Replay,
    start: usize,
    expect: &Expect,
) -> Result<Captured, String> {
    let (end, played) = replay
        .moves()
        .find(|&(at, _)| at >= start)
        .ok_or("this decision has not come to a move yet")?;
    let player = replay.setup().player(played.seat);
    let before = Recorder::resume(replay, start - 1)
        .map_err(|mismatch| format!("the match cannot be played again: {mismatch}"))?;
    let game = before.game();
    let tree = game
        .find(played.seat)
        .filter(|_| matches!(player, PlayerSpec::Tree(_) | PlayerSpec::Npc(_)));
    let (runtime, agent) = tree.ok_or("this move was not a tree's")?;

    // Most lists and maps hold what the last decision was working on. Those that a designer set are always shown.
    let was_set = |key: &str| {
        let sets_it =
            |input: &Input| matches!(input, Input::Set { key: set, .. } if key.ends_with(set));
        replay.moments()[..start].iter().any(|moment| sets_it(&moment.input))
    };
    let mut keys = runtime.agent(agent).changed_keys();
    keys.retain(|key, value| is_simple(value) || was_set(key));

    let text = |form: Form, expectation: &str| {
        let mut fields = Fields::default();
        fields.add("tree", quoted(&name_of(player)));
        if arena.world_of(player).is_none() {
            fields.add("world", quoted(&replay.setup().world));
        }
        fields.add_seats(game);
        fields.add_options(game);
        if form.has_way_here || !fields.add_state(game) {
            fields.add_way_here(arena, game)?;
        }
        // A saved agent has the events that were sent before it was saved.
        let last_tick = replay.ticks(start - 1, played.seat).next().map_or(0, |(at, _)| at);
        let first_event = if form.has_saved_agent { start } else { last_tick + 1 };
        fields.add_events(&replay.moments()[first_event..end], played.seat, None);
        if !keys.is_empty() {
            fields.add("blackboard", spelt(&Value::map(keys.clone())));
        }
        if form.has_saved_agent {
            fields.add_saved(&runtime.save(agent));
        }
        fields.add("within", "Move");
        Ok::<_, String>(fields.text(expectation))
    };
    let same_move = Expect::SameMove.written(&played.pattern).1;
    let repeats = |&form: &Form| {
        text(form, &same_move)
            .is_ok_and(|text| tried(arena, replay.sources(start), &text).0.failures.is_empty())
    };
    let forms = [(false, false), (false, true), (true, true)]
        .map(|(has_way_here, has_saved_agent)| Form { has_way_here, has_saved_agent });
    let shortest = usize::from(!runtime.holds_only_keys(agent));
    let faithful = forms[shortest..].iter().copied().find(repeats);

    let (what, expectation) = expect.written(&played.pattern);
    let turn = replay.moments()[start].turn;
    let story = played.story.replace(char::is_control, " ");
    let warning = if faithful.is_some() { "" } else { UNFAITHFUL };
    let text = text(faithful.unwrap_or(forms[1]), &expectation)?;
    Ok(Captured {
        name: file_name(&format!("{} turn {turn} {what}", name_of(player))),
        text: format!("// In turn {turn} of a match, the tree {story}.\n{warning}{text}"),
        is_faithful: faithful.is_some(),
    })
}

fn is_simple(value: &Value) -> bool {
    !matches!(value, Value::Map(_) | Value::List(_))
        || value.as_vector().is_some()
        || value.as_entity().is_some()
}
