//! The tables that queries give: each one's description, and how it is made.
//!
//! Entries are in the order of their names, which saves a map from sorting them.

use tickwright_runtime::{Api, Param, ParamType, Signature, Text, Value};

use super::{integer, typed};
use crate::markets::narrate;
use crate::markets::numbers::Kind;
use crate::markets::state::{Company, MOST_DEBT, Markets, Trend};
use crate::markets::{Move, Sector, evaluate};
use tickwright_world::{Host, Past};

pub(super) fn declare(api: Api<Host>) -> Api<Host> {
    declare_market(declare_moves(declare_holdings(api)))
}

fn flag(name: &'static str, doc: &'static str) -> Param {
    Param::new(name, ParamType::Bool).doc(doc)
}

fn declare_holdings(api: Api<Host>) -> Api<Host> {
    api.record(
        Signature::new("Investor", "One of the two players.")
            .param(integer("health", "The game is lost at 0."))
            .param(integer("capital", "Dollars that can be spent now."))
            .param(integer("income", "Dollars that capital was last refilled to."))
            .param(integer("debt", "Dollars owed."))
            .param(integer("credit", "Dollars that can still be borrowed."))
            .param(integer("hand_size", "Cards in hand."))
            .param(integer("deck_size", "Cards left to draw.")),
    )
    .record(
        Signature::new(
            "Card",
            "A card in a hand or discard pile, or a company on a board. Its numbers are today's.",
        )
        .param(integer(
            "id",
            "What commands call it; the card itself will do too. 0 in a discard pile.",
        ))
        .param(Param::text("name"))
        .param(integer("cost", "In dollars."))
        .param(integer("attack", "The damage that it deals."))
        .param(integer("health", "The damage that would end it."))
        .param(Param::number("worth").doc("What it adds to `evaluate` on a board."))
        .param(Param::text("sector").choices(&Sector::NAMES))
        .param(flag("is_event", "Whether it is an event, with no attack, health or worth."))
        .param(flag("defender", "Whether it must be attacked first."))
        .param(flag("insured", "Whether it will ignore the next damage."))
        .param(flag("ready", "Whether it could attack now; in a hand, as soon as it is bought.")),
    )
}

fn declare_moves(api: Api<Host>) -> Api<Host> {
    let kind = || Param::text("kind").choices(&Move::KINDS);
    api.record(
        Signature::new(
            "Move",
            "A move. Scripts can write their own: `{ kind = \"borrow\", amount = 1000 }`.",
        )
        .param(kind())
        .param(Param::text("name").optional().doc("In words, for logs and the debugger."))
        .param(integer("card", "The id of the card that is bought, or of the attacker.").optional())
        .param(
            integer(
                "target",
                "The id of the company aimed at. An attack without one is on the rival.",
            )
            .optional(),
        )
        .param(integer("amount", "Dollars spent, borrowed or repaid.").optional())
        .param(typed("cards", "integer[]", "The ids that a mulligan exchanges.").optional()),
    )
    .record(
        Signature::new("Played", "A move that has been made.")
            .param(kind())
            .param(flag("ours", "Whether we made it."))
            .param(integer("turn", "When."))
            .param(
                Param::text("card")
                    .optional()
                    .doc("The name of the card that was bought, or of the attacker."),
            )
            .param(Param::text("target").optional().doc("The name of the company aimed at."))
            .param(integer("amount", "Dollars borrowed or repaid, or cards exchanged.").optional()),
    )
}

fn declare_market(api: Api<Host>) -> Api<Host> {
    api.record(
        Signature::new("DeckGuess", "A deck that the rival may be playing.")
            .param(Param::text("name").doc("Of its file."))
            .param(Param::number("chance").doc("From 0 to 1.")),
    )
    .record(
        Signature::new("Trend", "A change to the market, for both investors.")
            .param(Param::text("name").doc("Of the card that began it."))
            .param(
                Param::text("sector")
                    .choices(&Sector::NAMES)
                    .optional()
                    .doc("Nil for every sector."),
            )
            .param(integer("attack", "Added to companies' attack."))
            .param(integer("cost", "Added to prices."))
            .param(integer("rate", "Added to the rate."))
            .param(integer("turns", "How many are left, counting this one and both players'.")),
    )
}

pub(in crate::markets) fn position_fields() -> Vec<Param> {
    vec![
        typed("me", "Investor", "In Fantasy Markets, our own investor."),
        typed("opponent", "Investor", "The rival investor."),
        typed("board", "Card[]", "Our companies."),
        typed("opponent_board", "Card[]", "The rival's companies."),
    ]
}

pub(in crate::markets) fn position(game: &Markets, seat: usize) -> Vec<(&'static str, Value)> {
    vec![
        ("board", board(game, seat)),
        ("me", investor(game, seat)),
        ("opponent", investor(game, 1 - seat)),
        ("opponent_board", board(game, 1 - seat)),
    ]
}

pub(super) fn investor(game: &Markets, seat: usize) -> Value {
    let side = &game.sides[seat];
    Value::map([
        ("capital", side.spendable().into()),
        ("credit", (MOST_DEBT - side.debt).into()),
        ("debt", side.debt.into()),
        ("deck_size", side.deck.len().into()),
        ("hand_size", side.hand.len().into()),
        ("health", side.health.into()),
        ("income", side.income.into()),
    ])
}

