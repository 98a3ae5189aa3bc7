//! Behaviour trees for games, with Lua leaves, hot reload that keeps running state, and
//! deterministic ticks. This is all that a game needs to run trees made in the Tickwright editor.
//!
//! 1. Say what trees may do to your game with an [`Api`].
//! 2. Compile the [`Sources`] of a project into a [`Project`], which lists any [`Diagnostic`]s.
//! 3. Make a [`Runtime`], spawn an agent for each NPC, and tick it.
//!
//! ```
//! use std::time::Duration;
//! use tickwright_runtime::{Api, Project, Runtime, Sources, Spawn, Status};
//!
//! struct Door { open: bool }
//!
//! let api = Api::<Door>::new("house")
//!     .query("is_open", |door, _| door.open)
//!     .intent("open", |door, _| door.open = true);
//!
//! let mut sources = Sources::new();
//! sources.insert("trees/butler.ron", r#"Tree(format: 1, root: Fallback(children: [
//!     Condition(lua: "world:is_open()"),
//!     Action(leaf: "answer_door"),
//! ]))"#);
//! sources.insert("scripts/butler.lua", r#"action("answer_door", function(ctx)
//!     ctx:wait(1)
//!     return ctx.world:open()
//! end)"#);
//!
//! let mut runtime = Runtime::new(&api, &Project::compile(&sources, api.manifest()))?;
//! let butler = runtime.spawn("butler", Spawn::seed(1))?;
//! let mut door = Door { open: false };
//! assert_eq!(runtime.tick(butler, &mut door, Duration::from_secs(1)), Status::Running);
//! assert_eq!(runtime.tick(butler, &mut door, Duration::from_secs(1)), Status::Success);
//! assert!(door.open);
//! # Ok::<(), tickwright_runtime::Errors>(())
//! ```
//!
//! A tree has three forms: the [`Document`] that is edited and saved, the [`Program`] that is
//! compiled from it and shared, and the [`Agent`] that holds one NPC's place in a program.
//!
//! The core reads no clock, file or global: time, sources and seeds are arguments. Only [`Sources::read`],
//! [`Recording::save_in`] and `Watcher`, which needs the `watch` feature, touch a disk.

mod agent;
mod agent_id;
#[cfg(feature = "attach")]
pub mod attach;
mod blackboard;
mod carry;
mod clock;
mod compile;
mod diagnostic;
mod document;
mod drawing;
mod engine;
mod group;
mod host;
mod key_type;
mod kinds;
mod limits;
mod log;
mod lua;
mod manifest;
mod manifest_file;
mod nodes;
mod pack;
pub mod picture;
mod program;
mod recorder;
mod recording;
#[doc(hidden)]
pub mod rerun;
mod runtime;
mod sources;
mod status;
mod suggest;
mod tick;
mod trace;
mod value;

pub use agent::{Agent, KeyValue, Spawn};
pub use agent_id::{AgentId, TaskId};
pub use carry::{Change, Fate, Reloaded, Restarted, Restored, SavedAgent, SavedRuntime};
pub use compile::{Options, Project};
pub use diagnostic::{Diagnostic, Errors, Severity};
#[doc(hidden)]
pub use document::merge;
pub use document::{DataFile, Document, Entries, Key, Literal, Node, Scope};
pub use drawing::Drawing;
#[doc(hidden)]
pub use host::as_fault;
pub use host::{Action, Answer, Api, Borrowed, Evaluation, Leaf, Lend, Progress, Request};
pub use key_type::KeyType;
pub use kinds::{Arity, Family, Field, FieldType, Kind};
pub use limits::{Limits, MAX_DEPTH, MAX_FILE_BYTES};
pub use log::{Fault, LogKind, LogLine, NodePlace};
#[doc(hidden)]
pub use lua::{guarded, probe};
pub use manifest::{CallInfo, CallKind, LeafInfo, LeafKind, Manifest, Param, ParamType, Signature};
pub use program::{NodeId, NodeInfo, Program};
pub use recorder::Keep;
pub use recording::{RecordedAgent, Recording, RecordingError};
pub use runtime::{Rate, Runtime, Schedule};
#[cfg(feature = "watch")]
pub use sources::Watcher;
pub use sources::{FileKind, Sources, composed, decode, tree_name};
pub use status::Status;
pub use suggest::suggest;
pub use trace::Traced;
pub use value::{Map, Rejected, Text, Value};
