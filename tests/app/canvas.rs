//! Each gesture that edits or moves about a tree.

use egui::{Event, Key, Modifiers, OutputCommand, PointerButton, vec2};

use crate::window::*;

const MIDDLE: [f32; 2] = [0.5, 0.5];

#[test]
fn dragging_from_the_palette_adds_beside_under_or_around() {
    let mut window = Window::on(SMALL);
    window.drag("Parallel", "b node", [0.5, 0.05]).expect("top(left(a Parallel b) right(c))");
    window
        .drag("has_lethal", "right node", MIDDLE)
        .expect("top(left(a Parallel b) right(c has_lethal))");
    window
        .click("Filter the palette")
        .write("invert")
        .drag("Inverter", "a node", MIDDLE)
        .expect("top(left(Inverter(a) Parallel b) right(c has_lethal))");
}

#[test]
fn dragging_a_node_reorders_and_reparents_but_never_into_itself() {
    let mut window = Window::on(SMALL);
    window.drag("a node", "b node", [0.5, 0.95]).expect("top(left(b a) right(c))");
    window.drag("b node", "right node", MIDDLE).expect("top(left(a) right(c b))");
    window.drag("right node", "c node", MIDDLE).expect("top(left(a) right(c b))");
    window.chord(CTRL, Key::Z).chord(CTRL, Key::Z).expect("top(left(a b) right(c))");
    window.chord(CTRL | Modifiers::SHIFT, Key::Z).expect("top(left(b a) right(c))");
}

#[test]
fn several_nodes_are_selected_by_click_or_by_box() {
    let mut window = Window::on(SMALL);
    window
        .click("a node")
        .click_with("c node", PointerButton::Primary, CTRL)
        .keys(&[Key::D])
        .expect("top(left(-a b) right(-c))");
    let (from, to) =
        (window.rect("a node").right_top() + vec2(6.0, -20.0), window.rect("b node").center());
    window
        .drag_with(PointerButton::Primary, from, to)
        .keys(&[Key::W])
        .answer("parallel")
        .expect("top(left(Parallel(-a b)) right(-c))");
    window
        .click_with("right node", PointerButton::Secondary, Modifiers::NONE)
        .click("Delete")
        .expect("top(left(Parallel(-a b)))");
}

#[test]
fn a_tree_is_built_and_rearranged_by_keyboard_alone() {
    use Key::*;
    let mut window = Window::on(SMALL);
    window
        .keys(&[ArrowDown, ArrowRight, ArrowDown, A])
        .answer("haslet")
        .expect("top(left(a b) right(c has_lethal))");
    window.chord(Modifiers::ALT, ArrowUp).expect("top(left(a b) right(has_lethal c))");
    window.chord(Modifiers::ALT, ArrowLeft).expect("top(left(a b) right(c) has_lethal)");
    window
        .chord(Modifiers::ALT, ArrowRight)
        .chord(CTRL, D)
        .expect("top(left(a b) right(c has_lethal has_lethal))");
    window.chord(Modifiers::SHIFT, ArrowUp).keys(&[Delete]).expect("top(left(a b) right(c))");
    window
        .keys(&[ArrowLeft, F2])
        .chord(CTRL, A)
        .answer("other")
        .keys(&[K])
        .answer("reactivefall")
        .expect("top(left(a b) other(c))");
    assert!(window.on_disk(SMALL).contains("ReactiveFallback("));
    window
        .chord(Modifiers::SHIFT, A)
        .answer("succeed")
        .keys(&[ArrowUp])
        .chord(Modifiers::SHIFT, W)
        .expect("top(left(a b) c Succeed)");
}

/// LimboAI #401: editing a pasted node changed the original.
#[test]
fn cut_and_paste_go_through_ron_text_and_make_deep_copies() {
    let mut window = Window::on(SMALL);
    window.click("left node").harness.event(Event::Cut);
    window.harness.step();
    let [OutputCommand::CopyText(text)] =
        &window.harness.output().platform_output.commands.clone()[..]
    else {
        panic!("nothing was copied")
    };
    assert!(text.starts_with("Sequence("), "{text}");
    window.settle().expect("top(right(c))");
    for parent in ["top node", "right node"] {
        window.click(parent).harness.event(Event::Paste(format!("```ron\n{text}```")));
        window.settle();
    }
    window
        .keys(&[Key::ArrowRight, Key::F2])
        .write("a2")
        .expect("top(right(c left(a2 b)) left(a b))");
    window.wait_for("No problems").click("top node").harness.event(Event::Paste("hello".into()));
    window.wait_for("does not hold nodes");
}

#[test]
fn a_branch_is_extracted_entered_left_and_inlined() {
    let mut window = Window::on(SMALL);
    window
        .click("left node")
        .keys(&[Key::X])
        .answer("parts/opening")
        .expect("top(parts/opening right(c))");
    assert_eq!(window.shape("trees/parts/opening.ron"), "left(a b)");
    assert!(window.double_click("parts/opening node").shows("a node") && !window.shows("c node"));
    window
        .click("small")
        .click("parts/opening node")
        .chord(Modifiers::SHIFT, Key::X)
        .expect("top(left(a b) right(c))");
}

