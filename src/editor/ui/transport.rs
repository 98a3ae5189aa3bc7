//! The transport bar: play, pause and speed, the world, and who sits in each seat.

use egui::{Button, Ui, vec2};
use tickwright_arena::{MatchSetup, PlayerSpec, Search};
use tickwright_world::WorldSpec;

use super::Cx;
use super::setup::{options, seat_name, seed_field};
use super::widgets::{combo, named, primary};
use crate::editor::action::{Action, Command, Dialog};
use crate::editor::commands::SPEEDS;
use crate::editor::live::Control;
use crate::editor::look::icons;
use crate::text::words::{clipped, scenario_name, titled};

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>) {
    let live = &cx.editor.live;
    let play = if live.playing {
        format!("{} Pause", icons::PAUSE)
    } else {
        format!("{} Play", icons::PLAY)
    };
    cx.command_button(ui, primary(&play, cx.theme).min_size(vec2(84.0, 24.0)), Command::Play);
    cx.command_button(ui, Button::new(format!("{} Step", icons::SKIP_FORWARD)), Command::Step);
    if live.attachment.is_some() {
        return attachment(ui, cx);
    }
    cx.command_button(
        ui,
        Button::new(format!("{} Restart", icons::ARROW_COUNTER_CLOCKWISE)),
        Command::Restart,
    );
    speed(ui, cx);
    ui.separator();

    world(ui, cx);
    let mut setup = live.setup.clone();
    let of_sandbox = live.spec.as_ref().filter(|_| setup.is_sandbox);
    if let Some(spec) = of_sandbox.or(live.worlds.spec(&setup.world).ok()) {
        options(ui, cx, spec, &mut setup, "");
        for place in 0..setup.seats() {
            seat(ui, cx, spec, &mut setup, place);
        }
    }
    ui.separator();

    ui.weak("Seed");
    seed_field("Seed", "The same seed gives the same deal").on_leaving().show(ui, &mut setup.seed);
    cx.icon_button(ui, icons::SHUFFLE, Command::NewDeal);
    starting_point(ui, live.setup.scenario.as_deref(), &mut setup);
    if setup != live.setup {
        cx.push(Action::Control(Control::Deal(setup)));
    }
}

/// Names the running game or the recording that the editor is attached to, with a button that leaves it.
fn attachment(ui: &mut Ui, cx: &mut Cx<'_>) {
    let Some(attachment) = &cx.editor.live.attachment else { return };
    ui.separator();
    if attachment.is_recording {
        ui.label(format!("{} {}", icons::FILM_STRIP, clipped(&attachment.address, 60)));
        return cx.command_button(ui, Button::new("Close"), Command::Detach);
    }
    let (colour, state) = if attachment.trouble.is_some() {
        (cx.theme.amber(), "Not connected to")
    } else {
        (cx.theme.green(), "Attached to")
    };
    ui.colored_label(colour, format!("{} {state} {}", icons::PLUGS_CONNECTED, attachment.address));
    cx.command_button(ui, Button::new("Detach"), Command::Detach);
}

fn speed(ui: &mut Ui, cx: &mut Cx<'_>) {
    let live = &cx.editor.live;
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
}

fn world(ui: &mut Ui, cx: &mut Cx<'_>) {
    let live = &cx.editor.live;
    let mut world = live.setup.world.clone();
    let mut worlds = cx.editor.seating().choices();
    // A replay may be of a world that this program lacks.
    let absent =
        live.spec.as_ref().filter(|spec| worlds.iter().all(|(name, _)| *name != spec.name));
    worlds.extend(absent.map(|spec| (spec.name.clone(), spec.title.clone())));
    combo(ui, "World", "The game that is played", &mut world, worlds, 110.0);
    if world != live.setup.world {
        cx.push(Action::ChangeWorld(world));
    }
}

/// Names the test or the opening that the match starts from, if there is one. A click leaves it.
fn starting_point(ui: &mut Ui, scenario: Option<&str>, setup: &mut MatchSetup) {
    if let Some(path) = scenario {
        let label = ui.selectable_label(
            true,
            format!("{} {} {}", icons::FLASK, clipped(scenario_name(path), 24), icons::X),
        );
        if named(
            label,
            "Leave this test",
            "The match starts from this test. Click to deal a whole game.",
        )
        .clicked()
        {
            setup.scenario = None;
        }
    } else if !setup.moves.is_empty() {
        let label =
            ui.selectable_label(true, format!("After {} {}", clipped(&setup.moves, 24), icons::X));
        if named(
            label,
            "Leave this opening",
            "The match starts after these moves. Click to play a whole game.",
        )
        .clicked()
        {
            setup.moves.clear();
        }
    }
}

fn seat(ui: &mut Ui, cx: &mut Cx<'_>, spec: &WorldSpec, setup: &mut MatchSetup, seat: usize) {
    let which = seat_name(spec, seat);
    let mut players = cx.editor.players(&setup.world);
    if !spec.is_real_time() || spec.steerable.contains(&seat) {
        players.insert(0, PlayerSpec::Human);
    }
    if !players.contains(setup.player(seat)) {
        players.push(setup.player(seat).clone());
    }
    let mut choices: Vec<_> =
        players.iter().map(|player| (Some(player.clone()), player_label(player))).collect();
    if !spec.is_real_time() {
        let built_in = players
            .iter()
            .take_while(|player| !matches!(player, PlayerSpec::Tree(_) | PlayerSpec::Npc(_)));
        choices.insert(built_in.count(), (None, format!("{} Another search…", icons::ROBOT)));
    }
    // A label and its lists go to the next row together.
    let decks = cx.editor.live.checked.decks_in(&spec.name);
    if ui.available_size_before_wrap().x < if decks.is_empty() { 200.0 } else { 290.0 } {
        ui.end_row();
    }
    ui.allocate_space(vec2(0.0, ui.spacing().interact_size.y));
    // A label that may wrap is laid out as running text, and would sit above the row.
    ui.add(egui::Label::new(egui::RichText::new(&which).weak()).extend());
    let mut chosen = Some(setup.player(seat).clone());
    combo(
        ui,
        &format!("{which} seat"),
        "Who sits in this seat. Changing it deals again.",
        &mut chosen,
        choices,
        120.0,
    );
    match chosen {
        Some(player) => cx.editor.seating().sit(setup, seat, player),
        None => {
            let setup = setup.clone();
            cx.push(Dialog::ask("Which search?", "mcts:1000,seconds=1", move |name| {
                let mut setup = setup.clone();
                *setup.player_mut(seat) = PlayerSpec::Search(name.parse::<Search>()?);
                Ok(Action::Control(Control::Deal(setup)))
            }));
        }
    }
    if spec.decks.is_some() {
        let own =
            matches!(setup.player(seat), PlayerSpec::Npc(_)).then(|| (None, "Its own".to_owned()));
        let choices =
            own.into_iter().chain(decks.iter().map(|deck| (Some(deck.clone()), titled(deck))));
        combo(
            ui,
            &format!("{which} deck"),
            "This seat's deck",
            setup.deck_mut(seat),
            choices,
            76.0,
        );
    }
}

pub fn player_label(player: &PlayerSpec) -> String {
    match player {
        PlayerSpec::Human => format!("{} You", icons::USER),
        PlayerSpec::Tree(tree) => format!("{} {tree}", icons::TREE_STRUCTURE),
        PlayerSpec::Npc(name) => format!("{} {name}", icons::SMILEY),
        built_in => format!("{} {built_in}", icons::ROBOT),
    }
}
