//! What a seat can see as things stand.

use tickwright_runtime::{Api, Param, Signature, Value};
use tickwright_search::Game;

use super::records::{self, board, card, investor};
use super::{card_param, integer, seat, small};
use crate::markets::Move;
use crate::markets::effects::Effect;
use crate::markets::numbers::Kind;
use crate::markets::state::Markets;
use tickwright_world::{Host, Past};

/// The names that scripts give to triggers, in the order of `Trigger`.
const TRIGGERS: [&str; 4] = ["purchase", "bankruptcy", "turn_start", "turn_end"];

type Answer = fn(&Markets, usize) -> Value;

/// The name, type, doc and answer of each query that takes no arguments.
const PLAIN: &[(&str, &str, &str, Answer)] = &[
    ("me", "Investor", "Our own investor.", investor),
    ("opponent", "Investor", "The rival investor.", |game, seat| investor(game, 1 - seat)),
    ("is_mulligan", "boolean", "Whether the opening hands are still being chosen.", |game, _| {
        game.is_mulligan().into()
    }),
    ("hand", "Card[]", "The cards in our hand.", |game, seat| {
        Value::list(game.sides[seat].hand.iter().map(|held| card(game, held.id, held.kind)))
    }),
    ("playable", "Card[]", "The cards in our hand that we can buy now.", playable),
    ("board", "Card[]", "Our companies.", board),
    ("opponent_board", "Card[]", "The rival's companies.", |game, seat| board(game, 1 - seat)),
    ("discard", "Card[]", "Our discard pile, oldest first.", discard),
    ("opponent_discard", "Card[]", "The rival's discard pile, oldest first.", |game, seat| {
        discard(game, 1 - seat)
    }),
    (
        "likely_decks",
        "DeckGuess[]",
        "The decks that the rival may be playing, by the cards that it has shown. The likeliest is first.",
        |game, seat| {
            let guess = |(name, chance): (_, f64)| {
                Value::map([("chance", chance.into()), ("name", Value::Text(name))])
            };
            Value::list(game.likely_decks(seat).into_iter().map(guess))
        },
    ),
    ("rate", "integer", "Interest a turn, in per cent.", |game, _| game.rate().into()),
    ("trends", "Trend[]", "What is moving the market, oldest first.", |game, _| {
        Value::list(game.trends.iter().map(|trend| records::trend(game, trend)))
    }),
    ("reach", "integer", "The attack of our companies that are ready, added up.", |game, seat| {
        let ready = game.sides[seat].board.iter().filter(|company| company.ready);
        ready.map(|company| i32::from(game.attack_of(company))).sum::<i32>().into()
    }),
    ("threat", "integer", "The attack of all the rival's companies, added up.", |game, seat| {
        game.sides[1 - seat]
            .board
            .iter()
            .map(|company| i32::from(game.attack_of(company)))
            .sum::<i32>()
            .into()
    }),
];

pub(super) fn declare(api: Api<Host>) -> Api<Host> {
    let api = PLAIN.iter().fold(api, |api, &(name, returns, doc, answer)| {
        api.query(Signature::new(name, doc).returns(returns), move |host: &Host, request| {
            answer(host.game(), seat(request))
        })
    });
    api.query(
        Signature::new(
            "card",
            "The card in our hand, or the company on either board, that has this id.",
        )
        .param(card_param("id", ""))
        .returns("Card?"),
        |host, request| {
            let game = host.game::<Markets>();
            let id = small(request, 0).unwrap_or_default();
            match game.company(id) {
                Some((_, company)) => records::company(game, company),
                None => {
                    game.sides[seat(request)].held(id).map(|held| card(game, id, held.kind)).into()
                }
            }
        },
    )
    .query(
        Signature::new(
            "does",
            "Whether a card in our hand, or a company on either board, has an effect of this kind.",
        )
        .param(card_param("card", ""))
        .param(Param::text("effect").choices(&Effect::VERBS))
        .param(
            Param::text("when")
                .choices(&TRIGGERS)
                .optional()
                .doc("Counts only effects that happen then. An event's are on purchase."),
        )
        .returns("boolean"),
        |host, request| {
            let game = host.game::<Markets>();
            let kind = small(request, 0).and_then(|id| kind_with_effects(game, seat(request), id));
            kind.is_some_and(|kind| {
                let when = request.arg(2).as_text();
                game.card(kind).effects().any(|(trigger, effect)| {
                    effect.verb() == request.text(1)
                        && when.is_none_or(|when| when == TRIGGERS[trigger as usize])
                })
            })
        },
    )
    .query(
        Signature::new(
            "this_turn",
            "The moves that we have made so far in this turn, oldest first.",
        )
        .returns("Played[]"),
        |host, request| {
            let turn = u32::from(host.game::<Markets>().turn);
            let all = host.history::<Markets>();
            let is_earlier = |past: &Past<Move>| past.turn != turn || past.seat != seat(request);
            let first = all.iter().rposition(is_earlier).map_or(0, |earlier| earlier + 1);
            Value::list(all[first..].iter().map(|past| records::played(past, seat(request))))
        },
    )
    .query(
        Signature::new("history", "The moves of both players so far, oldest first.")
            .param(integer("most", "Gives only so many of the latest.").range(0.0, 1e9).optional())
            .returns("Played[]"),
        |host, request| {
            let all = host.history::<Markets>();
            let skipped = request
                .arg(0)
                .as_integer()
                .map_or(0, |most| all.len().saturating_sub(most as usize));
            Value::list(all[skipped..].iter().map(|past| records::played(past, seat(request))))
        },
    )
}

fn kind_with_effects(game: &Markets, seat: usize, id: u16) -> Option<Kind> {
    match game.company(id) {
        Some((_, company)) => (!company.is_copy).then_some(company.kind),
        None => game.sides[seat].held(id).map(|held| held.kind),
    }
}

fn discard(game: &Markets, seat: usize) -> Value {
    Value::list(game.sides[seat].discard.iter().map(|&kind| card(game, 0, kind)))
}

fn playable(game: &Markets, seat: usize) -> Value {
    let mut moves = Vec::new();
    if game.to_move() == Some(seat) {
        game.legal_moves(&mut moves);
    }
    let can_buy =
        |id| moves.iter().any(|legal| matches!(*legal, Move::Buy { card, .. } if card == id));
    Value::list(
        game.sides[seat]
            .hand
            .iter()
            .filter(|held| can_buy(held.id))
            .map(|held| card(game, held.id, held.kind)),
    )
}
