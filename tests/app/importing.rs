//! The corners of BehaviorTree.CPP 4.10 and of behavior3, in which an import once ticked differently.
//!
//! What is expected of each XML tree is what that library does with it.

use egui::Key;
use serde_json::{Value, json};

use crate::exchange::{imported, ticks, xml};
use crate::window::{CTRL, SMALL, Window};

/// What the report says, apart from the leaves that are to be written.
fn warnings(report: &Value) -> Vec<&str> {
    let all =
        report["warnings"].as_array().unwrap().iter().map(|warning| warning.as_str().unwrap());
    all.filter(|warning| !warning.contains("is to be written")).collect()
}

/// Writes a file briefly. What follows a `|` on its own is the subtree `T`, and `[…]` is a script.
fn file(brief: &str) -> String {
    let body = brief
        .replace("?[", "<ScriptCondition code=\"")
        .replace('[', "<Script code=\"")
        .replace(']', "\"/>");
    xml(&body.replace(" | ", "</BehaviorTree><BehaviorTree ID='T'>"))
}

/// Each is a tree, what its leaves `a` and `b` give, and its ticks.
const SAME: &[(&str, [&str; 2], &str)] = &[
    // Text, numbers and booleans.
    ("<Sequence>[x := 0.1 + 0.2; y := 0.3]?[x == y]</Sequence>", ["S", "S"], "=S"),
    ("<Sequence>[x := 2]?[x == true]</Sequence>", ["S", "S"], "=F"),
    ("<SubTree ID='T' on='true'/> | ?[on == 'true' &amp;&amp; on == 1]", ["S", "S"], "=S"),
    (
        "<Sequence>[x := 'hi']<SubTree ID='T'/></Sequence> | <Sequence>[x := 1; x += 1]?[x == 2]</Sequence>",
        ["S", "S"],
        "=S",
    ),
    (
        "<Sequence><SetBlackboard output_key='x' value='10'/>?[x &lt; '9' &amp;&amp; x > 9 &amp;&amp; x + x == '1010']</Sequence>",
        ["S", "S"],
        "=S",
    ),
    ("<Sequence>[x := '5m']?[x == 5]</Sequence>", ["S", "S"], "=S"),
    (
        "<Sequence>[x := 'idle'; x := '1.0']<Switch2 variable='{x}' case_1='idle' case_2='1'><a/><b/><a/></Switch2></Sequence>",
        ["F", "S"],
        "b:S=S",
    ),
    (
        "<Sequence>[x := true]<Switch2 variable='{x}' case_1='true' case_2='1'><a/><b/><a/></Switch2></Sequence>",
        ["F", "S"],
        "b:S=S",
    ),
    (
        "<Sequence><SetBlackboard output_key='x' value='true'/><Switch2 variable='{x}' case_1='1' case_2='0'><a/><a/><b/></Switch2></Sequence>",
        ["F", "S"],
        "b:S=S",
    ),
    // Counts and times.
    (
        "<SubTree ID='T' n='-1'/> | <RetryUntilSuccessful num_attempts='{n}'><a/></RetryUntilSuccessful>",
        ["F", "S"],
        "a:F=R, a:F=R, a:F=R",
    ),
    (
        "<Sequence>[n := 0]<Repeat num_cycles='{n}'><a/></Repeat><Repeat num_cycles='-2'><a/></Repeat><b/></Sequence>",
        ["F", "S"],
        "b:S=S",
    ),
    ("<Sequence>[t := 0]<Timeout msec='{t}'><a/></Timeout></Sequence>", ["R", "S"], "a:R=R, a:R=R"),
    (
        "<Sequence>[n := -1]<ParallelAll max_failures='{n}'><a/><b/></ParallelAll></Sequence>",
        ["F", "S"],
        "a:F b:S=S",
    ),
    // Loops take an item a tick, and one more tick to end.
    (
        "<LoopInt queue='1;2;' value='{v}' if_empty='FAILURE'><a/></LoopInt>",
        ["SRS", "S"],
        "a:S=R, a:R=R, a:S=R, =F",
    ),
    (
        "<Sequence>[q := 'x;y']<LoopString queue='{q}' value='{v}'><a _failureIf=\"v == 'y'\"/></LoopString></Sequence>",
        ["S", "S"],
        "a:S=R, =F",
    ),
    // A constant port is set once.
    ("<SubTree ID='T' n='0'/> | <Sequence>[n += 1]?[n >= 3]</Sequence>", ["S", "S"], "=F, =F, =S"),
    // Conditions, in their order, and skips.
    ("<Sequence><a _while='false' _failureIf='true'/><b/></Sequence>", ["S", "S"], "=F"),
    (
        "<Sequence>[x := 0]<a _successIf='1' _skipIf='1' _post='x += 1'/><a _skipIf='1' _post='x += 1'/>?[x == 1]</Sequence>",
        ["F", "S"],
        "=S",
    ),
    (
        "<Sequence>[x := 0]<Sequence _onSuccess='x := 1'><a _skipIf='1'/></Sequence>?[x == 0]</Sequence>",
        ["F", "S"],
        "=S",
    ),
    (
        "<Sequence>[n := 0]<ReactiveSequence>[n += 1]<Fallback><Sequence><a _while='n &lt; 2'/></Sequence><b/></Fallback></ReactiveSequence></Sequence>",
        ["R", "S"],
        "a:R=R, a:halt b:S=S",
    ),
    ("<Fallback><SubTree ID='T'/><b/></Fallback> | <a _skipIf='1'/>", ["S", "S"], "b:S=S"),
    (
        "<Sequence><Repeat num_cycles='3'><a _skipIf='1'/></Repeat><b/></Sequence>",
        ["F", "S"],
        "b:S=S",
    ),
    (
        "<Sequence>[h := 0; n := 0]<ReactiveFallback>?[n += 1; h := h; n == 2]<Sequence _onHalted='h := h * 10'><a _onHalted='h := 1'/></Sequence></ReactiveFallback>?[h == 10]</Sequence>",
        ["R", "S"],
        "a:R=R, a:halt=S",
    ),
    ("<TryCatch><a/><a/><b/></TryCatch>", ["F", "RS"], "a:F b:R=R, b:S=F"),
];

