//! What is learned from in Fantasy Markets. Money is in thousands.

use tickwright_search::Game;

use super::numbers::STEP;
use super::state::Markets;
use super::{Move, evaluate};

pub(super) const DETAILS: &[&str] = &[
    "health_points",
    "rival_health_points",
    "companies",
    "rival_companies",
    "defenders",
    "rival_defenders",
    "income",
    "rival_income",
    "capital",
    "rival_capital",
    "ready_attack",
    "rival_ready_attack",
    "pressure",
    "rival_pressure",
];

pub(super) fn details(game: &Markets, seat: usize, features: &mut [f64]) {
    let [ours, theirs] = [seat, 1 - seat].map(|seat| {
        let side = &game.sides[seat];
        let is_mover = game.mover() == seat;
        let attack = |must_be_ready: bool| {
            let able = side
                .board
                .iter()
                .filter(|company| !must_be_ready || (is_mover && game.can_attack(company)));
            able.map(|company| f64::from(game.attack_of(company))).sum::<f64>()
        };
        [
            side.health.into(),
            side.board.len() as f64,
            side.board.iter().filter(|company| company.defender).count() as f64,
            thousands(side.income),
            if is_mover { thousands(side.spendable()) } else { 0.0 },
            attack(true),
            // The share of the rival's health that its companies could take in a turn.
            (attack(false) / f64::from(game.sides[1 - seat].health.max(1))).min(1.0),
        ]
    });
    let in_pairs: [[f64; 2]; 7] = std::array::from_fn(|place| [ours[place], theirs[place]]);
    features.copy_from_slice(in_pairs.as_flattened());
}

fn thousands(dollars: i32) -> f64 {
    f64::from(dollars) / f64::from(STEP)
}

pub(super) const OF_MOVES: &[&str] = &[
    "exchanged_cards",
    "exchanged_cost",
    "buys_company",
    "buys_event",
    "price",
    "bought_attack",
    "bought_health",
    "bought_defender",
    "spends_all",
    "buys_before_attacking",
    "purchase_gain",
    "attacks_rival",
    "attacks_company",
    "attacker_attack",
    "fight_gain",
    "borrows",
    "borrowed",
    "loan_opens_purchase",
    "repays",
    "repaid",
    "ends_with_attacks",
    "ends_with_purchases",
    "damage",
    "healing",
    "cards_drawn",
    "rival_companies_lost",
    "own_companies_lost",
    "wins",
];

/// `game` is a guess, made from the mover's observation.
pub(super) fn of_move(game: &Markets, chosen: Move) -> Vec<f64> {
    let seat = game.mover();
    let mut after = game.clone();
    let mut features = vec![0.0; OF_MOVES.len()];
    let mut set = |name: &str, value: f64| {
        if let Some(place) = OF_MOVES.iter().position(|known| *known == name) {
            features[place] = value;
        }
    };
    let mine = &game.sides[seat];
    let count = |game: &Markets, is_wanted: fn(&Move) -> bool| {
        tickwright_world::legal_moves(game).into_iter().filter(is_wanted).count()
    };
    let purchases = |game: &Markets| count(game, |legal| matches!(legal, Move::Buy { .. }));
    let has_attacks = || mine.board.iter().any(|company| game.can_attack(company));
    // What follows the end of a turn is the rival's doing.
    if !matches!(chosen, Move::EndTurn | Move::Mulligan(_)) {
        after.apply(chosen);
    }
    let gain =
        (evaluate::position(&after, seat) - evaluate::position(game, seat)).clamp(-15.0, 15.0);
    match chosen {
        Move::Mulligan(places) => {
            let exchanged =
                mine.hand.iter().enumerate().filter(|(place, _)| places >> place & 1 == 1);
            set("exchanged_cards", places.count_ones().into());
            set(
                "exchanged_cost",
                exchanged.map(|(_, held)| thousands(game.card(held.kind).cost)).sum(),
            );
        }
        Move::Buy { card, .. } => {
            let Some(card) = mine.held(card).map(|held| game.card(held.kind)) else {
                return features;
            };
            set(if card.health > 0 { "buys_company" } else { "buys_event" }, 1.0);
            set("price", thousands(game.price_of(card)));
            set("bought_attack", card.attack.into());
            set("bought_health", card.health.into());
            set("bought_defender", card.keywords.contains(&super::Keyword::Defender).into());
            set("spends_all", (after.sides[seat].spendable() < STEP).into());
            set("buys_before_attacking", has_attacks().into());
            set("purchase_gain", gain);
        }
        Move::Attack { attacker, target } => {
            set(if target.is_some() { "attacks_company" } else { "attacks_rival" }, 1.0);
            set(
                "attacker_attack",
                mine.company(attacker).map_or(0, |company| game.attack_of(company)).into(),
            );
            set("fight_gain", if target.is_some() { gain } else { 0.0 });
        }
        Move::Borrow(dollars) => {
            set("borrows", 1.0);
            set("borrowed", thousands(dollars.into()));
            set("loan_opens_purchase", (purchases(&after) > purchases(game)).into());
        }
        Move::Repay(dollars) => {
            set("repays", 1.0);
            set("repaid", thousands(dollars.into()));
        }
        Move::EndTurn => {
            set("ends_with_attacks", has_attacks().into());
            set("ends_with_purchases", (purchases(game) > 0).into());
        }
    }
    measure_consequences(game, &after, set);
    features
}

/// Sets the features that any kind of move can have, from the positions before and after it.
fn measure_consequences(game: &Markets, after: &Markets, mut set: impl FnMut(&str, f64)) {
    let seat = game.mover();
    let mine = &game.sides[seat];
    let theirs = &game.sides[1 - seat];
    let ours = &after.sides[seat];
    let rivals = &after.sides[1 - seat];
    set("damage", (theirs.health - rivals.health.max(0)).into());
    set("healing", (ours.health - mine.health).into());
    set("cards_drawn", mine.deck.len().saturating_sub(ours.deck.len()) as f64);
    set(
        "rival_companies_lost",
        theirs.board.iter().filter(|company| rivals.company(company.id).is_none()).count() as f64,
    );
    set(
        "own_companies_lost",
        mine.board.iter().filter(|company| ours.company(company.id).is_none()).count() as f64,
    );
    set("wins", (after.result() == Some(tickwright_world::Outcome::Win(seat))).into());
}
