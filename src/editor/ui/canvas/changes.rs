//! Shows what has changed since the last commit: a list above the canvas, and marks on the nodes.

use egui::{Align, Layout, Ui};
use tickwright_arena::lab::ChangeKind;
use tickwright_runtime::merge::{Conflict, Difference};

use super::findings::Findings;
use crate::editor::action::Action;
use crate::editor::model::changes::{Changes, in_words};
use crate::editor::model::search::Place;
use crate::editor::state::Editor;
use crate::editor::ui::Cx;
use crate::editor::ui::widgets::prose;
use crate::text::words::count;

/// More changes than this are scrolled through.
const ROWS_SHOWN: f32 = 4.5;

pub fn kind_of(change: &Conflict) -> ChangeKind {
    match change.difference {
        Difference::Added => ChangeKind::Added,
        Difference::Removed => ChangeKind::Removed,
        Difference::Moved => ChangeKind::Moved,
        Difference::Changed => ChangeKind::Edited,
    }
}

/// Gives the marks of the changes, with the path of their tree. A deleted node's mark is on its parent.
pub fn marks(editor: &Editor) -> Option<(&str, Findings<'_>)> {
    let changes = editor.shown_changes()?;
    let outline = editor.outline();
    let mut findings = Findings::default();
    for change in &changes.list {
        for row in change.nodes.iter().chain(&change.under).filter_map(|&row| outline.rows.get(row))
        {
            findings.mark(row.id.clone(), kind_of(change), in_words(change));
        }
    }
    Some((&changes.path, findings))
}

pub fn list(ui: &mut Ui, cx: &mut Cx<'_>) {
    let Some(changes) = cx.editor.shown_changes() else { return };
    egui::Frame::new().fill(cx.theme.raised()).inner_margin(6).corner_radius(4).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label(match (&changes.committed, changes.list.len()) {
            (Err(why), _) => format!("There is nothing to compare this tree with, since {why}."),
            (Ok(_), 0) => "Nothing has changed since the last commit.".to_owned(),
            (Ok(_), found) => format!("{} since the last commit:", count(found, "change")),
        });
        let height = ui.spacing().interact_size.y;
        let area = egui::ScrollArea::vertical().id_salt("changes").auto_shrink([false, true]);
        let most = ROWS_SHOWN * (height + ui.spacing().item_spacing.y);
        area.max_height(most).show_rows(ui, height, changes.list.len(), |ui, shown| {
            for change in &changes.list[shown] {
                row(ui, cx, changes, change);
            }
        });
    });
}

fn row(ui: &mut Ui, cx: &mut Cx<'_>, changes: &Changes, change: &Conflict) {
    let words = in_words(change);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let revert = ui.button("Revert").accessible_name(format!("Revert: {words}"));
            if revert.on_hover_text("Put this back as it was in the last commit").clicked() {
                let edit = changes.revert(&cx.editor.workspace, &[change]);
                cx.push(edit.map_or_else(|why| Action::Tell(Err(why)), Action::Edit));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let (colour, icon) = cx.theme.of_change(kind_of(change));
                ui.colored_label(colour, icon);
                let label = egui::Label::new(prose(&words, 13.5, cx.theme.text()));
                let outline = cx.editor.outline();
                let row = change
                    .nodes
                    .first()
                    .or(change.under.as_ref())
                    .and_then(|&row| outline.rows.get(row));
                if ui.add(label.truncate().sense(egui::Sense::click())).clicked()
                    && let Some(row) = row
                {
                    cx.push(Action::Show(changes.path.clone(), Place::Node(row.id.clone())));
                }
            });
        });
    });
}
