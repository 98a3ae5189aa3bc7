//! NPCs as data, their habits, and their tells.

use tickwright_arena::replay::{Recorder, Replay};
use tickwright_arena::tells::{Criterion, Subject, Tells};

use super::*;

fn starter_file(path: &str) -> String {
    arena(&[]).sources().get(path).unwrap().unwrap().to_owned()
}

fn recorded(arena: &Arena, setup: &MatchSetup) -> Recorder {
    let mut recorder = Recorder::new(arena, setup).unwrap();
    while matches!(recorder.step(), Step::Moved(_) | Step::Thinking) {}
    assert_eq!(recorder.game().fault(), None);
    recorder
}

fn tells(arena: &Arena, player: &str, games: usize) -> Tells {
    let subject = Subject::Batch(Box::new(Batch::new(setup(player, "starter"), games)));
    Lab::new(arena).tells(&subject, &"vegas:200".parse().unwrap(), |_| {}).unwrap()
}

#[test]
fn every_priority_at_every_difficulty_plays_with_no_fault_or_stall() {
    let each = npc::Priority::ALL.iter().zip(["Easy", "Normal", "Hard"].into_iter().cycle());
    for ((priority, _), level) in each {
        let text = format!(
            r#"Npc(format: 1, tree: "npc", decks: ["leverage", "blue_chip"], difficulty: {level}, priorities: [{priority:?}])"#
        );
        let tally = batch(&arena(&[("data/npcs/it.ron", &text)]), "npc:it", "npc:novice", 4);
        assert_eq!((tally.faults, tally.stalls), (0, 0), "{text} {:?}", tally.first_forfeit);
    }
}

#[test]
fn a_hard_npc_searches_at_most_a_thousand_steps_a_move_and_hesitates_over_cards_in_view() {
    let recorder = recorded(&arena(&[]), &setup("npc:aggressive", "npc:annoying"));
    let replay = recorder.replay();
    let mut kinds = Vec::new();
    for (at, played) in replay.moves() {
        let findings = &replay.moments()[at].detail.as_ref().unwrap().findings;
        assert!(findings.iter().map(|finding| finding.steps).sum::<u64>() <= 1000);
        assert!(
            played
                .gestures
                .iter()
                .all(|gesture| gesture.at + gesture.seconds <= played.think_seconds + 0.002)
        );
        kinds.extend(played.gestures.iter().map(|gesture| gesture.kind));
    }
    assert!(
        [GestureKind::Hover, GestureKind::Read, GestureKind::PickUp]
            .iter()
            .all(|kind| kinds.contains(kind))
    );
    assert!(
        replay
            .moments()
            .iter()
            .flat_map(|moment| &moment.detail)
            .all(|detail| detail.log.is_empty())
    );
    Recorder::verify(replay).unwrap();
}

