//! The rules, on positions that are set up by hand and on random games.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use tickwright_runtime::Sources;
use tickwright_search::{Game, Outcome, Rng};

use super::Move;
use super::catalogue::Catalogue;
use super::state::{Company, Held, Markets};
use crate::data::Data;

fn deal(seed: u64) -> Markets {
    static CATALOGUE: std::sync::LazyLock<Catalogue> = std::sync::LazyLock::new(|| {
        let starter = Sources::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
        Catalogue::read(Data { project: &Sources::new(), starter: &starter }).unwrap()
    });
    Markets::deal(
        CATALOGUE.cards.clone(),
        ["clone", "reborn"].map(|deck| &CATALOGUE.decks[deck][..]),
        seed,
    )
}

/// Seat 0 to move with $10,000. Its hand has ids from 100, its board from 200, and the rival's from 300.
fn position(hand: &[&str], mine: &[&str], theirs: &[&str]) -> Markets {
    let mut game = deal(1);
    let cards = game.cards.clone();
    let held = |(id, name): (u16, &&str)| Held {
        id,
        kind: cards.iter().position(|card| card.id == *name).unwrap() as u16,
    };
    let company = |held: Held| Company {
        ready: true,
        ..Company::new(held, &cards[usize::from(held.kind)], false)
    };
    (game.turn, game.sides[0].capital) = (1, 10);
    game.sides[0].hand = (100..).zip(hand).map(held).collect();
    game.sides[0].board = (200..).zip(mine).map(held).map(company).collect();
    game.sides[1].board = (300..).zip(theirs).map(held).map(company).collect();
    game
}

#[track_caller]
fn play(game: &mut Markets, notation: &str) {
    let chosen = notation.parse().unwrap();
    assert_eq!(game.refusal(game.mover, chosen), None);
    game.apply(chosen);
}

fn refusal(game: &Markets, notation: &str) -> &'static str {
    game.refusal(game.mover, notation.parse().unwrap()).unwrap_or("")
}

fn board(game: &Markets, seat: usize) -> Vec<String> {
    game.sides[seat]
        .board
        .iter()
        .map(|company| {
            format!("{} {}/{}", game.card(company.kind).id, company.attack, company.health)
        })
        .collect()
}

#[test]
fn the_opening_and_the_growth_of_capital() {
    let mut game = deal(1);
    assert_eq!(
        game.sides.each_ref().map(|side| (side.hand.len(), side.deck.len())),
        [(3, 27), (4, 26)]
    );
    let kept = game.sides[0].hand[1];
    play(&mut game, "mulligan 1 3");
    assert_eq!(
        (game.sides[0].hand[0], game.sides[0].hand.len(), game.sides[0].deck.len()),
        (kept, 3, 27)
    );
    play(&mut game, "keep");
    let capitals: Vec<_> =
        (0..24).map(|_| (game.sides[game.mover].spendable(), play(&mut game, "end")).0).collect();
    assert_eq!(capitals[..4], [1, 2, 2, 3]);
    assert_eq!(capitals[22..], [10, 11]);
}

#[test]
fn the_second_players_reserve_is_spent_last_and_once() {
    let mut game = position(&["lemonade_stand", "copy_shop"], &[], &[]);
    (game.sides[0].capital, game.sides[0].reserve) = (2, 1);
    play(&mut game, "buy 100");
    assert_eq!(game.sides[0].reserve, 1);
    play(&mut game, "buy 101");
    assert_eq!(game.sides[0].spendable(), 0);
}

#[test]
fn combat_is_mutual_and_stays_and_a_company_attacks_once_from_its_second_turn() {
    let mut game = position(&["lemonade_stand"], &["steel_mill"], &["lemonade_stand"]);
    play(&mut game, "attack 200 300");
    assert_eq!(
        (board(&game, 0), board(&game, 1), game.sides[1].discard.len()),
        (vec!["steel_mill 4/3".to_owned()], vec![], 1)
    );
    play(&mut game, "buy 100");
    for attack in ["attack 200", "attack 100"] {
        assert!(refusal(&game, attack).contains("next turn"));
    }
    ["end", "end", "attack 200", "attack 100"]
        .into_iter()
        .for_each(|notation| play(&mut game, notation));
    assert_eq!(game.sides[1].health, 24);
}

