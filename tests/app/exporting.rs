//! An export keeps the rules by which BehaviorTree.CPP 4.10 loads a file, and says what differs there.

use std::collections::BTreeSet;

use roxmltree::{Document, Node};

use crate::cli::Folder;

const BUILT_IN: [&str; 6] = ["Sequence", "Fallback", "Script", "Sleep", "Repeat", "Root"];
const CATEGORIES: [&str; 4] = ["Action", "Condition", "Control", "Decorator"];

fn children<'a>(node: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(Node::is_element)
}

/// Fails where that library would refuse the file.
#[track_caller]
fn expect_loadable(xml: &str) {
    let document = Document::parse(xml).unwrap();
    let (models, trees): (Vec<_>, Vec<_>) =
        children(document.root_element()).partition(|part| part.has_tag_name("TreeNodesModel"));
    let model = |tag, id| {
        children(models[0]).find(|model| {
            model.has_tag_name("SubTree") == (tag == "SubTree") && model.attribute("ID") == Some(id)
        })
    };
    let ids: BTreeSet<_> = trees.iter().map(|tree| tree.attribute("ID").unwrap()).collect();
    assert_eq!(ids.len(), trees.len(), "{xml}");
    for tree in &trees {
        let id = tree.attribute("ID").unwrap();
        assert!(
            !id.contains([' ', '/', '.', ':'])
                && !BUILT_IN.contains(&id)
                && model("", id).is_none(),
            "{id}"
        );
        assert_eq!(children(*tree).count(), 1);
        let mut call_names = BTreeSet::new();
        for node in tree.descendants().filter(Node::is_element) {
            let tag = node.tag_name().name();
            let id = node.attribute("ID").unwrap_or(tag);
            let is_parent = ["Sequence", "Fallback", "Parallel", "Control", "Decorator"]
                .iter()
                .any(|end| tag.ends_with(end));
            assert!(!is_parent || children(node).count() > 0, "{tag} in {xml}");
            if CATEGORIES.contains(&tag) {
                assert!(
                    !node.parent().unwrap().has_tag_name("ReactiveSequence")
                        && !BUILT_IN.contains(&id),
                    "{xml}"
                );
                assert!(model(tag, id).is_some(), "{id}");
            } else if tag == "SubTree" {
                assert!(
                    ids.contains(id)
                        && node.attribute("name").is_none_or(|name| call_names.insert(name)),
                    "{xml}"
                );
                let mut ports = children(model(tag, id).unwrap());
                assert!(
                    ports.all(|port| node.has_attribute(port.attribute("name").unwrap())),
                    "{xml}"
                );
            }
        }
    }
}

/// Exports `it`, which has these keys and this root, and may call `sub`. Gives the XML on one line, and the warnings.
fn exported(keys: &str, root: &str, (sub_keys, sub_root): (&str, &str)) -> (String, String) {
    let tree = |keys, root| format!("Tree(format: 1, blackboard: {{{keys}}}, root: {root})");
    let leaves = r#"condition("ok", function() end) action("it", function() end) action("Sleep", function() end)
        action("say", { params = { what = {} }, run = function() end })"#;
    let folder = Folder::with(&[
        ("trees/it.ron", &tree(keys, root)),
        ("trees/a b/sub.ron", &tree(sub_keys, sub_root)),
        ("scripts/leaves.lua", leaves),
    ]);
    let (xml, said) = folder.run("export it --format btcpp", 0);
    expect_loadable(&xml);
    (xml.lines().map(str::trim).collect(), said)
}

const NO_SUB: (&str, &str) = ("", "Succeed()");

#[test]
fn the_starters_trees_keep_the_rules() {
    let folder = Folder::project();
    for tree in ["starter", "npcs/aggressive", "yard/guard", "yard/villager"] {
        expect_loadable(&folder.run(&format!("export {tree} --format btcpp"), 0).0);
    }
}

