//! The files that tell LuaLS, and so any code editor, what a project's scripts can call.
//!
//! LuaLS has one `World` type for a whole workspace. So the project's root is a workspace for the default world, and each
//! other world's folder of scripts is a workspace of its own, with that world's definitions.

use serde_json::{Value as Json, json};
use tickwright_arena::Worlds;
use tickwright_runtime::{FileKind, Sources};

const DEFAULT_DEFINITIONS: &str = "luals/tickwright.lua";
const OTHER_DEFINITIONS: &str = "luals/worlds";

/// Gives each file's path and text. `scripts` are those that the project begins with.
pub fn files(worlds: &Worlds, scripts: &Sources) -> Vec<(String, String)> {
    let mut files = Vec::new();
    let mut folders = Vec::new();
    for (place, world) in worlds.iter().enumerate() {
        let name = &world.spec().name;
        let path = if place == 0 {
            DEFAULT_DEFINITIONS.to_owned()
        } else {
            format!("{OTHER_DEFINITIONS}/{name}.lua")
        };
        let folder = format!("scripts/{name}");
        if place > 0
            && scripts.files_under(&format!("{folder}/"), FileKind::Script).next().is_some()
        {
            let mut settings = settings(&["?.lua", "../?.lua", "../?/init.lua"]);
            settings["workspace.library"] = json!([format!("../../{path}")]);
            files.push((format!("{folder}/.luarc.json"), format!("{settings:#}\n")));
            folders.push(folder);
        }
        files.push((path, world.api().manifest().to_luals()));
    }
    let mut root = settings(&["?.lua", "scripts/?.lua", "scripts/?/init.lua"]);
    root["workspace.ignoreDir"] =
        folders.iter().map(String::as_str).chain([OTHER_DEFINITIONS]).collect();
    files.push((".luarc.json".to_owned(), format!("{root:#}\n")));
    if !folders.is_empty() {
        let roots: Json = ["."]
            .into_iter()
            .chain(folders.iter().map(String::as_str))
            .map(|path| json!({ "path": path }))
            .collect();
        files.push((
            "scripts.code-workspace".to_owned(),
            format!("{:#}\n", json!({ "folders": roots })),
        ));
    }
    files
}

/// `paths` are where `require` looks.
fn settings(paths: &[&str]) -> Json {
    json!({
        "runtime.version": "Lua 5.4",
        "runtime.path": paths,
        "runtime.builtin": { "debug": "disable", "io": "disable", "os": "disable" },
        "workspace.checkThirdParty": false,
    })
}
