//! Plays the games of a batch, and adds up their results.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use tickwright_runtime::attach::copies::{Played, Wanted};
use tickwright_runtime::{FileKind, Sources};
use tickwright_world::lua;
use xxhash_rust::xxh3::Xxh3;

use super::coverage::{Counter, cards_of};
use super::tally::Finished;
use super::{Batch, Entrant, GameResult, Meeting, OutsideGame, PlayerSums, Results, Tally};
use crate::players::Tracing;
use crate::{Arena, Cancel, Error, Match, MatchSetup, Outcome, Step};

/// Plays batches of games on several threads.
///
/// ```
/// use tickwright_arena::lab::{Batch, Lab};
/// use tickwright_arena::{Arena, MatchSetup, PlayerSpec};
/// use tickwright_runtime::{Options, Sources};
///
/// let arena = Arena::new(&Sources::new(), &Sources::new(), &Options::default());
/// let setup = MatchSetup::of("nim", vec![PlayerSpec::Greedy, PlayerSpec::Random], 1);
/// let tally = Lab::new(&arena).tally(&Batch::new(setup, 20))?;
///
/// assert_eq!(tally.games, 20);
/// println!("The greedy player took {:.0}% of the points.", 100.0 * tally.score());
/// # Ok::<(), tickwright_arena::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lab {
    /// The project whose players are tested.
    pub arena: Arena,
    /// The version of the project that [old entrants](super::Entrant::is_old) run on.
    pub old: Option<Arena>,
    /// How many threads, or 0 for one a core.
    pub jobs: usize,
    /// [Aborting](Cancel::abort) it ends a batch soon after, with the results so far.
    pub brake: Cancel,
    /// The program in which its games are played, if they are not played here.
    pub outside: Option<Arc<OutsideGame>>,
}

impl Lab {
    /// Makes a lab that uses every core.
    pub fn new(arena: &Arena) -> Self {
        Self { arena: arena.clone(), old: None, jobs: 0, brake: Cancel::default(), outside: None }
    }

    /// Gives it the files that [old entrants](super::Entrant::is_old) run on. The worlds' own files, such as rules, cards
    /// and maps, are taken from the project, since both sides of a match must play one game.
    #[must_use]
    pub fn with_old(mut self, old: &Sources) -> Self {
        let folders = self.arena.worlds().specs().flat_map(|spec| &spec.folders);
        let folders: Vec<_> = folders.map(|folder| format!("data/{folder}/")).collect();
        let is_of_the_game = |(path, _): &(&str, _)| {
            path.starts_with(lua::FOLDER) || folders.iter().any(|folder| path.starts_with(folder))
        };
        let mut sources = old.clone();
        for kind in [FileKind::Data, FileKind::World] {
            for (path, _) in old.files(kind).filter(is_of_the_game) {
                sources.remove(path);
            }
            for (path, text) in self.arena.sources().files(kind).filter(is_of_the_game) {
                sources.insert(path, text.unwrap_or_default());
            }
        }
        self.old = Some(self.arena.with_sources(&sources));
        self
    }

    /// Gives the results of a batch's first pairing.
    ///
    /// # Errors
    /// Fails as [`run`](Self::run) does.
    pub fn tally(&self, batch: &Batch) -> Result<Tally, Error> {
        Ok(self.run(batch, |_, _| {})?.tallies.swap_remove(0))
    }

    /// Does as [`tally`](Self::tally) for many small batches, which are shared among the threads. If it is aborted, there
    /// are fewer tallies than batches.
    ///
    /// # Errors
    /// Fails as [`run`](Self::run) does.
    pub fn tally_each(&self, batches: &[Batch]) -> Result<Vec<Tally>, Error> {
        let mut tallies = Vec::new();
        let play =
            |lab: &Self, place: usize| Self { jobs: 1, ..lab.clone() }.tally(&batches[place]);
        self.in_order(batches.len(), play, |tally| {
            tallies.push(tally);
            true
        })?;
        Ok(tallies)
    }

    /// Plays a batch. After each pair of games, in order, `on_pair` is given the results so far and those games.
    ///
    /// # Errors
    /// Fails as [`Match::new`] does, or if there are too few entrants, or one is a person.
    pub fn run(
        &self,
        batch: &Batch,
        mut on_pair: impl FnMut(&Results, &[GameResult]) + Send,
    ) -> Result<Results, Error> {
        batch.check()?;
        let batch = &*batch.settled(&self.arena)?;
        let pairings = batch.pairings();
        let tallies = pairings
            .iter()
            .map(|&pairing| self.blank_tally(batch, pairing))
            .collect::<Result<_, _>>()?;
        let mut results = Results::new(batch, self.fingerprint(), tallies);
        let play_pair = |lab: &Self, place| {
            let (pairing, pair) = batch.pair_at(place, pairings.len());
            let games = 2 * pair..batch.games.min((2 * pair).saturating_add(2));
            let play = |number| match &lab.outside {
                Some(game) => lab.finish_outside(game, batch, pairing, pairings[pairing], number),
                None => lab.play(batch, pairing, pairings[pairing], number).map(Some),
            };
            games.map(play).collect()
        };
        self.in_order(batch.pairs(), play_pair, |pair: Vec<Option<Finished>>| {
            results.lost += pair.iter().filter(|game| game.is_none()).count();
            let pair: Vec<_> = pair.into_iter().flatten().collect();
            let games: Vec<_> = pair.iter().map(|game| game.result).collect();
            if let Some(first) = games.first() {
                results.tallies[first.pairing].add(pair);
            }
            on_pair(&results, &games);
            results.verdict().is_none()
        })?;
        Ok(results)
    }

