//! "What if I made this move?" These play on a guess that is made from the seat's observation alone.

use tickwright_runtime::{Api, Param, Request, Signature, Value};
use tickwright_search::{Game, Outcome};

use super::records::{board, from_move, investor, to_move};
use super::{seat, typed};
use crate::markets::state::Markets;
use crate::markets::{Move, evaluate};
use crate::world::{Playable, Stage};

pub(super) fn declare(api: Api<Stage>) -> Api<Stage> {
    let plan = |name| {
        typed(
            name,
            "Move|Move[]",
            "A move of ours, or several in a row. Any after the game's end are ignored.",
        )
    };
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
        Signature::new("gain", "What the moves would add to `evaluate`. Nil if one is not legal.")
            .param(plan("moves"))
            .returns("number?"),
        |stage, request| {
            let after = forecast(stage, request, 0).ok()?;
            Some(
                evaluate::position(&after, seat(request))
                    - evaluate::position(stage.game(), seat(request)),
            )
        },
    )
    .query(
        Signature::new("what_if", "The position after the moves. Nil if one is not legal.")
            .param(plan("moves"))
            .returns("Forecast?"),
        |stage, request| {
            let (after, seat) = (forecast(stage, request, 0).ok()?, seat(request));
            let result = after.outcome().map(|outcome| match outcome {
                Outcome::Win(winner) if winner == seat => "won",
                Outcome::Win(_) => "lost",
                _ => "drawn",
            });
            Some(Value::map([
                ("board", board(&after, seat)),
                ("me", investor(&after, seat)),
                ("opponent", investor(&after, 1 - seat)),
                ("opponent_board", board(&after, 1 - seat)),
                ("result", result.into()),
            ]))
        },
    )
    .query(
        Signature::new(
            "damage",
            "The health that the moves would take from the rival. Nil if one is not legal.",
        )
        .param(plan("moves"))
        .returns("integer?"),
        |stage, request| {
            let health = |game: &Markets| game.sides[1 - seat(request)].health.max(0);
            Some(health(stage.game()) - health(&forecast(stage, request, 0).ok()?))
        },
    )
    .query(
        Signature::new("why_not", "Why the moves cannot be made. Nil if they can.")
            .param(plan("moves"))
            .returns("string?"),
        |stage, request| forecast(stage, request, 0).err(),
    )
}

/// The position after the moves that an argument holds.
fn forecast(stage: &Stage, request: &Request<'_>, place: usize) -> Result<Markets, String> {
    let (seat, given) = (seat(request), request.arg(place));
    let mut game = stage.of::<Markets>().guess(seat);
    for table in given.as_list().unwrap_or(std::slice::from_ref(given)) {
        if game.outcome().is_some() && stage.world.outcome().is_none() {
            break;
        }
        let chosen = to_move(&game, seat, table)?;
        game.check(seat, chosen)?;
        game.apply(chosen);
    }
    Ok(game)
}

fn moves(stage: &Stage, request: &Request<'_>) -> Value {
    let after = (!request.arg(1).is_nil()).then(|| forecast(stage, request, 1));
    let game = match &after {
        None => stage.game(),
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
