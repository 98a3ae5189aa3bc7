//! What gives a player of Fantasy Markets away as a machine: its timing, expertise, personality and habits.
//!
//! These are proxies. Only judges can tell whether a player seems human. The methods are in docs/believability.md.

mod flags;
mod style;
mod timing;

pub use flags::{Criterion, Flag};
use style::Stylist;
pub use style::{TRAITS, Trait};
pub use timing::{Bin, Measure, Timing};

pub use crate::arena::Habit;
use crate::lab::{Batch, Lab};
use crate::referee::Referee;
use crate::{Error, Search, Transcript, WORLDS};

/// Whose games to look at.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Subject {
    /// The first entrant, in games that are played for the purpose.
    Batch(Box<Batch>),
    /// One seat of each of these.
    Recorded(Vec<(Transcript, usize)>),
}

impl Subject {
    /// How many games there are.
    pub fn games(&self) -> usize {
        match self {
            Self::Batch(batch) => batch.games,
            Self::Recorded(games) => games.len(),
        }
    }
}

/// One of the subject's moves.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Decision {
    seconds: f64,
    /// In chances of winning, by the judge: how far the second best move is behind the best. `None` if there was no choice.
    gap: Option<f64>,
    /// What it gave away. Also `None` if the game was as good as over.
    loss: Option<f64>,
}

/// A move that is worth a look.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lapse {
    /// The number of its game.
    pub game: usize,
    /// How many moves had been made with it, by both players.
    pub moves: usize,
    /// In which turn.
    pub turn: u32,
    /// The place of the [habit](Tells::habits) that it broke, or `None` if it only lost much.
    pub habit: Option<usize>,
    /// What the player did.
    pub story: String,
    /// What was wrong with that.
    pub why: String,
}

#[derive(Clone, Debug, PartialEq)]
struct Game {
    decisions: Vec<Decision>,
    style: Stylist,
}

/// What has been seen of a player so far.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tells {
    /// The project's.
    pub habits: Vec<Habit>,
    /// In the order of play.
    pub lapses: Vec<Lapse>,
    games: Vec<Game>,
}

/// How much a player gives away against the judge, in chances of winning from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Expertise {
    /// A move, on average.
    pub loss: f64,
    /// The share of its moves that are as good as the judge's.
    pub best: f64,
    /// The share that are blunders.
    pub blunders: f64,
}

/// A loss that is too small for the judge to be sure of, and one that is a blunder.
const SLIGHT: f64 = 0.005;
const BLUNDER: f64 = 0.15;
/// Outside these chances, little that a player does can change the result.
const OPEN: std::ops::RangeInclusive<f64> = 0.1..=0.9;

impl Tells {
    /// The search that moves are usually held against. It gives every move an equal share of its playouts, so
    /// that it knows the worth of the bad ones too.
    pub const JUDGE: &str = "vegas:2000";

    /// How many games have been seen.
    pub fn games(&self) -> usize {
        self.games.len()
    }

    /// How many moves the player made in them.
    pub fn moves(&self) -> usize {
        self.decisions().count()
    }

    fn decisions(&self) -> impl Iterator<Item = &Decision> {
        self.games.iter().flat_map(|game| &game.decisions)
    }

    /// Over the moves in which it had a choice, while the game was still open.
    pub fn expertise(&self) -> Expertise {
        let losses = || self.decisions().filter_map(|decision| decision.loss);
        let mean =
            |of: fn(f64) -> f64| losses().map(of).sum::<f64>() / losses().count().max(1) as f64;
        Expertise {
            loss: mean(|loss| loss),
            best: mean(|loss| (loss <= SLIGHT).into()),
            blunders: mean(|loss| (loss >= BLUNDER).into()),
        }
    }

    /// How often a habit was broken, a game.
    pub fn breaks_a_game(&self, habit: usize) -> f64 {
        self.lapses.iter().filter(|lapse| lapse.habit == Some(habit)).count() as f64
            / self.games().max(1) as f64
    }
}

