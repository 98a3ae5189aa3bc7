//! The yard as plain data, for drawing. These types are part of the replay format.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::state::Yard;
use super::terrain::cell;
use super::{Kind, SHOTS};

/// A search that looks at more tiles than this is shown only in part.
const MOST_EXPLORED: usize = 2000;

/// The yard at one moment. Places are in tiles, with a tile's centre at whole numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scene {
    /// A replay holds it only where the files were loaded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ground: Option<Arc<Ground>>,
    /// Every agent.
    pub actors: Vec<Figure>,
    /// The place among those of the one whose tree is recorded.
    pub watched: usize,
    /// The nodes, row by row, that its latest search for a path looked at.
    pub explored: Vec<u32>,
    /// Where each sound of this step was made, and how far it carried.
    pub sounds: Vec<([f32; 2], f32)>,
    /// The camera's subject, its shot, and how many tiles that spans.
    pub camera: Option<(usize, String, f32)>,
    /// Whether the intruder has the loot.
    pub has_loot: bool,
}

/// The map that a scene takes place on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ground {
    /// The name of the map's file.
    pub name: String,
    /// A character for each tile.
    pub rows: Vec<String>,
    /// The tile and the name of each kind of object.
    pub objects: Vec<(char, String)>,
}

/// An agent as it appears in a scene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Figure {
    /// The agent's name, such as "Guard 2".
    pub name: String,
    /// The sort of agent that it is.
    pub kind: Kind,
    /// The agent's place, in tiles.
    pub at: [f32; 2],
    /// The direction in which it looks.
    pub facing: [f32; 2],
    /// It is dead at 0.
    pub health: i32,
    /// Its hunger, tiredness and loneliness, in per cent.
    pub needs: [u8; 3],
    /// What the agent is doing, in a word.
    pub doing: String,
    /// Whether it sees the intruder.
    pub is_alerted: bool,
    /// The tiles that it has yet to walk through, in order. Off the grid, these are only those where its path bends.
    pub path: Vec<[u16; 2]>,
}

impl Scene {
    pub(super) fn of(yard: &Yard) -> Self {
        let rounded = |point: [f64; 2]| point.map(|along| ((along * 100.0).round() / 100.0) as f32);
        let map = &yard.terrain.map;
        let actors = yard.actors.iter().enumerate().map(|(id, actor)| Figure {
            name: actor.name(),
            kind: actor.kind,
            at: rounded(actor.at),
            facing: rounded(actor.facing),
            health: actor.health.max(0),
            needs: actor.needs.map(|need| (100.0 * need) as u8),
            doing: yard.doing(id).to_owned(),
            is_alerted: actor.sighting.is_some(),
            path: actor
                .path
                .iter()
                .rev()
                .map(|&point| cell(point).map(|along| along as u16))
                .collect(),
        });
        let objects = map.objects().into_iter().map(|(tile, object)| (tile, object.name.clone()));
        let watched = yard.watched.unwrap_or(0);
        let is_under_way = yard.actors.get(watched).is_some_and(|actor| !actor.path.is_empty());
        Self {
            ground: Some(Arc::new(Ground {
                name: yard.terrain.name.clone(),
                rows: map.rows.clone(),
                objects: objects.collect(),
            })),
            actors: actors.collect(),
            watched,
            explored: yard
                .explored
                .iter()
                .take(if is_under_way { MOST_EXPLORED } else { 0 })
                .map(|&node| node as u32)
                .collect(),
            sounds: yard.heard.iter().map(|&(at, carry)| (rounded(at), carry as f32)).collect(),
            camera: yard
                .camera
                .map(|(subject, shot)| (subject, SHOTS[shot].0.to_owned(), SHOTS[shot].1)),
            has_loot: yard.has_loot,
        }
    }
}
