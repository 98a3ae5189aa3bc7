//! What stands above the text: its tabs and buttons, and anything that must be said of it.

use egui::{Align, Button, Layout, Ui};
use tickwright_runtime::FileKind;

use super::{Cx, ShownFile};
use crate::editor::action::{Action, Command};
use crate::editor::look::icons;
use crate::editor::model::search::Place;
use crate::editor::model::{Content, Edit};
use crate::editor::ui::tabs;
use crate::editor::ui::widgets::banner;
use crate::text::words::capitalised;

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>, file: &ShownFile<'_>) {
    let editor = cx.editor;
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if ui.rect_contains_pointer(ui.max_rect())
                && ui.input(|input| input.pointer.any_pressed())
            {
                cx.push(Action::Using { code: true });
            }
            cx.icon_button(ui, icons::ARROW_SQUARE_OUT, Command::OpenExternally);
            cx.icon_button(ui, icons::MAGNIFYING_GLASS, Command::Find);
            let switch = |icon, is_on| Button::new(icon).selected(is_on).frame_when_inactive(is_on);
            cx.command_button(
                ui,
                switch(icons::FLASK, editor.overlays.coverage),
                Command::LineCoverage,
            );
            cx.command_button(ui, switch(icons::GAUGE, editor.overlays.profile), Command::Profile);
            tabs::file_tabs(ui, cx, false);
        });
    });
    tabs::conflicts(ui, cx);
    let content = editor.workspace.files.content(file.path);
    if file.is_as_it_ran {
        banner(
            ui,
            cx.theme,
            false,
            &format!("This is {} as it ran, which is not as it is today.", file.path),
            |ui| {
                if content.is_some() && ui.button("Edit today's").clicked() {
                    cx.push(Action::Show(file.path.to_owned(), Place::Top));
                }
            },
        );
    } else if let Some(Content::Locked { why, .. }) = content {
        let text = format!(
            "{}. {}. It will not be changed.",
            capitalised(why.message()),
            capitalised(why.help().unwrap_or_default())
        );
        banner(ui, cx.theme, true, &text, |_| {});
    } else if FileKind::of(file.path) == Some(FileKind::Tree) {
        tree_as_text(ui, cx, file);
    } else if editor.overlays.coverage {
        ui.weak(
            match editor.live.scenarios.coverage.as_ref().map(|lines| lines.share(file.path)) {
                Some(Some((run, all))) => {
                    format!(
                        "The scenarios run {run} of its {all} lines. The others have a red mark."
                    )
                }
                Some(None) => "This file has no lines of Lua.".to_owned(),
                None => "The scenarios have yet to be played on this version.".to_owned(),
            },
        );
    }
}

fn tree_as_text(ui: &mut Ui, cx: &mut Cx<'_>, file: &ShownFile<'_>) {
    if cx.editor.workspace.files.is_unmerged(file.path) {
        let text = "This tree has conflicts from a merge. Pick sides on the canvas, or keep one side of each here and delete the markers.";
        return banner(ui, cx.theme, false, text, |_| {});
    }
    if let Some(error) = file.problems.iter().find(|found| found.code() == "syntax") {
        let text = format!(
            "This tree does not parse. Line {}: {}",
            error.line().unwrap_or(1),
            error.message()
        );
        return banner(ui, cx.theme, true, &text, |_| {});
    }
    banner(ui, cx.theme, false, "This tree is open as text.", |ui| {
        if ui.button("Open as a tree").on_hover_text("Show it on the canvas again").clicked() {
            cx.push(Action::Edit(Edit::Reparse(file.path.to_owned())));
        }
    });
}
