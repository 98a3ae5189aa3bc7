//! All the code that a turn-based world has given, and what follows from it: evaluation, features and notation.

use std::sync::Arc;

use tickwright_runtime::{Api, LogLine, Value};
use tickwright_search::{Analysis, Budget, Outcome, Rng, any_of};

use super::game::{CardsMoved, TurnBased, legal_moves};
use crate::play::Scene;
use crate::{Host, WIN, WorldSpec};

/// Up to this many features are measured without allocating.
const FEW_FEATURES: usize = 16;

/// How many moves the usual guided rollout makes.
const ROLLOUT: usize = 8;

pub(super) type Measure<G> = fn(&G, usize, &mut [f64]);
pub(super) type Parse<Move> = fn(&str) -> Result<Move, String>;
pub(super) type Prove<G, Move> = fn(&G, u32, &Budget, &mut Rng) -> Analysis<Move>;
pub(super) type Style<G, Move> = fn(&[(G, Move)], &G, usize) -> Vec<Option<f64>>;
pub(super) type ReadRecord<G, Move> = fn(&G, usize, &Value) -> Result<Move, String>;
pub(super) type Hook<G, Move, T> = Option<fn(&G, Move) -> T>;
type MakeScene<G, Move> = Box<dyn Fn(&G, Option<Move>) -> Box<dyn Scene> + Send + Sync>;

/// The methods of [`TurnBasedWorld`](crate::TurnBasedWorld) say what each field is for.
pub(super) struct Definition<G: TurnBased> {
    pub spec: Arc<WorldSpec>,
    pub weights: Vec<f64>,
    pub judging_weights: Option<Vec<f64>>,
    pub measure: Measure<G>,
    pub scale: f64,
    pub details: Option<Measure<G>>,
    pub move_features: Hook<G, G::Move, Vec<f64>>,
    pub style: Option<Style<G, G::Move>>,
    pub evaluation: Option<fn(&G, usize) -> f64>,
    pub decided: Option<fn(&G) -> Option<Outcome>>,
    pub rollout: Option<fn(&mut G, &G, &mut Rng)>,
    pub prove: Option<Prove<G, G::Move>>,
    pub guesses: Option<fn(&G) -> usize>,
    /// How many of chance's moves in a row `greedy` averages over.
    pub greedy_rolls: u32,
    pub is_fair_opening: Option<fn(&G) -> bool>,
    pub parse: Option<Parse<G::Move>>,
    pub has_one_word_moves: bool,
    pub pattern: Hook<G, G::Move, String>,
    pub record: Hook<G, G::Move, Value>,
    pub read_record: Option<ReadRecord<G, G::Move>>,
    pub cards: Hook<G, G::Move, CardsMoved>,
    pub scene: Option<MakeScene<G, G::Move>>,
    pub write_state: Option<fn(&G) -> String>,
    pub scripted: Option<Scripted<G>>,
}

/// What a world that is written in Lua has beyond one in Rust.
pub(crate) struct Scripted<G> {
    /// Gives a seat's view, in place of [`TurnBased::position`].
    pub position: fn(&G, usize) -> Value,
    /// Looks for the mistakes of a move that has just been made.
    pub vet: fn(&G),
    pub take_output: fn(&G) -> Vec<LogLine>,
    /// Whether its moves draw on luck, which each guess at a position makes up afresh.
    pub has_luck: bool,
    /// Adds its own calls, after the usual ones.
    pub declare: Arc<dyn Fn(Api<Host>) -> Api<Host> + Send + Sync>,
}

impl<G: TurnBased> Definition<G> {
    pub fn new() -> Self {
        Self {
            spec: Arc::default(),
            weights: vec![1.0],
            judging_weights: None,
            measure: |game, seat, features| features[0] = game.score(seat),
            scale: 10.0,
            details: None,
            move_features: None,
            style: None,
            evaluation: None,
            decided: None,
            rollout: None,
            prove: None,
            guesses: None,
            greedy_rolls: 2,
            is_fair_opening: None,
            parse: None,
            has_one_word_moves: false,
            pattern: None,
            record: None,
            read_record: None,
            cards: None,
            scene: None,
            write_state: None,
            scripted: None,
        }
    }

