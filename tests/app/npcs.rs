//! NPCs, tells and the imitation game. Every "person" and every rating here is synthetic.

use std::fs;

use egui::{Key, vec2};
use serde_json::{Value, json};
use tickwright_arena::replay::Recorder;
use tickwright_arena::{Arena, Manner, MatchSetup, Step};
use tickwright_runtime::{Options, Sources};

use crate::cli::Folder;
use crate::window::{CTRL, Window, harness};

/// `games/ana/` holds a stand-in for a person against an NPC, and `games/npcs/` two NPCs.
fn synthetic_games() -> Folder {
    let starter = Sources::read(env!("CARGO_MANIFEST_DIR")).unwrap();
    let setup = MatchSetup::new(["human", "npc:novice"].map(|name| name.parse().unwrap()), 3);
    let mut recorder =
        Recorder::new(&Arena::new(&starter, &starter, &Options::default()), &setup).unwrap();
    let mut opening = ["keep", "borrow 1000", "borrow 1000"].map(str::to_owned).into_iter();
    while recorder.game().to_move().is_some() {
        if recorder.step() == Step::NeedsHuman {
            let mut manner = Manner::default();
            manner.spend(1.234, None);
            recorder.submit_after(manner, 0, &opening.next().unwrap_or("end".to_owned())).unwrap();
        }
    }
    let folder = Folder::with(&[("games/ana/one.replay", &recorder.replay().to_text().unwrap())]);
    folder.run("play npc:defensive npc:novice --record games/npcs/two.replay", 0);
    folder
}

fn read(folder: &Folder, path: &str) -> Value {
    serde_json::from_slice(&fs::read(folder.0.path().join(path)).unwrap()).unwrap()
}

#[test]
fn tells_reads_a_persons_games_and_links_each_lapse() {
    let folder = synthetic_games();
    let report = folder.json("tells human --replays games --judge vegas:50", 1).remove(0);
    assert_eq!(
        (&report["games"], &report["flags"][0]["criterion"]),
        (&json!(1), &json!("think_time"))
    );
    assert!(report["habits"][2]["lapses"][0]["replay"].as_str().unwrap().contains("one.replay#"));
    assert!(folder.run("tells nobody --replays games", 2).1.contains("npc:defensive, npc:novice"));
    let (told, _) = folder.run("tells random --games 2 --judge vegas:50 --record seen", 1);
    assert!(told.contains("game-1.replay#") && told.contains("Only judges"), "{told}");
    folder.run("replay seen/game-1.replay", 0);
}

