//! Trains a model on some games, and tests it on the others.

use std::collections::BTreeSet;

use super::fit::Choices;
use super::network;
use super::{Decision, Example, Features, Model};
use crate::{Error, Outcome};
use tickwright_world::engine::predicted;

/// With fewer different games, the test would rest on a handful.
const FEWEST_GAMES: usize = 20;

/// How well a predictor does on games that it was not trained on.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Assessment {
    /// The positions, or the moves that were a choice.
    pub examples: usize,
    /// The share that it got right.
    pub accuracy: f64,
    /// The share that a trivial rule gets right: that whoever has the higher score wins, or any legal move.
    pub baseline: f64,
}

impl Assessment {
    /// Averages the credit that the predictor and the baseline earn on each example.
    fn of(credits: impl Iterator<Item = [f64; 2]>) -> Option<Self> {
        let (examples, sums) = credits
            .fold((0, [0.0; 2]), |(count, [a, b]), [own, base]| (count + 1, [a + own, b + base]));
        let [accuracy, baseline] = sums.map(|sum| sum / examples as f64);
        (examples > 0).then_some(Self { examples, accuracy, baseline })
    }
}

/// A new model, and what is known of it. Whatever comes in twos is of the win predictor and of the move predictor.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trained {
    /// It has a win predictor only if enough of the games were won.
    pub model: Model,
    /// How many it was trained on, and how many were held out to test it. A game that repeats another is in neither.
    pub games: [usize; 2],
    /// How well each predictor does on the held-out games.
    pub assessments: [Option<Assessment>; 2],
    /// Each feature's share of the prediction, the largest first. It is negative if the feature counts against.
    pub importance: [Vec<(&'static str, f64)>; 2],
}

impl Example {
    /// Gives each position of a game that was not drawn, with the game's outcome.
    fn decided(&self) -> impl Iterator<Item = (&Decision, Outcome)> {
        let outcome = self.outcome.filter(|outcome| *outcome != Outcome::Draw);
        self.decisions.iter().filter_map(move |decision| Some((decision, outcome?)))
    }

    /// Gives each seat's view of each position, as a choice between that and nothing, which a winner takes.
    fn wins(&self) -> Vec<network::Choice> {
        let mut choices = Vec::new();
        for (decision, outcome) in self.decided() {
            let (winners, losers) = decision.sides(outcome);
            let seen = |seat| decision.position_of(seat).to_vec();
            choices.extend(winners.into_iter().map(|seat| vec![seen(seat), Vec::new()]));
            choices.extend(losers.into_iter().map(|seat| vec![Vec::new(), seen(seat)]));
        }
        choices
    }

    fn moves(&self) -> Vec<network::Choice> {
        let of = |Decision { options, chosen, .. }: &Decision| {
            let others = options.iter().filter(|option| **option != options[*chosen]);
            let in_order = [&options[*chosen]].into_iter().chain(others);
            in_order.map(|option| option.iter().map(|&feature| feature.into()).collect()).collect()
        };
        self.choices().map(of).collect()
    }

    fn choices(&self) -> impl Iterator<Item = &Decision> {
        self.decisions
            .iter()
            .filter(|decision| decision.seat == self.seat && decision.options.len() > 1)
    }
}

impl Decision {
    /// Gives the seats that won, and those that lost.
    fn sides(&self, outcome: Outcome) -> (Vec<usize>, Vec<usize>) {
        (0..self.scores.len()).partition(|&seat| outcome.is_won_by(seat))
    }
}

impl Model {
    /// Learns who wins from every position, and the moves of the player that is being studied.
    ///
    /// # Errors
    /// Fails if there are too few games.
    pub fn train(features: &Features, games: &[Example]) -> Result<Trained, Error> {
        Self::train_either(features, games, false)
    }

    /// Learns as [`train`](Self::train) does, with a small neural network beside each linear predictor. It takes longer,
    /// and can find features that matter only together. The importances are those of the linear part alone.
    ///
    /// # Errors
    /// Fails if there are too few games.
    pub fn train_network(features: &Features, games: &[Example]) -> Result<Trained, Error> {
        Self::train_either(features, games, true)
    }

    fn train_either(
        features: &Features,
        games: &[Example],
        has_units: bool,
    ) -> Result<Trained, Error> {
        // The two games of a deal stay together, as do the two seats of one game.
        let mut seen = BTreeSet::new();
        let mut sides = std::collections::BTreeMap::new();
        let mut training = Vec::new();
        let mut held_out = Vec::new();
        for (number, game) in
            games.iter().enumerate().filter(|(_, game)| seen.insert((game.hash, game.seat)))
        {
            let is_held_out = *sides.entry(game.hash).or_insert(number / 2 % 5 == 4);
            if is_held_out { &mut held_out } else { &mut training }.push(game);
        }
        let has_choices =
            |games: &[&Example]| games.iter().any(|game| game.choices().next().is_some());
        if seen.len() < FEWEST_GAMES || !has_choices(&training) || !has_choices(&held_out) {
            return Err(Error::Unknown(format!(
                "learning takes at least {FEWEST_GAMES} different games in which the player had choices, and leaving out repeats there are {}",
                BTreeSet::from_iter(
                    games
                        .iter()
                        .filter(|game| game.choices().next().is_some())
                        .map(|game| game.hash)
                )
                .len()
            )));
        }
        let [wins, moves] = [Example::wins, Example::moves]
            .map(|choices_in| training.iter().flat_map(move |game| choices_in(game)));
        let packed = |width: usize, all: &mut dyn Iterator<Item = network::Choice>| {
            let mut choices = Choices::new(width);
            for choice in all {
                let narrowed = |option: &Vec<f64>| {
                    (0..width)
                        .map(|place| option.get(place).map_or(0.0, |&feature| feature as f32))
                        .collect()
                };
                let options: Vec<Vec<f32>> = choice.iter().map(narrowed).collect();
                choices.add(&options[0], options[1..].iter().map(Vec::as_slice));
            }
            choices
        };
        let fit = |choices: Choices| {
            choices.fit().map_err(|error| {
                Error::Unknown(format!("these games could not be fitted: {error}"))
            })
        };
        let won = training.iter().filter(|game| game.decided().next().is_some()).count();
        let of_wins = if won >= FEWEST_GAMES / 2 {
            fit(packed(features.position.len(), &mut wins.clone()))?
        } else {
            Vec::new()
        };
        let fitted = [of_wins, fit(packed(features.moves.len(), &mut moves.clone()))?];
        let [win, moves] = [(wins, &fitted[0]), (moves, &fitted[1])].map(|(choices, linear)| {
            let weights = if has_units && !linear.is_empty() {
                network::fit(choices.collect(), linear)
            } else {
                linear.iter().map(|&(weight, _)| weight).collect()
            };
            // The weights are rounded as the file will hold them.
            weights.into_iter().map(|weight| (weight * 1e5).round() / 1e5 + 0.0).collect()
        });
        let model = Self { features: features.clone(), games: training.len(), win, moves };
        Ok(Trained {
            games: [training.len(), held_out.len()],
            assessments: model.assess(held_out),
            importance: [
                importance(&features.position, &fitted[0]),
                importance(features.moves, &fitted[1]),
            ],
            model,
        })
    }

    /// Tests the win predictor and the move predictor on games of the model's world.
    pub fn assess<'a>(
        &self,
        games: impl IntoIterator<Item = &'a Example, IntoIter: Clone>,
    ) -> [Option<Assessment>; 2] {
        let games = games.into_iter();
        let credit = |lead: f64| if lead == 0.0 { 0.5 } else { f64::from(lead > 0.0) };
        // Each winner is held against each loser.
        let mut wins = Vec::new();
        for (decision, outcome) in
            games.clone().flat_map(Example::decided).filter(|_| !self.win.is_empty())
        {
            let (winners, losers) = decision.sides(outcome);
            let rating = |seat| predicted(&self.win, decision.position_of(seat));
            for (winner, &loser) in winners
                .into_iter()
                .flat_map(|winner| losers.iter().map(move |loser| (winner, loser)))
            {
                wins.push([
                    credit(rating(winner) - rating(loser)),
                    credit(decision.scores[winner] - decision.scores[loser]),
                ]);
            }
        }
        // Moves with the same features, such as buying either of two copies of a card, count as one.
        let moves = games.flat_map(Example::choices).filter(|_| !self.moves.is_empty()).map(
            |Decision { options, chosen, .. }| {
                let appeal = |option: &Vec<f32>| {
                    predicted(
                        &self.moves,
                        &Vec::from_iter(option.iter().map(|&feature| f64::from(feature))),
                    )
                };
                let likeliest = options.iter().rev().max_by(|a, b| appeal(a).total_cmp(&appeal(b)));
                let alike = options.iter().filter(|option| **option == options[*chosen]).count();
                [
                    f64::from(likeliest == Some(&options[*chosen])),
                    alike as f64 / options.len() as f64,
                ]
            },
        );
        [Assessment::of(wins.into_iter()), Assessment::of(moves)]
    }
}

fn importance(names: &[&'static str], fitted: &[(f64, f64)]) -> Vec<(&'static str, f64)> {
    let total: f64 = fitted.iter().map(|(weight, spread)| (weight * spread).abs()).sum();
    let mut shares: Vec<_> = names
        .iter()
        .zip(fitted)
        .map(|(&name, (weight, spread))| (name, weight * spread / total.max(f64::MIN_POSITIVE)))
        .collect();
    shares.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    shares
}
