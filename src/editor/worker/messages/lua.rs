//! What is said of stepping through Lua, and of the console and the watches.

use serde::{Deserialize, Serialize};
use tickwright_runtime::probe::Variable;

use crate::editor::model::NodeRef;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum LuaRequest {
    /// Stops at the first line of the tick that is being looked at, or of the selected node in it.
    Begin,
    /// Steps to another line. If no line is being looked at yet, it only begins stepping.
    Step(LineStride),
    /// Shows the variables of another open call, where 0 is the innermost.
    Level(usize),
    /// Stops at the line of the fault that the match is waiting on, if it has one.
    OpenFault,
    Stop,
    Evaluate(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineStride {
    pub reach: Reach,
    pub is_back: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach {
    Into,
    Over,
    Out,
}

/// A line that is about to run.
#[derive(Debug, Serialize, Deserialize)]
pub struct LuaStop {
    pub moment: usize,
    /// Its number among the lines that its tick runs, from 0.
    pub step: usize,
    pub steps: usize,
    /// How many of those are kept at a time, if that is not all of them.
    pub cut_to: Option<usize>,
    /// The node that it runs for, and what that is called. The rules have none.
    pub node: Option<NodeRef>,
    pub caller: String,
    pub cause: Option<StopCause>,
    /// The innermost first. There is at least one.
    pub calls: Vec<LuaCall>,
    /// The call that `variables` and `script` are of.
    pub level: usize,
    pub variables: Vec<Variable>,
    /// The text of the line's file, as it was when the line ran.
    pub script: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum StopCause {
    Breakpoint,
    /// A breakpoint whose condition has this mistake.
    BadCondition(String),
    Fault(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct LuaCall {
    pub function: String,
    /// `None` for Lua that is written in a tree.
    pub file: Option<String>,
    pub line: usize,
    /// The line on which the called function begins.
    pub first_line: usize,
}

impl LuaStop {
    pub fn call(&self) -> &LuaCall {
        &self.calls[self.level]
    }

    /// What tells it from any other stop in its match.
    pub fn place(&self) -> [usize; 3] {
        [self.moment, self.step, self.level]
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Evaluated {
    pub expression: String,
    pub value: Result<Variable, String>,
}
