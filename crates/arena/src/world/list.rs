//! The list of built-in worlds. A new one is added here.

use std::sync::Arc;

use tickwright_runtime::{Api, Errors, Manifest};

use super::classic::{self, Classic, Nim, Oware, Pig, Start, TicTacToe};
use super::features::Features;
use super::{Dealer, Stage, markets, yard};
use crate::Error;
use crate::data::Data;

/// The names of the built-in worlds, the default first.
pub const WORLDS: &[&str] =
    &[markets::NAME, Oware::NAME, TicTacToe::NAME, Nim::NAME, Pig::NAME, yard::NAME];

/// A built-in world.
#[derive(Debug)]
#[non_exhaustive]
pub struct WorldInfo {
    /// As in [`WORLDS`].
    pub name: &'static str,
    /// What people call it.
    pub title: &'static str,
    /// Searches that suit it and take well under a second a move. The first is the one to analyse with.
    pub searches: &'static [&'static str],
    /// How many random moves open each pair of a batch. 0 where cards or dice vary the games.
    pub opening: usize,
    pub(crate) api: fn() -> Api<Stage>,
    pub(crate) load: fn(Data<'_>) -> Result<Arc<dyn Dealer>, Errors>,
}

const fn of_classic<G: Classic>(
    title: &'static str,
    searches: &'static [&'static str],
) -> WorldInfo {
    WorldInfo {
        name: G::NAME,
        title,
        searches,
        opening: G::OPENING,
        api: classic::api::<G>,
        load: |_| Ok(Arc::new(Start::<G>::default())),
    }
}

static ALL: [WorldInfo; WORLDS.len()] = [
    WorldInfo {
        name: markets::NAME,
        title: "Fantasy Markets",
        searches: &["mcts:2000", "minimax:3", "vegas:500"],
        opening: 0,
        api: markets::api,
        load: markets::load,
    },
    of_classic::<Oware>("Oware", &["minimax:8", "mcts:5000", "vegas:1000"]),
    of_classic::<TicTacToe>("Tic-tac-toe", &["minimax:9", "mcts:1000", "vegas:200"]),
    of_classic::<Nim>("Nim", &["minimax:10", "mcts:1000", "vegas:200"]),
    of_classic::<Pig>("Pig", &["minimax:6", "mcts:2000", "vegas:1000"]),
    WorldInfo {
        name: yard::NAME,
        title: "The yard",
        searches: &[],
        opening: 0,
        api: yard::api,
        load: yard::load,
    },
];

impl WorldInfo {
    /// The world of this name, if it is built in.
    pub fn of(name: &str) -> Option<&'static Self> {
        ALL.iter().find(|world| world.name == name)
    }
}

/// Adds all that the other worlds offer to the default one's manifest, since a script may serve any of them.
pub(crate) fn add_the_others(manifest: &mut Manifest, outside: impl Iterator<Item = Manifest>) {
    for other in ALL[1..].iter().map(|world| (world.api)().manifest().clone()).chain(outside) {
        for call in other.calls {
            if manifest.calls.iter().all(|known| known.signature.name != call.signature.name) {
                manifest.calls.push(call);
            }
        }
        for leaf in other.leaves {
            if manifest.leaf(&leaf.signature.name).is_none() {
                manifest.leaves.push(leaf);
            }
        }
        for record in &other.records {
            let Some(known) = manifest.records.iter_mut().find(|known| known.name == record.name)
            else {
                manifest.records.push(record.clone());
                continue;
            };
            for field in &record.params {
                match known.params.iter_mut().find(|known| known.name == field.name) {
                    Some(known) => {
                        let new: Vec<_> = field
                            .choices
                            .iter()
                            .filter(|choice| !known.choices.contains(choice))
                            .cloned()
                            .collect();
                        known.choices.extend(new);
                    }
                    None => known.params.push(field.clone()),
                }
            }
        }
    }
}

impl Features {
    /// # Errors
    /// Fails if the world has none.
    pub fn of(world: &str) -> Result<Self, Error> {
        match world {
            markets::NAME => Ok(markets::features()),
            Oware::NAME => Ok(Self::of_game::<Oware>(Oware::NAME)),
            other => Err(Error::Unknown(format!(
                "games can be learned from in `markets` and `oware`, and not in `{other}`"
            ))),
        }
    }
}
