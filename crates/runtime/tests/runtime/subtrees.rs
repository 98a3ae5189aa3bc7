//! A subtree that a key chooses.

use tickwright_runtime::*;

use crate::rig::*;

const ROOT: &str =
    r#"Subtree(tree: Key("any"), among: ["smith", "jobs/farmer"], args: {"pace": Key("n")})"#;
const SMITH: &str = r#"Tree(format: 1, blackboard: {"pace": Number(scope: Param)},
    root: Sequence(children: [Action(lua: "bb.pace = bb.pace + 1"), @forge:5]))"#;

fn worker() -> Rig {
    let mut files = sources(ROOT, "");
    files.insert("trees/smith.ron", expand(SMITH));
    files.insert("trees/jobs/farmer.ron", expand("Tree(format: 1, root: @sow:5)"));
    Rig::from(api(), files, &Options::default())
}

#[test]
fn it_runs_the_tree_that_the_key_names_and_follows_a_change() {
    let mut rig = worker();
    rig.expect(&["= F"]).set("any", "smith").expect(&["forge = R", "= R"]);
    assert_eq!(rig.get("n"), 1.into());
    rig.set("any", "trees/jobs/farmer.ron").expect(&["halt forge, sow = R"]);
    rig.set("any", Value::Nil).expect(&["halt sow = F"]);
}

#[test]
fn a_reload_that_lists_another_tree_keeps_the_one_that_runs() {
    let mut rig = worker();
    rig.set("any", "smith")
        .expect(&["forge = R"])
        .reload("trees/cook.ron", &expand("Tree(format: 1, root: @stir)"))
        .unwrap();
    assert_has(
        &rig.edit(&ROOT.replace(r#"["smith""#, r#"["cook", "smith""#)),
        "restarted 0, halted 0",
    );
    rig.expect(&["= R"]).set("any", "cook").expect(&["halt forge, stir = S"]);
}

#[test]
fn a_tree_that_is_not_listed_names_the_cause() {
    let fault = worker().set("any", "smyth").fault().to_string();
    assert_has(
        &fault,
        r#"the key `any` names the tree "smyth", which is not listed in `among`; did you mean `smith`?"#,
    );

    let check = |keys: &str, root: &str| {
        let tree = format!("Tree(format: 1, blackboard: {{{keys}}}, root: {root})");
        problems(
            &api(),
            &[("trees/main.ron", &tree), ("trees/smith.ron", "Tree(format: 1, root: Succeed())")],
        )
        .join("\n")
    };
    let job = r#""job": Text()"#;
    assert_eq!(check(job, r#"Subtree(tree: Key("job"), among: ["smith"])"#), "");
    assert_has(&check(job, r#"Subtree(tree: Key("job"))"#), "list them");
    assert_has(
        &check(job, r#"Subtree(tree: Key("job"), among: ["smyth"])"#),
        "there is no tree `smyth`",
    );
    assert_has(
        &check(job, r#"Subtree(tree: Key("job"), among: ["smith", "main"])"#),
        "call each other without end",
    );
    assert_has(
        &check(job, r#"Subtree(tree: Key("job"), among: ["smith"], args: {"x": 1})"#),
        "no parameter `x`",
    );
    for key in [r#""job": Text(default: "cook")"#, r#""job": Text(choices: ["smith", "cook"])"#] {
        assert_has(
            &check(key, r#"Subtree(tree: Key("job"), among: ["smith"])"#),
            r#""cook", which is not listed"#,
        );
    }
}
