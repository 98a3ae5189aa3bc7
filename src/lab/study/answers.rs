//! One judge's answers, kept beside the study so that they can stop and resume.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::Study;
use crate::disk::stored::Format;

pub(super) const ANSWERS: Format =
    Format { field: "tickwright_answers", version: 2, holds: "a judge's answers" };

/// What the ratings from 1 to 5 mean.
pub const SCALE: [&str; 5] =
    ["Not at all human", "Not very human", "Hard to say", "Very human", "Wholly human"];
/// How well a judge knows games of the kind.
pub const EXPERTISE: [&str; 3] = ["beginner", "intermediate", "expert"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answers {
    pub study: String,
    pub judge: String,
    pub expertise: String,
    /// The judge's answer for each recording. It is `None` for a game that the judge played in.
    pub answers: BTreeMap<usize, Option<Answer>>,
}

/// A verdict, a rating and a reason for each seat.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub ratings: Vec<u8>,
    pub reasons: Vec<String>,
    /// Whether each was taken for a person. Version 1 has neither this nor `watched`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub verdicts: Vec<Option<bool>>,
    /// The share of the game that the judge had seen, from 0 to 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub watched: Option<f64>,
}

impl Answer {
    /// Whether the judge took a seat for a person. A file of version 1 has only ratings, in which 3 means "Seems human".
    pub fn takes_for_person(&self, seat: usize) -> bool {
        self.verdicts.get(seat).copied().flatten().unwrap_or(self.ratings[seat] >= 3)
    }
}

impl Answers {
    /// The judge's file, beside the study's, and what is in it so far.
    pub fn open(
        file: &Path,
        study: &Study,
        judge: &str,
        expertise: &str,
    ) -> Result<(PathBuf, Self)> {
        let letters = judge.trim().chars().flat_map(char::to_lowercase).take(60);
        let name: String = letters.map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
        let file = file.with_file_name(format!("answers-{name}.json"));
        if !file.exists() {
            return Ok((
                file,
                Self {
                    study: study.id.clone(),
                    judge: judge.trim().to_owned(),
                    expertise: expertise.to_owned(),
                    answers: BTreeMap::new(),
                },
            ));
        }
        let known: Self = ANSWERS.read(&file)?;
        if known.study != study.id || !known.is_by(judge) {
            bail!(
                "{} holds another judge's answers, or those to another study; use another name",
                file.display()
            );
        }
        Ok((file, known))
    }

    pub(super) fn is_by(&self, name: &str) -> bool {
        self.judge.trim().to_lowercase() == name.trim().to_lowercase()
    }

    pub fn write(&self, file: &Path) -> Result<()> {
        ANSWERS.check_replaceable(file)?;
        crate::disk::save::write(file, &ANSWERS.text_of(self)?)
    }

    /// The first recording that has no answer.
    pub fn next(&self, study: &Study) -> Option<usize> {
        (0..study.recordings.len()).find(|place| !self.answers.contains_key(place))
    }
}
