//! Keeps fast typing in order.
//!
//! Widgets take Enter and Tab before their text field sees the frame's other events. In a slow frame
//! that would act ahead of what was typed before, so each of those keys gets a frame of its own.

use egui::{Event, Key};

#[derive(Default)]
pub struct Keyboard {
    held_back: Vec<Event>,
}

impl Keyboard {
    /// Leaves in `events` what this frame may have, and says whether any are still waiting.
    pub fn pace(&mut self, events: &mut Vec<Event>) -> bool {
        events.splice(..0, self.held_back.drain(..));
        let is_decisive = |event: &Event| {
            matches!(event, Event::Key { key: Key::Enter | Key::Tab, pressed: true, .. })
        };
        let is_typing =
            |event: &Event| matches!(event, Event::Text(_) | Event::Key { pressed: true, .. });
        if let Some(first) = events.iter().position(is_typing) {
            let ends_the_frame = |event| {
                if is_decisive(&events[first]) { is_typing(event) } else { is_decisive(event) }
            };
            if let Some(offset) = events[first + 1..].iter().position(ends_the_frame) {
                self.held_back = events.split_off(first + 1 + offset);
            }
        }
        !self.held_back.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn enter_waits_for_what_came_before_it_and_holds_up_what_follows() {
        let enter = Event::Key {
            key: Key::Enter,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Default::default(),
        };
        let [a, b] = ["a", "b"].map(|text| Event::Text(text.to_owned()));
        let (mut keyboard, mut events) =
            (Keyboard::default(), vec![a.clone(), b.clone(), enter.clone(), a.clone()]);
        let frames = [(); 3].map(|()| (keyboard.pace(&mut events), std::mem::take(&mut events)));
        assert_eq!(frames, [(true, vec![a.clone(), b]), (true, vec![enter]), (false, vec![a])]);
    }
}
