//! Everything that can be added to a tree: click to add it at the selection, or drag it to the canvas.

use egui::{Button, CollapsingHeader, Sense, Ui};
use tickwright_runtime::Kind;

use super::Cx;
use super::canvas::Dragged;
use super::widgets::{ListRow, filter_field};
use crate::editor::action::{Action, Command};
use crate::editor::look::icons;
use crate::editor::model::catalog::{Group, Offer, offers};

/// The width that a core node's name needs, where two or more stand side by side.
const COLUMN: f32 = 96.0;

#[derive(Default)]
pub struct Palette {
    filter: String,
}

impl Palette {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        filter_field(ui, &mut self.filter, "Filter the palette");
        let tree = cx.editor.tree();
        let offers = offers(
            &cx.editor.workspace.files,
            cx.editor.manifest_for(tree.unwrap_or_default()),
            tree,
        );
        let shown = crate::editor::model::catalog::matching(&offers, &self.filter);
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.spacing_mut().indent = 14.0;
            if !self.filter.is_empty() {
                for offer in &shown {
                    row(ui, cx, offer);
                }
                if shown.is_empty() {
                    ui.weak("Nothing matches.");
                    new_leaf_buttons(ui, cx);
                }
                return;
            }
            for group in shown.chunk_by(|a, b| a.group == b.group) {
                match group[0].group {
                    Group::Core => core(ui, cx, group),
                    kind => {
                        CollapsingHeader::new(format!("{} ({})", kind.title(), group.len()))
                            .id_salt(kind.title())
                            .default_open(kind.is_of_the_project())
                            .show_unindented(ui, |ui| {
                                for offer in group {
                                    row(ui, cx, offer);
                                }
                            });
                    }
                }
            }
        });
    }
}

fn core(ui: &mut Ui, cx: &mut Cx<'_>, offers: &[&Offer]) {
    let count = ((ui.available_width() / COLUMN) as usize).clamp(1, 4);
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.columns(count, |columns| {
        for (place, offer) in offers.iter().enumerate() {
            row(&mut columns[place % count], cx, offer);
        }
    });
    new_leaf_buttons(ui, cx);
}

fn new_leaf_buttons(ui: &mut Ui, cx: &mut Cx<'_>) {
    ui.add_space(3.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 3.0);
        for (kind, command) in
            [("Condition", Command::NewCondition), ("Action", Command::NewAction)]
        {
            cx.command_button(ui, Button::new(format!("{} {kind}", icons::PLUS)), command);
        }
    });
    ui.add_space(3.0);
}

fn row(ui: &mut Ui, cx: &mut Cx<'_>, offer: &Offer) {
    let kind = Kind::named(offer.node.kind());
    let row =
        ListRow { icon: cx.theme.of_kind(kind), title: &offer.title, detail: "", selected: false };
    let response = row.show(ui, cx.theme, Sense::click_and_drag()).on_hover_ui(|ui| {
        ui.strong(&offer.title);
        ui.label(super::widgets::prose(&offer.doc, 13.5, cx.theme.text()));
        ui.weak("Click to add it at the selection, or drag it onto the tree.");
    });
    if response.drag_started() {
        response.dnd_set_drag_payload(Dragged::New(offer.node.clone()));
    } else if response.clicked() {
        cx.push(Action::Add(vec![offer.node.clone()]));
    }
}
