//! The project's scenarios, which are played again after every change.

use egui::{RichText, Sense, Ui};

use super::Cx;
use super::widgets::{ListRow, hint, prose};
use crate::editor::action::Action;
use crate::editor::look::icons;
use crate::editor::model::Edit;
use crate::editor::model::search::Place;
use crate::editor::prefs::docks::Panel;
use crate::editor::worker::Request;
use crate::text::words::{capitalised, count, scenario_name};

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>) {
    let live = &cx.editor.live;
    let theme = cx.theme;
    if live.scenarios.verdicts.is_empty() {
        return hint(
            ui,
            "No tests yet. Click a move in the log, and keep it as a test in the Why panel.",
        );
    }
    if let Some(script) = &live.checked.unparsed {
        ui.weak(format!("The tests are waiting until {script} parses."));
    }
    let mut tests: Vec<_> = live.scenarios.verdicts.iter().collect();
    tests.sort_by_key(|(_, verdict)| {
        verdict.as_ref().is_none_or(|verdict| verdict.failures.is_empty())
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        ListRow::HEIGHT,
        tests.len(),
        |ui, rows| {
            for &(path, verdict) in &tests[rows] {
                let (icon, detail) = match verdict.as_ref().map(|verdict| verdict.failures.first())
                {
                    None => ((theme.muted(), icons::HOURGLASS), String::new()),
                    Some(None) => ((theme.green(), icons::CHECK_CIRCLE), String::new()),
                    Some(Some(failure)) => (theme.of_severity(true), failure.clone()),
                };
                let row = ListRow {
                    icon,
                    title: scenario_name(path),
                    detail: &detail,
                    selected: live.setup.scenario.as_ref() == Some(path),
                };
                let response = row.show(ui, theme, Sense::click()).on_hover_ui(|ui| {
                    for failure in verdict.iter().flat_map(|verdict| &verdict.failures) {
                        ui.label(prose(&capitalised(failure), 13.5, theme.text()));
                    }
                    ui.weak("Click to open it in the debugger. Right-click to edit it.");
                });
                match verdict.as_ref().and_then(|verdict| verdict.diagnostics.first()) {
                    _ if !response.clicked() => {}
                    Some(mistake) => cx.push(Action::Show(
                        mistake.file().to_owned(),
                        mistake.line().map_or(Place::Top, Place::Line),
                    )),
                    None => {
                        cx.ask(Request::OpenScenario(path.clone()));
                        cx.push(Action::Front(Panel::Why));
                    }
                }
                response.context_menu(|ui| {
                    if ui.button("Edit").clicked() {
                        cx.push(Action::Show(path.clone(), Place::Top));
                    }
                    if ui.button("Delete").clicked() {
                        cx.push(Action::Edit(Edit::Delete(path.clone())));
                    }
                });
            }
        },
    );
}

/// Sums the scenarios' results up, for the status bar.
pub fn summary(ui: &mut Ui, cx: &mut Cx<'_>) {
    let tests = &cx.editor.live.scenarios.verdicts;
    let theme = cx.theme;
    let (colour, text) =
        match tests.values().flatten().filter(|verdict| !verdict.failures.is_empty()).count() {
            _ if tests.is_empty() => return,
            _ if cx.editor.live.checked.unparsed.is_some() => {
                (theme.muted(), format!("{} waiting", count(tests.len(), "test")))
            }
            0 if tests.values().any(Option::is_none) => (theme.muted(), "Testing…".to_owned()),
            0 => (theme.green(), format!("{} passed", count(tests.len(), "test"))),
            failed => (theme.red(), format!("{failed} of {} failed", count(tests.len(), "test"))),
        };
    let button = egui::Button::new(RichText::new(format!("{} {text}", icons::FLASK)).color(colour))
        .frame_when_inactive(false);
    if ui.add(button).on_hover_text("Show the tests").clicked() {
        cx.push(Action::Front(Panel::Tests));
    }
}
