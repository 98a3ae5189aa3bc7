//! What `simulate`, `compare`, `tournament` and `merge` share: playing a batch, and telling its results.

use std::path::PathBuf;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use tickwright_arena::Cancel;
use tickwright_arena::lab::{Batch, GameResult, Lab, Meeting, Results, Tally};

use super::Passed;
use super::context::{Context, remark, report, say};
use crate::lab::report::{Cell, Report, Table, words};
use crate::text::words::count;

/// How to play.
#[derive(clap::Args)]
pub struct PlayArgs {
    /// How many threads; the result is the same with any number [default: one a core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// How many random moves open each deal [default: the world's own, such as 6 in oware]
    #[arg(long, value_name = "MOVES", value_parser = clap::value_parser!(u8).range(..=64))]
    opening: Option<u8>,
}

/// What to tell.
#[derive(clap::Args)]
pub struct ReportArgs {
    /// Also show what each node did, and the score when it did
    #[arg(long)]
    coverage: bool,
    /// Also show how often each card was bought, and the score when it was
    #[arg(long)]
    cards: bool,
    /// Also write results.json, and each table as CSV, into this folder
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Print CSV, a row for each pairing
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

/// A score, given as `0.55` or `55%`.
pub fn share(text: &str) -> Result<f64, String> {
    let (number, scale) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let share = number
        .trim()
        .parse::<f64>()
        .ok()
        .map(|number| number / scale)
        .filter(|share| (0.0..=1.0).contains(share));
    share.ok_or_else(|| "a score is from 0 to 1, or from 0% to 100%".to_owned())
}

/// The first Ctrl-C stops the work and keeps what has been done, and the second ends the process.
pub fn stop_on_ctrl_c(cancel: &Cancel) {
    let cancel = cancel.clone();
    // Without a handler, Ctrl-C still ends it.
    let _ =
        ctrlc::set_handler(
            move || if cancel.is_on() { std::process::exit(130) } else { cancel.abort() },
        );
}

pub fn progress_bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left");
    ProgressBar::new(length as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

impl PlayArgs {
    pub fn prepare(&self, lab: &mut Lab, batch: &mut Batch) {
        lab.jobs = self.jobs.map_or(0, usize::from);
        batch.opening = self.opening.map(usize::from);
        batch.has_details = true;
    }
}

pub fn play(lab: &Lab, batch: &Batch, reporting: &ReportArgs) -> Result<Report> {
    stop_on_ctrl_c(&lab.brake);
    let progress = progress_bar(batch.planned()).with_message("games");
    let mut kept = Vec::new();
    let results = lab.run(batch, |results, games| {
        kept.extend(games.iter().filter(|_| reporting.export.is_some()));
        progress.inc(games.len() as u64);
        if let ([tally], false) = (&results.tallies[..], progress.is_hidden()) {
            progress.set_message(format!("games, {}", words::percent(tally.score())));
        }
    });
    progress.finish_and_clear();
    let mut report = Report { games: kept, ..Report::of(results?) };
    report.explain(lab)?;
    Ok(report)
}

impl ReportArgs {
    /// It passes if it ran to its end with no fault. `replay` gives the command that plays a game again.
    pub fn tell(
        &self,
        found: &Report,
        replay: &dyn Fn(&GameResult) -> Result<String>,
    ) -> Result<Passed> {
        let results = &found.results;
        // An export that fails must not cost the results, so its error waits until they are told.
        let exported = self.export.as_ref().map_or(Ok(()), |folder| {
            remark!("Wrote {} in {}.", found.export(folder)?.join(", "), folder.display());
            anyhow::Ok(())
        });
        if let Some(forfeit) = results.first_forfeit() {
            report(&forfeit.fault.diagnostic);
            let faults = results
                .tallies
                .iter()
                .fold(0, |sum: usize, tally| sum.saturating_add(tally.faults));
            remark!(
                "{} ended in a fault. To see the first:\n  {}",
                count(faults, "game"),
                replay(&forfeit.game)?
            );
        }
        if !results.is_complete() {
            remark!(
                "Stopped after {} of {}. These are the results so far.",
                results.games(),
                count(results.batch.planned(), "game")
            );
        }
        if self.json || (results.batch.shard.is_some() && !self.csv) {
            say(found.json())?;
        } else if self.csv {
            say(found.pairings().to_csv()?.trim_end())?;
        } else {
            self.in_words(found, replay)?;
        }
        exported?;
        Ok(results.is_complete() && results.first_forfeit().is_none())
    }

    fn in_words(
        &self,
        found: &Report,
        replay: &dyn Fn(&GameResult) -> Result<String>,
    ) -> Result<()> {
        let results = &found.results;
        let batch = &found.results.batch;
        say(words::conclusion(results))?;
        match &results.tallies[..] {
            [tally] if batch.meeting == Meeting::InPairs => summary(results, tally, replay)?,
            [tally] => {
                say(found.players())?;
                summary(results, tally, replay)?;
            }
            _ => say(found.cross_table())?,
        }
        if !found.changes.is_empty() {
            say("\nWhat changed")?;
            for change in &found.changes {
                say(format_args!("  {}: {}", change.file, change.text))?;
            }
        }
        if let Some(tally) = results.tallies.first().filter(|_| !found.differences.is_empty()) {
            say(format_args!(
                "\nThey chose differently in {} of {}. The first decisions that differ:",
                tally.unlike_pairs,
                count(tally.pairs.count(), "deal")
            ))?;
        }
        for difference in &found.differences {
            say(format_args!("  Turn {}", difference.turn))?;
            for (side, decision) in difference.decisions.iter().enumerate() {
                let path = if decision.path.is_empty() {
                    String::new()
                } else {
                    format!(", by {}", decision.path.join(" › "))
                };
                say(format_args!(
                    "    game {}: {} {}{path}",
                    decision.game,
                    batch.name(side),
                    decision.story
                ))?;
            }
        }
        for (pairing, tally) in batch.pairings().into_iter().zip(&results.tallies) {
            for side in 0..batch.entrants.len().min(2) {
                let mut title = batch.name(pairing[side]).to_string();
                if batch.entrants.len() > 1 {
                    title += &format!(" against {}", batch.name(pairing[1 - side]));
                }
                let tables = [
                    (self.coverage, "nodes", coverage(tally, side)),
                    (self.cards, "cards", cards(tally, side)),
                ];
                for (_, what, table) in tables
                    .into_iter()
                    .filter(|(is_wanted, _, table)| *is_wanted && !table.rows.is_empty())
                {
                    say(format_args!("\nThe {what} of {title}\n{table}"))?;
                }
            }
        }
        Ok(())
    }
}

fn summary(
    results: &Results,
    tally: &Tally,
    replay: &dyn Fn(&GameResult) -> Result<String>,
) -> Result<()> {
    let mut lines: Vec<_> = words::figures(&results.batch, tally)
        .into_iter()
        .map(|figure| (figure.name, figure.text))
        .collect();
    let idle: Vec<_> =
        tally.nodes[0].iter().filter(|node| node.ticks == 0).map(|node| &*node.label).collect();
    lines.extend(
        (!idle.is_empty())
            .then(|| ("never ran", crate::text::words::clipped(&idle.join(", "), 200))),
    );
    for (&kind, game) in &tally.notable {
        lines.push((
            words::notable(kind),
            format!(
                "{}: {}",
                count(game.turns as usize, words::unit(&results.batch)),
                replay(game)?
            ),
        ));
    }
    lines.push(("hash", format!("{:016x}", tally.hash)));
    for (label, text) in lines {
        say(format_args!("  {label:13} {text}"))?;
    }
    Ok(())
}

fn coverage(tally: &Tally, side: usize) -> Table {
    let rows = tally.nodes[side].iter().map(|node| {
        let label = format!(
            "{:1$}{2}{3}",
            "",
            2 * node.depth.min(20),
            node.label,
            if node.ticks == 0 { " (never ran)" } else { "" }
        );
        let shares = [node.ran, node.succeeded]
            .map(|share| [share.games.into(), Cell::Share(share.score())]);
        [&[Cell::Text(label), node.ticks.into(), node.successes.into()], shares.as_flattened()]
            .concat()
    });
    Table::new("nodes", "node ticks successes games_run score games_succeeded score", rows)
}

fn cards(tally: &Tally, side: usize) -> Table {
    let rows = tally.cards[side].iter().map(|(name, card)| {
        vec![
            name.as_str().into(),
            card.purchases.into(),
            Cell::Number(card.usual_turn(), 1),
            card.bought.games.into(),
            Cell::Share(card.bought.score()),
        ]
    });
    Table::new("cards", "card purchases mean_turn games score", rows)
}

/// Writes the `play` command that repeats a game.
pub fn play_command(
    lab: &Lab,
    batch: &Batch,
    context: &Context,
    game: &GameResult,
) -> Result<String> {
    let pairing = batch.pairings()[game.pairing];
    let setup = batch.setup(&lab.arena, pairing, game.number)?;
    let mut words = vec!["play".to_owned(), format!("--seed={}", setup.seed)];
    if let Some(program) = &context.program {
        words.extend(program.flags.clone());
    } else if setup.world != context.worlds.usual_world().name {
        words.push(format!("--world={}", setup.world));
    }
    words.extend(setup.all_options().map(|(name, value)| format!("--option={name}={value}")));
    if !setup.moves.is_empty() {
        words.push(format!("--moves={}", setup.moves));
    }
    let decks: Vec<_> = (0..setup.seats()).map(|seat| setup.deck(seat)).collect();
    if decks.len() <= 2 {
        words.extend(
            ["a", "b"]
                .iter()
                .zip(decks)
                .filter_map(|(seat, deck)| Some(format!("--deck-{seat}={}", deck?))),
        );
    } else if decks.iter().any(Option::is_some) {
        words.push(format!(
            "--decks={}",
            Vec::from_iter(decks.into_iter().map(Option::unwrap_or_default)).join(",")
        ));
    }
    words.extend(
        context
            .folder
            .iter()
            .filter(|folder| *folder != ".")
            .map(|folder| format!("--project={}", folder.display())),
    );
    let mut settled = batch.clone();
    settled.roles.clone_from(&context.worlds.spec(&batch.world)?.seats.roles);
    let players: Vec<_> = settled
        .lineup(pairing, game.number)
        .seats
        .iter()
        .map(|entrant| entrant.given.clone())
        .collect();
    if players.iter().any(|player| player.starts_with('-')) {
        words.extend(["--".to_owned()].into_iter().chain(players));
    } else {
        words.splice(1..1, players);
    }
    Ok(command(words))
}

/// Writes a call of this program for this system's shell, in which each argument stays one word whatever it holds.
pub fn command(arguments: impl IntoIterator<Item = String>) -> String {
    let quote = if cfg!(windows) { quoted_for_windows } else { quoted_for_posix };
    let words = arguments.into_iter().map(|word| format!(" {}", quote(&word)));
    format!("{}{}", super::context::program_name(), words.collect::<String>())
}

fn is_plain(word: &str, marks: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || marks.contains(c))
}

pub fn quoted_for_posix(word: &str) -> String {
    if is_plain(word, "-_=./:,") {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// Both of Windows' shells take double quotes. A word that would be changed within those is written for PowerShell.
fn quoted_for_windows(word: &str) -> String {
    if is_plain(word, r"-_=./:\") {
        word.to_owned()
    } else if !word.contains(['"', '“', '”', '„', '$', '`', '%']) && !word.ends_with('\\') {
        format!("\"{word}\"")
    } else {
        let doubled = ['\'', '‘', '’', '‚', '‛']
            .iter()
            .fold(word.to_owned(), |word, &mark| word.replace(mark, &format!("{mark}{mark}")));
        format!("'{doubled}'")
    }
}

/// Says so if A's score is under a threshold.
pub fn reaches(found: &Report, threshold: Option<f64>) -> Passed {
    let score = found.results.tallies[0].score();
    let Some(least) = threshold.filter(|&least| score < least) else { return true };
    remark!(
        "{} scored {}, which is under {}.",
        found.results.batch.name(0),
        words::percent(score),
        words::percent(least)
    );
    false
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_word_is_quoted_as_windows_needs() {
        let quoted = [r"C:\games\a.replay", r"my games\it's.replay", "it's $5"]
            .map(super::quoted_for_windows);
        assert_eq!(quoted, [r"C:\games\a.replay", r#""my games\it's.replay""#, "'it''s $5'"]);
    }
}
