//! What is measured. The tree is a fallback of 10 sequences, each of 9 true conditions and a false one.

use std::hint::black_box;
use std::time::Duration;

use bonsai_bt::{BT, Behavior, Event, UpdateArgs};
use mlua::{HookTriggers, Lua, UserData, UserDataFields, UserDataMethods, VmState};
use tickwright_runtime::{Api, Keep, Project, Runtime, Sources, Spawn, Status, Value};

pub const VISITS: usize = 111;

/// One round of work, with its set-up done.
pub type Case = Box<dyn FnMut()>;

/// Every condition, in every engine, compares this with a constant.
struct Game {
    health: f64,
}

/// How much is kept of each tick.
#[derive(Clone, Copy)]
enum Kept {
    Nothing,
    Trace,
    Recording,
}

pub fn named(name: &str) -> Case {
    let (engine, variant) = name.split_once(' ').unwrap();
    let kept = match engine {
        "traced" => Kept::Trace,
        "recorded" => Kept::Recording,
        _ => Kept::Nothing,
    };
    let in_lua =
        |root: &str, health, agents| ticks(root, &leaves(health), agents, kept, Status::Failure);
    match (engine, variant) {
        ("rust" | "traced", agents) => {
            ticks(&workload("yes", "no"), "", agents.parse().unwrap(), kept, Status::Failure)
        }
        ("bonsai", agents) => bonsai(agents.parse().unwrap()),
        ("lua" | "recorded", "key") => in_lua(&workload("lua_yes", "lua_no"), "ctx.bb.health", 1),
        ("lua" | "recorded", "query") => {
            in_lua(&workload("lua_yes", "lua_no"), "ctx.world:health()", 1)
        }
        ("inline", _) => {
            let root = workload("yes", "no").replace(r#"leaf: "yes""#, r#"lua: "bb.health > 10""#);
            in_lua(&root.replace(r#"leaf: "no""#, r#"lua: "bb.health > 90""#), "0", 1)
        }
        ("waiting", what) => ticks(&waiting(what), "", 100, kept, Status::Running),
        ("peer", "lua") => crate::peers::pure_lua(),
        ("peer", _) => crate::peers::bonsai_with_mlua(),
        ("lua" | "recorded", _) => in_lua(r#"Condition(leaf: "lua_no")"#, "ctx.bb.health", 100),
        ("mlua", how) => hand_written(how),
        (_, nodes) => load(nodes.parse().unwrap()),
    }
}

pub fn runaway(code: &str) -> Case {
    ticks(
        r#"Action(leaf: "it")"#,
        &format!("action('it', function(ctx) {code} end)"),
        1,
        Kept::Nothing,
        Status::Fault,
    )
}

fn api() -> Api<Game> {
    Api::<Game>::new("bench")
        .query("health", |game, _| game.health)
        .query("cards", |_, _| Value::list(0..10))
        .condition("yes", |leaf| leaf.host().health > 10.0)
        .condition("no", |leaf| leaf.host().health > 90.0)
        .task("walk", |_, _, _| {}, |_, _| {})
}

/// A branch that waits, below two that are watched for.
fn waiting(what: &str) -> String {
    let leaf = match what {
        "time" => "Wait(seconds: 86400)",
        "event" => r#"WaitForEvent(event: "dawn")"#,
        _ => r#"Action(leaf: "walk")"#,
    };
    format!(
        r#"Fallback(children: [
            Guard(lua: "bb.health < 10", abort: Both, child: Succeed()),
            Guard(event: "noise", abort: Lower, child: Succeed()),
            Sequence(children: [Condition(leaf: "yes"), {leaf}]),
        ])"#
    )
}

fn workload(yes: &str, no: &str) -> String {
    let condition = |leaf| format!(r#"Condition(leaf: "{leaf}"),"#);
    format!(
        "Fallback(children: [{}])",
        format!("Sequence(children: [{}{}]),", condition(yes).repeat(9), condition(no)).repeat(10)
    )
}

fn leaves(health: &str) -> String {
    format!(
        "condition('lua_yes', function(ctx) return {health} > 10 end)\ncondition('lua_no', function(ctx) return {health} > 90 end)"
    )
}

fn sources(root: &str, script: &str) -> Sources {
    let mut sources = Sources::new();
    sources.insert("trees/main.ron", format!(r#"Tree(format: 1, blackboard: {{"health": Number(default: 50), "any": Any()}}, root: {root})"#));
    sources.insert("scripts/main.lua", script);
    sources
}

fn ticks(root: &str, script: &str, agents: u64, kept: Kept, expected: Status) -> Case {
    let api = api();
    let mut runtime =
        Runtime::new(&api, &Project::compile(&sources(root, script), api.manifest())).unwrap();
    let agents: Vec<_> =
        (0..agents).map(|seed| runtime.spawn("main", Spawn::seed(seed)).unwrap()).collect();
    // A debugger watches a few agents, never thousands, but this traces them all.
    for &agent in &agents {
        runtime.set_tracing(agent, matches!(kept, Kept::Trace));
    }
    if let Kept::Recording = kept {
        runtime.start_recording(Keep::last(Duration::from_secs(10)));
    }
    let mut game = Game { health: 50.0 };
    Box::new(move || {
        for &agent in &agents {
            assert_eq!(
                runtime.tick(agent, black_box(&mut game), Duration::from_millis(100)),
                expected
            );
        }
    })
}

/// A finished bonsai tree must be reset before it ticks again, so that is part of its tick.
fn bonsai(agents: usize) -> Case {
    let sequence =
        Behavior::Sequence([10.0; 9].into_iter().chain([90.0]).map(Behavior::Action).collect());
    let mut trees = vec![BT::new(Behavior::Select(vec![sequence; 10]), ()); agents];
    let game = Game { health: 50.0 };
    let update = Event::from(UpdateArgs { dt: 0.1 });
    Box::new(move || {
        for tree in &mut trees {
            let game = black_box(&game);
            let result = tree.tick(&update, &mut |leaf, ()| {
                (
                    if game.health > *leaf.action {
                        bonsai_bt::Success
                    } else {
                        bonsai_bt::Failure
                    },
                    leaf.dt,
                )
            });
            assert_eq!(result.unwrap().0, bonsai_bt::Failure);
            tree.reset_bt();
        }
    })
}

impl UserData for Game {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_field_method_get("health", |_, game| Ok(game.health));
    }
}

/// A type of its own, since a userdata with only methods has a quicker `__index`.
struct Methods(Game);

impl UserData for Methods {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method("health", |_, game, ()| Ok(game.0.health));
    }
}

/// 100 calls of a condition written straight against mlua, with an instruction hook on.
fn hand_written(how: &str) -> Case {
    let lua = Lua::new();
    lua.set_global_hook(HookTriggers::new().every_nth_instruction(1000), |_, _| {
        Ok(VmState::Continue)
    })
    .unwrap();
    let game = Game { health: 50.0 };
    let (read, userdata) = match how {
        "method" => ("game:health()", lua.create_userdata(Methods(game)).unwrap()),
        _ => ("game.health", lua.create_userdata(game).unwrap()),
    };
    let condition: mlua::Function =
        lua.load(format!("function(game) return {read} > 10 end")).eval().unwrap();
    let scoped = how == "scoped";
    let borrowed = Game { health: 50.0 };
    Box::new(move || {
        for _ in 0..100 {
            let answer = if scoped {
                lua.scope(|scope| condition.call(scope.create_userdata_ref(&borrowed)?))
            } else {
                condition.call(&userdata)
            };
            assert!(matches!(answer, Ok(true)));
        }
    })
}

/// Parsing, checking and linking a tree whose nodes have ids, arguments and inline Lua.
fn load(nodes: usize) -> Case {
    let branch = |index| {
        format!(
            "Sequence(id: \"s{index}\", children: [\n Condition(id: \"c{index}\", lua: \"bb.health > {index}\"),\n \
             Cooldown(id: \"d{index}\", seconds: 2, child: Action(id: \"a{index}\", leaf: \"act\", args: {{\"by\": {index}}})),\n \
             Condition(id: \"y{index}\", leaf: \"yes\"),\n]),\n"
        )
    };
    let root = format!("Fallback(children: [{}])", (0..nodes / 5).map(branch).collect::<String>());
    let api = api();
    let sources =
        sources(&root, "action('act', { params = { by = { type = 'number' } }, run = print })");
    Box::new(move || {
        assert_eq!(
            Project::compile(&sources, api.manifest()).program("main").unwrap().nodes().len(),
            nodes + 1
        )
    })
}
