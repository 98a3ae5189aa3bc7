//! The answers that the worker has given to the Lua console and to the watch expressions.

use std::collections::VecDeque;

use crate::editor::worker::Evaluated;

const MOST_ANSWERS: usize = 50;

#[derive(Default)]
pub struct Console {
    /// What has been typed into the console and what it came to, oldest first.
    pub history: VecDeque<Evaluated>,
    /// The latest value of each watch expression.
    pub watches: Vec<Evaluated>,
}

impl Console {
    pub(super) fn push(&mut self, answer: Evaluated) {
        if self.history.len() == MOST_ANSWERS {
            self.history.pop_front();
        }
        self.history.push_back(answer);
    }
}
