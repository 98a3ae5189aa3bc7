//! A project made ready for one world.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use tickwright_runtime::{Api, Diagnostic, Errors, Options, Project, Sources, suggest};

use crate::data::Data;
use crate::markets;
use crate::scenario::Scenario;
use crate::world::{Dealer, Stage};

/// The names of the built-in worlds, the default first.
pub const WORLDS: &[&str] = &[markets::NAME];

/// Why a match cannot be played.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A tree, script or data file has errors.
    #[error(transparent)]
    Files(#[from] Errors),
    /// There is no world, deck or player of the name that was asked for.
    #[error("{0}")]
    Unknown(String),
}

impl Error {
    pub(crate) fn unknown<'a>(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str, IntoIter: Clone>,
    ) -> Self {
        let hint = suggest(name, known).map(|hint| format!("; {hint}")).unwrap_or_default();
        Self::Unknown(format!("there is no {what} `{name}`{hint}"))
    }
}

/// A project compiled for one of the built-in worlds, with that world's data. Cheap to clone.
#[derive(Clone)]
pub struct Arena {
    pub(crate) api: Api<Stage>,
    project: Project,
    pub(crate) dealer: Result<Arc<dyn Dealer>, Errors>,
    pub(crate) starter: Sources,
    pub(crate) options: Options,
}

impl Arena {
    /// Compiles `sources`. What their `data/` lacks comes from `starter`. Mistakes in the files do
    /// not fail this; they are in [`diagnostics`](Self::diagnostics).
    ///
    /// # Errors
    /// Fails if there is no such world.
    pub fn new(
        world: &str,
        sources: &Sources,
        starter: &Sources,
        options: &Options,
    ) -> Result<Self, Error> {
        let data = Data { project: sources, starter };
        let (api, dealer) = match world {
            markets::NAME => (markets::api(), markets::load(data)),
            _ => return Err(Error::unknown("world", world, WORLDS.iter().copied())),
        };
        Ok(Self {
            project: Project::compile_with(sources, api.manifest(), options),
            api,
            dealer,
            starter: starter.clone(),
            options: options.clone(),
        })
    }

    /// The same files, compiled with a scenario's mocks and for its tree's world.
    pub(crate) fn staged(&self, scenario: Option<&Scenario>) -> Cow<'_, Self> {
        let (Some(scenario), sources) = (scenario, self.project.sources()) else {
            return Cow::Borrowed(self);
        };
        let world = scenario.world(sources);
        if scenario.mocks.0.is_empty() && world == self.api.manifest().world {
            return Cow::Borrowed(self);
        }
        let mut staged = Self {
            api: if WORLDS.contains(&&*world) { self.api.clone() } else { Api::new(&world) },
            ..self.clone()
        };
        staged.options.mocks.extend(scenario.mocks.0.iter().map(|(name, statuses)| {
            (name.clone(), statuses.iter().map(|mocked| mocked.0).collect())
        }));
        staged.project = Project::compile_with(sources, staged.api.manifest(), &staged.options);
        Cow::Owned(staged)
    }

    /// The compiled trees and scripts.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// What is wrong in the trees, the scripts and the data.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        let of_data = match &self.dealer {
            Ok(dealer) => dealer.diagnostics(),
            Err(errors) => errors.diagnostics().iter().collect(),
        };
        self.project.diagnostics().iter().chain(of_data)
    }

    /// Every card of Fantasy Markets, as printed. Empty while a card file has an error.
    pub fn cards(&self) -> Vec<markets::CardView> {
        self.dealer.as_ref().map(|dealer| dealer.cards()).unwrap_or_default()
    }

    /// The decks to choose from, the default first.
    pub fn decks(&self) -> Vec<String> {
        self.dealer.as_ref().map(|dealer| dealer.decks()).unwrap_or_default()
    }
}

impl fmt::Debug for Arena {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Arena").field("world", &self.api.manifest().world).finish_non_exhaustive()
    }
}
