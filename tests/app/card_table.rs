//! Playing Fantasy Markets by hand, and making its cards.

use egui::{Key, PointerButton};

use crate::window::*;

const STARTER: &str = "trees/starter.ron";

/// The person has cheap companies that can attack at once, and dear ones. The rival has only Defenders and bystanders.
fn facing_a_defender() -> Window {
    let mut window = Window::on(STARTER);
    let kinds = [
        ("Mill", "cost: 0, attack: 1, health: 9, keywords: [Rush]"),
        ("Palace", "cost: 10000, attack: 1, health: 1"),
        ("Wall", "cost: 0, attack: 0, health: 9, keywords: [Defender]"),
        ("Shed", "cost: 0, attack: 0, health: 9"),
    ];
    let mut cards = String::new();
    for (name, fields) in kinds {
        for copy in 0..4 {
            cards +=
                &format!(r#"Company(id: "{name}{copy}", name: "{name}", sector: Tech, {fields}),"#);
        }
    }
    std::fs::write(
        window.path("data/cards/test.ron"),
        format!("Cards(format: 1, cards: [{cards}])"),
    )
    .unwrap();
    for (deck, names) in [("clone", ["Mill", "Palace"]), ("reborn", ["Wall", "Shed"])] {
        let entries =
            names.map(|name| format!(r#""{name}0": 3, "{name}1": 3, "{name}2": 3, "{name}3": 3"#));
        let text = format!("Deck(format: 1, cards: {{{}}})", entries.join(", "));
        std::fs::write(window.path(&format!("data/decks/{deck}.ron")), text).unwrap();
    }
    window.wait_for("Wall, $").click("First seat").click(" You").click("Speed").click("16×");
    window.wait_for("click any cards").click("Keep this hand").wait_for("Turn 1");
    window.click("End turn").wait_for("Turn 3").click("can be bought").wait_for("can attack");
    window
}

#[test]
fn every_refused_move_has_its_reason() {
    let mut window = facing_a_defender();
    window.settle().click("Palace, $").wait_for("ou do not have the capital");
    window
        .drag("can attack", "Greedy, 30 health", [0.5, 0.5])
        .wait_for("Defender must be attacked first");
    assert!(!window.settle().settle().shows("Right-click to change the portrait"));
    window.click("Dismiss").click("Shed, $").wait_for("Defender must be attacked first");
    let attacker = window.rect(", aiming").center();
    window.click("a target").wait_for("Player attacks Wall with Mill").settle().settle();
    window
        .drag_with(PointerButton::Primary, attacker, attacker)
        .wait_for("cannot attack until your next turn");
}

#[test]
fn rules_text_and_prices_can_be_read_in_a_small_window() {
    let mut window = Window::on(STARTER);
    window.resize(1280.0, 720.0).command("play against").wait_for("click any cards");
    for words in ["Robot Works", "Bought: add a copy.", "$6,500"] {
        assert!(window.can_read(words), "{words}: {:#?}", window.painted());
    }
}

#[test]
fn a_card_is_made_in_a_form_beside_its_preview() {
    let mut window = Window::on(STARTER);
    window
        .command("new card")
        .answer("Pizza Place")
        .wait_for("Preview of Pizza Place, $3,000, 2/3");
    window
        .click("The card's cost")
        .click("$1,500")
        .fill("The card's attack", "4")
        .keys(&[Key::Enter])
        .click("Rush");
    window.click("Add an effect: when it is bought").click("Deal damage");
    window.click("Deal damage: target").click("a chosen company");
    window
        .wait_for("Preview of Pizza Place, $1,500, 4/3. Rush. Bought: deal 1 to a rival company.");

    window.click("Add an effect: when it goes bankrupt").click("Return to hand");
    window.click("Return to hand: target").click("itself").wait_for("has left the board");
    assert!(window.shows("Preview of Pizza Place"));
    window
        .click("Event")
        .wait_for("Preview of Pizza Place, $1,500, event. Deal 1 to a rival company.");
    let saved = window.saved("data/cards/pizza_place.ron");
    assert!(saved.contains("effects: [Damage(1, Chosen(Theirs))]"), "{saved}");
    window
        .click("Done")
        .click("Search the cards")
        .write("pizza")
        .wait_for("Pizza Place, $1,500, event");
}

#[test]
fn every_effect_on_offer_makes_a_card_that_loads_and_only_that_card_is_rewritten() {
    let path = "data/cards/common.ron";
    let mut window = Window::on(STARTER);
    let before = window.on_disk(path);
    window.chord(CTRL, Key::Num4).click_with(
        "Market Stall, $",
        PointerButton::Secondary,
        Default::default(),
    );
    let verbs = [
        "Deal damage",
        "Restore health",
        "Draw cards",
        "Strengthen",
        "Weaken",
        "Give a keyword",
        "Summon companies",
        "Make copies",
        "Revive a company",
        "Return to hand",
        "Make the rival discard",
        "Gain capital",
        "Change the interest rate",
        "Write off debt",
        "Start a trend",
        "Only while in debt",
    ];
    for verb in verbs {
        window.click("Add an effect: when it is bought").click(verb);
    }
    window.wait("the last effect", |window| {
        window
            .labels()
            .iter()
            .any(|label| label.starts_with("Preview of") && label.contains("if in debt"))
    });
    let after = window.saved(path);
    let mut untouched = before.lines().filter(|line| !line.contains("market_stall"));
    assert!(untouched.all(|line| after.lines().any(|kept| kept == line)), "{after}");
}

#[test]
fn a_cards_name_keeps_the_keyboard_when_a_problem_appears_above_it() {
    let mut window = Window::on(STARTER);
    window.command("new card").answer("Pizza Place").wait_for("Preview of Pizza Place");
    window.click("The card's name").chord(CTRL, Key::A).keys(&[Key::Backspace]).wait_for("1 error");
    window.write("Pasta").wait_for("Preview of Pasta");
}
