//! Follows the lines as they run, and gathers what was wanted of them.

use mlua::ffi;
use rustc_hash::FxHashMap;

use super::stack::{Call, Event, HookedVm};
use super::{Caller, INLINE, LineCount, OpenCall, Report, Snapshot, Step, Wanted, evaluation};
use crate::NodePlace;

/// A file's place in the report, and a line of it.
type Line = (u32, u32);

pub(super) struct Watcher {
    wanted: Wanted,
    report: Report,
    files_by_chunk: FxHashMap<String, u32>,
    /// Each caller's place in the report, by its entity and node.
    callers: FxHashMap<Option<(u64, u32)>, u32>,
    /// The VM that last ran a leaf. While it waits for a Lua world's rules, their calls stand on top of its own.
    leaves: Option<HookedVm>,
    entry: u32,
    /// The caller of the call into Lua that is under way.
    open_entry: Option<u32>,
    /// The latest step on the line of the fault that is wanted.
    latest_at_fault: Option<usize>,
    counts: FxHashMap<Line, LineCount>,
    /// The line that is being paid for, with its VM and what was left of that one's budget.
    paying: Option<(Line, HookedVm, usize)>,
}

impl Watcher {
    pub fn new(wanted: Wanted) -> Self {
        Self {
            wanted,
            report: Report::default(),
            files_by_chunk: FxHashMap::default(),
            callers: FxHashMap::default(),
            leaves: None,
            entry: 0,
            open_entry: None,
            latest_at_fault: None,
            counts: FxHashMap::default(),
            paying: None,
        }
    }

    pub fn finish(mut self) -> Report {
        self.pay();
        for ((file, line), count) in self.counts {
            let file = &self.report.files[file as usize];
            if file != INLINE {
                self.report.counts.entry(file.clone()).or_default().insert(line as usize, count);
            }
        }
        self.report
    }

    pub fn observe(
        &mut self,
        machine: &HookedVm,
        thread: *mut ffi::lua_State,
        record: *mut ffi::lua_Debug,
    ) {
        let Some((event, shared)) = Event::of(thread, record).zip(machine.shared()) else { return };
        let is_of_rules = shared.unattached.borrow().is_some();
        let is_tried_out = is_of_rules
            && self
                .leaves
                .iter()
                .filter_map(HookedVm::shared)
                .any(|leaves| leaves.is_searching.get());
        let is_loading = shared.loading.borrow().is_some();
        if (is_loading && !self.wanted.with_loading) || (is_tried_out && !self.wanted.with_searches)
        {
            return;
        }
        if !is_of_rules && self.leaves.as_ref().is_none_or(|leaves| !leaves.is(machine)) {
            self.leaves = Some(machine.clone());
        }
        let mut calls = Vec::new();
        machine.add_calls(Some((thread, matches!(event, Event::Return).into())), &mut calls);
        if let Some(leaves) = self.leaves.as_ref().filter(|_| is_of_rules) {
            leaves.add_calls(None, &mut calls);
        }
        self.pay();
        let Some(innermost) = calls.first() else {
            self.open_entry = None;
            return;
        };
        let line = (self.file_of(innermost), innermost.line() as u32);
        if self.wanted.counts_lines {
            let left = innermost.machine.shared().map_or(0, |shared| shared.meter.left());
            self.paying = Some((line, innermost.machine.clone(), left));
        }
        if let Event::Line = event {
            self.step(line, &mut calls);
        }
    }

    pub fn note_fault(&mut self, place: Option<&(String, usize)>) {
        let wanted = self.wanted.fault_at.as_ref().filter(|(file, _)| file != INLINE);
        if place == wanted {
            self.report.fault = self.report.fault.or(self.latest_at_fault);
        }
        self.open_entry = None;
    }

    /// Charges what has been spent since the last event to the line that was running.
    fn pay(&mut self) {
        if let Some((line, machine, left)) = self.paying.take()
            && let Some(shared) = machine.shared()
        {
            self.counts.entry(line).or_default().cost +=
                left.saturating_sub(shared.meter.left()) as u64;
        }
    }

