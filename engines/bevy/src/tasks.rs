//! Tasks that are components, and the way from a request to its entity.

use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use tickwright_runtime::{Leaf, Request, Signature, TaskId};

use crate::Api;

/// Gives the entity that a query, a command, a task or a leaf is for.
pub trait HasEntity {
    /// It has gone, if this is the clean-up of an agent that was despawned.
    fn agent(&self) -> Entity;
}

impl HasEntity for Request<'_> {
    fn agent(&self) -> Entity {
        Entity::from_bits(self.entity())
    }
}

impl HasEntity for Leaf<'_, '_, World> {
    fn agent(&self) -> Entity {
        Entity::from_bits(self.entity())
    }
}

impl HasEntity for TaskId {
    fn agent(&self) -> Entity {
        Entity::from_bits(self.entity())
    }
}

/// Stands beside a task's component, and says which run it is of.
#[derive(Component)]
struct Running<Task: Component>(TaskId, PhantomData<fn() -> Task>);

/// Takes a task's component away, and gives the run that it was of.
pub(crate) fn take_task<Task: Component>(entity: &mut EntityWorldMut<'_>) -> Option<TaskId> {
    let task = entity.get::<Running<Task>>()?.0;
    entity.remove::<(Task, Running<Task>)>();
    Some(task)
}

/// Adds tasks to an [`Api`].
pub trait ComponentTasks {
    /// Adds a task that is a component. Starting it gives the agent what `make` makes, and your systems then do the work
    /// and [complete](crate::AgentCommands::complete) it. If its node is halted first, the component is taken away.
    ///
    /// An entity can have only one component of a type, so a second start fails while the first is running.
    #[must_use]
    fn component_task<Task: Component>(
        self,
        signature: impl Into<Signature>,
        make: impl Fn(&World, &Request<'_>) -> Result<Task, String> + Send + Sync + 'static,
    ) -> Self;
}

impl ComponentTasks for Api {
    fn component_task<Task: Component>(
        self,
        signature: impl Into<Signature>,
        make: impl Fn(&World, &Request<'_>) -> Result<Task, String> + Send + Sync + 'static,
    ) -> Self {
        let start = move |world: &mut World, request: &Request<'_>, task| {
            let component = make(world, request)?;
            let mut entity =
                world.get_entity_mut(request.agent()).map_err(|_| "its entity has gone")?;
            if entity.contains::<Running<Task>>() {
                return Err("it is doing that already, for another node".to_owned());
            }
            entity.insert((component, Running::<Task>(task, PhantomData)));
            Ok(())
        };
        self.task(signature, start, |world, task| {
            if let Ok(mut entity) = world.get_entity_mut(task.agent())
                && entity.get::<Running<Task>>().is_some_and(|running| running.0 == task)
            {
                take_task::<Task>(&mut entity);
            }
        })
    }
}
