//! The project's NPC files, with the starter's behind them.

use std::collections::BTreeMap;
use std::sync::Arc;

use tickwright_arena::npc::Npc;
use tickwright_runtime::{Diagnostic, FileKind, Literal};

use super::{Files, file_path};
use crate::project::FALLBACK;
use crate::project::data_files::name_in;
use crate::text::fields::with_field;

/// An NPC's file, and what it says.
pub struct NpcFile {
    pub path: String,
    pub text: Arc<str>,
    pub npc: Result<Npc, Diagnostic>,
}

pub fn path_of(name: &str) -> String {
    file_path(FileKind::Data, &format!("npcs/{name}"))
}

/// The file of each NPC, by the NPC's name.
pub type NpcFiles = BTreeMap<String, NpcFile>;

pub fn all(files: &Files) -> NpcFiles {
    updated(files, NpcFiles::new())
}

/// Reads only those that have changed.
pub fn updated(files: &Files, mut known: NpcFiles) -> NpcFiles {
    let is_npc = |path: &str| path.starts_with(Npc::FOLDER);
    let starter = FALLBACK
        .files(FileKind::Data)
        .filter(|(path, _)| is_npc(path))
        .filter_map(|(path, text)| Some((path, text.ok()?.into())));
    let own =
        files.iter().filter(|(path, _)| is_npc(path)).map(|(path, content)| (path, content.text()));
    let texts: BTreeMap<_, _> = starter
        .chain(own)
        .filter_map(|(path, text)| Some((name_in(Npc::FOLDER, path)?, (path, text))))
        .collect();
    let read = |(name, (path, text)): (String, (&str, Arc<str>))| {
        let kept = known.remove(&name).filter(|file| file.path == path && file.text == text);
        (
            name,
            kept.unwrap_or_else(|| NpcFile {
                path: path.to_owned(),
                npc: Npc::parse(path, &text),
                text,
            }),
        )
    };
    texts.into_iter().map(read).collect()
}

/// The file's path and new text.
pub(super) fn with_setting(
    files: &Files,
    name: &str,
    field: &[String],
    value: &str,
) -> Result<(String, String), String> {
    let NpcFile { path, text, npc } =
        all(files).remove(name).ok_or_else(|| format!("there is no NPC `{name}`"))?;
    npc.map_err(|error| format!("{path} must be mended first: {}", error.message()))?;
    let field: Vec<_> = field.iter().map(String::as_str).collect();
    let told = |error: Diagnostic| error.message().to_owned();
    let mut text = with_field(&path, &text, &field, Some(Literal::parse(value)?)).map_err(told)?;
    if field == ["adaptive"] {
        text = with_field(&path, &text, &["format"], Some(Literal::parse("2")?)).map_err(told)?;
    }
    Npc::parse(&path, &text).map_err(told)?;
    Ok((path, text))
}
