//! The game as scripts see it. Every query answers from the asking seat's own knowledge.

mod commands;
mod forecast;
mod queries;
pub(super) mod records;

use tickwright_runtime::{Api, Param, Request};

use super::state::Markets;
use crate::world::Stage;
use crate::world::calls::{integer, seat, typed};

pub(crate) fn api() -> Api<Stage> {
    let own = commands::declare(forecast::declare(queries::declare(records::declare(Api::new(
        super::NAME,
    )))));
    crate::world::api::declare::<Markets>(own, records::position_fields())
}

fn card_param(name: &str, doc: &str) -> Param {
    integer(name, doc).range(0.0, u16::MAX.into()).lua_type("Card|integer")
}

/// An argument that was declared within the range of a `u16`.
fn small(request: &Request<'_>, place: usize) -> Option<u16> {
    request.arg(place).as_integer().map(|number| number as u16)
}
