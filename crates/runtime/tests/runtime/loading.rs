//! Saves of a whole runtime, and what becomes of actions that cannot be saved.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use tickwright_runtime::*;

use crate::rig::*;
use crate::squads::{self, Game};

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_game_that_is_saved_and_loaded_at_every_tick_plays_as_one_that_never_is(root in squads::root()) {
        let (api, project) = squads::compiled(&root);
        let new_runtime = || Runtime::new(&api, &project).unwrap();
        let mut never = Game::new(new_runtime());
        let mut always = Game::new(new_runtime());
        for frame in 0..30 {
            let saved = always.runtime.save_all();
            let saved = match frame % 2 {
                0 => postcard::from_bytes(&postcard::to_allocvec(&saved).unwrap()).unwrap(),
                _ => serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap(),
            };
            always.runtime = new_runtime();
            prop_assert_eq!(always.runtime.restore_all(&saved).unwrap().restarted, []);
            prop_assert_eq!(always.frame(frame), never.frame(frame));
        }
    }

    #[test]
    fn a_damaged_save_is_refused_or_runs_and_never_panics(root in squads::root(), damage in prop::collection::vec((any::<Index>(), 0..6_u8), 30)) {
        let (api, project) = squads::compiled(&root);
        let mut game = Game::new(Runtime::new(&api, &project).unwrap());
        for frame in 0..4 { game.frame(frame); }
        let bytes = postcard::to_allocvec(&game.runtime.save_all()).unwrap();
        // This game takes a cancel of a task that it does not know in its stride.
        let lenient = self::api().task(Signature::new("go", "").param(Param::text("to")), |_, _, _| (), |_, _| ())
            .action("count_to_three", |_| Status::Running);
        let mut runtime = Runtime::new(&lenient, &project).unwrap();
        for (place, byte) in damage {
            let mut bytes = bytes.clone();
            *place.get_mut(&mut bytes) = byte;
            if postcard::from_bytes(&bytes).is_ok_and(|saved| runtime.restore_all(&saved).is_ok()) {
                for _ in 0..3 { runtime.tick_all(&mut game.world, TICK); }
            }
        }
    }
}

/// Saves the rig's game through bytes, and loads it into a new runtime with these files.
fn loaded(rig: &Rig, files: Sources) -> (Rig, Restored) {
    let bytes = postcard::to_allocvec(&(rig.runtime.save_all(), rig.agent)).unwrap();
    let mut new = Rig::from(rig.api.clone(), files, &Options::default());
    let saved;
    (saved, new.agent) = postcard::from_bytes(&bytes).unwrap();
    new.world = rig.world.clone();
    let report = new.runtime.restore_all(&saved).unwrap();
    (new, report)
}

const SIT: &str = r#"local seats = require("seats")
local function announce(ctx, what) ctx.world:say(what) end
action("sit", { params = { verb = { type = "text", default = "free" } }, run = function(ctx, args)
  local seat, steps = { number = math.random(1000), at = vec(1, 2) }, 0
  seat.self = seat
  ctx.world:say("take " .. seat.number)
  ctx:on_exit(function() announce(ctx, args.verb .. " " .. seats.name(seat.self) .. seat.at * steps) end)
  ctx:on_halt(function() steps = steps + 1 end)
  steps = 1
  ctx:wait(9)
end })"#;
const SEATED: &str =
    r#"ReactiveFallback(children: [Condition(lua: "bb.flag"), Action(leaf: "sit")])"#;

fn files_with(root: &str, script: &str) -> Sources {
    let mut files = sources(root, script);
    files.insert(
        "scripts/seats.lua",
        "return { name = function(seat) return seat.number .. ' at ' end }",
    );
    files
}

/// A rig whose agent has taken a seat, and what it will say when it frees that one.
fn seated() -> (Rig, String) {
    let mut rig = Rig::from(api(), files_with(SEATED, SIT), &Options::default());
    rig.tick();
    let freed = rig.said().replace("take", "free") + " at vec(2, 4)";
    (rig, freed)
}

#[test]
fn a_lua_action_is_reported_and_its_own_clean_up_runs_once_whatever_comes_next() {
    let (mut rig, freed) = seated();
    let load = |rig: &Rig| loaded(rig, rig.sources.clone());
    let (mut again, report) = load(&rig);
    let [Restarted { agent, node, is_clean_up_whole: true, .. }] = &report.restarted[..] else {
        panic!("{report:?}")
    };
    assert_eq!((*agent, &*node.label), (rig.agent, "sit"));
    assert_has(&again.log().join(""), "`sit` was running when the game was saved");
    assert!(again.step().starts_with(&format!("{freed}, take ")));
    again.expect(&["= R"]);

    load(&rig).0.set("flag", true).expect(&[&format!("{freed} = S"), "= S"]);
    let (mut despawned, _) = load(&rig);
    despawned.runtime.despawn(despawned.agent, &mut despawned.world);
    assert_eq!(despawned.said(), freed);
    // It is saved again before it has had a tick.
    assert_eq!(load(&load(&rig).0).0.end_turn().said(), freed);
    // And saving has changed nothing in the game that goes on.
    assert_eq!(rig.end_turn().said(), freed);
}

#[test]
fn saved_clean_up_outlives_its_script_and_its_node() {
    let (rig, freed) = seated();
    let (mut patched, report) = loaded(&rig, files_with("Succeed()", ""));
    assert_eq!(report.restarted.last().unwrap().node.label, "sit");
    patched.expect(&[&format!("{freed} = S")]);

    let mut single = Rig::from(api(), files_with(SEATED, SIT), &Options::default());
    let saved = serde_json::to_string(&rig.runtime.save(rig.agent)).unwrap();
    single.agent = single.runtime.restore(&serde_json::from_str(&saved).unwrap()).unwrap();
    assert_eq!(single.end_turn().said(), freed);
}

