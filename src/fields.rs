//! Changes one value in a RON data file in place, so that comments and order stay.

use std::ops::Range;

use tickwright_runtime::Literal;

use crate::syntax::{Language, Token, tokens};

/// Sets a field of the file's struct, or with a longer `path` an entry of a map in it. What is missing is added.
/// The text must parse.
pub fn with_field(text: &str, path: &[&str], value: &str) -> Option<String> {
    let code: Vec<_> = tokens(text, Language::Ron)
        .filter(|(token, _)| !matches!(token, Token::Blank | Token::Comment))
        .map(|(_, span)| span)
        .collect();
    let word = |place: usize| code.get(place).map(|span| &text[span.clone()]);
    // The place of the comma or bracket that ends the value which starts at a place.
    let end_of = |start: usize| {
        let mut depth = 0;
        (start..code.len()).find(|&place| {
            depth += i32::from(matches!(word(place), Some("(" | "[" | "{")))
                - i32::from(matches!(word(place), Some(")" | "]" | "}")));
            depth < 0 || (depth == 0 && word(place) == Some(","))
        })
    };
    let replaced =
        |span: Range<usize>, new: &str| [&text[..span.start], new, &text[span.end..]].concat();
    // The struct opens just before its first field, after any `#![enable(…)]`.
    let mut place = (0..code.len()).find(|&place| word(place) == Some(":"))?.checked_sub(1)?;
    for (depth, &name) in path.iter().enumerate() {
        let is_it = |place: usize| {
            word(place)
                .is_some_and(|word| word == name || Literal::parse(word) == Ok(Literal::from(name)))
        };
        while !matches!(word(place)?, ")" | "}") && !is_it(place) {
            place = end_of(place)?;
            place += usize::from(word(place) == Some(","));
        }
        if !is_it(place) {
            let spelt = |depth: usize| {
                if depth == 0 { path[0].to_owned() } else { Literal::from(path[depth]).to_string() }
            };
            let nested = (depth + 1..path.len())
                .rfold(value.to_owned(), |inner, depth| format!("{{{}: {inner}}}", spelt(depth)));
            let (last, close, indent) =
                (code[place - 1].end, code[place].start, "    ".repeat(depth));
            let comma = if matches!(word(place - 1)?, "," | "{") { "" } else { "," };
            return Some(replaced(
                last..close,
                &format!(
                    "{comma}{}\n    {indent}{}: {nested},\n{indent}",
                    text[last..close].trim_end(),
                    spelt(depth)
                ),
            ));
        } else if depth + 1 == path.len() {
            return Some(replaced(code.get(place + 2)?.start..code[end_of(place)? - 1].end, value));
        }
        place += 3;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_value_changes_and_what_is_missing_is_added() {
        let text = "Npc(format: 1, /* risk: 9 */ decks: [\"risk\", \"b\"], risk: 0.5, // Why.\nhabits: {\"a\": 1})";
        let set = |path: &[&str]| with_field(text, path, "7").unwrap();
        assert_eq!(set(&["risk"]), text.replace("0.5", "7"));
        assert_eq!(set(&["decks"]), text.replace("[\"risk\", \"b\"]", "7"));
        assert_eq!(set(&["habits", "a"]), text.replace("1}", "7}"));
        assert_eq!(set(&["habits", "b"]), text.replace("1}", "1,\n        \"b\": 7,\n    }"));
        assert_eq!(set(&["settings", "x"]), text.replace("})", "},\n    settings: {\"x\": 7},\n)"));
    }
}
