//! The settings of one world's NPCs, a column each. A change is an edit to its file, and so reaches the live match.

mod column;
mod header;
mod rows;

use egui::{Button, Ui, vec2};
use tickwright_world::WorldSpec;

use self::column::Column;
use self::rows::Rows;
use crate::editor::action::{Action, Command};
use crate::editor::look::icons;
use crate::editor::model::search::Place;
use crate::editor::ui::Cx;
use crate::editor::ui::widgets::banner;

/// Columns narrow from the first of these widths to the second to fit, and only then scroll.
const WIDEST: f32 = 138.0;
const NARROWEST: f32 = 104.0;
/// The width that is kept for the rows' titles.
const TITLES: f32 = 132.0;

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>) {
    let live = &cx.editor.live;
    let mut columns = readable_npcs(ui, cx);
    let world = world_to_show(cx, &columns);
    columns.retain(|column| column.world.name == world.name);
    if world.name != live.setup.world {
        ui.weak(format!(
            "The game on the table has no NPCs yet. These are those of {}.",
            world.title
        ));
    }
    if world.name == live.worlds.default_world().name {
        cx.command_button(
            ui,
            Button::new(format!("{} Play the story", icons::BOOK_OPEN)),
            Command::Story,
        );
    }
    let share = (ui.available_width() - TITLES) / columns.len().max(1) as f32 - 8.0;
    for column in &mut columns {
        column.width = share.clamp(NARROWEST, WIDEST).floor();
    }
    egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().interact_size = vec2(36.0, 19.0);
        egui::Grid::new("npcs")
            .striped(true)
            .spacing([8.0, 3.0])
            .show(ui, |ui| Rows { world, columns: &columns }.show(ui, cx));
    });
}

/// Gives a column for each NPC whose file can be read, and shows a banner for each of the others.
fn readable_npcs<'a>(ui: &mut Ui, cx: &mut Cx<'a>) -> Vec<Column<'a>> {
    let live = &cx.editor.live;
    let seating = cx.editor.seating();
    let mut columns = Vec::new();
    for (name, file) in &live.npcs {
        match &file.npc {
            Ok(npc) => columns.push(Column {
                name,
                path: &file.path,
                npc,
                world: seating.home_of(&npc.tree),
                width: WIDEST,
            }),
            Err(error) => {
                banner(ui, cx.theme, true, &format!("{}: {}", file.path, error.message()), |ui| {
                    if ui.button("Show me").on_hover_text("Go to the line").clicked() {
                        cx.push(Action::Show(
                            file.path.clone(),
                            Place::Line(error.line().unwrap_or(1)),
                        ));
                    }
                })
            }
        }
    }
    columns
}

/// Picks the world on the table or, if that has no NPCs, the first world that has any.
fn world_to_show<'a>(cx: &Cx<'a>, columns: &[Column<'_>]) -> &'a WorldSpec {
    let live = &cx.editor.live;
    let seating = cx.editor.seating();
    let has_npcs =
        |world: &&WorldSpec| columns.iter().any(|column| column.world.name == world.name);
    let world =
        [seating.spec(&live.setup.world)].into_iter().chain(live.worlds.specs()).find(has_npcs);
    world.unwrap_or(live.worlds.default_world())
}
