//! A position as plain data, for drawing.

use serde::{Deserialize, Serialize};
use tickwright_search::Game;

use super::cards::Card;
use super::numbers::Kind;
use super::state::{Company, Held, Markets};
use super::{Keyword, Move, Sector, text};

/// Everything on the table, both hands included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Table {
    /// The two investors, in the order of their seats.
    pub investors: [Investor; 2],
    /// 0 during the mulligans, then counting both players' turns.
    pub turn: u32,
    /// Interest a turn, in per cent.
    pub rate: u32,
    /// What is moving the market, the oldest first.
    pub trends: Vec<TrendView>,
    /// What the seat whose turn it is may do.
    pub legal: Vec<Move>,
    /// The move that led here.
    pub last: Option<Move>,
}

/// One side of the table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Investor {
    /// The investor's health. At 0, the game is lost.
    pub health: i32,
    /// Dollars that can be spent now.
    pub capital: u32,
    /// Dollars that capital was last refilled to.
    pub income: u32,
    /// The dollars that the investor owes.
    pub debt: u32,
    /// What that costs a turn, at today's rate.
    pub interest: u32,
    /// How many cards are left to draw.
    pub deck: usize,
    /// The names in the discard pile, the oldest first.
    pub discard: Vec<String>,
    /// The cards in hand.
    pub hand: Vec<CardView>,
    /// The companies in play.
    pub board: Vec<CardView>,
}

/// A change to the market that lasts for some turns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TrendView {
    /// The name of the card that began the trend.
    pub name: String,
    /// What the trend does, in words.
    pub text: String,
    /// The sector that it touches, unless it touches all.
    pub sector: Option<Sector>,
    /// How many turns are left, counting this one.
    pub turns: u32,
}

/// A card in the catalogue or a hand, or a company on a board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CardView {
    /// What moves call it. 0 in the catalogue.
    pub id: u16,
    /// The name that decks call the card by.
    pub key: String,
    /// The title that is printed on the card.
    pub name: String,
    /// Its rules text.
    pub text: String,
    /// An event has no attack or health.
    pub is_event: bool,
    /// Whether its buyer picks a target.
    pub is_aimed: bool,
    /// Its price now, in dollars.
    pub cost: u32,
    /// The damage that it deals now.
    pub attack: i32,
    /// The damage that would end it now.
    pub health: i32,
    /// Its attack, health and cost as printed.
    pub printed: [i32; 3],
    /// Its line of business.
    pub sector: Sector,
    /// The abilities that it has now.
    pub keywords: Vec<Keyword>,
}

impl Table {
    pub(super) fn of(game: &Markets, last: Option<Move>) -> Self {
        let name = |kind: Kind| game.card(kind).name.to_string();
        let investors = [0, 1].map(|seat| {
            let side = &game.sides[seat];
            Investor {
                health: side.health.max(0).into(),
                capital: side.spendable() as u32,
                income: side.income as u32,
                debt: side.debt as u32,
                interest: game.interest(seat) as u32,
                deck: side.deck.len(),
                discard: side.discard.iter().copied().map(name).collect(),
                hand: side.hand.iter().map(|held| CardView::in_hand(game, held)).collect(),
                board: side.board.iter().map(|company| CardView::on_board(game, company)).collect(),
            }
        });
        let trends = game.trends.iter().map(|trend| TrendView {
            name: name(trend.kind),
            text: text::trend(trend.sector, trend.attack, trend.cost.into(), trend.rate),
            sector: trend.sector,
            turns: trend.turns.into(),
        });
        let mut legal = Vec::new();
        game.legal_moves(&mut legal);
        Self {
            investors,
            turn: game.turn.into(),
            rate: game.rate() as u32,
            trends: trends.collect(),
            legal,
            last,
        }
    }
}

impl CardView {
    pub(super) fn printed(card: &Card, cards: &[Card]) -> Self {
        let attack = card.attack.into();
        let health = card.health.into();
        Self {
            id: 0,
            key: card.id.clone(),
            name: card.name.to_string(),
            text: text::rules_text(card, cards),
            is_event: card.is_event,
            is_aimed: card.aim.is_some(),
            cost: card.cost as u32,
            attack,
            health,
            printed: [attack, health, card.cost],
            sector: card.sector,
            keywords: card.keywords.clone(),
        }
    }

    fn in_hand(game: &Markets, held: &Held) -> Self {
        let card = game.card(held.kind);
        Self { id: held.id, cost: game.price_of(card) as u32, ..Self::printed(card, &game.cards) }
    }

    /// Its text is of what it has now: effects give keywords, and insurance is used up.
    fn on_board(game: &Markets, company: &Company) -> Self {
        let mut card = game.card(company.kind).clone();
        let has = [company.defender, card.has(Keyword::Rush), company.insured];
        card.keywords = Keyword::ALL
            .iter()
            .zip(has)
            .filter(|&(_, has)| has)
            .map(|(&keyword, _)| keyword)
            .collect();
        if company.is_copy {
            card.triggers = Default::default();
        }
        let mut view = Self {
            id: company.id,
            attack: game.attack_of(company).into(),
            health: company.health.into(),
            ..Self::printed(&card, &game.cards)
        };
        if company.is_copy {
            view.text = format!("{} A copy.", view.text).trim_start().to_owned();
        }
        view
    }
}
