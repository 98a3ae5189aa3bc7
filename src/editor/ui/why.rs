//! Why the last move was made, and why the selected node did or did not run.

use egui::{Button, Label, RichText, Sense, Ui};

use super::Cx;
use super::widgets::{heading, hint, prose};
use crate::editor::action::{Action, Command};
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::editor::model::search::Place;
use crate::editor::worker::Reason;

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>) {
    let live = &cx.editor.live;
    let Some((why, subject)) =
        live.frame().and_then(|frame| Some((&frame.why, frame.why.subject.as_ref()?)))
    else {
        return hint(
            ui,
            "Once a tree has moved, click the move in the log to see why it was made, or any node to see why it did not run.",
        );
    };
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.label(format!("{}, {}", live.when(subject.turn), live.sentence(subject)));
        hidden_values_notice(ui, cx, "The values behind this are");
        ui.horizontal_wrapped(|ui| {
            ui.weak("Keep as a test:");
            cx.command_button(
                ui,
                Button::new(format!("{} Right", icons::THUMBS_UP)),
                Command::KeepMove,
            );
            cx.command_button(
                ui,
                Button::new(format!("{} Wrong", icons::THUMBS_DOWN)),
                Command::BanMove,
            );
            cx.command_button(
                ui,
                Button::new(format!("{} Step through", icons::BUG)),
                Command::StepThrough,
            );
        });
        if let Some(reason) = of_selection(cx) {
            verdict(ui, cx.theme, reason, |ui| {
                evidence(ui, reason);
                ui.horizontal_wrapped(|ui| {
                    if let Some((tree, id)) = reason
                        .node
                        .clone()
                        .filter(|culprit| Some(culprit) != cx.editor.selected_node().as_ref())
                        && ui
                            .button("Show the cause")
                            .on_hover_text("Select the node that decided it")
                            .clicked()
                    {
                        cx.push(Action::Show(tree, Place::Node(id)));
                    }
                    cx.command_button(ui, Button::new("Test that it runs"), Command::KeepNode);
                });
            });
        }
        heading(ui, "The path that chose it");
        ui.spacing_mut().item_spacing.y = 2.0;
        for reason in &why.path {
            step(ui, cx, reason);
        }
    });
}

/// While the watched seat's secrets are kept from a person, this says so, with a button that shows them.
pub fn hidden_values_notice(ui: &mut Ui, cx: &mut Cx<'_>, what_is: &str) {
    let live = &cx.editor.live;
    if live.frame().is_some_and(|frame| frame.hides(frame.watched)) {
        ui.horizontal_wrapped(|ui| {
            ui.weak(format!("{} {what_is} hidden while you play.", icons::EYE_SLASH));
            cx.command_button(ui, Button::new("Show").small(), Command::Peek);
        });
    }
}

/// Gives the explanation of the selected node, once the worker has caught up with the selection.
pub fn of_selection<'a>(cx: &Cx<'a>) -> Option<&'a Reason> {
    let (node, reason) = cx.editor.live.frame()?.why.node.as_ref()?;
    (cx.editor.selected_node().as_ref() == Some(node)).then_some(reason)
}

/// Shows a node's sentence in a box of its status's colour, with `more` under it.
pub fn verdict(ui: &mut Ui, theme: Theme, reason: &Reason, more: impl FnOnce(&mut Ui)) {
    let colour = reason.status.map_or(theme.blue(), |status| theme.of_status(Some(status)).0);
    egui::Frame::new().fill(theme.tint(colour, 0.13)).inner_margin(6).corner_radius(4).show(
        ui,
        |ui| {
            ui.set_width(ui.available_width());
            ui.label(prose(&reason.text, 12.5, theme.text()));
            more(ui);
        },
    );
}

fn evidence(ui: &mut Ui, reason: &Reason) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.spacing_mut().interact_size.y = 14.0;
        for line in reason.evidence.iter().filter(|line| !reason.text.contains(*line)) {
            ui.add(Label::new(RichText::new(line).size(12.0).weak()).wrap());
        }
    });
}

fn step(ui: &mut Ui, cx: &mut Cx<'_>, reason: &Reason) {
    let (colour, glyph, _) = cx.theme.of_status(reason.status);
    ui.horizontal_top(|ui| {
        ui.add_space(10.0 * reason.depth.min(8) as f32);
        ui.spacing_mut().interact_size.y = 0.0;
        ui.label(
            RichText::new(glyph).size(if reason.is_aside { 12.5 } else { 13.5 }).color(colour),
        );
        ui.vertical(|ui| {
            let text = if reason.is_aside {
                prose(&reason.text, 12.5, cx.theme.muted())
            } else {
                prose(&reason.text, 13.5, cx.theme.text())
            };
            let label = ui
                .add(Label::new(text).wrap().sense(Sense::click()))
                .on_hover_cursor(egui::CursorIcon::PointingHand)
                .on_hover_ui(|ui| {
                    if reason.is_aside {
                        for line in &reason.evidence {
                            ui.small(line);
                        }
                    }
                    ui.weak("Click to select this node.");
                });
            if let Some((tree, id)) = reason.node.clone().filter(|_| label.clicked()) {
                cx.push(Action::Show(tree, Place::Node(id)));
            }
            if !reason.is_aside && !reason.evidence.is_empty() {
                evidence(ui, reason);
            }
        });
    });
}
