//! Moves as scenarios spell them, by card and not by id: `attack steel_mill -> dam#2`.
//!
//! A pattern matches every move that agrees with it as far as it goes, and `*` stands for any card. A
//! mulligan's cards are in any order, and if any are named, all must be.

use tickwright_runtime::{composed, suggest};

use super::effects::Whose;
use super::state::Markets;
use super::{CardView, Move};

const RIVAL: &str = "rival";

/// A move that is about to be made. Companies of one card are told apart by number, from the left.
pub(super) fn of(game: &Markets, chosen: Move) -> String {
    let seat = game.mover();
    let mine = &game.sides[game.mover()];
    let key = |kind| game.card(kind).id.as_str();
    let company = |id: u16, whose| {
        let Some((_, company)) = game.company(id) else { return String::new() };
        let twins: Vec<_> = game
            .companies(seat, whose)
            .filter(|other| other.kind == company.kind)
            .map(|other| other.id)
            .collect();
        let number = twins.iter().position(|&twin| twin == id).filter(|_| twins.len() > 1);
        format!(
            "{}{}",
            key(company.kind),
            number.map(|place| format!("#{}", place + 1)).unwrap_or_default()
        )
    };
    match chosen {
        Move::Mulligan(places @ 1..) => {
            let mut keys: Vec<_> = mine
                .hand
                .iter()
                .enumerate()
                .filter(|(place, _)| places >> place & 1 == 1)
                .map(|(_, held)| key(held.kind))
                .collect();
            keys.sort_unstable();
            format!("mulligan {}", keys.join(", "))
        }
        Move::Buy { card, target } => {
            let kind = mine.held(card).map_or(0, |held| held.kind);
            let aim = target
                .zip(game.card(kind).aim)
                .map(|(target, whose)| format!(" -> {}", company(target, whose)));
            format!("buy {}{}", key(kind), aim.unwrap_or_default())
        }
        Move::Attack { attacker, target } => {
            format!(
                "attack {} -> {}",
                company(attacker, Whose::Ours),
                target.map_or(RIVAL.to_owned(), |target| company(target, Whose::Theirs))
            )
        }
        _ => chosen.to_string(),
    }
}

fn split(pattern: &str) -> (&str, Vec<&str>) {
    let (verb, rest) =
        pattern.trim().split_once(char::is_whitespace).unwrap_or((pattern.trim(), ""));
    (
        verb,
        rest.split(if verb == "mulligan" { "," } else { "->" })
            .map(str::trim)
            .filter(|_| !rest.is_empty())
            .collect(),
    )
}

fn unnumbered(word: &str) -> &str {
    word.rsplit_once('#')
        .filter(|(_, number)| number.parse::<std::num::NonZeroU8>().is_ok())
        .map_or(word, |(key, _)| key)
}

/// Whether a pattern covers a move that [`of`] spelt.
pub(super) fn matches(pattern: &str, made: &str) -> bool {
    let [pattern, made] = [pattern, made].map(composed);
    let (verb, wanted) = split(&pattern);
    let (done, words) = split(&made);
    let agrees = |(&wanted, &word): (&&str, &&str)| {
        wanted == "*"
            || wanted == word
            || wanted == unnumbered(word)
            || wanted.strip_suffix("#1") == Some(word)
    };
    match verb {
        _ if verb != done => false,
        "mulligan" => {
            let mut left = words.clone();
            let named = wanted.iter().filter(|card| **card != "*");
            let are_there = named.into_iter().all(|card| {
                left.iter().position(|word| word == card).map(|place| left.remove(place)).is_some()
            });
            wanted.is_empty() || (are_there && wanted.len() == words.len())
        }
        _ => wanted.len() <= words.len() && wanted.iter().zip(&words).all(agrees),
    }
}

/// Why a pattern could match no move.
pub(super) fn check(pattern: &str, cards: &[CardView]) -> Result<(), String> {
    let card = |word: &str| match unnumbered(word) {
        key if key == "*" || cards.iter().any(|card| composed(&card.key) == composed(key)) => {
            Ok(())
        }
        key => Err(format!(
            "there is no card `{key}`{}",
            suggest(key, cards.iter().map(|card| &*card.key))
                .map(|hint| format!("; {hint}"))
                .unwrap_or_default()
        )),
    };
    let known =
        |word: &str| cards.iter().find(|card| composed(&card.key) == composed(unnumbered(word)));
    let (verb, words) = split(pattern);
    let companies = &words[if verb == "attack" {
        0
    } else if verb == "buy" {
        words.len().min(1)
    } else {
        words.len()
    }..];
    if let Some(event) = companies.iter().filter_map(|word| known(word)).find(|card| card.is_event)
    {
        return Err(format!("`{}` is an event, so it is never on a board", event.key));
    }
    match (verb, &words[..]) {
        ("buy", [bought, _]) if known(bought).is_some_and(|card| !card.is_aimed) => {
            Err(format!("`{bought}` takes no target"))
        }
        ("keep" | "end", []) | ("borrow" | "repay", [] | ["1000" | "2000" | "3000"]) => Ok(()),
        ("attack", [attacker, RIVAL]) => card(attacker),
        ("buy" | "attack", words @ ([] | [_] | [_, _])) | ("mulligan", words) => {
            words.iter().try_for_each(|word| card(word))
        }
        _ => Err(format!(
            "`{pattern}` is not a move; write `keep`, `mulligan dam, audit`, `buy dam`, `buy audit -> dam`, `attack dam -> rival`, `attack * -> dam`, `borrow`, `repay 1000` or `end`"
        )),
    }
}
