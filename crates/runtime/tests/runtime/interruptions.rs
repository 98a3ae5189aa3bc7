//! What happens when one branch takes another's place, or a loop comes round within a tick.

use tickwright_runtime::*;

use crate::rig::*;

/// `hold` keeps a pose in `any`, and counts itself in `n`.
const HOLD: &str = r#"action("hold", { params = { pose = { type = "text" } }, run = function(ctx, args)
  ctx.bb.any, ctx.bb.n = args.pose, ctx.bb.n + 1
  ctx:on_exit(function() ctx.bb.any, ctx.bb.n = "standing", ctx.bb.n - 1 end)
  while true do ctx:yield() end
end })"#;

fn holding(root: &str) -> Rig {
    let hold = |pose| format!(r#"Action(leaf: "hold", args: {{"pose": "{pose}"}}"#);
    Rig::with_script(
        &root.replace("OLD(", &(hold("old") + ", ")).replace("NEW(", &(hold("new") + ", ")),
        HOLD,
    )
}

#[test]
fn a_displaced_branchs_clean_up_leaves_what_its_successor_wrote() {
    for root in [
        r#"ReactiveFallback(children: [Sequence(children: [Condition(lua: "bb.flag"), NEW()]), OLD()])"#,
        r#"Fallback(children: [Guard(lua: "bb.flag", abort: Lower, child: NEW()), OLD()])"#,
        r#"Utility(children: [NEW(utility: Lua("bb.flag and 2 or 0")), OLD(utility: 1)])"#,
        r#"ReactiveSequence(children: [Fallback(children: [Condition(lua: "not bb.flag"), NEW()]), OLD()])"#,
    ] {
        let mut rig = holding(root);
        rig.expect(&["= R"]).set("flag", true).expect(&["= R"]);
        // The count is read before it is written, so its clean-up stands.
        assert_eq!((rig.get("any"), rig.get("n")), ("new".into(), 1.into()), "{root}");
        assert_eq!(rig.end_turn().get("any"), "standing".into());
    }
}

#[test]
fn so_does_it_when_the_successor_ends_at_once_or_writes_what_was_there() {
    for pose in ["new", "old"] {
        let mut rig = holding(&format!(
            r#"ReactiveFallback(children: [Guard(lua: "bb.flag", child: Set(key: "any", value: "{pose}")), OLD()])"#
        ));
        assert_eq!(rig.expect(&["= R"]).set("flag", true).expect(&["= S"]).get("any"), pose.into());
    }
}

#[test]
fn an_events_payload_outlasts_the_clean_up_of_what_it_interrupts() {
    let rest = r#"State(name: "b", children: [Wait(seconds: 9)])"#;
    let go = r#"Transition(to: "b", event: "saw", into: "any")"#;
    for root in [
        format!(
            r#"StateMachine(children: [State(name: "a", exit: Lua("bb.any = nil"), children: [{go}, OLD()]), {rest}])"#
        ),
        format!(r#"StateMachine(children: [{go}, State(name: "a", children: [OLD()]), {rest}])"#),
        r#"Guard(event: "saw", into: "any", abort: Own, child: Delay(seconds: 0.1, child: OLD()))"#
            .to_owned(),
    ] {
        let mut rig = holding(&root);
        if root.starts_with("Guard") {
            rig.emit("saw", "fox");
        }
        assert_eq!(rig.expect(&["= R", "= R"]).get("any"), "old".into());
        assert_eq!(rig.emit("saw", "wolf").expect(&["= R"]).get("any"), "wolf".into(), "{root}");
    }
}

#[test]
fn a_clean_up_still_undoes_what_was_written_on_the_way_to_it() {
    let mut rig = holding(
        r#"ReactiveSequence(children: [Set(key: "any", value: "busy"), Condition(lua: "not bb.flag"), OLD()])"#,
    );
    assert_eq!(
        rig.expect(&["= R"]).set("flag", true).expect(&["= F"]).get("any"),
        "standing".into()
    );
}

#[test]
fn a_loop_handles_each_event_once() {
    let count = r#"Set(key: "n", lua: "bb.n + 1")"#;
    let waiting = format!(r#"Sequence(children: [WaitForEvent(event: "hit"), {count}])"#);
    for root in [
        format!("Repeat(child: {waiting})"),
        format!("Retry(child: ForceFailure(child: {waiting}))"),
        format!(r#"ForEach(list: [1, 2, 3], into: "any", child: {waiting})"#),
        format!(
            r#"Repeat(child: Fallback(children: [Guard(event: "hit", abort: Lower, child: {count}), Wait(seconds: 9)]))"#
        ),
    ] {
        let mut rig = Rig::new(&root);
        assert_eq!(
            rig.expect(&["= R"]).emit("hit", 1).expect(&["= R", "= R"]).get("n"),
            1.into(),
            "{root}"
        );
        assert_eq!(rig.emit("hit", 1).expect(&["= R"]).get("n"), 2.into(), "{root}");
    }
}

#[test]
fn one_event_still_reaches_every_node_and_guards_every_item() {
    let mut rig = Rig::new(
        r#"Sequence(children: [WaitForEvent(event: "hit"), WaitForEvent(event: "hit"),
            ForEach(list: [1, 2], into: "any", child: Guard(event: "hit", child: @told))])"#,
    );
    rig.expect(&["= R"]).emit("hit", 1).expect(&["told, told = S"]);
}

#[test]
fn a_guard_that_reaches_out_takes_over_from_outer_fallbacks_and_no_outer_sequence() {
    let guard = |reach: &str| {
        format!(r#"Guard(lua: "bb.flag", abort: Both, reach: {reach}, child: @fight:9)"#)
    };
    for group in ["Fallback", "Sequence", "ReactiveFallback"] {
        let root = |reach| {
            format!(
                "Fallback(children: [Fallback(children: [{group}(children: [{}]), Fail()]), @doze:9])",
                guard(reach)
            )
        };
        Rig::new(&root("Siblings")).expect(&["doze = R"]).set("flag", true).expect(&["= R"]);
        let mut rig = Rig::new(&root("Outer"));
        rig.expect(&["doze = R", "= R"]).set("flag", true).expect(&["halt doze, fight = R"]);
        rig.set("flag", false).expect(&["halt fight, doze = R"]);
    }
    Rig::new(&format!(
        "Sequence(children: [Fallback(children: [{}, Succeed()]), @eat:9])",
        guard("Outer")
    ))
    .expect(&["eat = R"])
    .set("flag", true)
    .expect(&["= R"]);
}

/// The warnings with this code, each as `message; help`. The tree `sub` has one parameter, `load`.
fn warnings(code: &str, root: &str, sub: &str) -> Vec<String> {
    let script = "action('dig', function(ctx) ctx:wait(1) end)
        action('walk', function(ctx) while ctx.bb.n > 0 do ctx:yield() end end)
        action('nod', function() end)
        condition('laden', function(ctx) return ctx.bb.load > 0 end)";
    let mut files = sources(root, script);
    files.insert(
        "trees/sub.ron",
        format!(r#"Tree(format: 1, blackboard: {{"load": Number(scope: Param)}}, root: {sub})"#),
    );
    let project = Project::compile(&files, api().manifest());
    project.program("main").unwrap_or_else(|errors| panic!("{errors}"));
    let found = project.diagnostics().iter().filter(|found| found.code() == code);
    found.map(|found| format!("{}; {}", found.message(), found.help().unwrap())).collect()
}

#[test]
fn check_warns_of_a_guard_that_cannot_reach_the_branch_below_its_group() {
    let guard = r#"Guard(lua: "true", abort: Both, child: Succeed())"#;
    let group = format!("Fallback(children: [Fail(), {guard}])");
    let of = |branch: &str, outer: &str, lower: &str| {
        warnings("out-of-reach", &format!("{outer}(children: [{branch}, {lower}])"), &group)
    };
    let wait = "Wait(seconds: 9)";
    assert_has(
        &of(&group, "Fallback", wait)[0],
        "cannot take over from the Wait on line 2; give the guard `reach: Outer`",
    );
    assert_has(&of(r#"Subtree(tree: "sub")"#, "Fallback", wait)[0], "the guard at trees/sub.ron:1");
    assert_eq!(
        of(&format!("Inverter(child: Sequence(children: [{guard}, {wait}]))"), "Fallback", wait)
            .len(),
        1
    );
    for (branch, outer, lower) in [
        (guard, "Fallback", wait),
        (&group, "ReactiveFallback", wait),
        (&group, "Sequence", wait),
        (&group, "Fallback", "Succeed()"),
        (&group.replace("Both", "Own"), "Fallback", wait),
        (&group.replace("Both", "Both, reach: Outer"), "Fallback", wait),
        (&group.replace("Both", "Both, reach: Siblings"), "Fallback", wait),
        (&format!("Sequence(children: [{wait}, {group}])"), "Fallback", wait),
    ] {
        assert_eq!(of(branch, outer, lower), [""; 0], "{branch} in {outer}");
    }
}

#[test]
fn check_warns_of_a_branch_that_restarts_for_ever() {
    let [dig, walk, nod] = ["dig", "walk", "nod"].map(|leaf| format!(r#"Action(leaf: "{leaf}")"#));
    let wait = "Wait(seconds: 0.1)";
    for (parent, early, late, restarts) in [
        ("ReactiveSequence", wait, r#"Action(lua: "ctx:wait(1)")"#, true),
        ("ReactiveSequence", &dig, &walk, true),
        ("ReactiveSequence", r#"Subtree(tree: "sub")"#, &dig, true),
        (
            "ReactiveSequence",
            r#"Sequence(children: [Succeed(), WaitForEvent(event: "go")])"#,
            wait,
            true,
        ),
        ("ReactiveSequence", "Cooldown(seconds: 1, child: Succeed())", &dig, true),
        ("ReactiveFallback", "Inverter(child: Wait(seconds: 0.1))", &dig, true),
        ("Sequence", wait, &dig, false),
        ("ReactiveSequence", wait, &nod, false),
        ("ReactiveSequence", &walk, &dig, false),
        ("ReactiveSequence", "Wait(seconds: 0)", &dig, false),
        (
            "ReactiveSequence",
            r#"Fallback(children: [Condition(lua: "bb.flag"), Wait(seconds: 1)])"#,
            &dig,
            false,
        ),
        (
            "ReactiveFallback",
            r#"Sequence(children: [Condition(lua: "bb.flag"), Wait(seconds: 1)])"#,
            &dig,
            false,
        ),
    ] {
        let root = format!("{parent}(children: [{early}, {late}])");
        assert_eq!(warnings("restarts", &root, wait).len(), usize::from(restarts), "{root}");
    }
}

#[test]
fn check_warns_of_a_parameter_that_is_read_and_not_given() {
    let call = r#"Subtree(tree: "sub")"#;
    for reader in [
        r#"Condition(lua: "bb.load > 0")"#,
        r#"Condition(leaf: "laden")"#,
        r#"Wait(seconds: Key("load"))"#,
    ] {
        assert_has(
            &warnings("missing-argument", call, reader)[0],
            "`sub` reads its parameter `load`",
        );
        for given in ["3", r#"Key("n")"#, "None"] {
            let call = format!(r#"Subtree(tree: "sub", args: {{"load": {given}}})"#);
            assert_eq!(warnings("missing-argument", &call, reader), [""; 0]);
        }
    }
    for tolerant in [
        r#"Condition(lua: "(bb.load or 0) > 0")"#,
        r#"Condition(lua: "bb.load ~= nil and bb.load > 0")"#,
        r#"Sequence(children: [Set(key: "load", value: 1), Condition(leaf: "laden")])"#,
        "Succeed()",
    ] {
        assert_eq!(warnings("missing-argument", call, tolerant), [""; 0], "{tolerant}");
    }
}
