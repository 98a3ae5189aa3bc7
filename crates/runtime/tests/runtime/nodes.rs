//! The rule of each kind of node.

use tickwright_runtime::*;

use crate::rig::*;

#[test]
fn a_sequence_resumes_and_a_finished_root_starts_over() {
    Rig::new("Sequence(children: [@a, @b:1, @c])").expect(&["a, b = R", "c = S", "a, b = R"]);
    Rig::new("Fallback(children: [@a!, @b:1!, @c!])").expect(&["a, b = R", "c = F"]);
}

#[test]
fn a_reactive_node_asks_again_and_the_old_clean_up_goes_first() {
    let mut rig = Rig::new(
        r#"ReactiveFallback(children: [Sequence(children: [Condition(lua: "bb.flag"), @flee:9]), @walk:9])"#,
    );
    rig.expect(&["walk = R", "= R"]).set("flag", true).expect(&["halt walk, flee = R"]);
    let mut rig = Rig::new(r#"ReactiveSequence(children: [Condition(lua: "not bb.flag"), @a:9])"#);
    rig.expect(&["a = R"]).set("flag", true).expect(&["halt a = F"]);
}

#[test]
fn an_action_halted_in_its_first_tick_is_not_stopped_before_it_starts() {
    Rig::new("Parallel(children: [@a:9, @b!])").expect(&["a, halt a, b = F"]);
}

#[test]
fn parallel_thresholds() {
    Rig::new("Parallel(children: [@a, @b:1])").expect(&["a, b = R", "= S"]);
    Rig::new("Parallel(success: Any, children: [@a!, @b:1, @c:9])")
        .expect(&["a, b, c = R", "halt c = S"]);
    Rig::new("Parallel(success: Count(2), children: [@a!, @b:1!, @c:9])")
        .expect(&["a, b, c = R", "halt c = F"]);
    Rig::new("Parallel(success: Any, failure: Any, children: [@a:1!, @b:9])")
        .expect(&["a, b = R", "halt b = F"]);
    let mut rig = Rig::new(r#"Parallel(success: Count(Key("n")), children: [@a, @b!])"#);
    rig.set("n", 1).expect(&["a = S"]).set("n", 3);
    assert_has(rig.fault().diagnostic.message(), "3 of 2");
}

#[test]
fn sequence_with_memory_keeps_its_place_through_failure() {
    let mut rig = Rig::new(r#"SequenceWithMemory(children: [@a, Condition(lua: "bb.flag"), @b])"#);
    rig.expect(&["a = R", "= F", "= F"]).set("flag", true).expect(&["= R", "b = S", "a = R"]);
}

#[test]
fn if_then_else_keeps_its_choice_and_while_do_else_does_not() {
    let slots = r#"(children: [Condition(lua: "bb.flag"), @yes:9, @no:2])"#;
    Rig::new(&format!("IfThenElse{slots}"))
        .expect(&["no = R"])
        .set("flag", true)
        .expect(&["= R", "= S", "yes = R"]);
    Rig::new(&format!("WhileDoElse{slots}"))
        .expect(&["no = R"])
        .set("flag", true)
        .expect(&["halt no, yes = R"]);
}

#[test]
fn a_disabled_child_is_absent_unless_it_holds_a_place() {
    Rig::new("Sequence(children: [@a!<disabled: true>, @b])").expect(&["b = S"]);
    Rig::new("Inverter(child: @a<disabled: true>)").expect(&["= S"]);
    Rig::new("IfThenElse(children: [Nonsense(disabled: true), @yes, @no])").expect(&["no = S"]);
}

#[test]
fn recasting_decorators() {
    for (kind, on_success, on_failure) in [
        ("Inverter", "F", "S"),
        ("ForceSuccess", "S", "S"),
        ("ForceFailure", "F", "F"),
        ("UntilFailure", "R", "F"),
        ("UntilSuccess", "S", "R"),
    ] {
        Rig::new(&format!("{kind}(child: @a:1)")).expect(&["a = R", &format!("= {on_success}")]);
        Rig::new(&format!("{kind}(child: @a!)")).expect(&[&format!("a = {on_failure}")]);
    }
}

#[test]
fn repeat_and_retry_yield_only_after_an_instant_child() {
    Rig::new("Repeat(times: 2, child: @a)").expect(&["a = R", "a = S"]);
    Rig::new("Repeat(times: 2, child: @a:1)").expect(&["a = R", "a = R", "= S"]);
    Rig::new("Retry(times: 2, child: @a!)").expect(&["a = R", "a = F"]);
    Rig::new("Repeat(times: 0, child: @a)").expect(&["= S"]);
}

#[test]
fn quotas_count_by_turn_or_by_match() {
    Rig::new("MaxTries(times: 2, child: @a!)")
        .expect(&["a = F", "a = F", "= F"])
        .end_turn()
        .expect(&["= F"]);
    Rig::new("MaxTries(times: 1, per: Turn, child: @a!)")
        .expect(&["a = F", "= F"])
        .end_turn()
        .expect(&["a = F"]);
    Rig::new("MaxTries(times: 1, child: @a)").expect(&["a = S", "a = S"]);
    Rig::new("Limit(times: 1, child: @a:1!)").expect(&["a = R", "= F", "= F"]);
    let mut rig =
        Rig::new(r#"Limit(times: 1, counting: Successes, child: Condition(lua: "bb.flag"))"#);
    rig.expect(&["= F"]).set("flag", true).expect(&["= S", "= F"]);
}

#[test]
fn cooldowns() {
    Rig::new("Cooldown(seconds: 0.3, child: @a)").expect(&["a = S", "= F", "= F", "a = S"]);
    Rig::new("Cooldown(seconds: 9, child: @a!)").expect(&["a = F", "a = F"]);
    Rig::new("Cooldown(turns: 2, child: @a)")
        .expect(&["a = S"])
        .end_turn()
        .expect(&["= F"])
        .end_turn()
        .expect(&["a = S"]);
    Rig::new("Cooldown(seconds: 9, after: AnyEnding, child: @a:9)")
        .expect(&["a = R"])
        .end_turn()
        .expect(&["halt a = F"]);
}

#[test]
fn timers() {
    Rig::new("Wait(seconds: 0.3)").expect(&["= R", "= R", "= R", "= S"]);
    Rig::new("Wait(seconds: 0)").expect(&["= S"]);
    Rig::new("Timeout(seconds: 0.2, child: @a:9)").expect(&["a = R", "= R", "halt a = F"]);
    Rig::new("Delay(seconds: 0.1, child: @a:1)").expect(&["= R", "a = R", "= S", "= R"]);
    let mut rig = Rig::new(r#"Wait(seconds: Key("n"))"#);
    rig.set("n", 0.1).expect(&["= R", "= S"]).set("n", -1);
    assert_has(
        rig.fault().diagnostic.message(),
        "at least 0, but it is -1; it comes from the key `n`",
    );
}

#[test]
fn thirty_ticks_of_a_thirtieth_make_a_second() {
    let mut rig = Rig::new("Wait(seconds: 1)");
    let dt = std::time::Duration::from_secs(1) / 30;
    assert_eq!(
        (0..99).position(|_| rig.runtime.tick(rig.agent, &mut rig.world, dt) == Status::Success),
        Some(30)
    );
}

fn share(rig: &mut Rig, wanted: &str) -> f64 {
    (0..2000).filter(|_| rig.step() == wanted).count() as f64 / 2000.0
}

#[test]
fn chance_and_weights_give_their_odds() {
    assert!(
        (share(&mut Rig::new("Chance(probability: 0.25, child: @a)"), "a = S") - 0.25).abs() < 0.04
    );
    assert!(
        (share(
            &mut Rig::new("RandomFallback(children: [@a<weight: 3>, @b, @c<weight: 0>])"),
            "a = S"
        ) - 0.75)
            .abs()
            < 0.04
    );
    assert!(
        (share(&mut Rig::new("RandomSequence(children: [@a, @b])"), "b, a = S") - 0.5).abs() < 0.04
    );
    // A softmax over scores 1 and 0 at temperature 1 picks the first e / (e + 1) of the time.
    assert!(
        (share(
            &mut Rig::new("Utility(temperature: 1, children: [@a<utility: 1>, @b<utility: 0>])"),
            "a = S"
        ) - 0.731)
            .abs()
            < 0.04
    );
}

#[test]
fn luck_is_drawn_once_per_entry() {
    for root in [
        "Chance(probability: 0.5, child: @a:9)",
        "Utility(temperature: 9, children: [@a:9<utility: 0>, @b:9<utility: 0>])",
        "RandomFallback(children: [@a:9, @b:9])",
    ] {
        let mut rig = Rig::new(root);
        while rig.tick() != Status::Running {}
        rig.said();
        rig.expect(&["= R"; 8]);
    }
}

#[test]
fn utility_follows_scores_with_inertia() {
    let mut rig = Rig::new(
        r#"Utility(inertia: 0.2, children: [@eat:9<utility: Key("n")>, @idle:9<utility: 0.5>, @never<utility: Lua("nil")>])"#,
    );
    rig.expect(&["idle = R"])
        .set("n", 0.6)
        .expect(&["= R"])
        .set("n", 0.8)
        .expect(&["halt idle, eat = R"]);
    Rig::new("Utility(children: [@b:2<utility: 1>, @a:1!<utility: 2>])")
        .expect(&["a = R", "b = R", "= R", "= S"]);
}

#[test]
fn switch_follows_its_key() {
    let mut rig =
        Rig::new(r#"Switch(key: "any", children: [@other:9, @one:9<case: 1>, @two<case: "two">])"#);
    rig.expect(&["other = R"])
        .set("any", 1)
        .expect(&["halt other, one = R"])
        .set("any", "two")
        .expect(&["halt one, two = S"]);
    Rig::new(r#"Switch(key: "n", children: [@a<case: 1>])"#).expect(&["= F"]);
}

#[test]
fn a_guard_aborts_what_it_is_told_to() {
    for (abort, when_it_starts_holding, when_it_stops) in [
        ("Never", "= R", "= R"),
        ("Own", "= R", "halt high, low = R"),
        ("Lower", "halt low, high = R", "= R"),
        ("Both", "halt low, high = R", "halt high, low = R"),
    ] {
        let root = format!(
            r#"Fallback(children: [Guard(lua: "bb.flag", abort: {abort}, child: @high:9), @low:9])"#
        );
        Rig::new(&root).expect(&["low = R"]).set("flag", true).expect(&[when_it_starts_holding]);
        Rig::new(&root)
            .set("flag", true)
            .expect(&["high = R"])
            .set("flag", false)
            .expect(&[when_it_stops]);
    }
}

#[test]
fn a_guard_whose_branch_fails_leaves_the_lower_one_alone() {
    let mut rig = Rig::new(
        r#"Fallback(children: [Timeout(seconds: 9, child: Guard(lua: "bb.flag", abort: Lower, child: @high!)), @low:9])"#,
    );
    rig.expect(&["low = R"]).set("flag", true).expect(&["high = R", "= R"]);
    let mut rig = Rig::new(
        r#"Sequence(children: [Guard(lua: "not bb.flag", abort: Lower, child: @first), @second:9])"#,
    );
    rig.expect(&["first, second = R"]).set("flag", true).expect(&["halt second = F"]);
}

#[test]
fn a_guard_that_watches_keys_asks_only_when_they_change() {
    let mut rig = Rig::new(
        r#"Fallback(children: [Guard(lua: "print() or bb.n > 1", abort: Both, watch: ["n"], child: @high:9), @low:99])"#,
    );
    rig.expect(&["low = R", "= R"]).set("n", 0).set("flag", true).expect(&["= R"]);
    assert_eq!(rig.log().len(), 1);
    rig.set("n", 1).expect(&["= R"]).set("n", 2).expect(&["halt low, high = R", "= R"]);
    assert_eq!(rig.log().len(), 2);
}

#[test]
fn events_last_exactly_the_next_tick() {
    let mut rig = Rig::new(
        r#"Fallback(children: [Guard(event: "noise", into: "any", abort: Both, child: @look:2), @idle:99])"#,
    );
    rig.expect(&["idle = R"]).emit("noise", 7).expect(&["halt idle, look = R", "= R"]);
    assert_eq!(rig.get("any"), 7.into());
    rig.emit("noise", 8).expect(&["halt look, look = R", "= R", "= S", "idle = R"]);

    let root = r#"Sequence(children: [Action(lua: "ctx:emit('go', 'now')"), WaitForEvent(event: "go", into: "any"), Condition(lua: "ctx:event('go') == 'now'")])"#;
    assert_eq!(Rig::new(root).expect(&["= R", "= S", "= R"]).get("any"), "now".into());
}

#[test]
fn a_service_runs_at_its_interval_beside_its_child() {
    let mut rig = Rig::new(r#"Service(lua: "world:say('s')", every: 0.2, child: @a:3)"#);
    rig.expect(&["s, a = R", "= R", "s = R", "= S"]);
    Rig::new(r#"Service(leaf: "step", args: {"name": "s", "ticks": 9}, child: @a:1)"#)
        .expect(&["s, a = R", "halt s = S"]);
}

#[test]
fn for_each_walks_a_snapshot() {
    let body =
        r#"Action(lua: "world:say(tostring(bb.n)); bb.any = {}; ctx:yield(); return bb.n ~= 2")"#;
    let root = |mode| {
        format!(r#"ForEach(list: Key("any"), into: "n", on_failure: {mode}, child: {body})"#)
    };
    Rig::new(&root("Stop"))
        .set("any", Value::list([1, 2, 3]))
        .expect(&["1 = R", "2 = R", "= F", "= S"]);
    Rig::new(&root("Skip"))
        .set("any", Value::list([1, 2, 3]))
        .expect(&["1 = R", "2 = R", "3 = R", "= S"]);
}

#[test]
fn pick_best_vetoes_breaks_ties_and_holds() {
    let script = r#"
        list("cards", function(ctx) return ctx.world:cards() end)
        score("small", { params = { most = { type = "number" } }, run = function(_, args, card) return card.id <= args.most and 1 or nil end })"#;
    let mut rig = Rig::with_script(
        r#"PickBest(list: "cards", score: Leaf("small", {"most": Key("n")}), into: "any", child: @a:1)"#,
        script,
    );
    rig.expect(&["= F"]).set("n", 2).expect(&["a = R"]).set("n", 3).expect(&["= S"]);
    assert_eq!(rig.get("any").get("id"), &1.into());
}

#[test]
fn set_and_log() {
    let mut rig = Rig::new(
        r#"Sequence(children: [Set(key: "n", lua: "bb.n + 2"), Set(key: "any", value: Key("n")), Log(message: "n is", value: Key("any")), Set(key: "n"), Succeed()])"#,
    );
    assert_eq!(rig.expect(&["= S"]).log(), ["n is 2"]);
    assert_eq!(rig.get("n"), Value::Nil);
}

#[test]
fn subtrees_have_parameters_and_scopes() {
    let call = r#"Subtree(tree: "shared/count", args: {"total": Key("n"), "by": 5})"#;
    let mut sources = sources(
        &format!(r#"Sequence(children: [{call}, {call}, Action(lua: "bb.any = bb.calls")])"#),
        "",
    );
    sources.insert(
        "trees/shared/count.ron",
        r#"Tree(format: 1, blackboard: {
            "total": Number(scope: Param), "by": Number(scope: Param), "mine": Number(default: 0), "calls": Number(default: 0, scope: Shared),
        }, root: Action(lua: "bb.total = bb.total + bb.by; bb.by = 0; bb.mine = bb.mine + 1; bb.calls = bb.calls + 1; world:say(tostring(bb.mine))"))"#,
    );
    let mut rig = Rig::from(api(), sources, &Options::default());
    rig.expect(&["1, 1 = S", "2, 2 = S"]);
    assert_eq!((rig.get("n"), rig.get("any")), (20.into(), 4.into()));
    assert_eq!(rig.runtime.agent(rig.agent).get("mine"), None);
}

#[test]
fn a_fault_passes_an_inverter_halts_the_tree_and_spares_other_agents() {
    let mut rig = Rig::new(
        r#"Parallel(children: [@a:9, Inverter(child: Retry(child: Condition(name: "Check", lua: "bb.flag and error('boom')")))])"#,
    );
    let other = rig.runtime.spawn("main", Spawn::seed(2)).unwrap();
    let fault = rig.expect(&["a = R"]).set("flag", true).fault();
    assert_eq!(
        (&*fault.node.label, fault.diagnostic.message(), fault.diagnostic.file()),
        ("Check", "boom", "trees/main.ron")
    );
    assert_eq!((rig.said().as_str(), rig.set("flag", false).tick()), ("halt a", Status::Fault));
    assert_eq!(rig.runtime.tick(other, &mut rig.world, TICK), Status::Running);
    rig.runtime.reset(rig.agent, &mut rig.world);
    rig.expect(&["a, a = R"]);
}

#[test]
fn every_kind_has_a_doc_and_an_example_that_runs() {
    let script = r#"
        for _, name in ipairs({ "hungry", "see_enemy" }) do condition(name, function() return true end) end
        for _, name in ipairs({ "eat", "attack", "patrol" }) do action(name, function() end) end
        list("enemies", function() return { { health = 1 } } end)"#;
    for kind in Kind::ALL {
        let mut sources = sources("Fail()", script);
        let keys = r#""hunger": Number(default: 0), "mood": Text(), "target": Any()"#;
        sources.insert(
            "trees/main.ron",
            format!(
                "Tree(format: 1, blackboard: {{{keys}}}, root: {})",
                match kind.name {
                    "State" => format!("StateMachine(children: [{}])", kind.example),
                    "Transition" => format!(
                        r#"StateMachine(children: [{}, State(name: "angry")])"#,
                        kind.example
                    ),
                    _ => kind.example.to_owned(),
                }
            ),
        );
        sources.insert(
            "trees/shared/forage.ron",
            r#"Tree(format: 1, blackboard: {"need": Number(scope: Param)}, root: Succeed())"#,
        );
        assert!(
            kind.example.starts_with(&format!("{}(", kind.name)) && kind.doc.ends_with('.'),
            "{}",
            kind.name
        );
        assert_ne!(
            Rig::from(api(), sources, &Options::default()).tick(),
            Status::Fault,
            "{}",
            kind.name
        );
    }
}

#[test]
fn a_shared_key_takes_nothing_from_a_tree_that_the_agent_does_not_run() {
    let mut files = Sources::new();
    files.insert("trees/a.ron", r#"Tree(format: 1, blackboard: {"alarm": Bool(default: true, scope: Shared)}, root: Succeed())"#);
    files.insert("trees/main.ron", r#"Tree(format: 1, blackboard: {"alarm": Number(scope: Shared)}, root: Subtree(tree: "AI_BASE_2"))"#);
    files.insert(
        "trees/AI_BASE_2.ron",
        r#"Tree(format: 1, root: Set(key: "alarm", lua: "bb.alarm or 3"))"#,
    );
    assert_eq!(
        Rig::from(api(), files, &Options::default()).expect(&["= S"]).get("alarm"),
        3.into()
    );
}