    /// Whether two guesses at a position can play out differently, so that a search should try several.
    pub fn needs_guesses(&self) -> bool {
        self.spec.hides_information || self.scripted.as_ref().is_some_and(|own| own.has_luck)
    }

    /// Gives a position as a script's `Position`.
    pub fn position_record(&self, game: &G, seat: usize) -> Value {
        let result = game.outcome().map(|outcome| match outcome {
            Outcome::Draw => "drawn",
            _ if outcome.is_won_by(seat) => "won",
            _ => "lost",
        });
        let our_move = game.to_move() == Some(seat);
        let shared = [("our_move", our_move.into()), ("result", result.into())];
        match self.scripted.as_ref().map(|scripted| (scripted.position)(game, seat)) {
            None => Value::map(game.position(seat).into_iter().chain(shared)),
            Some(view) => view.with_fields(shared),
        }
    }

    /// Gives the result, once nothing can change it.
    #[inline]
    pub fn decided(&self, game: &G) -> Option<Outcome> {
        match self.decided {
            Some(decided) => decided(game),
            None => game.outcome(),
        }
    }

    /// Says how good a position is for a seat, by the world's own evaluation.
    #[inline]
    pub fn evaluate(&self, game: &G, seat: usize) -> f64 {
        match self.evaluation {
            Some(evaluation) => evaluation(game, seat),
            None => self.weigh(game, seat, &self.weights, WIN),
        }
    }

    /// Gives the mean evaluation over what chance may do next, for up to so many of its moves in a row.
    #[inline]
    pub fn expect(&self, game: &G, seat: usize, rolls: u32) -> f64 {
        if rolls == 0 || !game.is_chance() {
            return self.evaluate(game, seat);
        }
        let worth = |outcome| {
            let mut after = game.clone();
            after.apply(outcome);
            game.probability(outcome) * self.expect(&after, seat, rolls - 1)
        };
        legal_moves(game).into_iter().map(worth).sum()
    }

    /// Gives the features times some weights, or `win` for a game that is won.
    #[inline]
    pub fn weigh(&self, game: &G, seat: usize, weights: &[f64], win: f64) -> f64 {
        if let Some(outcome) = self.decided(game) {
            return win * (2.0 * outcome.score(seat) - 1.0);
        }
        let mut few = [0.0; FEW_FEATURES];
        let mut many;
        let features = match few.get_mut(..weights.len()) {
            Some(features) => features,
            None => {
                many = vec![0.0; weights.len()];
                &mut many[..]
            }
        };
        (self.measure)(game, seat, features);
        crate::search::weighed(weights, features).max(1.0 - win).min(win - 1.0)
    }

    /// Plays on sensibly until there is something worth evaluating. The search began at `root`.
    pub fn play_on(&self, game: &mut G, root: &G, rng: &mut Rng) {
        if let Some(rollout) = self.rollout {
            return rollout(game, root, rng);
        }
        // Each move is the better of two that are picked at random.
        let mut moves = Vec::new();
        for _ in 0..ROLLOUT {
            let Some(mover) = game.to_move() else { return };
            moves.clear();
            game.legal_moves(&mut moves);
            let [first, second] = [(); 2].map(|()| {
                let mut after = game.clone();
                if let Some(chosen) = any_of(game, &moves, rng) {
                    after.apply(chosen);
                }
                after
            });
            let keeps_first =
                game.is_chance() || self.evaluate(&first, mover) >= self.evaluate(&second, mover);
            *game = if keeps_first { first } else { second };
        }
    }

