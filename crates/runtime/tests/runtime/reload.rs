//! Each row of the reload table.

use tickwright_runtime::*;

use crate::rig::*;

#[test]
fn an_untouched_node_keeps_its_coroutine_and_gaining_an_id_changes_nothing() {
    let mut rig = Rig::new("Sequence(children: [@a, @b:2, @c])");
    rig.expect(&["a, b = R"]);
    assert_eq!(
        rig.edit(r#"Sequence(id: "s", children: [@a<id: "1">, @b:2<id: "2", name: "Bee">, @d])"#),
        "kept 2 running nodes, restarted 0, halted 0"
    );
    rig.expect(&["= R", "d = S"]);
}

#[test]
fn a_composite_follows_its_running_child_when_siblings_change() {
    for (edited, rest) in
        [("@new, @a, @b:1, @c", "c = S"), ("@b:1, @a, @c", "a, c = S"), ("@c, @a, @b:1", "= S")]
    {
        let mut rig = Rig::new("Sequence(children: [@a, @b:1, @c])");
        rig.expect(&["a, b = R"]).edit(&format!("Sequence(children: [{edited}])"));
        rig.expect(&[rest]);
    }
}

#[test]
fn a_timer_keeps_its_elapsed_time_under_a_new_length() {
    let mut rig = Rig::new("Wait(seconds: 9)");
    rig.expect(&["= R"; 3]).edit("Wait(seconds: 0.4)");
    rig.expect(&["= R", "= S"]);
    let mut rig = Rig::new("Cooldown(seconds: 9, child: @a)");
    rig.expect(&["a = S", "= F"]).edit("Cooldown(seconds: 0.3, child: @a)");
    rig.expect(&["= F", "a = S"]);
}

#[test]
fn new_arguments_restart_a_leaf_in_its_place() {
    let mut rig = Rig::new(r#"Sequence(children: [@a, @b:9<id: "x">])"#);
    assert_eq!(
        rig.expect(&["a, b = R"]).edit(r#"Sequence(children: [@a, @c:9<id: "x">])"#),
        "kept 1 running node, restarted 1, halted 0"
    );
    assert_eq!(rig.said(), "halt b");
    rig.expect(&["c = R"]);
}

#[test]
fn a_changed_script_or_module_restarts_only_its_own_leaves_with_the_old_clean_up() {
    let leaf = |word| {
        format!(
            "local lib = require('lib')\naction('it', function(ctx) ctx.world:say('{word}' .. lib)
        ctx:on_halt(function() ctx.world:say('bye {word}' .. lib) end); ctx:wait(9) end)"
        )
    };
    let mut files = sources(r#"Parallel(children: [@other:99, Action(leaf: "it")])"#, &leaf("old"));
    files.insert("scripts/lib.lua", "return 1");
    let mut rig = Rig::from(api(), files, &Options::default());
    let report = rig.expect(&["other, old1 = R"]).reload("scripts/main.lua", &leaf("new")).unwrap();
    assert_eq!(
        report.with_fate(Fate::Restarted).map(|node| &*node.label).collect::<Vec<_>>(),
        ["it"]
    );
    rig.expect(&["bye old1, new1 = R"]).reload("scripts/lib.lua", "return 2").unwrap();
    rig.expect(&["bye new1, new2 = R"]).reload("scripts/unrelated.lua", "return 3").unwrap();
    rig.expect(&["= R"]);
}

#[test]
fn a_running_node_that_is_deleted_disabled_retyped_or_moved_is_halted_and_its_parent_starts_over() {
    for (edited, next) in [
        ("@a, @c", "a, c = S"),
        (r#"@a, @b:9<id: "x", disabled: true>, @c"#, "a, c = S"),
        (r#"@a, Succeed(id: "x"), @c"#, "a, c = S"),
        (r#"@a, ForceSuccess(child: @b:9<id: "x">), @c"#, "a, b = R"),
    ] {
        let mut rig = Rig::new(
            r#"Sequence(children: [@first, Sequence(children: [@a, @b:9<id: "x">, @c])])"#,
        );
        let report = rig
            .expect(&["first, a, b = R"])
            .edit(&format!("Sequence(children: [@first, Sequence(children: [{edited}])])"));
        assert_eq!(
            (report.as_str(), rig.said().as_str()),
            ("kept 1 running node, restarted 1, halted 1", "halt b"),
            "{edited}"
        );
        rig.expect(&[next]);
    }
}

#[test]
fn a_key_is_kept_if_its_name_and_type_match_and_it_was_written() {
    let file = |keys| format!("Tree(format: 1, blackboard: {{{keys}}}, root: Succeed())");
    let mut rig = Rig::new("Succeed()");
    rig.reload("trees/main.ron", &file(r#""written": Number(default: 1), "untouched": Number(default: 1), "retyped": Number()"#)).unwrap();
    rig.set("written", 5).set("retyped", 5);
    rig.reload("trees/main.ron", &file(r#""retyped": Text(default: "x"), "written": Number(default: 2), "untouched": Number(default: 2)"#)).unwrap();
    assert_eq!(
        ["written", "untouched", "retyped"].map(|key| rig.get(key)),
        [5.into(), 2.into(), "x".into()]
    );
}

#[test]
fn memory_follows_a_moved_node_and_each_subtree_call_keeps_its_own_state() {
    let counter = r#"Action(id: "c", lua: "ctx.memory.n = (ctx.memory.n or 0) + 1; world:say(tostring(ctx.memory.n))")"#;
    let mut rig = Rig::new(counter);
    rig.expect(&["1 = S"]).edit(&format!("Sequence(children: [{counter}])"));
    rig.expect(&["2 = S"]).reload("trees/sub.ron", &tree(counter)).unwrap();
    rig.edit(r#"Sequence(children: [Subtree(id: "p", tree: "sub")])"#);
    rig.expect(&["1 = S"]).edit(
        r#"Sequence(children: [Subtree(id: "q", tree: "sub"), Subtree(id: "p", tree: "sub")])"#,
    );
    rig.expect(&["1, 2 = S"]);
}

#[test]
fn on_any_error_the_last_good_version_runs_on() {
    for (path, broken) in [
        ("trees/main.ron", "Tree(format: 1, root: Sequence(".to_owned()),
        ("trees/main.ron", tree(r#"Action(leaf: "missing")"#)),
        ("scripts/step.lua", "action('step', function(".to_owned()),
        ("scripts/main.lua", "while true do end".to_owned()),
    ] {
        let mut rig = Rig::new("Sequence(children: [@a:1, @b])");
        let errors = rig.expect(&["a = R"]).reload(path, &broken).unwrap_err();
        assert_eq!(
            (errors.diagnostics().len(), errors.diagnostics()[0].file()),
            (1, path),
            "{errors}"
        );
        rig.expect(&["b = S"]);
    }
}

#[test]
fn an_error_in_a_tree_that_nobody_runs_does_not_stand_in_the_way() {
    let mut rig = Rig::new("@a");
    rig.reload("trees/draft.ron", "Tree(").unwrap();
    rig.edit("@b");
    rig.expect(&["b = S"]);
}

#[test]
fn a_reload_lets_a_faulted_agent_go_on() {
    let mut rig = Rig::action("ctx.bb.n = 7; error('oops')");
    rig.fault();
    rig.reload(
        "scripts/main.lua",
        "action('it', function(ctx) ctx.world:say(tostring(ctx.bb.n)) end)",
    )
    .unwrap();
    rig.expect(&["7 = S"]);
}

#[test]
fn inline_lua_restarts_when_a_module_that_it_requires_changes() {
    let mut rig = Rig::with_script(
        r#"Action(lua: "world:say(require('main')); ctx:wait(9)")"#,
        "return 'old'",
    );
    rig.expect(&["old = R"]).reload("scripts/main.lua", "return 'new'").unwrap();
    rig.expect(&["new = R"]);
}
