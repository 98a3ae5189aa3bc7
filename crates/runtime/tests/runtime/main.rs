//! The runtime, through its public API.
#![allow(clippy::unwrap_used)]

#[cfg(feature = "attach")]
mod attach;
mod conformance;
mod data_files;
mod diagnostics;
mod documents;
mod files;
mod guard;
mod host;
mod interruptions;
mod lua;
mod machines;
mod modules;
mod nodes;
mod properties;
mod reload;
mod repeatable;
mod rig;
mod save;
mod searches;
mod stock;
#[cfg(feature = "watch")]
mod watching;