    /// Gives what a model of who wins goes by: whose move it is, the weighed features, the details, and a constant
    /// unless the world is always a duel.
    pub fn position_features(&self, game: &G, seat: usize) -> Vec<f64> {
        let details_start = 1 + self.weights.len();
        let details_end = details_start + self.spec.features.details.len();
        let mut features = vec![0.0; details_end];
        // This is centred, so that in a duel the two chances add up to 1 with no constant.
        features[0] = game.to_move().map_or(0.0, |mover| if mover == seat { 1.0 } else { -1.0 });
        (self.measure)(game, seat, &mut features[1..details_start]);
        if let Some(details) = self.details {
            details(game, seat, &mut features[details_start..]);
        }
        if !self.spec.seats.is_always_duel() {
            features.push(1.0);
        }
        features
    }

    pub fn features_of_move(&self, game: &G, chosen: G::Move) -> Vec<f64> {
        self.move_features.map(|features| features(game, chosen)).unwrap_or_default()
    }

    /// Finds the move that some text means. It need not be legal, if the world has a notation.
    pub fn parse(&self, game: &G, notation: &str) -> Result<G::Move, String> {
        if let Some(parse) = self.parse {
            return parse(notation);
        }
        let moves = legal_moves(game);
        let wanted = notation.split_whitespace().collect::<Vec<_>>().join(" ");
        let is_meant = |legal: &&G::Move| [&*wanted, notation].contains(&&*legal.to_string());
        if let Some(&found) = moves.iter().find(is_meant) {
            return Ok(found);
        } else if moves.is_empty() {
            return Err(OVER.to_owned());
        }
        let starts_with_one = |legal: &G::Move| wanted.starts_with(&format!("{legal} "));
        if moves.iter().any(starts_with_one) {
            return Err(format!("`{notation}` is not one move; put commas between moves"));
        }
        Err(format!("`{notation}` is not a legal move now; those are {}", some_moves(game)))
    }

    /// Gives a legal move as a script's `Move`.
    pub fn record(&self, game: &G, chosen: G::Move) -> Value {
        if let Some(record) = self.record {
            return record(game, chosen);
        }
        let name = game.describe(chosen);
        let notation = chosen.to_string();
        let number = notation.parse::<i32>().ok().filter(|number| number.to_string() == notation);
        Value::map([
            ("kind", name.split(' ').next().into()),
            ("name", name.into()),
            ("notation", notation.into()),
            ("number", number.into()),
        ])
    }

    /// Finds the move that a script means: a `Move`, or its notation.
    pub fn read(&self, game: &G, seat: usize, given: &Value) -> Result<G::Move, String> {
        let written = match (given, self.read_record) {
            (Value::Text(_) | Value::Number(_), _) => given,
            (_, Some(read)) => return read(game, seat, given),
            (_, None) => {
                let mut fields = ["number", "notation", "kind"].iter().map(|name| given.get(name));
                fields.find(|field| !field.is_nil()).ok_or_else(|| {
                    format!("{given} is not a move, which has a `number` or a `kind`")
                })?
            }
        };
        match written {
            Value::Text(notation) => self.parse(game, notation),
            number => self.parse(game, &number.to_string()),
        }
    }
}

pub(super) const OVER: &str = "the game is over";

/// Says why a seat may not make a move.
pub(super) fn check_move<G: TurnBased>(
    game: &G,
    seat: usize,
    chosen: G::Move,
) -> Result<(), String> {
    match game.to_move() {
        None => Err(OVER.to_owned()),
        Some(mover) if mover != seat => Err("it is not your turn".to_owned()),
        Some(_) => game.refusal(chosen).map_or(Ok(()), Err),
    }
}

/// Lists the first few legal moves, for a message.
pub(super) fn some_moves<G: TurnBased>(game: &G) -> String {
    let moves = legal_moves(game);
    let mut some: Vec<_> = moves.iter().take(12).map(|legal| format!("`{legal}`")).collect();
    if moves.len() > some.len() {
        some.push("…".to_owned());
    }
    some.join(", ")
}
