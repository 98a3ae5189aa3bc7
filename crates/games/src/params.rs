//! Short ways to declare and answer the worlds' calls.

use tickwright_runtime::{Param, ParamType, Request};

/// Gives the seat that makes a call, or in real time the actor.
pub(crate) fn asker(request: &Request<'_>) -> usize {
    request.entity() as usize
}

pub(crate) fn integer(name: &str, doc: &str) -> Param {
    Param::new(name, ParamType::Integer).doc(doc)
}

/// Describes a parameter or a field that holds records.
pub(crate) fn typed(name: &str, lua_type: &str, doc: &str) -> Param {
    Param::new(name, ParamType::Any).lua_type(lua_type).doc(doc)
}