#[test]
fn finding_unfolds_and_selects() {
    let mut window = Window::on(SMALL);
    assert!(!window.click("left node").keys(&[Key::Period]).shows("b node"));
    window.chord(CTRL, Key::F).answer("wait").keys(&[Key::Delete]).expect("top(left(a) right(c))");
    assert!(window.click("c node").keys(&[Key::U]).shows("action(\"mulligan\""));
    assert!(
        window
            .keys(&[Key::Escape])
            .chord(CTRL | Modifiers::SHIFT, Key::F)
            .answer("finish it")
            .shows("has_lethal node")
    );
}

#[test]
fn the_canvas_pans_zooms_turns_and_fits() {
    let mut window = Window::on(SMALL);
    let fitted = window.rect("top node");
    window.drag_with(PointerButton::Secondary, fitted.center(), fitted.center() + vec2(60.0, 90.0));
    assert!(window.rect("top node").center().distance(fitted.center() + vec2(60.0, 90.0)) < 1.0);
    window.harness.event(Event::Zoom(1.5));
    assert!(window.settle().rect("top node").height() > 1.4 * fitted.height());
    let before = window.rect("top node");
    assert_ne!(
        window
            .click("Minimap")
            .labels()
            .contains(&"top node".to_owned())
            .then(|| window.rect("top node")),
        Some(before)
    );
    assert!(!window.keys(&[Key::F]).shows("Minimap") && window.rect("top node") == fitted);
    assert!(window.keys(&[Key::R]).rect("left node").top() > window.rect("top node").bottom());
}

#[test]
fn the_inspector_and_the_blackboard_edit_what_the_manifest_declares() {
    let mut window = Window::on(SMALL);
    window.click("c node").click("Note").write("Why").write(" not");
    assert!(window.saved(SMALL).contains(r#"note: "Why not""#));
    assert!(!window.chord(CTRL, Key::Z).saved(SMALL).contains("note"));
    window
        .click("c node")
        .keys(&[Key::B])
        .answer("limit")
        .click("Source of keep_up_to")
        .click(&format!("{KEY_ICON} limit"));
    assert!(window.saved(SMALL).contains(r#"args: {"keep_up_to": Key("limit")}"#));
    window.click("Settings of limit").click("Shared").click("Rename everywhere…").answer("budget");
    let text = window.saved(SMALL);
    assert!(
        text.contains(r#""budget": Number(default: 0, scope: Shared)"#)
            && text.contains(r#"Key("budget")"#),
        "{text}"
    );
    window.click("a node").click("leaf").click("low_health");
    assert!(window.saved(SMALL).contains(r#"name: "a", leaf: "low_health")"#));
}

#[test]
fn files_are_made_renamed_exported_and_deleted() {
    let mut window = Window::on(SMALL);
    window.chord(CTRL, Key::N).answer("guard").keys(&[Key::A]).answer("fail");
    assert_eq!(
        window.command("rename file").answer("night/guard").shape("trees/night/guard.ron"),
        "Fail"
    );
    window.command("export tree").keys(&[Key::Enter, Key::Enter]);
    assert!(window.on_disk("night-guard.svg").contains(">Fail<"));
    window.command("delete file").chord(CTRL, Key::S);
    assert!(
        !window.path("trees/night/guard.ron").exists() && !window.path("trees/guard.ron").exists()
    );
    assert_eq!(window.chord(CTRL, Key::Z).shape("trees/night/guard.ron"), "Fail");
}

#[test]
fn the_welcome_screen_makes_a_project_and_remembers_it() {
    let mut window = Window { harness: harness(None, None), folder: crate::cli::scratch() };
    let place = window.folder.path().display().to_string();
    window
        .settle()
        .click("New project…")
        .write("mine")
        .click("Folder")
        .chord(CTRL, Key::A)
        .answer(&place)
        .wait_for("Take a turn node");
    window.command("close project").click("mine").wait_for("Take a turn node");
    assert!(window.path("mine/luals/tickwright.lua").exists());
}

#[test]
fn every_panel_draws_in_every_workspace_and_both_themes_and_an_idle_window_rests() {
    let mut window = Window::on("trees/starter.ron");
    window.click("Pick a fight node");
    window
        .chord(CTRL, Key::Num4)
        .wait_for("ready to play")
        .command("rules")
        .wait_for("How to play")
        .keys(&[Key::Escape]);
    for workspace in [Key::Num1, Key::Num2, Key::Num3] {
        window.chord(CTRL, workspace).chord(CTRL | Modifiers::SHIFT, Key::L);
        for panel in [
            "Code",
            "Tree",
            "Project",
            "Palette",
            "Inspector",
            "Blackboard",
            "Problems",
            "Log",
            "Table",
        ] {
            window.click(&format!("{panel} panel"));
        }
    }
    assert!(window.chord(Modifiers::SHIFT, Key::F1).shows("Box select"));
    window.keys(&[Key::Escape]).wait_for("tests passed").harness.remove_cursor();
    window.settle().settle();
    assert_eq!(window.harness.run(), 1);
}
