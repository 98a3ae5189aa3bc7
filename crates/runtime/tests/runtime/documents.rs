//! Reading and writing tree files.

use tickwright_runtime::*;

use crate::rig::assert_has;

pub const EXAMPLE: &str = r#"// Goes for the face, and borrows when it is behind.
Tree(
    format: 1,
    world: "markets",
    blackboard: {
        "caution": Number(default: 0.3, tune: (0.0, 1.0)),
    },
    root: Fallback(children: [
        Sequence(id: "k3f9", name: "Finish it", children: [
            Condition(leaf: "has_lethal"),
            Action(leaf: "attack", args: {"target": "face"}),
        ]),
        Sequence(children: [
            Condition(lua: "world:me().health < 10"),
            Cooldown(turns: 2, child: Action(leaf: "borrow", args: {"amount": 2000})),
        ]),
        Subtree(tree: "shared/develop", args: {"caution": Key("caution")}),
        Action(leaf: "end_turn"),
    ]),
)
"#;

fn parse(text: &str) -> Result<Document, Diagnostic> {
    Document::parse("trees/t.ron", text)
}

fn formatted(text: &str) -> String {
    parse(text).unwrap_or_else(|error| panic!("{error}")).to_ron()
}

#[test]
fn the_example_is_canonical_however_it_is_typed() {
    assert_eq!(formatted(EXAMPLE), EXAMPLE);
    let retyped = EXAMPLE
        .replace("    ", "\t")
        .replace("2000", "2_000.0")
        .replace("(0.0, 1.0)", "(0, 1)")
        .replace(r#"id: "k3f9", name: "Finish it""#, r#"name : Some(r"Finish it"), id: "k3f9""#)
        .replace("Tree(", "#![enable(implicit_some)]\nTree (")
        .replace('\n', "\r\n");
    assert_eq!(formatted(retyped.trim_end()), EXAMPLE);
}

#[test]
fn a_comment_survives_at_any_place_and_formatting_is_idempotent() {
    let mut in_text = false;
    let places = EXAMPLE.char_indices().skip(EXAMPLE.find("Tree").unwrap()).filter(|&(_, c)| {
        in_text ^= c == '"';
        !in_text && "()[]{},:\n".contains(c)
    });
    for place in places.flat_map(|(at, _)| [at, at + 1]) {
        for comment in ["/* note */", "// note\n", "\n/* note\n  /* nested */ */ // note\n"] {
            let once = formatted(&format!("{}{comment}{}", &EXAMPLE[..place], &EXAMPLE[place..]));
            assert_eq!(once.matches("note").count(), comment.matches("note").count(), "{once}");
            assert_eq!(formatted(&once), once);
            ron::from_str::<ron::Value>(&once).unwrap();
        }
    }
}

#[test]
fn what_is_unknown_or_missing_survives() {
    let text = "Tree(\n    format: 1,\n    colour: Red,\n    root: Sequence(children: [\n        Inverter(),\n        Teleport(to: (1, \"x\"), child: Wait(0.5)),\n    ]),\n)\n";
    assert_eq!(formatted(text), text);
}

#[test]
fn one_edit_makes_one_small_diff() {
    let mut document = parse(EXAMPLE).unwrap();
    document.root.as_mut().unwrap().children_mut()[1].children_mut()[1]
        .set_field("name", Some("Borrow".into()));
    let mut key = document.keys().remove(0);
    key.default = 0.5.into();
    document.set_key(&key);
    let expected =
        EXAMPLE.replace("Cooldown(", "Cooldown(name: \"Borrow\", ").replace("0.3", "0.5");
    assert_eq!(
        document.to_ron().split_whitespace().collect::<String>(),
        expected.split_whitespace().collect::<String>().replace("2000}))", "2000}),)")
    );
}

#[test]
fn a_newer_format_is_refused_before_anything_else_is_read() {
    for text in ["Tree(format: 2, root: <new syntax>)", "Tree(root: Succeed(), format: 2)"] {
        assert_eq!(parse(text).unwrap_err().code(), "newer-format");
    }
}

#[test]
fn broken_syntax_names_its_cause_and_line() {
    for (text, line, part) in [
        ("", 1, "the file ends"),
        ("Tree(\nroot: Succeed())", 1, "add `format: 1,`"),
        ("Tree(format: 1,\nroot: Sequence(children: [\nSucceed()\nFail()]))", 3, "put a `,` here"),
        ("Tree(format: 1,\nroot: Sequence(children: [", 2, "never closed"),
        ("Tree(format: 1,\nroot: Log(message: \u{201c}hi\u{201d}))", 2, "straight double quotes"),
        ("Tree(format: 1,\n<<<<<<< HEAD\n", 2, "merge conflict"),
        ("Tree(format: 1,\nroot: Wait(seconds: 1, seconds: 2))", 2, "given twice"),
        ("Tree(format: 1,\nroot: Wait(seconds: 1e999))", 2, "finite"),
        ("Tree(format: 1,\nroot: Log(message: \"C:\\dir\"))", 2, "backslash"),
    ] {
        let error = parse(text).unwrap_err();
        assert_eq!(error.line(), Some(line), "{error}");
        assert_has(&error.to_string(), part);
    }
}

#[test]
fn the_deepest_tree_saves_and_loads_and_a_deeper_one_is_refused() {
    let nested = |depth: usize| {
        format!(
            "Tree(format: 1, root: {}Succeed(){})",
            "Sequence(children: [".repeat(depth - 1),
            "])".repeat(depth - 1)
        )
    };
    let deepest = parse(&nested(MAX_DEPTH)).unwrap();
    assert_eq!(parse(&deepest.to_ron()).unwrap(), deepest);
    for depth in [MAX_DEPTH + 1, 100_000] {
        assert_has(parse(&nested(depth)).unwrap_err().message(), "limit of 128");
    }
}

#[test]
fn a_raw_name_is_read_only_if_it_could_be_written_again() {
    let parse =
        |name: &str| Document::parse("t.ron", &format!("Tree(format: 1, root: Wait({name}: 1))"));
    assert!(parse("r#seconds").unwrap().to_ron().contains("Wait(seconds: 1)"));
    assert!(parse("r#").is_err());
    assert!(parse("r#1st").is_err());
}
