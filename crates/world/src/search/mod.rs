//! What all searches in a match share: their names, their findings, their luck, and the way to stop them.
//!
//! A search is given only a seat's observation. Its luck comes from the match's seed and the number of moves made, so one
//! that is stopped and begun again, or that a replay skips, changes nothing else.

mod cancel;
mod finding;
mod spec;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

pub use cancel::Cancel;
pub(crate) use finding::CUSTOM_WIN;
pub use finding::{Branch, Finding, Rated, WIN};
use rand::SeedableRng;
pub(crate) use spec::Method;
pub use spec::Search;
use tickwright_search::Rng;

use crate::Error;
use crate::seed::{Stream, derive};

/// Which of a model's two predictors is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Predictor {
    /// The one that says who will win.
    Win,
    /// The one that says which move will be made.
    Moves,
}

/// The learned models that a seat can use in a match's world.
pub trait Models {
    /// Gives the weight of each feature, or says why the model cannot be used.
    fn weights(&self, model: &str, predictor: Predictor) -> Result<Vec<f64>, Error>;
}

/// Adds up features times their weights.
pub fn weighed(weights: &[f64], features: &[f64]) -> f64 {
    weights.iter().zip(features).map(|(weight, feature)| weight * feature).sum()
}

/// Applies a model's weights to some features. The first are one for each feature. Any more are those of hidden units,
/// each with one for each feature, then a bias, and then the weight of whatever that leaves above 0.
pub fn predicted(weights: &[f64], features: &[f64]) -> f64 {
    let count = features.len();
    let units = weights.get(count..).unwrap_or_default().chunks_exact(count + 2);
    let of_unit = |unit: &[f64]| (weighed(unit, features) + unit[count]).max(0.0) * unit[count + 1];
    weighed(weights, features) + units.map(of_unit).sum::<f64>()
}

/// What the searches of one match share.
pub struct Searches {
    seed: u64,
    /// The flag that stops the match's searches.
    pub cancel: RefCell<Cancel>,
    /// The findings of the latest step, unless nobody will look at them.
    found: Option<RefCell<Vec<Finding>>>,
    /// What scripts have spent on searching in this tick.
    pub(crate) spent: Cell<Spent>,
    /// Each seat's models.
    pub models: RefCell<Vec<Arc<dyn Models>>>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Spent {
    pub searches: u32,
    pub steps: u64,
}

/// A tick keeps the findings of its last few searches.
const MOST_FINDINGS: usize = 4;

impl Searches {
    pub(crate) fn new(seed: u64, keeps_findings: bool) -> Self {
        Self {
            seed,
            cancel: RefCell::default(),
            found: keeps_findings.then(RefCell::default),
            spent: Cell::default(),
            models: RefCell::default(),
        }
    }

    /// Forgets what the last step spent and found.
    pub fn begin_step(&self) {
        self.spent.take();
        self.take_findings();
    }

    /// Takes what the latest step found.
    pub fn take_findings(&self) -> Vec<Finding> {
        self.found.as_ref().map(RefCell::take).unwrap_or_default()
    }

    pub(crate) fn keeps_findings(&self) -> bool {
        self.found.is_some()
    }

    pub(crate) fn keep(&self, finding: impl FnOnce() -> Finding) {
        let Some(mut found) = self.found.as_ref().map(RefCell::borrow_mut) else { return };
        if found.len() == MOST_FINDINGS {
            found.remove(0);
        }
        found.push(finding());
    }

    /// Gives the luck of any search that is made after so many moves.
    pub(crate) fn rng(&self, moves: usize) -> Rng {
        Rng::seed_from_u64(derive(self.seed, Stream::Search, moves))
    }

    /// Gives the weights of one of a seat's models.
    pub fn weights(&self, seat: usize, model: &str, wanted: Predictor) -> Result<Vec<f64>, Error> {
        match self.models.borrow().get(seat) {
            Some(models) => models.weights(model, wanted),
            None => Err(Error::unknown("model", model, [])),
        }
    }

    /// Gives the weights of the model whose moves a search leans towards, if it names one.
    pub(crate) fn leaning_of(
        &self,
        seat: usize,
        search: &Search,
    ) -> Result<Option<Vec<f64>>, Error> {
        search.like().map(|model| self.weights(seat, model, Predictor::Moves)).transpose()
    }

    /// Checks every model that a search names, and gives the weights of the one that it evaluates with.
    pub fn weights_for(&self, seat: usize, search: &Search) -> Result<Option<Vec<f64>>, Error> {
        self.leaning_of(seat, search)?;
        search.model().map(|model| self.weights(seat, model, Predictor::Win)).transpose()
    }
}
