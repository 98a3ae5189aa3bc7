//! Tickwright's built-in worlds.
//!
//! They use only the public API of `tickwright-world`, so whatever they do, your own game can do too. [`classic`] has the
//! shortest examples of turn-based worlds, [`markets`] has hidden cards and data files, and [`yard`] runs in real time.
//!
//! Each world says what it can do in its spec. To play one, use `tickwright-arena`.
//!
//! ```
//! let worlds = tickwright_games::all();
//! let real_time = worlds.iter().map(|world| world.spec()).filter(|spec| spec.is_real_time());
//! let names: Vec<_> = real_time.map(|spec| spec.name.as_str()).collect();
//! assert_eq!(names, ["yard"]);
//! ```

pub mod classic;
pub mod markets;
mod params;
pub mod yard;

use tickwright_world::World;

/// Gives every built-in world, the default first.
pub fn all() -> Vec<World> {
    vec![
        markets::world(),
        classic::oware(),
        classic::tictactoe(),
        classic::nim(),
        classic::pig(),
        yard::world(),
    ]
}
