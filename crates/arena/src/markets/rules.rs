//! Which moves are legal, and what they do.

use arrayvec::ArrayVec;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use tickwright_search::{Game, Rng};

use super::cards::{Card, Effect};
use super::state::{Company, Held, Kind, MOST_INCOME, Markets, STARTING_HEALTH};
use super::{Keyword, Move};

impl Markets {
    /// Buys, then attacks, then ending the turn. The game must not be over.
    pub fn list_moves(&self, moves: &mut Vec<Move>) {
        let (mine, theirs) = (&self.sides[self.mover], &self.sides[1 - self.mover]);
        if self.is_mulligan() {
            return moves.extend((0..1 << mine.hand.len()).map(Move::Mulligan));
        }
        if !mine.board.is_full() {
            let affordable =
                mine.hand.iter().filter(|held| self.card(held.kind).cost <= mine.spendable());
            moves.extend(affordable.map(|held| Move::Buy(held.id)));
        }
        let defended = theirs.has_defender();
        for &Company { id: attacker, .. } in
            mine.board.iter().filter(|company| company.can_attack())
        {
            let companies = theirs
                .board
                .iter()
                .filter(|target| target.defender || !defended)
                .map(|target| Some(target.id));
            moves.extend(
                companies
                    .chain((!defended).then_some(None))
                    .map(|target| Move::Attack { attacker, target }),
            );
        }
        moves.push(Move::EndTurn);
    }

