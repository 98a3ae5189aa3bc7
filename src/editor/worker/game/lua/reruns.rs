//! Runs a moment again: in a copy of our own match, or from the record of a game that is not ours.

use tickwright_arena::replay::{Replay, Rerun};
use tickwright_runtime::probe::{self, Report, Wanted};
use tickwright_runtime::rerun::{Again, Obstacle};
use tickwright_runtime::{Recording, Sources};

use super::super::{Line, LiveMatch};

/// An agent's ticks on record.
pub struct Record {
    pub recording: Recording,
    pub agent: u64,
    /// The first and the last of the timeline's ticks that it holds. It may number them otherwise itself.
    pub ticks: [u64; 2],
}

impl Record {
    pub fn again_from(&self, tick: u64) -> Result<Again<'_>, String> {
        let own_last = self.recording.last_tick(self.agent).unwrap_or(0);
        let own = self.ticks[1].checked_sub(tick).and_then(|later| own_last.checked_sub(later));
        let again = own
            .ok_or(Obstacle::NotOnRecord)
            .and_then(|own| probe::preparing(|| self.recording.again_from(self.agent, own)));
        again.map_err(|why| why.to_string())
    }
}

/// Keeps the last rerun, so that looking at a later moment need not play the match again from its deal.
#[derive(Default)]
pub(super) struct RerunCache(Option<Rerun>);

impl RerunCache {
    /// Gives a rerun that is at a moment. It plays the cached one on if it can, and otherwise begins again from the deal.
    pub fn played_to(&mut self, replay: &Replay, moment: usize) -> Result<&mut Rerun, String> {
        let known = self.0.take().filter(|rerun| rerun.at() <= moment);
        let played = probe::preparing(|| {
            let mut rerun = known.map_or_else(|| Rerun::new(replay), Ok)?;
            rerun.play_to(replay, moment).map(|()| rerun)
        });
        Ok(self.0.insert(
            played.map_err(|mismatch| format!("this match cannot be run again: {mismatch}"))?,
        ))
    }
}

impl LiveMatch<'_> {
    /// Gives the record that holds the tick at a moment, and that tick's number.
    pub(super) fn record_of(&self, moment: usize) -> Result<(&Record, u64), String> {
        let Line::Fed { feed, .. } = &self.line else {
            return Err("this match has no record".to_owned());
        };
        let place = feed.places().get(moment).copied().flatten();
        let place = place.ok_or("no tick is on record here")?;
        let record = self.lua.records.iter().rfind(|record| record.ticks[0] <= place.tick);
        Ok((record.ok_or(Obstacle::NotOnRecord.to_string())?, place.tick))
    }

    /// Also gives the files that the moment ran on. The moment after the last is what the match would try next.
    pub(super) fn watch(
        &mut self,
        moment: usize,
        wanted: Wanted,
    ) -> Result<(Report, Sources), String> {
        if self.fed().is_some() {
            let (record, tick) = self.record_of(moment)?;
            let mut again = record.again_from(tick)?;
            let (ticked, report) = probe::watching(wanted, || again.tick());
            return ticked.map(|_| (report, again.sources())).map_err(|why| why.to_string());
        }
        let replay = self.line.replay();
        // An expression may change whatever it can reach, so its copy is not used again.
        let is_spoiled = wanted.expressions.is_some() || moment > replay.end();
        let mut copy = std::mem::take(&mut self.lua.stepped);
        if let Some(before) = moment.checked_sub(1) {
            copy.played_to(replay, before)?;
        } else {
            copy = RerunCache::default();
        }
        let (played, report) = probe::watching(wanted, || {
            let recorder = &mut copy.played_to(replay, moment.min(replay.end()))?.recorder;
            if moment > replay.end() {
                match &self.lua.refused_move {
                    Some((seat, notation)) => {
                        recorder.submit(*seat, notation).ok();
                    }
                    None => {
                        recorder.step();
                    }
                }
                recorder.game().legal_moves();
            }
            Ok::<(), String>(())
        });
        if !is_spoiled {
            played?;
            self.lua.stepped = copy;
        }
        Ok((report, replay.sources(moment.min(replay.end()))))
    }
}
