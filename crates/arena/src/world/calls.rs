//! What scripts can ask and do in every turn-based world. Each answer rests on the asking seat's own knowledge.

use tickwright_runtime::{Api, Param, ParamType, Request, Signature, Value};
use tickwright_search::Outcome;

use super::{Playable, Stage};
use crate::searching;

pub(crate) fn seat(request: &Request<'_>) -> usize {
    request.entity() as usize
}

pub(crate) fn integer(name: &str, doc: &str) -> Param {
    Param::new(name, ParamType::Integer).doc(doc)
}

/// A parameter or field that holds records.
pub(crate) fn typed(name: &str, lua_type: &str, doc: &str) -> Param {
    Param::new(name, ParamType::Any).lua_type(lua_type).doc(doc)
}

pub(crate) fn plan(name: &str) -> Param {
    typed(
        name,
        "Move|Move[]",
        "A move of ours, or several in a row. Any after the game's end are ignored.",
    )
}

/// `fields` are those of [`Playable::position`].
pub(crate) fn declare<G: Playable>(api: Api<Stage>, fields: Vec<Param>) -> Api<Stage> {
    let shared = [
        Param::new("our_move", ParamType::Bool).doc("Whether we move next."),
        Param::text("result")
            .choices(&["won", "lost", "drawn"])
            .optional()
            .doc("Nil while the game goes on."),
    ];
    let record = Signature::new("Position", "The game as we see it, now or after some moves.");
    let api = api
        .record(shared.into_iter().chain(fields).fold(record, Signature::param))
        .query(Signature::new("position", "The game as it stands.").returns("Position"), |stage, request| {
            position(stage.game::<G>(), seat(request))
        })
        .query(
            Signature::new("turn", "The turn, counting both players'. It is 0 during a mulligan.").returns("integer"),
            |stage, _| stage.world.turn(),
        )
        .query(
            Signature::new("evaluate", "How far ahead we are, as `greedy` reckons. A won game is 1000.").returns("number"),
            |stage, request| stage.game::<G>().evaluate(seat(request)),
        )
        .query(
            Signature::new("gain", "What the moves would add to `evaluate`. Nil if one is not legal.")
                .param(plan("moves"))
                .returns("number?"),
            |stage, request| {
                let after = forecast::<G>(stage, request, 0).ok()?;
                Some(after.evaluate(seat(request)) - stage.game::<G>().evaluate(seat(request)))
            },
        )
        .query(
            Signature::new("what_if", "The position after the moves, with a guess at any hidden card. Nil if one is not legal.")
                .param(plan("moves"))
                .returns("Position?"),
            |stage, request| Some(position(&forecast::<G>(stage, request, 0).ok()?, seat(request))),
        )
        .query(
            Signature::new("why_not", "Why the moves cannot be made. Nil if they can.").param(plan("moves")).returns("string?"),
            |stage, request| forecast::<G>(stage, request, 0).err(),
        )
        .move_command(
            Signature::new("make", "Makes any move, such as one that `moves` gave.")
                .param(typed("move", "Move|string|integer", "Or as it is written: `4`, `\"hold\"`.")),
            |stage, request| {
                let chosen = read(stage.game::<G>(), seat(request), request.arg(0))?;
                stage.make::<G>(seat(request), chosen)
            },
        )
        .intent(
            Signature::new("think", "Adds to the think time recorded with our next move. It costs no ticks.")
                .param(Param::number("seconds").range(0.0, 600.0)),
            |stage, request| stage.thinking.spend(request.number(0), None),
        );
    crate::learning::declare::<G>(searching::declare::<G>(api))
}

pub(crate) fn position<G: Playable>(game: &G, seat: usize) -> Value {
    let result = game.outcome().map(|outcome| match outcome {
        Outcome::Win(winner) if winner == seat => "won",
        Outcome::Win(_) => "lost",
        _ => "drawn",
    });
    let shared = [("our_move", (game.to_move() == Some(seat)).into()), ("result", result.into())];
    Value::map(game.position(seat).into_iter().chain(shared))
}

pub(crate) fn read<G: Playable>(game: &G, seat: usize, given: &Value) -> Result<G::Move, String> {
    match given {
        Value::Text(notation) => G::parse(notation),
        Value::Number(_) => G::parse(&given.to_string()),
        _ => game.read_move(seat, given),
    }
}

/// The position after the moves that an argument holds, played on a guess.
pub(crate) fn forecast<G: Playable>(
    stage: &Stage,
    request: &Request<'_>,
    place: usize,
) -> Result<G, String> {
    let (seat, given) = (seat(request), request.arg(place));
    let mut game = stage.of::<G>().guess(seat);
    for written in given.as_list().unwrap_or(std::slice::from_ref(given)) {
        if game.outcome().is_some() && stage.world.outcome().is_none() {
            break;
        }
        let chosen = read(&game, seat, written)?;
        game.check(seat, chosen)?;
        game.apply(chosen);
    }
    Ok(game)
}
