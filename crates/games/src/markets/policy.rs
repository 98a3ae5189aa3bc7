//! A quick, sensible player for the inside of a search. It buys its dearest cards, takes the fights that
//! pay, sends the rest at the rival, and repays what it can. It never borrows.

use std::cmp::Reverse;

use tickwright_search::Game;

use super::numbers::STEP;
use super::state::{Company, Markets};
use super::{Move, evaluate};

impl Markets {
    /// Plays until a turn begins, or the game ends.
    pub fn play_until(&mut self, turn: u8) {
        while self.result().is_none() && self.turn < turn {
            if self.is_mulligan() {
                self.apply(Move::Mulligan(0));
                continue;
            }
            let mut passed_over = Vec::new();
            while let Some(purchase) = self.quick_purchase(&mut passed_over) {
                self.apply(purchase);
            }
            while let Some(attack) = self.quick_attack() {
                self.apply(attack);
            }
            let mine = &self.sides[self.mover()];
            let repayment = Move::Repay((mine.debt.min(mine.spendable()) / STEP * STEP) as u16);
            for last in [repayment, Move::EndTurn] {
                if self.why_illegal(last).is_none() {
                    self.apply(last);
                }
            }
        }
    }

    /// A company that is not aimed is bought unseen, and any other card is tried out first.
    fn quick_purchase(&self, passed_over: &mut Vec<u16>) -> Option<Move> {
        let seat = self.to_move()?;
        loop {
            let buyable = self.sides[seat].hand.iter().filter(|held| {
                self.obstacle(self.card(held.kind)).is_none() && !passed_over.contains(&held.id)
            });
            let held = buyable.min_by_key(|held| Reverse(self.card(held.kind).cost))?;
            let card = self.card(held.kind);
            let buy = |target| Move::Buy { card: held.id, target };
            let mut targets =
                card.aim.into_iter().flat_map(|whose| self.companies(seat, whose)).peekable();
            if !card.is_event && targets.peek().is_none() {
                return Some(buy(None));
            }
            let mut best = (evaluate::position(self, seat), None);
            let mut after = self.clone();
            for purchase in targets
                .map(|target| buy(Some(target.id)))
                .chain(card.aim.is_none().then(|| buy(None)))
            {
                after.position = self.position;
                after.apply(purchase);
                let value = evaluate::position(&after, seat);
                if value > best.0 {
                    best = (value, Some(purchase));
                }
            }
            if best.1.is_some() {
                return best.1;
            }
            passed_over.push(held.id);
        }
    }

    fn quick_attack(&self) -> Option<Move> {
        let seat = self.to_move()?;
        let mine = &self.sides[seat];
        let theirs = &self.sides[1 - seat];
        let ready = || mine.board.iter().filter(|company| self.can_attack(company));
        let defended = theirs.has_defender();
        let face = Move::Attack { attacker: ready().next()?.id, target: None };
        if !defended && ready().map(|company| self.attack_of(company)).sum::<i16>() >= theirs.health
        {
            return Some(face);
        }
        // What a blow costs a company's owner, by the evaluation.
        let loss = |company: &Company, blow: i16| match blow {
            0 => 0.0,
            _ if company.insured => 1.0,
            _ if blow >= company.health => evaluate::worth(self, company),
            _ => f64::from(blow),
        };
        // With a Defender in the way there is nothing else to do, and wearing it down is worth a little.
        let point_of_health = evaluate::point_of_health(theirs.health);
        let mut best = (0.0, None);
        for attacker in ready() {
            let blow = self.attack_of(attacker);
            let instead = if defended { -2.0 } else { f64::from(blow) * point_of_health };
            for target in theirs.board.iter().filter(|target| target.defender || !defended) {
                let gain = loss(target, blow) - loss(attacker, self.attack_of(target)) - instead;
                if gain > best.0 {
                    best = (
                        gain,
                        Some(Move::Attack { attacker: attacker.id, target: Some(target.id) }),
                    );
                }
            }
        }
        best.1.or((!defended).then_some(face))
    }
}
