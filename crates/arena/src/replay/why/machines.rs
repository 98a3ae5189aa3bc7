//! Why a state machine is in its state, and why a transition was or was not taken.

use tickwright_runtime::Status;

use super::{Remark, Why};
use crate::replay::Note;

impl Why<'_> {
    /// "“patrol” was left for “chase”, as the event saw came".
    pub(super) fn transition(&self, node: usize, is_taken: bool) -> String {
        let written = &self.tree.nodes[node];
        let (Some(trigger), Some(owner)) = (&written.trigger, written.parent) else {
            return format!("{} was {}taken", self.name(node), if is_taken { "" } else { "not " });
        };
        let deed = match (self.kind(owner), is_taken) {
            ("State", true) => "was left for",
            ("State", false) => "was not left for",
            (_, true) => "went to",
            (_, false) => "did not go to",
        };
        let cause = match trigger.cause(is_taken) {
            _ if self.notes.contains(&(node, Note::Forced)) => ", as you forced".to_owned(),
            Some(cause) => format!(", as {cause}"),
            None => String::new(),
        };
        format!("{} {deed} “{}”{cause}", self.name(owner), trigger.to)
    }

    /// Gives the event of a transition that was not taken because that did not come.
    pub(super) fn missed_event(&self, node: usize) -> Option<&str> {
        let event = self.tree.nodes[node].trigger.as_ref()?.event.as_deref()?;
        let is_missed = self.is_untaken(node) && !self.notes.contains(&(node, Note::Forced));
        is_missed.then_some(event)
    }

    pub(super) fn is_untaken(&self, node: usize) -> bool {
        self.kind(node) == "Transition" && self.statuses[node] == Some(Status::Failure)
    }

    /// Makes one remark of all the transitions among some siblings whose events did not come.
    pub(super) fn missed_events(&self, siblings: &[usize], depth: usize) -> Option<Remark> {
        let first = *siblings.iter().find(|&&node| self.missed_event(node).is_some())?;
        let mut events = Vec::new();
        for event in siblings.iter().filter_map(|&node| self.missed_event(node)) {
            if !events.contains(&event) {
                events.push(event);
            }
        }
        let text = match events[..] {
            [_] => self.transition(first, false),
            _ => format!(
                "None of the events that end {} came: {}",
                self.name(self.tree.nodes[first].parent?),
                events.join(", ")
            ),
        };
        Some(Remark { is_aside: true, text, ..self.remark(first, depth) })
    }

    /// Says when a state was entered and by which transition, if that was in an earlier tick that is still on record.
    pub(super) fn entry_into(&self, state: usize) -> Option<String> {
        let same_tree = |&(at, _): &(usize, _)| {
            self.replay.tree(at, self.seat).is_some_and(|tree| std::ptr::eq(&**tree, self.tree))
        };
        let mut ticks = self.replay.ticks(self.at, self.seat);
        let entry = (state, Note::Entered);
        let (at, detail) =
            ticks.find(|(_, detail)| detail.notes.contains(&entry)).filter(same_tree)?;
        let place = detail.notes.iter().rposition(|note| *note == entry)?;
        // A state that is left after its body gives way to the next in the following tick.
        let before = ticks.next().filter(same_tree).map_or(&[][..], |(_, detail)| &detail.notes);
        let leads_here = |(node, note): &&(usize, Note)| {
            let trigger = self.tree.nodes[*node].trigger.as_ref();
            *note == Note::Ticked(Status::Success)
                && trigger.is_some_and(|trigger| *trigger.to == *self.tree.nodes[state].label)
        };
        let when = self.when(at);
        match before.iter().chain(&detail.notes[..place]).rfind(leads_here) {
            Some(&(taken, _)) => Some(format!("entered {when}: {}", self.transition(taken, true))),
            None => Some(format!("entered {when}, as the first state")),
        }
    }
}
