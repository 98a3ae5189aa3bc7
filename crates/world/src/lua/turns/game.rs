//! A position of a turn-based Lua world.
//!
//! Copies of a position share one table until a move is made in one of them. So a search copies the state once for each
//! line of play, and never converts it. The luck is kept beside the state, and a search is given other luck.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use tickwright_runtime::guarded::{Arg, Function, Terms};
use tickwright_runtime::picture::Picture;
use tickwright_runtime::{Diagnostic, Value};
use tickwright_search::{Game, Outcome, Rng};

use super::Move;
use crate::lua::declaration::InTurns;
use crate::lua::outcome::seat_in;
use crate::lua::rulebook::{NO_LUCK, Rulebook, Table, rows_of, seat_arg};
use crate::seed::{Stream, derive};
use crate::{Error, FeatureNames, Start, TurnBased, legal_moves, plain_picture};

/// A game that goes on for longer is taken to be endless.
pub(in crate::lua) const MOST_MOVES: u32 = 10_000;

#[derive(Clone)]
pub(in crate::lua) struct LuaGame {
    pub book: Arc<Rulebook>,
    pub features: Arc<FeatureNames>,
    pub state: Arc<Table>,
    pub seats: usize,
    stage: Stage,
    moves_made: u32,
    luck: Rng,
    /// Whether a move has drawn on the luck since this was started or sampled.
    pub has_drawn: bool,
    /// Whether it is a search's or a forecast's, so that what its rules print is dropped.
    is_guess: bool,
}

#[derive(Clone, Copy, Hash)]
enum Stage {
    ToMove(usize),
    Over(Outcome),
}

/// What the searches are told of a position whose rules have made a mistake.
const STOPPED: Stage = Stage::Over(Outcome::Draw);

/// What one seat knows. Its `game` has that seat's view in place of the state, and its luck is never used.
pub(in crate::lua) struct Observed {
    game: LuaGame,
    seat: usize,
}

impl LuaGame {
    pub fn start(
        book: Arc<Rulebook>,
        features: Arc<FeatureNames>,
        start: &Start<'_>,
    ) -> Result<Self, Error> {
        let mut game = Self {
            state: Arc::new(book.first_state(start, Value::Nil)?),
            book,
            features,
            seats: start.seats.len(),
            stage: STOPPED,
            moves_made: 0,
            luck: Rng::seed_from_u64(derive(start.seed, Stream::Dice, 0)),
            has_drawn: false,
            is_guess: false,
        };
        game.stage = game.read_stage().unwrap_or(STOPPED);
        legal_moves(&game);
        game.book.mistake().map_or(Ok(game), |mistake| Err(mistake.into()))
    }

    pub fn rules(&self) -> &InTurns {
        self.book.declared.turns().expect("a game of turns is made only from such rules")
    }

    fn read_stage(&self) -> Option<Stage> {
        if let Some(outcome) = self.book.outcome(&self.state, self.seats)? {
            return Some(Stage::Over(outcome));
        } else if self.moves_made >= MOST_MOVES {
            let message =
                format!("the game never ends: it has no `outcome` after {MOST_MOVES} moves");
            return self.book.blame(&self.book.declared.outcome, message);
        }
        let to_move = &self.rules().to_move;
        let returned = self.book.ask(to_move, &[self.state.arg()], NO_LUCK)?;
        seat_in(&returned, self.seats).map(Stage::ToMove).or_else(|| {
            let seats = self.seats;
            let message = format!(
                "`to_move` must return a seat from 1 to {seats}, but it returned {returned}"
            );
            self.book.blame(to_move, message)
        })
    }

    fn try_apply(&mut self, chosen: Move) -> Option<Stage> {
        if Arc::get_mut(&mut self.state).is_none() {
            self.state = Arc::new(self.book.copy(&self.state, "state", &self.rules().apply)?);
        }
        let mut luck = self.luck.clone();
        let terms = Terms { luck: Some(&mut luck), is_quiet: self.is_guess };
        self.book.with(|lua| {
            lua.perform(&self.rules().apply, &[self.state.arg(), chosen.arg()], terms)
        })?;
        self.has_drawn |= luck != self.luck;
        self.luck = luck;
        self.moves_made += 1;
        self.read_stage()
    }

    /// Looks for the mistakes of a move that would otherwise show only at the next.
    pub fn vet(&self) {
        self.book.copy(&self.state, "state", &self.rules().apply);
        legal_moves(self);
    }

    /// Gives what a seat sees, as a table of its own.
    pub fn view(&self, seat: usize) -> Option<Table> {
        self.book.view(&self.state, seat, &self.rules().apply)
    }

