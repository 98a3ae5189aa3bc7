//! The runtime, through its public API.
#![allow(clippy::unwrap_used)]

#[cfg(feature = "attach")]
mod attach;
#[cfg(feature = "attach")]
mod attach_record;
mod conformance;
mod data_files;
mod diagnostics;
mod documents;
mod embedding;
mod events;
mod files;
mod groups;
mod guard;
mod host;
mod interruptions;
mod lengths;
mod loading;
mod lua;
mod machines;
mod merging;
mod modules;
mod nodes;
mod properties;
mod random_trees;
mod recording;
mod reload;
mod repeatable;
mod rig;
mod save;
mod searches;
mod shortcuts;
mod squads;
mod stock;
mod subtrees;
mod tasks;
mod threads;
mod values;
#[cfg(feature = "watch")]
mod watching;
