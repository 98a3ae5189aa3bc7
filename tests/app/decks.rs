//! The deck builder, and cards that change under a match.

use egui::Key;

use crate::window::*;

#[test]
fn a_deck_is_built_within_the_rules_and_dealt() {
    let mut window = Window::on(SMALL);
    window.command("new deck").answer("Mine").wait_for("0 cards: needs 20 more");
    window.click("Search the cards").write("lemon");
    assert!(!window.shows("Market Stall,"));
    (0..4).for_each(|_| _ = window.click("Lemonade Stand, $"));
    assert!(window.shows("at most 3 of a card") && window.shows("Cost curve: [0, 3, 0,"));
    let text = window.click("Take out Lemonade Stand").saved("data/decks/Mine.ron");
    assert!(text.contains("\n        \"lemonade_stand\": 2,\n"), "{text}");

    window
        .click("Deck")
        .click("Reborn")
        .command("copy this deck")
        .answer("other")
        .wait_for("30 cards: ready to play");
    window
        .click("Add Lemonade Stand")
        .wait_for("31 cards")
        .click("second seat")
        .chord(CTRL, Key::Num1)
        .wait_for("Mulligan:");
    assert!(window.saved("data/decks/other.ron").starts_with("// Brings its companies back"));
}

#[test]
fn a_new_card_works_at_once_and_a_changed_card_reaches_the_match() {
    let mut window = Window::on(SMALL);
    window.command("new card").answer("Bob's \"Bar\"").wait_for("Reloaded").wait_for("No problems");
    window
        .click("Done")
        .click("Search the cards")
        .write("bob")
        .wait_for("Bob's \"Bar\", $3,000, 2/3");

    window.chord(CTRL, Key::Num1).keys(&[Key::F6]);
    for file in
        std::fs::read_dir(window.path("data/cards")).unwrap().map(|file| file.unwrap().path())
    {
        std::fs::write(
            &file,
            std::fs::read_to_string(&file).unwrap().replace("name: \"", "name: \"New "),
        )
        .unwrap();
    }
    window.wait("renamed cards", |window| {
        window.labels().iter().any(|label| label.starts_with("New ") && label.contains(", $"))
    });
    std::fs::write(window.path("data/cards/bad.ron"), "Cards(format: 1, cards: [\nEvnt()])")
        .unwrap();
    window.wait_for("The last good version plays on. data/cards/bad.ron:2");
}

#[test]
fn the_search_for_a_deck_finds_a_card_that_is_far_too_strong() {
    let folder = crate::cli::Folder::project();
    let card =
        r#"Company(id: "titan", name: "Titan", cost: 1000, attack: 9, health: 9, sector: Tech)"#;
    folder.write("data/cards/titan.ron", &format!("Cards(format: 1, cards: [{card}])"));
    let search = "best-deck --rounds 3 --games 8 --check 200 --out data/decks/found.ron";
    let said = crate::cli::tickwright(folder.0.path(), search).stdout;
    assert!(String::from_utf8(said).unwrap().contains("That is far ahead"));
    assert!(folder.read("data/decks/found.ron").contains("\"titan\": "));
    folder.run("play greedy greedy --deck-a found", 0);
}

#[test]
fn the_lab_shows_the_best_deck_and_keeps_it() {
    let mut window = Window::on(SMALL);
    window.chord(CTRL, Key::Num5).click("Balance panel");
    window.fill("Rounds", "1").fill("Games a deck", "2").fill("Games of the deck's check", "20");
    window.click("Find the best deck").wait_for("The best deck found scores");
    window.click("Keep as a deck").answer("strongest");
    assert!(window.saved("data/decks/strongest.ron").starts_with("Deck("));
}
