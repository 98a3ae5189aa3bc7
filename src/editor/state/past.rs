//! A tree as it was at the moment being looked at, for when the project's has changed or gone.

use std::sync::Arc;

use tickwright_runtime::Document;

use super::Editor;
use crate::editor::model::{Content, Outline};

struct PastTree {
    path: String,
    text: String,
    document: Document,
    outline: Arc<Outline>,
    /// Whether today's tree is different.
    differs: bool,
    /// The revision of the workspace that `differs` was worked out for.
    compared_at: Option<u64>,
}

#[derive(Default)]
pub struct Past {
    /// The tree that has been asked for as it was. It need not be in the project.
    pub wanted: Option<String>,
    tree: Option<PastTree>,
}

impl Past {
    /// Whether the tree on the canvas has changed since.
    pub fn differs(&self) -> bool {
        self.tree.as_ref().is_some_and(|tree| tree.differs)
    }

    /// What the canvas shows in place of today's tree. It cannot be edited.
    pub fn shown(&self) -> Option<(&str, &Document, &Arc<Outline>)> {
        self.tree
            .as_ref()
            .filter(|_| self.wanted.is_some() && self.differs())
            .map(|tree| (&*tree.path, &tree.document, &tree.outline))
    }
}

impl Editor {
    /// Reads the tree on the canvas as it was at the moment being looked at, and compares it with today's.
    pub fn recall_past(&mut self) {
        let sources = self.live.frame().and_then(|frame| frame.past.as_ref());
        let past = &mut self.past;
        past.wanted.take_if(|_| sources.is_none());
        let then = past
            .wanted
            .as_ref()
            .or(self.view.tree.as_ref())
            .and_then(|path| Some((path, sources?.get(path)?.ok()?)));
        let known = past.tree.take().filter(|known| then == Some((&known.path, &known.text)));
        past.tree = known.or_else(|| {
            let (path, text) = then?;
            let document = Content::read(path, Ok(text)).document()?.clone();
            Some(PastTree {
                path: path.clone(),
                text: text.to_owned(),
                outline: Arc::new(Outline::of(&document)),
                document,
                differs: false,
                compared_at: None,
            })
        });
        let revision = Some(self.workspace.revision);
        if let Some(tree) = &mut past.tree
            && tree.compared_at != revision
        {
            tree.differs = self.workspace.files.document(&tree.path) != Ok(&tree.document);
            tree.compared_at = revision;
        }
    }
}
