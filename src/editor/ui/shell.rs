//! What surrounds the panels: the menus, and the places of the bars above and below them.

use egui::{Align, Layout, Margin, Ui};

use super::widgets::{long_menu, menu_item};
use super::{Cx, Panels};
use crate::editor::action::{Action, COMMANDS, Command, MENUS};
use crate::editor::look::theme::Theme;
use crate::editor::prefs::Prefs;
use crate::editor::prefs::docks::{Panel, Space};
use crate::editor::state::{Editor, Reveal};

/// The commands that start a new group within their menu.
const AFTER_SEPARATOR: &[Command] = {
    use Command::*;
    &[
        Save,
        OpenExternally,
        NewProject,
        Quit,
        Cut,
        RenameLeaf,
        LineBreakpoint,
        Complete,
        ToggleComment,
        EditNode,
        MoveUp,
        Extract,
        Find,
        ShowTree,
        ExtendUp,
        Fit,
        Theme,
        Faster,
        World,
        BackNode,
        Present,
        Why,
        Breakpoint,
        KeepMove,
        SaveReplay,
        Tells,
        Attach,
    ]
};

pub fn project_screen(
    ui: &mut Ui,
    editor: &Editor,
    to_front: Option<(Panel, Option<Reveal>)>,
    panels: &mut Panels,
    prefs: &mut Prefs,
    theme: Theme,
    actions: &mut Vec<Action>,
) {
    prefs.docks.fit(ui.ctx().content_rect().size());
    let cx = &mut Cx { editor, theme, space: prefs.docks.current, reveal: None, actions };
    let bar = egui::Frame::new().fill(theme.backdrop()).inner_margin(Margin::symmetric(8, 3));
    egui::Panel::top("menus").frame(bar).show_separator_line(false).show(ui, |ui| {
        menu_bar(ui, Some(editor), cx.actions, |ui, actions| {
            workspaces(ui, prefs.docks.current, actions)
        });
    });
    let shows_match = prefs.docks.shows(Panel::Table);
    if shows_match {
        let frame = bar.fill(theme.panel()).inner_margin(Margin::symmetric(8, 5));
        egui::Panel::top("transport").frame(frame).show_separator_line(false).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| super::transport::ui(ui, cx));
        });
    }
    egui::Panel::bottom("status")
        .frame(bar)
        .show_separator_line(false)
        .show(ui, |ui| ui.horizontal(|ui| super::status_bar::ui(ui, cx)));
    if shows_match {
        egui::Panel::bottom("timeline").frame(bar.fill(theme.panel())).show(ui, |ui| {
            let size = egui::vec2(ui.available_width(), super::timeline::HEIGHT);
            ui.allocate_ui_with_layout(
                size,
                egui::Layout::left_to_right(egui::Align::Center),
                |ui| panels.timeline.ui(ui, cx),
            )
        });
    }
    egui::CentralPanel::no_frame()
        .show(ui, |ui| super::dock::show(&mut prefs.docks, ui, cx, panels, to_front));
}

pub(super) fn menu_bar(
    ui: &mut Ui,
    editor: Option<&Editor>,
    actions: &mut Vec<Action>,
    at_the_right: impl FnOnce(&mut Ui, &mut Vec<Action>),
) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 12.0;
        for menu in MENUS {
            ui.menu_button(menu, |ui| {
                long_menu(ui, |ui| {
                    for spec in COMMANDS.iter().filter(|spec| spec.menu == menu) {
                        if AFTER_SEPARATOR.contains(&spec.command) {
                            ui.separator();
                        }
                        menu_item(ui, spec.command, editor, actions);
                    }
                });
            });
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| at_the_right(ui, actions));
    });
}

fn workspaces(ui: &mut Ui, current: Space, actions: &mut Vec<Action>) {
    ui.spacing_mut().button_padding.x = 12.0;
    ui.spacing_mut().item_spacing.x = 2.0;
    for (space, command) in [
        (Space::Npcs, Command::Npcs),
        (Space::Lab, Command::Lab),
        (Space::Cards, Command::Cards),
        (Space::Test, Command::Test),
        (Space::Script, Command::Script),
        (Space::Design, Command::Design),
    ] {
        let tip = format!("{} ({})", command.spec().label, command.shortcut_text(ui.ctx()));
        if ui
            .selectable_label(space == current, format!("{space:?}").replace("Npc", "NPC"))
            .on_hover_text(tip)
            .clicked()
        {
            actions.push(Action::Run(command));
        }
    }
}