    /// Hashes the files of both versions.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = Xxh3::new();
        for arena in [&self.arena].into_iter().chain(&self.old) {
            for &kind in FileKind::ALL {
                for (path, text) in arena.sources().files(kind) {
                    (path, text.ok()).hash(&mut hasher);
                }
            }
        }
        hasher.finish()
    }

    /// Gives the files that an entrant runs on.
    pub(crate) fn files_of(&self, entrant: &Entrant) -> &Arena {
        self.old.as_ref().filter(|_| entrant.is_old).unwrap_or(&self.arena)
    }

    /// The batch must be [settled](Batch::settled).
    pub(super) fn start(
        &self,
        batch: &Batch,
        pairing: [usize; 2],
        game: usize,
        narrated: bool,
    ) -> Result<Match, Error> {
        let by_seat: Vec<_> = batch
            .lineup(pairing, game)
            .seats
            .iter()
            .map(|entrant| self.files_of(entrant))
            .collect();
        let mut started = Match::start(
            &self.arena,
            &by_seat,
            &batch.setup(&self.arena, pairing, game)?,
            narrated,
        )?;
        started.set_cancel(&self.brake);
        Ok(started)
    }

    /// Starts a game to see that it can be played. In real time, each seat's player must be the tree of some of its
    /// actors, or the results would be put down to a player that took no part.
    pub(super) fn try_out(
        &self,
        batch: &Batch,
        pairing: [usize; 2],
        game: usize,
    ) -> Result<Match, Error> {
        let started = self.start(batch, pairing, game, false)?;
        let idle = (0..started.setup.seats())
            .find(|&seat| started.is_real_time() && started.playing_for(seat).is_empty());
        let Some(seat) = idle else { return Ok(started) };
        let player = started.setup.player(seat);
        let side = batch
            .roles
            .get(seat)
            .map_or(format!("seat {}", seat + 1), |role| format!("the {role}"));
        Err(Error::Unknown(match self.arena.tree_of(player) {
            None => format!("`{player}` cannot play in real time; give {side} a tree or an NPC"),
            Some(_) => format!(
                "`{player}` has the seat of {side}, and no actor there runs it; is it meant for another role?"
            ),
        }))
    }

    /// Lists every node and card, so that those which are never used show.
    fn blank_tally(&self, batch: &Batch, pairing: [usize; 2]) -> Result<Tally, Error> {
        let mut tally = Tally::default();
        for side in 0..2 {
            let number = if matches!(batch.meeting, Meeting::Apart { .. }) { side } else { 0 };
            let game = self.try_out(batch, pairing, number)?;
            let lineup = batch.lineup(pairing, number);
            let Some(&Some(seat)) = lineup.sides.get(side).filter(|_| batch.has_details) else {
                continue;
            };
            if let Some((_, agent)) = game.playing_for(seat).first() {
                tally.nodes[side] = Counter::new(agent).nodes;
            }
            if let Some(decks) = game.spec().and_then(|spec| spec.decks.as_ref()) {
                let deck = self.files_of(lineup.seats[seat]).deck_of(&game.setup, seat);
                let cards = self
                    .arena
                    .rules(&batch.world)?
                    .cards_in(deck.as_ref().unwrap_or(&decks.default));
                tally.cards[side] =
                    cards.into_iter().map(|name| (name, Default::default())).collect();
            }
        }
        Ok(tally)
    }

    fn play(
        &self,
        batch: &Batch,
        pairing: usize,
        entrants: [usize; 2],
        number: usize,
    ) -> Result<Finished, Error> {
        let sides = batch.lineup(entrants, number).sides;
        let mut game = self.start(batch, entrants, number, false)?;
        // These are the seats of A and B, if what they do is to be counted.
        let counted =
            [0, 1].map(|side| sides.get(side).copied().flatten().filter(|_| batch.has_details));
        if batch.has_details {
            game.trace(Tracing::Sides);
        }
        let mut counters =
            counted.map(|seat| Some(Counter::new(game.playing_for(seat?).first()?.1)));
        let mut result = GameResult {
            pairing,
            number,
            half_points: 1,
            turns: 0,
            moves: 0,
            stalls: 0,
            is_forfeit: false,
        };
        while let Some(mover) = game.to_move()
            && game.fault().is_none()
            && !self.brake.is_on()
        {
            result.turns = game.turn();
            let step = game.step();
            if let Step::Blocked(errors) = step {
                return Err(errors.into());
            }
            result.moves += u32::from(matches!(step, Step::Moved(_)));
            if matches!(step, Step::Moved(played) if played.stalled) {
                result.stalls += 1;
                continue;
            }
            for (seat, counter) in counted.iter().zip(&mut counters) {
                if let (&Some(seat), Some(counter)) = (seat, counter)
                    && (seat == mover || game.is_real_time())
                {
                    for (_, agent) in game.playing_for(seat) {
                        counter.add_tick(agent);
                    }
                }
            }
        }

        let mut finished = Finished {
            result,
            fault: game.fault().map(|(_, fault)| fault.clone()),
            hash: game.hash(),
            has_first_seat_won: false,
            players: Vec::new(),
            nodes: counters.map(|counter| counter.map(|counter| counter.nodes).unwrap_or_default()),
            cards: counted.map(|seat| seat.map(|seat| cards_of(&game, seat)).unwrap_or_default()),
        };
        finished
            .score(batch, &sides, game.result().unwrap_or(Outcome::Draw), |seat| game.score(seat));
        game.check_rules().map(|()| finished)
    }

    /// Gives the setup of one game of a batch, and the files that it runs on in [another program](Self::outside).
    ///
    /// # Errors
    /// Fails if the batch cannot be played in its world.
    #[doc(hidden)]
    pub fn deal(
        &self,
        batch: &Batch,
        pairing: [usize; 2],
        number: usize,
    ) -> Result<(&Arena, MatchSetup), Error> {
        let batch = &*batch.settled(&self.arena)?;
        let lineup = batch.lineup(pairing, number);
        Ok((
            self.files_of(lineup.seats[lineup.seat_of(0)]),
            batch.setup(&self.arena, pairing, number)?,
        ))
    }

    /// Plays one game of a batch in another program, and gives `None` if it is lost.
    pub(super) fn play_outside(
        &self,
        game: &OutsideGame,
        batch: &Batch,
        pairing: [usize; 2],
        number: usize,
        wanted: Wanted,
    ) -> Result<Option<Played>, Error> {
        game.check_that_it_repeats(&self.arena, &self.deal(batch, pairing, 0)?.1)?;
        let (files, setup) = self.deal(batch, pairing, number)?;
        game.play(files, &setup, wanted)
    }

    /// Gives `None` for a game that is lost.
    fn finish_outside(
        &self,
        game: &OutsideGame,
        batch: &Batch,
        pairing: usize,
        entrants: [usize; 2],
        number: usize,
    ) -> Result<Option<Finished>, Error> {
        let wanted = if batch.has_details { Wanted::Nodes } else { Wanted::Result };
        let Some(played) = self.play_outside(game, batch, entrants, number, wanted)? else {
            return Ok(None);
        };
        let lineup = batch.lineup(entrants, number);
        let files = self.files_of(lineup.seats[lineup.seat_of(0)]);
        let nodes_of = |side: usize| {
            let seat = lineup.sides.get(side).copied().flatten()?;
            let program = files
                .project(&batch.world)
                .ok()?
                .program(&files.tree_of(&lineup.seats[seat].player)?)
                .ok()?;
            let mut counter = Counter::of(&program);
            counter.add_counts(played.nodes.get(program.tree())?);
            Some(counter.nodes)
        };
        let turns = game.seconds_of(&played);
        let mut finished = Finished {
            result: GameResult {
                pairing,
                number,
                half_points: 1,
                turns,
                moves: 0,
                stalls: 0,
                is_forfeit: false,
            },
            fault: played.fault.clone().map(|(_, fault)| fault),
            hash: played.hashes.last().copied().unwrap_or_default(),
            has_first_seat_won: false,
            players: Vec::new(),
            nodes: [0, 1].map(|side| nodes_of(side).unwrap_or_default()),
            cards: Default::default(),
        };
        let score = |seat: usize| played.scores.get(seat).copied().unwrap_or_default();
        finished.score(batch, &lineup.sides, game.result_of(&played), score);
        Ok(Some(finished))
    }
}

impl Finished {
    /// Fills in all that follows from how the game ended. `sides` has the seat of each of the batch's players.
    fn score(
        &mut self,
        batch: &Batch,
        sides: &[Option<usize>],
        outcome: Outcome,
        score: impl Fn(usize) -> f64,
    ) {
        let half_points = |seat: usize| (2.0 * outcome.score(seat)) as u8;
        self.result.half_points = match *sides {
            [None, Some(b)] => 2 - half_points(b),
            _ => sides[0].map_or(1, half_points),
        };
        self.result.is_forfeit = self.fault.is_some();
        self.has_first_seat_won = outcome.is_won_by(0);
        if batch.meeting != Meeting::InPairs {
            let sums = |seat: usize| PlayerSums::of_game(half_points(seat), score(seat));
            self.players = sides.iter().map(|seat| seat.map(sums).unwrap_or_default()).collect();
        }
        for (side, seat) in sides.iter().take(2).enumerate() {
            let Some(seat) = *seat else { continue };
            for node in &mut self.nodes[side] {
                node.end_game(half_points(seat));
            }
            for card in self.cards[side].values_mut() {
                card.end_game(half_points(seat));
            }
        }
    }
}
