//! The fork's `overrides`, with which a tree changes nodes within the subtrees that it calls, at any depth.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use tickwright_runtime::{Entries, Literal};

use super::json::{Json, Object};
use crate::exchange::draft::{Draft, MOST_PORTS};
use crate::exchange::place::Place;

/// What can be overridden of a node. In an override, what is absent stays as it was.
pub struct Settings {
    pub desc: Option<String>,
    pub disabled: Option<bool>,
    pub args: Entries,
    pub input: Option<Vec<String>>,
    pub output: Option<Vec<String>>,
}

impl Settings {
    fn read(source: &Object<'_>) -> Result<Self> {
        let keys = |side: &str| {
            let keys = source.get(side).map(Json::items);
            ensure!(
                keys.as_ref().is_none_or(|keys| keys.len() <= MOST_PORTS),
                source.place.error(format!("a node is limited to {MOST_PORTS} {side}s"))
            );
            Ok(keys.map(|keys| keys.into_iter().map(Json::text).collect()))
        };
        Ok(Self {
            desc: source.get("desc").map(Json::text),
            disabled: source.get("disabled").map(|flag| flag.literal() == Literal::Bool(true)),
            args: source.arguments(&["args"])?,
            input: keys("input")?,
            output: keys("output")?,
        })
    }

    fn apply(&mut self, change: &Self) {
        self.desc = change.desc.clone().or(self.desc.take());
        self.disabled = change.disabled.or(self.disabled);
        self.input = change.input.clone().or(self.input.take());
        self.output = change.output.clone().or(self.output.take());
        for (name, value) in change.args.named() {
            self.args.set(name, value.clone());
        }
    }
}

struct Override {
    change: Settings,
    place: Place,
    is_used: bool,
}

/// All overrides, by the file that makes them and then by the id of the node that they change.
#[derive(Default)]
pub struct Overrides(BTreeMap<PathBuf, BTreeMap<String, Override>>);

impl Overrides {
    /// Takes in the overrides of a file, and says whether it has any.
    pub fn read(&mut self, path: &Path, file: &Object<'_>) -> Result<bool> {
        let own = self.0.entry(path.to_owned()).or_default();
        let listed = file.get("overrides").or(file.get("$override"));
        for (id, source) in listed.map(|listed| listed.object().fields).unwrap_or_default() {
            let source = source.object();
            let change = Settings::read(&source)?;
            own.entry(id).or_insert(Override { change, place: source.place, is_used: false });
        }
        Ok(!own.is_empty())
    }

    /// Gives a node's settings as its `callers` have changed them. The first of those has the last word.
    pub fn settings_of(&mut self, node: &Object<'_>, callers: &[PathBuf]) -> Result<Settings> {
        let mut settings = Settings::read(node)?;
        let id = node.text("uuid").or(node.text("$id")).unwrap_or_default();
        for caller in callers.iter().rev() {
            if let Some(found) = self.0.get_mut(caller).and_then(|own| own.get_mut(&id)) {
                found.is_used = true;
                settings.apply(&found.change);
            }
        }
        Ok(settings)
    }

    pub fn warn_of_unused(&self, draft: &mut Draft) {
        for (id, unused) in self.0.values().flatten().filter(|(_, found)| !found.is_used) {
            let why = format!("no subtree has the node `{id}`, so its override does nothing");
            draft.warn(&unused.place, why);
        }
    }
}
