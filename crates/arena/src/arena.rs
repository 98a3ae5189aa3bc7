//! Holds a project's files, and compiles them for each world when that is first needed.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use tickwright_games::markets;
use tickwright_runtime::{
    Api, Diagnostic, Document, Errors, FileKind, Options, Project, Sources, tree_name,
};
use tickwright_world::data::Data;
use tickwright_world::engine::Loaded;
use tickwright_world::{Error, Host, World};

use crate::Worlds;
use crate::model::{Model, Models};

/// A project's files, compiled for each world when that is first needed. It is cheap to clone.
///
/// ```
/// use tickwright_arena::{Arena, Match, MatchSetup, PlayerSpec};
/// use tickwright_runtime::{Options, Sources};
///
/// let mut sources = Sources::new();
/// sources.insert("trees/idle.ron", r#"Tree(format: 1, root: Condition(lua: "true"))"#);
/// let arena = Arena::new(&sources, &Sources::new(), &Options::default());
///
/// // The project's trees can now take a seat, by name.
/// let players = vec![PlayerSpec::Tree("idle".to_owned()), PlayerSpec::Random];
/// let game = Match::new(&arena, &MatchSetup::of("nim", players, 1))?;
/// assert_eq!(game.to_move(), Some(0));
/// # Ok::<(), tickwright_arena::Error>(())
/// ```
#[derive(Clone)]
pub struct Arena {
    sources: Sources,
    pub(crate) starter: Sources,
    pub(crate) options: Options,
    worlds: Worlds,
    /// What has been made for each of the worlds, in their order.
    prepared: Arc<[Prepared]>,
    /// The starter's trees and scripts, with the project's data.
    starter_arena: Arc<OnceLock<Arena>>,
    models: Arc<OnceLock<Models>>,
    /// The project's trees, by name.
    trees: Arc<OnceLock<BTreeMap<String, TreeFile>>>,
}

#[derive(Default)]
pub(crate) struct Prepared {
    compiled: OnceLock<CompiledWorld>,
    rules: OnceLock<Result<Arc<dyn Loaded>, Errors>>,
    pub habits: OnceLock<Result<CompiledHabits, Errors>>,
}

struct TreeFile {
    path: String,
    /// The world that it names, read when that is first asked for.
    world: OnceLock<Option<String>>,
}

/// A project's trees and scripts, compiled for one world.
#[derive(Clone)]
pub(crate) struct CompiledWorld {
    pub api: Api<Host>,
    pub project: Project,
}

impl CompiledWorld {
    pub fn new(api: Api<Host>, sources: &Sources, options: &Options) -> Self {
        Self { project: Project::compile_with(sources, api.manifest(), options), api }
    }
}

/// A rule of good practice.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Habit {
    /// What an NPC's file calls it.
    pub name: String,
    /// The rule, in words.
    pub doc: String,
    /// Whether no person would break it, however new to the game.
    pub is_absurd: bool,
}

/// A world's habits, and the scripts that judge a move by them. A world may have neither.
#[derive(Default)]
pub(crate) struct CompiledHabits {
    pub scripts: Option<CompiledWorld>,
    pub habits: Vec<Habit>,
}

impl Arena {
    /// Where a project keeps the manifests of games that run in another program.
    pub const WORLDS_FOLDER: &str = "data/worlds/";

    /// Readies a project for the built-in worlds. What the `data/` of `sources` lacks comes from `starter`. Mistakes in
    /// the files do not fail this; [`check`](crate::check) lists them.
    pub fn new(sources: &Sources, starter: &Sources, options: &Options) -> Self {
        Self::for_worlds(&Worlds::built_in(), sources, starter, options)
    }

    /// Readies a project for these worlds, as [`new`](Self::new) does. The files that they bring are added to `starter`.
    /// In both, the worlds under the project's `worlds/` are added.
    pub fn for_worlds(
        worlds: &Worlds,
        sources: &Sources,
        starter: &Sources,
        options: &Options,
    ) -> Self {
        Self::for_just(worlds.for_project(sources, options.limits), sources, starter, options)
    }

    fn for_just(worlds: Worlds, sources: &Sources, starter: &Sources, options: &Options) -> Self {
        Self {
            sources: sources.clone(),
            starter: worlds.added_to(starter),
            options: options.clone(),
            prepared: worlds.iter().map(|_| Prepared::default()).collect(),
            worlds,
            starter_arena: Arc::default(),
            models: Arc::default(),
            trees: Arc::default(),
        }
    }

    /// Readies other files, with the same worlds, starter and options.
    #[must_use]
    pub fn with_sources(&self, sources: &Sources) -> Self {
        Self::for_worlds(&self.worlds, sources, &self.starter, &self.options)
    }

    /// Readies the same files, with one more world.
    pub(crate) fn with_world(&self, world: World, options: &Options) -> Self {
        Self::for_just(self.worlds.clone().with(world), &self.sources, &self.starter, options)
    }

