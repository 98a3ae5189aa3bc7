//! A project made ready for the built-in worlds.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use tickwright_runtime::{
    Api, Diagnostic, Document, Errors, FileKind, Manifest, Options, Project, Sources, tree_name,
};

use crate::data::Data;
use crate::world::blank::Blank;
use crate::world::features::Features;
use crate::world::model::{Model, Models};
use crate::world::{Dealer, Stage, list};
use crate::{Error, WORLDS, WorldInfo, markets};

/// A project's files, compiled for each built-in world when that is first needed. Cheap to clone.
#[derive(Clone)]
pub struct Arena {
    sources: Sources,
    pub(crate) starter: Sources,
    pub(crate) options: Options,
    /// In the order of [`WORLDS`].
    venues: Arc<[OnceLock<Venue>; WORLDS.len()]>,
    /// The starter's trees and scripts, with the project's data.
    behind: Arc<OnceLock<Arena>>,
    pub(crate) rulebook: Arc<OnceLock<Result<Rulebook, Errors>>>,
    models: Arc<OnceLock<Models>>,
    /// By name.
    trees: Arc<OnceLock<BTreeMap<String, TreeFile>>>,
}

struct TreeFile {
    path: String,
    /// The world that it names, read when that is first asked for.
    world: OnceLock<Option<String>>,
}

/// A project compiled for one world, with that world's data.
#[derive(Clone)]
pub(crate) struct Venue {
    pub api: Api<Stage>,
    pub project: Project,
    pub dealer: Result<Arc<dyn Dealer>, Errors>,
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

/// The habits, compiled.
pub(crate) struct Rulebook {
    pub venue: Venue,
    pub habits: Vec<Habit>,
}

impl Arena {
    /// Where a project keeps the manifests of games that are not built in.
    pub const WORLDS_FOLDER: &str = "data/worlds/";

    /// What the `data/` of `sources` lacks comes from `starter`. Mistakes in the files do not fail this;
    /// [`check`](crate::check) lists them.
    pub fn new(sources: &Sources, starter: &Sources, options: &Options) -> Self {
        Self {
            sources: sources.clone(),
            starter: starter.clone(),
            options: options.clone(),
            venues: Arc::default(),
            behind: Arc::default(),
            rulebook: Arc::default(),
            models: Arc::default(),
            trees: Arc::default(),
        }
    }

    /// Other files, with the same starter and options.
    #[must_use]
    pub fn with_sources(&self, sources: &Sources) -> Self {
        Self::new(sources, &self.starter, &self.options)
    }

    /// The project's files.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    pub(crate) fn data(&self) -> Data<'_> {
        Data { project: &self.sources, starter: &self.starter }
    }

    pub(crate) fn models(&self) -> &Models {
        self.models.get_or_init(|| Models::of(self.data(), Features::of))
    }

    /// The model of this name, from `data/models/`.
    ///
    /// # Errors
    /// Fails if there is none, its file has an error, or it is of another world.
    pub fn model(&self, name: &str, world: &str) -> Result<&Model, Error> {
        self.models().get(name, world)
    }

    /// With other options, such as a scenario's mocks, or for a world that is not built in.
    pub(crate) fn open(&self, world: &str, options: &Options) -> Venue {
        let (api, dealer) = match WorldInfo::of(world) {
            Some(world) => ((world.api)(), self.load(world)),
            None => (Api::new(world), Ok(Arc::new(Blank) as _)),
        };
        Venue {
            project: Project::compile_with(&self.sources, api.manifest(), options),
            api,
            dealer,
        }
    }

    fn venue_at(&self, place: usize) -> &Venue {
        self.venues[place].get_or_init(|| self.open(WORLDS[place], &self.options))
    }

    pub(crate) fn venue(&self, world: &str) -> Result<&Venue, Error> {
        let place = WORLDS.iter().position(|known| *known == world);
        place
            .map(|place| self.venue_at(place))
            .ok_or_else(|| Error::unknown("world", world, WORLDS.iter().copied()))
    }

    /// A world's data. Only the default world has any, so the others need not be compiled for this.
    pub(crate) fn dealer(&self, world: &WorldInfo) -> Result<Arc<dyn Dealer>, Errors> {
        if world.name == WORLDS[0] { self.venue_at(0).dealer.clone() } else { self.load(world) }
    }

    fn load(&self, world: &WorldInfo) -> Result<Arc<dyn Dealer>, Errors> {
        (world.load)(self.data())
    }

    /// The trees and scripts, compiled for a world.
    ///
    /// # Errors
    /// Fails if there is no such world.
    pub fn project(&self, world: &str) -> Result<&Project, Error> {
        Ok(&self.venue(world)?.project)
    }

    /// The scripts' leaves, and all that any of the worlds offers them.
    pub fn manifest(&self) -> Manifest {
        let mut manifest = self.venue_at(0).project.manifest().clone();
        list::add_the_others(&mut manifest, self.outside_worlds().flatten());
        manifest
    }

    /// The manifests of games that are not built in, from `data/worlds/`.
    pub(crate) fn outside_worlds(&self) -> impl Iterator<Item = Result<Manifest, Diagnostic>> {
        let files = self.sources.files_under(Self::WORLDS_FOLDER, FileKind::Data);
        files.map(|(path, text)| Manifest::from_ron(path, text.map_err(Clone::clone)?))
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

    /// The world that a tree names, if it can be read and names one.
    pub(crate) fn world_named_by(&self, tree: &str) -> Option<&str> {
        let TreeFile { path, world } = self.trees().get(&tree_name(tree))?;
        let read =
            || Some(Document::parse(path, self.sources.get(path)?.ok()?).ok()?.world()?.to_owned());
        world.get_or_init(read).as_deref()
    }

    pub(crate) fn tree_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.trees().keys().map(String::as_str)
    }

    /// Where an NPC's tree is. If only the starter has it, it runs on the starter's trees and scripts, so that
    /// the starter's NPCs can be played in any project.
    pub(crate) fn home_of(&self, tree: &str) -> &Self {
        if self.tree_file(tree).is_some() {
            return self;
        }
        let behind = self.behind.get_or_init(|| {
            let mut sources = self.starter.clone();
            for (path, text) in self.sources.files(FileKind::Data) {
                sources.insert(path, text.unwrap_or_default());
            }
            self.with_sources(&sources)
        });
        if behind.tree_file(tree).is_some() { behind } else { self }
    }

    /// What is wrong in the scripts, the data, and the trees of the default world.
    pub(crate) fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        let Venue { project, dealer, .. } = self.venue_at(0);
        let of_data = match dealer {
            Ok(dealer) => dealer.diagnostics(),
            Err(errors) => errors.diagnostics().iter().collect(),
        };
        project.diagnostics().iter().chain(of_data)
    }

    /// Every card of Fantasy Markets, as printed. Empty while a card file has an error.
    pub fn cards(&self) -> Vec<markets::CardView> {
        self.venue_at(0).dealer.as_ref().map(|dealer| dealer.cards()).unwrap_or_default()
    }

    /// Its decks, the default first.
    pub fn decks(&self) -> Vec<String> {
        self.venue_at(0).dealer.as_ref().map(|dealer| dealer.decks()).unwrap_or_default()
    }
}

impl fmt::Debug for Arena {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Arena").finish_non_exhaustive()
    }
}
