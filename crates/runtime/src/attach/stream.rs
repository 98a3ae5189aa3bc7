//! Sends an editor what is new of the watched agent: its record or, to an editor that does not know records, its ticks.

use std::sync::mpsc::{SyncSender, TrySendError};

use super::protocol::{Tick, ToEditor};
use super::view::{Shown, Viewer};
use crate::recorder::{Reader, Recorder};
use crate::{AgentId, LogLine, Recording, Traced};

/// About how many pieces one message has. A long history takes several frames to send.
const PIECES_AT_ONCE: usize = 1000;

pub(super) enum Stream {
    Record {
        reader: Reader,
        /// What there was no room for. The record must have no hole, so nothing more is read until it has gone.
        unsent: Option<Box<ToEditor>>,
    },
    Ticks(Box<Ticks>),
}

pub(super) struct Ticks {
    reader: Reader,
    recording: Recording,
    viewer: Option<Viewer>,
    knows_events: bool,
    /// The keys and the log of ticks that there was no room for, and lines that are not the agent's own.
    unsent: Tick,
}

impl Stream {
    pub fn of_record() -> Self {
        Self::Record { reader: Reader::default(), unsent: None }
    }

    pub fn of_ticks(recording: Recording, knows_events: bool) -> Self {
        let reader = Reader::default();
        let unsent = Tick::default();
        Self::Ticks(Box::new(Ticks { reader, recording, viewer: None, knows_events, unsent }))
    }

    /// Call this when another agent comes to be watched.
    pub fn switch(&mut self) {
        if let Self::Ticks(ticks) = self {
            let empty = Recording::new(&ticks.recording.manifest, ticks.recording.limits);
            *self = Self::of_ticks(empty, ticks.knows_events);
        }
    }

    /// Sends a line of the log that is not the watched agent's own. `whose` is the name of its agent.
    pub fn add_line(
        &mut self,
        whose: Option<String>,
        line: LogLine,
        replies: &SyncSender<ToEditor>,
    ) {
        match self {
            Self::Record { .. } => {
                _ = replies.try_send(ToEditor::Logged(whose, line.kind, line.text))
            }
            Self::Ticks(ticks) if ticks.unsent.log.len() < PIECES_AT_ONCE => {
                let node = line.origin.map(|(_, node)| (node.file, node.position));
                let text = whose.map_or(line.text.clone(), |name| format!("{name}: {}", line.text));
                ticks.unsent.log.push((line.kind, node, text));
            }
            Self::Ticks(_) => {}
        }
    }

    /// Gives `None` if the editor is gone, or so far behind that it would miss more than ticks.
    pub fn send(
        &mut self,
        recorder: &Recorder,
        watched: Option<AgentId>,
        replies: &SyncSender<ToEditor>,
    ) -> Option<()> {
        let (reader, unsent) = match self {
            Self::Record { reader, unsent } => (reader, unsent),
            Self::Ticks(ticks) => {
                return watched.map_or(Some(()), |agent| ticks.send(recorder, agent, replies));
            }
        };
        let message = unsent.take().map(|message| *message).or_else(|| {
            let mut pieces = Vec::new();
            if let Some(agent) = watched {
                reader.read(recorder, agent, &mut pieces, PIECES_AT_ONCE);
            }
            reader.read_pictures(recorder, &mut pieces, PIECES_AT_ONCE);
            (!pieces.is_empty()).then_some(ToEditor::Recorded(pieces))
        });
        let Some(message) = message else { return Some(()) };
        match replies.try_send(message) {
            Err(TrySendError::Disconnected(_)) => return None,
            Err(TrySendError::Full(message)) => *unsent = Some(Box::new(message)),
            Ok(()) => {}
        }
        Some(())
    }
}

impl Ticks {
    fn send(
        &mut self,
        recorder: &Recorder,
        agent: AgentId,
        replies: &SyncSender<ToEditor>,
    ) -> Option<()> {
        let mut pieces = Vec::new();
        self.reader.read(recorder, agent, &mut pieces, usize::MAX);
        for piece in pieces {
            self.recording.push(piece).ok()?;
        }
        let is_first = self.viewer.is_none();
        let viewer = self.viewer.get_or_insert_with(|| Viewer::of(agent.to_bits()));
        viewer.shows_actions = false;
        let mut shown = viewer.catch_up(&self.recording);
        if is_first {
            // Such an editor expects no history.
            shown = Vec::from_iter(viewer.tree(&self.recording).map(Shown::Tree));
        }
        let is_paused = recorder.debugger.as_ref().is_some_and(|debugger| debugger.is_holding());
        let keys = if is_paused { viewer.take_keys() } else { None };
        self.recording.keep_latest(64);
        for shown in shown {
            match shown {
                Shown::Tree(tree) => {
                    self.unsent.keys.clear();
                    replies.try_send(ToEditor::Tree(Box::new(tree))).ok()?;
                }
                Shown::Tick(tick, _) => self.send_tick(tick, replies)?,
            }
        }
        keys.map_or(Some(()), |tick| self.send_tick(tick, replies))
    }

    fn send_tick(&mut self, mut tick: Tick, replies: &SyncSender<ToEditor>) -> Option<()> {
        let is_known =
            |(_, traced): &(usize, Traced)| self.knows_events || traced.is_in_first_format();
        tick.hit =
            tick.hit.map(|hit| tick.trace[..hit].iter().filter(|entry| is_known(entry)).count());
        tick.trace.retain(is_known);
        self.unsent.keys.retain(|(key, _)| tick.keys.iter().all(|(newer, _)| newer != key));
        tick.keys.append(&mut self.unsent.keys);
        tick.log.splice(..0, self.unsent.log.drain(..));
        match replies.try_send(ToEditor::Tick(Box::new(tick))) {
            Err(TrySendError::Full(ToEditor::Tick(tick))) => self.unsent.keys = tick.keys,
            Err(_) => return None,
            Ok(()) => {}
        }
        Some(())
    }
}
