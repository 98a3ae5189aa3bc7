//! Keeps a displaced branch's clean-up from undoing what its successor has just written to the blackboard.
//!
//! A reactive parent learns that a branch is displaced only by ticking the one that takes its place, so the clean-up
//! runs second. It should have the effect of running first, as its intents do. So where the successor has written a
//! key, the clean-up's write is dropped. A clean-up that reads the key first has seen the new value, as in
//! `bb.holders = bb.holders - 1`, and its write stands.

use super::{Flow, Tick};

/// A point in the order of all writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stamp(u64);

/// When each slot was last written. One runtime's agents share this, since only writes within a tick are compared.
#[derive(Debug, Default)]
pub(crate) struct Writes {
    now: Stamp,
    /// The latest write to each slot. A write of the value that was there already counts too.
    latest: Vec<Stamp>,
    /// While a displaced branch is being halted, this says when its successor began.
    successor: Option<Stamp>,
    /// The successor's slots that the clean-up in hand has read.
    seen: Vec<u32>,
}

impl Writes {
    fn is_successors(&self, slot: u32) -> bool {
        self.successor.is_some_and(|began| {
            self.latest.get(slot as usize).is_some_and(|&written| written > began)
        })
    }

    #[inline]
    pub fn note_read(&mut self, slot: u32) {
        if self.is_successors(slot) && !self.seen.contains(&slot) {
            self.seen.push(slot);
        }
    }

    /// Notes a write, and says whether it is to be made.
    pub fn admit(&mut self, slot: u32) -> bool {
        if self.successor.is_some() {
            return !self.is_successors(slot) || self.seen.contains(&slot);
        }
        if self.latest.len() <= slot as usize {
            self.latest.resize(slot as usize + 1, Stamp::default());
        }
        self.now.0 += 1;
        self.latest[slot as usize] = self.now;
        true
    }

    pub fn begin_clean_up(&mut self) {
        self.seen.clear();
    }
}

impl Tick<'_> {
    /// Take this before ticking a node that may displace another.
    #[inline(always)]
    pub fn stamp(&self) -> Stamp {
        self.scratch.writes.now
    }

    /// Halts what has been displaced by whatever has run since `successor`.
    #[inline]
    pub fn displace(&mut self, successor: Stamp, halt: impl FnOnce(&mut Self)) -> Flow<()> {
        self.scratch.writes.successor = Some(successor);
        halt(self);
        self.scratch.writes.successor = None;
        self.check()
    }

    /// Halts every running child of `parent` but `child`, which began its tick at `successor`.
    #[inline]
    pub fn give_way_to(&mut self, parent: u32, child: u32, successor: Stamp) -> Flow<()> {
        self.displace(successor, |tick| tick.halt_children(parent, Some(child)))
    }
}
