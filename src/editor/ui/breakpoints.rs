//! Every breakpoint, and every node whose result is forced.

use egui::{Button, TextEdit, Ui};
use tickwright_runtime::probe::LineBreakpoint;

use super::Cx;
use super::widgets::{heading, icon_button, named};
use crate::editor::action::{Action, Command};
use crate::editor::look::icons;
use crate::editor::model::search::Place;
use crate::editor::model::{Breakpoint, NodeRef, When, label};
use crate::editor::worker::{Intervention, Request};

const NO_BREAKPOINTS: &str = "Press F9 on a node, or on a line of Lua, to pause there. \
    For a key, use its settings in the Blackboard.";

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>) {
    let mut edited = cx.editor.view.breakpoints.clone();
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            cx.command_button(ui, Button::new("On the selected node"), Command::Breakpoint);
            let tip =
                "Pause at the node. Otherwise the match goes on as soon as the fault is mended.";
            ui.checkbox(&mut edited.on_fault, "On a fault").on_hover_text(tip);
            if cx.editor.live.frame().is_some_and(|frame| frame.on_record.is_some()) {
                ui.checkbox(&mut edited.on_any_agent, "On any agent")
                    .on_hover_text("Whichever agent hits one is paused, and watched");
            }
        });
        if edited.nodes.is_empty() && edited.lines.is_empty() && edited.keys.is_empty() {
            ui.weak(NO_BREAKPOINTS);
        }
        edited.nodes.retain_mut(|breakpoint| {
            ui.push_id(breakpoint.node.clone(), |ui| on_node(ui, cx, breakpoint)).inner
        });
        edited.lines.retain_mut(|breakpoint| {
            ui.push_id((breakpoint.file.clone(), breakpoint.line), |ui| on_line(ui, cx, breakpoint))
                .inner
        });
        edited.keys.retain(|key| on_key(ui, key));
        forced_nodes(ui, cx);
    });
    if edited != cx.editor.view.breakpoints {
        cx.push(Action::Breakpoints(edited));
    }
}

/// Shows a breakpoint on a key, and returns false if it has been removed.
fn on_key(ui: &mut Ui, key: &str) -> bool {
    let row = ui.horizontal(|ui| {
        let remove = icon_button(ui, icons::X, &format!("Remove the breakpoint on {key}"));
        ui.label(format!("When {key} changes"));
        !remove.clicked()
    });
    row.inner
}

fn forced_nodes(ui: &mut Ui, cx: &mut Cx<'_>) {
    let forced = cx.editor.live.frame().map_or(&[][..], |frame| &frame.forced);
    if !forced.is_empty() {
        heading(ui, "Forced");
    }
    for (node, succeeds) in forced {
        ui.horizontal(|ui| {
            if icon_button(ui, icons::X, "Stop forcing it").clicked() {
                cx.ask(Request::Intervene(Intervention::Force(node.clone(), None)));
            }
            link(ui, cx, node);
            ui.weak(if *succeeds { "succeeds" } else { "fails" });
        });
    }
}

/// Edits a breakpoint on a node, and returns false if it has been removed.
fn on_node(ui: &mut Ui, cx: &mut Cx<'_>, breakpoint: &mut Breakpoint) -> bool {
    ui.separator();
    let removed = ui.horizontal_wrapped(|ui| {
        let removed = icon_button(ui, icons::X, "Remove this breakpoint").clicked();
        link(ui, cx, &breakpoint.node);
        for when in [When::Enter, When::Success, When::Failure, When::Halt] {
            let mut is_on = breakpoint.when.remove(&when);
            ui.toggle_value(&mut is_on, format!("{when:?}"))
                .on_hover_text("Pause after a tick in which this happens to the node");
            breakpoint.when.extend(is_on.then_some(when));
        }
        removed
    });
    let tip = "Asked after the tick, with bb and world as this node sees them";
    condition(ui, &mut breakpoint.condition, "Only if, after the tick: bb.greed > 2", tip);
    !removed.inner
}

/// Edits a breakpoint on a line, and returns false if it has been removed.
fn on_line(ui: &mut Ui, cx: &mut Cx<'_>, breakpoint: &mut LineBreakpoint) -> bool {
    let LineBreakpoint { file, line, .. } = &*breakpoint;
    ui.separator();
    let removed = ui.horizontal_wrapped(|ui| {
        let removed = icon_button(ui, icons::X, "Remove this breakpoint").clicked();
        if ui.link(format!("{file}:{line}")).clicked() {
            cx.push(Action::Show(file.clone(), Place::Line(*line)));
        }
        removed
    });
    condition(
        ui,
        &mut breakpoint.condition,
        "Only if: card.cost > 2000",
        "Asked before the line runs, with its variables",
    );
    !removed.inner
}

fn condition(ui: &mut Ui, condition: &mut String, hint: &str, tip: &str) {
    let field = TextEdit::singleline(condition)
        .code_editor()
        .lock_focus(false)
        .hint_text(hint)
        .desired_width(f32::INFINITY);
    named(ui.add(field), "Condition of the breakpoint", tip);
}

fn link(ui: &mut Ui, cx: &mut Cx<'_>, (tree, id): &NodeRef) {
    let outline = cx.editor.workspace.outline(tree);
    let title = outline.row(id).map_or("A node that has gone", |row| label::title(&row.node));
    if ui.link(title).on_hover_text(tree).clicked() {
        cx.push(Action::Show(tree.clone(), Place::Node(id.clone())));
    }
}
