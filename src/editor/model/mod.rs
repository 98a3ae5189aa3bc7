//! The open project, with no egui in it: files, edits, undo, saving and recovery.
//!
//! An [`Edit`] is the only way to change a file. It computes new contents from old ones, and the
//! [`Workspace`] applies them as one undo step, however many files they touch.

mod breakpoints;
pub mod cards;
pub mod catalog;
pub mod changes;
mod content;
pub mod decks;
mod disk;
mod edit;
mod effect;
mod expanded;
mod history;
mod ids;
mod journal;
pub mod label;
pub mod layout;
pub mod machines;
pub mod manual;
pub mod maps;
pub mod merging;
pub mod npcs;
mod outline;
pub mod pattern;
pub mod reach;
mod recovery;
mod rename;
pub mod scenarios;
pub mod search;
mod sidecar;
mod subtrees;
#[cfg(test)]
mod tests;
mod tree_ops;
pub mod typing;
mod workspace;

pub use breakpoints::{Breakpoint, Breakpoints, NodeRef, When};
pub use content::{Content, File, Files, file_path};
pub use disk::Keep;
pub use edit::{Edit, Home};
pub use expanded::{Expanded, Subtrees};
pub use history::FileRename;
pub use outline::{Outline, Row, Spot};
pub use recovery::RECOVERY_ADVICE;
pub use rename::{Named, references};
pub use sidecar::{Sidecar, TreeView};
pub use tree_ops::TreeOp;
pub use workspace::{Applied, Workspace};

/// A node's id.
pub type Id = tickwright_runtime::Text;
