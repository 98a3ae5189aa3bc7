//! What find and replace look for.

use std::ops::Range;

use crate::text::syntax::is_name_char;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pattern {
    pub text: String,
    pub matches_case: bool,
    pub is_whole_word: bool,
}

impl Pattern {
    /// Finds just this name.
    pub fn word(name: &str) -> Self {
        Self { text: name.to_owned(), matches_case: true, is_whole_word: true }
    }

    /// Gives each match, in order, as byte offsets.
    pub fn find_in(&self, text: &str) -> Vec<Range<usize>> {
        if self.text.is_empty() {
            return Vec::new();
        }
        let fold =
            |text: &str| if self.matches_case { text.to_owned() } else { in_small_letters(text) };
        let splits_word =
            |at: usize| text[..at].ends_with(is_name_char) && text[at..].starts_with(is_name_char);
        let is_wanted = |span: &Range<usize>| {
            !self.is_whole_word || !(splits_word(span.start) || splits_word(span.end))
        };
        fold(text)
            .match_indices(&fold(&self.text))
            .map(|(at, found)| at..at + found.len())
            .filter(is_wanted)
            .collect()
    }

    pub fn replace_all(&self, text: &str, with: &str) -> String {
        let mut replaced = String::new();
        let mut copied = 0;
        for found in self.find_in(text) {
            replaced += &text[copied..found.start];
            replaced += with;
            copied = found.end;
        }
        replaced + &text[copied..]
    }
}

/// Every offset stays as it is, so the few letters whose small forms have other lengths are left alone.
fn in_small_letters(text: &str) -> String {
    let small = |letter: char| {
        letter
            .to_lowercase()
            .next()
            .filter(|small| small.len_utf8() == letter.len_utf8())
            .unwrap_or(letter)
    };
    text.chars().map(small).collect()
}
