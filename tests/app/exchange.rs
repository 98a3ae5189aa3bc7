//! Importing other tools' trees, and exporting ours.

use std::fs;

use egui::Key;
use serde_json::{Value, json};

use crate::cli::Folder;
use crate::window::{CTRL, SMALL, Window};

pub fn xml(body: &str) -> String {
    format!("<root BTCPP_format=\"4\"><BehaviorTree ID=\"Main\">\n{body}</BehaviorTree></root>")
}

/// A folder in which `in` has been imported into the project `p`, and the report.
#[track_caller]
pub fn imported(text: &str, others: &[(&str, &str)]) -> (Folder, Value) {
    let folder = Folder::with(&[&[("in", text)], others].concat());
    let report = folder.json("import in --into p", 0).remove(0);
    folder.run("fmt --check --project p", 0);
    (folder, report)
}

fn read(folder: &Folder, path: &str) -> String {
    fs::read_to_string(folder.0.path().join(path)).unwrap()
}

/// Each tick of the first tree as `a:S b:R c:halt=R`, for the mocked leaves alone, and the last blackboard.
#[track_caller]
pub fn ticks(
    (folder, report): &(Folder, Value),
    mocks: &[(&str, &str)],
    count: usize,
) -> (String, Value) {
    let status = |letter| match letter {
        'S' => "success",
        'F' => "failure",
        _ => "running",
    };
    let spelt: Value = mocks
        .iter()
        .map(|(name, letters)| (*name, letters.chars().map(status).collect::<Value>()))
        .collect();
    fs::write(folder.0.path().join("mocks"), spelt.to_string()).unwrap();
    let tree = report["trees"][0]["path"].as_str().unwrap();
    let lines = folder.json(&format!("run {tree} --project p --mock mocks --ticks {count}"), 0);
    let letter = |status: &Value| {
        status.as_str().map_or("halt".to_owned(), |status| status[..1].to_uppercase())
    };
    let tick = |line: &Value| {
        let events = line["events"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|event| mocks.iter().any(|(name, _)| event["name"] == *name));
        let events: Vec<_> = events
            .map(|event| {
                format!("{}:{}", event["name"].as_str().unwrap(), letter(&event["status"]))
            })
            .collect();
        format!("{}={}", events.join(" "), letter(&line["root"]))
    };
    (lines.iter().map(tick).collect::<Vec<_>>().join(", "), lines[count - 1]["blackboard"].clone())
}

#[test]
fn scripts_keep_their_meaning() {
    let cases = [
        ("1 + 2 * 3 - -4 / 8", json!(7.5)),
        ("10 - (4 - 3) - --1", json!(8)),
        ("0x10 | 6 &amp; 3 ^ 1", json!(19)),
        ("'a' + \u{22}b\u{22} .. 1", json!("ab1")),
        ("zero ? 1 : 2", json!(2)),
        ("!zero && 1 < 2 < 3", json!(true)),
        ("3 > 2 > 2 || zero", json!(false)),
        ("1 ? false : true", json!(false)),
        ("(2 > 1) + 1e1", json!(11)),
        ("zero == false", json!(true)),
        ("0.1 + 0.2 == 0.3", json!(true)),
        ("flag == 1 && flag + 1 == 2", json!(true)),
        ("zero == '0' && digit == 7", json!(true)),
        ("word + word", json!("hihi")),
    ];
    let assignments: Vec<_> = cases
        .iter()
        .enumerate()
        .map(|(n, (code, _))| format!("v{n} := {}", code.replace('"', "&quot;")))
        .collect();
    let script = format!(
        "zero := 0; flag := true; digit := '7'; word := 'h'; word += 'i'; end := 2; end *= 3;\n{};",
        assignments.join(";")
    );
    let (_, keys) = ticks(&imported(&xml(&format!("<Script code=\"{script}\"/>")), &[]), &[], 1);
    cases
        .iter()
        .enumerate()
        .for_each(|(n, (code, value))| assert_eq!(&keys[format!("v{n}")], value, "{code}"));
    assert_eq!(keys["end"], 6);
}

