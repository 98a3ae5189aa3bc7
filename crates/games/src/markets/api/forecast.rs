//! "What if I made this move?" These play on a guess that is made from the seat's observation alone.

use tickwright_runtime::{Api, Param, Request, Signature, Value};
use tickwright_search::Game;

use super::records::from_move;
use super::{seat, typed};
use crate::markets::Move;
use crate::markets::state::Markets;
use tickwright_world::Host;

fn plan(name: &str) -> Param {
    typed(
        name,
        "Move|Move[]",
        "A move of ours, or several in a row. Any after the game's end are ignored.",
    )
}

pub(super) fn declare(api: Api<Host>) -> Api<Host> {
    api.query(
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
