//! Edits deck files in place, so that their comments and order stay.

use std::sync::Arc;

use tickwright_arena::markets::Deck;
use tickwright_runtime::{FileKind, Literal, composed};

use super::{Files, file_path};
use crate::project::FALLBACK;
use crate::text::fields::with_field;

const EMPTY: &str = "Deck(\n    format: 1,\n    cards: {\n    },\n)\n";

pub fn path_of(name: &str) -> String {
    file_path(FileKind::Data, &format!("decks/{name}"))
}

/// A deck's path and text: the project's own, or else the starter's.
pub fn source(files: &Files, name: &str) -> Option<(String, Arc<str>)> {
    let path = path_of(name);
    match files.data_file("data/decks/", name) {
        Some((path, content)) => Some((path.to_owned(), content.text())),
        None => Some((path.clone(), FALLBACK.get(&path)?.ok()?.into())),
    }
}

/// The text of a new deck.
pub(super) fn copy_of(files: &Files, name: Option<&str>) -> Arc<str> {
    name.and_then(|name| source(files, name)).map_or(EMPTY.into(), |(_, text)| text)
}

/// Why a deck may not have so many of a card. Taking cards out is always allowed.
pub fn obstacle(deck: &Deck, card: &str, copies: usize) -> Option<String> {
    match copies.checked_sub(deck.copies(card))? {
        0 => None,
        _ if copies > Deck::MOST_COPIES => {
            Some(format!("a deck has at most {} of a card", Deck::MOST_COPIES))
        }
        added => (deck.size() + added > *Deck::SIZE.end())
            .then(|| format!("a deck has at most {} cards", Deck::SIZE.end())),
    }
}

/// The deck's path and new text.
pub(super) fn with_copies(
    files: &Files,
    name: &str,
    card: &str,
    copies: usize,
) -> Result<(String, String), String> {
    let (path, text) = source(files, name).ok_or_else(|| format!("there is no deck `{name}`"))?;
    let deck = Deck::parse(&path, &text)
        .map_err(|error| format!("{path} must be mended first: {}", error.message()))?;
    if let Some(obstacle) = obstacle(&deck, card, copies) {
        return Err(obstacle);
    }
    let listed =
        deck.cards.iter().map(|(id, _)| id.as_str()).find(|id| composed(id) == composed(card));
    let copies = (copies > 0).then_some(Literal::Number(copies as f64));
    let text = with_field(&path, &text, &["cards", listed.unwrap_or(card)], copies)
        .map_err(|error| error.message().to_owned())?;
    Ok((path, text))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::model::Content;

    #[test]
    fn an_edit_touches_only_its_entry_and_keeps_to_the_rules() {
        let edited = |cards: &str, card, copies| {
            let mut files = Files::default();
            files.set(
                "data/decks/It.ron",
                Some(Content::Text(format!("Deck(format: 1, cards: {{{cards}}})").into())),
            );
            with_copies(&files, "it", card, copies)
                .map(|(_, text)| text[24..text.len() - 2].to_owned())
        };
        assert_eq!(edited("/* \"a\": 1 */ \"a\": 2.0", "a", 3).unwrap(), "/* \"a\": 1 */ \"a\": 3");
        assert_eq!(
            edited("\n  \"a\": 1,\n  \"b\": 1, // Why.\n", "a", 0).unwrap(),
            "\n  \"b\": 1, // Why.\n"
        );
        assert_eq!(
            edited("\"a\": 1 // Why.\n", "b\"", 1).unwrap(),
            "\"a\": 1, // Why.\n    r#\"b\"\"#: 1,\n"
        );
        assert!(edited("\"a\": 3", "a", 4).unwrap_err().contains("at most 3"));
        assert!(edited("\"a\": 50", "b", 1).unwrap_err().contains("at most 50"));
        assert_eq!(edited("\"a\": 60", "a", 59).unwrap(), "\"a\": 59");
    }
}
