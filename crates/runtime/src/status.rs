//! How a tick of a node ends.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The result of ticking a node or a whole tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The node finished, and did what it is for.
    Success,
    /// The node finished without doing what it is for.
    Failure,
    /// The node needs more ticks.
    Running,
    /// A script went wrong. No node turns a fault into anything else: it stops the agent.
    Fault,
}

impl From<bool> for Status {
    fn from(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }
}

impl Status {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::Failure => "failure",
            Self::Running => "running",
            Self::Fault => "fault",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