#[test]
fn conditions_and_nodes_that_we_lack_behave_as_they_did() {
    let count = "<Script code='n := n ? n + 1 : 1'/>";
    for (body, mocks, expected) in [
        (
            "<Sequence><a _skipIf='1'/><b _failureIf='0'/><a _successIf='1'/></Sequence>",
            ["F", "S"],
            "b:S=S",
        ),
        (
            "<Fallback><Sequence><a _skipIf='1'/><a _while='0'/></Sequence><b/></Fallback>",
            ["S", "F"],
            "b:F=F",
        ),
        (
            "<Fallback><ForceSuccess><a _skipIf='1'/></ForceSuccess><b/></Fallback>",
            ["S", "F"],
            "b:F=F",
        ),
        ("<Sequence><Inverter><a _skipIf='1'/></Inverter><b/></Sequence>", ["S", "S"], "b:S=S"),
        (
            &format!(
                "<ReactiveSequence>{count}<a _while='n &lt; 2' _onHalted='h := 1'/><b _skipIf='!h'/></ReactiveSequence>"
            ),
            ["R", "S"],
            "a:R=R, a:halt b:S=S",
        ),
        (
            "<Sequence><a _onHalted='h := 1' _post='p := 1'/><b _skipIf='h || !p'/></Sequence>",
            ["RS", "S"],
            "a:R=R, a:S b:S=S",
        ),
        (
            "<Fallback><a _onFailure='f := 1' _onSuccess='f := 0'/><b _skipIf='!f'/></Fallback>",
            ["F", "S"],
            "a:F b:S=S",
        ),
        ("<Sequence><RunOnce><a/></RunOnce><b/></Sequence>", ["RF", "S"], "a:R=R, a:F=F, b:S=S"),
        (
            "<Sequence><RunOnce then_skip='false'><a/></RunOnce><b/></Sequence>",
            ["F", "S"],
            "a:F=F, =F",
        ),
        ("<ParallelAll><a/><b/></ParallelAll>", ["FS", "RS"], "a:F b:R=R, b:S=F, a:S b:R=R, b:S=S"),
        ("<Parallel success_count='1'><a/><b/></Parallel>", ["F", "S"], "a:F=F"),
        (
            "<Parallel success_threshold='1' failure_threshold='-1'><a/><b/></Parallel>",
            ["F", "S"],
            "a:F b:S=S",
        ),
        (
            &format!(
                "<Sequence>{count}<Switch2 variable='{{n}}' case_1='2' case_2='1'><a/><b/><AlwaysFailure/></Switch2></Sequence>"
            ),
            ["S", "S"],
            "b:S=S, a:S=S, =F",
        ),
        ("<Precondition if='0' else='SUCCESS'><a/></Precondition>", ["F", "F"], "=S"),
        (
            "<Sequence><SetBlackboard output_key='t' value='200'/><Timeout msec='{t}'><a/></Timeout></Sequence>",
            ["R", "S"],
            "a:R=R, a:R=R, a:halt=F",
        ),
        (
            "<LoopInt queue='1;2' value='{i}'><BlackboardCheckInt value_A='{i}' value_B='2' return_on_mismatch='SUCCESS'><a/></BlackboardCheckInt></LoopInt>",
            ["F", "S"],
            "=R, a:F=F",
        ),
    ] {
        let run = ticks(
            &imported(&xml(body), &[]),
            &[("a", mocks[0]), ("b", mocks[1])],
            expected.split(", ").count(),
        );
        assert_eq!(run.0, expected, "{body}");
    }
}

#[test]
fn subtrees_get_their_keys_as_each_version_gives_them() {
    let inner = "<root><BehaviorTree ID='In ner'><SetBlackboard output_key='out' value='{in}'/></BehaviorTree></root>";
    for (version, call, key, value) in [
        ("4", "<SubTree ID='In ner' in='x' out='{y}'/>", "y", json!("x")),
        ("3", "<SubTree ID='In ner' in='x' out='y'/>", "y", json!(5)),
        ("3", "<SubTreePlus ID='In ner' in='7' out='${y}'/>", "y", json!(7)),
        ("4", "<SubTree ID='In ner' in='{x}' out='{=}'/>", "out", json!(5)),
        ("4", "<SubTree ID='Middle' _autoremap='true'/>", "out", json!(5)),
        ("4", "<SubTree ID='Global'/>", "x", json!(6)),
    ] {
        let text = format!(
            "<root BTCPP_format='{version}' main_tree_to_execute='Main'><include path='sub\\inner.xml'/><include path='sub/inner.xml'/>
            <BehaviorTree ID='Middle'><SubTree ID='In ner' _autoremap='1' in='{{x}}'/></BehaviorTree>
            <BehaviorTree ID='Global'><Script code='x := 1; @x += x'/></BehaviorTree>
            <BehaviorTree ID='Main'><Sequence><SetBlackboard output_key='x' value='5'/>{call}</Sequence></BehaviorTree></root>"
        );
        let import = imported(&text, &[("sub/inner.xml", inner)]);
        assert_eq!(ticks(&import, &[], 1).1[key], value, "{call}");
        assert_eq!(
            import.1["trees"]
                .as_array()
                .unwrap()
                .iter()
                .map(|tree| &tree["source_nodes"])
                .collect::<Vec<_>>(),
            [3, 1, 1, 1]
        );
    }
}

