//! Where the live match pauses. Nodes go by id, so breakpoints outlive edits and reloads.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tickwright_runtime::probe::LineBreakpoint;

use super::Id;

/// A tree's path, and a node's id in it.
pub type NodeRef = (String, Id);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum When {
    Enter,
    Success,
    Failure,
    Halt,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Breakpoint {
    pub node: NodeRef,
    pub when: BTreeSet<When>,
    /// A Lua expression, or nothing.
    pub condition: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Breakpoints {
    pub nodes: Vec<Breakpoint>,
    pub lines: Vec<LineBreakpoint>,
    /// The names of keys whose changes pause.
    pub keys: BTreeSet<String>,
    pub on_fault: bool,
    /// Whether any agent of an attached game stops at them, and not only the one that is watched.
    pub on_any_agent: bool,
}

impl Breakpoints {
    pub fn on(&self, node: &NodeRef) -> Option<&Breakpoint> {
        self.nodes.iter().find(|breakpoint| breakpoint.node == *node)
    }

    #[must_use]
    pub fn toggled(mut self, node: NodeRef) -> Self {
        if self.nodes.extract_if(.., |breakpoint| breakpoint.node == node).count() == 0 {
            self.nodes.push(Breakpoint {
                node,
                when: [When::Enter].into(),
                condition: String::new(),
            });
        }
        self
    }

    pub fn on_line(&self, file: &str, line: usize) -> Option<&LineBreakpoint> {
        self.lines.iter().find(|breakpoint| breakpoint.file == file && breakpoint.line == line)
    }

    #[must_use]
    pub fn toggled_line(mut self, file: &str, line: usize) -> Self {
        if self
            .lines
            .extract_if(.., |breakpoint| breakpoint.file == file && breakpoint.line == line)
            .count()
            == 0
        {
            self.lines.push(LineBreakpoint {
                file: file.to_owned(),
                line,
                condition: String::new(),
            });
        }
        self
    }

    #[must_use]
    pub fn toggled_key(mut self, key: &str) -> Self {
        if !self.keys.remove(key) {
            self.keys.insert(key.to_owned());
        }
        self
    }
}
