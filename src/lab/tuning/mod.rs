//! Looks for better values of a player's marked numbers. The method is set out in docs/learning.md.

pub mod numbers;
mod report;
mod run;
mod trials;

use std::path::{Path, PathBuf};

use tickwright_arena::{MatchSetup, PlayerSpec};

pub use report::Progress;
pub use run::tune;

/// Where a project keeps the games of its latest run, so that it can be resumed, unless it cannot be written to.
pub fn state_of(project: &Path) -> Option<PathBuf> {
    crate::project::scratch(project).ok().map(|folder| folder.join("tuning.json"))
}

#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    Wins,
    /// A share of the points.
    Target(f64),
    /// The highest mean of a Lua expression at the end of a game.
    Score(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Method {
    #[default]
    Genetic,
    Annealing,
    HillClimbing,
    StochasticHillClimbing,
    Tabu,
    Beam,
    StochasticBeam,
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub setup: MatchSetup,
    /// The seat of the player to tune.
    pub seat: usize,
    /// Each fills all the other seats for a share of the games. With none, those seats are as the setup has them.
    pub opponents: Vec<PlayerSpec>,
    pub goal: Goal,
    pub method: Method,
    /// How many sets of values the search tries.
    pub trials: usize,
    /// The number of games that each trial plays.
    pub games: usize,
    /// The number of games in the last check, which is played with the old numbers and again with the new.
    pub check_games: usize,
}

impl Plan {
    pub const TRIALS: usize = 60;
    pub const GAMES: usize = 100;
    pub const CHECK_GAMES: usize = 2500;

    pub fn new(setup: MatchSetup, opponents: Vec<PlayerSpec>) -> Self {
        Self {
            setup,
            seat: 0,
            opponents,
            goal: Goal::Wins,
            method: Method::default(),
            trials: Self::TRIALS,
            games: Self::GAMES,
            check_games: Self::CHECK_GAMES,
        }
    }

    /// The games of a block: as many whole deals against each opponent.
    fn block(&self) -> usize {
        self.games.next_multiple_of(2 * self.opponents.len().max(1))
    }
}
