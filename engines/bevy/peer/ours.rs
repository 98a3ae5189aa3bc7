//! The agents, in our plugin.

use bevy_app::{App, TaskPoolPlugin, Update};
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;
use bevy_time::TimePlugin;
use tickwright_bevy::runtime::{Leaf, Status};
use tickwright_bevy::{
    Agent, AgentCommands, Api, ComponentTasks, HasEntity, Tickwright, TickwrightPlugin,
    TickwrightSystems,
};

use crate::{AGENTS, Frame, frames_of_walk, health_and_hunger};

#[derive(Component)]
struct Body {
    health: u32,
    hunger: u32,
    walk: u32,
}

#[derive(Component)]
struct Walk(u32);

#[derive(Resource, Default)]
struct Decisions(u64);

fn body<'l>(leaf: &'l Leaf<'_, '_, World>) -> Option<&'l Body> {
    leaf.host().get(leaf.agent())
}

fn walk(mut walkers: Query<(Entity, &mut Walk)>, mut commands: Commands) {
    for (entity, mut walk) in &mut walkers {
        walk.0 -= 1;
        if walk.0 == 0 {
            commands.entity(entity).complete::<Walk>(true);
        }
    }
}

pub fn start(tree: &str) -> Frame {
    let api = Api::new("bench")
        .condition("is_hurt", |leaf| body(leaf).is_some_and(|body| body.health < 10))
        .condition("is_hungry", |leaf| body(leaf).is_some_and(|body| body.hunger > 50))
        .intent("decide", |world, _| world.resource_mut::<Decisions>().0 += 1)
        .action("act", |action| Status::from(action.command("decide", &[])))
        .component_task("walk", |world, request| {
            Ok(Walk(world.get::<Body>(request.agent()).ok_or("it has no body")?.walk))
        });
    let assets =
        AssetPlugin { file_path: env!("CARGO_MANIFEST_DIR").to_owned(), ..Default::default() };
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, assets))
        .add_plugins(TickwrightPlugin::new(api, "ai/project.tickwright").in_schedule(Update))
        .init_resource::<Decisions>()
        .add_systems(Update, walk.after(TickwrightSystems));
    for agent in 0..AGENTS {
        let (health, hunger) = health_and_hunger(agent);
        app.world_mut()
            .spawn((Agent::new(tree), Body { health, hunger, walk: frames_of_walk(agent) }));
    }
    while app.world_mut().resource_mut::<Tickwright>().runtime().is_none() {
        app.update();
    }
    Box::new(move || {
        app.update();
        app.world().resource::<Decisions>().0
    })
}
