//! Merging trees: the command, the driver under real git, and the editor's views of conflicts and changes.

use std::process::Command;

use egui::{Key, Modifiers};

use crate::cli::Folder;
use crate::window::{CTRL, Window, harness};

const TREE: &str = "trees/guard.ron";
const BASE: &str = r#"Tree(
    format: 1,
    root: Fallback(id: "top", name: "top", children: [
        // Runs first.
        Sequence(id: "left", name: "left", children: [
            Wait(id: "a", name: "a", seconds: 1),
            Wait(id: "b", name: "b", seconds: 2),
        ]),
        Sequence(id: "right", name: "right", children: [
            Wait(id: "c", name: "c", seconds: 3),
        ]),
    ]),
)
"#;
const B: &str = "            Wait(id: \"b\", name: \"b\", seconds: 2),\n";

/// Gives the base with some waits changed from one length to another.
fn with_seconds(changes: &[(u8, u8)]) -> String {
    changes.iter().fold(BASE.to_owned(), |text, (from, to)| {
        text.replace(&format!("seconds: {from})"), &format!("seconds: {to})"))
    })
}

fn with_b_moved(text: &str) -> String {
    let line = text.lines().find(|line| line.contains("\"b\"")).unwrap().to_owned() + "\n";
    text.replace(&line, "").replace("seconds: 3),\n", &format!("seconds: 3),\n{line}"))
}

/// Says whether git succeeded.
fn git(folder: &Folder, arguments: &str) -> bool {
    let settings = "-c user.name=Test -c user.email=test@example.com -c core.autocrlf=false";
    let mut command = Command::new("git");
    command.args(settings.split(' ')).args(arguments.split(' ')).current_dir(folder.path(""));
    command.output().unwrap().status.success()
}

/// A repository on the branch `ours`, beside the branch `theirs`.
fn repository(has_driver: bool, [base, ours, theirs]: [&str; 3]) -> Folder {
    let folder = Folder::with(&[(TREE, base), (".gitattributes", "*.png binary")]);
    assert!(git(&folder, "init -q -b ours"));
    if has_driver {
        folder.run("merge-tree --install", 0);
    }
    assert!(git(&folder, "add .") && git(&folder, "commit -qm Base"));
    for (checkout, text) in [("checkout -qb theirs", theirs), ("checkout -q ours", ours)] {
        assert!(git(&folder, checkout));
        folder.write(TREE, text);
        assert!(git(&folder, "commit -qam Edit --allow-empty"));
    }
    folder
}

fn window_on(Folder(folder, _): Folder) -> Window {
    let mut window = Window { harness: harness(Some(folder.path().to_owned()), None), folder };
    window.settle();
    window
}

#[test]
fn git_merges_rebases_and_cherry_picks_by_node() {
    let ours = with_b_moved(&with_seconds(&[(1, 10)]));
    let versions = [BASE, &ours, &with_seconds(&[(2, 20)])];
    for command in ["merge theirs -m Merge", "rebase theirs", "cherry-pick theirs"] {
        assert!(!git(&repository(false, versions), command), "{command} needs no driver");
        let folder = repository(true, versions);
        assert!(git(&folder, command), "{command}");
        assert_eq!(folder.read(TREE), with_b_moved(&with_seconds(&[(1, 10), (2, 20)])));
    }
}

#[test]
fn installing_twice_adds_one_line_and_needs_a_repository() {
    let folder = repository(true, [BASE; 3]);
    folder.run("merge-tree --install", 0);
    assert_eq!(folder.read(".gitattributes"), "*.png binary\ntrees/**/*.ron merge=tickwright\n");
    let said = Folder::with(&[(TREE, BASE)]).run("merge-tree --install", 1).1;
    assert!(said.contains("no git repository"), "{said}");
}

#[test]
fn a_conflict_holds_both_sides_and_no_marker_hides_in_a_text() {
    let noted = |last: &str| {
        BASE.replace("seconds: 1", &format!("note: r#\"one\n{last}\nend\"#, seconds: 1"))
    };
    let theirs = noted("theirs").replace("seconds: 3", "seconds: 30");
    let folder =
        Folder::with(&[("base", &noted("two")), (TREE, &noted("ours")), ("theirs", &theirs)]);
    let said = folder.run(&format!("merge-tree base {TREE} theirs"), 1).1;
    assert!(said.contains("`note` of Wait \"a\""), "{said}");
    let line = |last| {
        format!(
            "            Wait(id: \"a\", name: \"a\", note: r#\"one\n{last}\nend\"#, seconds: 1),\n"
        )
    };
    let conflict =
        format!("<<<<<<< ours\n{}=======\n{}>>>>>>> theirs\n", line("ours"), line("theirs"));
    assert_eq!(folder.read(TREE), theirs.replace(&line("theirs"), &conflict));
    let (report, said) = folder.run("check", 1);
    assert!((report + &said).contains("merge conflict"));
}

