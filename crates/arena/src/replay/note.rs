//! What a replay holds of each entry of a trace. This type is part of the stored format.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tickwright_runtime::{CallKind, Drawing, Status, Traced, Value};

use super::shown::{shown, shown_in_part, shown_roughly};

/// Something that happened at a node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Note {
    /// It was ticked while not running.
    Entered,
    /// Its tick ended.
    Ticked(Status),
    /// It was running, and was stopped.
    Halted,
    /// A designer forced its result.
    Forced,
    /// A key, and the value read.
    Read(String, String),
    /// A key, and its new value.
    Wrote(String, String),
    /// A query, and its answer.
    Asked(String, String),
    /// A command that was accepted.
    Did(String),
    /// That command was the tick's move.
    Moved,
    /// A command, and why it was refused.
    Refused(String, String),
    /// An item, or with no name the node itself, and its score. None rules it out.
    Scored(String, Option<f64>),
    /// Its action gave a reason along with its result.
    Reason(String),
    /// An event that came for this tick, and its payload, which is empty if it had none. These are at the root.
    Event(String, String),
    /// It acted on an event of this name, or its leaf read one.
    Heard(String),
    /// It sent an event, written as `alarm(3)`, to its own agent or, with `true`, to the whole group.
    Sent(String, bool),
    /// A key that another agent of the group, or the game, has changed, and its new value. These are at the root.
    GroupWrote(String, String),
    /// A task that the world has completed, and its result, which is empty if it had none.
    Completed(String, String),
    /// A task that the world has failed, and why.
    Failed(String, String),
    /// A task that it gave up while that was running.
    Cancelled(String),
    /// The length that it drew, between its own and its `up_to`.
    Timed(f64),
    /// Its cooldown was ended early.
    Reset,
    /// Its leaf drew something.
    Drew(Box<Drawing>),
}

impl Note {
    pub(super) fn fits_first_format(&self) -> bool {
        use Note::*;
        match self {
            Entered | Ticked(_) | Halted | Forced | Read(..) | Wrote(..) | Asked(..) | Did(_)
            | Moved | Refused(..) | Scored(..) | Reason(_) => true,
            Event(..) | Heard(_) | Sent(..) | GroupWrote(..) | Completed(..) | Failed(..)
            | Cancelled(_) | Timed(_) | Reset | Drew(_) => false,
        }
    }

    /// Estimates the memory that it holds beyond its own size.
    pub(super) fn text_bytes(&self) -> usize {
        use Note::*;
        match self {
            Read(a, b)
            | Wrote(a, b)
            | Asked(a, b)
            | Refused(a, b)
            | Event(a, b)
            | GroupWrote(a, b)
            | Completed(a, b)
            | Failed(a, b) => a.len() + b.len(),
            Did(text)
            | Scored(text, _)
            | Reason(text)
            | Heard(text)
            | Sent(text, _)
            | Cancelled(text) => text.len(),
            Drew(drawing) => match &**drawing {
                Drawing::Text { text, .. } => size_of::<Drawing>() + text.len(),
                _ => size_of::<Drawing>(),
            },
            Entered | Ticked(_) | Halted | Forced | Moved | Timed(_) | Reset => 0,
        }
    }
}

fn shown_unless_nil(value: &Value) -> String {
    if value.is_nil() { String::new() } else { shown(value) }
}

/// The notes of a tick. `kind_of` tells a move from an intent, and both from a query. `fields_read` gives the names that a
/// node reads from the answer of a query.
pub(super) fn notes<'a, 'p>(
    trace: impl Iterator<Item = (usize, &'a Traced)>,
    kind_of: impl Fn(&str) -> Option<CallKind>,
    fields_read: impl Fn(usize, &str) -> BTreeSet<&'p str>,
) -> Vec<(usize, Note)> {
    let mut notes = Vec::new();
    let mut known_fields = BTreeMap::new();
    for (node, traced) in trace {
        let mut add = |note| notes.push((node, note));
        match traced {
            Traced::Entered => add(Note::Entered),
            Traced::Ticked(status) => add(Note::Ticked(*status)),
            Traced::Halted => add(Note::Halted),
            Traced::Forced => add(Note::Forced),
            Traced::Read(key, value) => add(Note::Read(key.to_string(), shown(value))),
            Traced::Wrote(key, value) => add(Note::Wrote(key.to_string(), shown(value))),
            Traced::Scored(item, score) => add(Note::Scored(shown_unless_nil(item), *score)),
            Traced::Reason(reason) => add(Note::Reason(reason.clone())),
            Traced::Called { name, args, result } => {
                let given = args.iter().rposition(|arg| !arg.is_nil()).map_or(0, |last| last + 1);
                let call = format!(
                    "{name}({})",
                    args[..given].iter().map(shown).collect::<Vec<_>>().join(", ")
                );
                match (result, kind_of(name)) {
                    (Err(reason), _) => add(Note::Refused(call, reason.clone())),
                    (Ok(_), Some(CallKind::Move)) => {
                        add(Note::Did(call));
                        add(Note::Moved);
                    }
                    (Ok(_), Some(CallKind::Intent | CallKind::Task)) => add(Note::Did(call)),
                    (Ok(table @ (Value::Map(_) | Value::List(_))), _)
                        if table.as_vector().is_none() =>
                    {
                        let fields = known_fields
                            .entry((node, name))
                            .or_insert_with(|| fields_read(node, name));
                        add(Note::Asked(call, shown_in_part(table, fields)))
                    }
                    (Ok(answer), _) => add(Note::Asked(call, shown_roughly(answer))),
                }
            }
            Traced::Event(name, payload) => {
                add(Note::Event(name.to_string(), shown_unless_nil(payload)))
            }
            Traced::Heard(name) => add(Note::Heard(name.to_string())),
            Traced::Sent { name, payload, to_group } => {
                add(Note::Sent(format!("{name}({})", shown_unless_nil(payload)), *to_group))
            }
            Traced::GroupWrote(key, value) => add(Note::GroupWrote(key.to_string(), shown(value))),
            Traced::TaskEnded(task, Ok(result)) => {
                add(Note::Completed(task.to_string(), shown_unless_nil(result)))
            }
            Traced::TaskEnded(task, Err(why)) => add(Note::Failed(task.to_string(), why.clone())),
            Traced::TaskCancelled(task) => add(Note::Cancelled(task.to_string())),
            Traced::Timed(length) => add(Note::Timed(*length)),
            Traced::Reset => add(Note::Reset),
            Traced::Drew(drawing) => add(Note::Drew(drawing.clone())),
            _ => {}
        }
    }
    notes
}