    fn step(&mut self, (file, line): Line, calls: &mut [Call]) {
        let number = self.report.total;
        self.report.total += 1;
        if self.wanted.counts_lines {
            self.counts.entry((file, line)).or_default().runs += 1;
        }
        if number < self.wanted.steps.end {
            let step = self.describe((file, line), calls);
            self.report.steps.extend(self.wanted.steps.contains(&number).then_some(step));
        }
        let path = &self.report.files[file as usize];
        if self
            .wanted
            .fault_at
            .as_ref()
            .is_some_and(|(wanted, at)| wanted == path && (path == INLINE || *at == line as usize))
        {
            self.latest_at_fault = Some(number);
        }
        if self.report.hit.is_none() && number >= self.wanted.breakpoints_from {
            let mut here = self
                .wanted
                .breakpoints
                .iter()
                .filter(|point| point.line == line as usize && point.file == *path);
            self.report.hit = here.find_map(|point| match point.condition.trim() {
                "" => Some((number, None)),
                // A condition that cannot be asked must not pass for one that is false.
                condition => match evaluation::evaluate(&mut calls[0], condition) {
                    Ok((_, is_true)) => is_true.then_some((number, None)),
                    Err(mistake) => Some((number, Some(mistake))),
                },
            });
        }
        let level = self.wanted.level.min(calls.len() - 1);
        if self.wanted.snapshots.contains(&number) {
            let open = calls.iter().map(|call| {
                let file = self.file_of(call);
                OpenCall {
                    file: self.report.files[file as usize].clone(),
                    line: call.line(),
                    first_line: call.first_line(),
                }
            });
            let snapshot = Snapshot {
                calls: open.collect(),
                variables: evaluation::variables(&mut calls[level]),
            };
            self.report.snapshots.insert(number, snapshot);
        }
        if let Some((_, expressions)) = self.wanted.expressions.take_if(|(at, _)| *at == number) {
            let evaluate =
                |expression: &String| Ok(evaluation::evaluate(&mut calls[level], expression)?.0);
            self.report.results = expressions.iter().map(evaluate).collect();
        }
    }

    /// It must see every step from the first on, so that entries and callers are numbered alike in every run.
    fn describe(&mut self, (file, line): Line, calls: &[Call]) -> Step {
        // While the rules answer a leaf, its tick is in use and cannot be asked whose it is.
        let is_nested =
            calls.last().is_some_and(|outermost| !outermost.machine.is(&calls[0].machine));
        let caller =
            self.open_entry.filter(|_| is_nested).unwrap_or_else(|| self.caller_of(&calls[0]));
        if self.open_entry.replace(caller) != Some(caller) {
            self.entry += 1;
        }
        let depth = calls.iter().map(|call| 1 + u32::from(call.is_tail_call())).sum();
        Step { file, line, depth, entry: self.entry, caller }
    }

    fn caller_of(&mut self, call: &Call) -> u32 {
        let Self { callers, report, .. } = self;
        let mut place_of = |key, make: &dyn Fn() -> Caller| {
            *callers.entry(key).or_insert_with(|| {
                report.callers.push(make());
                report.callers.len() as u32 - 1
            })
        };
        let of_node = call.machine.shared().and_then(|shared| {
            shared.lent.borrow(|tick| {
                // A call from the host has no tree.
                let (node, _) = tick.current.filter(|_| !tick.nodes.is_empty())?;
                let entity = tick.state.entity;
                Some(place_of(Some((entity, node)), &|| Caller::Node {
                    entity,
                    node: NodePlace::of(tick.program, node),
                }))
            })?
        });
        of_node.unwrap_or_else(|| place_of(None, &|| Caller::Game))
    }

    fn file_of(&mut self, call: &Call) -> u32 {
        if let Some(&known) = self.files_by_chunk.get(call.chunk()) {
            return known;
        }
        let file = call.machine.shared().and_then(|shared| shared.chunks.file(call.chunk()));
        self.report.files.push(file.unwrap_or(INLINE.to_owned()));
        let place = self.report.files.len() as u32 - 1;
        self.files_by_chunk.insert(call.chunk().to_owned(), place);
        place
    }
}
