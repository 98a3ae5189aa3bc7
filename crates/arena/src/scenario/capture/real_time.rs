//! Writes a tick of a real-time match down as a scenario. What an agent does there turns on its running nodes, which cannot
//! be written down, so the scenario plays up to that tick from the start.

use tickwright_world::data::quoted;

use super::{Captured, Expect, Fields, file_name, name_of, tried};
use crate::replay::{Input, Recorder, Replay};
use crate::{Arena, Match, PlayerSpec};

pub(super) fn capture(
    arena: &Arena,
    replay: &Replay,
    at: usize,
    expect: &Expect,
) -> Result<Captured, String> {
    let moment = &replay.moments()[at];
    let played = moment.played.as_ref().filter(|_| moment.input == Input::Step);
    if played.is_none() && !matches!(expect, Expect::Runs(_)) {
        return Err(
            "the agent gives no order in this tick; go to one in the log, or test that a node runs"
                .to_owned(),
        );
    }
    let recorder = Recorder::resume(replay, at)
        .map_err(|mismatch| format!("the match cannot be played again: {mismatch}"))?;
    let game = recorder.game();
    let actor = game.watched_actor().ok_or("no agent is being watched")?;
    let setup = replay.setup();

    let mut fields = Fields::default();
    fields.add("tree", quoted(&name_of(setup.player(0))));
    fields.add("world", quoted(&setup.world));
    fields.add_options(game);
    fields.add_state(game);
    fields.add("agent", actor.id);
    let others: Vec<_> = setup.all_players().skip(1).collect();
    let is_usual = |(seat, player): (usize, &&PlayerSpec)| {
        **player == PlayerSpec::Human && game.steerable().contains(&seat)
    };
    if !(1..).zip(&others).all(is_usual) {
        let names: Vec<_> = others.iter().map(|player| quoted(&name_of(player))).collect();
        fields.add("others", format!("[{}]", names.join(", ")));
    }
    fields.add_seats(game);
    fields.add("seed", setup.seed);
    let from = first_event(replay, at, actor.id).unwrap_or(at);
    let watched = &replay.moments()[from..=at];
    fields.add("after", quoted(&orders_before(replay, from, game)));
    fields.add_events(watched, 0, Some(actor.id));
    fields.add("ticks", watched.iter().filter(|moment| moment.input == Input::Step).count());

    let pattern = played.map_or("", |played| &played.pattern);
    let (what, expectation) = expect.written(pattern);
    let again = tried(arena, replay.sources(at), &fields.text(&expectation)).1;
    Ok(Captured {
        name: file_name(&format!("{} {} {what}", setup.world, actor.name)),
        text: fields.text(&expectation),
        is_faithful: again.is_some_and(|again| again.game().hash() == game.hash()),
    })
}

/// Finds the first event that the designer sent to an actor since a person's last order. A scenario can send events only
/// in the ticks that it watches, and give orders only before them.
fn first_event(replay: &Replay, at: usize, actor: usize) -> Option<usize> {
    let input = |place: usize| &replay.moments()[place].input;
    let since_order = (0..at).rev().take_while(|&place| !matches!(input(place), Input::Move(_)));
    since_order
        .filter(|&place| matches!(input(place), Input::Emit { agent, .. } if *agent == Some(actor)))
        .last()
}

/// Writes all that came before a moment: what the match began after, and then people's orders with the waits between them.
fn orders_before(replay: &Replay, at: usize, game: &Match) -> String {
    let began_after = [&replay.setup().moves]
        .into_iter()
        .chain(game.scenario.as_ref().map(|scenario| &scenario.after));
    let mut orders: Vec<_> = began_after.filter(|orders| !orders.is_empty()).cloned().collect();
    let steps: Vec<_> =
        replay.moments()[..at].iter().filter(|moment| moment.input.is_step()).collect();
    for run in steps.chunk_by(|a, b| a.input == Input::Step && b.input == Input::Step) {
        orders.push(match (&run[0].input, run[0].seat) {
            (Input::Move(order), Some(seat)) if game.steerable().first() != Some(&seat) => {
                format!("seat {seat}: {order}")
            }
            (Input::Move(order), _) => order.clone(),
            _ => format!("wait {}", run.len()),
        });
    }
    orders.join(", ")
}
