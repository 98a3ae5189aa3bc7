//! `tickwright fmt` rewrites a project's trees in canonical form.

use tickwright_runtime::{Document, FileKind};

use super::Passed;
use super::context::{Context, remark, report, say};
use crate::disk::save;

/// Rewrites the project's trees in canonical form, keeping their comments
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickwright fmt --check")]
pub struct Args {
    /// Change nothing; list the trees that would change, and fail if there are any
    #[arg(long)]
    check: bool,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Passed> {
    let mut passed = true;
    for (path, text) in context.sources.files(FileKind::Tree) {
        let canonical = text
            .map_err(Clone::clone)
            .and_then(|text| Document::parse(path, text))
            .map(|document| document.to_ron());
        match (canonical, &context.folder) {
            (Ok(canonical), _) if Ok(&*canonical) == text => {}
            (Ok(canonical), Some(folder)) if !args.check => {
                match save::write(&folder.join(path), &canonical) {
                    Ok(()) => say(format_args!("Formatted {path}"))?,
                    Err(error) => {
                        remark!("error: {error:#}");
                        passed = false;
                    }
                }
            }
            (Ok(_), _) => {
                say(format_args!("Would format {path}"))?;
                passed = false;
            }
            (Err(unreadable), _) => {
                report(&unreadable);
                passed = false;
            }
        }
    }
    Ok(passed)
}
