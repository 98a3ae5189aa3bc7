//! The files that tell LuaLS, and so any code editor, what a project's scripts can call.
//!
//! LuaLS has one `World` type for a whole workspace. So the project's root is a workspace for its main world, and each
//! other world's folder of scripts is a workspace of its own, with that world's definitions. `worlds/` is one too.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value as Json, json};
use tickwright_arena::{Arena, Worlds};
use tickwright_runtime::{Document, FileKind, Manifest, Sources};
use tickwright_world::lua;

use crate::disk::save;

/// All that is in it is written afresh whenever it is out of date.
pub const FOLDER: &str = "luals/";
const MAIN_DEFINITIONS: &str = "luals/tickwright.lua";
const RULES_DEFINITIONS: &str = "luals/rules.lua";
const OTHER_DEFINITIONS: &str = "luals/worlds";
const IGNORED: &str = "workspace.ignoreDir";

/// Gives each file's path and text.
pub fn files(worlds: &Worlds, sources: &Sources) -> Vec<(String, String)> {
    let outside = outside_worlds(worlds, sources);
    let main = main_world(worlds, &outside, sources);
    let mut files = Vec::new();
    let mut folders = Vec::new();
    let played = worlds.iter().map(|world| world.api().manifest().clone());
    for manifest in played.chain(outside.iter().cloned()) {
        let name = &manifest.world;
        let folder = format!("scripts/{name}");
        let has_scripts =
            sources.files_under(&format!("{folder}/"), FileKind::Script).next().is_some();
        let definitions = manifest.to_luals();
        if name == main {
            files.push((MAIN_DEFINITIONS.to_owned(), definitions));
        } else if has_scripts || worlds.default_world().name == main {
            let path = format!("{OTHER_DEFINITIONS}/{name}.lua");
            if has_scripts {
                let library = json!([format!("../../{path}")]);
                files.push(workspace(&folder, &["?.lua", "../?.lua", "../?/init.lua"], library));
                folders.push(folder);
            }
            files.push((path, definitions));
        }
    }
    if worlds.of_project().next().is_some() {
        let library = [MAIN_DEFINITIONS, RULES_DEFINITIONS].map(|path| format!("../{path}"));
        files.push(workspace("worlds", &["?.lua", "?/init.lua"], json!(library)));
        files.push((RULES_DEFINITIONS.to_owned(), lua::DEFINITIONS.to_owned()));
        folders.push("worlds".to_owned());
    }
    let mut root = settings(&["?.lua", "scripts/?.lua", "scripts/?/init.lua"]);
    root[IGNORED] = folders.iter().map(String::as_str).chain([OTHER_DEFINITIONS]).collect();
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

/// Gives the manifests of the games that run in another program. `check` reports any that cannot be read.
fn outside_worlds(worlds: &Worlds, sources: &Sources) -> Vec<Manifest> {
    let files = sources.files_under(Arena::WORLDS_FOLDER, FileKind::Data);
    let manifests = files.filter_map(|(path, text)| Manifest::from_ron(path, text.ok()?).ok());
    // The name becomes part of a path.
    let is_plain = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c));
    manifests.filter(|it| is_plain(&it.world) && !worlds.contains(&it.world)).collect()
}

/// Gives the default world, unless the project is all about one of its own.
fn main_world<'a>(worlds: &'a Worlds, outside: &'a [Manifest], sources: &Sources) -> &'a str {
    let default = &worlds.default_world().name;
    let in_lua = worlds.of_project().map(|spec| &spec.name);
    let own: Vec<_> = in_lua.chain(outside.iter().map(|manifest| &manifest.world)).collect();
    let is_of_default = |(path, text): (&str, Result<&str, _>)| {
        let tree = Document::parse(path, text.unwrap_or_default());
        tree.is_ok_and(|tree| tree.world() == Some(default))
    };
    match own[..] {
        [only] if !sources.files(FileKind::Tree).any(is_of_default) => only,
        _ => default,
    }
}

/// Brings a project's files up to date, and gives the paths of those that it wrote. Settings may have been edited, so
/// they only ever gain the folders that they lack. A world that does not load keeps the definitions that it had.
pub fn refresh(project: &Path, worlds: &Worlds, sources: &Sources) -> Result<Vec<String>> {
    for spec in worlds.of_project() {
        worlds.playable(&spec.name)?;
    }
    let mut written = Vec::new();
    for (path, fresh) in files(worlds, sources) {
        let file = project.join(&path);
        let text = match std::fs::read_to_string(&file) {
            Ok(old) if path.starts_with(FOLDER) => (old != fresh).then_some(fresh),
            Ok(old) => with_folders(&old, &fresh),
            Err(_) => (!file.exists()).then_some(fresh),
        };
        if let Some(text) = text {
            save::write(&file, &text)?;
            written.push(path);
        }
    }
    Ok(written)
}

/// Gives old settings with the folders that fresh ones have, unless they have them all or are not plain JSON.
fn with_folders(old: &str, fresh: &str) -> Option<String> {
    let mut settings: Json = serde_json::from_str(old).ok()?;
    let fresh: Json = serde_json::from_str(fresh).ok()?;
    let key = [IGNORED, "folders"].into_iter().find(|key| fresh.get(key).is_some())?;
    let listed = settings.as_object_mut()?.entry(key).or_insert(json!([])).as_array_mut()?;
    let lacking: Vec<_> =
        fresh[key].as_array()?.iter().filter(|one| !listed.contains(one)).collect();
    listed.extend(lacking.iter().copied().cloned());
    (!lacking.is_empty()).then(|| format!("{settings:#}\n"))
}

/// Gives the settings file of a folder that is a workspace of its own.
fn workspace(folder: &str, paths: &[&str], library: Json) -> (String, String) {
    let mut settings = settings(paths);
    settings["workspace.library"] = library;
    (format!("{folder}/.luarc.json"), format!("{settings:#}\n"))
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
