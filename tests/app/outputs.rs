//! What commands write: never over someone else's file, and all or nothing.

use std::fs;

use crate::cli::Folder;

/// Each command that takes a file to write, with `FILE` for it.
const WRITERS: [&str; 8] = [
    "test --junit FILE",
    "export starter --format svg --out FILE",
    "export starter --format btcpp --out FILE",
    "export starter --format dot --out FILE",
    "export starter --format mermaid --out FILE",
    "games --player random --games 2 --out FILE",
    "play random random --record FILE",
    "tune npc:novice --trials 2 --games 2 --check 20 --state FILE",
];

#[test]
fn an_output_replaces_its_own_earlier_file_and_no_other() {
    let folder = Folder::project();
    let theirs = [
        folder.read("trees/starter.ron"),
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<root BTCPP_format=\"4\">\n</root>\n"
            .to_owned(),
        "game,notes\n1,mine\n".to_owned(),
        "{\"mine\": 1}".to_owned(),
    ];
    for command in WRITERS.map(|command| command.replace("FILE", "out")) {
        for text in &theirs {
            folder.write("out", text);
            let (_, error) = folder.run(&command, 1);
            assert!(error.contains("out"), "{command}: {error}");
            assert_eq!(&folder.read("out"), text, "{command}");
        }
        fs::remove_file(folder.path("out")).unwrap();
        folder.run(&command, 0);
        folder.run(&command, 0);
        assert!(!folder.read("out").is_empty());
    }
}

#[test]
fn an_export_of_tables_is_refused_whole_if_one_name_is_taken_and_the_results_are_still_told() {
    let folder = Folder::with(&[("out/games.csv", "my,own\n")]);
    let (told, error) = folder.run("simulate random random --games 2 --export out", 1);
    assert!(told.contains("random") && error.contains("games.csv is left as it is"), "{error}");
    assert_eq!(folder.path("out").read_dir().unwrap().count(), 1);
    assert_eq!(folder.read("out/games.csv"), "my,own\n");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_written_to_and_stays_a_pipe() {
    use std::os::unix::fs::FileTypeExt;

    let folder = Folder::project();
    let pipe = folder.path("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    for command in &WRITERS[..7] {
        let reader = std::thread::spawn({
            let pipe = pipe.clone();
            move || fs::read_to_string(pipe).unwrap()
        });
        folder.run(&command.replace("FILE", "pipe"), 0);
        assert!(pipe.metadata().unwrap().file_type().is_fifo(), "{command}");
        folder.run(&command.replace("FILE", "file"), 0);
        assert_eq!(reader.join().unwrap().lines().count(), folder.read("file").lines().count());
        fs::remove_file(folder.path("file")).unwrap();
    }
}

#[test]
fn a_failed_new_or_import_leaves_nothing_behind() {
    let xml = r#"<root BTCPP_format="4"><BehaviorTree ID="main"><Walk/></BehaviorTree></root>"#;
    for command in ["new project", "import in.xml --into project"] {
        let folder =
            Folder::with(&[("in.xml", xml), ("project/luals", "a file where a folder must go")]);
        folder.run(command, 1);
        assert_eq!(folder.path("project").read_dir().unwrap().count(), 1, "{command}");
        fs::remove_file(folder.path("project/luals")).unwrap();
        folder.run(command, 0);
    }
}

#[test]
fn a_reader_of_standard_error_that_has_gone_is_no_crash() {
    let folder = Folder::with(&[("trees/a.ron", "Tree(")]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tickwright"));
    let checked = command.arg("check").current_dir(folder.path(".")).stderr(writer).output();
    assert_eq!(checked.unwrap().status.code(), Some(1));
}

#[test]
fn a_pack_is_checked_loads_in_a_game_and_replaces_only_another_pack() {
    let folder = Folder::project();
    assert!(folder.run("pack --out ai.pack", 0).0.contains("does not hide"));
    folder.run("pack --out ai.pack", 0);
    let pack = folder.read("ai.pack");
    let sources = tickwright_runtime::Sources::from_pack("ai.pack", &pack).unwrap();
    assert_eq!(sources.get("trees/starter.ron"), Some(Ok(&*folder.read("trees/starter.ron"))));
    assert!(!pack.contains("data/scenarios"));

    let newer = pack.replacen("format: 1", "format: 2", 1);
    folder.write("newer.pack", &newer);
    folder.run("pack --out newer.pack", 1);
    folder.run("pack --out trees/starter.ron", 1);
    assert_eq!(folder.read("newer.pack"), newer);

    folder.write("trees/broken.ron", r#"Tree(format: 1, root: Action(leaf: "nothing"))"#);
    assert!(folder.run("pack --out ai.pack", 1).1.contains("Nothing was packed"));
    assert_eq!(folder.read("ai.pack"), pack);
}

#[test]
fn check_lists_the_actions_that_loading_would_restart_only_when_asked() {
    let folder = Folder::project();
    assert!(!folder.run("check", 0).1.contains("restarts-on-load"));
    let listed = folder.run("check --saves", 0).1;
    assert!(
        listed.contains("the Lua action `go_home`") && !listed.contains("trees/yard/guard.ron"),
        "{listed}"
    );
}
