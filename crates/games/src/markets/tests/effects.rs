//! Each effect, target and trigger, with the text that is printed for it.

use super::*;
use crate::markets::CardView;

/// Buys an event in the standard position, and gives the game and the event's text.
#[track_caller]
fn after(effects: &str, target: &str) -> (Markets, String) {
    let mut game = position(&event(effects), "it", "s2 s4", "s1 s4 s2");
    game.position.sides[0].health = 20;
    game.position.sides[0].board[1].health = 1;
    let text = CardView::printed(game.card(game.sides[0].hand[0].kind), &game.cards).text;
    play(&mut game, &format!("buy 100 {target}"));
    (game, text)
}

#[test]
fn effects_on_companies() {
    const OURS: &str = "s2 2/2, s4 4/1";
    const THEIRS: &str = "s1 1/1, s4 4/5, s2 2/2";
    for (effects, target, text, ours, theirs) in [
        (
            "Damage(2, Chosen(Theirs))",
            "301",
            "Deal 2 to a rival company.",
            OURS,
            "s1 1/1, s4 4/3, s2 2/2",
        ),
        ("Damage(1, All(Both))", "", "Deal 1 to all companies.", "s2 2/1", "s4 4/4, s2 2/1"),
        (
            "Damage(1, AllIn(Theirs, Farming))",
            "",
            "Deal 1 to all rival farming companies.",
            OURS,
            "s1 1/1, s4 4/5, s2 2/1",
        ),
        (
            "Damage(9, Strongest(Theirs))",
            "",
            "Deal 9 to the strongest rival company.",
            OURS,
            "s1 1/1, s2 2/2",
        ),
        ("Heal(9, All(Ours))", "", "Restore 9 health to all allies.", "s2 2/2, s4 4/5", THEIRS),
        (
            "Buff(1, 2, Weakest(Ours))",
            "",
            "Give the weakest allied company +1/+2.",
            "s2 3/4, s4 4/1",
            THEIRS,
        ),
        (
            "Weaken(3, 1, All(Theirs))",
            "",
            "Give all rival companies -3/-1.",
            OURS,
            "s4 1/4, s2 0/1",
        ),
        (
            "Grant(Insured, Chosen(Ours)), Damage(5, Chosen(Ours))",
            "200",
            "Give an ally Insured, deal 5 to that company.",
            OURS,
            THEIRS,
        ),
        (
            "Damage(1, All(Ours)), Buff(0, 5, All(Ours))",
            "",
            "Deal 1 to all allies, give all allies +0/+5.",
            "s2 2/6",
            THEIRS,
        ),
        (
            "Summon(9, \"s1\")",
            "",
            "Open 9 × s1 (1/1).",
            "s2 2/2, s4 4/1, s1' 1/1, s1' 1/1, s1' 1/1, s1' 1/1, s1' 1/1",
            THEIRS,
        ),
        (
            "Clone(1, Chosen(Both))",
            "301",
            "Add a copy of a company.",
            "s2 2/2, s4 4/1, s4' 4/5",
            THEIRS,
        ),
        ("Return(Chosen(Both))", "301", "Return a company to hand.", OURS, "s1 1/1, s2 2/2"),
        (
            "Market(turns: 2, sector: Farming, attack: -3)",
            "",
            "For 2 turns, farming companies have -3 attack.",
            "s2 0/2, s4 4/1",
            "s1 1/1, s4 4/5, s2 0/2",
        ),
    ] {
        let (game, printed) = after(effects, target);
        assert_eq!((printed.as_str(), boards(&game)), (text, [ours, theirs].map(String::from)));
    }
}

#[test]
fn effects_on_investors() {
    let (game, text) = after(
        "Damage(3, Rival), Heal(99, Owner), Draw(2), Discard(1), Capital(1500), Rate(-30)",
        "",
    );
    assert_eq!(
        text,
        "Deal 3 to the rival, gain 99 health, draw 2 cards, the rival discards their dearest card, gain $1,500 this turn, the rate falls 30 points."
    );
    assert_eq!(
        (healths(&game), game.sides[0].hand.len(), game.sides[0].spendable(), game.rate()),
        ([30, 27], 2, 11_500, 0)
    );
    assert_eq!(
        (game.sides[1].hand.len(), game.card(game.sides[1].discard[0]).id.as_str()),
        (3, "s4")
    );
}

#[test]
fn debt_can_be_asked_about_and_forgiven() {
    let mut game =
        position(&event("InDebt([Damage(2, Rival), Forgive(2000)])"), "it it it it", "", "");
    play(&mut game, "buy 100, borrow 3000, buy 101, buy 102, buy 103");
    assert_eq!((healths(&game), game.sides[0].debt), ([30, 26], 0));
}

