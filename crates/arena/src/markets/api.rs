//! The game as scripts see it. Every query answers from the asking seat's own knowledge.

use tickwright_runtime::{Api, Param, ParamType, Request, Signature, Value};
use tickwright_search::Game;

use super::cards::STEP;
use super::state::{Company, Held, Markets, Side};
use super::{Move, NAME, Sector};
use crate::world::Stage;

pub(crate) fn api() -> Api<Stage> {
    commands(queries(records(Api::new(NAME))))
}

fn integer(name: &str, doc: &str) -> Param {
    Param::new(name, ParamType::Integer).doc(doc)
}

fn records(api: Api<Stage>) -> Api<Stage> {
    let flag = |name, doc| Param::new(name, ParamType::Bool).doc(doc);
    api.record(
        Signature::new("Investor", "One of the two players.")
            .param(integer("health", "The game is lost at 0."))
            .param(integer("capital", "Dollars that can be spent now."))
            .param(integer("income", "Dollars that capital was last refilled to."))
            .param(integer("hand_size", "Cards in hand."))
            .param(integer("deck_size", "Cards left to draw.")),
    )
    .record(
        Signature::new("Card", "A card in a hand or discard pile, or a company on a board.")
            .param(integer(
                "id",
                "What commands call it; the card itself will do too. 0 in a discard pile.",
            ))
            .param(Param::text("name"))
            .param(integer("cost", "In dollars."))
            .param(integer("attack", "The damage that it deals."))
            .param(integer("health", "The damage that would end it."))
            .param(Param::text("sector").choices(&Sector::NAMES))
            .param(flag("defender", "Whether it must be attacked first."))
            .param(flag("insured", "Whether it will ignore the next damage."))
            .param(flag(
                "ready",
                "Whether it could attack now; in a hand, as soon as it is bought.",
            )),
    )
    .record(
        Signature::new("Attack", "An attack that may be made now.")
            .param(Param::new("attacker", ParamType::Any).lua_type("Card"))
            .param(
                Param::new("target", ParamType::Any)
                    .lua_type("Card")
                    .optional()
                    .doc("Nil for the rival investor."),
            ),
    )
}

fn queries(mut api: Api<Stage>) -> Api<Stage> {
    type Answer = fn(&Markets, usize) -> Value;
    let queries: [(&str, &str, &str, Answer); 10] = [
        ("me", "Investor", "Our own investor.", |game, seat| investor(&game.sides[seat])),
        ("opponent", "Investor", "The rival investor.", |game, seat| {
            investor(&game.sides[1 - seat])
        }),
        (
            "turn",
            "integer",
            "The turn, counting both players'. It is 0 during the mulligan.",
            |game, _| game.turn.into(),
        ),
        (
            "is_mulligan",
            "boolean",
            "Whether the opening hands are still being chosen.",
            |game, _| game.is_mulligan().into(),
        ),
        ("hand", "Card[]", "The cards in our hand.", |game, seat| {
            Value::list(game.sides[seat].hand.iter().map(|&held| card(game, held)))
        }),
        ("board", "Card[]", "Our companies.", |game, seat| board(game, seat)),
        ("opponent_board", "Card[]", "The rival's companies.", |game, seat| board(game, 1 - seat)),
        ("discard", "Card[]", "Our discard pile, oldest first.", |game, seat| {
            Value::list(
                game.sides[seat].discard.iter().map(|&kind| card(game, Held { id: 0, kind })),
            )
        }),
        ("playable", "Card[]", "The cards in our hand that we can buy now.", |game, seat| {
            let playable = game.sides[seat]
                .hand
                .iter()
                .filter(|held| game.refusal(seat, Move::Buy(held.id)).is_none());
            Value::list(playable.map(|&held| card(game, held)))
        }),
        ("attacks", "Attack[]", "Every attack that we can make now.", attacks),
    ];
    for (name, returns, doc, answer) in queries {
        api = api
            .query(Signature::new(name, doc).returns(returns), move |stage: &Stage, request| {
                answer(stage.game(), seat(request))
            });
    }
    api
}

