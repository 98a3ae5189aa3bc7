//! A game's moves, to be gone through again position by position. No tree or script runs.

use crate::lab::{Batch, Lab};
use crate::replay::{Input, Replay};
use crate::{Arena, Error, Match, MatchSetup, Played, PlayerSpec};

/// The moves of one game, with the cards that it was played with.
#[derive(Clone, Debug)]
pub struct Transcript {
    /// With people in both seats.
    setup: MatchSetup,
    /// Each version of the data, and how many moves came before it. There is always a first.
    versions: Vec<(usize, Arena)>,
    pub(crate) moves: Vec<Played>,
}

/// With the decks that NPCs picked written out.
fn between_people(mut setup: MatchSetup, arenas: [&Arena; 2]) -> MatchSetup {
    setup.decks = [0, 1].map(|seat| arenas[seat].decks_of(&setup, seat));
    setup.players = [PlayerSpec::Human, PlayerSpec::Human];
    setup
}

impl Transcript {
    /// Of a replay.
    ///
    /// # Errors
    /// Fails if it began from a scenario, and so is not a whole game.
    pub fn of(replay: &Replay) -> Result<Self, Error> {
        if replay.setup().scenario.is_some() {
            return Err(Error::Unknown(
                "it begins from a test's position, and not from a deal".to_owned(),
            ));
        }
        let (mut versions, mut moves) = (Vec::new(), Vec::new());
        for (at, moment) in replay.moments().iter().enumerate() {
            if let Input::Load(changes) = &moment.input
                && (at == 0 || changes.keys().any(|path| path.starts_with("data/")))
            {
                versions.pop_if(|(before, _)| *before == moves.len());
                versions.push((moves.len(), replay.data(at)));
            }
            moves.extend(moment.played.clone());
        }
        Ok(Self {
            setup: between_people(replay.setup().clone(), [&versions[0].1; 2]),
            versions,
            moves,
        })
    }

    /// The game that was played.
    pub fn world(&self) -> &str {
        &self.setup.world
    }

    /// Shows `visit` the match before each move, and that move. Gives the match after the last.
    pub(crate) fn walk(
        &self,
        mut visit: impl FnMut(&mut Match, &Played) -> Result<(), Error>,
    ) -> Result<Match, Error> {
        let mut game = Match::start([&self.versions[0].1; 2], &self.setup, false)?;
        for (made, played) in self.moves.iter().enumerate() {
            if let Some((_, arena)) = self.versions[1..].iter().find(|(before, _)| *before == made)
            {
                game.reload(arena)?;
            }
            if game.to_move() != Some(played.seat) || !game.legal_moves().contains(&played.notation)
            {
                return Err(Error::Unknown(format!(
                    "move {}, `{}`, cannot be made under today's rules",
                    made + 1,
                    played.notation
                )));
            }
            visit(&mut game, played)?;
            game.submit(played.seat, &played.notation).map_err(Error::Unknown)?;
        }
        Ok(game)
    }
}

impl Lab {
    /// Plays one game of a batch's first pairing. A fault is an error, since the game is then cut short.
    pub(crate) fn transcript(&self, batch: &Batch, game: usize) -> Result<Transcript, Error> {
        let (moves, fault) = self.moves_of(batch, [0, 1], game)?;
        if let Some((_, fault)) = fault {
            return Err(Error::Files(fault.diagnostic.into()));
        }
        let setup = between_people(
            batch.setup(&self.arena, [0, 1], game)?,
            self.arenas(batch, [0, 1], game),
        );
        Ok(Transcript { setup, versions: vec![(0, self.arena.clone())], moves })
    }
}
