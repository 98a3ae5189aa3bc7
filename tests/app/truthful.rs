//! The editor never says or shows what is not so, and drops nothing in silence.

use egui::{Key, PointerButton};

use crate::window::*;

const STARTER: &str = "trees/starter.ron";
const GUARD: &str = "trees/yard/guard.ron";

fn in_the_yard() -> Window {
    let mut window = Window::on(STARTER);
    window.command("Change the world").answer("yard").wait_for("Guard 1, standing");
    window
}

#[test]
fn a_tree_that_is_not_playing_says_so_and_one_click_seats_it() {
    let mut window = Window::on("trees/apprentice.ron");
    window.keys(&[Key::F6]).wait_for("Move 1 of 1");
    window.chord(CTRL, Key::N).answer("mine").keys(&[Key::A]).answer("mulligan");
    window.wait_for("This tree is not playing").wait_for("Reloaded");
    assert!(!window.shows("uses your edit"));
    window.click("Let this tree play").keys(&[Key::F6]).wait_for("mulligan node, succeeded");
    assert!(!window.shows("This tree is not playing"));
    window
        .click("mulligan node")
        .keys(&[Key::F2])
        .write("Opening")
        .wait_for("the next move uses your edit");
}

#[test]
fn a_typed_value_is_taken_as_panels_print_it_or_refused_aloud() {
    let mut window = in_the_yard();
    window.click("move_to node").click("Source of place").click("Clear");
    window.fill("place", "{x = 15, y = 1}").keys(&[Key::Enter]);
    assert!(window.saved(GUARD).contains(r#""place": vec(15, 1)"#));
    window.fill("place", "{x = 4").keys(&[Key::Enter]).wait_for("“{x = 4” was not taken");
    assert!(window.shows("Place is vec(15, 1)") && window.can_read("{x = 4"));

    window
        .click("Blackboard panel")
        .fill("Default of pause", "1,5")
        .keys(&[Key::Enter])
        .wait_for("write decimals with a point");
    window.fill("Default of pause", "50").keys(&[Key::Enter]).wait_for("The most allowed is 5");
    window.click("Settings of beat").click("Vector").wait_for("The default 12 is cleared");
}

#[test]
fn enter_in_the_dialog_that_sets_a_key_leaves_a_table_as_it_is() {
    let mut window = Window::on(STARTER);
    window
        .keys(&[Key::F12; 5])
        .wait_for("Turn 4")
        .click("Blackboard panel")
        .wait_for("move is now “");
    window.click("move is now").keys(&[Key::Enter]).wait_for("Move is left as it is");
    window
        .click("move is now")
        .chord(CTRL, Key::A)
        .answer("{x = 15, y = 1}")
        .wait_for("move is now {x = 15, y = 1}");
}

#[test]
fn mistakes_show_before_play_each_with_a_button_that_mends_it() {
    let tree = r#"Tree(format: 1, world: "yard", root: Sequence(children: [
        Condition(leaf: "has_lethal"), WaitForEvent(event: "seen"), Wait(seconds: Key("nerve")), Action(leaf: "whistle"),
    ]))"#;
    let path = "trees/odd.ron";
    let mut window = Window::on_new(path, tree);
    window
        .click("Problems panel")
        .click("Maximise Problems")
        .click("Choose an event…")
        .answer("saw");
    window.wait("one problem fewer", |window| !window.shows("Nothing sends")).click("Add the key");
    window
        .wait("another fewer", |window| !window.shows("not declared"))
        .click("Write this action")
        .wait_for("is not written yet");
    window.chord(CTRL, Key::T).wait_for("has_lethal is a leaf of markets").click("Delete the node");
    let saved = window.saved(path);
    assert!(
        saved.contains(r#"event: "saw""#)
            && saved.contains(r#""nerve": "#)
            && !saved.contains("has_lethal"),
        "{saved}"
    );
    assert!(
        !window
            .chord(CTRL, Key::Num1)
            .click("Filter the palette")
            .write("lethal")
            .shows("has_lethal")
    );
}

#[test]
fn why_tells_of_states_and_events() {
    let mut window = in_the_yard();
    window.chord(CTRL, Key::Num3).keys(&[Key::F6; 2]).wait_for("In the state “patrol”");
    assert!(window.shows("None of the events that end “patrol” came: saw, hurt, alarm, heard"));
    assert!(!window.shows("“Transition”"));
    window
        .command("Send an event")
        .answer("heard at a place")
        .click("Pick a place")
        .keys(&[Key::F6]);
    window.wait_for("In the state “search”").wait_for("the event heard");
}

#[test]
fn no_panel_names_a_hidden_card_until_the_person_asks() {
    let mut window = Window::on(STARTER);
    window
        .command("play against")
        .click("Speed")
        .click("16×")
        .wait_for("click any cards")
        .click("Keep this hand");
    window
        .wait_for("Turn 1")
        .click("End turn")
        .wait_for("Turn 3")
        .chord(CTRL, Key::Num3)
        .click("Invest node");
    let cards = |window: &Window| -> Vec<String> {
        window
            .labels()
            .iter()
            .filter_map(|label| Some(label.split_once(", $")?.0.to_owned()))
            .collect()
    };
    let seen = cards(&window);
    let mut told = Vec::new();
    for panel in ["Search", "Blackboard", "Inspector", "Why"] {
        told.extend(window.click(&format!("{panel} panel")).labels());
    }
    assert!(window.shows("hidden while you play"));
    let logged: Vec<_> = told
        .iter()
        .filter(|label| label.starts_with("Starter ") && label.ends_with('.'))
        .cloned()
        .collect();
    window
        .click("Show everything")
        .wait("the rival's hand", |window| cards(window).len() > seen.len());
    let is_public = |card: &String| {
        seen.contains(card)
            || logged.iter().any(|line| line.contains("buys") && line.contains(card))
    };
    let hidden: Vec<_> = cards(&window).into_iter().filter(|card| !is_public(card)).collect();
    assert!(hidden.len() > 1 && !window.shows("hidden while you play"));
    for card in hidden {
        assert!(told.iter().all(|label| !label.contains(&card)), "{card} in {told:#?}");
    }
}

#[test]
fn undo_says_what_it_undid_and_asks_before_taking_back_a_change_of_branch() {
    let mut window = Window::on(SMALL);
    window.click("c node").keys(&[Key::Delete]).chord(CTRL, Key::Z).wait_for("Undid deleting");
    assert!(window.shows("in trees/small.ron"));
    window.chord(CTRL, Key::S);
    let files = ["trees/starter.ron", "trees/rusher.ron", SMALL];
    let changed = files.map(|path| {
        format!("// Another branch.\n{}", window.on_disk(path).replace("top", "other"))
    });
    for (path, text) in files.iter().zip(&changed) {
        std::fs::write(window.path(path), text).unwrap();
    }
    window.wait_for("other node").chord(CTRL, Key::Z).wait_for("Put the earlier versions back");
    window.keys(&[Key::Enter]).chord(CTRL, Key::S);
    assert_eq!(files.map(|path| window.on_disk(path)), changed);
}

#[test]
fn a_conflict_shows_the_lines_that_differ() {
    let mut window = Window::on(SMALL);
    window.click("right node").keys(&[Key::Delete]);
    std::fs::write(window.path(SMALL), window.on_disk(SMALL).replace("\"left\"", "\"theirs\""))
        .unwrap();
    let labels = window.wait_for("changed on disk").click("Show the difference").labels();
    let has = |mark: char, name: &str| {
        labels.iter().any(|line| line.starts_with(mark) && line.contains(name))
    };
    assert!(
        has('-', "\"theirs\"")
            && has('-', "\"right\"")
            && has('+', "\"left\"")
            && !has('+', "\"right\""),
        "{labels:#?}"
    );
}

#[test]
fn all_the_selected_nodes_are_forced_and_stay_so_through_a_restart() {
    let mut window = Window::on(STARTER);
    window.click("has_lethal node").click_with("attack_face node", PointerButton::Primary, CTRL);
    window
        .command("Force to fail")
        .wait_for("2 nodes forced")
        .keys(&[Key::F6])
        .wait_for("Move 1 of 1");
    assert!(window.keys(&[Key::F7]).wait_for("Move 0 of 0").shows("2 nodes forced"));
}

#[test]
fn renaming_replaces_the_old_name_and_escape_brings_it_back() {
    let mut window = Window::on(SMALL);
    window.click("left node").keys(&[Key::F2]).write("west").wait_for("west node");
    window.keys(&[Key::Escape]).expect("top(left(a b) right(c))");
    window.click("left node").keys(&[Key::F2]).answer("west").expect("top(west(a b) right(c))");
}

#[test]
fn the_inspector_shows_the_defaults_that_really_apply() {
    let tree = r#"Tree(format: 1, world: "markets", blackboard: {"nerve": Number(default: 3000)}, root: Parallel(children: [
        Guard(name: "gate", lua: "bb.nerve > 1", child: Action(leaf: "mulligan", args: {"keep_up_to": 3000})), Succeed(),
    ]))"#;
    let mut window = Window::on_new("trees/both.ron", tree);
    assert!(window.click("Parallel node").can_read("At the first"));
    assert!(window.click("failure").click("All").saved("trees/both.ron").contains("failure: All"));
    assert!(
        !window.click("failure").click("At the first").saved("trees/both.ron").contains("failure")
    );
    assert!(window.click("gate node").can_read("Lua") && window.can_read("note"));
    assert!(window.click("nerve").saved("trees/both.ron").contains(r#"watch: ["nerve"]"#));
    assert!(window.click("mulligan node").can_read("3000"));
}

#[test]
fn a_subtree_is_not_offered_as_a_player() {
    let mut window = Window::on(STARTER);
    window.chord(CTRL, Key::Num5).click("Tournament");
    assert!(window.shows("\u{E67C} rusher") && !window.shows("\u{E67C} shared/"));
}

#[test]
fn the_advice_to_save_recovered_work_goes_once_it_is_saved() {
    let Window { harness: closed, folder } = Window::on(SMALL);
    drop(closed);
    let entry = serde_json::json!({ "path": "scripts/extra.lua", "text": "-- Recovered." });
    std::fs::create_dir_all(folder.path().join(".tickwright")).unwrap();
    let journal = serde_json::json!({ "format": 1, "files": [entry] });
    std::fs::write(folder.path().join(".tickwright/unsaved-old.json"), journal.to_string())
        .unwrap();
    let mut window =
        Window { harness: harness(Some(folder.path().to_owned()), Some(SMALL)), folder };
    assert_eq!(window.wait_for("save to keep it").saved("scripts/extra.lua"), "-- Recovered.");
    assert!(!window.shows("save to keep it"));
}

#[test]
fn a_field_keeps_the_keyboard_while_problems_and_rows_come_and_go() {
    let mut window = Window::on(crate::window::SMALL);
    // The first letter takes the place of the leaf, and of the rows that describe it. Outside a field, `d` disables a node.
    window.click("c node").click("Inline lua").write("w").wait_for("1 error");
    window.write("or").write("l").write("d").write(":end_turn()");
    window.wait("the error to go", |window| !window.shows("1 error"));
    window.write(" -- d");
    let saved = window.saved(crate::window::SMALL);
    assert!(saved.contains("world:end_turn() -- d") && !saved.contains("disabled"), "{saved}");
}
