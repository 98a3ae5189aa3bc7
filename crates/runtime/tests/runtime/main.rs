//! The runtime, through its public API.
#![allow(clippy::unwrap_used)]

#[cfg(feature = "attach")]
mod attach;
mod conformance;
mod diagnostics;
mod documents;
mod files;
mod guard;
mod host;
mod lua;
mod machines;
mod nodes;
mod properties;
mod reload;
mod rig;
mod save;
mod searches;
