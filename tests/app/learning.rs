//! Tuning, learning and game data, by command and by panel.

use std::fs;

use egui::Key;
use serde_json::json;

use crate::cli::Folder;
use crate::window::{CTRL, NPC_ICON, Window};

/// It holds at the sum of a key, a leaf's argument and a setting, which begins far too low.
const TIMID: [(&str, &str); 3] = [
    (
        "trees/it.ron",
        r#"// Timid.
Tree(
    format: 1,
    world: "pig",
    blackboard: {
        "enough": Number(default: 1, tune: (0.0, 8.0)),
    },
    root: Action(tune: {"more": (0.0, 8.0)}, leaf: "play", args: {"more": 1}),
)
"#,
    ),
    (
        "scripts/it.lua",
        r#"action("play", { params = { more = { type = "integer" } }, run = function(ctx, args)
  return ctx.world:make(ctx.world:position().stake < ctx.bb.enough + args.more + ctx.profile.settings.nerve and "roll" or "hold")
end })"#,
    ),
    (
        "data/npcs/it.ron",
        "Npc(format: 1, tree: \"it\", settings: {\"nerve\": 0}, /* Mine. */ tune: {\"settings.nerve\": (0, 8)})\n",
    ),
];
const TUNE: &str = "tune npc:it --against minimax:1 --trials 16 --games 20 --check 200";

#[test]
fn tuning_finds_a_real_gain_resumes_and_writes_only_the_numbers() {
    let folder = Folder::with(&TIMID);
    let first = folder.json(&format!("{TUNE} --jobs 1"), 0).remove(0);
    assert!(
        first["check"]["elo_gain"].as_f64().unwrap() > 100.0 && first["check"]["is_better"] == true,
        "{first}"
    );
    assert_eq!(
        first["diff"].as_str().unwrap().lines().filter(|line| line.starts_with("+++")).count(),
        2
    );

    // As if it had been stopped half way.
    let state = folder.0.path().join(".tickwright/tuning.json");
    let mut kept: serde_json::Value = serde_json::from_slice(&fs::read(&state).unwrap()).unwrap();
    kept["blocks"].as_object_mut().unwrap().retain(|block, _| block.starts_with("0 "));
    fs::write(&state, kept.to_string()).unwrap();
    let (out, said) = folder.run(&format!("{TUNE} --jobs 2 --apply --json"), 0);
    let second: serde_json::Value = serde_json::from_str(&out).unwrap();
    assert!(
        said.contains("went on from")
            && (&second["numbers"], &second["check"]) == (&first["numbers"], &first["check"]),
        "{said}"
    );

    let [nerve, enough, more] =
        [0, 1, 2].map(|place| first["numbers"][place]["new"].as_f64().unwrap());
    let on_disk = |path| fs::read_to_string(folder.0.path().join(path)).unwrap();
    assert_eq!(
        on_disk(TIMID[0].0),
        TIMID[0]
            .1
            .replace("default: 1", &format!("default: {enough}"))
            .replace("\"more\": 1", &format!("\"more\": {more}"))
    );
    assert_eq!(
        on_disk(TIMID[2].0),
        TIMID[2].1.replace("\"nerve\": 0", &format!("\"nerve\": {nerve}"))
    );

    fs::write(&state, r#"{"tickwright_tuning": 2}"#).unwrap();
    assert!(folder.run(TUNE, 1).1.contains("newer release"));
}

#[test]
fn tuning_meets_a_target_follows_a_score_and_owns_up_to_noise() {
    let folder = Folder::with(&TIMID);
    let careless = r#"Tree(format: 1, world: "pig", blackboard: {"care": Number(default: 1, tune: (0.0, 1.0))},
    root: Action(lua: "world:make(math.random() < bb.care and world:position().stake < 20 and 'roll' or 'hold')"))"#;
    fs::write(folder.0.path().join("trees/careless.ron"), careless).unwrap();
    let found = folder
        .json(
            "tune careless --against careless --target 35% --trials 12 --games 60 --check 1000",
            0,
        )
        .remove(0);
    assert!((0.31..0.39).contains(&found["check"]["after"]["mean"].as_f64().unwrap()), "{found}");
    let found =
        folder.json(&format!("{TUNE} --method annealing --score -(bb.enough-6)^2"), 0).remove(0);
    assert!((5.0..7.0).contains(&found["numbers"][1]["new"].as_f64().unwrap()), "{found}");
    assert!(
        folder
            .run(&format!("{TUNE} --score world"), 2)
            .1
            .contains("the score cannot be worked out")
    );

    let idle = r#"Tree(format: 1, world: "pig", blackboard: {"n": Number(default: 1, tune: (0.0, 9.0))}, root: Action(lua: "world:make(math.random() < 0.8 and 'roll' or 'hold')"))"#;
    let folder = Folder::with(&[("trees/idle.ron", idle)]);
    assert!(
        folder
            .run("tune idle --against random --trials 4 --games 4 --check 40 --apply", 1)
            .0
            .contains("noise")
    );
    assert_eq!(fs::read_to_string(folder.0.path().join("trees/idle.ron")).unwrap(), idle);
    assert!(Folder::with(&[]).run("tune planner", 1).1.contains("no number that is marked"));
}

