//! What a world's own panel draws. These types are part of the replay format.

use std::any::Any;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tickwright_games::{classic, markets, yard};
use tickwright_world::engine::Scene;

/// A position, as the plain data that its world gives as its scene. It shows everything, hidden cards included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum View {
    /// A position of Fantasy Markets.
    Markets(Box<markets::Table>),
    /// A position of oware, tic-tac-toe, Nim or Pig.
    Classic(Box<classic::Board>),
    /// A moment in the yard.
    Yard(Box<yard::Scene>),
    /// The world gives no scene. It may still draw a [picture](crate::Match::picture).
    Blank,
    /// The scene of any other world.
    Other(serde_json::Value),
}

impl View {
    /// The scenes of the built-in worlds keep their types, so that nothing has to be converted to draw them.
    pub(crate) fn of(scene: Box<dyn Scene>) -> Self {
        let any: &dyn Any = &*scene;
        if !(any.is::<markets::Table>() || any.is::<classic::Board>() || any.is::<yard::Scene>()) {
            return Self::Other(scene.to_json());
        }
        let any: Box<dyn Any> = scene;
        any.downcast()
            .map(Self::Markets)
            .or_else(|any| any.downcast().map(Self::Classic))
            .or_else(|any| any.downcast().map(Self::Yard))
            .unwrap_or(Self::Blank)
    }

    /// Reads the scene as the type that its world gave, unless it is of another type or there is none.
    pub fn scene<T: DeserializeOwned>(&self) -> Option<T> {
        let json = match self {
            Self::Markets(table) => table.to_json(),
            Self::Classic(board) => board.to_json(),
            Self::Yard(scene) => scene.to_json(),
            Self::Other(json) => return T::deserialize(json).ok(),
            Self::Blank => return None,
        };
        T::deserialize(json).ok()
    }
}
