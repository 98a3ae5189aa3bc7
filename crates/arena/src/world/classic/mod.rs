//! Oware, tic-tac-toe, Nim and Pig: small games with known answers, in which search can be checked and
//! watched. Their rules are in docs/worlds.md.

mod nim;
mod oware;
mod pig;
mod tictactoe;

use std::fmt::Display;
use std::hash::Hash;
use std::marker::PhantomData;

pub(crate) use nim::Nim;
pub(crate) use oware::Oware;
pub(crate) use pig::Pig;
use rand::SeedableRng;
use serde::{Deserialize, Serialize};
use tickwright_runtime::{Api, Param, Signature, Value};
use tickwright_search::{Game, Outcome, Rng, any_of};
pub(crate) use tictactoe::TicTacToe;

use crate::seed::{Stream, derive};
use crate::world::calls::{integer, seat};
use crate::world::{Dealer, GameWorld, Playable, Searchable, Stage, World, legal};
use crate::{Error, View};

/// A position, for drawing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Board {
    /// What is on it.
    pub pieces: Pieces,
    /// By seat: seeds captured, points banked, or 1 for a win.
    pub scores: [i32; 2],
    /// What the seat whose turn it is may do, in the world's notation.
    pub legal: Vec<String>,
    /// The move that led here, or the roll of the die.
    pub last: Option<String>,
}

/// What is on a [`Board`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Pieces {
    /// The seeds in each seat's houses, in the order of sowing.
    Oware([[u8; 6]; 2]),
    /// Whose mark is in each cell, row by row.
    TicTacToe([Option<usize>; 9]),
    /// The matches that are left, and those that there were.
    Nim(u8, u8),
    /// The points at stake, and those that win.
    Pig(u8, u8),
}

/// A game with nothing hidden and no data. This is all that a new one has to write.
pub(crate) trait Classic:
    Game<Observation = Self, Move: Display + Hash + Send> + Default + Hash + Send + Sync + 'static
{
    const NAME: &str;

    /// As [`Searchable::FEATURES`].
    const FEATURES: &[(&str, f64)];

    /// As [`Searchable::SCALE`].
    const SCALE: f64;

    /// How many random moves open a batch's games, which would otherwise all be one.
    const OPENING: usize;
    /// As [`Playable::DETAILS`].
    const DETAILS: &[&str] = &[];
    /// As [`Playable::MOVE_FEATURES`].
    const MOVE_FEATURES: &[&str] = &[];

    /// As [`Playable::details`].
    fn details(&self, _seat: usize, _features: &mut Vec<f64>) {}

    /// As [`Playable::move_features`].
    fn move_features(&self, _chosen: Self::Move) -> Vec<f64> {
        Vec::new()
    }

    /// Whether a random opening may end here.
    fn is_fair_opening(&self) -> bool {
        self.outcome().is_none()
    }

    /// As [`Searchable::measure`].
    fn measure(&self, seat: usize, features: &mut [f64]);

    /// As [`Searchable::decided`].
    fn decided(&self) -> Option<Outcome> {
        self.outcome()
    }

    fn parse(notation: &str) -> Result<Self::Move, String>;

    /// Why the mover cannot make a move that is not legal.
    fn refusal(&self, chosen: Self::Move) -> &'static str;

    /// As [`Playable::title`]. Its first word is the move's `kind` to scripts.
    fn title(&self, chosen: Self::Move) -> String;

    /// As [`Playable::narrate`].
    fn narrate(&self, chosen: Self::Move, after: &Self) -> String;

    fn pieces(&self) -> Pieces;

    fn turn(&self) -> u32;

    fn scores(&self) -> [i32; 2] {
        [0, 1].map(|seat| (self.outcome() == Some(Outcome::Win(seat))).into())
    }

    /// Describes what [`position`](Self::position) gives.
    fn fields() -> Vec<Param>;

    /// As [`Playable::position`].
    fn position(&self, seat: usize) -> Vec<(&'static str, Value)>;
}

/// A move that is written as a number.
fn numbered(notation: &str, what: &str, range: std::ops::RangeInclusive<u8>) -> Result<u8, String> {
    let number = notation.trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| {
        format!(
            "`{notation}` is not a move; write {what}, from {} to {}",
            range.start(),
            range.end()
        )
    })
}

