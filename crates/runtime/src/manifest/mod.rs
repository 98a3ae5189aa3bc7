//! What a tree can use, as data: leaves, host queries and commands, with their parameters and docs.
//!
//! The compiler's checks, the editor's palette and inspector and the LuaLS definitions all read this.

mod events;
mod luals;
mod param;

pub use param::{Param, ParamType};
use serde::{Deserialize, Serialize};

/// Everything that a host offers and, in a compiled project, that its scripts define.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    /// The name that a tree's `world` field refers to.
    pub world: String,
    /// Rust leaves first, then Lua ones.
    pub leaves: Vec<LeafInfo>,
    /// The methods of `ctx.world`.
    pub calls: Vec<CallInfo>,
    /// The shapes of the maps that queries return, each as a name with its fields as parameters.
    pub records: Vec<Signature>,
    /// The [events](crate::Api::event) that the host sends. With `None` it has not said, and may send any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub events: Option<Vec<Signature>>,
}

impl Manifest {
    /// Describes a world that offers nothing.
    pub fn new(world: &str) -> Self {
        Self { world: world.to_owned(), ..Self::default() }
    }

    /// Finds the leaf with this name. A script's leaf takes the place of a task's.
    pub fn leaf(&self, name: &str) -> Option<&LeafInfo> {
        self.leaves.iter().rfind(|leaf| leaf.signature.name == name)
    }

    /// Whether the host has a task of this name.
    pub fn has_task(&self, name: &str) -> bool {
        self.calls.iter().any(|call| call.kind == CallKind::Task && call.signature.name == name)
    }

    /// Gives the manifest as a reader of the first format can take it: tasks are intents, vectors and entities are any
    /// value, and events are left out.
    pub(crate) fn in_first_format(&self) -> Self {
        let mut older = Self { events: None, ..self.clone() };
        for call in older.calls.iter_mut().filter(|call| call.kind == CallKind::Task) {
            call.kind = CallKind::Intent;
        }
        let leaves = older.leaves.iter_mut().map(|leaf| &mut leaf.signature);
        let calls = older.calls.iter_mut().map(|call| &mut call.signature);
        for param in leaves.chain(calls).chain(&mut older.records).flat_map(|one| &mut one.params) {
            if matches!(param.ty, ParamType::Vector | ParamType::Entity) {
                param.ty = ParamType::Any;
                param.size = None;
            }
        }
        older
    }
}

/// The name, doc and parameters of a leaf, query or command.
///
/// ```
/// use tickwright_runtime::{Param, Signature};
///
/// let walk = Signature::new("walk", "Heads for a place.")
///     .param(Param::text("place"))
///     .param(Param::number("speed").default(1.0).range(0.0, 3.0));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Signature {
    /// What trees and scripts call it.
    pub name: String,
    /// What it does, for designers.
    pub doc: String,
    /// The parameters. Scripts pass those of a query or command in this order.
    pub params: Vec<Param>,
    /// What a query returns, as a LuaLS type: `number`, `Card[]`.
    pub returns: Option<String>,
}

impl Signature {
    /// Makes a signature with no parameters.
    pub fn new(name: &str, doc: &str) -> Self {
        Self { name: name.to_owned(), doc: doc.to_owned(), params: Vec::new(), returns: None }
    }

    /// Adds a parameter.
    #[must_use]
    pub fn param(mut self, param: Param) -> Self {
        self.params.push(param);
        self
    }

    /// Says what a query returns, as a LuaLS type.
    #[must_use]
    pub fn returns(mut self, lua_type: &str) -> Self {
        self.returns = Some(lua_type.to_owned());
        self
    }
}

/// A name alone, with no doc and no parameters.
impl From<&str> for Signature {
    fn from(name: &str) -> Self {
        Self::new(name, "")
    }
}

/// What a leaf is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LeafKind {
    /// Answers yes or no.
    Condition,
    /// Does something, perhaps over several ticks.
    Action,
    /// Gives items for `ForEach` or `PickBest`.
    List,
    /// Rates an item or a branch.
    Score,
}

impl LeafKind {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Condition, Self::Action, Self::List, Self::Score];

    /// The Lua function that declares one.
    pub fn name(self) -> &'static str {
        match self {
            Self::Condition => "condition",
            Self::Action => "action",
            Self::List => "list",
            Self::Score => "score",
        }
    }

    /// Gives the name with its article.
    pub(crate) fn described(self) -> String {
        format!("{} {}", if self == Self::Action { "an" } else { "a" }, self.name())
    }
}

/// A leaf that trees can use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LeafInfo {
    /// What it is for.
    pub kind: LeafKind,
    /// The leaf's name, doc and parameters.
    pub signature: Signature,
    /// The script and line that declare it, unless it is written in Rust.
    pub declared_at: Option<(String, usize)>,
}

/// How a method of `ctx.world` touches the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum CallKind {
    /// The call only reads.
    Query,
    /// The call only reads, on a budget of its own, and may be given a function.
    Search,
    /// Applies at once. An agent makes at most one a tick.
    Move,
    /// Applies after the tick, clean-up first.
    Intent,
    /// Starts after the tick, and runs until the host completes or fails it.
    Task,
}

impl CallKind {
    /// Whether it changes the world.
    pub(crate) fn is_command(self) -> bool {
        matches!(self, Self::Move | Self::Intent | Self::Task)
    }
}

/// A method of `ctx.world`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CallInfo {
    /// How it touches the world.
    pub kind: CallKind,
    /// The call's name, doc and parameters.
    pub signature: Signature,
}