const ERRAND: &str = r#"<root BTCPP_format="4">
<include path="gone.xml"/>
<BehaviorTree ID="../../Café">
  <!-- Fetch the crêpes -->
  <Cooldown tries="2">
    <IsNear/>
    <Walk _description="à pied" to="]]&quot;) error('x') --\ #&quot;" speed="2" path="{route}"/>
  </Cooldown>
</BehaviorTree>
<TreeNodesModel>
  <Condition ID="IsNear"/>
  <Action ID="Walk"><input_port name="to" default="&quot;..&#10;">"Where" ]]</input_port><output_port name="path"/></Action>
</TreeNodesModel>
</root>"#;

#[test]
fn nothing_is_dropped_in_silence_and_text_stays_text() {
    let (folder, report) = imported(ERRAND, &[]);
    assert_eq!(
        report["trees"],
        json!([{ "path": "trees/in/______Café.ron", "source": "in", "source_nodes": 3 }])
    );
    let warnings = report["warnings"].to_string();
    for part in [
        "in:2: the include `gone.xml`",
        "in:5: `Cooldown` has no equivalent",
        "in:6: the condition `IsNear`",
        "in:7: the action `Walk`",
    ] {
        assert!(warnings.contains(part), "{part} in {warnings}");
    }
    let tree = read(&folder, "p/trees/in/______Café.ron");
    for part in [
        "Imported_Cooldown(",
        "Fetch the crêpes",
        "à pied",
        "Condition(leaf: \"IsNear\")",
        "\"path\": \"route\"",
    ] {
        assert!(tree.contains(part), "{part} in {tree}");
    }
    let errors = folder.json("check --project p", 1).remove(0)["diagnostics"].clone();
    let errors: Vec<_> = errors
        .as_array()
        .unwrap()
        .iter()
        .filter(|found| found["severity"] == "error")
        .map(|found| &found["code"])
        .collect();
    assert_eq!(errors, ["unknown-kind"]);

    let (exported, said) = folder.run("export in/______Café --project p --format btcpp", 0);
    let document = roxmltree::Document::parse(&exported).unwrap();
    let walk = document.descendants().find(|node| node.has_attribute("speed")).unwrap();
    assert_eq!(
        (walk.attribute("to"), walk.attribute("path")),
        (Some("]]\") error('x') --\\ #\""), Some("{route}"))
    );
    assert!(
        exported.contains("<Control ID=\"Cooldown\" tries=\"2\"")
            && said.contains("has no equivalent"),
        "{exported}{said}"
    );

    let (folder, _) = imported(&xml("<Walk/>"), &[]);
    folder.write(
        "p/trees/game.ron",
        r#"Tree(format: 1, world: "nim", root: Subtree(tree: "in/Main"))"#,
    );
    let said = folder.run("run game --project p", 1).1;
    assert!(said.contains("the imported leaf `Walk` is not written yet"), "{said}");
}

