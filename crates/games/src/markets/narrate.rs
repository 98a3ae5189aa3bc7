//! Tells a move in plain words, from the positions before and after it. It names no hidden card.

use tickwright_runtime::Text;

use super::state::{Company, Markets};
use super::{Move, dollars};

/// A move with the names of its cards.
#[derive(Clone, Debug)]
pub(super) struct Named {
    pub chosen: Move,
    pub card: Option<Text>,
    pub target: Option<Text>,
}

impl Named {
    /// Names the cards of a move that is about to be made.
    pub fn of(game: &Markets, chosen: Move) -> Self {
        let name = |id| {
            let in_hand = game.sides[game.mover()].held(id).map(|held| held.kind);
            Some(game.card(in_hand.or_else(|| Some(game.company(id)?.1.kind))?).name.clone())
        };
        let (card, target) = chosen
            .cards()
            .map_or((None, None), |(card, target)| (name(card), target.and_then(name)));
        Self { chosen, card, target }
    }

    /// Words the move as an order: "attack Dam with Steel Mill". Lists of moves are made of these, so it avoids `format!`.
    pub fn title(&self) -> String {
        let card = self.card.as_deref().unwrap_or_default();
        let target = self.target.as_deref();
        match (self.chosen, target) {
            (Move::Mulligan(0), _) => "keep the hand".to_owned(),
            (Move::Mulligan(places), _) => format!("exchange {}", places.count_ones()),
            (Move::Buy { .. }, None) => ["buy ", card].concat(),
            (Move::Buy { .. }, Some(target)) => ["buy ", card, " aimed at ", target].concat(),
            (Move::Attack { .. }, _) => {
                ["attack ", target.unwrap_or("the rival"), " with ", card].concat()
            }
            (Move::Borrow(amount) | Move::Repay(amount), _) => {
                [self.chosen.kind(), " ", &dollars(amount.into())].concat()
            }
            (Move::EndTurn, _) => "end the turn".to_owned(),
        }
    }
}

/// Words a move as [`Named::title`] does, but for the mover's eyes: it names the cards of a mulligan.
pub(super) fn title(game: &Markets, chosen: Move) -> String {
    let Move::Mulligan(places @ 1..) = chosen else { return Named::of(game, chosen).title() };
    let hand = game.sides[game.mover()].hand.iter().enumerate();
    let names = hand
        .filter(|(place, _)| places >> place & 1 == 1)
        .map(|(_, held)| &*game.card(held.kind).name);
    format!("exchange {}", names.collect::<Vec<_>>().join(", "))
}

pub(super) fn story(before: &Markets, chosen: Move, after: &Markets) -> String {
    let mover = before.mover();
    let named = Named::of(before, chosen);
    let mut parts = vec![match chosen {
        Move::Mulligan(0) => "keeps the opening hand".to_owned(),
        Move::Mulligan(places) if places.is_power_of_two() => "exchanges a card".to_owned(),
        Move::Mulligan(places) => format!("exchanges {} cards", places.count_ones()),
        Move::Buy { card, .. } => {
            let price = before.sides[mover]
                .held(card)
                .map_or(0, |held| before.price_of(before.card(held.kind)));
            let aim = named.target.map(|target| format!(", aimed at {target}")).unwrap_or_default();
            format!("buys {} for {}{aim}", named.card.unwrap_or_default(), dollars(price as u32))
        }
        _ => named.title().replacen(' ', "s ", 1),
    }];
    for seat in [1 - mover, mover] {
        companies(&mut parts, before, chosen, after, seat);
        let was = &before.sides[seat];
        let is = &after.sides[seat];
        let whose = if seat == mover { "own" } else { "the rival's" };
        let discarded = was.hand.iter().filter(|held| is.held(held.id).is_none() && seat != mover);
        parts.extend(
            discarded.map(|held| format!("the rival discards {}", before.card(held.kind).name)),
        );
        if is.health != was.health {
            parts.push(format!(
                "{whose} health {} to {}",
                went(was.health, is.health),
                is.health.max(0)
            ));
        }
        if is.debt != was.debt && !matches!(chosen, Move::Borrow(_)) {
            parts.push(format!("{whose} debt falls to {}", dollars(is.debt as u32)));
        }
    }
    if before.rate() != after.rate() {
        parts.push(format!("the rate {} to {}%", went(before.rate(), after.rate()), after.rate()));
    }
    if chosen == Move::EndTurn {
        parts.extend(
            before
                .trends
                .iter()
                .filter(|trend| trend.turns == 1)
                .map(|trend| format!("{} is over", before.card(trend.kind).name)),
        );
        if after.mover() != mover && after.interest(after.mover()) > 0 {
            parts.push(format!(
                "the rival is charged {} of interest",
                dollars(after.interest(after.mover()) as u32)
            ));
        }
    }
    parts.join("; ")
}

fn went(from: i16, to: i16) -> &'static str {
    if to < from { "falls" } else { "rises" }
}

/// Those that left a board, and those that came to it.
fn companies(
    parts: &mut Vec<String>,
    before: &Markets,
    chosen: Move,
    after: &Markets,
    seat: usize,
) {
    let name = |company: &Company| &before.card(company.kind).name;
    let was = &before.sides[seat];
    let is = &after.sides[seat];
    for company in was.board.iter().filter(|company| is.company(company.id).is_none()) {
        parts.push(match is.held(company.id) {
            Some(_) => format!("{} returns to hand", name(company)),
            None if company.is_copy => format!("a copy of {} closes", name(company)),
            None => format!("{} goes bankrupt", name(company)),
        });
    }
    let bought = chosen.cards().map(|(card, _)| card);
    let arrived: Vec<_> = is
        .board
        .iter()
        .filter(|company| was.company(company.id).is_none() && Some(company.id) != bought)
        .collect();
    parts.extend(arrived.chunk_by(|a, b| a.is_copy && b.is_copy && a.kind == b.kind).map(
        |alike| match alike {
            [company] if !company.is_copy => format!("{} is revived", name(company)),
            [company] => format!("a copy of {} opens", name(company)),
            _ => format!("{} copies of {} open", alike.len(), name(alike[0])),
        },
    ));
}
