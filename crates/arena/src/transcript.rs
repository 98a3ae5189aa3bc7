//! A game's moves, to be gone through again position by position. No tree or script runs.

use tickwright_world::Error;

use crate::lab::{Batch, Lab};
use crate::replay::{Input, Replay};
use crate::{Arena, Match, MatchSetup, Played, PlayerSpec};

/// The moves of one turn-based game, with the data that it was played with.
#[derive(Clone, Debug)]
pub struct Transcript {
    /// It has people in every seat.
    setup: MatchSetup,
    /// Each version of the data, and how many moves came before it. There is always a first.
    versions: Vec<(usize, Arena)>,
    pub(crate) moves: Vec<Played>,
}

/// Seats people in place of the players, and writes out the decks that NPCs picked. `files` gives each seat's.
fn between_people<'a>(mut setup: MatchSetup, files: impl Fn(usize) -> &'a Arena) -> MatchSetup {
    for seat in 0..setup.seats() {
        *setup.deck_mut(seat) = files(seat).deck_of(&setup, seat);
        *setup.player_mut(seat) = PlayerSpec::Human;
    }
    setup
}

fn in_real_time(world: &str) -> Error {
    Error::Unknown(format!(
        "these games are gone through move by move, and `{world}` runs in real time"
    ))
}

impl Transcript {
    /// Takes the moves of a replay.
    ///
    /// # Errors
    /// Fails if it ran in real time, or began from a scenario and so is not a whole game.
    pub fn of(replay: &Replay) -> Result<Self, Error> {
        if replay.setup().scenario.is_some() {
            return Err(Error::Unknown(
                "it begins from a test's position, and not from a deal".to_owned(),
            ));
        } else if replay.is_real_time() {
            return Err(in_real_time(&replay.setup().world));
        }
        let mut versions = Vec::new();
        let mut moves = Vec::new();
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
            setup: between_people(replay.setup().clone(), |_| &versions[0].1),
            versions,
            moves,
        })
    }

    /// Gives the name of the game that was played.
    pub fn world(&self) -> &str {
        &self.setup.world
    }

    /// Shows `visit` the match before each move, and that move. Gives the match after the last.
    pub(crate) fn walk(
        &self,
        mut visit: impl FnMut(&mut Match, &Played) -> Result<(), Error>,
    ) -> Result<Match, Error> {
        let mut game = Match::start(&self.versions[0].1, &[], &self.setup, false)?;
        for (made, played) in self.moves.iter().enumerate() {
            if let Some((_, arena)) = self.versions[1..].iter().find(|(before, _)| *before == made)
            {
                game.reload(arena)?;
            }
            if game.to_move() != Some(played.seat) || !game.legal_moves().contains(&played.notation)
            {
                let notation = &played.notation;
                return Err(Error::Unknown(format!(
                    "move {}, `{notation}`, cannot be made under today's rules",
                    made + 1
                )));
            }
            visit(&mut game, played)?;
            game.submit(played.seat, &played.notation).map_err(Error::Unknown)?;
        }
        Ok(game)
    }
}

impl Lab {
    /// Plays one game of a batch's first pairing, and gives it with the first entrant's seat. A fault is an error, since
    /// the game is then cut short.
    pub(crate) fn transcript(
        &self,
        batch: &Batch,
        game: usize,
    ) -> Result<(Transcript, usize), Error> {
        if self.arena.worlds().spec(&batch.world)?.is_real_time() {
            return Err(in_real_time(&batch.world));
        }
        let batch = &*batch.settled(&self.arena)?;
        let pairing = batch.first_pairing();
        let (moves, ended) = self.moves_of(batch, pairing, game)?;
        if let Some((_, fault)) = ended.fault() {
            return Err(fault.diagnostic.clone().into());
        }
        let lineup = batch.lineup(pairing, game);
        let setup = between_people(batch.setup(&self.arena, pairing, game)?, |seat| {
            self.files_of(lineup.seats[seat])
        });
        Ok((
            Transcript { setup, versions: vec![(0, self.arena.clone())], moves },
            lineup.seat_of(0),
        ))
    }
}
