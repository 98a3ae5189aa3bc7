//! Saved games.

use tickwright_runtime::*;

use crate::rig::*;

const ROOT: &str = r#"Sequence(children: [
    ForceSuccess(child: Cooldown(seconds: 1, child: @cool)),
    Action(lua: "ctx.memory.n = (ctx.memory.n or 0) + 1; bb.any = { runs = ctx.memory.n }"),
    ForEach(list: [1, 2], into: "n", child: @work:1),
    Action(lua: "world:say(ctx.memory.x or tostring(math.random(1000000)))"),
])"#;

fn restored(saved: &SavedAgent, root: &str) -> Rig {
    let mut rig = Rig::new(root);
    rig.agent = rig.runtime.restore(saved).unwrap();
    rig
}

#[test]
fn an_agent_carries_on_from_a_save_and_its_running_leaves_restart() {
    let mut rig = Rig::new(ROOT);
    rig.expect(&["cool, work = R", "work = R"]).emit("later", 1);
    let saved = rig.runtime.save(rig.agent);
    assert_eq!(ron::from_str::<SavedAgent>(&ron::to_string(&saved).unwrap()).unwrap(), saved);
    let mut loaded =
        restored(&serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap(), ROOT);

    assert_eq!(loaded.expect(&["halt work, work = R"]).get("n"), 2.into());
    for _ in 0..4 {
        assert_eq!(loaded.step(), rig.step());
    }
    assert_eq!(loaded.get("any").get("runs"), &2.into());
}

#[test]
fn a_save_loads_after_its_tree_was_edited() {
    let mut rig = Rig::new("Sequence(children: [@a, @b:9, @c])");
    rig.expect(&["a, b = R"]).set("n", 4);
    let saved = rig.runtime.save(rig.agent);
    assert_eq!(
        restored(&saved, "Sequence(children: [@new, @a, @b:9])")
            .expect(&["halt b, b = R"])
            .get("n"),
        4.into()
    );
    restored(&saved, "Fallback(children: [@z])").expect(&["halt b, z = S"]);
}

#[test]
fn a_newer_or_damaged_save_is_refused() {
    let mut rig = Rig::new(ROOT);
    rig.tick();
    let json = serde_json::to_string(&rig.runtime.save(rig.agent)).unwrap();
    let newer = serde_json::from_str::<SavedAgent>(&json.replace(r#""format":2"#, r#""format":3"#));
    assert_has(&newer.unwrap_err().to_string(), "newer release");
    for (good, bad) in [(r#""parent":0"#, r#""parent":99"#), (r#""node":0"#, r#""node":99"#)] {
        let damaged = serde_json::from_str(&json.replace(good, bad)).unwrap();
        assert_has(&rig.runtime.restore(&damaged).unwrap_err().to_string(), "damaged");
    }
}
