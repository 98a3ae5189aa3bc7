//! The rules, on positions that are set up by hand and on random games.

mod cards;
mod effects;
mod properties;
mod turns;

use std::sync::LazyLock;

use tickwright_runtime::Sources;
use tickwright_search::Game;

use super::cards::kind_of;
use super::catalogue::Catalogue;
use super::state::{Company, Held, Markets};
use tickwright_world::data::Data;

static STARTER: LazyLock<Sources> =
    LazyLock::new(|| Sources::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap());

/// The starter's, with cards of the tests' own, whose numbers no balancing moves.
fn catalogue(extra: &str) -> Catalogue {
    let plain = [("s1", 1, 1, 1, "Tech"), ("s2", 2, 2, 2, "Farming"), ("s4", 4, 4, 5, "Energy")].map(|(id, cost, attack, health, sector)| {
        format!(r#"Company(id: "{id}", name: "{id}", cost: {cost}000, attack: {attack}, health: {health}, sector: {sector}),"#)
    });
    let mut project = Sources::new();
    project.insert(
        "data/cards/test.ron",
        format!("Cards(format: 1, cards: [{}{extra}])", plain.concat()),
    );
    Catalogue::read(Data::new(&project, &STARTER)).unwrap()
}

#[test]
fn conforms() {
    let decks = ["leverage", "reborn"];
    tickwright_world::conformance::check_with(&super::world(), &STARTER, &decks, 8).unwrap();
}

/// A company called `id`, of 1 attack and 3 health for nothing, with more fields.
fn company(id: &str, fields: &str) -> String {
    format!(
        r#"Company(id: "{id}", name: "{id}", cost: 0, attack: 1, health: 3, sector: Media, {fields}),"#
    )
}

fn event(effects: &str) -> String {
    format!(r#"Event(id: "it", name: "it", cost: 0, sector: Media, effects: [{effects}]),"#)
}

/// Seat 0 to move with $10,000. Its hand has ids from 100, its board from 200, and the rival's from 300.
fn position(extra: &str, hand: &str, mine: &str, theirs: &str) -> Markets {
    let mut game = catalogue(extra).game(1, [None, None]).unwrap();
    let cards = &game.cards;
    let at = &mut game.position;
    let kind = |name| kind_of(cards, name).unwrap();
    let company = |(id, name)| Company {
        ready: true,
        ..Company::new(id, kind(name), &cards[usize::from(kind(name))], false)
    };
    at.turn = 1;
    at.sides[0].capital = 10_000;
    at.sides[0].income = 9000;
    at.sides[0].hand = (100..)
        .zip(hand.split_whitespace())
        .map(|(id, name)| Held { id, kind: kind(name), is_known: false })
        .collect();
    at.sides[0].board = (200..).zip(mine.split_whitespace()).map(company).collect();
    at.sides[1].board = (300..).zip(theirs.split_whitespace()).map(company).collect();
    for side in &mut at.sides {
        side.deck[..].fill(kind("s1"));
    }
    for (held, name) in at.sides[1].hand.iter_mut().zip(["s1", "s4", "s2", "s1"]) {
        held.kind = kind(name);
    }
    game
}

/// Moves, with commas between them.
#[track_caller]
fn play(game: &mut Markets, moves: &str) {
    for chosen in moves.split(',').map(|notation| notation.parse().unwrap()) {
        assert_eq!(game.why_illegal(chosen), None, "{chosen}");
        game.apply(chosen);
    }
}

fn refusal(game: &Markets, notation: &str) -> &'static str {
    game.why_illegal(notation.parse().unwrap()).unwrap_or("")
}

/// `s2 2/2, s1' 1/1 insured`, where the tick marks a copy.
fn board(game: &Markets, seat: usize) -> String {
    let companies = game.sides[seat].board.iter().map(|company| {
        let mark = |has, mark| if has { mark } else { "" };
        let marks =
            [mark(company.defender, " defender"), mark(company.insured, " insured")].concat();
        format!(
            "{}{} {}/{}{marks}",
            game.card(company.kind).id,
            mark(company.is_copy, "'"),
            game.attack_of(company),
            company.health
        )
    });
    companies.collect::<Vec<_>>().join(", ")
}

fn boards(game: &Markets) -> [String; 2] {
    [0, 1].map(|seat| board(game, seat))
}

fn healths(game: &Markets) -> [i16; 2] {
    game.sides.map(|side| side.health)
}
