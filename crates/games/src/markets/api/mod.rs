//! The game as scripts see it. Every query answers from the asking seat's own knowledge.

mod commands;
mod forecast;
mod queries;
pub(super) mod records;

use tickwright_runtime::{Api, Param, Request};

use crate::params::{asker as seat, integer, typed};
use tickwright_world::Host;

pub(super) fn declare(api: Api<Host>) -> Api<Host> {
    commands::declare(forecast::declare(queries::declare(records::declare(api))))
}

fn card_param(name: &str, doc: &str) -> Param {
    integer(name, doc).range(0.0, u16::MAX.into()).lua_type("Card|integer")
}

/// An argument that was declared within the range of a `u16`.
fn small(request: &Request<'_>, place: usize) -> Option<u16> {
    request.arg(place).as_integer().map(|number| number as u16)
}
