//! A mistake in the rules stops the match, names its line, forfeits nobody, and loses nothing.

use tickwright_arena::lab::{Batch, Lab};

use super::*;

const TAKE: &str = "state.heap, state.turn = state.heap - matches, 3 - state.turn";

fn mistake_in(recorder: &mut Recorder) -> Diagnostic {
    let Step::Blocked(errors) = play_out(recorder) else { panic!("it was not blocked") };
    assert_eq!((recorder.game().fault(), recorder.game().result()), (None, None));
    errors.diagnostics()[0].clone()
}

#[test]
fn every_player_stops_at_every_kind_of_mistake_and_goes_on_once_it_is_mended() {
    let late = |wrong: &str| format!("{TAKE} if state.heap < 6 then {wrong} end");
    let returning =
        |wrong: &str| format!("function(state) if state.heap < 6 then return {wrong} end");
    let cases = [
        (TAKE, late("while true do end"), TAKE, "used up its budget"),
        (
            TAKE,
            late("while true do pcall(function() while true do end end) end"),
            TAKE,
            "used up its budget",
        ),
        (TAKE, late("local function f() return 1 + f() end f()"), TAKE, "stack overflow"),
        (TAKE, late("state.big = ('x'):rep(1e9)"), TAKE, ""),
        (TAKE, late("state.heap = state.heep - 1"), TAKE, "field 'heep'"),
        (TAKE, late("total = 1"), TAKE, "`total`"),
        (TAKE, late("state.hand = { print }"), "apply =", "`state.hand[1]` is a function"),
        (TAKE, late("state.me = state"), "apply =", "`state.me` contains itself"),
        (TAKE, late("state.rate = 0 / 0"), "apply =", "`state.rate` is not a finite number"),
        (
            TAKE,
            late("state.unit = setmetatable({}, {})"),
            "apply =",
            "`state.unit` has a metatable",
        ),
        (TAKE, late("state.turn = 3"), "to_move =", "a seat from 1 to 2, but it returned 3"),
        ("moves = function(state)", format!("moves = {}", returning("{}")), "moves =", "no move"),
        (
            "moves = function(state)",
            format!("moves = {}", returning("{ {} }")),
            "moves =",
            "item 1 is a table",
        ),
        (
            "moves = function(state)",
            format!("moves = {}", returning("nil")),
            "moves =",
            "must return a table",
        ),
        (
            "moves = function(state)",
            format!("moves = {}", returning("{ math.random(3) }")),
            "moves =",
            "must be the same every time",
        ),
        (
            "outcome = function(state)",
            format!("outcome = {}", returning("{ winner = 0 }")),
            "outcome =",
            "seats go from 1 to 2",
        ),
        (
            "outcome = function(state)",
            format!("outcome = {}", returning("1")),
            "outcome =",
            "must return nil",
        ),
        (
            "outcome = function(state)",
            format!("outcome = {}", returning("{ scores = { 1 } }")),
            "outcome =",
            "each of the 2 seats",
        ),
    ];
    let tree = r#"Action(lua: "return world:make(world:what_if('1').heap > 99 and 2 or 1)")"#;
    for (place, (from, to, line, part)) in cases.iter().enumerate() {
        let rules = edited(NIM, from, to);
        let broken = project(&rules, &[tree]);
        let players = ["random random", "a a", "greedy mcts:20", "minimax:3 vegas:9"][place % 4];
        let mut recorder = Recorder::new(&broken, &seated(players)).unwrap();
        assert_at(&mistake_in(&mut recorder), &rules, line, part);
        let made = recorder.replay().moves().count();

        recorder.reload(&project(NIM, &[tree])).unwrap();
        assert!(
            matches!(play_out(&mut recorder), Step::Over(_))
                && recorder.replay().moves().count() > made
        );
        assert_verifies(&recorder);
        let Error::Files(errors) =
            Lab::new(&broken).tally(&Batch::new(seated(players), 4)).unwrap_err()
        else {
            panic!()
        };
        assert_at(&errors.diagnostics()[0], &rules, line, part);
    }
}

