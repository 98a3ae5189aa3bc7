//! The View and Help menus. The commands of the Match menu are passed on to `playing`.

use super::{help, playing};
use crate::editor::action::{Action, COMMANDS, Choice, Command, Dialog};
use crate::editor::model::manual::CONTENTS;
use crate::editor::prefs::Prefs;
use crate::editor::prefs::docks::{Panel, Space};
use crate::editor::state::{Editor, Reveal};

pub(super) fn run(
    command: Command,
    editor: Option<&mut Editor>,
    prefs: &mut Prefs,
    context: &egui::Context,
) -> Option<Action> {
    match command {
        Command::Design => prefs.docks.current = Space::Design,
        Command::Script => prefs.docks.current = Space::Script,
        Command::Test => prefs.docks.current = Space::Test,
        Command::Lab => prefs.docks.current = Space::Lab,
        Command::Npcs => prefs.docks.current = Space::Npcs,
        Command::Cards => prefs.docks.bring_to_front(Panel::Decks),
        Command::Rules => return Some(Action::Dialog(Dialog::Rules)),
        Command::Help => return help::on_selection(editor),
        Command::Manual => return help::page(CONTENTS),
        Command::Tutorial => return help::page("first-tree.md"),
        Command::LuaReference => return help::page("lua-reference.md"),
        Command::Maximise => {
            return prefs.docks.panel_at(context.pointer_latest_pos()).map(Action::Maximise);
        }
        Command::ResetLayout => prefs.docks.reset(),
        Command::Theme => prefs.light = !prefs.light,
        Command::Larger => prefs.scale_by(0.1),
        Command::Smaller => prefs.scale_by(-0.1),
        Command::NormalSize => prefs.scale = None,
        Command::Shortcuts => return Some(Action::Dialog(Dialog::Shortcuts)),
        Command::Palette => {
            let choices = COMMANDS.iter().filter(|spec| spec.command != command).map(|spec| {
                let choice = Choice::new(
                    spec.label,
                    spec.command.shortcut_text(context),
                    Action::Run(spec.command),
                );
                choice.unless(spec.command.obstacle(editor.as_deref()))
            });
            return Some(Dialog::pick("Run a command", choices.collect()));
        }
        Command::Play if editor.as_ref().is_some_and(|editor| !editor.live.playing) => {
            prefs.docks.show_match();
            return in_project(command, editor?);
        }
        _ => return in_project(command, editor?),
    }
    prefs.apply(context);
    None
}

fn in_project(command: Command, editor: &mut Editor) -> Option<Action> {
    match command {
        Command::States => return Some(Action::Front(Panel::States)),
        Command::Outline => return Some(Action::Front(Panel::Outline)),
        Command::Fit => {
            editor.panel_to_show = Some((Panel::Tree, Some(Reveal::Start)));
            return Some(Action::Camera(None));
        }
        Command::WholeTree => editor.panel_to_show = Some((Panel::Tree, Some(Reveal::WholeTree))),
        Command::ZoomIn => editor.panel_to_show = Some((Panel::Tree, Some(Reveal::Zoom(1.25)))),
        Command::ZoomOut => editor.panel_to_show = Some((Panel::Tree, Some(Reveal::Zoom(0.8)))),
        Command::Orientation => {
            editor.view.top_down ^= true;
            for view in editor.view.trees.values_mut() {
                view.camera = None;
            }
        }
        _ => return playing::run(command, editor),
    }
    None
}
