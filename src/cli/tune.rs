//! `tickwright tune` looks for better values of a player's marked numbers.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;
use tickwright_arena::lab::{Entrant, Moments};
use tickwright_arena::{Arena, PlayerSpec};
use tickwright_runtime::Sources;

use super::Passed;
use super::batches::{progress_bar, share, stop_on_ctrl_c};
use super::context::{Context, WrongCall, remark, say};
use super::program::ProgramArgs;
use super::seats::{Decks, GameArgs, player, players};
use crate::disk::save;
use crate::lab::tuning::numbers::{text_of, with_values};
use crate::lab::tuning::{self, Goal, Method, Plan, Progress};

/// Looks for better values of the numbers that a tree or an NPC marks with `tune`
///
/// It prints a diff. Ctrl-C stops it, and the same command goes on from there.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tickwright tune starter --against greedy rusher --apply\n  tickwright tune npc:novice --target 35%"
)]
pub struct Args {
    /// A tree's name or path, or `npc:NAME`
    pub player: String,
    /// Its opponents, who share the games evenly. Each fills all the other seats [default: greedy, or each role's usual tree]
    #[arg(long, num_args = 1.., value_name = "PLAYER")]
    against: Vec<String>,
    /// The role that it takes, in a world with roles [default: the one whose tree it is]
    #[arg(long)]
    role: Option<String>,
    /// Aim for this share of the points, such as 35%, and not for the most
    #[arg(long, value_parser = share, value_name = "SHARE")]
    target: Option<f64>,
    /// Aim for the highest mean of this Lua expression at the end of a game, such as "world:turn()"
    #[arg(long, conflicts_with = "target", value_name = "LUA", allow_hyphen_values = true)]
    score: Option<String>,
    /// How to search
    #[arg(long, value_enum, default_value_t)]
    method: Method,
    /// How many sets of values to try, at least 2
    #[arg(long, default_value_t = Plan::TRIALS as u32, value_parser = clap::value_parser!(u32).range(2..=10_000))]
    trials: u32,
    /// The games for each
    #[arg(long, default_value_t = Plan::GAMES as u32, value_parser = clap::value_parser!(u32).range(2..=100_000))]
    games: u32,
    /// The unseen games on which the old and the new values are then checked, at least 20
    #[arg(long, default_value_t = Plan::CHECK_GAMES as u32, value_parser = clap::value_parser!(u32).range(20..=1_000_000), value_name = "GAMES")]
    check: u32,
    #[command(flatten)]
    pub game: GameArgs,
    #[command(flatten)]
    decks: Decks,
    /// How many threads; the result is the same with any number [default: one a core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Where to keep the games so far [default: .tickwright/tuning.json in the project]
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Write the new values, unless the gain is only noise
    #[arg(long)]
    apply: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub program: ProgramArgs,
}

pub fn run(args: &Args, context: &Context) -> Result<Passed> {
    let mut sources = context.sources.clone();
    let tuned = player(&args.player, context, &mut sources)?;
    if args.apply && (context.folder.is_none() || sources != context.sources) {
        return Err(WrongCall(
            "--apply changes only a project's own files; make a project with `tickwright new`"
                .to_owned(),
        )
        .into());
    }
    let opponents = players(&args.against, context, &mut sources)?;
    let mut lab = context.lab(&context.arena(&sources));
    lab.jobs = args.jobs.map_or(0, usize::from);
    let plan = plan(args, &lab.arena, tuned, opponents)?;

    stop_on_ctrl_c(&lab.brake);
    let state = args.state.clone().or_else(|| tuning::state_of(context.folder.as_ref()?));
    let bar = progress_bar(0);
    let found = tuning::tune(&plan, &lab, state.as_deref(), &|so_far| {
        bar.set_length(so_far.games[1] as u64);
        bar.set_position(so_far.games[0] as u64);
        bar.set_message(format!("games {} {}", plot(so_far, 20), so_far.stage));
    });
    bar.finish_and_clear();
    let found = found?;
    let Some(checked) = &found.checked else {
        remark!(
            "{}",
            if state.is_some() {
                found.conclusion()
            } else {
                "Stopped. With --state FILE, a run can be resumed.".to_owned()
            }
        );
        return Ok(false);
    };
    if found.resumed > 0 {
        remark!("It went on from {} games of an earlier run.", found.resumed);
    }

    let diff = diff(&sources, &found, &checked.values)?;
    let target = context.folder.as_ref().filter(|_| args.apply && checked.is_better);
    if let Some(folder) = target {
        apply(folder, &lab.arena, &found, &checked.values)?;
    }
    if args.json {
        let numbers = found.numbers.iter().zip(&checked.values).map(|(number, new)| json!({ "file": number.file, "name": number.name, "old": number.value, "new": new }));
        say(
            json!({ "numbers": numbers.collect::<Vec<_>>(), "trials": found.trials, "check": checked, "conclusion": found.conclusion(), "diff": diff, "applied": target.is_some() }),
        )?;
    } else {
        let (low, high) = extremes(&found);
        say(format_args!(
            "Trials, from {} to {}: {}\n\n{}\n\n{}",
            found.shown(low),
            found.shown(high),
            plot(&found, 60),
            found.conclusion(),
            diff.trim_end()
        ))?;
        if args.apply {
            remark!(
                "{}",
                if target.is_some() {
                    "The new values are written."
                } else {
                    "Nothing was written."
                }
            );
        }
    }
    Ok(!found.misses_target() && (target.is_some() || !args.apply))
}

