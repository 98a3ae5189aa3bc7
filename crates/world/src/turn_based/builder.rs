//! Puts a turn-based world together.

use std::borrow::{Borrow, Cow};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tickwright_runtime::{Api, Errors, Param, Request, Signature, Value};
use tickwright_search::{Analysis, Budget, Game, Outcome, Rng};

use super::definition::{Definition, Scripted};
use super::game::{CardsMoved, TurnBased};
use super::host::{seat, state_in};
use super::searching::{Minimaxer, minimaxer};
use super::state::GameState;
use super::{calls, conformance, search_calls};
use crate::data::Data;
use crate::play::Play;
use crate::rules::NoFiles;
use crate::spec::owned;
use crate::world::{Declare, Kind, ReadRules};
use crate::{Error, Host, Rules, Start, StyleTrait, World, WorldSpec};

/// A turn-based world that is being put together. The [crate's page](crate) has a whole example.
///
/// With nothing added, its trees get `moves`, `make`, `position`, `what_if`, `search` and the other calls that all
/// turn-based worlds share, and it can be played, recorded, debugged, tested, tuned and run in batches. The other methods
/// add what only some tools need, or make searches stronger. A tool that needs one of them says so.
///
/// Each function that is given a seat must use only what that seat can see.
///
/// ```
/// # use tickwright_world::{Game, Outcome, Rng, TurnBased, TurnBasedWorld, Value, WorldSpec};
/// # #[derive(Clone, Default, Hash)]
/// # struct Race { total: u8, mover: usize }
/// # impl Game for Race {
/// #     type Move = u8;
/// #     type Observation = Self;
/// #     fn to_move(&self) -> Option<usize> { (self.total < 10).then_some(self.mover) }
/// #     fn legal_moves(&self, moves: &mut Vec<u8>) { moves.extend(1..=(10 - self.total).min(2)) }
/// #     fn apply(&mut self, step: u8) { self.total += step; self.mover = 1 - self.mover }
/// #     fn outcome(&self) -> Option<Outcome> { (self.total == 10).then_some(Outcome::Win(1 - self.mover)) }
/// #     fn observe(&self, _seat: usize) -> Self { self.clone() }
/// #     fn sample(seen: &Self, _: &mut Rng) -> Self { seen.clone() }
/// # }
/// # impl TurnBased for Race {
/// #     fn position(&self, _seat: usize) -> Vec<(&'static str, Value)> { vec![("total", self.total.into())] }
/// # }
/// // `Race` is the game on the crate's page.
/// let world = TurnBasedWorld::new(WorldSpec::new("race", "Race to ten"), |_| Race::default())
///     .query("steps_left", |race, _seat, _| 10 - race.total)
///     .move_features(&["step"], |_, step| vec![f64::from(step)])
///     .build();
/// tickwright_world::conformance::check(&world, 4)?;
/// # Ok::<(), tickwright_world::conformance::Violation>(())
/// ```
#[must_use]
pub struct TurnBasedWorld<G: TurnBased> {
    spec: WorldSpec,
    definition: Definition<G>,
    minimax: Minimaxer<G>,
    read: ReadRules<G>,
    read_state: Option<ReadState<G>>,
    declarations: Vec<Declare>,
    fields: Vec<Param>,
}

