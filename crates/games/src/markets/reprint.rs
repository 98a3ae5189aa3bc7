//! Changes the cards under a game in progress.

use std::sync::Arc;

use super::Keyword;
use super::cards::{Card, kind_of};
use super::catalogue::link;
use super::numbers::Kind;
use super::state::Markets;

impl Markets {
    /// Every card in the game becomes the new card of its id. Companies keep their damage and what
    /// effects have given them, and none goes bankrupt for it. A card that has been deleted stays
    /// as it was, and so does one that has turned from a company into an event.
    pub fn reprint(&mut self, new: &Arc<[Card]>) {
        let successor = |old: &Card| {
            kind_of(new, &old.id)
                .map(|kind| &new[usize::from(kind)])
                .filter(|card| old.is_event || !card.is_event)
        };
        let kept = self.cards.iter().filter(|old| successor(old).is_none());
        let mut cards: Vec<_> = kept.chain(new.iter()).cloned().collect();
        cards.sort_by(|a, b| a.id.cmp(&b.id));
        cards.dedup_by(|later, first| later.id == first.id);
        if cards.len() > usize::from(Kind::MAX) {
            return;
        }
        link(&mut cards);
        let old = std::mem::replace(&mut self.cards, cards.into());
        let rekind = |kind: &mut Kind| {
            *kind = kind_of(&self.cards, &old[usize::from(*kind)].id).unwrap_or_default()
        };
        for trend in &mut self.position.trends {
            rekind(&mut trend.kind);
        }
        for side in &mut self.position.sides {
            let in_hand = side.hand.iter_mut().map(|held| &mut held.kind);
            for kind in side.deck.iter_mut().chain(&mut side.discard).chain(in_hand) {
                rekind(kind);
            }
            for company in &mut side.board {
                let was = &old[usize::from(company.kind)];
                rekind(&mut company.kind);
                let is = &self.cards[usize::from(company.kind)];
                company
                    .grow(is.attack - was.attack, (is.health - was.health).max(1 - company.health));
                company.sector = is.sector;
                for (has, keyword) in [
                    (&mut company.defender, Keyword::Defender),
                    (&mut company.insured, Keyword::Insured),
                ] {
                    if was.has(keyword) != is.has(keyword) {
                        *has = is.has(keyword);
                    }
                }
            }
        }
    }
}
