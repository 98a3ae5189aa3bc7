//! How good a position is, for `greedy` and for scripts. The method is set out in docs/markets.md.

use tickwright_search::Outcome;

use super::cards::Trigger;
use super::numbers::STEP;
use super::state::{Company, Markets};
use tickwright_world::WIN;

/// Health counts by its square root, so the last points matter more than the first: one is worth
/// about half a point of attack at 30 health, and more than a whole one under 7.
const HEALTH: f64 = 5.0;
/// Less than any company is worth, so buying one always gains.
const CARD_IN_HAND: f64 = 1.0;
/// A dollar buys about 1/500 of a point, and a debt is reckoned to cost this many turns' interest.
const TURNS_OF_INTEREST: f64 = 3.0;

pub(super) fn position(game: &Markets, seat: usize) -> f64 {
    match game.result() {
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

/// What a designer can weigh. With these weights they add up to [`position`], once the mulligans are over.
pub(super) const FEATURES: &[(&str, f64)] = &[
    ("health", 1.0),
    ("rival_health", -1.0),
    ("board", 1.0),
    ("rival_board", -1.0),
    ("hand", CARD_IN_HAND),
    ("rival_hand", -CARD_IN_HAND),
    ("debt", -1.0),
    ("rival_debt", 1.0),
    ("attack", 0.0),
    ("rival_attack", 0.0),
];

/// The weights that a judge gives to the same features. Within two turns a loan shows all that it buys and little of what
/// it costs, so debt, and the card that waits in hand instead, count for more.
pub(super) const FOR_JUDGING: &[f64] = &[1.2, -1.2, 1.0, -1.0, 2.4, -2.4, -2.4, 2.4, 0.0, 0.0];

pub(super) fn measure(game: &Markets, seat: usize, features: &mut [f64]) {
    for (place, seat) in [seat, 1 - seat].into_iter().enumerate() {
        let side = &game.sides[seat];
        let own = [
            HEALTH * f64::from(side.health.max(0)).sqrt(),
            side.board.iter().map(|company| worth(game, company)).sum(),
            side.hand.len() as f64,
            TURNS_OF_INTEREST * f64::from(game.interest(seat)) / 500.0
                + f64::from(side.debt / STEP) / 4.0,
            side.board.iter().map(|company| f64::from(game.attack_of(company))).sum(),
        ];
        for (feature, own) in features.iter_mut().skip(place).step_by(2).zip(own) {
            *feature = own;
        }
    }
}

/// What the next point is worth to an investor with this much.
pub(super) fn point_of_health(health: i16) -> f64 {
    HEALTH / 2.0 / f64::from(health).sqrt()
}

fn standing(game: &Markets, seat: usize) -> f64 {
    let side = &game.sides[seat];
    HEALTH * f64::from(side.health).sqrt()
        + side.board.iter().map(|company| worth(game, company)).sum::<f64>()
        + CARD_IN_HAND * side.hand.len() as f64
        - TURNS_OF_INTEREST * f64::from(game.interest(seat)) / 500.0
        - f64::from(side.debt / STEP) / 4.0
}

/// A trend is passing, so it counts for half.
pub(super) fn worth(game: &Markets, company: &Company) -> f64 {
    let attack = f64::from(company.attack + game.attack_of(company)) / 2.0;
    let has =
        |trigger| f64::from(!company.is_copy && !game.card(company.kind).on(trigger).is_empty());
    let triggers =
        2.0 * (has(Trigger::TurnStart) + has(Trigger::TurnEnd)) + has(Trigger::Bankruptcy);
    let insurance = if company.insured { 0.5 + attack / 2.0 } else { 0.0 };
    1.0 + attack + f64::from(company.health) + insurance + f64::from(company.defender) + triggers
}

/// Until a seat's first turn, cheaper cards are better.
fn opening_hand(game: &Markets, seat: usize) -> f64 {
    let side = &game.sides[seat];
    let costs = side
        .hand
        .iter()
        .map(|held| f64::from(game.card(held.kind).cost.max(2 * STEP)) / f64::from(STEP));
    if side.income == 0 { -costs.sum::<f64>() } else { 0.0 }
}