#[test]
fn a_trend_moves_prices_and_the_rate_for_both_until_it_ends_or_is_crowded_out() {
    let mut game = position(&event("Market(turns: 2, cost: -1500, rate: 10)"), "it s1 s4", "", "");
    play(&mut game, "buy 100, buy 101, buy 102");
    assert_eq!((game.sides[0].spendable(), game.rate()), (7500, 35));
    play(&mut game, "end, buy 6");
    assert_eq!(game.sides[1].spendable(), 2000);
    play(&mut game, "end");
    assert_eq!((game.rate(), game.trends.len()), (25, 0));
    assert_eq!(
        after(&[1, 2, 4, 8].map(|rate| format!("Market(turns: 1, rate: {rate}),")).concat(), "")
            .0
            .rate(),
        39
    );
}

#[test]
fn a_target_must_be_chosen_if_there_is_one_and_an_event_needs_one() {
    let cards = company("sniper", "on_purchase: [Damage(1, Chosen(Theirs))]")
        + &event("Damage(1, Chosen(Theirs))");
    let mut game = position(&cards, "sniper sniper it s1", "s1", "s1");
    for (notation, why) in [
        ("buy 100", "needs a target"),
        ("buy 100 200", "cannot be aimed there"),
        ("buy 103 300", "takes no target"),
    ] {
        assert!(refusal(&game, notation).contains(why), "{notation}");
    }
    play(&mut game, "buy 100 300, buy 101");
    assert!(refusal(&game, "buy 102").contains("no company to aim at"));
}

#[test]
fn turn_triggers_fire_for_their_owner_and_never_for_copies() {
    let it = company(
        "it",
        "on_purchase: [Clone(1, Itself)], on_turn_end: [Damage(1, Rival)], on_turn_start: [Buff(1, 0, Itself)]",
    );
    let mut game = position(&it, "it", "", "");
    play(&mut game, "buy 100, end");
    assert_eq!((healths(&game), board(&game, 0).as_str()), ([30, 29], "it 1/3, it' 1/3"));
    play(&mut game, "end");
    assert_eq!((healths(&game), board(&game, 0).as_str()), ([30, 29], "it 2/3, it' 1/3"));
}

#[test]
fn reviving_takes_the_dearest_that_fits_and_never_the_bankrupt_company_itself() {
    let mut game = position(
        &company("it", "on_bankruptcy: [Revive(3000)]"),
        "",
        "it it s1 s2 s4",
        "s4 s4 s4 s4",
    );
    game.position.sides[0].board[4].health = 1;
    play(&mut game, "attack 200 300");
    assert_eq!(board(&game, 0), "it 1/3, s1 1/1, s2 2/2, s4 4/1");
    play(&mut game, "attack 202 300, attack 203 301, attack 204 302, attack 201 303");
    assert_eq!(board(&game, 0), "s2 2/2");
}

#[test]
fn rush_gives_no_second_attack() {
    let mut game = position(&event("Grant(Rush, All(Ours))"), "it s2", "s1", "");
    play(&mut game, "attack 200, buy 101, buy 100, attack 101");
    assert!(refusal(&game, "attack 200").contains("next turn"));
}

#[test]
fn a_returned_card_is_known_to_the_rival_and_a_returned_copy_is_gone() {
    let (game, _) = after("Clone(1, Strongest(Ours)), Return(All(Both))", "");
    assert_eq!(game.sides.map(|side| (side.board.len(), side.hand.len())), [(0, 2), (0, 7)]);
    let guess = Markets::sample(&game.observe(0), &mut rand::SeedableRng::seed_from_u64(1));
    assert_eq!(guess.sides[1].hand[4..], game.sides[1].hand[4..]);
}

#[test]
fn loops_of_triggers_and_of_purchases_end() {
    let it = company(
        "it",
        "on_bankruptcy: [Revive(0), Damage(9, All(Both)), Damage(1, Rival), Heal(1, Owner)]",
    );
    let mut game = position(&it, "", "it it", "s4");
    game.position.sides[1].health = 99;
    play(&mut game, "attack 200 300");
    assert_eq!((boards(&game), healths(&game)), (["", ""].map(String::from), [30, 39]));

    let mut game = position(&company("it", "on_purchase: [Return(Itself)]"), "it", "", "");
    for _ in 0..30 {
        play(&mut game, "buy 100");
    }
    assert!(refusal(&game, "buy 100").contains("no more"));
}
