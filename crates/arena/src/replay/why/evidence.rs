//! What a node read, asked and scored, and who wrote the values.

use std::collections::BTreeSet;

use super::Why;
use crate::replay::{Input, Note};

/// A list of candidates is cut off after this many, and a node's other evidence after twice as many.
const MOST: usize = 6;

impl<'a> Why<'a> {
    /// A node's notes since it was last entered, which may have been some ticks ago. Each has its
    /// moment and its place there. A `Utility` decides afresh on every tick.
    pub(super) fn run_of(&self, node: usize) -> Vec<(usize, usize, &'a Note)> {
        let version = self.replay.version(self.at);
        let ticks = self.replay.ticks(self.at, self.seat).take_while(|&(at, _)| at > version);
        let mut run = Vec::new();
        for (at, detail) in
            ticks.take(if self.statuses[node].is_some() && self.kind(node) != "Guard" {
                1200
            } else {
                1
            })
        {
            for (place, (_, note)) in
                detail.notes.iter().enumerate().rev().filter(|(_, (noted, _))| *noted == node)
            {
                if *note == Note::Entered {
                    run.reverse();
                    return run;
                }
                run.push((at, place, note));
            }
        }
        run.reverse();
        run
    }

    /// The score that a child of a `Utility` got in this tick, if it was asked for one.
    pub(super) fn utility(&self, node: usize) -> Option<Option<f64>> {
        self.notes.iter().rev().find_map(|(noted, note)| match note {
            Note::Scored(item, score) if *noted == node && item.is_empty() => Some(*score),
            _ => None,
        })
    }

    /// The items that a node scored, the best first.
    pub(super) fn candidates(&self, node: usize) -> Vec<(&'a str, Option<f64>)> {
        let scored = self.run_of(node).into_iter().filter_map(|(.., note)| match note {
            Note::Scored(item, score) if !item.is_empty() => Some((item.as_str(), *score)),
            _ => None,
        });
        let mut scored: Vec<_> = scored.collect();
        scored.sort_by(|a, b| b.1.partial_cmp(&a.1).unwrap_or(std::cmp::Ordering::Equal));
        scored
    }

    /// The arguments, keys and answers that a node went by, the latest of each.
    pub(super) fn inputs(&self, node: usize, with_answers: bool) -> Vec<String> {
        if !self.tells_values {
            return Vec::new();
        }
        let mut run = self.run_of(node);
        if let Some(&(best, _)) = self.candidates(node).first() {
            keep_answers_for(best, &mut run);
        }
        let mut seen = BTreeSet::new();
        let is_latest = |(.., note): &&(usize, usize, &'a Note)| match note {
            Note::Read(name, _) | Note::Asked(name, _) => seen.insert(name),
            _ => false,
        };
        let mut latest: Vec<_> = run.iter().rev().filter(is_latest).collect();
        latest.reverse();
        latest.sort_by_key(|(.., note)| matches!(note, Note::Asked(..)));
        let told = latest.into_iter().take(2 * MOST).filter_map(|&(at, place, note)| match note {
            Note::Read(key, value) => {
                Some(format!("{key} is {value}, {}", self.writer(key, value, at, place)))
            }
            Note::Asked(query, answer) if with_answers => Some(format!("{query} gave {answer}")),
            _ => None,
        });
        let given = Some(self.tree.nodes[node].given.clone()).filter(|given| !given.is_empty());
        given.into_iter().chain(self.events_heard(&run)).chain(told).collect()
    }

    /// The events that a node acted on in the last tick of a run in which it acted on any.
    fn events_heard(&self, run: &[(usize, usize, &Note)]) -> Vec<String> {
        let mut heard = run.iter().rev().filter_map(|&(at, _, note)| match note {
            Note::Heard(name) => Some((at, name)),
            _ => None,
        });
        let Some((at, name)) = heard.next() else { return Vec::new() };
        let others = heard.take_while(|&(earlier, _)| earlier == at).map(|(_, name)| name);
        let names: BTreeSet<_> = others.chain([name]).collect();
        let notes = self.replay.moments[at].detail.iter().flat_map(|detail| &detail.notes);
        let came = notes.filter_map(|(_, note)| match note {
            Note::Event(name, payload) if names.contains(name) => Some(match payload.as_str() {
                "" => format!("the event {name} came"),
                _ => format!("the event {name} came with {payload}"),
            }),
            _ => None,
        });
        came.take(MOST).collect()
    }

