//! What scripts can ask and do in every turn-based world. Each answer rests on the asking seat's own knowledge.

use tickwright_runtime::{Api, Param, ParamType, Request, Signature, Value};

use super::definition::check_move;
use super::game::{TurnBased, legal_moves};
use super::host::{seat, state_in};
use crate::play::Position;
use crate::search::{Predictor, predicted};
use crate::{Host, Mood};

/// Describes a parameter or a field that holds records.
pub(super) fn typed(name: &str, lua_type: &str, doc: &str) -> Param {
    Param::new(name, ParamType::Any).lua_type(lua_type).doc(doc)
}

fn plan() -> Param {
    let doc = "A move of ours, or several in a row. Any after the game's end are ignored.";
    typed("moves", "Move|Move[]", doc)
}

/// Adds `moves` and the usual `Move`, unless the world has declared its own.
pub(super) fn declare_moves<G: TurnBased>(mut api: Api<Host>) -> Api<Host> {
    if api.manifest().records.iter().all(|record| record.name != "Move") {
        let number = Param::new("number", ParamType::Integer).optional();
        api = api.record(
            Signature::new("Move", "A move.")
                .param(Param::text("kind").optional().doc("The first word of its name."))
                .param(Param::text("name").optional().doc("In words, for logs and the debugger."))
                .param(Param::text("notation").optional().doc("As it is written."))
                .param(number.doc("Its notation, if that is a whole number.")),
        );
    }
    if api.manifest().calls.iter().any(|call| call.signature.name == "moves") {
        return api;
    }
    let moves = Signature::new("moves", "The moves that we may make.").returns("Move[]");
    api.query(moves, |host: &Host, request| {
        let state = host.game_state::<G>();
        let is_our_move = state.game.to_move() == Some(seat(request));
        let ours = if is_our_move { legal_moves(state.seen()) } else { Vec::new() };
        Value::list(ours.into_iter().map(|chosen| state.definition().record(state.seen(), chosen)))
    })
}

fn evaluate<G: TurnBased>(host: &Host, game: &G, request: &Request<'_>) -> f64 {
    host.game_state::<G>().definition().evaluate(game, seat(request))
}

fn position_of<G: TurnBased>(host: &Host, game: &G, request: &Request<'_>) -> Value {
    host.game_state::<G>().definition().position_record(game, seat(request))
}

/// `fields` describe what [`TurnBased::position`] gives.
pub(super) fn declare_positions<G: TurnBased>(api: Api<Host>, fields: &[Param]) -> Api<Host> {
    let results = ["won", "lost", "drawn"];
    let position = Signature::new("Position", "The game as we see it, now or after some moves.")
        .param(Param::new("our_move", ParamType::Bool).doc("Whether we move next."))
        .param(
            Param::text("result").choices(&results).optional().doc("Nil while the game goes on."),
        );
    let query = |name, returns, doc| Signature::new(name, doc).returns(returns);
    api.record(fields.iter().cloned().fold(position, Signature::param))
        .query(query("position", "Position", "The game as it stands."), |host, request| {
            position_of(host, host.game::<G>(), request)
        })
        .query(query("turn", "integer", "The number of the turn, counting every player's."), |host, _| {
            host.game_state::<G>().turn()
        })
        .query(
            query("evaluate", "number", "How far ahead we are, as `greedy` reckons. A won game is 1000."),
            |host, request| evaluate(host, host.game::<G>(), request),
        )
        .query(
            query("gain", "number?", "What the moves would add to `evaluate`. Nil if one is not legal.").param(plan()),
            |host, request| {
                let after = host.forecast::<G>(request, 0).ok()?;
                Some(evaluate(host, &after, request) - evaluate(host, host.game::<G>(), request))
            },
        )
        .query(
            query("what_if", "Position?", "The position after the moves, with a guess at anything hidden. Nil if one is not legal.")
                .param(plan()),
            |host, request| Some(position_of(host, &host.forecast::<G>(request, 0).ok()?, request)),
        )
        .query(
            query("why_not", "string?", "Why the moves cannot be made. Nil if they can.").param(plan()),
            |host, request| host.forecast::<G>(request, 0).err(),
        )
}

pub(super) fn declare_commands<G: TurnBased>(api: Api<Host>) -> Api<Host> {
    let make = Signature::new("make", "Makes any move, such as one that `moves` gave.")
        .param(typed("move", "Move|string|integer", "Or as it is written: `4`, `\"hold\"`."));
    let think = Signature::new(
        "think",
        "Adds to the think time recorded with our next move. It costs no ticks.",
    )
    .param(Param::number("seconds").range(0.0, 600.0));
    let concede = Signature::new(
        "concede",
        "Gives up, in a game of one player against another. It is not among `moves`.",
    );
    let moods: Vec<_> = Mood::ALL.iter().map(|(_, name)| *name).collect();
    let feel = Signature::new("feel", "Shows a mood in our face, from our next move on.")
        .param(Param::text("mood").choices(&moods));
    let emote = Signature::new("emote", "Says a few words, with our next move.")
        .param(Param::text("words").doc("At most 60 letters are shown."));
    api.move_command(make, |host, request| {
        let state = host.game_state::<G>();
        let chosen = state.definition().read(&state.game, seat(request), request.arg(0))?;
        host.make::<G>(seat(request), chosen)
    })
    .move_command(concede, |host, request| {
        host.done = Some(state_in::<G>(&mut host.play).concede(seat(request))?);
        Ok(())
    })
    .intent(think, |host, request| host.think(request.number(0), None))
    .intent(feel, |host, request| {
        host.thinking.mood =
            Mood::ALL.iter().find(|(_, name)| *name == request.text(0)).map(|(mood, _)| *mood);
    })
    .intent(emote, |host, request| {
        host.thinking.emote = Some(request.text(0).chars().take(60).collect())
    })
}

/// These are declared as searches, since only those can fault, as they must when a model is missing.
pub(super) fn declare_predictions<G: TurnBased>(api: Api<Host>) -> Api<Host> {
    let model = Param::text("model").doc("A file under data/models/, without `.ron`.");
    let doc = "How much the player that a model learned from would like a move: one more is 2.7 times as likely. Nil if it is not legal.";
    let preference_signature = Signature::new("preference", doc)
        .param(typed("move", "Move|string|integer", ""))
        .param(model.clone())
        .returns("number?");
    let win_chance = Signature::new("win_chance", "Our chance of winning by a model, from 0 to 1.")
        .param(model)
        .returns("number");
    api.search(preference_signature, |host, request| {
        let answer = preference::<G>(host, request);
        move |_| answer
    })
    .search(win_chance, |host, request| {
        let answer = host.win_chance(seat(request), request.text(0));
        move |_| answer.map(Value::from).map_err(|error| error.to_string())
    })
}

fn preference<G: TurnBased>(host: &Host, request: &Request<'_>) -> Result<Value, String> {
    let seat = seat(request);
    let weights = host.searches.weights(seat, request.text(1), Predictor::Moves);
    let weights = weights.map_err(|error| error.to_string())?;
    let state = host.game_state::<G>();
    let guess = state.guess(seat);
    Ok(match state.definition().read(&guess, seat, request.arg(0)) {
        Ok(chosen) if check_move(&guess, seat, chosen).is_ok() => {
            predicted(&weights, &state.definition().features_of_move(&guess, chosen)).into()
        }
        _ => Value::Nil,
    })
}
