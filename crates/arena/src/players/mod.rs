//! Who can sit in a seat: people, trees and the built-in opponents, and in real time a crowd of agents.

mod crowd;
mod part;
mod reloading;
mod tree;

pub(crate) use crowd::{Crowd, Tracing};
pub(crate) use part::Part;
use rand::SeedableRng;
use tickwright_runtime::Errors;
use tickwright_search::Rng;
use tickwright_world::engine::{Choice, Predictor};
use tickwright_world::{Host, Search};
pub(crate) use tree::TreePlayer;

use crate::PlayerSpec;

/// What a player did when it was asked to act.
pub(crate) enum Acted {
    /// It took a step, in which it may have moved.
    Stepped,
    /// It has gone too long without a move.
    Stalled,
    NeedsHuman,
    /// Its search was cancelled.
    Interrupted,
}

/// The player in one seat of a turn-based match.
pub(crate) enum Player {
    Human,
    Random(Rng),
    Greedy(Rng),
    Search(Search),
    /// It plays what the model of this name thinks likeliest.
    Learned(String),
    Tree(Box<TreePlayer>),
}

impl Player {
    /// `part` is what the player runs, if it is a tree or an NPC.
    pub fn new(
        spec: &PlayerSpec,
        part: Option<Part<'_>>,
        seat: usize,
        seed: u64,
    ) -> Result<Self, Errors> {
        Ok(match (spec, part) {
            (_, Some(part)) => Self::Tree(Box::new(TreePlayer::new(part, seat, seed)?)),
            (PlayerSpec::Random, _) => Self::Random(Rng::seed_from_u64(seed)),
            (PlayerSpec::Greedy, _) => Self::Greedy(Rng::seed_from_u64(seed)),
            (PlayerSpec::Search(search), _) => Self::Search(search.clone()),
            (PlayerSpec::Learned(model), _) => Self::Learned(model.clone()),
            _ => Self::Human,
        })
    }

    /// Takes one step towards a move. It is called only while its seat must move.
    pub fn act(&mut self, host: &mut Host, seat: usize) -> Acted {
        let weights;
        let (choice, failure) = match self {
            Self::Human => return Acted::NeedsHuman,
            Self::Tree(tree) => return tree.act(host),
            Self::Random(rng) => (Choice::Random(rng), Acted::Stalled),
            Self::Greedy(rng) => (Choice::Greedy(rng), Acted::Stalled),
            Self::Search(search) => (Choice::Search(search, &host.searches), Acted::Interrupted),
            Self::Learned(model) => {
                let Ok(found) = host.searches.weights(seat, model, Predictor::Moves) else {
                    return Acted::Stalled;
                };
                weights = found;
                (Choice::Likeliest(&weights), Acted::Stalled)
            }
        };
        host.done = host.play.turns_mut().and_then(|turns| turns.play(choice).ok());
        if host.done.is_some() { Acted::Stepped } else { failure }
    }

    pub fn tree(&self) -> Option<&TreePlayer> {
        if let Self::Tree(tree) = self { Some(tree) } else { None }
    }

    pub fn tree_mut(&mut self) -> Option<&mut TreePlayer> {
        if let Self::Tree(tree) = self { Some(tree) } else { None }
    }
}
