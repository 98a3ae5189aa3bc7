//! Works out all that the editor shows of the moment being looked at.

use std::collections::BTreeMap;

use tickwright_arena::PlayerSpec;
use tickwright_arena::replay::{NodeProfile, Note, Remark, Replay, Why};
use tickwright_runtime::{Diagnostic, Drawing, Status};

use super::{Line, LiveMatch, log};
use crate::editor::model::NodeRef;
use crate::editor::worker::Face;
use crate::editor::worker::{
    Attention, ByNode, Ending, Event, Frame, LegalMove, Light, LogEntry, Problem, Reason, Reasons,
    Runner, Tone,
};

/// A node stays lit for this many ticks.
const LIT_TICKS: usize = 3;

impl LiveMatch<'_> {
    /// Describes the moment being looked at. It first sends the log of any moments that are new.
    pub fn frame(&mut self, attention: &Attention) -> Frame {
        let at = self.at();
        let steps = self.send_new_log_entries();
        let lights = self.lights();
        let viewer = self.viewer();
        let has_secrets = viewer.is_some() && self.has_secrets();
        let kept_from = viewer.filter(|_| has_secrets && !attention.peeks);
        let is_hidden = kept_from.is_some_and(|person| person != self.watched);
        let why = self.reasons(attention.node.as_ref(), is_hidden);
        let forced = self.forced(self.watched);
        let mut blackboard = self.blackboard();
        let timers = self.timers(&blackboard);
        if is_hidden {
            blackboard.clear();
        }
        let profile = if attention.wants_profile { self.profile() } else { ByNode::new() };
        let line_costs =
            if attention.wants_profile { self.line_costs() } else { Default::default() };
        let lua = self.lua_stop();

        let shown = self.shown_moment();
        let fault = self.fault_at(shown);

        let replay = self.line.replay();
        let moment = &replay.moments()[shown];
        let difference = self.old.as_ref().and_then(|old| {
            let (ours, theirs) = replay.first_difference(&old.replay)?;
            Some((ours, log::the_move(&old.replay, theirs)?))
        });
        let setup = replay.setup();
        let is_person = |&seat: &usize| *setup.player(seat) == PlayerSpec::Human;
        let person_to_move = moment.to_move.filter(is_person);
        let remark = self.remark.as_ref().map(|remark| match &remark.value {
            Some(value) if !is_hidden => format!("{} to {value}", remark.text),
            _ => remark.text.clone(),
        });
        Frame {
            view: replay.whole_view(shown),
            picture: replay.picture(shown, if has_secrets { kept_from } else { viewer }),
            has_secrets,
            kept_from,
            runners: self.runners(),
            legal: if person_to_move.is_some() { self.legal_moves() } else { Vec::new() },
            actor: replay.watched_name(shown).map(str::to_owned),
            actor_id: replay.tree(shown, 0).and_then(|tree| Some(tree.actor.as_ref()?.0)),
            to_move: moment.to_move,
            ending: moment.outcome().map(|outcome| Ending::of(outcome, setup.seats())),
            faces: faces(replay, shown),
            moves: replay.moves().take_while(|&(made, _)| made <= shown).count(),
            step: steps_before(replay, at + 1),
            past: self.cursor.map(|_| replay.sources(at)),
            remark,
            searched: self
                .searched()
                .filter(|found| kept_from.is_none_or(|person| person == found.seat)),
            watched: self.watched,
            drawings: if is_hidden { Vec::new() } else { self.drawings() },
            blackboard,
            timers,
            at,
            steps,
            fault,
            difference,
            lights,
            forced,
            profile,
            why,
            lua,
            line_costs,
            on_record: None,
        }
    }

    /// Sends the log of the moments that the editor has not had, and gives the number of steps in the whole line.
    fn send_new_log_entries(&mut self) -> usize {
        let replay = self.line.replay();
        let mut steps = steps_before(replay, self.told);
        let mut entries = Vec::new();
        for moment in self.told..=replay.end() {
            steps += usize::from(replay.moments()[moment].input.is_step());
            for entry in log::entries(replay, moment, &mut self.names) {
                entries.push(LogEntry { step: steps, ..entry });
            }
        }
        self.told = replay.end() + 1;
        if !entries.is_empty() {
            (self.emit)(Event::Logged(entries));
        }
        steps
    }

    /// Gives the moment whose position is on the table. Part of the way through a tick whose move is yet to come, that is
    /// the one before.
    fn shown_moment(&self) -> usize {
        let at = self.at();
        let mover = self.replay().moments()[at].detail.as_ref().and_then(|detail| detail.mover());
        let note = self.cursor.and_then(|cursor| cursor.note);
        let is_before_move = note.zip(mover).is_some_and(|(note, mover)| note < mover);
        if is_before_move { at.saturating_sub(1) } else { at }
    }

    /// Gives the fault of the moment that is shown, or else the mistake that the rules have made.
    fn fault_at(&mut self, shown: usize) -> Option<Problem> {
        let at = self.at();
        let replay = self.line.replay();
        match replay.moments()[shown].fault.as_deref() {
            Some((_, fault)) => Some(Problem {
                diagnostic: fault.diagnostic.clone(),
                node: self.names.of(replay, at, &fault.node.file, fault.node.position),
                is_of_match: true,
            }),
            None => self.mistake().map(|diagnostic| Problem {
                diagnostic,
                node: None,
                is_of_match: true,
            }),
        }
    }

    /// Gives the seat of the person who is to move, or else of the first who plays.
    fn viewer(&self) -> Option<usize> {
        let setup = self.replay().setup();
        let mover = self.replay().moments()[self.at()].to_move;
        mover
            .into_iter()
            .chain(0..setup.seats())
            .find(|&seat| *setup.player(seat) == PlayerSpec::Human)
    }

    /// Whether the world hides something from a seat. A saved replay hides it too, until its viewer asks.
    fn has_secrets(&self) -> bool {
        self.replay().spec().is_some_and(|spec| spec.hides_information)
    }

    fn runners(&self) -> BTreeMap<String, Runner> {
        let replay = self.replay();
        let files_of = |seat| {
            let nodes = replay.tree(self.at(), seat).map_or(&[][..], |tree| &tree.nodes);
            nodes.iter().filter(|node| node.position == 0).map(|root| root.file.to_string())
        };
        let mut runners = BTreeMap::new();
        if let Line::Live(recorder) = &self.line {
            let in_play = recorder.game().files_in_play().into_iter();
            runners.extend(in_play.map(|(file, runner)| (file, Runner::Other(runner))));
        } else {
            for seat in 0..replay.setup().seats() {
                runners.extend(files_of(seat).map(|file| (file, Runner::Other(seat))));
            }
        }
        runners.extend(files_of(self.watched).map(|file| (file, Runner::Watched)));
        runners
    }

    /// Gives the mistake of the rules that the match is waiting on, at the present.
    pub(super) fn mistake(&self) -> Option<Diagnostic> {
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
    pub(super) fn so_far<'n>(
        &self,
        moment: usize,
        notes: &'n [(usize, Note)],
    ) -> &'n [(usize, Note)] {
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

    /// Lists a seat's forced nodes as they are at the present, since that is what playing on will meet.
    pub fn forced(&mut self, seat: usize) -> Vec<(NodeRef, bool)> {
        let forced = match &self.line {
            Line::Live(recorder) => recorder
                .game()
                .agent(seat)
                .into_iter()
                .flat_map(|agent| agent.forced())
                .map(|(node, succeeds)| (node.index(), succeeds))
                .collect(),
            Line::Fed { feed, .. } => feed.forced.clone(),
            Line::Recorded(_) => Vec::new(),
        };
        let replay = self.line.replay();
        let named = |(node, succeeds)| {
            Some((self.names.of_charted(replay, replay.end(), seat, node)?, succeeds))
        };
        let mut forced: Vec<_> = forced.into_iter().filter_map(named).collect();
        forced.sort();
        forced.dedup();
        forced
    }

    /// Gives the profile of the watched seat's nodes, over the whole match.
    fn profile(&mut self) -> ByNode<NodeProfile> {
        let replay = self.line.replay();
        let profiles = &mut self.profiles.by_seat;
        let first_new = self.profiles.moments_added;
        self.profiles.moments_added = replay.end() + 1;
        for (at, moment) in replay.moments().iter().enumerate().skip(first_new) {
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

    fn reasons(&mut self, asked: Option<&NodeRef>, is_hidden: bool) -> Reasons {
        let replay = self.line.replay();
        let Some(why) = Why::of(replay, self.at(), self.watched) else { return Reasons::default() };
        let why = if is_hidden { why.without_values() } else { why };
        let at = why.moment();
        let is_now = self.cursor.is_none();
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
                None if is_now => "This node is new, and has not run yet.",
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
            let mut notes = replay.moments()[at].detail.iter().flat_map(|detail| &detail.notes);
            let deed = match notes
                .find_map(|(_, note)| if let Note::Did(call) = note { Some(call) } else { None })
            {
                Some(call) => format!("calls {call}"),
                None if self.fed().is_some() || replay.is_real_time() => {
                    "gives no command".to_owned()
                }
                None => "makes no move".to_owned(),
            };
            log::entry(replay, at, Tone::Note, format!("{deed} in this tick"))
        });
        Reasons { subject: Some(subject), path, node }
    }
}

fn faces(replay: &Replay, at: usize) -> Vec<Face> {
    let mut faces = vec![Face::default(); replay.setup().seats()];
    let turn_of = |moment: usize| replay.moments()[moment].turn;
    for (moment, played) in replay.moves().take_while(|&(moment, _)| moment <= at) {
        let face = &mut faces[played.seat];
        face.mood = played.mood.unwrap_or(face.mood);
        face.has_conceded = played.concedes();
        if played.emote.is_some() && turn_of(moment) + 1 >= turn_of(at) {
            face.emote.clone_from(&played.emote);
        }
    }
    faces
}

/// Counts the steps among the moments before `end`.
fn steps_before(replay: &Replay, end: usize) -> usize {
    replay.moments()[..end].iter().filter(|moment| moment.input.is_step()).count()
}
