//! Works out how far each wait, delay, timeout and cooldown of the watched agent has got, from its ticks on record.

use tickwright_arena::replay::{Note, Replay};
use tickwright_runtime::{Literal, Node, Status, tree_name};

use super::LiveMatch;
use crate::editor::worker::{ByNode, LiveKey, Timer};

impl LiveMatch<'_> {
    /// `keys` give the lengths that come from the blackboard.
    pub(super) fn timers(&mut self, keys: &[LiveKey]) -> ByNode<Timer> {
        let at = self.at();
        let replay = self.line.replay();
        let mut timers = ByNode::new();
        let Some(tree) = replay.tree(at, self.watched) else { return timers };
        for (place, recorded) in tree.nodes.iter().enumerate() {
            if !matches!(&*recorded.kind, "Wait" | "Delay" | "Timeout" | "Cooldown") {
                continue;
            }
            let Some(node) = self.names.node(replay, at, &recorded.file, recorded.position) else {
                continue;
            };
            let number = |field: &str| match node.field(field)? {
                Literal::Number(number) => Some(*number),
                other => LiveKey::find(keys, &tree_name(&recorded.file), other.as_key()?)?
                    .value
                    .parse()
                    .ok(),
            };
            let longest = number("up_to").or(number("seconds")).or(number("turns"));
            let timer = longest
                .and_then(|longest| timer_of(replay, at, self.watched, place, node, longest));
            if let Some(timer) = timer {
                let id = node.id().unwrap_or_default().into();
                timers.entry(recorded.file.to_string()).or_default().insert(id, timer);
            }
        }
        timers
    }
}

/// Looks back for the start of a node's timer, no further than the `longest` that it can run.
fn timer_of(
    replay: &Replay,
    at: usize,
    seat: usize,
    place: usize,
    node: &Node,
    longest: f64,
) -> Option<Timer> {
    let is_cooling = node.kind() == "Cooldown";
    let in_turns = node.field("turns").is_some();
    let cools_after_failure = node.field("after").and_then(Literal::as_word) == Some("AnyEnding");
    let written_at =
        |moment| replay.tree(moment, seat)?.nodes.get(place).map(|node| (&node.kind, &node.label));
    let is_in_place = |moment| written_at(moment) == written_at(at);
    let mut kept_its_place = None;
    let version = replay.version(at);
    let mut now = None;
    let mut drawn = None;
    for (moment, tick) in replay.ticks(at, seat) {
        let time = if in_turns { f64::from(replay.moments()[moment].turn) } else { tick.time? };
        let gone = *now.get_or_insert(time) - time;
        if gone >= longest {
            return None;
        }
        // A reload may have moved the node.
        if moment < version && !*kept_its_place.get_or_insert_with(|| is_in_place(moment)) {
            return None;
        }
        let child_ran = || tick.notes.iter().any(|(other, _)| *other == place + 1);
        for (_, note) in tick.notes.iter().rev().filter(|(noted, _)| *noted == place) {
            let has_begun = match note {
                Note::Timed(length) => {
                    drawn.get_or_insert(*length);
                    false
                }
                Note::Reset => return None,
                Note::Ticked(Status::Success) if is_cooling => true,
                Note::Ticked(Status::Failure) if is_cooling => cools_after_failure && child_ran(),
                Note::Ticked(Status::Running) if is_cooling => return None,
                _ if is_cooling => false,
                Note::Entered => true,
                Note::Halted | Note::Ticked(Status::Success | Status::Failure | Status::Fault) => {
                    return None;
                }
                _ => false,
            };
            if has_begun {
                let length = drawn.unwrap_or(longest);
                return (gone < length).then_some(Timer { gone, length, in_turns, is_cooling });
            }
        }
    }
    None
}
