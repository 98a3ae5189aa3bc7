//! Finds the people that a player's think times are compared with.

use std::path::Path;

use anyhow::{Result, anyhow};
use tickwright_arena::PlayerSpec;
use tickwright_arena::tells::{People, TimedMove};

use super::records;
use crate::disk::replays;

/// Where a project keeps its team's own games, in a folder for each person.
pub const FOLDER: &str = "people";

/// Reads a table of records, or a folder of replays.
pub fn at(path: &Path, world: &str) -> Result<People> {
    let is_of_replays = path.is_dir() || replays::is_replay(path);
    let games = if is_of_replays { in_replays(path, world)? } else { records::times(path)? };
    People::of_games(&games).map_err(|why| anyhow!("cannot use {}: {why}", path.display()))
}

/// Gives the people of a project's own games of a world, once there are enough of those.
pub fn of_project(project: &Path, world: &str) -> Result<Option<People>> {
    let folder = project.join(FOLDER);
    if replays::find(std::slice::from_ref(&folder)).is_err() {
        return Ok(None);
    }
    Ok(People::of_games(&in_replays(&folder, world)?).ok())
}

fn in_replays(path: &Path, world: &str) -> Result<Vec<Vec<TimedMove>>> {
    let mut games = Vec::new();
    for file in replays::find(&[path.to_owned()])? {
        let replay = replays::read(&file)?;
        for (seat, player) in replay.setup().all_players().enumerate() {
            if *player == PlayerSpec::Human && replay.setup().world == world {
                games.push(TimedMove::all_of(replay.moves().map(|(_, played)| played), seat));
            }
        }
    }
    Ok(games)
}