#[test]
fn what_it_would_refuse_is_written_another_way() {
    let call = r#"Subtree(name: "Go", tree: "a b/sub", args: {"n": 2})"#;
    let switch = (
        r#""n": Number(scope: Param), "spare": Any(scope: Param)"#,
        r#"Switch(key: "n", children: [Succeed(), Fail(case: 2)])"#,
    );
    let (xml, said) = exported(
        "",
        &format!(
            "ReactiveSequence(children: [Condition(leaf: \"ok\"), Action(leaf: \"it\"), Fallback(children: []), {call}, {call}])"
        ),
        switch,
    );
    assert_eq!(said, "");
    for part in [
        "<ok/><it/><AlwaysFailure/>",
        r#"<Script code="_n_1 := 2.0"/><SubTree ID="a_b_sub" n="{_n_1}""#,
        r#"case_1="2"><AlwaysFailure/><AlwaysFailure/><AlwaysSuccess/></Switch2>"#,
    ] {
        assert!(xml.contains(part), "{part} in {xml}");
    }
    let plain = r#"Subtree(name: "Go", tree: "a b/sub")"#;
    let (_, said) = exported(
        "",
        &format!("Sequence(children: [{plain}, {plain}, Action(leaf: \"Sleep\")])"),
        NO_SUB,
    );
    assert!(said.contains("is now `Sleep_node`"), "{said}");
}

#[test]
fn text_that_would_be_taken_for_a_key_goes_through_one() {
    let (xml, said) = exported("", r#"Action(leaf: "say", args: {"what": "="})"#, NO_SUB);
    assert!(
        xml.contains(r#"<Action ID="say" what="{_text_1}"/>"#) && said.is_empty(),
        "{xml}{said}"
    );
}

#[test]
fn a_flag_that_a_script_reads_is_not_handed_over_as_text() {
    let sub = (
        r#""s": Text(default: "a"), "f": Bool(default: true)"#,
        r#"Condition(lua: "bb.s == 'b' or bb.f")"#,
    );
    let (xml, _) = exported("", r#"Subtree(tree: "a b/sub")"#, sub);
    assert!(xml.contains(r#"<Script code="_f_1 := true"/>"#), "{xml}");
}

#[test]
fn simple_lua_becomes_a_script() {
    let keys = r#""n": Number(), "mood": Text()"#;
    let root = r#"Guard(lua: "not (bb.n - (1 - 2) < 3)", child: Action(lua: "bb.n = 1 bb.mood = 'cross'"))"#;
    let (xml, said) = exported(keys, root, NO_SUB);
    let document = Document::parse(&xml).unwrap();
    let scripts: Vec<_> =
        document.descendants().filter_map(|node| node.attribute("code")).collect();
    assert_eq!(scripts, ["!(n - (1 - 2) < 3)", "n := 1.0; mood := 'cross'"]);
    assert_eq!(said, "");
}

#[test]
fn what_would_load_and_differ_is_said() {
    let call = r#"Subtree(tree: "a b/sub")"#;
    for (keys, root, sub, warning) in [
        ("", call, (r#""x": Any(scope: Shared)"#, r#"Set(key: "x")"#), "`x` is not cleared there"),
        (
            r#""x": Any(), "y": Any()"#,
            r#"Set(key: "x", value: Key("y"))"#,
            NO_SUB,
            "`y` may have no value",
        ),
        ("", r#"Action(leaf: "say", args: {"what": {"x": 1}})"#, NO_SUB, "is written as JSON"),
        (r#""n": Number()"#, r#"Condition(lua: "bb.n")"#, NO_SUB, "has no equivalent"),
        (
            r#""x": Any()"#,
            r#"Sequence(children: [Set(key: "x", value: "a"), Set(key: "x", value: 1)])"#,
            NO_SUB,
            "different types",
        ),
        (
            r#""x": Text()"#,
            r#"Switch(key: "x", children: [Fail(case: "1")])"#,
            NO_SUB,
            "may match other values",
        ),
    ] {
        let (xml, said) = exported(keys, root, sub);
        assert!(said.contains(warning), "{warning} in {said}{xml}");
    }
}
