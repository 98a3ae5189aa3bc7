//! The yard and the state diagram, in the window.

use egui::{Key, PointerButton};
use serde_json::json;

use crate::cli::Folder;
use crate::window::{CTRL, Window};

const GUARD: &str = "trees/yard/guard.ron";

fn in_the_yard() -> Window {
    let mut window = Window::on("trees/starter.ron");
    window.command("Change the world").answer("yard").wait_for("Guard 1, standing");
    window
}

#[test]
fn another_agent_is_watched_in_the_past_and_the_match_is_rewound_with_the_persons_orders() {
    let mut window = in_the_yard();
    window
        .keys(&[Key::F6; 3])
        .click("Yard")
        .wait_for("Intruder walks to")
        .wait_for("Intruder, walking")
        .keys(&[Key::F5]);
    window.command("Back a tick").click("Villager 1, ").wait_for("See to a need node, running");
    (0..40).for_each(|_| _ = window.chord(egui::Modifiers::SHIFT, Key::F6));
    window
        .keys(&[Key::F6])
        .command("Take this move back")
        .wait("the rewind", |window| !window.shows("Intruder walks to"));
    window.keys(&[Key::F5]).wait_for("Intruder walks to");
}

#[test]
fn a_stroke_of_paint_is_one_undo_step_and_reaches_the_match() {
    let (mut window, map) = (in_the_yard(), "data/maps/village.ron");
    let (before, yard) = (window.on_disk(map), window.click("Paint").rect("Yard"));
    window.drag_with(PointerButton::Primary, yard.center(), yard.center() + egui::vec2(90.0, 0.0));
    assert!(window.saved(map).matches('#').count() >= before.matches('#').count() + 4);
    assert_eq!(window.chord(CTRL, Key::Z).saved(map), before);
    window.click("Paint guard").click("Yard").click("Paint").wait_for("Guard 5, ");
}

#[test]
fn the_diagram_is_lit_and_edits_the_machine() {
    let mut window = in_the_yard();
    window.click("States panel").keys(&[Key::F6]).wait_for("State patrol, current");
    window
        .click(" State")
        .drag("State dead", "State state 7", [0.5; 2])
        .wait_for("To state 7 if false");
    window
        .click("State state 7")
        .keys(&[Key::F2])
        .chord(CTRL, Key::A)
        .write("ghost")
        .wait_for("To ghost if false");
    assert!(window.wait_for("No problems").saved(GUARD).contains(r#"to: "ghost", lua: "false""#));
}

#[test]
fn the_commands_run_the_yard_or_say_why_not() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.json("run yard/villager --ticks 3", 0)[2]["root"], "running");
    assert_eq!(
        folder.json("play yard/guard yard/intruder --record it.replay", 0)[0]["hash"],
        folder.json("replay it.replay", 0)[0]["hash"]
    );
    assert!(
        folder.run("play yard/guard greedy", 0).1.contains("`greedy` cannot play in real time")
    );
    assert!(folder.run("tells yard/guard", 2).1.contains("real time"));
    assert!(
        folder
            .run("play yard/guard yard/intruder --map vilage", 2)
            .1
            .contains("did you mean `village`")
    );
}

/// A guard that never leaves its spot.
const SLEEPER: &str = r#"Tree(format: 1, world: "yard", root: Wait(seconds: 999))"#;

#[test]
fn the_lab_keeps_each_player_in_its_role() {
    let folder = Folder::project();
    folder.write("trees/sleeper.ron", SLEEPER);
    let (report, _) = folder.run("simulate yard/guard yard/intruder --games 10", 0);
    assert!(
        report.contains("yard/guard as the guards") && report.contains("seconds as a rule"),
        "{report}"
    );
    assert_eq!(
        folder.json("simulate sleeper yard/intruder --games 4", 0)[0]["wins"],
        json!([0, 4])
    );
    folder.run("compare yard/guard sleeper --require better", 0);
    // An intruder that stays away is never caught, and the time runs out.
    let (report, _) = folder.run("compare sleeper yard/intruder --role intruder --games 4", 0);
    assert!(
        report.contains("sleeper as the intruder") && report.contains("takes 50.0% of its points"),
        "{report}"
    );
    let (table, _) = folder.run("tournament sleeper yard/guard --games 12", 0);
    assert!(table.contains("yard/guard"), "{table}");
    assert!(
        folder
            .run("compare sleeper yard/guard --role gaurds", 2)
            .1
            .contains("did you mean `guards`")
    );
}