#[test]
fn clean_up_that_cannot_be_saved_whole_is_reported_and_does_not_stop_the_agent() {
    let mut rig = Rig::new(
        r#"Action(lua: "local co = coroutine.create(print)
        ctx:on_exit(function() world:say('first'); coroutine.resume(co) end); ctx:wait(9)")"#,
    );
    rig.tick();
    let (mut again, report) = loaded(&rig, rig.sources.clone());
    assert!(!report.restarted[0].is_clean_up_whole);
    assert_has(
        &again.expect(&["first = R"]).log().join("\n"),
        "clean-up from the saved game could not be run",
    );
}

#[test]
fn a_task_whose_node_cannot_go_on_is_cancelled() {
    let go = r#"Action(leaf: "go", args: {"to": "home"})"#;
    for (before, after) in [
        (r#"Action(lua: "world:go('home')")"#, r#"Action(lua: "world:go('home')")"#),
        (&go.replace("home", "away"), go),
    ] {
        let mut rig = Rig::with_tasks(before, "");
        rig.step();
        let (mut again, report) = loaded(&rig, sources(after, ""));
        assert_eq!(report.restarted.len(), 1);
        again.expect(&["cancel, go home = R"]).complete(1).expect(&["= S"]);
    }
}

#[test]
fn one_agent_keeps_its_timer_its_task_and_its_groups_keys() {
    let tree = r#"Tree(format: 1, blackboard: {"alarm": Number(scope: Group)},
        root: Parallel(children: [Sequence(children: [Wait(seconds: 0.3), @late]), Action(leaf: "go", args: {"to": "home"})]))"#;
    let mut rig = Rig::of_tree(api_with_tasks(), tree, "");
    rig.runtime.set_group(rig.agent, Some(4), &mut rig.world).unwrap();
    rig.set("alarm", 2).expect(&["go home = R", "= R", "= R"]);
    let bytes = postcard::to_allocvec(&rig.runtime.save(rig.agent)).unwrap();
    rig.runtime = Runtime::new(&rig.api, rig.runtime.project()).unwrap();
    rig.runtime.spawn("main", Spawn::seed(0)).unwrap();
    rig.agent = rig.runtime.restore(&postcard::from_bytes(&bytes).unwrap()).unwrap();
    assert_eq!(rig.complete(1).expect(&["late = S"]).get("alarm"), 2.into());
}

#[test]
fn a_rust_action_of_one_restored_agent_is_halted_and_starts_again() {
    let api = api().action_with_halt(
        "hold",
        |action| {
            let word = if action.is_starting() { "start" } else { "on" };
            action.command("say", &[word.into()]);
            Status::Running
        },
        |action| _ = action.command("say", &["halt".into()]),
    );
    let mut rig = Rig::from(api, sources(r#"Action(leaf: "hold")"#, ""), &Options::default());
    rig.expect(&["start = R"]);
    loaded(&rig, rig.sources.clone()).0.expect(&["on = R"]);
    rig.agent = rig.runtime.restore(&rig.runtime.save(rig.agent)).unwrap();
    rig.expect(&["halt, start = R"]);
}

#[test]
fn a_save_that_cannot_be_loaded_changes_nothing() {
    let mut rig = Rig::new("@work:5");
    rig.tick();
    let json = serde_json::to_string(&rig.runtime.save_all()).unwrap();
    let newer =
        serde_json::from_str::<SavedRuntime>(&json.replacen(r#""format":1"#, r#""format":2"#, 1));
    assert_has(&newer.unwrap_err().to_string(), "needs a newer release");
    for (good, bad, cause) in [
        (r#""tree":"main""#, r#""tree":"gone""#, "no tree `gone`"),
        (r#""layout":0"#, r#""layout":7"#, "damaged"),
    ] {
        let saved = serde_json::from_str(&json.replace(good, bad)).unwrap();
        assert_has(&rig.runtime.restore_all(&saved).unwrap_err().to_string(), cause);
    }
    assert_eq!(rig.end_turn().said(), "work, halt work");
}

#[test]
fn compiling_can_list_the_lua_actions_that_loading_would_restart() {
    let mut files = sources(
        r#"Sequence(children: [Action(leaf: "quick"), @waits, Action(leaf: "walks"), Action(leaf: "borrows"),
            Action(leaf: "go", args: {"to": "a"}), Action(lua: "world:say('a')"), Service(lua: "ctx:wait(1)", child: Succeed())])"#,
        "action('quick', function(ctx) ctx.world:say('a') end)\naction('walks', function(ctx) ctx.world:go('a') end)",
    );
    files.insert(
        "scripts/borrows.lua",
        "local pause = require('pause')\naction('borrows', function(ctx) pause(ctx) end)",
    );
    files.insert("scripts/pause.lua", "return function(ctx) ctx:yield() end");
    let listed = |asked| {
        let mut options = Options::default();
        options.warn_of_restarts = asked;
        let project = Project::compile_with(&files, api_with_tasks().manifest(), &options);
        let found = project.diagnostics().iter().filter(|found| found.code() == "restarts-on-load");
        found
            .map(|found| found.message().split(" may").next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        listed(true),
        ["the Lua action `step`", "the Lua action `walks`", "the Lua action `borrows`", "this Lua"]
    );
    assert_eq!(listed(false), [""; 0]);
}
