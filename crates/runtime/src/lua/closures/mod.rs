//! Saves the clean-up of a Lua action in mid-run, and runs it in a loaded game.
//!
//! A coroutine cannot be copied, but the functions given to `on_halt` and `on_exit` can. Each is stored as its place in
//! its script's text, with a copy of the variables that it uses. What every VM has, such as `ctx`, a library or a
//! script's globals, is stored by name. The text is in the save, so the clean-up outlives an edit to the script.
//!
//! A save can come from anyone. So it holds no bytecode, only text that is compiled here, and it can name nothing that
//! a script could not reach.

mod rebuild;
mod take_apart;
mod tools;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
pub(super) use tools::Tools;

use crate::{Text, Value};

/// An action's clean-up, as plain data.
#[derive(Clone, Debug)]
pub(crate) struct CleanUp {
    pub scripts: Vec<Script>,
    pub closures: Closures,
}

/// The text that a saved function comes from. This and the types below are a stored format.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Script {
    /// Inline Lua has none.
    file: Option<String>,
    text: Arc<str>,
}

/// Some functions, and all that they refer to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Closures {
    /// The functions, in the order in which they are to run.
    functions: Vec<Item>,
    objects: Vec<Object>,
    /// The values of the local variables that functions have captured. Two functions may share one.
    variables: Vec<Item>,
    /// False if something had to be left out.
    pub is_whole: bool,
}

/// One Lua value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Item {
    #[default]
    Nil,
    Bool(bool),
    Integer(i64),
    /// A float is stored as its bits, since some formats have no infinity.
    Float(u64),
    Text(Text),
    Bytes(Vec<u8>),
    /// Something that every VM has, by name.
    Landmark(Text),
    /// A read-only table.
    View(Value),
    /// A table or a function, by its place among the objects.
    Object(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Object {
    Table {
        entries: Vec<(Item, Item)>,
        metatable: Item,
    },
    /// `place` counts the functions of the script, each before those that it holds.
    Function {
        script: u32,
        place: u32,
        variables: Vec<u32>,
    },
}
