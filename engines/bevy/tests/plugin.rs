//! The plugin in an app with no window, on a project in a real folder.
#![allow(clippy::unwrap_used)]

use std::time::{Duration, Instant};

use bevy_app::{App, TaskPoolPlugin, Update};
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use tickwright_bevy::runtime::{Param, Signature, Sources, Value};
use tickwright_bevy::{
    Agent, AgentCommands, Api, ComponentTasks, HasEntity, Tickwright, TickwrightPlugin,
};

#[derive(Component)]
struct Health(f64);

#[derive(Component)]
struct Travel;

#[derive(Resource, Default)]
struct Said(Vec<String>);

struct Game {
    app: App,
    folder: tempfile::TempDir,
}

fn tree(root: &str) -> String {
    format!(r#"Tree(format: 1, world: "test", blackboard: {{"n": Number()}}, root: {root})"#)
}

fn lua(code: &str) -> String {
    tree(&format!(r#"Action(lua: "{code}")"#))
}

impl Game {
    fn new(project: &str, files: &[(&str, &str)]) -> Self {
        let mut game = Self { app: App::new(), folder: tempfile::tempdir().unwrap() };
        game.write("ai/project.tickwright", "");
        for (path, text) in files {
            game.write(path, text);
        }
        let say = Signature::new("say", "").param(Param::number("what"));
        let api = Api::new("test")
            .query("health", |world, request| {
                world.get::<Health>(request.agent()).map(|health| health.0)
            })
            .intent(say, |world, request| {
                world.resource_mut::<Said>().0.push(request.args()[0].to_string())
            })
            .component_task("travel", |_, _| Ok(Travel))
            .event("alarm");
        let file_path = game.folder.path().display().to_string();
        let assets =
            AssetPlugin { file_path, watch_for_changes_override: Some(true), ..Default::default() };
        game.app
            .add_plugins((TaskPoolPlugin::default(), TimePlugin, assets))
            .add_plugins(TickwrightPlugin::new(api, project).in_schedule(Update).threads(2))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
            .init_resource::<Said>();
        game
    }

    fn with_tree(text: &str) -> (Self, Entity) {
        let mut game = Self::new("ai/project.tickwright", &[("ai/trees/t.ron", text)]);
        let entity = game.spawn("t");
        game.until(|world| world.resource::<Tickwright>().agent(entity).is_some());
        (game, entity)
    }

    fn spawn(&mut self, tree: &str) -> Entity {
        self.app.world_mut().spawn((Agent::new(tree), Health(7.0), Name::new("Gate guard"))).id()
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    #[track_caller]
    fn until(&mut self, holds: impl Fn(&World) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(30);
        while !holds(self.app.world()) {
            assert!(
                Instant::now() < deadline,
                "it last said {:?}",
                self.app.world().resource::<Said>().0.last()
            );
            self.app.update();
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    #[track_caller]
    fn until_it_says(&mut self, words: &str) {
        self.until(|world| world.resource::<Said>().0.last().is_some_and(|last| last == words));
    }

    fn tell(&mut self, entity: Entity, order: impl FnOnce(&mut EntityCommands<'_>)) {
        order(&mut self.app.world_mut().commands().entity(entity));
        self.app.world_mut().flush();
        self.app.update();
    }

    fn key(&mut self, entity: Entity) -> Value {
        let mut tickwright = self.app.world_mut().resource_mut::<Tickwright>();
        let id = tickwright.agent(entity).unwrap();
        tickwright.runtime().unwrap().agent(id).get("n").unwrap().clone()
    }

    fn is_travelling(&self, entity: Entity) -> bool {
        self.app.world().entity(entity).contains::<Travel>()
    }
}

#[test]
fn a_query_reads_each_agents_own_components() {
    let (mut game, first) = Game::with_tree(&lua("bb.n = world:health()"));
    let second = game.app.world_mut().spawn((Agent::new("t"), Health(2.0))).id();
    game.app.update();
    assert_eq!([game.key(first), game.key(second)], [7.into(), 2.into()]);
}

#[test]
fn a_changed_file_reloads_and_a_broken_one_leaves_the_last_good_version() {
    let script = |number| format!("action('speak', function(ctx) ctx.world:say({number}) end)");
    let files = [
        ("ai/trees/t.ron", &*tree(r#"Action(leaf: "speak")"#)),
        ("ai/scripts/deep/s.lua", &script(1)),
    ];
    let mut game = Game::new("ai/project.tickwright", &files);
    game.spawn("t");
    game.until_it_says("1");
    game.write("ai/scripts/deep/s.lua", "action(");
    game.app.world_mut().resource_mut::<Said>().0.clear();
    game.until(|world| world.resource::<Said>().0.len() > 400);
    game.write("ai/scripts/deep/s.lua", &script(2));
    game.until_it_says("2");
    game.write("ai/trees/t.ron", &lua("world:say(3)"));
    game.until_it_says("3");
}

#[test]
fn an_agent_whose_tree_is_missing_begins_when_that_is_written() {
    let (mut game, _) = Game::with_tree(&tree("Succeed()"));
    game.spawn("later");
    game.app.update();
    game.write("ai/trees/later.ron", &lua("world:say(4)"));
    game.until_it_says("4");
}

#[test]
fn a_task_is_a_component_until_it_ends_or_is_halted() {
    let travel = r#"Fallback(children: [Action(leaf: "travel", into: "n"), Action(lua: "world:say(-1) return false")])"#;
    let alarm = r#"Guard(event: "alarm", abort: Lower, child: Wait(seconds: 100))"#;
    let (mut game, entity) =
        Game::with_tree(&tree(&format!("Fallback(children: [{alarm}, {travel}])")));
    assert!(game.is_travelling(entity));
    game.tell(entity, |agent| _ = agent.complete::<Travel>(42));
    assert!(!game.is_travelling(entity));
    assert_eq!(game.key(entity), 42.into());

    game.app.update();
    game.tell(entity, |agent| _ = agent.fail::<Travel>("lost"));
    assert_eq!(game.app.world().resource::<Said>().0, ["-1"]);

    game.app.update();
    assert!(game.is_travelling(entity));
    game.tell(entity, |agent| _ = agent.emit("alarm", Value::Nil).set_key("n", 5));
    assert!(!game.is_travelling(entity));
    assert_eq!(game.key(entity), 5.into());
}

#[test]
fn despawning_or_taking_the_component_away_halts_the_tree() {
    let script = "action('journey', function(ctx)
        ctx:on_halt(function() ctx.world:say(0) end)
        ctx.world:travel()
    end)";
    let files =
        [("ai/trees/t.ron", &*tree(r#"Action(leaf: "journey")"#)), ("ai/scripts/s.lua", script)];
    let mut game = Game::new("ai/project.tickwright", &files);
    let first = game.spawn("t");
    let second = game.spawn("t");
    game.until(|world| world.entity(second).contains::<Travel>());
    game.tell(first, |agent| agent.despawn());
    assert_eq!(game.app.world().resource::<Said>().0, ["0"]);
    game.tell(second, |agent| _ = agent.remove::<Agent>());
    assert!(!game.is_travelling(second));
    assert_eq!(
        game.app.world_mut().resource_mut::<Tickwright>().runtime().unwrap().agents().count(),
        0
    );
}

#[test]
fn a_pack_is_a_project_too() {
    let mut sources = Sources::new();
    sources.insert("trees/t.ron", lua("world:say(6)"));
    let mut game = Game::new("ai.pack", &[("ai.pack", &sources.to_pack().unwrap())]);
    game.spawn("t");
    game.until_it_says("6");
}
