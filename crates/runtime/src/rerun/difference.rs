//! Compares a step that has been run again with the one on record.

use std::fmt;

use crate::recording::{RecordedProgram, Step};
use crate::trace::Question;
use crate::{Recording, Traced};

/// A step, as it was and as it has gone now.
pub(super) struct Played<'a> {
    pub then: &'a Step,
    /// An agent that has faulted takes no step.
    pub now: Option<Step>,
    /// The question that had no answer, and how many entries of the trace came before it.
    pub unanswered: Option<(Question, usize)>,
}

/// The first step that went otherwise when it was run again.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub tick: u64,
    /// The agent's clock, in seconds.
    pub time: f64,
    pub what: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "in tick {}, at {:.1} s, {}", self.tick, self.time, self.what)
    }
}

impl Difference {
    pub(super) fn between(
        recording: &Recording,
        program: &RecordedProgram,
        played: &Played<'_>,
    ) -> Option<Self> {
        let then = played.then;
        let what = match (&played.unanswered, &played.now) {
            (Some((question, _)), _) => format!("it now asks {question}, which is not on record"),
            (_, None) => "it now takes no step".to_owned(),
            (_, Some(now)) => first_difference(recording, program, then, now)?,
        };
        Some(Self { tick: then.tick, time: crate::clock::seconds(then.clock), what })
    }
}

fn first_difference(
    recording: &Recording,
    program: &RecordedProgram,
    then: &Step,
    now: &Step,
) -> Option<String> {
    // Another release may trace more or less, and word its faults otherwise.
    if recording.other_release().is_some() {
        let commands = |step: &Step| step.commands(&recording.manifest, |_| true);
        let is_same =
            commands(then) == commands(now) && then.fault.is_some() == now.fault.is_some();
        return (!is_same)
            .then(|| "its commands or its fault differ from those on record".to_owned());
    }
    let told = |entry: Option<(u32, &Traced)>| match entry {
        Some((node, traced)) => {
            let label = program.nodes.get(node as usize).map_or("?", |node| &node.label);
            format!("{} at `{label}`", in_words(traced))
        }
        None => "nothing more".to_owned(),
    };
    let mut old = then.traced();
    let mut new = now.traced();
    loop {
        match (old.next(), new.next()) {
            (None, None) => break,
            (old, new) if old == new => {}
            (old, new) => {
                return Some(format!(
                    "the record has {}, and running it again gives {}",
                    told(old),
                    told(new)
                ));
            }
        }
    }
    let differences = [
        (then.clock != now.clock, "its clock"),
        (then.fault != now.fault, "its fault"),
        (then.log != now.log, "its log"),
    ];
    let (_, what) = differences.into_iter().find(|&(differs, _)| differs)?;
    Some(format!("{what} differs from the record"))
}

fn in_words(traced: &Traced) -> String {
    match traced {
        Traced::Entered => "a start".to_owned(),
        Traced::Ticked(status) => status.to_string(),
        Traced::Halted => "a halt".to_owned(),
        Traced::Read(key, value) => format!("`{key}` read as {value}"),
        Traced::Wrote(key, value) => format!("`{key}` set to {value}"),
        Traced::Called { name, args, .. } => Question::new(name, args).to_string(),
        other => format!("{other:?}"),
    }
}
