//! See a bad move, ask why, rewind, edit, play on, and keep it as a test.

use egui::{Key, Modifiers, PointerButton};

use crate::window::*;

const STARTER: &str = "trees/starter.ron";

/// The starter against `greedy`, some turns in, in the Test workspace.
fn after_turns(turns: usize) -> Window {
    let mut window = Window::on(STARTER);
    window.chord(CTRL, Key::Num3);
    for turn in 0..turns + 2 {
        window.keys(&[Key::F12]).wait_for(&if turn == 0 {
            "Greedy to move".to_owned()
        } else {
            format!("Turn {turn}:")
        });
    }
    window
}

#[test]
fn scrubbing_and_stepping_move_the_table_the_tree_and_the_blackboard_together() {
    let mut window = after_turns(4);
    window.click("Blackboard panel").wait_for("move is now “");
    let start = window.rect("Timeline").left_center() + egui::vec2(9.0, 0.0);
    window
        .drag_with(PointerButton::Primary, start + egui::vec2(90.0, 0.0), start)
        .wait_for("Mulligan: Starter to move");
    assert!(window.shows("move is now nil") && !window.shows("node, succeeded"));
    window.keys(&[Key::F10; 3]).wait_for("“is_mulligan” starts");
    assert!(window.shows("Opening node, running") && window.shows("Mulligan: Starter to move"));
    window
        .keys(&[Key::F10])
        .wait_for("is_mulligan node, succeeded")
        .chord(Modifiers::SHIFT, Key::F10)
        .wait_for("is_mulligan node, running");
    window
        .click("Go to the latest moment")
        .wait_for("Turn 5:")
        .chord(Modifiers::SHIFT, Key::F12)
        .wait_for("Turn 4:");
}

#[test]
fn the_whole_loop() {
    let mut window = after_turns(5);
    window.click("Starter buys").wait_for("The path that chose it".to_uppercase().as_str());
    window
        .wait_for("“Finish it” failed, because “has_lethal” was false")
        .click("finish_rival node")
        .wait_for("reach() gave");
    window.click("Keep as a test: this move must not be played").wait_for("1 of 23 tests failed");

    window.click("Invest node").keys(&[Key::D]).wait_for("This tree has changed since");
    window
        .chord(Modifiers::SHIFT, Key::F5)
        .wait_for("First difference")
        .wait_for("Before, Starter buys");
    assert!(window.shows("Play or pause") && window.click("Compare").shows("The old line"));
    assert!(
        window
            .painted()
            .iter()
            .filter(|text| text.words.starts_with("Starter "))
            .all(|text| !text.is_elided)
    );
    window.click("Keep as a test: this move must be played").wait_for("of 24 tests failed");
    let kept: Vec<_> = std::fs::read_dir(window.path("data/scenarios"))
        .unwrap()
        .map(|file| file.unwrap().path())
        .filter(|path| path.is_file())
        .collect();
    assert_eq!(kept.len(), 2);

    window
        .chord(CTRL, Key::S)
        .command("switch to the old")
        .wait("the lines to change places", |window| !window.shows("Before, Starter buys"));
    let report =
        String::from_utf8(crate::cli::tickwright(window.folder.path(), "test starter_turn").stdout)
            .unwrap();
    assert!(report.contains("2 passed, 0 failed"), "{report}");
}

#[test]
fn a_failing_test_opens_in_the_debugger_and_a_rename_does_not_break_one() {
    let mut window = after_turns(0);
    window
        .click("has_lethal node")
        .chord(Modifiers::SHIFT, Key::F2)
        .answer("can_win")
        .command("rename key")
        .answer("greed")
        .answer("appetite");
    window.chord(CTRL, Key::S);
    assert!(crate::cli::tickwright(window.folder.path(), "test").status.success());
    window
        .click("Pick a fight node")
        .keys(&[Key::D])
        .wait_for("1 of 22 tests failed")
        .click("fights/takes_a_free_one");
    window
        .wait_for("In turn 9, Starter attacks Greedy with Steel Mill")
        .wait_for("Leave this test");
}

/// Groot2 #21: breakpoints did not outlive a new tree.
#[test]
fn a_breakpoint_outlives_a_reload_asks_its_condition_and_lets_a_result_be_forced() {
    let mut window = after_turns(0);
    window
        .click("has_lethal node")
        .keys(&[Key::F9])
        .click("Breakpoints panel")
        .click("Condition of the breakpoint")
        .write("world:turn() >= 3");
    window.click("end_turn node").keys(&[Key::F2]).write("Pass").wait_for("Reloaded");
    window.click("Speed").click("16×").keys(&[Key::F5]).wait_for("Breakpoint: “has_lethal” starts");
    assert!(window.shows("Turn 3:") || window.shows("Turn 2:"));
    window
        .keys(&[Key::F9])
        .command("force to succeed")
        .wait_for("Stop forcing it")
        .keys(&[Key::F6])
        .wait_for("“has_lethal” is forced to succeed")
        .wait_for("finish_rival node, failed");
    window.click("Stop forcing it").wait_for("no longer forced");
}

#[test]
fn a_key_can_pause_the_match_and_be_changed_in_it() {
    let mut window = after_turns(0);
    window
        .click("Blackboard panel")
        .click("greed is now 0")
        .answer("\"x\"")
        .wait_for("is no number")
        .chord(CTRL, Key::A)
        .answer("4")
        .wait_for("greed is now 4");
    window
        .click("Settings of move")
        .click("Pause when it changes")
        .keys(&[Key::Escape, Key::F5])
        .wait_for("sets move to “b");
    assert!(window.shows("All saved"));
}

#[test]
fn a_replay_still_shows_what_happened_after_its_tree_has_gone() {
    let mut window = after_turns(2);
    window.command("save the replay").answer("game.replay").wait_for("Wrote");
    std::fs::remove_file(window.path(STARTER)).unwrap();
    window.wait("the tree to go", |window| !window.shows("Invest node"));
    window
        .command("open a replay")
        .click("game.replay")
        .keys(&[Key::Enter])
        .wait_for("This is the tree as it was then");
    window
        .keys(&[Key::F11])
        .wait_for("mulligan node, succeeded")
        .click("Invest node")
        .wait_for("“Opening” comes first");
    assert!(window.keys(&[Key::Delete]).shows("go back to today's"));
}
