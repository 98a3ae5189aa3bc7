//! The yard: a top-down map on which many agents act at once, at a fixed time step. It is set out in docs/yard.md.
//!
//! The first seat is the guards, and the second is the intruder, whom a person can steer. Villagers and the director are
//! on no side.
//!
//! ```
//! use tickwright_games::yard;
//!
//! let world = yard::world();
//! assert_eq!(world.spec().name, yard::NAME);
//! assert!(world.spec().is_real_time());
//! ```

mod api;
mod events;
mod jobs;
mod map;
mod maps;
mod orders;
mod scene;
mod state;
mod terrain;
#[cfg(test)]
mod tests;
mod ways;

pub use map::{Kind, TILES};
pub use scene::{Figure, Ground, Scene};
pub use state::{SIGHT, SIGHT_COSINE};
use tickwright_world::data::quoted;
use tickwright_world::{OptionSpec, RealTimeWorld, Seats, TICK, World, WorldSpec};

/// The yard's name as a world.
pub const NAME: &str = "yard";
/// Where a project keeps its maps.
pub const FOLDER: &str = "data/maps/";
/// The map that is played unless another is named.
pub const DEFAULT_MAP: &str = "village";

/// The director's shots, each with how many tiles it spans.
const SHOTS: [(&str, f32); 3] = [("close", 7.0), ("medium", 13.0), ("wide", 22.0)];

const HOW_TO_PLAY: &[&str] = &[
    "The intruder must fetch the loot, and get back to where it began. The guards must kill it first.",
    "Click the ground to walk there, or right-click to run. Running can be heard. Right-click a guard to attack it.",
    "Guards and villagers see ahead of them, but not through walls or hedges. Mud is slow.",
    "Click any agent to watch its tree.",
];

/// Makes the world of the yard.
pub fn world() -> World {
    let spec = WorldSpec::new(NAME, "The yard")
        .seats(Seats::roles(&["guards", "intruder"]))
        .option(OptionSpec::file("map", "A file under data/maps/.", "maps", DEFAULT_MAP))
        .option(OptionSpec::one_of(
            "paths",
            "What agents find their way on.",
            &terrain::Paths::NAMES,
        ))
        .option(OptionSpec::one_of(
            "pace",
            "Whether a crowd thinks and finds its way at once, or within a budget for each step.",
            &["at_once", "spread"],
        ))
        .usual_tree("yard/guard")
        .how_to_play(HOW_TO_PLAY);
    let world = RealTimeWorld::with_files(spec, TICK, |data| Ok(maps::Maps::read(data)));
    events::declare(jobs::declare(world.calls(api::declare)))
        .orders(&[1], |yard, _, order| orders::obey(yard, order))
        .scene(Scene::of)
        .scenario_state_as("rows", |yard| {
            let rows =
                yard.terrain.map.rows.iter().map(|row| format!("        {},\n", quoted(row)));
            format!("[\n{}    ]", rows.collect::<String>())
        })
        .build()
}
