//! The bar along the bottom of the window: problems, work under way, the last reload, and what is unsaved.

use egui::{Align, Button, Layout, Ui};
use tickwright_runtime::Diagnostic;

use super::Cx;
use super::widgets::prose;
use crate::editor::action::{Action, Command, show_problem};
use crate::editor::live::Control;
use crate::editor::look::icons;
use crate::editor::prefs::docks::{Panel, Space};
use crate::editor::worker::Problem;
use crate::text::words::count;

/// A search that is over sooner than this is not worth a mention.
const MENTION_AFTER: std::time::Duration = std::time::Duration::from_millis(400);

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>) {
    problem_count(ui, cx);
    super::scenarios::summary(ui, cx);
    forced_nodes(ui, cx);
    running_experiment(ui, cx);
    running_search(ui, cx);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        unsaved_files(ui, cx);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| last_reload(ui, cx));
    });
}

fn problem_count(ui: &mut Ui, cx: &mut Cx<'_>) {
    let live = &cx.editor.live;
    let theme = cx.theme;
    let errors = live.problems().filter(|problem| problem.diagnostic.is_error()).count();
    let (colour, text) = match (errors, live.problems().count() - errors) {
        (0, 0) => (theme.green(), format!("{} No problems", icons::CHECK_CIRCLE)),
        (errors, warnings) => {
            let (colour, icon) = theme.of_severity(errors > 0);
            (colour, format!("{icon} {}, {}", count(errors, "error"), count(warnings, "warning")))
        }
    };
    let summary = Button::new(egui::RichText::new(text).color(colour)).frame_when_inactive(false);
    if ui.add(summary).on_hover_text("Go to the next problem (F8)").clicked() {
        cx.push(Action::Run(Command::NextProblem));
    }
}

fn forced_nodes(ui: &mut Ui, cx: &mut Cx<'_>) {
    if let Some(forced @ 1..) = cx.editor.live.frame().map(|frame| frame.forced.len()) {
        let text =
            egui::RichText::new(format!("{} {} forced", icons::PUSH_PIN, count(forced, "node")));
        if ui
            .add(Button::new(text.color(cx.theme.teal())).frame_when_inactive(false))
            .on_hover_text("List them")
            .clicked()
        {
            cx.push(Action::Front(Panel::Breakpoints));
        }
    }
}

fn running_experiment(ui: &mut Ui, cx: &mut Cx<'_>) {
    if let Some(experiment) = &cx.editor.lab.experiment
        && experiment.is_running
        && cx.space != Space::Lab
    {
        let games = experiment.report.as_ref().map_or(0, |report| report.results.games());
        cx.command_button(
            ui,
            Button::new(format!("{} {} so far", icons::FLASK, count(games, "game")))
                .frame_when_inactive(false),
            Command::Lab,
        );
    }
}

fn running_search(ui: &mut Ui, cx: &mut Cx<'_>) {
    let Some((search, since)) = &cx.editor.live.searching else { return };
    match MENTION_AFTER.checked_sub(since.elapsed()) {
        Some(left) => ui.ctx().request_repaint_after(left),
        None => {
            ui.spinner();
            ui.weak(format!("Searching: {search}, {} s", since.elapsed().as_secs()));
            if ui.button("Stop").on_hover_text("Stop the search, and pause the match").clicked() {
                cx.push(Action::Control(Control::Playing(false)));
            }
        }
    }
}

fn unsaved_files(ui: &mut Ui, cx: &mut Cx<'_>) {
    let unsaved = cx.editor.workspace.files.dirty().count();
    if unsaved == 0 {
        ui.weak("All saved");
    } else {
        let label = format!("{} {} unsaved", icons::FLOPPY_DISK, count(unsaved, "file"));
        cx.command_button(ui, Button::new(label), Command::Save);
    }
}

fn last_reload(ui: &mut Ui, cx: &mut Cx<'_>) {
    let live = &cx.editor.live;
    match &live.last_reload {
        Some(Ok(reload)) => {
            let text = format!("{} Reloaded: {}", icons::ARROWS_CLOCKWISE, live.effect_of(reload));
            ui.add(egui::Label::new(egui::RichText::new(text).weak()).truncate());
        }
        Some(Err(error)) => reload_error(ui, cx, error),
        None => {}
    }
}

fn reload_error(ui: &mut Ui, cx: &mut Cx<'_>, error: &Diagnostic) {
    let live = &cx.editor.live;
    let theme = cx.theme;
    if live.impossibility().is_some() {
        cx.command_button(ui, Button::new("Restart the match"), Command::Restart);
    }
    let text = format!(
        "The last good version plays on. {}:{}: {}",
        error.file(),
        error.line().unwrap_or(1),
        error.message()
    );
    let link =
        egui::Label::new(prose(&text, 13.5, theme.red())).truncate().sense(egui::Sense::click());
    if ui
        .add(link)
        .on_hover_text("Go to the error")
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .clicked()
    {
        let known = live.problems().find(|problem| problem.diagnostic == *error);
        cx.push(show_problem(known.unwrap_or(&Problem {
            diagnostic: error.clone(),
            node: None,
            is_of_match: false,
        })));
    }
}
