//! Oware.
//!
//! The twelve houses are the low bytes of one number, the mover's first, so that sowing is one addition.

use tickwright_runtime::picture::Picture;
use tickwright_world::{Game, Outcome, Rng, TurnBased, TurnBasedWorld, Value, World, WorldSpec};
use xxhash_rust::const_xxh3::xxh3_64;

use super::{Board, Pieces, numbered};
use crate::params::{integer, typed};

const SEEDS: usize = 48;
const HALF: u8 = 24;

/// This mask selects the mover's row of houses.
const ROW: u128 = (1 << 48) - 1;

/// For each house and number of seeds, this holds what sowing adds to each house, and in the top byte where it ends.
static SOWN: [[u128; SEEDS + 1]; 6] = {
    let mut table = [[0; SEEDS + 1]; 6];
    let mut house = 0;
    while house < 6 {
        let mut added = 0;
        let mut last = house;
        let mut seeds = 1;
        while seeds <= SEEDS {
            last = (last + if (last + 1) % 12 == house { 2 } else { 1 }) % 12;
            added += 1 << (8 * last);
            table[house][seeds] = added | (last as u128) << 120;
            seeds += 1;
        }
        house += 1;
    }
    table
};

/// A random number for each count in each house, in the first seat's store, and of the mover.
static ZOBRIST: [[u64; SEEDS + 1]; 14] = {
    let mut table = [[0; SEEDS + 1]; 14];
    let mut place = 0;
    while place < 14 * (SEEDS + 1) {
        table[place % 14][place / 14] = xxh3_64(&(place as u16).to_le_bytes());
        place += 1;
    }
    table
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Oware {
    houses: u128,
    scores: [u8; 2],
    plies: u32,
    is_over: bool,
    /// The houses before each move since the last capture.
    seen: Vec<u128>,
}

impl Default for Oware {
    fn default() -> Self {
        Self {
            houses: 0x0404_0404_0404_0404_0404_0404,
            scores: [0; 2],
            plies: 0,
            is_over: false,
            seen: Vec::new(),
        }
    }
}

impl Oware {
    fn mover(&self) -> usize {
        self.plies as usize & 1
    }

    fn row(&self, seat: usize) -> [u8; 6] {
        let bytes = (self.houses >> if seat == self.mover() { 0 } else { 48 }).to_le_bytes();
        std::array::from_fn(|house| bytes[house])
    }

    /// The top bit of each house that may be sown. An empty rival must be fed.
    #[inline]
    fn sowable(&self) -> u64 {
        let enough = if self.houses > ROW { 0x7f7f_7f7f_7f7f } else { 0x7f7e_7d7c_7b7a };
        ((self.houses & ROW) as u64 + enough) & 0x8080_8080_8080
    }

    fn may_sow(&self, house: u8) -> bool {
        self.sowable() >> (8 * house + 7) & 1 == 1
    }

    fn board(&self, last: Option<u8>) -> Board {
        Board::of(self, Pieces::Oware([0, 1].map(|seat| self.row(seat))), last)
    }

    /// Takes the twos and threes that end at a house, unless they are all that the rival has.
    #[inline]
    fn capture(&mut self, last: usize) -> u8 {
        let mut theirs = (self.houses >> 48) as u64;
        let mut taken = 0;
        for house in (0..last.saturating_sub(5)).rev() {
            let seeds @ (2 | 3) = (theirs >> (8 * house)) as u8 else { break };
            theirs &= !(0xff << (8 * house));
            taken += seeds;
        }
        if theirs == 0 {
            return 0;
        }
        self.houses = self.houses & ROW | u128::from(theirs) << 48;
        taken
    }

    /// Gives the seeds that it captures.
    #[inline]
    fn sow(&mut self, house: u8) -> u8 {
        let seeds = (self.houses >> (8 * house)) as u8;
        let sown = SOWN[usize::from(house)][usize::from(seeds)];
        self.houses = (self.houses & !(0xff << (8 * house))) + (sown & (ROW | ROW << 48));
        self.capture((sown >> 120) as usize)
    }

    /// The most that a seat could capture with one move, were it to move now.
    fn threat(&self, seat: usize) -> u8 {
        let houses = if seat == self.mover() {
            self.houses
        } else {
            self.houses >> 48 | (self.houses & ROW) << 48
        };
        let board = Self { houses, seen: Vec::new(), ..*self };
        (0..6)
            .filter(|&house| board.may_sow(house))
            .map(|house| board.clone().sow(house))
            .max()
            .unwrap_or(0)
    }

    /// No position comes round in under twelve moves, since some seed has to go all the way.
    #[inline]
    fn is_repeat(&self) -> bool {
        self.seen.iter().rev().skip(11).step_by(2).any(|&houses| houses == self.houses)
    }
}

impl Game for Oware {
    type Move = u8;
    type Observation = Self;

    #[inline]
    fn to_move(&self) -> Option<usize> {
        (!self.is_over).then_some(self.mover())
    }

    #[inline]
    fn legal_moves(&self, moves: &mut Vec<u8>) {
        let sowable = self.sowable();
        let listed = moves.len();
        // Which houses are empty is hard to predict, so this does not branch on it.
        let mut houses = 0u64;
        let mut count = 0;
        for house in (0..6).rev() {
            let is_sowable = sowable >> (8 * house + 7) & 1;
            houses = houses << (8 * is_sowable) | (house * is_sowable);
            count += is_sowable;
        }
        moves.extend_from_slice(&houses.to_le_bytes());
        moves.truncate(listed + count as usize);
    }

    #[inline]
    fn apply(&mut self, house: u8) {
        self.seen.push(self.houses);
        let taken = self.sow(house);
        if taken > 0 {
            self.scores[self.mover()] += taken;
            self.seen.clear();
        }
        self.houses = self.houses >> 48 | (self.houses & ROW) << 48;
        self.plies += 1;
        if self.scores[0].max(self.scores[1]) > HALF || self.sowable() == 0 || self.is_repeat() {
            self.scores = [0, 1].map(|seat| self.scores[seat] + self.row(seat).iter().sum::<u8>());
            self.houses = 0;
            self.is_over = true;
        }
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        let result = if self.scores[0] == HALF {
            Outcome::Draw
        } else {
            Outcome::Win(usize::from(self.scores[0] < HALF))
        };
        self.is_over.then_some(result)
    }

    /// It leaves out the way here, which matters only to a repeat.
    fn key(&self) -> Option<u64> {
        let mut counts = self.houses.to_le_bytes();
        counts[12] = self.scores[0];
        counts[13] = self.mover() as u8;
        Some(
            ZOBRIST
                .iter()
                .zip(counts)
                .fold(0, |key, (numbers, count)| key ^ numbers[usize::from(count)]),
        )
    }

    /// The fewer the seeds, the fewer the moves to choose from.
    fn extra_depth(&self) -> u32 {
        u32::from(self.scores[0] + self.scores[1]) / 10
    }

    fn observe(&self, _: usize) -> Self {
        self.clone()
    }

    /// The copy has room for a playout's moves, so that a playout seldom allocates.
    fn sample(observation: &Self, _: &mut Rng) -> Self {
        let mut seen = Vec::with_capacity(observation.seen.len() + 60);
        seen.extend_from_slice(&observation.seen);
        Self { seen, ..*observation }
    }
}

impl TurnBased for Oware {
    fn position(&self, seat: usize) -> Vec<(&'static str, Value)> {
        vec![
            ("houses", Value::list(self.row(seat))),
            ("rival_houses", Value::list(self.row(1 - seat))),
            ("rival_score", self.scores[1 - seat].into()),
            ("score", self.scores[seat].into()),
        ]
    }

    fn picture(&self, viewer: Option<usize>, last: Option<u8>) -> Picture {
        self.board(last).picture(viewer, self.to_move())
    }

    fn score(&self, seat: usize) -> f64 {
        self.scores[seat].into()
    }

    fn turn(&self) -> Option<u32> {
        Some(self.plies + 1)
    }

    fn describe(&self, house: u8) -> String {
        format!("sow house {house}")
    }

    fn narrate(&self, house: u8, after: &Self) -> String {
        let seat = self.mover();
        let taken = self.clone().sow(house);
        let mut story = format!("sows {} from house {house}", self.row(seat)[usize::from(house)]);
        if taken > 0 {
            story += &format!(", and captures {taken}");
        }
        if after.is_over {
            story += &format!(
                "; each row is collected, which makes it {} to {}",
                after.scores[seat],
                after.scores[1 - seat]
            );
        }
        story
    }

    fn refusal(&self, house: u8) -> Option<String> {
        if self.may_sow(house) {
            return None;
        }
        let is_empty = self.row(self.mover())[usize::from(house)] == 0;
        let why = if is_empty {
            "that house is empty"
        } else {
            "your rival has no seeds, and must be given some"
        };
        Some(why.to_owned())
    }
}

const FEATURES: &[(&str, f64)] = &[
    ("score", 1.0),
    ("rival_score", -1.0),
    ("seeds", 0.0),
    ("rival_seeds", 0.0),
    ("houses", 0.0),
    ("rival_houses", 0.0),
    ("weak_houses", 0.0),
    ("rival_weak_houses", 0.0),
];

const DETAILS: &[&str] = &[
    "house_0",
    "house_1",
    "house_2",
    "house_3",
    "house_4",
    "house_5",
    "rival_house_0",
    "rival_house_1",
    "rival_house_2",
    "rival_house_3",
    "rival_house_4",
    "rival_house_5",
    "capture_now",
    "rival_capture_now",
    "threat",
    "rival_threat",
];

const MOVE_FEATURES: &[&str] = &[
    "from_0",
    "from_1",
    "from_2",
    "from_3",
    "from_4",
    "from_5",
    "sown",
    "captured",
    "reply_captures",
    "threat_after",
    "seeds_after",
    "houses_after",
    "weak_houses_after",
    "rival_weak_houses_after",
    "wins",
];

/// Each of these fills in the list of names above that it is called after.
impl Oware {
    fn features(&self, seat: usize, features: &mut [f64]) {
        let [ours, theirs] = [seat, 1 - seat].map(|seat| {
            let row = self.row(seat);
            let holding = |seeds: std::ops::RangeInclusive<u8>| {
                row.iter().filter(|held| seeds.contains(held)).count() as u8
            };
            [self.scores[seat], row.iter().sum(), holding(1..=u8::MAX), holding(1..=2)]
        });
        let in_pairs: [[f64; 2]; 4] =
            std::array::from_fn(|place| [ours[place].into(), theirs[place].into()]);
        features.copy_from_slice(in_pairs.as_flattened());
    }

    fn details(&self, seat: usize, features: &mut [f64]) {
        let ours = self.threat(seat);
        let theirs = self.threat(1 - seat);
        let threats =
            if seat == self.mover() { [ours, 0, 0, theirs] } else { [0, theirs, ours, 0] };
        let counts = self.row(seat).into_iter().chain(self.row(1 - seat)).chain(threats);
        for (feature, count) in features.iter_mut().zip(counts) {
            *feature = count.into();
        }
    }

    fn move_features(&self, house: u8) -> Vec<f64> {
        let seat = self.mover();
        let mut after = self.clone();
        let mut measured = [0.0; 8];
        after.apply(house);
        after.features(seat, &mut measured);
        let counts = [
            self.row(seat)[usize::from(house)],
            self.clone().sow(house),
            after.threat(1 - seat),
            after.threat(seat),
        ];
        let wins = f64::from(after.outcome() == Some(Outcome::Win(seat)));
        let from = (0..6).map(|other| f64::from(other == house));
        from.chain(counts.map(f64::from))
            .chain([measured[2], measured[4], measured[6], measured[7], wins])
            .collect()
    }
}

const HOW_TO_PLAY: &[&str] = &[
    "You own the nearer row. Pick up all the seeds of one of your houses, and sow them one to a house, anticlockwise. The house that they came from is always skipped.",
    "If the last seed makes 2 or 3 in your rival's row, you capture that house, and the unbroken run of 2s and 3s before it in that row.",
    "A capture that would leave your rival with nothing captures nothing. A rival who has no seeds must be given some, if you can.",
    "The game ends when someone has more than 24, when the mover has no move, or when a position comes round again. Then each player collects their own row, and the higher score wins.",
];

/// Makes the world of oware.
pub fn world() -> World {
    let spec = WorldSpec::new("oware", "Oware").how_to_play(HOW_TO_PLAY).searches(&[
        "minimax:8",
        "mcts:5000",
        "vegas:1000",
    ]);
    TurnBasedWorld::new(spec, |_| Oware::default())
        .position_fields([
            integer("score", "The seeds that we have captured."),
            integer("rival_score", "The seeds that the rival has captured."),
            typed("houses", "integer[]", "The seeds in our row. House 0 is the first."),
            typed("rival_houses", "integer[]", "The seeds in the rival's row."),
        ])
        .notation(|text| numbered(text, "a house of your own row", 0..=5))
        .one_word_moves()
        .features(FEATURES, 5.0, Oware::features)
        .details(DETAILS, Oware::details)
        .move_features(MOVE_FEATURES, Oware::move_features)
        .random_opening(6, |oware| !oware.is_over)
        .scene(Oware::board)
        .build()
}
