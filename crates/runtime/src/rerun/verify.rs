//! Holds a recording against its own trees, run again.

use std::fmt;

use super::Obstacle;
use super::player::{Played, Player};
use crate::recording::Step;
use crate::{Recording, Traced};

/// How many of an agent's ticks have been run again and gone the same, and how many can only be viewed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Verified {
    pub ticks: usize,
    pub only_viewed: usize,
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
    pub(super) fn between(player: &Player<'_>, played: &Played<'_>) -> Option<Self> {
        let then = played.then;
        let what = match (&played.unanswered, &played.now) {
            (Some((question, _)), _) => format!("it now asks {question}, which is not on record"),
            (_, None) => "it now takes no step".to_owned(),
            (_, Some(now)) => first_difference(player, then, now)?,
        };
        Some(Self { tick: then.tick, time: crate::clock::seconds(then.clock), what })
    }
}

fn first_difference(player: &Player<'_>, then: &Step, now: &Step) -> Option<String> {
    // Another release may trace more or less, and word its faults otherwise.
    if player.recording.other_release().is_some() {
        let commands = |step: &Step| step.commands(&player.recording.manifest, |_| true);
        let is_same =
            commands(then) == commands(now) && then.fault.is_some() == now.fault.is_some();
        return (!is_same)
            .then(|| "its commands or its fault differ from those on record".to_owned());
    }
    let told = |entry: Option<(u32, &Traced)>| match entry {
        Some((node, traced)) => {
            let label = player.program.nodes.get(node as usize).map_or("?", |node| &node.label);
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
        Traced::Called { name, args, .. } => super::Question::new(name, args).to_string(),
        other => format!("{other:?}"),
    }
}

#[doc(hidden)]
impl Recording {
    /// Runs an agent again through all that can be, and compares each step with the record.
    ///
    /// # Errors
    /// Names the first step that differs, or says why the agent cannot be run.
    pub fn verify(&self, agent: u64) -> Result<Verified, Obstacle> {
        let track = self.tracks.get(&agent).ok_or(Obstacle::NotOnRecord)?;
        let mut verified = Verified::default();
        let mut player: Option<Player<'_>> = None;
        for (place, step) in track.steps() {
            let Some(origin) = track.origin_of(place) else {
                verified.only_viewed += usize::from(step.is_tick());
                player = None;
                continue;
            };
            let going_on = player.take().filter(|player| player.peek().is_some());
            let player =
                player.insert(going_on.map_or_else(|| Player::at(self, track, origin), Ok)?);
            while player.place <= place {
                let played = match player.next(&[]) {
                    Ok(Some(played)) => played,
                    // The file was cut just after a reload.
                    Ok(None) | Err(Obstacle::NotOnRecord) => return Ok(verified),
                    Err(obstacle) => return Err(obstacle),
                };
                player.pieces.clear();
                if player.place > place
                    && let Some(difference) = Difference::between(player, &played)
                {
                    return Err(Obstacle::Differs(difference));
                }
            }
            verified.ticks += usize::from(step.is_tick());
        }
        Ok(verified)
    }
}
