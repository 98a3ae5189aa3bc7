//! The importer against real files and recorded traces, which are kept outside the repository.

use std::fs;

use serde_json::Value;

use crate::cli::Folder;
use crate::exchange::{imported, ticks};

const SHARED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data");

#[test]
#[ignore = "reads ../shared"]
fn real_files_import_whole() {
    let list = fs::read_to_string(format!("{SHARED}/import/FILES.tsv")).unwrap();
    assert!(list.lines().count() > 30);
    for row in list.lines().skip(1).map(|row| Vec::from_iter(row.split('\t'))) {
        let (folder, file) = (Folder::with(&[]), format!("{SHARED}/import/{}", row[0]));
        let report = folder.json(&format!("import {file} --into ."), 0).remove(0);
        let own = report["trees"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|tree| file.ends_with(&format!("/{}", tree["source"].as_str().unwrap())));
        let own = own.filter(|tree| !tree["source"].as_str().unwrap().contains('/'));
        assert_eq!(
            own.map(|tree| tree["source_nodes"].as_u64().unwrap()).sum::<u64>().to_string(),
            row[3],
            "{file}"
        );
        folder.run("fmt --check", 0);
    }
}

#[test]
#[ignore = "reads ../shared"]
fn recorded_traces_survive_import_and_export() {
    let traces = fs::read_to_string(format!("{SHARED}/btcpp-traces/traces.jsonl")).unwrap();
    assert_eq!(traces.lines().count(), 400);
    for trace in traces.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let words = |list: &Value| {
            Vec::from_iter(
                list.as_array().unwrap().iter().map(|word| word.as_str().unwrap().to_owned()),
            )
        };
        let scripts: Vec<_> = trace["leaves"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, leaf)| (name, words(&leaf["script"]).concat()))
            .collect();
        let mocks: Vec<_> =
            scripts.iter().map(|(name, script)| (name.as_str(), script.as_str())).collect();
        let tick = |tick: &Value| {
            let events = tick["events"]
                .as_array()
                .unwrap()
                .iter()
                .map(words)
                .map(|event| format!("{}:{}", event[1], event.get(2).unwrap_or(&event[0])));
            format!("{}={}", Vec::from_iter(events).join(" "), tick["root"].as_str().unwrap())
        };
        let recorded =
            Vec::from_iter(trace["ticks"].as_array().unwrap().iter().map(tick)).join(", ");
        let first = imported(trace["xml"].as_str().unwrap(), &[]);
        let again = imported(&first.0.run("export in/Main --project p --format btcpp", 0).0, &[]);
        assert_eq!(
            [&first, &again].map(|import| ticks(import, &mocks, 12).0),
            [&*recorded; 2],
            "{}",
            trace["id"]
        );
    }
}
