//! `compare` reads a git revision as a checkout of it would be, or says that it cannot.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::cli::Folder;

const MAIN: &str = r#"Tree(format: 1, world: "nim", root: Subtree(tree: "lib/part"))"#;
const PART: &str =
    r#"Tree(format: 1, root: Action(name: "old", lua: "world:make(world:moves()[1])"))"#;
const COMPARE: &str = "compare main --games 4";

fn git(folder: &Folder, within: &str, arguments: &str) {
    let settings = "-c user.name=Test -c user.email=test@example.com -c protocol.file.allow=always";
    let mut command = Command::new("git");
    command.args(settings.split(' ')).args(arguments.split(' ')).current_dir(folder.path(within));
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn commit(folder: &Folder, within: &str) {
    for arguments in ["init -q", "add .", "commit -qm Start"] {
        git(folder, within, arguments);
    }
}

/// Changes the subtree, and expects the comparison to find just that.
#[track_caller]
fn expect_one_change(folder: &Folder) {
    folder.write("game/trees/lib/part.ron", &PART.replace("old", "new"));
    let (report, _) = folder.run_in("game", &format!("{COMPARE} --json"), 0);
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    let changes = report["changes"].as_array().unwrap();
    assert!(changes.len() == 1 && changes[0]["text"].to_string().contains("`name`"), "{changes:?}");
}

#[test]
fn a_link_within_the_repository_is_followed() {
    let folder = Folder::with(&[("game/trees/main.ron", MAIN), ("common/part.ron", PART)]);
    symlink("../../common", folder.path("game/trees/lib")).unwrap();
    commit(&folder, ".");
    expect_one_change(&folder);
}

#[test]
fn a_submodule_is_read_at_the_commit_that_the_revision_names() {
    let folder = Folder::with(&[("game/trees/main.ron", MAIN), ("common/part.ron", PART)]);
    commit(&folder, "common");
    git(&folder, "game", "init -q");
    git(&folder, "game", "submodule -q add ../common trees/lib");
    commit(&folder, "game");
    expect_one_change(&folder);
    git(&folder, "game/trees/lib", "commit -qam Change");
    expect_one_change(&folder);
}

#[test]
fn a_link_out_of_the_repository_gives_an_error_and_no_verdict() {
    let folder = Folder::with(&[("game/trees/main.ron", MAIN), ("common/part.ron", PART)]);
    symlink("../../common", folder.path("game/trees/lib")).unwrap();
    commit(&folder, "game");
    let (verdict, error) = folder.run_in("game", COMPARE, 2);
    assert!(
        verdict.is_empty() && error.contains("git does not know what trees/lib held"),
        "{error}"
    );
}

#[test]
fn it_works_in_a_hook_of_a_worktree() {
    let folder =
        Folder::with(&[("main/game/trees/main.ron", MAIN), ("main/game/trees/lib/part.ron", PART)]);
    commit(&folder, "main");
    git(&folder, "main", "worktree add -q ../side");
    let hook = folder.path("main/.git/hooks/pre-commit");
    let script = format!(
        "#!/bin/sh\n'{}' --project game {COMPARE} > ../told\n",
        env!("CARGO_BIN_EXE_tickwright")
    );
    fs::create_dir_all(hook.parent().unwrap()).unwrap();
    fs::write(&hook, script).unwrap();
    fs::set_permissions(&hook, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    folder.write("side/game/trees/lib/part.ron", &PART.replace("old", "new"));
    git(&folder, "side", "commit -qam Change");
    assert!(folder.read("told").contains("`name`"));
}
