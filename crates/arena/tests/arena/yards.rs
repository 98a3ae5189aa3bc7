//! The yard.

use tickwright_arena::replay::{Recorder, Replay};
use tickwright_arena::scenario::{self, Expect};
use tickwright_arena::yard::Scene;

use super::*;

fn in_yard(watched: &str, intruder: &str) -> MatchSetup {
    let mut setup = setup(watched, intruder);
    setup.world = yard::NAME.to_owned();
    setup
}

/// The starter, with other rows in its map.
fn with_rows(rows: &[&str]) -> Arena {
    let starter = arena(&[]);
    let (head, _) = starter
        .sources()
        .get("data/maps/village.ron")
        .unwrap()
        .unwrap()
        .split_once("rows:")
        .unwrap();
    arena(&[("data/maps/village.ron", &format!("{head} rows: {rows:?})"))])
}

fn scene(view: View) -> Scene {
    if let View::Yard(scene) = view { *scene } else { panic!() }
}

/// Gives the watched agent's orders.
fn run(recorder: &mut Recorder, ticks: usize) -> Vec<String> {
    let steps = (0..ticks)
        .filter_map(|_| {
            if let Step::Moved(played) = recorder.step() { Some(played.pattern) } else { None }
        })
        .collect();
    assert_eq!(recorder.game().fault(), None);
    steps
}

#[test]
fn a_whole_game_has_chases_and_deaths_and_its_replay_verifies_from_any_agents_side() {
    let mut recorder =
        Recorder::new(&arena(&[]), &in_yard("yard/director", "yard/intruder")).unwrap();
    let shots = run(&mut recorder, 3000);
    assert!(
        ["frame close", "frame medium", "frame wide"]
            .iter()
            .all(|shot| shots.contains(&(*shot).to_owned())),
        "{shots:?}"
    );
    assert!(
        recorder.game().outcome().is_some()
            && scene(recorder.game().view()).actors.iter().any(|actor| actor.doing == "dead")
    );
    let replay = Replay::parse(recorder.replay().to_text().unwrap().as_bytes()).unwrap();
    Recorder::verify(&replay).unwrap();
    let other = Recorder::watching(&replay, 0).unwrap();
    assert_eq!(
        (
            other.game().hash(),
            other.replay().end(),
            other.game().agent(0).unwrap().program().tree()
        ),
        (recorder.game().hash(), replay.end(), "yard/guard")
    );
}

#[test]
fn running_is_heard_through_a_wall_and_a_guard_can_be_killed() {
    let arena = with_rows(&["G#....", ".#....", ".#I...", "......"]);
    let orders = |order: &str| {
        let mut recorder = Recorder::new(&arena, &in_yard("yard/guard", "human")).unwrap();
        recorder.submit(1, order).unwrap();
        (run(&mut recorder, 60), recorder)
    };
    assert_eq!(orders("walk 5 0").0, [""; 0]);
    assert!(orders("run 5 0").0[0].starts_with("go_to"));
    let (_, mut fought) = orders("attack 0");
    let state = fought.game().agent(0).unwrap();
    assert_eq!(
        state.running().map(|node| state.program().node(node).label).collect::<Vec<_>>(),
        ["Guard", "dead"]
    );
    assert!(
        fought.submit(1, "walk 1 1").unwrap_err().contains("in a wall")
            && fought.submit(0, "stop").is_err()
    );
}

#[test]
fn villagers_keep_every_need_in_hand() {
    let mut recorder =
        Recorder::new(&with_rows(&["f...V...b", "....w...."]), &in_yard("yard/villager", "human"))
            .unwrap();
    let orders = run(&mut recorder, 1500);
    assert!(
        ["use bed", "use food stall", "use well"]
            .iter()
            .all(|order| orders.contains(&(*order).to_owned())),
        "{orders:?}"
    );
    assert!(scene(recorder.game().view()).actors[0].needs.iter().all(|&need| need < 50));
}

#[test]
fn painting_reaches_a_live_match_and_a_broken_map_does_not() {
    let mut recorder =
        Recorder::new(&with_rows(&["I....", ".....", "V...."]), &in_yard("yard/villager", "human"))
            .unwrap();
    recorder.reload(&with_rows(&["I....", ".....", "V...V"])).unwrap();
    recorder.submit(1, "walk 4 0").unwrap();
    run(&mut recorder, 2);
    for (rows, why) in [
        (["I.", "?."], "neither a tile"),
        (["I.", "."], "row 1 has 1 tiles"),
        (["I.", "I."], "at most one intruder"),
    ] {
        assert!(recorder.reload(&with_rows(&rows)).unwrap_err().to_string().contains(why));
    }
    recorder.reload(&with_rows(&["I.#..", ".....", "V...V"])).unwrap();
    let now = scene(recorder.replay().whole_view(recorder.replay().end()));
    assert!(now.actors.len() == 4 && now.actors[0].path.contains(&[2, 1]), "{now:?}");
    Recorder::verify(recorder.replay()).unwrap();
}

#[test]
fn a_key_set_on_one_agent_stays_its_own_when_another_is_watched_and_any_agents_fault_stops_the_match()
 {
    let mut recorder = Recorder::new(&arena(&[]), &in_yard("yard/guard", "human")).unwrap();
    recorder.set(0, "yard/guard", "pause", 99.into()).unwrap();
    run(&mut recorder, 100);
    let other = Recorder::watching(recorder.replay(), 2).unwrap();
    assert_eq!(
        (other.game().hash(), other.game().agent(0).unwrap().get("pause")),
        (recorder.game().hash(), Some(&1.5.into()))
    );
    recorder
        .reload(&arena(&[(
            "trees/yard/villager.ron",
            r#"Tree(format: 1, root: Action(lua: "error('oops')"))"#,
        )]))
        .unwrap();
    assert!(matches!([recorder.step(), recorder.step()][1], Step::Faulted(..)));
}

#[test]
fn an_order_is_kept_as_a_test_that_passes_and_its_opposite_fails() {
    let starter = arena(&[]);
    let mut recorder = Recorder::new(&starter, &in_yard("yard/guard", "human")).unwrap();
    run(&mut recorder, 7);
    recorder.submit(1, "run 6 10").unwrap();
    run(&mut recorder, 80);
    let (at, _) = recorder.replay().moves().rfind(|(_, played)| played.seat == 0).unwrap();
    for (expect, passes) in [(Expect::SameMove, true), (Expect::OtherMove, false)] {
        let kept = scenario::capture(&starter, recorder.replay(), at, &expect).unwrap();
        let (verdict, _) = scenario::run(
            &arena(&[("data/scenarios/it.ron", &kept.text)]),
            "data/scenarios/it.ron",
        );
        assert_eq!(
            (kept.is_faithful, verdict.failures.is_empty()),
            (true, passes),
            "{}",
            kept.text
        );
    }
}

#[test]
fn a_yard_that_spreads_its_work_is_played_to_its_end_and_its_replay_verifies() {
    let mut setup = in_yard("yard/guard", "yard/intruder");
    setup.set_option("pace", "spread");
    let mut recorder = Recorder::new(&arena(&[]), &setup).unwrap();
    let orders = run(&mut recorder, 6000);
    assert!(orders.len() > 3 && matches!(recorder.step(), Step::Over(_)), "{orders:?}");
    Recorder::verify(recorder.replay()).unwrap();
}
