//! Loads a project's cards and decks.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use tickwright_runtime::{Diagnostic, Errors, suggest};

use super::cards::Card;
use super::state::{Kind, MOST_IN_DECK, Markets};
use crate::data::{Data, File, Format, whole};
use crate::world::{Dealer, GameWorld, World};

const DECK_SIZE: RangeInclusive<usize> = 20..=MOST_IN_DECK;
const MOST_COPIES: u32 = 3;
const DEFAULT_DECK: &str = "clone";

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Cards")]
struct CardFile {
    #[serde(rename = "format")]
    _format: Format,
    cards: Vec<Card>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Deck")]
struct DeckFile {
    #[serde(rename = "format")]
    _format: Format,
    #[serde(deserialize_with = "listed")]
    cards: Vec<(String, Copies)>,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Copies(#[serde(deserialize_with = "copies")] u32);

fn copies<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    whole(deserializer, 0, MOST_COPIES)
}

/// A map as its entries, since reading it as a map would silently drop a card listed twice.
fn listed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(String, Copies)>, D::Error> {
    struct Entries;
    impl<'de> Visitor<'de> for Entries {
        type Value = Vec<(String, Copies)>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map from a card's id to its number of copies")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
    deserializer.deserialize_map(Entries)
}

pub(super) struct Catalogue {
    /// In the order of their ids.
    pub cards: Arc<[Card]>,
    pub decks: BTreeMap<String, Vec<Kind>>,
}

pub(crate) fn load(data: Data<'_>) -> Result<Arc<dyn Dealer>, Errors> {
    Ok(Arc::new(Catalogue::read(data)?))
}

impl Catalogue {
    pub fn read(data: Data<'_>) -> Result<Self, Errors> {
        let mut errors = Vec::new();
        let cards = read_cards(data, &mut errors);
        // Decks would only repeat the trouble with the cards.
        Errors::check(std::mem::take(&mut errors))?;
        let decks = data
            .folder("decks")
            .into_iter()
            .filter_map(|(name, file)| Some((name, read_deck(&file, &cards, &mut errors)?)))
            .collect();
        Errors::check(errors)?;
        Ok(Self { cards, decks })
    }
}

/// A project's card replaces the starter's card of the same id, and the rest of the starter's stay.
fn read_cards(data: Data<'_>, errors: &mut Vec<Diagnostic>) -> Arc<[Card]> {
    let mut cards = BTreeMap::new();
    let starter_only = Data { project: data.starter, ..data }.folder("cards").into_values();
    for (layer, files) in [
        starter_only.collect(),
        data.folder("cards").into_values().filter(|file| !file.from_starter).collect::<Vec<_>>(),
    ]
    .iter()
    .enumerate()
    {
        for file in files {
            for card in file
                .parse::<CardFile>()
                .map_err(|error| errors.push(error))
                .map(|read| read.cards)
                .unwrap_or_default()
            {
                let id = card.id.clone();
                match cards.insert(id.clone(), (layer, file.path, card)) {
                    Some((same, first, _)) if same == layer => errors
                        .push(file.error(&id, format!("the card `{id}` is already in {first}"))),
                    _ if cards.len() == usize::from(Kind::MAX) => errors
                        .push(file.error(&id, format!("there are over {} cards", Kind::MAX - 1))),
                    _ => {}
                }
            }
        }
    }
    cards.into_values().map(|(_, _, card)| card).collect()
}

fn read_deck(file: &File<'_>, cards: &[Card], errors: &mut Vec<Diagnostic>) -> Option<Vec<Kind>> {
    let listed = file.parse::<DeckFile>().map_err(|error| errors.push(error)).ok()?.cards;
    let mut counts = BTreeMap::new();
    for (id, Copies(copies)) in &listed {
        match cards.binary_search_by(|card| card.id.cmp(id)) {
            Ok(kind) if counts.insert(kind as Kind, *copies).is_none() => {}
            Ok(_) => errors.push(file.error(id, format!("`{id}` is listed twice"))),
            Err(_) => errors.push(
                file.error(id, format!("there is no card `{id}`"))
                    .with_help(suggest(id, cards.iter().map(|card| &*card.id))),
            ),
        }
    }
    let size = listed.iter().map(|(_, Copies(copies))| *copies as usize).sum();
    if !DECK_SIZE.contains(&size) {
        errors.push(file.error(
            "",
            format!(
                "a deck has {} to {} cards, and this one has {size}",
                DECK_SIZE.start(),
                DECK_SIZE.end()
            ),
        ));
    }
    Some(
        counts
            .into_iter()
            .flat_map(|(kind, copies)| std::iter::repeat_n(kind, copies as usize))
            .collect(),
    )
}

impl Dealer for Catalogue {
    fn decks(&self) -> Vec<String> {
        let mut names: Vec<_> = self.decks.keys().cloned().collect();
        names.sort_by_key(|name| name != DEFAULT_DECK);
        names
    }

    fn deal(&self, seed: u64, decks: [&str; 2], narrated: bool) -> Box<dyn World> {
        Box::new(GameWorld::new(
            Markets::deal(self.cards.clone(), decks.map(|deck| &self.decks[deck][..]), seed),
            narrated,
        ))
    }
}
