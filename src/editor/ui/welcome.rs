//! What the window shows outside a project.

use egui::{Button, RichText, Sense, Ui, vec2};

use super::shell::menu_bar;
use super::widgets::{ListRow, heading, primary};
use crate::editor::action::{Action, Command, Leave};
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::editor::prefs::{APP_ID, Prefs};
use crate::project::{self, Template};

const WIDTH: f32 = 460.0;

pub fn welcome(ui: &mut Ui, prefs: &Prefs, theme: Theme, actions: &mut Vec<Action>) {
    let bar = egui::Frame::new().fill(theme.backdrop()).inner_margin(egui::Margin::symmetric(8, 3));
    egui::Panel::top("menus")
        .frame(bar)
        .show_separator_line(false)
        .show(ui, |ui| menu_bar(ui, None, actions, |_, _| {}));
    egui::CentralPanel::default_margins().show(ui, |ui| {
        let area = ui.max_rect();
        let column = egui::Rect::from_min_size(
            area.center_top() + vec2(-WIDTH / 2.0, (area.height() - 400.0).max(0.0) * 0.3),
            vec2(WIDTH, area.height() * 0.8),
        );
        ui.scope_builder(egui::UiBuilder::new().max_rect(column), |ui| {
            ui.label(RichText::new(format!("{} Tickwright", icons::TREE_STRUCTURE)).size(34.0));
            ui.weak("Draw a behaviour tree, write its leaves in Lua, and watch the NPC play.");
            ui.add_space(22.0);
            start_buttons(ui, theme, actions);
            ui.add_space(8.0);
            ui.horizontal(|ui| {
                ui.weak("New here?");
                if ui.link(format!("{} Build your first tree", icons::GRADUATION_CAP)).clicked() {
                    actions.push(Action::Run(Command::Tutorial));
                }
            });
            ui.add_space(14.0);
            if !prefs.recent.is_empty() {
                heading(ui, "Recent projects");
            }
            for folder in &prefs.recent {
                let title = folder.file_name().unwrap_or_default().to_string_lossy();
                let detail = folder.display().to_string();
                let row = ListRow {
                    icon: (theme.blue(), icons::FOLDER),
                    title: &title,
                    detail: &detail,
                    selected: false,
                };
                if row.show(ui, theme, Sense::click()).on_hover_text(&detail).clicked() {
                    actions.push(Action::Leave(Leave::Open(folder.clone())));
                }
            }
        });
    });
}

fn start_buttons(ui: &mut Ui, theme: Theme, actions: &mut Vec<Action>) {
    let size = vec2((WIDTH - 12.0) / 3.0, 38.0);
    ui.horizontal(|ui| {
        let sandbox =
            eframe::storage_dir(APP_ID).unwrap_or_else(std::env::temp_dir).join("starter");
        let tip = format!("Opens a copy of the starter project, kept in {}", sandbox.display());
        if ui.add_sized(size, primary("Try the starter", theme)).on_hover_text(tip).clicked() {
            actions.push(Action::Leave(if project::is_project(&sandbox) {
                Leave::Open(sandbox)
            } else {
                Leave::Create(sandbox, Template::Starter)
            }));
        }
        for command in [Command::NewProject, Command::OpenProject] {
            if ui
                .add_sized(size, Button::new(command.spec().label))
                .on_hover_text(command.shortcut_text(ui.ctx()))
                .clicked()
            {
                actions.push(Action::Run(command));
            }
        }
    });
}
