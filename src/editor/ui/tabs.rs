//! What stands above the canvas and the code view: a tab for each open file, and any conflict.

use egui::Ui;

use super::Cx;
use super::widgets::{banner, icon_button};
use crate::editor::action::{Action, Dialog};
use crate::editor::look::icons;
use crate::editor::model::search::Place;
use crate::editor::model::{Content, Keep};

/// Shows a tab for each open tree if `trees` is true, and otherwise for each open text.
pub fn file_tabs(ui: &mut Ui, cx: &mut Cx<'_>, trees: bool) {
    let view = &cx.editor.view;
    let files = &cx.editor.workspace.files;
    let unmerged = cx.editor.merging.as_ref().map(|merging| &merging.path);
    let chosen = if trees { unmerged.or(view.tree.as_ref()) } else { view.text.as_ref() };
    let belongs = |path: &&String| files.document(path).is_ok() == trees || files.is_unmerged(path);
    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
        egui::ScrollArea::horizontal().id_salt("file tabs").auto_shrink([false, true]).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.x = 1.0;
                for path in view.open.iter().filter(belongs) {
                    let is_chosen = chosen == Some(path);
                    let name = format!(
                        "{}{}",
                        path.rsplit('/').next().unwrap_or_default(),
                        if files.is_dirty(path) { " •" } else { "" }
                    );
                    let tab = ui.selectable_label(is_chosen, name).on_hover_text(path);
                    let followed = egui::Id::unique(("followed tab", trees));
                    if is_chosen
                        && ui.data(|data| data.get_temp::<String>(followed)).as_ref() != Some(path)
                    {
                        ui.data_mut(|data| data.insert_temp(followed, path.clone()));
                        tab.scroll_to_me(Some(egui::Align::Center));
                    }
                    if tab.clicked() {
                        cx.push(Action::Show(path.clone(), Place::Top));
                    }
                    if tab.middle_clicked()
                        || (is_chosen
                            && icon_button(ui, icons::X, "Close this tab; its edits are kept")
                                .clicked())
                    {
                        cx.push(Action::CloseTab(path.clone()));
                    }
                }
            },
        );
    });
}

/// Shows the files in conflict. The view in front calls this, since saving is held up until each is settled.
pub fn conflicts(ui: &mut Ui, cx: &mut Cx<'_>) {
    for (path, file) in cx.editor.workspace.files.dirty() {
        let (cause, choices) = if file.rival.is_some() {
            let later =
                (Keep::Mine, "Keep this version", "The later window's edits, which you see now");
            let earlier = (Keep::Theirs, "Take the other", "The earlier window's edits");
            ("had unsaved edits in two windows", [later, earlier])
        } else if file.conflict {
            let mine = (Keep::Mine, "Keep mine", "Your edits will be saved over it");
            let theirs = (Keep::Theirs, "Take theirs", "Load the file from disk");
            ("was changed on disk while you were editing it", [mine, theirs])
        } else {
            continue;
        };
        let words =
            format!("{path} {cause}. The version that you do not pick is kept as a backup.");
        banner(ui, cx.theme, false, &words, |ui| {
            for (keep, label, tip) in choices {
                if ui.button(label).on_hover_text(tip).clicked() {
                    cx.push(Action::Resolve(path.to_owned(), keep));
                }
            }
            if ui.button("Show the difference").clicked() {
                let other = file.rival.as_ref().map(|rival| &rival.content).or(file.saved.as_ref());
                let text =
                    |content: Option<&Content>| content.map(Content::text).unwrap_or_default();
                let side =
                    if file.rival.is_some() { "the other window's" } else { "theirs, on disk" };
                let versions = [(side, text(other)), ("mine", text(file.content.as_ref()))];
                cx.push(Action::Dialog(Dialog::Difference(path.to_owned(), versions)));
            }
        });
    }
}
