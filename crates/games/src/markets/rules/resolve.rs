//! What each effect does. None is random, and none looks at the order of a deck but to draw.

use std::cmp::Reverse;

use tinyvec::ArrayVec;

use super::Play;
use crate::markets::effects::{Effect, Target};
use crate::markets::numbers::{Kind, MOST_INCOME};
use crate::markets::state::{Company, Held, MOST_ON_BOARD, STARTING_HEALTH, Trend};

/// The card whose effect it is.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub seat: usize,
    pub id: u16,
    pub kind: Kind,
    /// The company that its buyer picked.
    pub chosen: Option<u16>,
}

type Ids = ArrayVec<[u16; 2 * MOST_ON_BOARD]>;

impl Play<'_> {
    pub(super) fn resolve(&mut self, source: Source, effect: &Effect) {
        let seat = source.seat;
        let investor = |target| if target == Target::Owner { seat } else { 1 - seat };
        match *effect {
            Effect::Damage(damage, target @ (Target::Owner | Target::Rival)) => {
                self.at.sides[investor(target)].hurt(damage.0)
            }
            Effect::Heal(health, target @ (Target::Owner | Target::Rival)) => {
                let side = &mut self.at.sides[investor(target)];
                if side.health > 0 {
                    side.health = STARTING_HEALTH.min(side.health + health.0);
                }
            }
            Effect::Damage(damage, target) => {
                self.change(source, target, |company| company.take(damage.0))
            }
            Effect::Heal(health, target) => self.change(source, target, |company| {
                company.health = company.full_health.min(company.health + health.0)
            }),
            Effect::Buff(attack, health, target) => {
                self.change(source, target, |company| company.grow(attack.0, health.0))
            }
            Effect::Weaken(attack, health, target) => {
                self.change(source, target, |company| company.grow(-attack.0, -health.0))
            }
            Effect::Grant(keyword, target) => {
                self.change(source, target, |company| company.grant(keyword))
            }
            Effect::Draw(cards) => {
                for _ in 0..cards.0 {
                    self.at.draw(seat);
                }
            }
            Effect::Summon(copies, ref named) => self.open(seat, named.kind, copies.0, true),
            Effect::Clone(copies, Target::Itself) => self.open(seat, source.kind, copies.0, true),
            Effect::Clone(copies, target) => {
                for id in self.targets(source, target) {
                    if let Some((_, &Company { kind, .. })) = self.at.company(id) {
                        self.open(seat, kind, copies.0, true);
                    }
                }
            }
            Effect::Revive(price) => self.revive(seat, price.0),
            Effect::Return(target) => {
                for id in self.targets(source, target) {
                    self.send_back(id);
                }
            }
            Effect::Discard(cards) => {
                for _ in 0..cards.0 {
                    self.discard_dearest(1 - seat);
                }
            }
            Effect::Capital(money) => {
                let side = &mut self.at.sides[seat];
                side.capital = (side.capital + money.0).min(10 * MOST_INCOME);
            }
            Effect::Rate(change) => {
                self.at.base_rate = (self.at.base_rate + change.0).clamp(0, 100)
            }
            Effect::Forgive(debt) => {
                self.at.sides[seat].debt -= debt.0.min(self.at.sides[seat].debt)
            }
            Effect::Market { turns, sector, attack, cost, rate } => self.start_trend(Trend {
                kind: source.kind,
                turns: turns.0 as u8,
                sector,
                attack: attack.0,
                cost: cost.0 as i16,
                rate: rate.0,
            }),
            Effect::InDebt(ref effects) if self.at.sides[seat].debt > 0 => {
                for effect in effects {
                    self.resolve(source, effect);
                }
            }
            Effect::InDebt(_) => {}
        }
    }

    /// Adds a trend. If there is no room for it, the oldest ends.
    fn start_trend(&mut self, trend: Trend) {
        let trends = &mut self.at.trends;
        if trends.len() == trends.capacity() {
            trends.remove(0);
        }
        trends.push(trend);
    }

    /// A company with no health left is past help or harm.
    fn targets(&self, source: Source, target: Target) -> Ids {
        let others = |whose| {
            self.at
                .companies(source.seat, whose)
                .filter(move |company| company.id != source.id && company.health > 0)
        };
        let standing = |id: u16| {
            self.at.company(id).map(|(_, company)| company).filter(|company| company.health > 0)
        };
        let one = match target {
            Target::All(whose) => return others(whose).map(|company| company.id).collect(),
            Target::AllIn(whose, sector) => {
                return others(whose)
                    .filter(|company| company.sector == sector)
                    .map(|company| company.id)
                    .collect();
            }
            Target::Owner | Target::Rival => None,
            Target::Itself => standing(source.id),
            Target::Chosen(_) => source.chosen.and_then(standing),
            Target::Strongest(whose) => {
                others(whose).min_by_key(|company| Reverse(self.at.attack_of(company)))
            }
            Target::Weakest(whose) => {
                others(whose).min_by_key(|company| self.at.attack_of(company))
            }
        };
        one.map(|company| company.id).into_iter().collect()
    }

    fn change(&mut self, source: Source, target: Target, mut change: impl FnMut(&mut Company)) {
        let ids = self.targets(source, target);
        for side in &mut self.at.sides {
            for company in &mut side.board {
                if ids.contains(&company.id) {
                    change(company);
                }
            }
        }
    }

    /// Puts so many of a company on a board, as far as there is room.
    fn open(&mut self, seat: usize, kind: Kind, count: i16, is_copy: bool) {
        for _ in 0..(count as usize).min(MOST_ON_BOARD - self.at.sides[seat].board.len()) {
            let company = Company::new(self.at.new_id(), kind, self.card(kind), is_copy);
            self.at.sides[seat].board.push(company);
        }
    }

    /// Brings back the dearest discarded company that costs at most `most`. A tie goes to the latest.
    fn revive(&mut self, seat: usize, most: i32) {
        let side = &self.at.sides[seat];
        let cards = side.discard.iter().map(|&kind| self.card(kind)).enumerate();
        let dearest = cards
            .filter(|(_, card)| !card.is_event && card.cost <= most)
            .max_by_key(|(_, card)| card.cost);
        if let Some((place, _)) = dearest.filter(|_| side.has_room()) {
            let kind = self.at.sides[seat].discard.remove(place);
            self.open(seat, kind, 1, false);
        }
    }

    fn send_back(&mut self, id: u16) {
        let Some((seat, &Company { kind, is_copy, .. })) = self.at.company(id) else { return };
        let side = &mut self.at.sides[seat];
        side.board.retain(|company| company.id != id);
        if !is_copy {
            side.receive(Held { id, kind, is_known: true });
        }
    }

    /// Discards the dearest card in a seat's hand. A tie goes to the latest.
    fn discard_dearest(&mut self, seat: usize) {
        let hand = self.at.sides[seat].hand.iter().enumerate();
        if let Some((place, _)) = hand.max_by_key(|(_, held)| self.card(held.kind).cost) {
            let side = &mut self.at.sides[seat];
            side.discard.push(side.hand.remove(place).kind);
        }
    }
}