fn commands(api: Api<Stage>) -> Api<Stage> {
    let card = |name, doc| integer(name, doc).range(0.0, u16::MAX.into()).lua_type("Card|integer");
    let id = |request: &Request<'_>, place| request.arg(place).as_integer().map(|id| id as u16);
    let returned = Param::new("cards", ParamType::List)
        .lua_type("(Card|integer)[]")
        .optional()
        .doc("With none, the hand is kept.");
    api.move_command(
        Signature::new("mulligan", "Exchanges these cards of the opening hand.").param(returned),
        mulligan,
    )
    .move_command(
        Signature::new("buy", "Buys a company from our hand.").param(card("card", "")),
        move |stage, request| {
            stage.make::<Markets>(seat(request), Move::Buy(id(request, 0).unwrap_or_default()))
        },
    )
    .move_command(
        Signature::new("attack", "Attacks with one of our companies.")
            .param(card("attacker", ""))
            .param(card("target", "With none, the rival investor.").optional()),
        move |stage, request| {
            stage.make::<Markets>(
                seat(request),
                Move::Attack {
                    attacker: id(request, 0).unwrap_or_default(),
                    target: id(request, 1),
                },
            )
        },
    )
    .move_command(Signature::new("end_turn", "Passes the turn to the rival."), |stage, request| {
        stage.make::<Markets>(seat(request), Move::EndTurn)
    })
    .intent(
        Signature::new(
            "think",
            "Adds to the think time recorded with our next move. It costs no ticks.",
        )
        .param(Param::number("seconds").range(0.0, 600.0)),
        |stage, request| stage.thinking += request.number(0),
    )
}

fn mulligan(stage: &mut Stage, request: &Request<'_>) -> Result<(), String> {
    let (seat, mut places) = (seat(request), 0);
    if stage.game::<Markets>().is_mulligan() {
        let hand = &stage.game::<Markets>().sides[seat].hand;
        for card in request.arg(0).as_list().unwrap_or_default() {
            let id = card.as_integer().or(card.get("id").as_integer());
            places |= 1
                << hand
                    .iter()
                    .position(|held| Some(held.id.into()) == id)
                    .ok_or("your hand has no such card")?;
        }
    }
    stage.make::<Markets>(seat, Move::Mulligan(places))
}

fn seat(request: &Request<'_>) -> usize {
    request.entity() as usize
}

fn investor(side: &Side) -> Value {
    Value::map([
        ("capital", side.spendable_dollars().into()),
        ("deck_size", side.deck.len().into()),
        ("hand_size", side.hand.len().into()),
        ("health", side.health.into()),
        ("income", (u32::from(side.income) * STEP).into()),
    ])
}

fn card(game: &Markets, held: Held) -> Value {
    company(game, &Company::new(held, game.card(held.kind), false))
}

fn company(game: &Markets, company: &Company) -> Value {
    let card = game.card(company.kind);
    Value::map([
        ("attack", company.attack.into()),
        ("cost", card.price().into()),
        ("defender", company.defender.into()),
        ("health", company.health.into()),
        ("id", company.id.into()),
        ("insured", company.insured.into()),
        ("name", card.name.as_str().into()),
        ("ready", company.can_attack().into()),
        ("sector", card.sector.name().into()),
    ])
}

fn board(game: &Markets, seat: usize) -> Value {
    Value::list(game.sides[seat].board.iter().map(|member| company(game, member)))
}

fn attacks(game: &Markets, seat: usize) -> Value {
    let mut moves = Vec::new();
    if game.to_move() == Some(seat) {
        game.legal_moves(&mut moves);
    }
    let of = |seat: usize, id: Option<u16>| {
        id.and_then(|id| game.sides[seat].company(id)).map(|found| company(game, found)).into()
    };
    Value::list(moves.into_iter().filter_map(|legal| match legal {
        Move::Attack { attacker, target } => Some(Value::map([
            ("attacker", of(seat, Some(attacker))),
            ("target", of(1 - seat, target)),
        ])),
        _ => None,
    }))
}
