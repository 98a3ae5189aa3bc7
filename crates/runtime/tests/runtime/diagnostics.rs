//! What the compiler says about mistakes.

use tickwright_runtime::*;

use crate::rig::*;

fn found(sources: &Sources) -> Vec<Diagnostic> {
    let project = Project::compile(sources, api().manifest());
    project.diagnostics().iter().filter(|found| found.code() != "unused-key").cloned().collect()
}

#[track_caller]
fn assert_only(sources: &Sources, heading: &str, part: &str) {
    let reports: Vec<_> = found(sources).iter().map(Diagnostic::to_string).collect();
    assert!(
        reports.len() == 1 && reports[0].starts_with(heading),
        "expected one {heading}, got:\n{}",
        reports.join("\n")
    );
    assert_has(&reports[0], part);
}

#[test]
fn a_report_reads_like_rustcs() {
    let expected = "\
error[unknown-leaf]: there is no action `stpe`
 --> trees/main.ron:2:20
  |
2 | root: Action(leaf: \"stpe\"))
  |                    ^^^^^^
  |
  = help: did you mean `step`?";
    assert_eq!(found(&sources(r#"Action(leaf: "stpe")"#, ""))[0].to_string(), expected);
}

#[test]
fn each_mistake_in_a_tree_gets_one_diagnostic() {
    for (root, heading, part) in [
        ("Sequense(children: [@a])", "error[unknown-kind]", "did you mean `Sequence`?"),
        ("Wait(second: 1)", "error[unknown-field]", "did you mean `seconds`?"),
        ("Wait()", "error[missing-field]", "Wait(seconds: 1.5)"),
        (r#"Wait(seconds: "1")"#, "error[wrong-type]", "without the quotes"),
        (r#"Wait(seconds: Key("flag"))"#, "error[wrong-type]", "a Number is needed"),
        ("Chance(probability: 30, child: @a)", "error[out-of-range]", "at most 1"),
        ("Repeat(times: 1.5, child: @a)", "error[out-of-range]", "whole"),
        ("Limit(times: 1, per: turn, child: @a)", "error[wrong-type]", "did you mean `Turn`?"),
        ("Cooldown(seconds: 1, turns: 1, child: @a)", "error[conflicting-fields]", "remove one"),
        ("Inverter()", "error[missing-child]", "needs a child"),
        ("Inverter(children: [@a, @b])", "error[extra-child]", "put them in a Sequence"),
        ("IfThenElse(children: [@a])", "error[missing-child]", "if, then, else"),
        ("Utility(children: [@a])", "error[missing-field]", "needs `utility`"),
        (
            "Parallel(success: Count(2), children: [@a, @b<disabled: true>])",
            "error[impossible-threshold]",
            "2 of 1",
        ),
        (r#"Set(key: "flga", value: true)"#, "error[unknown-key]", "did you mean `flag`?"),
        (r#"Condition(lua: "bb.flga")"#, "error[unknown-key]", "did you mean `flag`?"),
        (r#"Set(key: "n", value: "x")"#, "error[wrong-type]", "must be a Number"),
        (r#"Condition(lua: "bb.n = 1")"#, "error[lua-syntax]", "`==`"),
        (r#"Condition(leaf: "step")"#, "error[wrong-leaf-kind]", "is an action"),
        (r#"Action(leaf: "step")"#, "error[missing-argument]", "`name`"),
        (
            r#"Action(leaf: "step", args: {"nmae": "a"})"#,
            "error[unknown-argument]",
            "did you mean `name`?",
        ),
        (r#"Action(leaf: "step", args: {"name": 1})"#, "error[wrong-type]", "must be text"),
        (r#"Subtree(tree: "mian")"#, "error[unknown-tree]", "did you mean `main`?"),
        (r#"Subtree(tree: "main")"#, "error[cycle]", "main -> main"),
        (
            r#"Sequence(id: "x", children: [@a<id: "x">])"#,
            "error[duplicate-id]",
            "already used on line 2",
        ),
        (
            "Fallback(children: [ForceSuccess(child: @a), @b])",
            "warning[unreachable]",
            "never fails",
        ),
        ("Sequence(children: [Repeat(child: @a), @b])", "warning[unreachable]", "never succeeds"),
        (
            r#"Switch(key: "n", children: [@a<case: 1>, @b<case: 1.0>])"#,
            "warning[unreachable]",
            "case 1 too",
        ),
        ("Chance(probability: 0, child: @a)", "warning[unreachable]", "set to 0"),
        ("Sequence(children: [@a<weight: 2>])", "warning[no-effect]", "RandomFallback"),
        (
            r#"Parallel(children: [Guard(lua: "true", abort: Lower, child: @a)])"#,
            "warning[no-effect]",
            "abort: Own",
        ),
        (r#"Condition(lua: "wrold:coins()")"#, "warning[unknown-global]", "did you mean `world`?"),
        (r#"Condition(lua: "world:coin()")"#, "warning[unknown-call]", "did you mean `coins`?"),
    ] {
        assert_only(&sources(root, ""), heading, part);
    }
}

#[test]
fn each_mistake_in_a_script_gets_one_diagnostic_on_its_line() {
    for (script, heading, part) in [
        ("\naction('it', function() if end)", "error[lua-syntax]", "main.lua:2:28"),
        (
            "action('it', print)\naction('step', print)",
            "error[duplicate-leaf]",
            "declared at scripts/main.lua:2",
        ),
        (
            "\naction('it', { param = {}, run = print })",
            "error[lua-error]",
            "did you mean `params`?",
        ),
        (
            "action('it', { params = { a = { type = 'nubmer' } }, run = print })",
            "error[lua-error]",
            "did you mean `number`?",
        ),
        (
            "action('it', { params = { a = { type = 'number', min = 1, default = 0 } }, run = print })",
            "error[lua-error]",
            "at least 1",
        ),
        ("-- it\nrequire('main')", "error[lua-error]", "main -> main"),
        (
            "local count = 0\naction('it', function()\n  count = count + 1\nend)",
            "warning[shared-state]",
            "main.lua:3:3",
        ),
        (
            "local seen = {}\nlocal function note(x) seen[x] = true end\naction('it', function() note(1) end)",
            "warning[shared-state]",
            "`seen`",
        ),
        (
            "local seen = {}\naction('it', function() table.insert(seen, 1) end)",
            "warning[shared-state]",
            "`seen`",
        ),
        ("COUNT = 0\naction('it', function() COUNT = 1 end)", "warning[shared-state]", "`COUNT`"),
        ("action('it', function() total = 1 end)", "warning[unknown-global]", "local total"),
        ("action('it', function() return os.time() end)", "warning[unknown-global]", "ctx.time"),
        (
            "action('it', function(ctx) local bb = ctx.bb; return bb.flga end)",
            "warning[unknown-key]",
            "did you mean `flag`?",
        ),
    ] {
        assert_only(&sources(r#"Action(leaf: "it")"#, script), heading, part);
    }
}

#[test]
fn sound_scripts_raise_no_warning() {
    let script = "local VALUES = {}\nlocal function fill() VALUES.a = 1 end\nfill()
        action('it', function(ctx)
          local total, seen = 0, {}
          ctx:on_exit(function() total = total + VALUES.a; seen[1] = true; ctx.memory.total = total end)
          return select(2, xpcall(utf8.len, tostring, ''))
        end)";
    assert_eq!(found(&sources(r#"Action(leaf: "it")"#, script)), []);
}

#[test]
fn all_mistakes_are_reported_at_once_each_on_its_node() {
    let found = found(&sources(
        r#"Sequence(children: [Fail(disabled: true), Nope(child: Wait()), Limit(times: -1, per: Never, child: @a)])"#,
        "",
    ));
    let found: Vec<_> = found.iter().map(|found| (found.code(), found.node().unwrap())).collect();
    assert_eq!(
        found,
        [("unknown-kind", 2), ("missing-field", 3), ("out-of-range", 4), ("wrong-type", 4)]
    );
}

#[test]
fn a_key_is_unused_only_if_no_node_and_no_lua_names_it() {
    let project = Project::compile(
        &sources(
            r#"Wait(seconds: Key("n"))"#,
            "action('it', function(ctx) return ctx.bb.flag end)",
        ),
        api().manifest(),
    );
    let messages: Vec<_> = project.diagnostics().iter().map(Diagnostic::message).collect();
    assert_eq!(messages, ["the key `any` is never used"]);
}

#[test]
fn subtree_arguments_and_shared_keys_are_checked() {
    for (args, keys, heading, part) in [
        (
            r#""sise": 1"#,
            r#""size": Number(scope: Param)"#,
            "error[unknown-argument]",
            "did you mean `size`?",
        ),
        (r#""size": 1"#, r#""size": Number()"#, "error[unknown-argument]", "scope: Param"),
        (
            r#""size": Key("flag")"#,
            r#""size": Number(scope: Param)"#,
            "error[wrong-type]",
            "Bool key",
        ),
        ("", r#""size": Numbr()"#, "error[unknown-type]", "did you mean `Number`?"),
        ("", r#""size": Number(default: "big")"#, "error[wrong-type]", "its default is text"),
        (
            "",
            r#""alarm": Text(scope: Shared)"#,
            "error[wrong-type]",
            "Bool in trees/main.ron and a Text in trees/sub.ron",
        ),
    ] {
        let mut files = Sources::new();
        let caller = format!(
            r#"Tree(format: 1, blackboard: {{{KEYS}, "alarm": Bool(scope: Shared)}}, root: Subtree(tree: "sub", args: {{{args}}}))"#
        );
        files.insert("trees/main.ron", caller);
        files.insert(
            "trees/sub.ron",
            format!("Tree(format: 1, blackboard: {{{keys}}}, root: Succeed())"),
        );
        assert_only(&files, heading, part);
    }
}

#[test]
fn subtrees_that_multiply_or_nest_past_a_limit_are_refused_without_being_expanded() {
    for (calls, files, part) in
        [(10, 30, "limit of 100000 nodes"), (1, 3000, "limit of 128 levels")]
    {
        let mut sources = Sources::new();
        for index in 0..files {
            let children = format!(r#"Subtree(tree: "t{}"),"#, index + 1).repeat(calls);
            sources.insert(
                &format!("trees/t{index}.ron"),
                format!("Tree(format: 1, root: Parallel(children: [{children}]))"),
            );
        }
        sources.insert(&format!("trees/t{files}.ron"), "Tree(format: 1, root: Succeed())");
        assert_only(&sources, "error[limit]", part);
        assert!(Project::compile(&sources, api().manifest()).program("t0").is_err());
    }
}
