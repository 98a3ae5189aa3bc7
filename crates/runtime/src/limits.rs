//! Every bound on input and on scripts, in one place.

/// The deepest that nodes may nest, subtrees included.
pub const MAX_DEPTH: usize = 128;
/// The most nodes in one program, subtrees expanded.
pub(crate) const MAX_NODES: usize = 100_000;
/// The most blackboard keys in one program, subtrees expanded.
pub(crate) const MAX_KEYS: usize = 100_000;
/// The largest file that is read.
pub const MAX_FILE_BYTES: usize = 16 << 20;
/// The deepest that a value may nest. It keeps a saved agent within the recursion limits of serde's formats.
pub(crate) const MAX_VALUE_DEPTH: usize = 16;
/// The most bytes in one value. Values live outside the Lua VM, so its memory limit does not bound them.
pub(crate) const MAX_VALUE_BYTES: usize = 4 << 20;
/// The most events that may wait for one agent's next tick.
pub(crate) const MAX_EVENTS: usize = 1024;
/// The most drawings that are kept of one tick.
pub(crate) const MAX_DRAWINGS: usize = 1000;
/// The most threads that one runtime ticks on.
pub(crate) const MAX_THREADS: usize = 256;

/// What scripts may use.
///
/// ```
/// let mut limits = tickwright_runtime::Limits::default();
/// limits.instructions = 200_000;
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Lua instructions for one agent's tick, or for loading one script: 5 million by default.
    /// Allocation, pattern matching and host calls count against it too. Each call of a search's
    /// evaluation has as many of its own, and all those of a tick have 100 times as many.
    pub instructions: u64,
    /// Bytes for the whole Lua VM: 64 MiB by default.
    pub memory_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { instructions: 5_000_000, memory_bytes: 64 << 20 }
    }
}