#[test]
fn a_study_shows_nothing_of_who_is_who_and_its_results_follow_the_key() {
    let folder = synthetic_games();
    folder.run("study new trial games --seed 5", 0);
    assert!(folder.run("study new trial games", 1).1.contains("already there"));
    let (study, key) = (read(&folder, "trial/judges/games.study"), read(&folder, "trial/key.json"));
    for secret in
        ["npc", "novice", "defensive", "uman", "\"ana", "replay", "\"seed\"", "1.234", "stalled"]
    {
        assert!(!study.to_string().contains(secret), "{secret}");
    }
    let anas = usize::from(key["recordings"][0]["players"][0]["name"] != "ana");
    let loan = &study["recordings"][anas]["moves"][2];
    assert_eq!(
        (&loan["story"], &loan["manner"]["seconds"]),
        (&json!("borrows $2,000"), &json!(2.5))
    );

    for (judge, of_npcs) in [("Ana", 1), ("=b", 4), ("c", 4), ("d", 5), ("e", 4), ("f", 2)] {
        let answer = |ratings: [u8; 2]| json!({ "ratings": ratings, "reasons": ["synthetic", "@synthetic"] });
        let answers = json!({ anas.to_string(): answer([5, of_npcs]), (1 - anas).to_string(): answer([1, of_npcs]) });
        let file = json!({ "tickwright_answers": 1, "study": study["id"], "judge": judge, "expertise": "expert", "answers": answers });
        fs::write(
            folder.0.path().join(format!("trial/judges/answers-{judge}.json")),
            file.to_string(),
        )
        .unwrap();
    }
    let results = folder.json("study results trial --export trial", 0).remove(0);
    let column = |table: &str, name: &str| {
        results[table].as_array().unwrap().iter().map(|row| row[name].clone()).collect::<Value>()
    };
    assert_eq!(
        column("players", "player"),
        json!(["npc:defensive", "npc:novice", "ana", "all people"])
    );
    assert_eq!(
        column("players", "four_of_five"),
        json!(["fails: 0 of 6", "fails: 4 of 6", "passes: 5 of 5", "passes: 5 of 5"])
    );
    assert_eq!(column("judges", "accuracy"), json!([0.5, 1.0, 0.5, 0.5, 0.5, 1.0]));
    assert!((results["players"][1]["high"].as_f64().unwrap() - 4.9136).abs() < 1e-3);
    let ratings = fs::read_to_string(folder.0.path().join("trial/ratings.csv")).unwrap();
    assert!(ratings.contains(",'=b,") && ratings.contains(",'@synthetic"));

    let judges = |folder: &Folder| folder.json("study results trial", 0)[0]["judges"].clone();
    for (from, to) in [("c", "Copy of answers-c.json"), ("d", "mail/d.JSON.txt")] {
        folder.write(
            &format!("trial/{to}"),
            &folder.read(&format!("trial/judges/answers-{from}.json")),
        );
    }
    fs::remove_file(folder.path("trial/judges/answers-d.json")).unwrap();
    assert_eq!(judges(&folder).as_array().unwrap().len(), 6);
    assert!(folder.run("study results trial", 0).1.contains("has the same answers"));
    let differing = folder.read("trial/judges/answers-c.json").replace("[5,", "[4,");
    folder.write("trial/Copy of answers-c.json", &differing);
    assert!(folder.run("study results trial", 1).1.contains("keep only one"));
    fs::remove_file(folder.path("trial/Copy of answers-c.json")).unwrap();

    fs::write(folder.0.path().join("trial/judges/answers-g.json"), r#"{"tickwright_answers": 3}"#)
        .unwrap();
    assert!(folder.run("study results trial", 1).1.contains("newer release"));
}

#[test]
fn a_judge_rates_stops_and_resumes() {
    let folder = synthetic_games();
    folder.run("study new trial games", 0);
    let (file, names) = (
        folder.0.path().join("trial/judges/games.study"),
        read(&folder, "trial/judges/games.study")["recordings"][0]["names"].clone(),
    );
    let begin = || {
        let mut window =
            Window { harness: harness(None, file.to_str()), folder: crate::cli::scratch() };
        window.settle().click("Your name").write("Synthetic").click("Begin");
        window
    };
    let mut window = begin();
    window
        .wait_for("Game 1 of 2")
        .click("Play")
        .wait("a move", |window| window.shows(" keeps the") || window.shows(" exchanges "));
    for name in [0, 1].map(|seat| names[seat].as_str().unwrap()) {
        window
            .click("Save and go on")
            .click(&format!("{name}: Very human"))
            .click(&format!("{name}: A machine"))
            .click(&format!("The reason for {name}"))
            .write("synthetic");
    }
    window.click("Save and go on").wait_for("Game 2 of 2").click("Stop for now");
    begin()
        .wait_for("Game 2 of 2")
        .click("I played in this game")
        .wait_for("That was the last game");
    let mut answers = read(&folder, "trial/judges/answers-synthetic.json")["answers"].take();
    let watched = answers["0"].as_object_mut().unwrap().remove("watched").unwrap();
    assert!(watched.as_f64().unwrap() < 0.9, "{watched}");
    let first = json!({ "ratings": [4, 4], "reasons": ["synthetic", "synthetic"], "verdicts": [false, false] });
    assert_eq!(answers, json!({ "0": first, "1": null }));
    // The verdict is what counts, whatever the rating.
    let results = folder.json("study results trial", 0).remove(0);
    assert_eq!(results["ratings"][0]["verdict"], "machine");
}

#[test]
fn a_slider_edits_the_file_and_the_match_and_a_lapse_opens_at_its_moment() {
    let mut window = Window::on("trees/npc.ron");
    window.chord(CTRL, Key::Num6).click("Play against novice").wait_for("click any cards");
    let slider = window.rect("Slider for Risk of novice");
    window
        .drag_with(
            egui::PointerButton::Primary,
            slider.center(),
            slider.center() + vec2(300.0, 0.0),
        )
        .wait_for("Reloaded");
    window.click("Priority 2 of novice").click("Hinder");
    let saved = window.saved("data/npcs/novice.ron");
    assert!(
        saved.contains("risk: 1,")
            && saved.contains("[PlayMany, Hinder]")
            && saved.starts_with("// Knows"),
        "{saved}"
    );
    window.command("Look for the seated").wait_for("Good practice").click("Cancel");
    window
        .wait("the games to stop", |window| !window.shows("Cancel"))
        .scroll_to("Attack first, and then")
        .click("Attack first, and then")
        .settle();
    let lapse = window
        .labels()
        .into_iter()
        .find(|label| label.ends_with(", but it had attacks still to make"))
        .unwrap();
    let (_, deed) = lapse.split_once(": it ").unwrap();
    let told = format!("Novice {}", deed.split(" for $").next().unwrap());
    window.click(&lapse).wait_for(&told);
    assert!(window.shows("but it had attacks still to make."));
    assert!(window.painted().iter().any(|text| text.words.starts_with(&told) && text.is_whole));
}

#[test]
fn the_story_begins_with_the_easiest_and_keeps_games_and_progress() {
    let mut window = Window::on("trees/npc.ron");
    window
        .command("Play the story")
        .answer("Ana")
        .wait_for("Chapter 1 of 4")
        .wait_for("Novice. Knows");
    window
        .wait_for("click any cards")
        .command("Concede the game")
        .wait_for("Novice is still unbeaten.");
    let replay = window.path("people/ana/1-novice.replay");
    window.wait("the game to be kept", |_| replay.exists());

    let kept = Folder::with(&[]).run(&format!("replay {}", replay.display()), 0);
    assert!(kept.1.contains("Verified"), "{kept:?}");
    let sample = include_str!("../formats/story.json");
    fs::write(window.path("people/ana/story.json"), sample).unwrap();
    window.click("Try again").wait_for("Chapter 2 of 4").wait_for("Defensive. Keeps");

    fs::write(window.path("people/ana/story.json"), r#"{"tickwright_story": 2}"#).unwrap();
    window.command("Play the story").answer("Ana").wait_for("newer release");
    assert_eq!(window.on_disk("people/ana/story.json"), r#"{"tickwright_story": 2}"#);
}
