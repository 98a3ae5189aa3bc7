//! `tickwright import` brings in trees from other tools' formats.

use std::path::PathBuf;

use anyhow::{Result, bail};
use serde_json::json;
use tickwright_runtime::{FileKind, Sources};

use super::Passed;
use super::context::{WrongCall, current_project, remark, say};
use crate::disk::save::Drafts;
use crate::exchange;
use crate::project::{self, Template};
use crate::text::words::count;

/// Brings in trees from BehaviorTree.CPP (XML, versions 3 and 4) or behavior3 (JSON)
///
/// Trees go in a folder named after the file, and their leaves in a script for you to fill in.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickwright import patrol.xml --into my-npcs")]
pub struct Args {
    /// A tree, a project or a list of nodes. Its content tells the format
    file: PathBuf,
    /// The project to add to, which is made if need be [default: the current one]
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
    /// Replace trees that are there. Scripts are never replaced
    #[arg(long, alias = "overwrite")]
    force: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(
    args: &Args,
    worlds: &tickwright_arena::Worlds,
    project: Option<PathBuf>,
) -> Result<Passed> {
    let folder = args.into.clone().or(project).or_else(current_project);
    let folder = folder.ok_or(WrongCall(
        "this folder is no project; name one, new or old, with --into DIR".to_owned(),
    ))?;
    if !args.file.exists() {
        return Err(WrongCall(format!("{} does not exist", args.file.display())).into());
    }
    let has_files = ["trees", "scripts"].iter().any(|top| folder.join(top).is_dir());
    let sources = if has_files { Sources::read(&folder)? } else { Sources::new() };
    let imported = exchange::import(&args.file, worlds, &sources)?;
    let clashes = imported.clashes(sources.files(FileKind::Tree).map(|(path, _)| path));
    if let ([first, others @ ..], false) = (&clashes[..], args.force) {
        let more = if others.is_empty() {
            String::new()
        } else {
            format!(", with {}", count(others.len(), "other tree"))
        };
        bail!(
            "{} is already there{more}; nothing was written. To replace trees, add --force",
            folder.join(first).display()
        );
    }
    let mut drafts = if has_files {
        Drafts::default()
    } else {
        project::draft(worlds, &folder, Template::Empty)?
    };
    for (path, text) in &imported.files {
        drafts.add(&folder.join(path), text)?;
    }
    drafts.commit()?;
    if args.json {
        let files: Vec<_> = imported.files.iter().map(|(path, _)| path).collect();
        say(json!({ "trees": imported.trees, "files": files, "warnings": imported.warnings }))?;
        return Ok(true);
    }
    for warning in &imported.warnings {
        remark!("warning: {warning}");
    }
    for (path, _) in &imported.files {
        say(format_args!("Wrote {}", folder.join(path).display()))?;
    }
    say(format_args!(
        "Imported {}, with {}.",
        count(imported.trees.len(), "tree"),
        count(imported.warnings.len(), "warning")
    ))?;
    Ok(true)
}
