//! The results of a whole batch, and how shards of one are put together.

use serde::{Deserialize, Serialize};

use super::{Batch, Forfeit, Meeting, Shard, Tally, Verdict};

/// What a batch has come to so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Results {
    /// The batch that was asked for.
    pub batch: Batch,
    /// A tally for each of the batch's [pairings](Batch::pairings), in their order.
    pub tallies: Vec<Tally>,
    /// How many games were [lost](super::LostGame) by another program. No tally counts them.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub lost: usize,
    release: String,
    /// A hash of the project.
    files: u64,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Results {
    pub(super) fn new(batch: &Batch, files: u64, tallies: Vec<Tally>) -> Self {
        Self {
            batch: batch.clone(),
            tallies,
            lost: 0,
            release: env!("CARGO_PKG_VERSION").to_owned(),
            files,
        }
    }

    /// Counts the games that have been played.
    pub fn games(&self) -> usize {
        self.tallies.iter().fold(0, |sum, tally| sum.saturating_add(tally.games))
    }

    /// Gives the verdict of a sequential test that has come to one.
    pub fn verdict(&self) -> Option<Verdict> {
        self.tallies.first()?.pairs.verdict(self.batch.margin?)
    }

    /// Whether it has ended of its own accord.
    pub fn is_complete(&self) -> bool {
        self.games().saturating_add(self.lost) == self.batch.planned() || self.verdict().is_some()
    }

    /// The first fault of the first pairing that had one.
    pub fn first_forfeit(&self) -> Option<&Forfeit> {
        self.tallies.iter().find_map(|tally| tally.first_forfeit.as_ref())
    }

    fn is_whole(&self) -> bool {
        let names_its_own = |(pairing, tally): (usize, &Tally)| {
            let forfeit = tally.first_forfeit.iter().map(|forfeit| &forfeit.game);
            let ended = tally.wins.iter().try_fold(tally.draws, |sum, &wins| sum.checked_add(wins));
            tally
                .notable
                .values()
                .chain(forfeit)
                .all(|game| game.pairing == pairing && game.half_points <= 2)
                && ended == Some(tally.games)
                && tally.players.len() <= self.batch.entrants.len()
        };
        let entrants = self.batch.entrants.len();
        let pairings = if self.batch.meeting == Meeting::Together {
            1
        } else {
            entrants * entrants.saturating_sub(1) / 2
        };
        self.batch.check().is_ok()
            && self.tallies.len() == pairings
            && self.tallies.iter().enumerate().all(names_its_own)
    }

    /// What sets it apart from a shard of another run.
    fn mismatch(&self, other: &Self) -> Option<&'static str> {
        let ours = &self.batch;
        let theirs = &other.batch;
        let differences = [
            (self.release != other.release, "another release of Tickwright"),
            (ours.part().count != theirs.part().count, "another number of shards"),
            (
                (&ours.entrants, &ours.others) != (&theirs.entrants, &theirs.others),
                "other players or decks",
            ),
            (ours.seed != theirs.seed, "another seed"),
            (ours.games != theirs.games, "another number of games"),
            (
                *ours != Batch { shard: ours.shard, ..theirs.clone() },
                "another world, opening or option",
            ),
            (self.files != other.files, "other trees, scripts or data"),
        ];
        differences.into_iter().find_map(|(differs, what)| differs.then_some(what))
    }

    /// Adds up every shard of a batch, each with the name to call it by. That gives just what one run would have.
    ///
    /// # Errors
    /// Names a shard that is missing, repeated, unfinished, damaged, or from another run.
    pub fn merge(mut shards: Vec<(String, Self)>) -> Result<Self, String> {
        let (first_name, first) = shards.first().ok_or("there is nothing to merge")?;
        for (name, shard) in &shards {
            if !shard.is_whole() {
                return Err(format!("{name} is damaged: its counts do not add up"));
            } else if let Some(what) = first.mismatch(shard) {
                return Err(format!(
                    "{name} is not from the same run as {first_name}: it was played with {what}"
                ));
            } else if shard.games().saturating_add(shard.lost) != shard.batch.planned() {
                return Err(format!(
                    "{name} was stopped after {} of its {} games; play it again",
                    shard.games(),
                    shard.batch.planned()
                ));
            }
        }
        let count = first.batch.part().count;
        shards.sort_by_key(|(_, shard)| shard.batch.part().index);
        if let Some([(first, shard), (second, _)]) =
            shards.array_windows().find(|[a, b]| a.1.batch.shard == b.1.batch.shard)
        {
            return Err(format!("{first} and {second} are both shard {}", shard.batch.part()));
        }
        let is_missing = |index: &usize| {
            shards.binary_search_by_key(index, |(_, shard)| shard.batch.part().index).is_err()
        };
        let missing: Vec<_> = (1..=count)
            .filter(is_missing)
            .take(10)
            .map(|index| Shard { index, count }.to_string())
            .collect();
        if !missing.is_empty() {
            return Err(format!(
                "there are {} of the {count} shards; missing: {}",
                shards.len(),
                missing.join(", ")
            ));
        }
        let mut merged = shards.swap_remove(0).1;
        for (_, shard) in shards {
            merged.lost = merged.lost.saturating_add(shard.lost);
            for (sum, more) in merged.tallies.iter_mut().zip(shard.tallies) {
                sum.merge(more);
            }
        }
        merged.batch.shard = None;
        Ok(merged)
    }
}
