//! A sample of each stored format, as a release wrote it. Every later release must open them, so they are never
//! changed: a new version of a format gets a new sample beside the old.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tickwright_arena::replay::{Input, Replay};
use tickwright_runtime::{
    Api, Manifest, Param, Project, Runtime, Signature, Sources, Status, Value,
};

use crate::cli::Folder;
use crate::window::{Window, harness};

fn sample(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats").join(path)
}

/// A copy of them all.
fn samples() -> Folder {
    let folder = Folder::with(&[]);
    for entry in walkdir::WalkDir::new(sample(""))
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file())
    {
        let copy = folder.0.path().join(entry.path().strip_prefix(sample("")).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(entry.path(), copy).unwrap();
    }
    folder
}

#[test]
fn trees_and_every_kind_of_data() {
    let folder = samples();
    folder.run("check --project project --deny-warnings", 0);
    assert_eq!(folder.json("test --project project", 0)[0]["passed"], 1);
    folder.run("simulate npc:sample learned:sample --deck-b sample --games 2 --project project", 0);
    folder.run("play walker walker --map sample --project project", 0);
}

#[test]
fn a_replay() {
    let replay = Replay::parse(&fs::read(sample("game.replay")).unwrap()).unwrap();
    assert!(
        replay.moves().count() > 10
            && replay.moments()[replay.end()].winner.is_some()
            && replay.tree(0, 0).is_some()
    );
}

#[test]
fn results_a_study_and_a_tuning_run() {
    let folder = samples();
    assert_eq!(folder.json("merge shard.json", 0)[0]["games"], 2);
    assert_eq!(folder.json("study results study", 0)[0]["ratings"].as_array().unwrap().len(), 2);
    // Its games are those of one release, so a later one plays them again.
    folder.run(
        "tune sample --project project --state tuning.json --trials 2 --games 2 --check 20",
        0,
    );
}

#[test]
fn a_saved_agent() {
    let api = Api::<()>::new("");
    let mut runtime = Runtime::new(
        &api,
        &Project::compile(&Sources::read(sample("project")).unwrap(), api.manifest()),
    )
    .unwrap();
    let as_json = serde_json::from_slice(&fs::read(sample("agent.json")).unwrap()).unwrap();
    let as_bytes = postcard::from_bytes(&fs::read(sample("agent.postcard")).unwrap()).unwrap();
    for saved in [as_json, as_bytes] {
        let agent = runtime.restore(&saved).unwrap();
        (0..4).for_each(|_| _ = runtime.tick(agent, &mut (), Duration::from_secs(1)));
        assert_eq!(runtime.agent(agent).get("count"), Some(&Value::from(3)));
    }
}

/// Two guards of one group were saved 4 s into a wait of 5, each with a task and a Lua action running.
#[test]
fn a_pack_a_manifest_with_tasks_and_saves_of_a_squad() {
    let read = |name: &str| fs::read(sample("squad").join(name)).unwrap();
    let api = Api::<Vec<String>>::new("camp")
        .task(
            Signature::new("move_to", "").param(Param::vector("place", 2)),
            |_, _, _| (),
            |log, _| log.push("cancelled".to_owned()),
        )
        .intent("release", |log, request| log.push(format!("released {}", request.entity())))
        .event(Signature::new("saw", "").param(Param::entity("who")));
    let manifest = Manifest::from_ron("camp.ron", &String::from_utf8(read("camp.ron")).unwrap());
    assert_eq!(&manifest.unwrap(), api.manifest());
    let project =
        Project::compile(&Sources::from_pack("ai.pack", read("ai.pack")).unwrap(), api.manifest());

    let runtime = || Runtime::new(&api, &project).unwrap();
    let mut loaded = [runtime(), runtime(), runtime()];
    loaded[0].restore_all(&serde_json::from_slice(&read("runtime.json")).unwrap()).unwrap();
    loaded[1].restore_all(&postcard::from_bytes(&read("runtime.postcard")).unwrap()).unwrap();
    loaded[2].restore(&serde_json::from_slice(&read("agent.json")).unwrap()).unwrap();
    for mut runtime in loaded {
        let guard = runtime.agents().next().unwrap();
        assert_eq!(runtime.agent(guard).get("rally"), Some(&Value::from([3.0, 4.5])));
        assert_eq!(runtime.agent(guard).get("target"), Some(&Value::from(u64::MAX - 1)));
        let mut log = Vec::new();
        assert_eq!(runtime.tick(guard, &mut log, Duration::from_secs(1)), Status::Success);
        assert!(
            log.contains(&"released 7".to_owned()) && log.contains(&"cancelled".to_owned()),
            "{log:?}"
        );
    }
}

