//! The game as scripts see it. Every query answers from the asking seat's own knowledge.

mod commands;
mod forecast;
mod queries;
mod records;

use tickwright_runtime::{Api, Param, ParamType, Request};

use crate::world::Stage;

pub(crate) fn api() -> Api<Stage> {
    commands::declare(forecast::declare(queries::declare(records::declare(Api::new(super::NAME)))))
}

fn seat(request: &Request<'_>) -> usize {
    request.entity() as usize
}

fn integer(name: &str, doc: &str) -> Param {
    Param::new(name, ParamType::Integer).doc(doc)
}

/// A parameter or field that holds records.
fn typed(name: &str, lua_type: &str, doc: &str) -> Param {
    Param::new(name, ParamType::Any).lua_type(lua_type).doc(doc)
}

fn card_param(name: &str, doc: &str) -> Param {
    integer(name, doc).range(0.0, u16::MAX.into()).lua_type("Card|integer")
}

/// An argument that was declared within the range of a `u16`.
fn small(request: &Request<'_>, place: usize) -> Option<u16> {
    request.arg(place).as_integer().map(|number| number as u16)
}
