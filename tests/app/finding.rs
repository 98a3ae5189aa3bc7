//! A command uses the files that its user means, or says which it used instead.

use crate::cli::Folder;

const TREE: &str = r#"Tree(format: 1, world: "nim", root: Fail(name: "a"))"#;
const DECK: &str = r#"Deck(format: 1, cards: {"dam": 1})"#;

#[test]
fn the_project_is_found_from_any_folder_within_it() {
    let folder = Folder::with(&[
        ("trees/deep/mine.ron", TREE),
        ("data/scenarios/s.ron", r#"Scenario(format: 1, tree: "deep/mine", must_not_run: ["a"])"#),
    ]);
    for within in ["trees", "trees/deep", "data/scenarios"] {
        let (out, err) = folder.run_in(within, "test", 1);
        assert!(out.contains("1 failed") && err.contains("using the project in"), "{out}{err}");
    }
    assert!(folder.run("check --project trees", 2).1.contains("lies in one"));
}

#[test]
fn the_starter_never_stands_in_without_a_word() {
    let nowhere = Folder::with(&[]);
    for command in ["test", "check --json", "fmt --check", "play starter random", "export starter"]
    {
        assert!(nowhere.run(command, 0).1.contains("starter stands in"), "{command}");
    }
    let bare = Folder::with(&[("trees/mine.ron", TREE)]);
    let (_, notes) = bare.run("play npc:novice random --deck-b reborn", 0);
    assert!(notes.contains("no NPC `novice`") && notes.contains("no deck `reborn`"), "{notes}");
    assert!(!Folder::project().run("play npc:novice random", 0).1.contains("stands in"));
}

#[test]
fn a_file_that_is_not_read_because_its_name_is_slightly_off_is_reported() {
    for (path, text, help) in [
        ("data/Decks/mine.ron", DECK, "rename the folder to data/decks/"),
        ("data/deck/mine.ron", DECK, "rename the folder to data/decks/"),
        ("data/mine.ron", DECK, "move it into data/decks/"),
        ("script/mine.lua", "", "move its files into scripts/"),
        ("trees/mine.lua", "", "move it into scripts/"),
        ("trees/other.ron.txt", TREE, "take `.txt` off"),
    ] {
        let folder = Folder::with(&[("trees/mine.ron", TREE), (path, text)]);
        let report = folder.json("check --deny-warnings", 1).remove(0);
        assert_eq!(report["diagnostics"][0]["code"], "overlooked", "{path}");
        assert!(folder.run("play random random --world nim", 0).1.contains(help), "{path}");
    }
    Folder::with(&[("trees/mine.ron", TREE), ("data/wolves/grey.ron", "Wolf(format: 1)")])
        .run("check --deny-warnings", 0);
}

#[cfg(target_os = "linux")]
#[test]
fn data_is_named_without_regard_to_case_or_the_form_of_an_accent_and_twins_are_an_error() {
    let folder = Folder::project();
    let deck = folder.read("data/decks/clone.ron");
    folder.write("data/decks/E\u{301}lan.ron", &deck);
    folder.run("play random random --deck-a élan", 0);
    folder.write("data/decks/élan.ron", &deck);
    assert!(folder.run("play random random --deck-a élan", 1).1.contains("duplicate-data"));
}
