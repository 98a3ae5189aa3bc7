//! The command line on games in programs of their own: the example, and a mock that crashes, hangs or does not repeat.

use std::time::Duration;

use tickwright_runtime::attach::{GameError, LabCopy, Outcome, Repeatable, Start};
use tickwright_runtime::{Api, Runtime, Spawn};

use crate::attach::{EXAMPLE, SHEEP, pasture};
use crate::cli::Folder;

fn in_pasture(command: &str) -> String {
    format!("{command} --program {}", EXAMPLE.display())
}

#[test]
fn the_lab_plays_the_example_the_same_on_any_number_of_copies() {
    let folder = pasture();
    let run = |options: &str| {
        folder.json(&in_pasture(&format!("simulate sheep --games 12 {options}")), 0).remove(0)
    };
    let report = run("--jobs 1");
    assert_eq!((&report["games"], &report["distinct_games"]), (&12.into(), &12.into()));
    assert_eq!(report, run("--jobs 3"));
    assert_ne!(report["hash"], run("--arg=--sheep=5")["hash"]);
    assert!(
        report["nodes"].as_array().unwrap().iter().all(|node| node["ticks"].as_u64() > Some(0))
    );
    assert!(folder.run("simulate sheep", 2).1.contains("--program"));
}

#[test]
fn a_tree_that_never_flees_is_shown_to_be_worse_and_tuning_mends_it() {
    let folder = pasture();
    folder.write("trees/bold.ron", &folder.read(SHEEP).replace("default: 5,", "default: 0,"));
    assert_eq!(folder.json(&in_pasture("compare bold sheep"), 0)[0]["verdict"], "worse");
    let tuned = folder
        .json(&in_pasture("tune bold --trials 12 --games 10 --check 40 --apply"), 0)
        .remove(0);
    assert!(tuned["numbers"][0]["new"].as_f64() > Some(1.0), "{tuned}");
}

#[test]
fn one_game_is_recorded_and_verified_and_a_cut_or_changed_recording_is_told_of() {
    let folder = pasture();
    assert!(
        folder
            .run(&in_pasture("play sheep --record day.recording"), 0)
            .0
            .contains("after 600 steps")
    );
    assert!(folder.run("replay day.recording", 0).0.contains("Maggie: 600 ticks verified"));

    let text = folder.read("day.recording");
    folder.write("cut.txt", &text[..text.len() / 4]);
    let (out, err) = folder.run("replay cut.txt", 0);
    assert!(
        out.contains("Dolly: ") && !out.contains("Maggie: 600") && err.contains("cut short"),
        "{out}{err}"
    );
    folder.write("changed.recording", &text.replace("default = 8", "default = 9"));
    assert!(folder.run("replay changed.recording", 1).0.contains("not verified"));
    assert!(
        folder
            .run(&in_pasture("play sheep --record trees/sheep.ron"), 1)
            .1
            .contains("is left as it is")
    );
}

#[test]
fn coverage_says_which_nodes_were_reached() {
    let folder = pasture();
    folder.write("trees/idle.ron", "Tree(format: 1, root: Succeed())");
    let (out, _) = folder.run("test --coverage", 0);
    for part in ["8 of 11 nodes reached", "Huddle (never ran)", "No scenario runs trees/idle.ron"] {
        assert!(out.contains(part), "{out}");
    }
    let lines = folder.json("run sheep --ticks 3 --coverage", 0);
    let ticks_of = |label: &str| {
        lines[3]["nodes"].as_array().unwrap().iter().find(|node| node["node"] == label).unwrap()["ticks"].clone()
    };
    assert_eq!([ticks_of("Eat"), ticks_of("Flee")], [3, 0]);
}

/// It lasts ten steps, and its tree says what goes wrong.
#[derive(Default)]
struct Fragile {
    steps: u64,
    seed: u64,
    games: u64,
    noise: u64,
}

impl Repeatable for Fragile {
    const ROLES: &[&str] = &["it"];
    const STEP: Duration = Duration::from_secs(1);

    fn restart(&mut self, start: &Start, runtime: &mut Runtime<Self>) -> Result<(), GameError> {
        *self = Self { seed: start.seed(), games: self.games + 1, ..Self::default() };
        runtime.spawn(start.tree(0), Spawn::seed(0))?;
        Ok(())
    }

    fn step(&mut self, runtime: &mut Runtime<Self>) -> Result<(), GameError> {
        self.steps += 1;
        runtime.tick_all(self, Self::STEP);
        Ok(())
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.steps == 10).then(|| Outcome::WonBy(vec![0]))
    }

    fn hash(&self) -> u64 {
        self.seed ^ self.steps ^ self.noise
    }
}

#[test]
fn a_copy_that_crashes_or_hangs_costs_one_game_and_one_that_does_not_repeat_names_the_tick() {
    if let Some(copy) = LabCopy::asked_for() {
        let api = Api::<Fragile>::new("fragile")
            .query("seed", |game, _| game.seed as f64)
            .query("steps", |game, _| game.steps as f64)
            .intent("crash", |_, _| std::process::exit(7))
            .intent("hang", |_, _| std::thread::sleep(Duration::from_secs(600)))
            .intent("drift", |game, _| game.noise = game.games);
        return copy.serve(&api, Fragile::default()).unwrap();
    }
    let program = format!(
        "--program {} --arg a_copy_that_crashes --patience 2",
        std::env::current_exe().unwrap().display()
    );
    let project = |lua: &str| {
        Folder::with(&[("trees/it.ron", &format!("Tree(format: 1, root: Action(lua: {lua:?}))"))])
    };
    let simulate = format!("simulate it --games 6 --jobs 2 {program}");
    let (told, _) = project("return true").run(&simulate, 0);
    let seed = told.split("--seed=").nth(1).unwrap().split(' ').next().unwrap();

    for (command, why) in [("crash", "the game crashed: exit"), ("hang", "the game hung")] {
        let folder = project(&format!("if world:seed() == {seed} then world:{command}() end"));
        let (out, err) = folder.run(&format!("{simulate} --json"), 1);
        let report: serde_json::Value = serde_json::from_str(&out).unwrap();
        assert_eq!([&report["games"], &report["lost"]], [5, 1]);
        assert!(err.contains(&format!("seed {seed}, with ")) && err.contains(why), "{err}");
    }
    let (_, err) = project("if world:steps() == 4 then world:drift() end").run(&simulate, 1);
    assert!(err.contains("first differs after tick 4"), "{err}");
    assert!(
        project("return true")
            .run("simulate it --program ./absent", 2)
            .1
            .contains("cannot start the game")
    );
}
