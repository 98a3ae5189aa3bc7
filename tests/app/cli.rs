//! The commands, run as the real binary.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::{Value, json};

pub const TICKWRIGHT: &str = env!("CARGO_BIN_EXE_tickwright");

/// Builds an example, since `cargo test --test app` builds none and would leave a stale one in place.
pub fn example(name: &str) -> PathBuf {
    // Wine has no cargo, so the examples have been built beforehand.
    if let Some(folder) = std::env::var_os("BUILT_EXAMPLES") {
        return Path::new(&folder).join(name).with_extension(std::env::consts::EXE_EXTENSION);
    }
    let built = Command::new(env!("CARGO"))
        .args(["build", "--frozen", "--example", name, "--message-format", "json"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter();
    let mut messages = messages.map(Result::<Value, _>::unwrap);
    let example = messages.find(|message| message["target"]["name"] == name).unwrap();
    example["executable"].as_str().unwrap().into()
}

pub fn tickwright(folder: &Path, arguments: &str) -> Output {
    output_of(Path::new(TICKWRIGHT), folder, arguments)
}

fn output_of(program: &Path, folder: &Path, arguments: &str) -> Output {
    let mut command = Command::new(program);
    command.args(arguments.split_whitespace()).current_dir(folder);
    command
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET")
        .output()
        .unwrap()
}

/// Under Wine, removing a folder that a window is still watching never ends. There they are left, and go with its drive.
pub fn scratch() -> tempfile::TempDir {
    let is_under_wine = std::env::var_os("WINEPREFIX").is_some() && cfg!(windows);
    tempfile::Builder::new().disable_cleanup(is_under_wine).tempdir().unwrap()
}

/// A folder, and the program that is run in it.
pub struct Folder(pub tempfile::TempDir, pub PathBuf);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(scratch(), TICKWRIGHT.into());
        for (path, text) in files {
            folder.write(path, text);
        }
        folder
    }

    /// A copy of the starter.
    pub fn project() -> Self {
        let folder = Self::with(&[]);
        folder.run("new .", 0);
        folder
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    /// Standard output and standard error.
    #[track_caller]
    pub fn run(&self, arguments: &str, code: i32) -> (String, String) {
        self.run_in(".", arguments, code)
    }

    #[track_caller]
    pub fn run_in(&self, subfolder: &str, arguments: &str, code: i32) -> (String, String) {
        let output = output_of(&self.1, &self.path(subfolder), arguments);
        let (out, err) =
            (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
        assert_eq!(output.status.code(), Some(code), "{arguments}\n{out}\n{err}");
        (out, err)
    }

    #[track_caller]
    pub fn json(&self, arguments: &str, code: i32) -> Vec<Value> {
        self.run(&format!("{arguments} --json"), code)
            .0
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

#[test]
fn simulate_gives_the_same_result_in_two_processes_and_with_any_jobs_in_any_folder() {
    let folder = Folder::with(&[]);
    let run = |options| {
        folder.json(&format!("simulate trees/starter.ron greedy --games 40 {options}"), 0).remove(0)
    };
    let report = run("--seed 3 --jobs 1");
    assert_eq!((&report, &report), (&run("--seed 3 --jobs 1"), &run("--seed 3 --jobs 2")));
    assert_ne!(report["hash"], run("--seed 4")["hash"]);
    for field in [
        "games",
        "wins",
        "draws",
        "first_seat_wins",
        "faults",
        "stalls",
        "score",
        "pairs",
        "elo",
        "elo_interval",
    ] {
        assert!(!report[field].is_null(), "{field} in {report}");
    }
}

#[test]
fn play_tells_a_game() {
    let folder = Folder::with(&[]);
    let game = folder.json("play starter random --seed 2 --deck-b reborn", 0).remove(0);
    assert_eq!(
        (&game["winner"], &game["moves"][0]["seat"], &game["moves"][0]["think_seconds"]),
        (&json!(0), &json!(0), &json!(0.1))
    );
    assert!(
        folder
            .run("play starter random --seed 2 --deck-b reborn", 0)
            .0
            .contains(game["hash"].as_str().unwrap())
    );
}

#[test]
fn a_new_project_is_clean_and_canonical_and_is_never_made_over_another() {
    let folder = Folder::with(&[]);
    folder.run("new é", 0);
    folder.run("check --deny-warnings --project é", 0);
    folder.run("--project é fmt --check", 0);
    folder.run("play é/trees/rusher.ron greedy", 0);
    assert!(folder.run("new é", 1).1.contains("nothing was written"));
}

#[test]
fn check_reports_everything_and_fails_on_errors() {
    let folder = Folder::with(&[
        ("trees/a.ron", "Tree(format: 1,\nroot: Inverter(child: Action(leaf: \"nope\")))"),
        ("trees/b.ron", "Tree(format: 1, blackboard: {\"idle\": Any()}, root: Fail())"),
    ]);
    let report = folder.json("check", 1).remove(0);
    let found: Vec<_> = report["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|found| json!([found["severity"], found["code"], found["file"], found["line"]]))
        .collect();
    assert_eq!(
        found,
        [
            json!(["error", "unknown-leaf", "trees/a.ron", 2]),
            json!(["warning", "unused-key", "trees/b.ron", 1])
        ]
    );
    assert_eq!(
        report["trees"],
        json!([{"path": "trees/a.ron", "nodes": 2}, {"path": "trees/b.ron", "nodes": 1}])
    );
    fs::remove_file(folder.0.path().join("trees/a.ron")).unwrap();
    folder.run("check", 0);
    folder.run("check --deny-warnings", 1);
}

#[test]
fn fmt_rewrites_once_and_leaves_alone_what_it_cannot_read() {
    let folder = Folder::with(&[
        ("trees/a.ron", "// Why.\nTree(format:1,root:Fail())"),
        ("trees/b.ron", "Tree(format: 9)"),
    ]);
    assert_eq!(folder.run("fmt --check", 1).0, "Would format trees/a.ron\n");
    assert_eq!(
        (folder.run("fmt", 1).0.as_str(), folder.run("fmt", 1).0.as_str()),
        ("Formatted trees/a.ron\n", "")
    );
    let read = |name| fs::read_to_string(folder.0.path().join("trees").join(name)).unwrap();
    assert_eq!(
        (read("a.ron").as_str(), read("b.ron").as_str()),
        ("// Why.\nTree(\n    format: 1,\n    root: Fail(),\n)\n", "Tree(format: 9)")
    );
}

#[test]
fn run_ticks_a_tree_with_mocks_that_need_no_script() {
    let tree = r#"Tree(format: 1, blackboard: {"n": Number(default: 2)}, root: ReactiveSequence(children: [
        Condition(leaf: "see_enemy"), Action(name: "Chase", leaf: "go")]))"#;
    let folder = Folder::with(&[
        ("guard.ron", tree),
        ("m.json", "\u{feff}{\"see_enemy\": [\"success\", \"failure\"], \"Chase\": [\"running\"]}"),
    ]);
    let ticks = folder.json("run guard.ron --ticks 3 --mock m.json", 0);
    assert_eq!(
        ticks.iter().map(|tick| &tick["root"]).collect::<Vec<_>>(),
        ["running", "failure", "running"]
    );
    assert_eq!(ticks[1]["blackboard"], json!({"n": 2}));
    let events = json!([{"event": "tick", "name": "see_enemy", "status": "failure"}, {"event": "halt", "name": "Chase", "status": null}]);
    assert_eq!(ticks[1]["events"], events);
    assert_eq!(folder.json("run starter --ticks 150", 0).len(), 150);
}

#[test]
fn a_faulting_game_is_reported_with_the_command_that_replays_it() {
    let folder = Folder::with(&[(
        "trees/it.ron",
        r#"Tree(format: 1, world: "markets", root: Action(lua: "error('oops')"))"#,
    )]);
    let (_, told) = folder.run("simulate random it --games 2", 1);
    let command = told.lines().find_map(|line| line.trim().strip_prefix("tickwright ")).unwrap();
    assert!(folder.run(command, 1).1.contains("oops"));
    assert_eq!(folder.json("run it", 1)[0]["root"], "fault");
}

#[test]
fn export_keeps_a_users_text_as_text() {
    let folder = Folder::with(&[(
        "trees/it.ron",
        r#"Tree(format: 1, root: Inverter(child: Log(name: "<a>&\u{1}", message: "</svg>")))"#,
    )]);
    let svg = folder.run("export it", 0).0;
    let picture = roxmltree::Document::parse(&svg).unwrap();
    assert!(picture.descendants().any(|node| node.text() == Some("<a>&\u{fffd}")), "{svg}");
}

#[test]
fn a_wrong_call_exits_2_and_names_the_cause() {
    let folder = Folder::with(&[]);
    for (arguments, part) in [
        ("simulate startr random", "did you mean `starter`?"),
        ("play random random --deck-a clown", "did you mean `clone`?"),
        ("play random random --world chess", "no world `chess`"),
        ("simulate random random --games 0", "--games"),
        ("check --project nowhere", "does not exist"),
        ("run starter --mock none.json", "none.json"),
        ("chekc", "did you mean `check`?"),
    ] {
        assert!(folder.run(arguments, 2).1.contains(part), "{arguments}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_it_says_so_and_lists_what_needs_no_window() {
    let (_, told) = Folder::with(&[]).run("", 1);
    assert!(
        told.contains("no display")
            && told.contains("tickwright simulate")
            && !told.contains(".rs"),
        "{told}"
    );
}

#[test]
fn a_recorded_game_is_verified_anywhere_and_a_file_that_is_not_ours_is_never_written_over() {
    let folder =
        Folder::with(&[("notes.txt", "mine"), ("new.replay", "{\"tickwright_replay\":9}")]);
    let game = folder.json("play starter random --record game.replay", 0);
    fs::create_dir(folder.0.path().join("trees")).unwrap();
    assert_eq!(folder.json("replay game.replay", 0), game);
    let text = fs::read_to_string(folder.0.path().join("game.replay")).unwrap();
    for (name, text, part) in [
        ("cut", text[..5000].to_owned(), "cut off"),
        ("other", text.replacen("\"seed\":1", "\"seed\":2", 1), "at move 1"),
    ] {
        fs::write(folder.0.path().join(name), text).unwrap();
        assert!(folder.run(&format!("replay {name}"), 1).1.contains(part), "{name}");
    }
    for file in ["notes.txt", "new.replay"] {
        assert!(
            folder
                .run(&format!("play random random --record {file}"), 1)
                .1
                .contains("is left as it is")
        );
    }
    assert!(folder.run("replay new.replay", 1).1.contains("newer release"));
}

#[test]
fn test_writes_junit_that_keeps_a_users_text_as_text_and_fails_when_it_should() {
    let scenario = r#"Scenario(format: 1, tree: "it", must_run: ["<\"a\">&"])"#;
    let tree = r#"Tree(format: 1, root: Fallback(children: [Succeed(), Fail(name: "<\"a\">&")]))"#;
    let folder = Folder::with(&[
        ("trees/it.ron", tree),
        ("data/scenarios/a&b.ron", scenario),
        ("data/scenarios/bad.ron", "Scenario("),
    ]);
    assert_eq!(folder.json("test --junit out.xml", 1)[0]["failed"], 2);
    let xml = fs::read_to_string(folder.0.path().join("out.xml")).unwrap();
    let report = roxmltree::Document::parse(&xml).unwrap();
    let attribute = |tag, name| {
        report.descendants().find(|node| node.has_tag_name(tag)).unwrap().attribute(name).unwrap()
    };
    assert_eq!(
        [
            attribute("testcase", "name"),
            attribute("failure", "message"),
            attribute("testsuite", "errors")
        ],
        ["a&b", "`<\"a\">&` did not run", "1"]
    );
    folder.run("test nothing", 2);
    assert!(
        Folder::with(&[("trees/it.ron", tree)]).run("test", 1).1.contains("nothing was tested")
    );
    Folder::with(&[]).run("test lethal", 0);
}

/// docs/tutorial.md and its screenshots tell of this game.
#[test]
fn the_tutorials_game_goes_as_it_says() {
    let folder = Folder::with(&[]);
    let [before, after] = ["apprentice", "starter"]
        .map(|tree| folder.run(&format!("play {tree} greedy --seed 22 --deck-b reborn"), 0).0);
    let lines: Vec<_> = before.lines().collect();
    assert!(
        lines[50].contains("attacks Food Truck")
            && lines[53].ends_with("health falls to 1.")
            && lines[54].contains("ends the turn"),
        "{before}"
    );
    assert!(after.lines().nth(53).unwrap().starts_with("A (starter) wins"), "{after}");
}

#[test]
fn analyse_gives_the_moves_the_best_one_and_the_counts() {
    let folder = Folder::with(&[]);
    let fields = |arguments: &str, names: &str| {
        let report = folder.json(&format!("analyse {arguments}"), 0).remove(0);
        names.split(' ').map(|name| report[name].clone()).collect::<Value>()
    };
    assert_eq!(
        fields("--world nim --player minimax:4", "over legal best value"),
        json!([false, [1, 2, 3], 1, 6])
    );
    assert_eq!(fields("--world oware --perft 4", "scores perft"), json!([[0, 0], 1014]));
    assert_eq!(
        fields("--world tictactoe --moves 0,3,1,4,2", "over scores legal best"),
        json!([true, [1, 0], [], null])
    );
    assert_eq!(fields("--player worlds/tictactoe --moves 0,4,1", "best value"), json!([2, null]));
    assert_eq!(fields("--moves keep,keep --player mcts:20", "to_move steps"), json!([0, 20]));
    assert!(folder.run("analyse --world nim --player minimax:4 --tree", 0).0.contains("α cut-off"));
    assert!(folder.run("analyse --world oware --moves 0,0,0", 2).1.contains("that house is empty"));
    assert!(folder.run("analyse --world go", 2).1.contains("there is no world `go`"));
    assert!(folder.run("analyse --player mcts:lots", 2).1.contains("whole number"));
}
