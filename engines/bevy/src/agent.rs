//! The component that makes an entity an agent, and what systems can tell one.

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use tickwright_runtime::{Spawn, TaskId, Value};

use crate::tasks::take_task;

/// Has an entity run a tree, from the first tick after the project has loaded. Taking it away, replacing it or
/// despawning the entity halts the tree.
#[derive(Component, Clone, Debug)]
#[component(immutable, on_insert = arrive, on_discard = leave)]
#[must_use]
pub struct Agent {
    pub(crate) tree: String,
    seed: Option<u64>,
    group: Option<u64>,
    profile: Value,
}

impl Agent {
    /// Names a tree, such as `guard` for `trees/guard.ron`.
    pub fn new(tree: impl Into<String>) -> Self {
        Self { tree: tree.into(), seed: None, group: None, profile: Value::Nil }
    }

    /// Seeds its luck. By default that comes from its entity.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Has it share keys and events with the others of a group.
    pub fn group(self, group: u64) -> Self {
        Self { group: Some(group), ..self }
    }

    /// Gives what its scripts see as `ctx.profile`.
    pub fn profile(self, profile: Value) -> Self {
        Self { profile, ..self }
    }

    pub(crate) fn spawn(&self, entity: Entity) -> Spawn {
        let spawn = Spawn::seed(self.seed.unwrap_or(entity.to_bits()))
            .entity(entity.to_bits())
            .profile(self.profile.clone());
        self.group.into_iter().fold(spawn, Spawn::group)
    }
}

/// Something that has been done to an agent.
pub(crate) enum Order {
    Arrive(Agent),
    Leave,
    Emit(String, Value),
    Set(String, Value),
    End(TaskId, Result<Value, String>),
}

/// Orders wait for the next tick, since they may come in the middle of one, or before there is a runtime.
#[derive(Resource, Default)]
pub(crate) struct Orders(pub Vec<(Entity, Order)>);

fn arrive(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    if let Some((agent, mut orders)) =
        world.get::<Agent>(entity).cloned().zip(world.get_resource_mut::<Orders>())
    {
        orders.0.push((entity, Order::Arrive(agent)));
    }
}

fn leave(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    if let Some(mut orders) = world.get_resource_mut::<Orders>() {
        orders.0.push((entity, Order::Leave));
    }
}

/// What a system can tell an agent, through `commands.entity(…)`. Each takes effect before its next tick, and a mistake
/// is logged.
pub trait AgentCommands {
    /// Sends it an event.
    fn emit(&mut self, event: &str, payload: impl Into<Value>) -> &mut Self;

    /// Writes one of its keys.
    fn set_key(&mut self, key: &str, value: impl Into<Value>) -> &mut Self;

    /// Ends the [task](crate::ComponentTasks::component_task) that gave it this component, well, and takes that away.
    fn complete<Task: Component>(&mut self, result: impl Into<Value>) -> &mut Self;

    /// Ends that task badly, and takes the component away.
    fn fail<Task: Component>(&mut self, reason: &str) -> &mut Self;
}

fn give<'c, 'a>(
    commands: &'c mut EntityCommands<'a>,
    make: impl FnOnce(&mut EntityWorldMut<'_>) -> Option<Order> + Send + 'static,
) -> &'c mut EntityCommands<'a> {
    commands.queue_silenced(|mut entity: EntityWorldMut<'_>| {
        let order = make(&mut entity).map(|order| (entity.id(), order));
        entity.resource_mut::<Orders>().0.extend(order);
    })
}

impl AgentCommands for EntityCommands<'_> {
    fn emit(&mut self, event: &str, payload: impl Into<Value>) -> &mut Self {
        let order = Order::Emit(event.to_owned(), payload.into());
        give(self, |_| Some(order))
    }

    fn set_key(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        let order = Order::Set(key.to_owned(), value.into());
        give(self, |_| Some(order))
    }

    fn complete<Task: Component>(&mut self, result: impl Into<Value>) -> &mut Self {
        let ending = Ok(result.into());
        give(self, |entity| Some(Order::End(take_task::<Task>(entity)?, ending)))
    }

    fn fail<Task: Component>(&mut self, reason: &str) -> &mut Self {
        let ending = Err(reason.to_owned());
        give(self, |entity| Some(Order::End(take_task::<Task>(entity)?, ending)))
    }
}
