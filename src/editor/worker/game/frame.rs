//! Works out all that the editor shows of the moment being looked at.

use tickwright_arena::PlayerSpec;
use tickwright_arena::replay::{NodeProfile, Note, Remark, Replay, Why};
use tickwright_runtime::{Diagnostic, Drawing, Status};

use super::{Line, LiveMatch, log};
use crate::editor::model::NodeRef;
use crate::editor::worker::{
    Attention, ByNode, Ending, Event, Frame, LegalMove, Light, LiveKey, LogEntry, Problem, Reason,
    Reasons, Tone,
};

/// A node stays lit for this many ticks.
const LIT_TICKS: usize = 3;

impl LiveMatch<'_> {
    /// First sends the log of any moments that are new.
    pub fn frame(&mut self, attention: &Attention) -> Frame {
        let at = self.at();
        let end = self.replay().end();
        let steps_by = |replay: &Replay, end: usize| {
            replay.moments()[..end].iter().filter(|moment| moment.input.is_step()).count()
        };
        let mut steps = steps_by(self.replay(), self.told);
        let mut news = Vec::new();
        for moment in self.told..=end {
            steps += usize::from(self.replay().moments()[moment].input.is_step());
            news.extend(
                log::entries(self.line.replay(), moment, &mut self.names)
                    .into_iter()
                    .map(|entry| LogEntry { step: steps, ..entry }),
            );
        }
        self.told = end + 1;
        if !news.is_empty() {
            (self.emit)(Event::Logged(news));
        }
        let lights = self.lights();
        let why = self.reasons(attention.node.as_ref());
        let forced = self.forced();
        let profile = if attention.wants_profile { self.profile() } else { ByNode::new() };

        let replay = self.line.replay();
        // Part of the way through a tick, its move may be yet to come.
        let mover = replay.moments()[at].detail.as_ref().and_then(|detail| detail.mover());
        let shown = at.saturating_sub(usize::from(
            self.cursor
                .and_then(|cursor| cursor.note)
                .zip(mover)
                .is_some_and(|(note, mover)| note < mover),
        ));
        let moment = &replay.moments()[shown];
        let fault = moment.fault.as_deref().map(|(_, fault)| Problem {
            diagnostic: fault.diagnostic.clone(),
            node: self.names.of(replay, at, &fault.node.file, fault.node.position),
        });
        let fault =
            fault.or_else(|| self.mistake().map(|diagnostic| Problem { diagnostic, node: None }));
        let difference = self.old.as_ref().and_then(|old| {
            replay
                .first_difference(&old.replay)
                .and_then(|(ours, theirs)| Some((ours, log::the_move(&old.replay, theirs)?)))
        });
        let setup = replay.setup();
        let is_person = |&seat: &usize| *setup.player(seat) == PlayerSpec::Human;
        let person_to_move = moment.to_move.filter(is_person);
        let viewer = person_to_move.or((0..setup.seats()).find(is_person));
        let hides_something =
            viewer.is_some() && replay.spec().is_some_and(|spec| spec.hides_information);
        Frame {
            view: replay.whole_view(shown),
            picture: replay.picture(shown, viewer),
            open_picture: if hides_something { replay.picture(shown, None) } else { None },
            legal: if person_to_move.is_some() { self.legal_moves() } else { Vec::new() },
            actor: replay.watched_name(shown).map(str::to_owned),
            actor_id: replay.tree(shown, 0).and_then(|tree| Some(tree.actor.as_ref()?.0)),
            to_move: moment.to_move,
            ending: moment.outcome().map(|outcome| Ending::of(outcome, setup.seats())),
            moves: replay.moves().take_while(|&(made, _)| made <= shown).count(),
            step: steps_by(replay, at + 1),
            past: self.cursor.map(|_| replay.sources(at)),
            remark: self.remark.clone(),
            searched: self.searched(),
            watched: self.watched,
            drawings: self.drawings(),
            blackboard: self.blackboard(),
            at,
            steps,
            fault,
            difference,
            lights,
            forced,
            profile,
            why,
            on_record: None,
        }
    }

    /// Gives the mistake of the rules that the match is waiting on, at the present.
    fn mistake(&self) -> Option<Diagnostic> {
        let (Line::Live(recorder), None) = (&self.line, self.cursor) else { return None };
        recorder.game().mistake()
    }

    /// Nobody can move in the past.
    fn legal_moves(&self) -> Vec<LegalMove> {
        let (Line::Live(recorder), None) = (&self.line, self.cursor) else { return Vec::new() };
        if recorder.game().mistake().is_some() {
            return Vec::new();
        }
        let in_words = |notation: String| LegalMove {
            words: recorder.game().describe(&notation).unwrap_or_default(),
            notation,
        };
        recorder.game().legal_moves().into_iter().map(in_words).collect()
    }

    /// The notes of the tick at a moment that have happened by the cursor.
    fn so_far<'n>(&self, moment: usize, notes: &'n [(usize, Note)]) -> &'n [(usize, Note)] {
        let last =
            self.cursor.filter(|cursor| cursor.moment == moment).and_then(|cursor| cursor.note);
        last.and_then(|last| notes.get(..=last)).unwrap_or(notes)
    }

    fn lights(&mut self) -> ByNode<Light> {
        let replay = self.line.replay();
        let mut lights = ByNode::new();
        let ticks: Vec<_> = replay.ticks(self.at(), self.watched).take(LIT_TICKS).collect();
        for (age, &(at, tick)) in ticks.iter().enumerate().rev() {
            for (node, note) in self.so_far(at, &tick.notes) {
                let status = match note {
                    Note::Entered => Some(Status::Running),
                    Note::Ticked(status) => Some(*status),
                    Note::Halted => None,
                    _ => continue,
                };
                if let Some((file, id)) = self.names.of_charted(replay, at, self.watched, *node) {
                    lights.entry(file).or_default().insert(id, Light { status, age: age as u8 });
                }
            }
        }
        lights
    }

    fn drawings(&self) -> Vec<Drawing> {
        let Some((at, tick)) = self.replay().ticks(self.at(), self.watched).next() else {
            return Vec::new();
        };
        let drawn = |(_, note): &(usize, Note)| match note {
            Note::Drew(drawing) => Some((**drawing).clone()),
            _ => None,
        };
        self.so_far(at, &tick.notes).iter().filter_map(drawn).collect()
    }

    fn blackboard(&self) -> Vec<LiveKey> {
        let replay = self.replay();
        let at = self.at();
        let within =
            self.cursor.and_then(|cursor| cursor.note).and(replay.moments()[at].detail.as_ref());
        let (mut values, Some(chart)) =
            (replay.keys(at, self.watched), replay.tree(at, self.watched))
        else {
            return Vec::new();
        };
        if let Some(tick) = within {
            for ((value, before), (_, name)) in values
                .iter_mut()
                .zip(replay.keys(at.saturating_sub(1), self.watched))
                .zip(&chart.keys)
                .filter(|((now, before), _)| *now != before)
            {
                let written = self.so_far(at, &tick.notes).iter().rev().find_map(|(_, note)| {
                    if let Note::Wrote(key, value) = note
                        && key == name
                    {
                        Some(value.as_str())
                    } else {
                        None
                    }
                });
                *value = written.unwrap_or(before);
            }
        }
        chart
            .keys
            .iter()
            .zip(values)
            .map(|((tree, name), value)| LiveKey {
                tree: tree.clone(),
                name: name.clone(),
                value: value.to_owned(),
            })
            .collect()
    }

    /// As things stand now, which is what playing on will meet.
    fn forced(&mut self) -> Vec<(NodeRef, bool)> {
        let forced = match &self.line {
            Line::Live(recorder) => recorder
                .game()
                .agent(self.watched)
                .into_iter()
                .flat_map(|agent| agent.forced())
                .map(|(node, succeeds)| (node.index(), succeeds))
                .collect(),
            Line::Fed { feed, .. } => feed.forced.clone(),
            Line::Recorded(_) => Vec::new(),
        };
        let replay = self.line.replay();
        let named = |(node, succeeds)| {
            Some((self.names.of_charted(replay, replay.end(), self.watched, node)?, succeeds))
        };
        let mut forced: Vec<_> = forced.into_iter().filter_map(named).collect();
        forced.sort();
        forced.dedup();
        forced
    }

    /// Over the whole match.
    fn profile(&mut self) -> ByNode<NodeProfile> {
        let (replay, (profiles, added)) = (self.line.replay(), &mut self.profiles);
        for (at, moment) in
            replay.moments().iter().enumerate().skip(std::mem::replace(added, replay.end() + 1))
        {
            if let Some((seat, tick)) = moment.seat.zip(moment.detail.as_ref()) {
                let tree = replay.tree(at, seat);
                let name = |node| match tree {
                    Some(tree) if tree.is_choice(node) => None,
                    _ => self.names.of_charted(replay, at, seat, node),
                };
                profiles.entry(seat).or_default().add(tick, name);
            }
        }
        let mut by_node = ByNode::new();
        for ((file, id), counts) in profiles.entry(self.watched).or_default().iter() {
            by_node.entry(file.clone()).or_default().insert(id.clone(), *counts);
        }
        by_node
    }

    fn reasons(&mut self, asked: Option<&NodeRef>) -> Reasons {
        let replay = self.line.replay();
        let Some(why) = Why::of(replay, self.at(), self.watched) else { return Reasons::default() };
        let at = why.moment();
        let position = asked.and_then(|node| self.names.position(replay, at, node));
        let mut reason = |Remark { node, status, depth, is_aside, text, evidence, .. }| Reason {
            node: self.names.of_charted(replay, at, self.watched, node),
            status,
            depth,
            is_aside,
            text,
            evidence,
        };
        let node = asked.map(|node| {
            let absence = match position {
                _ if why.tree().nodes.iter().all(|charted| *charted.file != *node.0) => {
                    "The seat being watched does not run this tree."
                }
                None => "This node was not in the tree at that time.",
                Some(_) => "This node did not run, because it, or one above it, was disabled.",
            };
            let remark = position.and_then(|position| why.node(&node.0, position));
            (
                node.clone(),
                remark.map_or_else(
                    || Reason { text: absence.to_owned(), ..Reason::default() },
                    &mut reason,
                ),
            )
        });
        let path = why.path().into_iter().map(reason).collect();
        let subject = log::the_move(replay, at).unwrap_or_else(|| {
            let deed = if self.fed().is_some() { "gives no command" } else { "makes no move" };
            log::entry(replay, at, Tone::Note, format!("{deed} in this tick"))
        });
        Reasons { subject: Some(subject), path, node }
    }
}
