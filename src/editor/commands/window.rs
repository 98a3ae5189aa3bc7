//! The View, Match and Help menus.

use tickwright_arena::{MatchSetup, PlayerSpec};
use tickwright_runtime::tree_name;

use super::help;
use crate::editor::action::{Action, COMMANDS, Choice, Command, Dialog};
use crate::editor::live::Control;
use crate::editor::model::manual::CONTENTS;
use crate::editor::prefs::Prefs;
use crate::editor::prefs::docks::{Panel, Space};
use crate::editor::state::{Editor, Reveal};
use crate::editor::worker::Request;

pub const SPEEDS: [f32; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 16.0];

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

/// Play on a tree whose world is not here means that tree, unless a match is under way.
fn sandbox_to_play(editor: &Editor) -> Option<MatchSetup> {
    let live = &editor.live;
    let is_idle = live.attachment.is_none()
        && !live.playing
        && live.frame().is_none_or(|frame| frame.steps == 0 && frame.past.is_none());
    let wanted = editor.seating().first(editor.tree());
    (is_idle && wanted.is_sandbox && wanted.world != live.setup.world).then_some(wanted)
}

fn in_project(command: Command, editor: &mut Editor) -> Option<Action> {
    let live = &editor.live;
    let refitted = editor.seating().refitted(&live.setup, live.spec.as_ref());
    let mut setup = refitted.unwrap_or_else(|| live.setup.clone());
    let tree = editor.outermost().map(|(tree, _)| tree.to_owned()).unwrap_or_default();
    let this_tree = PlayerSpec::Tree(tree_name(&tree));
    let control = match command {
        Command::States => return Some(Action::Front(Panel::States)),
        Command::Outline => return Some(Action::Front(Panel::Outline)),
        Command::Fit => {
            editor.summons = Some((Panel::Tree, Some(Reveal::Start)));
            return Some(Action::Camera(None));
        }
        Command::WholeTree => {
            editor.summons = Some((Panel::Tree, Some(Reveal::WholeTree)));
            return None;
        }
        Command::ZoomIn | Command::ZoomOut => {
            editor.summons = Some((
                Panel::Tree,
                Some(Reveal::Zoom(if command == Command::ZoomIn { 1.25 } else { 0.8 })),
            ));
            return None;
        }
        Command::Orientation => {
            editor.view.top_down ^= true;
            editor.view.trees.values_mut().for_each(|view| view.camera = None);
            return None;
        }
        Command::Play => {
            if live.frame().is_some_and(|frame| frame.ending.is_some() && frame.past.is_none()) {
                setup.seed = setup.seed.wrapping_add(1);
                editor.live.control(Control::Deal(setup));
            } else if let Some(sandbox) = sandbox_to_play(editor) {
                editor.live.control(Control::Deal(sandbox));
            }
            Control::Playing(!editor.live.playing)
        }
        Command::World => {
            let worlds = editor.seating().choices().into_iter();
            let choices =
                worlds.map(|(name, title)| Choice::new(title, "", Action::ChangeWorld(name)));
            return Some(Dialog::pick("Change the world", choices.collect()));
        }
        Command::Attach => {
            let address = live.attachment.as_ref().filter(|attachment| !attachment.is_recording);
            let address = address.map_or("127.0.0.1:7420", |attachment| &attachment.address);
            return Some(Dialog::ask("The address that the game listens on", address, |address| {
                let address = address
                    .rsplit_once(':')
                    .filter(|(_, port)| port.parse::<u16>().is_ok())
                    .map(|_| address.to_owned())
                    .ok_or("write a host and a port, such as 127.0.0.1:7420")?;
                Ok(Dialog::ask("Its token", "", move |token| {
                    let token = Some(token.to_owned())
                        .filter(|token| !token.is_empty())
                        .ok_or("the game chose this when it began to listen")?;
                    Ok(Action::Control(Control::Debug(Request::Attach {
                        address: address.clone(),
                        token,
                    })))
                }))
            }));
        }
        Command::Detach => Control::Deal(editor.seating().first(editor.tree())),
        Command::Step => Control::Step,
        Command::Faster => Control::Speed(SPEEDS.into_iter().find(|&speed| speed > live.speed)?),
        Command::Slower => Control::Speed(SPEEDS.into_iter().rfind(|&speed| speed < live.speed)?),
        _ => {
            let seating = editor.seating();
            if matches!(command, Command::SeatTree | Command::PlayAgainstTree)
                && let Some(world) = seating.named_by(&tree)
            {
                seating.change_world(&mut setup, world);
            }
            let spec = seating.spec(&setup.world);
            match command {
                Command::NewDeal => setup.seed = setup.seed.wrapping_add(1),
                Command::Rematch => {
                    if spec.seats.are_alike() && !spec.is_real_time() {
                        setup = setup.swapped();
                    }
                    setup.seed = setup.seed.wrapping_add(1);
                    editor.live.control(Control::Deal(setup));
                    return Some(Action::Control(Control::Playing(true)));
                }
                Command::SeatTree => {
                    let seats = || 0..setup.seats();
                    let runs_a_tree = |&seat: &usize| {
                        matches!(setup.player(seat), PlayerSpec::Tree(_) | PlayerSpec::Npc(_))
                    };
                    let is_free = |&seat: &usize| *setup.player(seat) != PlayerSpec::Human;
                    let seat =
                        spec.seats.named_by(&tree_name(&tree)).filter(|&seat| seat < setup.seats());
                    let seat = seat
                        .or(seats().find(runs_a_tree))
                        .or(seats().find(is_free))
                        .unwrap_or(setup.seats() - 1);
                    seating.sit(&mut setup, seat, this_tree);
                    let watch = match spec.is_real_time() {
                        true => Control::Debug(Request::FollowSeat(seat)),
                        false => Control::Watch(seat),
                    };
                    return Some(Action::All(
                        [Control::Deal(setup), watch].map(Action::Control).into(),
                    ));
                }
                Command::PlayAgainstTree => seating.face(&mut setup, this_tree, true),
                _ => {}
            }
            Control::Deal(setup)
        }
    };
    Some(Action::Control(control))
}
