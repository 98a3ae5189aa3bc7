//! The debugger for Lua, and coverage by line.

use egui::{Key, Modifiers};

use crate::attach::{EXAMPLE, pasture};
use crate::cli::{Folder, TICKWRIGHT};
use crate::window::{CTRL, Window, harness};

const TREE: &str = "trees/planted.ron";
const HELPER: &str = "scripts/lib/budget.lua";
const SCENARIO: &str = "data/scenarios/planted.ron";

/// An action that waits a tick, and then asks a helper which takes away where it should add.
fn planted() -> Folder {
    let folder = Folder::project();
    folder.write(
        TREE,
        r#"Tree(format: 1, world: "markets", root: Action(name: "Ponder", leaf: "ponder"))"#,
    );
    folder.write(
        "scripts/planted.lua",
        r#"local budget = require("lib.budget")

action("ponder", function(ctx)
  local hand = { { cost = 100 }, { cost = 20 }, { cost = 3 } }
  ctx:yield()
  local total = budget.total(hand)
  if ctx.world:is_mulligan() then return ctx.world:mulligan() end
  if total > 0 then return ctx.world:borrow(1000) end
  return ctx.world:end_turn()
end)
"#,
    );
    folder.write(
        HELPER,
        "local M = {}

function M.total(cards)
  local sum = 0
  for _, item in ipairs(cards) do
    sum = sum - item.cost
  end
  return sum
end

function M.unused()
  return 1
end

return M
",
    );
    folder.write(SCENARIO, r#"Scenario(format: 1, tree: "planted", position: Markets(turn: 5), within: Move, must_play: ["borrow 1000"])"#);
    folder
}

fn opened(Folder(folder, _): Folder, file: &str) -> Window {
    // A replay or a recording need not be in the project, so it is named in full.
    let file = if file.contains('/') { file.into() } else { folder.path().join(file) };
    let mut window =
        Window { harness: harness(Some(folder.path().to_owned()), file.to_str()), folder };
    window.command("Test workspace");
    window
}

fn change(folder: &Folder, path: &str, from: &str, to: &str) {
    assert!(folder.read(path).contains(from), "{from}");
    folder.write(path, &folder.read(path).replace(from, to));
}

impl Window {
    /// Waits until the debugger's innermost call is at a place, such as `budget.lua:6`.
    #[track_caller]
    fn at(&mut self, place: &str) -> &mut Self {
        self.wait(place, |window| {
            let painted = window.painted();
            let mut calls = painted.iter().skip_while(|text| text.words != "CALL STACK");
            calls
                .find(|text| text.words.contains(".lua:"))
                .is_some_and(|innermost| innermost.words.ends_with(place))
        })
    }

    fn evaluate(&mut self, expression: &str, answer: &str) -> &mut Self {
        self.click("Console").answer(expression).wait_for(answer)
    }

    fn break_at(&mut self, file: &str, line: usize) -> &mut Self {
        self.command("Go to file")
            .answer(file)
            .chord(CTRL, Key::G)
            .answer(&line.to_string())
            .keys(&[Key::F9])
    }
}

#[test]
fn a_planted_mistake_in_a_helper_of_a_waiting_action_is_stepped_to_and_back_from() {
    let mut window = opened(planted(), TREE);
    window
        .wait_for("1 of 23 tests failed")
        .click("Tests panel")
        .click("planted")
        .wait_for("ends the turn");
    window.command("Step through the Lua").at("planted.lua:6");
    assert!(
        window.shows("for “Ponder”")
            && window.shows("hand = {{cost = 100}, {cost = 20}, {cost = 3}}")
    );
    window.keys(&[Key::F11]).at("budget.lua:4");
    window.keys(&[Key::F10, Key::F10]).at("budget.lua:6").keys(&[Key::F10]).at("budget.lua:5");
    assert!(window.shows("sum = -100") && window.can_read("sum = -100"));
    window.chord(Modifiers::SHIFT, Key::F10).at("budget.lua:6").wait_for("sum = 0");
    window.evaluate("sum + item.cost", "sum + item.cost = 100");
    window.click("ponder").wait_for("hand = {{");
    window.chord(Modifiers::SHIFT, Key::F11).at("planted.lua:7").wait_for("total = -123");
    window
        .chord(CTRL, Key::F11)
        .at("budget.lua:8")
        .chord(CTRL | Modifiers::SHIFT, Key::F11)
        .at("planted.lua:6");
    // The tick before is where the action began.
    window
        .chord(Modifiers::SHIFT, Key::F10)
        .at("planted.lua:5")
        .keys(&[Key::F10, Key::F11, Key::F10, Key::F10])
        .at("budget.lua:6");
    window
        .chord(CTRL, Key::H)
        .write("- item")
        .click("Replace with")
        .write("+ item")
        .click("All")
        .wait_for("23 tests passed");
}

#[test]
fn a_breakpoint_follows_its_line_stops_each_time_that_its_condition_holds_and_changes_no_hash() {
    let mut window = opened(planted(), TREE);
    window.wait_for("Mulligan:").command("Show or hide what the other").break_at(HELPER, 6);
    window.chord(CTRL, Key::G).answer("2").keys(&[Key::Enter]);
    window
        .click("Breakpoints panel")
        .wait_for("budget.lua:7")
        .fill("Condition of the breakpoint", "item.cost < 50");
    window.keys(&[Key::F5]).at("budget.lua:7").wait_for("item = {cost = 20}");
    window.click("Console").write("sum * 2").click("Watch").wait_for("sum * 2 = -200");
    window
        .evaluate("table.remove(cards)", "= {cost = 3}")
        .evaluate("world:mulligan()", "world:mulligan(): ");
    window.keys(&[Key::F5]).wait_for("item = {cost = 3}").wait_for("sum * 2 = -240");
    window
        .command("Save the replay")
        .chord(CTRL, Key::A)
        .write("stepped.replay")
        .keys(&[Key::Enter])
        .wait_for("Wrote ");

    let folder = Folder(window.folder, TICKWRIGHT.into());
    assert!(folder.run("replay stepped.replay", 0).1.contains("Verified"));
    change(&folder, HELPER, "local sum = 0", "local sum = 7");
    let mut window = opened(folder, "stepped.replay");
    window
        .wait_for("Show or hide")
        .keys(&[Key::F6, Key::F6])
        .command("Step through the Lua")
        .at("planted.lua:6");
    window.keys(&[Key::F11]).at("budget.lua:5").wait_for("as it ran");
}

#[test]
fn a_fault_opens_at_its_line_with_its_locals_and_names_the_nil() {
    let folder = planted();
    change(&folder, "scripts/planted.lua", "{ cost = 20 }", "{ price = 20 }");
    change(&folder, HELPER, "sum = sum - item.cost", "if item.cost > 0 then sum = sum + 1 end");
    let mut window = opened(folder, TREE);
    window
        .wait_for("1 of 23 tests failed")
        .click("Tests panel")
        .click("planted")
        .at("budget.lua:6");
    assert!(
        window.shows("item.cost is nil")
            && window.shows("item = {price = 20}")
            && window.shows("sum = 1")
    );

    window
        .command("Change the world")
        .answer("Fantasy")
        .keys(&[Key::F5])
        .wait_for("1 error")
        .keys(&[Key::F8])
        .at("budget.lua:6");
}

#[test]
fn the_rules_of_a_world_in_lua_stop_at_a_breakpoint_and_open_at_a_mistake() {
    const RULES: &str = "worlds/four/world.lua";
    let folder = Folder::with(&[]);
    folder.run("new . --template board", 0);
    let line_of =
        |code: &str| folder.read(RULES).lines().position(|line| line.contains(code)).unwrap() + 1;
    let [counting, turning] =
        ["state.pieces = state.pieces + 1", "state.turn = 3 - state.turn"].map(line_of);
    change(
        &folder,
        RULES,
        "state.turn = 3 - state.turn",
        "state.turn = (cell == 35 and state.pieces == 2 and state.nothing.here or 3) - state.turn",
    );
    let mut window = opened(folder, RULES);
    window
        .wait_for("test")
        .break_at(RULES, counting)
        .keys(&[Key::F5])
        .at(&format!("world.lua:{counting}"));
    window
        .evaluate("state.pieces", "state.pieces = 0")
        .keys(&[Key::F10])
        .at(&format!("world.lua:{}", counting + 1));
    window
        .break_at(RULES, counting)
        .keys(&[Key::F5])
        .wait_for("1 error")
        .keys(&[Key::F8])
        .at(&format!("world.lua:{turning}"));
    assert!(window.shows("cell = 35") && window.shows("nothing"));
}

#[test]
fn a_games_recording_opens_at_its_fault_and_never_guesses_an_answer() {
    let folder = Folder::with(&[]);
    for file in
        ["fault.recording", "scripts/sheep.lua", "trees/sheep.ron", "data/worlds/pasture.ron"]
    {
        folder.write(
            file,
            &std::fs::read_to_string(format!("tests/formats/recording/{file}")).unwrap(),
        );
    }
    let mut window = opened(folder, "fault.recording");
    window.wait_for("the node's own Lua").wait_for("Assertion failed");
    window
        .evaluate("ctx.time >= 2", "ctx.time >= 2 = true")
        .evaluate("world:dog_position()", "world:dog_position(): ");
    window.command("Stop stepping").evaluate("bb.nerve + 1", "bb.nerve + 1 = 6");
}

#[test]
fn a_games_recording_stops_at_a_line_and_is_stepped_through_with_the_games_own_answers() {
    let folder = pasture();
    folder.run(&format!("play sheep --record day.recording --program {}", EXAMPLE.display()), 0);
    let mut window = opened(folder, "day.recording");
    window.wait_for("Tick 600 of 600").break_at("scripts/sheep.lua", 5);
    let timeline = window.rect("Timeline");
    window.drag_with(egui::PointerButton::Primary, timeline.center(), timeline.left_center());
    window
        .command("Play or pause")
        .at("sheep.lua:5")
        .keys(&[Key::F10])
        .at("sheep.lua:6")
        .wait_for("here = vec(");
    window
        .evaluate("here == world:position()", "= true")
        .chord(Modifiers::SHIFT, Key::F10)
        .at("sheep.lua:5");
}

#[test]
fn a_tick_too_long_to_keep_says_so_and_can_still_be_stepped_over() {
    let folder = planted();
    change(
        &folder,
        HELPER,
        "  local sum = 0",
        "  local sum = 0\n  for _ = 1, 110000 do\n    sum = 0\n  end",
    );
    let mut window = opened(folder, TREE);
    window
        .wait_for("1 of 23 tests failed")
        .click("Tests panel")
        .click("planted")
        .wait_for("ends the turn");
    window.command("Step through the Lua").at("planted.lua:6").wait_for("too long to keep whole");
    window.keys(&[Key::F10]).at("planted.lua:7").wait_for("total = -123");
    window.chord(Modifiers::SHIFT, Key::F10).at("planted.lua:6").wait_for("Step 1 of 2200");
}

#[test]
fn the_gutter_shows_what_each_line_costs_and_the_lines_that_no_scenario_reaches() {
    let mut window = opened(planted(), TREE);
    window.wait_for("Mulligan:").keys(&[Key::F6, Key::F6]).command("Go to file").answer(HELPER);
    window
        .click("Show or hide the profile")
        .click("Show or hide the lines")
        .wait_for("The scenarios run 8 of its 9 lines");
    for (line, wanted) in
        [("Line 6", "it ran 3 times"), ("Line 12", "No scenario reaches this line")]
    {
        window.harness.event(egui::Event::PointerMoved(window.rect(line).center()));
        window.wait_for(wanted);
    }
}

#[test]
fn lcov_counts_each_line_and_replaces_only_its_own_file() {
    let folder = planted();
    let told = folder.run("test planted --coverage --lcov lines.info", 1).0;
    assert!(told.contains("scripts/lib/budget.lua: 8 of 9 lines ran; not 12"), "{told}");
    let report = folder.read("lines.info");
    let helper = report.split("SF:").find(|part| part.starts_with(HELPER)).unwrap();
    for line in ["DA:4,1\n", "DA:6,3\n", "DA:12,0\n", "LF:9\nLH:8\nend_of_record\n"] {
        assert!(helper.contains(line), "{line} in {helper}");
    }
    folder.run("test planted --lcov lines.info", 1);
    assert!(folder.run(&format!("test --lcov {HELPER}"), 1).1.contains("is left as it is"));

    let folder = Folder::with(&[]);
    folder.run("new . --template board", 0);
    let lines = &folder.json("test --coverage", 0)[0]["lines"];
    let rules = lines
        .as_array()
        .unwrap()
        .iter()
        .find(|file| file["path"] == "worlds/four/world.lua")
        .unwrap();
    assert!(
        rules["missed"].as_array().unwrap().len() < rules["lines"].as_u64().unwrap() as usize / 2
    );
}
