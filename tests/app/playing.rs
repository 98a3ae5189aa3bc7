//! The live match.

use egui::Key;

use crate::window::*;

const STARTER: &str = "trees/starter.ron";

impl Window {
    /// Steps the match by a move, and gives the log's last line.
    fn next_move(&mut self) -> String {
        let count = |window: &Self| {
            window
                .labels()
                .into_iter()
                .find(|label| label.starts_with("Move ") && label.contains(" of "))
        };
        let before = count(self);
        let labels =
            self.keys(&[Key::F6]).wait("a move", |window| count(window) != before).labels();
        labels
            .into_iter()
            .rfind(|label| {
                (label.starts_with("Starter ") || label.starts_with("Greedy "))
                    && label.ends_with('.')
            })
            .unwrap()
    }

    /// Steps through the opponent's turn.
    fn next_move_of_starter(&mut self) -> String {
        std::iter::repeat_with(|| self.next_move())
            .find(|told| told.starts_with("Starter"))
            .unwrap()
    }
}

#[test]
fn add_a_node_save_rewrite_its_lua_on_disk_and_the_npc_plays_differently_in_the_same_match() {
    let play = |rewrite: bool| {
        let mut window = Window::on(STARTER);
        let script =
            |answer| format!("condition('feels_like_shopping', function() return {answer} end)");
        std::fs::write(window.path("scripts/mood.lua"), script(true)).unwrap();
        window
            .wait_for("feels_like_shopping")
            .click("Invest node")
            .keys(&[Key::W])
            .answer("sequence");
        window.drag("feels_like_shopping", "Invest node", [0.5, 0.1]);
        assert!(window.shape(STARTER).contains("Sequence(feels_like_shopping Invest(make_move))"));
        window.wait_for("No problems");
        assert!((0..6).any(|_| window.next_move_of_starter().contains("ends the turn")));
        if rewrite {
            std::fs::write(
                window.path("scripts/mood.lua"),
                script(false) + "\ncondition('rewritten', print)",
            )
            .unwrap();
            window.wait_for("rewritten");
        }
        let mut told = String::new();
        for _ in 0..2 {
            let turn = std::iter::repeat_with(|| window.next_move_of_starter())
                .take_while(|told| !told.contains("ends the turn"));
            told.extend(turn);
        }
        assert!(window.shows("Turn 6"));
        (told, window.shows("feels_like_shopping node, failed"))
    };
    let (unchanged, changed) = (play(false), play(true));
    assert!(unchanged.0.contains("buys") && !unchanged.1, "{unchanged:?}");
    assert!(!changed.0.contains("buys") && changed.1, "{changed:?}");
}

#[test]
fn an_edit_on_the_canvas_reaches_the_match_without_a_save() {
    let mut window = Window::on(STARTER);
    let before = window.on_disk(STARTER);
    window
        .click("Opening node")
        .keys(&[Key::D])
        .wait_for("Reloaded")
        .keys(&[Key::F6])
        .wait_for("the mulligan comes first");
    assert_eq!(window.on_disk(STARTER), before);
}

#[test]
fn a_broken_file_shows_its_line_while_the_last_good_version_plays_on() {
    let mut window = Window::on(STARTER);
    std::fs::write(window.path("scripts/turn.lua"), "\n\nif then").unwrap();
    window.wait_for("The last good version plays on. scripts/turn.lua:3");
    window.next_move();
    assert!(window.shows("mulligan node, succeeded"));
}

#[test]
fn a_script_that_loops_leaves_the_window_working_and_the_match_waits_for_the_fix() {
    let mut window = Window::on(STARTER);
    let good = window.on_disk("scripts/turn.lua");
    std::fs::write(
        window.path("scripts/turn.lua"),
        good.replace("return ctx.world:is_mulligan()", "while true do end"),
    )
    .unwrap();
    window
        .wait_for("Reloaded")
        .keys(&[Key::F5])
        .wait_for("waiting for a fix")
        .wait_for("is_mulligan node, faulted");
    window.chord(CTRL, Key::Z).wait_for("Turn 1");
}

/// Beehave #170 and Groot2 #21: a flood of agents, and a monitor that a reload cuts off.
#[test]
fn only_the_watched_seat_is_shown_and_it_stays_watched_through_a_reload() {
    let mut window = Window::on(STARTER);
    window
        .click("Second seat")
        .click(" starter")
        .keys(&[Key::F6])
        .wait_for("mulligan node, succeeded");
    window
        .click("Blackboard panel")
        .click("Starter 2")
        .wait("no light", |window| !window.shows("node, succeeded"));
    window
        .click("end_turn node")
        .keys(&[Key::F2])
        .write("Pass")
        .wait_for("Reloaded")
        .keys(&[Key::F6])
        .wait_for("mulligan node, succeeded");
}

#[test]
fn a_person_plays_a_whole_game_by_mouse() {
    let mut window = Window::on(STARTER);
    window
        .command("play against")
        .click("Speed")
        .click("16×")
        .wait_for("click any cards")
        .click("Keep this hand");
    window.wait_for("Turn 1").click("Borrow").wait_for("$1,000 of debt");
    let (mut bought, mut attacked) = (0, 0);
    while !window.wait("our turn", |window| !window.shows(" to move")).shows(" wins") {
        if window.shows("can be bought") {
            window.click("can be bought");
            bought += 1;
        } else if window.shows("can be aimed") {
            window.click("can be aimed").click("a target");
        } else if window.shows("can attack") {
            window.click("can attack").click("a target");
            attacked += 1;
        } else {
            window.click("End turn");
        }
    }
    assert!(bought > 2 && attacked > 0, "{bought} {attacked}");
    window.click("Rematch").wait_for("click any cards");
    assert!(window.shows("Starter keeps") || window.shows("Starter exchanges"));
}
