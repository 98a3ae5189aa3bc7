//! The project's files, in their folders.

use egui::{Button, CollapsingHeader, Sense, Ui};
use tickwright_runtime::{FileKind, tree_name};

use super::Cx;
use super::widgets::{ListRow, filter_field};
use crate::editor::action::{Action, Command};
use crate::editor::commands::{rename_file_prompt, uses_picker};
use crate::editor::look::icons;
use crate::editor::model::search::Place;
use crate::editor::model::{Edit, File, Named};
use crate::text::fuzzy::fuzzy;

type Entry<'a> = (&'a str, &'a File);

#[derive(Default)]
pub struct Browser {
    filter: String,
    /// The file that was current when the browser last opened folders to reveal it.
    followed: Option<String>,
}

impl Browser {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for (kind, command) in [
                ("Tree", Command::NewTree),
                ("Script", Command::NewScript),
                ("World", Command::NewWorld),
            ] {
                cx.command_button(ui, Button::new(format!("{} {kind}", icons::PLUS)), command);
            }
        });
        filter_field(ui, &mut self.filter, "Filter the files");
        let editor = cx.editor;
        let all = editor
            .workspace
            .files
            .0
            .iter()
            .filter(|(_, file)| file.content.is_some() || file.dirty);
        let files: Vec<Entry<'_>> = all.map(|(path, file)| (path.as_str(), file)).collect();
        let wanted = editor.current_file().filter(|&file| self.followed.as_deref() != Some(file));
        self.followed = editor.current_file().map(str::to_owned);
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.spacing_mut().indent = 14.0;
            if !self.filter.is_empty() {
                let found = fuzzy(&files, &self.filter, |(path, _)| path);
                for &&(path, file) in &found {
                    row(ui, cx, path, file, true);
                }
                if found.is_empty() {
                    ui.weak("No file matches.");
                }
                return;
            }
            for top in ["worlds/", "trees/", "scripts/", "data/"] {
                let within: Vec<_> =
                    files.iter().copied().filter(|(path, _)| path.starts_with(top)).collect();
                if !within.is_empty() {
                    folder(ui, cx, top, &within, wanted);
                }
            }
        });
    }
}

/// Shows a folder. `path` ends in a slash, and `files` are all that lie under it, in order. The folders that hold
/// `wanted` are opened.
fn folder(ui: &mut Ui, cx: &mut Cx<'_>, path: &str, files: &[Entry<'_>], wanted: Option<&str>) {
    let name = path.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let mark = if files.iter().any(|(_, file)| file.dirty) { " •" } else { "" };
    let inner_folder =
        |file: &str| file[path.len()..].find('/').map(|slash| path.len() + slash + 1);
    CollapsingHeader::new(format!("{name}{mark}"))
        .id_salt(path)
        .default_open(path.matches('/').count() == 1)
        .open(wanted.is_some_and(|file| file.starts_with(path)).then_some(true))
        .show(ui, |ui| {
            let mut rest = files;
            while let Some(&(first, _)) = rest.first() {
                let inner = inner_folder(first).map(|end| &first[..end]);
                let length = inner
                    .map_or(1, |inner| rest.partition_point(|(file, _)| file.starts_with(inner)));
                if let Some(inner) = inner {
                    folder(ui, cx, inner, &rest[..length], wanted);
                }
                rest = &rest[length..];
            }
            for &(file, content) in files.iter().filter(|(file, _)| inner_folder(file).is_none()) {
                row(ui, cx, file, content, false);
            }
        });
}

fn row(ui: &mut Ui, cx: &mut Cx<'_>, path: &str, file: &File, names_folder: bool) {
    let problems = cx.editor.live.problems().filter(|problem| problem.diagnostic.file() == path);
    let worst = problems.map(|problem| problem.diagnostic.is_error()).max();
    let (folder, name) = path.rsplit_once('/').unwrap_or_default();
    let detail = match (&file.content, file.dirty) {
        (None, _) => "deleted when you save",
        _ if file.conflict
            || file.rival.is_some()
            || cx.editor.workspace.files.is_unmerged(path) =>
        {
            "in conflict"
        }
        (_, true) => "unsaved",
        _ if names_folder => folder,
        _ => "",
    };
    let icon = match FileKind::of(path) {
        Some(FileKind::Tree) => icons::TREE_STRUCTURE,
        Some(FileKind::Script) => icons::CODE,
        Some(FileKind::World) => icons::GLOBE,
        _ => icons::FILE,
    };
    let row = ListRow {
        icon: worst.map_or((cx.theme.muted(), icon), |is_error| cx.theme.of_severity(is_error)),
        title: name,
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
