//! The panels of the NPCs workspace: their settings, their tells, and the imitation game.

mod settings;
mod study;
mod tells;

pub use settings::ui as settings;
pub use study::ui as study;
pub use tells::TellsPanel;
