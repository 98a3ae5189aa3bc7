//! One agent's entries while they are being recorded, packed as bytes in segments that each begin with a start.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use crate::clock::Nanos;
use crate::recording::{Entry, RecordedAgent, RecordedProgram, RunStarts};
use crate::{FileKind, Sources};

/// A segment ends after this many ticks or bytes. The recorder forgets a whole one at a time.
const SEGMENT_TICKS: u32 = 64;
const SEGMENT_BYTES: usize = 32 << 10;
/// What the recorder's own lists spend on one segment, with room to spare.
const SEGMENT_OVERHEAD: usize = 256;

/// A tree, and the files that it was compiled from, as all its agents' segments share them.
#[derive(Debug)]
pub(super) struct Version {
    pub number: u32,
    pub program: RecordedProgram,
    pub sources: Sources,
}

impl Version {
    pub fn files(&self) -> BTreeMap<String, String> {
        let kinds = [FileKind::Tree, FileKind::Script];
        let files = kinds.into_iter().flat_map(|kind| self.sources.files(kind));
        files.filter_map(|(path, text)| Some((path.to_owned(), text.ok()?.to_owned()))).collect()
    }
}

#[derive(Debug)]
pub(super) struct Segment {
    /// The segment's place among all the segments that the recorder has begun.
    pub serial: u64,
    /// The serial of the buffer's segment before it.
    pub follows: Option<u64>,
    /// The serial of the segment in which the oldest Lua action began that is running at its start, or else its own.
    pub needs: u64,
    pub time: Nanos,
    pub version: Arc<Version>,
    pub bytes: Vec<u8>,
    pub ticks: u32,
}

impl Segment {
    pub fn size(&self) -> usize {
        SEGMENT_OVERHEAD + self.bytes.capacity()
    }

    /// Unpacks the entries from a place in its bytes on.
    pub fn entries(&self, from: usize) -> impl Iterator<Item = Entry> {
        let mut rest = &self.bytes[from..];
        std::iter::from_fn(move || {
            let (entry, after) = postcard::take_from_bytes(rest).ok()?;
            rest = after;
            Some(entry)
        })
    }
}

#[derive(Debug)]
pub(super) struct AgentBuffer {
    pub agent: RecordedAgent,
    pub segments: VecDeque<Segment>,
    /// The recorder's time at its latest tick.
    pub time: Option<Nanos>,
    pub ticks: u64,
    /// The blackboard's count of changes, as of the latest entry.
    pub changes: i64,
    pub runs: RunStarts,
}

impl AgentBuffer {
    pub fn new(agent: RecordedAgent) -> Self {
        let runs = RunStarts::default();
        Self { agent, segments: VecDeque::new(), time: None, ticks: 0, changes: 0, runs }
    }

    /// Gives how much more memory it has taken. With no segment, the entry is lost.
    pub fn add(&mut self, entry: &Entry) -> usize {
        let Some(segment) = self.segments.back_mut() else { return 0 };
        let before = segment.size();
        postcard::serialize_with_flavor(entry, Appending(&mut segment.bytes))
            .expect("an entry is plain data");
        segment.size() - before
    }

    pub fn needs_new_segment(&self) -> bool {
        let is_full =
            |last: &Segment| last.ticks >= SEGMENT_TICKS || last.bytes.len() >= SEGMENT_BYTES;
        self.segments.back().is_none_or(is_full)
    }

    /// Counts the oldest segments that are not needed to run the agent again from some time on.
    pub fn needless_segments(&self, from: Nanos) -> usize {
        let begun_by_then = self.segments.iter().take_while(|segment| segment.time <= from);
        let Some(needed) = begun_by_then.last().map(|segment| segment.needs) else { return 0 };
        if self.agent.is_gone && self.time.is_none_or(|last| last < from) {
            return self.segments.len();
        }
        self.segments.iter().take_while(|segment| segment.serial < needed).count()
    }
}

/// Nearly every number in an entry packs into one byte, and postcard's own writers call `memcpy` for each.
struct Appending<'a>(&'a mut Vec<u8>);

impl postcard::ser_flavors::Flavor for Appending<'_> {
    type Output = ();

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline(always)]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match *bytes {
            [only] => self.0.push(only),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}
