//! The lines that one tick runs, as many as are kept, and which of them a stride ends at.

use std::collections::BTreeSet;
use std::ops::Range;

use tickwright_runtime::Sources;
use tickwright_runtime::probe::{Caller, Report, Step, Wanted};

use crate::editor::worker::{LineStride, Reach, StopCause};

/// Of a longer tick, this many lines are kept at a time. Each takes 20 bytes.
pub const MOST_STEPS: usize = 200_000;
/// The variables are kept for so many lines each way, and for as many strides over calls.
const NEAR: usize = 15;

pub struct Stepping {
    pub moment: usize,
    pub step: usize,
    pub level: usize,
    pub cause: Option<(usize, StopCause)>,
    /// Whether it was a breakpoint that first stopped in this tick, so that those on nodes are still to be looked for.
    pub began_at_breakpoint: bool,
    pub with_searches: bool,
    /// The first step that is kept.
    pub first: usize,
    pub report: Report,
    pub sources: Sources,
}

impl Stepping {
    pub fn new(moment: usize) -> Self {
        Self {
            moment,
            step: 0,
            level: 0,
            cause: None,
            began_at_breakpoint: false,
            with_searches: false,
            first: 0,
            report: Report::default(),
            sources: Sources::new(),
        }
    }

    fn kept(&self) -> Range<usize> {
        self.first..self.first + self.report.steps.len()
    }

    pub fn get(&self, step: usize) -> Option<Step> {
        self.report.steps.get(step.checked_sub(self.first)?).copied()
    }

    pub fn caller(&self, step: Step) -> &Caller {
        &self.report.callers[step.caller as usize]
    }

    /// Gives the first step that runs for a caller of some kind.
    pub fn first_for(&self, is_wanted: impl Fn(&Caller) -> bool) -> Option<usize> {
        self.kept()
            .zip(&self.report.steps)
            .find(|&(_, &step)| is_wanted(self.caller(step)))
            .map(|(number, _)| number)
    }

    /// Gives what to ask of a rerun, so as to stand at a step and take the next few without another.
    pub fn wanted_around(&self, step: usize) -> Wanted {
        let mut snapshots: BTreeSet<_> = (step.saturating_sub(NEAR)..=step + NEAR).collect();
        if let Some(from) = self.get(step) {
            let is_level =
                |&other: &usize| self.get(other).is_some_and(|other| other.depth <= from.depth);
            snapshots.extend((step + 1..self.kept().end).filter(is_level).take(NEAR));
            snapshots.extend((self.first..step).rev().filter(is_level).take(NEAR));
        }
        let first = step.saturating_sub(MOST_STEPS / 2);
        Wanted { steps: first..first + MOST_STEPS, snapshots, ..self.wanted() }
    }

    pub fn wanted(&self) -> Wanted {
        Wanted { level: self.level, with_searches: self.with_searches, ..Wanted::default() }
    }

    /// Only stepping into goes from one agent to another, or between an agent and the rules.
    pub fn ends_stride(&self, stride: LineStride, from: Step, to: Step) -> bool {
        let is_same_owner = entity_of(self.caller(from)) == entity_of(self.caller(to));
        let has_left = to.entry != from.entry;
        match stride.reach {
            Reach::Into => true,
            _ if !is_same_owner => false,
            Reach::Over => to.depth <= from.depth || (has_left && !stride.is_back),
            Reach::Out => to.depth < from.depth || has_left,
        }
    }
}

pub fn entity_of(caller: &Caller) -> Option<u64> {
    if let Caller::Node { entity, .. } = caller { Some(*entity) } else { None }
}
