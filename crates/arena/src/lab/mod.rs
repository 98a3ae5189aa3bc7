//! Many games, and what they show. The methods are set out in docs/lab.md.
//!
//! Every game follows from a [`Batch`] and its number, and a [`Tally`] holds only sums and extremes. So
//! results are the same on any number of threads, shards add up exactly, and memory does not grow with
//! the games.

mod batch;
mod changes;
mod coverage;
mod lineup;
mod outside;
mod recording;
mod results;
mod run;
mod scores;
mod standings;
mod statistics;
mod tally;
mod threads;

pub use batch::{Batch, Entrant, Meeting, Shard};
pub use changes::{Change, ChangeKind, changes};
pub use coverage::{CardUse, NodeUse, Share};
pub use lineup::Lineup;
pub use outside::{LostGame, OutsideGame};
pub use recording::{Decision, Difference};
pub use results::Results;
pub use run::Lab;
pub use standings::Standing;
#[doc(hidden)]
pub use statistics::Moments;
pub use statistics::{Pairs, Rating, Verdict};
pub use tally::{Forfeit, GameResult, Notable, PlayerSums, Tally};

/// A shard's file can hold any number.
fn add_up<'a>(
    sums: impl IntoIterator<Item = &'a mut usize>,
    more: impl IntoIterator<Item = usize>,
) {
    for (sum, more) in sums.into_iter().zip(more) {
        *sum = sum.saturating_add(more);
    }
}
