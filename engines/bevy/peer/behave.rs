//! The agents, in bevy_behave.

use bevy::prelude::*;
use bevy_behave::prelude::*;

use crate::{AGENTS, Frame, frames_of_walk, health_and_hunger};

// Bevy's derives would name the newer bevy_ecs, which this package also has.
macro_rules! component {
    ($name:ty) => {
        impl Component for $name {
            const STORAGE_TYPE: bevy::ecs::component::StorageType =
                bevy::ecs::component::StorageType::Table;
            type Mutability = bevy::ecs::component::Mutable;
        }
    };
}

struct Body {
    health: u32,
    hunger: u32,
}
component!(Body);

#[derive(Clone)]
struct Walk(u32);
component!(Walk);

#[derive(Default)]
struct Decisions(u64);
impl Resource for Decisions {}

#[derive(Clone)]
struct IsHurt;

#[derive(Clone)]
struct IsHungry;

#[derive(Clone)]
struct Act;

fn answer(context: &BehaveCtx, holds: bool, commands: &mut Commands) {
    commands.trigger(if holds { context.success() } else { context.failure() });
}

fn is_hurt(asked: On<BehaveTrigger<IsHurt>>, bodies: Query<&Body>, mut commands: Commands) {
    let holds = bodies.get(asked.ctx().target_entity()).is_ok_and(|body| body.health < 10);
    answer(asked.ctx(), holds, &mut commands);
}

fn is_hungry(asked: On<BehaveTrigger<IsHungry>>, bodies: Query<&Body>, mut commands: Commands) {
    let holds = bodies.get(asked.ctx().target_entity()).is_ok_and(|body| body.hunger > 50);
    answer(asked.ctx(), holds, &mut commands);
}

fn act(asked: On<BehaveTrigger<Act>>, mut decisions: ResMut<Decisions>, mut commands: Commands) {
    decisions.0 += 1;
    answer(asked.ctx(), true, &mut commands);
}

fn walk(mut walkers: Query<(&BehaveCtx, &mut Walk)>, mut commands: Commands) {
    for (context, mut walk) in &mut walkers {
        if walk.0 == 1 {
            commands.trigger(context.success());
        }
        walk.0 = walk.0.saturating_sub(1);
    }
}

pub fn start(walks: bool) -> Frame {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), bevy::time::TimePlugin, BehavePlugin::new(Update)))
        .init_resource::<Decisions>()
        .add_observer(is_hurt)
        .add_observer(is_hungry)
        .add_observer(act)
        .add_systems(Update, walk.after(BehaveSet));
    for agent in 0..AGENTS {
        let decide = behave! {
            Behave::Fallback => {
                Behave::Sequence => { Behave::trigger(IsHurt), Behave::trigger(Act) },
                Behave::Sequence => { Behave::trigger(IsHungry), Behave::trigger(Act) },
                Behave::trigger(Act),
            }
        };
        let tree = if walks {
            behave! { Behave::Forever => { Behave::Sequence => { @decide, Behave::spawn(Walk(frames_of_walk(agent))) } } }
        } else {
            behave! { Behave::Forever => { @decide } }
        };
        let (health, hunger) = health_and_hunger(agent);
        app.world_mut().spawn((Body { health, hunger }, BehaveTree::new(tree)));
    }
    Box::new(move || {
        app.update();
        app.world().resource::<Decisions>().0
    })
}