fn written(moves: &[impl Display]) -> String {
    moves.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

/// How many moves a guided rollout makes.
const ROLLOUT: usize = 8;

impl<G: Classic> Searchable for G {
    type Plan = Self;

    const FEATURES: &[(&str, f64)] = <G as Classic>::FEATURES;
    const SCALE: f64 = <G as Classic>::SCALE;
    const HIDES: bool = false;

    fn measure(&self, seat: usize, features: &mut [f64]) {
        Classic::measure(self, seat, features);
    }

    fn decided(&self) -> Option<Outcome> {
        Classic::decided(self)
    }

    /// Each move is the better of two that are picked at random.
    fn play_on(&mut self, _: &Self, rng: &mut Rng) {
        let mut moves = Vec::new();
        for _ in 0..ROLLOUT {
            let Some(mover) = self.to_move() else { return };
            moves.clear();
            self.legal_moves(&mut moves);
            let [first, second] = [(); 2].map(|()| {
                let mut after = self.clone();
                any_of(self, &moves, rng).into_iter().for_each(|chosen| after.apply(chosen));
                after
            });
            *self = if self.is_chance() || first.evaluate(mover) >= second.evaluate(mover) {
                first
            } else {
                second
            };
        }
    }

    fn plan(self, _: u32) -> Self {
        self
    }
}

impl<G: Classic> Playable for G {
    type Memo = G::Move;

    const HAS_LONG_MOVES: bool = false;
    const DETAILS: &[&str] = <G as Classic>::DETAILS;
    const MOVE_FEATURES: &[&str] = <G as Classic>::MOVE_FEATURES;

    fn details(&self, seat: usize, features: &mut Vec<f64>) {
        Classic::details(self, seat, features);
    }

    fn move_features(&self, chosen: G::Move) -> Vec<f64> {
        Classic::move_features(self, chosen)
    }

    fn parse(notation: &str) -> Result<G::Move, String> {
        <G as Classic>::parse(notation)
    }

    fn check(&self, seat: usize, chosen: G::Move) -> Result<(), String> {
        match self.to_move() {
            None => Err("the game is over"),
            Some(mover) if mover != seat => Err("it is not your turn"),
            _ if legal(self).contains(&chosen) => Ok(()),
            _ => Err(self.refusal(chosen)),
        }
        .map_err(str::to_owned)
    }

    fn fallback(&self) -> G::Move {
        *legal(self).last().expect("a game that is not over has a legal move")
    }

    fn memo(&self, chosen: G::Move) -> G::Move {
        chosen
    }

    fn title(&self, chosen: G::Move) -> String {
        Classic::title(self, chosen)
    }

    fn narrate(&self, chosen: G::Move, after: &Self) -> String {
        Classic::narrate(self, chosen, after)
    }

    fn view(&self, last: Option<&G::Move>) -> View {
        View::Classic(Box::new(Board {
            pieces: self.pieces(),
            scores: Classic::scores(self),
            legal: legal(self).iter().map(ToString::to_string).collect(),
            last: last.map(ToString::to_string),
        }))
    }

    fn turn(&self) -> u32 {
        Classic::turn(self)
    }

    fn scores(&self) -> [i32; 2] {
        Classic::scores(self)
    }

    fn scene(&self, history: &[G::Move]) -> String {
        format!("after: \"{}\"", written(history))
    }

    fn position(&self, seat: usize) -> Vec<(&'static str, Value)> {
        Classic::position(self, seat)
    }

    fn move_record(&self, chosen: G::Move) -> Value {
        let name = Classic::title(self, chosen);
        Value::map([
            ("kind", name.split(' ').next().into()),
            ("name", name.into()),
            ("number", chosen.to_string().parse::<u8>().ok().into()),
        ])
    }

    fn read_move(&self, _: usize, given: &Value) -> Result<G::Move, String> {
        match (given.get("number"), given.get("kind").as_text()) {
            (number @ Value::Number(_), _) => <G as Classic>::parse(&number.to_string()),
            (_, Some(kind)) => <G as Classic>::parse(kind),
            _ => Err(format!("{given} is not a move, which has a `number` or a `kind`")),
        }
    }
}

pub(crate) fn api<G: Classic>() -> Api<Stage> {
    let record = Signature::new("Move", "A move.")
        .param(Param::text("kind").choices(&["sow", "mark", "take", "roll", "hold"]))
        .param(Param::text("name").optional().doc("In words, for logs and the debugger."))
        .param(
            integer(
                "number",
                "In oware the house, in tic-tac-toe the cell, and in Nim how many matches.",
            )
            .optional(),
        );
    let moves = Signature::new("moves", "The moves that we may make.").returns("Move[]");
    let api = Api::new(G::NAME).record(record).query(moves, |stage: &Stage, request| {
        let game = stage.game::<G>();
        let ours = legal(game).into_iter().filter(|_| game.to_move() == Some(seat(request)));
        Value::list(ours.map(|chosen| game.move_record(chosen)))
    });
    crate::world::api::declare::<G>(api, G::fields())
}

/// Deals a classic game, which always starts alike.
#[derive(Default)]
pub(crate) struct Start<G>(PhantomData<G>);

impl<G: Classic> Dealer for Start<G> {
    fn deal(
        &self,
        seed: u64,
        decks: [Option<&str>; 2],
        narrated: bool,
    ) -> Result<Box<dyn World>, Error> {
        match decks.iter().flatten().next() {
            Some(deck) => Err(Error::Unknown(format!(
                "`{}` is played without decks, so not with `{deck}`",
                G::NAME
            ))),
            None => Ok(Box::new(GameWorld::new(G::default(), seed, narrated))),
        }
    }

    fn opening(&self, moves: &str, length: usize, seed: u64) -> String {
        let (mut start, rng) = (
            GameWorld::new(G::default(), seed, false),
            &mut Rng::seed_from_u64(derive(seed, Stream::Opening, 0)),
        );
        // Moves that cannot be made are for the match to report.
        let tries = if length > 0 && start.lead_in(moves).is_ok() { 100 } else { 0 };
        let fair = (0..tries).find_map(|_| {
            let (mut game, mut line) = (start.game().clone(), start.history().to_vec());
            for _ in 0..length {
                line.push(any_of(&game, &legal(&game), rng)?);
                game.apply(*line.last()?);
            }
            game.is_fair_opening().then(|| written(&line))
        });
        fair.unwrap_or_else(|| moves.to_owned())
    }

    fn check_pattern(&self, pattern: &str) -> Result<(), String> {
        <G as Classic>::parse(pattern).map(drop)
    }
}
