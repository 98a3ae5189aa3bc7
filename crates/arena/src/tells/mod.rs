//! What gives a player of a turn-based game away as a machine: its timing, expertise, personality and habits.
//!
//! These are proxies. Only judges can tell whether a player seems human. The methods are in docs/believability.md.

mod flags;
mod people;
mod shape;
mod statistics;
mod timing;

use std::sync::OnceLock;

pub use flags::{Criterion, Flag};
pub use people::People;
pub use shape::TimedMove;
pub use tickwright_games::markets::{TRAITS, Trait};
pub use timing::{Bin, Measure, Timing};

pub use crate::arena::Habit;
pub use crate::subject::Subject;
use tickwright_world::StyleTrait;

use crate::lab::Lab;
use crate::npc::Difficulty;
use crate::referee::Referee;
use crate::{Error, PlayerSpec, Search, Transcript};

/// One of the subject's moves.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Decision {
    seconds: f64,
    /// How far the judge puts the second best move behind the best, in chances of winning. It is `None` if there was no
    /// choice.
    gap: Option<f64>,
    /// What it gave away. Also `None` if the game was as good as over.
    loss: Option<f64>,
    /// The share of moves that the judge rates lower than this one, among those that it rates differently.
    rank: Option<f64>,
}

/// A move that is worth a look.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lapse {
    /// The number of its game.
    pub game: usize,
    /// How many moves had been made with it, by both players.
    pub moves: usize,
    /// The turn in which the move was made.
    pub turn: u32,
    /// The place of the [habit](Tells::habits) that it broke, or `None` if it only lost much.
    pub habit: Option<usize>,
    /// What the player did.
    pub story: String,
    /// What was wrong with that.
    pub why: String,
}

#[derive(Clone, Debug, PartialEq)]
struct SeenGame {
    decisions: Vec<Decision>,
    times: Vec<TimedMove>,
    style: Vec<Option<f64>>,
}

/// What has been seen of a player so far.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tells {
    /// The habits of its world.
    pub habits: Vec<Habit>,
    /// What a style is made of in its world. It is empty if the world declares neither a style nor features of moves.
    pub traits: Vec<StyleTrait>,
    /// The moves that are worth a look, in the order of play.
    pub lapses: Vec<Lapse>,
    /// The level that its skill is held against. It is an NPC's own difficulty, and otherwise easy.
    pub level: Difficulty,
    games: Vec<SeenGame>,
    is_recorded: bool,
    /// The people that it is compared with. Without them, it is compared with published figures.
    people: Option<People>,
    /// It is worked out when it is first asked for, since that fits a classifier.
    timing: OnceLock<Timing>,
}

/// How much a player gives away against the judge, in chances of winning from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Expertise {
    /// The mean loss of a move.
    pub loss: f64,
    /// The share of its moves that are as good as the judge's.
    pub best: f64,
    /// The share that are blunders.
    pub blunders: f64,
    /// How well it tells good moves from bad, from 0 for no better than chance to 1 for just as the judge does.
    pub skill: f64,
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

    /// Compares its think times with these people's, and not with published figures.
    pub fn compare_with(&mut self, people: People) {
        self.people = Some(people);
        self.timing.take();
    }

    fn ranks(&self) -> Vec<f64> {
        self.decisions().filter_map(|decision| decision.rank).collect()
    }

    /// Measures the player's expertise over the moves in which it had a choice, while the game was still open.
    pub fn expertise(&self) -> Expertise {
        let losses = || self.decisions().filter_map(|decision| decision.loss);
        let mean =
            |of: fn(f64) -> f64| losses().map(of).sum::<f64>() / losses().count().max(1) as f64;
        Expertise {
            loss: mean(|loss| loss),
            best: mean(|loss| (loss <= SLIGHT).into()),
            blunders: mean(|loss| (loss >= BLUNDER).into()),
            skill: statistics::spread(&self.ranks()).map_or(0.0, |(rank, _)| 2.0 * rank - 1.0),
        }
    }

    /// Gives each game's value of each of the [traits](Self::traits), unless the game gave it no chance to show.
    pub fn styles(&self) -> impl Iterator<Item = Vec<Option<f64>>> {
        self.games.iter().map(|game| game.style.clone())
    }

    /// Gives each trait's mean over the games, and its standard deviation, which is small for a steady player.
    pub fn style(&self) -> Vec<Option<(f64, f64)>> {
        let of_trait = |place: usize| {
            let values: Vec<_> =
                self.games.iter().filter_map(|game| *game.style.get(place)?).collect();
            statistics::spread(&values)
        };
        (0..self.traits.len()).map(of_trait).collect()
    }

    /// How often a habit was broken, a game.
    pub fn breaks_a_game(&self, habit: usize) -> f64 {
        self.lapses.iter().filter(|lapse| lapse.habit == Some(habit)).count() as f64
            / self.games().max(1) as f64
    }
}

