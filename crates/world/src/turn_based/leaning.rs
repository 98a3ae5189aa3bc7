//! Has a search lean towards the moves that a model likes, so that strength can be traded for likeness.

use tickwright_search::Candidate;

use super::definition::Definition;
use super::found::{Found, Values};
use super::game::TurnBased;
use crate::search::{Method, Search, predicted};

/// At an even likeness, this much of the chance of winning counts as much as being 2.7 times as likely by the model.
const CHANCE_A_STEP: f64 = 0.04;

/// Puts the candidates in the order of a blend of the search's opinion and the model's.
pub(super) fn lean<G: TurnBased>(
    found: &mut Found<G>,
    world: &Definition<G>,
    search: &Search,
    weights: &[f64],
) {
    let likeness = f64::from(search.likeness) / 100.0;
    let Some(best) = found.analysis.best().map(|best| best.chosen).filter(|_| likeness > 0.0)
    else {
        return;
    };
    let blend = |candidate: &Candidate<G::Move>| {
        let strength = match found.values {
            // MCTS's visits say more than its values do, which are unsure for the moves that it tried little.
            _ if search.method == Method::Mcts => 2.0 * libm::log(1.0 + candidate.visits as f64),
            Values::Chances | Values::Proof => candidate.value / CHANCE_A_STEP,
            // A lead of the world's scale adds a quarter to the chance of winning.
            Values::Points | Values::Bounds => candidate.value / world.scale / 4.0 / CHANCE_A_STEP,
        };
        let preference = predicted(weights, &world.features_of_move(&found.root, candidate.chosen));
        (1.0 - likeness) * strength + likeness * preference
    };
    let mut blended: Vec<_> =
        found.analysis.candidates.iter().map(|candidate| (blend(candidate), *candidate)).collect();
    blended.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.analysis.candidates = blended.into_iter().map(|(_, candidate)| candidate).collect();
    let chosen = found.analysis.candidates[0].chosen;
    if chosen != best {
        found.analysis.line = vec![chosen];
        found.line = vec![(found.root.clone(), chosen)];
    }
}
