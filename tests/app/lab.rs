//! The lab, as commands and as a workspace.

use std::fs;
use std::process::Command;

use egui::{Key, Modifiers};
use serde_json::json;

use crate::cli::Folder;
use crate::window::*;

const STARTER: &str = "trees/starter.ron";

fn edit(folder: &Folder, path: &str, from: &str, to: &str) {
    let file = folder.0.path().join(path);
    fs::write(&file, fs::read_to_string(&file).unwrap().replace(from, to)).unwrap();
}

#[test]
fn merged_shards_print_what_one_run_does_and_a_bad_set_is_refused() {
    let folder = Folder::project();
    for run in [
        "simulate rusher greedy --games 9",
        "tournament random greedy minimax:2 --world oware --games 6",
    ] {
        for index in 1..=3 {
            let (shard, _) = folder.run(&format!("{run} --shard {index}/3"), 0);
            // As PowerShell would write it.
            let bytes: Vec<_> = "\u{feff}"
                .encode_utf16()
                .chain(shard.encode_utf16())
                .flat_map(u16::to_le_bytes)
                .collect();
            fs::write(
                folder.0.path().join(format!("{index}.json")),
                if index == 2 { bytes } else { shard.into() },
            )
            .unwrap();
        }
        for flag in ["--json", "--csv", "--coverage --cards"] {
            assert_eq!(
                folder.run(&format!("merge 3.json 1.json 2.json {flag}"), 0),
                folder.run(&format!("{run} {flag}"), 0)
            );
        }
    }
    assert!(folder.run("merge 1.json 3.json", 1).1.contains("missing: 2/3"));
    assert!(folder.run("merge 1.json 2.json 3.json 1.json", 1).1.contains("both shard 1/3"));
    edit(&folder, "3.json", r#""tickwright_results":1"#, r#""tickwright_results":3"#);
    assert!(folder.run("merge 1.json 2.json 3.json", 1).1.contains("needs a newer release"));
    assert!(folder.run("simulate random random --shard 4/3", 2).1.contains("2/8"));
}

#[test]
fn a_threshold_fails_a_weaker_npc() {
    let folder = Folder::with(&[]);
    folder.run("simulate greedy random --games 20 --min-score 90%", 0);
    assert!(
        folder
            .run("simulate random greedy --games 20 --min-score 0.4", 1)
            .1
            .contains("under 40.0%")
    );
    folder.run("simulate random greedy --min-score 55", 2);
    folder.run("compare greedy random --require better", 0);
    assert!(
        folder
            .run("compare random greedy --require not-worse", 1)
            .0
            .contains("After 60 games, random is worse than greedy")
    );
}

#[test]
fn compare_takes_the_old_version_from_git_and_names_what_differs() {
    let folder = Folder::project();
    assert!(folder.run("compare starter", 2).1.contains("not a git repository"));
    for arguments in
        ["init -q", "add .", "-c user.name=Test -c user.email=test@example.com commit -qm Start"]
    {
        assert!(
            Command::new("git")
                .args(arguments.split(' '))
                .current_dir(folder.0.path())
                .status()
                .unwrap()
                .success()
        );
    }
    assert!(folder.run("compare starter --rev=--help", 2).1.contains("no revision"));
    assert!(folder.run("compare starter --margin 200", 0).0.contains("the very same moves"));
    edit(&folder, STARTER, r#"leaf: "attack_face")"#, r#"leaf: "attack_face", disabled: true)"#);
    let report = folder.json("compare starter --margin 200", 0).remove(0);
    assert_eq!(
        (&report["verdict"], &report["changes"][0]["text"]),
        (&json!("worse"), &json!("“attack_face”: `disabled` is now true"))
    );
    assert_eq!(report["differences"][0]["decisions"][1]["path"], json!(["attack_face"]));
    folder.run("compare starter --game 3 --record three.replay", 0);
    folder.run("replay three.replay", 0);
}

#[cfg(unix)]
#[test]
fn the_command_for_a_notable_game_plays_that_game() {
    let folder = Folder::with(&[]);
    let (report, _) = folder.run("simulate greedy minimax:2 --world nim --games 8", 0);
    let command = report
        .lines()
        .find(|line| line.contains("fastest loss"))
        .unwrap()
        .split_once("tickwright")
        .unwrap()
        .1;
    let shell = Command::new("sh")
        .args(["-c", &format!("\"$0\" {command}"), env!("CARGO_BIN_EXE_tickwright")])
        .current_dir(folder.0.path())
        .output();
    assert!(
        String::from_utf8(shell.unwrap().stdout).unwrap().contains("(minimax:2) wins"),
        "{command}"
    );
}

#[test]
fn exported_names_stay_text_in_a_spreadsheet() {
    let tree = r#"Tree(format: 1, root: Fallback(name: "+1", children: [Fail(name: "@SUM(A1)"), Subtree(name: "-2, \"or\" so", tree: "rusher")]))"#;
    let folder = Folder::project();
    fs::write(folder.0.path().join("trees/=it.ron"), tree).unwrap();
    folder.run("simulate =it greedy --games 4 --export out", 0);
    let read = |name: &str| fs::read_to_string(folder.0.path().join("out").join(name)).unwrap();
    assert!(
        ["\n'=it,greedy,", ",'+1,", ",'@SUM(A1),", r#","'-2, ""or"" so","#]
            .iter()
            .all(|cell| read("nodes.csv").contains(cell)),
        "{}",
        read("nodes.csv")
    );
    assert!(
        read("games.csv").lines().count() == 5
            && read("cards.csv").contains("Copy Shop")
            && read("pairings.csv").contains("'=it")
    );
    fs::write(folder.0.path().join("out/results.json"), r#"{"mine": 1}"#).unwrap();
    assert!(
        folder
            .run("simulate random greedy --games 2 --export out", 1)
            .1
            .contains("is left as it is")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_keeps_the_results_so_far() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tickwright"));
    command
        .args("simulate random random --world nim --games 1000000000 --jobs 2 --json".split(' '));
    let child = command
        .stdout(std::process::Stdio::piped())
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    // The third thread is a worker, and starts after the one that listens for Ctrl-C.
    while fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count() < 3 {
        std::thread::yield_now();
    }
    assert!(
        Command::new("sh")
            .args(["-c", &format!("sleep 0.3; kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let output = child.wait_with_output().unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &report["complete"]), (Some(1), &json!(false)));
    assert_eq!(
        report["games"],
        report["wins"][0].as_u64().unwrap() + report["wins"][1].as_u64().unwrap()
    );
}

#[test]
fn a_batch_fills_in_while_the_tree_is_edited_and_a_game_opens_in_the_debugger() {
    let mut window = Window::on(STARTER);
    window.chord(CTRL, Key::Num5).click("Run the experiment").wait_for("Fastest loss");
    window.click("end_turn node").keys(&[Key::F2]).write("Pass").wait_for("Pass node");
    window.command("Cancel the experiment").wait_for("The project has changed since");
    assert!(
        window.click("Coverage panel").shows("attack_face, ")
            && window.click("Purchases panel").shows("Copy Shop, ")
    );
    window.command("Export the results").keys(&[Key::Enter]);
    assert!(
        window.on_disk("results/games.csv").contains("starter with clone,greedy with reborn,0,0,")
    );
    window.click("Fastest loss").wait_for("Greedy buys").wait_for("Move 0 of");
}

#[test]
fn an_unsaved_edit_is_compared_with_the_saved_tree() {
    let mut window = Window::on(STARTER);
    window.click("attack_face node").keys(&[Key::D]).chord(CTRL | Modifiers::SHIFT, Key::R);
    window
        .wait_for("the new starter is worse than the old starter")
        .wait_for("the old starter attacks the rival");
    assert!(window.shows("`disabled` is now true"));
    window.click("the old starter attacks the rival").wait_for("Starter attacks Player");
}

#[test]
fn a_tournament_has_a_cross_table_whose_cells_lead_to_their_games() {
    let mut window = Window::on(STARTER);
    window.command("Change the world").answer("Nim").wait_for("Nim to move").chord(CTRL, Key::Num5);
    window.click("Tournament").click("random").click("Run the experiment").wait_for("Finished.");
    assert!(
        window.shows("1. worlds/nim")
            && window.shows("Score")
            && window.click("greedy against worlds/nim").shows("0: greedy ")
    );
}
