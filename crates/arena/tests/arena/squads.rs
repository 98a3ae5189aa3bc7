//! Tasks, groups, events and chosen subtrees, as a match, its replay, Why and scenarios have them.

use tickwright_arena::replay::{Note, Recorder, Replay, Why};
use tickwright_arena::scenario::{self, Expect};
use tickwright_world::{
    Actor, Deed, Events, Param, RealTime, RealTimeWorld, Seats, Signature, TaskId, Value, WorldSpec,
};

use super::*;

/// The second guard is far from the intruder, and behind a wall.
const BARRACKS: [&str; 5] = [
    "########################",
    "#G#...................G#",
    "#.#.####################",
    "#...I###################",
    "########################",
];

fn in_yard(rows: &[&str], files: &[(&str, &str)]) -> Arena {
    let map = format!(r#"Map(format: 1, trees: {{"guard": "yard/guard"}}, rows: {rows:?})"#);
    arena(&[&[("data/maps/village.ron", &*map)], files].concat())
}

fn recorder(arena: &Arena, tree: &str, watched: usize) -> Recorder {
    let mut setup = MatchSetup::of("yard", vec![tree.parse().unwrap(), PlayerSpec::Human], 1);
    setup.watched = Some(watched);
    Recorder::new(arena, &setup).unwrap()
}

fn play(recorder: &mut Recorder, ticks: usize) {
    for _ in 0..ticks {
        assert!(matches!(recorder.step(), Step::Moved(_) | Step::Thinking));
    }
}

/// All that Why says of the latest tick.
fn said(recorder: &Recorder) -> String {
    let why = Why::of(recorder.replay(), usize::MAX, 0).unwrap();
    let lines =
        why.path().into_iter().flat_map(|remark| [vec![remark.text], remark.evidence].concat());
    lines.collect::<Vec<_>>().join("\n")
}

fn verdict(files: &[(&str, &str)], scenario: &str) -> Vec<String> {
    let path = "data/scenarios/it.ron";
    scenario::run(&arena(&[files, &[(path, scenario)]].concat()), path).0.failures
}

#[test]
fn one_guards_alarm_brings_another_and_why_tells_who_wrote_the_place() {
    let mut far = recorder(&in_yard(&BARRACKS, &[]), "yard/guard", 1);
    far.submit(1, "walk 1 3").unwrap();
    while far.replay().moves().all(|(_, played)| played.seat == 1) {
        play(&mut far, 1);
    }
    let story = &far.replay().moves().last().unwrap().1.story;
    assert!(story.starts_with("runs to") && story.ends_with(", 3"), "{story}");
    let said = said(&far);
    assert!(said.contains("help") && said.contains("written by another of its group"), "{said}");

    let text = far.replay().to_text().unwrap();
    assert!(text.starts_with(r#"{"tickwright_replay":2"#));
    let near = Recorder::watching(&Replay::parse(text.as_bytes()).unwrap(), 0).unwrap();
    let notes = near.replay().ticks(usize::MAX, 0).flat_map(|(_, tick)| &tick.notes);
    let notes: Vec<_> = notes.map(|(_, note)| note).collect();
    assert!(notes.contains(&&Note::Sent("alarm()".to_owned(), true)));
    assert!(notes.iter().any(|note| matches!(note, Note::Drew(_))));
}

#[test]
fn why_gives_the_worlds_reason_for_failing_a_task() {
    let tree = r#"Tree(format: 1, world: "yard", root: Action(leaf: "move_to", args: {"place": vec(0, 0)}))"#;
    let mut game = recorder(&in_yard(&BARRACKS, &[("trees/it.ron", tree)]), "it", 0);
    play(&mut game, 2);
    let why = Why::of(game.replay(), usize::MAX, 0).unwrap().node("trees/it.ron", 0).unwrap();
    assert!(
        why.text.contains("the world failed `move_to`: that place is in a wall"),
        "{}",
        why.text
    );
}

#[test]
fn a_second_task_displaces_the_first() {
    let tree = r#"Tree(format: 1, world: "yard", root: Parallel(children: [
        Action(leaf: "move_to", args: {"place": vec(1, 3)}), Action(leaf: "move_to", args: {"place": vec(3, 1)})]))"#;
    let mut game = recorder(&in_yard(&BARRACKS, &[("trees/it.ron", tree)]), "it", 0);
    play(&mut game, 2);
    assert!(said(&game).contains("another order took its place"), "{}", said(&game));
}

