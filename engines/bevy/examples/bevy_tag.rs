//! Tag, in Bevy with no window. The rules are in engines/game. `bevy_tag FOLDER SEED` prints a game's traces.

use std::time::Duration;

use bevy_app::{App, TaskPoolPlugin, Update};
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use tickwright_bevy::runtime::{Param, Signature};
use tickwright_bevy::{
    Agent, AgentCommands, Api, ComponentTasks, HasEntity, Tickwright, TickwrightPlugin,
    TickwrightSystems,
};

#[derive(Component)]
struct Cell([i32; 2]);

#[derive(Component)]
struct WalkTo([i32; 2]);

#[derive(Resource, Default)]
struct Tag {
    guards: Vec<Entity>,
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

fn api() -> Api {
    let sees = Signature::new("sees_runner", "Whether the runner is within so many steps.");
    Api::new("tag")
        .query(Signature::new("runner", "Where the runner is."), |world, _| {
            world.resource::<Tag>().runner().map(f64::from)
        })
        .intent(Signature::new("shout", "Raises the alarm."), |world, _| {
            world.resource_mut::<Tag>().shouts += 1
        })
        .component_task(
            Signature::new("walk_to", "Walks to a cell.").param(Param::vector("place", 2)),
            |_, request| Ok(WalkTo(request.get::<[f64; 2]>(0)?.map(|axis| axis as i32))),
        )
        .event(Signature::new("bell", "Calls every guard."))
        .condition(sees.param(Param::number("within").default(4)), |leaf| {
            let within = leaf.arg("within").as_number().unwrap_or_default();
            let runner = leaf.host().resource::<Tag>().runner();
            let steps = |Cell(at): &Cell| (at[0] - runner[0]).abs() + (at[1] - runner[1]).abs();
            leaf.host().get(leaf.agent()).is_some_and(|cell| f64::from(steps(cell)) <= within)
        })
}

fn ring(mut tag: ResMut<Tag>, mut commands: Commands) {
    tag.step += 1;
    for &guard in tag.guards.iter().filter(|_| tag.step % 50 == 0) {
        commands.entity(guard).emit("bell", None::<bool>);
    }
}

fn walk(
    mut guards: Query<(Entity, &mut Cell, Option<&WalkTo>)>,
    mut tag: ResMut<Tag>,
    mut commands: Commands,
) {
    for (guard, mut cell, walk) in &mut guards {
        if let Some(&WalkTo(goal)) = walk {
            let axis = usize::from(cell.0[0] == goal[0]);
            cell.0[axis] += (goal[axis] - cell.0[axis]).signum();
            if cell.0 == goal {
                commands.entity(guard).complete::<WalkTo>(true);
            }
        }
        tag.tags += i32::from(cell.0 == tag.runner());
    }
}

fn print_traces(tag: Res<Tag>, mut tickwright: ResMut<Tickwright>) {
    for &guard in &tag.guards {
        let Some((id, runtime)) = tickwright.agent(guard).zip(tickwright.runtime()) else {
            continue;
        };
        let agent = runtime.agent(id);
        for (node, traced) in agent.trace() {
            println!("{}: {traced:?}", agent.program().node(node).label);
        }
    }
}

fn main() -> Result {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [folder, seed] = &arguments[..] else { return Err("usage: bevy_tag FOLDER SEED".into()) };
    let assets = AssetPlugin {
        file_path: std::path::absolute(folder)?.display().to_string(),
        ..Default::default()
    };
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, assets))
        .add_plugins(TickwrightPlugin::new(api(), "project.tickwright").in_schedule(Update))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
        .init_resource::<Tag>();
    let deadline = std::time::Instant::now() + Duration::from_secs(60);
    loop {
        app.update();
        if let Some(runtime) = app.world_mut().resource_mut::<Tickwright>().runtime() {
            // A recorded agent is traced, from its first tick on.
            runtime.start_recording(tickwright_bevy::runtime::Keep::last(Duration::from_secs(1)));
            break;
        } else if std::time::Instant::now() > deadline {
            return Err("the project did not load".into());
        }
    }
    for place in 0..3 {
        let agent = Agent::new("guard").seed(seed.parse::<u64>()? + place).group(1);
        let guard = app.world_mut().spawn((agent, Cell([3 + 3 * place as i32, 6]))).id();
        app.world_mut().resource_mut::<Tag>().guards.push(guard);
    }
    app.add_systems(
        Update,
        (ring.before(TickwrightSystems), (print_traces, walk).chain().after(TickwrightSystems)),
    );
    for _ in 0..200 {
        app.update();
    }
    let tag = app.world().resource::<Tag>();
    println!("{} tags, {} shouts", tag.tags, tag.shouts);
    Ok(())
}
