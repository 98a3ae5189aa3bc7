//! Groups: keys and events that a squad shares.

use tickwright_runtime::*;

use crate::rig::*;

const SQUAD_KEYS: &str =
    r#""alarm": Number(default: 0, scope: Group), "flag": Bool(default: false)"#;

fn squad_tree(root: &str) -> String {
    format!("Tree(format: 1, blackboard: {{{SQUAD_KEYS}}}, root: {root})")
}

/// Two agents in one group, one in another, and one in none.
fn squads(root: &str) -> (Rig, [AgentId; 4]) {
    let mut rig = Rig::of_tree(api(), &squad_tree(root), "");
    let [a, b, other] = [(1, 7), (2, 7), (3, 8)].map(|(entity, group)| {
        rig.runtime.spawn("main", Spawn::seed(1).entity(entity).group(group)).unwrap()
    });
    let alone = rig.agent;
    (rig, [a, b, other, alone])
}

fn alarms(rig: &Rig, agents: [AgentId; 4]) -> [f64; 4] {
    agents.map(|agent| rig.runtime.agent(agent).get("alarm").unwrap().as_number().unwrap())
}

fn step(rig: &mut Rig, agent: AgentId) -> String {
    rig.agent = agent;
    rig.step()
}

#[test]
fn a_write_is_seen_at_once_by_the_group_and_by_nobody_else() {
    let (mut rig, all @ [a, b, _, alone]) = squads(r#"Action(lua: "bb.alarm = bb.alarm + 1")"#);
    for (agent, expected) in
        [(a, [1.0, 1.0, 0.0, 0.0]), (b, [2.0, 2.0, 0.0, 0.0]), (alone, [2.0, 2.0, 0.0, 1.0])]
    {
        step(&mut rig, agent);
        assert_eq!(alarms(&rig, all), expected);
    }
    // This is the value that `a` last saw, and it must still count as a write.
    rig.runtime.set(a, "alarm", 1).unwrap();
    assert_eq!(alarms(&rig, all), [1.0, 1.0, 0.0, 1.0]);
    let root = rig.runtime.agent(b).program().nodes().next().unwrap();
    assert_eq!(rig.runtime.inspect(b, root, &mut rig.world, "bb.alarm"), Ok(1.into()));
}

#[test]
fn a_guard_that_watches_a_group_key_wakes_for_another_agents_write() {
    let root = r#"Fallback(children: [Guard(lua: "bb.alarm > 0", watch: ["alarm"], abort: Lower, child: @run), @patrol:9])"#;
    let (mut rig, [a, b, ..]) = squads(root);
    assert_eq!(step(&mut rig, b), "patrol = R");
    rig.runtime.set(a, "alarm", 1).unwrap();
    assert_eq!(step(&mut rig, b), "halt patrol, run = S");
}

#[test]
fn a_group_event_reaches_every_member_once_and_an_agent_alone_hears_its_own() {
    let root = r#"Action(lua: "for _, from in ipairs(ctx:events('call')) do world:say('heard ' .. from) end
        if bb.flag then bb.flag = false; ctx:emit_group('call', ctx.entity) end")"#;
    let (mut rig, all @ [a, _, _, alone]) = squads(root);
    for caller in [a, alone] {
        rig.runtime.set(caller, "flag", true).unwrap();
        step(&mut rig, caller);
    }
    assert_eq!(
        all.map(|agent| step(&mut rig, agent)),
        ["heard 1 = S", "heard 1 = S", "= S", "heard 0 = S"]
    );
    assert_eq!(all.map(|agent| step(&mut rig, agent)), ["= S"; 4]);
}

#[test]
fn an_agent_that_changes_group_cleans_up_in_the_old_one_and_takes_nothing_along() {
    let root = r#"Action(lua: "bb.alarm = bb.alarm + 1; ctx:on_halt(function() bb.alarm = bb.alarm - 1 end); ctx:wait(9)")"#;
    let (mut rig, all @ [a, b, other, _]) = squads(root);
    rig.runtime.set(other, "alarm", 5).unwrap();
    step(&mut rig, a);
    step(&mut rig, b);
    rig.runtime.set_group(b, Some(8), &mut rig.world).unwrap();
    assert_eq!(alarms(&rig, all), [1.0, 5.0, 5.0, 0.0]);
    rig.runtime.set_group(b, None, &mut rig.world).unwrap();
    rig.runtime.reset(other, &mut rig.world);
    assert_eq!(alarms(&rig, all), [1.0, 0.0, 5.0, 0.0]);

    rig.runtime.despawn(other, &mut rig.world);
    rig.runtime.set_group(b, Some(8), &mut rig.world).unwrap();
    assert_eq!(rig.runtime.agent(b).get("alarm"), Some(&0.into()));
}

#[test]
fn a_reload_keeps_a_groups_values_while_they_fit() {
    let (mut rig, all @ [a, b, ..]) = squads("Succeed()");
    rig.runtime.set(a, "alarm", 3).unwrap();
    rig.reload("trees/main.ron", &squad_tree("Fail()").replace("default: 0", "default: 1"))
        .unwrap();
    assert_eq!(alarms(&rig, all), [3.0, 3.0, 1.0, 1.0]);
    rig.reload(
        "trees/main.ron",
        &squad_tree("Fail()").replace("Number(default: 0", "Text(default: \"no\""),
    )
    .unwrap();
    assert_eq!(rig.runtime.agent(b).get("alarm"), Some(&"no".into()));
}

#[test]
fn different_trees_share_a_key_and_must_agree_on_it() {
    let mut rig = Rig::of_tree(api(), &squad_tree("Succeed()"), "");
    rig.reload(
        "trees/scout.ron",
        r#"Tree(format: 1, root: Action(lua: "bb.alarm = bb.alarm + 4"))"#,
    )
    .unwrap();
    let [guard, scout] =
        ["main", "scout"].map(|tree| rig.runtime.spawn(tree, Spawn::seed(1).group(1)).unwrap());
    step(&mut rig, scout);
    assert_eq!(rig.runtime.agent(guard).get("alarm"), Some(&4.into()));

    for (other, part) in [
        ("Text(scope: Group)", "type"),
        ("Number(scope: Shared)", "scope"),
        ("Number(scope: Group, default: 2)", "default"),
    ] {
        let second =
            format!(r#"Tree(format: 1, blackboard: {{"alarm": {other}}}, root: Succeed())"#);
        let found = problems(
            &api(),
            &[("trees/a.ron", &squad_tree("Succeed()")), ("trees/b.ron", &second)],
        );
        assert_has(
            &found.join("\n"),
            &format!("`alarm` is a group's key in trees/a.ron, and has another {part} here"),
        );
    }
}
