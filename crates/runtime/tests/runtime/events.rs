//! Every event, and declared ones.

use tickwright_runtime::*;

use crate::rig::*;

fn declaring() -> Api<World> {
    api().event("alert").event(Signature::new("noise", "").param(Param::vector("place", 2))).event(
        Signature::new("hit", "")
            .param(Param::entity("id"))
            .param(Param::number("damage").default(1)),
    )
}

#[test]
fn a_script_can_list_all_the_events_of_one_name() {
    let mut rig = Rig::action("print(ctx:events('hit'), ctx:event('hit'), ctx:events('other'))");
    rig.emit("hit", 1)
        .emit("ping", 9)
        .emit("hit", Value::Nil)
        .emit("hit", 3)
        .expect(&["= S", "= S"]);
    assert_eq!(rig.log(), ["{1, true, 3} 3 {}", "{} nil {}"]);
}

#[test]
fn a_flood_of_one_event_drops_its_oldest_and_says_so() {
    let mut rig = Rig::action(
        "local all = ctx:events('hit'); print(#all, all[1], all[#all], ctx:event('rare'))",
    );
    rig.emit("rare", 0);
    for number in 1..=2000 {
        _ = rig.emit("hit", number);
    }
    rig.emit("late", 0).expect(&["= S"]);
    assert_eq!(
        rig.log(),
        ["978 events were dropped, since only 1024 can wait for one tick", "1022 979 2000 0"]
    );
}

#[test]
fn a_payload_must_fit_its_declaration() {
    let root = r#"Action(lua: "print(ctx:event('noise') * 2, ctx:event('hit').damage); ctx:emit('noise', 'loud')")"#;
    let mut rig = Rig::from(declaring(), sources(root, ""), &Options::default());
    let mut refusal = |event, payload: Value| {
        rig.runtime.emit(rig.agent, event, payload).unwrap_err().to_string()
    };
    assert_has(
        &refusal("noise", 3.into()),
        "the payload of the event `noise` is wrong: `place` must be a vector",
    );
    assert_has(&refusal("noise", [1.0, 2.0, 3.0].into()), "must be a vector of 2");
    assert_has(&refusal("alert", 3.into()), "it has none, but was given a number");
    assert_has(&refusal("hit", 3.into()), "it must be a map with `id`, `damage`");
    assert_has(
        &refusal("hit", Value::map([("damage", 2.into())])),
        "`id` must be an entity, but it is nil",
    );
    assert_has(&refusal("alret", Value::Nil), "did you mean `alert`?");

    rig.emit("noise", Value::map([("x", 1.into()), ("y", 2.into())]))
        .emit("hit", Value::map([("id", 4.into())]));
    assert_has(&rig.fault().to_string(), "`place` must be a vector, but it is text");
    assert_eq!(rig.log()[0], "vec(2, 4) 1");
}

#[test]
fn waiting_for_an_event_that_nothing_sends_is_a_warning() {
    for root in [
        r#"WaitForEvent(event: "alret")"#,
        r#"Guard(event: "alret", child: Succeed())"#,
        r#"Cooldown(seconds: 1, reset_on_event: "alret", child: Succeed())"#,
        r##"Condition(lua: "#ctx:events('alret') > 0")"##,
    ] {
        assert_problem(
            &declaring(),
            "",
            root,
            "unknown-event: nothing sends the event `alret`; did you mean `alert`?",
        );
    }
    assert_problem(
        &api().only_declared_events(),
        "",
        r#"WaitForEvent(event: "dawn")"#,
        "nothing sends",
    );
    assert_problem(
        &declaring(),
        KEYS,
        r#"WaitForEvent(event: "noise", into: "n")"#,
        "cannot hold the payload of `noise`",
    );

    let tree = (
        "trees/a.ron",
        r#"Tree(format: 1, root: Sequence(children: [WaitForEvent(event: "rally"), Condition(leaf: "c")]))"#,
    );
    let count = |api: &Api<World>, listened: &str, sender: &str| {
        let script = format!(
            "condition('c', function(ctx) return ctx:event('{listened}') end)\naction('s', function(ctx, args) {sender} end)"
        );
        problems(api, &[tree, ("scripts/s.lua", &script)]).len()
    };
    assert_eq!(count(&declaring(), "alert", "ctx:emit_group('rally', { 1 })"), 0);
    assert_eq!(count(&declaring(), "dusk", "ctx:emit('rally')"), 1);
    assert_eq!(count(&declaring(), "dusk", "ctx:emit(args.name)"), 0);
    assert_eq!(count(&declaring(), "dusk", "ctx:emit(args.late and 'dusk' or 'rally')"), 0);
    // A game that declares none may send any, so only a slip is sure.
    assert_eq!(count(&api(), "dusk", "ctx:emit('rally')"), 0);
    assert_eq!(count(&api(), "raly", "ctx:emit('rally')"), 1);
}

#[test]
fn a_manifest_is_written_in_the_first_format_that_can_hold_it() {
    for (api, format) in
        [(api(), "format: 1"), (declaring(), "format: 2"), (api_with_tasks(), "format: 2")]
    {
        let text = api.manifest().to_ron();
        assert_has(&text, format);
        assert_eq!(&Manifest::from_ron("", &text).unwrap(), api.manifest());
    }
}
