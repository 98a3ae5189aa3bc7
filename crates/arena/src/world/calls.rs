//! The parts that every world's calls are made of: parameters, and positions and moves as scripts see them.

use tickwright_runtime::{Param, ParamType, Request, Value};
use tickwright_search::Outcome;

use super::{Playable, Stage};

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
