//! Which of the figures a judge might notice. Timing is held against people's, and the other limits are rules of thumb.

use super::{Measure, Tells, statistics};
use crate::npc::Difficulty;

/// What judges go by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Criterion {
    /// Machines answer fast and evenly.
    ThinkTime,
    /// Their errors are absurd.
    Expertise,
    /// They are too rational, or have no steady priorities.
    Personality,
    /// They do not know the community's habits.
    GoodPractice,
}

/// Something that may give a player away.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Flag {
    /// The heading that the flag is reported under.
    pub criterion: Criterion,
    /// What was noticed, in a sentence.
    pub text: String,
}

/// Lichess takes a coefficient of variation under this for a machine's.
const CLOCKWORK: f64 = 0.4;
/// Two sets of people's games reach 0.7 by chance, if one has only ten.
const MOST_SEPARATION: f64 = 0.8;
const MOST_ABSURD_A_GAME: f64 = 0.2;
const MOST_BEST: f64 = 0.95;
/// A player may break a habit in this share of its moves before it is flagged.
const MOST_BROKEN: f64 = 0.3;

/// Gives the least skill that passes for a level, and who has that.
fn least_skill(level: Difficulty) -> (f64, &'static str) {
    match level {
        Difficulty::Easy => (0.35, "a beginner"),
        Difficulty::Normal => (0.5, "a fair player"),
        Difficulty::Hard => (0.7, "an expert"),
    }
}

impl Tells {
    fn complaints_of_timing(&self) -> Vec<String> {
        let timing = self.timing();
        let [variation, skew, drift, _] = &timing.measures;
        // Records that have no times say nothing of timing.
        if self.games.iter().flat_map(|game| &game.times).all(|timed| timed.seconds == 0.0)
            && self.is_recorded
        {
            return Vec::new();
        } else if variation
            .value
            .is_some_and(|value| value < CLOCKWORK.min(*variation.band.start()))
        {
            return vec![
                "It answers like clockwork: every move takes about the same time.".to_owned(),
            ];
        }
        let complaints: [(Option<&Measure>, _); 4] = [
            (
                Some(variation),
                ["Its times vary less than a person's.", "Its times vary more than a person's."],
            ),
            (
                Some(skew),
                ["It never stops for a long think.", "A few of its thinks are far too long."],
            ),
            (
                Some(drift),
                ["Its long and short times alternate too neatly.", "Its pace changes too slowly."],
            ),
            (
                timing.opening.as_ref(),
                [
                    "It thinks afresh over every move, where people plan a turn and play it out.",
                    "It plays out its turns too fast for how long it plans them.",
                ],
            ),
        ];
        let mut found = Vec::new();
        for (measure, [under, over]) in complaints {
            if let Some(measure) =
                measure.filter(|measure| measure.value.is_some() && !measure.is_human())
            {
                found.push(
                    if measure.value > Some(*measure.band.end()) { over } else { under }.to_owned(),
                );
            }
        }
        if let Some(separation) =
            timing.separation.filter(|&separation| separation > MOST_SEPARATION)
        {
            found.push(format!(
                "A classifier tells its games from people's {:.0} times in a hundred.",
                100.0 * separation
            ));
        }
        found
    }

    /// It is flagged only if it is short by more than chance would explain.
    fn lacks_skill(&self) -> bool {
        let ranks = self.ranks();
        let doubt = statistics::spread(&ranks).map_or(f64::INFINITY, |(_, deviation)| {
            4.0 * deviation.max(0.2) / (ranks.len() as f64).sqrt()
        });
        self.expertise().skill + doubt < least_skill(self.level).0
    }

    /// Lists what a judge might notice. An empty list does not mean that the player seems human.
    pub fn flags(&self) -> Vec<Flag> {
        let of_timing = |text| Flag { criterion: Criterion::ThinkTime, text };
        let mut flags: Vec<_> = self.complaints_of_timing().into_iter().map(of_timing).collect();
        let expertise = self.expertise();
        let mut flag = |criterion, is_so: bool, text: &str| {
            flags.extend(is_so.then(|| Flag { criterion, text: text.to_owned() }))
        };
        let (least, who) = least_skill(self.level);
        let unskilled = format!(
            "It plays worse than {who}: its skill is {:.2}, and that takes {least}.",
            expertise.skill
        );
        flag(Criterion::Expertise, self.lacks_skill(), &unskilled);
        for (place, habit) in self.habits.iter().enumerate().filter(|(_, habit)| habit.is_absurd) {
            let breaks = self.breaks_a_game(place);
            flag(
                Criterion::Expertise,
                breaks > MOST_ABSURD_A_GAME,
                &format!(
                    "It makes absurd moves: it breaks `{}` {breaks:.1} times a game.",
                    habit.name
                ),
            );
        }
        flag(
            Criterion::Personality,
            expertise.best > MOST_BEST,
            "It nearly always makes the best move, and so much reason reads as a machine's.",
        );
        let broken = self.lapses.iter().filter(|lapse| lapse.habit.is_some()).count() as f64;
        flag(
            Criterion::GoodPractice,
            broken > MOST_BROKEN * self.moves() as f64,
            "It breaks habits so often that it seems to know none.",
        );
        flags
    }
}
