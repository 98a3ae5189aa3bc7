//! The debugger for Lua. No VM ever pauses: a tick is run again in a copy of the match, which reports on its lines.

mod asking;
mod reruns;
mod stepping;
mod steps;

use tickwright_runtime::probe::LineCounts;

pub use self::reruns::Record;
use self::steps::Stepping;
use crate::editor::worker::Attention;

/// All of it is worked out from one line of play, and goes with that.
#[derive(Default)]
pub(super) struct LuaDebugger {
    pub stepping: Option<Stepping>,
    /// A person's move that has yet to be looked through for breakpoints, by its moment.
    pub unchecked_move: Option<usize>,
    /// The seat and the notation of a person's move that could not be made, which may be the fault of the rules.
    pub refused_move: Option<(usize, String)>,
    /// Whether the match has failed to repeat, so that line breakpoints are no longer looked for.
    has_given_up: bool,
    /// What a game that is not ours is run again from. A later one takes over from its first tick on.
    pub records: Vec<Record>,
    /// Copies of the match that follow it for as long as it goes forwards, so that each tick is played once in each.
    stepped: reruns::RerunCache,
    asked: reruns::RerunCache,
    profiled: reruns::RerunCache,
    /// What each line has cost, and how many moments those counts cover.
    costs: (LineCounts, usize),
    /// What the watches were last worked out for.
    watched_at: Option<([usize; 4], Attention)>,
}
