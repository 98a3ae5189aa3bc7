//! A game's moves, to be gone through again position by position. No tree or script runs.

use tickwright_world::Error;

use crate::lab::{Batch, Lab};
use crate::replay::{Input, Replay};
use crate::{Arena, Manner, Match, MatchSetup, Played, PlayerSpec};

/// The moves of one turn-based game, with the data that it was played with.
#[derive(Clone, Debug)]
pub struct Transcript {
    /// It has people in every seat.
    setup: MatchSetup,
    /// Each version of the data, and how many moves came before it. There is always a first.
    versions: Vec<(usize, Arena)>,
    pub(crate) moves: Vec<Played>,
    /// What chance did after each move, if that was written down and not left to the seed.
    luck: Vec<Vec<String>>,
}

/// Why some written moves are not a game.
#[derive(Debug)]
#[non_exhaustive]
pub enum NotAGame {
    /// The game cannot be set up.
    Setup(Error),
    /// The move at this place cannot be made, for this reason.
    Move(usize, String),
}

/// No more of chance's moves than this are looked for after a player's.
const MOST_LUCK: usize = 64;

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
            luck: Vec::new(),
        })
    }

    /// Plays moves that were written down elsewhere, each with its seconds, and gives the place among them of each that a
    /// player made. The others are what chance did. Unless the setup `has_the_seed` of the game, all luck must be written.
    ///
    /// # Errors
    /// Says which move cannot be made, or why the game cannot be begun.
    pub fn of_moves(
        arena: &Arena,
        setup: &MatchSetup,
        has_the_seed: bool,
        written: &[(String, f64)],
    ) -> Result<(Self, Vec<usize>), NotAGame> {
        let setup = between_people(setup.clone(), |_| arena);
        let mut game = Match::start(arena, &[], &setup, true).map_err(NotAGame::Setup)?;
        if game
            .turns()
            .ok_or_else(|| NotAGame::Setup(in_real_time(&setup.world)))?
            .turns_on_the_seed()
            && !has_the_seed
        {
            let why = format!(
                "`{}` has a deal or luck, so its moves alone do not make a game; give each game's `seed`",
                setup.world
            );
            return Err(NotAGame::Setup(Error::Unknown(why)));
        }
        let mut transcript =
            Self { setup, versions: vec![(0, arena.clone())], moves: Vec::new(), luck: Vec::new() };
        let mut places = Vec::new();
        let mut place = 0;
        while let Some((notation, seconds)) = written.get(place) {
            let refused = |why: String| NotAGame::Move(place, why);
            let seat =
                game.to_move().ok_or_else(|| refused("the game is over by then".to_owned()))?;
            let mut luck: Vec<_> =
                written[place + 1..].iter().take(MOST_LUCK).map(|(next, _)| next.clone()).collect();
            let made_before = game.progress();
            let mut manner = Manner::default();
            manner.spend(*seconds, None);
            game.foretell(luck.clone());
            let played = game.submit_after(manner, seat, notation).map_err(refused)?;
            luck.truncate(luck.len() - game.foretell(Vec::new()));
            if game.progress() > made_before + 1 + luck.len() && !has_the_seed {
                return Err(refused(
                    "what chance did next must be the next row, unless the game has a `seed`"
                        .to_owned(),
                ));
            }
            places.push(place);
            place += 1 + luck.len();
            transcript.moves.push(played);
            transcript.luck.push(luck);
        }
        Ok((transcript, places))
    }

    /// Gives its moves, in order.
    pub fn moves(&self) -> &[Played] {
        &self.moves
    }

    /// Gives the name of the game that was played.
    pub fn world(&self) -> &str {
        &self.setup.world
    }

    /// Shows `visit` the match before each move, and that move, unless it concedes. Gives the match after the last.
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
            let is_listed = game.legal_moves().contains(&played.notation);
            if game.to_move() != Some(played.seat) || !(is_listed || played.concedes()) {
                let notation = &played.notation;
                return Err(Error::Unknown(format!(
                    "move {}, `{notation}`, cannot be made under today's rules",
                    made + 1
                )));
            }
            if is_listed {
                visit(&mut game, played)?;
            }
            game.foretell(self.luck.get(made).cloned().unwrap_or_default());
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
            Transcript { setup, versions: vec![(0, self.arena.clone())], moves, luck: Vec::new() },
            lineup.seat_of(0),
        ))
    }
}
