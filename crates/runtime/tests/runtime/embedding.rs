//! Stale ids, wrong types, and packs.

use tickwright_runtime::*;

use crate::rig::*;

#[test]
fn a_stale_or_foreign_agent_is_an_error_in_every_fallible_call() {
    let mut rig = Rig::new("Succeed()");
    let foreign = Rig::new("Succeed()").agent;
    let root = rig.runtime.agent(rig.agent).program().nodes().next().unwrap();
    let gone = rig.runtime.spawn("main", Spawn::seed(2)).unwrap();
    rig.runtime.despawn(gone, &mut rig.world);
    rig.runtime.spawn("main", Spawn::seed(3)).unwrap();
    let Rig { runtime, world, .. } = &mut rig;
    for (agent, cause) in [(foreign, "belongs to another runtime"), (gone, "has been despawned")] {
        assert!(!runtime.contains(agent));
        let refusals = [
            runtime.try_agent(agent).err(),
            runtime.try_tick(agent, world, TICK).err(),
            runtime.try_halt(agent, world).err(),
            runtime.try_end_turn(agent, world).err(),
            runtime.try_reset(agent, world).err(),
            runtime.try_despawn(agent, world).err(),
            runtime.try_save(agent).err(),
            runtime.try_set_tracing(agent, true).err(),
            runtime.try_force(agent, root, None).err(),
            runtime.set(agent, "n", 1).err(),
            runtime.set_profile(agent, Value::Nil).err(),
            runtime.set_group(agent, Some(1), world).err(),
            runtime.emit(agent, "ping", 1).err(),
            runtime.inspect(agent, root, world, "1").err(),
        ];
        for refusal in refusals {
            assert_has(&refusal.unwrap().to_string(), cause);
        }
    }
}

#[test]
fn a_node_from_before_an_edit_is_an_error() {
    let mut rig = Rig::new("Sequence(children: [@a, @b, @c])");
    let old: Vec<_> = rig.runtime.agent(rig.agent).program().nodes().collect();
    rig.edit("Sequence(children: [@a, @b, @c])");
    assert!(rig.runtime.set_at(rig.agent, old[3], "n", 1).is_ok());
    rig.edit("Sequence(children: [@c])");
    for node in [old[1], old[3]] {
        assert!(rig.runtime.agent(rig.agent).program().try_node(node).is_err());
        assert!(rig.runtime.try_force(rig.agent, node, Some(true)).is_err());
        assert!(rig.runtime.inspect(rig.agent, node, &mut rig.world, "1").is_err());
        assert_has(
            &rig.runtime.set_at(rig.agent, node, "n", 1).unwrap_err().to_string(),
            "before a reload",
        );
    }
}

#[test]
fn a_project_for_another_api_is_an_error() {
    let project = Project::compile(&Sources::new(), api().manifest());
    assert_has(
        &Runtime::new(&api_with_tasks(), &project).unwrap_err().to_string(),
        "another game's leaves",
    );
}

#[test]
fn a_query_can_fail_and_an_argument_of_another_type_gives_no_default() {
    let any = |name| Signature::new(name, "").param(Param::new("value", ParamType::Any));
    let api = api()
        .try_query(any("double"), |_, request| Ok(2.0 * request.get::<f64>(0)?))
        .try_query("beyond", |_, request| Ok(request.get::<bool>(0)?));
    let root =
        r#"Action(lua: "print(world:double(2)); print(world:double('a')); print(world:beyond())")"#;
    let mut rig = Rig::from(api, sources(root, ""), &Options::default());
    let wrong_type = "for argument 0, a number is needed, but this is text";
    let missing = "there is no argument 0; the call has 0, counted from 0";
    assert_eq!(
        rig.expect(&["= S"]).log(),
        [
            "4".to_owned(),
            format!("`double` failed: {wrong_type}"),
            format!("nil {wrong_type}"),
            format!("`beyond` failed: {missing}"),
            format!("nil {missing}")
        ]
    );
}

#[test]
fn rusts_types_go_into_values_and_come_back() {
    assert_eq!(i64::try_from(&Value::from(i64::MIN)), Ok(i64::MIN));
    assert_eq!(Value::from(-3_i64), (-3).into());
    assert_eq!(Value::from(vec!["a", "b"]), Value::list(["a", "b"]));
    assert_eq!((Value::from(true).as_bool(), Value::from(1).as_bool()), (Some(true), None));
    let refusal = <[f32; 3]>::try_from(&Value::from([1.0_f32, 2.0])).unwrap_err();
    assert_eq!(refusal.to_string(), "a vector of 3 is needed, but this is a vector of 2");
}

#[test]
fn a_tree_under_another_folder_is_not_passed_over_in_silence() {
    let tree = "Tree(format: 1, root: Succeed())";
    let found =
        problems(&api(), &[("ai/trees/t.ron", tree), ("README.md", ""), ("trees/.#t.ron", "")]);
    assert_eq!(found.len(), 1);
    assert_has(&found[0], "give its path within the project: `trees/t.ron`");
    assert_eq!(
        Sources::new().try_insert("ai/trees/t.ron", tree).unwrap_err().code(),
        "misplaced-file"
    );
}

#[test]
fn a_pack_gives_back_its_files_and_refuses_damage() {
    let files = sources("@a", "-- é \\ \" \u{1} \t\nreturn [[\n]]");
    let pack = files.to_pack().unwrap();
    for copy in [pack.clone(), pack.replace('\n', "\r\n"), format!("\u{feff}{pack}")] {
        assert_eq!(Sources::from_pack("a.pack", copy).as_ref(), Ok(&files));
    }
    let code = |text: &str| Sources::from_pack("a.pack", text).unwrap_err().code().to_owned();
    for damaged in
        [&pack[..pack.len() / 2], &pack.replace("return", "retorn"), "", "Tree(format: 1)"]
    {
        assert_eq!(code(damaged), "damaged-pack");
    }
    assert_eq!(code(&pack.replacen("format: 1", "format: 2", 1)), "newer-format");
}
