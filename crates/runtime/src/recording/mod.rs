//! What the flight recorder has kept: each recorded agent's ticks, with all that the game told it.

mod entry;
mod file;
mod track;

use std::collections::BTreeMap;

pub(crate) use entry::{Cause, Entry, Part, RecordedProgram, RunStarts, Start, Step};
pub use entry::{Piece, RecordedAgent};
pub use file::RecordingError;
pub(crate) use track::Track;

use crate::picture::Picture;
use crate::{Limits, Manifest, Sources};

/// The last seconds of some agents, to [save](Self::save_in) and to open in the editor. Get one from
/// [`Runtime::recording`](crate::Runtime::recording).
///
/// It holds the trees and scripts that were running, so it needs neither the game nor the project. It can be sent to
/// another thread.
#[derive(Clone, Debug, PartialEq)]
pub struct Recording {
    pub(crate) manifest: Manifest,
    pub(crate) limits: Limits,
    /// The release that recorded it.
    pub(crate) release: String,
    files: BTreeMap<u32, BTreeMap<String, String>>,
    pub(crate) programs: BTreeMap<u32, RecordedProgram>,
    pub(crate) tracks: BTreeMap<u64, Track>,
    /// Each with the count of ticks before it.
    pictures: Vec<(u64, Picture)>,
    /// The agent whose entries are being added.
    current: Option<u64>,
    cut: Option<usize>,
}

impl Recording {
    /// Makes an empty one, for the pieces that an attached game sends.
    #[doc(hidden)]
    pub fn new(manifest: &Manifest, limits: Limits) -> Self {
        let mut manifest = manifest.clone();
        manifest.leaves.retain(|leaf| leaf.declared_at.is_none());
        Self {
            manifest,
            limits,
            release: env!("CARGO_PKG_VERSION").to_owned(),
            files: BTreeMap::new(),
            programs: BTreeMap::new(),
            tracks: BTreeMap::new(),
            pictures: Vec::new(),
            current: None,
            cut: None,
        }
    }

    /// What the game offers to trees.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The agents that have something on record.
    pub fn agents(&self) -> impl Iterator<Item = &RecordedAgent> {
        self.tracks.values().map(|track| &track.agent)
    }

    /// The number of the line at which its file was cut short, if it was. It has all that came before.
    pub fn cut_at(&self) -> Option<usize> {
        self.cut
    }

    /// The release that recorded it, if that is not this one.
    pub fn other_release(&self) -> Option<&str> {
        Some(&*self.release).filter(|release| *release != env!("CARGO_PKG_VERSION"))
    }

    /// Adds a piece, unless it does not hold together with those before it.
    #[doc(hidden)]
    pub fn push(&mut self, Piece(part): Piece) -> Result<(), &'static str> {
        match part {
            Part::Files(number, files) => _ = self.files.insert(number, files),
            Part::Program(number, program) => {
                let mut nodes = program.nodes.iter().enumerate();
                let is_a_tree =
                    nodes.all(|(at, node)| node.parent.map_or(at == 0, |parent| parent < at));
                if !is_a_tree || program.nodes.is_empty() || !program.layout.is_a_tree() {
                    return Err("its tree is not a tree");
                } else if !self.files.contains_key(&program.files) {
                    return Err("it names files that are not in the recording");
                }
                self.programs.entry(number).or_insert(*program);
            }
            Part::Agent(agent) => {
                self.current = Some(agent.id);
                let track = self.tracks.entry(agent.id).or_insert_with(|| Track::of(&agent));
                track.agent = agent;
            }
            Part::Entry(entry) => {
                let track = self.current.and_then(|agent| self.tracks.get_mut(&agent));
                track.ok_or("it is of no agent")?.push(entry, &self.programs)?;
            }
            Part::Picture(order, picture) => self.pictures.push((order, *picture)),
        }
        Ok(())
    }

    /// Gives the number of an agent's latest tick.
    #[doc(hidden)]
    pub fn last_tick(&self, agent: u64) -> Option<u64> {
        Some(self.tracks.get(&agent)?.ticks().next_back()?.1.tick)
    }

    /// Forgets all but about so many of each agent's latest ticks, and of the pictures.
    #[doc(hidden)]
    pub fn keep_latest(&mut self, ticks: u64) {
        for track in self.tracks.values_mut() {
            track.keep_latest(ticks);
        }
        self.pictures.drain(..self.pictures.len().saturating_sub(ticks as usize));
    }

    /// Gives the game's picture as it was after a tick, by that tick's order among all agents'.
    #[doc(hidden)]
    pub fn picture_after(&self, order: u64) -> Option<&Picture> {
        let later = self.pictures.partition_point(|&(shown, _)| shown < order);
        // The first of all may be from long after, if the pictures have been forgotten sooner than the ticks.
        let is_near = |&&(shown, _): &&(u64, Picture)| {
            later > 0
                || self.pictures.get(1).is_none_or(|next| shown - order <= next.0.abs_diff(shown))
        };
        let found = self.pictures.get(later).or(self.pictures.last());
        found.filter(|found| found.0 < order || is_near(found)).map(|(_, picture)| picture)
    }

    pub(crate) fn files_of(&self, program: &RecordedProgram) -> &BTreeMap<String, String> {
        &self.files[&program.files]
    }

    pub(crate) fn sources_of(&self, program: &RecordedProgram) -> Sources {
        let mut sources = Sources::new();
        for (path, text) in self.files_of(program) {
            sources.insert(path, text);
        }
        sources
    }
}
