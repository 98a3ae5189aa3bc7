//! The games of a player that is to be studied or learned from.

use std::borrow::Cow;

use crate::lab::{Batch, Lab};
use crate::{Error, Transcript};

/// Whose games to look at.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Subject {
    /// The first entrant, in games that are played for the purpose.
    Batch(Box<Batch>),
    /// One seat of each of these.
    Recorded(Vec<(Transcript, usize)>),
}

impl Subject {
    /// Gives the name of the game that is played, going by the first.
    pub fn world(&self) -> &str {
        match self {
            Self::Batch(batch) => &batch.world,
            Self::Recorded(games) => games.first().map_or("", |(game, _)| game.world()),
        }
    }

    /// Gives one of the games, with the subject's seat in it.
    pub(crate) fn game(
        &self,
        lab: &Lab,
        number: usize,
    ) -> Result<(Cow<'_, Transcript>, usize), Error> {
        match self {
            Self::Batch(batch) => {
                lab.transcript(batch, number).map(|(game, seat)| (Cow::Owned(game), seat))
            }
            Self::Recorded(games) => match &games[number] {
                (game, seat) if game.world() == self.world() => Ok((Cow::Borrowed(game), *seat)),
                (other, _) => Err(Error::Unknown(format!(
                    "these games are of both `{}` and `{}`; give one world's",
                    self.world(),
                    other.world()
                ))),
            },
        }
    }

    /// Counts the games.
    pub fn games(&self) -> usize {
        match self {
            Self::Batch(batch) => batch.games,
            Self::Recorded(games) => games.len(),
        }
    }
}
