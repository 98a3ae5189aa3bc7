//! What stands above the canvas: its tabs and tools, and whatever must be known about the tree that it shows.

use egui::{Align, Button, Layout, Ui};
use tickwright_runtime::tree_name;

use crate::editor::action::{Action, Command};
use crate::editor::live::Control;
use crate::editor::look::icons;
use crate::editor::model::search::Place;
use crate::editor::prefs::docks::Space;
use crate::editor::ui::widgets::{banner, primary};
use crate::editor::ui::{Cx, tabs};
use crate::editor::worker::{Request, Runner};
use crate::text::words::listed;

/// Shows the bar above the canvas. `tree` is the outermost tree on it.
pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>, tree: &str) {
    let editor = cx.editor;
    let follows = editor.view.trees.get(tree).is_none_or(|view| view.camera.is_none());
    let switch = |icon, is_on| Button::new(icon).frame_when_inactive(is_on).selected(is_on);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            cx.icon_button(ui, icons::CORNERS_OUT, Command::WholeTree);
            cx.command_button(ui, switch(icons::CROSSHAIR, follows), Command::Fit);
            cx.icon_button(ui, icons::ARROW_ELBOW_RIGHT_DOWN, Command::Orientation);
            cx.command_button(ui, switch(icons::GAUGE, editor.overlays.profile), Command::Profile);
            let shows_changes = switch(icons::GIT_BRANCH, editor.changes.is_some());
            cx.command_button(ui, shows_changes, Command::ShowChanges);
            cx.icon_button(ui, icons::MAGNIFYING_GLASS, Command::Find);
            cx.icon_button(ui, icons::PLUS, Command::Add);
            tabs::file_tabs(ui, cx, true);
        });
    });
    if !editor.trail.is_empty() {
        ui.horizontal_wrapped(|ui| {
            for caller in &editor.trail {
                if ui.link(tree_name(caller)).on_hover_text("Back to this caller").clicked() {
                    cx.push(Action::Show(caller.clone(), Place::Top));
                }
                ui.weak(icons::CARET_RIGHT);
            }
            ui.label(tree_name(tree));
        });
    }
    tabs::conflicts(ui, cx);
    super::changes::list(ui, cx);
    if editor.past.differs() {
        past(ui, cx, tree);
    } else if cx.space != Space::Lab {
        who_plays(ui, cx, tree);
    }
}

fn past(ui: &mut Ui, cx: &mut Cx<'_>, tree: &str) {
    let is_shown = cx.editor.past.shown().is_some();
    let (text, label) = if is_shown {
        ("This is the tree as it was then.", "Back to today's")
    } else {
        ("This tree has changed since.", "Show it as it was")
    };
    ui.horizontal_wrapped(|ui| {
        ui.colored_label(cx.theme.amber(), format!("{} {text}", icons::CLOCK_COUNTER_CLOCKWISE));
        if ui.small_button(label).on_hover_text("The past cannot be edited").clicked() {
            cx.push(Action::AsItWas((!is_shown).then(|| tree.to_owned())));
        }
    });
}

/// Warns when the tree on the canvas is not the one that Play would run and light up.
fn who_plays(ui: &mut Ui, cx: &mut Cx<'_>, tree: &str) {
    let live = &cx.editor.live;
    let is_seated = live.find_seat(|seat| live.tree_in(seat) == Some(tree_name(tree))).is_some();
    let runner = live.frame().and_then(|frame| frame.runners.get(tree).copied());
    match runner {
        Some(Runner::Watched)
            if matches!(live.last_reload, Some(Err(_))) && live.impossibility().is_none() =>
        {
            banner(
                ui,
                cx.theme,
                true,
                "Your edits are not playing until the error is mended.",
                |ui| {
                    cx.command_button(ui, Button::new("Show the error"), Command::NextProblem);
                },
            );
        }
        Some(Runner::Watched) => {}
        Some(Runner::Other(other)) => {
            let text = format!(
                "The canvas follows {}, who does not run this tree.",
                live.name(live.watched)
            );
            banner(ui, cx.theme, false, &text, |ui| {
                if ui.button("Watch one who does").clicked() {
                    cx.push(Action::Control(if live.is_real_time() {
                        Control::Debug(Request::Follow(other as u64))
                    } else {
                        Control::Watch(other)
                    }));
                }
            });
        }
        None if live.attachment.is_some() => {
            banner(ui, cx.theme, false, "The agent being watched does not run this tree.", |_| {});
        }
        // The match is about to be dealt, or the table says why it cannot be.
        None if is_seated => {}
        None => {
            let mut others: Vec<_> =
                live.setup.all_players().map(|player| format!("`{player}`")).collect();
            others.dedup();
            let text =
                format!("This tree is not playing. The match is between {}.", listed(&others));
            banner(ui, cx.theme, false, &text, |ui| {
                cx.command_button(ui, primary("Let it play", cx.theme), Command::SeatTree);
            });
        }
    }
}