/// Each is a tree, and part of the warning that says how it differs.
const WARNED: &[(&str, &str)] = &[
    ("<Parallel><a _skipIf='1'/><b/></Parallel>", "asks it again on every tick"),
    ("<SequenceWithMemory><a _skipIf='1'/><b/></SequenceWithMemory>", "now takes a tick"),
    ("<a _skipIf='1'/>", "all of this tree is skipped"),
    ("<TryCatch catch_on_halt='true'><a/><b/></TryCatch>", "`catch_on_halt`"),
    ("[x := 1 + 1; y := 'n' .. x]", "2.000000"),
    ("<Sequence>[x := 1]<SetBlackboard output_key='x' value='2'/></Sequence>", "may empty it"),
    ("<UnsetBlackboard key='@x'/>", "global or remapped"),
    ("?[battery > 20]", "`battery` now starts as 0"),
    ("<a/></BehaviorTree></root><root><BehaviorTree>", "comes after the end of <root>"),
];

#[test]
fn corners_tick_as_they_do_there_with_no_warning() {
    for (brief, [a, b], expected) in SAME {
        let import = imported(&file(brief), &[]);
        assert_eq!(warnings(&import.1), [""; 0], "{brief}");
        let count = expected.split(", ").count();
        assert_eq!(ticks(&import, &[("a", a), ("b", b)], count).0, *expected, "{brief}");
    }
}

#[test]
fn what_differs_is_said_and_still_runs() {
    for (brief, warning) in WARNED {
        let (folder, report) = imported(&file(brief), &[]);
        assert!(warnings(&report).concat().contains(warning), "{brief}: {report}");
        folder.run("run in/Main --project p", 0);
    }
}

#[test]
fn an_update_is_a_change_of_value() {
    let brief = "<Sequence>[n := n ? n + 1 : 1; x := n > 2]<SkipUnlessUpdated entry='{x}'><a/></SkipUnlessUpdated>\
        <WasEntryUpdated entry='x'/></Sequence>";
    let import = imported(&file(brief), &[]);
    assert_eq!(ticks(&import, &[("a", "S")], 4).0, "a:S=S, =F, a:S=S, =F");
    assert!(warnings(&import.1)[0].contains("any write counts"));
}

