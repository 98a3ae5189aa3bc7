//! Every error and warning in the project, and the fault that the match is waiting on.

use egui::{Sense, Ui};
use tickwright_runtime::Diagnostic;

use super::Cx;
use super::widgets::{ListRow, hint};
use crate::editor::action::show_problem;
use crate::editor::look::theme::Theme;
use crate::text::words::capitalised;

/// A diagnostic in words, for a tooltip or the inspector.
pub fn explain(ui: &mut Ui, theme: Theme, diagnostic: &Diagnostic) {
    let (colour, icon) = theme.of_severity(diagnostic.is_error());
    ui.colored_label(colour, format!("{icon} {}", capitalised(diagnostic.message())));
    if let Some(help) = diagnostic.help() {
        ui.weak(capitalised(help));
    }
}

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>) {
    let live = &cx.editor.live;
    let theme = cx.theme;
    let count = live.problems().count();
    if count == 0 {
        return hint(ui, "No problems. Mistakes in trees and scripts show here as you make them.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        ListRow::HEIGHT,
        count,
        |ui, rows| {
            for problem in live.problems().take(rows.end).skip(rows.start) {
                let found = &problem.diagnostic;
                let place = format!("{}:{}", found.file(), found.line().unwrap_or(1));
                let row = ListRow {
                    icon: theme.of_severity(found.is_error()),
                    title: &capitalised(found.message()),
                    detail: &place,
                    selected: false,
                };
                let response = row.show(ui, theme, Sense::click()).on_hover_ui(|ui| {
                    explain(ui, theme, found);
                    ui.weak(&place);
                });
                if response.clicked() {
                    cx.push(show_problem(problem));
                }
            }
        },
    );
}