fn plan(args: &Args, arena: &Arena, tuned: PlayerSpec, opponents: Vec<PlayerSpec>) -> Result<Plan> {
    let table =
        args.game.seated(arena, [std::slice::from_ref(&tuned), &opponents[..]].concat(), &[])?;
    let first = opponents.first().map(|first| Entrant::new(first.clone(), None));
    let (seat, others) = arena.place(
        &table,
        &tuned,
        args.role.as_deref(),
        args.game.others(Vec::from_iter(first)),
    )?;
    let mut seated: Vec<_> = others.into_iter().map(|other| other.player).collect();
    seated.insert(seat, tuned);
    let mut plan = Plan::new(args.game.seated(arena, seated, &args.decks.by_seat())?, opponents);
    plan.seat = seat;
    plan.goal =
        args.target.map(Goal::Target).or(args.score.clone().map(Goal::Score)).unwrap_or(Goal::Wins);
    plan.method = args.method;
    plan.trials = args.trials as usize;
    plan.games = args.games as usize;
    plan.check_games = args.check as usize;
    Ok(plan)
}

/// Gives the unified diff that puts the new values into the player's files.
fn diff(sources: &Sources, found: &Progress, values: &[f64]) -> Result<String> {
    let mut diff = String::new();
    for (path, text) in &with_values(sources, &found.numbers, values)? {
        let old = text_of(sources, path)?;
        diff += &similar::TextDiff::from_lines(old, text)
            .unified_diff()
            .context_radius(1)
            .header(&format!("a/{path}"), &format!("b/{path}"))
            .to_string();
    }
    Ok(diff)
}

/// Writes the new values into the project. Its files are read again, since they may have been edited during the run.
fn apply(folder: &Path, arena: &Arena, found: &Progress, values: &[f64]) -> Result<()> {
    let now = Sources::read(folder)?;
    let all = tuning::numbers::numbers(&now, &arena.manifest(), &found.player)?;
    let files = with_values(&now, &tuning::numbers::found_again(&found.numbers, &all)?, values)?;
    let mut drafts = save::Drafts::default();
    for (path, text) in &files {
        drafts.add(&folder.join(path), text)?;
    }
    drafts.commit()
}

fn extremes(progress: &Progress) -> (f64, f64) {
    progress
        .trials
        .iter()
        .fold((f64::MAX, f64::MIN), |(low, high), &trial| (low.min(trial), high.max(trial)))
}

/// The trials as a line of bars.
fn plot(progress: &Progress, width: usize) -> String {
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let (low, high) = extremes(progress);
    let means = progress
        .trials
        .chunks(progress.trials.len().div_ceil(width).max(1))
        .map(|some| Moments::of(some.iter().copied()).mean);
    means.map(|mean| BARS[(((mean - low) / (high - low) * 8.0) as usize).min(7)]).collect()
}
