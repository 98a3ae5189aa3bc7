//! The sums of one pairing's games. These types are part of the format of shards.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tickwright_runtime::Fault;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{CardUse, NodeUse, Pairs, add_up};

/// Distinct games are counted exactly up to this many, and past that estimated from the smallest hashes.
const MOST_HASHES: usize = 8192;

/// How many of the pairs whose games differ are remembered.
const MOST_UNLIKE: usize = 5;

/// How one game went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameResult {
    /// The place of its pairing.
    pub pairing: usize,
    /// Its number within that pairing, from 0.
    pub number: usize,
    /// What A took from it: 0 for a loss, 1 for a draw and 2 for a win. See also [`Meeting::Apart`](super::Meeting::Apart).
    pub half_points: u8,
    /// The turn in which it ended, counting both players'.
    pub turns: u32,
    /// How many the players made.
    pub moves: u32,
    /// How many of those were made for a tree that had stalled.
    pub stalls: u32,
    /// Whether it was lost by a fault.
    pub is_forfeit: bool,
}

pub(super) struct Finished {
    pub result: GameResult,
    pub fault: Option<Fault>,
    pub hash: u64,
    pub has_first_seat_won: bool,
    pub players: Vec<PlayerSums>,
    /// A's and B's, in this game alone.
    pub nodes: [Vec<NodeUse>; 2],
    pub cards: [BTreeMap<String, CardUse>; 2],
}

/// What one player made of its own games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlayerSums {
    /// How many games it played.
    pub games: usize,
    /// How many it won, alone or with others.
    pub wins: usize,
    /// The number of games that it drew.
    pub draws: usize,
    /// The sum of its final scores. Whole thousandths add up the same in any order.
    thousandths: i64,
}

impl PlayerSums {
    pub(super) fn of_game(half_points: u8, score: f64) -> Self {
        let [draws, wins] = [1, 2].map(|points| usize::from(half_points == points));
        Self { games: 1, wins, draws, thousandths: (score * 1000.0).round() as i64 }
    }

    fn merge(&mut self, other: Self) {
        add_up(
            [&mut self.games, &mut self.wins, &mut self.draws],
            [other.games, other.wins, other.draws],
        );
        self.thousandths = self.thousandths.saturating_add(other.thousandths);
    }

    /// Gives the share of its games that it won, from 0 to 1.
    pub fn win_rate(&self) -> f64 {
        self.wins as f64 / self.games.max(1) as f64
    }

    /// Gives the 95% interval of that share, by Wilson's method.
    pub fn win_interval(&self) -> [f64; 2] {
        const Z: f64 = super::statistics::Z_95;
        let games = self.games as f64;
        let rate = self.win_rate();
        let centre = (games * rate + Z * Z / 2.0) / (games + Z * Z);
        let margin = Z * (games * rate * (1.0 - rate) + Z * Z / 4.0).sqrt() / (games + Z * Z);
        [(centre - margin).max(0.0), (centre + margin).min(1.0)]
    }

    /// Gives the mean of its world's [score](crate::Match::score) at the end of a game.
    pub fn mean_score(&self) -> f64 {
        self.thousandths as f64 / 1000.0 / self.games.max(1) as f64
    }
}

/// A game that a tree lost by a fault.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Forfeit {
    /// The game that was forfeited.
    pub game: GameResult,
    /// The fault that ended the game.
    pub fault: Fault,
}

/// A game that is worth a look, from A's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Notable {
    /// The game that A lost in the fewest turns, other than by forfeit.
    FastestLoss,
    /// The game that A won in the fewest turns, other than by forfeit.
    FastestWin,
    /// The game that took the most turns.
    Longest,
    /// The first in which a tree stalled.
    FirstStall,
}

impl Notable {
    const ALL: [Self; 4] = [Self::FastestLoss, Self::FastestWin, Self::Longest, Self::FirstStall];

    /// The lowest is kept. `None` if the game is not of this kind.
    fn rank(self, game: &GameResult) -> Option<(i64, usize)> {
        let rank = match self {
            Self::FastestLoss => {
                (game.half_points == 0 && !game.is_forfeit).then_some(game.turns.into())
            }
            Self::FastestWin => {
                (game.half_points == 2 && !game.is_forfeit).then_some(game.turns.into())
            }
            Self::Longest => Some(-i64::from(game.turns)),
            Self::FirstStall => (game.stalls > 0).then_some(0),
        };
        Some((rank?, game.number))
    }
}

/// The results of a pairing. Whatever comes in twos is A's and then B's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// The number of games played.
    pub games: usize,
    /// The games that A won, and those that it lost, forfeits included.
    pub wins: [usize; 2],
    /// The number of games that nobody won.
    pub draws: usize,
    /// Games won by whoever had the first seat.
    pub first_seat_wins: usize,
    /// Games that ended in a fault.
    pub faults: usize,
    /// The first game that ended in a fault.
    pub first_forfeit: Option<Forfeit>,
    /// Moves that the world made for a tree that had stalled.
    pub stalls: usize,
    /// The number of moves made in all the games.
    pub moves: usize,
    /// The deals that have been played both ways.
    pub pairs: Pairs,
    /// How many of those went differently the second time. With equal decks, those are the ones in which
    /// the two players did not choose alike.
    pub unlike_pairs: usize,
    /// For each turn, this counts the games that ended in it and that A lost, drew and won.
    pub lengths: BTreeMap<u32, [usize; 3]>,
    /// The games that are worth a look.
    pub notable: BTreeMap<Notable, GameResult>,
    /// A hash of every game and its number. It is stable within a release.
    pub hash: u64,
    /// Each node of a side's tree and subtrees, in the order of their first use.
    pub nodes: [Vec<NodeUse>; 2],
    /// Each card of a side's deck, by name.
    pub cards: [BTreeMap<String, CardUse>; 2],
    /// Each player's own games: A's and B's where they play apart, and every entrant's where they play together. It is
    /// empty where they play in pairs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub players: Vec<PlayerSums>,
    pub(super) first_unlike: BTreeSet<usize>,
    smallest_hashes: BTreeSet<u64>,
}

