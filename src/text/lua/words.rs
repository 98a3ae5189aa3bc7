//! Cuts a script into the tokens that mean something, each with the comment above it.

use crate::text::syntax::{Language, Token, tokens};

/// The symbols of several characters. The longest comes first, so that `...` is not read as `..`.
const LONG_SYMBOLS: [&str; 10] = ["...", "..", "==", "~=", "<=", ">=", "//", "::", "<<", ">>"];

#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub token: Token,
    pub text: &'a str,
    pub start: usize,
    /// The lines of comment that stand directly above it.
    pub comment: &'a str,
}

impl<'a> Word<'a> {
    pub fn span(&self) -> std::ops::Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_name(&self) -> bool {
        self.token == Token::Name
    }

    /// What a quoted text says.
    pub fn unquoted(&self) -> &'a str {
        self.text.trim_matches(['"', '\'', '\n'])
    }
}

pub fn words(text: &str) -> Vec<Word<'_>> {
    let mut words: Vec<Word<'_>> = Vec::new();
    let mut comment = 0..0;
    let mut begins_line = true;
    for (token, span) in tokens(text, Language::Lua) {
        match token {
            Token::Blank => {
                let newlines = text[span].matches('\n').count();
                begins_line |= newlines > 0;
                if newlines > 1 {
                    comment = 0..0;
                }
            }
            Token::Comment if begins_line => {
                comment = if comment.is_empty() { span } else { comment.start..span.end };
            }
            Token::Comment => {}
            _ if words.last().is_some_and(|last| last.span().end > span.start) => {}
            _ => {
                let long =
                    LONG_SYMBOLS.iter().find(|symbol| text[span.start..].starts_with(**symbol));
                let end = long.map_or(span.end, |symbol| span.start + symbol.len());
                let comment = &text[std::mem::take(&mut comment)];
                words.push(Word {
                    token,
                    text: &text[span.start..end],
                    start: span.start,
                    comment,
                });
                begins_line = false;
            }
        }
    }
    words
}
