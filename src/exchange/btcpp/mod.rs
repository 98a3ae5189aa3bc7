//! BehaviorTree.CPP's XML, versions 3 and 4.
//!
//! In both directions, a tree ticks as it does in version 4.10, or a warning says how it differs. What would throw an
//! exception there may go on here, or fault.

mod export;
mod groups;
mod import;
mod library;
mod script;
mod vocabulary;
mod xml;

pub use export::{EXPORT_MARK, export};
pub(super) use import::import;
