//! What minimax remembers of positions, in a fixed amount of memory.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Exact,
    AtLeast,
    AtMost,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub key: u64,
    pub value: f64,
    pub depth: u32,
    pub bound: Bound,
    /// Whether every line below it reached the game's end, so that searching deeper would change nothing.
    pub is_final: bool,
}

/// A new entry replaces whatever had its slot.
pub(super) struct Transpositions(Vec<Option<Entry>>);

impl Transpositions {
    pub fn new(slots: usize) -> Self {
        Self(vec![None; slots])
    }

    /// Games' keys need not be well mixed.
    fn slot(&self, key: u64) -> usize {
        ((u128::from(key.wrapping_mul(0x9E37_79B9_7F4A_7C15)) * self.0.len() as u128) >> 64)
            as usize
    }

    pub fn get(&self, key: u64) -> Option<Entry> {
        self.0.get(self.slot(key)).copied()?.filter(|entry| entry.key == key)
    }

    pub fn put(&mut self, entry: Entry) {
        let slot = self.slot(entry.key);
        if let Some(kept) = self.0.get_mut(slot) {
            *kept = Some(entry);
        }
    }
}
