//! Map files: rows of tiles, what the objects among them offer, and the tree that each kind of agent runs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tickwright_runtime::Diagnostic;
use tickwright_search::path::{Grid, Heuristic, Method};

use tickwright_world::data::{File, Format, Listed};

/// The most rows, and the most tiles in one.
const LARGEST: usize = 2048;

/// Each tile that is not an object: how it is written, and what it is.
pub const TILES: &[(char, &str)] = &[
    ('.', "ground"),
    ('#', "wall"),
    ('~', "mud"),
    ('%', "hedge"),
    ('+', "post"),
    ('$', "loot"),
    ('G', "guard"),
    ('V', "villager"),
    ('I', "intruder"),
];

/// The sorts of agent in the yard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Kind {
    Guard,
    Villager,
    Intruder,
    /// It has no body, and works the camera.
    Director,
}

impl Kind {
    pub(super) const NAMES: [&str; 4] = ["guard", "villager", "intruder", "director"];

    pub(super) fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// What an object advertises: how much of each need, from 0 to 1, one use takes away.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Object {
    pub name: String,
    #[serde(default)]
    pub hunger: f64,
    #[serde(default)]
    pub rest: f64,
    #[serde(default)]
    pub company: f64,
    pub seconds: f64,
}

/// A map, as a file under `data/maps/` describes it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Map {
    #[serde(rename = "format")]
    _format: Format,
    #[serde(default)]
    trees: Listed<String>,
    #[serde(default)]
    pub(super) paths: Method,
    #[serde(default)]
    pub(super) heuristic: Heuristic,
    #[serde(default = "five_minutes")]
    pub(super) seconds: u16,
    #[serde(default)]
    objects: Listed<Object>,
    pub rows: Vec<String>,
}

fn five_minutes() -> u16 {
    300
}

impl Map {
    pub fn read(file: &File<'_>) -> Result<Self, Diagnostic> {
        let map: Self = file.parse()?;
        map.check(file).map(|()| map)
    }

    pub fn check(&self, file: &File<'_>) -> Result<(), Diagnostic> {
        if let Some((kind, _)) =
            self.trees.0.iter().find(|(kind, _)| !Kind::NAMES.contains(&&**kind))
        {
            return Err(file.error(
                kind,
                format!(
                    "there is no kind of agent `{kind}`; the kinds are {}",
                    Kind::NAMES.join(", ")
                ),
            ));
        }
        for (tile, object) in &self.objects.0 {
            if tile.len() != 1 || !tile.starts_with(|c: char| c.is_ascii_lowercase()) {
                return Err(
                    file.error(tile, "an object's tile is one letter, from `a` to `z`".to_owned())
                );
            } else if !(0.1..=3600.0).contains(&object.seconds)
                || object.relief().iter().any(|relief| !(-1.0..=1.0).contains(relief))
            {
                return Err(file.error(
                    tile,
                    "an object takes from 0.1 to 3600 seconds, and changes each need by at most 1"
                        .to_owned(),
                ));
            }
        }
        let width = self.rows.first().map_or(0, |row| row.chars().count());
        let objects = self.objects();
        if !(1..=LARGEST).contains(&width) || self.rows.len() > LARGEST {
            return Err(file.error_at(
                "rows",
                format!("a map has from 1 to {LARGEST} rows, of as many tiles"),
            ));
        }
        for (y, row) in self.rows.iter().enumerate() {
            if let Some(odd) = row.chars().find(|tile| {
                TILES.iter().all(|known| known.0 != *tile) && !objects.contains_key(tile)
            }) {
                return Err(file.error(
                    row,
                    format!("{odd:?} in row {y} is neither a tile nor one of the `objects`"),
                ));
            } else if row.len() != width {
                return Err(file.error(
                    row,
                    format!("row {y} has {} tiles, and the first has {width}", row.len()),
                ));
            }
        }
        match self.tiles().filter(|&(_, tile)| tile == 'I').count() {
            0 | 1 => Ok(()),
            count => Err(file.error_at(
                "rows",
                format!("a map has at most one intruder, and this one has {count}"),
            )),
        }
    }

    pub(super) fn tree(&self, kind: Kind) -> Option<&str> {
        self.trees.0.iter().find(|(name, _)| name == kind.name()).map(|(_, tree)| &**tree)
    }

    pub fn trees(&self) -> impl Iterator<Item = &str> {
        self.trees.0.iter().map(|(_, tree)| &**tree)
    }

    pub(super) fn objects(&self) -> BTreeMap<char, &Object> {
        self.objects
            .0
            .iter()
            .filter_map(|(tile, object)| Some((tile.chars().next()?, object)))
            .collect()
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = ([usize; 2], char)> {
        self.rows
            .iter()
            .enumerate()
            .flat_map(|(y, row)| row.chars().enumerate().map(move |(x, tile)| ([x, y], tile)))
    }

    /// Off the map, all is wall.
    pub(super) fn tile(&self, [x, y]: [usize; 2]) -> char {
        self.rows.get(y).and_then(|row| row.as_bytes().get(x)).map_or('#', |&tile| tile.into())
    }

    pub(super) fn size(&self) -> [usize; 2] {
        [self.rows[0].len(), self.rows.len()]
    }

    pub(super) fn grid(&self) -> Grid {
        let mut grid = Grid::new(self.size()[0], self.size()[1]);
        for (cell, tile) in self.tiles() {
            match tile {
                '#' => grid.set(cell, Grid::WALL),
                '~' => grid.set(cell, 3),
                _ => {}
            }
        }
        grid
    }
}

impl Object {
    pub fn relief(&self) -> [f64; 3] {
        [self.hunger, self.rest, self.company]
    }
}
