//! `tickwright check` reports the mistakes in a project's files.

use serde_json::json;
use tickwright_arena::{Arena, check};
use tickwright_runtime::Options;

use super::Passed;
use super::context::{Context, note_starter, report, say};
use crate::project::FALLBACK;
use crate::text::lua::Surroundings;
use crate::text::words::count;

/// Reports the mistakes in the project's trees, scripts and data, and fails if one is an error
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickwright check --deny-warnings")]
pub struct Args {
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Also warn of each Lua action that would start again in a loaded game
    #[arg(long)]
    saves: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Passed> {
    let mut options = Options::default();
    options.warn_of_restarts = args.saves;
    let arena = Arena::for_worlds(&context.worlds, &context.sources, &FALLBACK, &options);
    let mut checked = check(&arena);
    let misspelt =
        Surroundings::of(&context.sources, &arena.manifests()).lint(&checked.diagnostics);
    checked.diagnostics.extend(misspelt);
    checked.diagnostics.extend(context.overlooked());
    if args.json && context.folder.is_none() {
        note_starter();
    }
    let errors = checked.diagnostics.iter().filter(|found| found.is_error()).count();
    let warnings = checked.diagnostics.len() - errors;
    if args.json {
        let diagnostics = checked.diagnostics.iter().map(|found| {
            json!({
                "severity": found.severity(), "code": found.code(), "message": found.message(),
                "file": found.file(), "line": found.line(), "column": found.column(), "help": found.help(),
            })
        });
        let trees =
            checked.trees.iter().map(|(path, nodes)| json!({ "path": path, "nodes": nodes }));
        say(
            json!({ "diagnostics": diagnostics.collect::<Vec<_>>(), "trees": trees.collect::<Vec<_>>() }),
        )?;
    } else {
        for diagnostic in &checked.diagnostics {
            report(diagnostic);
        }
        let place = if context.folder.is_some() {
            ""
        } else {
            " of the built-in starter, since this folder is not a project"
        };
        say(format_args!(
            "Checked {}{place}: {}, {}.",
            count(checked.trees.len(), "tree"),
            count(errors, "error"),
            count(warnings, "warning")
        ))?;
    }
    Ok(errors == 0 && (warnings == 0 || !args.deny_warnings))
}
