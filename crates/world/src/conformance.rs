//! Checks that a world keeps the promises of its traits. Call it from a test.
//!
//! It plays seeded games at random, with the fewest and the most seats, and looks at every position. In a turn-based world
//! it checks, among other things, that games end and repeat, that every notation is read back as its move, that every
//! built-in player can move, and that nothing a seat is shown differs between positions that it cannot tell apart. In
//! real time it checks that games repeat, and that the actors are sound. No tree or script runs.

use std::fmt;

use rand::SeedableRng;
use tickwright_runtime::Sources;
use tickwright_search::Rng;

use crate::data::Data;
use crate::{Search, Seated, Start, World};

/// A promise that a world breaks, and where.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Violation(String);

/// A violation reads as a sentence when a test unwraps it.
impl fmt::Debug for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Checks a world in so many games, with its own [files](World::with_file).
///
/// # Errors
/// Gives the first promise that is broken, with the seed and the moves that show it.
pub fn check(world: &World, games: u64) -> Result<(), Violation> {
    check_with(world, &Sources::new(), &[], games)
}

/// Checks a world with a project's files. The seats bring `decks` in turn, or with none the world's default.
///
/// # Errors
/// Fails as [`check`] does, or if the files have errors.
pub fn check_with(
    world: &World,
    project: &Sources,
    decks: &[&str],
    games: u64,
) -> Result<(), Violation> {
    let spec = world.spec();
    let violation = |why: String| Violation(format!("in `{}`, {why}", spec.name));
    for search in &spec.searches {
        search.parse::<Search>().map_err(violation)?;
    }
    // This panics if a call is declared twice.
    _ = world.api();
    let rules = world
        .load(Data::new(project, world.files()))
        .map_err(|errors| violation(errors.to_string()))?;
    // The defaults are given as if they were chosen, so that they are checked too.
    let defaults = spec.options.iter().map(|option| (option.name.clone(), option.default.clone()));
    let options =
        spec.resolve_options(&defaults.collect()).map_err(|error| violation(error.to_string()))?;
    for seed in 0..games {
        let count = if seed % 2 == 0 { spec.seats.most } else { spec.seats.fewest };
        spec.seats.check(&spec.name, count).map_err(|error| violation(error.to_string()))?;
        let seated = |seat: usize| {
            let named = decks.iter().cycle().nth(seat).map(|&deck| deck.to_owned());
            let deck = named.or_else(|| Some(spec.decks.as_ref()?.default.clone()));
            Seated { deck, ..Seated::default() }
        };
        let seats = (0..count).map(seated).collect();
        let start = Start { seed, seats, options: options.clone(), scenario: None };
        rules
            .check_game(&start, &mut Rng::seed_from_u64(seed))
            .map_err(|why| violation(format!("with seed {seed} and {count} seats, {why}")))?;
    }
    Ok(())
}
