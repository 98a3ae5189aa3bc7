//! Runaway scripts end as faults. If one did not, its test would never finish.

use tickwright_runtime::*;

use crate::rig::*;

/// Each with part of the message that it ends with.
const RUNAWAYS: &[(&str, &str)] = &include!("runaways.in");

#[test]
fn every_runaway_is_a_fault_with_node_file_and_line() {
    for (code, part) in RUNAWAYS {
        for (kind, declarer) in [("Action", "action"), ("Condition", "condition")] {
            let root = format!(
                r#"Sequence(children: [Condition(lua: "bb.flag"), {kind}(name: "Runaway", leaf: "it")])"#
            );
            let mut rig =
                Rig::with_script(&root, &format!("{declarer}('it', function(ctx)\n{code}\nend)"));
            let fault = rig.set("flag", true).fault();
            assert_has(fault.diagnostic.message(), part);
            assert_eq!(
                (&*fault.node.label, fault.diagnostic.file(), fault.diagnostic.line()),
                ("Runaway", "scripts/main.lua", Some(2)),
                "{code}"
            );
            // The VM is still good for other agents.
            rig.agent = rig.runtime.spawn("main", Spawn::seed(2)).unwrap();
            rig.expect(&["= F"]);
        }
    }
}

#[test]
fn every_runaway_is_an_error_at_load_time_too() {
    for (code, part) in RUNAWAYS.iter().filter(|(code, _)| !code.contains("ctx")) {
        let project =
            Project::compile(&sources("Succeed()", &format!("\n{code}\n")), api().manifest());
        let errors = project.program("main").unwrap_err();
        let [error] = errors.diagnostics() else { panic!("{errors}") };
        assert_has(error.message(), part);
        assert_eq!((error.file(), error.line()), ("scripts/main.lua", Some(2)), "{code}");
    }
}

#[test]
fn memory_that_grows_over_many_ticks_meets_the_limit() {
    for (body, part) in [
        (
            "local kept = {}; while true do for _ = 1, 2000 do kept[#kept + 1] = ('x'):rep(999) end; ctx:yield() end",
            "limit is 64 MiB",
        ),
        (
            "for i = 1, math.huge do ctx.memory['k' .. i] = ('x'):rep(99999); ctx:yield() end",
            "limit of 4 MiB",
        ),
    ] {
        let mut rig = Rig::action(body);
        assert!((0..200).any(|_| rig.tick() == Status::Fault));
        let fault = rig.fault();
        assert_has(fault.diagnostic.message(), part);
        assert_eq!(fault.diagnostic.line(), Some(2));
        rig.runtime.reset(rig.agent, &mut rig.world);
        rig.expect(&["= R"]);
    }
}

#[test]
fn the_budget_is_per_tick_and_adjustable() {
    let script =
        "action('it', function(ctx) while true do for _ = 1, ctx.bb.n do end; ctx:yield() end end)";
    let mut options = Options::default();
    options.limits.instructions = 20_000;
    let mut rig = Rig::from(api(), sources(r#"Action(leaf: "it")"#, script), &options);
    rig.set("n", 15_000).expect(&["= R"; 5]).set("n", 25_000);
    assert_has(rig.fault().diagnostic.message(), "budget of 20000");
}

#[test]
fn clean_up_still_runs_after_the_budget_is_spent_and_is_itself_bounded() {
    let mut rig = Rig::new(
        r#"Parallel(children: [@a:9, Action(lua: "ctx:on_halt(function() while true do end end); ctx:wait(9)"), Action(lua: "ctx:yield(); while true do end")])"#,
    );
    assert_has(rig.expect(&["a = R"]).fault().diagnostic.message(), "budget");
    assert_eq!(rig.said(), "halt a");
    assert_eq!(rig.runtime.agent(rig.agent).running().count(), 0);
}

#[test]
fn loops_of_nodes_count_against_the_budget() {
    let each = |child: &str| format!(r#"ForEach(list: Key("any"), into: "n", child: {child})"#);
    let mut rig = Rig::new(&each(&each(&each(&each("Succeed()")))));
    assert_has(rig.set("any", Value::list(0..1000)).fault().diagnostic.message(), "budget");
}

#[test]
fn scripts_reach_no_file_process_or_network() {
    for name in
        ["io", "os", "package", "debug", "load", "loadfile", "dofile", "collectgarbage", "_G"]
    {
        assert_has(
            Rig::action(&format!("return {name}")).fault().diagnostic.message(),
            &format!("there is no global `{name}`"),
        );
    }
    Rig::action("assert(not (string.dump or ('').dump or getmetatable('') or getmetatable(_ENV) or getmetatable(ctx) or math.randomseed))").expect(&["= S"]);
    let project = Project::compile(&sources("Succeed()", "\x1bLua"), api().manifest());
    assert_has(&project.program("main").unwrap_err().to_string(), "binary chunk");
}

#[test]
fn honest_work_fits_in_the_budget() {
    Rig::action(
        "local words = {}
        for i = 1, 5000 do table.insert(words, ('word%d'):format(i * 7919 % 5000)) end
        table.sort(words)
        local text, count = table.concat(words, ' '), 0
        for _ in text:gmatch('%a+%d+') do count = count + 1 end
        assert(count == 5000 and select(2, text:gsub('%s+', '')) == 4999 and text:find('word4999', 1, true))",
    )
    .expect(&["= S"]);
}

#[test]
fn one_agents_long_text_costs_the_others_nothing() {
    let mut rig = Rig::action(
        "local held = ctx.bb.flag and ('x'):rep(4e6); ctx:yield(); for _ = 1, 1e6 do end",
    );
    rig.set("flag", true).expect(&["= R"]);
    rig.agent = rig.runtime.spawn("main", Spawn::seed(2)).unwrap();
    rig.expect(&["= R", "= S"]);
}
