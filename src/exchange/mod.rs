//! Trees from and for other tools: BehaviorTree.CPP and behavior3.
//!
//! Importing reads the disk and writes nothing: it gives the files that a project would gain.

mod behavior3;
mod btcpp;
mod draft;
mod formats;
mod input;
mod leaves;
mod nodes;
mod place;
mod tree;

use std::path::Path;

use anyhow::{Result, bail};
use serde::Serialize;
use tickwright_arena::Worlds;
use tickwright_runtime::Sources;

pub use btcpp::{EXPORT_MARK, export as to_btcpp};
use draft::Draft;
use input::Input;

/// What the files that can be imported usually end in. Only their content decides.
pub const EXTENSIONS: &[&str] = &["xml", "btproj", "json", "b3", "b3-setting"];

pub struct Imported {
    /// Paths within the project, with their text. A script's path is always a free one.
    pub files: Vec<(String, String)>,
    /// The main tree first.
    pub trees: Vec<ImportedTree>,
    /// What needs a hand, each beginning with its source's file and line.
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct ImportedTree {
    pub path: String,
    /// The file that it came from.
    pub source: String,
    /// As written there: a call of a subtree is one.
    pub source_nodes: usize,
}

impl Imported {
    /// The files of a project that these would replace, whatever their case.
    pub fn clashes<'a>(&self, paths: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        let ours: std::collections::BTreeSet<_> =
            self.files.iter().map(|(path, _)| path.to_lowercase()).collect();
        paths.filter(|path| ours.contains(&path.to_lowercase())).collect()
    }
}

/// Translates a file, and those that it includes, for a project that holds `sources`.
pub fn import(file: &Path, worlds: &Worlds, sources: &Sources) -> Result<Imported> {
    let mut draft = Draft::new(&file.file_stem().unwrap_or_default().to_string_lossy());
    if let Err(error) = translate(file, &mut draft) {
        let Some(format) = file.is_file().then(|| formats::name_of(file)).flatten() else {
            return Err(error);
        };
        bail!(
            "{} is {format}, and that format is not read; only BehaviorTree.CPP's XML and behavior3's JSON are",
            file.display()
        );
    }
    draft.finish(worlds, sources)
}

fn translate(file: &Path, draft: &mut Draft) -> Result<()> {
    let input = Input::read(file, None, draft)?;
    match input.text.trim_start().chars().next() {
        Some('<') => btcpp::import(&input, draft),
        Some('{' | '[' | '/') => behavior3::import(&input, draft),
        Some(_) => bail!("{} is neither BehaviorTree.CPP's XML nor behavior3's JSON", input.name),
        None => bail!("{} is empty", input.name),
    }
}
