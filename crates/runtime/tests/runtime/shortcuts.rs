//! The runtime's short cuts change nothing: simple conditions without Lua, sleeping, and ticking within a budget.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use tickwright_runtime::*;

use crate::rig::*;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(25), failure_persistence: None, ..Config::default() }
}

fn expression() -> impl Strategy<Value = String> {
    const ATOMS: &[&str] = &[
        "bb.n",
        "bb.n",
        "ctx.bb.n",
        "bb.any",
        "bb.any",
        "bb.flag",
        "0",
        "1",
        "2",
        "-3",
        "0.5",
        "7.25",
        "9007199254740991",
        "9007199254740993",
        "nil",
        "true",
        "false",
        "'a'",
        "'2'",
    ];
    const SIGNS: &[&str] =
        &["or", "and", "<", "<=", ">", ">=", "==", "~=", "+", "-", "*", "/", "%"];
    select(ATOMS).prop_map(str::to_owned).prop_recursive(3, 8, 2, |inner| {
        prop_oneof![
            4 => (inner.clone(), select(SIGNS), inner.clone()).prop_map(|(a, sign, b)| format!("{a} {sign} {b}")),
            1 => (select(&["not ", "- ", ""][..]), inner.clone()).prop_map(|(sign, a)| format!("{sign}({a})")),
            1 => (select(&["not ", "- "][..]), inner).prop_map(|(sign, a)| format!("{sign}{a}")),
        ]
    })
}

/// What a condition comes to for each of many values, traced and not. A comment at its end leaves it to Lua.
fn answers(code: &str) -> Vec<String> {
    let mut rig = Rig::new(&format!(r#"Condition(lua: "{code}")"#));
    let anything: [Value; 8] = [
        Value::Nil,
        false.into(),
        2.into(),
        (-0.75).into(),
        "a".into(),
        "2".into(),
        Value::list([1]),
        u64::MAX.into(),
    ];
    let mut answers = Vec::new();
    for (place, any) in anything.iter().cycle().take(24).enumerate() {
        rig.runtime.reset(rig.agent, &mut rig.world);
        rig.runtime.set_tracing(rig.agent, place % 5 < 3);
        rig.set("any", any.clone())
            .set("n", [0.0, -3.0, 4e15][place / 8])
            .set("flag", place % 3 == 0);
        let status = rig.tick();
        let agent = rig.runtime.agent(rig.agent);
        let trace: Vec<_> = agent.trace().map(|(_, traced)| traced).collect();
        answers.push(format!(
            "{status} {trace:?} {:?}",
            agent.fault().map(|fault| fault.diagnostic.message())
        ));
    }
    answers
}

const PROBE: &str = r#"action("probe", function(ctx)
  ctx.world:say("start " .. ctx.time)
  ctx:on_exit(function() ctx.world:say("end " .. ctx.time) end)
  ctx:wait(math.random() * 1.5)
  if math.random() < 0.3 then ctx.bb.n = math.random(0, 2) end
  if math.random() < 0.2 then ctx:emit_group("ping") end
  return math.random() < 0.6
end)"#;

const WAITING: &[&str] = &[
    r#"Action(leaf: "probe")"#,
    r#"Action(leaf: "go", args: {"to": "town"})"#,
    r#"Action(lua: "return world:go('home')")"#,
    r#"Condition(lua: "bb.flag")"#,
    r#"Condition(lua: "bb.n < 1 or bb.alarm")"#,
    r#"Condition(lua: "world:coins() > 0")"#,
    "Wait(seconds: 0.7)",
    "Wait(seconds: 0.3, up_to: 2)",
    r#"Wait(seconds: Key("n"))"#,
    r#"Timeout(seconds: 1.1, child: WaitForEvent(event: "ping"))"#,
    r#"WaitForEvent(event: "ping")"#,
    r#"Cooldown(seconds: 1.3, child: Succeed())"#,
    r#"Guard(lua: "bb.alarm", abort: Both, child: Wait(seconds: 1))"#,
    r#"Service(leaf: "probe", every: 1.2, child: Wait(seconds: 3))"#,
    r#"StateMachine(children: [
        Transition(to: "Alert", lua: "bb.alarm"),
        State(name: "Idle", children: [Transition(to: "Alert", event: "ping"), Transition(to: "Alert", lua: "bb.n == 2")]),
        State(name: "Alert", children: [Wait(seconds: 0.9)]),
    ])"#,
    "Fail()",
];

