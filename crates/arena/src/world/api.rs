//! What scripts can ask and do in every turn-based world. Each answer rests on the asking seat's own knowledge.

use tickwright_runtime::{Api, Param, ParamType, Signature};

use super::calls::{forecast, plan, position, read, seat, typed};
use super::{Playable, Stage, predictions, searching};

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
    predictions::declare::<G>(searching::declare::<G>(api))
}
