//! The command line: a file for each command.
//!
//! Exit 0 is success, 1 is findings or failure, and 2 is a wrong call. Results go to standard
//! output; progress and diagnostics go to standard error.

mod analyse;
mod batches;
mod best_deck;
mod check;
mod compare;
mod completions;
mod context;
mod edit;
mod export;
mod fmt;
mod games;
mod import;
mod learn;
mod luals;
mod merge;
mod merge_tree;
mod new;
mod pack;
mod play;
mod program;
mod replay;
mod run;
mod seats;
mod simulate;
mod stand_ins;
mod study;
mod tells;
mod test;
mod tournament;
mod tune;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use context::{Context, WrongCall, remark, report};
use tickwright_runtime::Errors;

use crate::editor::Extensions;

/// Behaviour trees for game AI. With no command, opens the editor.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:\n  tickwright new my-npcs && tickwright my-npcs\n  tickwright simulate starter random"
)]
struct Cli {
    /// A project folder, a tree in one, a replay, a recording or a study, to open in the editor
    #[arg(value_name = "DIR or TREE")]
    open: Option<PathBuf>,

    /// The project [default: the one that the current folder is in, else the starter]
    #[arg(long, global = true, value_name = "DIR")]
    project: Option<PathBuf>,

    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    New(new::Args),
    Check(check::Args),
    Fmt(fmt::Args),
    Run(run::Args),
    Play(play::Args),
    Replay(replay::Args),
    Analyse(analyse::Args),
    Simulate(simulate::Args),
    Compare(compare::Args),
    Tournament(tournament::Args),
    Merge(merge::Args),
    Tells(tells::Args),
    Study(study::Args),
    Test(test::Args),
    Tune(tune::Args),
    BestDeck(best_deck::Args),
    Learn(learn::Args),
    Games(games::Args),
    Pack(pack::Args),
    MergeTree(merge_tree::Args),
    Import(import::Args),
    Export(export::Args),
    Luals(luals::Args),
    Completions(completions::Args),
}

/// Whether a command that ran to its end found nothing wrong.
type Passed = bool;

/// Runs the command that the process was started with.
pub fn main(extensions: Extensions) -> ExitCode {
    match run(Cli::parse(), extensions) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => fail(&error),
    }
}

fn run(cli: Cli, extensions: Extensions) -> anyhow::Result<Passed> {
    let Some(command) = cli.command else { return edit::run(extensions, cli.open, cli.project) };
    if let Some(stray) = cli.open {
        return Err(WrongCall(format!(
            "`{}` comes before the command; to name a project, use --project",
            stray.display()
        ))
        .into());
    }
    let worlds = &extensions.worlds;
    let context = |file: Option<&str>| Context::find(worlds, cli.project.as_deref(), file);
    match command {
        Command::New(args) => new::run(&args, worlds),
        Command::Check(args) => {
            check::run(&args, &Context::find_quietly(worlds, cli.project.as_deref(), None)?)
        }
        Command::Fmt(args) => fmt::run(&args, &context(None)?),
        Command::Run(args) => run::run(&args, &context(Some(&args.tree))?),
        Command::Play(mut args) => {
            let context =
                args.program.start(context(args.seats.tree_file())?, &mut args.seats.game)?;
            play::run(&args, &context)
        }
        Command::Simulate(mut args) => {
            let context =
                args.program.start(context(args.seats.tree_file())?, &mut args.seats.game)?;
            Ok(simulate::run(&args, &context)? & program::report_lost_games(&context))
        }
        Command::Analyse(args) => analyse::run(&args, &context(seats::tree_file(&args.player))?),
        Command::Compare(mut args) => {
            let context =
                args.program.start(context(seats::tree_file([&args.new]))?, &mut args.game)?;
            Ok(compare::run(&args, &context)? & program::report_lost_games(&context))
        }
        Command::Tournament(mut args) => {
            let context =
                args.program.start(context(seats::tree_file(&args.players))?, &mut args.game)?;
            Ok(tournament::run(&args, &context)? & program::report_lost_games(&context))
        }
        Command::Merge(args) => {
            merge::run(&args, &Context::find_quietly(worlds, cli.project.as_deref(), None)?)
        }
        Command::Tells(args) => tells::run(&args, &context(seats::tree_file([&args.player]))?),
        Command::Study(args) => study::run(&args),
        Command::Replay(args) => replay::run(&args, worlds),
        Command::Test(args) => test::run(&args, &context(None)?),
        Command::Tune(mut args) => {
            let context =
                args.program.start(context(seats::tree_file([&args.player]))?, &mut args.game)?;
            Ok(tune::run(&args, &context)? & program::report_lost_games(&context))
        }
        Command::BestDeck(args) => {
            best_deck::run(&args, &context(seats::tree_file([&args.player]))?)
        }
        Command::Learn(args) => learn::run(&args, &context(seats::tree_file(&args.source.player))?),
        Command::Games(args) => games::run(&args, &context(seats::tree_file(&args.source.player))?),
        Command::Luals(_) => {
            luals::run(&Context::find_quietly(worlds, cli.project.as_deref(), None)?)
        }
        Command::Completions(args) => completions::run(&args),
        Command::Pack(args) => pack::run(&args, &context(None)?),
        Command::MergeTree(args) => merge_tree::run(&args, cli.project),
        Command::Import(args) => import::run(&args, worlds, cli.project),
        Command::Export(args) => export::run(&args, &context(Some(&args.tree))?),
    }
}

fn fail(error: &anyhow::Error) -> ExitCode {
    use tickwright_arena::Error as ArenaError;
    // Whoever was reading, such as `head`, has seen enough.
    if error
        .downcast_ref::<std::io::Error>()
        .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    let from_arena = error.downcast_ref::<ArenaError>();
    match (from_arena, error.downcast_ref::<Errors>()) {
        (Some(ArenaError::Files(errors)), _) | (_, Some(errors)) => {
            for diagnostic in errors.diagnostics() {
                report(diagnostic);
            }
        }
        _ => remark!("error: {error:#}"),
    }
    let wrong_call = error.is::<WrongCall>() || matches!(from_arena, Some(ArenaError::Unknown(_)));
    ExitCode::from(if wrong_call { 2 } else { 1 })
}

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, Parser};

    use super::Cli;

    #[test]
    fn every_command_has_an_example_that_it_accepts() {
        let mut waiting = vec![Cli::command()];
        while let Some(command) = waiting.pop() {
            waiting.extend(command.get_subcommands().cloned());
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<_> = help
                .split(['\n', '&', '>'])
                .filter(|part| part.trim().starts_with("tickwright "))
                .collect();
            assert!(!examples.is_empty(), "{} has no example", command.get_name());
            for example in examples {
                assert!(Cli::try_parse_from(shlex::split(example).unwrap()).is_ok(), "{example}");
            }
        }
    }
}
