//! Worlds in which every actor acts at once, at a fixed time step.

mod builder;
mod simulation;
mod state;

pub use builder::RealTimeWorld;
pub use simulation::RealTime;
pub(crate) use state::Scripted;
