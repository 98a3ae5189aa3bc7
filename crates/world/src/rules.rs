//! How a match of a world begins, and what the world's files say.

use std::collections::BTreeMap;

use rand::SeedableRng;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tickwright_runtime::Diagnostic;
use tickwright_search::Rng;

use crate::data::{Data, File};
use crate::{Error, WorldSpec, shuffle_seed};

/// A world's own files, such as its cards or its maps, read and ready to start matches.
///
/// A world with no files needs none of this: it gives a function to [`TurnBasedWorld::new`](crate::TurnBasedWorld::new)
/// or [`RealTimeWorld::new`](crate::RealTimeWorld::new). The arena loads the rules once for each version of a project,
/// and shares them among all its matches.
///
/// ```
/// use tickwright_runtime::Sources;
/// use tickwright_world::data::{Data, Format};
/// use tickwright_world::{Error, Rules, Start};
///
/// #[derive(serde::Deserialize)]
/// struct Track { format: Format, length: u32 }
///
/// struct Race { steps_left: u32 }
///
/// impl Rules for Track {
///     type State = Race;
///
///     fn start(&self, _: &Start<'_>) -> Result<Race, Error> {
///         Ok(Race { steps_left: self.length })
///     }
/// }
///
/// let mut project = Sources::new();
/// project.insert("data/tracks/short.ron", "Track(format: 1, length: 10)");
/// let starter = Sources::new();
/// let track: Track = Data::new(&project, &starter).folder("tracks")["short"].parse()?;
/// assert_eq!(track.start(&Start::default())?.steps_left, 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Rules: Send + Sync + 'static {
    /// A game in progress.
    type State;

    /// Sets up a game. It is called for each match, and must give the same game for the same `start`.
    ///
    /// # Errors
    /// Fails if the match names a file that is missing or has an error, or a scenario gives a state that cannot be.
    fn start(&self, start: &Start<'_>) -> Result<Self::State, Error>;

    /// Brings a game in progress up to date with these rules. It is called on every hot reload.
    ///
    /// By default, the game plays on with the files that it began with, and the next match has the new ones.
    fn refresh(&self, _state: &mut Self::State) {}

    /// Lists the mistakes in files that only some matches need, such as one deck. `check` and the editor show them.
    ///
    /// By default it lists none. `check` then starts a game with each deck, and reports what that finds.
    fn diagnostics(&self, _data: Data<'_>) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// Names the cards of a deck, so that the lab can list those that were never played.
    ///
    /// By default it names none, and the lab lists only the cards that were played.
    fn cards_in(&self, _deck: &str) -> Vec<String> {
        Vec::new()
    }

    /// Says whether a scenario's `must_play` or `must_not_play` could ever be met, so that a misspelt one is an error.
    ///
    /// By default it gives `None`, for "these rules cannot tell". A turn-based world's notation is then asked. In
    /// real time nothing else can tell, so a misspelt `must_not_play` passes.
    fn check_pattern(&self, _pattern: &str) -> Option<Result<(), String>> {
        None
    }

    /// Says whether a scenario's pattern covers a move that was made, as `attack` might cover `attack tower`.
    ///
    /// By default, they must be the same text.
    fn covers(&self, pattern: &str, made: &str) -> bool {
        pattern.trim() == made
    }
}

/// The rules of a world that has no files.
pub(crate) struct NoFiles<State>(pub fn(&Start<'_>) -> State);

impl<State: 'static> Rules for NoFiles<State> {
    type State = State;

    fn start(&self, start: &Start<'_>) -> Result<State, Error> {
        Ok((self.0)(start))
    }
}

/// Everything that decides how a game begins.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Start<'a> {
    /// The match's seed. See [`luck`](Self::luck).
    pub seed: u64,
    /// Who sits in each seat.
    pub seats: Vec<Seated>,
    /// The value of every option in the world's spec.
    pub options: BTreeMap<String, String>,
    /// The scenario that the match is played for, if it is one. See [`state`](Self::state).
    pub scenario: Option<File<'a>>,
}

/// What the rules may know of a seat's player.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Seated {
    /// The name of its deck, in a world that has decks.
    pub deck: Option<String>,
    /// The name of its tree, if it is a tree or an NPC.
    pub tree: Option<String>,
    /// Whether it is a person.
    pub is_person: bool,
}

impl Start<'_> {
    /// Begins a game with so many seats, and every option as it usually is.
    pub(crate) fn usual(spec: &WorldSpec, seats: usize, seed: u64) -> Self {
        let options = spec.resolve_options(&BTreeMap::new()).unwrap_or_default();
        Self { seed, seats: vec![Seated::default(); seats], options, scenario: None }
    }

    /// Gives a random stream for shuffles and other luck. It is the same for the same seed.
    pub fn luck(&self) -> Rng {
        Rng::seed_from_u64(shuffle_seed(self.seed, 0))
    }

    /// Gives an option's value, or the empty text if the spec has no such option.
    pub fn option(&self, name: &str) -> &str {
        self.options.get(name).map_or("", String::as_str)
    }

    /// Gives the value of an option that is a [whole number](crate::OptionSpec::whole), or 0 for any other.
    pub fn number(&self, name: &str) -> i64 {
        self.option(name).parse().unwrap_or_default()
    }

    /// Reads the state that the scenario gives, if this is a scenario and it gives one.
    ///
    /// # Errors
    /// Points at the place in the scenario that does not fit `T`.
    pub fn state<T: DeserializeOwned>(&self) -> Result<Option<T>, Error> {
        /// The first worlds had a field of their own each.
        #[derive(Deserialize)]
        #[serde(rename = "Scenario", bound = "T: DeserializeOwned")]
        struct Given<T> {
            #[serde(default, alias = "position", alias = "rows")]
            state: Option<T>,
        }
        match &self.scenario {
            Some(file) => Ok(file.parse::<Given<T>>()?.state),
            None => Ok(None),
        }
    }
}