const ROBOT: &str = "<root BTCPP_format='4'><BehaviorTree ID='Main'><Recovery tries='2'><Sequence>
    <SetBlackboard output_key='room' value='101'/><IsReady/><Go room='=' path='{route}'/></Sequence><Rest/></Recovery>
    </BehaviorTree><TreeNodesModel><Condition ID='IsReady'/>
    <Action ID='Go'><input_port name='room' type='std::string'/><output_port name='path'/></Action></TreeNodesModel></root>";

#[test]
fn an_import_runs_at_once_and_its_placeholder_takes_any_kind() {
    let (folder, _) = imported(ROBOT, &[]);
    let (ticks, said) = folder.run("run in/Main --project p --ticks 1 --json", 0);
    assert!(ticks.contains(r#""room":"101""#) && ticks.contains(r#""root":"success""#), "{ticks}");
    assert!(
        said.contains("`Go` is not written yet, so it is mocked")
            && said.contains("`Recovery` runs as a Sequence")
    );

    let tree = folder.read("p/trees/in/Main.ron");
    assert!(tree.contains(r#""room": Key("room")"#), "{tree}");
    folder.write("p/trees/in/Main.ron", &tree.replace("Recovery(", "Fallback("));
    let report = folder.run("check --project p", 0).0;
    assert!(!report.contains("unused-key"), "{report}");
}

#[test]
fn the_editor_plays_an_import_in_the_sandbox() {
    let mut window = Window::on(SMALL);
    std::fs::write(window.path("robot.xml"), ROBOT).unwrap();
    let file = crate::exchange::Dropped(window.path("robot.xml"));
    window.harness.input_mut().dropped_files.push(std::sync::Arc::new(file));
    window.wait_for("has no equivalent").keys(&[Key::Enter, Key::F5]);
    window.wait_for("this is a sandbox").wait_for("Go(").wait_for("runs as a Sequence here");
    window
        .keys(&[Key::F5])
        .click("Recovery node")
        .keys(&[Key::K])
        .answer("Fallback")
        .chord(CTRL, Key::S);
    let tree = window.on_disk("trees/robot/Main.ron");
    assert!(
        tree.contains(r#"It was a Recovery, with {"tries": 2}."#) && !tree.contains("was:"),
        "{tree}"
    );
}

#[test]
fn json_may_have_comments_and_a_caller_overrides_its_subtrees() {
    let main = r#"// The guard.
    {"overrides": {"say": {"args": {"message": "outer // text"}}, "gone": {}},
     "root": {"name": "Sequence", /* Both. */ "children": [{"name": "x", "path": "middle.json"},],},}"#;
    let middle = json!({
        "overrides": { "say": { "args": { "message": "middle" } }, "step": { "disabled": true } },
        "root": { "name": "x", "path": "inner.json" },
    });
    let inner = json!({ "root": { "name": "Sequence", "children": [
        { "uuid": "say", "name": "Log", "args": { "message": "inner" } }, { "uuid": "step", "name": "Step" },
    ] } });
    let (folder, report) =
        imported(main, &[("middle.json", &middle.to_string()), ("inner.json", &inner.to_string())]);
    let tree = folder.read("p/trees/in/inner.ron");
    assert!(
        tree.contains("outer // text") && tree.contains("disabled: true, leaf: \"Step\""),
        "{tree}"
    );
    assert_eq!(
        warnings(&report),
        ["in:2: no subtree has the node `gone`, so its override does nothing"]
    );
}

#[test]
fn a_limiter_is_said_to_limit_now() {
    let nodes = json!({ "1": { "name": "Limiter", "properties": { "maxLoop": 1 }, "child": "2" }, "2": { "name": "a" } });
    let import = imported(&json!({ "root": "1", "nodes": nodes }).to_string(), &[]);
    assert_eq!(ticks(&import, &[("a", "S")], 2).0, "a:S=S, =F");
    assert!(warnings(&import.1)[0].contains("behavior3js's own never does"));
}
