//! Every error and warning in the project, and the fault that the match is waiting on.

use egui::{Sense, Ui};
use tickwright_runtime::Diagnostic;

use super::Cx;
use super::widgets::{ListRow, LongList, hint, prose};
use crate::editor::action::show_problem;
use crate::editor::commands::fixes::{Fix, fixes};
use crate::editor::look::theme::Theme;
use crate::editor::model::NodeRef;
use crate::text::words::capitalised;

/// Describes a diagnostic, for a tooltip.
pub fn explain(ui: &mut Ui, theme: Theme, diagnostic: &Diagnostic) {
    headline(ui, theme, diagnostic);
    advice(ui, theme, diagnostic);
}

/// Describes a diagnostic, with the buttons that fix it.
pub fn explain_with_fixes(
    ui: &mut Ui,
    cx: &mut Cx<'_>,
    diagnostic: &Diagnostic,
    node: Option<&NodeRef>,
) {
    headline(ui, cx.theme, diagnostic);
    fixes_or_help(ui, cx, diagnostic, node);
}

fn headline(ui: &mut Ui, theme: Theme, diagnostic: &Diagnostic) {
    let (colour, icon) = theme.of_severity(diagnostic.is_error());
    ui.label(prose(&format!("{icon} {}", capitalised(diagnostic.message())), 13.5, colour));
}

fn advice(ui: &mut Ui, theme: Theme, diagnostic: &Diagnostic) {
    if let Some(help) = diagnostic.help() {
        ui.label(prose(&capitalised(help), 12.5, theme.muted()));
    }
}

/// A diagnostic's help is written for someone who edits the file, so it shows only where no button does the work.
fn fixes_or_help(ui: &mut Ui, cx: &mut Cx<'_>, diagnostic: &Diagnostic, node: Option<&NodeRef>) {
    let fixes = fixes(cx.editor, diagnostic, node);
    if fixes.is_empty() {
        return advice(ui, cx.theme, diagnostic);
    }
    ui.horizontal_wrapped(|ui| {
        for Fix { label, action } in fixes {
            if ui.button(label).clicked() {
                cx.push(action);
            }
        }
    });
}

#[derive(Default)]
pub struct Problems {
    list: LongList,
}

impl Problems {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let problems: Vec<_> = cx.editor.live.problems().collect();
        if problems.is_empty() {
            return hint(
                ui,
                "No problems. Mistakes in trees and scripts show here as you make them.",
            );
        }
        self.list.show(ui, problems.len(), None, false, |ui, place| {
            let problem = problems[place];
            let found = &problem.diagnostic;
            let place = match (&problem.node, found.line()) {
                (None, Some(line)) => format!("{}:{line}", found.file()),
                _ => found.file().to_owned(),
            };
            let row = ListRow {
                icon: cx.theme.of_severity(found.is_error()),
                title: &capitalised(found.message()),
                detail: &place,
                selected: false,
            };
            if row
                .show_wrapped(ui, cx.theme, Sense::click())
                .on_hover_text("Click to go there")
                .clicked()
            {
                cx.push(show_problem(problem));
            }
            let margin = egui::Margin { left: 25, bottom: 5, ..Default::default() };
            egui::Frame::new()
                .inner_margin(margin)
                .show(ui, |ui| fixes_or_help(ui, cx, found, problem.node.as_ref()));
        });
    }
}
