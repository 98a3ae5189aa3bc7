//! Plays a replay's inputs again in a fresh VM, to check it or to go on from some moment.

use std::time::Duration;

use tickwright_runtime::{Keep, Options, Recording};
use tickwright_world::WorldSpec;

use super::{Files, Input, Moment, RULES, Recorder, Replay, split};
use crate::{Arena, Played, PlayerSpec, Worlds};

/// The first place at which a match, played again, parts from its replay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{what}")]
#[non_exhaustive]
pub struct Mismatch {
    /// The place of the moment.
    pub moment: usize,
    /// What differs, and where, in words.
    pub what: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Purpose {
    Resume,
    Verify,
    Watch(usize),
    /// It is played again with the flight recorder on for the agent in this seat.
    Record(usize),
}

impl Recorder {
    /// The match as it stood after a moment of a replay, ready to go on. Seats that search are taken at
    /// their word, and do not search again.
    ///
    /// # Errors
    /// Fails if the rules have changed since it was recorded, or it does not come out the same.
    pub fn resume(replay: &Replay, at: usize) -> Result<Self, Mismatch> {
        Self::play_again(replay, at, Purpose::Resume)
    }

    /// Plays a whole replay again, with every search that had no time limit.
    ///
    /// # Errors
    /// Fails as [`resume`](Self::resume) does.
    pub fn verify(replay: &Replay) -> Result<Self, Mismatch> {
        Self::play_again(replay, replay.end(), Purpose::Verify)
    }

    /// Plays a whole real-time match again, with another agent's tree on record. Its moments are the same ones.
    ///
    /// # Errors
    /// Fails if that agent has no tree, or as [`resume`](Self::resume) does.
    pub fn watching(replay: &Replay, agent: usize) -> Result<Self, Mismatch> {
        Self::play_again(replay, replay.end(), Purpose::Watch(agent))
    }

    /// Plays a replay again up to a moment, and gives a recording of the agent that is then in a seat, with its id.
    pub(crate) fn recorded(
        replay: &Replay,
        at: usize,
        seat: usize,
    ) -> Result<(Recording, u64), String> {
        let recorder = Self::play_again(replay, at, Purpose::Record(seat))
            .map_err(|mismatch| format!("the match cannot be played again: {mismatch}"))?;
        let (runtime, agent) = recorder.game().find(seat).ok_or("no tree sits in that seat")?;
        let entity = runtime.agent(agent).entity();
        let recording = runtime.recording().ok_or("that tick cannot be recorded")?;
        let found = recording
            .agents()
            .find(|agent| agent.entity == entity && !agent.is_gone)
            .map(|agent| agent.id);
        Ok((recording, found.ok_or("that tick cannot be recorded")?))
    }

    fn record_agent_in(&mut self, seat: usize) {
        if let Ok((runtime, agent, _)) = self.game.find_mut(seat, None) {
            runtime.start_recording(
                Keep::last(Duration::from_secs(10)).within_bytes(256 << 20).only_chosen(),
            );
            // The agent is there, and the recorder is on.
            _ = runtime.set_recorded(agent, true);
        }
    }

    fn play_again(replay: &Replay, at: usize, purpose: Purpose) -> Result<Self, Mismatch> {
        let mut rerun = Rerun::for_purpose(replay, purpose)?;
        rerun.play_to(replay, at)?;
        Ok(rerun.recorder)
    }
}

/// A replay that is being played again, a moment at a time. The replay may go on growing meanwhile.
#[doc(hidden)]
#[derive(Debug)]
pub struct Rerun {
    /// The match, as it stands after the last moment that has been played.
    pub recorder: Recorder,
    loader: Loader,
    purpose: Purpose,
}

/// Makes each version of the project that a replay holds.
#[derive(Debug)]
struct Loader {
    files: Files,
    worlds: Worlds,
    options: Options,
}

impl Loader {
    fn load(&mut self, input: &Input) -> Arena {
        input.apply_to(&mut self.files);
        let (project, starter) = split(&self.files);
        let arena = Arena::for_worlds(&self.worlds, &project, &starter, &self.options);
        self.worlds = arena.worlds().clone();
        arena
    }
}

impl Rerun {
    /// Deals, which is the first moment.
    ///
    /// # Errors
    /// Fails as [`Recorder::resume`] does.
    pub fn new(replay: &Replay) -> Result<Self, Mismatch> {
        Self::for_purpose(replay, Purpose::Resume)
    }

    fn for_purpose(replay: &Replay, purpose: Purpose) -> Result<Self, Mismatch> {
        let options = replay.options().map_err(|what| Mismatch { moment: 0, what })?;
        let mut loader = Loader { files: Files::new(), worlds: replay.worlds.clone(), options };
        let mut setup = replay.setup().clone();
        if let Purpose::Watch(agent) = purpose {
            setup.watched = Some(agent);
        }
        let first = loader.load(&replay.moments[0].input);
        replay.check_world(first.worlds())?;
        let recorder = Recorder::new(&first, &setup)
            .map_err(|why| replay.mismatch(0, &format!("the game cannot be dealt: {why}")))?;
        let mut rerun = Self { recorder, loader, purpose };
        rerun.play(replay, 0).map_err(|what| replay.mismatch(0, &what))?;
        Ok(rerun)
    }

    /// Gives the last moment that has been played.
    pub fn at(&self) -> usize {
        self.recorder.replay.end()
    }

    /// Plays on, up to and with a moment.
    ///
    /// # Errors
    /// Fails if a moment does not come out the same. It is then of no more use.
    pub fn play_to(&mut self, replay: &Replay, at: usize) -> Result<(), Mismatch> {
        for place in self.at() + 1..=at.min(replay.end()) {
            self.play(replay, place).map_err(|what| replay.mismatch(place, &what))?;
        }
        Ok(())
    }

