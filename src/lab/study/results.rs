//! What the judges said, with the key applied.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use tickwright_arena::lab::Moments;

use super::gather::Gathered;
use super::{Answers, Identity, KEY, KEY_FILE, Key};
use crate::disk::save::Drafts;
use crate::lab::report::{Cell, Table};
use crate::text::words::count;

/// A judge whose mean rating is this or more counts towards four in five.
const HUMAN: u8 = 4;
const FEWEST_JUDGES: usize = 5;

#[derive(Clone, Debug)]
pub struct Results {
    pub summary: String,
    pub warnings: Vec<String>,
    /// Players, judges, and every rating.
    pub tables: [Table; 3],
}

struct Rating<'a> {
    judge: usize,
    recording: usize,
    seat: usize,
    player: &'a Identity,
    rating: u8,
    is_taken_for_person: bool,
    watched: Option<f64>,
    reason: &'a str,
}

impl Results {
    /// Reads the key in a study's folder, and every file of answers in or under it.
    pub fn read(folder: &Path) -> Result<Self> {
        let key: Key = KEY.read(&folder.join(KEY_FILE))?;
        let Gathered { judges, warnings } = Gathered::under(folder, &key)?;
        let mut results = Self::of(&key, &judges);
        results.warnings.extend(warnings);
        Ok(results)
    }

    fn of(key: &Key, judges: &[Answers]) -> Self {
        let mut ratings = Vec::new();
        let mut warnings = key.warnings();
        for (judge, answers) in judges.iter().enumerate() {
            for (&recording, answer) in
                answers.answers.iter().filter_map(|(place, answer)| Some((place, answer.as_ref()?)))
            {
                let players = &key.recordings[recording].players;
                if players.iter().any(|player| player.is_person && answers.is_by(&player.name)) {
                    warnings.push(format!(
                        "{} played in game {}, so their ratings of it are left out",
                        answers.judge,
                        recording + 1
                    ));
                    continue;
                }
                ratings.extend((0..players.len()).map(|seat| Rating {
                    judge,
                    recording,
                    seat,
                    player: &players[seat],
                    rating: answer.ratings[seat],
                    is_taken_for_person: answer.takes_for_person(seat),
                    watched: answer.watched,
                    reason: &answer.reasons[seat],
                }));
            }
        }
        let summary = format!(
            "{} gave {} of {}.",
            count(judges.len(), "judge"),
            count(ratings.len(), "rating"),
            count(key.recordings.len(), "game")
        );
        Self {
            summary,
            warnings,
            tables: [
                players(key, &ratings),
                accuracy(judges, &ratings),
                each(key, judges, &ratings),
            ],
        }
    }

    /// Writes a CSV file for each table.
    pub fn export(&self, folder: &Path) -> Result<()> {
        let mut drafts = Drafts::default();
        for table in &self.tables {
            table.draft_csv(&folder.join(format!("{}.csv", table.name)), &mut drafts)?;
        }
        drafts.commit()
    }
}

fn players(key: &Key, ratings: &[Rating<'_>]) -> Table {
    let row = |name: &str, kind: &str, is_theirs: &dyn Fn(&Identity) -> bool| {
        let mut by_judge = BTreeMap::<_, Vec<f64>>::new();
        let theirs = ratings.iter().filter(|rating| is_theirs(rating.player));
        for rating in theirs.clone() {
            by_judge.entry(rating.judge).or_default().push(rating.rating.into());
        }
        let means: Vec<_> = by_judge.values().filter_map(|ratings| mean(ratings)).collect();
        let convinced = means.iter().filter(|&&mean| mean >= HUMAN.into()).count();
        let verdict = match means.len() {
            ..FEWEST_JUDGES => "too few judges".to_owned(),
            judges => format!(
                "{}: {convinced} of {judges}",
                if 5 * convinced >= 4 * judges { "passes" } else { "fails" }
            ),
        };
        let [low, high] = interval(&means);
        let all = theirs.clone().count();
        let [rating, low, high] = [mean(&means), low, high].map(|number| Cell::Number(number, 2));
        vec![
            name.into(),
            kind.into(),
            all.into(),
            rating,
            low,
            high,
            share(theirs.filter(|rating| rating.is_taken_for_person).count(), all),
            Cell::Text(verdict),
        ]
    };
    let everyone: std::collections::BTreeSet<_> =
        key.recordings.iter().flat_map(|origin| &origin.players).collect();
    let each = everyone.iter().map(|&one| {
        row(&one.name, if one.is_person { "person" } else { "machine" }, &|player| player == one)
    });
    let controls = everyone
        .iter()
        .any(|one| one.is_person)
        .then(|| row("all people", "control", &|player| player.is_person));
    Table::new(
        "players",
        "player kind ratings mean low high judged_human four_of_five",
        each.chain(controls),
    )
}

fn accuracy(judges: &[Answers], ratings: &[Rating<'_>]) -> Table {
    let rows = judges.iter().enumerate().map(|(judge, answers)| {
        let right_of = |counts: &dyn Fn(bool) -> bool| {
            let theirs = ratings
                .iter()
                .filter(|rating| rating.judge == judge && counts(rating.player.is_person));
            (
                theirs
                    .clone()
                    .filter(|rating| rating.is_taken_for_person == rating.player.is_person)
                    .count(),
                theirs.count(),
            )
        };
        let all = right_of(&|_| true);
        let people = right_of(&|is_person| is_person);
        let machines = right_of(&|is_person| !is_person);
        let about =
            [answers.judge.as_str().into(), answers.expertise.as_str().into(), all.1.into()];
        let watched: Vec<_> = ratings
            .iter()
            .filter(|rating| rating.judge == judge)
            .filter_map(|rating| rating.watched)
            .collect();
        about
            .into_iter()
            .chain([all, people, machines].map(|(right, of)| share(right, of)))
            .chain([Cell::Share(mean(&watched))])
            .collect()
    });
    Table::new("judges", "judge expertise ratings accuracy on_people on_machines watched", rows)
}

fn each(key: &Key, judges: &[Answers], ratings: &[Rating<'_>]) -> Table {
    let rows = ratings.iter().map(|rating| {
        vec![
            rating.player.name.as_str().into(),
            if rating.player.is_person { "person" } else { "machine" }.into(),
            judges[rating.judge].judge.as_str().into(),
            (rating.recording + 1).into(),
            key.recordings[rating.recording].replay.as_str().into(),
            rating.seat.into(),
            usize::from(rating.rating).into(),
            rating.reason.into(),
            if rating.is_taken_for_person { "person" } else { "machine" }.into(),
            Cell::Share(rating.watched),
        ]
    });
    Table::new("ratings", "player kind judge game replay seat rating reason verdict watched", rows)
}

fn share(part: usize, whole: usize) -> Cell {
    Cell::Share((whole > 0).then(|| part as f64 / whole as f64))
}

fn mean(values: &[f64]) -> Option<f64> {
    Some(Moments::of(values.iter().copied()).unless_empty()?.mean)
}

/// Gives Student's 95% interval over the judges' means, since one judge's ratings are not independent of each other.
fn interval(means: &[f64]) -> [Option<f64>; 2] {
    let moments = Moments::of(means.iter().copied());
    // Whole ratings hide up to half a point, so judges who all agree still leave some doubt.
    let variance = moments.sample_variance().max(1.0 / 12.0);
    let Some(margin) = moments.student_margin(variance) else { return [None; 2] };
    [moments.mean - margin, moments.mean + margin].map(|end| Some(end.clamp(1.0, 5.0)))
}
