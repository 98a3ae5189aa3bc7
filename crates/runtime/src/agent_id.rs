//! What a game holds in place of an agent.

use slotmap::DefaultKey;

/// An agent of one [`Runtime`](crate::Runtime). It is never reused for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentId(pub(crate) DefaultKey);
