//! What a code editor does for you as you type: indenting, commenting, and more with lines and brackets.
//!
//! Places are byte offsets.

mod brackets;
mod lines;

use std::ops::Range;

pub use self::brackets::{is_in_empty_pair, matching_brackets, type_letter};
pub use self::lines::{
    copy_lines, delete_lines, home, line_above, line_number, lines_away, move_lines, moved_line,
    whole_lines,
};
use crate::text::syntax::{Language, Token, is_name_char, tokens};

pub const INDENT: &str = "  ";

/// A text and its selection.
#[derive(Debug, PartialEq)]
pub struct Typed {
    pub text: String,
    pub selection: Range<usize>,
}

/// Replaces a span, leaving the cursor after what was put in.
pub fn replace(text: &str, span: Range<usize>, with: &str) -> Typed {
    let cursor = span.start + with.len();
    Typed {
        text: [&text[..span.start], with, &text[span.end..]].concat(),
        selection: cursor..cursor,
    }
}

/// Gives the name that a place is in or beside. It is empty if there is none.
pub fn word_at(text: &str, at: usize) -> Range<usize> {
    text[..at].trim_end_matches(is_name_char).len()
        ..text.len() - text[at..].trim_start_matches(is_name_char).len()
}

/// Gives the lines that a selection touches, without the line break after the last.
pub fn touched_lines(text: &str, selection: Range<usize>) -> Range<usize> {
    let last = selection.end - usize::from(text[selection.clone()].ends_with('\n'));
    line_start(text, selection.start)
        ..text[last..].find('\n').map_or(text.len(), |newline| last + newline)
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn opens_block(line: &str, language: Language) -> bool {
    let depth =
        tokens(line, language).fold(0, |depth: u32, (token, span)| match (token, &line[span]) {
            (Token::Keyword, "function" | "do" | "then" | "else" | "repeat")
            | (Token::Symbol, "(" | "{" | "[") => depth + 1,
            (Token::Keyword, "end" | "until") | (Token::Symbol, ")" | "}" | "]") => {
                depth.saturating_sub(1)
            }
            _ => depth,
        });
    depth > 0
}

/// Enter: a new line as deep as this one, or a level deeper if this one opens a block. A line that
/// is just the end of a block is first moved back out to its place.
pub fn new_line(text: &str, selection: Range<usize>, language: Language) -> Typed {
    let start = line_start(text, selection.start);
    let mut line = &text[start..selection.start];
    let above =
        text[..start].lines().rev().find(|above| !above.trim().is_empty()).unwrap_or_default();
    let closes = matches!(line.trim().trim_end_matches([',', ')']), "end" | "else" | "}" | "]");
    let body_depth =
        indent_of(above).len() + if opens_block(above, language) { INDENT.len() } else { 0 };
    if closes && indent_of(line).len() == body_depth {
        line = line.strip_prefix(INDENT).unwrap_or(line);
    }
    let deeper = if opens_block(line, language) { INDENT } else { "" };
    let opened = format!("{}\n{}{deeper}", line.trim_end(), indent_of(line));
    // Between two brackets, the second gets a line of its own.
    let splits_pair = !deeper.is_empty() && is_in_empty_pair(text, selection.start);
    let closing = if splits_pair { format!("\n{}", indent_of(line)) } else { String::new() };
    let caret = start + opened.len();
    Typed { selection: caret..caret, ..replace(text, start..selection.end, &(opened + &closing)) }
}

/// Rewrites the whole lines that a selection touches, and selects them.
fn with_lines(
    text: &str,
    selection: Range<usize>,
    rewrite: impl FnOnce(Vec<&str>) -> Vec<String>,
) -> Typed {
    let span = touched_lines(text, selection.clone());
    let mut typed =
        replace(text, span.clone(), &rewrite(text[span.clone()].split('\n').collect()).join("\n"));
    if !selection.is_empty() {
        typed.selection.start = span.start;
        return typed;
    }
    // The caret stays with the letter that it was before.
    let caret = typed.selection.end.saturating_sub(span.end - selection.end).max(span.start);
    typed.selection = caret..caret;
    typed
}

pub fn indent(text: &str, selection: Range<usize>) -> Typed {
    with_lines(text, selection, |lines| {
        lines
            .iter()
            .map(|line| if line.is_empty() { String::new() } else { format!("{INDENT}{line}") })
            .collect()
    })
}

pub fn outdent(text: &str, selection: Range<usize>) -> Typed {
    let outdented = |line: &&str| {
        line.strip_prefix(INDENT).or(line.strip_prefix([' ', '\t'])).unwrap_or(line).to_owned()
    };
    with_lines(text, selection, |lines| lines.iter().map(outdented).collect())
}

/// Comments the lines out, or back in if they all are out.
pub fn toggle_comment(text: &str, selection: Range<usize>, language: Language) -> Typed {
    let mark = language.line_comment();
    with_lines(text, selection, |lines| {
        let written = || lines.iter().filter(|line| !line.trim().is_empty());
        let all_out = written().all(|line| line[indent_of(line).len()..].starts_with(mark));
        let depth = written().map(|line| indent_of(line).len()).min().unwrap_or(0);
        let toggled = lines.iter().map(|line| match line.split_once(mark) {
            _ if line.trim().is_empty() => (*line).to_owned(),
            Some((indent, rest)) if all_out => {
                format!("{indent}{}", rest.strip_prefix(' ').unwrap_or(rest))
            }
            _ => format!("{}{mark} {}", &line[..depth], &line[depth..]),
        });
        toggled.collect()
    })
}
