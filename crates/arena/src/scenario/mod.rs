//! Scenarios: a position, and what a tree must or must not do there. The format is in docs/debugging.md.

mod capture;
mod run;

pub use capture::{Captured, Expect, capture};
pub use run::{Verdict, run};
use serde::{Deserialize, Deserializer};
use tickwright_runtime::{Diagnostic, Document, FileKind, Sources, Status, Value, tree_name};

use crate::blank::Blank;
use crate::data::{File, Format, Listed};
use crate::markets::Scene;
use crate::world::World;
use crate::{Arena, Error, MatchSetup, PlayerSpec, WORLDS};

/// Where a project keeps its scenarios.
pub const FOLDER: &str = "data/scenarios/";

/// How much of the game a scenario plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub(crate) enum Span {
    Move,
    #[default]
    Turn,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scenario {
    #[serde(rename = "format")]
    _format: Format,
    pub tree: String,
    #[serde(default)]
    pub position: Option<Scene>,
    #[serde(default)]
    pub blackboard: Listed<Plain>,
    #[serde(default)]
    pub mocks: Listed<Vec<Mocked>>,
    #[serde(default = "one")]
    pub seed: u64,
    #[serde(default)]
    pub within: Span,
    /// For a tree of a world that is not built in, which has no moves to end on.
    #[serde(default)]
    pub ticks: Option<u16>,
    #[serde(default)]
    pub must_play: Vec<String>,
    #[serde(default)]
    pub must_not_play: Vec<String>,
    #[serde(default)]
    pub must_run: Vec<String>,
    #[serde(default)]
    pub must_not_run: Vec<String>,
    #[serde(default)]
    pub must_win: bool,
}

fn one() -> u64 {
    1
}

/// A status, in quotes as in a mock file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mocked(pub Status);

impl<'de> Deserialize<'de> for Mocked {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Status::deserialize(serde::de::value::StringDeserializer::new(String::deserialize(
            deserializer,
        )?))
        .map(Self)
    }
}

/// A value as it is written in RON: `3`, `"text"`, `[1, 2]`, `{"x": 1}` or `None`.
#[derive(Clone, Debug)]
pub(crate) struct Plain(pub Value);

impl<'de> Deserialize<'de> for Plain {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        fn plain(written: ron::Value) -> Option<Value> {
            Some(match written {
                ron::Value::Unit | ron::Value::Option(None) => Value::Nil,
                ron::Value::Bool(flag) => flag.into(),
                ron::Value::Number(number) => {
                    Some(number.into_f64()).filter(|number| number.is_finite())?.into()
                }
                ron::Value::String(text) => text.into(),
                ron::Value::Seq(items) => {
                    Value::List(items.into_iter().map(plain).collect::<Option<_>>()?)
                }
                ron::Value::Map(entries) => Value::map(
                    entries
                        .into_iter()
                        .map(|(name, item)| Some((name.into_rust::<String>().ok()?, plain(item)?)))
                        .collect::<Option<Vec<_>>>()?,
                ),
                _ => return None,
            })
        }
        let value = plain(ron::Value::deserialize(deserializer)?);
        value.map(Self).ok_or_else(|| {
            serde::de::Error::custom(
                "a key holds `None`, a boolean, a finite number, text, or a list or map of those",
            )
        })
    }
}

/// The paths of a project's scenarios, in order.
pub fn paths(sources: &Sources) -> impl Iterator<Item = &str> {
    sources.files(FileKind::Data).map(|(path, _)| path).filter(|path| path.starts_with(FOLDER))
}

/// What plays a scenario: its tree in the first seat, against `greedy`.
///
/// # Errors
/// Fails if there is no such file, or it does not parse.
pub fn setup(sources: &Sources, path: &str) -> Result<MatchSetup, Error> {
    let (scenario, _) = Scenario::read(sources, path)?;
    let mut setup = MatchSetup::new(
        [PlayerSpec::Tree(tree_name(&scenario.tree)), PlayerSpec::Greedy],
        scenario.seed,
    );
    setup.scenario = Some(path.to_owned());
    Ok(setup)
}

impl Scenario {
    pub fn read<'a>(sources: &'a Sources, path: &'a str) -> Result<(Self, File<'a>), Error> {
        let file = File::at(sources, path)
            .ok_or_else(|| Error::unknown("scenario", path, paths(sources).collect::<Vec<_>>()))?;
        Ok((file.parse().map_err(failure)?, file))
    }

    /// The world that it starts in.
    pub fn stage(&self, arena: &Arena, file: &File<'_>) -> Result<Box<dyn World>, Error> {
        if !WORLDS.contains(&&*self.world(arena.project().sources())) {
            return Ok(Box::new(Blank));
        }
        let staged = arena.dealer.clone()?.stage(&self.position.clone().unwrap_or_default());
        staged.map_err(|(text, why)| {
            failure(if text.is_empty() {
                file.error_at("position", why)
            } else {
                file.error(&text, why)
            })
        })
    }

    /// The world that its tree names. One that names none is in Fantasy Markets if it is given a position.
    pub fn world(&self, sources: &Sources) -> String {
        let tree = sources
            .files(FileKind::Tree)
            .find(|(path, _)| tree_name(path) == tree_name(&self.tree));
        let named = tree.and_then(|(path, text)| {
            Some(Document::parse(path, text.ok()?).ok()?.world()?.to_owned())
        });
        named.unwrap_or_else(|| {
            if self.position.is_some() { crate::markets::NAME } else { "" }.to_owned()
        })
    }
}

pub(crate) fn failure(diagnostic: Diagnostic) -> Error {
    Error::Files(diagnostic.into())
}
