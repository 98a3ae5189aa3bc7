//! A crowd on several threads.

use std::collections::HashSet;
use std::sync::Mutex;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tickwright_runtime::*;

use crate::rig::*;
use crate::squads::{self, Game};

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_number_of_threads_plays_the_same_game(root in squads::root()) {
        let (api, project) = squads::compiled(&root);
        let [mut one, mut two, mut five] = [1, 2, 5].map(|threads| Game::new(Runtime::with_threads(&api, &project, threads).unwrap()));
        for frame in 0..25 {
            let expected = one.frame(frame);
            prop_assert_eq!(&two.frame(frame), &expected);
            prop_assert_eq!(&five.frame(frame), &expected);
        }
        prop_assert_eq!(one.runtime.save_all(), five.runtime.save_all());
    }
}

#[test]
fn the_work_is_shared_out_and_a_group_stays_on_one_thread() {
    type Seen = Mutex<HashSet<(u64, std::thread::ThreadId)>>;
    let api = Api::<Seen>::new("test").condition("note", |leaf| {
        leaf.host().lock().unwrap().insert((leaf.entity(), std::thread::current().id()))
    });
    let project = Project::compile(&sources(r#"Condition(leaf: "note")"#, ""), api.manifest());
    let mut runtime = Runtime::with_threads(&api, &project, 3).unwrap();
    for number in 0..60 {
        runtime.spawn("main", Spawn::seed(0).entity(number % 6).group(number % 6)).unwrap();
    }
    let mut seen = Seen::default();
    runtime.tick_all(&mut seen, TICK);
    let seen = seen.into_inner().unwrap();
    assert_eq!(seen.len(), 6);
    assert_eq!(seen.iter().map(|(_, thread)| thread).collect::<HashSet<_>>().len(), 3);
}

#[test]
fn lua_actions_run_on_across_threads_reloads_and_a_move_of_the_runtime() {
    let api = api();
    let mut files = sources("@work:2", "");
    let mut runtime =
        Runtime::with_threads(&api, &Project::compile(&files, api.manifest()), 2).unwrap();
    for seed in 0..2 {
        runtime.spawn("main", Spawn::seed(seed)).unwrap();
    }
    let mut world = World::default();
    runtime.tick_all(&mut world, TICK);
    let moved = std::thread::spawn(move || {
        runtime.tick_all(&mut world, TICK);
        files.insert("scripts/step.lua", format!("{STEP} -- edited"));
        runtime.reload(&Project::compile(&files, api.manifest()), &mut world).unwrap();
        runtime.tick_all(&mut world, TICK);
        world.journal.join(", ")
    });
    assert_eq!(moved.join().unwrap(), "work, work, halt work, halt work, work, work");
}

#[test]
fn nothing_changes_the_game_while_a_crowd_ticks() {
    let mut rig = Rig::new(r#"Action(lua: "world:buy(1)")"#);
    assert_eq!(rig.runtime.tick_all(&mut rig.world, TICK), [(rig.agent, Status::Fault)]);
    assert_has(&rig.fault().to_string(), "the game should make it an intent or a task");

    let api = api().action("reach", |action| action.try_host_mut().is_some().into());
    let mut rig = Rig::from(api, sources(r#"Action(leaf: "reach")"#, ""), &Options::default());
    assert_eq!(
        (rig.runtime.tick_all(&mut rig.world, TICK)[0].1, rig.tick()),
        (Status::Failure, Status::Success)
    );
    assert!(Runtime::with_threads(&rig.api, rig.runtime.project(), 0).is_err());
}
