//! A finished world, whatever the types behind it.

use std::fmt;
use std::sync::Arc;

use tickwright_runtime::{Api, Diagnostic, Errors, Sources};
use tickwright_search::Rng;

use crate::data::Data;
use crate::play::Play;
use crate::script::Script;
use crate::{Error, Host, Rules, Start, WorldSpec};

/// A game that trees can play in, ready to be given to the application or to an arena. It is cheap to clone.
///
/// [`TurnBasedWorld::build`](crate::TurnBasedWorld::build) and [`RealTimeWorld::build`](crate::RealTimeWorld::build) make one.
#[derive(Clone)]
pub struct World {
    spec: Arc<WorldSpec>,
    declare: Arc<dyn Fn() -> Api<Host> + Send + Sync>,
    load: Arc<Load>,
    files: Sources,
    script: Option<Arc<Script>>,
}

type Load = dyn Fn(Data<'_>) -> Result<Arc<dyn Loaded>, Errors> + Send + Sync;

/// A function that reads a world's files.
pub(crate) type ReadRules<State> =
    Box<dyn Fn(Data<'_>) -> Result<Box<dyn Rules<State = State>>, Errors> + Send + Sync>;

/// A function that adds some calls to a world's API.
pub(crate) type Declare = Box<dyn Fn(Api<Host>) -> Api<Host> + Send + Sync>;

impl World {
    pub(crate) fn new<State: 'static>(
        spec: Arc<WorldSpec>,
        declare: impl Fn() -> Api<Host> + Send + Sync + 'static,
        read: ReadRules<State>,
        kind: Arc<dyn Kind<State>>,
    ) -> Self {
        let load = move |data: Data<'_>| {
            let loaded = LoadedRules { rules: read(data)?, kind: kind.clone() };
            Ok(Arc::new(loaded) as Arc<dyn Loaded>)
        };
        Self {
            spec,
            declare: Arc::new(declare),
            load: Arc::new(load),
            files: Sources::new(),
            script: None,
        }
    }

    pub(crate) fn with_script(self, script: Arc<Script>) -> Self {
        Self { script: Some(script), ..self }
    }

    /// Gives its files, if it is written in Lua.
    #[doc(hidden)]
    pub fn script(&self) -> Option<&Script> {
        self.script.as_deref()
    }

    /// Adds a file to the starter project, such as a first tree at `trees/NAME/first.ron`. `new` writes these files, and
    /// those under `data/` stand in for any that a project lacks.
    #[must_use]
    pub fn with_file(mut self, path: &str, text: &str) -> Self {
        self.files.insert(path, text);
        self
    }

    /// Gives its name and capabilities.
    pub fn spec(&self) -> &WorldSpec {
        &self.spec
    }

    /// Gives the files that it adds to the starter project.
    pub fn files(&self) -> &Sources {
        &self.files
    }

    /// Declares everything that its trees and scripts can call.
    pub fn api(&self) -> Api<Host> {
        (self.declare)()
    }

    /// Reads the world's files into its rules.
    #[doc(hidden)]
    pub fn load(&self, data: Data<'_>) -> Result<Arc<dyn Loaded>, Errors> {
        (self.load)(data)
    }
}

// Nothing in it changes once it is built, so a panic cannot leave it half changed.
impl std::panic::UnwindSafe for World {}
impl std::panic::RefUnwindSafe for World {}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("World").field(&self.spec.name).finish()
    }
}

/// A world's [`Rules`], whatever their type.
pub trait Loaded: Send + Sync {
    /// Sets up a game. Unless it is `narrated`, its moves come with no words, which batches have no use for.
    fn start(&self, start: &Start<'_>, narrated: bool) -> Result<Play, Error>;

    /// See [`Rules::refresh`].
    fn refresh(&self, play: &mut Play);

    /// See [`Rules::diagnostics`].
    fn diagnostics(&self, data: Data<'_>) -> Vec<Diagnostic>;

    /// See [`Rules::cards_in`].
    fn cards_in(&self, deck: &str) -> Vec<String>;

    /// See [`Rules::check_pattern`].
    fn check_pattern(&self, pattern: &str) -> Option<Result<(), String>>;

    /// See [`Rules::covers`].
    fn covers(&self, pattern: &str, made: &str) -> bool;

    /// Plays one game at random, and says which promise of the traits the world breaks, if any.
    fn check_game(&self, start: &Start<'_>, rng: &mut Rng) -> Result<(), String>;
}

/// What turn-based and real-time worlds do differently with their state.
pub(crate) trait Kind<State>: Send + Sync {
    fn start(
        &self,
        rules: &dyn Rules<State = State>,
        start: &Start<'_>,
        narrated: bool,
    ) -> Result<Play, Error>;

    fn refresh(&self, rules: &dyn Rules<State = State>, play: &mut Play);

    fn check_game(
        &self,
        rules: &dyn Rules<State = State>,
        start: &Start<'_>,
        rng: &mut Rng,
    ) -> Result<(), String>;
}

struct LoadedRules<State> {
    rules: Box<dyn Rules<State = State>>,
    kind: Arc<dyn Kind<State>>,
}

impl<State: 'static> Loaded for LoadedRules<State> {
    fn start(&self, start: &Start<'_>, narrated: bool) -> Result<Play, Error> {
        self.kind.start(&*self.rules, start, narrated)
    }

    fn refresh(&self, play: &mut Play) {
        self.kind.refresh(&*self.rules, play);
    }

    fn diagnostics(&self, data: Data<'_>) -> Vec<Diagnostic> {
        self.rules.diagnostics(data)
    }

    fn cards_in(&self, deck: &str) -> Vec<String> {
        self.rules.cards_in(deck)
    }

    fn check_pattern(&self, pattern: &str) -> Option<Result<(), String>> {
        self.rules.check_pattern(pattern)
    }

    fn covers(&self, pattern: &str, made: &str) -> bool {
        self.rules.covers(pattern, made)
    }

    fn check_game(&self, start: &Start<'_>, rng: &mut Rng) -> Result<(), String> {
        self.kind.check_game(&*self.rules, start, rng)
    }
}
