//! `tickwright best-deck` looks for the Fantasy Markets deck that does best against the project's own.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::Passed;
use super::batches::{progress_bar, stop_on_ctrl_c};
use super::context::{Context, remark, say};
use super::seats::player;
use crate::disk::save;
use crate::lab::deck_search::{self, Plan};

/// Looks for the Fantasy Markets deck that does best against the project's own
///
/// A deck that is far ahead shows which cards are too strong.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tickwright best-deck\n  tickwright best-deck --player starter --out data/decks/found.ron"
)]
pub struct Args {
    /// Who plays both sides. The best deck for one player may not be the best for another
    #[arg(long, default_value = "greedy")]
    pub player: String,
    /// How many rounds of 80 decks to try
    #[arg(long, default_value_t = Plan::ROUNDS as u32, value_parser = clap::value_parser!(u32).range(1..=1000))]
    rounds: u32,
    /// The games for each of those decks
    #[arg(long, default_value_t = Plan::GAMES as u32, value_parser = clap::value_parser!(u32).range(2..=100_000))]
    games: u32,
    /// The unseen games on which the best is then checked
    #[arg(long, default_value_t = Plan::CHECK_GAMES as u32, value_parser = clap::value_parser!(u32).range(20..=1_000_000), value_name = "GAMES")]
    check: u32,
    /// Decides the decks that are tried, and the deals
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many threads; the result is the same with any number [default: one a core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Write the deck to this file, which must be new
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, context: &Context) -> Result<Passed> {
    if let Some(file) = &args.out {
        ensure!(!file.exists(), "{} is already there; nothing was written", file.display());
    }
    let mut sources = context.sources.clone();
    let mut plan = Plan::new(player(&args.player, context, &mut sources)?);
    plan.seed = args.seed;
    plan.rounds = args.rounds as usize;
    plan.games = args.games as usize;
    plan.check_games = args.check as usize;
    let mut lab = context.lab(&context.arena(&sources));
    lab.jobs = args.jobs.map_or(0, usize::from);

    stop_on_ctrl_c(&lab.brake);
    let bar = progress_bar(plan.rounds).with_message("rounds");
    let found = deck_search::search(&plan, &lab, &|_| bar.inc(1));
    bar.finish_and_clear();
    let found = found?;
    if found.checks.is_empty() {
        remark!("{}", found.conclusion());
        return Ok(false);
    }
    if args.json {
        let deck: serde_json::Map<_, _> = found
            .cards
            .iter()
            .map(|(card, copies)| (card.key.to_string(), json!(copies)))
            .collect();
        say(
            json!({ "score": found.score(), "far_ahead": found.is_far_ahead(), "against": found.scores().to_json(), "deck": deck }),
        )?;
    } else {
        say(format_args!("{}\n\n{}\n\n{}", found.conclusion(), found.scores(), found.list()))?;
    }
    if let Some(file) = &args.out {
        save::write(file, &found.to_ron())?;
        remark!("Wrote {}.", file.display());
    }
    Ok(true)
}
