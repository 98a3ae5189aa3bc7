//! Keeps fast typing in order when frames are slow.
//!
//! Shortcuts, Enter and Tab are taken before a text field sees the frame's other events, and a dialog
//! needs some frames to take the keyboard. So each such key gets a frame of its own, and what is typed
//! after it waits.

use egui::{Event, Key, Modifiers};

/// A dialog takes one frame to be measured, and one to give its field the focus.
const FRAMES_TO_OPEN: u8 = 2;

#[derive(Default)]
pub struct Keyboard {
    held_back: Vec<Event>,
    frames_to_wait: u8,
}

impl Keyboard {
    pub fn dialog_opened(&mut self) {
        self.frames_to_wait = FRAMES_TO_OPEN;
    }

    /// Leaves in `events` what this frame may have, and says whether another frame is needed.
    pub fn pace(&mut self, events: &mut Vec<Event>, is_in_a_field: bool) -> bool {
        events.splice(..0, self.held_back.drain(..));
        let mut presses = events.iter().enumerate().filter_map(|(place, event)| match event {
            Event::Key { key, pressed: true, modifiers, .. } => {
                Some((place, !is_in_a_field || is_taken_from_fields(*key, *modifiers)))
            }
            _ => None,
        });
        let has_text_before =
            |end: usize| events[..end].iter().any(|event| matches!(event, Event::Text(_)));
        let end = match presses.next() {
            Some((first, is_decisive))
                if self.frames_to_wait > 0 || (is_decisive && has_text_before(first)) =>
            {
                Some(first)
            }
            Some((_, true)) => presses.next().map(|(place, _)| place),
            _ => presses.find(|&(_, is_decisive)| is_decisive).map(|(place, _)| place),
        };
        self.held_back = end.map(|end| events.split_off(end)).unwrap_or_default();
        self.frames_to_wait = self.frames_to_wait.saturating_sub(1);
        !self.held_back.is_empty() || self.frames_to_wait > 0
    }
}

/// Whether a key press may be acted on before the text field that has the keyboard sees it.
fn is_taken_from_fields(key: Key, modifiers: Modifiers) -> bool {
    let navigates = matches!(
        key,
        Key::Enter | Key::Tab | Key::Escape | Key::Home | Key::PageUp | Key::PageDown
    );
    modifiers.command || modifiers.alt || navigates || (Key::F1..=Key::F12).contains(&key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortcut_what_is_typed_into_its_dialog_and_enter_each_get_their_frame() {
        let press = |key| Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Default::default(),
        };
        let letter = |key: Key| [press(key), Event::Text(key.name().to_owned())];
        let mut events = [
            &letter(Key::A)[..],
            &letter(Key::B),
            &letter(Key::C),
            &[press(Key::Enter)],
            &letter(Key::D),
        ]
        .concat();
        let mut keyboard = Keyboard::default();
        let sizes = [false, false, false, true, true, false].into_iter().enumerate().map(
            |(frame, is_in_a_field)| {
                if frame == 1 {
                    keyboard.dialog_opened();
                }
                keyboard.pace(&mut events, is_in_a_field);
                std::mem::take(&mut events).len()
            },
        );
        assert_eq!(sizes.collect::<Vec<_>>(), [2, 0, 0, 4, 1, 2]);
    }
}
