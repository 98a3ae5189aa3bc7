//! Tells a move in plain words, from the positions before and after it. It names no hidden card.

use super::state::{Company, Markets};
use super::{Move, dollars};

pub(super) fn story(before: &Markets, chosen: Move, after: &Markets) -> String {
    let (mover, rival) = (before.mover, 1 - before.mover);
    let name = |company: &Company| before.card(company.kind).name.as_str();
    let named = |seat: usize, id| before.sides[seat].company(id).map_or("", name);
    let mut parts = vec![match chosen {
        Move::Mulligan(0) => "keeps the opening hand".to_owned(),
        Move::Mulligan(places) if places.is_power_of_two() => "exchanges a card".to_owned(),
        Move::Mulligan(places) => format!("exchanges {} cards", places.count_ones()),
        Move::Buy(id) => after.sides[mover].company(id).map_or(String::new(), |bought| {
            format!("buys {} for {}", name(bought), dollars(before.card(bought.kind).price()))
        }),
        Move::Attack { attacker, target: Some(target) } => {
            format!("attacks {} with {}", named(rival, target), named(mover, attacker))
        }
        Move::Attack { attacker, target: None } => {
            format!("attacks the rival with {}", named(mover, attacker))
        }
        Move::EndTurn => "ends the turn".to_owned(),
    }];
    for seat in [rival, mover] {
        let (was, is) = (&before.sides[seat], &after.sides[seat]);
        let gone = was.board.iter().filter(|company| is.company(company.id).is_none());
        parts.extend(gone.map(|company| format!("{} goes bankrupt", name(company))));
        let arrived = is
            .board
            .iter()
            .filter(|company| was.company(company.id).is_none() && chosen != Move::Buy(company.id));
        let (copies, revived): (Vec<_>, Vec<_>) = arrived.partition(|company| company.is_copy);
        match copies[..] {
            [] => {}
            [copy] => parts.push(format!("a copy of {} opens", name(copy))),
            [copy, ..] => parts.push(format!("{} copies of {} open", copies.len(), name(copy))),
        }
        parts.extend(revived.into_iter().map(|company| format!("{} is revived", name(company))));
        if is.health != was.health {
            let whose = if seat == mover { "own" } else { "the rival's" };
            parts.push(format!(
                "{whose} health {} to {}",
                if is.health < was.health { "falls" } else { "rises" },
                is.health.max(0)
            ));
        }
    }
    parts.join("; ")
}