#[test]
fn files_as_people_save_them_import_the_same() {
    let latin = |text: &str| text.chars().map(|c| c as u8).collect::<Vec<_>>();
    let json = r#"{"root": {"name": "Log", "desc": "Café", "args": {"message": "crêpes"}}}"#;
    for clean in [ERRAND, json] {
        let (folder, report) = imported(clean, &[]);
        let tree = report["trees"][0]["path"].as_str().unwrap();
        let mut variants = vec![
            format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
            format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
            format!("\n{}", clean.replace("=\"4\"", " = '4' ")).into_bytes(),
            latin(clean),
        ];
        variants.extend(
            clean
                .starts_with('<')
                .then(|| latin(&format!("<?xml version='1.0' encoding='ISO-8859-1'?>{clean}"))),
        );
        for bytes in variants {
            fs::write(folder.0.path().join("in"), bytes).unwrap();
            folder.run("import in --into q --force", 0);
            assert_eq!(read(&folder, &format!("q/{tree}")), read(&folder, &format!("p/{tree}")));
        }
    }
}

#[test]
fn what_cannot_be_imported_is_refused_with_its_cause_and_nothing_is_written() {
    let deep = xml(&("<Inverter>".repeat(100_000) + &"</Inverter>".repeat(100_000)));
    for (text, cause) in [
        ("<root><include path='other'/></root>", "in a cycle: in, other, in"),
        ("<!DOCTYPE a [<!ENTITY a 'a'>]><root/>", "entities"),
        (&deep, "deeper than the limit"),
        (&("[".repeat(100_000) + &"]".repeat(100_000)), "deeper than the limit"),
        ("<root>\n<BehaviorTree>", "in:2: <BehaviorTree> is never closed"),
        ("<svg/>", "not a BehaviorTree.CPP file"),
        ("<root BTCPP_format='5'/>", "only 3 and 4"),
        ("{\n\"a\": }", "in:2: this is not valid JSON"),
        ("{\"a\": 1}", "not a behavior3 tree"),
        (r#"{"root": "a", "nodes": {"a": {"name": "Inverter", "child": "a"}}}"#, "cycle"),
        (r#"{"root": {"name": "Sequence", "path": "in"}}"#, "cycle"),
        ("", "is empty"),
        ("[gd_resource type=\"BehaviorTree\"]", "a Godot resource"),
        ("<behavior name='x' agenttype='A'/>", "a behaviac tree"),
        ("%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:", "a Unity asset"),
        ("RSRC\0\0", "a binary Godot resource"),
    ] {
        let folder = Folder::with(&[("in", text), ("other", "<root><include path='in'/></root>")]);
        let said = folder.run("import in --into p", 1).1;
        assert!(said.contains(cause) && !folder.0.path().join("p").exists(), "{cause} in {said}");
    }
}

#[test]
fn a_second_import_replaces_trees_only_if_asked_and_scripts_never() {
    let (folder, _) = imported(&xml("<Walk speed='1'/>"), &[]);
    let mine = "action('Walk', { params = { speed = { type = 'any' } }, run = function() end })";
    fs::write(folder.0.path().join("p/scripts/in.lua"), mine).unwrap();
    fs::write(folder.0.path().join("in"), xml("<Sequence><Walk speed='2'/><Rest/></Sequence>"))
        .unwrap();
    assert!(
        folder.run("import in --into p", 1).1.contains("--force")
            && !read(&folder, "p/trees/in/Main.ron").contains("Rest")
    );
    folder.run("import in --into p --force", 0);
    assert!(
        read(&folder, "p/scripts/in.lua") == mine
            && read(&folder, "p/scripts/in-2.lua").contains("Rest")
    );
    fs::write(folder.0.path().join("other"), xml("<Walk gait='trot'/>")).unwrap();
    assert!(folder.run("import other --into p", 0).1.contains("as `Walk_2`"));
    let (report, _) = folder.run("check --project p", 0);
    assert!(report.contains("0 errors, 2 warnings"), "{report}");
}

#[test]
fn behavior3_nodes_map_by_what_they_do() {
    let original = |name: &str| {
        let nodes = json!({
            "1": { "name": name, "children": ["2", "3"] }, "2": { "name": "a" }, "3": { "name": "other" }, "4": { "name": "loose" },
        });
        let other =
            json!({ "id": "other", "title": "B", "root": "1", "nodes": { "1": { "name": "b" } } });
        json!({ "name": "x", "data": { "selectedTree": "main", "trees": [other, { "id": "main", "root": "1", "nodes": nodes }] } })
    };
    let fork = |name: &str| json!({ "root": { "id": 1, "name": name, "children": [{ "name": "a" }, { "name": "x", "path": "sub/b.json" }] } });
    for (file, a, expected) in [
        (original("Sequence"), "S", "a:S b:R=R, a:S b:F=F"),
        (original("MemSequence"), "S", "a:S b:R=R, b:F=F"),
        (original("Priority"), "FS", "a:F b:R=R, a:S b:halt=S"),
        (fork("Selector"), "FS", "a:F b:R=R, b:F=F"),
        (fork("Parallel"), "F", "a:F b:R=R, b:F=S"),
    ] {
        let import = imported(
            &file.to_string(),
            &[("sub/b.json", r#"{"root": {"name": "b", "input": ["target"]}}"#)],
        );
        assert_eq!(ticks(&import, &[("a", a), ("b", "RF")], 2).0, expected, "{file}");
    }
    let (folder, report) = imported(&original("Sequence").to_string(), &[]);
    assert_eq!(report["trees"][0]["source_nodes"], 4);
    assert!(read(&folder, "p/trees/in/main.ron").contains("disabled: true, leaf: \"loose\""));
}

#[test]
fn an_exported_tree_runs_the_same_once_imported() {
    let tree = r#"Tree(format: 1, blackboard: {"mood": Text()}, root: Sequence(children: [
        Set(key: "mood", value: "cross"),
        Fail(disabled: true),
        Parallel(success: Count(2), children: [UntilSuccess(child: Action(leaf: "a")), Wait(seconds: 0.3), Subtree(tree: "sub", args: {"m": Key("mood")})]),
        Guard(leaf: "c", abort: Own, child: Retry(times: 2, child: Action(leaf: "b"))),
    ]))"#;
    let sub = r#"Tree(format: 1, blackboard: {"m": Text(scope: Param)}, root: Switch(key: "m", children: [
        Fail(case: "calm"), Action(case: "cross", leaf: "b"), Fail(),
    ]))"#;
    let mocks = [("a", "FRS"), ("b", "RSFF"), ("c", "SSF")];
    let ours = (
        Folder::with(&[("p/trees/it.ron", tree), ("p/trees/sub.ron", sub)]),
        json!({ "trees": [{ "path": "it" }] }),
    );
    let (exported, said) = ours.0.run("export it --project p --format btcpp", 0);
    assert_eq!(said, "warning: trees/it.ron: disabled nodes are left out\n");
    let asked = |run: String| run.replace("c:S ", "").replace("c:F ", "").replace("c:F", "");
    assert_eq!(
        asked(ticks(&imported(&exported, &[]), &mocks, 12).0),
        asked(ticks(&ours, &mocks, 12).0)
    );
}

