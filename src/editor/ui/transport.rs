//! The transport bar: play, pause and speed, the world, and who sits in each seat.

use crate::editor::icons;
use crate::editor::model::maps;
use egui::{Button, Ui, vec2};
use tickwright_arena::{MatchSetup, PlayerSpec, Search, WORLDS, WorldInfo, yard};

use super::Cx;
use super::widgets::{combo, named, primary};
use crate::editor::action::{Action, Command, Dialog};
use crate::editor::commands::SPEEDS;
use crate::editor::live::Control;
use crate::editor::seating;
use crate::words::{capitalised, clipped, scenario_name, titled};

pub fn ui(ui: &mut Ui, cx: &mut Cx<'_>) {
    let live = &cx.editor.live;
    let play = if live.playing {
        format!("{} Pause", icons::PAUSE)
    } else {
        format!("{} Play", icons::PLAY)
    };
    cx.command_button(ui, primary(&play, cx.theme).min_size(vec2(84.0, 24.0)), Command::Play);
    cx.command_button(ui, Button::new(format!("{} Step", icons::SKIP_FORWARD)), Command::Step);
    if let Some(attachment) = &live.attachment {
        ui.separator();
        let (colour, state) = if attachment.trouble.is_some() {
            (cx.theme.amber(), "Not connected to")
        } else {
            (cx.theme.green(), "Attached to")
        };
        ui.colored_label(
            colour,
            format!("{} {state} {}", icons::PLUGS_CONNECTED, attachment.address),
        );
        return cx.command_button(ui, Button::new("Detach"), Command::Detach);
    }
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

    let now = WorldInfo::of(&live.setup.world).map_or("", |world| world.name);
    let (mut world, worlds) = (
        now,
        WORLDS.iter().filter_map(|name| Some((*name, WorldInfo::of(name)?.title.to_owned()))),
    );
    combo(ui, "World", "The game that is played", &mut world, worlds, 110.0);
    if world != now {
        cx.push(Action::ChangeWorld(world));
    }
    let mut setup = live.setup.clone();
    if setup.is_real_time() {
        cast(ui, cx, &mut setup)
    } else {
        (0..2).for_each(|place| seat(ui, cx, &mut setup, place))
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
    if setup != live.setup {
        cx.push(Action::Control(Control::Deal(setup)));
    }
}

/// The yard has a map, the tree that its guards run, and an intruder.
fn cast(ui: &mut Ui, cx: &Cx<'_>, setup: &mut MatchSetup) {
    let (files, now) =
        (&cx.editor.workspace.files, setup.map.clone().unwrap_or(yard::DEFAULT_MAP.to_owned()));
    let mut map = now.clone();
    combo(
        ui,
        "Map",
        "A file under data/maps/",
        &mut map,
        maps::names(files).into_iter().map(|name| (name.clone(), capitalised(&name))),
        90.0,
    );
    if map != now {
        (setup.map, setup.watched) = (Some(map), None);
    }
    let about = [
        ("Tree", "The tree to watch. If the map gives it to nobody, the guards run it."),
        ("Intruder", "Steer it yourself, or give it a tree"),
    ];
    for (seat, (name, tip)) in about.into_iter().enumerate() {
        let trees = cx
            .editor
            .players(yard::NAME)
            .into_iter()
            .filter(|player| matches!(player, PlayerSpec::Tree(_)));
        let players = (seat == 1).then_some(PlayerSpec::Human).into_iter().chain(trees);
        ui.add_space(4.0);
        ui.weak(name);
        combo(
            ui,
            &format!("{name} of the yard"),
            tip,
            &mut setup.players[seat],
            players.map(|player| (player.clone(), player_label(&player))),
            120.0,
        );
    }
}

fn seat(ui: &mut Ui, cx: &mut Cx<'_>, setup: &mut MatchSetup, seat: usize) {
    let (which, mut players) = (["First", "Second"][seat], cx.editor.players(&setup.world));
    players.insert(0, PlayerSpec::Human);
    if !players.contains(&setup.players[seat]) {
        players.push(setup.players[seat].clone());
    }
    ui.add_space(4.0);
    ui.weak(which);
    let mut choices: Vec<_> =
        players.iter().map(|player| (Some(player.clone()), player_label(player))).collect();
    let built_in = players
        .iter()
        .take_while(|player| !matches!(player, PlayerSpec::Tree(_) | PlayerSpec::Npc(_)))
        .count();
    choices.insert(built_in, (None, format!("{} Another search…", icons::ROBOT)));
    let mut chosen = Some(setup.players[seat].clone());
    combo(
        ui,
        &format!("{which} seat"),
        "Who sits in this seat. Changing it deals again.",
        &mut chosen,
        choices,
        120.0,
    );
    match chosen {
        Some(player) => seating::sit(setup, seat, player),
        None => {
            let setup = setup.clone();
            cx.push(Dialog::ask("Which search?", "mcts:1000,seconds=1", move |name| {
                let mut setup = setup.clone();
                setup.players[seat] = PlayerSpec::Search(name.parse::<Search>()?);
                Ok(Action::Control(Control::Deal(setup)))
            }));
        }
    }
    if setup.world == WORLDS[0] {
        let decks =
            cx.editor.live.checked.decks.iter().map(|deck| (Some(deck.clone()), titled(deck)));
        let own =
            matches!(setup.players[seat], PlayerSpec::Npc(_)).then(|| (None, "Its own".to_owned()));
        let decks = own.into_iter().chain(decks);
        combo(
            ui,
            &format!("{which} deck"),
            "This seat's deck",
            &mut setup.decks[seat],
            decks,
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
