//! The sentences that explain a tick.

use tickwright_arena::replay::{Profile, Recorder, Why};

use super::*;

fn after(ticks: usize, root: &str) -> Recorder {
    let tree = format!(
        r#"Tree(format: 1, blackboard: {{"n": Number(default: 1), "item": Any()}}, root: {root})"#
    );
    let mut recorder = Recorder::new(
        &arena(&[("trees/it.ron", &tree.replace("X", r#"name: "x""#))]),
        &setup("it", "random"),
    )
    .unwrap();
    for _ in 0..ticks {
        recorder.step();
    }
    recorder
}

fn of_x(recorder: &Recorder) -> String {
    let why = Why::of(recorder.replay(), usize::MAX, 0).unwrap();
    let position = why.tree().nodes.iter().find(|node| &*node.label == "x").unwrap().position;
    why.node("trees/it.ron", position).unwrap().text
}

#[test]
fn what_stopped_a_node_is_told_for_each_kind_of_parent() {
    for (ticks, root, cause) in [
        (
            1,
            r#"Sequence(children: [Set(name: "s", key: "n", value: 7), Condition(lua: "bb.n < 5"), Fail(X)])"#,
            "“bb.n < 5” was false (n is 7, written by “s” in this tick)",
        ),
        (
            1,
            r#"Sequence(children: [Inverter(child: Condition(leaf: "short_of_cards", args: {"below": 9})), Fail(X)])"#,
            "“Inverter” failed, because “short_of_cards” was true (below = 9; me() gave {hand_size = 3, …})",
        ),
        (
            1,
            r#"Fallback(children: [Sequence(name: "a", children: [Condition(leaf: "is_mulligan"), Succeed()]), Inverter(child: Fail(X))])"#,
            "“a” comes first and succeeded: “is_mulligan” was true (is_mulligan() gave true)",
        ),
        (
            1,
            r#"Utility(children: [Fail(X, utility: Key("n")), Succeed(name: "b", utility: 2.5)])"#,
            "“b” scored 2.5 to 1 for “x” (n is 1, as it was given)",
        ),
        (
            1,
            r#"Utility(children: [Fail(X, utility: Lua("nil")), Succeed(utility: 1)])"#,
            "the score of “x” ruled it out",
        ),
        (
            1,
            r#"PickBest(name: "p", list: [1, 2], score: Lua("nil"), into: "item", child: Fail(X))"#,
            "“p” ruled out all 2 candidates",
        ),
        (
            1,
            r#"Guard(lua: "bb.n > 1", child: Fail(X))"#,
            "“Guard: if bb.n > 1” did not hold, as “bb.n > 1” was false (n is 1, as it was given)",
        ),
        (
            1,
            r#"IfThenElse(children: [Fail(), Fail(X), Succeed()])"#,
            "the test of “IfThenElse” went the other way: “Fail” failed",
        ),
        (
            1,
            r#"Switch(key: "n", children: [Fail(X, case: 2), Succeed(name: "b", case: 1)])"#,
            "“Switch” went to “b” (n is 1, as it was given)",
        ),
        (
            1,
            r#"Sequence(children: [Action(name: "a", lua: "return false, 'too poor'"), Fail(X)])"#,
            "“a” failed: too poor",
        ),
        (
            1,
            r#"Sequence(children: [Action(name: "a", lua: "error('oops')"), Fail(X)])"#,
            "“a” faulted: oops",
        ),
        (1, r#"Chance(probability: 0, child: Fail(X))"#, "“Chance” lost its roll"),
        (2, r#"Cooldown(seconds: 9, child: Succeed(X))"#, "“Cooldown” was still cooling down"),
        (2, r#"Limit(times: 1, child: Succeed(X))"#, "“Limit” had used up its tries"),
        (
            2,
            r#"Sequence(children: [Succeed(X), Wait(seconds: 9)])"#,
            "“Sequence” was past it, having finished “x” in an earlier tick",
        ),
    ] {
        let told = of_x(&after(ticks, root));
        assert!(told.starts_with(&format!("“x” did not run, because {cause}")), "{told}");
    }
    assert_eq!(
        of_x(&after(3, "Timeout(seconds: 0.2, child: Wait(X, seconds: 9))")),
        "“x” was halted, because “Timeout” ran out of time."
    );
}

#[test]
fn a_value_that_a_designer_set_is_put_down_to_them() {
    let mut recorder = after(1, r#"Condition(X, lua: "bb.n == 1")"#);
    recorder.set(0, "trees/it.ron", "n", 3.into()).unwrap();
    recorder.step();
    assert_eq!(of_x(&recorder), "“x” was false (n is 3, set by you in turn 0).");
}

#[test]
fn the_path_of_a_move_has_what_was_passed_over_and_the_scores_of_an_earlier_tick() {
    let root = r#"Fallback(children: [Fail(), PickBest(list: [1, 3], score: Lua("item"), into: "item", child: Action(X, lua: "ctx:yield(); world:mulligan()")), Fail()])"#;
    let recorder = after(2, root);
    let path = Why::of(recorder.replay(), 2, 0).unwrap().path();
    let told: Vec<_> = path
        .iter()
        .map(|remark| format!("{} {} {}", remark.depth, remark.text, remark.evidence.join(", ")))
        .collect();
    assert_eq!(told, ["0 Fallback ", "1 PickBest 3 scores 3, 1 scores 1", "2 x did mulligan()"]);
    assert!(
        Why::of(recorder.replay(), 1, 0).unwrap().path()[1].is_aside
            && recorder.replay().decision(2) == Some(1)
    );
}

#[test]
fn the_profile_counts_outcomes_and_puts_lua_on_the_node_that_ran_it() {
    let recorder = after(
        4,
        r#"Sequence(children: [Condition(lua: "true"), Action(lua: "for i = 1, 10000 do end; ctx:yield()"), Fail()])"#,
    );
    let mut profile = Profile::default();
    for (_, tick) in recorder.replay().ticks(4, 0) {
        profile.add(tick, Some);
    }
    let counts: Vec<_> = profile
        .iter()
        .map(|(_, node)| {
            (node.ticks, node.successes, node.failures, (node.instructions + 2000) / 10_000)
        })
        .collect();
    assert_eq!(counts, [(4, 0, 2, 0), (2, 2, 0, 0), (4, 2, 0, 2), (2, 0, 2, 0)]);
}
