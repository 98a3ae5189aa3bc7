//! A designer's own game in Lua: the templates, the commands, and the window's loop.

use egui::Key;

use crate::cli::Folder;
use crate::window::{Window, harness};

const RACE: &str = "worlds/race/world.lua";

fn from_template(template: &str) -> Folder {
    let folder = Folder::with(&[]);
    folder.run(&format!("new . --template {template}"), 0);
    folder
}

fn opened(Folder(folder, _): Folder) -> Window {
    let mut window = Window { harness: harness(Some(folder.path().to_owned()), None), folder };
    window.command("Test workspace");
    window
}

/// As another editor would.
fn edit(window: &mut Window, path: &str, from: &str, to: &str) {
    let text = window.on_disk(path);
    assert!(text.contains(from), "{from}");
    std::fs::write(window.path(path), text.replace(from, to)).unwrap();
}

#[test]
fn each_template_is_clean_passes_its_scenarios_and_plays() {
    for (template, players, least) in [
        ("small", "race/gambler random", 0.5),
        ("board", "four/casual random", 0.9),
        ("cards", "eights/casual random", 0.8),
        ("squad", "squad/assault squad/rush", 0.5),
    ] {
        let folder = from_template(template);
        folder.run("check --deny-warnings", 0);
        folder.run("fmt --check", 0);
        assert!(folder.json("test", 0)[0]["passed"].as_u64() > Some(0));
        let results = &folder.json(&format!("simulate {players} --games 60"), 0)[0];
        assert!(results["score"].as_f64() > Some(least), "{results}");
        assert_eq!((&results["faults"], &results["stalls"]), (&0.into(), &0.into()));
        folder.run(&format!("play {players} --record game.replay"), 0);
        // The replay has the rules in it.
        Folder::with(&[("game.replay", &folder.read("game.replay"))]).run("replay game.replay", 0);
    }
}

#[test]
fn four_in_a_row_wins_in_each_direction_and_not_round_the_edge() {
    let folder = from_template("board");
    for (cells, wins) in [
        ([5, 6, 7, 8], true),
        ([8, 17, 26, 35], true),
        ([0, 10, 20, 30], true),
        ([8, 16, 24, 32], true),
        ([7, 8, 9, 10], false),
        ([6, 16, 26, 35], false),
    ] {
        let [a, b, c, d] = cells;
        let game =
            &folder.json(&format!("play random random --moves {a},1,{b},3,{c},19,{d}"), 0)[0];
        assert_eq!(
            game["moves"].as_array().unwrap().is_empty() && game["winner"] == 0,
            wins,
            "{cells:?}"
        );
    }
}

#[test]
fn the_lab_works_on_three_seats_and_a_comparison_shares_the_rules() {
    let folder = from_template("cards");
    let results =
        &folder.json("simulate eights/casual greedy mcts:5 --games 6 --option hand=3", 0)[0];
    assert_eq!(results["wins"].as_array().unwrap().len(), 3);
    folder.run("tune eights/casual --games 4 --trials 2 --check 20", 0);
    folder.run("learn habit --player eights/casual --against greedy --games 20", 0);
    folder.run("simulate learned:habit random --games 2", 0);

    let old = from_template("cards");
    old.write("worlds/eights/world.lua", "error('the old rules are not played')");
    let against_old =
        format!("compare eights/casual --old-project {} --games 4", old.0.path().display());
    assert_eq!(folder.json(&against_old, 0)[0]["score"], 0.5);
}

#[test]
fn a_mistake_fails_each_command_with_its_file_and_line() {
    let folder = from_template("small");
    let rules = folder.read(RACE).replace("state.turn = 3 - seat", "state.turn = 3 - saet");
    folder.write(RACE, &rules);
    let line = rules.lines().position(|line| line.contains("saet")).unwrap() + 1;
    for command in [
        "check",
        "play random random",
        "simulate race/gambler greedy",
        "analyse",
        "run race/gambler",
        "tune race/gambler",
    ] {
        let (said, complaint) = folder.run(command, 1);
        assert!(complaint.contains(&format!("{RACE}:{line}")), "{command}: {complaint}");
        assert!(!said.contains("wins") && !said.contains("forfeit"), "{command}: {said}");
    }
}

#[test]
fn rules_in_the_wrong_place_are_pointed_out() {
    let folder = from_template("empty");
    folder.write("worlds/chess.lua", "");
    folder.write("worlds/go/rules.lua", "");
    let complaint = folder.run("check", 0).1;
    assert!(
        complaint.contains("worlds/chess/world.lua") && complaint.contains("worlds/go/world.lua"),
        "{complaint}"
    );
}