    pub(super) fn evidence(&self, node: usize) -> Vec<String> {
        if !self.tells_values {
            return Vec::new();
        }
        let score = |score: Option<f64>| {
            score.map_or("is ruled out".to_owned(), |score| {
                format!("scores {}", rounded(score, None))
            })
        };
        let candidates = self.candidates(node);
        let mut lines: Vec<_> = candidates
            .iter()
            .take(MOST)
            .map(|(item, scored)| format!("{item} {}", score(*scored)))
            .collect();
        lines.extend(
            (candidates.len() > MOST).then(|| format!("and {} more", candidates.len() - MOST)),
        );
        let children = (node + 1..self.tree.nodes.len()).filter(|&child| {
            self.kind(node) == "Utility" && self.tree.nodes[child].parent == Some(node)
        });
        lines.extend(
            children
                .filter_map(|child| {
                    Some(format!("{} {}", self.name(child), score(self.utility(child)?)))
                })
                .take(2 * MOST),
        );
        if self.kind(node) == "State" && self.statuses[node].is_some() {
            lines.extend(self.entry_into(node));
        }
        lines.extend(self.inputs(node, true));
        let mut run = self.run_of(node);
        run.retain(|(.., note)| !matches!(note, Note::Ticked(_)));
        // A drawn length is noted again on each tick, so that any one tick can show it.
        run.dedup_by(|(.., later), (.., earlier)| {
            matches!(later, Note::Timed(_)) && later == earlier
        });
        let deeds = run.into_iter().rev().filter_map(|(.., note)| match note {
            Note::Wrote(key, value) if candidates.is_empty() => {
                Some(format!("set {key} to {value}"))
            }
            Note::Did(command) => Some(format!("did {command}")),
            Note::Refused(command, reason) => Some(format!("{command} was refused: {reason}")),
            Note::Sent(event, false) => Some(format!("sent {event}")),
            Note::Sent(event, true) => Some(format!("sent {event} to its group")),
            Note::Completed(task, result) if result.is_empty() => {
                Some(format!("{task} was completed"))
            }
            Note::Completed(task, result) => Some(format!("{task} was completed with {result}")),
            Note::Failed(task, why) => Some(format!("{task} failed: {why}")),
            Note::Cancelled(task) => Some(format!("cancelled {task}")),
            Note::Timed(length) => Some(format!("drew a length of {}", rounded(*length, None))),
            Note::Reset => Some("its cooldown was reset".to_owned()),
            _ => None,
        });
        lines.extend(deeds.take(MOST).collect::<Vec<_>>().into_iter().rev());
        lines
    }

    /// Who last gave a key the value that was read at a place in a moment. Keys of different trees
    /// can share a name, so the value must agree too.
    fn writer(&self, key: &str, value: &str, read_at: usize, read_place: usize) -> String {
        let mut has_gap = false;
        for (at, moment) in
            self.replay.back_from(read_at).filter(|(_, moment)| moment.seat == Some(self.seat))
        {
            if matches!(&moment.input, Input::Set { key: set, value: given, .. } if set == key && crate::replay::shown::shown(given) == value)
            {
                return format!("set by you {}", self.when(at));
            }
            has_gap |= moment.input == Input::Step
                && moment.detail.is_none()
                && moment.played.as_ref().is_none_or(|played| !played.stalled);
            let notes = moment.detail.as_ref().map_or(&[][..], |detail| &detail.notes);
            let before = if at == read_at { &notes[..read_place] } else { notes };
            let wrote = before.iter().rfind(|(_, note)| match note {
                Note::Wrote(name, written) | Note::GroupWrote(name, written) => {
                    name == key && written == value
                }
                _ => false,
            });
            if let Some((_, Note::GroupWrote(..))) = wrote {
                return format!("written by another of its group {}", self.when(at));
            } else if let Some(writer) =
                wrote.and_then(|&(node, _)| self.replay.tree(at, self.seat)?.nodes.get(node))
            {
                return format!("written by “{}” {}", writer.label, self.when(at));
            }
        }
        if has_gap { "unchanged for as long as the trace goes back" } else { "as it was given" }
            .to_owned()
    }
}

/// Drops the answers that a node got while it scored other items than one.
fn keep_answers_for(item: &str, run: &mut Vec<(usize, usize, &Note)>) {
    let mut is_about_it = true;
    run.reverse();
    run.retain(|(.., note)| {
        if let Note::Scored(scored, _) = note {
            is_about_it = scored == item;
        }
        is_about_it || !matches!(note, Note::Asked(..))
    });
    run.reverse();
}

/// Rounds a score to two decimals, or to as many more as tell it from `other`.
pub(super) fn rounded(score: f64, other: Option<f64>) -> f64 {
    let to = |number: f64, places| format!("{number:.places$}").parse().unwrap_or(number);
    let tells_apart = |&places: &usize| {
        other.is_none_or(|other| other == score || to(other, places) != to(score, places))
    };
    (2..15).find(tells_apart).map_or(score, |places| to(score, places))
}
