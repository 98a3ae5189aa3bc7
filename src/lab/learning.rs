//! Gathers games and trains a model on them, for the commands and the Lab workspace alike.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use tickwright_arena::lab::Lab;
use tickwright_arena::learning::{Assessment, Example, Model};
use tickwright_arena::tells::Subject;
use tickwright_arena::{PlayerSpec, Transcript, Worlds, data_name, parse_data};
use tickwright_runtime::{DataFile, Errors, FileKind, Literal, Sources, tree_name};

use crate::disk::replays;
use crate::lab::report::{Cell, Table};
use crate::project::data_files;

/// All of a model's games are held in memory.
pub const MOST_GAMES: usize = 20_000;

/// The latest replays under some paths, each with the seats to study: those of `who`, or with no one named a
/// person's, or both if no person plays in any.
pub fn recorded(
    worlds: &Worlds,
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
        let replay = replays::read(file)?.in_worlds(worlds);
        let transcript =
            Transcript::of(&replay).with_context(|| format!("cannot use {}", file.display()))?;
        seats.extend(
            replay
                .setup()
                .all_players()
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

/// Where a model of this name goes in a project. It never takes the place of one of a newer format, or of
/// another world than the one given.
pub fn model_path(
    worlds: &Worlds,
    name: &str,
    world: Option<&str>,
    sources: &Sources,
) -> Result<String> {
    let is_plain = !name.is_empty()
        && data_name(name).chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    let wanted = format!("{}{}.ron", Model::FOLDER, data_name(name));
    ensure!(
        is_plain && FileKind::of(&wanted).is_some(),
        "a model's name is made of letters, digits, `-` and `_`"
    );
    let arena = crate::project::arena(worlds, sources);
    if let Some(other) = worlds.names().find(|other| {
        world.is_some_and(|world| world != *other) && arena.model(name, other).is_ok()
    }) {
        bail!("there is a model `{name}` already, of `{other}`; give this one another name");
    }
    let Some(path) = data_files::find(sources, Model::FOLDER, name) else { return Ok(wanted) };
    model_file(path, sources)?;
    Ok(path.to_owned())
}

/// The model's file that is at a path, if there is one there. Fails on any other file, and on a newer one.
fn model_file(path: &str, sources: &Sources) -> Result<Option<DataFile>> {
    let text = match sources.get(path) {
        Some(text) => text.map_err(|unreadable| Errors::from(unreadable.clone()))?,
        None => "",
    };
    if text.trim().is_empty() {
        return Ok(None);
    }
    match parse_data(path, text) {
        Err(newer) if newer.code() == "newer-format" => bail!(Errors::from(newer)),
        Ok(file) if is_model(file.value()) => Ok(Some(file)),
        _ => bail!(
            "{path} is left as it is, since it cannot be read as a model; give another name, or delete it first"
        ),
    }
}

fn is_model(value: &Literal) -> bool {
    matches!(value, Literal::Call(name, fields) if name == "Model" || (name.is_empty() && fields.get("world").is_some()))
}

/// The text to write at a [`model_path`]. The comments of a model that is there already are kept.
pub fn model_text(path: &str, model: &Model, sources: &Sources) -> Result<String> {
    let text = model.to_ron();
    let (Some(old), Ok(Literal::Call(_, new))) =
        (model_file(path, sources)?, Literal::parse(&text))
    else {
        return Ok(text);
    };
    Ok(old.edited(|fields| *fields = new))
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
