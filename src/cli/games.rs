//! `games`, and the arguments that say which games to use, which `learn` shares.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use tickwright_arena::lab::{Batch, Lab};
use tickwright_arena::learning::{Example, Features};
use tickwright_arena::tells::Subject;

use super::Passed;
use super::batches::{progress_bar, stop_on_ctrl_c};
use super::context::{Context, WrongCall};
use super::seats::{Decks, GameArgs, player};
use crate::lab::{game_data, learning};

/// Writes positions, moves and outcomes as CSV, a row for each move, in a world whose moves have features
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tickwright games --player starter --games 1000 --out games.csv\n  tickwright games --replays replays"
)]
pub struct Args {
    #[command(flatten)]
    pub source: Source,
    /// Where to write it [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Source {
    /// Whose moves to study. In replays it may be `human` [default there: a person if one plays, else both seats]
    #[arg(long, required_unless_present_any = ["replays", "records"])]
    pub player: Option<String>,
    /// Use these replays, or folders of them, and play no games
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with_all = ["against", "games", "world", "seed", "deck_a", "deck_b", "decks", "moves", "option", "seats"])]
    replays: Vec<PathBuf>,
    /// Use this table of moves, and play no games. It has the columns `game` and `move`, and may have `player` and `seconds`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["replays", "against", "games", "seed"])]
    pub records: Option<PathBuf>,
    /// Use only so many of the replays, the most lately saved
    #[arg(long, value_name = "N", requires = "replays")]
    recent: Option<NonZeroUsize>,
    /// Who it plays [default: itself]
    #[arg(long, value_name = "PLAYER")]
    against: Option<String>,
    /// How many games to play
    #[arg(long, default_value = "1000")]
    games: NonZeroUsize,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    decks: Decks,
}

impl Source {
    /// Gives the games as examples to learn from, with the lab that they came from and their world's features.
    pub fn examples(&self, context: &Context) -> Result<(Lab, Features, Vec<Example>)> {
        let (lab, subject) = self.prepare(context)?;
        let progress = progress_bar(subject.games()).with_message("games");
        let examples = learning::examples(&lab, &subject, &|_| progress.inc(1));
        progress.finish_and_clear();
        let features = Features::of_spec(context.worlds.spec(subject.world())?)?;
        Ok((lab, features, examples?))
    }

    /// The games, and a lab to play them in which Ctrl-C stops.
    fn prepare(&self, context: &Context) -> Result<(Lab, Subject)> {
        let mut sources = context.sources.clone();
        let (subject, arena) = match &self.player {
            who if let Some(file) = &self.records => {
                let arena = context.arena(&sources);
                (self.game.records(&arena, &self.decks.by_seat(), file, who.as_deref())?, arena)
            }
            Some(first) if self.replays.is_empty() => {
                let studied = player(first, context, &mut sources)?;
                let other = player(self.against.as_ref().unwrap_or(first), context, &mut sources)?;
                let arena = context.arena(&sources);
                let setup = self.game.against(&arena, studied, other, &self.decks.by_seat())?;
                (Subject::Batch(Box::new(Batch::new(setup, self.games.get()))), arena)
            }
            who => {
                let who = who.as_deref().map(str::parse).transpose()?;
                let recorded = learning::recorded(
                    &context.worlds,
                    &self.replays,
                    who.as_ref(),
                    self.recent.map(NonZeroUsize::get),
                );
                (
                    recorded.map_err(|error| WrongCall(format!("{error:#}")))?,
                    context.arena(&sources),
                )
            }
        };
        let lab = Lab::new(&arena);
        stop_on_ctrl_c(&lab.brake);
        Ok((lab, subject))
    }
}

pub fn run(args: &Args, context: &Context) -> Result<Passed> {
    let (lab, subject) = args.source.prepare(context)?;
    let progress = progress_bar(subject.games()).with_message("games");
    let count = |_| progress.inc(1);
    let written = match &args.out {
        Some(file) => game_data::save(file, &lab, &subject, &count),
        None => game_data::write(&mut std::io::stdout(), &lab, &subject, &count),
    };
    progress.finish_and_clear();
    written.map(|()| true)
}
