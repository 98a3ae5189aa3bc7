//! `tickwright pack` writes a project as one file for a game to ship.

use std::path::PathBuf;

use tickwright_arena::{check, scenario};
use tickwright_runtime::{Errors, FileKind, Sources};

use super::Passed;
use super::context::{Context, remark, report, say};
use crate::disk::save;
use crate::text::words::count;

/// Checks the project, and writes it as one file for a game to ship. It does not hide the scripts
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickwright pack --out ai.pack")]
pub struct Args {
    /// Where to write it
    #[arg(long, short, value_name = "FILE", default_value = "project.pack")]
    out: PathBuf,
    /// Refuse to pack a project that has warnings too
    #[arg(long)]
    deny_warnings: bool,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Passed> {
    let mut sources = context.sources.clone();
    for path in scenario::paths(&context.sources) {
        sources.remove(path);
    }
    let diagnostics = check(&context.arena(&sources)).diagnostics;
    for diagnostic in &diagnostics {
        report(diagnostic);
    }
    if diagnostics.iter().any(|found| found.is_error() || args.deny_warnings) {
        remark!("Nothing was packed. Mend these first.");
        return Ok(false);
    }
    let text = sources.to_pack().map_err(Errors::from)?;
    let header = text.split_inclusive(',').next().unwrap_or_default();
    save::check_replaceable(&args.out, "a pack of this format", |start| start.starts_with(header))?;
    save::write(&args.out, &text)?;
    say(format_args!(
        "Packed {}, {} and {} into {}. It does not hide them: anyone can read a pack.",
        counted(&sources, FileKind::Tree, "tree"),
        counted(&sources, FileKind::Script, "script"),
        counted(&sources, FileKind::Data, "data file"),
        args.out.display()
    ))?;
    Ok(true)
}

fn counted(sources: &Sources, kind: FileKind, noun: &str) -> String {
    count(sources.files(kind).count(), noun)
}