#[test]
fn a_designers_event_is_recorded_verified_explained_and_kept_as_a_test() {
    let arena = in_yard(&BARRACKS, &[]);
    let mut game = recorder(&arena, "yard/guard", 1);
    play(&mut game, 3);
    assert!(game.emit(0, "haerd", Value::Nil).unwrap_err().contains("did you mean `heard`"));
    assert!(game.emit(0, "lost", "north".into()).unwrap_err().contains("`place` must be a vector"));
    game.emit(0, "heard", [10.0, 1.0].into()).unwrap();
    play(&mut game, 1);
    assert_eq!(game.replay().moves().last().unwrap().1.pattern, "go_to 10 1");
    assert!(said(&game).contains("the event heard came with vec(10, 1)"), "{}", said(&game));
    play(&mut game, 2);

    let replay = Replay::parse(game.replay().to_text().unwrap().as_bytes()).unwrap();
    Recorder::verify(&replay).unwrap();
    let kept = scenario::capture(&arena, &replay, replay.end(), &Expect::Runs("search".to_owned()))
        .unwrap();
    assert!(kept.is_faithful, "{}", kept.text);
    assert!(
        kept.text.contains(r#"events: [(tick: 1, name: "heard", payload: vec(10, 1))]"#),
        "{}",
        kept.text
    );
}

#[test]
fn a_scenario_sends_its_events_at_their_ticks_and_names_their_mistakes() {
    let tree = r#"Tree(format: 1, blackboard: {"where": Vector()}, root: Fallback(children: [
        Guard(event: "bark", into: "where", child: Succeed(name: "flee")), Succeed(name: "graze")]))"#;
    let failures = |fields: &str| {
        verdict(&[("trees/it.ron", tree)], &format!(r#"Scenario(format: 1, tree: "it", {fields})"#))
    };
    let bark = r#"events: [(tick: 2, name: "bark", payload: vec(1, 2))]"#;
    assert_eq!(failures(&format!(r#"{bark}, must_run: ["graze", "flee"]"#)), [""; 0]);
    assert_eq!(failures(r#"events: [(name: "bark")], must_not_run: ["graze"]"#), [""; 0]);
    assert!(
        failures(&format!(r#"{bark}, ticks: 1, must_run: ["graze"]"#))[0].contains("never sent")
    );
    assert!(
        failures(r#"events: [(name: "brak")], must_run: ["graze"]"#)[0]
            .contains("did you mean `bark`")
    );
}

#[test]
fn a_chosen_subtree_is_one_node_to_why_and_to_scenarios() {
    let files = [
        ("trees/smith.ron", r#"Tree(format: 1, root: Succeed(name: "hammer"))"#),
        ("trees/farmer.ron", r#"Tree(format: 1, root: Succeed(name: "plough"))"#),
        (
            "trees/it.ron",
            r#"Tree(format: 1, blackboard: {"job": Text(default: "smith")},
                root: Subtree(name: "Work", tree: Key("job"), among: ["smith", "farmer"]))"#,
        ),
    ];
    let scenario = r#"Scenario(format: 1, tree: "it", blackboard: {"job": "farmer"},
        must_run: ["farmer", "plough"], must_not_run: ["smith", "hammer"])"#;
    assert_eq!(verdict(&files, scenario), [""; 0]);

    let mut game = recorder(&in_yard(&BARRACKS, &files), "it", 0);
    play(&mut game, 1);
    let why = Why::of(game.replay(), usize::MAX, 0).unwrap();
    assert_eq!(why.tree().find("trees/it.ron", 0).count(), 1);
    let passed_over = why.node("trees/farmer.ron", 0).unwrap().text;
    assert!(passed_over.contains(r#"“Work” went to “smith” (job is "smith""#), "{passed_over}");
}

#[test]
fn check_knows_each_worlds_events() {
    let waits = |world: &str, event: &str| {
        let tree = format!(r#"Tree(format: 1, {world} root: WaitForEvent(event: "{event}"))"#);
        let found = check(&arena(&[("trees/it.ron", &tree)])).diagnostics;
        found.iter().map(|found| found.code().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(waits(r#"world: "yard","#, "alret"), ["unknown-event"]);
    assert_eq!(waits(r#"world: "nim","#, "saw"), ["unknown-event"]);
    for (world, event) in
        [(r#"world: "yard","#, "saw"), (r#"world: "yard","#, "alarm"), ("", "saw")]
    {
        assert_eq!(waits(world, event), [""; 0], "{world} {event}");
    }
}

/// It completes each task at every step, and sends a payload that is not as it has declared if it is asked to.
#[derive(Default, Hash)]
struct Careless {
    task: Option<TaskId>,
    shouts: bool,
}

impl RealTime for Careless {
    fn actors(&self) -> Vec<Actor> {
        vec![Actor::new(0, "It").seat(0)]
    }

    fn advance(&mut self, events: &mut Events) {
        if let Some(task) = self.task {
            events.complete(task, true);
        }
        if self.shouts {
            events.send(0, "noise", "loud");
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        None
    }
}

#[test]
fn a_world_that_ends_a_task_twice_or_sends_a_wrong_payload_holds_the_match_and_is_named() {
    let spec = WorldSpec::new("careless", "Careless").seats(Seats::roles(&["it"]));
    let world = RealTimeWorld::new(spec, TICK, |_| Careless::default())
        .task("work", |state, _, _, task| Ok(state.task.replace(task).and(None)), |_, _, _| {})
        .intent("shout", |state, _, _| {
            std::mem::replace(&mut state.shouts, true).then(Deed::default)
        })
        .event(Signature::new("noise", "").param(Param::number("volume")))
        .build();
    let worlds = Worlds::built_in().with(world);
    for (first, cause) in [
        (r#"Action(leaf: "work")"#, "already been completed"),
        (r#"Action(lua: "world:shout()")"#, "`volume` must be a number"),
    ] {
        let mut sources = Sources::new();
        let tree = format!(
            r#"Tree(format: 1, world: "careless", root: Sequence(children: [{first}, Wait(seconds: 9)]))"#
        );
        sources.insert("trees/it.ron", tree);
        let arena = Arena::for_worlds(&worlds, &sources, &sources, &Options::default());
        let mut game =
            Match::new(&arena, &MatchSetup::of("careless", vec!["it".parse().unwrap()], 1))
                .unwrap();
        let steps: Vec<_> = (0..4).map(|_| game.step()).collect();
        assert!(
            matches!(&steps[3], Step::Blocked(errors) if errors.to_string().contains(cause)),
            "{steps:?}"
        );
    }
}
