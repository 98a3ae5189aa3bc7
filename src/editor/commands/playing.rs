//! The Match menu.

use tickwright_arena::{MatchSetup, PlayerSpec};
use tickwright_runtime::tree_name;

use crate::editor::action::{Action, Choice, Command, Dialog};
use crate::editor::live::Control;
use crate::editor::state::Editor;
use crate::editor::worker::Request;

pub const SPEEDS: [f32; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 16.0];

pub(super) fn run(command: Command, editor: &mut Editor) -> Option<Action> {
    let live = &editor.live;
    let control = match command {
        Command::Play => {
            deal_before_playing(editor);
            Control::Playing(!editor.live.playing)
        }
        Command::World => {
            let worlds = editor.seating().choices().into_iter();
            let choices =
                worlds.map(|(name, title)| Choice::new(title, "", Action::ChangeWorld(name)));
            return Some(Dialog::pick("Change the world", choices.collect()));
        }
        Command::Attach => return Some(attach_prompt(editor)),
        Command::Detach => Control::Deal(editor.seating().first(editor.tree())),
        Command::Step => Control::Step,
        Command::Faster => Control::Speed(SPEEDS.into_iter().find(|&speed| speed > live.speed)?),
        Command::Slower => Control::Speed(SPEEDS.into_iter().rfind(|&speed| speed < live.speed)?),
        Command::NewDeal => Control::Deal(with_next_seed(current_setup(editor))),
        Command::Rematch => {
            deal_rematch(editor);
            Control::Playing(true)
        }
        Command::SeatTree => return Some(seat_tree(editor)),
        Command::PlayAgainstTree => {
            let (mut setup, tree) = setup_for_shown_tree(editor);
            editor.seating().face(&mut setup, PlayerSpec::Tree(tree), true);
            Control::Deal(setup)
        }
        _ => Control::Deal(current_setup(editor)),
    };
    Some(Action::Control(control))
}

/// Gives the setup of the match on the table, changed where the project no longer allows it.
fn current_setup(editor: &Editor) -> MatchSetup {
    let live = &editor.live;
    let refitted = editor.seating().refitted(&live.setup, live.spec.as_ref());
    refitted.unwrap_or_else(|| live.setup.clone())
}

fn with_next_seed(mut setup: MatchSetup) -> MatchSetup {
    setup.seed = setup.seed.wrapping_add(1);
    setup
}

/// Deals a new game if the one on the table is over, or is not the one that Play means.
fn deal_before_playing(editor: &mut Editor) {
    if editor.live.frame().is_some_and(|frame| frame.ending.is_some() && frame.past.is_none()) {
        let setup = with_next_seed(current_setup(editor));
        editor.live.control(Control::Deal(setup));
    } else if let Some(sandbox) = sandbox_to_play(editor) {
        editor.live.control(Control::Deal(sandbox));
    }
}

/// Gives the sandbox that Play should start: that of the tree being edited, if its world is not here and no match is
/// under way.
fn sandbox_to_play(editor: &Editor) -> Option<MatchSetup> {
    let live = &editor.live;
    let is_idle = live.attachment.is_none()
        && !live.playing
        && live.frame().is_none_or(|frame| frame.steps == 0 && frame.past.is_none());
    let wanted = editor.seating().first(editor.tree());
    (is_idle && wanted.is_sandbox && wanted.world != live.setup.world).then_some(wanted)
}

/// Deals the next game, with the seats swapped in a world where they are alike.
fn deal_rematch(editor: &mut Editor) {
    let mut setup = current_setup(editor);
    let spec = editor.seating().spec(&setup.world);
    if spec.seats.are_alike() && !spec.is_real_time() {
        setup = setup.swapped();
    }
    editor.live.control(Control::Deal(with_next_seed(setup)));
}

/// Gives the current setup, moved to the world of the tree on the canvas, and that tree's name.
fn setup_for_shown_tree(editor: &Editor) -> (MatchSetup, String) {
    let mut setup = current_setup(editor);
    let path = editor.outermost().map_or("", |(path, _)| path);
    if let Some(world) = editor.seating().named_by(path) {
        editor.seating().change_world(&mut setup, world);
    }
    (setup, tree_name(path))
}

/// Seats the tree on the canvas, and watches it. It takes the role that it is named after, or else the seat of another
/// tree, or else one that no person has.
fn seat_tree(editor: &Editor) -> Action {
    let (mut setup, tree) = setup_for_shown_tree(editor);
    let seating = editor.seating();
    let spec = seating.spec(&setup.world);
    let seats = || 0..setup.seats();
    let runs_a_tree =
        |&seat: &usize| matches!(setup.player(seat), PlayerSpec::Tree(_) | PlayerSpec::Npc(_));
    let is_free = |&seat: &usize| *setup.player(seat) != PlayerSpec::Human;
    let seat = spec.seats.named_by(&tree).filter(|&seat| seat < setup.seats());
    let seat =
        seat.or(seats().find(runs_a_tree)).or(seats().find(is_free)).unwrap_or(setup.seats() - 1);
    seating.sit(&mut setup, seat, PlayerSpec::Tree(tree));
    let watch = match spec.is_real_time() {
        true => Control::Debug(Request::FollowSeat(seat)),
        false => Control::Watch(seat),
    };
    Action::All(vec![Action::Control(Control::Deal(setup)), Action::Control(watch)])
}

fn attach_prompt(editor: &Editor) -> Action {
    let attached = editor.live.attachment.as_ref().filter(|attachment| !attachment.is_recording);
    let address = attached.map_or("127.0.0.1:7420", |attachment| &attachment.address);
    Dialog::ask("The address that the game listens on", address, |address| {
        let has_port =
            address.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
        if !has_port {
            return Err("write a host and a port, such as 127.0.0.1:7420".to_owned());
        }
        Ok(token_prompt(address.to_owned()))
    })
}

fn token_prompt(address: String) -> Action {
    Dialog::ask("Its token", "", move |token| {
        if token.is_empty() {
            return Err("the game chose this when it began to listen".to_owned());
        }
        let attach = Request::Attach { address: address.clone(), token: token.to_owned() };
        Ok(Action::Control(Control::Debug(attach)))
    })
}