#[test]
fn diagrams_keep_a_users_text_as_text() {
    let folder = Folder::with(&[(
        "trees/it.ron",
        r##"Tree(format: 1, root: Inverter(child: Fail(name: r#""]; <b>\N"#)))"##,
    )]);
    let dot = folder.run("export it --format dot", 0).0;
    assert!(dot.contains(r#"n1 [label="\"]; <b>\\N\nFail""#) && dot.contains("n0 -> n1"), "{dot}");
    folder.run("export it --out it.mmd", 0);
    assert!(
        read(&folder, "it.mmd")
            .contains("n1(\"#34;#93;#59; #60;b#62;#92;N<br/>Fail\")\n  n0 --> n1")
    );
}

#[test]
fn a_dropped_file_is_imported_as_one_undo_step_with_its_report() {
    let mut window = Window::on(SMALL);
    let file = window.path("errand.txt");
    fs::write(&file, ERRAND).unwrap();
    let drop = |window: &mut Window| {
        window.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(file.clone())))
    };
    drop(&mut window);
    window.wait_for("The include gone.xml is missing").keys(&[Key::Enter]).wait_for("Walk node");
    drop(&mut window);
    window.wait_for("is already there").keys(&[Key::Escape]);
    assert!(window.saved("scripts/errand.lua").contains("action(\"Walk\""));
    window
        .command("export tree")
        .answer("behaviortree")
        .keys(&[Key::Enter])
        .wait_for("has no equivalent")
        .keys(&[Key::Enter]);
    window.chord(CTRL, Key::Z).chord(CTRL, Key::S);
    assert!(!window.path("scripts/errand.lua").exists());
}

#[derive(Debug)]
pub struct Dropped(pub std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}
