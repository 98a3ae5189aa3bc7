//! Takes pieces from a recorder: all that it has, or what is new since the last look.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Recorder;
use super::buffer::{Segment, Version};
use crate::AgentId;
use crate::engine::Engine;
use crate::recording::{Entry, Part, Piece, Recording};

/// Remembers what it has already given.
#[derive(Debug, Default)]
pub(crate) struct Reader {
    files: FxHashSet<u32>,
    programs: FxHashSet<u32>,
    /// For each agent, the serial of a segment, and how many of its bytes have been read.
    places: FxHashMap<AgentId, (u64, usize)>,
    /// The count of ticks before the latest picture.
    picture: Option<u64>,
}

impl Reader {
    /// Adds an agent's new entries to `pieces`, after all that they refer to. It stops at the end of a segment once
    /// `pieces` has `enough`.
    pub fn read(
        &mut self,
        recorder: &Recorder,
        id: AgentId,
        pieces: &mut Vec<Piece>,
        enough: usize,
    ) {
        let Some(buffer) = recorder.buffers.get(&id) else { return };
        let mut has_named_agent = false;
        for segment in &buffer.segments {
            let from = match self.places.get(&id) {
                Some(&(serial, _)) if serial > segment.serial => continue,
                Some(&(serial, read)) if serial == segment.serial => read,
                _ => 0,
            };
            if pieces.len() >= enough {
                return;
            } else if from == segment.bytes.len() {
                continue;
            }
            self.introduce(&segment.version, pieces);
            if !std::mem::replace(&mut has_named_agent, true) {
                pieces.push(Piece(Part::Agent(buffer.agent.clone())));
            }
            let follows_gap = self.has_missed_something(recorder, id, segment);
            for mut entry in segment.entries(from) {
                if let Entry::Start(start) = &mut entry {
                    start.follows_gap |= follows_gap;
                }
                pieces.push(Piece(Part::Entry(entry)));
            }
            self.places.insert(id, (segment.serial, segment.bytes.len()));
        }
    }

    /// Whether the segment before this one was forgotten before it was known to have been read to its end.
    fn has_missed_something(&self, recorder: &Recorder, id: AgentId, segment: &Segment) -> bool {
        let last_read = self.places.get(&id).map(|&(serial, _)| serial);
        last_read != segment.follows
            || last_read.is_none_or(|serial| !recorder.segments.contains_key(&serial))
    }

    fn introduce(&mut self, version: &Version, pieces: &mut Vec<Piece>) {
        if self.files.insert(version.program.files) {
            pieces.push(Piece(Part::Files(version.program.files, version.files())));
        }
        if self.programs.insert(version.number) {
            pieces.push(Piece(Part::Program(version.number, Box::new(version.program.clone()))));
        }
    }

    /// Adds the pictures that are new, or at most so many of the latest.
    pub fn read_pictures(&mut self, recorder: &Recorder, pieces: &mut Vec<Piece>, most: usize) {
        let is_new = |&&(_, order, _): &&(_, u64, _)| Some(order) > self.picture;
        let new: Vec<_> = recorder.pictures.iter().rev().take_while(is_new).take(most).collect();
        for (_, order, json) in new.into_iter().rev() {
            self.picture = Some(*order);
            // One with a number that is not finite cannot be read back.
            let picture = serde_json::from_slice(json).ok();
            pieces.extend(picture.map(|picture| Piece(Part::Picture(*order, picture))));
        }
    }
}

impl Recorder {
    pub fn recording(&self, engine: &Engine) -> Recording {
        let mut recording = Recording::new(&engine.bindings.manifest, engine.project.0.limits);
        let mut reader = Reader::default();
        let mut pieces = Vec::new();
        for &id in self.buffers.keys() {
            reader.read(self, id, &mut pieces, usize::MAX);
        }
        reader.read_pictures(self, &mut pieces, usize::MAX);
        for piece in pieces {
            recording.push(piece).expect("a recorder's own pieces hold together");
        }
        recording
    }
}
