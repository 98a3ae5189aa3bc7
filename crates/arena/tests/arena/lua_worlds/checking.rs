//! What `check` finds by playing a few quick games.

use super::*;

const TAKE: &str = "state.heap, state.turn = state.heap - matches, 3 - state.turn";

#[track_caller]
fn assert_finds(rules: &str, line_with: &str, part: &str) {
    let found = check(&project(rules, &[])).diagnostics;
    let it = found.iter().find(|found| found.to_string().contains(part));
    assert_at(it.unwrap_or_else(|| panic!("no {part:?} in {found:#?}")), rules, line_with, part);
}

#[test]
fn sound_worlds_are_clean() {
    for rules in [NIM, PIG, GUESS, CHASE] {
        assert_eq!(check(&project(rules, &[])).diagnostics, []);
    }
}

#[test]
fn rules_that_do_not_repeat_or_keep_state_outside_the_state() {
    let counting = format!(
        "local made = 0\n{}",
        edited(NIM, TAKE, &format!("{TAKE} made = made + 1 state.made = made"))
    );
    assert_finds(&counting, "apply =", "do not repeat");
    assert_finds(&counting, "local made", "playing changes `made`");

    let noting = format!(
        "local seen = {{}}\n{}",
        edited(NIM, TAKE, &format!("{TAKE} seen[state.heap] = true"))
    );
    assert_finds(&noting, "local seen", "playing changes `seen`");

    let dealing = format!(
        "local games = 0\n{}",
        edited(CHASE, "start = function()", "start = function() games = games + 1")
    );
    assert_finds(
        &edited(&dealing, "seconds = 0", "seconds = games"),
        "start =",
        "for the same seed",
    );
}

#[test]
fn functions_that_should_only_read_and_do_not() {
    assert_finds(
        &edited(NIM, "local moves = {}", "local moves = {} state.asked = (state.asked or 0) + 1"),
        "moves = function",
        "changes `state.asked`",
    );
    assert_finds(
        &edited(CHASE, "gap = function(state, id)", "gap = function(state, id) state.seconds = -1"),
        "gap =",
        "changes `state.seconds`",
    );
}

#[test]
fn games_that_never_end() {
    assert_finds(
        &edited(NIM, "state.heap - matches", "state.heap + matches"),
        "outcome =",
        "never ends",
    );
    assert_finds(
        &edited(NIM, TAKE, "return { heap = state.heap - matches }"),
        "apply =",
        "not return another",
    );
    assert_finds(
        &edited(CHASE, "state.seconds >= 20", "false"),
        "outcome =",
        "never ends if nobody acts",
    );
}

#[test]
fn a_sample_that_contradicts_what_was_observed() {
    assert_finds(
        &edited(GUESS, "[seat] = view.own", "[seat] = math.random(9)"),
        "sample =",
        "`view.own`",
    );
    assert_finds(
        &edited(GUESS, "turn = view.turn", "turn = 1"),
        "sample =",
        "contradicts `observe`",
    );
}

#[test]
fn a_sample_that_leaves_a_secret_out() {
    let rules = edited(GUESS, ", [3 - seat] = math.random(9) }", " }");
    let rules = edited(
        &rules,
        "digit == state.secrets[3 - state.turn]",
        "digit == state.secrets[3 - state.turn] + 0",
    );
    assert_finds(&rules, "if digit ==", "a state from `sample`");
}

#[test]
fn slips_that_would_otherwise_pass_in_silence() {
    assert_finds(&with_fields(NIM, "feature = print"), "feature =", "did you mean `features`");
    assert_finds(
        &edited(NIM, "return moves", "moves[#moves + 1] = 1 return moves"),
        "moves = function",
        "lists `1` twice",
    );
    let found = check(&project(CHASE, &[r#"Condition(lua: "world:gapp() > 1")"#])).diagnostics;
    assert!(found[0].to_string().contains("did you mean `gap`"), "{found:?}");
}
