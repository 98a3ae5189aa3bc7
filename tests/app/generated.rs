//! Files in the repository that are made from the code. `UPDATE=1 cargo test generated` rewrites them.

use std::fmt::Write;
use std::path::Path;

use tickwright_runtime::{Arity, Family, Field, FieldType, Kind};

#[track_caller]
fn assert_current(path: &str, expected: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&file, expected).unwrap();
    }
    assert!(
        std::fs::read_to_string(file).unwrap().replace("\r\n", "\n") == expected,
        "{path} is out of date; run `UPDATE=1 cargo test generated`"
    );
}

#[test]
fn the_luals_definitions_are_those_that_new_writes() {
    let folder = tempfile::tempdir().unwrap();
    crate::cli::tickwright(folder.path(), "new .");
    assert_current(
        "luals/tickwright.lua",
        &std::fs::read_to_string(folder.path().join("luals/tickwright.lua")).unwrap(),
    );
}

fn fields<'a>(page: &mut String, fields: impl Iterator<Item = (&'a Field, &'a str)>) {
    let rows = fields.map(|(field, place)| {
        let holds = match field.ty {
            FieldType::Number { whole: true, .. } => "whole number or `Key`".to_owned(),
            FieldType::Number { .. } => "number or `Key`".to_owned(),
            FieldType::Choice(words) => {
                format!("`{}` (default), `{}`", words[0], words[1..].join("`, `"))
            }
            FieldType::Threshold => "`All`, `Any`, `Count(n)`".to_owned(),
            FieldType::Leaf(kind) => format!(
                "name of {} leaf",
                if kind.name() == "action" { "an action" } else { "a condition" }
            ),
            FieldType::Source(kind) => format!("{} source", kind.name()),
            FieldType::KeyName => "name of a key".to_owned(),
            FieldType::KeyNames => "names of keys".to_owned(),
            FieldType::Args => "map".to_owned(),
            FieldType::Value => "value or `Key`".to_owned(),
            FieldType::Bool => "boolean".to_owned(),
            _ => "text".to_owned(),
        };
        format!(
            "| `{}`{place}{} | {holds} | {} |\n",
            field.name,
            if field.required { ", required" } else { "" },
            field.doc
        )
    });
    let rows: String = rows.collect();
    if !rows.is_empty() {
        write!(page, "\n| Field | Holds | Meaning |\n|---|---|---|\n{rows}").unwrap();
    }
}

#[test]
fn the_node_reference_is_the_table_of_kinds() {
    let mut page = "# Nodes\n\nGenerated from `crates/runtime/src/kinds/table.rs`. [Files](files.md) explains values, keys and sources.\n\nEvery node takes these:\n".to_owned();
    fields(&mut page, Field::COMMON.iter().map(|field| (field, "")));
    for family in
        [Family::Resuming, Family::Reactive, Family::Choosing, Family::Decorator, Family::Leaf]
    {
        write!(page, "\n## {family:?} nodes\n").unwrap();
        for kind in Kind::ALL.iter().filter(|kind| kind.family == family) {
            let slots = if let Arity::Slots(roles) = kind.arity {
                format!(" Its children are, in order: {}.", roles.join(", "))
            } else {
                String::new()
            };
            write!(
                page,
                "\n### {}\n\n{}{slots}\n\n```ron\n{}\n```\n",
                kind.name, kind.doc, kind.example
            )
            .unwrap();
            fields(
                &mut page,
                kind.fields
                    .iter()
                    .map(|field| (field, ""))
                    .chain(kind.child_field.map(|field| (field, " on each child"))),
            );
        }
    }
    assert_current("docs/nodes.md", &page);
}
