//! Worlds that are written in Lua. docs/lua-worlds.md says how to write one.
//!
//! A [`Script`] is one version of a world's files. Each match loads it into a VM of its own, which is a
//! `Rulebook`, and keeps its state there as a Lua table. The rest of Tickwright sees an ordinary
//! [`TurnBased`](crate::TurnBased) or [`RealTime`](crate::RealTime) world.

mod calls;
mod check;
mod declaration;
mod draw;
mod lock;
mod outcome;
mod paths;
mod real_time;
mod rulebook;
mod settings;
mod turns;

use std::sync::Arc;

use tickwright_runtime::{FileKind, Limits, Sources};

use crate::World;
pub use crate::script::{FOLDER, Script};

/// The LuaLS definitions for writing a world.
pub const DEFINITIONS: &str = include_str!("definitions.lua");

/// Gives the name of the world whose `world.lua` is at a path.
pub fn world_at(path: &str) -> Option<&str> {
    let (name, file) = path.strip_prefix(FOLDER)?.split_once('/')?;
    (file.eq_ignore_ascii_case("world.lua") && FileKind::of(path).is_some()).then_some(name)
}

/// Loads a project's worlds. Any of `known` whose files have not changed is used again.
///
/// A world with a mistake is listed too, and gives that mistake when it is asked for a game.
pub fn worlds_in(sources: &Sources, limits: Limits, known: &[World]) -> Vec<World> {
    let entries =
        sources.files(FileKind::World).filter_map(|(path, _)| Some((world_at(path)?, path)));
    let load = |(name, entry)| {
        let script = Script::new(name, entry, sources, limits);
        let same = known.iter().find(|world| world.script().is_some_and(|other| *other == script));
        same.cloned().unwrap_or_else(|| build(Arc::new(script)))
    };
    entries.map(load).collect()
}

fn build(script: Arc<Script>) -> World {
    let world = match rulebook::Rulebook::open(&script) {
        Ok(book) if book.declared.real_time().is_some() => real_time::world(&book),
        Ok(book) => turns::world(&book),
        Err(errors) => {
            turns::broken_world(&script.name, script.errors.get_or_init(|| errors).clone())
        }
    };
    world.with_script(script)
}