#[test]
fn a_setting_reaches_the_live_match_and_so_does_another_tree() {
    let with = |settings: &str| {
        let tree = r#"Tree(format: 1, root: Action(lua: "world:think(ctx.profile.risk); world:make(world:moves()[#world:moves()])"))"#;
        arena(&[
            ("trees/echo.ron", tree),
            ("data/npcs/it.ron", &format!("Npc(format: 1, {settings})")),
        ])
    };
    let mut game =
        Match::new(&with(r#"tree: "echo", risk: 0.25"#), &setup("npc:it", "npc:IT")).unwrap();
    assert_eq!(next_move(&mut game).0.think_seconds, 0.35);
    assert!(
        game.reload(&with(r#"tree: "echo", risk: 7"#))
            .unwrap_err()
            .to_string()
            .contains("from 0 to 1")
    );
    assert!(game.reload(&with(r#"tree: "ecko""#)).is_err());
    game.reload(&with(r#"tree: "echo", risk: 1"#)).unwrap();
    assert_eq!(next_move(&mut game).0.think_seconds, 1.1);
    game.reload(&with(r#"tree: "starter""#)).unwrap();
    assert_eq!(game.agent(0).unwrap().program().tree(), "starter");
}

#[test]
fn mistakes_in_an_npc_are_named() {
    for (settings, expected) in [
        (r#"tree: "ncp""#, "there is no tree `ncp`"),
        (r#"tree: "npc", decks: ["clown"]"#, "did you mean `clone`"),
        (r#"tree: "npc", priorities: [Draw, Draw]"#, "`Draw` is listed twice"),
        (r#"tree: "npc", habits: {"take_letal": 1}"#, "did you mean `take_lethal`"),
        (r#"tree: "npc", think_time: 3"#, "from 0 to 2"),
    ] {
        let found = check(&arena(&[("data/npcs/it.ron", &format!("Npc(format: 1, {settings})"))]))
            .diagnostics;
        assert!(
            matches!(&found[..], [only] if only.message().contains(expected) && only.line() == Some(1)),
            "{found:?}"
        );
    }
    let found =
        check(&arena(&[("scripts/lib/habits.lua", "return { { name = 'x' } }")])).diagnostics;
    assert!(
        found[0].message().contains("needs a `name`, and a function")
            && found[0].file().ends_with("habits.lua"),
        "{found:?}"
    );
}

#[test]
fn the_starters_npcs_play_in_an_empty_project_and_the_replay_stands_alone() {
    let empty = arena(&[]).with_sources(&Sources::new());
    let text = recorded(&empty, &setup("npc:novice", "greedy")).replay().to_text().unwrap();
    Recorder::verify(&Replay::parse(text.as_bytes()).unwrap()).unwrap();
}

#[test]
fn tells_flags_a_fixed_delay_and_a_random_player_and_not_an_npc() {
    let fixed = starter_file("trees/starter.ron").replacen(
        "children: [",
        r#"children: [Action(lua: "world:think(2); return false"),"#,
        1,
    );
    let arena = arena(&[("trees/fixed.ron", &fixed)]);
    let criteria = |player, games| {
        tells(&arena, player, games).flags().iter().map(|flag| flag.criterion).collect::<Vec<_>>()
    };
    assert_eq!(criteria("fixed", 4)[0], Criterion::ThinkTime);
    assert!(criteria("random", 12).contains(&Criterion::Expertise));
    assert_eq!(criteria("npc:defensive", 24), []);
}

#[test]
fn an_npc_keeps_to_a_rewritten_habit_as_far_as_its_file_says() {
    let habits = r#"return { { name = "no_loans", weight = 99, broken = function(_, move) return move.kind == "borrow" and "it borrowed" end } }"#;
    let breaks = |adherence: f64| {
        let npc =
            format!(r#"Npc(format: 1, tree: "npc", risk: 1, habits: {{"no_loans": {adherence}}})"#);
        tells(
            &arena(&[("scripts/lib/habits.lua", habits), ("data/npcs/it.ron", &npc)]),
            "npc:it",
            6,
        )
        .breaks_a_game(0)
    };
    assert!(breaks(0.0) > 0.5 && breaks(1.0) == 0.0);
}

/// The person here is synthetic: always the last legal move, after made-up times.
#[test]
fn a_persons_timing_is_recorded_and_each_lapse_names_its_move() {
    let arena = arena(&[]);
    let mut recorder = Recorder::new(&arena, &setup("npc:novice", "human")).unwrap();
    while recorder.game().to_move().is_some() {
        if recorder.step() == Step::NeedsHuman {
            let mut manner = Manner::default();
            let last = recorder.game().legal_moves().pop().unwrap();
            manner.spend(2.5, Some((GestureKind::Hover, 4)));
            recorder.submit_after(manner, 1, &last).unwrap();
        }
    }
    let replay = Replay::parse(recorder.replay().to_text().unwrap().as_bytes()).unwrap();
    Recorder::verify(&replay).unwrap();
    let subject = Subject::Recorded(vec![(Transcript::of(&replay).unwrap(), 1)]);
    let tells = Lab::new(&arena).tells(&subject, &"vegas:50".parse().unwrap(), |_| {}).unwrap();
    let idle = tells
        .lapses
        .iter()
        .find(|lapse| lapse.habit.is_some_and(|habit| tells.habits[habit].name == "spend_capital"))
        .unwrap();
    let (_, played) = replay.moves().nth(idle.moves - 1).unwrap();
    assert_eq!(
        (tells.timing().median, played.seat, &*played.notation, played.gestures.len()),
        (2.5, 1, "end", 1)
    );
}
