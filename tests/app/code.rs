//! The code view.

use egui::{Key, Modifiers};

use crate::window::*;

#[test]
fn a_new_leaf_works_at_once_and_is_written_with_completion_and_indenting() {
    let mut window = Window::on(SMALL);
    window
        .click("right node")
        .keys(&[Key::C])
        .answer("is \"rich\"")
        .expect("top(left(a b) right(c is \"rich\"))")
        .wait_for("is not written yet");
    window.write("if ctx.wo").keys(&[Key::Tab]).write(":is_m");
    assert!(window.shows("Whether the opening hands"));
    window.keys(&[Key::Enter]).write("() then").keys(&[Key::Enter]).wait_for("scripts/small.lua:6");
    window
        .write("return false")
        .keys(&[Key::Enter])
        .write("end")
        .keys(&[Key::Enter])
        .write("return true")
        .wait_for("No problems");
    let text = window.saved("scripts/small.lua");
    assert!(
        text.contains(
            "\n    if ctx.world:is_mulligan() then\n      return false\n    end\n    return true\n"
        ),
        "{text}"
    );
    assert!(
        window
            .chord(CTRL, Key::Slash)
            .saved("scripts/small.lua")
            .contains("\n    -- return true\n")
    );
}

#[test]
fn double_clicking_a_leaf_goes_to_its_definition_and_renaming_it_reaches_the_script() {
    let mut window = Window::on(SMALL);
    window.double_click("c node").write("--[[here]]");
    assert!(window.saved("scripts/turn.lua").contains("--[[here]]action(\"mulligan\""));
    window
        .chord(CTRL, Key::T)
        .chord(Modifiers::SHIFT, Key::F2)
        .answer("redraw")
        .wait_for("No problems");
    assert!(
        window.saved("scripts/turn.lua").contains("action(\"redraw\"")
            && window.on_disk("trees/shared/mulligan.ron").contains("\"redraw\"")
    );
}

#[test]
fn find_and_replace() {
    let mut window = Window::on("scripts/turn.lua");
    let before = window.on_disk("scripts/turn.lua");
    assert!(window.chord(CTRL, Key::F).write("too_dear").shows("1 of 3"));
    assert!(window.keys(&[Key::Enter]).shows("2 of 3"));
    window.click("Replace with").write("costly").click("All");
    assert_eq!(window.saved("scripts/turn.lua"), before.replace("too_dear", "costly"));
    assert_eq!(window.chord(CTRL, Key::Z).saved("scripts/turn.lua"), before);
}
