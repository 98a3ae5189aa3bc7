//! Splits one seed into independent streams, so that no user of randomness disturbs another.

use xxhash_rust::xxh3::xxh3_64_with_seed;

#[derive(Clone, Copy)]
pub(crate) enum Stream {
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

pub(crate) fn derive(seed: u64, stream: Stream, index: usize) -> u64 {
    xxh3_64_with_seed(
        [(stream as u64).to_le_bytes(), (index as u64).to_le_bytes()].as_flattened(),
        seed,
    )
}
