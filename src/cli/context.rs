//! What the commands share: the project that they work on, and how they speak.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use tickwright_runtime::{
    Diagnostic, Document, Errors, FileKind, LogKind, LogLine, Sources, suggest, tree_name,
};

use crate::project::{self, STARTER};

/// A mistake in how the command was called, rather than in a file.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongCall(pub String);

pub struct Context {
    /// `None` for the built-in starter.
    pub folder: Option<PathBuf>,
    pub sources: Sources,
}

impl Context {
    /// With no project `named`, a tree `file` that lies in one brings that project with it.
    pub fn find(named: Option<&Path>, file: Option<&str>) -> Result<Self> {
        let folder = match named {
            Some(folder) if project::is_project(folder) => Some(folder.to_owned()),
            Some(folder) => return Err(not_a_project(folder).into()),
            None => {
                let holder = file
                    .and_then(|file| project::locate(Path::new(file)))
                    .map(|(folder, _)| folder);
                holder.or_else(|| Some(PathBuf::from(".")).filter(|here| project::is_project(here)))
            }
        };
        let sources = folder.as_ref().map_or_else(|| Ok(STARTER.clone()), Sources::read)?;
        Ok(Self { folder, sources })
    }

    /// The path within the project of a tree given by name, by that path, or as any file on disk.
    /// A file from outside the project is added to `sources`.
    pub fn tree(&self, given: &str, sources: &mut Sources) -> Result<Option<String>> {
        let same_folder = |other: &Path| {
            self.folder
                .as_ref()
                .is_some_and(|ours| ours.canonicalize().ok() == other.canonicalize().ok())
        };
        let path = match project::locate(Path::new(given)) {
            Some((folder, path)) if same_folder(&folder) => path,
            _ => given.to_owned(),
        };
        if let Some((found, _)) = self
            .sources
            .files(FileKind::Tree)
            .find(|(known, _)| tree_name(known) == tree_name(&path))
        {
            return Ok(Some(found.to_owned()));
        }
        let Some(name) = Path::new(given).file_stem().filter(|_| Path::new(given).is_file()) else {
            return Ok(None);
        };
        let free = |path: &String| sources.get(path).is_none();
        let mut paths = (1..).map(|copy| {
            format!(
                "trees/(outside {copy})/{}.ron",
                name.to_string_lossy().trim_start_matches(['.', '#', '~'])
            )
        });
        let path = paths.find(free).unwrap_or_default();
        sources.insert(
            &path,
            std::fs::read(given)
                .map_err(|error| WrongCall(format!("cannot read {given}: {error}")))?,
        );
        Ok(Some(path))
    }

    /// A tree that must exist and parse: the sources that hold it, its path in them, and its document.
    pub fn document(&self, given: &str) -> Result<(Sources, String, Document)> {
        let mut sources = self.sources.clone();
        let Some(path) = self.tree(given, &mut sources)? else {
            let names: Vec<_> =
                sources.files(FileKind::Tree).map(|(path, _)| tree_name(path)).collect();
            let hint = suggest(&tree_name(given), names.iter().map(String::as_str))
                .map(|hint| format!("; {hint}"));
            return Err(WrongCall(format!(
                "there is no tree `{given}`{}",
                hint.unwrap_or_default()
            ))
            .into());
        };
        let text = sources.get(&path).unwrap_or(Ok("")).map_err(Clone::clone);
        let document = text.and_then(|text| Document::parse(&path, text)).map_err(Errors::from)?;
        Ok((sources, path, document))
    }
}

pub fn not_a_project(folder: &Path) -> WrongCall {
    let why =
        if folder.exists() { "is not a project: it has no trees folder" } else { "does not exist" };
    WrongCall(format!("{0} {why}; `tickwright new {0}` makes a project there", folder.display()))
}

pub fn report(diagnostic: &Diagnostic) {
    let coloured = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    eprintln!("{}\n", diagnostic.render(coloured));
}

/// Shows what a tree printed or was refused. Faults are reported in full by the caller.
pub fn report_log(line: LogLine) {
    if line.kind != LogKind::Fault {
        eprintln!(
            "[{}] {}",
            line.origin.as_ref().map_or("loading", |(_, node)| &node.label),
            line.text
        );
    }
}

/// Writes a line of results. Unlike `println!`, it does not panic when the reader has gone.
pub fn say(line: impl std::fmt::Display) -> std::io::Result<()> {
    writeln!(std::io::stdout(), "{line}")
}
