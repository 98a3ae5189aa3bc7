//! The classic boards, searches in seats, and the Search panel.

use egui::Key;

use crate::window::*;

const STARTER: &str = "trees/starter.ron";

#[test]
fn a_person_can_play_each_worlds_tree_on_its_board() {
    let mut window = Window::on(STARTER);
    for (world, spot, story) in [
        ("Oware", "Near house 2", "Player sows 4 from house 2."),
        ("Tic-tac-toe", "Cell 4", "Player marks the centre."),
        ("Nim", "Take 2", "Player takes 2, and leaves 8."),
        ("Pig", "The die", "Player rolls a"),
    ] {
        window
            .command("Change the world")
            .answer(world)
            .command("Play against this tree")
            .wait_for("Your move");
        window.click(spot).wait_for(story);
        assert!(window.command("Rules of the game").shows(&format!("How to play {world}")));
        window.keys(&[Key::Escape]);
    }
    window.command("Change the world").answer("Fantasy").wait_for("Mulligan:");
}

#[test]
fn the_search_panel_shows_a_seats_search_and_one_that_is_asked_for() {
    let mut window = Window::on(STARTER);
    window.command("Change the world").answer("Nim").wait_for("Nim to move");
    window
        .click("First seat")
        .click("Another search")
        .answer("minimax:4")
        .wait_for("minimax:4 to move");
    window.keys(&[Key::F6]).click("Search panel").wait_for("take 1: +6");
    assert!(
        window.shows("4 moves deep")
            && window.shows("CUT-OFFS")
            && window.shows("The position: +6")
    );
    window.command("Analyse this position").wait_for("For Greedy's next move");
    assert!(window.shows("take 1: loss"));
}

#[test]
fn an_endless_search_can_be_stopped_and_edits_are_still_checked() {
    let mut window = Window::on(STARTER);
    window
        .click("First seat")
        .click("Another search")
        .answer("vegas:1000000000")
        .wait_for("vegas:1000000000 to move");
    window.keys(&[Key::F5]).wait_for("Searching: vegas");
    std::fs::write(window.path("scripts/new.lua"), "condition('brand_new', print)").unwrap();
    window.wait_for("brand_new").wait_for("Searching: vegas").click("Stop");
    window.wait("the search to stop", |window| {
        !window.shows("Searching") && window.shows("Move 0 of 0")
    });
}
