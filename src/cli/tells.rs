//! `tickwright tells` reports what may give a player away as a machine.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use tickwright_arena::lab::{Batch, Lab};
use tickwright_arena::npc::Difficulty;
use tickwright_arena::tells::{Criterion, Lapse, Subject, Tells};
use tickwright_arena::{PlayerSpec, Search};

use super::Passed;
use super::batches::{command, progress_bar, stop_on_ctrl_c};
use super::context::{Context, WrongCall, remark, say};
use super::seats::{GameArgs, player};
use crate::disk::replays;
use crate::lab::report::words::percent;
use crate::lab::{people, tells};

/// How many lapses of each kind are told in words.
const SHOWN: usize = 3;

/// Reports what may give a player of a turn-based game away: its timing, expertise, personality and habits
///
/// These are proxies; only judges can tell. Exits 1 if it flags anything.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tickwright tells npc:novice --record games\n  tickwright tells human --replays games/ana"
)]
pub struct Args {
    /// Whose: any player, or with --replays also `human`
    pub player: String,
    /// Look at that player's seats in these replays, or folders of them, and play no games
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with_all = ["against", "games", "deck", "seed", "record", "world", "option", "seats", "moves"])]
    replays: Vec<PathBuf>,
    /// Look at that player's rows in this table of moves, or with `human` at everyone's, and play no games
    #[arg(long, value_name = "FILE", conflicts_with_all = ["replays", "against", "deck", "seed", "record"])]
    records: Option<PathBuf>,
    /// Compare think times with these people's: a folder of replays, or a table [default: the project's people/, else published figures]
    #[arg(long, value_name = "PATH")]
    people: Option<PathBuf>,
    /// The level that it claims to play at [default: an NPC's difficulty, else easy]
    #[arg(long, value_parser = ["easy", "normal", "hard"])]
    level: Option<String>,
    /// Who fills the other seats [default: the world's usual tree, such as starter, else greedy]
    #[arg(long, value_name = "PLAYER")]
    against: Option<String>,
    /// How many games. Of a table, so many are taken at even steps
    #[arg(long, default_value = "40")]
    games: NonZeroUsize,
    /// The deck of every seat [default: one of an NPC's own, else the world's usual one]
    #[arg(long)]
    deck: Option<String>,
    #[command(flatten)]
    game: GameArgs,
    /// The search that each move is held against
    #[arg(long, default_value = Tells::JUDGE, value_name = "SEARCH")]
    judge: Search,
    /// Write the games that have a lapse into this folder, and link each lapse to its moment
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Print JSON, with every lapse
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, context: &Context) -> Result<Passed> {
    let mut sources = context.sources.clone();
    let (subject, mut files) = if let Some(file) = &args.records {
        let who = Some(args.player.as_str()).filter(|who| *who != "human");
        let mut subject = args.game.records(&context.arena(&sources), &[], file, who)?;
        if let Subject::Recorded(games) = &mut subject {
            let wanted = games.len().min(args.games.get());
            *games = (0..wanted).map(|place| games[place * games.len() / wanted].clone()).collect();
        }
        (subject, Vec::new())
    } else if args.replays.is_empty() {
        let studied = player(&args.player, context, &mut sources)?;
        let world = args.game.world(&context.arena(&sources), std::slice::from_ref(&studied));
        let usual = context.worlds.spec(&world)?.usual_tree.as_deref();
        let other = match args.against.as_deref().filter(|against| Some(*against) != usual) {
            Some(against) => player(against, context, &mut sources)?,
            // A project need not have the usual tree.
            None => usual
                .map(|tree| context.tree(tree, &mut sources))
                .transpose()?
                .flatten()
                .map_or(PlayerSpec::Greedy, PlayerSpec::Tree),
        };
        let mut setup = args.game.against(&context.arena(&sources), studied, other, &[])?;
        for seat in 0..setup.seats() {
            setup.deck_mut(seat).clone_from(&args.deck);
        }
        (Subject::Batch(Box::new(Batch::new(setup, args.games.get()))), Vec::new())
    } else {
        tells::recorded(&context.worlds, &args.replays, &args.player.parse()?)
            .map_err(|error| WrongCall(format!("{error:#}")))?
    };
    let people = match (&args.people, &context.folder) {
        (Some(path), _) => Some(people::at(path, subject.world())?),
        // A person's own games must not be compared with themselves.
        (None, Some(project)) if args.player != "human" => {
            people::of_project(project, subject.world())?
        }
        (None, _) => None,
    };
    let lab = Lab::new(&context.arena(&sources));
    let progress = progress_bar(subject.games()).with_message("games");
    stop_on_ctrl_c(&lab.brake);
    let found = lab.tells(&subject, &args.judge, |_| progress.inc(1));
    progress.finish_and_clear();
    let mut found = found?;
    if let Some(people) = people {
        found.compare_with(people);
    }
    found.level = match args.level.as_deref() {
        Some("easy") => Difficulty::Easy,
        Some("normal") => Difficulty::Normal,
        Some(_) => Difficulty::Hard,
        None => found.level,
    };
    if let (Subject::Batch(batch), Some(folder)) = (&subject, &args.record) {
        lab.brake.release();
        files = (0..found.games()).map(|game| folder.join(format!("game-{game}.replay"))).collect();
        for game in found.lapses.iter().map(|lapse| lapse.game).collect::<BTreeSet<_>>() {
            replays::write(
                &files[game],
                lab.record(batch, batch.first_pairing(), game, 0)?.replay(),
            )?;
        }
    }
    let link = |lapse: &Lapse| Some(replays::link(files.get(lapse.game)?, lapse.moves));
    if args.json {
        say(tells::json(&args.player, &found, &link))?
    } else {
        tell(&args.player, &found, &link)?
    }
    if files.is_empty() && args.records.is_none() && !found.lapses.is_empty() {
        remark!("With --record DIR, each lapse is linked to its moment in a replay.");
    }
    Ok(found.flags().is_empty() && found.games() == subject.games())
}

