//! The lines of the log that each moment comes to.

use std::collections::BTreeMap;

use tickwright_arena::replay::{Input, Note, Replay};
use tickwright_runtime::LogKind;

use super::names::Names;
use crate::editor::worker::{Ending, LogEntry, Tone};

pub fn entry(replay: &Replay, moment: usize, tone: Tone, text: String) -> LogEntry {
    let turn = replay.moments()[moment].turn;
    let seat = replay.moments()[moment].seat;
    LogEntry {
        moment,
        step: 0,
        turn,
        tone,
        seat,
        agent: replay.watched_name(moment).map(str::to_owned).filter(|_| seat == Some(0)),
        text,
        node: None,
        win_chance: replay.moments()[moment].win_chance,
    }
}

pub fn the_move(replay: &Replay, moment: usize) -> Option<LogEntry> {
    Some(entry(replay, moment, Tone::Move, replay.moments()[moment].played.as_ref()?.story.clone()))
}

/// Gives a line for each winner, or one for a game that nobody won.
fn ending(replay: &Replay, at: usize) -> Vec<LogEntry> {
    let moment = &replay.moments()[at];
    let Some(outcome) = moment.outcome().filter(|_| moment.played.is_some()) else {
        return Vec::new();
    };
    let line = |seat, text: &str| LogEntry {
        seat,
        agent: None,
        ..entry(replay, at, Tone::Note, text.to_owned())
    };
    match Ending::of(outcome, replay.setup().seats()) {
        Ending::Draw => vec![line(None, "The game is a draw")],
        Ending::WonBy(seats) if seats.is_empty() => vec![line(None, "The game is lost")],
        Ending::WonBy(seats) => seats.into_iter().map(|seat| line(Some(seat), "wins")).collect(),
    }
}

pub fn moves_after(replay: &Replay, fork: usize) -> Vec<LogEntry> {
    (fork + 1..=replay.end())
        .flat_map(|at| the_move(replay, at).into_iter().chain(ending(replay, at)))
        .collect()
}

/// Gives a line for each name among the events that a tick was sent, with the payload of the last.
fn events(replay: &Replay, at: usize) -> Vec<LogEntry> {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for (_, note) in replay.moments()[at].detail.iter().flat_map(|detail| &detail.notes) {
        if let Note::Event(name, payload) = note {
            by_name.entry(name).or_default().push(payload.as_str());
        }
    }
    let line = |(name, payloads): (&String, Vec<&str>)| {
        let times =
            if payloads.len() > 1 { format!(" ×{}", payloads.len()) } else { String::new() };
        let payload = payloads.last().copied().unwrap_or_default();
        entry(
            replay,
            at,
            Tone::Event,
            format!("event {name}{times} {payload}").trim_end().to_owned(),
        )
    };
    by_name.into_iter().map(line).collect()
}

pub fn entries(replay: &Replay, at: usize, names: &mut Names) -> Vec<LogEntry> {
    let moment = &replay.moments()[at];
    let lines = moment.detail.iter().flat_map(|detail| &detail.log).map(|line| {
        let tone = match line.kind {
            LogKind::Fault => Tone::Error,
            LogKind::Refusal => Tone::Warning,
            _ => Tone::Print,
        };
        let node =
            line.node.as_ref().and_then(|(file, position)| names.of(replay, at, file, *position));
        let entry = entry(replay, at, tone, line.text.clone());
        let agent = line.agent.as_deref().map(str::to_owned).or(entry.agent.clone());
        LogEntry { seat: Some(line.seat), agent, node, ..entry }
    });
    let mut entries = events(replay, at);
    entries.extend(lines);
    let chart = moment.seat.and_then(|seat| replay.tree(at, seat));
    entries.extend(match &moment.input {
        Input::Set { key, value, .. } => {
            Some(entry(replay, at, Tone::Intervention, format!("{key} is set to {value}")))
        }
        Input::Emit { event, .. } => {
            Some(entry(replay, at, Tone::Intervention, format!("the event {event} is sent")))
        }
        Input::Answer { name, value } => {
            Some(entry(replay, at, Tone::Intervention, format!("{name} now gives {value}")))
        }
        Input::Force { tree, position, succeeds, .. } => {
            let label = chart
                .and_then(|chart| Some(&*chart.nodes[chart.find(tree, *position).next()?].label))
                .unwrap_or_default();
            let fate = succeeds.map_or("no longer forced", |succeeds| {
                if succeeds { "forced to succeed" } else { "forced to fail" }
            });
            Some(entry(replay, at, Tone::Intervention, format!("“{label}” is {fate}")))
        }
        _ if moment.played.as_ref().is_some_and(|played| played.stalled) => Some(entry(
            replay,
            at,
            Tone::Warning,
            "the tree has stalled, so a move is made for it".to_owned(),
        )),
        _ => None,
    });
    let root = moment
        .seat
        .and_then(|seat| names.of_charted(replay, at, seat, 0).filter(|_| moment.played.is_some()));
    entries.extend(
        the_move(replay, at)
            .map(|entry| LogEntry { node: root, ..entry })
            .into_iter()
            .chain(ending(replay, at)),
    );
    entries
}
