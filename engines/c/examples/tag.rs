//! Tag, in Rust with no binding. Every engine's version must print what this does. The rules are in engines/game.
//!
//! `tag FOLDER SEED` prints a game's traces. With a number of steps as well, it prints only its last line, for timing.

use std::error::Error;
use std::time::Duration;

use tickwright_runtime::{Api, Param, Project, Runtime, Signature, Sources, Spawn, TaskId};

#[derive(Default)]
struct Guard {
    at: [i32; 2],
    walk: Option<(TaskId, [i32; 2])>,
}

#[derive(Default)]
struct Tag {
    guards: [Guard; 3],
    step: i32,
    tags: i32,
    shouts: i32,
}

impl Tag {
    fn runner(&self) -> [i32; 2] {
        let lap = self.step / 2 % 36;
        let along = lap % 9;
        [[1 + along, 1], [10, 1 + along], [10 - along, 10], [1, 10 - along]][lap as usize / 9]
    }
}

fn api() -> Api<Tag> {
    let sees = Signature::new("sees_runner", "Whether the runner is within so many steps.");
    Api::<Tag>::new("tag")
        .query(Signature::new("runner", "Where the runner is.").returns("Vector"), |tag, _| {
            tag.runner().map(f64::from)
        })
        .intent(Signature::new("shout", "Raises the alarm."), |tag, _| tag.shouts += 1)
        .task(
            Signature::new("walk_to", "Walks to a cell.").param(Param::vector("place", 2)),
            |tag, request, task| {
                let goal = request.get::<[f64; 2]>(0)?.map(|axis| axis as i32);
                tag.guards[task.entity() as usize].walk = Some((task, goal));
                Ok(())
            },
            |tag, task| tag.guards[task.entity() as usize].walk = None,
        )
        .event(Signature::new("bell", "Calls every guard."))
        .condition(sees.param(Param::number("within").default(4)), |leaf| {
            let within = leaf.arg("within").as_number().unwrap_or_default();
            let guard = leaf.host().guards[leaf.entity() as usize].at;
            let runner = leaf.host().runner();
            f64::from((guard[0] - runner[0]).abs() + (guard[1] - runner[1]).abs()) <= within
        })
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [folder, seed, timed @ ..] = &arguments[..] else {
        return Err("usage: tag FOLDER SEED [STEPS]".into());
    };
    let api = api();
    let mut runtime =
        Runtime::new(&api, &Project::compile(&Sources::read(folder)?, api.manifest()))?;
    let mut tag = Tag::default();
    let mut agents = Vec::new();
    for (entity, guard) in (0..).zip(&mut tag.guards) {
        guard.at = [3 + 3 * entity as i32, 6];
        let agent = runtime
            .spawn("guard", Spawn::seed(seed.parse::<u64>()? + entity).entity(entity).group(1))?;
        runtime.set_tracing(agent, timed.is_empty());
        agents.push(agent);
    }
    for step in 1..=timed.first().map_or(Ok(200), |steps| steps.parse())? {
        tag.step = step;
        for &agent in agents.iter().filter(|_| step % 50 == 0) {
            runtime.emit(agent, "bell", None::<bool>)?;
        }
        runtime.tick_all(&mut tag, Duration::from_millis(100));
        let runner = tag.runner();
        for (guard, &id) in tag.guards.iter_mut().zip(&agents) {
            let agent = runtime.agent(id);
            for (node, traced) in agent.trace() {
                println!("{}: {traced:?}", agent.program().node(node).label);
            }
            if let Some((task, goal)) = guard.walk {
                let axis = usize::from(guard.at[0] == goal[0]);
                guard.at[axis] += (goal[axis] - guard.at[axis]).signum();
                if guard.at == goal {
                    guard.walk = None;
                    runtime.complete(id, task, true)?;
                }
            }
            tag.tags += i32::from(guard.at == runner);
        }
    }
    println!("{} tags, {} shouts", tag.tags, tag.shouts);
    Ok(())
}
