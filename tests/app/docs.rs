//! The examples in the manual and in `--help`. Those in Rust are doctests.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::cli::{Folder, tickwright};

/// Each fenced block of a language, with its page.
pub fn blocks(language: &str) -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pages: Vec<_> =
        root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    // The runtime's own tests run the examples of nodes, and those of the engines run the program for LÖVE.
    pages
        .retain(|page| page.is_file() && !page.ends_with("nodes.md") && !page.ends_with("love.md"));
    pages.sort();
    let mut found = Vec::new();
    for page in pages {
        let text = fs::read_to_string(&page).unwrap();
        let fenced =
            text.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language));
        found.extend(fenced.map(|block| (page.display().to_string(), block.to_owned())));
    }
    assert!(!found.is_empty());
    found
}

#[test]
fn every_file_in_the_manual_checks() {
    let kinds = [
        ("Tree(", "trees"),
        ("Npc(", "data/npcs"),
        ("Map(", "data/maps"),
        ("Model(", "data/models"),
        ("Scenario(", "data/scenarios"),
        ("Cards(", "data/cards"),
        ("Deck(", "data/decks"),
    ];
    let ron = blocks("ron").into_iter().map(|(page, text)| {
        let code = text
            .lines()
            .map(str::trim)
            .find(|line| !line.is_empty() && !line.starts_with("//"))
            .unwrap();
        match kinds.iter().find(|(start, _)| code.starts_with(start)) {
            Some((_, folder)) => (page, format!("{folder}/example.ron"), text),
            None => {
                (page, "trees/example.ron".to_owned(), format!("Tree(format: 1, root: {text})"))
            }
        }
    });
    let lua = blocks("lua").into_iter().map(|(page, text)| {
        if text.contains("format = 1") {
            return (page, "worlds/example/world.lua".to_owned(), text);
        } else if page.ends_with("lua-worlds.md") || page.ends_with("your-game-in-lua.md") {
            // These are fields of a world.
            return (page, "scripts/example.lua".to_owned(), format!("return {{ {text} }}"));
        }
        let script = if text.contains("function(ctx") {
            text
        } else {
            format!("action('example', function(ctx) {text} end)")
        };
        (page, "scripts/example.lua".to_owned(), script)
    });
    for (page, path, text) in ron.chain(lua) {
        let folder = Folder::with(&[]);
        folder.run(if path.starts_with("scripts") { "new . --empty" } else { "new ." }, 0);
        folder.write(&path, &text);
        let report: serde_json::Value =
            serde_json::from_slice(&tickwright(folder.0.path(), "check --json").stdout).unwrap();
        // A tree in the manual may call leaves that are left to the reader.
        let mut errors = report["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|found| found["severity"] == "error" && found["code"] != "unknown-leaf");
        assert_eq!(errors.next(), None, "in {page}");
    }
}

#[test]
fn every_command_in_the_manual_runs() {
    let formats = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats");
    let replay = fs::read_to_string(formats.join("game.replay")).unwrap().replacen(
        "\"Greedy\"",
        "\"Human\"",
        1,
    );
    let folder = Folder::with(&[
        ("games/ana/1.replay", &replay),
        ("patrol.xml", "<root><BehaviorTree><Walk/></BehaviorTree></root>"),
        (
            "examples/pasture/trees/sheep.ron",
            include_str!("../../examples/pasture/trees/sheep.ron"),
        ),
        ("mocks.json", r#"{"see_enemy": ["failure"]}"#),
    ]);
    let path = folder.0.path();
    folder.run("new .", 0);
    fs::write(
        path.join("trees/guard.ron"),
        r#"Tree(format: 1, root: Condition(name: "see_enemy", lua: "true"))"#,
    )
    .unwrap();
    for git in [
        "init -q -b main",
        "add .",
        "-c user.name=test -c user.email=test@example.com commit -q -m start",
    ] {
        assert!(
            Command::new("git").args(git.split(' ')).current_dir(path).status().unwrap().success()
        );
    }
    for (page, block) in blocks("sh") {
        for line in block.lines().filter_map(|line| line.trim().strip_prefix("tickwright ")) {
            let (line, file) =
                line.split_once(" > ").map_or((line, None), |(line, file)| (line, Some(file)));
            let mut words = shlex::split(line).unwrap();
            // Fewer games make the same point.
            let smaller = match words[0].as_str() {
                "tune" => "--games 2 --trials 2 --check 20",
                "best-deck" => "--rounds 1 --games 2 --check 20",
                "learn" | "games" => "--games 40",
                "simulate" | "compare" | "tournament" | "tells" if !line.contains("--replays") => {
                    "--games 4"
                }
                _ => "",
            };
            for [flag, count] in smaller.split(' ').collect::<Vec<_>>().as_chunks().0 {
                words
                    .iter()
                    .position(|word| word == flag)
                    .into_iter()
                    .for_each(|at| drop(words.drain(at..at + 2)));
                words.extend([flag, count].map(|word| (*word).to_owned()));
            }
            let mut command = Command::new(env!("CARGO_BIN_EXE_tickwright"));
            let output = command
                .args(&words)
                .current_dir(path)
                .env_remove("DISPLAY")
                .env_remove("WAYLAND_DISPLAY")
                .output()
                .unwrap();
            let said = String::from_utf8_lossy(&output.stderr);
            let ran = if words[0].contains('/') || words.len() == 1 && path.join(&words[0]).is_dir()
            {
                // There is no display, so a command that opens the editor must get as far as the window.
                output.status.code() == Some(1) && said.contains("These commands need no window")
            } else {
                matches!(output.status.code(), Some(0 | 1)) && !said.contains("error")
            };
            assert!(ran, "in {page}: {line}\n{said}");
            file.into_iter().for_each(|file| fs::write(path.join(file), &output.stdout).unwrap());
        }
    }
}

#[test]
fn shells_can_complete_every_command() {
    let script = Folder::with(&[]).run("completions bash", 0).0;
    assert!(["simulate", "--target", "--into"].iter().all(|word| script.contains(word)));
}
