//! Games as CSV, and training a model on them, for the commands and the Lab workspace alike.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use tickwright_arena::lab::Lab;
use tickwright_arena::learning::{Assessment, Example, Features, Model};
use tickwright_arena::tells::Subject;
use tickwright_arena::{PlayerSpec, Transcript, WORLDS, newer_data};
use tickwright_runtime::{Errors, FileKind, Sources, tree_name};

use crate::lab::{Cell, Table};
use crate::replays;

/// All of a model's games are held in memory.
pub const MOST_GAMES: usize = 20_000;

/// The latest replays under some paths, each with the seats to study: those of `who`, or with no one named a
/// person's, or both if no person plays in any.
pub fn recorded(
    paths: &[PathBuf],
    who: Option<&PlayerSpec>,
    latest: Option<usize>,
) -> Result<Subject> {
    let mut files = replays::find(paths)?;
    if let Some(latest) = latest {
        files.sort_by_key(|file| file.metadata().and_then(|about| about.modified()).ok());
        files.drain(..files.len().saturating_sub(latest));
    }
    let mut seats = Vec::new();
    for file in &files {
        let replay = replays::read(file)?;
        let transcript =
            Transcript::of(&replay).with_context(|| format!("cannot use {}", file.display()))?;
        seats.extend(
            replay
                .setup()
                .players
                .iter()
                .enumerate()
                .map(|(seat, player)| (transcript.clone(), seat, tree_name(&player.to_string()))),
        );
    }
    let person = seats.iter().any(|(.., name)| name == "human").then_some(&PlayerSpec::Human);
    if let Some(who) = who.or(person).map(|who| tree_name(&who.to_string())) {
        let others =
            std::collections::BTreeSet::from_iter(seats.iter().map(|(.., name)| name.clone()));
        ensure!(
            others.contains(&who),
            "`{who}` plays in none of these replays, which are of {}",
            Vec::from_iter(others).join(", ")
        );
        seats.retain(|(.., name)| *name == who);
    }
    Ok(Subject::Recorded(
        seats.into_iter().map(|(transcript, seat, _)| (transcript, seat)).collect(),
    ))
}

/// `count` is told how many there are so far.
pub fn examples(
    lab: &Lab,
    subject: &Subject,
    count: &(dyn Fn(usize) + Sync),
) -> Result<Vec<Example>> {
    ensure!(subject.games() <= MOST_GAMES, "at most {MOST_GAMES} games can be used at once");
    let mut examples = Vec::new();
    lab.examples(subject, |example| {
        examples.push(example);
        count(examples.len());
    })?;
    ensure!(!lab.brake.is_on(), "it was stopped, and nothing was written");
    Ok(examples)
}

/// A row for each move, with the position before it as the mover saw it.
pub fn csv(features: &Features, examples: &[Example]) -> Result<String> {
    let (position, moves) =
        (&features.position[1..], features.moves.iter().map(|name| format!("move_{name}")));
    let columns = format!(
        "game ply turn seat studied move pattern legal_moves outcome {} {}",
        position.join(" "),
        moves.collect::<Vec<_>>().join(" ")
    );
    let mut text = Table::new("games", &columns, std::iter::empty()).to_csv()?;
    let mut games: Vec<(&Example, [bool; 2])> = Vec::new();
    for example in examples {
        // A game in which both seats are studied comes twice.
        if games
            .last()
            .is_none_or(|(last, seats)| seats[example.seat] || last.decisions != example.decisions)
        {
            games.push((example, [false; 2]));
        }
        games.last_mut().into_iter().for_each(|(_, seats)| seats[example.seat] = true);
    }
    let number = |number: f64| Cell::Number(Some((number * 1e4).round() / 1e4 + 0.0), 4);
    for (game, (example, studied)) in games.into_iter().enumerate() {
        let rows = example.decisions.iter().enumerate().map(|(ply, made)| {
            let counts = [game, ply + 1, made.turn as usize, made.seat, studied[made.seat].into()]
                .map(Cell::from);
            let told = [
                made.notation.as_str().into(),
                made.pattern.as_str().into(),
                made.options.len().into(),
            ];
            let outcome = Cell::Share(example.result.map(|result| result[made.seat]));
            let features = made.position[made.seat][1..]
                .iter()
                .copied()
                .chain(made.options[made.chosen].iter().map(|&feature| feature.into()));
            counts.into_iter().chain(told).chain([outcome]).chain(features.map(number)).collect()
        });
        text += Table::new("games", &columns, rows)
            .to_csv()?
            .split_once('\n')
            .map_or("", |(_, rows)| rows);
    }
    Ok(text)
}

/// Where a model of this name goes in a project. It never takes the place of one of a newer format, or of
/// another world than the one given.
pub fn model_path(name: &str, world: Option<&str>, sources: &Sources) -> Result<String> {
    let is_plain =
        !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    let wanted = format!("{}{}.ron", Model::FOLDER, name.to_lowercase());
    ensure!(
        is_plain && FileKind::of(&wanted).is_some(),
        "a model's name is made of letters, digits, `-` and `_`"
    );
    let arena = crate::project::arena(sources);
    if let Some(other) = WORLDS.iter().find(|other| {
        world.is_some_and(|world| world != **other) && arena.model(name, other).is_ok()
    }) {
        bail!("there is a model `{name}` already, of `{other}`; give this one another name");
    }
    let Some((path, text)) =
        sources.files(FileKind::Data).find(|(path, _)| path.to_lowercase() == wanted)
    else {
        return Ok(wanted);
    };
    if let Some(newer) = newer_data(path, text.unwrap_or_default()) {
        bail!(Errors::from(newer));
    }
    Ok(path.to_owned())
}

/// What each predictor is called, and what its baseline guesses.
pub const PREDICTORS: [(&str, &str); 2] =
    [("Who wins", "whoever leads"), ("The next move", "any legal move")];

pub fn accuracies(assessments: &[Option<Assessment>; 2]) -> Table {
    let rows = PREDICTORS.iter().zip(assessments).filter_map(|(&(name, guess), found)| {
        let found = found.as_ref()?;
        Some(vec![
            name.into(),
            found.examples.into(),
            Cell::Share(Some(found.accuracy)),
            Cell::Share(Some(found.baseline)),
            guess.into(),
        ])
    });
    Table::new("accuracy", "predicts examples accuracy baseline which_guesses", rows)
}

/// A sentence for each predictor that does no better than its baseline.
pub fn doubts(assessments: &[Option<Assessment>; 2]) -> impl Iterator<Item = String> {
    let poor = PREDICTORS
        .iter()
        .zip(assessments)
        .filter(|(_, found)| found.is_some_and(|found| found.accuracy <= found.baseline));
    poor.map(|((name, guess), _)| format!("{name} is predicted no better than by guessing {guess}. More games, or more varied ones, may help."))
}
