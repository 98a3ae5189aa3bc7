//! Splits one seed into independent streams, so that no user of randomness disturbs another.

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A user of randomness. The order is part of the rules, so a new one goes last.
#[derive(Clone, Copy, Debug)]
pub enum Stream {
    /// A seat's shuffles.
    Deal,
    /// A seat's player.
    Player,
    /// A pair of games in a batch.
    Pair,
    /// A seat's dice.
    Dice,
    /// The searches in one position of a match.
    Search,
    /// The random moves that open a pair of games.
    Opening,
    /// Which of its decks an NPC plays.
    Deck,
}

/// Gives the seed of one of a match's shuffles, such as that of a seat's deck. Each `index` has a stream of its own, so
/// that a change to one deck leaves the order of the others as it was.
pub fn shuffle_seed(seed: u64, index: usize) -> u64 {
    derive(seed, Stream::Deal, index)
}

/// Gives the seed of one stream.
pub fn derive(seed: u64, stream: Stream, index: usize) -> u64 {
    xxh3_64_with_seed(
        [(stream as u64).to_le_bytes(), (index as u64).to_le_bytes()].as_flattened(),
        seed,
    )
}
