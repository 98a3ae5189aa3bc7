//! What surrounds the panels: the menus and the status bar.

use egui::{Align, Button, Layout, Margin, Ui};

use super::widgets::{long_menu, menu_item, prose};
use super::{Cx, Panels};
use crate::editor::action::{Action, COMMANDS, Command, MENUS, show_problem};
use crate::editor::live::Control;
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::editor::prefs::Prefs;
use crate::editor::prefs::docks::{Panel, Space};
use crate::editor::state::{Editor, Reveal};
use crate::editor::worker::Problem;
use crate::text::words::count;

/// A search that is over sooner than this is not worth a mention.
const PATIENCE: std::time::Duration = std::time::Duration::from_millis(400);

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
    summons: Option<(Panel, Option<Reveal>)>,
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
        .show(ui, |ui| ui.horizontal(|ui| status(ui, cx)));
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
        .show(ui, |ui| super::dock::show(&mut prefs.docks, ui, cx, panels, summons));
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
    (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (12.0, 2.0);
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

fn status(ui: &mut Ui, cx: &mut Cx<'_>) {
    let live = &cx.editor.live;
    let theme = cx.theme;
    let errors = live.problems().filter(|problem| problem.diagnostic.is_error()).count();
    let (colour, text) = match (errors, live.problems().count() - errors) {
        (0, 0) => (theme.green(), format!("{} No problems", icons::CHECK_CIRCLE)),
        (errors, warnings) => {
            let (colour, icon) = theme.of_severity(errors > 0);
            (colour, format!("{icon} {}, {}", count(errors, "error"), count(warnings, "warning")))
        }
    };
    let summary = Button::new(egui::RichText::new(text).color(colour)).frame_when_inactive(false);
    if ui.add(summary).on_hover_text("Go to the next problem (F8)").clicked() {
        cx.push(Action::Run(Command::NextProblem));
    }
    super::scenarios::summary(ui, cx);
    if let Some(forced @ 1..) = live.frame().map(|frame| frame.forced.len()) {
        let text =
            egui::RichText::new(format!("{} {} forced", icons::PUSH_PIN, count(forced, "node")));
        if ui
            .add(Button::new(text.color(theme.teal())).frame_when_inactive(false))
            .on_hover_text("List them")
            .clicked()
        {
            cx.push(Action::Front(Panel::Breakpoints));
        }
    }
    if let Some(experiment) = cx
        .editor
        .experiment
        .as_ref()
        .filter(|experiment| experiment.is_running && cx.space != Space::Lab)
    {
        let games = experiment.report.as_ref().map_or(0, |report| report.results.games());
        cx.command_button(
            ui,
            Button::new(format!("{} {} so far", icons::FLASK, count(games, "game")))
                .frame_when_inactive(false),
            Command::Lab,
        );
    }
    if let Some((search, since)) = &live.searching {
        match PATIENCE.checked_sub(since.elapsed()) {
            Some(left) => ui.ctx().request_repaint_after(left),
            None => {
                ui.spinner();
                ui.weak(format!("Searching: {search}, {} s", since.elapsed().as_secs()));
                if ui.button("Stop").on_hover_text("Stop the search, and pause the match").clicked()
                {
                    cx.push(Action::Control(Control::Playing(false)));
                }
            }
        }
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        match cx.editor.workspace.files.dirty().count() {
            0 => drop(ui.weak("All saved")),
            unsaved => cx.command_button(
                ui,
                Button::new(format!("{} {} unsaved", icons::FLOPPY_DISK, count(unsaved, "file"))),
                Command::Save,
            ),
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| match &live.last_reload {
            Some(Ok(reload)) => {
                let text =
                    format!("{} Reloaded: {}", icons::ARROWS_CLOCKWISE, live.effect_of(reload));
                ui.add(egui::Label::new(egui::RichText::new(text).weak()).truncate());
            }
            Some(Err(error)) => {
                if live.impossibility().is_some() {
                    cx.command_button(ui, Button::new("Restart the match"), Command::Restart);
                }
                let text = format!(
                    "The last good version plays on. {}:{}: {}",
                    error.file(),
                    error.line().unwrap_or(1),
                    error.message()
                );
                let link = egui::Label::new(prose(&text, 13.5, theme.red()))
                    .truncate()
                    .sense(egui::Sense::click());
                if ui
                    .add(link)
                    .on_hover_text("Go to the error")
                    .on_hover_cursor(egui::CursorIcon::PointingHand)
                    .clicked()
                {
                    let known = live.problems().find(|problem| problem.diagnostic == *error);
                    cx.push(show_problem(known.unwrap_or(&Problem {
                        diagnostic: error.clone(),
                        node: None,
                        is_of_match: false,
                    })));
                }
            }
            None => {}
        });
    });
}
