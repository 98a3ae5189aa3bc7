//! The project's files.

use egui::{Button, Sense, Ui};
use tickwright_runtime::{FileKind, tree_name};

use super::Cx;
use super::widgets::{ListRow, heading};
use crate::editor::action::{Action, Command};
use crate::editor::commands::{rename_file_prompt, uses_picker};
use crate::editor::look::icons;
use crate::editor::model::search::Place;
use crate::editor::model::{Edit, File, Named};

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>) {
    ui.horizontal_wrapped(|ui| {
        cx.command_button(ui, Button::new(format!("{} Tree", icons::PLUS)), Command::NewTree);
        cx.command_button(ui, Button::new(format!("{} Script", icons::PLUS)), Command::NewScript);
        cx.command_button(ui, Button::new(format!("{} World", icons::PLUS)), Command::NewWorld);
    });
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (kind, title, icon) in [
            (FileKind::World, "Worlds", icons::GLOBE),
            (FileKind::Tree, "Trees", icons::TREE_STRUCTURE),
            (FileKind::Script, "Scripts", icons::CODE),
            (FileKind::Data, "Data", icons::CARDS),
        ] {
            let files = cx.editor.workspace.files.0.iter().filter(|(path, file)| {
                FileKind::of(path) == Some(kind) && (file.content.is_some() || file.dirty)
            });
            if kind == FileKind::World && files.clone().next().is_none() {
                continue;
            }
            heading(ui, title);
            if files.map(|(path, file)| row(ui, cx, path, file, icon)).count() == 0 {
                ui.weak(if kind == FileKind::Data {
                    "The starter's cards and decks are used."
                } else {
                    "None yet."
                });
            }
        }
    });
}

fn row(ui: &mut Ui, cx: &mut Cx<'_>, path: &str, file: &File, icon: &str) {
    let worst = cx
        .editor
        .live
        .problems()
        .filter(|problem| problem.diagnostic.file() == path)
        .map(|problem| problem.diagnostic.is_error())
        .max();
    let detail = match (&file.content, file.dirty) {
        (None, _) => "deleted when you save",
        _ if file.conflict || file.rival.is_some() => "in conflict",
        (_, true) => "unsaved",
        _ => "",
    };
    let row = ListRow {
        icon: worst.map_or((cx.theme.muted(), icon), |is_error| cx.theme.of_severity(is_error)),
        title: path.split_once('/').map_or(path, |(_, rest)| rest),
        detail,
        selected: cx.editor.current_file() == Some(path),
    };
    let response = ui
        .add_enabled_ui(file.content.is_some(), |ui| row.show(ui, cx.theme, Sense::click()))
        .inner;
    let response = response
        .on_hover_text(format!("{path}\nRight-click to rename or delete it."))
        .on_disabled_hover_text("Undo brings it back.");
    if response.clicked() {
        cx.push(Action::Show(path.to_owned(), Place::Top));
    }
    response.context_menu(|ui| {
        if ui.button("Rename…").clicked() {
            cx.push(rename_file_prompt(path));
        }
        if FileKind::of(path) == Some(FileKind::Tree) && ui.button("Find uses…").clicked() {
            cx.push(uses_picker(cx.editor, Named::Tree, &tree_name(path)));
        }
        if ui.button("Open in my editor").clicked() {
            cx.actions.extend([
                Action::Show(path.to_owned(), Place::Top),
                Action::Run(Command::OpenExternally),
            ]);
        }
        if ui.button("Delete").clicked() {
            cx.push(Action::Edit(Edit::Delete(path.to_owned())));
        }
    });
}