#[test]
fn files_as_people_save_them_merge_the_same_and_keep_their_line_ends() {
    let ours = format!("\u{feff}{}", with_seconds(&[(1, 10)]).replace('\n', "\r\n"));
    let folder = Folder::with(&[("base", BASE), ("ours", &ours)]);
    let theirs = format!("\u{feff}{}", with_seconds(&[(2, 20)]).replace("    ", "\t"));
    std::fs::write(
        folder.path("theirs"),
        Vec::from_iter(theirs.encode_utf16().flat_map(u16::to_le_bytes)),
    )
    .unwrap();
    folder.run("merge-tree base ours theirs", 0);
    assert_eq!(folder.read("ours"), with_seconds(&[(1, 10), (2, 20)]).replace('\n', "\r\n"));
}

#[test]
fn what_cannot_be_read_is_refused_or_left_to_git() {
    let newer = BASE.replace("format: 1", "format: 9");
    let broken = BASE.replace("seconds: 3)", "seconds: 3");
    for (versions, cause) in
        [([BASE, &newer, BASE], "format 9"), ([BASE, BASE, &broken], "theirs:")]
    {
        let folder =
            Folder::with(&[("base", versions[0]), ("ours", versions[1]), ("theirs", versions[2])]);
        let said = folder.run("merge-tree base ours theirs", 2).1;
        assert!(said.contains(cause) && folder.read("ours") == versions[1], "{said}");
    }
    let folder = repository(true, [BASE, &with_seconds(&[(1, 10)]), &broken]);
    assert!(git(&folder, "merge theirs -m Merge"));
    assert_eq!(folder.read(TREE), broken.replace("seconds: 1)", "seconds: 10)"));
}

#[test]
fn the_editor_shows_both_sides_and_takes_a_pick_for_each_conflict() {
    let ours = with_seconds(&[(1, 10)]).replace(B, "");
    let theirs = with_seconds(&[(1, 11), (2, 20), (3, 30)]);
    for has_driver in [true, false] {
        let folder = repository(has_driver, [BASE, &ours, &theirs]);
        assert!(!git(&folder, "merge theirs"));
        let mut window = window_on(folder);
        window.wait_for("2 conflicts").wait_for("Deleted");
        let drawn = |name: &str| window.labels().iter().filter(|label| *label == name).count();
        assert_eq!([drawn("a node"), drawn("b node")], [2, 1]);
        window
            .click("Keep theirs")
            .wait_for("1 conflict.")
            .chord(CTRL, Key::Z)
            .wait_for("2 conflicts");
        window
            .click("Keep theirs")
            .wait_for("seconds of Wait")
            .click("Keep ours")
            .wait_for("is merged");
        assert_eq!(window.saved(TREE), with_seconds(&[(1, 10), (2, 20), (3, 30)]));
        assert_eq!(std::fs::read_dir(window.path("trees")).unwrap().count(), 1);
    }
}

#[test]
fn the_editor_merges_what_git_alone_could_not() {
    let folder = repository(false, [BASE, &with_seconds(&[(1, 10)]), &with_seconds(&[(2, 20)])]);
    assert!(!git(&folder, "merge theirs"));
    let marked = folder.read(TREE);
    let mut window = window_on(folder);
    window.click("Use the merged tree");
    assert_eq!(window.saved(TREE), with_seconds(&[(1, 10), (2, 20)]));

    // With no ancestor to be had, nobody can tell who changed what.
    let mut window = window_on(Folder::with(&[(TREE, &marked)]));
    window.wait_for("Ours (HEAD)").click("Keep ours").wait_for("1 conflict.").click("Keep theirs");
    assert_eq!(window.saved(TREE), with_seconds(&[(1, 10), (2, 20)]));
}

#[test]
fn changes_since_the_last_commit_are_shown_and_revert_one_by_one() {
    let folder = repository(false, [BASE; 3]);
    folder.write(TREE, &with_seconds(&[(1, 10), (3, 30)]).replace(B, ""));
    let mut window = window_on(folder);
    window.command("changes since").wait_for("3 changes since the last commit");
    window.click("c node").chord(Modifiers::SHIFT, Key::G).wait_for("2 changes");
    window.click("Revert: Wait \"b\" was deleted").wait_for("of Wait \"a\" was 1, and is now 10");
    assert_eq!(window.saved(TREE), with_seconds(&[(1, 10)]));
    window.click("b node").chord(Modifiers::SHIFT, Key::G).wait_for("as it was in the last commit");

    window_on(Folder::with(&[(TREE, BASE)]))
        .command("changes since")
        .wait_for("in no git repository");
}