impl Lab {
    /// Holds each of a player's moves against `judge`, and against the project's habits. `on_game` is given what
    /// has been seen after each game. [Aborting](crate::Brake::abort) it keeps that.
    ///
    /// # Errors
    /// Fails if the games are not of Fantasy Markets, or cannot be played, or a tree or a habit faults.
    pub fn tells(
        &self,
        subject: &Subject,
        judge: &Search,
        mut on_game: impl FnMut(&Tells) + Send,
    ) -> Result<Tells, Error> {
        if !judge.gives_chances() {
            return Err(Error::Unknown(
                "the judge must give chances of winning, so it is `vegas` or `mcts`".to_owned(),
            ));
        }
        let mut tells = Tells {
            habits: self.arena.habits().map_err(Clone::clone)?.to_vec(),
            lapses: Vec::new(),
            games: Vec::new(),
        };
        let look = |lab: &Self, game: usize| match subject {
            Subject::Batch(batch) => {
                lab.examine(&lab.transcript(batch, game)?, game % 2, game, judge)
            }
            Subject::Recorded(games) => lab.examine(&games[game].0, games[game].1, game, judge),
        };
        self.in_order(subject.games(), look, |(game, lapses)| {
            tells.games.push(game);
            tells.lapses.extend(lapses);
            on_game(&tells);
            true
        })?;
        Ok(tells)
    }

    fn examine(
        &self,
        transcript: &Transcript,
        seat: usize,
        number: usize,
        judge: &Search,
    ) -> Result<(Game, Vec<Lapse>), Error> {
        if transcript.world() != WORLDS[0] {
            return Err(Error::Unknown(format!(
                "tells are of Fantasy Markets, and these games are of `{}`",
                transcript.world()
            )));
        }
        let mut referee = Referee::new(&self.arena, seat)?;
        let (mut seen, mut lapses, mut moves) =
            (Game { decisions: Vec::new(), style: Stylist::default() }, Vec::new(), 0);
        // For each of its moves: the worth of the best and of its own, and what to say if that was a blunder.
        let mut verdicts = Vec::new();
        let last = transcript.walk(|game, played| {
            moves += 1;
            seen.style.see(game.view(), seat, Some(played).filter(|played| played.seat == seat));
            if played.seat != seat {
                return Ok(());
            }
            game.set_brake(&self.brake);
            let turn = game.turn();
            let lapse = |habit, why| Lapse {
                game: number,
                moves,
                turn,
                habit,
                story: played.story.clone(),
                why,
            };
            lapses.extend(
                referee
                    .broken(&mut game.stage, &played.notation)?
                    .into_iter()
                    .map(|(habit, why)| lapse(Some(habit), why)),
            );
            let rated = game.analyse(judge)?.map(|finding| finding.candidates).unwrap_or_default();
            let (best, own) =
                (rated.first(), rated.iter().find(|rated| rated.notation == played.notation));
            let why = format!("the judge would {}", best.map_or("", |best| &best.title));
            let [best, second, own] =
                [best, rated.get(1), own].map(|rated| rated.map(|rated| rated.value));
            verdicts.push((best.unwrap_or(0.0), own.unwrap_or(0.0), lapse(None, why)));
            seen.decisions.push(Decision {
                seconds: played.think_seconds,
                gap: best.zip(second).map(|(best, second)| (best - second).abs()),
                loss: None,
            });
            Ok(())
        })?;
        seen.style.see(last.view(), seat, None);
        for (place, (decision, (best, own, blunder))) in
            seen.decisions.iter_mut().zip(&verdicts).enumerate()
        {
            // A good move that is put off until later in the turn has not been lost yet.
            let still_open = verdicts
                .get(place + 1)
                .filter(|(.., next)| next.moves == blunder.moves + 1)
                .map_or(0.0, |(best, ..)| *best);
            decision.loss = decision
                .gap
                .filter(|_| OPEN.contains(best))
                .map(|_| (best - own.max(still_open)).max(0.0));
            lapses.extend((decision.loss >= Some(BLUNDER)).then(|| blunder.clone()));
        }
        Ok((seen, lapses))
    }
}
