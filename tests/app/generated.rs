//! Files in the repository that are made from the code. `UPDATE=1 cargo test generated` rewrites them.

use std::fmt::Write;
use std::path::Path;

use tickwright_runtime::{Arity, Family, Field, FieldType, Kind};

#[track_caller]
fn assert_current(path: &str, expected: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("UPDATE").is_some() {
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(&file, expected).unwrap();
    }
    assert!(
        std::fs::read_to_string(file).unwrap().replace("\r\n", "\n") == expected,
        "{path} is out of date; run `UPDATE=1 cargo test generated`"
    );
}

#[test]
fn the_luals_definitions_are_those_that_new_writes() {
    let folder = crate::cli::scratch();
    crate::cli::tickwright(folder.path(), "new .");
    let written = walkdir::WalkDir::new(folder.path()).into_iter().map(Result::unwrap);
    let mut checked = 0;
    for file in written.filter(|entry| entry.file_type().is_file()) {
        let path = file.path().strip_prefix(folder.path()).unwrap().to_str().unwrap();
        if path.starts_with("luals") || path.ends_with(".luarc.json") {
            assert_current(path, &std::fs::read_to_string(file.path()).unwrap());
            checked += 1;
        }
    }
    assert_eq!(checked, 10, "six worlds' definitions, and four workspaces");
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
            FieldType::Ranges => "map of `(low, high)`".to_owned(),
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

#[test]
fn the_lua_reference_is_the_worlds_manifests() {
    use tickwright_runtime::{CallKind, Options, Param, Sources};

    let arena = tickwright_arena::Arena::new(&Sources::new(), &Sources::new(), &Options::default());
    let manifests: Vec<_> = tickwright_arena::WORLDS
        .iter()
        .map(|world| arena.project(world).unwrap().manifest())
        .collect();
    let mut page = "# Lua reference\n\nGenerated from each world's manifest. These are the methods of `ctx.world`, and the records that they give. [Lua](lua.md) explains\n`ctx`, and how queries, searches, moves and intents differ. A `?` marks what may be nil.\n".to_owned();
    let type_of = |param: &Param| {
        let choices =
            (!param.choices.is_empty()).then(|| format!("\"{}\"", param.choices.join("\"|\"")));
        param
            .lua_type
            .clone()
            .or(choices)
            .unwrap_or(format!("{:?}", param.ty).to_lowercase())
            .replace('|', "\\|")
    };
    let named =
        |param: &Param| format!("{}{}", param.name, if param.is_required() { "" } else { "?" });
    let detail = |param: &Param| {
        let default = if param.default.is_nil() {
            String::new()
        } else {
            format!(" By default {}.", param.default)
        };
        format!("`{}: {}` {}{default}", named(param), type_of(param), param.doc)
            .trim_end()
            .to_owned()
    };
    // Each row stands once, under all the worlds that have it.
    let mut rows: Vec<(bool, String, Vec<&str>)> = Vec::new();
    for manifest in &manifests {
        let calls = manifest.calls.iter().map(|call| {
            let (signature, kind) = (&call.signature, format!("{:?}", call.kind).to_lowercase());
            let gives = signature
                .returns
                .iter()
                .filter(|_| matches!(call.kind, CallKind::Query | CallKind::Search));
            let gives: String =
                gives.map(|gives| format!(" gives `{}`", gives.replace('|', "\\|"))).collect();
            let params = signature.params.iter().map(named).collect::<Vec<_>>().join(", ");
            let details: String =
                signature.params.iter().map(|param| format!("<br>{}", detail(param))).collect();
            (
                true,
                format!(
                    "| `{}({params})`{gives} | {kind} | {}{details} |\n",
                    signature.name, signature.doc
                ),
            )
        });
        let records = manifest.records.iter().map(|record| {
            let fields: String =
                record.params.iter().map(|field| format!("<br>{}", detail(field))).collect();
            (false, format!("| `{}` | {}{fields} |\n", record.name, record.doc))
        });
        for (is_call, row) in calls.chain(records) {
            match rows.iter_mut().find(|(_, known, _)| *known == row) {
                Some((.., worlds)) => worlds.push(&manifest.world),
                None => rows.push((is_call, row, vec![&manifest.world])),
            }
        }
    }
    let mut groups: Vec<_> = rows.iter().map(|(.., worlds)| worlds).collect();
    groups.sort_by_key(|worlds| {
        (std::cmp::Reverse(worlds.len()), rows.iter().position(|(.., known)| known == *worlds))
    });
    groups.dedup();
    for worlds in groups {
        write!(page, "\n## {}\n", worlds.join(", ")).unwrap();
        for (of_calls, head) in [
            (true, "| Call | Kind | Meaning |\n|---|---|---|"),
            (false, "| Record | Fields |\n|---|---|"),
        ] {
            let table: String = rows
                .iter()
                .filter(|(is_call, _, known)| *is_call == of_calls && known == worlds)
                .map(|(_, row, _)| row.as_str())
                .collect();
            page.extend((!table.is_empty()).then(|| format!("\n{head}\n{table}")));
        }
    }
    assert_current("docs/lua-reference.md", &page);
}