fn tell(
    name: &str,
    found: &Tells,
    link: &dyn Fn(&Lapse) -> Option<PathBuf>,
) -> std::io::Result<()> {
    let lapses = |habit| -> std::io::Result<()> {
        for lapse in found.lapses.iter().filter(|lapse| lapse.habit == habit).take(SHOWN) {
            let place = link(lapse)
                .map_or(format!("game {}, move {}", lapse.game, lapse.moves), |link| {
                    command([link.display().to_string()])
                });
            say(format_args!("    {}\n      {place}", tells::sentence(lapse)))?;
        }
        Ok(())
    };
    say(tells::conclusion(name, found))?;
    for (criterion, heading) in tells::HEADINGS {
        say(format_args!("\n{heading}"))?;
        for flag in found.flags().iter().filter(|flag| flag.criterion == criterion) {
            say(format_args!("  ! {}", flag.text))?;
        }
        match criterion {
            _ if let Some(lack) = tells::lacking(found, criterion) => {
                say(format_args!("  {lack}"))?
            }
            Criterion::ThinkTime => {
                let timing = found.timing();
                say(format_args!(
                    "  {}\n{}\n  Half its moves take over {:.1} s. People at that pace lie between [ and ]:",
                    tells::comparison(found),
                    tells::timing(found),
                    timing.median
                ))?;
                for bin in timing.histogram {
                    let [length, least, most] = [bin.share, bin.band[0], bin.band[1]]
                        .map(|share| (50.0 * share).round() as usize);
                    let mark = |place| {
                        if place == least {
                            '['
                        } else if place == most + 1 {
                            ']'
                        } else if place < length {
                            '#'
                        } else {
                            ' '
                        }
                    };
                    let bar: String = (0..length.max(most + 2)).map(mark).collect();
                    say(format_args!("  {:>7} s {:>6} {bar}", bin.label, percent(bin.share)))?;
                }
            }
            Criterion::Expertise => {
                say(format_args!("  {}", tells::expertise(found))).and_then(|()| lapses(None))?
            }
            Criterion::Personality => say(tells::style(found))?,
            Criterion::GoodPractice => {
                for (place, habit) in found.habits.iter().enumerate() {
                    say(format_args!(
                        "  {} Broken {:.2} times a game.",
                        habit.doc,
                        found.breaks_a_game(place)
                    ))?;
                    lapses(Some(place))?;
                }
            }
        }
    }
    say(format_args!("\n{}", tells::CAVEAT))
}