#[test]
fn the_editors_tabs_and_unsaved_work() {
    let Folder(folder, _) = samples();
    let project = folder.path().join("project");
    fs::rename(folder.path().join("editor"), project.join(".tickwright")).unwrap();
    let mut window = Window { harness: harness(Some(project), None), folder };
    assert!(
        window
            .wait_for("counter.ron")
            .saved("project/trees/counter.ron")
            .contains("disabled: true")
    );
}

/// Version 2 has any number of seats, options, and pictures. These samples are of a world that this program lacks.
#[test]
fn the_second_versions() {
    let replay = Replay::parse(&fs::read(sample("version_2/three_seats.replay")).unwrap()).unwrap();
    assert_eq!((replay.setup().seats(), replay.moves().count()), (3, 15));
    assert_eq!(replay.picture(0, None).unwrap().shapes().count(), 20);

    let replay = Replay::parse(&fs::read(sample("version_2/events.replay")).unwrap()).unwrap();
    assert!(replay.moments().iter().any(|moment| matches!(moment.input, Input::Emit { .. })));

    let folder = samples();
    assert_eq!(
        folder.json("merge version_2/shard.json", 0)[0]["wins"].as_array().unwrap().len(),
        3
    );
    assert_eq!(
        folder.json("study results version_2/study", 0)[0]["ratings"].as_array().unwrap().len(),
        3
    );

    let project = Folder::project();
    project.write("data/scenarios/second_version.ron", &folder.read("version_2/scenario.ron"));
    assert_eq!(project.json("test second_version", 0)[0]["passed"], 1);
}

#[test]
fn a_world_in_lua_and_its_replay() {
    let folder = samples();
    folder.run("check --project lua_world --deny-warnings", 0);
    assert!(folder.run("replay lua_world/game.replay", 0).1.contains("Verified"));
}

/// The sheep's tree faults after 2 s, and the scenario was kept from that tick.
#[test]
fn a_recording_and_a_scenario_that_was_kept_from_it() {
    let folder = samples();
    assert!(
        folder.run("replay recording/fault.recording", 0).0.contains("Shaun: 25 ticks verified")
    );
    assert!(folder.run("test --project recording", 1).0.contains("assertion failed"));
    let tree = folder.read("recording/trees/sheep.ron");
    folder.write(
        "recording/trees/sheep.ron",
        &tree.replace("assert(ctx.time < 2) and world:position()", "vec(1, 1)"),
    );
    folder.run("test --project recording", 0);
}

#[test]
fn an_adaptive_npc_a_network_a_conceded_game_and_verdicts() {
    let (folder, project) = (samples(), Folder::project());
    project.write("data/npcs/sample.ron", &folder.read("version_2/npc.ron"));
    project.write("data/models/sample.ron", &folder.read("version_2/model.ron"));
    project.run("play npc:sample random", 0);
    let taking = project.json("simulate learned:sample random --world oware --games 40", 0);
    assert!(taking[0]["score"].as_f64() > Some(0.7), "{taking:?}");

    let replay = Replay::parse(&fs::read(sample("version_2/conceded.replay")).unwrap()).unwrap();
    let (_, last) = replay.moves().last().unwrap();
    assert!(last.concedes() && last.mood.is_some() && last.emote.is_some());

    folder.write("study/judges/answers-synthetic.json", &folder.read("version_2/verdicts.json"));
    let results = folder.json("study results study", 0).remove(0);
    assert_eq!(results["judges"][0]["watched"], 0.5);
    assert_eq!(results["ratings"][0]["verdict"], "person");
}