#[test]
fn games_are_exported_and_learned_from_batches_and_replays() {
    let folder = Folder::with(&[("trees/.keep", "")]);
    let game = folder
        .json("play greedy random --world oware --seed 0 --record games/0.replay", 0)
        .remove(0);
    let csv = folder.run("games --replays games", 0).0;
    let rows: Vec<Vec<_>> = csv.lines().map(|line| line.split(',').collect()).collect();
    let cell =
        |row: usize, column| rows[row][rows[0].iter().position(|name| *name == column).unwrap()];
    assert_eq!(rows.len() - 1, game["moves"].as_array().unwrap().len());
    assert_eq!(
        [cell(1, "house_0"), cell(1, "legal_moves"), cell(1, "move"), cell(2, "seat")],
        ["4.0", "6", game["moves"][0]["move"].as_str().unwrap(), "1"]
    );
    assert_eq!(cell(1 + game["winner"].as_u64().unwrap() as usize, "outcome"), "1.0");
    assert!(folder.run("games --player greedy --games 2", 0).0.contains("rival_health_points"));

    assert!(folder.run("learn meta --replays games", 1).1.contains("at least 20 different games"));
    (1..25).for_each(|seed| {
        drop(folder.run(
            &format!("play greedy random --world oware --seed {seed} --record games/{seed}.replay"),
            0,
        ))
    });
    let learned =
        folder.json("learn meta --replays games --recent 22 --player greedy", 0).remove(0);
    assert_eq!(
        [&learned["path"], &learned["games"], &learned["held_out"]],
        [&json!("data/models/meta.ron"), &json!(18), &json!(4)]
    );
    assert!(learned["moves"]["accuracy"].as_f64() > learned["moves"]["baseline"].as_f64());
    assert!(
        folder.json("simulate learned:meta random --world oware --games 40", 0)[0]["score"]
            .as_f64()
            > Some(0.7)
    );
    assert!(
        folder.run("learn meta --player random --games 2", 1).1.contains("already, of `oware`")
    );
    assert!(
        folder
            .run("games --replays games --out data/models/meta.ron", 1)
            .1
            .contains("left as it is")
    );
    assert!(
        folder
            .run("learn meta --test --player greedy --games 2", 2)
            .1
            .contains("trained on `oware`")
    );
    fs::write(folder.0.path().join("data/models/meta.ron"), "Model(format: 3)").unwrap();
    assert!(folder.run("learn meta --replays games", 1).1.contains("newer release"));
}

#[test]
fn the_panels_mark_tune_and_train_as_edits_that_undo_takes_back() {
    let mut window = Window::on("trees/starter.ron");
    TIMID.iter().for_each(|(path, text)| {
        fs::write(window.path(path), text.replace("tune: {\"more\": (0.0, 8.0)}, ", "")).unwrap()
    });
    window
        .command("learn from games")
        .click("Games to learn from")
        .answer("30")
        .click("Train")
        .wait_for("Trained meta on 24 games");
    assert!(window.saved("data/models/meta.ron").contains("purchase_gain"));

    window
        .command("change the world")
        .answer("pig")
        .command("tune a player")
        .click("The player to tune");
    window.click(&format!("{NPC_ICON} it")).wait_for("it › settings.nerve").click("play › more");
    assert!(window.saved("trees/it.ron").contains("tune: {\"more\": (0.0, 2.0)}"));
    for (field, count) in [("Trials", "12"), ("Games a trial", "10"), ("Games of the check", "100")]
    {
        window.click(field).answer(count);
    }
    window
        .click("Start tuning")
        .wait_for("That is a real gain")
        .click("Use the new numbers")
        .wait_for("These numbers are in use");
    assert!(!window.saved("trees/it.ron").contains("default: 1,"));
    assert!(window.chord(CTRL, Key::Z).saved("trees/it.ron").contains("default: 1,"));
}
