//! Which moves are legal, and why the others are not.

use super::Move;
use super::cards::Card;
use super::effects::Whose;
use super::numbers::STEP;
use super::state::{Company, MOST_DEBT, Markets, Position, Side};

/// Free cards that come back to the hand could otherwise make a turn endless.
const MOST_PURCHASES: u8 = 30;

const LOANS: [u16; 3] = [STEP as u16, 2 * STEP as u16, 3 * STEP as u16];

impl Position {
    /// The companies on the sides that `whose` means to a seat, its own first.
    pub fn companies(&self, seat: usize, whose: Whose) -> impl Iterator<Item = &Company> {
        let board =
            |seat: usize, wanted: bool| if wanted { &self.sides[seat].board[..] } else { &[] };
        board(seat, whose != Whose::Theirs).iter().chain(board(1 - seat, whose != Whose::Ours))
    }

    /// Why the mover cannot buy a card, whatever its target.
    #[inline]
    pub fn obstacle(&self, card: &Card) -> Option<&'static str> {
        let mine = &self.sides[self.mover()];
        if self.price_of(card) > mine.spendable() {
            Some("you do not have the capital")
        } else if !card.is_event && !mine.has_room() {
            Some("your board is full")
        } else {
            (self.purchases >= MOST_PURCHASES).then_some("no more can be bought in one turn")
        }
    }
}

impl Markets {
    /// Purchases, attacks, loans, and then ending the turn. The game must not be over.
    pub fn list_moves(&self, moves: &mut Vec<Move>) {
        let mine = &self.sides[self.mover()];
        if self.is_mulligan() {
            return moves.extend((0..1 << mine.hand.len()).map(Move::Mulligan));
        }
        if self.purchases < MOST_PURCHASES {
            self.list_purchases(mine, moves);
        }
        self.list_attacks(mine, moves);
        let credit = ((MOST_DEBT - mine.debt) / STEP) as usize;
        let repayable = if self.has_borrowed { 0 } else { mine.debt.min(mine.spendable()) };
        if repayable < STEP {
            moves.extend(LOANS.iter().take(credit).map(|&dollars| Move::Borrow(dollars)));
        } else {
            for (place, dollars) in LOANS.into_iter().enumerate() {
                if place < credit {
                    moves.push(Move::Borrow(dollars));
                }
                if i32::from(dollars) <= repayable {
                    moves.push(Move::Repay(dollars));
                }
            }
        }
        moves.push(Move::EndTurn);
    }

    #[inline(always)]
    fn list_purchases(&self, mine: &Side, moves: &mut Vec<Move>) {
        let spendable = mine.spendable();
        let cards = &*self.cards;
        for held in &mine.hand {
            let card = &cards[usize::from(held.kind)];
            if self.price_of(card) > spendable || !(card.is_event || mine.has_room()) {
                continue;
            }
            match card.aim {
                None => moves.push(Move::Buy { card: held.id, target: None }),
                Some(whose) => self.list_aims(held.id, card, whose, moves),
            }
        }
    }

    /// A company that is aimed can be bought with nothing to aim at.
    #[inline(never)]
    fn list_aims(&self, id: u16, card: &Card, whose: Whose, moves: &mut Vec<Move>) {
        let listed = moves.len();
        for target in self.companies(self.mover(), whose) {
            moves.push(Move::Buy { card: id, target: Some(target.id) });
        }
        if moves.len() == listed && !card.is_event {
            moves.push(Move::Buy { card: id, target: None });
        }
    }

    #[inline(always)]
    fn list_attacks(&self, mine: &Side, moves: &mut Vec<Move>) {
        let theirs = &self.sides[1 - self.mover()];
        let mut has_defender = None;
        for &Company { id: attacker, .. } in
            mine.board.iter().filter(|company| self.can_attack(company))
        {
            let attack = |target: &Company| Move::Attack { attacker, target: Some(target.id) };
            if *has_defender.get_or_insert_with(|| theirs.has_defender()) {
                moves.extend(theirs.board.iter().filter(|target| target.defender).map(attack));
            } else {
                moves.extend(theirs.board.iter().map(attack));
                moves.push(Move::Attack { attacker, target: None });
            }
        }
    }

    /// Says why the mover may not make a move, if it may not.
    pub fn why_illegal(&self, chosen: Move) -> Option<&'static str> {
        let seat = self.mover();
        let mine = &self.sides[seat];
        match chosen {
            _ if self.result().is_some() => Some("the game is over"),
            Move::Mulligan(_) if !self.is_mulligan() => Some("the mulligan is over"),
            Move::Mulligan(places) => {
                (places >> mine.hand.len() != 0).then_some("your hand has no such card")
            }
            _ if self.is_mulligan() => Some("the mulligan comes first"),
            Move::Buy { card, target } => self.purchase_refusal(card, target),
            Move::Attack { attacker, target } => self.attack_refusal(attacker, target),
            Move::Borrow(dollars) | Move::Repay(dollars)
                if dollars == 0 || i32::from(dollars) % STEP != 0 =>
            {
                Some("loans come in steps of $1,000")
            }
            Move::Borrow(dollars) => {
                (mine.debt + i32::from(dollars) > MOST_DEBT).then_some("debt cannot go over $3,000")
            }
            Move::Repay(dollars) if i32::from(dollars) > mine.debt => {
                Some("you do not owe that much")
            }
            Move::Repay(_) if self.has_borrowed => {
                Some("nothing can be repaid in a turn in which you have borrowed")
            }
            Move::Repay(dollars) => {
                (i32::from(dollars) > mine.spendable()).then_some("you do not have the capital")
            }
            Move::EndTurn => None,
        }
    }

    fn purchase_refusal(&self, id: u16, target: Option<u16>) -> Option<&'static str> {
        let Some(held) = self.sides[self.mover()].held(id) else {
            return Some("that card is not in your hand");
        };
        let card = self.card(held.kind);
        let mut targets =
            card.aim.into_iter().flat_map(|whose| self.companies(self.mover(), whose));
        self.obstacle(card).or_else(|| match target {
            Some(_) if card.aim.is_none() => Some("that card takes no target"),
            Some(target) => (!targets.any(|company| company.id == target))
                .then_some("that card cannot be aimed there"),
            None if targets.next().is_some() => Some("that card needs a target"),
            None => (card.is_event && card.aim.is_some())
                .then_some("that event has no company to aim at"),
        })
    }

    fn attack_refusal(&self, attacker: u16, target: Option<u16>) -> Option<&'static str> {
        let mine = &self.sides[self.mover()];
        let theirs = &self.sides[1 - self.mover()];
        match (mine.company(attacker), target.map(|target| theirs.company(target))) {
            (None, _) => Some("that company is not on your board"),
            (Some(company), _) if self.attack_of(company) == 0 => {
                Some("that company has no attack")
            }
            (Some(company), _) if !company.ready => {
                Some("that company cannot attack until your next turn")
            }
            (_, Some(None)) => Some("that target is not on your rival's board"),
            (_, Some(Some(target))) if target.defender => None,
            _ => theirs.has_defender().then_some("a Defender must be attacked first"),
        }
    }
}