/// Plays a pair of agents in one group, and gives all that can be seen of the first after each tick.
fn life(root: &str, doings: &[u8], is_traced: bool) -> Vec<String> {
    let mut files = sources("Succeed()", PROBE);
    let keys = format!(r#"{KEYS}, "alarm": Bool(default: false, scope: Group)"#);
    files
        .insert("trees/main.ron", format!("Tree(format: 1, blackboard: {{{keys}}}, root: {root})"));
    let mut rig = Rig::from(api_with_tasks(), files, &Options::default());
    let mate = rig.runtime.spawn("main", Spawn::seed(2).group(1)).unwrap();
    rig.runtime.set_group(rig.agent, Some(1), &mut rig.world).unwrap();
    rig.runtime.set_tracing(rig.agent, is_traced);
    let mut seen = Vec::new();
    for (step, doing) in doings.iter().enumerate() {
        match doing {
            0 => _ = rig.set("flag", step % 2 == 0),
            1 => _ = rig.set("n", step % 3),
            2 => _ = rig.emit("ping", Value::Nil),
            3 => rig.runtime.set(mate, "alarm", step % 2 == 0).unwrap(),
            4 => rig.world.coins = 1 - rig.world.coins,
            5 | 6 if !rig.world.tasks.is_empty() => _ = rig.complete(true),
            _ => {}
        }
        let status = rig.tick();
        let saved = serde_json::to_string(&rig.runtime.save(rig.agent)).unwrap();
        seen.push(format!("{status} {} {saved}", rig.said()));
    }
    seen
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn a_simple_condition_gives_luas_own_answers_errors_and_trace(code in expression()) {
        prop_assert_eq!(answers(&code), answers(&format!("{code} -- in Lua")));
    }

    #[test]
    fn an_agent_that_may_sleep_does_just_what_a_traced_one_does(
        root in crate::random_trees::root_of(WAITING),
        doings in prop::collection::vec(0..50_u8, 60),
    ) {
        prop_assert_eq!(life(&root, &doings, false), life(&root, &doings, true));
    }
}

struct Town {
    rig: Rig,
    agents: Vec<AgentId>,
    schedule: Schedule,
}

impl Town {
    fn new(root: &str, size: u64) -> Self {
        let mut rig = Rig::new(root);
        let others = (1..size)
            .map(|entity| rig.runtime.spawn("main", Spawn::seed(1).entity(entity)).unwrap());
        let agents = Vec::from_iter([rig.agent].into_iter().chain(others));
        Self { rig, agents, schedule: Schedule::default() }
    }

    fn frame(&mut self, work: u64) -> String {
        self.rig.runtime.tick_within(&mut self.schedule, &mut self.rig.world, TICK, work);
        self.rig.said()
    }
}

const TELLS_ITS_TIME: &str =
    r#"Action(lua: "world:say(ctx.entity .. '/' .. math.floor(ctx.dt * 10 + 0.5))")"#;

#[test]
fn a_budget_is_shared_in_turns_and_no_time_is_lost() {
    let mut town = Town::new(TELLS_ITS_TIME, 5);
    let frames = [4, 4, 4, 0, 100].map(|work| town.frame(work));
    assert_eq!(frames, ["0/1, 1/1", "2/2, 3/2", "4/3, 0/2", "", "1/4, 2/3, 3/3, 4/2, 0/2"]);
}

#[test]
fn rates_say_who_comes_first_and_who_comes_seldom() {
    let mut town = Town::new(TELLS_ITS_TIME, 3);
    town.schedule.set_rate(town.agents[0], Rate::Every(2));
    town.schedule.set_rate(town.agents[1], Rate::Every(2));
    town.schedule.set_rate(town.agents[2], Rate::Always);
    let frames = [100, 100, 0, 100].map(|work| town.frame(work));
    assert_eq!(frames, ["2/1, 0/1", "2/1, 1/2", "2/1", "2/1, 0/3, 1/2"]);
}

#[test]
fn waiting_takes_none_of_the_budget_whether_or_not_it_is_traced() {
    let root = format!(
        r#"ReactiveSequence(children: [Condition(lua: "bb.n < 1"), Sequence(children: [Wait(seconds: 0.3), {TELLS_ITS_TIME}])])"#
    );
    let frames = |is_traced| {
        let mut town = Town::new(&root, 3);
        for &agent in &town.agents {
            town.rig.runtime.set_tracing(agent, is_traced);
        }
        [1; 6].map(|work| town.frame(work))
    };
    assert_eq!(frames(false), ["", "", "", "0/1", "1/2", "2/3"]);
    assert_eq!(frames(true), frames(false));
}

#[test]
fn an_agent_in_a_freed_slot_has_nothing_of_the_last_ones() {
    let mut town = Town::new(TELLS_ITS_TIME, 1);
    town.schedule.set_rate(town.agents[0], Rate::Every(1000));
    town.frame(0);
    town.rig.runtime.despawn(town.agents[0], &mut town.rig.world);
    town.rig.runtime.spawn("main", Spawn::seed(1).entity(7)).unwrap();
    assert_eq!([town.frame(9), town.frame(9)], ["7/1", "7/1"]);
}

#[test]
fn a_panic_in_a_query_reaches_the_game() {
    let api = api().query("broken", |_, _| -> f64 { panic!("the game's own") });
    let mut rig =
        Rig::from(api, sources(r#"Condition(lua: "world:broken() > 1")"#, ""), &Options::default());
    let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| rig.tick())).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"the game's own"));
}
