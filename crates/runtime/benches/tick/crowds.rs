//! A crowd of guards: how large its save is, and how it ticks on several threads.

use std::time::{Duration, Instant};

use tickwright_runtime::{Api, Param, Project, Runtime, Signature, Sources, Spawn, TaskId, Value};

const FRAME: Duration = Duration::from_millis(100);

/// It has 15 nodes and five keys.
const GUARD: &str = r#"Tree(format: 1, blackboard: {
    "target": Entity(), "post": Vector(), "last_seen": Vector(scope: Group),
    "mood": Text(default: "calm", choices: ["calm", "angry"]), "health": Number(default: 100),
}, root: Fallback(children: [
    Guard(event: "saw", into: "target", abort: Lower, child: Sequence(children: [
        Set(key: "mood", value: "angry"),
        Set(key: "last_seen", lua: "world:position()"),
        Timeout(seconds: 4, child: Action(leaf: "move_to", args: {"place": Key("last_seen")})),
    ])),
    Cooldown(seconds: 7, child: Set(key: "health", lua: "bb.health - math.random()")),
    Sequence(children: [
        Condition(lua: "bb.health > 0"),
        Set(key: "mood", value: "calm"),
        Set(key: "post", lua: "world:position() + vec(math.random(), math.random()) * 20"),
        Action(leaf: "move_to", args: {"place": Key("post")}),
        Wait(seconds: 1, up_to: 3),
    ]),
]))"#;

/// Each walk takes 2 s.
#[derive(Default)]
struct Camp {
    frame: u64,
    walks: Vec<Option<(TaskId, u64)>>,
}

struct Crowd {
    runtime: Runtime<Camp>,
    camp: Camp,
}

impl Crowd {
    /// The guards are in squads of four.
    fn new(tree: &str, guards: u64, threads: usize) -> Self {
        let api = Api::<Camp>::new("camp")
            .query("position", |camp, request| {
                [request.entity() as f64 * 1.1, camp.frame as f64 * 0.3]
            })
            .task(
                Signature::new("move_to", "").param(Param::vector("place", 2)),
                |camp, _, task| camp.walks[task.entity() as usize] = Some((task, camp.frame + 20)),
                |camp, task| camp.walks[task.entity() as usize] = None,
            );
        let mut sources = Sources::new();
        sources.insert("trees/guard.ron", tree);
        let project = Project::compile(&sources, api.manifest());
        let mut runtime = Runtime::with_threads(&api, &project, threads).unwrap();
        for guard in 0..guards {
            runtime.spawn("guard", Spawn::seed(guard).entity(guard).group(guard / 4)).unwrap();
        }
        Self { runtime, camp: Camp { frame: 0, walks: vec![None; guards as usize] } }
    }

    fn play_frame(&mut self) {
        self.camp.frame += 1;
        let frame = self.camp.frame;
        for (guard, (agent, _)) in (0..).zip(self.runtime.tick_all(&mut self.camp, FRAME)) {
            if let Some((task, _)) = self.camp.walks[guard as usize].take_if(|walk| walk.1 <= frame)
            {
                self.runtime.complete(agent, task, Value::Nil).unwrap();
            }
            if (frame + 7 * guard).is_multiple_of(90) {
                self.runtime.emit(agent, "saw", (1_u64 << 40) + guard).unwrap();
            }
        }
    }
}

pub fn saves() {
    const GUARDS: u64 = 200;
    let mut crowd = Crowd::new(GUARD, GUARDS, 1);
    assert_eq!(crowd.runtime.project().program("guard").unwrap().nodes().len(), 15);
    let mut sizes = |_| {
        crowd.play_frame();
        let saved = crowd.runtime.save_all();
        (postcard::to_allocvec(&saved).unwrap().len(), serde_json::to_vec(&saved).unwrap().len())
    };
    let (binary, json) = (0..300).map(&mut sizes).max().unwrap();
    println!("The largest save of {GUARDS} guards in 300 frames");
    println!(
        "  bytes an agent: {} in postcard, {} in JSON",
        binary as u64 / GUARDS,
        json as u64 / GUARDS
    );
}

pub fn threads() {
    const THINKER: &str = r#"Tree(format: 1, root: Action(lua: "local sum = 0 for i = 1, 300 do sum = sum + i end"))"#;
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    println!("A frame of 10,000 agents, on one thread and on {cores}");
    for (name, tree) in
        [("guards", GUARD), ("agents that each run 300 rounds of a Lua loop", THINKER)]
    {
        let mut crowds = [1, cores].map(|threads| Crowd::new(tree, 10_000, threads));
        let mut best = [Duration::MAX; 2];
        for _ in 0..10 {
            for (crowd, best) in crowds.iter_mut().zip(&mut best) {
                let start = Instant::now();
                for _ in 0..20 {
                    crowd.play_frame();
                }
                *best = (start.elapsed() / 20).min(*best);
            }
        }
        let [one, many] = best.map(|time| time.as_secs_f64() * 1e3);
        println!("  {name}: {one:.2} ms, {many:.2} ms ({:.2}x)", one / many);
    }
}
