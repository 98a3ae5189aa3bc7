//! A whole game on a random tree: squads whose agents come and go, give orders and call to each other.

use proptest::prelude::*;
use tickwright_runtime::*;

use crate::rig::*;

/// Every action here ends within a tick, or is a task.
const LEAVES: &[&str] = &[
    r#"Action(leaf: "probe")"#,
    r#"Action(leaf: "go", args: {"to": "far"}, into: "any")"#,
    r#"Action(leaf: "go", args: {"to": "far"})"#,
    r#"Action(leaf: "go", args: {"to": "here"})"#,
    r#"Action(leaf: "go", args: {"to": "nowhere"})"#,
    r#"Action(leaf: "count_to_three")"#,
    r#"Service(leaf: "go", args: {"to": "far"}, child: Wait(seconds: 0.5))"#,
    r#"Condition(lua: "bb.flag")"#,
    r#"Condition(lua: "math.random() < 0.6")"#,
    r#"Set(key: "spot", lua: "bb.spot + vec(math.random(), 1)")"#,
    "Wait(seconds: 0.3)",
    "Wait(seconds: 0.1, up_to: 0.6)",
    r#"WaitForEvent(event: "ping", into: "any")"#,
    r#"Subtree(tree: Key("job"), among: ["walk", "rest"])"#,
    r#"StateMachine(children: [
        State(name: "a", exit: Lua("world:say('left at ' .. ctx.time .. ctx.dt .. tostring(ctx:event('ping')))"), children: [
            Transition(to: "b", event: "ping"), Wait(seconds: 0.4)]),
        State(name: "b", enter: "probe", children: [Action(leaf: "go", args: {"to": "far"})])])"#,
];

const PROBE: &str = r#"action("probe", function(ctx)
  local bb = ctx.bb
  ctx.memory.runs = (ctx.memory.runs or 0) + 1
  bb.n, bb.flag, bb.job = math.random(0, 2), math.random() < 0.5, math.random() < 0.5 and "walk" or "rest"
  if math.random() < 0.3 then ctx:emit_group("ping", { [ctx.entity] = bb.spot }) end
  ctx.world:say(ctx.entity .. " ran " .. ctx.memory.runs .. " and heard " .. #ctx:events("ping"))
  print(ctx.time)
  return math.random() < 0.6
end)"#;

pub fn root() -> impl Strategy<Value = String> {
    crate::random_trees::root_of(LEAVES)
}

pub fn compiled(root: &str) -> (Api<World>, Project) {
    let api = api_with_tasks().action("count_to_three", |action| {
        let count = if action.is_starting() {
            1.0
        } else {
            action.recall("count").as_number().unwrap() + 1.0
        };
        action.remember("count", count);
        if count < 3.0 { Status::Running } else { Status::Success }
    });
    let keys = r#""n": Number(default: 0, scope: Group), "flag": Bool(default: false, scope: Shared), "any": Any(),
        "spot": Vector(default: vec(0, 0), scope: Group), "job": Text(choices: ["walk", "rest"], scope: Shared)"#;
    let mut files = Sources::new();
    files
        .insert("trees/main.ron", format!("Tree(format: 1, blackboard: {{{keys}}}, root: {root})"));
    files.insert(
        "trees/walk.ron",
        r#"Tree(format: 1, root: Action(leaf: "go", args: {"to": "far"}))"#,
    );
    files.insert("trees/rest.ron", "Tree(format: 1, root: Wait(seconds: 0, up_to: 0.5))");
    files.insert("scripts/probe.lua", PROBE);
    let project = Project::compile(&files, api.manifest());
    (api, project)
}

pub struct Game {
    pub runtime: Runtime<World>,
    pub world: World,
}

impl Game {
    pub fn new(runtime: Runtime<World>) -> Self {
        let mut game = Self { runtime, world: World::default() };
        for number in 0..6 {
            game.spawn(number);
        }
        game
    }

    fn spawn(&mut self, number: u64) {
        let spawn = Spawn::seed(number).entity(u64::MAX - number);
        self.runtime
            .spawn("main", if number.is_multiple_of(3) { spawn } else { spawn.group(number % 3) })
            .unwrap();
    }

    /// Plays the game's side of a frame, ticks every agent, and tells all that can be seen of the result.
    pub fn frame(&mut self, frame: u64) -> Vec<String> {
        let agents: Vec<_> = self.runtime.agents().collect();
        let someone = agents[frame as usize % agents.len()];
        if frame % 2 == 1 && !self.world.tasks.is_empty() {
            let task = self.world.tasks.remove(0);
            let owner = *agents
                .iter()
                .find(|&&agent| self.runtime.agent(agent).entity() == task.entity())
                .unwrap();
            match frame % 3 {
                0 => self.runtime.fail(owner, task, "blocked").unwrap(),
                _ => self.runtime.complete(owner, task, frame).unwrap(),
            }
        }
        match frame % 10 {
            2 => self.runtime.emit(someone, "ping", frame).unwrap(),
            4 => self.runtime.despawn(someone, &mut self.world),
            5 => self.runtime.end_turn(someone, &mut self.world),
            6 => self.spawn(100 + frame),
            8 => self.runtime.set_group(someone, Some(1), &mut self.world).unwrap(),
            _ => {}
        }
        for agent in self.runtime.agents().collect::<Vec<_>>() {
            self.runtime.set_tracing(agent, true);
        }
        let statuses = self.runtime.tick_all(&mut self.world, TICK);
        let mut seen = std::mem::take(&mut self.world.journal);
        seen.extend(self.runtime.drain_log().map(|line| line.text));
        for (id, status) in statuses {
            let agent = self.runtime.agent(id);
            assert_eq!(agent.fault(), None);
            let keys: Vec<_> = agent.blackboard().map(|key| key.value).collect();
            seen.push(format!(
                "{} {status} {keys:?} {:?}",
                agent.entity(),
                agent.trace().collect::<Vec<_>>()
            ));
        }
        seen.push(format!("{:?}", self.world.tasks));
        seen
    }
}
