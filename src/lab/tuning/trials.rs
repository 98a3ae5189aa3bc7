//! Plays a player with other numbers, a block of games at a time, and remembers every block.
//!
//! A run follows from its plan and its blocks' results. So it is resumed by running it again from the start,
//! which costs no games until it comes to where it stopped.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tickwright_arena::lab::{Batch, Lab};
use tickwright_runtime::Sources;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::numbers::{Number, with_values};
use super::{Goal, Plan};
use crate::disk::stored::Format;

const FORMAT: Format = Format { field: "tickwright_tuning", version: 1, holds: "a tuning run" };

/// For each deal, played both ways: the player's share of the points, and its Lua score.
pub type Deals = Vec<[f64; 2]>;

#[derive(Default, Serialize, Deserialize)]
struct Played {
    /// A hash of the files, and of all in the plan that decides a block's games.
    fingerprint: String,
    /// The deals of each block, keyed by the block's number and the values that were tried.
    blocks: BTreeMap<String, Deals>,
}

pub struct Trials<'a> {
    plan: &'a Plan,
    numbers: &'a [Number],
    lab: &'a Lab,
    played: Played,
    file: Option<PathBuf>,
    /// How many blocks came from the file.
    pub resumed: usize,
}

impl<'a> Trials<'a> {
    pub fn new(
        plan: &'a Plan,
        numbers: &'a [Number],
        lab: &'a Lab,
        file: Option<&Path>,
    ) -> Result<Self> {
        let score = if let Goal::Score(lua) = &plan.goal { lua.as_str() } else { "" };
        let decides = serde_json::to_vec(&(
            env!("CARGO_PKG_VERSION"),
            lab.fingerprint(),
            &plan.setup,
            plan.seat,
            &plan.opponents,
            plan.games,
            score,
        ))?;
        let fingerprint = format!("{:016x}", xxh3_64(&decides));
        file.map(|file| FORMAT.check_replaceable(file)).transpose()?;
        let earlier = file
            .filter(|file| file.is_file())
            .and_then(|file| FORMAT.read::<Played>(file).ok())
            .filter(|played| played.fingerprint == fingerprint);
        let played = earlier.unwrap_or(Played { fingerprint, blocks: BTreeMap::new() });
        Ok(Self {
            plan,
            numbers,
            lab,
            resumed: played.blocks.len(),
            played,
            file: file.map(Path::to_owned),
        })
    }

    /// Every candidate meets the same deals in a block, and no two blocks share any. `None` if it was stopped.
    pub fn play(&mut self, values: &[f64], block: usize) -> Result<Option<Deals>> {
        let name = format!("{block} {values:?}");
        if let Some(known) = self.played.blocks.get(&name).filter(|known| !known.is_empty()) {
            return Ok(Some(known.clone()));
        }
        let plan = self.plan;
        let original = self.lab.arena.sources();
        let mut sources: Sources = original.clone();
        for (path, text) in with_values(original, self.numbers, values)? {
            sources.insert(&path, text);
        }
        let mut lab = self.lab.clone();
        lab.arena = self.lab.arena.with_sources(&sources);
        // An opponent that shares a file with the player keeps the numbers that it had.
        lab.old = Some(self.lab.arena.clone());
        let shares = plan.opponents.len().max(1);
        let games = plan.block() / shares;
        let mut deals = Deals::new();
        for place in 0..shares {
            let mut batch = Batch::new(plan.setup.clone(), games);
            let block_and_place = [block as u64, place as u64].map(u64::to_le_bytes);
            batch.seed = xxh3_64_with_seed(block_and_place.as_flattened(), plan.setup.seed);
            for (_, other) in
                batch.entrants.iter_mut().enumerate().filter(|&(seat, _)| seat != plan.seat)
            {
                other.is_old = true;
                if let Some(opponent) = plan.opponents.get(place) {
                    other.player = opponent.clone();
                }
            }
            let expression =
                if let Goal::Score(lua) = &plan.goal { Some(lua.as_str()) } else { None };
            let scores = lab.scores_of(&batch, plan.seat, expression)?;
            if scores.len() < games {
                return Ok(None);
            }
            deals.extend(
                scores
                    .as_chunks()
                    .0
                    .iter()
                    .map(|[first, second]| [0, 1].map(|part| first[part].midpoint(second[part]))),
            );
        }
        self.played.blocks.insert(name, deals.clone());
        if let Some(file) = &self.file {
            FORMAT.write(file, &self.played)?;
        }
        Ok(Some(deals))
    }
}
