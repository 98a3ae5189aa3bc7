//! State machines.

use tickwright_runtime::{Project, Value};

use crate::rig::*;

/// `one` and `two` print as they are entered and left.
fn machine(any: &str, one: &str, two: &str) -> String {
    let state = |name: &str, children: &str| {
        format!(
            r#"State(name: "{name}", enter: Lua("print('+{name}')"), exit: Lua("print('-{name}')"), children: [{children}])"#
        )
    };
    format!("StateMachine(children: [{any} {}, {}])", state("one", one), state("two", two))
}

#[test]
fn a_transition_halts_the_body_runs_exit_and_enter_and_uses_its_event_once() {
    let mut rig = Rig::new(&machine(
        "",
        r#"Transition(to: "two", event: "go", into: "n"), @a:9"#,
        r#"Transition(to: "one", event: "go"), @b:9"#,
    ));
    rig.expect(&["a = R", "= R"]).emit("go", 7).expect(&["halt a, b = R", "= R"]);
    assert_eq!((rig.log().join(" "), rig.get("n")), ("+one -one +two".to_owned(), Value::from(7)));
    rig.end_turn();
    assert_eq!(rig.log(), ["-two"]);
}

#[test]
fn a_bodys_ending_picks_a_transition_or_ends_the_machine() {
    let transitions =
        r#"Transition(to: "one", when: Succeeded), Transition(to: "two", when: Failed),"#;
    Rig::new(&machine("", &format!("{transitions} @a!"), "@b!"))
        .expect(&["a = R", "b = F", "a = R"]);
    Rig::new(&machine("", &format!("{transitions} @a"), "@b")).expect(&["a = R", "a = R"]);
}

#[test]
fn a_transition_from_any_state_comes_first_and_does_not_re_enter_its_target() {
    let mut rig = Rig::new(&machine(
        r#"Transition(to: "two", lua: "bb.flag"),"#,
        r#"Transition(to: "one", lua: "bb.flag"), @a:9"#,
        "",
    ));
    rig.expect(&["a = R"]).set("flag", true).expect(&["halt a = R", "= R", "= R"]);
    assert_eq!(rig.log().join(" "), "+one -one +two");
}

#[test]
fn a_ring_of_states_takes_one_step_a_tick() {
    Rig::new(&machine("", r#"Transition(to: "two"), @a:9"#, r#"Transition(to: "one"), @b:9"#))
        .expect(&["b = R", "halt b, a = R", "halt a, b = R"]);
}

#[test]
fn a_reload_keeps_the_state_and_a_fault_runs_its_exit() {
    let tree = |two: &str| machine("", r#"Transition(to: "two")"#, two);
    let mut rig = Rig::new(&tree("@b:9"));
    rig.expect(&["b = R"]).log();
    rig.edit(&tree(r#"@b:9, Transition(to: "one", lua: "bb.flag and error('oops')")"#));
    rig.expect(&["= R"]).set("flag", true).fault();
    assert_eq!(
        rig.log().iter().filter(|line| line.starts_with(['+', '-'])).collect::<Vec<_>>(),
        ["-two"]
    );
    let mut waits =
        Rig::new(r#"StateMachine(children: [State(name: "one", enter: Lua("ctx:yield()"))])"#);
    assert_has(waits.fault().diagnostic.message(), "must end in the tick");
}

#[test]
fn mistakes_are_named() {
    for (root, code) in [
        (machine("", r#"Transition(to: "too")"#, r#"Transition(to: "two")"#), "unknown-state"),
        (
            machine(
                r#"State(name: "two"),"#,
                r#"Transition(to: "two"), Transition(to: "one")"#,
                "",
            ),
            "duplicate-state",
        ),
        (machine("", r#"Transition(to: "two")"#, "Succeed(), Fail()"), "extra-child"),
        (machine("Succeed(),", r#"Transition(to: "two")"#, ""), "misplaced"),
        (machine("", "", ""), "unreachable"),
        (r#"State(name: "x")"#.to_owned(), "misplaced"),
        (r#"Sequence(children: [Transition(to: "x")])"#.to_owned(), "misplaced"),
    ] {
        let project = Project::compile(&sources(&root, ""), api().manifest());
        let codes: Vec<_> = project
            .diagnostics()
            .iter()
            .map(|found| found.code())
            .filter(|code| *code != "unused-key")
            .collect();
        assert_eq!(codes, [code], "{root}");
    }
}
