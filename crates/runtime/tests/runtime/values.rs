//! Vectors, entities, choices and maps by id.

use tickwright_runtime::*;

use crate::rig::*;

const TYPED: &str = r#""v": Vector(default: vec(3, 4)), "flat": Vector(size: 2), "who": Entity(),
    "mood": Text(choices: ["calm", "angry"], default: "calm"), "n": Number(), "all": List(), "any": Any()"#;

fn running(lua: &str) -> Rig {
    Rig::of_tree(
        api(),
        &format!(r##"Tree(format: 1, blackboard: {{{TYPED}}}, root: Action(lua: r#"{lua}"#))"##),
        "",
    )
}

#[track_caller]
fn printed(expressions: &str) -> String {
    running(&format!("print({expressions})")).expect(&["= S"]).log().join("\n")
}

#[track_caller]
fn assert_faults(lua: &str, part: &str) {
    assert_has(&running(lua).fault().to_string(), part);
}

#[test]
fn vectors_have_operators_and_methods_even_when_read_from_a_key() {
    assert_eq!(printed("bb.v + bb.v, bb.v - vec(1, 1), -bb.v"), "vec(6, 8) vec(2, 3) vec(-3, -4)");
    assert_eq!(
        printed("2 * bb.v, bb.v * 0.5, bb.v / 2, bb.v * vec(2, 0)"),
        "vec(6, 8) vec(1.5, 2) vec(1.5, 2) vec(6, 0)"
    );
    assert_eq!(
        printed("bb.v:length(), bb.v:distance({ x = 0, y = 8 }), bb.v:dot(vec(1, 2))"),
        "5.0 5.0 11"
    );
    assert_eq!(printed("bb.v:normalised(), vec(0, 0):normalised()"), "vec(0.6, 0.8) vec(0, 0)");
    assert_eq!(
        printed("vec(1, 2, 2):length(), vec(1, 2, 3) + vec(1, 1, 1), vec(1, 2, 3).z"),
        "3.0 vec(2, 3, 4) 3"
    );
    assert_eq!(
        printed("bb.v == vec(3, 4), bb.v == vec(3, 4, 0), bb.v == { x = 3, y = 4 }"),
        "true false false"
    );
    assert_eq!(
        printed("'at ' .. bb.v, vec(bb.v), getmetatable(bb.v), getmetatable(vec(1, 2))"),
        "at vec(3, 4) vec(3, 4) nil nil"
    );
    assert_eq!(printed("next(bb.v), rawget(bb.v, 'y')"), "x 4");
}

#[test]
fn a_vector_stays_one_wherever_it_is_kept() {
    let mut rig = running(
        "ctx.memory.m = vec(1, 2); bb.any = { path = { bb.v } }; bb.flat = { x = 1, y = 1, name = 'well' }
         bb.v = bb.any.path[1] + ctx.memory.m + bb.flat",
    );
    rig.expect(&["= S"]);
    assert_eq!(rig.get("v"), [5.0, 7.0].into());
    assert_eq!(rig.get("v").get("x"), &5.into());
    assert_eq!(<[f32; 2]>::try_from(&rig.get("flat")), Ok([1.0, 1.0]));
    assert_eq!(rig.get("any").to_string(), "{path = {vec(3, 4)}}");
}

#[test]
fn a_vector_of_the_wrong_size_or_kind_names_the_cause() {
    assert_faults("vec(1)", "a vector has 2 or 3 numbers, but `vec` was given 1");
    assert_faults("vec(1, 2, 3, 4)", "was given 4");
    assert_faults("vec(1, 'a')", "one of these is a string");
    assert_faults(
        "return bb.v + vec(1, 2, 3)",
        "`+` needs vectors of one size, but these have 2 and 3",
    );
    assert_faults("return bb.v + 1", "`+` needs a vector, not a number");
    assert_faults("return bb.v:distance(bb.flat)", "needs a vector, not nil");
    assert_faults("bb.flat = vec(1, 2, 3)", "`flat` holds vectors of 2, but vec(1, 2, 3) has 3");
    assert_faults("bb.v = { 1, 2, 3, 4 }", "a list of 4, where a vector has 2 or 3 numbers");
    assert_faults("bb.v = vec(0, 0) / 0", "not a finite number");
    assert_faults("bb.v.x = 1", "read-only");
    assert_faults("bb.n = bb.v", "`n` is a Number key, and cannot hold a vector");
    assert_problem(&api(), r#""v": Vector(default: vec(1))"#, "Succeed()", "vec(1) is no vector");
    assert_problem(
        &api(),
        r#""v": Vector(size: 3, default: (1, 2))"#,
        "Succeed()",
        "holds vectors of 3",
    );
    assert_problem(&api(), TYPED, r#"Set(key: "v", value: [1, 2, 3, 4])"#, "a list of 4");
}

#[test]
fn an_entity_keeps_all_its_bits_through_lua_keys_maps_and_json() {
    for entity in [0, 17, (1 << 53) + 1, 1 << 63, u64::MAX] {
        let mut rig = running(
            "bb.who = ctx.entity; assert(bb.who == ctx.entity); bb.any = { [bb.who] = 0.5, n = 1 }",
        );
        rig.agent = rig.runtime.spawn("main", Spawn::seed(1).entity(entity)).unwrap();
        rig.expect(&["= S"]);
        assert_eq!(rig.get("who"), entity.into());
        assert_eq!(rig.get("who").to_string(), entity.to_string());
        assert_eq!(rig.get("any").ids().collect::<Vec<_>>(), [(entity, &0.5.into())]);
        for value in [rig.get("who"), rig.get("any"), rig.get("v")] {
            assert_eq!(
                serde_json::from_str::<Value>(&serde_json::to_string(&value).unwrap()).unwrap(),
                value
            );
            assert_eq!(
                Literal::parse(&Literal::from(&value).to_string()).unwrap().to_value(),
                Some(value)
            );
        }
    }
    assert_faults("bb.who = 1.5", "`who` is an Entity key, and cannot hold 1.5");
    assert_faults("bb.n = 1 << 60", "too large for a number");
}

#[test]
fn a_name_that_looks_like_a_mark_stays_a_name() {
    let map = Value::map([("\0vec", Value::from(1)), ("\x0017", 2.into()), ("17", 3.into())]);
    assert_eq!(ron::from_str::<Value>(&ron::to_string(&map).unwrap()).unwrap(), map);
}

#[test]
fn whole_numbers_are_keys_of_plain_data() {
    let mut rig = running(
        "bb.any = { [17] = 0.5, [-2] = 1, name = 'x' }
         for id, threat in pairs(bb.any) do print(id, threat) end
         print(bb.any[17])",
    );
    assert_eq!(rig.expect(&["= S"]).log(), ["-2 1", "17 0.5", "name x", "0.5"]);
    assert_eq!(rig.get("any").get_id(17), &0.5.into());
    assert_eq!(Value::by_id([(2, 20.into()), (1, 10.into())]), Value::list([10, 20]));
    assert_faults("bb.any = { [0.5] = 1 }", "keys must be texts, whole numbers or entities");
    assert_faults("bb.all = { 1, nil, 3 }", "a list with a gap");
}

#[test]
fn a_key_with_choices_holds_no_other_text() {
    let mut rig = running("bb.mood = 'angry'");
    assert_eq!(rig.expect(&["= S"]).get("mood"), "angry".into());
    assert_has(
        &rig.runtime.set(rig.agent, "mood", "sad").unwrap_err().to_string(),
        "the choices are `calm`, `angry`",
    );
    assert_faults("bb.mood = 'angy'", r#"`mood` cannot be "angy"; did you mean `angry`?"#);
    for root in [
        r#"Set(key: "mood", value: "angy")"#,
        r#"Switch(key: "mood", children: [Succeed(case: "angy")])"#,
        r#"Condition(lua: "bb.mood == 'angy'")"#,
    ] {
        assert_problem(&api(), TYPED, root, "did you mean `angry`?");
    }
    assert_problem(
        &api(),
        r#""m": Text(default: "sad", choices: ["calm"])"#,
        "Succeed()",
        r#"cannot be "sad""#,
    );
    assert_problem(&api(), r#""m": Number(choices: ["calm"])"#, "Succeed()", "only a Text key");

    let narrowed = r#"Tree(format: 1, blackboard: {"mood": Text(choices: ["calm"], default: "calm")}, root: Succeed())"#;
    rig.reload("trees/main.ron", narrowed).unwrap();
    assert_eq!(rig.get("mood"), "calm".into());
}

#[test]
fn typed_keys_survive_being_written_back() {
    let keys = format!(
        r#"{TYPED}, "big": Entity(default: 18446744073709551615), "by": Any(default: {{17: vec(1, 2.5)}})"#
    );
    let read =
        Document::parse("", &format!("Tree(format: 1, blackboard: {{{keys}}}, root: Succeed())"))
            .unwrap();
    let mut written = Document::default();
    written.set_keys(&read.keys());
    assert_eq!(Document::parse("", &written.to_ron()).unwrap().keys(), read.keys());
    assert_eq!(read.keys()[7].default, u64::MAX.into());
    assert_eq!(read.keys()[8].default, Value::by_id([(17, [1.0, 2.5].into())]));
}

#[test]
fn a_leaf_can_declare_vector_entity_and_untyped_parameters() {
    let script = "action('aim', {
      params = { at = { type = 'vector', size = 2 }, who = { type = 'entity' }, to = {} },
      run = function(_, args) print(args.at * 2, args.who, args.to) end })";
    let root = r#"Action(leaf: "aim", args: {"at": (1, 2), "who": 9007199254740993, "to": "x"})"#;
    assert_eq!(
        Rig::with_script(root, script).expect(&["= S"]).log(),
        ["vec(2, 4) 9007199254740993 x"]
    );
}

#[test]
fn drawings_are_kept_only_with_a_trace_and_checked_either_way() {
    let mut rig = running(
        "ctx.draw:line(bb.v, vec(1, 1), 'bad'); ctx.draw:circle(bb.v, 2); ctx.draw:text(bb.v, 7)",
    );
    let drawn = |rig: &mut Rig| -> Vec<Drawing> {
        rig.expect(&["= S"]);
        let trace = rig.runtime.agent(rig.agent).trace();
        trace
            .filter_map(|(_, traced)| {
                if let Traced::Drew(drawing) = traced { Some(*drawing.clone()) } else { None }
            })
            .collect()
    };
    assert_eq!(drawn(&mut rig), []);
    rig.runtime.set_tracing(rig.agent, true);
    let at = [3.0, 4.0, 0.0];
    let colour = picture::Colour::Accent;
    assert_eq!(
        drawn(&mut rig),
        [
            Drawing::Line { from: at, to: [1.0, 1.0, 0.0], colour: picture::Colour::Bad },
            Drawing::Circle { centre: at, radius: 2.0, colour },
            Drawing::Text { at, text: "7".to_owned(), colour },
        ]
    );
    assert_faults("ctx.draw:line(bb.v)", "`ctx.draw:line(from, to)` needs a vector, not nil");
    assert_faults("ctx.draw:circle(bb.v, 1, 'red')", "`bad`, `text` or `muted`, not red");
}
