//! "What if I made this move?" These play on a guess that is made from the seat's observation alone.

use tickwright_runtime::{Api, Param, ParamType, Request, Signature, Value};
use tickwright_search::Game;

use super::records::from_move;
use super::{integer, seat, typed};
use crate::markets::state::Markets;
use crate::markets::{Move, evaluate};
use tickwright_world::Host;

fn plan(name: &str) -> Param {
    typed(
        name,
        "Move|Move[]",
        "A move of ours, or several in a row. Any after the game's end are ignored.",
    )
}

pub(super) fn declare(api: Api<Host>) -> Api<Host> {
    let flag = |name, doc| Param::new(name, ParamType::Bool).doc(doc);
    api.record(
        Signature::new("Effect", "What some moves would change.")
            .param(Param::number("gain").doc("In `evaluate`."))
            .param(integer("healing", "Added to our health."))
            .param(integer("damage", "Taken from the rival's health."))
            .param(integer("drawn", "The cards that we would draw."))
            .param(integer("discarded", "The cards that would leave the rival's hand."))
            .param(Param::number("taken").doc("The worth that the rival's board would lose."))
            .param(flag("strengthens", "Whether a company that we have now would gain attack."))
            .param(flag("goes_on", "Whether it would still be our move.")),
    )
    .query(
        Signature::new("effect", "What the moves would change. It costs far less than `what_if`. Nil if one is not legal.")
            .param(plan("moves"))
            .returns("Effect?"),
        |host, request| Some(effect(host.game(), &host.forecast(request, 0).ok()?, seat(request))),
    )
    .query(
        Signature::new(
            "moves",
            "The moves that we may make: purchases, attacks, loans, and ending the turn.",
        )
        .param(Param::text("kind").choices(&[&Move::KINDS[..], &["fight", "face"]].concat()).optional().doc("Gives only these. An attack on a company is a fight, and one on the rival is face."))
        .param(plan("after").optional())
        .returns("Move[]"),
        moves,
    )
    .query(
        Signature::new(
            "damage",
            "The health that the moves would take from the rival. Nil if one is not legal.",
        )
        .param(plan("moves"))
        .returns("integer?"),
        |host, request| {
            let health = |game: &Markets| game.sides[1 - seat(request)].health.max(0);
            Some(health(host.game()) - health(&host.forecast(request, 0).ok()?))
        },
    )
}

fn effect(now: &Markets, after: &Markets, seat: usize) -> Value {
    let mine = &now.sides[seat];
    let mine_after = &after.sides[seat];
    let theirs = &now.sides[1 - seat];
    let theirs_after = &after.sides[1 - seat];
    let rivals_worth = |game: &Markets| -> f64 {
        game.sides[1 - seat].board.iter().map(|company| evaluate::worth(game, company)).sum()
    };
    let strengthens = mine.board.iter().any(|company| {
        mine_after
            .company(company.id)
            .is_some_and(|later| after.attack_of(later) > now.attack_of(company))
    });
    Value::map([
        ("damage", (theirs.health - theirs_after.health).into()),
        ("discarded", theirs.hand.len().saturating_sub(theirs_after.hand.len()).into()),
        ("drawn", mine.deck.len().saturating_sub(mine_after.deck.len()).into()),
        ("gain", (evaluate::position(after, seat) - evaluate::position(now, seat)).into()),
        ("goes_on", (after.to_move() == Some(seat)).into()),
        ("healing", (mine_after.health - mine.health).into()),
        ("strengthens", strengthens.into()),
        ("taken", (rivals_worth(now) - rivals_worth(after)).into()),
    ])
}

fn moves(host: &Host, request: &Request<'_>) -> Value {
    let after = (!request.arg(1).is_nil()).then(|| host.forecast::<Markets>(request, 1));
    let game = match &after {
        None => host.game(),
        Some(Ok(after)) => after,
        Some(Err(_)) => return Value::List([].into()),
    };
    let mut moves = Vec::with_capacity(32);
    if game.to_move() == Some(seat(request)) {
        game.legal_moves(&mut moves);
    }
    moves.retain(|legal| match (request.arg(0).as_text(), legal) {
        (Some("fight"), Move::Attack { target, .. }) => target.is_some(),
        (Some("face"), Move::Attack { target, .. }) => target.is_none(),
        (kind, _) => kind.is_none_or(|kind| kind == legal.kind()),
    });
    Value::list(moves.into_iter().map(|legal| from_move(game, legal)))
}
