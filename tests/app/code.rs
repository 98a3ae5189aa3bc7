//! The code view.

use egui::{Key, Modifiers};

use crate::window::*;

const MINE: &str = "scripts/mine.lua";
const NONE: Modifiers = Modifiers::NONE;
/// As a keyboard reports it everywhere but on a Mac.
const REAL_CTRL: Modifiers = CTRL.plus(Modifiers::CTRL);
const CTRL_SHIFT: Modifiers = CTRL.plus(Modifiers::SHIFT);

impl Window {
    /// Gives the open script, with `|` typed in the place of its selection.
    fn marked(&mut self) -> String {
        let text = self.write("|").saved(MINE);
        self.keys(&[Key::Backspace]);
        text
    }
}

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
    window.keys(&[Key::Enter]).write(" then").keys(&[Key::Enter]).wait_for("scripts/small.lua:6");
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

#[test]
fn replacing_can_keep_to_case_and_whole_words() {
    let mut window =
        Window::on_new(MINE, "local moves, Moves = 1, 2\nreturn moves, Moves, 'removes'\n");
    window.chord(CTRL, Key::H).write("moves");
    assert!(window.shows("1 of 5"));
    assert!(window.click("Match case").shows("of 3"));
    assert!(window.click("Match whole words").shows("of 2"));
    window.click("Replace with").write("moves2").click("All");
    assert_eq!(window.saved(MINE), "local moves2, Moves = 1, 2\nreturn moves2, Moves, 'removes'\n");
}

#[test]
fn the_keys_of_other_code_editors_do_the_same_here() {
    let mut window = Window::on_new(MINE, "do\n  print(1)\n  print(2)\nend\n");
    window.chord(CTRL, Key::G).answer("2").keys(&[Key::End]);
    for (modifiers, key, wanted) in [
        (REAL_CTRL, Key::K, "do\n  print(1)|\n  print(2)\nend\n"),
        (REAL_CTRL, Key::U, "do\n  print(1)|\n  print(2)\nend\n"),
        (CTRL_SHIFT, Key::Backslash, "do\n  print|(1)\n  print(2)\nend\n"),
        (NONE, Key::Home, "do\n  |print(1)\n  print(2)\nend\n"),
        (NONE, Key::Home, "do\n|  print(1)\n  print(2)\nend\n"),
        (Modifiers::ALT, Key::ArrowDown, "do\n  print(2)\n|  print(1)\nend\n"),
        (
            Modifiers::ALT | Modifiers::SHIFT,
            Key::ArrowDown,
            "do\n  print(2)\n  print(1)\n|  print(1)\nend\n",
        ),
        (CTRL_SHIFT, Key::K, "do\n  print(2)\n  print(1)\n|end\n"),
        (NONE, Key::PageUp, "|do\n  print(2)\n  print(1)\nend\n"),
        (CTRL, Key::Enter, "do\n  |\n  print(2)\n  print(1)\nend\n"),
    ] {
        assert_eq!(window.chord(modifiers, key).marked(), wanted, "{key:?}");
    }
    window.type_out("print(\"a\", {}, (").keys(&[Key::Backspace]).type_out("1)");
    assert!(window.marked().starts_with("do\n  print(\"a\", {}, 1)|\n"));
}

#[test]
fn undo_and_redo_put_the_caret_back() {
    let mut window = Window::on_new(MINE, "do\n\n\nend\n");
    window
        .keys(&[Key::End, Key::Enter])
        .chord(CTRL, Key::Z)
        .chord(CTRL, Key::Y)
        .chord(CTRL, Key::Z);
    assert_eq!(window.marked(), "do|\n\n\nend\n");
}

#[test]
fn a_long_file_is_paged_through_and_its_numbers_stay_in_view() {
    let text = format!("print('{}')\n{}", "wide ".repeat(100), "print(1)\n".repeat(4999));
    let mut window = Window::on_new(MINE, &text.replace("print", "type"));
    let numbers = window.rect("Line 1");
    window.keys(&[Key::End]);
    assert!(window.rect("Line 1") == numbers && window.can_read("1"));
    window.chord(Modifiers::ALT, Key::Z);
    assert!(window.rect("Line 1").height() > 3.0 * numbers.height());
    window.keys(&[Key::PageDown, Key::PageDown]);
    assert!(window.can_read("100") && !window.can_read("20"));
    assert!(window.chord(CTRL, Key::G).answer("4990").can_read("4990"));
}

#[test]
fn completion_writes_the_call_and_help_names_its_arguments() {
    let mut window = Window::on_new(MINE, "action('mine', function(ctx)\n\nend)\n");
    window
        .keys(&[Key::ArrowDown])
        .type_out("for _, one in ipairs(ctx.world.playa")
        .keys(&[Key::Tab]);
    window.type_out(") do ctx.world:bu").keys(&[Key::Enter]);
    assert!(window.shows("buy(card: Card|integer, target)"));
    window.type_out("one.i");
    assert!(window.shows("What commands call it"));
    window.keys(&[Key::Tab]).type_out(") end");
    assert!(
        window.marked().contains(
            "\nfor _, one in ipairs(ctx.world:playable()) do ctx.world:buy(one.id) end|\n"
        )
    );
}

#[test]
fn a_misspelt_field_is_a_problem_with_a_button_that_mends_it() {
    let mut window = Window::on_new(
        MINE,
        "condition('mine', function(ctx)\n  return ctx.world:hand()[1].cots > 0\nend)\n",
    );
    window.click("Problems panel").wait_for("is not a field of Card");
    window.click("Change it to cost").wait_for("No problems");
}

#[test]
fn definitions_and_uses_are_found_across_scripts_and_trees() {
    let mut window = Window::on_new(MINE, "local plans = require('lib.plans')\nreturn plans\n");
    window.keys(&[Key::ArrowDown, Key::End, Key::F12]);
    assert!(window.marked().starts_with("|local"));
    window.keys(&[Key::End, Key::ArrowLeft, Key::ArrowLeft, Key::F12]).wait_for("plans.lua");
    window.chord(Modifiers::CTRL, Key::Tab).command("Go to file").answer("scripts/turn.lua");
    window
        .chord(CTRL, Key::F)
        .write("\"make_move")
        .keys(&[Key::Escape])
        .chord(Modifiers::SHIFT, Key::F12);
    assert!(window.shows("Uses of make_move"));
    window.answer("make_move move").wait_for("make_move node");
}

#[test]
fn a_half_typed_line_keeps_the_palette_and_makes_the_tests_wait() {
    let mut window = Window::on("scripts/turn.lua");
    window.wait_for(" tests passed").write("if ").wait_for(" tests waiting");
    window.click("Filter").write("make_move");
    assert!(window.labels().iter().any(|label| label == "make_move"));
    assert!(!window.shows("failed"));
    window.chord(CTRL, Key::Z).wait_for(" tests passed");
}
