//! Nothing is ever lost.

use egui::{Key, ViewportCommand, ViewportEvent, ViewportId};

use crate::window::*;

/// Groot2 #58: save was greyed out on an invalid tree.
#[test]
fn an_invalid_tree_saves_and_its_problem_leads_to_its_node() {
    let mut window = Window::on(SMALL);
    window
        .click("right node")
        .keys(&[Key::A])
        .answer("inverter")
        .wait_for("1 error")
        .expect("top(left(a b) right(c Inverter))");
    window
        .click("top node")
        .click("Problems panel")
        .click("Inverter needs a child")
        .keys(&[Key::Delete])
        .wait_for("No problems");
}

#[test]
fn closing_asks_first() {
    let mut window = Window::on(SMALL);
    window.click("a node").keys(&[Key::Delete]);
    for (answer, stays_open) in [("Cancel", true), ("Save", false)] {
        window
            .harness
            .input_mut()
            .viewports
            .entry(ViewportId::ROOT)
            .or_default()
            .events
            .push(ViewportEvent::Close);
        window.harness.step();
        assert!(
            window.harness.output().viewport_output[&ViewportId::ROOT]
                .commands
                .contains(&ViewportCommand::CancelClose)
        );
        assert_eq!(window.settle().click(answer).shows("top node"), stays_open);
        assert_eq!(window.on_disk(SMALL).contains("Condition"), stays_open);
    }
}

#[test]
fn a_read_only_file_gives_an_error_and_keeps_the_work() {
    let mut window = Window::on(SMALL);
    let writable = window.path(SMALL).metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    std::fs::set_permissions(window.path(SMALL), read_only).unwrap();
    assert!(
        window
            .click("a node")
            .keys(&[Key::Delete])
            .expect("top(left(a b) right(c))")
            .shows("read-only")
    );
    std::fs::set_permissions(window.path(SMALL), writable).unwrap();
    window.expect("top(left(b) right(c))");
}

#[test]
fn an_outside_change_to_a_clean_file_is_a_reload_that_can_be_undone() {
    let mut window = Window::on(SMALL);
    std::fs::write(window.path(SMALL), window.on_disk(SMALL).replace("\"left\"", "\"theirs\""))
        .unwrap();
    window.wait_for("theirs node").chord(CTRL, Key::Z).expect("top(left(a b) right(c))");
}

#[test]
fn an_outside_change_to_an_edited_file_is_a_choice_that_keeps_both() {
    for (choice, kept, backup, in_backup) in [
        ("Keep mine", "top(left(a b))", "theirs", "\"theirs\""),
        ("Take theirs", "top(theirs(a b) right(c))", "mine", "\"left\""),
    ] {
        let mut window = Window::on(SMALL);
        window.click("right node").keys(&[Key::Delete]);
        std::fs::write(window.path(SMALL), window.on_disk(SMALL).replace("\"left\"", "\"theirs\""))
            .unwrap();
        window
            .wait_for("changed on disk")
            .expect("top(theirs(a b) right(c))")
            .click(choice)
            .expect(kept);
        assert!(window.on_disk(&format!("{SMALL}.{backup}-1.bak")).contains(in_backup));
    }
}

#[test]
fn a_tree_that_does_not_parse_opens_as_text_at_its_error_and_is_not_overwritten() {
    let mut window = Window::on(SMALL);
    let broken = "Tree(format: 1, root: Sequence(children: [\n, Fail()]))";
    std::fs::write(window.path(SMALL), broken).unwrap();
    assert_eq!(window.wait_for("does not parse. Line 2").saved(SMALL), broken);
    window
        .write("Succeed()")
        .wait_for("Open as a tree")
        .click("Open as a tree")
        .expect("Sequence(Succeed Fail)");
}

#[test]
fn two_windows_unsaved_edits_to_one_file_are_a_choice_that_keeps_both() {
    for (choice, kept, other) in
        [("Keep this version", "second", "first"), ("Take the other", "first", "second")]
    {
        let Window { harness: closed, folder } = Window::on(SMALL);
        drop(closed);
        let saved = std::fs::read_to_string(folder.path().join(SMALL)).unwrap();
        std::fs::create_dir_all(folder.path().join(".tickwright")).unwrap();
        for (seconds, name) in [(1, "first"), (2, "second")] {
            let entry = serde_json::json!({ "path": SMALL, "text": saved.replace("top", name) });
            let journal = folder.path().join(format!(".tickwright/unsaved-{name}.json"));
            std::fs::write(
                &journal,
                serde_json::json!({ "format": 1, "files": [entry] }).to_string(),
            )
            .unwrap();
            let written = std::time::UNIX_EPOCH + std::time::Duration::from_secs(seconds);
            std::fs::File::options()
                .write(true)
                .open(&journal)
                .unwrap()
                .set_modified(written)
                .unwrap();
        }
        let mut window =
            Window { harness: harness(Some(folder.path().to_owned()), Some(SMALL)), folder };
        assert_eq!(window.wait_for("unsaved edits in two windows").saved(SMALL), saved);
        // These journals do not say what they were edits of, so there is a conflict with the disk as well.
        window.click(choice).click("Keep mine").expect(&format!("{kept}(left(a b) right(c))"));
        let files = window.path("trees").read_dir().unwrap().map(|entry| entry.unwrap().path());
        let mut backups = files.filter(|file| file.extension().is_some_and(|end| end == "bak"));
        assert!(backups.any(|backup| std::fs::read_to_string(backup).unwrap().contains(other)));
    }
}
