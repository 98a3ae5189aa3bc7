//! Which of the figures a judge might notice. The bands of timing come from people; the other limits are rules of thumb.

use super::Tells;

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
    /// Under which heading.
    pub criterion: Criterion,
    /// In a sentence.
    pub text: String,
}

/// Lichess takes a coefficient of variation under this for a machine's.
const CLOCKWORK: f64 = 0.4;
const MOST_ABSURD_A_GAME: f64 = 0.2;
const MOST_BEST: f64 = 0.95;
/// Of its moves, the share that may break a habit.
const MOST_BROKEN: f64 = 0.3;

impl Tells {
    /// Empty if nothing stands out, which does not mean that the player seems human.
    pub fn flags(&self) -> Vec<Flag> {
        let mut flags = Vec::new();
        let expertise = self.expertise();
        let measures = self.timing().measures;
        let mut flag = |criterion, is_so: bool, text: &str| {
            flags.extend(is_so.then(|| Flag { criterion, text: text.to_owned() }))
        };
        if measures[0].value.is_some_and(|variation| variation < CLOCKWORK) {
            flag(
                Criterion::ThinkTime,
                true,
                "It answers like clockwork: every move takes about the same time.",
            );
        } else {
            let complaints = [
                ["Its times vary less than a person's.", "Its times vary more than a person's."],
                ["It never stops for a long think."; 2],
                [
                    "Its pace does not drift: each time is drawn afresh.",
                    "Its pace changes too slowly.",
                ],
                ["It takes little longer over a close decision than over a plain one."; 2],
            ];
            for (measure, complaints) in measures.iter().zip(complaints) {
                let is_over = measure.value > Some(*measure.band.end());
                flag(
                    Criterion::ThinkTime,
                    measure.value.is_some() && !measure.is_human(),
                    complaints[usize::from(is_over)],
                );
            }
        }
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
