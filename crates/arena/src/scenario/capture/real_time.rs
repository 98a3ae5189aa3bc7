//! Writes a tick in the yard down as a scenario. What an agent does there turns on its running nodes, which cannot be
//! written down, so the scenario plays up to that tick from the start.

use tickwright_runtime::tree_name;

use super::{Captured, Expect, file_name};
use crate::data::quoted;
use crate::replay::{Input, Replay};
use crate::scenario::{FOLDER, run};
use crate::{Arena, PlayerSpec, View};

pub(super) fn capture(
    arena: &Arena,
    replay: &Replay,
    at: usize,
    expect: &Expect,
) -> Result<Captured, String> {
    let (setup, View::Yard(scene)) = (replay.setup(), replay.whole_view(at)) else {
        return Err("this is not the yard".to_owned());
    };
    let played = replay.moments()[at].played.as_ref().filter(|played| played.seat == 0);
    if played.is_none() && !matches!(expect, Expect::Runs(_)) {
        return Err(
            "the agent gives no order in this tick; go to one in the log, or test that a node runs"
                .to_owned(),
        );
    }
    let inputs: Vec<_> = replay.moments()[..at]
        .iter()
        .map(|moment| &moment.input)
        .filter(|input| input.is_step())
        .collect();
    let orders = inputs.chunk_by(|a, b| **a == Input::Step && **b == Input::Step).map(|run| {
        if let Input::Move(order) = run[0] { order.clone() } else { format!("wait {}", run.len()) }
    });
    let after: Vec<_> =
        [setup.moves.clone()].into_iter().filter(|moves| !moves.is_empty()).chain(orders).collect();
    let intruder = match &setup.players[1] {
        PlayerSpec::Human => None,
        PlayerSpec::Tree(tree) => Some(tree_name(tree)),
        _ => {
            return Err(
                "seat a tree or a person as the intruder first, since a test must name one"
                    .to_owned(),
            );
        }
    };
    let (ground, tree) = (
        scene.ground.as_ref().ok_or("this moment has no map")?,
        tree_name(&setup.players[0].to_string()),
    );
    let rows: String =
        ground.rows.iter().map(|row| format!("        {},\n", quoted(row))).collect();
    let fields = [
        Some(format!("tree: {}", quoted(&tree))),
        Some("world: \"yard\"".to_owned()),
        Some(format!("map: {}", quoted(&ground.name))).filter(|_| !ground.name.is_empty()),
        Some(format!("rows: [\n{rows}    ]")),
        Some(format!("agent: {}", scene.watched)),
        intruder.map(|tree| format!("intruder: {}", quoted(&tree))),
        Some(format!("seed: {}", setup.seed)),
        Some(format!("after: {}", quoted(&after.join(", ")))),
        Some("ticks: 1".to_owned()),
    ];
    let fields: String =
        fields.into_iter().flatten().map(|field| format!("    {field},\n")).collect();
    let (pattern, text) = (played.map_or("", |played| &played.pattern), |expectation: &str| {
        format!("Scenario(\n    format: 1,\n{fields}    {expectation},\n)\n")
    });
    let (path, mut sources) = (format!("{FOLDER}captured.ron"), replay.sources(at));
    sources.insert(
        &path,
        text(&Expect::SameMove.written(if played.is_some() { pattern } else { "stop" }).1),
    );
    let is_faithful = run(&arena.with_sources(&sources), &path).1.is_some_and(|again| {
        matches!(again.replay().view(usize::MAX), View::Yard(end) if end.actors == scene.actors)
    });
    let ((what, expectation), name) =
        (expect.written(pattern), scene.actors.get(scene.watched).map_or("", |actor| &actor.name));
    Ok(Captured {
        name: file_name(&format!("yard {name} {what}")),
        text: text(&expectation),
        is_faithful,
    })
}
