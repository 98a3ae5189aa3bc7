//! The host that a world's trees are ticked against.

use std::rc::Rc;

use crate::play::{Deed, Play};
use crate::search::Searches;
use crate::{GestureKind, Manner};

/// What a world's queries and commands are given: the game in progress, and the match around it.
///
/// A turn-based world reaches its state with [`game`](Self::game), and a real-time one with [`state`](Self::state).
/// The [entity](crate::Request::entity) of a call is the asking seat in a turn-based world, and the asking actor in real
/// time.
pub struct Host {
    #[doc(hidden)]
    pub play: Play,
    /// What the mover has spent on its next move.
    #[doc(hidden)]
    pub thinking: Manner,
    /// A search shares these while it runs, since it cannot borrow the host.
    #[doc(hidden)]
    pub searches: Rc<Searches>,
    /// The move or order that the match has yet to take note of.
    #[doc(hidden)]
    pub done: Option<Deed>,
    /// In real time, the actor whose deeds are told.
    #[doc(hidden)]
    pub watched: Option<usize>,
}

/// The message for a call that was declared for one world and made in another.
pub(crate) const SAME_WORLD: &str = "a world's calls ask only for that world's own type of state";

impl Host {
    /// Makes the host of a match. Unless the match is `narrated`, the findings of searches are not kept.
    #[doc(hidden)]
    pub fn new(play: Play, seed: u64, narrated: bool) -> Self {
        Self {
            play,
            thinking: Manner::default(),
            searches: Rc::new(Searches::new(seed, narrated)),
            done: None,
            watched: None,
        }
    }

    /// Adds to the think time that is recorded with the mover's next move. With a gesture, the time is spent making that
    /// gesture over the card with that id.
    pub fn think(&mut self, seconds: f64, gesture: Option<(GestureKind, u16)>) {
        self.thinking.spend(seconds, gesture);
    }
}

impl std::fmt::Debug for Host {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Host").finish_non_exhaustive()
    }
}
