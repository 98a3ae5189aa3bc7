//! What the commands share: the project that they work on, and how they speak.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use tickwright_arena::lab::{Lab, OutsideGame};
use tickwright_arena::{Arena, Worlds};
use tickwright_runtime::{
    Diagnostic, Document, Errors, FileKind, Limits, LogKind, LogLine, Sources, suggest, tree_name,
};

use crate::project::overlooked;
use crate::project::{self, STARTER};

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic when the reader has gone.
macro_rules! remark {
    ($($words:tt)*) => {
        _ = std::io::Write::write_fmt(&mut std::io::stderr(), format_args!("{}\n", format_args!($($words)*)))
    };
}
pub(super) use remark;

/// A mistake in how the command was called, rather than in a file.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongCall(pub String);

pub struct Context {
    /// The project's folder, or `None` for the built-in starter.
    pub folder: Option<PathBuf>,
    pub sources: Sources,
    pub worlds: Worlds,
    /// The program in which games are played, if they are not played here.
    pub program: Option<Program>,
}

/// A game's own program, which has come to the lab.
pub struct Program {
    pub game: Arc<OutsideGame>,
    /// The flags that name it.
    pub flags: Vec<String>,
}

impl Context {
    /// With no project `named`, a tree `file` that lies in one brings that project with it. Failing that, it is the one
    /// around the current folder, and failing that the starter. Also warns of any files that the project does not read.
    pub fn find(worlds: &Worlds, named: Option<&Path>, file: Option<&str>) -> Result<Self> {
        let context = Self::find_quietly(worlds, named, file)?;
        if context.folder.is_none() {
            note_starter();
        }
        for warning in context.overlooked() {
            remark!("warning: {}", overlooked::in_words(&warning));
        }
        Ok(context)
    }

    /// Finds the project as [`find`](Self::find) does, but reports nothing, for a command that does its own reporting.
    pub fn find_quietly(worlds: &Worlds, named: Option<&Path>, file: Option<&str>) -> Result<Self> {
        let folder = match named {
            Some(folder) if project::is_project(folder) => Some(folder.to_owned()),
            Some(folder) => return Err(not_a_project(folder).into()),
            None => match file.and_then(|file| project::locate(Path::new(file))) {
                Some((holder, _)) => Some(holder),
                None => current_project(),
            },
        };
        let sources =
            folder.as_ref().map_or_else(|| Ok(worlds.added_to(&STARTER)), Sources::read)?;
        let worlds = worlds.for_project(&sources, Limits::default());
        Ok(Self { folder, worlds, sources, program: None })
    }

    /// Readies some files for the program's worlds. They are the project's, and perhaps trees from outside it.
    pub fn arena(&self, sources: &Sources) -> Arena {
        project::arena(&self.worlds, sources)
    }

    pub fn lab(&self, arena: &Arena) -> Lab {
        let mut lab = Lab::new(arena);
        lab.outside = self.program.as_ref().map(|program| program.game.clone());
        lab
    }

    /// A warning for each file that looks meant for the project, and is not read.
    pub fn overlooked(&self) -> Vec<Diagnostic> {
        match &self.folder {
            Some(folder) => {
                [overlooked::on_disk(folder), overlooked::in_sources(&self.sources)].concat()
            }
            // A misspelt `trees` may be why this folder is no project.
            None => overlooked::misspelt_trees(Path::new(".")),
        }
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

pub fn note_starter() {
    remark!("note: this folder is not in a project, so the built-in starter stands in for one");
}

/// The project around the current folder. If it is one above, the user is told which.
pub fn current_project() -> Option<PathBuf> {
    let here = Path::new(".");
    let folder = project::around(here)?;
    if folder != here {
        remark!("note: using the project in {}", folder.display());
    }
    Some(folder)
}

pub fn not_a_project(folder: &Path) -> WrongCall {
    if let Some(project) = project::around(folder) {
        return WrongCall(format!(
            "{} is not a project, but lies in one: {}",
            folder.display(),
            project.display()
        ));
    }
    let why =
        if folder.exists() { "is not a project: it has no trees folder" } else { "does not exist" };
    WrongCall(format!("{0} {why}; `tickwright new {0}` makes a project there", folder.display()))
}

pub fn report(diagnostic: &Diagnostic) {
    let coloured = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    remark!("{}\n", diagnostic.render(coloured));
}

/// Shows what a tree printed or was refused. Faults are reported in full by the caller.
pub fn report_log(line: LogLine) {
    if line.kind != LogKind::Fault {
        remark!(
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

/// Gives the name that this program was started by. One with worlds of its own is not called `tickwright`.
pub fn program_name() -> String {
    let program = std::env::args_os().next().map(PathBuf::from).unwrap_or_default();
    program.file_stem().map_or("tickwright".into(), |name| name.to_string_lossy().into_owned())
}
