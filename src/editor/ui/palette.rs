//! Everything that can be added to a tree: click to add it at the selection, or drag it to the canvas.

use egui::{Button, Sense, Ui};
use tickwright_runtime::Kind;

use super::Cx;
use super::canvas::Dragged;
use super::widgets::{ListRow, heading, named};
use crate::editor::action::{Action, Command};
use crate::editor::look::icons;
use crate::editor::model::catalog::{Offer, offers};
use crate::text::fuzzy::fuzzy;

#[derive(Default)]
pub struct Palette {
    filter: String,
}

impl Palette {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        ui.horizontal(|ui| {
            cx.command_button(
                ui,
                Button::new(format!("{} Condition", icons::PLUS)),
                Command::NewCondition,
            );
            cx.command_button(
                ui,
                Button::new(format!("{} Action", icons::PLUS)),
                Command::NewAction,
            );
        });
        let filter = egui::TextEdit::singleline(&mut self.filter)
            .hint_text("Filter")
            .desired_width(f32::INFINITY);
        named(ui.add(filter), "Filter the palette", "");
        let offers = offers(
            &cx.editor.workspace.files,
            cx.editor.manifest_for(cx.editor.tree().unwrap_or_default()),
            cx.editor.tree(),
        );
        let shown = fuzzy(&offers, &self.filter, |offer| &offer.title);
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (place, offer) in shown.iter().enumerate() {
                if self.filter.is_empty() && (place == 0 || shown[place - 1].group != offer.group) {
                    heading(ui, offer.group);
                }
                row(ui, cx, offer);
            }
            if shown.is_empty() {
                ui.weak("Nothing matches. The buttons above write a new leaf.");
            }
        });
    }
}

fn row(ui: &mut Ui, cx: &mut Cx<'_>, offer: &Offer) {
    let kind = Kind::named(offer.node.kind());
    let row =
        ListRow { icon: cx.theme.of_kind(kind), title: &offer.title, detail: "", selected: false };
    let response = row.show(ui, cx.theme, Sense::click_and_drag()).on_hover_ui(|ui| {
        ui.label(&offer.doc);
        if let Some(kind) = kind.filter(|kind| kind.name == offer.title) {
            ui.code(kind.example);
        }
        ui.weak("Click to add it at the selection, or drag it onto the tree.");
    });
    if response.drag_started() {
        response.dnd_set_drag_payload(Dragged::New(offer.node.clone()));
    } else if response.clicked() {
        cx.push(Action::Add(vec![offer.node.clone()]));
    }
}
