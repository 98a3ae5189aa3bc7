//! Files as people save them.

use std::fs;

use tickwright_runtime::*;

use crate::rig::*;

const TREE: &str = "Tree(\n    format: 1,\n    root: Subtree(tree: \"côté/守衛\"),\n)\n";
const SUBTREE: &str =
    "Tree(\n    format: 1,\n    root: Action(leaf: \"réagir\", args: {\"times\": 2.0}),\n)\n";
const SCRIPT: &str = "action(\"réagir\", {\n    params = { times = { type = \"integer\" } },\n    run = function(ctx, args) ctx.world:say(([[é\n]]):rep(args.times)) end,\n})\n";

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_result() {
    let ways: [fn(&str) -> Vec<u8>; 9] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace("    ", "\t").trim_end().into(),
        |text| text.replace("2.0", "2").into(),
        |text| utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n")), u16::to_le_bytes),
        |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        |text| utf16(text, u16::to_le_bytes),
    ];
    for save in ways {
        let folder = tempfile::Builder::new().prefix(".projet é ").tempdir().unwrap();
        // The folder's name is decomposed, as macOS gives it.
        let files = [
            ("trees/main.RON", TREE),
            ("trees/co\u{302}te\u{301}/守衛.ron", SUBTREE),
            ("scripts/действия.Lua", SCRIPT),
        ];
        let litter = [
            "trees/.main.ron.swp",
            "trees/main.ron~",
            "trees/main.ron.bak",
            "trees/._main.ron",
            "trees/#main.ron#",
            "scripts/.#a.lua",
            "scripts/a.lua.orig",
        ];
        for (path, text) in files.into_iter().chain(litter.map(|path| (path, "\0("))) {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, save(text)).unwrap();
        }
        let mut rig = Rig::from(api(), Sources::read(folder.path()).unwrap(), &Options::default());
        assert_eq!(rig.runtime.project().diagnostics(), []);
        rig.expect(&["é\né\n = S"]);
    }
}

#[test]
fn an_unclear_encoding_is_named_with_its_line() {
    for (bytes, part) in [
        (&b"-- ok\n-- caf\xe9"[..], "Windows-1252"),
        (b"\xff\xfe-\0\n\0-", "cut short"),
        (b"-- ok\n\0", "zero byte"),
    ] {
        let error = decode("scripts/a.lua", bytes).unwrap_err();
        assert_eq!(error.line(), Some(2));
        assert_has(error.message(), part);
    }
    assert_has(
        decode("trees/a.ron", &vec![b' '; MAX_FILE_BYTES + 1]).unwrap_err().message(),
        "16 MiB",
    );
}
