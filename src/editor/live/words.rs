//! Puts the match in words: its seats, its times, its log and its reloads.

use tickwright_arena::PlayerSpec;

use super::Live;
use crate::editor::worker::{LogEntry, Reload, Tone};
use crate::text::words::{capitalised, with_rival_named};

impl Live {
    /// Gives what the log and the debugger call a seat. In real time, the first is the actor that is being watched.
    pub fn name(&self, seat: usize) -> String {
        let actor = self.frame().and_then(|frame| frame.actor.clone());
        actor.filter(|_| seat == 0).unwrap_or_else(|| self.side_name(seat))
    }

    /// Gives a seat's role, or else the name of its player.
    pub fn side_name(&self, seat: usize) -> String {
        if let Some(role) = self.spec.as_ref().and_then(|spec| spec.seats.roles.get(seat)) {
            return capitalised(role);
        }
        let name = |player: &PlayerSpec| match player {
            PlayerSpec::Human => "Player".to_owned(),
            PlayerSpec::Npc(name) => capitalised(name),
            PlayerSpec::Search(search) => {
                search.to_string().split(',').next().unwrap_or_default().to_owned()
            }
            other => capitalised(other.to_string().rsplit('/').next().unwrap_or_default()),
        };
        let own = self.player(seat).map(name).unwrap_or_default();
        let has_twin = self.setup.all_players().filter(|player| name(player) == own).count() > 1;
        if has_twin { format!("{own} {}", seat + 1) } else { own }
    }

    /// Gives "In turn 4", or "At 4 s" in a world whose turns are seconds.
    pub fn when(&self, turn: u32) -> String {
        if self.is_real_time() || self.attachment.is_some() {
            format!("At {turn} s")
        } else {
            format!("In turn {turn}")
        }
    }

    /// Writes a line of the log as a sentence.
    pub fn sentence(&self, entry: &LogEntry) -> String {
        let name = entry.agent.clone().or_else(|| entry.seat.map(|seat| self.name(seat)));
        let is_hidden = self.frame().zip(entry.seat).is_some_and(|(frame, seat)| frame.hides(seat));
        match (name.filter(|name| !name.is_empty()), entry.tone) {
            (Some(name), Tone::Move) if let (Some(mover), 2) = (entry.seat, self.setup.seats()) => {
                format!(
                    "{name} {}.",
                    with_rival_named(&entry.text, &self.side_name(usize::from(mover == 0)))
                )
            }
            (Some(name), Tone::Move | Tone::Note) => format!("{name} {}.", entry.text),
            (Some(name), Tone::Print | Tone::Event) if is_hidden => {
                format!("{name}: (hidden while you play)")
            }
            (Some(name), _) => format!("{name}: {}", entry.text),
            (None, _) => entry.text.clone(),
        }
    }

    /// Says what a reload means for the match as it now stands.
    pub fn effect_of<'a>(&self, reload: &'a Reload) -> &'a str {
        match (reload, self.frame()) {
            (Reload::Report(report), _) => report,
            (_, Some(frame)) if frame.past.is_some() => "play on from here to use your edit",
            (_, Some(frame)) if frame.ending.is_none() => "the next move uses your edit",
            _ => "the next game uses your edit",
        }
    }
}
