//! Brackets and quotes, which come in pairs.

use std::ops::Range;

use super::{Typed, replace, touched_lines};
use crate::text::syntax::{Language, Token, is_name_char, tokens};

const PAIRS: [(char, char); 5] = [('(', ')'), ('[', ']'), ('{', '}'), ('"', '"'), ('\'', '\'')];

/// Types a letter. One that opens a pair brings the other with it, and one that closes a pair steps over the one that
/// is there.
pub fn type_letter(text: &str, selection: Range<usize>, letter: char, language: Language) -> Typed {
    let caret = selection.start;
    let line = touched_lines(text, caret..caret);
    let next = text[selection.end..].chars().next();
    let before = &text[line.start..caret];
    // A letter that is typed within a text or a comment becomes a part of it.
    let with_letter = format!("{before} ");
    let context = tokens(&with_letter, language).last().map(|(token, _)| token);
    let closer = PAIRS.iter().find(|pair| pair.0 == letter).map(|pair| pair.1);
    let is_quote = closer == Some(letter);
    let is_paired = |&(open, close): &(char, char)| {
        let count = |bracket| text[line.clone()].matches(bracket).count();
        close == letter
            && if is_quote {
                context == Some(Token::Text) && !before.ends_with('\\')
            } else {
                count(open) <= count(close)
            }
    };
    if selection.is_empty() && next == Some(letter) && PAIRS.iter().any(is_paired) {
        return Typed { text: text.to_owned(), selection: caret + 1..caret + 1 };
    }
    let has_room = next.is_none_or(|next| next.is_whitespace() || ")]},;".contains(next));
    let is_in_code = context == Some(Token::Blank) && !(is_quote && before.ends_with(is_name_char));
    match closer.filter(|_| !selection.is_empty() || (has_room && is_in_code)) {
        Some(closer) => {
            let enclosed = replace(
                text,
                selection.clone(),
                &format!("{letter}{}{closer}", &text[selection.clone()]),
            );
            Typed { selection: caret + 1..selection.end + 1, ..enclosed }
        }
        None => replace(text, selection, letter.encode_utf8(&mut [0; 4])),
    }
}

/// Whether the caret is between the two halves of a pair that has nothing in it.
pub fn is_in_empty_pair(text: &str, caret: usize) -> bool {
    PAIRS
        .iter()
        .any(|&(open, close)| text[..caret].ends_with(open) && text[caret..].starts_with(close))
}

/// Gives the places of a bracket that the caret touches, and of its partner. `tokens` are those of the whole text.
pub fn matching_brackets(
    text: &str,
    tokens: &[(Token, Range<usize>)],
    caret: usize,
) -> Option<[usize; 2]> {
    let depth_of = |(token, span): &(Token, Range<usize>)| match (token, &text[span.clone()]) {
        (Token::Symbol, "(" | "[" | "{") => 1,
        (Token::Symbol, ")" | "]" | "}") => -1,
        _ => 0,
    };
    let after = tokens.partition_point(|(_, span)| span.end <= caret);
    let touches = |&place: &usize| {
        tokens.get(place).is_some_and(|token| depth_of(token) != 0 && token.1.end >= caret)
    };
    let own = [after, after.wrapping_sub(1)].into_iter().find(touches)?;
    let mut depth = 0;
    let closes = |token: &&(Token, Range<usize>)| {
        depth += depth_of(token);
        depth == 0
    };
    let partner = if depth_of(&tokens[own]) > 0 {
        tokens[own..].iter().find(closes)
    } else {
        tokens[..=own].iter().rfind(closes)
    };
    Some([tokens[own].1.start, partner?.1.start])
}