    fn play(&mut self, replay: &Replay, place: usize) -> Result<(), String> {
        let Self { recorder, loader, purpose } = self;
        let then = &replay.moments[place];
        let seat = then.seat.unwrap_or(0);
        if let Purpose::Record(seat) = *purpose {
            recorder.record_agent_in(seat);
        }
        match &then.input {
            _ if place == 0 => {}
            Input::Load(_) => {
                recorder.reload(&loader.load(&then.input)).map_err(|errors| errors.to_string())?;
            }
            Input::Step
                if let (PlayerSpec::Search(search), Some(played)) =
                    (replay.setup().player(seat), &then.played)
                    && (search.is_timed() || *purpose != Purpose::Verify) =>
            {
                recorder.repeat(played, then.detail.as_ref())?;
            }
            Input::Step => {
                recorder.step();
            }
            Input::Move(notation) => {
                let manner = then.played.as_ref().map(Played::manner).unwrap_or_default();
                recorder
                    .submit_after(manner, seat, notation)
                    .map_err(|why| format!("`{notation}` is refused: {why}"))?;
            }
            other => recorder.intervene(seat, other)?,
        }
        let now = recorder.replay.moments.get(place).ok_or("the match takes no step here")?;
        match purpose {
            Purpose::Watch(_) => Ok(()),
            _ => compare(then, now, replay.other_release().is_none()),
        }
    }
}

impl Replay {
    /// The release that recorded it, if that is not this one. Then only its moves, faults and results can be verified.
    pub fn other_release(&self) -> Option<&str> {
        Some(&*self.header.release).filter(|release| *release != env!("CARGO_PKG_VERSION"))
    }

    /// Gives the options to play it again with, or says why it cannot be.
    fn options(&self) -> Result<Options, String> {
        let header = &self.header;
        let mut options = Options::default();
        if header.rules == 0 {
            return Err("it is of an attached game, which only that game can play".to_owned());
        } else if header.rules != RULES {
            return Err(format!(
                "it was played under version {} of the rules, by Tickwright {}, and this release has version {RULES}; it can still be viewed",
                header.rules, header.release
            ));
        }
        // A file from someone else must not be able to lift the guard.
        if header.instructions / 20 > options.limits.instructions
            || header.memory_bytes / 20 > options.limits.memory_bytes
        {
            return Err("it asks for over 20 times the usual limits on Lua".to_owned());
        }
        options.limits.instructions = header.instructions;
        options.limits.memory_bytes = header.memory_bytes;
        options.mocks.clone_from(&header.mocks);
        Ok(options)
    }

    fn check_world(&self, worlds: &Worlds) -> Result<(), Mismatch> {
        let recorded = self.header.spec.as_ref().filter(|_| !self.setup().is_sandbox);
        let Some(WorldSpec { name, version, .. }) = recorded else { return Ok(()) };
        let obstacle = match worlds.spec(name) {
            Err(_) => format!("it is a game of `{name}`, a world that this program lacks"),
            Ok(ours) if ours.version != *version => format!(
                "it was played under version {version} of `{name}`, and this program has version {}",
                ours.version
            ),
            Ok(_) => return Ok(()),
        };
        Err(Mismatch { moment: 0, what: format!("{obstacle}; it can still be viewed") })
    }

    fn mismatch(&self, moment: usize, what: &str) -> Mismatch {
        let number = self.moves().take_while(|&(at, _)| at < moment).count() + 1;
        Mismatch {
            moment,
            what: format!(
                "at move {number}, in turn {} (moment {moment}), {what}",
                self.moments[moment].turn
            ),
        }
    }
}

/// Hashes and wording hold only within a release. Moves and results hold under one version of the rules.
fn compare(then: &Moment, now: &Moment, is_same_release: bool) -> Result<(), String> {
    let move_of = |moment: &Moment| {
        moment.played.as_ref().map_or("no move".to_owned(), |played| {
            format!("`{}` by seat {}", played.notation, played.seat)
        })
    };
    let fault_of = |moment: &Moment| {
        moment
            .fault
            .as_ref()
            .map_or("no fault".to_owned(), |fault| format!("a fault in {}", fault.1.node))
    };
    let result_of = |moment: &Moment| match (moment.winner, moment.to_move) {
        (Some(seat), _) => format!("a win for seat {seat}"),
        (_, Some(seat)) => format!("seat {seat} to move"),
        _ if let Some(seats) = &moment.winners => format!("a win for the seats {seats:?}"),
        _ => "a draw".to_owned(),
    };
    for tell in [move_of, fault_of, result_of] {
        if tell(then) != tell(now) {
            return Err(format!(
                "the replay has {}, and playing it again gives {}",
                tell(then),
                tell(now)
            ));
        }
    }
    let notes = |moment: &Moment| moment.detail.as_ref().map(|detail| detail.notes.clone());
    let differences = [
        (then.played != now.played, "the move's timing or story"),
        ((then.seat, then.turn) != (now.seat, now.turn), "the seat or the turn"),
        (then.view != now.view || then.pictures != now.pictures, "the position"),
        (then.keys != now.keys, "a blackboard value"),
        (!then.trees.iter().flatten().eq(now.trees.iter().flatten()), "a tree"),
        (then.detail.is_some() && notes(then) != notes(now), "the trace"),
        (then.hash != now.hash, "the hash of the state"),
    ];
    match differences.into_iter().find(|&(differs, _)| differs && is_same_release) {
        Some((_, what)) => Err(format!("{what} differs from the replay's")),
        None => Ok(()),
    }
}