impl Tally {
    pub(super) fn add(&mut self, pair: Vec<Finished>) {
        let mut sum = Self::default();
        if let [first, second] = &pair[..] {
            sum.pairs.0[usize::from(first.result.half_points + second.result.half_points)] = 1;
            sum.first_unlike.extend((first.hash != second.hash).then_some(first.result.number / 2));
            sum.unlike_pairs = sum.first_unlike.len();
        }
        self.merge(sum);
        for game in pair {
            self.merge(Self::of(game));
        }
    }

    fn of(
        Finished { result, fault, hash, has_first_seat_won, players, nodes, cards }: Finished,
    ) -> Self {
        let is = |half_points| usize::from(result.half_points == half_points);
        // Where the candidates play apart, B's games are no wins or losses of A's.
        let lacks_a = players.first().is_some_and(|sums| sums.games == 0);
        Self {
            games: 1,
            wins: [is(2), is(0)],
            draws: is(1),
            first_seat_wins: has_first_seat_won.into(),
            players,
            faults: result.is_forfeit.into(),
            first_forfeit: fault.map(|fault| Forfeit { game: result, fault }),
            stalls: result.stalls as usize,
            moves: result.moves as usize,
            lengths: [(result.turns, [0, 1, 2].map(is))].into(),
            notable: Notable::ALL
                .into_iter()
                .filter(|kind| kind.rank(&result).is_some())
                .filter(|kind| {
                    !(lacks_a && matches!(kind, Notable::FastestLoss | Notable::FastestWin))
                })
                .map(|kind| (kind, result))
                .collect(),
            hash: xxh3_64_with_seed(&hash.to_le_bytes(), result.number as u64),
            smallest_hashes: [hash].into(),
            nodes,
            cards,
            ..Self::default()
        }
    }

    /// The order makes no difference.
    pub(super) fn merge(&mut self, other: Self) {
        let counts = [
            &mut self.games,
            &mut self.draws,
            &mut self.first_seat_wins,
            &mut self.faults,
            &mut self.stalls,
            &mut self.moves,
            &mut self.unlike_pairs,
        ];
        let more = [
            other.games,
            other.draws,
            other.first_seat_wins,
            other.faults,
            other.stalls,
            other.moves,
            other.unlike_pairs,
        ];
        add_up(
            counts.into_iter().chain(&mut self.wins).chain(&mut self.pairs.0),
            more.into_iter().chain(other.wins).chain(other.pairs.0),
        );
        self.hash = self.hash.wrapping_add(other.hash);
        self.first_forfeit = self
            .first_forfeit
            .take()
            .into_iter()
            .chain(other.first_forfeit)
            .min_by_key(|forfeit| forfeit.game.number);
        for (turns, counts) in other.lengths {
            add_up(self.lengths.entry(turns).or_default(), counts);
        }
        self.players.resize(self.players.len().max(other.players.len()), PlayerSums::default());
        for (sums, more) in self.players.iter_mut().zip(other.players) {
            sums.merge(more);
        }
        for (kind, game) in other.notable {
            let kept = self.notable.entry(kind).or_insert(game);
            *kept = std::cmp::min_by_key(*kept, game, |game| kind.rank(game));
        }
        keep_smallest(&mut self.first_unlike, other.first_unlike, MOST_UNLIKE);
        keep_smallest(&mut self.smallest_hashes, other.smallest_hashes, MOST_HASHES);
        for (side, (nodes, cards)) in other.nodes.into_iter().zip(other.cards).enumerate() {
            for (node, more) in self.nodes[side].iter_mut().zip(nodes) {
                node.merge(&more);
            }
            for (name, more) in cards {
                self.cards[side].entry(name).or_default().merge(&more);
            }
        }
    }

    /// A's share of the points, from 0 to 1, with a draw worth half.
    pub fn score(&self) -> f64 {
        if self.games == 0 {
            0.5
        } else {
            (self.wins[0] as f64 + self.draws as f64 / 2.0) / self.games as f64
        }
    }

    /// How many different games there were, and whether that is exact. An estimate is good to about 2%.
    pub fn distinct(&self) -> (usize, bool) {
        match self.smallest_hashes.last().filter(|_| self.smallest_hashes.len() == MOST_HASHES) {
            Some(&largest) => {
                let estimate = (MOST_HASHES - 1) as f64 / (largest as f64 / u64::MAX as f64);
                ((estimate as usize).max(MOST_HASHES).min(self.games), false)
            }
            None => (self.smallest_hashes.len(), true),
        }
    }

    /// The fewest turns that a game took, the median, and the most.
    pub fn turns(&self) -> [u32; 3] {
        [1, self.games.div_ceil(2), self.games].map(|rank| {
            let mut seen = 0_usize;
            let reached = self.lengths.iter().find(|(_, counts)| {
                for &count in counts.iter() {
                    seen = seen.saturating_add(count);
                }
                seen >= rank
            });
            reached.map_or(0, |(&turns, _)| turns)
        })
    }
}

fn keep_smallest<T: Ord>(kept: &mut BTreeSet<T>, more: BTreeSet<T>, most: usize) {
    for item in more {
        kept.insert(item);
        if kept.len() > most {
            kept.pop_last();
        }
    }
}