#[test]
fn the_definitions_follow_the_worlds_calls_and_keep_a_persons_settings() {
    let folder = from_template("small");
    folder.write(".luarc.json", r#"{"hint.enable": true}"#);
    folder.write(RACE, &folder.read(RACE).replace("rival_place =", "gap ="));
    folder.run("luals", 0);
    assert!(folder.read("luals/tickwright.lua").contains("function World:gap()"));
    assert!(
        ["hint.enable", "\"worlds\""].iter().all(|part| folder.read(".luarc.json").contains(part))
    );
    assert_eq!(folder.run("luals", 0).0.trim(), "They are up to date.");
}

#[test]
fn the_definitions_know_a_game_by_its_manifest() {
    let manifest = include_str!("../../examples/pasture/data/worlds/pasture.ron");
    let folder = crate::cli::Folder::with(&[
        ("data/worlds/pasture.ron", manifest),
        ("trees/sheep.ron", r#"Tree(format: 1, world: "pasture", root: Succeed())"#),
    ]);
    folder.run("luals", 0);
    let definitions = folder.read("luals/tickwright.lua");
    assert!(definitions.contains("function World:dog(") && !definitions.contains("World:hand("));
}

#[test]
fn new_world_seats_its_tree_beside_the_starter_and_twice_over() {
    let mut window = Window::on(crate::window::SMALL);
    for (game, name) in [
        ("Board", "four"),
        ("Board", "five"),
        ("Card", "uno"),
        ("Squads", "raid"),
        ("Small", "dash"),
    ] {
        window.command("New world").answer(game).answer(name);
    }
    window
        .command("Test workspace")
        .wait_for("Gambler to move")
        .command("Step")
        .wait_for("Gambler plays roll")
        .saved("worlds/dash/world.lua");
    let path = window.folder.path();
    let output = crate::cli::tickwright(path, "check --deny-warnings");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(crate::cli::tickwright(path, "test").status.success());
    assert!(window.on_disk("luals/worlds/raid.lua").contains("function World:move_to"));
    window.command("New world").answer("Board").write("four").wait_for("already exists");
}

#[test]
fn a_person_plays_the_rules_change_and_a_restart_is_offered_when_they_must() {
    let mut window = opened(from_template("board"));
    window.command("Play against this tree").wait_for("click a free cell").click("Cell 35");
    window.wait("the answer", |window| {
        window.labels().iter().filter(|label| label.contains("plays cell")).count() >= 2
    });

    edit(&mut window, "worlds/four/lines.lua", "ROWS = 4", "ROWS = 3");
    window.wait_for("move 1, 35, is not legal").click("Restart");
    window.wait("the smaller board", |window| window.shows("Cell 26") && !window.shows("Cell 27"));

    edit(
        &mut window,
        "worlds/four/world.lua",
        "state.last = state.last, cell",
        "state.last = state.last, cell while cell == 4 do end",
    );
    window
        .click("Problems panel")
        .wait_for("used up its budget")
        .click("Cell 4")
        .wait_for("The match is waiting for a fix");
    edit(&mut window, "worlds/four/world.lua", " while cell == 4 do end", "");
    window
        .wait("the fix", |window| !window.shows("waiting for a fix"))
        .click("Log panel")
        .click("Cell 4")
        .wait_for("plays cell 4");
}

#[test]
fn a_change_of_seats_before_the_first_move_deals_again() {
    let mut window = opened(from_template("small"));
    window.wait_for("Second seat");
    edit(&mut window, RACE, "seats = 2", "seats = 3");
    window.wait_for("Third seat");
}

#[test]
fn a_person_leads_a_squad() {
    let mut window = opened(from_template("squad"));
    window.command("Play against this tree").wait_for("Click the ground to send your squad there");
    window.wait("the enemy to be hidden", |window| {
        window.shows("Soldier 4") && !window.shows("Soldier 1")
    });
    let beside = window.rect("Soldier 4").center() - egui::vec2(60.0, 0.0);
    window.drag_with(egui::PointerButton::Primary, beside, beside).wait_for("sends the squad to");
}

#[test]
fn completion_knows_the_picture_and_the_state() {
    let mut window = opened(from_template("small"));
    window.command("Script workspace").wait_for("No problems").click("Code");
    // It is the first line of `draw`.
    window.chord(crate::window::CTRL, Key::G).answer("55").keys(&[Key::End, Key::Enter]);
    window.write("picture:ci").wait_for("circle").wait_for("Draws { at, radius }");
    window.write("() state.pl").wait_for("places").write(" = paths.on_g").wait_for("on_grid");
}

const SENTRY: &str = r#"Tree(format: 1, world: "keep", root: ReactiveFallback(children: [
    Sequence(children: [Condition(leaf: "see \"it\"", args: {"far": 2}), Action(leaf: "shout", args: {"words": "Halt!"})]),
    Sequence(children: [Condition(lua: "world:health() < 10"), Action(lua: "world:drink('tea')")]),
    Wait(seconds: 1),
]))"#;

#[test]
fn a_tree_for_another_game_plays_in_a_sandbox_that_becomes_a_world() {
    let folder = from_template("empty");
    folder.write("trees/sentry.ron", SENTRY);
    let mut window = opened(folder);
    window.command("Play or pause").wait_for("drink(\"tea\")");
    window.click("Answer of see \"it\"").wait_for("shout(\"Halt!\")");
    window.click("Type any answer for health").answer("\"$queries$\"").wait_for("health now gives");

    window.click("Make it a world").wait("the world", |window| !window.shows("this is a sandbox"));
    assert!(
        window
            .wait_for("No problems")
            .saved("worlds/keep/world.lua")
            .contains("health = \"$queries$\"")
    );
    let played = crate::cli::tickwright(window.folder.path(), "play sentry");
    assert!(String::from_utf8_lossy(&played.stdout).contains("does shout Halt!"), "{played:?}");
}
