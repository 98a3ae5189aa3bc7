//! Puts the caret back where it was when undo or redo brings a text back.

use std::collections::VecDeque;
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

const MOST_EDITS: usize = 10_000;

/// A text's hash, and what was selected in it.
type Snapshot = (u64, Range<usize>);

/// The selection before and after each of the latest edits.
#[derive(Default)]
pub struct Carets(VecDeque<[Snapshot; 2]>);

impl Carets {
    pub fn note(&mut self, edit: [(&str, Range<usize>); 2]) {
        if self.0.len() == MOST_EDITS {
            self.0.pop_front();
        }
        self.0.push_back(edit.map(|(text, selection)| (xxh3_64(text.as_bytes()), selection)));
    }

    /// Gives what to select once something else has changed a text. For a change that was never noted, the caret goes
    /// to the end of the changed part.
    pub fn after_change(&self, old: &str, new: &str) -> Range<usize> {
        let [old_hash, new_hash] = [old, new].map(|text| xxh3_64(text.as_bytes()));
        let made_old = self.0.iter().rposition(|[_, after]| after.0 == old_hash);
        let undone = made_old.and_then(|last| {
            self.0.range(..=last).map(|[before, _]| before).rfind(|before| before.0 == new_hash)
        });
        let redone = || self.0.iter().map(|[_, after]| after).rfind(|after| after.0 == new_hash);
        undone
            .or_else(redone)
            .map_or_else(|| end_of_change(old, new), |(_, selection)| selection.clone())
    }
}

fn end_of_change(old: &str, new: &str) -> Range<usize> {
    let same_start = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    let [old_rest, new_rest] = [old, new].map(|text| text.as_bytes()[same_start..].iter().rev());
    let end = new.len() - old_rest.zip(new_rest).take_while(|(a, b)| a == b).count();
    end..end
}
