//! Finds the judges' answers in a study's folder. They come back by mail and by hand, under all kinds of names.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::answers::ANSWERS;
use super::{Answer, Answers, Key};
use crate::disk::walk;

pub(super) struct Gathered {
    pub judges: Vec<Answers>,
    pub warnings: Vec<String>,
}

impl Gathered {
    /// Every file that holds answers, whatever it is called. Of two copies of one judge's, the fuller is used.
    pub fn under(folder: &Path, key: &Key) -> Result<Self> {
        let mut found: Vec<(PathBuf, Answers)> = Vec::new();
        let mut warnings = Vec::new();
        for file in walk::files_in(folder)? {
            let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            let is_named_so = name.starts_with("answers") && name.ends_with(".json");
            if !is_named_so && !holds_answers(&file)? {
                if name.contains("answers") {
                    warnings.push(format!(
                        "{} is left out, since it holds no answers that can be read",
                        file.display()
                    ));
                }
                continue;
            }
            match ANSWERS.read(&file).and_then(|answers| checked(answers, &file, key)) {
                Ok(answers) => warnings.extend(add(&mut found, file, answers)?),
                // A stray file must not keep the others from being counted.
                Err(error) if !is_named_so => warnings.push(format!("{error:#}; it is left out")),
                Err(error) => return Err(error),
            }
        }
        Ok(Self { judges: found.into_iter().map(|(_, answers)| answers).collect(), warnings })
    }
}

fn holds_answers(file: &Path) -> Result<bool> {
    /// Far more than any judge writes.
    const LARGEST: u64 = 4 << 20;
    if file.metadata()?.len() > LARGEST {
        return Ok(false);
    }
    let text = tickwright_runtime::decode("", &std::fs::read(file)?);
    Ok(text.is_ok_and(|text| text.contains(&format!("\"{}\"", ANSWERS.field))))
}

fn checked(answers: Answers, file: &Path, key: &Key) -> Result<Answers> {
    let mut ratings =
        answers.answers.values().flatten().flat_map(|answer| answer.ratings.iter().copied());
    let fits = |(&place, answer): (&usize, &Option<Answer>)| {
        let seats = key.recordings.get(place).map(|origin| origin.players.len());
        seats.is_some_and(|seats| {
            answer
                .iter()
                .all(|answer| answer.ratings.len() == seats && answer.reasons.len() == seats)
        })
    };
    if answers.study != key.id {
        bail!("{} holds answers to another study", file.display());
    }
    if !answers.answers.iter().all(fits) || ratings.any(|rating| !(1..=5).contains(&rating)) {
        bail!(
            "{} is damaged: it rates a game that the study lacks, or goes outside 1 to 5",
            file.display()
        );
    }
    Ok(answers)
}

/// Gives a warning if the judge has a file already, and fails if the two disagree.
fn add(
    found: &mut Vec<(PathBuf, Answers)>,
    file: PathBuf,
    answers: Answers,
) -> Result<Option<String>> {
    let Some(known) = found.iter_mut().find(|(_, other)| other.is_by(&answers.judge)) else {
        found.push((file, answers));
        return Ok(None);
    };
    let mut other = (file, answers);
    let agree = other
        .1
        .answers
        .iter()
        .all(|(place, answer)| known.1.answers.get(place).is_none_or(|same| same == answer));
    let is_within = |part: &Answers, whole: &Answers| {
        part.answers.keys().all(|place| whole.answers.contains_key(place))
    };
    if agree && !is_within(&other.1, &known.1) && is_within(&known.1, &other.1) {
        std::mem::swap(known, &mut other);
    }
    let [kept, copy] = [&known.0, &other.0].map(|file| file.display());
    if !agree || !is_within(&other.1, &known.1) {
        bail!(
            "{copy} is a second file of {}'s answers, and differs from {kept}; keep only one",
            other.1.judge
        );
    }
    Ok(Some(format!("{copy} is left out, since {kept} has the same answers")))
}
