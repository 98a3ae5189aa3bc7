//! A guided tour of the runtime. Run it with `cargo run --example tour`, and read it top to bottom.

use std::time::Duration;

use tickwright_runtime::{
    Api, Param, Project, Runtime, SavedAgent, Signature, Sources, Spawn, Status, Traced, Value,
};

/// The host is your own type. One serves every agent; a request says which entity is asking.
#[derive(Default)]
struct Village {
    hunger: [f64; 2],
    doing: [String; 2],
}

const TREE: &str = r#"Tree(
    format: 1,
    blackboard: {"danger": Any(), "limit": Number(default: 0.5)},
    root: Fallback(children: [
        Guard(event: "wolf", into: "danger", abort: Both, child: Action(leaf: "flee")),
        Sequence(name: "Lunch", children: [
            Condition(leaf: "hungry", args: {"over": Key("limit")}),
            Action(leaf: "eat"),
        ]),
        Action(leaf: "work"),
    ]),
)"#;

const SCRIPT: &str = r#"
action("work", function(ctx)
  ctx.world:start("working")
  ctx:on_halt(function() ctx.world:start("nothing") end)
  ctx:wait(60)
end)

action("flee", function(ctx)
  ctx.world:start("fleeing " .. ctx.bb.danger.name)
  ctx:wait(5)
end)
"#;

/// Each query, command and Rust leaf is declared beside its code, with the parameters that the
/// compiler checks trees against.
fn api() -> Api<Village> {
    let start = Signature::new("start", "Begins an activity.").param(Param::text("activity"));
    let hungry = Signature::new("hungry", "True when it is time to eat.")
        .param(Param::number("over").range(0.0, 1.0));
    Api::<Village>::new("village")
        .intent(start, |village, request| {
            village.doing[request.entity() as usize] = request.text(0).to_owned()
        })
        .condition(hungry, |leaf| {
            Some(leaf.host().hunger[leaf.entity() as usize]) > leaf.arg("over").as_number()
        })
        .action("eat", |leaf| {
            let villager = leaf.entity() as usize;
            leaf.host_mut().hunger[villager] = 0.0;
            Status::Success
        })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let api = api();
    let dt = Duration::from_millis(100);
    let mut village = Village { hunger: [0.1, 0.9], ..Village::default() };

    // Sources are text by path. They can come from a folder, or from your game's own archives.
    let mut sources = Sources::new();
    sources.insert("trees/villager.ron", TREE);
    sources.insert("scripts/villager.lua", SCRIPT);

    // Agents share a compiled program and a Lua VM. Each has its own blackboard and random stream.
    let mut runtime = Runtime::new(&api, &Project::compile(&sources, api.manifest()))?;
    let ada = runtime.spawn("villager", Spawn::seed(1).entity(0))?;
    let bo = runtime.spawn("villager", Spawn::seed(2).entity(1))?;
    assert_eq!(runtime.tick(ada, &mut village, dt), Status::Running);
    assert_eq!(runtime.tick(bo, &mut village, dt), Status::Success);
    println!("Ada is {}, and Bo has eaten.", village.doing[0]);

    // An event lets the guard take over. Work's clean-up reaches the world before "fleeing" does.
    // Tracing, which costs nothing while it is off, shows how the tick went.
    runtime.set_tracing(ada, true);
    runtime.emit(ada, "wolf", Value::map([("name", "a grey wolf".into())]))?;
    runtime.tick(ada, &mut village, dt);
    assert_eq!(village.doing[0], "fleeing a grey wolf");
    let agent = runtime.agent(ada);
    for (node, traced) in agent.trace().filter(|(_, traced)| **traced != Traced::Entered) {
        println!("  {:9} {traced:?}", agent.program().node(node).label);
    }

    // A reload with a mistake changes nothing, and says what is wrong.
    sources.insert("trees/villager.ron", TREE.replace("\"eat\"", "\"eet\""));
    if let Err(errors) = runtime.reload(&Project::compile(&sources, api.manifest()), &mut village) {
        println!("{errors}");
    }

    // A good one keeps whatever it can running: Ada does not start her flight again.
    sources.insert("trees/villager.ron", TREE.replace("0.5", "0.8"));
    println!(
        "Reloaded: {}",
        runtime.reload(&Project::compile(&sources, api.manifest()), &mut village)?
    );

    // An agent saves with serde, in any format.
    let json = serde_json::to_string(&runtime.save(ada))?;
    runtime.despawn(ada, &mut village);
    let ada = runtime.restore(&serde_json::from_str::<SavedAgent>(&json)?)?;
    assert_eq!(
        runtime.agent(ada).get("danger").and_then(|danger| danger.get("name").as_text()),
        Some("a grey wolf")
    );

    // A script that goes wrong, or never ends, stops its own agent and no other.
    sources.insert("scripts/villager.lua", SCRIPT.replace("ctx:wait(5)", "while true do end"));
    runtime.reload(&Project::compile(&sources, api.manifest()), &mut village)?;
    assert_eq!(runtime.tick(ada, &mut village, dt), Status::Fault);
    assert_eq!(runtime.tick(bo, &mut village, dt), Status::Running);
    if let Some(fault) = runtime.agent(ada).fault() {
        println!("{}", fault.diagnostic);
    }
    Ok(())
}
