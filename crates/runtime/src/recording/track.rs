//! One agent's entries, and which of its ticks can be run again.

use std::collections::BTreeMap;

use super::{Cause, Entry, RecordedAgent, RecordedProgram, Start, Step};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Track {
    pub agent: RecordedAgent,
    /// The first is a start, and every node that they name is in the program of the start before.
    pub entries: Vec<Entry>,
    /// How many earlier entries it has had.
    pub forgotten: usize,
    /// For each entry, the place of the latest start from which the agent can be brought to it exactly, if there is
    /// one.
    origins: Vec<Option<usize>>,
    /// The origin that the next entry will have.
    origin: Option<usize>,
    /// The starts that will serve once the Lua actions that were in mid-run at them have ended, each with those nodes.
    waiting: Vec<(usize, Vec<u32>)>,
    /// How many nodes and keys the program of the latest start has.
    sizes: Option<(usize, usize)>,
}

impl Track {
    pub fn of(agent: &RecordedAgent) -> Self {
        Self {
            agent: agent.clone(),
            entries: Vec::new(),
            forgotten: 0,
            origins: Vec::new(),
            origin: None,
            waiting: Vec::new(),
            sizes: None,
        }
    }

    pub fn push(
        &mut self,
        entry: Entry,
        programs: &BTreeMap<u32, RecordedProgram>,
    ) -> Result<(), &'static str> {
        if let Entry::Start(start) = &entry {
            let program = programs.get(&start.program).ok_or("its tree is not in the recording")?;
            self.sizes = Some((program.nodes.len(), program.keys.len()));
        }
        let (nodes, keys) = self.sizes.ok_or("it comes before its agent's first state")?;
        let is_node = |node: u32| (node as usize) < nodes;
        let is_sound = match &entry {
            Entry::Start(start) => start.checkpoint.keys().count() == keys,
            Entry::Input(_) => true,
            Entry::Keys(changed) => changed.iter().all(|&(key, _)| (key as usize) < keys),
            Entry::Step(step) => {
                step.trace.iter().all(|&(node, _)| is_node(node))
                    && step.costs.iter().all(|&(node, _)| is_node(node))
                    && step.leaves.iter().all(|leaf| is_node(leaf.node))
                    && step.log.iter().all(|&(_, node, _)| is_node(node))
                    && self.steps().next_back().is_none_or(|(_, last)| last.tick <= step.tick)
            }
        };
        if !is_sound {
            return Err("it names a node, a key or a tick that cannot be");
        }
        self.add(entry);
        Ok(())
    }

    fn add(&mut self, entry: Entry) {
        if let Entry::Start(start) = &entry {
            self.note_start(start);
        }
        self.origins.push(self.origin);
        if let Entry::Step(step) = &entry {
            self.note_step(step);
        }
        self.entries.push(entry);
    }

    fn note_start(&mut self, start: &Start) {
        if start.follows_gap {
            self.origin = None;
            self.waiting.clear();
        }
        let in_lua = start.checkpoint.in_lua();
        // An earlier start that waits for the same actions would serve no sooner.
        self.waiting.retain(|(_, nodes)| nodes != in_lua);
        self.waiting.push((self.entries.len(), in_lua.to_vec()));
        self.take_ready_start();
    }

    fn note_step(&mut self, step: &Step) {
        if step.cause == Cause::Reload {
            self.waiting.clear();
        }
        for ended in step.leaves.iter().filter(|leaf| leaf.is_lua && leaf.ends_action()) {
            for (_, nodes) in &mut self.waiting {
                nodes.retain(|&node| node != ended.node);
            }
        }
        self.take_ready_start();
    }

    fn take_ready_start(&mut self) {
        if let Some(ready) = self.waiting.iter().rposition(|(_, nodes)| nodes.is_empty()) {
            self.origin = Some(self.waiting[ready].0);
            self.waiting.drain(..=ready);
        }
    }

    /// Gives the place of the start from which an entry can be reached exactly.
    pub fn origin_of(&self, place: usize) -> Option<usize> {
        self.origins.get(place).copied().flatten()
    }

    /// Gives each step, with its place among the entries.
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = (usize, &Step)> {
        self.entries.iter().enumerate().filter_map(|(place, entry)| match entry {
            Entry::Step(step) => Some((place, step)),
            _ => None,
        })
    }

    pub fn ticks(&self) -> impl DoubleEndedIterator<Item = (usize, &Step)> {
        self.steps().filter(|(_, step)| step.is_tick())
    }

    /// Gives the latest start up to an entry.
    pub fn start_before(&self, place: usize) -> Option<&Start> {
        self.entries.iter().take(place + 1).rev().find_map(|entry| match entry {
            Entry::Start(start) => Some(&**start),
            _ => None,
        })
    }

    /// It forgets only once it has twice as many, so that this is seldom more than a look.
    pub fn keep_latest(&mut self, ticks: u64) {
        let mut numbers = self.ticks().map(|(_, step)| step.tick);
        let Some((first, last)) = numbers.next().zip(numbers.next_back()) else { return };
        drop(numbers);
        if last - first < 2 * ticks {
            return;
        }
        let oldest =
            self.ticks().find(|(_, step)| step.tick > last - ticks).map_or(0, |(at, _)| at);
        let is_start = |entry: &Entry| matches!(entry, Entry::Start(_));
        let latest_start = self.entries[..oldest].iter().rposition(is_start).unwrap_or(0);
        // What a long Lua action needs is kept too, within reason.
        let needed = self.origin_of(oldest).filter(|&origin| origin > oldest / 2);
        let kept = self.entries.split_off(needed.unwrap_or(latest_start));
        let forgotten = self.forgotten + self.entries.len();
        *self = Self { sizes: self.sizes, forgotten, ..Self::of(&self.agent) };
        for entry in kept {
            self.add(entry);
        }
    }
}
