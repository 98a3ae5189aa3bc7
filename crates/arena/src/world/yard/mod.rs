//! The yard: a top-down map on which many agents act at once, at a fixed time step. It is set out in docs/yard.md.
//!
//! In a match, the first seat is all the agents that have trees, and shows the one being watched. The second is the
//! intruder, and a person in it may give an order at any time.

mod api;
mod map;
mod scene;
mod state;
mod terrain;

use std::any::Any;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub(crate) use api::api;
pub(crate) use map::Map;
pub use map::{Kind, TILES};
pub use scene::{Figure, Ground, Scene};
pub(crate) use state::Yard;
pub use state::{SIGHT, SIGHT_COSINE};
use terrain::Terrain;
use tickwright_runtime::{Diagnostic, Errors};
use tickwright_search::Outcome;

use crate::data::{Data, File, data_name};
use crate::world::{Choice, Dealer, Made, Stage, World};
use crate::{Error, View};

/// As a world.
pub const NAME: &str = "yard";
/// Where a project keeps its maps.
pub const FOLDER: &str = "data/maps/";
/// The one that is played unless another is named.
pub const DEFAULT_MAP: &str = "village";

/// Each with how many tiles it spans.
const SHOTS: [(&str, f32); 3] = [("close", 7.0), ("medium", 13.0), ("wide", 22.0)];
const SAME_WORLD: &str = "the yard's API and dealer are used only with the yard";

impl Stage {
    pub(crate) fn yard(&self) -> &Yard {
        (&*self.world as &dyn Any).downcast_ref().expect(SAME_WORLD)
    }

    pub(crate) fn yard_mut(&mut self) -> &mut Yard {
        (&mut *self.world as &mut dyn Any).downcast_mut().expect(SAME_WORLD)
    }
}

impl Yard {
    /// Each actor's kind, and the tree that the map gives it.
    pub fn cast(&self) -> impl Iterator<Item = (Kind, Option<&str>)> {
        self.actors.iter().map(|actor| (actor.kind, self.terrain.map.tree(actor.kind)))
    }

    pub fn map(&self) -> &Map {
        &self.terrain.map
    }

    /// A person's order to the intruder, and its story.
    fn obey(&mut self, order: &str) -> Result<String, String> {
        let id = self.intruder.ok_or("this map has no intruder")?;
        let (verb, numbers) = order.split_once(' ').unwrap_or((order, ""));
        let (story, quarry) = match (
            verb,
            numbers.split_whitespace().map(str::parse).collect::<Result<Vec<u16>, _>>().as_deref(),
        ) {
            ("walk" | "run", Ok(&[x, y])) => {
                self.terrain.check_way(self.actors[id].at, [x.into(), y.into()])?;
                self.go_to(id, [x.into(), y.into()], verb == "run");
                (format!("{verb}s to {x}, {y}"), None)
            }
            ("attack", Ok(&[target])) => {
                let is_rival = |actor: &&state::Actor| {
                    actor.is_alive() && matches!(actor.kind, Kind::Guard | Kind::Villager)
                };
                (
                    format!(
                        "goes for {}",
                        self.actors
                            .get(usize::from(target))
                            .filter(is_rival)
                            .ok_or("that is no living rival")?
                            .name()
                    ),
                    Some(target.into()),
                )
            }
            ("stop", Ok([])) => {
                self.actors[id].stop();
                ("stops".to_owned(), None)
            }
            _ => {
                return Err(format!(
                    "`{order}` is not an order; write `walk 3 4`, `run 3 4`, `attack 2` or `stop`"
                ));
            }
        };
        self.quarry = quarry;
        Ok(story)
    }
}

impl World for Yard {
    fn to_move(&self) -> Option<usize> {
        self.result().is_none().then_some(0)
    }

    fn outcome(&self) -> Option<Outcome> {
        self.result()
    }

    fn view(&self) -> View {
        View::Yard(Box::new(Scene::of(self)))
    }

