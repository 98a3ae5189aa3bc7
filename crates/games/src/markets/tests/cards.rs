//! Every card of the starter, played through its life in one position and compared with `cards.txt`.

use std::fmt::Write;

use super::*;
use crate::markets::cards::Trigger;
use crate::markets::{CardView, Move, dollars};

/// All that a card can change.
fn facts(game: &Markets) -> Vec<String> {
    let mut facts = vec![format!("rate {}%", game.rate())];
    for (seat, whose) in ["our", "their"].into_iter().enumerate() {
        let side = &game.sides[seat];
        facts.push(format!("{whose} board {}", board(game, seat)));
        let numbers = [
            ("health", side.health.into()),
            ("capital", side.spendable()),
            ("debt", side.debt),
            ("hand", side.hand.len() as i32),
        ];
        facts.extend(numbers.map(|(name, number)| format!("{whose} {name} {number}")));
    }
    facts.push(format!(
        "a tech card of $1,000 costs {}",
        game.price_of(game.card(kind_of(&game.cards, "s1").unwrap()))
    ));
    facts
}

/// What `with` has that `without` lacks.
fn difference(with: &Markets, without: &Markets) -> String {
    facts(with)
        .into_iter()
        .zip(facts(without))
        .filter(|(a, b)| a != b)
        .map(|(fact, _)| fact)
        .collect::<Vec<_>>()
        .join("; ")
}

fn life(id: &str) -> String {
    let mut game = position("", id, "s2 s4", "s1 s4 s2");
    let discarded = ["s1", "s2", "s4"].map(|id| kind_of(&game.cards, id).unwrap());
    let ours = &mut game.position.sides[0];
    ours.health = 20;
    ours.debt = 1000;
    ours.board[1].health = 3;
    ours.discard = discarded.into_iter().collect();
    let card = game.card(game.sides[0].hand[0].kind).clone();
    let view = CardView::printed(&card, &game.cards);
    let mut told =
        format!("{}, {}: {}", view.name, dollars(view.cost), view.text).trim_end().to_owned();

    let aims =
        ["buy 100", "buy 100 301", "buy 100 201"].map(|notation| notation.parse::<Move>().unwrap());
    let mut before = game.clone();
    before.position.sides[0].hand.clear();
    before.position.sides[0].spend(card.cost);
    game.apply(aims.into_iter().find(|&aim| game.why_illegal(aim).is_none()).unwrap());
    let rush = if refusal(&game, "attack 100").is_empty() { "; it can attack" } else { "" };
    write!(told, "\n  bought: {}{rush}", difference(&game, &before)).unwrap();

    // Against the same company as a copy, which has no triggers.
    for (stage, triggers) in [
        ("a round later", &[Trigger::TurnStart, Trigger::TurnEnd][..]),
        ("bankrupt", &[Trigger::Bankruptcy]),
    ] {
        let [with, without] = [false, true].map(|is_copy| {
            let mut game = game.clone();
            let mut company =
                game.position.sides[0].board.iter_mut().find(|company| company.id == 100);
            for company in company.iter_mut() {
                company.is_copy = is_copy;
            }
            match company {
                Some(company) if stage == "bankrupt" => {
                    company.health = 1;
                    company.attack = 1;
                    company.ready = true;
                    company.insured = false;
                    play(&mut game, "attack 100 301");
                }
                _ => play(&mut game, "end, end"),
            }
            for company in
                game.position.sides[0].board.iter_mut().filter(|company| company.id == 100)
            {
                company.is_copy = false;
            }
            game
        });
        let has_it = triggers.iter().any(|&trigger| !card.on(trigger).is_empty());
        assert_eq!(has_it, !difference(&with, &without).is_empty(), "{id}, {stage}");
        if has_it {
            write!(told, "\n  {stage}: {}", difference(&with, &without)).unwrap();
        }
    }
    told + "\n"
}

#[test]
fn every_card_does_what_is_on_record() {
    const KEY: &str = "We have 20 health, $10,000, $1,000 of debt, s2 2/2 and a damaged s4 4/3, and s1, s2 and s4 in the discard pile.\n\
        They have s1 1/1, s4 4/5 and s2 2/2, and four cards. s1 is tech, s2 farming and s4 energy. A tick marks a copy.\n\
        Aimed cards go to an s4. Only what changes is listed. After changing a card, run with UPDATE=1 and read the diff.\n\n";
    let starter = Catalogue::read(Data::new(&STARTER, &STARTER)).unwrap();
    assert!(starter.cards.len() >= 60);
    let told =
        KEY.to_owned() + &starter.cards.iter().map(|card| life(&card.id)).collect::<String>();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/markets/tests/cards.txt");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(path, &told).unwrap();
    }
    let recorded = std::fs::read_to_string(path).unwrap();
    for (now, then) in told.lines().zip(recorded.lines()) {
        assert_eq!(now, then);
    }
    assert_eq!(told.lines().count(), recorded.lines().count());
}
