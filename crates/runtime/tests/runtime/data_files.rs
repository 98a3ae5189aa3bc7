//! Data files are read as trees are, and edited in place.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde::Deserialize;
use tickwright_runtime::*;

use crate::rig::assert_has;

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Wolf {
    format: u32,
    name: Option<String>,
    legs: u8,
    mood: Option<Mood>,
    prey: BTreeMap<String, u32>,
    memory: serde_json::Value,
    seed: u64,
}

#[derive(Debug, PartialEq, Deserialize)]
enum Mood {
    Calm,
    Hungry(f64),
}

fn read(fields: &str) -> Result<Wolf, Diagnostic> {
    DataFile::parse("data/wolf.ron", &format!("Wolf(format: 1,\n{fields})"), 1)?.read()
}

#[test]
fn each_spelling_that_a_tree_takes_means_the_same_here() {
    for [plain, other] in [
        [r#"memory: {"x": 1}"#, r#"memory: Map({"x": 1})"#],
        [r#"prey: {"hare": 2}"#, r#"prey: Map({"hare": 2.0})"#],
        [r#"name: "Grey""#, r#"name: Some("Grey")"#],
        ["mood: Hungry(1)", "mood: Some(Hungry(1.0),),"],
    ] {
        let expected = read(plain).unwrap();
        assert_ne!(expected, read("").unwrap());
        assert_eq!(read(other).unwrap(), expected, "{other}");
    }
    assert_eq!(read("memory: Nil, name: None").unwrap(), read("").unwrap());
    assert_eq!(read("seed: 18446744073709551615").unwrap().seed, u64::MAX);
}

#[test]
fn a_slip_is_named_at_its_line_with_what_to_write() {
    for (fields, part) in [
        ("memory: angry", r#"write `"angry"`"#),
        ("memory: True", "write `true`"),
        ("name: Grey", r#"write `"Grey"`"#),
        (r#"legs: "4""#, "without the quotes"),
        ("legs: 4.5", "a whole number from 0 to 255"),
        ("lges: 4", "did you mean `legs`"),
        ("mood: Clam", "did you mean `Calm`"),
        (r#"mood: "Calm""#, "without quotes"),
        (r#"prey: {"hare": 1, "hare": 2}"#, "listed twice"),
        ("legs: 4 seed: 1", "put a `,` here"),
        ("memory: 9007199254740993", "put an id in quotes"),
    ] {
        let error = read(fields).unwrap_err();
        assert_eq!((error.code(), error.line()), ("bad-data", Some(2)), "{fields}");
        assert_has(&format!("{}; {}", error.message(), error.help().unwrap_or_default()), part);
    }
}

#[test]
fn the_format_is_the_field_and_never_a_word_in_a_comment_or_a_text() {
    let code = |text| DataFile::parse("data/wolf.ron", text, 1).err().map(|e| e.code().to_owned());
    assert_eq!(code("// format: 2\nWolf(name: \"format: 3\", format: 1)"), None);
    assert_eq!(
        code("// format: 1\nWolf(/* format: 1 */ format: 2, <new>)").unwrap(),
        "newer-format"
    );
    assert_eq!(code("Wolf(name: \"format: 1\", format: 2)").unwrap(), "newer-format");
}

const COMMENTED: &str = "// c0\nWolf( // c1\n    format: 1, /* c2 */\n    a /* c3 */ : /* c4 */ 1 /* c5 */ , // c6\n    \
                         b: [1, // c7\n 2], c: {\"x\": /* c8 */ 1}, // c9\n    d: 4 // cA\n) // cB\n";

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_run_of_edits_says_what_was_meant_and_keeps_every_comment(
        edits in prop::collection::vec(("[a-e]", 0..5_usize), 1..8),
    ) {
        let mut text = COMMENTED.to_owned();
        let read = |text: &str| -> BTreeMap<String, String> {
            let file = DataFile::parse("data/it.ron", text, 1).unwrap();
            let Literal::Call(_, fields) = file.value() else { panic!("{text}") };
            let plain = |name: &str| Some((name.to_owned(), format!("{:?}", fields.get(name)?.to_value().unwrap())));
            ["a", "b", "c", "d", "e"].into_iter().filter_map(plain).collect()
        };
        let mut expected = read(&text);
        for (name, choice) in edits {
            let value = ["7", "[3]", "{\"y\": \"// text\"}", "[1, 2, 3]"].get(choice).map(|text| Literal::parse(text).unwrap());
            match &value {
                Some(value) => expected.insert(name.clone(), format!("{:?}", value.to_value().unwrap())),
                None => expected.remove(&name),
            };
            text = DataFile::parse("data/it.ron", &text, 1).unwrap().edited(|fields| match value {
                Some(value) => fields.set(&name, value),
                None => _ = fields.remove(&name),
            });
            prop_assert_eq!(&read(&text), &expected, "{}", text);
            for mark in "0123456789AB".chars() {
                prop_assert_eq!(text.matches(&format!(" c{mark}")).count(), 1, "c{} in {}", mark, text);
            }
        }
    }
}
