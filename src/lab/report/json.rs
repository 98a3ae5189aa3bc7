//! A report as JSON. That of a shard also holds all that is needed to merge it.

use serde_json::{Value as Json, json};
use tickwright_arena::lab::{Batch, Meeting, Results, Tally};

use super::{Report, words};
use crate::disk::stored::Format;

/// Version 2 has entrants that meet otherwise than in pairs, options, and newer players.
pub(super) const FORMAT: Format =
    Format { field: "tickwright_results", version: 2, holds: "Tickwright's results" };

impl Report {
    pub fn json(&self) -> Json {
        let results = &self.results;
        let batch = &self.results.batch;
        let format = FORMAT.oldest(batch.fits_first_formats());
        let mut report = json!({
            format.field: format.version, "world": batch.world, "seed": batch.seed, "games": results.games(),
            "complete": results.is_complete(), "conclusion": words::conclusion(results),
        });
        let pairings = batch.pairings().into_iter().zip(&results.tallies);
        let mut pairings: Vec<_> =
            pairings.map(|(pairing, tally)| of_pairing(batch, pairing, tally)).collect();
        if let [only] = &mut pairings[..] {
            for (name, value) in only.as_object().into_iter().flatten() {
                report[name] = value.clone();
            }
        }
        if let Some(margin) = batch.margin {
            let [better, worse] = results.tallies[0].pairs.evidence(margin);
            report["verdict"] = json!(results.verdict());
            report["llr"] = json!({ "better": better, "worse": worse });
            report["changes"] = json!(self.changes);
            report["differences"] = json!(self.differences);
        }
        report["pairings"] = pairings.into();
        for table in [self.ratings(), self.nodes(), self.cards()] {
            report[table.name] = table.to_json();
        }
        if results.lost > 0 {
            report["lost"] = results.lost.into();
        }
        if batch.shard.is_some() {
            report["shard"] = json!(results);
        }
        report
    }
}

fn of_pairing(batch: &Batch, pairing: [usize; 2], tally: &Tally) -> Json {
    let entrants = if batch.meeting == Meeting::Together {
        (0..batch.entrants.len()).collect()
    } else {
        pairing.to_vec()
    };
    let players: Vec<_> = entrants.into_iter().map(|entrant| batch.name(entrant)).collect();
    let rating = tally.pairs.rating();
    let [fewest, median, most] = tally.turns();
    let forfeit = tally
        .first_forfeit
        .as_ref()
        .map(|forfeit| json!({ "game": forfeit.game.number, "fault": forfeit.fault.to_string() }));
    let mut json = json!({
        "players": players, "games": tally.games, "wins": tally.wins, "draws": tally.draws,
        "first_seat_wins": tally.first_seat_wins, "faults": tally.faults, "stalls": tally.stalls,
        "hash": format!("{:016x}", tally.hash), "score": tally.score(), "score_interval": rating.score_interval,
        "pairs": tally.pairs, "elo": rating.elo, "elo_interval": rating.interval, "distinct_games": tally.distinct().0,
        "turns": { "fewest": fewest, "median": median, "most": most }, "moves": tally.moves, "first_fault": forfeit,
        "notable": tally.notable.iter().map(|(kind, game)| (kind, game.number)).collect::<std::collections::BTreeMap<_, _>>(),
    });
    if batch.meeting != Meeting::InPairs {
        json["wins"] = tally.players.iter().map(|sums| sums.wins).collect();
        json["mean_scores"] = tally.players.iter().map(|sums| sums.mean_score()).collect();
        json["against"] = batch.others.iter().map(|other| other.given.as_str()).collect();
        json["roles"] = json!(batch.roles);
    }
    json
}

pub fn read_shard(bytes: &[u8]) -> Result<Results, String> {
    match FORMAT.parse(bytes)?["shard"].take() {
        Json::Null => Err("it is of a whole run, and not of one with --shard".to_owned()),
        shard => serde_json::from_value(shard).map_err(|error| format!("it is damaged: {error}")),
    }
}
