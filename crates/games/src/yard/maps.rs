//! The yard's rules: a project's maps, and how a game begins on one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use tickwright_runtime::{Diagnostic, FileKind, tree_name};
use tickwright_world::data::{Data, File, data_name};
use tickwright_world::{Error, Rules, Start};

use super::api::VERBS;
use super::map::Map;
use super::state::Yard;
use super::terrain::{Paths, Terrain};

/// The maps by name. One with an error stops only the matches that would use it.
pub(super) struct Maps(BTreeMap<String, Result<LoadedMap, Diagnostic>>);

struct LoadedMap {
    map: Map,
    /// It is made when the map is first played, since that takes a while for a large one.
    terrain: OnceLock<Arc<Terrain>>,
}

impl Maps {
    pub fn read(data: Data<'_>) -> Self {
        let ready = |map| LoadedMap { map, terrain: OnceLock::new() };
        Self(
            data.folder("maps")
                .into_iter()
                .map(|(name, file)| (name, Map::read(&file).map(ready)))
                .collect(),
        )
    }

    fn named(&self, name: &str) -> Result<&LoadedMap, Error> {
        match self.0.get(&data_name(name)) {
            Some(Ok(readied)) => Ok(readied),
            Some(Err(mistake)) => Err(mistake.clone().into()),
            None => Err(Error::unknown("map", name, self.0.keys().map(String::as_str))),
        }
    }

    fn terrain(&self, name: &str) -> Result<Arc<Terrain>, Error> {
        let LoadedMap { map, terrain } = self.named(name)?;
        Ok(terrain.get_or_init(|| Arc::new(Terrain::new(&data_name(name), map.clone()))).clone())
    }

    /// A scenario may give rows to use in place of its map's own.
    fn terrain_of(&self, start: &Start<'_>) -> Result<Arc<Terrain>, Error> {
        let name = start.option("map");
        let Some(file) = &start.scenario else { return self.terrain(name) };
        let readied = self.named(name).map_err(|error| match error {
            Error::Unknown(why) => file.error(name, why).into(),
            other => other,
        })?;
        let Some(rows) = start.state::<Vec<String>>()?.filter(|rows| !rows.is_empty()) else {
            return self.terrain(name);
        };
        let mut map = readied.map.clone();
        map.rows = rows;
        map.check(file)?;
        // With no name, no edit to a map's file reaches it.
        Ok(Arc::new(Terrain::new("", map)))
    }
}

impl Rules for Maps {
    type State = Yard;

    fn start(&self, start: &Start<'_>) -> Result<Yard, Error> {
        let paths = Paths::named(start.option("paths"));
        let mut yard = Yard::new(self.terrain_of(start)?, paths, &start.seats);
        yard.is_spread = start.option("pace") == "spread";
        Ok(yard)
    }

    fn refresh(&self, yard: &mut Yard) {
        if let Ok(edited) = self.terrain(&yard.terrain.name)
            && edited.map != yard.terrain.map
        {
            yard.repave(edited);
        }
    }

    fn diagnostics(&self, data: Data<'_>) -> Vec<Diagnostic> {
        let trees: BTreeSet<_> =
            data.project.files(FileKind::Tree).map(|(path, _)| tree_name(path)).collect();
        let mistake = |(name, file): (String, File<'_>)| {
            let map = match self.0.get(&name)? {
                Ok(readied) => &readied.map,
                Err(mistake) => return Some(mistake.clone()),
            };
            let missing = map.trees().find(|tree| !trees.contains(&tree_name(tree)))?;
            let error = Error::unknown("tree", missing, trees.iter().map(String::as_str));
            Some(file.error(missing, error.to_string()))
        };
        File::by_name(data.project, "maps").into_iter().filter_map(mistake).collect()
    }

    fn check_pattern(&self, pattern: &str) -> Option<Result<(), String>> {
        Some(match pattern.split_whitespace().next() {
            Some(verb) if VERBS.contains(&verb) => Ok(()),
            _ => Err(format!("`{pattern}` is not an order; those begin with {}", VERBS.join(", "))),
        })
    }

    /// A pattern covers any order that begins with its words.
    fn covers(&self, pattern: &str, made: &str) -> bool {
        let mut made = made.split_whitespace();
        pattern.split_whitespace().all(|word| made.next() == Some(word))
    }
}
