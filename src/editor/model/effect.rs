//! What an edit comes to, before the workspace applies it.

use super::{Content, Id};

#[derive(Default)]
pub(super) struct Effect {
    /// The new content of each file, or `None` to delete it. The one to show comes first.
    pub changes: Vec<(String, Option<Content>)>,
    pub selection: Option<Vec<Id>>,
}

impl Effect {
    pub fn put(&mut self, path: &str, content: Content) {
        self.changes.push((path.to_owned(), Some(content)));
    }

    pub fn of(path: &str, content: Option<Content>) -> Self {
        Self { changes: vec![(path.to_owned(), content)], selection: None }
    }
}
