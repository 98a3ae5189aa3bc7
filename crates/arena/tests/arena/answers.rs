//! Scenarios that answer for a game which is not here, written by hand or kept from a match.

use tickwright_arena::replay::Recorder;
use tickwright_arena::scenario::{self, Expect};
use tickwright_runtime::{Api, Param, Signature, Status};

use super::*;

const PATH: &str = "data/scenarios/it.ron";
const SHEEP: &str = r#"Tree(format: 1, blackboard: {"scared": Bool(default: false), "pick": Any()}, root: ReactiveFallback(children: [
    Guard(event: "bark", child: Set(key: "scared", value: true)),
    Sequence(children: [Condition(lua: "world:dog() < 0"), Action(lua: "world:step(1)")]),
    Sequence(children: [Condition(leaf: "is_near", args: {"within": 2}), Action(leaf: "walk")]),
    Action(leaf: "sleep"),
]))"#;

/// A project whose one world is known by its manifest. The tree does not name it.
fn project(files: &[(&str, &str)]) -> Arena {
    let within = Signature::new("is_near", "").param(Param::number("within"));
    let api = Api::<()>::new("field")
        .query("dog", |(), _| 0)
        .query(Signature::new("grass", "").param(Param::number("tile")), |(), _| 0)
        .intent(Signature::new("step", "").param(Param::number("metres")), |(), _| {})
        .task("walk", |(), _, _| (), |(), _| {})
        .event("bark")
        .condition(within, |_| true)
        .action("sleep", |_| Status::Running)
        .list("tufts", |_| Vec::new())
        .score("taste", |_, _| None);
    let mut sources = Sources::new();
    sources.insert("data/worlds/field.ron", api.manifest().to_ron());
    for (path, text) in [("trees/sheep.ron", SHEEP)].iter().chain(files) {
        sources.insert(path, text);
    }
    Arena::new(&sources, &Sources::new(), &Options::default())
}

