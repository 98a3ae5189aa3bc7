//! The parts of the conformance check that turn-based and real-time worlds share.

use std::hash::{Hash, Hasher};

use tickwright_runtime::picture::Picture;
use tickwright_search::Outcome;
use xxhash_rust::xxh3::Xxh3;

use crate::{MOST_SEATS, WorldSpec};

/// Fails with the promise unless it holds.
pub(crate) fn require(holds: bool, promise: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(promise.to_owned()) }
}

pub(crate) fn hash_of(state: &impl Hash) -> u64 {
    let mut hasher = Xxh3::new();
    state.hash(&mut hasher);
    hasher.finish()
}

pub(crate) fn check_picture(picture: &Picture) -> Result<(), String> {
    let has_size = picture.size.iter().all(|side| side.is_finite() && *side > 0.0);
    require(picture.layers.is_empty() || has_size, "a picture must have a width and a height")?;
    for (place, layer) in picture.layers.iter().enumerate() {
        let is_new = picture.layers[..place].iter().all(|other| other.name != layer.name);
        require(is_new, "each layer of a picture must have a name of its own")?;
    }
    Ok(())
}

pub(crate) fn check_outcome(
    outcome: Outcome,
    spec: &WorldSpec,
    seats: usize,
) -> Result<(), String> {
    let is_outsider = matches!(outcome, Outcome::Win(winner) if winner >= seats)
        || (seats..MOST_SEATS).any(|seat| outcome.is_won_by(seat));
    require(!is_outsider, "a winner must be one of the match's seats")?;
    let is_with_its_team =
        |seat| outcome.is_won_by(seat) == outcome.is_won_by(spec.seats.team_of(seat));
    require(
        (0..seats).all(is_with_its_team),
        "a team must win or lose as a whole; use `Outcome::won_by`",
    )
}
