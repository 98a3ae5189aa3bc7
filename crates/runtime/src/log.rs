//! What agents have to say: prints, refusals and faults.

use std::collections::VecDeque;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{AgentId, Diagnostic, Program};

/// Names a node in a way that outlives its program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NodePlace {
    /// The node's name, or else the leaf or tree that it names, or else its kind.
    pub label: String,
    /// The tree file that it is written in.
    pub file: String,
    /// The node's line in its file.
    pub line: usize,
    /// The node's place in that file's [`Document::nodes`](crate::Document::nodes).
    pub position: usize,
}

impl NodePlace {
    pub(crate) fn of(program: &Program, node: u32) -> Self {
        let info = program.node(program.id(node));
        Self {
            label: info.label.to_owned(),
            file: info.file.to_owned(),
            line: info.line,
            position: info.position,
        }
    }
}

impl fmt::Display for NodePlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` ({}:{})", self.label, self.file, self.line)
    }
}

/// A script error that stopped an agent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fault {
    /// The node that was running.
    pub node: NodePlace,
    /// What went wrong, and at which line of which script.
    pub diagnostic: Diagnostic,
}

/// A fault prints as one line. The [`diagnostic`](Self::diagnostic) prints with its source.
impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = &self.diagnostic;
        write!(
            f,
            "{}:{}: {}; in the node {}",
            cause.file(),
            cause.line().unwrap_or(1),
            cause.message(),
            self.node
        )
    }
}

impl std::error::Error for Fault {}

/// Where a line of the log came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LogKind {
    /// Lua's `print`, a `Log` node, or a notice from the runtime.
    Print,
    /// The host refused a command, or a query failed.
    Refusal,
    /// A script went wrong.
    Fault,
}

/// A line of the log. Collect them with [`Runtime::drain_log`](crate::Runtime::drain_log).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogLine {
    /// Where it came from.
    pub kind: LogKind,
    /// The agent and node, unless a script printed it while loading.
    pub origin: Option<(AgentId, NodePlace)>,
    /// What the line says.
    pub text: String,
}

/// The latest lines. Bounded, since a game may never collect them.
#[derive(Debug, Default)]
pub(crate) struct Log {
    pub lines: VecDeque<LogLine>,
    /// While an editor is attached, this holds copies of the faults, and of the lines that are no agent's.
    pub tap: Option<Vec<LogLine>>,
}

impl Log {
    pub const MOST_LINES: usize = 1000;
    const LONGEST_LINE: usize = 2000;

    pub fn push(&mut self, kind: LogKind, origin: Option<(AgentId, NodePlace)>, text: &str) {
        self.add(LogLine { kind, origin, text: Self::clip(text) });
    }

    pub fn add(&mut self, line: LogLine) {
        if self.lines.len() == Self::MOST_LINES {
            self.lines.pop_front();
        }
        if let Some(copies) = &mut self.tap
            && (line.kind == LogKind::Fault || line.origin.is_none())
            && copies.len() < Self::MOST_LINES
        {
            copies.push(line.clone());
        }
        self.lines.push_back(line);
    }

    pub fn clip(text: &str) -> String {
        match text.floor_char_boundary(Self::LONGEST_LINE) {
            end if end < text.len() => format!("{}…", &text[..end]),
            _ => text.to_owned(),
        }
    }
}
