//! Guesses the rival's deck from the cards that it has shown.

use std::collections::BTreeMap;

use tickwright_runtime::Text;

use super::numbers::Kind;
use super::state::Markets;

/// A card that a deck lacks counts as this many copies, since the rival may play a deck that is only like it.
const STRAY: f64 = 0.05;

impl Markets {
    /// Gives the cards from a seat's deck that both seats have seen.
    fn shown_by(&self, seat: usize) -> Vec<Kind> {
        let side = &self.sides[seat];
        let standing =
            side.board.iter().filter(|company| !company.is_copy).map(|company| company.kind);
        let returned = side.hand.iter().filter(|held| held.is_known).map(|held| held.kind);
        standing.chain(returned).chain(side.discard.iter().copied()).collect()
    }

    fn deck_lists(&self) -> BTreeMap<Text, Vec<Kind>> {
        let mut lists = BTreeMap::<_, Vec<_>>::new();
        for (kind, card) in (0..).zip(self.cards.iter()) {
            for deck in &card.decks {
                lists.entry(deck.clone()).or_default().push(kind);
            }
        }
        lists
    }

    /// Gives each of the project's decks with the chance that a seat's rival plays it, the likeliest first.
    pub(super) fn likely_decks(&self, seat: usize) -> Vec<(Text, f64)> {
        let shown = self.shown_by(1 - seat);
        let likelihood = |mut left: Vec<Kind>| {
            let size = left.len() as f64;
            let of_card = |kind: &Kind| {
                let copies = left.iter().filter(|other| *other == kind).count();
                take_one(&mut left, *kind);
                (copies as f64).max(STRAY) / size
            };
            shown.iter().map(of_card).product::<f64>()
        };
        let mut decks: Vec<_> =
            self.deck_lists().into_iter().map(|(name, list)| (name, likelihood(list))).collect();
        let total =
            decks.iter().map(|(_, likelihood)| likelihood).sum::<f64>().max(f64::MIN_POSITIVE);
        for (_, likelihood) in &mut decks {
            *likelihood /= total;
        }
        decks.sort_by(|a, b| b.1.total_cmp(&a.1));
        decks
    }

    /// Puts what is left of the likeliest decks in place of the rival's unseen cards, each deck by its chance.
    pub(super) fn infer_rivals_cards(&mut self, seat: usize) {
        let mut lists = self.deck_lists();
        let shown = self.shown_by(1 - seat);
        let mut pool = Vec::new();
        for (name, chance) in self.likely_decks(seat) {
            let mut left = lists.remove(&name).unwrap_or_default();
            for &kind in &shown {
                take_one(&mut left, kind);
            }
            let weight = chance / left.len().max(1) as f64;
            pool.extend(left.into_iter().map(|kind| (kind, weight)));
        }
        let total: f64 = pool.iter().map(|(_, weight)| weight).sum();
        let rival = &mut self.position.sides[1 - seat];
        let in_hand =
            rival.hand.iter_mut().filter(|held| !held.is_known).map(|held| &mut held.kind);
        let unseen: Vec<_> = in_hand.chain(rival.deck.iter_mut()).collect();
        // The cards are taken at even steps through the pool, so that no luck is needed.
        let step = total / unseen.len() as f64;
        for (place, card) in unseen.into_iter().enumerate() {
            let mut ahead = step * (place as f64 + 0.5);
            let is_reached = |(_, weight): &&(Kind, f64)| {
                ahead -= weight;
                ahead <= 0.0
            };
            if let Some((kind, _)) = pool.iter().find(is_reached) {
                *card = *kind;
            }
        }
    }
}

fn take_one(cards: &mut Vec<Kind>, kind: Kind) {
    if let Some(place) = cards.iter().position(|other| *other == kind) {
        cards.remove(place);
    }
}