type ReadState<G> = fn(&Start<'_>) -> Result<Option<G>, Error>;

impl<G: TurnBased> TurnBasedWorld<G> {
    /// Begins a world that has no files. `start` sets up each game, and must give the same one for the same [`Start`].
    pub fn new(spec: WorldSpec, start: fn(&Start<'_>) -> G) -> Self {
        Self::with_files(spec, move |_| Ok(NoFiles(start)))
    }

    /// Begins a world whose [`Rules`] are read from a project's files. `read` is called again whenever they change.
    pub fn with_files<R: Rules<State = G>>(
        mut spec: WorldSpec,
        read: impl Fn(Data<'_>) -> Result<R, Errors> + Send + Sync + 'static,
    ) -> Self {
        spec.features.weighed = vec![("score".to_owned(), 1.0)];
        Self {
            spec,
            definition: Definition::new(),
            minimax: minimaxer(|game: G, _| game, |game| Cow::Borrowed(game)),
            read: Box::new(move |data| Ok(Box::new(read(data)?))),
            read_state: None,
            declarations: Vec::new(),
            fields: Vec::new(),
        }
    }

    /// Describes the fields of [`TurnBased::position`], for completion and LuaLS.
    pub fn position_fields(self, fields: impl IntoIterator<Item = Param>) -> Self {
        Self { fields: fields.into_iter().collect(), ..self }
    }

    /// Adds a method of `ctx.world` that only reads. `answer` is given the true state, the asking seat and the arguments.
    pub fn query<V: Into<Value> + 'static>(
        self,
        signature: impl Into<Signature>,
        answer: fn(&G, usize, &Request<'_>) -> V,
    ) -> Self {
        let signature = signature.into();
        self.calls(move |api| {
            api.query(signature.clone(), move |host: &Host, request| {
                answer(host.game(), seat(request), request)
            })
        })
    }

    /// Adds any calls, records and Rust leaves to the world's [`Api`]. A `moves` query or a `Move` record takes the place
    /// of the usual one.
    pub fn calls(
        mut self,
        declare: impl Fn(Api<Host>) -> Api<Host> + Send + Sync + 'static,
    ) -> Self {
        self.declarations.push(Box::new(declare));
        self
    }

    /// Names the numbers that say how good a position is for a seat, each with its usual weight. `greedy`, minimax, max-n
    /// and `world:evaluate` add them up, and a script may weigh them otherwise.
    ///
    /// `measure` fills in one number for each name. `scale` is the lead that wins about three games in four. Without
    /// this, the one feature is the seat's [score](TurnBased::score).
    pub fn features(
        mut self,
        weights: &[(&str, f64)],
        scale: f64,
        measure: fn(&G, usize, &mut [f64]),
    ) -> Self {
        self.spec.features.weighed =
            weights.iter().map(|&(name, weight)| (name.to_owned(), weight)).collect();
        self.definition.weights = weights.iter().map(|&(_, weight)| weight).collect();
        self.definition.scale = scale;
        self.definition.measure = measure;
        self
    }

    /// Names more numbers of a position, which only learning sees. `measure` fills in one number for each name.
    pub fn details(mut self, names: &[&str], measure: fn(&G, usize, &mut [f64])) -> Self {
        self.spec.features.details = owned(names);
        self.definition.details = Some(measure);
        self
    }

    /// Names the numbers that describe a legal move. `learn` and `games` need them, and `tells` reports their means as a
    /// player's style. `measure` gives one number for each name, and is called on a guess at anything hidden.
    pub fn move_features(mut self, names: &[&str], measure: fn(&G, G::Move) -> Vec<f64>) -> Self {
        self.spec.features.moves = owned(names);
        self.definition.move_features = Some(measure);
        self
    }

    /// Gives `tells` a measure of style of the world's own. `measure` is given each move of a game after the position that
    /// it was made in, the last position, and a seat. It gives a number for each trait that had a chance to show.
    #[expect(clippy::type_complexity, reason = "an alias would hide the function from the docs")]
    pub fn style(
        mut self,
        traits: Vec<StyleTrait>,
        measure: fn(&[(G, G::Move)], &G, usize) -> Vec<Option<f64>>,
    ) -> Self {
        self.spec.style = traits;
        self.definition.style = Some(measure);
        self
    }

    /// Opens each deal of a batch with so many random moves. A game with no luck needs this, or all its games would be
    /// one. `is_fair` says whether an opening may end in a position.
    pub fn random_opening(mut self, moves: usize, is_fair: fn(&G) -> bool) -> Self {
        self.spec.opening = moves;
        self.definition.is_fair_opening = Some(is_fair);
        self
    }

    /// Reads moves with `parse`, so that one which is not legal can be refused with its [reason](TurnBased::refusal).
    /// Without this, written moves are looked for among the legal ones.
    pub fn notation(mut self, parse: fn(&str) -> Result<G::Move, String>) -> Self {
        self.definition.parse = Some(parse);
        self
    }

    /// Says that no move has a space in it, so that a list of moves needs no commas: `0 3 5`.
    pub fn one_word_moves(mut self) -> Self {
        self.definition.has_one_word_moves = true;
        self
    }

    /// Spells moves for scenarios with `spell`, where the notation would not outlast a change of the deal. See also
    /// [`Rules::check_pattern`] and [`Rules::covers`].
    pub fn patterns(mut self, spell: fn(&G, G::Move) -> String) -> Self {
        self.definition.pattern = Some(spell);
        self
    }

    /// Gives scripts a `Move` of the world's own shape. `write` makes one of a legal move, and `read` finds the move that
    /// a seat's script means by one.
    pub fn move_records(
        mut self,
        write: fn(&G, G::Move) -> Value,
        read: fn(&G, usize, &Value) -> Result<G::Move, String>,
    ) -> Self {
        self.definition.record = Some(write);
        self.definition.read_record = Some(read);
        self
    }

    /// Names the cards in a move that is about to be made, for [`Host::history`] and the lab's table of cards.
    pub fn cards(mut self, name: fn(&G, G::Move) -> CardsMoved) -> Self {
        self.definition.cards = Some(name);
        self
    }

    /// Gives the data that the world's own panel in the editor draws, from the state and the last move. Replays keep it.
    pub fn scene<T: Serialize + 'static>(mut self, scene: fn(&G, Option<G::Move>) -> T) -> Self {
        self.definition.scene = Some(Box::new(move |game, last| Box::new(scene(game, last))));
        self
    }

    /// Lets a scenario give the whole state under `state`, as serde writes it. Without this, a moment that is kept as a
    /// test holds the seed and the moves so far.
    pub fn scenario_state(mut self) -> Self
    where
        G: Serialize + DeserializeOwned,
    {
        self.read_state = Some(|start| start.state());
        self.scenario_state_as("state", |game| ron::to_string(game).unwrap_or_default())
    }

    /// Lets a scenario give a state in a form of the world's own. `write` gives that as RON, and the [`Rules`] read it
    /// with [`Start::state`]. `field` is `state`, or one of its other spellings, `position` and `rows`.
    pub fn scenario_state_as(mut self, field: &str, write: fn(&G) -> String) -> Self {
        self.spec.state_field = Some(field.to_owned());
        self.definition.write_state = Some(write);
        self
    }

    /// Evaluates positions with `evaluate`, in place of the features with their usual weights. It gives [`WIN`](crate::WIN)
    /// for a game that is won, the opposite for one that is lost, and otherwise something in between.
    pub fn evaluation(mut self, evaluate: fn(&G, usize) -> f64) -> Self {
        self.definition.evaluation = Some(evaluate);
        self
    }

    /// Lets the evaluation know a result before the game is over. `decided` gives the outcome once nothing can change it.
    pub fn decided(mut self, decided: fn(&G) -> Option<Outcome>) -> Self {
        self.definition.decided = Some(decided);
        self
    }

    /// Has `mcts` and `vegas` play on with `play_on` and then evaluate, in place of playing at random. It is given the
    /// position to play on, and the one where the search began.
    pub fn rollout(mut self, play_on: fn(&mut G, &G, &mut Rng)) -> Self {
        self.definition.rollout = Some(play_on);
        self
    }

    /// Answers `world:forced_win` with `prove`, which is given a guess, a depth and a budget. A world that hides
    /// information finds no forced wins without this, since only it knows which lines do not turn on the guess.
    pub fn forced_wins(
        mut self,
        prove: fn(&G, u32, &Budget, &mut Rng) -> Analysis<G::Move>,
    ) -> Self {
        self.definition.prove = Some(prove);
        self
    }

    /// Says how many guesses at what is hidden `greedy` needs in a position. Without this it makes 8, if anything is.
    pub fn greedy_guesses(mut self, count: fn(&G) -> usize) -> Self {
        self.definition.guesses = Some(count);
        self
    }

    /// Has `greedy` evaluate a position before chance has moved. Without this it averages over chance's next two moves.
    pub fn greedy_ignores_chance(mut self) -> Self {
        self.definition.greedy_rolls = 0;
        self
    }

    /// Has minimax search a smaller game, where the real one has too many moves in a turn. `narrow` makes it for a search
    /// of some depth, and `settle` gives the position to evaluate where that search stops.
    pub fn minimax_on<Narrowed: Game<Move = G::Move> + Borrow<G> + 'static>(
        self,
        narrow: fn(G, u32) -> Narrowed,
        settle: fn(&Narrowed) -> Cow<'_, G>,
    ) -> Self {
        Self { minimax: minimaxer(narrow, settle), ..self }
    }

    pub(crate) fn scripted(mut self, scripted: Scripted<G>) -> Self {
        self.definition.scripted = Some(scripted);
        self
    }

    /// Gives `tells` other weights for the [features](Self::features), in their order, to judge a player's moves by. Use
    /// it where the usual ones overrate something whose cost comes later than a search looks.
    pub fn judging_weights(mut self, weights: &[f64]) -> Self {
        self.definition.judging_weights = Some(weights.to_vec());
        self
    }

    /// Finishes the world.
    pub fn build(self) -> World {
        let Self { mut spec, mut definition, minimax, read, read_state, declarations, fields } =
            self;
        if spec.searches.is_empty() {
            let deep = if spec.seats.is_always_duel() { "minimax:4" } else { "maxn:3" };
            spec.searches = owned(&["mcts:1000", deep, "vegas:500"]);
        }
        if definition.style.is_none() {
            let mean = |name: &String| {
                StyleTrait::new(name, &format!("Mean `{name}` of its moves"), false)
            };
            spec.style = spec.features.moves.iter().map(mean).collect();
        }
        let spec = Arc::new(spec);
        definition.spec = spec.clone();
        let name = spec.name.clone();
        let can_learn = definition.move_features.is_some();
        let declare_last = definition.scripted.as_ref().map(|scripted| scripted.declare.clone());
        let declare = move || {
            let api = Api::new(&name).only_declared_events();
            let api = declarations.iter().fold(api, |api, declare| declare(api));
            let api = calls::declare_positions::<G>(calls::declare_moves::<G>(api), &fields);
            let api = search_calls::declare::<G>(calls::declare_commands::<G>(api));
            let api = super::rehearsal::declare::<G>(api);
            let api = if can_learn { calls::declare_predictions::<G>(api) } else { api };
            declare_last.iter().fold(api, |api, declare| declare(api))
        };
        let kind = InTurns { definition: Arc::new(definition), minimax, read_state };
        World::new(spec, declare, read, Arc::new(kind))
    }
}

struct InTurns<G: TurnBased> {
    definition: Arc<Definition<G>>,
    minimax: Minimaxer<G>,
    read_state: Option<ReadState<G>>,
}

impl<G: TurnBased> InTurns<G> {
    fn begin(
        &self,
        rules: &dyn Rules<State = G>,
        start: &Start<'_>,
        narrated: bool,
    ) -> Result<GameState<G>, Error> {
        let given = self.read_state.map(|read| read(start)).transpose()?.flatten();
        let game = given.map_or_else(|| rules.start(start), Ok)?;
        if let Some(mover) = game.to_move().filter(|&mover| mover >= start.seats.len()) {
            let seats = start.seats.len();
            return Err(Error::Unknown(format!(
                "seat {mover} is to move, and the seats go from 0 to {}",
                seats - 1
            )));
        }
        Ok(GameState::new(self.definition.clone(), self.minimax.clone(), game, start, narrated))
    }
}

impl<G: TurnBased> Kind<G> for InTurns<G> {
    fn start(
        &self,
        rules: &dyn Rules<State = G>,
        start: &Start<'_>,
        narrated: bool,
    ) -> Result<Play, Error> {
        Ok(Play::Turns(Box::new(self.begin(rules, start, narrated)?)))
    }

    fn refresh(&self, rules: &dyn Rules<State = G>, play: &mut Play) {
        state_in::<G>(play).change(|game| rules.refresh(game));
    }

    fn check_game(
        &self,
        rules: &dyn Rules<State = G>,
        start: &Start<'_>,
        rng: &mut Rng,
    ) -> Result<(), String> {
        let begin = || self.begin(rules, start, true).map_err(|error| error.to_string());
        conformance::check_game(begin()?, begin()?, rng)
    }
}
