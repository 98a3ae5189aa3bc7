//! Scenarios: the starter's, ones with mistakes, and ones captured from matches.

use tickwright_arena::replay::Recorder;
use tickwright_arena::scenario::{self, Expect, Verdict};

use super::*;

const PATH: &str = "data/scenarios/it.ron";

fn verdict(fields: &str) -> Verdict {
    let guard = r#"Tree(format: 1, world: "mine", root: Sequence(children: [Condition(leaf: "sees"), Action(name: "Chase", leaf: "go")]))"#;
    scenario::run(
        &arena(&[(PATH, &format!("Scenario(format: 1,\n{fields})")), ("trees/guard.ron", guard)]),
        PATH,
    )
    .0
}

#[test]
fn the_starters_scenarios_pass() {
    let arena = arena(&[]);
    let paths: Vec<_> = scenario::paths(arena.sources()).collect();
    assert!(paths.len() >= 15);
    let failed: Vec<_> = paths
        .into_iter()
        .map(|path| (path, scenario::run(&arena, path).0.failures))
        .filter(|(_, failures)| !failures.is_empty())
        .collect();
    assert_eq!(failed, []);
}

#[test]
fn each_expectation_can_fail() {
    for (expectation, failure) in [
        (
            r#"must_play: ["end", "attack"]"#,
            "it did not play `attack` at that point, but `attack dam#1 -> rival`, `attack dam#2 -> rival`, `end`",
        ),
        (
            r#"within: Move, must_play: ["end"]"#,
            "it did not play `end`, but `attack dam#1 -> rival`",
        ),
        (
            r#"must_not_play: ["attack dam#2"]"#,
            "it played `attack dam#2 -> rival`, which it must not",
        ),
        (r#"must_run: ["w1pz"]"#, "`w1pz` did not run"),
        (r#"must_not_run: ["Pick a fight"]"#, "`Pick a fight` ran, which it must not"),
        ("must_win: true", "it did not win"),
        (r#"mocks: {"end_turn": ["success"]}, must_run: ["end_turn"]"#, "the tree stalled"),
        (r#"mocks: {"has_lethal": ["fault"]}, must_run: ["has_lethal"]"#, "its mock says to fault"),
    ] {
        let failures = verdict(&format!(
            r#"tree: "starter", position: Markets(me: (board: ["dam", "dam"])), {expectation}"#
        ))
        .failures;
        assert!(matches!(&failures[..], [only] if only.contains(failure)), "{failures:?}");
    }
}

#[test]
fn a_mistake_in_a_scenario_is_an_error_at_its_line_and_never_a_pass() {
    for (fields, part) in [
        (r#"tree: "starter""#, "expects nothing"),
        (
            r#"tree: "starter", mocks: {"h5ta": ["failure"]}, must_win: true"#,
            "no condition or action",
        ),
        (r#"tree: "starter", must_not_play: ["attack audit"]"#, "is an event"),
        (r#"tree: "starter", must_not_play: ["buy dam -> dam"]"#, "takes no target"),
        (
            r#"tree: "starter", blackboard: {"greed": 1, "greed": 2}, must_win: true"#,
            "listed twice",
        ),
        (r#"tree: "starter", blackboard: {"greed": inf}, must_win: true"#, "finite"),
        (r#"tree: "startr", must_win: true"#, "did you mean `starter`?"),
        (r#"tree: "starter", must_not_play: ["buy damm"]"#, "did you mean `dam`?"),
        (r#"tree: "starter", must_not_play: ["sell dam"]"#, "is not a move"),
        (r#"tree: "starter", must_not_run: ["Invst"]"#, "did you mean `Invest`?"),
        (
            r#"tree: "starter", mocks: {"has_lethl": ["success"]}, must_win: true"#,
            "did you mean `has_lethal`?",
        ),
        (r#"tree: "starter", blackboard: {"greed": "much"}, must_win: true"#, "greed"),
        (
            r#"tree: "starter", position: Markets(me: (board: ["dam sleepy"])), must_win: true"#,
            "`sleepy`",
        ),
        (
            r#"tree: "starter", position: Markets(me: (deck: 50, hand: ["dam"])), must_win: true"#,
            "over 50 cards",
        ),
    ] {
        let found = verdict(fields).diagnostics.pop().unwrap();
        assert!(
            found.to_string().contains(part) && (found.file(), found.line()) == (PATH, Some(2)),
            "{found}"
        );
    }
}

#[test]
fn a_tree_of_another_game_is_tested_with_mocks_alone() {
    let fields = |ticks| {
        format!(
            r#"tree: "guard", mocks: {{"sees": ["failure", "success"], "go": ["running"]}}, ticks: {ticks}, must_run: ["Chase"]"#
        )
    };
    assert_eq!([1, 2, 50].map(|ticks| verdict(&fields(ticks)).failures.len()), [1, 0, 0]);
}

#[test]
fn any_decision_of_a_match_can_be_kept_as_a_test_that_passes_and_its_opposite_fails() {
    let starter = arena(&[]);
    let mut setup = setup("starter", "rusher");
    setup.decks = ["leverage", "blue_chip"].map(|deck| Some(deck.to_owned()));
    let mut recorder = Recorder::new(&starter, &setup).unwrap();
    recorder.set(0, "trees/starter.ron", "greed", 2.into()).unwrap();
    while !matches!(recorder.step(), Step::Over(_)) {}
    let mut by_answers = 0;
    for (at, played) in recorder.replay().moves().step_by(5) {
        for (expect, failures) in [(Expect::SameMove, 0), (Expect::OtherMove, 1)] {
            let captured = scenario::capture(&starter, recorder.replay(), at, &expect).unwrap();
            // A move that turned on a guess at the next card drawn is kept with the world's answers.
            let is_by_answers = captured.text.contains("alone: true");
            by_answers += usize::from(is_by_answers);
            assert!(by_answers <= 2, "{}", captured.text);
            assert!(
                captured.is_faithful && (is_by_answers || captured.text.lines().count() < 36),
                "{}",
                captured.text
            );
            assert_eq!(
                captured.text.contains(r#"blackboard: {"greed": 2}"#),
                played.seat == 0,
                "{}",
                captured.text
            );
            assert_eq!(
                scenario::run(&arena(&[(PATH, &captured.text)]), PATH).0.failures.len(),
                failures,
                "{}",
                captured.text
            );
        }
    }
}

#[test]
fn a_mulligan_is_matched_card_for_card_and_a_key_gets_its_exact_number() {
    let failures = |wanted| {
        verdict(&format!(r#"tree: "starter", position: Markets(turn: 0, me: (hand: ["dam", "oil_major", "audit"])), must_play: ["{wanted}"]"#)).failures.len()
    };
    assert_eq!(
        [
            "mulligan",
            "mulligan oil_major, dam",
            "mulligan *, dam",
            "mulligan dam",
            "mulligan dam, dam"
        ]
        .map(failures),
        [0, 0, 0, 1, 1]
    );
    let arena = arena(&[(
        PATH,
        r#"Scenario(format: 1, tree: "starter", blackboard: {"greed": 0.1}, must_run: ["Invest"])"#,
    )]);
    assert_eq!(
        scenario::run(&arena, PATH).1.unwrap().game().agent(0).unwrap().get("greed"),
        Some(&0.1.into())
    );
}

#[test]
fn a_missed_move_is_told_with_what_was_refused() {
    let tree = r#"Tree(format: 1, world: "pig", root: Fallback(children: [
        Action(lua: "return world:make('rlol')"), Action(lua: "return world:make('roll')")]))"#;
    let scenario = r#"Scenario(format: 1, tree: "typo", within: Move, must_play: ["hold"])"#;
    let path = "data/scenarios/typo.ron";
    let arena = arena(&[("trees/typo.ron", tree), (path, scenario)]);
    let failures = scenario::run(&arena, path).0.failures.join("\n");
    assert!(failures.contains("rlol") && failures.contains("was refused"), "{failures}");
}
