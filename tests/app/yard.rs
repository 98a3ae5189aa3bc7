//! The yard and the state diagram, in the window.

use egui::{Key, PointerButton};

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
        .drag("State dead", "State state 6", [0.5; 2])
        .wait_for("To state 6 if false");
    window
        .click("State state 6")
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
    assert!(folder.run("simulate yard/guard yard/intruder", 2).1.contains("two like seats"));
    assert!(
        folder
            .run("play yard/guard yard/intruder --map vilage", 2)
            .1
            .contains("did you mean `village`")
    );
}
