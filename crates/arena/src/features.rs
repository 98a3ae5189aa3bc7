//! The names of the numbers that are learned from.

use tickwright_world::{Error, WorldSpec};

use crate::{Worlds, static_text};

/// The names of a world's features.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Features {
    /// The world's name.
    pub world: &'static str,
    /// Those of a position, as one seat sees it.
    pub position: Vec<&'static str>,
    /// The names of a move's features.
    pub moves: &'static [&'static str],
}

impl Features {
    /// Gives the features of a built-in world.
    ///
    /// # Errors
    /// Fails if there is no such world, or it has none.
    pub fn of(world: &str) -> Result<Self, Error> {
        Self::of_spec(Worlds::built_in().spec(world)?)
    }

    /// Gives the features of any world.
    ///
    /// # Errors
    /// Says what the world lacks, if it cannot be learned from.
    pub fn of_spec(spec: &WorldSpec) -> Result<Self, Error> {
        let world = &spec.name;
        if spec.is_real_time() {
            return Err(Error::Unknown(format!(
                "games are learned from move by move, and `{world}` runs in real time"
            )));
        } else if spec.features.moves.is_empty() {
            return Err(Error::Unknown(format!(
                "games of `{world}` cannot be learned from, since its moves have no features; give the world `move_features`"
            )));
        }
        let weighed = spec.features.weighed.iter().map(|(name, _)| name);
        let own = weighed.chain(&spec.features.details).map(|name| static_text::text(name));
        let constant = (!spec.seats.is_always_duel()).then_some("constant");
        Ok(Self {
            world: static_text::text(world),
            position: ["our_move"].into_iter().chain(own).chain(constant).collect(),
            moves: static_text::list(&spec.features.moves),
        })
    }
}
