#![doc = include_str!("../../../docs/bevy.md")]
#![forbid(unsafe_code)]

mod agent;
mod plugin;
mod project;
mod tasks;

pub use agent::{Agent, AgentCommands};
pub use plugin::{Tickwright, TickwrightPlugin, TickwrightSystems};
pub use project::AiProject;
pub use tasks::{ComponentTasks, HasEntity};
pub use tickwright_runtime as runtime;

/// What trees can do with a Bevy game. Its closures are given the ECS's `World`.
pub type Api = runtime::Api<bevy_ecs::world::World>;
