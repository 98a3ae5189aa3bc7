//! The Rust half of `ctx.draw`.

use mlua::{Lua, Table};

use crate::Drawing;
use crate::lua::sandbox::Natives;
use crate::lua::{OurChunk, Shared};
use crate::picture::Colour;

const LONGEST_TEXT: usize = 200;

/// Adds `draw` to the sandbox's table. Gives the table whose first item says whether the agent is being traced.
pub(super) fn install(lua: &Lua, natives: &Natives<'_>, sandbox: &Table) -> mlua::Result<Table> {
    natives.add("draw_line", |_, shared, (name, x, y, z, to_x, to_y, to_z)| {
        keep(
            shared,
            Drawing::Line { from: [x, y, z], to: [to_x, to_y, to_z], colour: colour(name) },
        )
    })?;
    natives.add("draw_circle", |_, shared, (name, x, y, z, radius)| {
        keep(shared, Drawing::Circle { centre: [x, y, z], radius, colour: colour(name) })
    })?;
    natives.add(
        "draw_text",
        |lua, shared, (name, x, y, z, written): (_, _, _, _, mlua::Value)| {
            let mut text = written
                .as_string()
                .map_or_else(|| shared.show(lua, &written), |text| text.to_string_lossy());
            text.truncate(text.floor_char_boundary(LONGEST_TEXT));
            keep(shared, Drawing::Text { at: [x, y, z], text, colour: colour(name) })
        },
    )?;
    let is_traced = lua.create_sequence_from([false])?;
    static LUA_HALF: OurChunk = OurChunk::new(include_str!("draw.lua"));
    LUA_HALF.load(lua)?.call::<()>((&natives.table, sandbox, &is_traced))?;
    Ok(is_traced)
}

fn colour(name: Option<String>) -> Colour {
    match name.as_deref() {
        Some("good") => Colour::Good,
        Some("warning") => Colour::Warning,
        Some("bad") => Colour::Bad,
        Some("text") => Colour::Text,
        Some("muted") => Colour::Muted,
        _ => Colour::Accent,
    }
}

fn keep(shared: &Shared, drawing: Drawing) -> mlua::Result<()> {
    shared.for_leaf(|tick, node, _| {
        if let Some(trace) = &mut tick.state.trace {
            trace.draw(node, drawing);
        }
        Ok(())
    })
}
