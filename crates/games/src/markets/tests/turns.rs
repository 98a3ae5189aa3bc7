//! Turns, money and combat.

use tickwright_search::Outcome;

use super::*;

#[test]
fn the_opening_and_the_growth_of_capital() {
    let mut game = catalogue("").game(1, [None, None]).unwrap();
    assert_eq!(game.sides.map(|side| (side.hand.len(), side.deck.len())), [(3, 27), (4, 26)]);
    let kept = game.sides[0].hand[1];
    play(&mut game, "mulligan 1 3, keep");
    assert_eq!(
        (game.sides[0].hand[0], game.sides[0].hand.len(), game.sides[0].deck.len()),
        (kept, 4, 26)
    );
    let capitals: Vec<_> =
        (0..24).map(|_| (game.sides[game.mover()].spendable(), play(&mut game, "end")).0).collect();
    assert_eq!(
        (&capitals[..4], &capitals[22..]),
        (&[1000, 2500, 2000, 3500][..], &[10_000, 11_500][..])
    );
    assert_eq!((game.sides[1].hand.len(), game.sides[1].discard.len()), (10, 6));
}

#[test]
fn the_second_players_reserve_is_spent_last_and_once() {
    let mut game = position("", "s1 s2", "", "");
    game.position.sides[0].capital = 2000;
    game.position.sides[0].reserve = 1000;
    play(&mut game, "buy 100");
    assert_eq!(game.sides[0].reserve, 1000);
    play(&mut game, "buy 101");
    assert_eq!(game.sides[0].spendable(), 0);
}

#[test]
fn combat_is_mutual_and_stays_and_a_company_attacks_once_from_its_second_turn() {
    let mut game = position("", "s2", "s4", "s2");
    play(&mut game, "attack 200 300, buy 100");
    assert_eq!(
        (boards(&game), game.sides[1].discard.len()),
        (["s4 4/3, s2 2/2", ""].map(String::from), 1)
    );
    assert!(
        ["attack 200", "attack 100"]
            .iter()
            .all(|attack| refusal(&game, attack).contains("next turn"))
    );
    play(&mut game, "end, end, attack 200, attack 100");
    assert_eq!(healths(&game), [30, 24]);
}

#[test]
fn keywords() {
    let cards = ["Rush", "Defender", "Insured"]
        .map(|keyword| company(keyword, &format!("keywords: [{keyword}]")));
    let mut game = position(&cards.concat(), "Rush", "s4 s1", "Defender Insured");
    assert!(
        ["attack 200", "attack 200 301"]
            .iter()
            .all(|attack| refusal(&game, attack).contains("Defender"))
    );
    play(&mut game, "attack 200 300, buy 100, attack 100 301");
    assert_eq!(board(&game, 1), "Insured 1/3");
    play(&mut game, "attack 201 301");
    assert_eq!(board(&game, 1), "Insured 1/2");
}

#[test]
fn a_loan_costs_interest_until_it_is_repaid() {
    let mut game = position("", "", "", "");
    play(&mut game, "borrow 2000, borrow 1000");
    assert_eq!(game.sides[0].spendable(), 13_000);
    for (notation, why) in
        [("borrow 1000", "over $3,000"), ("repay 1000", "have borrowed"), ("repay 500", "steps")]
    {
        assert!(refusal(&game, notation).contains(why), "{notation}");
    }
    play(&mut game, "end, end");
    assert_eq!(game.sides[0].spendable(), 9250);
    play(&mut game, "repay 2000, end, end");
    assert_eq!((game.sides[0].spendable(), game.sides[0].debt), (9750, 1000));
    assert!(refusal(&game, "repay 2000").contains("do not owe"));
}

#[test]
fn interest_that_cannot_be_paid_costs_health() {
    let mut game = position("", "", "", "");
    game.position.base_rate = 90;
    game.position.sides[0].income = 1000;
    play(&mut game, "borrow 3000, end, end");
    assert_eq!((game.sides[0].spendable(), healths(&game)), (0, [27, 30]));
}

#[test]
fn an_empty_deck_costs_more_each_time_and_the_game_can_be_drawn() {
    let mut game = position("", "", "", "");
    game.position.sides[1].deck.clear();
    play(&mut game, "end, end, end, end, end");
    assert_eq!(healths(&game), [30, 30 - 1 - 2 - 3]);
    game.position.turn = 99;
    game.position.seat = 0;
    game.position.sides[1].health = 1;
    play(&mut game, "end");
    assert_eq!(game.outcome(), Some(Outcome::Draw));

    let mut game =
        position(&event("Damage(30, Owner), Damage(30, Rival), Heal(9, Owner)"), "it", "", "");
    play(&mut game, "buy 100");
    assert_eq!(game.outcome(), Some(Outcome::Draw));
}

#[test]
fn changed_cards_reach_a_game_in_progress() {
    let mut game = position(&(company("it", "") + &company("gone", "")), "it gone", "it", "s2");
    play(&mut game, "attack 200 300");
    let changed = company("it", "keywords: [Defender], on_purchase: [Summon(1, \"added\")]")
        .replace("health: 3", "health: 5");
    game.reprint(&catalogue(&(changed + &company("added", ""))).cards);
    play(&mut game, "buy 100, buy 101");
    assert_eq!(boards(&game), ["it 1/3 defender, it 1/5 defender, added' 1/3, gone 1/3", "s2 2/1"]);
}
