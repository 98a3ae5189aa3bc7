//! In the table's place: an attached game's agents.

use egui::{Button, Sense, Ui};

use super::Cx;
use super::widgets::{ListRow, banner, heading};
use crate::editor::action::Command;
use crate::editor::look::icons;
use crate::editor::worker::{Attachment, Request};
use crate::text::words::count;

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>, attachment: &Attachment) {
    let theme = cx.theme;
    if let Some(trouble) = &attachment.trouble {
        return banner(ui, theme, false, trouble, |ui| {
            cx.command_button(ui, Button::new("Another address or token…"), Command::Attach)
        });
    }
    ui.weak("Your edits reach the game as you make them. Click an agent to watch its tree. Breakpoints and Pause act on that one.");
    let listed = if attachment.agents.len() < attachment.total {
        format!("The first {} of ", attachment.agents.len())
    } else {
        String::new()
    };
    heading(ui, &format!("{listed}{}", count(attachment.total, "agent")));
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        ListRow::HEIGHT,
        attachment.agents.len(),
        |ui, rows| {
            for agent in &attachment.agents[rows] {
                let row = ListRow {
                    icon: if agent.fault.is_some() {
                        (theme.red(), icons::BUG)
                    } else {
                        (theme.blue(), icons::PERSON)
                    },
                    title: &format!("Entity {}", agent.entity),
                    detail: agent.fault.as_ref().unwrap_or(&agent.tree),
                    selected: attachment
                        .watched
                        .as_ref()
                        .is_some_and(|watched| watched.id == agent.id),
                };
                if row.show(ui, theme, Sense::click()).on_hover_text(row.detail).clicked() {
                    cx.ask(Request::Follow(agent.id));
                }
            }
        },
    );
}
