//! What the watched agent's keys hold at the moment being looked at.

use std::fmt::Write;

use tickwright_arena::replay::Note;
use tickwright_runtime::{Value, tree_name};

use super::{Line, LiveMatch};
use crate::editor::worker::LiveKey;

/// A longer value is not worth writing out for every frame.
const LONGEST_WHOLE: usize = 4000;

impl LiveMatch<'_> {
    pub(super) fn blackboard(&mut self) -> Vec<LiveKey> {
        let at = self.at();
        let Some(tree) = self.replay().tree(at, self.watched) else { return Vec::new() };
        let agent = match (&self.line, self.cursor) {
            (Line::Live(recorder), None) => recorder.game().agent(self.watched),
            _ => None,
        };
        let mut wholes = agent.into_iter().flat_map(|agent| agent.blackboard());
        let mut keys = Vec::new();
        for ((tree, name), value) in tree.keys.iter().zip(self.values()) {
            let whole = wholes.next().and_then(|entry| written_out(entry.value));
            keys.push(LiveKey {
                tree: tree.clone(),
                name: name.clone(),
                value: value.to_owned(),
                whole,
            });
        }
        drop(wholes);
        self.add_bound_parameters(&mut keys);
        keys
    }

    /// Part of the way through a tick, a key has what it was last given by then.
    fn values(&self) -> Vec<&str> {
        let replay = self.replay();
        let at = self.at();
        let mut values = replay.keys(at, self.watched);
        let within =
            self.cursor.and_then(|cursor| cursor.note).and(replay.moments()[at].detail.as_ref());
        let Some((tick, tree)) = within.zip(replay.tree(at, self.watched)) else { return values };
        let earlier = replay.keys(at.saturating_sub(1), self.watched);
        for ((value, before), (_, name)) in values.iter_mut().zip(earlier).zip(&tree.keys) {
            if *value != before {
                let mut notes = self.so_far(at, &tick.notes).iter().rev();
                let written = notes.find_map(|(_, note)| match note {
                    Note::Wrote(key, value) if key == name => Some(value.as_str()),
                    _ => None,
                });
                *value = written.unwrap_or(before);
            }
        }
        values
    }

    /// A parameter that is bound to its caller's key has no place of its own, and holds what that does. Of several calls
    /// of one tree, one that ran in the latest tick goes first.
    fn add_bound_parameters(&mut self, keys: &mut Vec<LiveKey>) {
        let at = self.at();
        let replay = self.line.replay();
        let Some(tree) = replay.tree(at, self.watched) else { return };
        let latest = replay.ticks(at, self.watched).next().map_or(&[][..], |(_, tick)| &tick.notes);
        for (place, root) in tree
            .nodes
            .iter()
            .enumerate()
            .filter(|&(place, node)| node.position == 0 && !tree.is_choice(place))
        {
            let Some(call) = root.parent.map(|parent| &tree.nodes[parent]) else { continue };
            let Some(node) = self.names.node(replay, at, &call.file, call.position) else {
                continue;
            };
            for (parameter, given) in node.args().named() {
                let bound =
                    given.as_key().and_then(|key| LiveKey::find(keys, &tree_name(&call.file), key));
                if let Some(bound) = bound.cloned() {
                    let key = LiveKey {
                        tree: tree_name(&root.file),
                        name: parameter.to_owned(),
                        ..bound
                    };
                    let has_run = latest.iter().any(|(noted, _)| *noted == place);
                    keys.insert(if has_run { 0 } else { keys.len() }, key);
                }
            }
        }
    }
}

/// Writes a value as it can be typed, unless it is too long.
fn written_out(value: &Value) -> Option<String> {
    struct Bounded(String);

    impl Write for Bounded {
        fn write_str(&mut self, more: &str) -> std::fmt::Result {
            if self.0.len() + more.len() > LONGEST_WHOLE {
                return Err(std::fmt::Error);
            }
            self.0.write_str(more)
        }
    }

    let mut text = Bounded(String::new());
    write!(text, "{value}").ok().map(|()| text.0)
}
