//! A text and its selection, as one frame's keys and commands leave them. Places are byte offsets.

use std::ops::Range;

use egui::text::{CCursor, CCursorRange};

use crate::editor::model::typing::Typed;
use crate::text::syntax::Language;

pub struct Draft {
    pub text: String,
    pub language: Language,
    /// The end of the selection that stays put.
    pub anchor: usize,
    pub caret: usize,
    /// Whether the editor has moved the caret, so that it should be scrolled into view.
    pub has_moved: bool,
    /// Whether the change is an undo step of its own, and not a part of typing.
    pub is_command: bool,
}

pub fn cursor_at(text: &str, offset: usize) -> CCursor {
    CCursor::new(text[..text.floor_char_boundary(offset)].chars().count())
}

pub fn offset_of(text: &str, cursor: CCursor) -> usize {
    text.char_indices().nth(cursor.index.0).map_or(text.len(), |(offset, _)| offset)
}

impl Draft {
    pub fn new(text: &str, language: Language, cursors: CCursorRange) -> Self {
        let mut draft = Self {
            text: text.to_owned(),
            language,
            anchor: 0,
            caret: 0,
            has_moved: false,
            is_command: false,
        };
        draft.follow(cursors);
        draft
    }

    /// Copies the selection from egui's text field.
    pub fn follow(&mut self, cursors: CCursorRange) {
        self.anchor = offset_of(&self.text, cursors.secondary);
        self.caret = offset_of(&self.text, cursors.primary);
    }

    pub fn cursors(&self) -> CCursorRange {
        CCursorRange::two(cursor_at(&self.text, self.anchor), cursor_at(&self.text, self.caret))
    }

    pub fn selection(&self) -> Range<usize> {
        self.anchor.min(self.caret)..self.anchor.max(self.caret)
    }

    pub fn select(&mut self, span: Range<usize>) {
        self.anchor = span.start;
        self.move_caret(span.end, true);
    }

    pub fn move_caret(&mut self, to: usize, keeps_anchor: bool) {
        self.caret = self.text.floor_char_boundary(to);
        self.anchor =
            if keeps_anchor { self.text.floor_char_boundary(self.anchor) } else { self.caret };
        self.has_moved = true;
    }

    pub fn edit(&mut self, change: impl FnOnce(&str, Range<usize>) -> Typed) {
        let Typed { text, selection } = change(&self.text, self.selection());
        self.text = text;
        self.select(selection);
    }
}
