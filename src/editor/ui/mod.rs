//! The panels. Each is a small struct or function that reads the editor and pushes actions.

mod blackboard;
mod breakpoints;
mod browser;
mod canvas;
mod code;
mod dialogs;
mod dock;
mod inspector;
mod judging;
mod lab;
mod log;
mod lua;
mod manual;
mod notices;
mod npcs;
mod outline;
mod outside;
mod overlay;
mod palette;
mod picture;
mod problems;
mod sandbox;
mod scenarios;
mod search;
mod setup;
mod shell;
mod states;
mod status_bar;
mod story;
mod table;
mod tabs;
mod timeline;
mod transport;
mod welcome;
mod why;
mod widgets;
mod world_panel;
mod worlds;

pub use dialogs::{Modal, allow_system_dialogs};
pub use dock::Panels;
pub use judging::Judging;
pub use manual::Manual;
pub use notices::Notices;
pub use shell::project_screen;
pub use welcome::welcome;
pub use world_panel::{PanelContext, WorldPanel};
pub use worlds::Extensions;

use super::action::{Action, Command};
use super::live::Control;
use super::look::theme::Theme;
use super::prefs::docks::Space;
use super::state::{Editor, Reveal};
use super::worker::Request;

/// What every panel is given.
struct Cx<'a> {
    editor: &'a Editor,
    theme: Theme,
    space: Space,
    /// What this panel has been asked to bring into view, in this frame.
    reveal: Option<Reveal>,
    actions: &'a mut Vec<Action>,
}

impl Cx<'_> {
    fn push(&mut self, action: Action) {
        self.actions.push(action);
    }

    /// Pauses the match, and asks something of it.
    fn ask(&mut self, request: Request) {
        self.push(Action::Control(Control::Debug(request)));
    }

    /// Shows a button for a command. Its tooltip gives the shortcut, or says why it is disabled.
    fn command_button(&mut self, ui: &mut egui::Ui, button: egui::Button<'_>, command: Command) {
        let label = command.spec().label;
        let obstacle = command.obstacle(Some(self.editor));
        let response = ui.add_enabled(obstacle.is_none(), button).on_hover_ui(|ui| {
            ui.horizontal(|ui| {
                ui.label(label);
                ui.weak(command.shortcut_text(ui.ctx()));
            });
        });
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Button, obstacle.is_none(), label)
        });
        if widgets::explain_disabled(response, obstacle).clicked() {
            self.push(Action::Run(command));
        }
    }

    fn icon_button(&mut self, ui: &mut egui::Ui, icon: &str, command: Command) {
        self.command_button(ui, egui::Button::new(icon).frame_when_inactive(false), command);
    }

    fn menu_item(&mut self, ui: &mut egui::Ui, command: Command) {
        widgets::menu_item(ui, command, Some(self.editor), self.actions);
    }
}
