//! One agent's tick: everything that a rule or a leaf can reach while it lasts.

mod commands;
mod data;
mod events;
mod host_ref;
mod leaves;
mod outbox;
mod start;
mod succession;
mod taped;
mod tasks;
mod walk;

pub(crate) use host_ref::HostRef;
pub(crate) use outbox::Outbox;
use rustc_hash::FxHashSet;
use succession::Writes;
pub(crate) use tasks::TaskState;
pub(crate) use walk::{At, Walk};

use crate::agent::{Cell, Mark, State};
use crate::clock::has_elapsed;
use crate::diagnostic::Lines;
use crate::group::Group;
use crate::host::{Bindings, RustLeaf};
use crate::log::Log;
use crate::lua::{ScriptError, Vm};
use crate::program::op::{Call, Outcome};
use crate::program::{Children, Program, Step};
use crate::{AgentId, Diagnostic, Fault, LogKind, NodePlace, Sources, Traced};

/// The agent has a fault. It passes up through every rule by `?`, so none can swallow it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Faulted;

pub(crate) type Flow<T = Outcome> = Result<T, Faulted>;

/// What the leaf in hand may do to the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Nothing: it is a condition, list or score.
    Asking,
    Acting,
    /// Issue intents, which go first.
    CleaningUp,
}

/// Buffers that outlive a tick, so that a steady one allocates nothing.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub outbox: Outbox,
    /// A stack of (score, child), shared by nested `Utility` nodes.
    pub scores: Vec<(f64, u32)>,
    pub writes: Writes,
    /// The nodes that have acted on an event in this tick. Each does so once, however often a loop comes round to it.
    pub heard: FxHashSet<u32>,
}

pub(crate) struct Tick<'t> {
    pub agent: AgentId,
    pub program: &'t Program,
    /// `program.nodes`, one load nearer.
    pub nodes: &'t [Step],
    pub state: &'t mut State,
    /// The group that the host has put the agent in.
    pub group: Option<&'t mut Group>,
    pub host: HostRef<'t>,
    pub log: &'t mut Log,
    pub bindings: &'t Bindings,
    /// `bindings.leaves`, one load nearer.
    pub leaves: &'t [RustLeaf],
    pub sources: &'t Sources,
    pub vm: &'t Vm,
    pub scratch: &'t mut Scratch,
    /// The node and call on whose behalf Lua is running.
    pub current: Option<(u32, &'t Call)>,
    pub phase: Phase,
    /// Whether this tick's one move has been made.
    pub moved: bool,
    /// How many leaves have been run, and calls made to the host. Tracing makes no difference to it.
    pub work: u64,
}

impl<'t> Tick<'t> {
    #[inline]
    pub fn children(&self, node: u32) -> Children<'t> {
        Children::of(self.nodes, node)
    }

    #[inline]
    pub fn cell(&mut self, node: u32) -> &mut Cell {
        &mut self.state.cells[self.nodes[node as usize].cell as usize]
    }

    #[inline]
    pub fn mark(&self, node: u32) -> Mark {
        self.state.marks[node as usize]
    }

    #[inline]
    pub fn is_running(&self, node: u32) -> bool {
        self.mark(node) == Mark::Running
    }

    /// Notes how a child finished, for a parent that remembers.
    pub fn mark_finished(&mut self, child: u32, outcome: Outcome) {
        self.state.marks[child as usize] = match outcome {
            Outcome::Success => Mark::Succeeded,
            Outcome::Failure => Mark::Failed,
            Outcome::Running => Mark::Running,
        };
    }

    /// Forgets how a node's children finished. None of them may be running.
    pub fn clear_marks(&mut self, node: u32) {
        for child in self.children(node) {
            self.state.marks[child as usize] = Mark::Idle;
        }
    }

    /// Starts the node's timer on entry, and says whether `length` seconds have gone by on it.
    pub fn timer(&mut self, at: At, length: f64) -> bool {
        let now = self.state.now;
        let cell = self.cell(at.node);
        if at.fresh {
            cell.time = now;
        }
        has_elapsed(now, cell.time, length)
    }

    #[inline]
    pub fn trace(&mut self, node: u32, detail: impl FnOnce() -> Traced) {
        if let Some(trace) = &mut self.state.trace {
            trace.detail(node, detail());
        }
    }

    pub fn log(&mut self, node: u32, kind: LogKind, text: &str) {
        // A call from the host has no tree.
        let origin =
            (!self.nodes.is_empty()).then(|| (self.agent, NodePlace::of(self.program, node)));
        self.log.push(kind, origin, text);
        if let Some(tape) = self.state.tape().filter(|tape| tape.is_recorded)
            && tape.log.len() < Log::MOST_LINES
        {
            tape.log.push((kind, node, Log::clip(text)));
        }
    }

    /// Fails if something that could not return an error has faulted the agent.
    #[inline]
    pub fn check(&self) -> Flow<()> {
        if self.state.fault.is_some() { Err(Faulted) } else { Ok(()) }
    }

    /// Faults the agent at the node's own line.
    pub fn fault(&mut self, node: u32, message: &str) -> Faulted {
        self.script_fault(node, &ScriptError { message: message.to_owned(), place: None })
    }

    /// The first fault is the one that the agent keeps; those of the clean-up after it are only logged.
    #[cold]
    pub fn script_fault(&mut self, node: u32, error: &ScriptError) -> Faulted {
        let place = NodePlace::of(self.program, node);
        let (file, line) =
            error.place.as_ref().map_or((&place.file, place.line), |(file, line)| (file, *line));
        let mut diagnostic = Diagnostic::error("fault", file, Log::clip(&error.message))
            .on_line(&Lines::new(self.sources.text(file)), line, "")
            .with_help(format!("this stopped the agent in the node {place}"));
        if error.place.is_none() {
            diagnostic = diagnostic.on_node(place.position);
        }
        let fault = Fault { node: place, diagnostic };
        self.log(node, LogKind::Fault, &fault.to_string());
        if self.state.fault.is_none() {
            self.state.fault = Some(Box::new(fault));
            // The budget may be what ran out, and the other branches still have to clean up.
            self.vm.refill();
        }
        Faulted
    }
}
