//! `tickwright compare` plays a new version of a player against an old one.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use tickwright_arena::lab::{Batch, Verdict};
use tickwright_arena::{Match, PlayerSpec};

use super::Passed;
use super::batches::{PlayArgs, ReportArgs, command, play, play_command};
use super::context::{Context, WrongCall, remark};
use super::program::ProgramArgs;
use super::seats::{Field, GameArgs, player};
use crate::disk::replays;
use crate::lab::git;
use crate::lab::report::MARGIN;

/// Plays a new version of an NPC against an old one until it is clear which is better, and shows what differs
///
/// With one player, the old version is that player as it was at git's HEAD.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tickwright compare starter apprentice\n  tickwright compare starter --rev main --require not-worse"
)]
pub struct Args {
    /// The new version: any player
    pub new: String,
    /// The old version [default: the same name]
    old: Option<String>,
    /// Take the old version from this git revision
    #[arg(long, value_name = "REVISION")]
    rev: Option<String>,
    /// Take it from this copy of the project
    #[arg(long, value_name = "DIR", conflicts_with = "rev")]
    old_project: Option<PathBuf>,
    #[command(flatten)]
    pub game: GameArgs,
    #[command(flatten)]
    field: Field,
    /// The deck of both [default: the world's usual one]
    #[arg(long)]
    deck: Option<String>,
    /// The most games
    #[arg(long, default_value = "20000")]
    games: NonZeroUsize,
    /// The smallest difference that matters. Half the margin takes four times the games
    #[arg(long, value_name = "ELO", default_value_t = MARGIN as u16, value_parser = clap::value_parser!(u16).range(1..=400))]
    margin: u16,
    /// Fail unless the new version is shown to be this
    #[arg(long, value_enum)]
    require: Option<Requirement>,
    /// Play only the game of this number, and tell it move by move
    #[arg(long = "game", value_name = "N")]
    only: Option<usize>,
    /// Write that game's replay, or with --program its recording
    #[arg(long, value_name = "FILE", requires = "only")]
    record: Option<PathBuf>,
    #[command(flatten)]
    playing: PlayArgs,
    #[command(flatten)]
    reporting: ReportArgs,
    #[command(flatten)]
    pub program: ProgramArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Requirement {
    Better,
    NotWorse,
}

pub fn run(args: &Args, context: &Context) -> anyhow::Result<Passed> {
    let mut sources = context.sources.clone();
    let old_name = args.old.as_ref().unwrap_or(&args.new);
    let players =
        vec![player(&args.new, context, &mut sources)?, player(old_name, context, &mut sources)?];
    let others = args.field.entrants(&args.game, context, &mut sources)?;
    let mut lab = context.lab(&context.arena(&sources));
    let setup = args.game.seated(&lab.arena, players, &[args.deck.clone(), args.deck.clone()])?;
    let mut batch = Batch::new(setup, args.games.get());
    args.playing.prepare(&mut lab, &mut batch);
    batch.entrants[0].given.clone_from(&args.new);
    batch.entrants[1].given.clone_from(old_name);
    batch.margin = Some(args.margin.into());
    args.field.arrange(&mut batch, &lab.arena, others)?;

    let old =
        match (&args.old_project, args.rev.as_deref().or(args.old.is_none().then_some("HEAD"))) {
            (Some(folder), _) => Some(Context::find(&context.worlds, Some(folder), None)?.sources),
            (_, Some(revision)) => {
                let folder = context.folder.as_ref().ok_or(
                    "the built-in starter has no older version; name a second player".to_owned(),
                );
                Some(
                    folder
                        .and_then(|folder| git::sources_at(folder, revision))
                        .map_err(WrongCall)?,
                )
            }
            _ => None,
        };
    if let Some(old) = old {
        lab = lab.with_old(&old);
        batch.entrants[1].is_old = true;
        // An error's path alone would send its reader to today's file.
        let mut alone = batch.setup(&lab.arena, [0, 1], 1)?;
        for (seat, entrant) in batch.lineup([0, 1], 1).seats.into_iter().enumerate() {
            if !entrant.is_old {
                *alone.player_mut(seat) = PlayerSpec::Random;
            }
        }
        Match::new(lab.old.as_ref().unwrap_or(&lab.arena), &alone)
            .inspect_err(|_| remark!("The old version cannot be played:"))?;
    }
    if let Some((game, program)) = args.only.zip(context.program.as_ref()) {
        let (files, setup) = lab.deal(&batch, [0, 1], game)?;
        return program.play(files, &setup, args.record.as_deref(), args.reporting.json);
    } else if let Some(game) = args.only {
        let recorder = lab.record(&batch, [0, 1], game, 0)?;
        if let Some(file) = &args.record {
            replays::write(file, recorder.replay())?;
        }
        super::play::tell(&recorder, args.reporting.json)?;
        return Ok(recorder.game().fault().is_none());
    }

    let report = play(&lab, &batch, &args.reporting)?;
    let passed = args.reporting.tell(&report, &|game| match lab.old {
        Some(_) => {
            let mut arguments: Vec<_> = std::env::args_os()
                .skip(1)
                .map(|word| word.to_string_lossy().into_owned())
                .collect();
            arguments.insert(
                arguments.iter().position(|word| word == "--").unwrap_or(arguments.len()),
                format!("--game={}", game.number),
            );
            Ok(command(arguments))
        }
        None => play_command(&lab, &batch, context, game),
    })?;
    let unmet = match (args.require, report.results.verdict()) {
        (None, _)
        | (_, Some(Verdict::Better))
        | (Some(Requirement::NotWorse), Some(Verdict::Same)) => return Ok(passed),
        (Some(Requirement::Better), _) => "better",
        _ => "at least as good",
    };
    remark!("The new version has not been shown to be {unmet}.");
    Ok(false)
}
