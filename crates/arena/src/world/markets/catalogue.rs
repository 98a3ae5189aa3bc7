//! Loads a project's cards and decks.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use tickwright_runtime::{Diagnostic, Errors, composed, suggest};

use super::cards::{Card, kind_of};
use super::effects::Effect;
use super::numbers::Kind;
use super::state::Markets;
use super::{CardView, Mistake, Scene, deck, pattern};
use crate::Error;
use crate::data::{Data, File, Format, MOST_ERRORS, data_name};
use crate::world::{Dealer, GameWorld, World};

const DEFAULT_DECK: &str = "clone";

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Cards")]
struct CardFile {
    #[serde(rename = "format")]
    _format: Format,
    cards: Vec<Card>,
}

pub(super) struct Catalogue {
    /// In the order of their ids.
    pub cards: Arc<[Card]>,
    /// A deck with an error stops only the matches that would use it.
    pub decks: BTreeMap<String, Result<Vec<Kind>, Errors>>,
}

pub(crate) fn load(data: Data<'_>) -> Result<Arc<dyn Dealer>, Errors> {
    Ok(Arc::new(Catalogue::read(data)?))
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
        let decks = data
            .folder("decks")
            .into_iter()
            .map(|(name, file)| (name, deck::load(&file, &cards)))
            .collect();
        Ok(Self { cards, decks })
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
    let (mut cards, mut errors) = (BTreeMap::<_, (usize, File<'_>, Card)>::new(), Vec::new());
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

impl Dealer for Catalogue {
    fn decks(&self) -> Vec<String> {
        let mut names: Vec<_> = self.decks.keys().cloned().collect();
        names.sort_by_key(|name| name != DEFAULT_DECK);
        names
    }

    fn deck(&self, name: Option<&str>) -> Vec<String> {
        let kinds = self
            .decks
            .get(&data_name(name.unwrap_or(DEFAULT_DECK)))
            .into_iter()
            .flatten()
            .flatten();
        kinds.map(|&kind| self.cards[usize::from(kind)].name.to_string()).collect()
    }

    fn cards(&self) -> Vec<CardView> {
        self.cards.iter().map(|card| CardView::printed(card, &self.cards)).collect()
    }

    fn diagnostics(&self) -> Vec<&Diagnostic> {
        self.decks
            .values()
            .filter_map(|deck| deck.as_ref().err())
            .flat_map(Errors::diagnostics)
            .collect()
    }

    fn deal(
        &self,
        seed: u64,
        decks: [Option<&str>; 2],
        narrated: bool,
    ) -> Result<Box<dyn World>, Error> {
        Ok(Box::new(GameWorld::new(self.game(seed, decks)?, seed, narrated)))
    }

    fn stage(&self, scene: Option<&Scene>, seed: u64) -> Result<Box<dyn World>, Mistake> {
        let game = scene.unwrap_or(&Scene::default()).stage(self.cards.clone())?;
        Ok(Box::new(GameWorld::new(game, seed, true)))
    }

    fn check_pattern(&self, written: &str) -> Result<(), String> {
        pattern::check(written, &self.cards())
    }

    fn covers(&self, written: &str, made: &str) -> bool {
        pattern::matches(written, made)
    }

    fn refresh(&self, world: &mut dyn World) {
        GameWorld::<Markets>::of_mut(world).change(|game| game.reprint(&self.cards));
    }
}
