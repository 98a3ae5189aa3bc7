//! Plays a batch.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use tickwright_runtime::{FileKind, Sources};
use xxhash_rust::xxh3::Xxh3;

use super::coverage::{Counter, cards_of};
use super::tally::Finished;
use super::{Batch, GameResult, Results, Tally};
use crate::{Arena, Brake, Error, Match, Outcome, Step};

/// Where batches are played.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lab {
    /// The project.
    pub arena: Arena,
    /// Another version of it.
    pub old: Option<Arena>,
    /// How many threads, or 0 for one a core.
    pub jobs: usize,
    /// [Aborting](Brake::abort) it ends a batch soon after, with the results so far.
    pub brake: Brake,
}

impl Lab {
    /// On every core.
    pub fn new(arena: &Arena) -> Self {
        Self { arena: arena.clone(), old: None, jobs: 0, brake: Brake::default() }
    }

    /// With the files that [old entrants](super::Entrant::is_old) run on. Their cards and decks are left
    /// out, since both sides of a match must play one game.
    #[must_use]
    pub fn with_old(mut self, old: &Sources) -> Self {
        let is_of_the_game = |(path, _): &(&str, _)| {
            path.starts_with("data/cards/") || path.starts_with("data/decks/")
        };
        let mut sources = old.clone();
        old.files(FileKind::Data).filter(is_of_the_game).for_each(|(path, _)| sources.remove(path));
        for (path, text) in self.arena.sources().files(FileKind::Data).filter(is_of_the_game) {
            sources.insert(path, text.unwrap_or_default());
        }
        self.old = Some(self.arena.with_sources(&sources));
        self
    }

    /// The results of a batch's first pairing.
    ///
    /// # Errors
    /// Fails as [`run`](Self::run) does.
    pub fn tally(&self, batch: &Batch) -> Result<Tally, Error> {
        Ok(self.run(batch, |_, _| {})?.tallies.swap_remove(0))
    }

    /// Plays a batch. After each pair of games, in order, `on_pair` is given the results so far and those games.
    ///
    /// # Errors
    /// Fails as [`Match::new`] does, or if there are not two entrants, or one is a person.
    pub fn run(
        &self,
        batch: &Batch,
        mut on_pair: impl FnMut(&Results, &[GameResult]) + Send,
    ) -> Result<Results, Error> {
        batch.check()?;
        let pairings = batch.pairings();
        let tallies = pairings
            .iter()
            .map(|&pairing| self.blank_tally(batch, pairing))
            .collect::<Result<_, _>>()?;
        let mut results = Results::new(batch, self.fingerprint(), tallies);
        let play_pair = |lab: &Self, place| {
            let (pairing, pair) = batch.pair_at(place, pairings.len());
            let games = 2 * pair..batch.games.min((2 * pair).saturating_add(2));
            games.map(|game| lab.play(batch, pairing, pairings[pairing], game)).collect()
        };
        self.in_order(batch.pairs(), play_pair, |pair: Vec<Finished>| {
            let games: Vec<_> = pair.iter().map(|game| game.result).collect();
            results.tallies[games[0].pairing].add(pair);
            on_pair(&results, &games);
            results.verdict().is_none()
        })?;
        Ok(results)
    }

    /// Of the files.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = Xxh3::new();
        for arena in [&self.arena].into_iter().chain(&self.old) {
            for kind in [FileKind::Tree, FileKind::Script, FileKind::Data] {
                arena
                    .sources()
                    .files(kind)
                    .for_each(|(path, text)| (path, text.ok()).hash(&mut hasher));
            }
        }
        hasher.finish()
    }

    /// The files that each seat runs on.
    pub(crate) fn arenas(&self, batch: &Batch, pairing: [usize; 2], game: usize) -> [&Arena; 2] {
        let of = |entrant: usize| {
            self.old.as_ref().filter(|_| batch.entrants[entrant].is_old).unwrap_or(&self.arena)
        };
        [0, 1].map(|seat| of(pairing[(seat + game) % 2]))
    }

    pub(super) fn start(
        &self,
        batch: &Batch,
        pairing: [usize; 2],
        game: usize,
        narrated: bool,
    ) -> Result<Match, Error> {
        let mut started = Match::start(
            self.arenas(batch, pairing, game),
            &batch.setup(&self.arena, pairing, game)?,
            narrated,
        )?;
        started.set_brake(&self.brake);
        Ok(started)
    }

    /// With every node and card listed, so that those which are never used show.
    fn blank_tally(&self, batch: &Batch, pairing: [usize; 2]) -> Result<Tally, Error> {
        let (game, mut tally) = (self.start(batch, pairing, 0, false)?, Tally::default());
        let dealer = self.arena.venue(&batch.world)?.dealer.clone()?;
        for side in (0..2).filter(|_| batch.has_details) {
            tally.nodes[side] =
                game.agent(side).map(|agent| Counter::new(agent).nodes).unwrap_or_default();
            let deck = self.arenas(batch, pairing, 0)[side]
                .decks_of(&batch.setup(&self.arena, pairing, 0)?, side);
            let names = dealer.deck(deck.as_deref());
            tally.cards[side] = names.into_iter().map(|name| (name, Default::default())).collect();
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
        let mut game = self.start(batch, entrants, number, false)?;
        game.set_tracing(batch.has_details);
        let mut counters =
            [0, 1].map(|seat| game.agent(seat).filter(|_| batch.has_details).map(Counter::new));
        let (mut moves, mut stalls, mut turns) = (0, 0, 0);
        let (winner, fault) = loop {
            let (seat, turn) = (game.to_move(), game.turn());
            let step = game.step();
            let is_stalled = matches!(&step, Step::Moved(played) if played.stalled);
            if let Some(seat) = seat.filter(|_| !is_stalled) {
                counters[seat]
                    .iter_mut()
                    .zip(game.agent(seat))
                    .for_each(|(counter, agent)| counter.add_tick(agent));
            }
            (stalls, turns) =
                (stalls + u32::from(is_stalled), if seat.is_some() { turn } else { turns });
            moves += u32::from(matches!(step, Step::Moved(_)));
            match (game.fault(), game.outcome()) {
                (Some((seat, fault)), _) => break (Some(1 - seat), Some(fault.clone())),
                (_, Some(Outcome::Win(seat))) => break (Some(seat), None),
                (_, outcome) if outcome.is_some() || self.brake.is_on() => break (None, None),
                _ => {}
            }
        };
        let half_points = winner.map_or(1, |seat| if seat == number % 2 { 2 } else { 0 });
        let result = GameResult {
            pairing,
            number,
            half_points,
            turns,
            moves,
            stalls,
            is_forfeit: fault.is_some(),
        };
        let mut nodes =
            counters.map(|counter| counter.map(|counter| counter.nodes).unwrap_or_default());
        let mut cards = [0, 1]
            .map(|seat| if batch.has_details { cards_of(&game, seat) } else { BTreeMap::new() });
        if number % 2 == 1 {
            nodes.reverse();
            cards.reverse();
        }
        Ok(Finished { result, fault, hash: game.hash(), nodes, cards })
    }
}
