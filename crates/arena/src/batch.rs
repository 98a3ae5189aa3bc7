//! Many games between two players, on several threads, with the same result on any number.

use rayon::prelude::*;
use tickwright_runtime::Fault;
use tickwright_search::Outcome;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::seed::{Stream, derive};
use crate::{Arena, Error, Match, MatchSetup, Rating, Step};

/// Games are played this many at a time and then added up in order, so memory stays flat. Even, so
/// that no pair is split.
const ROUND: usize = 1024;

/// A run of games. Each deal is played twice, with the players and their decks changing seats.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Batch {
    /// Player A in seat 0 and player B in seat 1, and the seed that every deal follows from.
    pub setup: MatchSetup,
    /// How many games. If odd, the last deal is played once.
    pub games: usize,
    /// How many threads, or 0 for one a core.
    pub jobs: usize,
}

/// A game that a tree lost by a fault.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Forfeit {
    /// What plays that game again.
    pub setup: MatchSetup,
    /// What went wrong.
    pub fault: Fault,
}

/// The results of a batch.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tally {
    /// Games played.
    pub games: usize,
    /// Games won by A and by B, forfeits included.
    pub wins: [usize; 2],
    /// Games that nobody won.
    pub draws: usize,
    /// Games won by whoever moved first.
    pub first_seat_wins: usize,
    /// Games that ended in a fault.
    pub faults: usize,
    /// The first of those.
    pub first_forfeit: Option<Forfeit>,
    /// Moves that the world made for a tree that had stalled.
    pub stalls: usize,
    /// How many pairs gave A 0, ½, 1, 1½ and 2 points.
    pub pairs: [usize; 5],
    /// Of every move of every game, in order. Stable within a release.
    pub hash: u64,
}

struct Finished {
    winner: Option<usize>,
    forfeit: Option<Box<Forfeit>>,
    stalls: usize,
    hash: u64,
}

impl Batch {
    /// A batch on every core.
    pub fn new(setup: MatchSetup, games: usize) -> Self {
        Self { setup, games, jobs: 0 }
    }

    /// Plays the games, calling `on_game` from some thread after each.
    ///
    /// # Errors
    /// Fails as [`Match::new`] does, or if a seat is a person's.
    pub fn run(&self, arena: &Arena, on_game: impl Fn() + Sync) -> Result<Tally, Error> {
        let play = |game: usize| play(arena, self.setup_of(game)).inspect(|_| on_game());
        // If the system will not give us threads, the shared pool does the same work.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs).build().ok();
        let mut tally = Tally::default();
        for first in (0..self.games).step_by(ROUND) {
            let round = || {
                (first..self.games.min(first + ROUND))
                    .into_par_iter()
                    .map(play)
                    .collect::<Result<Vec<_>, _>>()
            };
            let mut finished = pool.as_ref().map_or_else(round, |pool| pool.install(round))?;
            finished.chunks_mut(2).for_each(|pair| tally.add(pair));
        }
        Ok(tally)
    }

    fn setup_of(&self, game: usize) -> MatchSetup {
        // Ten digits are few enough to type when replaying a game.
        let seed = derive(self.setup.seed, Stream::Pair, game / 2) % 10_000_000_000;
        let setup = MatchSetup { seed, ..self.setup.clone() };
        if game.is_multiple_of(2) { setup } else { setup.swapped() }
    }
}

fn play(arena: &Arena, setup: MatchSetup) -> Result<Finished, Error> {
    let mut game = Match::start(arena, &setup, false)?;
    let mut stalls = 0;
    let (winner, forfeit) = loop {
        match game.step() {
            Step::Moved(played) => stalls += usize::from(played.stalled),
            Step::Thinking | Step::Interrupted => {}
            Step::NeedsHuman => {
                return Err(Error::Unknown("a person can play only in the editor".to_owned()));
            }
            Step::Faulted(seat, fault) => {
                break (Some(1 - seat), Some(Box::new(Forfeit { setup, fault: *fault })));
            }
            Step::Over(Outcome::Win(seat)) => break (Some(seat), None),
            Step::Over(_) => break (None, None),
        }
    };
    Ok(Finished { winner, forfeit, stalls, hash: game.hash() })
}

impl Tally {
    /// A sits in seat 0 in the first game of a pair, and in seat 1 in the second.
    fn add(&mut self, pair: &mut [Finished]) {
        let mut half_points = 0;
        for (a_seat, game) in pair.iter_mut().enumerate() {
            match game.winner {
                Some(seat) => self.wins[usize::from(seat != a_seat)] += 1,
                None => self.draws += 1,
            }
            half_points += game.winner.map_or(1, |seat| if seat == a_seat { 2 } else { 0 });
            self.games += 1;
            self.first_seat_wins += usize::from(game.winner == Some(0));
            self.stalls += game.stalls;
            self.hash = xxh3_64_with_seed(&game.hash.to_le_bytes(), self.hash);
            if let Some(forfeit) = game.forfeit.take() {
                self.faults += 1;
                self.first_forfeit.get_or_insert(*forfeit);
            }
        }
        self.pairs[half_points] += usize::from(pair.len() == 2);
    }

    /// A's share of the points, from 0 to 1, with a draw worth half.
    pub fn score(&self) -> f64 {
        (self.wins[0] as f64 + self.draws as f64 / 2.0) / self.games.max(1) as f64
    }

    /// How much stronger A is than B, going by the complete pairs.
    pub fn rating(&self) -> Rating {
        Rating::of_pairs(self.pairs)
    }
}