#[test]
fn every_kind_of_path_gets_the_intruder_to_the_treasure() {
    let folder = Folder::project();
    folder.write("trees/sleeper.ron", SLEEPER);
    let hashes = ["grid", "waypoints", "mesh"].map(|paths| {
        let report = folder
            .json(&format!("simulate sleeper yard/intruder --games 2 --option paths={paths}"), 0)
            .remove(0);
        assert_eq!(report["wins"], json!([0, 2]), "{paths}");
        report["hash"].to_string()
    });
    assert_eq!(std::collections::BTreeSet::from(hashes).len(), 3);
}

#[test]
fn a_player_is_tuned_in_its_own_role() {
    let folder = Folder::project();
    folder.write("trees/sleeper.ron", SLEEPER);
    let check = |against: &str| {
        let tuned = folder
            .json(&format!("tune yard/guard {against} --trials 2 --games 2 --check 20"), 0)
            .remove(0);
        assert_eq!(tuned["numbers"].as_array().unwrap().len(), 3);
        tuned["check"]["win_rates"][0].as_f64().unwrap()
    };
    assert!(check("") > 0.5);
    // In the intruder's role it never goes for the loot, and guards that sleep catch nobody.
    folder.write(
        "data/maps/village.ron",
        &folder.read("data/maps/village.ron").replace("format: 1,", "format: 1, seconds: 2,"),
    );
    assert_eq!(check("--role intruder --against sleeper"), 0.5);
}

#[test]
fn a_tree_that_is_named_after_a_role_is_seated_and_watched_there() {
    let Folder(folder, _) = Folder::project();
    let harness =
        crate::window::harness(Some(folder.path().to_owned()), Some("trees/yard/intruder.ron"));
    let mut window = Window { harness, folder };
    window.wait_for("Guard 1, standing").keys(&[Key::F6]).wait_for("Rob the village node, running");
}

#[test]
fn an_event_is_sent_to_a_place_that_is_clicked_and_shows_in_the_log() {
    let mut window = in_the_yard();
    window
        .command("Send an event")
        .answer("heard at a place")
        .wait_for("Click the place for the event heard");
    window.click("Pick a place").wait_for("the event heard is sent").keys(&[Key::F6]);
    window.wait_for("event heard vec(15.5, 9)").wait_for("Have a look node, running");
    window
        .command("Send an event")
        .answer("lost")
        .write("north")
        .wait_for("place must be a vector");
}

#[test]
fn a_vector_is_picked_on_the_picture_for_an_argument_and_for_a_live_key() {
    let mut window = in_the_yard();
    window.click("move_to node").click("Source of place").click("Clear");
    // These two move the inspector's fields and the picture.
    window.wait_for("needs the argument place").wait_for("Your edits are not playing");
    window.click("Pick place on the picture").click("Cancel");
    assert!(!window.shows("Pick a place"));
    window.click("Pick place on the picture").click("Pick a place");
    assert!(window.saved(GUARD).contains(r#""place": vec(15.5, 9)"#));

    window.click("Blackboard panel").click("Pick what last_seen holds now").click("Pick a place");
    window.wait_for("last_seen is now vec(15.5, 9)");
}

#[test]
fn a_keys_choices_are_a_list_and_an_event_is_chosen_from_the_worlds() {
    let mut window = in_the_yard();
    window
        .command("Go to the canvas")
        .keys(&[Key::ArrowRight; 2])
        .click("Choose event")
        .click("hurt");
    assert!(window.saved(GUARD).contains(r#"to: "dead", event: "hurt""#));

    window.click("Blackboard panel").click("Settings of beat").click("Text").click("Choices");
    window.write("calm, angry").keys(&[Key::Escape]).click("Default of beat").click("angry");
    let saved = window.saved(GUARD);
    assert!(saved.contains(r#"choices: ["calm", "angry"], default: "angry""#), "{saved}");
}