#[test]
fn a_mistake_in_any_optional_function_is_put_at_its_line() {
    for (fields, part) in [
        ("score = function() return 'high' end", "must return a number"),
        ("features = function() return { 1, 2 } end", "numbers by name"),
        ("describe = function() return {} end", "must return a text"),
        ("narrate = function() error('no words') end", "no words"),
        (
            "draw = function(_, picture) picture:circle({ at = { 1, 1 }, raduis = 1 }) end",
            "did you mean `radius`",
        ),
        (
            "draw = function(_, picture) picture:circle({ at = { 1, 1 }, radius = 1 }) end",
            "picture:size",
        ),
        (
            "draw = function(_, p) p:size(1, 1) p:circle({ at = { 1, 1 }, radius = 1, colour = 'red' }) end",
            "is no colour",
        ),
        (
            "observe = function() end, sample = function(view) return view end",
            "must return a table",
        ),
    ] {
        let rules = with_fields(NIM, fields);
        let mut recorder = Recorder::new(&project(&rules, &[]), &seated("greedy greedy")).unwrap();
        assert_at(&mistake_in(&mut recorder), &rules, fields, part);
    }
}

#[test]
fn a_persons_move_that_the_rules_fail_on_is_not_made() {
    let rules = edited(NIM, TAKE, &format!("{TAKE} assert(matches < 3, 'too many')"));
    let mut recorder = Recorder::new(&project(&rules, &[]), &seated("human human")).unwrap();
    recorder.submit(0, "1").unwrap();
    let hash = recorder.game().hash();
    assert!(recorder.submit(1, "3").unwrap_err().contains("too many"));
    assert_eq!(recorder.game().hash(), hash);
    recorder.reload(&project(NIM, &[])).unwrap();
    recorder.submit(1, "3").unwrap();
    assert_verifies(&recorder);
}

#[test]
fn mending_the_tree_that_led_the_rules_astray_is_enough() {
    let going = |way: &str| format!(r#"Action(lua: "world:go({way})")"#);
    let mut recorder = Recorder::new(&project(CHASE, &[&going("{}")]), &seated("a a")).unwrap();
    assert_at(&mistake_in(&mut recorder), CHASE, "state.way[id] * dt", "arithmetic");
    recorder.reload(&project(CHASE, &[&going("1")])).unwrap();
    assert_eq!(play_out(&mut recorder), Step::Over(Outcome::Win(1)));
    assert_verifies(&recorder);
}

#[test]
fn in_real_time_a_step_that_goes_wrong_is_taken_back() {
    let clock = "state.seconds = state.seconds + dt";
    let roots = [r#"Action(lua: "world:go(1)")"#];
    let mut sound = Recorder::new(&project(CHASE, &roots), &seated("a a")).unwrap();
    play_out(&mut sound);
    for (wrong, line, part) in [
        ("while true do end", clock, "used up its budget"),
        ("state.way = print", "advance =", "`state.way` is a function"),
        ("game:send('chaser', 'near')", clock, "needs an actor's id"),
    ] {
        let rules =
            edited(CHASE, clock, &format!("{clock} if state.seconds > 1 then {wrong} return end"));
        let mut recorder = Recorder::new(&project(&rules, &roots), &seated("a a")).unwrap();
        assert_at(&mistake_in(&mut recorder), &rules, line, part);
        recorder.reload(&project(CHASE, &roots)).unwrap();
        play_out(&mut recorder);
        assert_eq!(recorder.game().hash(), sound.game().hash());
        assert_verifies(&recorder);
    }
}

#[test]
fn a_world_that_does_not_load_says_why_and_its_trees_are_not_blamed() {
    for (from, to, line, part) in [
        ("format = 1", "format = 2", "format =", "newer release"),
        ("format = 1,", "", "return {", "`format = 1`"),
        ("seats = 2", "seats = 17", "seats =", "from 1 to 16"),
        ("apply =", "aply =", "aply =", "did you mean `apply`"),
        ("seats = 2", "seats = 2 x", "seats =", "expected"),
        ("seats = 2", "observe = print", "observe =", "needs `sample` too"),
        ("seats = 2", "queries = { gap = 3 }", "queries =", "there must be a function"),
        ("seats = 2", "options = { size = { type = 'whole' } }", "options =", "no type `whole`"),
    ] {
        let rules = edited(NIM, from, to);
        let arena = project(
            &rules,
            &[r#"Sequence(children: [Condition(lua: "world:gap()"), Action(leaf: "rest")])"#],
        );
        let [only] = &check(&arena).diagnostics[..] else {
            panic!("{:?}", check(&arena).diagnostics)
        };
        assert_at(only, &rules, line, part);
        assert!(
            Match::new(&arena, &seated("random random random"))
                .unwrap_err()
                .to_string()
                .contains(only.message())
        );
    }
}