fn failures_of(tree: &str, fields: &str) -> String {
    let scenario = format!(r#"Scenario(format: 1, tree: "sheep", {fields})"#);
    scenario::run(&project(&[(PATH, &scenario), ("trees/sheep.ron", tree)]), PATH)
        .0
        .failures
        .join("\n")
}

#[test]
fn answers_go_by_name_by_argument_and_by_tick() {
    for fields in [
        r#"answers: {"dog": -3}, events: [(tick: 2, name: "bark")], must_call: ["step 1"], must_not_call: ["sleep"], must_set: {"scared": true}"#,
        r#"answers: {"dog": 1, "is_near": true, "is_near 2": false}, must_call: ["sleep"], must_not_call: ["walk"]"#,
        r#"answers: {"dog": 1, "dog @ 3": -1, "is_near": true}, must_call: ["walk", "step"]"#,
        r#"answers: {"dog": 1, "is_near": true, "is_near @ 2..": false, "walk @ 2": "failure"}, must_call: ["walk", "sleep"]"#,
    ] {
        assert_eq!(failures_of(SHEEP, fields), "", "{fields}");
    }
}

#[test]
fn lists_and_scores_can_be_answered() {
    let tree = r#"Tree(format: 1, blackboard: {"pick": Any()}, root:
        PickBest(list: Leaf("tufts"), score: Leaf("taste"), into: "pick", child: Succeed()))"#;
    let answers = r#"answers: {"tufts": [4, 5, 6], "taste": 1, "taste 5": 9}"#;
    assert_eq!(failures_of(tree, &format!(r#"{answers}, must_set: {{"pick": 5}}"#)), "");
    assert_ne!(failures_of(tree, &format!(r#"{answers}, must_set: {{"pick": 4}}"#)), "");
}

#[test]
fn each_expectation_can_fail_and_each_slip_is_named() {
    for (fields, part) in [
        (r#"answers: {"dog": -3}, must_call: ["step 2"]"#, "step 2"),
        (r#"answers: {"dog": -3}, must_not_call: ["step"]"#, "must not"),
        (r#"answers: {"dog": -3}, must_not_call: ["*"]"#, "must not"),
        (r#"answers: {"dog": -3}, must_set: {"scared": true}"#, "scared"),
        (
            r#"answers: {"dog": 3}, must_not_call: ["step"]"#,
            "it asked `is_near 2`, and `answers` does not say",
        ),
        (r#"answers: {"dgo": 3}, must_not_fault: true"#, "did you mean `dog`"),
        (r#"answers: {"dog": -3}, must_not_call: ["slep"]"#, "did you mean `sleep`"),
        (r#"answers: {"dog": -3}, must_not_call: ["step left"]"#, "must be a number"),
        (r#"answers: {"dog": -3}, must_set: {"scard": false}"#, "no key `scard`"),
        (r#"answers: {"is_near": 4}, must_not_fault: true"#, "true or false"),
        (r#"answers: {"dog @ 0": 4}, must_not_fault: true"#, "counted from 1"),
        (r#"answers: {"step": 4}, must_not_fault: true"#, "is a command"),
    ] {
        let failures = failures_of(SHEEP, fields);
        assert!(failures.contains(part), "{fields}\n{failures}");
    }
}

#[test]
fn scripts_are_held_against_the_projects_own_manifest() {
    let findings = |body: &str| {
        let script = format!("condition('it', function(ctx)\n{body}\nend)");
        let tree = r#"Tree(format: 1, root: Condition(leaf: "it"))"#;
        let found =
            check(&project(&[("scripts/it.lua", &script), ("trees/other.ron", tree)])).diagnostics;
        let in_script = found.iter().filter(|found| found.file() == "scripts/it.lua");
        in_script.map(|found| found.message().to_owned()).collect::<Vec<_>>().join("\n")
    };
    assert_eq!(findings("return ctx.world:dog() < ctx.world:grass(1)"), "");
    for (body, part) in [
        ("return ctx.world:dgo() < 0", "dgo"),
        ("return #ctx.world:playable() > 0", "playable"),
        ("return ctx.world:grass() > 0", "grass"),
        ("return ctx.world:dog(1, 2) > 0", "dog"),
        ("ctx.world:step(1) return true", "condition"),
    ] {
        assert!(findings(body).contains(part), "{body}: {}", findings(body));
    }
}

#[test]
fn a_tree_that_names_no_world_is_of_the_projects_only_one() {
    assert_eq!(check(&project(&[])).diagnostics.iter().filter(|found| found.is_error()).count(), 0);
    let for_cards = [("trees/sheep.ron", r#"Tree(format: 1, root: Condition(leaf: "is_nera"))"#)];
    let found = check(&project(&for_cards)).diagnostics;
    assert!(
        found.iter().any(|found| found.help().is_some_and(|help| help.contains("is_near"))),
        "{found:?}"
    );
}

/// Keeps each move of a tree, which must then pass, and must fail if it is forbidden.
fn keeps_every_move(world: &str, root: &str, script: &str) {
    let tree = format!(r#"Tree(format: 1, world: "{world}", root: {root})"#);
    let files = [("trees/it.ron", &*tree), ("scripts/it.lua", script)];
    let played = arena(&files);
    let players = vec![PlayerSpec::Tree("it".into()), PlayerSpec::Random];
    let mut recorder = Recorder::new(&played, &MatchSetup::of(world, players, 3)).unwrap();
    while matches!(recorder.step(), Step::Moved(_) | Step::Thinking) {}
    assert_eq!(recorder.game().fault(), None);
    let own: Vec<_> =
        recorder.replay().moves().filter(|(_, played)| played.seat == 0).take(8).collect();
    assert!(own.len() > 2);
    for (at, _) in own {
        for (expect, failures) in [(Expect::SameMove, 0), (Expect::OtherMove, 1)] {
            let kept = scenario::capture(&played, recorder.replay(), at, &expect).unwrap();
            let verdict = scenario::run(&arena(&[files[0], files[1], (PATH, &kept.text)]), PATH).0;
            assert!(
                kept.is_faithful && verdict.failures.len() == failures,
                "{}\n{verdict:?}",
                kept.text
            );
        }
    }
}

#[test]
fn a_kept_move_holds_the_luck_the_memory_and_the_cooldowns_that_it_turned_on() {
    let script = r#"
      action("any", function(ctx) local moves = ctx.world:moves() ctx.world:make(moves[math.random(#moves)]) end)
      action("next", function(ctx)
        ctx.memory.count = (ctx.memory.count or 0) + 1
        local moves = ctx.world:moves()
        ctx.world:make(moves[ctx.memory.count % #moves + 1])
      end)"#;
    keeps_every_move("oware", r#"Action(leaf: "any")"#, script);
    keeps_every_move("oware", r#"Action(leaf: "next")"#, script);
    let sometimes = r#"Fallback(children: [Limit(times: 2, child: Action(leaf: "next")), Cooldown(seconds: 0.25, child: Action(leaf: "any")), Action(leaf: "next")])"#;
    keeps_every_move("oware", sometimes, script);
}

#[test]
fn check_finds_a_slip_in_an_answer() {
    let mistakes = |answers: &str| {
        let scenario = format!(
            r#"Scenario(format: 1, tree: "sheep", answers: {answers}, must_call: ["step"])"#
        );
        let found = check(&project(&[(PATH, &scenario)])).diagnostics;
        found.iter().filter(|it| it.file() == PATH).map(ToString::to_string).collect::<String>()
    };
    assert_eq!(mistakes(r#"{"dog": -3}"#), "");
    assert!(mistakes(r#"{"dgo": -3}"#).contains("the game has no query, command or leaf `dgo`"));
}
