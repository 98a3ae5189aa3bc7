//! `tickwright study` makes anonymous recordings for judges, and adds up their ratings.

use std::path::PathBuf;

use serde_json::json;

use super::Passed;
use super::batches::command;
use super::context::{remark, say};
use crate::lab::study::{Results, Study};

/// The imitation game: makes anonymous recordings for judges, and adds up their ratings
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tickwright study new trial games\n  tickwright trial/judges/games.study\n  tickwright study results trial --export trial"
)]
pub struct Args {
    #[command(subcommand)]
    step: Step,
}

#[derive(clap::Subcommand)]
enum Step {
    /// Shuffles replays into a study. A person goes by the name of the folder that their replay is in
    #[command(after_help = "Example:\n  tickwright study new trial games/ana games/npcs")]
    #[command(after_help = "Example:\n  tickwright study new trial games")]
    New {
        /// The study's folder
        folder: PathBuf,
        /// Replays, or folders of them
        #[arg(required = true, value_name = "PATH")]
        replays: Vec<PathBuf>,
        /// Makes the shuffle repeatable, and so guessable
        #[arg(long)]
        seed: Option<u64>,
    },
    /// Adds up every judge's answers in a study's folder
    #[command(after_help = "Example:\n  tickwright study results trial --export trial")]
    #[command(after_help = "Example:\n  tickwright study results trial --export trial")]
    Results {
        /// The study's folder
        folder: PathBuf,
        /// Also write players.csv, judges.csv and ratings.csv into this folder
        #[arg(long, value_name = "DIR")]
        export: Option<PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

pub fn run(args: &Args) -> anyhow::Result<Passed> {
    let warn = |warnings: &[String]| {
        for warning in warnings {
            remark!("warning: {warning}");
        }
    };
    match &args.step {
        Step::New { folder, replays, seed } => {
            warn(&Study::create(folder, replays, *seed)?);
            let open = command([Study::file(folder).display().to_string()]);
            say(format_args!(
                "Give the judges {}, and keep key.json from them. Each judge runs:\n  {open}",
                folder.join("judges").display()
            ))?;
        }
        Step::Results { folder, export, json } => {
            let results = Results::read(folder)?;
            warn(&results.warnings);
            if let Some(folder) = export {
                results.export(folder)?;
            }
            let [players, judges, ratings] = &results.tables;
            match json {
                true => say(
                    json!({ "players": players.to_json(), "judges": judges.to_json(), "ratings": ratings.to_json() }),
                )?,
                false => say(format_args!("{}\n\n{players}\n\n{judges}", results.summary))?,
            }
        }
    }
    Ok(true)
}
