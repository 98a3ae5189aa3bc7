//! Feeds libFuzzer's input to the reader that `READER` names. Run it with `fuzz/run`.
#![no_main]
// The importer is private to the application, so its modules are built here as well.
#![allow(dead_code, unused_imports)]

#[path = "../src/exchange/mod.rs"]
mod exchange;
#[path = "../src/text/mod.rs"]
mod text;

use std::sync::LazyLock;

use tickwright_arena::replay::{Replay, Why};
use tickwright_arena::{Arena, Match, MatchSetup, TICK, Worlds, check};
use tickwright_runtime::{
    Api, Document, FileKind, Options, Project, Runtime, Sources, Spawn, decode,
};

mod disk {
    pub fn first_bytes(file: &std::path::Path, _: usize) -> std::io::Result<Vec<u8>> {
        std::fs::read(file)
    }
}

mod project {
    pub fn arena(_: &super::Worlds, sources: &super::Sources) -> super::Arena {
        static EMPTY: super::LazyLock<super::Arena> = super::LazyLock::new(|| {
            super::Arena::new(&Default::default(), &Default::default(), &super::options())
        });
        if *sources == Default::default() { EMPTY.clone() } else { EMPTY.with_sources(sources) }
    }
}

fn options() -> Options {
    let mut options = Options::default();
    options.limits.instructions = 50_000;
    options
}

static READER: LazyLock<String> =
    LazyLock::new(|| std::env::var("READER").expect("READER names a reader"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match READER.as_str() {
    "tree" => tree(bytes),
    "script" => script(bytes),
    "data" => data(bytes),
    "replay" => replay(bytes),
    "import" => import(bytes),
    "merge" => merge(bytes),
    "recording" => drop(tickwright_runtime::Recording::parse(bytes)),
    other => panic!("there is no reader `{other}`"),
});

/// Compiles the files, and ticks each tree that can run. Gives the codes of the errors.
fn run(sources: &Sources) -> Vec<String> {
    let api = Api::<()>::new("markets");
    let project = Project::compile_with(sources, api.manifest(), &options());
    project.diagnostics().iter().for_each(|found| drop(found.render(false)));
    if let Ok(mut runtime) = Runtime::new(&api, &project) {
        for (path, _) in sources.files(FileKind::Tree) {
            if let Ok(agent) = runtime.spawn(path, Spawn::seed(1)) {
                (0..3).for_each(|_| _ = runtime.tick(agent, &mut (), TICK));
            }
        }
    }
    project.diagnostics().iter().map(|found| found.code().to_owned()).collect()
}

fn tree(bytes: &[u8]) {
    let Ok(text) = decode("", bytes) else { return };
    if let Ok(document) = Document::parse("", &text) {
        let canonical = document.to_ron();
        assert_eq!(
            Document::parse("", &canonical).expect("what is saved loads").to_ron(),
            canonical
        );
        let mut sources = Sources::new();
        sources.insert("trees/it.ron", text);
        run(&sources);
    }
}

fn script(bytes: &[u8]) {
    let (mut sources, text) = (Sources::new(), String::from_utf8_lossy(bytes));
    crate::text::syntax::key_uses(&text);
    sources.insert("scripts/it.lua", bytes);
    run(&sources);
}

fn data(bytes: &[u8]) {
    let _ = Sources::from_pack("", bytes);
    static BEHIND: LazyLock<Sources> = LazyLock::new(|| {
        let (all, mut data) = (
            Sources::read(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
                .expect("the starter is there"),
            Sources::new(),
        );
        let is_needed = |(path, _): &(&str, _)| {
            path.starts_with("data/cards") || path.starts_with("data/decks")
        };
        all.files(FileKind::Data)
            .filter(is_needed)
            .for_each(|(path, text)| data.insert(path, text.unwrap_or_default()));
        data
    });
    let (mut sources, text) = (Sources::new(), String::from_utf8_lossy(bytes));
    let kinds = [
        ("Scenario(", "scenarios"),
        ("Npc(", "npcs"),
        ("Model(", "models"),
        ("Deck(", "decks"),
        ("Map(", "maps"),
        ("calls:", "worlds"),
    ];
    let folder =
        kinds.iter().find(|(word, _)| text.contains(word)).map_or("cards", |(_, folder)| folder);
    sources.insert(&format!("data/{folder}/clone.ron"), bytes);
    let arena = Arena::new(&sources, &BEHIND, &options());
    check(&arena).diagnostics.iter().for_each(|found| drop(found.render(false)));
    if tickwright_arena::npc::Npc::parse("", &text).is_ok() {
        let one = Some(tickwright_runtime::Literal::Number(1.0));
        let edited = crate::text::fields::with_field("", &text, &["habits", "it"], one)
            .expect("it has parsed");
        assert!(tickwright_arena::npc::Npc::parse("", &edited).is_ok(), "{edited}");
    }
    if let Ok(mut game) = Match::new(
        &arena,
        &MatchSetup::new(["random"; 2].map(|name| name.parse().expect("a player")), 1),
    ) {
        (0..150).for_each(|_| drop(game.step()));
    }
}

fn replay(bytes: &[u8]) {
    if let Ok(recording) = tickwright_runtime::Recording::parse(bytes) {
        for agent in recording.agents() {
            drop(recording.verify(agent.id));
        }
    }
    let Ok(replay) = Replay::parse(bytes) else { return };
    for at in 0..=replay.end() {
        let _ = (
            replay.whole_view(at),
            replay.keys(at, 0),
            Why::of(&replay, at, 0).map(|why| why.path()),
        );
    }
}

/// Whatever is imported must be RON and Lua that parse, and must export.
fn import(bytes: &[u8]) {
    let folder =
        std::env::temp_dir().join(format!("tickwright-fuzz-{}/a/b/c/d", std::process::id()));
    std::fs::create_dir_all(&folder)
        .and_then(|()| std::fs::write(folder.join("it"), bytes))
        .expect("a scratch file can be written");
    let Ok(imported) = exchange::import(&folder.join("it"), &Worlds::built_in(), &Sources::new())
    else {
        return;
    };
    let mut sources = Sources::new();
    imported.files.iter().for_each(|(path, text)| sources.insert(path, text));
    let codes = run(&sources);
    assert!(
        !codes.iter().any(|code| [
            "syntax",
            "lua-syntax",
            "lua-error",
            "encoding",
            "duplicate-leaf"
        ]
        .contains(&&**code)),
        "{codes:?}"
    );
    for tree in &imported.trees {
        exchange::to_btcpp(&tree.path, &sources, &Default::default(), &[]);
    }
}

/// Whatever sides a file with conflict markers has, each pick must give a tree that parses.
fn merge(bytes: &[u8]) {
    use tickwright_runtime::merge::{Base, Picks, Side, merge};
    let Some(marked) = std::str::from_utf8(bytes).ok().and_then(text::conflicts::split) else {
        return;
    };
    let parse = |text: &str| Document::parse("trees/it.ron", text).ok();
    let [Some(ours), Some(theirs)] = marked.sides.each_ref().map(|side| parse(side)) else {
        return;
    };
    let ancestor = marked.base.as_deref().and_then(parse);
    let base = ancestor.as_ref().map_or(Base::Unknown, Base::Ancestor);
    for side in Side::BOTH {
        let merged = merge(base, &ours, &theirs, &Picks::all(side)).document.to_ron();
        assert!(parse(&merged).is_some(), "{merged}");
    }
}
