//! Deck files, and the rules that a deck must keep to.

use std::ops::RangeInclusive;

use serde::Deserialize;
use tickwright_runtime::{Diagnostic, Errors, composed, suggest};

use super::cards::{Card, kind_of};
use super::numbers::{Kind, Within};
use super::state::MOST_IN_DECK;
use tickwright_world::data::{File, Format, Listed, MOST_ERRORS};

/// A deck as its file lists it, whether or not it keeps to the rules.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Deck {
    /// Each card's id and its number of copies, in the file's order.
    pub cards: Vec<(String, usize)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Deck")]
struct Written {
    #[serde(rename = "format")]
    _format: Format,
    cards: Listed<Within<0, 999>>,
}

impl Deck {
    /// How many cards a deck may have.
    pub const SIZE: RangeInclusive<usize> = 20..=MOST_IN_DECK;
    /// How many of one card.
    pub const MOST_COPIES: usize = 3;

    /// Reads a deck file. `path` is only for the error.
    ///
    /// # Errors
    /// Fails if the text is not a deck, or is of a newer format.
    pub fn parse(path: &str, text: &str) -> Result<Self, Diagnostic> {
        Self::read(&File::new(path, text))
    }

    fn read(file: &File<'_>) -> Result<Self, Diagnostic> {
        file.parse().map(|Written { cards, .. }| Self {
            cards: cards.0.into_iter().map(|(id, copies)| (id, copies.0 as usize)).collect(),
        })
    }

    /// How many cards it has.
    pub fn size(&self) -> usize {
        self.cards.iter().map(|(_, copies)| copies).sum()
    }

    /// How many copies of a card it has.
    pub fn copies(&self, id: &str) -> usize {
        let id = composed(id);
        self.cards
            .iter()
            .filter(|(listed, _)| composed(listed) == id)
            .map(|(_, copies)| copies)
            .sum()
    }
}

/// The cards of a deck that keeps to the rules, in the catalogue's order.
pub(super) fn load(file: &File<'_>, cards: &[Card]) -> Result<Vec<Kind>, Errors> {
    let deck = Deck::read(file)?;
    let mut kinds = std::collections::BTreeMap::new();
    let mut errors = Vec::new();
    for (id, copies) in &deck.cards {
        if errors.len() == MOST_ERRORS {
            break;
        }
        errors.extend(match kind_of(cards, id) {
            None => Some(
                file.error(id, format!("there is no card `{id}`"))
                    .with_help(suggest(id, cards.iter().map(|card| &*card.id))),
            ),
            Some(_) if *copies > Deck::MOST_COPIES => Some(file.error(
                id,
                format!(
                    "a deck has at most {} of a card, and this one has {copies} of `{id}`",
                    Deck::MOST_COPIES
                ),
            )),
            Some(kind) => kinds
                .insert(kind, *copies)
                .map(|_| file.error(id, format!("`{id}` is listed twice"))),
        });
    }
    if !Deck::SIZE.contains(&deck.size()) {
        let (least, most) = Deck::SIZE.into_inner();
        errors.push(file.error_at(
            "cards",
            format!("a deck has {least} to {most} cards, and this one has {}", deck.size()),
        ));
    }
    Errors::check(errors)?;
    Ok(kinds.into_iter().flat_map(|(kind, copies)| std::iter::repeat_n(kind, copies)).collect())
}
