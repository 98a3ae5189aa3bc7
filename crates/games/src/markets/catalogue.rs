//! Loads a project's cards and decks.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use tickwright_runtime::{Diagnostic, Errors, composed, suggest};

use super::cards::{Card, kind_of};
use super::effects::Effect;
use super::numbers::Kind;
use super::scene::WrittenPosition;
use super::state::Markets;
use super::{CardView, deck, pattern};
use tickwright_world::Error;
use tickwright_world::data::{Data, File, Format, MOST_ERRORS, data_name};
use tickwright_world::{Rules, Start};

pub(super) const DEFAULT_DECK: &str = "clone";

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Cards")]
struct CardFile {
    #[serde(rename = "format")]
    _format: Format,
    cards: Vec<Card>,
}

pub(super) struct Catalogue {
    /// Every card, in the order of their ids.
    pub cards: Arc<[Card]>,
    /// A deck with an error stops only the matches that would use it.
    pub decks: BTreeMap<String, Result<Vec<Kind>, Errors>>,
}

/// Gives every card of a project, as printed. It gives none while a card file has an error.
pub fn printed_cards(data: Data<'_>) -> Vec<CardView> {
    read_cards(data).map(|cards| printed(&cards)).unwrap_or_default()
}

fn printed(cards: &[Card]) -> Vec<CardView> {
    cards.iter().map(|card| CardView::printed(card, cards)).collect()
}

/// Points each `Summon` at its card. The cards must be in order.
pub(super) fn link(cards: &mut [Card]) {
    for place in 0..cards.len() {
        let mut triggers = std::mem::take(&mut cards[place].triggers);
        for effect in triggers.iter_mut().flatten() {
            effect.each_named(&mut |named| {
                named.kind = kind_of(cards, &named.id).unwrap_or_default()
            });
        }
        cards[place].triggers = triggers;
    }
}

impl Catalogue {
    pub fn read(data: Data<'_>) -> Result<Self, Errors> {
        let cards = read_cards(data)?;
        let decks: BTreeMap<_, _> = data
            .folder("decks")
            .into_iter()
            .map(|(name, file)| (name, deck::load(&file, &cards)))
            .collect();
        let mut cards = cards.to_vec();
        for (name, kinds) in &decks {
            let name = tickwright_runtime::Text::from(name.as_str());
            for &kind in kinds.iter().flatten() {
                cards[usize::from(kind)].decks.push(name.clone());
            }
        }
        Ok(Self { cards: cards.into(), decks })
    }

    pub fn game(&self, seed: u64, decks: [Option<&str>; 2]) -> Result<Markets, Error> {
        let [first, second] = decks.map(|wanted| {
            let wanted = wanted.unwrap_or(DEFAULT_DECK);
            let deck = self.decks.get(&data_name(wanted)).ok_or_else(|| {
                Error::unknown("deck", wanted, self.decks.keys().map(String::as_str))
            })?;
            deck.as_deref().map_err(|errors| Error::from(errors.clone()))
        });
        Ok(Markets::deal(self.cards.clone(), [first?, second?], seed))
    }
}

/// A project's card replaces the starter's card of the same id, and the rest of the starter's stay.
fn read_cards(data: Data<'_>) -> Result<Arc<[Card]>, Errors> {
    let mut cards = BTreeMap::<_, (usize, File<'_>, Card)>::new();
    let mut errors = Vec::new();
    for (layer, sources) in [data.starter, data.project].into_iter().enumerate() {
        for file in File::all_in(sources, "cards") {
            for card in file
                .parse::<CardFile>()
                .map_err(|error| errors.push(error))
                .map(|read| read.cards)
                .unwrap_or_default()
            {
                let id = card.id.clone();
                match cards.insert(composed(&id), (layer, file, card)) {
                    _ if errors.len() >= MOST_ERRORS => {}
                    Some((same, first, _)) if same == layer => errors.push(
                        file.error(&id, format!("the card `{id}` is already in {}", first.path)),
                    ),
                    None if cards.len() == usize::from(Kind::MAX) => errors
                        .push(file.error(&id, format!("there are over {} cards", Kind::MAX - 1))),
                    _ => {}
                }
            }
        }
    }
    // A card that did not parse would be missed by every card that summons it.
    Errors::check(errors)?;
    let companies =
        || cards.values().filter(|(.., card)| !card.is_event).map(|(.., card)| &*card.id);
    let mistake = |(_, file, card): &(usize, File<'_>, Card)| -> Option<Diagnostic> {
        let unknown = card.effects().find_map(|(_, effect)| match effect {
            Effect::Summon(_, named)
                if cards.get(&composed(&named.id)).is_none_or(|(.., card)| card.is_event) =>
            {
                Some(&named.id)
            }
            _ => None,
        });
        let unknown = unknown.map(|id| {
            file.error(&card.id, format!("there is no company `{id}` to summon"))
                .with_help(suggest(id, companies()))
        });
        unknown.or_else(|| Some(file.error(&card.id, card.mistake()?.to_owned())))
    };
    Errors::check(cards.values().filter_map(mistake).take(MOST_ERRORS))?;
    let mut cards: Vec<_> = cards.into_values().map(|(.., card)| card).collect();
    cards.sort_by(|a, b| a.id.cmp(&b.id));
    link(&mut cards);
    Ok(cards.into())
}

impl Rules for Catalogue {
    type State = Markets;

    /// A scenario is a written position, and depends on no deal.
    fn start(&self, start: &Start<'_>) -> Result<Markets, Error> {
        let Some(file) = &start.scenario else {
            return self.game(start.seed, [0, 1].map(|seat| start.seats[seat].deck.as_deref()));
        };
        let scene = start.state::<WrittenPosition>()?.unwrap_or_default();
        scene.stage(self.cards.clone()).map_err(|(text, why)| {
            Error::from(if text.is_empty() {
                file.error_at("position", why)
            } else {
                file.error(&text, why)
            })
        })
    }

    fn refresh(&self, game: &mut Markets) {
        game.reprint(&self.cards);
    }

    fn diagnostics(&self, _: Data<'_>) -> Vec<Diagnostic> {
        let broken = self.decks.values().filter_map(|deck| deck.as_ref().err());
        broken.flat_map(Errors::diagnostics).cloned().collect()
    }

    fn cards_in(&self, deck: &str) -> Vec<String> {
        let Some(Ok(kinds)) = self.decks.get(&data_name(deck)) else { return Vec::new() };
        kinds.iter().map(|&kind| self.cards[usize::from(kind)].name.to_string()).collect()
    }

    fn check_pattern(&self, written: &str) -> Option<Result<(), String>> {
        if written == tickwright_world::engine::CONCEDE {
            return Some(Ok(()));
        }
        Some(pattern::check(written, &printed(&self.cards)))
    }

    fn covers(&self, written: &str, made: &str) -> bool {
        pattern::matches(written, made)
    }
}
