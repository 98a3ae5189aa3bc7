//! A position.
//!
//! Every pile has a fixed capacity, so a position is plain bytes: it is copied without allocating, and
//! no move allocates. A card gets its id only when it is drawn, so ids give nothing away.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use tickwright_search::{Outcome, Rng};
use tinyvec::ArrayVec;

use super::cards::Card;
use super::numbers::{Kind, STEP};
use super::{Keyword, Sector};
use tickwright_world::shuffle_seed;

pub(super) const STARTING_HEALTH: i16 = 30;
pub(super) const MOST_DEBT: i32 = 3 * STEP;
pub(super) const MOST_IN_DECK: usize = 50;
pub(super) const MOST_ON_BOARD: usize = 7;
const MOST_IN_HAND: usize = 10;
const MOST_TRENDS: usize = 3;
pub(super) const STARTING_RATE: i16 = 25;
const SECOND_SEATS_BONUS: i32 = 1500;
const OPENING_HANDS: [usize; 2] = [3, 4];
/// The game is drawn when this turn would begin.
const DRAWN_AT_TURN: u8 = 100;

pub(super) type Pile = ArrayVec<[Kind; MOST_IN_DECK]>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Held {
    pub id: u16,
    pub kind: Kind,
    /// Whether the rival saw it go back to the hand.
    pub is_known: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Company {
    pub id: u16,
    pub kind: Kind,
    /// The company's attack, before trends are added.
    pub attack: i16,
    pub health: i16,
    /// Healing stops at this health.
    pub full_health: i16,
    pub sector: Sector,
    pub ready: bool,
    /// Rush readies a company only if it has not attacked yet.
    pub has_attacked: bool,
    pub insured: bool,
    pub defender: bool,
    /// A copy is no card: it has no triggers, and goes to no hand or discard pile.
    pub is_copy: bool,
}

impl Company {
    pub fn new(id: u16, kind: Kind, card: &Card, is_copy: bool) -> Self {
        let attack = card.attack;
        let health = card.health;
        let sector = card.sector;
        let mut company = Self {
            id,
            kind,
            attack,
            health,
            full_health: health,
            sector,
            is_copy,
            ..Self::default()
        };
        for &keyword in &card.keywords {
            company.grant(keyword);
        }
        company
    }

    pub fn grant(&mut self, keyword: Keyword) {
        match keyword {
            Keyword::Defender => self.defender = true,
            Keyword::Rush => self.ready |= !self.has_attacked,
            Keyword::Insured => self.insured = true,
        }
    }

    pub fn take(&mut self, damage: i16) {
        if damage > 0 && !std::mem::take(&mut self.insured) {
            self.health = self.health.saturating_sub(damage);
        }
    }

    /// Losing health this way is not damage, so insurance is no help.
    pub fn grow(&mut self, attack: i16, health: i16) {
        const MOST: i16 = 999;
        self.attack = (self.attack + attack).clamp(0, MOST);
        self.health = MOST.min(self.health + health);
        self.full_health = MOST.min(self.full_health + health);
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Side {
    pub health: i16,
    /// What the last draw from an empty deck cost.
    pub fatigue: i16,
    /// The dollars left for this turn. It refills to `income`, and `reserve` is the second player's one-off.
    pub capital: i32,
    pub income: i32,
    pub reserve: i32,
    pub debt: i32,
    /// The cards left to draw, with the top card last.
    pub deck: Pile,
    pub hand: ArrayVec<[Held; MOST_IN_HAND]>,
    pub board: ArrayVec<[Company; MOST_ON_BOARD]>,
    pub discard: Pile,
    /// Seeds the shuffle after a mulligan.
    pub shuffle: u64,
}

impl Side {
    #[inline]
    pub fn spendable(&self) -> i32 {
        self.capital + self.reserve
    }

    /// Pays from capital first, and then from the reserve. There must be enough.
    pub fn spend(&mut self, dollars: i32) {
        let from_capital = dollars.min(self.capital);
        self.capital -= from_capital;
        self.reserve -= dollars - from_capital;
    }

    pub fn held(&self, id: u16) -> Option<&Held> {
        self.hand.iter().find(|held| held.id == id)
    }

    pub fn company(&self, id: u16) -> Option<&Company> {
        self.board.iter().find(|company| company.id == id)
    }

    #[inline]
    pub fn has_defender(&self) -> bool {
        self.board.iter().any(|company| company.defender)
    }

    #[inline]
    pub fn has_room(&self) -> bool {
        self.board.len() < MOST_ON_BOARD
    }

    /// A card that a full hand cannot take is discarded.
    pub fn receive(&mut self, held: Held) {
        if self.hand.try_push(held).is_some() {
            self.discard.push(held.kind);
        }
    }

    pub fn hurt(&mut self, damage: i16) {
        self.health = self.health.saturating_sub(damage);
    }
}

/// A change to the market that lasts for some turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Trend {
    /// The card that began it.
    pub kind: Kind,
    /// Counting this one, and both players'.
    pub turns: u8,
    /// The sector that is affected, or `None` for every sector.
    pub sector: Option<Sector>,
    pub attack: i16,
    pub cost: i16,
    pub rate: i16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Position {
    pub sides: [Side; 2],
    /// The trends in force, the oldest first.
    pub trends: ArrayVec<[Trend; MOST_TRENDS]>,
    /// The interest rate in per cent, before trends are added.
    pub base_rate: i16,
    /// 0 during the mulligans, then counting both players' turns.
    pub turn: u8,
    pub seat: u8,
    /// The number of purchases made in this turn.
    pub purchases: u8,
    pub has_borrowed: bool,
    pub ids_given: u32,
}

impl Position {
    #[inline]
    pub fn mover(&self) -> usize {
        usize::from(self.seat & 1)
    }

    #[inline]
    pub fn is_mulligan(&self) -> bool {
        self.turn == 0
    }

    #[inline]
    pub fn result(&self) -> Option<Outcome> {
        match self.sides.each_ref().map(|side| side.health > 0) {
            [true, true] if self.turn < DRAWN_AT_TURN => None,
            [true, false] => Some(Outcome::Win(0)),
            [false, true] => Some(Outcome::Win(1)),
            _ => Some(Outcome::Draw),
        }
    }

    fn trends_in(&self, sector: Sector) -> impl Iterator<Item = &Trend> {
        self.trends.iter().filter(move |trend| trend.sector.is_none_or(|only| only == sector))
    }

    /// The damage that a company deals in today's market.
    #[inline]
    pub fn attack_of(&self, company: &Company) -> i16 {
        if self.trends.is_empty() { company.attack.max(0) } else { self.attack_in_trends(company) }
    }

    #[inline(never)]
    fn attack_in_trends(&self, company: &Company) -> i16 {
        (company.attack + self.trends_in(company.sector).map(|trend| trend.attack).sum::<i16>())
            .max(0)
    }

    #[inline]
    pub fn can_attack(&self, company: &Company) -> bool {
        company.ready && self.attack_of(company) > 0
    }

    /// What a card costs in today's market.
    #[inline]
    pub fn price_of(&self, card: &Card) -> i32 {
        if self.trends.is_empty() { card.cost.max(0) } else { self.price_in_trends(card) }
    }

    #[inline(never)]
    fn price_in_trends(&self, card: &Card) -> i32 {
        (card.cost + self.trends_in(card.sector).map(|trend| i32::from(trend.cost)).sum::<i32>())
            .max(0)
    }

    /// Gives the interest rate in per cent, with trends added.
    pub fn rate(&self) -> i16 {
        (self.base_rate + self.trends.iter().map(|trend| trend.rate).sum::<i16>()).clamp(0, 100)
    }

    /// What a seat's debt costs a turn, at today's rate.
    pub fn interest(&self, seat: usize) -> i32 {
        self.sides[seat].debt * i32::from(self.rate()) / 100
    }

    /// A company on either board, and its seat.
    pub fn company(&self, id: u16) -> Option<(usize, &Company)> {
        (0..2).find_map(|seat| Some((seat, self.sides[seat].company(id)?)))
    }

    /// Ids come round again only in a game of cards that multiply without end.
    pub fn new_id(&mut self) -> u16 {
        loop {
            self.ids_given += 1;
            let id = self.ids_given as u16;
            let is_free = || {
                id != 0
                    && self.company(id).is_none()
                    && self.sides.iter().all(|side| side.held(id).is_none())
            };
            if self.ids_given <= u16::MAX.into() || is_free() {
                return id;
            }
        }
    }

    pub fn draw(&mut self, seat: usize) {
        let id = self.new_id();
        let side = &mut self.sides[seat];
        match side.deck.pop() {
            Some(kind) => side.receive(Held { id, kind, is_known: false }),
            None => {
                side.fatigue = side.fatigue.saturating_add(1);
                side.hurt(side.fatigue);
            }
        }
    }
}

/// A position, and the cards that it is played with.
#[derive(Debug, PartialEq)]
pub(super) struct Markets {
    /// Every card, in the order of their ids.
    pub cards: Arc<[Card]>,
    pub position: Position,
}

impl Markets {
    pub fn deal(cards: Arc<[Card]>, decks: [&[Kind]; 2], seed: u64) -> Self {
        let sides = [0, 1].map(|seat| {
            let shuffle = shuffle_seed(seed, seat);
            let mut deck: Pile = decks[seat].iter().copied().collect();
            deck.shuffle(&mut Rng::seed_from_u64(shuffle));
            Side {
                health: STARTING_HEALTH,
                reserve: seat as i32 * SECOND_SEATS_BONUS,
                deck,
                shuffle: !shuffle,
                ..Side::default()
            }
        });
        let mut position = Position { sides, base_rate: STARTING_RATE, ..Position::default() };
        for (seat, size) in OPENING_HANDS.into_iter().enumerate() {
            for _ in 0..size {
                position.draw(seat);
            }
        }
        Self { cards, position }
    }

    #[inline]
    pub fn card(&self, kind: Kind) -> &Card {
        &self.cards[usize::from(kind)]
    }
}

impl Deref for Markets {
    type Target = Position;

    fn deref(&self) -> &Position {
        &self.position
    }
}

impl Clone for Markets {
    fn clone(&self) -> Self {
        Self { cards: self.cards.clone(), position: self.position }
    }

    /// Threads that search one game would otherwise fight over the count of its cards.
    fn clone_from(&mut self, source: &Self) {
        if !Arc::ptr_eq(&self.cards, &source.cards) {
            self.cards = source.cards.clone();
        }
        self.position = source.position;
    }
}

impl Hash for Markets {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.position.hash(hasher);
    }
}
