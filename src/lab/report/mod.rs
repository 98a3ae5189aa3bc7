//! The report of a batch, which the commands and the Lab workspace share.

mod json;
mod reach;
mod tables;
pub mod words;

use std::path::Path;

use anyhow::Result;
pub use json::read_shard;
pub use reach::Reach;
pub use tables::{Cell, Table};
use tickwright_arena::Error;
use tickwright_arena::lab::{self, Batch, Change, Difference, GameResult, Lab, Results};

use crate::disk::save::Drafts;

/// The difference in Elo that a comparison looks for, unless it is told another.
pub const MARGIN: f64 = 20.0;

#[derive(Clone, Debug)]
pub struct Report {
    pub results: Results,
    /// The result of each game. It is empty unless they were kept.
    pub games: Vec<GameResult>,
    /// Only a comparison has changes and differences.
    pub changes: Vec<Change>,
    pub differences: Vec<Difference>,
}

impl Report {
    pub fn of(results: Results) -> Self {
        Self { results, games: Vec::new(), changes: Vec::new(), differences: Vec::new() }
    }

    /// Looks into what set the two sides of a comparison apart, even if it was stopped.
    pub fn explain(&mut self, lab: &Lab) -> Result<(), Error> {
        if self.results.batch.margin.is_some() {
            lab.brake.release();
            self.changes = changes(lab, &self.results.batch);
            self.differences = lab.differences(&self.results)?;
        }
        Ok(())
    }

    /// Writes `results.json` and a CSV file for each table, all or none, and gives their names.
    pub fn export(&self, folder: &Path) -> Result<Vec<String>> {
        let main = folder.join("results.json");
        json::FORMAT.check_replaceable(&main)?;
        let mut drafts = Drafts::default();
        drafts.add(&main, &format!("{:#}\n", self.json()))?;
        let mut written = vec!["results.json".to_owned()];
        for table in self.tables() {
            let name = format!("{}.csv", table.name);
            let file = folder.join(&name);
            // An empty one is written only over that of an earlier run.
            if !table.rows.is_empty() || (file.exists() && table.check_replaceable(&file).is_ok()) {
                table.draft_csv(&file, &mut drafts)?;
                written.push(name);
            }
        }
        drafts.commit()?;
        Ok(written)
    }
}

/// Lists what changed from B's files to A's.
pub fn changes(lab: &Lab, batch: &Batch) -> Vec<Change> {
    let arenas = [&lab.arena, lab.old.as_ref().unwrap_or(&lab.arena)];
    let trees = [0, 1].map(|side| arenas[side].tree_of(&batch.entrants.get(side)?.player));
    lab::changes(arenas, trees.each_ref().map(Option::as_deref))
}
