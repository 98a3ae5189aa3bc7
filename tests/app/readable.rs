//! Trees and panels can be read at every size, and the canvas shows what its peers do.

use egui::{Key, Modifiers, PointerButton};
use egui_kittest::kittest::Queryable;

use crate::window::*;

const STARTER: &str = "trees/starter.ron";
const GUARD: &str = "trees/yard/guard.ron";
const GUARDED: &str = r#"Tree(format: 1, world: "markets", root: Fallback(name: "top", children: [
    Guard(name: "gate", lua: "true", abort: Both, child: Wait(name: "nap", seconds: 2)),
    Cooldown(name: "rest", seconds: 3, child: Wait(name: "doze", seconds: 4)),
]))"#;

/// The last is 1280 by 720 at 150%.
const SIZES: [[f32; 2]; 4] = [[1920.0, 1080.0], [1600.0, 900.0], [1280.0, 720.0], [853.0, 480.0]];

#[test]
fn the_running_node_of_a_large_tree_can_be_read_at_every_size_and_either_way_up() {
    let mut window = Window::on(STARTER);
    window.command("Change the world").answer("yard").wait_for("Guard 1, standing");
    window.chord(CTRL, Key::Num3).keys(&[Key::F6]).wait_for("move_to node, running");
    for _ in 0..2 {
        for [width, height] in SIZES {
            assert!(
                window.resize(width, height).can_read("move_to"),
                "{width}: {:#?}",
                window.painted()
            );
        }
        assert!(window.shows("Minimap"));
        window.command("Turn the tree");
    }
    assert!(window.resize(1280.0, 720.0).shows("Unfold search"), "an idle state is folded");
    assert!(window.click("Outline panel").shows("patrol in the outline, running"));
    window.click("dead in the outline").keys(&[Key::F2]).write("Died").keys(&[Key::Enter]);
    assert!(window.saved(GUARD).contains(r#"name: "Died""#));
}

#[test]
fn no_workspace_has_text_too_small_to_read_or_a_literal_backtick() {
    let mut window = Window::on_new(
        "trees/odd.ron",
        r#"Tree(format: 1, world: "markets", root: Action(leaf: "end_trun"))"#,
    );
    window.click("Problems panel").click("end_trun node").wait_for("Change it to end_turn");
    assert!(window.painted().iter().all(|text| !text.words.contains('`')), "{:?}", window.labels());
    window
        .click("Change it to end_turn")
        .chord(CTRL, Key::O)
        .answer("starter.ron")
        .command("Let this tree play");
    window.keys(&[Key::F12; 8]).wait_for("Turn 7");
    for [width, height] in SIZES {
        for workspace in [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6] {
            let painted = window.resize(width, height).chord(CTRL, workspace).painted();
            let has_letters =
                |text: &&Painted| text.words.contains(|letter: char| letter.is_ascii_alphabetic());
            let small: Vec<_> =
                painted.iter().filter(has_letters).filter(|text| text.size < 9.0).collect();
            assert!(small.is_empty(), "{width} {workspace:?}: {small:#?}");
        }
    }
}

#[test]
fn any_panel_takes_the_whole_window_and_gives_it_back() {
    let mut window = Window::on(STARTER);
    let before = window.rect("Canvas");
    assert!(
        window.click("Maximise Tree").rect("Canvas").width() > 1500.0 && !window.shows("Log panel")
    );
    assert_eq!(window.click("Restore Tree").rect("Canvas"), before);
    assert!(!window.double_click("Log panel").shows("Canvas"));
    assert!(window.chord(CTRL, Key::M).shows("Canvas"));
}

#[test]
fn a_subtree_is_opened_and_edited_in_place_and_its_bound_parameter_has_a_value() {
    let mut window = Window::on(STARTER);
    window.click("Open shared/loans in place").keys(&[Key::F12; 3]).wait_for("Turn 2");
    window.click("repay node").keys(&[Key::D]);
    assert!(
        window.shows("Take a turn node")
            && window.saved("trees/shared/loans.ron").contains("disabled: true")
    );
    window.click("Blackboard panel").wait_for("caution is now 3");
    assert!(!window.click("Close shared/loans").shows("repay node"));
}

#[test]
fn a_guard_shows_its_reach_and_a_wait_its_progress() {
    let mut window = Window::on_new("trees/guarded.ron", GUARDED);
    window.click("gate node");
    assert!(
        window.shows("The guard halts when it fails: nap")
            && window.shows("The guard takes over from: rest")
    );
    window.keys(&[Key::F6]).wait_for("nap node, running, 2.0 s left");
    window.keys(&[Key::F6]).wait_for("nap node, running, 1.9 s left");
}

#[test]
fn several_nodes_are_edited_at_once_and_share_a_comment_box() {
    let path = "trees/guarded.ron";
    let mut window = Window::on_new(path, GUARDED);
    window
        .click("nap node")
        .click_with("doze node", PointerButton::Primary, CTRL)
        .wait_for("They differ in seconds");
    window.fill("seconds", "7").keys(&[Key::Enter]);
    assert_eq!(window.saved(path).matches("seconds: 7").count(), 2);

    window.click("gate node").click_with("rest node", PointerButton::Primary, CTRL);
    window.chord(Modifiers::SHIFT, Key::C).write("Idle things");
    assert_eq!(window.labels().iter().filter(|label| *label == "Comment: Idle things").count(), 1);
    assert!(window.can_read("Idle things"));
}

#[test]
fn the_core_nodes_lead_the_palette_and_files_have_folders_and_a_filter() {
    let mut window = Window::on(STARTER);
    window.resize(1280.0, 720.0);
    assert!(["Guard", "Wait", "Cooldown"].iter().all(|kind| window.can_read(kind)));
    assert!(window.rect("Wait").top() < window.rect("Conditions (").top());
    window.resize(1600.0, 1000.0).click("Project panel");
    assert!(!window.shows("guard.ron") && window.shows("planner.ron"));
    window.click("Filter the files").write("guard");
    assert!(window.shows("guard.ron") && !window.shows("planner.ron"));
}

#[test]
fn dialogs_and_a_fifth_npc_fit_a_small_window() {
    let mut window = Window::on(STARTER);
    window.resize(1280.0, 720.0).command("New NPC").answer("novice").answer("zealous");
    assert!(
        window.chord(CTRL, Key::Num6).rect("Risk of zealous").right()
            < window.rect("Table panel").left()
    );
    window.resize(853.0, 480.0).keys(&[Key::F1]);
    assert!(window.can_read("Close"));
    window.keys(&[Key::Escape]).command("Rules of the game");
    assert!(window.can_read("Close"));
}

#[test]
fn the_welcome_screen_leads_to_the_tutorial_and_a_dialog_makes_a_folder() {
    let mut window = Window { harness: harness(None, None), folder: crate::cli::scratch() };
    let place = window.folder.path().display().to_string();
    window
        .settle()
        .click("New project…")
        .fill("Folder", &place)
        .click("New folder")
        .answer("games");
    assert!(window.path("games").is_dir());
    window.keys(&[Key::Escape]);
    window.harness.query_all_by_label_contains("Build your first tree").next().unwrap().click();
    assert!(window.settle().shows("Manual"));
}

#[test]
fn f1_opens_the_manual_at_the_selected_node_or_at_the_call_under_the_caret() {
    let mut window = Window::on(crate::window::SMALL);
    window.click("b node").keys(&[egui::Key::F1]).wait_for("Contents");
    let is_in_view = |window: &Window, words: &str| {
        window.painted().iter().any(|text| text.words.trim_start().starts_with(words))
    };
    assert!(is_in_view(&window, "Runs for a time") && !is_in_view(&window, "Resuming nodes"));
    window.click("Contents").wait_for("For designers");

    let mut window = Window::on_new("scripts/asking.lua", "-- hand");
    window.chord(crate::window::CTRL, egui::Key::End).keys(&[egui::Key::F1]).wait_for("Contents");
    assert!(is_in_view(&window, "The cards in our hand."));
}

#[test]
fn the_editors_fonts_have_every_character_of_the_manual() {
    let window = Window::on(crate::window::SMALL);
    let font = egui::FontId::proportional(14.0);
    let mut missing = std::collections::BTreeSet::new();
    for page in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap() {
        let path = page.unwrap().path();
        if path.is_dir() {
            continue;
        }
        for character in std::fs::read_to_string(path).unwrap().chars().filter(|c| !c.is_ascii()) {
            if !window.harness.ctx.fonts_mut(|fonts| fonts.has_glyph(&font, character)) {
                missing.insert(character);
            }
        }
    }
    assert_eq!(String::from_iter(missing), "");
}
