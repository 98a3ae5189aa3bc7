//! Rules reload under a match, unless they could not have led to it.

use super::*;

const TAKE_ONE: &str = r#"Action(lua: "return world:make(1)")"#;

fn nim_after(moves: &[&str]) -> Recorder {
    let mut recorder = Recorder::new(&project(NIM, &[]), &seated("human human")).unwrap();
    for (seat, notation) in [0, 1].into_iter().cycle().zip(moves) {
        recorder.submit(seat, notation).unwrap();
    }
    recorder
}

#[test]
fn the_moves_so_far_are_played_again_under_the_new_rules() {
    let mut recorder = nim_after(&["3", "3"]);
    recorder.reload(&project(&edited(NIM, "heap = 10", "heap = 8"), &[])).unwrap();
    assert_eq!(recorder.game().legal_moves(), ["1", "2"]);
    recorder.submit(0, "2").unwrap();
    assert_eq!(recorder.game().outcome(), Some(Outcome::Win(1)));
    assert_verifies(&recorder);
    assert_eq!(
        Recorder::resume(recorder.replay(), 2).unwrap().game().legal_moves(),
        ["1", "2", "3"]
    );
}

#[test]
fn an_edit_that_changes_no_rule_changes_no_dice() {
    let play = |reloads: bool| {
        let mut recorder = Recorder::new(&project(PIG, &[]), &seated("random random")).unwrap();
        for _ in 0..30 {
            recorder.step();
        }
        if reloads {
            recorder.reload(&project(&with_fields(PIG, "title = 'Hog'"), &[])).unwrap();
            assert_eq!(recorder.replay().spec().unwrap().title, "Hog");
        }
        play_out(&mut recorder);
        recorder.game().hash()
    };
    assert_eq!(play(true), play(false));
}

#[test]
fn rules_that_could_not_have_led_here_are_refused_and_the_old_ones_play_on() {
    for (rules, why) in [
        (edited(NIM, "state.heap, 3)", "state.heap, 2)"), "move 2, `3`, is not legal"),
        (edited(NIM, "heap = 10", "heap = 4"), "move 3, `1`, comes after the end"),
        (edited(NIM, "3 - state.turn", "1"), "move 2, `3`, is made out of turn"),
        (edited(NIM, "seats = 2", "seats = 3"), "takes 3 players"),
        (CHASE.to_owned(), "the other in real time"),
    ] {
        let mut recorder = nim_after(&["1", "3", "1"]);
        let hash = recorder.game().hash();
        let refusal = recorder.reload(&project(&rules, &[])).unwrap_err().diagnostics()[0].clone();
        assert_eq!((refusal.code(), refusal.file()), ("impossible-match", RULES));
        assert!(
            refusal.message().contains(why) && refusal.help().unwrap().contains("restart"),
            "{refusal}"
        );
        assert_eq!(recorder.game().hash(), hash);
        recorder.submit(1, "3").unwrap();
        assert_verifies(&recorder);
    }
}

#[test]
fn rules_with_an_error_are_refused_for_that() {
    for rules in [
        edited(NIM, "seats = 2", "seats = = 2"),
        edited(NIM, "state.heap - matches", "state.heep - matches"),
    ] {
        let refusal =
            nim_after(&["1"]).reload(&project(&rules, &[])).unwrap_err().diagnostics()[0].clone();
        assert!(refusal.code() != "impossible-match" && refusal.line().is_some(), "{refusal}");
    }
}

#[test]
fn a_new_query_reaches_a_tree_that_keeps_its_keys() {
    let remember = r#"Action(lua: "bb.kept = 7 return world:make(1)")"#;
    let mut recorder = Recorder::new(&project(NIM, &[remember, TAKE_ONE]), &seated("a b")).unwrap();
    for _ in 0..2 {
        recorder.step();
    }
    let rules = with_fields(NIM, "queries = { heap = function(state) return state.heap end }");
    let ask = r#"Action(lua: "print(bb.kept, world:heap()) return world:make(3)")"#;
    recorder.reload(&project(&rules, &[ask, TAKE_ONE])).unwrap();
    recorder.step();
    assert_eq!(printed(&recorder), ["7 8"]);
    assert!(
        recorder
            .replay()
            .moments()
            .last()
            .unwrap()
            .detail
            .as_ref()
            .is_some_and(|detail| !detail.notes.is_empty())
    );
    assert_verifies(&recorder);
}

#[test]
fn in_real_time_the_state_goes_on_unless_it_does_not_fit() {
    let roots = [r#"Action(lua: "world:go(1)")"#, "Wait(seconds: 99)"];
    let mut recorder = Recorder::new(&project(CHASE, &roots), &seated("a b")).unwrap();
    for _ in 0..50 {
        recorder.step();
    }

    let needs_more = edited(
        &edited(CHASE, "seconds = 0", "seconds = 0, speed = 2"),
        "way[id] * dt",
        "way[id] * dt * state.speed",
    );
    let refusal =
        recorder.reload(&project(&needs_more, &roots)).unwrap_err().diagnostics()[0].clone();
    assert!(
        refusal.code() == "impossible-match" && refusal.message().contains("world.lua:13:"),
        "{refusal}"
    );
    let refusal = recorder
        .reload(&project(&edited(CHASE, "way[id] * dt", "way[id] * dtt"), &roots))
        .unwrap_err();
    assert_eq!(refusal.diagnostics()[0].code(), "broken-world");

    let faster = edited(
        &edited(CHASE, "way[id] * dt", "way[id] * dt * 11"),
        "intents = {",
        "intents = { stop = print,",
    );
    recorder.reload(&project(&faster, &roots)).unwrap();
    assert_eq!(play_out(&mut recorder), Step::Over(Outcome::Win(0)));
    // It had come 5 of the 10, and then went 1.1 a step.
    assert_eq!(
        recorder.replay().moments().iter().filter(|moment| moment.input.is_step()).count(),
        55
    );
    assert_verifies(&recorder);
}
