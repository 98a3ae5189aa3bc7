//! The host's side: Rust leaves, keys, threads and allocation.

use tickwright_runtime::*;

use crate::rig::*;

fn with_rust_leaves(root: &str) -> Rig {
    let api = api()
        .condition(Signature::new("rich", "").param(Param::number("over").default(1)), |leaf| {
            Some(f64::from(leaf.host().coins)) > leaf.arg("over").as_number()
        })
        .condition("typo", |leaf| leaf.get("flga").is_truthy())
        .action("buy", |leaf| {
            let card = leaf.get("n");
            leaf.command("buy", &[card]).into()
        })
        .action_with_halt(
            "dig",
            |leaf| {
                if leaf.is_starting() {
                    let digs = leaf.recall("digs").as_number().unwrap_or(0.0) + 1.0;
                    leaf.remember("digs", digs);
                    leaf.host_mut().journal.push(format!("dig {digs}"));
                }
                Status::Running
            },
            |leaf| _ = leaf.command("say", &["stop".into()]),
        )
        .list("numbers", |_| vec![4.into(), 9.into(), 7.into()])
        .score("odd_and_small", |_, item| {
            item.as_integer().filter(|number| number % 2 == 1).map(|number| -number as f64)
        });
    Rig::from(api, sources(root, ""), &Options::default())
}

#[test]
fn rust_leaves_follow_the_same_rules_as_lua() {
    let mut rig = with_rust_leaves(
        r#"Sequence(children: [Condition(leaf: "rich"),
            PickBest(list: "numbers", score: "odd_and_small", into: "n", child: Action(leaf: "buy")), Action(leaf: "buy"), Action(leaf: "dig")])"#,
    );
    rig.expect(&["= F"]).world.coins = 4;
    rig.expect(&["buy 7 = R", "buy 7, dig 1 = R", "= R"])
        .end_turn()
        .expect(&["stop, buy 7 = R", "buy 7, dig 2 = R"]);
    rig.runtime.despawn(rig.agent, &mut rig.world);
    assert_eq!((rig.said().as_str(), rig.runtime.contains(rig.agent)), ("stop", false));
    assert_has(
        with_rust_leaves(r#"Condition(leaf: "typo")"#).fault().diagnostic.message(),
        "did you mean `flag`?",
    );
}

#[test]
fn the_host_cannot_break_a_keys_type() {
    let mut rig = Rig::new("Succeed()");
    for (key, value, part) in [
        ("m", Value::Nil, "not declared"),
        ("n", "x".into(), "Number key"),
        ("n", f64::NAN.into(), "finite"),
    ] {
        assert_has(&rig.runtime.set(rig.agent, key, value).unwrap_err().to_string(), part);
    }
}

#[test]
fn the_trace_records_reads_writes_calls_and_scores() {
    let mut rig = Rig::new(
        r#"PickBest(list: [1], score: Lua("item + world:coins()"), into: "n", child: Condition(lua: "bb.n == 1"))"#,
    );
    rig.tick();
    assert_eq!(rig.runtime.agent(rig.agent).trace().count(), 0);
    rig.runtime.set_tracing(rig.agent, true);
    rig.set("n", 0).tick();
    let trace: Vec<_> = rig
        .runtime
        .agent(rig.agent)
        .trace()
        .map(|(node, traced)| (node.index(), traced.clone()))
        .collect();
    let expected = [
        (0, Traced::Entered),
        (0, Traced::Called { name: "coins".into(), args: vec![], result: Ok(0.into()) }),
        (0, Traced::Scored(1.into(), Some(1.0))),
        (0, Traced::Wrote("n".into(), 1.into())),
        (1, Traced::Entered),
        (1, Traced::Read("n".into(), 1.into())),
        (1, Traced::Ticked(Status::Success)),
        (0, Traced::Ticked(Status::Success)),
    ];
    assert_eq!(trace, expected);
}

#[test]
fn a_steady_tick_with_rust_leaves_allocates_nothing() {
    let mut rig = with_rust_leaves(
        r#"Parallel(children: [Action(leaf: "dig"), Repeat(child: Utility(children: [
            Cooldown(utility: 2, seconds: 0.3, child: Inverter(child: Condition(leaf: "rich"))), Wait(utility: Key("n"), seconds: 0.2)]))])"#,
    );
    for tracing in [false, true] {
        rig.runtime.set_tracing(rig.agent, tracing);
        let mut run = || {
            for _ in 0..50 {
                assert_eq!(rig.tick(), Status::Running);
            }
        };
        run();
        assert_eq!(allocation_counter::measure(run).count_total, 0);
    }
}

#[test]
fn a_project_is_shared_between_threads() {
    let api = api();
    let sources = sources("@a", "");
    let project = Project::compile(&sources, api.manifest());
    let run = || {
        let mut runtime = Runtime::new(&api, &project).unwrap();
        let agent = runtime.spawn("trees/main.ron", Spawn::seed(1)).unwrap();
        (runtime.tick(agent, &mut World::default(), TICK), runtime.agent(agent).program().clone())
    };
    let ((here, ours), (there, theirs)) =
        std::thread::scope(|scope| (run(), scope.spawn(run).join().unwrap()));
    assert_eq!((here, there), (Status::Success, Status::Success));
    assert!(std::sync::Arc::ptr_eq(&ours, &theirs));
}

#[test]
fn luals_definitions_keep_a_hosts_text_as_text() {
    let odd = Signature::new("end", "First line\nerror('escaped')")
        .param(Param::text("not").choices(&["a\"\nb"]).doc("x\nerror('escaped')"));
    let definitions = api().query(odd, |_, _| 1).manifest().to_luals();
    assert_has(&definitions, "---@param card integer\n---@return true? done");
    mlua::Lua::new().load(&definitions).exec().unwrap();
}

#[test]
fn a_host_calls_a_scripts_function_under_the_guard() {
    let api = Api::<u8>::new("shop")
        .query("price", |price, _| *price)
        .intent("raise", |price, _| *price += 1);
    let mut sources = Sources::new();
    sources.insert(
        "scripts/bill.lua",
        "return function(world, count) return count * world:price() end",
    );
    sources.insert("scripts/endless.lua", "return function()\n  while true do end\nend");
    sources.insert("scripts/meddler.lua", "return function(world) world:raise() end");
    let mut runtime = Runtime::new(&api, &Project::compile(&sources, api.manifest())).unwrap();
    let mut price = 3;
    let mut call = |module| runtime.call(&mut price, 0, module, &[4.into()]);
    assert!(call("endless").unwrap_err().to_string().contains("scripts/endless.lua:2"));
    assert!(call("meddler").is_err());
    assert!(call("missing\") os.exit(\"").unwrap_err().to_string().contains("missing"));
    assert_eq!(call("bill"), Ok(12.into()));
}