    /// Calls a function that only reads a seat's view. Where nothing is hidden, that is the state itself.
    pub fn ask_of_view(&self, function: &Function, seat: usize, more: &[Arg<'_>]) -> Option<Value> {
        let own_view =
            if self.book.declared.observe.is_some() { Some(self.view(seat)?) } else { None };
        let view = own_view.as_ref().unwrap_or(&self.state);
        self.book.ask_aside(function, &[&[view.arg()], more].concat(), self.moves_made.into())
    }

    /// Answers one of the world's own queries for a seat.
    pub fn answer(&self, query: &str, seat: usize, given: Vec<Value>) -> Option<Value> {
        let query = self.book.declared.queries.get(query)?;
        let terms = Terms {
            luck: Some(&mut Rng::seed_from_u64(self.moves_made.into())),
            is_quiet: self.is_guess,
        };
        Some(self.book.call(query, [self.view(seat)?.arg(), seat_arg(seat)], given, terms)?.0)
    }

    /// Gives the text that a function returned, or `None` if it returned nothing.
    fn words(&self, function: &Function, returned: Value) -> Option<String> {
        match returned {
            Value::Nil => None,
            Value::Text(words) => Some(words.to_string()),
            Value::Number(_) => Some(returned.to_string()),
            other => self.book.blame(
                function,
                format!("`{}` must return a text, but it returned {other}", function.name),
            ),
        }
    }

    fn described(&self, chosen: Move) -> Option<String> {
        let describe = self.rules().describe.as_ref()?;
        self.words(describe, self.ask_of_view(describe, self.to_move()?, &[chosen.arg()])?)
    }

    fn narrated(&self, chosen: Move, after: &Self) -> Option<String> {
        let narrate = self.rules().narrate.as_ref()?;
        let seat = self.to_move()?;
        self.words(
            narrate,
            self.ask_of_view(narrate, seat, &[chosen.arg(), after.view(seat)?.arg()])?,
        )
    }
}

impl Game for LuaGame {
    type Move = Move;
    type Observation = Observed;

    fn to_move(&self) -> Option<usize> {
        if let Stage::ToMove(seat) = self.stage { Some(seat) } else { None }
    }

    fn legal_moves(&self, moves: &mut Vec<Move>) {
        let Stage::ToMove(seat) = self.stage else { return };
        let before = moves.len();
        let function = &self.rules().moves;
        let listed = self.book.with(|lua| {
            lua.call_for_items(function, &[self.state.arg()], NO_LUCK, &mut |item| {
                moves.push(Move::of(item)?);
                Ok(())
            })
        });
        if listed.is_some() && moves.len() == before {
            let message = format!(
                "`moves` gave seat {} no move, and the game has no `outcome`; end the game there, or offer a move such as \"pass\"",
                seat + 1
            );
            self.book.blame::<()>(function, message);
        }
        // Searches count on there being a move until the game is over. Making this one ends it.
        if moves.len() == before {
            moves.push(Move::Whole(0));
        }
    }

    fn apply(&mut self, chosen: Move) {
        self.stage = self.try_apply(chosen).unwrap_or(STOPPED);
    }

    fn outcome(&self) -> Option<Outcome> {
        if let Stage::Over(outcome) = self.stage { Some(outcome) } else { None }
    }

    fn observe(&self, seat: usize) -> Observed {
        let mut game = self.clone();
        if self.book.declared.observe.is_some()
            && let Some(view) = self.view(seat)
        {
            game.state = Arc::new(view);
        }
        Observed { game, seat }
    }

    fn sample(observed: &Observed, rng: &mut Rng) -> Self {
        let luck = Rng::seed_from_u64(rng.random());
        let mut guess = Self { luck, has_drawn: false, is_guess: true, ..observed.game.clone() };
        let Some(sample) = &observed.game.rules().sample else { return guess };
        let book = &observed.game.book;
        let mut deal = || {
            let view = book.copy(&observed.game.state, "view", sample)?;
            let terms = Terms { luck: Some(&mut *rng), is_quiet: true };
            let dealt = book.table_from(sample, &[view.arg(), seat_arg(observed.seat)], terms)?;
            guess.state = Arc::new(book.copy(&dealt, "state", sample)?);
            guess.read_stage()
        };
        // After a mistake it keeps its mover, whom a search expects to find there.
        guess.stage = deal().unwrap_or(observed.game.stage);
        guess
    }
}

impl Hash for LuaGame {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.state, self.stage).hash(hasher);
    }
}

impl TurnBased for LuaGame {
    /// The names of a view's fields are not known until it is made, so the builder is given a function for this.
    fn position(&self, _: usize) -> Vec<(&'static str, Value)> {
        Vec::new()
    }

    fn picture(&self, viewer: Option<usize>, _: Option<Move>) -> Picture {
        let drawn = self.book.picture(
            &self.state,
            viewer,
            self.to_move().unwrap_or(0),
            &self.rules().apply,
        );
        drawn.filter(|picture| !picture.layers.is_empty()).unwrap_or_else(|| {
            let shown =
                viewer.map_or(Some(self.state.value()), |seat| Some(self.view(seat)?.value()));
            plain_picture::table(rows_of(&shown.unwrap_or_default()).into_iter())
        })
    }

    fn score(&self, seat: usize) -> f64 {
        self.book.score(&self.state, seat, self.seats, self.outcome())
    }

    fn describe(&self, chosen: Move) -> String {
        self.described(chosen).unwrap_or_else(|| chosen.to_string())
    }

    fn narrate(&self, chosen: Move, after: &Self) -> String {
        let told = self.narrated(chosen, after).or_else(|| self.described(chosen));
        told.unwrap_or_else(|| format!("plays {chosen}"))
    }

    fn mistake(&self) -> Option<Diagnostic> {
        self.book.mistake()
    }
}
