//! Tasks: orders that the game finishes later.

use tickwright_runtime::*;

use crate::rig::*;

const GO: &str = r#"Action(leaf: "go", args: {"to": "home"}, into: "any")"#;

#[test]
fn a_task_is_a_leaf_that_runs_until_the_game_ends_it() {
    let mut rig = Rig::with_tasks(GO, "");
    rig.expect(&["go home = R", "= R", "= R"]).complete(7).expect(&["= S", "go home = R"]);
    assert_eq!(rig.get("any"), 7.into());
    let open: Vec<_> = rig.runtime.agent(rig.agent).tasks().map(|(_, task)| task).collect();
    assert_eq!(open, rig.world.tasks);
    rig.runtime.fail(rig.agent, open[0], "a wall").unwrap();
    rig.expect(&["= F"]);
}

#[test]
fn a_script_waits_for_its_task_and_gets_its_result_or_the_reason() {
    let mut rig = Rig::with_tasks(
        r#"Action(lua: "for _, to in ipairs { 'a', 'b', 'here', 'nowhere' } do print(world:go(to)) end")"#,
        "",
    );
    rig.expect(&["go a = R", "= R"])
        .complete([1.0, 2.0])
        .expect(&["go b = R"])
        .complete(Value::Nil);
    rig.expect(&["= R", "= R", "= S"]);
    assert_eq!(rig.log(), ["vec(1, 2)", "true", "0", "nil there is no way"]);
}

#[test]
fn a_rust_action_can_run_a_task() {
    let api =
        api_with_tasks().action("errand", |action| action.command("go", &["shop".into()]).into());
    let mut rig = Rig::from(api, sources(r#"Action(leaf: "errand")"#, ""), &Options::default());
    rig.expect(&["go shop = R", "= R"]).complete(true).expect(&["= S", "go shop = R"]);
    assert_eq!(rig.end_turn().said(), "cancel");
}

#[test]
fn a_halt_cancels_the_old_task_before_the_new_one_starts() {
    for old in [GO, r#"Action(lua: "world:go('home')")"#] {
        let root = format!(
            r#"ReactiveFallback(children: [Guard(lua: "bb.flag", child: Action(leaf: "go", args: {{"to": "away"}})), {old}])"#
        );
        let mut rig = Rig::with_tasks(&root, "");
        rig.expect(&["go home = R"]).set("flag", true).expect(&["cancel, go away = R"]);
        rig.runtime.despawn(rig.agent, &mut rig.world);
        assert_eq!((rig.said(), rig.world.tasks.len()), ("cancel".to_owned(), 0));
    }
}

#[test]
fn the_game_hears_of_no_cancel_for_a_task_that_it_has_ended_or_never_began() {
    let mut rig = Rig::with_tasks(GO, "");
    assert_eq!(rig.expect(&["go home = R"]).complete(1).end_turn().said(), "");
    Rig::with_tasks(&format!("Parallel(success: Any, children: [{GO}, @quick])"), "")
        .expect(&["quick = S"]);
}

#[test]
fn a_fault_elsewhere_cancels_a_task() {
    let root = format!(
        r#"Parallel(children: [{GO}, Delay(seconds: 0.1, child: Action(lua: "error('oh')"))])"#
    );
    let mut rig = Rig::with_tasks(&root, "");
    rig.expect(&["go home = R"]).fault();
    assert_eq!(rig.said(), "cancel");
}

#[test]
fn ending_a_task_twice_or_after_its_halt_or_for_another_agent_names_the_cause() {
    let mut rig = Rig::with_tasks(GO, "");
    let refusal =
        |rig: &mut Rig, agent, task| rig.runtime.complete(agent, task, 1).unwrap_err().to_string();
    let agent = rig.agent;
    let first = rig.expect(&["go home = R"]).world.tasks[0];
    rig.complete(1);
    assert_has(&refusal(&mut rig, agent, first), "already been completed");
    let second = rig.expect(&["= S", "go home = R"]).world.tasks[0];
    assert_has(&refusal(&mut rig, agent, first), "already been completed");

    let twin = rig.runtime.spawn("main", Spawn::seed(1)).unwrap();
    rig.runtime.tick(twin, &mut rig.world, TICK);
    assert_has(&refusal(&mut rig, twin, first), "another agent");

    rig.runtime.reset(agent, &mut rig.world);
    rig.tick();
    assert_has(&refusal(&mut rig, agent, second), "cancelled when its node was halted");
    rig.runtime.despawn(agent, &mut rig.world);
    assert_has(&refusal(&mut rig, agent, second), "despawned");
}

#[test]
fn a_reload_keeps_a_task_unless_its_node_changes() {
    let mut rig = Rig::with_tasks(&format!("Sequence(children: [{GO}])"), "");
    rig.expect(&["go home = R"]).edit(&format!("Sequence(children: [@new, {GO}])"));
    rig.expect(&["= R"]).complete(1).expect(&["= S", "new, go home = R"]);
    rig.edit(&format!("Sequence(children: [@new, {}])", GO.replace("home", "away")));
    rig.expect(&["cancel, go away = R"]);
}

#[test]
fn only_an_action_can_start_a_task_and_a_script_may_take_its_name() {
    let mut asking = Rig::with_tasks(r#"Condition(lua: "world:go('a')")"#, "");
    assert_has(&asking.fault().to_string(), "only an action may do");
    let mut cleaning =
        Rig::with_tasks(r#"Action(lua: "ctx:on_exit(function() world:go('a') end)")"#, "");
    assert_has(
        &cleaning.fault().to_string(),
        "`go` is a task, and clean-up may issue only intents",
    );
    Rig::with_tasks(
        r#"Action(leaf: "go")"#,
        "action('go', function(ctx) return ctx.world:go('own') end)",
    )
    .expect(&["go own = R"]);
    assert_problem(&api_with_tasks(), "", r#"Action(leaf: "go")"#, "needs the argument `to`");
    assert_problem(
        &api(),
        KEYS,
        r#"Action(lua: "return", into: "any")"#,
        "only a task has a result",
    );
}

#[test]
fn the_trace_tells_how_each_task_ended() {
    let mut rig = Rig::with_tasks(GO, "");
    rig.runtime.set_tracing(rig.agent, true);
    let has = |rig: &Rig, wanted: Traced| {
        rig.runtime.agent(rig.agent).trace().any(|(_, traced)| *traced == wanted)
    };
    rig.expect(&["go home = R"]).complete(3).tick();
    assert!(has(&rig, Traced::TaskEnded("go".into(), Ok(3.into()))));
    rig.tick();
    assert!(has(rig.end_turn(), Traced::TaskCancelled("go".into())));
}
