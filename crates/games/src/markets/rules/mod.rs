//! Applies a move to a position, with all that it triggers.

mod resolve;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use tickwright_search::Rng;
use tinyvec::ArrayVec;

use self::resolve::Source;
use super::Move;
use super::cards::{Card, Trigger};
use super::numbers::{Kind, MOST_INCOME, STEP};
use super::state::{Company, MOST_ON_BOARD, Markets, Position};

/// Bankruptcies can revive companies that cause more. Past this many in one move, triggers do nothing.
const MOST_TRIGGERS: u8 = 60;
/// Each this many dollars of unpaid interest, or part of it, costs one health.
const DOLLARS_A_HEALTH: u32 = 250;

/// A move that is being applied to a position.
pub(super) struct Play<'a> {
    pub cards: &'a [Card],
    pub at: &'a mut Position,
    triggers_left: u8,
}

impl<'a> Play<'a> {
    pub fn new(game: &'a mut Markets) -> Self {
        Self { cards: &game.cards, at: &mut game.position, triggers_left: MOST_TRIGGERS }
    }

    pub fn card(&self, kind: Kind) -> &'a Card {
        &self.cards[usize::from(kind)]
    }

    /// The move must be legal.
    #[inline]
    pub fn make(mut self, chosen: Move) {
        let mover = self.at.mover();
        let mine = &mut self.at.sides[mover];
        match chosen {
            Move::Mulligan(places) => self.mulligan(places),
            Move::Buy { card, target } => self.buy(card, target),
            Move::Attack { attacker, target } => self.attack(attacker, target),
            Move::Borrow(dollars) => {
                mine.debt += i32::from(dollars);
                mine.capital += i32::from(dollars);
                self.at.has_borrowed = true;
            }
            Move::Repay(dollars) => {
                mine.debt -= i32::from(dollars);
                mine.spend(dollars.into());
            }
            Move::EndTurn => self.end_turn(),
        }
    }

    /// The new cards are drawn before the old ones are shuffled back, so they cannot be the same.
    #[inline(never)]
    fn mulligan(&mut self, places: u8) {
        let seat = self.at.mover();
        let mut returned = ArrayVec::<[Kind; 8]>::new();
        for place in
            (0..self.at.sides[seat].hand.len()).rev().filter(|place| places >> place & 1 == 1)
        {
            returned.push(self.at.sides[seat].hand.remove(place).kind);
            self.at.draw(seat);
        }
        let side = &mut self.at.sides[seat];
        if !returned.is_empty() {
            side.deck.extend(returned);
            side.deck.shuffle(&mut Rng::seed_from_u64(side.shuffle));
        }
        if seat == 0 { self.at.seat = 1 } else { self.begin_turn() }
    }

    #[inline(never)]
    fn end_turn(&mut self) {
        self.trigger_board(Trigger::TurnEnd);
        if !self.at.trends.is_empty() {
            self.at.trends.retain_mut(|trend| {
                trend.turns -= 1;
                trend.turns > 0
            });
        }
        if self.at.result().is_none() {
            self.begin_turn();
        }
    }

    fn begin_turn(&mut self) {
        let at = &mut *self.at;
        at.turn += 1;
        at.seat = 1 - at.seat;
        at.purchases = 0;
        at.has_borrowed = false;
        if at.result().is_some() {
            return;
        }
        let seat = at.mover();
        let interest = at.interest(at.mover());
        let side = &mut at.sides[seat];
        side.income = MOST_INCOME.min(side.income + STEP);
        side.capital = side.income;
        let paid = interest.min(side.spendable());
        side.spend(paid);
        side.hurt(interest.abs_diff(paid).div_ceil(DOLLARS_A_HEALTH) as i16);
        for company in &mut side.board {
            company.ready = true;
            company.has_attacked = false;
        }
        at.draw(seat);
        self.trigger_board(Trigger::TurnStart);
    }

    /// An event reaches the discard pile after its effects.
    #[inline(never)]
    fn buy(&mut self, id: u16, chosen: Option<u16>) {
        let seat = self.at.mover();
        let Some(place) = self.at.sides[seat].hand.iter().position(|held| held.id == id) else {
            return;
        };
        let kind = self.at.sides[seat].hand.remove(place).kind;
        let card = self.card(kind);
        let price = self.at.price_of(self.card(kind));
        self.at.purchases += 1;
        self.at.sides[seat].spend(price);
        if !card.is_event {
            self.at.sides[seat].board.push(Company::new(id, kind, card, false));
        }
        // Only an effect can bankrupt a company.
        if card.on(Trigger::Purchase).is_empty() {
            return;
        }
        self.trigger(Source { seat, id, kind, chosen }, Trigger::Purchase);
        if card.is_event {
            self.at.sides[seat].discard.push(kind);
        }
        self.settle();
    }

    #[inline(never)]
    fn attack(&mut self, attacker: u16, target: Option<u16>) {
        let seat = self.at.mover();
        let rival = 1 - self.at.mover();
        let place = |seat: usize, id| {
            self.at.sides[seat].board.iter().position(|company| Some(company.id) == id)
        };
        let (Some(attacker), target) = (place(seat, Some(attacker)), place(rival, target)) else {
            return;
        };
        let blow = self.at.attack_of(&self.at.sides[seat].board[attacker]);
        let answer =
            target.map_or(0, |target| self.at.attack_of(&self.at.sides[rival].board[target]));
        let attacker = &mut self.at.sides[seat].board[attacker];
        attacker.ready = false;
        attacker.has_attacked = true;
        attacker.take(answer);
        match target {
            None => self.at.sides[rival].hurt(blow),
            Some(target) => {
                self.at.sides[rival].board[target].take(blow);
                self.settle();
            }
        }
    }

    fn trigger(&mut self, source: Source, trigger: Trigger) {
        let effects = self.card(source.kind).on(trigger);
        if !effects.is_empty() && self.triggers_left > 0 {
            self.triggers_left -= 1;
            for effect in effects.iter() {
                self.resolve(source, effect);
            }
        }
    }

    /// Fires a trigger for each company that the mover has now, the oldest first.
    #[inline(always)]
    fn trigger_board(&mut self, trigger: Trigger) {
        if self.at.sides[self.at.mover()].board.iter().any(|company| self.has(company, trigger)) {
            self.trigger_each(trigger);
        }
    }

    #[inline(always)]
    fn has(&self, company: &Company, trigger: Trigger) -> bool {
        !self.card(company.kind).on(trigger).is_empty() && !company.is_copy
    }

    #[inline(never)]
    fn trigger_each(&mut self, trigger: Trigger) {
        let seat = self.at.mover();
        let mut waiting = ArrayVec::<[(u16, Kind); MOST_ON_BOARD]>::new();
        for company in self.at.sides[seat].board.iter().filter(|company| self.has(company, trigger))
        {
            waiting.push((company.id, company.kind));
        }
        for &(id, kind) in &waiting {
            if self.at.sides[seat].company(id).is_some() && self.at.result().is_none() {
                self.trigger(Source { seat, id, kind, chosen: None }, trigger);
                self.settle();
            }
        }
    }

    /// All the bankrupt companies leave together. Then, the mover's first, each has its trigger and
    /// only afterwards joins the discard pile, so that it cannot revive itself.
    fn settle(&mut self) {
        while self.at.sides.iter().any(|side| side.board.iter().any(|company| company.health <= 0))
        {
            let mut fallen = ArrayVec::<[(u8, u16, Kind); 2 * MOST_ON_BOARD]>::new();
            for seat in [self.at.seat, 1 - self.at.seat] {
                self.at.sides[usize::from(seat)].board.retain(|company| {
                    if company.health <= 0 && !company.is_copy {
                        fallen.push((seat, company.id, company.kind));
                    }
                    company.health > 0
                });
            }
            for &(seat, id, kind) in &fallen {
                self.trigger(
                    Source { seat: seat.into(), id, kind, chosen: None },
                    Trigger::Bankruptcy,
                );
                self.at.sides[usize::from(seat)].discard.push(kind);
            }
        }
    }
}
