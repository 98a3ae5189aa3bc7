//! Random lengths, and cooldowns that end early.

use std::collections::BTreeSet;

use tickwright_runtime::*;

use crate::rig::*;

/// The ticks between one `@it` and the next, over a long run.
fn gaps(root: &str, ends_turns: bool) -> BTreeSet<usize> {
    let mut rig = Rig::new(root);
    let mut times = Vec::new();
    for tick in 0..600 {
        if rig.step().starts_with("it") {
            times.push(tick);
        }
        if ends_turns {
            rig.end_turn();
        }
    }
    times.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

#[test]
fn each_entry_draws_a_new_length_between_the_two() {
    // A root that has finished starts over a tick later.
    let with_restart = BTreeSet::from([4, 5, 6]);
    assert_eq!(
        gaps("Sequence(children: [Wait(seconds: 0.2, up_to: 0.5), @it])", false),
        with_restart
    );
    assert_eq!(gaps("Delay(seconds: 0.2, up_to: 0.5, child: @it)", false), with_restart);
    assert_eq!(
        gaps("Cooldown(seconds: 0.2, up_to: 0.5, child: @it)", false),
        BTreeSet::from([3, 4, 5])
    );
    let service =
        r#"Service(lua: "world:say('it')", every: 0.2, up_to: 0.5, child: Wait(seconds: 999))"#;
    assert_eq!(gaps(service, false), BTreeSet::from([3, 4, 5]));
    assert_eq!(gaps("Cooldown(turns: 1, up_to: 3, child: @it)", true), BTreeSet::from([1, 2, 3]));
}

#[test]
fn copies_with_other_seeds_fall_out_of_step() {
    let mut rig = Rig::new("Wait(seconds: 1, up_to: 3)");
    let mut lengths = BTreeSet::new();
    for seed in 0..20 {
        rig.agent = rig.runtime.spawn("main", Spawn::seed(seed)).unwrap();
        lengths.insert((0..99).position(|_| rig.tick() == Status::Success).unwrap());
    }
    assert!(
        lengths.len() > 8 && lengths.iter().all(|ticks| (10..=30).contains(ticks)),
        "{lengths:?}"
    );
}

#[test]
fn an_upper_end_below_the_lower_is_a_mistake() {
    assert_problem(
        &api(),
        "",
        "Wait(seconds: 3, up_to: 1)",
        "`up_to` must be at least the length, 3, but it is 1",
    );
    assert_has(
        &Rig::new(r#"Wait(seconds: 3, up_to: Key("n"))"#).fault().to_string(),
        "but it is 0",
    );
}

#[test]
fn an_event_ends_a_cooldown_even_while_another_branch_runs() {
    let mut rig = Rig::new(
        r#"Fallback(children: [Cooldown(seconds: 99, reset_on_event: "rally", child: @shoot), @hide:2])"#,
    );
    rig.expect(&["shoot = S", "hide = R"]).emit("rally", Value::Nil).expect(&[
        "= R",
        "= S",
        "shoot = S",
        "hide = R",
    ]);
}

#[test]
fn a_halt_of_its_branch_ends_a_cooldown_only_if_it_asks() {
    for (field, after) in [("reset_on_halt: true,", "shoot, aim = R"), ("", "aim = R")] {
        let mut rig = Rig::new(&format!(
            r#"ReactiveFallback(children: [Condition(lua: "bb.flag"),
                Sequence(children: [ForceSuccess(child: Cooldown(seconds: 99, {field} child: @shoot)), @aim:1])])"#
        ));
        rig.expect(&["shoot, aim = R", "= S", "aim = R"])
            .set("flag", true)
            .expect(&["halt aim = S"]);
        rig.set("flag", false).expect(&[after]);
    }
}
