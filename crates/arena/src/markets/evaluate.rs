//! How good a position is, for `greedy`. The method is set out in docs/markets.md.

use tickwright_search::{Game, Outcome};

use super::state::{Company, Markets};

const WIN: f64 = 1000.0;
/// Health counts by its square root, so the last points matter more than the first: one is worth
/// about half a point of attack at 30 health, and more than a whole one under 7.
const HEALTH: f64 = 5.0;
/// Less than any company is worth, so buying always gains.
const CARD_IN_HAND: f64 = 1.0;

pub(super) fn position(game: &Markets, seat: usize) -> f64 {
    match game.outcome() {
        Some(Outcome::Win(winner)) => {
            if winner == seat {
                WIN
            } else {
                -WIN
            }
        }
        Some(_) => 0.0,
        None => standing(game, seat) - standing(game, 1 - seat) + opening_hand(game, seat),
    }
}

fn standing(game: &Markets, seat: usize) -> f64 {
    let side = &game.sides[seat];
    HEALTH * f64::from(side.health).sqrt()
        + side.board.iter().map(company).sum::<f64>()
        + CARD_IN_HAND * side.hand.len() as f64
}

fn company(company: &Company) -> f64 {
    let insurance = if company.insured { f64::from(company.attack) / 2.0 } else { 0.0 };
    1.0 + f64::from(company.attack)
        + f64::from(company.health)
        + insurance
        + f64::from(company.defender)
}

/// Until a seat's first turn, cheaper cards are better.
fn opening_hand(game: &Markets, seat: usize) -> f64 {
    let side = &game.sides[seat];
    let costs = side.hand.iter().map(|held| f64::from(game.card(held.kind).cost.max(2)));
    if side.income == 0 { -costs.sum::<f64>() } else { 0.0 }
}