#[test]
fn keywords() {
    let mut game = position(
        &["flash_sale"],
        &["steel_mill"],
        &["lemonade_stand", "credit_union", "mutual_fund"],
    );
    assert!(
        refusal(&game, "attack 200").contains("Defender")
            && refusal(&game, "attack 200 300").contains("Defender")
    );
    ["attack 200 301", "buy 100", "attack 100 302"]
        .into_iter()
        .for_each(|notation| play(&mut game, notation));
    assert_eq!(board(&game, 1), ["lemonade_stand 2/1", "mutual_fund 3/2"]);
    assert!(!game.sides[1].board[1].insured);
}

#[test]
fn effects() {
    let mut game = position(&["copy_shop", "ad_agency", "news_wire"], &[], &[]);
    ["buy 100", "buy 101", "buy 102"].into_iter().for_each(|notation| play(&mut game, notation));
    assert_eq!(
        board(&game, 0),
        ["copy_shop 2/2", "copy_shop 2/2", "ad_agency 2/3", "news_wire 2/2"]
    );
    assert_eq!(game.sides[0].hand.len(), 1);

    let mut game = position(
        &["turnaround_firm", "organic_farm"],
        &["short_seller", "lemonade_stand"],
        &["dam"],
    );
    game.sides[0].health = 28;
    ["attack 200 300", "attack 201 300", "buy 100", "buy 101"]
        .into_iter()
        .for_each(|notation| play(&mut game, notation));
    assert_eq!(board(&game, 0), ["turnaround_firm 3/3", "short_seller 2/2", "organic_farm 3/3"]);
    assert_eq!(game.sides.each_ref().map(|side| side.health), [30, 28]);
}

#[test]
fn an_empty_deck_costs_more_each_time_and_the_game_can_be_drawn() {
    let mut game = position(&[], &[], &[]);
    game.sides[1].deck.clear();
    (0..5).for_each(|_| play(&mut game, "end"));
    assert_eq!(game.sides[1].health, 30 - 1 - 2 - 3);
    (game.turn, game.mover, game.sides[1].health) = (99, 0, 1);
    play(&mut game, "end");
    assert_eq!(game.outcome(), Some(Outcome::Draw));
}

/// Calls `check` on every position of some seeded random games.
fn on_random_positions(mut check: impl FnMut(&Markets, &[Move], &mut Rng)) {
    for seed in 0..40 {
        let (mut game, rng) = (deal(seed), &mut Rng::seed_from_u64(seed));
        while game.outcome().is_none() {
            let mut moves = Vec::new();
            game.legal_moves(&mut moves);
            check(&game, &moves, rng);
            game.apply(*moves.choose(rng).unwrap());
        }
    }
}

#[test]
fn cards_are_conserved_and_a_move_is_listed_exactly_when_it_is_not_refused() {
    on_random_positions(|game, legal, _| {
        for side in &game.sides {
            assert_eq!(
                side.deck.len()
                    + side.hand.len()
                    + side.discard.len()
                    + side.board.iter().filter(|company| !company.is_copy).count(),
                30
            );
        }
        let ids = game.sides.iter().flat_map(|side| {
            side.hand.iter().map(|held| held.id).chain(side.board.iter().map(|company| company.id))
        });
        let attacks = ids.clone().flat_map(|attacker| {
            ids.clone().map(Some).chain([None]).map(move |target| Move::Attack { attacker, target })
        });
        for candidate in attacks
            .chain(ids.clone().map(Move::Buy))
            .chain((0..32).map(Move::Mulligan))
            .chain([Move::EndTurn])
        {
            assert_eq!(
                game.refusal(game.mover, candidate).is_none(),
                legal.contains(&candidate),
                "{candidate}"
            );
        }
        assert!(legal.iter().all(|chosen| chosen.to_string().parse() == Ok(*chosen)));
    });
}

#[test]
fn what_a_seat_cannot_see_never_shows_in_its_observation() {
    let mut differed = 0;
    on_random_positions(|game, _, rng| {
        let seen = game.observe(game.mover);
        let other = Markets::sample(&seen, rng);
        differed +=
            usize::from(other.sides[1 - game.mover].hand != game.sides[1 - game.mover].hand);
        assert_eq!(other.observe(game.mover), seen);
    });
    assert!(differed > 1000);
}
