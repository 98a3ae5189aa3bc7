//! A position as plain data, for drawing.

use serde::{Deserialize, Serialize};
use tickwright_search::Game;

use super::cards::STEP;
use super::state::{Company, Held, Markets};
use super::{Keyword, Move, Sector};

/// Everything on the table, both hands included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Table {
    /// By seat.
    pub investors: [Investor; 2],
    /// 0 during the mulligans, then counting both players' turns.
    pub turn: u32,
    /// What the seat whose turn it is may do.
    pub legal: Vec<Move>,
    /// The move that led here.
    pub last: Option<Move>,
}

/// One side of the table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Investor {
    /// At 0, the game is lost.
    pub health: i32,
    /// Dollars that can be spent now.
    pub capital: u32,
    /// Dollars that capital was last refilled to.
    pub income: u32,
    /// How many cards are left to draw.
    pub deck: usize,
    /// How many are in the discard pile.
    pub discard: usize,
    /// The cards in hand.
    pub hand: Vec<CardView>,
    /// The companies in play.
    pub board: Vec<CardView>,
}

/// A card in a hand, or a company on a board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CardView {
    /// What moves call it.
    pub id: u16,
    /// Its title.
    pub name: String,
    /// Its rules text.
    pub text: String,
    /// In dollars.
    pub cost: u32,
    /// The damage that it deals now.
    pub attack: i32,
    /// The damage that would end it now.
    pub health: i32,
    /// Its attack and health as printed.
    pub printed: [i32; 2],
    /// Its line of business.
    pub sector: Sector,
    /// The abilities that it still has.
    pub keywords: Vec<Keyword>,
}

impl Table {
    pub(super) fn of(game: &Markets, last: Option<Move>) -> Self {
        let investors = game.sides.each_ref().map(|side| Investor {
            health: side.health.max(0).into(),
            capital: side.spendable_dollars(),
            income: u32::from(side.income) * STEP,
            deck: side.deck.len(),
            discard: side.discard.len(),
            hand: side.hand.iter().map(|&held| CardView::in_hand(game, held)).collect(),
            board: side.board.iter().map(|company| CardView::on_board(game, company)).collect(),
        });
        let mut legal = Vec::new();
        game.legal_moves(&mut legal);
        Self { investors, turn: game.turn.into(), legal, last }
    }
}

impl CardView {
    fn in_hand(game: &Markets, Held { id, kind }: Held) -> Self {
        let card = game.card(kind);
        let (attack, health) = (card.attack.into(), card.health.into());
        let (name, text, keywords) = (card.name.clone(), card.rules_text(), card.keywords.clone());
        Self {
            id,
            name,
            text,
            cost: card.price(),
            attack,
            health,
            printed: [attack, health],
            sector: card.sector,
            keywords,
        }
    }

    fn on_board(game: &Markets, company: &Company) -> Self {
        let mut view = Self::in_hand(game, Held { id: company.id, kind: company.kind });
        (view.attack, view.health) = (company.attack.into(), company.health.into());
        view.keywords.retain(|&keyword| keyword != Keyword::Insured || company.insured);
        if company.is_copy {
            view.text =
                view.keywords.iter().map(|keyword| format!("{keyword:?}. ")).collect::<String>()
                    + "A copy.";
        }
        view
    }
}