/// Gives the record of a card that is not on a board.
pub(super) fn card(game: &Markets, id: u16, kind: Kind) -> Value {
    company(game, &Company::new(id, kind, game.card(kind), false))
}

pub(super) fn company(game: &Markets, company: &Company) -> Value {
    let card = game.card(company.kind);
    Value::map([
        ("attack", if card.is_event { 0 } else { game.attack_of(company) }.into()),
        ("cost", game.price_of(card).into()),
        ("defender", company.defender.into()),
        ("health", company.health.into()),
        ("id", company.id.into()),
        ("insured", company.insured.into()),
        ("is_event", card.is_event.into()),
        ("name", Value::Text(card.name.clone())),
        ("ready", game.can_attack(company).into()),
        ("sector", card.sector.name().into()),
        ("worth", if card.is_event { 0.0 } else { evaluate::worth(game, company) }.into()),
    ])
}

pub(super) fn board(game: &Markets, seat: usize) -> Value {
    Value::list(game.sides[seat].board.iter().map(|member| company(game, member)))
}

pub(super) fn trend(game: &Markets, trend: &Trend) -> Value {
    Value::map([
        ("attack", trend.attack.into()),
        ("cost", trend.cost.into()),
        ("name", Value::Text(game.card(trend.kind).name.clone())),
        ("rate", trend.rate.into()),
        ("sector", trend.sector.map(Sector::name).into()),
        ("turns", trend.turns.into()),
    ])
}

pub(super) fn played(past: &Past<Move>, seat: usize) -> Value {
    let text = |text: &Option<Text>| text.clone().map_or(Value::Nil, Value::Text);
    let amount = match past.chosen {
        Move::Borrow(dollars) | Move::Repay(dollars) => dollars.into(),
        Move::Mulligan(places) => places.count_ones().into(),
        _ => Value::Nil,
    };
    Value::map([
        ("amount", amount),
        ("card", text(&past.cards.card)),
        ("kind", past.chosen.kind().into()),
        ("ours", (past.seat == seat).into()),
        ("target", text(&past.cards.target)),
        ("turn", past.turn.into()),
    ])
}

/// A move that is legal in `game`.
pub(in crate::markets) fn from_move(game: &Markets, chosen: Move) -> Value {
    let mine = &game.sides[game.mover()];
    let (amount, cards) = match chosen {
        Move::Borrow(dollars) | Move::Repay(dollars) => (dollars.into(), Value::Nil),
        Move::Buy { card, .. } => {
            (mine.held(card).map(|held| game.price_of(game.card(held.kind))).into(), Value::Nil)
        }
        Move::Mulligan(places) => {
            let exchanged =
                mine.hand.iter().enumerate().filter(|(place, _)| places >> place & 1 == 1);
            (Value::Nil, Value::list(exchanged.map(|(_, held)| held.id)))
        }
        _ => (Value::Nil, Value::Nil),
    };
    let (card, target) = chosen.cards().unzip();
    Value::map([
        ("amount", amount),
        ("card", card.into()),
        ("cards", cards),
        ("kind", chosen.kind().into()),
        ("name", narrate::title(game, chosen).into()),
        ("target", target.flatten().into()),
    ])
}

/// The move that a table describes, for a seat. It need not be legal.
pub(in crate::markets) fn to_move(
    game: &Markets,
    seat: usize,
    table: &Value,
) -> Result<Move, String> {
    let number = |name: &str| match table.get(name) {
        Value::Nil => Ok(None),
        given => {
            id_of(given).map(Some).ok_or_else(|| format!("a move's `{name}` cannot be {given}"))
        }
    };
    let needed = |name: &str| number(name)?.ok_or_else(|| format!("this move needs `{name}`"));
    Ok(match table.get("kind").as_text() {
        Some("buy") => Move::Buy { card: needed("card")?, target: number("target")? },
        Some("attack") => Move::Attack { attacker: needed("card")?, target: number("target")? },
        Some("borrow") => Move::Borrow(needed("amount")?),
        Some("repay") => Move::Repay(needed("amount")?),
        Some("end") => Move::EndTurn,
        Some("mulligan") => mulligan(game, seat, table.get("cards"))?,
        _ => {
            return Err(format!(
                "{table} is not a move, whose `kind` is one of {}",
                Move::KINDS.join(", ")
            ));
        }
    })
}

pub(super) fn mulligan(game: &Markets, seat: usize, cards: &Value) -> Result<Move, String> {
    let cards = cards.as_list().unwrap_or_default().iter().filter(|_| game.is_mulligan());
    let places = cards
        .map(|card| game.sides[seat].hand.iter().position(|held| Some(held.id) == id_of(card)));
    let mask = places.into_iter().try_fold(0, |mask, place| Some(mask | 1 << place?));
    mask.map(Move::Mulligan).ok_or_else(|| "your hand has no such card".to_owned())
}

/// A card may stand for its id.
fn id_of(value: &Value) -> Option<u16> {
    value.as_integer().or_else(|| value.get("id").as_integer())?.try_into().ok()
}