    /// Why a seat may not make a move, if it may not.
    pub fn refusal(&self, seat: usize, chosen: Move) -> Option<&'static str> {
        let (mine, theirs) = (&self.sides[seat], &self.sides[1 - seat]);
        let unless = |fine: bool, reason| (!fine).then_some(reason);
        match chosen {
            _ if self.outcome().is_some() => Some("the game is over"),
            _ if seat != self.mover => Some("it is not your turn"),
            Move::Mulligan(_) if !self.is_mulligan() => Some("the mulligan is over"),
            Move::Mulligan(places) => {
                unless(places >> mine.hand.len() == 0, "your hand has no such card")
            }
            _ if self.is_mulligan() => Some("the mulligan comes first"),
            Move::Buy(id) => match mine.hand.iter().find(|held| held.id == id) {
                None => Some("that card is not in your hand"),
                Some(_) if mine.board.is_full() => Some("your board is full"),
                Some(held) => unless(
                    self.card(held.kind).cost <= mine.spendable(),
                    "you do not have the capital",
                ),
            },
            Move::Attack { attacker, target } => {
                match (mine.company(attacker), target.map(|target| theirs.company(target))) {
                    (None, _) => Some("that company is not on your board"),
                    (Some(company), _) if company.attack == 0 => Some("that company has no attack"),
                    (Some(company), _) if !company.ready => {
                        Some("that company cannot attack until your next turn")
                    }
                    (_, Some(None)) => Some("that target is not on your rival's board"),
                    (_, target) => unless(
                        target.flatten().is_some_and(|target| target.defender)
                            || !theirs.has_defender(),
                        "a Defender must be attacked first",
                    ),
                }
            }
            Move::EndTurn => None,
        }
    }

    /// The move must be legal.
    pub fn make(&mut self, chosen: Move) {
        match chosen {
            Move::Mulligan(places) => self.mulligan(places),
            Move::Buy(id) => self.buy(id),
            Move::Attack { attacker, target } => self.attack(attacker, target),
            Move::EndTurn => self.begin_turn(),
        }
    }

    /// The new cards are drawn before the old ones are shuffled back, so they cannot be the same.
    fn mulligan(&mut self, places: u8) {
        let seat = self.mover;
        let mut returned = ArrayVec::<Kind, 8>::new();
        for place in (0..self.sides[seat].hand.len()).rev().filter(|place| places >> place & 1 == 1)
        {
            returned.push(self.sides[seat].hand.remove(place).kind);
            self.draw(seat);
        }
        let side = &mut self.sides[seat];
        if !returned.is_empty() {
            side.deck.extend(returned);
            side.deck.shuffle(&mut Rng::seed_from_u64(side.shuffle));
        }
        if seat == 0 { self.mover = 1 } else { self.begin_turn() }
    }

    fn begin_turn(&mut self) {
        (self.turn, self.mover) = (self.turn + 1, 1 - self.mover);
        if self.outcome().is_some() {
            return;
        }
        let side = &mut self.sides[self.mover];
        side.income = MOST_INCOME.min(side.income + 1);
        side.capital = side.income;
        side.board.iter_mut().for_each(|company| company.ready = true);
        self.draw(self.mover);
    }

    pub fn draw(&mut self, seat: usize) {
        let id = self.new_id();
        let side = &mut self.sides[seat];
        match side.deck.pop() {
            Some(kind) if side.hand.is_full() => side.discard.push(kind),
            Some(kind) => side.hand.push(Held { id, kind }),
            None => {
                side.fatigue = side.fatigue.saturating_add(1);
                side.health = side.health.saturating_sub(side.fatigue);
            }
        }
    }

    fn new_id(&mut self) -> u16 {
        let id = self.next_id;
        self.next_id = id.wrapping_add(1);
        id
    }

    fn buy(&mut self, id: u16) {
        let seat = self.mover;
        let Some(place) = self.sides[seat].hand.iter().position(|held| held.id == id) else {
            return;
        };
        let held = self.sides[seat].hand.remove(place);
        let cost = self.card(held.kind).cost;
        let side = &mut self.sides[seat];
        side.reserve -= cost.saturating_sub(side.capital);
        side.capital = side.capital.saturating_sub(cost);
        self.found(seat, held, false);
        self.trigger(seat, held, |card| &card.on_purchase);
    }

    /// Puts a company on a board, if there is room.
    fn found(&mut self, seat: usize, held: Held, is_copy: bool) {
        let company = Company::new(held, self.card(held.kind), is_copy);
        self.sides[seat].board.try_push(company).ok();
    }

    fn attack(&mut self, attacker: u16, target: Option<u16>) {
        let [first, second] = &mut self.sides;
        let (mine, theirs) = if self.mover == 0 { (first, second) } else { (second, first) };
        let Some(attacker) = mine.board.iter_mut().find(|company| company.id == attacker) else {
            return;
        };
        attacker.ready = false;
        match theirs.board.iter_mut().find(|company| Some(company.id) == target) {
            None => theirs.health = theirs.health.saturating_sub(attacker.attack),
            Some(target) => {
                target.take(attacker.attack);
                attacker.take(target.attack);
                self.bankrupt(self.mover);
                self.bankrupt(1 - self.mover);
            }
        }
    }

    /// A company reaches the discard pile after its trigger, so it cannot revive itself. No effect
    /// harms a company, so one bankruptcy never causes another.
    fn bankrupt(&mut self, seat: usize) {
        let Some(place) = self.sides[seat].board.iter().position(|company| company.health <= 0)
        else {
            return;
        };
        let Company { id, kind, is_copy, .. } = self.sides[seat].board.remove(place);
        if !is_copy {
            self.trigger(seat, Held { id, kind }, |card| &card.on_bankruptcy);
            self.sides[seat].discard.push(kind);
        }
    }

    fn trigger(&mut self, seat: usize, source: Held, effects: fn(&Card) -> &[Effect]) {
        for place in 0..effects(self.card(source.kind)).len() {
            self.take_effect(seat, source, effects(self.card(source.kind))[place]);
        }
    }

    fn take_effect(&mut self, seat: usize, source: Held, effect: Effect) {
        match effect {
            Effect::Clone(copies) => {
                for _ in 0..self.sides[seat].board.remaining_capacity().min(copies as usize) {
                    let id = self.new_id();
                    self.found(seat, Held { id, ..source }, true);
                }
            }
            Effect::Revive { up_to } => {
                let side = &self.sides[seat];
                let costs = side.discard.iter().map(|&kind| self.card(kind).cost).enumerate();
                if let Some((place, _)) = costs
                    .filter(|&(_, cost)| cost <= up_to && !side.board.is_full())
                    .max_by_key(|&(_, cost)| cost)
                {
                    let revived =
                        Held { id: self.new_id(), kind: self.sides[seat].discard.remove(place) };
                    self.found(seat, revived, false);
                }
            }
            Effect::Draw(cards) => (0..cards).for_each(|_| self.draw(seat)),
            Effect::Damage(damage) => {
                self.sides[1 - seat].health = self.sides[1 - seat].health.saturating_sub(damage)
            }
            Effect::Heal(health) => {
                self.sides[seat].health = STARTING_HEALTH.min(self.sides[seat].health + health)
            }
            Effect::Buff { attack, health } => {
                for company in
                    self.sides[seat].board.iter_mut().filter(|company| company.id != source.id)
                {
                    (company.attack, company.health) = (
                        company.attack.saturating_add(attack),
                        company.health.saturating_add(health),
                    );
                }
            }
        }
    }
}

impl Company {
    pub fn new(Held { id, kind }: Held, card: &Card, is_copy: bool) -> Self {
        let [ready, insured, defender] =
            [Keyword::Rush, Keyword::Insured, Keyword::Defender].map(|keyword| card.has(keyword));
        Self {
            id,
            kind,
            attack: card.attack,
            health: card.health,
            ready,
            insured,
            defender,
            is_copy,
        }
    }

    pub fn can_attack(&self) -> bool {
        self.ready && self.attack > 0
    }

    fn take(&mut self, damage: i16) {
        if damage > 0 && !std::mem::take(&mut self.insured) {
            self.health -= damage;
        }
    }
}
