//! Collects the diagnostics of one file.

use std::cell::{Cell, RefCell};

use crate::Diagnostic;
use crate::diagnostic::Lines;
use crate::document::Span;

/// A place in a tree file.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub span: Span,
    /// The position of the node that it is in.
    pub node: Option<u32>,
}

impl Place {
    pub fn outside_nodes(span: Span) -> Self {
        Self { span, node: None }
    }

    pub fn in_node(position: u32, span: Span) -> Self {
        Self { span, node: Some(position) }
    }
}

pub(super) struct Report<'a> {
    pub file: &'a str,
    pub lines: Lines<'a>,
    found: RefCell<Vec<Diagnostic>>,
    /// How many suggestions have been looked for, in all of the project's files.
    hints: &'a Cell<usize>,
}

impl<'a> Report<'a> {
    pub fn new(file: &'a str, text: &'a str, hints: &'a Cell<usize>) -> Self {
        Self { file, lines: Lines::new(text), found: RefCell::default(), hints }
    }

    pub fn error(&self, code: &str, place: Place, message: String, help: Option<String>) {
        self.add(Diagnostic::error(code, self.file, message).with_help(help), place);
    }

    pub fn warning(&self, code: &str, place: Place, message: String, help: Option<String>) {
        self.add(Diagnostic::warning(code, self.file, message).with_help(help), place);
    }

    fn add(&self, diagnostic: Diagnostic, place: Place) {
        let located = diagnostic.located(&self.lines, place.span.range());
        self.found.borrow_mut().push(match place.node {
            Some(node) => located.on_node(node as usize),
            None => located,
        });
    }

    /// Whether a suggestion is still worth its cost. Each compares a name with every candidate,
    /// and a project can hold tens of thousands of both.
    pub fn wants_hints(&self) -> bool {
        const MOST: usize = 200;
        self.hints.replace(self.hints.get() + 1) < MOST
    }

    /// Gives the hint for a misspelt name.
    pub fn suggest<'n, I>(&self, name: &str, candidates: I) -> Option<String>
    where
        I: IntoIterator<Item = &'n str, IntoIter: Clone>,
    {
        self.wants_hints().then(|| crate::suggest(name, candidates)).flatten()
    }

    pub fn finish(self) -> Vec<Diagnostic> {
        self.found.into_inner()
    }
}

/// Shorthand for a fixed piece of help.
pub(super) fn help(text: &str) -> Option<String> {
    Some(text.to_owned())
}
