//! What surrounds the panels: the menus, the transport bar and the status bar.

use egui::{Align, Button, Layout, Margin, Ui, vec2};
use egui_phosphor::regular as icons;
use tickwright_arena::PlayerSpec;
use tickwright_runtime::tree_name;

use super::widgets::{combo, menu_item, named, primary};
use super::{Cx, Panel, Panels, Space, show_problem};
use crate::editor::action::Action;
use crate::editor::commands::{COMMANDS, Command, MENUS, SPEEDS};
use crate::editor::live::Control;
use crate::editor::prefs::Prefs;
use crate::editor::state::{Editor, Reveal};
use crate::editor::theme::Theme;
use crate::editor::worker::Problem;
use crate::words::{capitalised, count};

/// The commands that start a new group within their menu.
const AFTER_SEPARATOR: &[Command] = {
    use Command::*;
    &[
        Save,
        OpenExternally,
        NewProject,
        Quit,
        Cut,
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
        SeatTree,
        BackNode,
        Present,
        Why,
        Breakpoint,
        KeepMove,
        SaveReplay,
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
    let cx = &mut Cx { editor, theme, reveal: None, actions };
    let bar = egui::Frame::new().fill(theme.backdrop()).inner_margin(Margin::symmetric(8, 3));
    egui::Panel::top("menus").frame(bar).show_separator_line(false).show(ui, |ui| {
        menu_bar(ui, Some(editor), cx.actions, |ui, actions| {
            workspaces(ui, prefs.docks.current, actions)
        });
    });
    egui::Panel::top("transport")
        .frame(bar.fill(theme.panel()).inner_margin(Margin::symmetric(8, 5)))
        .show_separator_line(false)
        .show(ui, |ui| {
            ui.horizontal_wrapped(|ui| transport(ui, cx));
        });
    egui::Panel::bottom("status")
        .frame(bar)
        .show_separator_line(false)
        .show(ui, |ui| ui.horizontal(|ui| status(ui, cx)));
    egui::Panel::bottom("timeline")
        .frame(bar.fill(theme.panel()))
        .show(ui, |ui| ui.horizontal(|ui| panels.timeline.ui(ui, cx)));
    egui::CentralPanel::no_frame().show(ui, |ui| prefs.docks.show(ui, cx, panels, summons));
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
                ui.spacing_mut().item_spacing.y = 1.0;
                for spec in COMMANDS.iter().filter(|spec| spec.menu == menu) {
                    if AFTER_SEPARATOR.contains(&spec.command) {
                        ui.separator();
                    }
                    menu_item(ui, spec.command, editor, actions);
                }
            });
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| at_the_right(ui, actions));
    });
}

fn workspaces(ui: &mut Ui, current: Space, actions: &mut Vec<Action>) {
    (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (12.0, 2.0);
    for (space, command) in [
        (Space::Cards, Command::Cards),
        (Space::Test, Command::Test),
        (Space::Script, Command::Script),
        (Space::Design, Command::Design),
    ] {
        let tip = format!("{} ({})", command.spec().label, command.shortcut_text(ui.ctx()));
        if ui.selectable_label(space == current, format!("{space:?}")).on_hover_text(tip).clicked()
        {
            actions.push(Action::Run(command));
        }
    }
}

fn transport(ui: &mut Ui, cx: &mut Cx<'_>) {
    let live = &cx.editor.live;
    let play = if live.playing {
        format!("{} Pause", icons::PAUSE)
    } else {
        format!("{} Play", icons::PLAY)
    };
    cx.command_button(ui, primary(&play, cx.theme).min_size(vec2(84.0, 24.0)), Command::Play);
    cx.command_button(ui, Button::new(format!("{} Step", icons::SKIP_FORWARD)), Command::Step);
    cx.command_button(
        ui,
        Button::new(format!("{} Restart", icons::ARROW_COUNTER_CLOCKWISE)),
        Command::Restart,
    );

    let mut speed = live.speed;
    combo(
        ui,
        "Speed",
        "How fast the match plays",
        &mut speed,
        SPEEDS.map(|speed| (speed, format!("{speed}×"))),
        56.0,
    );
    if speed != live.speed {
        cx.push(Action::Control(Control::Speed(speed)));
    }
    ui.separator();

    let mut setup = live.setup.clone();
    let trees =
        cx.editor.workspace.files.trees().map(|(path, _)| PlayerSpec::Tree(tree_name(path)));
    let players: Vec<_> = [PlayerSpec::Human, PlayerSpec::Random, PlayerSpec::Greedy]
        .into_iter()
        .chain(trees)
        .collect();
    for (seat, which) in ["First", "Second"].into_iter().enumerate() {
        ui.weak(which);
        let choices = players.iter().map(|player| (player.clone(), player_label(player)));
        combo(
            ui,
            &format!("{which} seat"),
            "Who sits in this seat. Changing it deals again.",
            &mut setup.players[seat],
            choices,
            120.0,
        );
        let decks = live.checked.decks.iter().map(|deck| (Some(deck.clone()), capitalised(deck)));
        combo(
            ui,
            &format!("{which} deck"),
            "This seat's deck",
            &mut setup.decks[seat],
            decks,
            76.0,
        );
        ui.add_space(4.0);
    }
    ui.separator();
    ui.weak("Seed");
    let seed = egui::DragValue::new(&mut setup.seed)
        .speed(0.05)
        .range(0..=9_999_999_999_u64)
        .update_while_editing(false);
    named(ui.add(seed), "Seed", "The same seed gives the same deal");
    cx.icon_button(ui, icons::SHUFFLE, Command::NewDeal);
    if let Some(path) = &live.setup.scenario {
        let label = format!(
            "{} {} {}",
            icons::FLASK,
            crate::words::clipped(crate::words::scenario_name(path), 24),
            icons::X
        );
        if named(
            ui.selectable_label(true, label),
            "Leave this test",
            "The match starts from this test. Click to deal a whole game.",
        )
        .clicked()
        {
            setup.scenario = None;
        }
    }
    if setup != live.setup {
        cx.push(Action::Control(Control::Deal(setup)));
    }
}

fn player_label(player: &PlayerSpec) -> String {
    match player {
        PlayerSpec::Human => format!("{} You", icons::USER),
        PlayerSpec::Tree(tree) => format!("{} {tree}", icons::TREE_STRUCTURE),
        built_in => format!("{} {built_in}", icons::ROBOT),
    }
}

fn status(ui: &mut Ui, cx: &mut Cx<'_>) {
    let (live, theme) = (&cx.editor.live, cx.theme);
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
            Some(Ok(report)) => {
                drop(ui.weak(format!("{} Reloaded: {report}", icons::ARROWS_CLOCKWISE)))
            }
            Some(Err(error)) => {
                let text = format!(
                    "The last good version plays on. {}:{}: {}",
                    error.file(),
                    error.line().unwrap_or(1),
                    error.message()
                );
                let link = egui::Label::new(egui::RichText::new(text).color(theme.red()))
                    .truncate()
                    .sense(egui::Sense::click());
                if ui
                    .add(link)
                    .on_hover_text("Go to the error")
                    .on_hover_cursor(egui::CursorIcon::PointingHand)
                    .clicked()
                {
                    let known = live.problems().find(|problem| problem.diagnostic == *error);
                    cx.push(show_problem(
                        known.unwrap_or(&Problem { diagnostic: error.clone(), node: None }),
                    ));
                }
            }
            None => {}
        });
    });
}
