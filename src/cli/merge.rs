//! `tickwright merge` adds up the shards of a batch.

use std::path::PathBuf;

use anyhow::{Context as _, anyhow};
use tickwright_arena::lab::{Lab, Results};

use super::Passed;
use super::batches::{ReportArgs, play_command, reaches, share};
use super::context::{Context, WrongCall};
use crate::lab::report::{Report, read_shard};

/// Adds up the shards of a `simulate` or a `tournament`, and gives just what one run would have
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tickwright simulate starter greedy --shard 1/2 > one.json\n  tickwright simulate starter greedy --shard 2/2 > two.json\n  tickwright merge one.json two.json"
)]
pub struct Args {
    /// What each shard printed, in any order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Fail if A, of a `simulate`, scores less than this: 0.55, or 55%
    #[arg(long, value_name = "SCORE", value_parser = share)]
    min_score: Option<f64>,
    #[command(flatten)]
    reporting: ReportArgs,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Passed> {
    let shards = args.files.iter().map(|file| {
        let name = file.display().to_string();
        let bytes = std::fs::read(file)
            .map_err(|error| WrongCall(format!("cannot read {name}: {error}")))?;
        let shard = read_shard(&bytes)
            .map_err(anyhow::Error::msg)
            .with_context(|| format!("{name} is not a shard that can be merged"))?;
        anyhow::Ok((name, shard))
    });
    let report =
        Report::of(Results::merge(shards.collect::<Result<_, _>>()?).map_err(|why| anyhow!(why))?);
    if args.min_score.is_some() && report.results.tallies.len() > 1 {
        return Err(WrongCall(
            "--min-score is for two players, and this is a tournament".to_owned(),
        )
        .into());
    }
    let lab = Lab::new(&context.arena(&context.sources));
    let passed = args
        .reporting
        .tell(&report, &|game| play_command(&lab, &report.results.batch, context, game))?;
    Ok(reaches(&report, args.min_score) && passed)
}