impl Lab {
    /// Holds each of a player's moves against `judge`, and against the project's habits. `on_game` is given what
    /// has been seen after each game. [Aborting](crate::Cancel::abort) it keeps that.
    ///
    /// # Errors
    /// Fails if the games run in real time, or cannot be played, or a tree or a habit faults.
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
        let world = if subject.games() == 0 {
            self.arena.worlds().default_world()
        } else {
            self.arena.worlds().spec(subject.world())?
        };
        let level = match subject {
            Subject::Batch(batch) if let PlayerSpec::Npc(name) = &batch.entrants[0].player => {
                self.arena.npc(name)?.0.difficulty
            }
            _ => Difficulty::Easy,
        };
        let mut tells = Tells {
            habits: self.arena.habits_in(&world.name)?.to_vec(),
            traits: world.style.clone(),
            lapses: Vec::new(),
            level,
            is_recorded: matches!(subject, Subject::Recorded(_)),
            games: Vec::new(),
            people: None,
            timing: OnceLock::new(),
        };
        let look = |lab: &Self, game: usize| {
            let (transcript, seat) = subject.game(lab, game)?;
            lab.examine(&transcript, seat, game, judge)
        };
        self.in_order(subject.games(), look, |(game, lapses)| {
            tells.games.push(game);
            tells.lapses.extend(lapses);
            on_game(&tells);
            tells.timing.take();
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
    ) -> Result<(SeenGame, Vec<Lapse>), Error> {
        let mut referee = Referee::new(&self.arena, transcript.world())?;
        let mut judged: Vec<Judged> = Vec::new();
        let mut lapses = Vec::new();
        let mut moves = 0;
        let last = transcript.walk(|game, played| {
            moves += 1;
            if let Some(turns) = game.host.play.turns_mut() {
                turns.keep_positions();
            }
            if played.seat != seat {
                return Ok(());
            }
            game.set_cancel(&self.brake);
            let turn = game.turn();
            let lapse = |habit, why| Lapse {
                game: number,
                moves,
                turn,
                habit,
                story: played.story.clone(),
                why,
            };
            if let Some(referee) = &mut referee {
                for (habit, why) in referee.broken(&mut game.host, &played.notation)? {
                    lapses.push(lapse(Some(habit), why));
                }
            }
            let rated = game.judge(judge)?.map(|finding| finding.candidates).unwrap_or_default();
            let own = rated.iter().find(|rated| rated.notation == played.notation);
            let best = rated.first();
            judged.push(Judged {
                seconds: played.think_seconds,
                best: best.map_or(0.0, |best| best.value),
                second: rated.get(1).map(|second| second.value),
                own: own.map_or(0.0, |own| own.value),
                all: rated.iter().map(|rated| rated.value).collect(),
                if_blunder: lapse(
                    None,
                    format!("the judge prefers “{}”", best.map_or("", |best| &best.title)),
                ),
            });
            Ok(())
        })?;
        let mut decisions = Vec::new();
        for (place, now) in judged.iter().enumerate() {
            // A good move that is put off until later in the turn has not been lost yet.
            let next = judged
                .get(place + 1)
                .filter(|next| next.if_blunder.moves == now.if_blunder.moves + 1);
            let kept = now.own.max(next.map_or(0.0, |next| next.best));
            let gap = now.second.map(|second| (now.best - second).abs());
            let loss =
                (gap.is_some() && OPEN.contains(&now.best)).then(|| (now.best - kept).max(0.0));
            if loss >= Some(BLUNDER) {
                lapses.push(now.if_blunder.clone());
            }
            decisions.push(Decision {
                seconds: now.seconds,
                gap,
                loss,
                rank: loss.and_then(|_| now.rank()),
            });
        }
        let style = last.turns().map(|turns| turns.style(seat)).unwrap_or_default();
        Ok((
            SeenGame { decisions, times: TimedMove::all_of(transcript.moves(), seat), style },
            lapses,
        ))
    }
}

/// What the judge made of one of the subject's moves, in chances of winning.
struct Judged {
    seconds: f64,
    best: f64,
    second: Option<f64>,
    own: f64,
    /// The values of all the legal moves.
    all: Vec<f64>,
    if_blunder: Lapse,
}

impl Judged {
    /// Moves that the judge cannot tell from the player's own are left out.
    fn rank(&self) -> Option<f64> {
        let worse = self.all.iter().filter(|&&value| value < self.own - SLIGHT).count();
        let better = self.all.iter().filter(|&&value| value > self.own + SLIGHT).count();
        (worse + better > 0).then(|| worse as f64 / (worse + better) as f64)
    }
}
