//! The match in plain words, with whatever the trees print.

use egui::{Sense, Ui};
use egui_phosphor::regular as icons;

use super::Cx;
use super::widgets::{ListRow, hint};
use crate::editor::action::Action;
use crate::editor::model::search::Place;
use crate::editor::worker::Tone;

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>) {
    let (live, theme) = (&cx.editor.live, cx.theme);
    if live.log.is_empty() {
        return hint(ui, "Press Play. Each move is told here, with whatever the scripts print.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show_rows(
        ui,
        ListRow::HEIGHT,
        live.log.len(),
        |ui, rows| {
            for entry in live.log.range(rows) {
                let icon = match entry.tone {
                    Tone::Move => (theme.of_seat(entry.seat.unwrap_or(0)), icons::CARET_RIGHT),
                    Tone::Print => (theme.muted(), icons::CHAT_TEXT),
                    Tone::Note => (theme.amber(), icons::FLAG_CHECKERED),
                    Tone::Warning | Tone::Error => theme.of_severity(entry.tone == Tone::Error),
                };
                let sentence = live.sentence(entry);
                let response = ListRow { icon, title: &sentence, detail: "", selected: false }
                    .show(ui, theme, Sense::click())
                    .on_hover_ui(|ui| {
                        ui.label(&sentence);
                        if entry.node.is_some() {
                            ui.weak("Click to see the node that did it.");
                        }
                    });
                if let Some((tree, node)) = entry.node.clone().filter(|_| response.clicked()) {
                    cx.push(Action::Show(tree, Place::Node(node)));
                }
            }
        },
    );
}