    fn play(&mut self, choice: Choice<'_>) -> Result<(), String> {
        let Choice::Written(order) = choice else {
            return Err("only trees and people can play in the yard".to_owned());
        };
        let order = order.trim().to_owned();
        self.made =
            Some(Made { story: self.obey(&order)?, pattern: order.clone(), notation: order });
        Ok(())
    }

    fn take_move(&mut self) -> Option<Made> {
        self.made.take()
    }

    fn moves(&self) -> usize {
        self.steps as usize
    }

    fn hash(&self) -> u64 {
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        (self.steps, self.has_loot, self.camera).hash(&mut hasher);
        self.actors.iter().for_each(|actor| {
            (actor.at.map(f64::to_bits), actor.needs.map(f64::to_bits), actor.health)
                .hash(&mut hasher)
        });
        hasher.finish()
    }

    fn turn(&self) -> u32 {
        self.seconds()
    }
}

/// By name. One with an error stops only the matches that would use it.
struct Maps(BTreeMap<String, Result<Arc<Terrain>, Errors>>);

pub(crate) fn load(data: Data<'_>) -> Result<Arc<dyn Dealer>, Errors> {
    let read = |(name, file): (String, File<'_>)| {
        (
            name.clone(),
            Map::read(&file).map(|map| Arc::new(Terrain::new(&name, map))).map_err(Errors::from),
        )
    };
    Ok(Arc::new(Maps(data.folder("maps").into_iter().map(read).collect())))
}

impl Maps {
    fn named(&self, name: Option<&str>) -> Result<Arc<Terrain>, Error> {
        let name = name.unwrap_or(DEFAULT_MAP);
        Ok(self
            .0
            .get(&data_name(name))
            .ok_or_else(|| Error::unknown("map", name, self.0.keys().map(String::as_str)))?
            .clone()?)
    }
}

impl Dealer for Maps {
    fn deal(&self, _: u64, [map, _]: [Option<&str>; 2], _: bool) -> Result<Box<dyn World>, Error> {
        Ok(Box::new(Yard::new(self.named(map)?)))
    }

    fn refresh(&self, world: &mut dyn World) {
        let yard: &mut Yard = (world as &mut dyn Any).downcast_mut().expect(SAME_WORLD);
        let edited = self
            .named(Some(&yard.terrain.name))
            .ok()
            .filter(|terrain| terrain.map != yard.terrain.map);
        edited.into_iter().for_each(|terrain| yard.repave(terrain));
    }

    fn check_pattern(&self, pattern: &str) -> Result<(), String> {
        let is_order =
            pattern.split_whitespace().next().is_some_and(|verb| api::VERBS.contains(&verb));
        is_order.then_some(()).ok_or_else(|| {
            format!("`{pattern}` is not an order; those begin with {}", api::VERBS.join(", "))
        })
    }

    fn covers(&self, pattern: &str, made: &str) -> bool {
        let mut made = made.split_whitespace();
        pattern.split_whitespace().all(|word| made.next() == Some(word))
    }
}

/// A scenario's yard: a map, with other rows if it gives any. `file` is the scenario's.
pub(crate) fn stage(
    data: Data<'_>,
    map: Option<&str>,
    rows: &[String],
    file: &File<'_>,
) -> Result<Box<dyn World>, Diagnostic> {
    let (name, maps) = (map.unwrap_or(DEFAULT_MAP), data.folder("maps"));
    let known = maps.get(&data_name(name)).ok_or_else(|| {
        file.error(name, Error::unknown("map", name, maps.keys().map(String::as_str)).to_string())
    })?;
    let mut map = Map::read(known)?;
    if !rows.is_empty() {
        map.rows = rows.to_vec();
        map.check(file)?;
    }
    // With no name, no edit to a map's file reaches it.
    Ok(Box::new(Yard::new(Arc::new(Terrain::new(if rows.is_empty() { name } else { "" }, map)))))
}
