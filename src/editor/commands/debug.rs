//! The Debug menu.

use tickwright_arena::scenario::Expect;
use tickwright_runtime::Recording;

use crate::editor::action::{Action, Command, Dialog, Purpose, Wants};
use crate::editor::live::Control;
use crate::editor::model::{NodeRef, Outline};
use crate::editor::prefs::docks::Panel;
use crate::editor::state::{Editor, Reveal};
use crate::editor::worker::{Intervention, Request, Seek, Stride};

pub(super) fn run(command: Command, editor: &mut Editor) -> Option<Action> {
    let ask = |request| Some(Action::Control(Control::Debug(request)));
    let seek = |seek| ask(Request::Seek(seek));
    let tree = editor.tree().unwrap_or_default();
    let selected: Vec<_> =
        editor.selection.iter().map(|id| (tree.to_owned(), id.clone())).collect();
    let force = |succeeds| {
        let each = selected.iter().filter_map(|node| {
            ask(Request::Intervene(Intervention::Force(node.clone(), succeeds)))
        });
        Some(Action::All(each.collect()))
    };
    match command {
        Command::NextNode => seek(Seek::Forward(Stride::Node)),
        Command::NextMove => seek(Seek::Forward(Stride::Move)),
        Command::NextTurn => seek(Seek::Forward(Stride::Turn)),
        Command::BackNode => seek(Seek::Back(Stride::Node)),
        Command::BackTick => seek(Seek::Back(Stride::Tick)),
        Command::BackMove => seek(Seek::Back(Stride::Move)),
        Command::BackTurn => seek(Seek::Back(Stride::Turn)),
        Command::Present => seek(Seek::To(usize::MAX)),
        Command::TakeBack => ask(Request::Rewind(None)),
        Command::PlayOn => Some(Action::Control(Control::PlayOn)),
        Command::SwitchLines => ask(Request::SwitchLines),
        Command::Searches => Some(Action::Front(Panel::Search)),
        Command::Analyse => {
            editor.panel_to_show = Some((Panel::Search, Some(Reveal::Selection)));
            None
        }
        Command::Why => Some(Action::Front(Panel::Why)),
        Command::Breakpoint => toggle_breakpoints(editor, selected),
        Command::Peek => {
            editor.overlays.secrets ^= true;
            None
        }
        Command::Breakpoints => Some(Action::Front(Panel::Breakpoints)),
        Command::ForceSuccess => force(Some(true)),
        Command::ForceFailure => force(Some(false)),
        Command::Unforce => force(None),
        Command::SendEvent => Some(super::intervene::event_picker(editor)),
        Command::Profile => {
            editor.overlays.profile ^= true;
            None
        }
        Command::KeepMove => ask(Request::Capture(Expect::SameMove)),
        Command::BanMove => ask(Request::Capture(Expect::OtherMove)),
        Command::KeepNode => ask(Request::Capture(Expect::Runs(unique_name(
            &editor.outline(),
            editor.selection.last()?,
        )?))),
        Command::SaveReplay => Some(save_replay_dialog(editor)),
        Command::OpenReplay => Some(open_replay_dialog(editor)),
        _ => None,
    }
}

/// Toggles the breakpoint of the last selected node, and makes the others match it.
fn toggle_breakpoints(editor: &Editor, selected: Vec<NodeRef>) -> Option<Action> {
    let mut breakpoints = editor.view.breakpoints.clone();
    let had_one = breakpoints.on(selected.last()?).is_some();
    for node in selected {
        if breakpoints.on(&node).is_some() == had_one {
            breakpoints = breakpoints.toggled(node);
        }
    }
    Some(Action::Breakpoints(breakpoints))
}

fn save_replay_dialog(editor: &Editor) -> Action {
    let live = &editor.live;
    let name = match live.attachment {
        Some(_) => format!("{}.{}", live.name(0), Recording::EXTENSION),
        None => format!("{}-{}-{}.replay", live.name(0), live.name(1), live.setup.seed),
    };
    let name = name.to_lowercase().replace([' ', ':', '/', '\\'], "");
    let save = |file| Action::Control(Control::Debug(Request::SaveReplay(file)));
    let purpose = Purpose::new("Save the replay", "Save", Wants::Name, save);
    Dialog::folder(purpose, Some(editor.workspace.folder.clone()), &name)
}

fn open_replay_dialog(editor: &Editor) -> Action {
    let wants = Wants::File(&[crate::disk::replays::EXTENSION, Recording::EXTENSION]);
    let open = |file| Action::Debug(Request::OpenReplay(file));
    let purpose = Purpose::new("Open a replay or a recording", "Open", wants, open);
    Dialog::folder(purpose, Some(editor.workspace.folder.clone()), "")
}

/// Gives what a scenario can call a node, which is the most readable name that no other in its tree answers to.
fn unique_name(outline: &Outline, id: &str) -> Option<String> {
    const FIELDS: [&str; 4] = ["name", "leaf", "tree", "id"];
    let is_unique = |name: &&str| {
        outline
            .rows
            .iter()
            .filter(|row| FIELDS.iter().any(|field| row.node.text(field) == Some(name)))
            .count()
            == 1
    };
    FIELDS
        .iter()
        .filter_map(|field| outline.row(id)?.node.text(field))
        .find(is_unique)
        .map(str::to_owned)
}
