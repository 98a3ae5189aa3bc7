//! Pig: roll a die for as long as you dare, and lose the turn's points to a 1.

use std::fmt;

use tickwright_runtime::picture::Picture;
use tickwright_world::{Game, Outcome, Rng, TurnBased, TurnBasedWorld, Value, World, WorldSpec};

use super::{Board, Pieces};
use crate::params::integer;

const GOAL: u8 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Move {
    Roll,
    Hold,
    /// What chance makes of a roll.
    Die(u8),
}

impl Move {
    fn parse(notation: &str) -> Result<Move, String> {
        match (notation.trim(), notation.trim().parse()) {
            ("roll", _) => Ok(Move::Roll),
            ("hold", _) => Ok(Move::Hold),
            (_, Ok(pips @ 1..=6)) => Ok(Move::Die(pips)),
            _ => Err(format!("`{notation}` is not a move; write `roll` or `hold`")),
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Roll => f.write_str("roll"),
            Self::Hold => f.write_str("hold"),
            Self::Die(pips) => write!(f, "{pips}"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Pig {
    scores: [u8; 2],
    stake: u8,
    turns: u32,
    is_rolling: bool,
}

impl Pig {
    fn mover(&self) -> usize {
        self.turns as usize & 1
    }

    fn end_turn(&mut self, banked: u8) {
        self.scores[self.mover()] += banked;
        self.stake = 0;
        self.turns += 1;
    }

    /// While the die is in the air, the stake is what it will be on average.
    fn measure(&self, seat: usize, features: &mut [f64]) {
        let stake = if self.is_rolling {
            (f64::from(self.stake) + 4.0) * 5.0 / 6.0
        } else {
            self.stake.into()
        };
        let [ours, theirs] = if seat == self.mover() { [stake, 0.0] } else { [0.0, stake] };
        features.copy_from_slice(&[
            self.scores[seat].into(),
            self.scores[1 - seat].into(),
            ours,
            theirs,
        ]);
    }

    fn board(&self, last: Option<Move>) -> Board {
        Board::of(self, Pieces::Pig(self.stake, GOAL), last)
    }
}

impl Game for Pig {
    type Move = Move;
    type Observation = Self;

    fn to_move(&self) -> Option<usize> {
        self.outcome().is_none().then_some(self.mover())
    }

    /// Holding nothing is no move, or two timid players would never finish.
    fn legal_moves(&self, moves: &mut Vec<Move>) {
        if self.is_rolling {
            moves.extend((1..=6).map(Move::Die));
        } else if self.outcome().is_none() {
            moves.extend(&[Move::Roll, Move::Hold][..1 + usize::from(self.stake > 0)]);
        }
    }

    fn is_chance(&self) -> bool {
        self.is_rolling
    }

    fn probability(&self, _: Move) -> f64 {
        1.0 / 6.0
    }

    fn apply(&mut self, chosen: Move) {
        self.is_rolling = chosen == Move::Roll;
        match chosen {
            Move::Roll => {}
            Move::Hold => self.end_turn(self.stake),
            Move::Die(1) => self.end_turn(0),
            Move::Die(pips) if self.scores[self.mover()] + self.stake + pips >= GOAL => {
                self.end_turn(self.stake + pips)
            }
            Move::Die(pips) => self.stake += pips,
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.scores.iter().position(|&score| score >= GOAL).map(Outcome::Win)
    }

    fn key(&self) -> Option<u64> {
        let [first, second] = self.scores;
        Some(
            u32::from_le_bytes([
                first,
                second,
                self.stake,
                2 * self.mover() as u8 + u8::from(self.is_rolling),
            ])
            .into(),
        )
    }

    fn observe(&self, _: usize) -> Self {
        self.clone()
    }

    fn sample(observation: &Self, _: &mut Rng) -> Self {
        observation.clone()
    }
}

impl TurnBased for Pig {
    fn position(&self, seat: usize) -> Vec<(&'static str, Value)> {
        vec![
            ("rival_score", self.scores[1 - seat].into()),
            ("score", self.scores[seat].into()),
            ("stake", self.stake.into()),
        ]
    }

    fn picture(&self, viewer: Option<usize>, last: Option<Move>) -> Picture {
        self.board(last).picture(viewer, self.to_move())
    }

    fn score(&self, seat: usize) -> f64 {
        self.scores[seat].into()
    }

    fn turn(&self) -> Option<u32> {
        Some(self.turns + 1)
    }

    fn describe(&self, chosen: Move) -> String {
        match chosen {
            Move::Die(pips) => format!("die shows {pips}"),
            _ => chosen.to_string(),
        }
    }

    fn narrate(&self, chosen: Move, after: &Self) -> String {
        let score = after.scores[self.mover()];
        match chosen {
            Move::Die(1) if self.stake > 0 => format!("rolls a 1, and loses {}", self.stake),
            Move::Die(1) => "rolls a 1".to_owned(),
            Move::Die(pips) if after.stake == 0 => format!("rolls a {pips}, and reaches {score}"),
            Move::Die(pips) => format!("rolls a {pips}, for {} at stake", after.stake),
            Move::Roll => String::new(),
            _ => format!("holds {}, which makes {score}", self.stake),
        }
    }

    fn refusal(&self, chosen: Move) -> Option<String> {
        let why = match (chosen, self.is_rolling) {
            (Move::Die(_), true) | (Move::Roll, false) => return None,
            (Move::Hold, false) if self.stake > 0 => return None,
            (Move::Hold, false) => "there is nothing to hold yet",
            (Move::Die(_), false) => "a number is what the die shows, and comes only after `roll`",
            (_, true) => "the die has yet to land",
        };
        Some(why.to_owned())
    }
}

const HOW_TO_PLAY: &[&str] = &[
    "Roll the die as often as you dare. Each roll adds to the points at stake, but a 1 loses them all and ends your turn.",
    "Hold to bank what is at stake, and pass the die.",
    "The first to reach 100, counting what is at stake, wins.",
];

/// Makes the world of Pig.
pub fn world() -> World {
    let spec = WorldSpec::new("pig", "Pig").how_to_play(HOW_TO_PLAY).searches(&[
        "minimax:6",
        "mcts:2000",
        "vegas:1000",
    ]);
    let weights = [("score", 1.0), ("rival_score", -1.0), ("stake", 1.0), ("rival_stake", -1.0)];
    TurnBasedWorld::new(spec, |_| Pig::default())
        .position_fields([
            integer("score", "The points that we have banked."),
            integer("rival_score", "The points that the rival has banked."),
            integer("stake", "The points that the mover has rolled in this turn."),
        ])
        .notation(Move::parse)
        .one_word_moves()
        .features(&weights, 30.0, Pig::measure)
        // Replays hold games of this `greedy`, and must go on verifying.
        .greedy_ignores_chance()
        .scene(Pig::board)
        .build()
}