    /// Gives the project's files.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Gives the worlds that can be played.
    pub fn worlds(&self) -> &Worlds {
        &self.worlds
    }

    pub(crate) fn data(&self) -> Data<'_> {
        Data::new(&self.sources, &self.starter)
    }

    pub(crate) fn models(&self) -> &Models {
        self.models.get_or_init(|| Models::of(self.data(), &self.worlds))
    }

    /// Finds the model of this name in `data/models/`.
    ///
    /// # Errors
    /// Fails if there is none, its file has an error, or it is of another world.
    pub fn model(&self, name: &str, world: &str) -> Result<&Model, Error> {
        self.models().get(name, world)
    }

    pub(crate) fn prepared(&self, world: &str) -> Result<&Prepared, Error> {
        Ok(&self.prepared[self.worlds.place_of(world)?])
    }

    pub(crate) fn compiled(&self, world: &str) -> Result<&CompiledWorld, Error> {
        let found = self.worlds.get(world)?;
        let compile = || CompiledWorld::new(found.api(), &self.sources, &self.options);
        Ok(self.prepared(world)?.compiled.get_or_init(compile))
    }

    /// Gives the project as it is compiled for the default world. The scripts are the same in every world.
    pub(crate) fn default_project(&self) -> &Project {
        self.project(&self.worlds.default_world().name).expect("the default is one of the worlds")
    }

    /// Gives a world's own files, read.
    pub(crate) fn rules(&self, world: &str) -> Result<&dyn Loaded, Error> {
        let found = self.worlds.get(world)?;
        match self.prepared(world)?.rules.get_or_init(|| found.load(self.data())) {
            Ok(rules) => Ok(&**rules),
            Err(errors) => Err(errors.clone().into()),
        }
    }

    /// Gives the trees and scripts, compiled for a world.
    ///
    /// # Errors
    /// Fails if there is no such world.
    pub fn project(&self, world: &str) -> Result<&Project, Error> {
        Ok(&self.compiled(world)?.project)
    }

    fn trees(&self) -> &BTreeMap<String, TreeFile> {
        self.trees.get_or_init(|| {
            let mut trees = BTreeMap::new();
            for (path, _) in self.sources.files(FileKind::Tree) {
                let file = TreeFile { path: path.to_owned(), world: OnceLock::new() };
                trees.entry(tree_name(path)).or_insert(file);
            }
            trees
        })
    }

    pub(crate) fn tree_file(&self, tree: &str) -> Option<(&str, Result<&str, &Diagnostic>)> {
        let path = &self.trees().get(&tree_name(tree))?.path;
        Some((path, self.sources.get(path)?))
    }

    /// Gives the world that a tree names, if it can be read and names one.
    pub(crate) fn world_named_by(&self, tree: &str) -> Option<&str> {
        let TreeFile { path, world } = self.trees().get(&tree_name(tree))?;
        let read =
            || Some(Document::parse(path, self.sources.get(path)?.ok()?).ok()?.world()?.to_owned());
        world.get_or_init(read).as_deref()
    }

    pub(crate) fn tree_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.trees().keys().map(String::as_str)
    }

    /// Gives the arena that has an NPC's tree. If only the starter has it, it runs on the starter's trees and scripts, so
    /// that the starter's NPCs can be played in any project.
    pub(crate) fn home_of(&self, tree: &str) -> &Self {
        if self.tree_file(tree).is_some() {
            return self;
        }
        let starter_arena = self.starter_arena.get_or_init(|| {
            let mut sources = self.starter.clone();
            for (path, text) in self.sources.files(FileKind::Data) {
                sources.insert(path, text.unwrap_or_default());
            }
            self.with_sources(&sources)
        });
        if starter_arena.tree_file(tree).is_some() { starter_arena } else { self }
    }

    /// Gives every card of Fantasy Markets, as printed. It gives none while a card file has an error.
    pub fn cards(&self) -> Vec<markets::CardView> {
        markets::printed_cards(self.data())
    }

    /// Names the decks of the default world, as [`decks_in`](Self::decks_in) does.
    pub fn decks(&self) -> Vec<String> {
        self.decks_in(&self.worlds.default_world().name)
    }

    /// Names a world's decks, the default first. There are none while the world's other files have an error.
    pub fn decks_in(&self, world: &str) -> Vec<String> {
        let decks = self.worlds.spec(world).ok().and_then(|spec| spec.decks.as_ref());
        let Some(decks) = decks.filter(|_| self.rules(world).is_ok()) else { return Vec::new() };
        let mut names = self.names_in(&decks.folder);
        names.sort_by_key(|name| *name != decks.default);
        names
    }

    /// Names the files in a folder of `data/`, such as `maps`, with the starter's among them.
    pub fn names_in(&self, folder: &str) -> Vec<String> {
        self.data().folder(folder).into_keys().collect()
    }
}

impl fmt::Debug for Arena {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Arena").finish_non_exhaustive()
    }
}
