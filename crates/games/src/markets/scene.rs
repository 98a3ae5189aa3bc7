//! A position as a scenario writes it, from the mover's side. It holds what the mover can see.

use std::fmt::Write;
use std::sync::Arc;

use serde::Deserialize;
use tickwright_runtime::suggest;

use super::cards::{Card, kind_of};
use super::effects::Effect;
use super::numbers::{Kind, MOST_INCOME, STEP, Within};
use super::state::{
    Company, Held, MOST_IN_DECK, Markets, Position, STARTING_HEALTH, STARTING_RATE, Side, Trend,
};
use tickwright_world::data::quoted;

const USUAL_DECK: i16 = 10;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default, rename = "Markets")]
pub(super) struct WrittenPosition {
    turn: Option<Within<0, 99>>,
    rate: Option<Within<0, 100>>,
    /// The card that began each, and the turns left.
    trends: Vec<(String, Within<1, 20>)>,
    has_borrowed: bool,
    me: Investor,
    rival: Investor,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Investor {
    health: Option<Within<1, 30>>,
    capital: Within<0, 30_000>,
    income: Option<Within<0, 10_000>>,
    debt: Within<0, 3000>,
    hand: Vec<String>,
    /// What the last draw from an empty deck cost.
    fatigue: Within<0, 99>,
    /// Cards in hand beyond those named.
    unseen: Within<0, 10>,
    board: Vec<String>,
    discard: Vec<String>,
    /// The top of the deck, the next first.
    draws: Vec<String>,
    /// The number of cards in the deck beyond those in `draws`.
    deck: Option<Within<0, 50>>,
}

/// The text that is wrong, and why.
pub(super) type Mistake = (String, String);

fn kind(cards: &[Card], key: &str) -> Result<Kind, Mistake> {
    let hint = || {
        suggest(key, cards.iter().map(|card| &*card.id))
            .map(|hint| format!("; {hint}"))
            .unwrap_or_default()
    };
    kind_of(cards, key)
        .ok_or_else(|| (key.to_owned(), format!("there is no card `{key}`{}", hint())))
}

/// `steel_mill`, or with what has become of it, `steel_mill 5/2 insured tired`. A third number
/// is what healing stops at.
fn company(cards: &[Card], id: u16, written: &str) -> Result<Company, Mistake> {
    let mut key = written.trim();
    let mut changes = Vec::new();
    while let Some((before, word)) = key.rsplit_once(' ').filter(|_| kind_of(cards, key).is_none())
    {
        changes.push(word);
        key = before.trim_end();
    }
    let wrong = |why: String| (written.to_owned(), why);
    let kind = kind(cards, key).map_err(|(_, why)| wrong(why))?;
    let card = Some(&cards[usize::from(kind)])
        .filter(|card| !card.is_event)
        .ok_or_else(|| wrong(format!("`{key}` is an event, not a company")))?;
    let mut company = Company { ready: true, ..Company::new(id, kind, card, false) };
    for change in changes {
        let stats = change
            .split('/')
            .map(|number| number.parse().ok())
            .collect::<Option<Vec<i16>>>()
            .unwrap_or_default();
        match (change, &stats[..]) {
            (_, &[attack @ 0..=999, health @ 1..=999]) => {
                company.attack = attack;
                company.health = health;
                company.full_health = card.health.max(health);
            }
            (_, &[attack @ 0..=999, health @ 1..=999, full @ 1..=999]) => {
                company.attack = attack;
                company.health = health;
                company.full_health = full.max(health);
            }
            ("insured" | "uninsured", _) => company.insured = change == "insured",
            ("defender", _) => company.defender = true,
            ("copy", _) => company.is_copy = true,
            ("new" | "tired", _) => {
                company.ready = false;
                company.has_attacked = change == "tired";
            }
            _ => {
                return Err(wrong(format!(
                    "`{change}` is none of `3/2`, `new`, `tired`, `copy`, `defender`, `insured` and `uninsured`"
                )));
            }
        }
    }
    Ok(company)
}

impl Investor {
    /// Builds one seat's side, whose cards take their ids from `at`.
    fn stage(&self, seat: usize, cards: &[Card], at: &mut Position) -> Result<Side, Mistake> {
        let name = ["me", "rival"][seat];
        let refuse = |why: &str| Err((String::new(), format!("in `{name}`, {why}")));
        let filler = (0..cards.len())
            .min_by_key(|&kind| (cards[kind].is_event, cards[kind].cost))
            .unwrap_or(0) as Kind;
        let kinds = |keys: &[String], fillers: i16| {
            keys.iter()
                .map(|key| kind(cards, key))
                .chain((0..fillers).map(|_| Ok(filler)))
                .collect::<Result<Vec<_>, _>>()
        };
        let hand = kinds(&self.hand, self.unseen.0)?;
        let deck = kinds(&self.draws, self.deck.map_or(USUAL_DECK, |size| size.0))?;
        let discard = kinds(&self.discard, 0)?;
        let board = self
            .board
            .iter()
            .map(|written| company(cards, at.new_id(), written))
            .collect::<Result<Vec<_>, _>>()?;
        let usual_income = MOST_INCOME.min(i32::from(at.turn.div_ceil(2)) * STEP);
        let mut side = Side {
            health: self.health.map_or(STARTING_HEALTH, |health| health.0),
            capital: self.capital.0.into(),
            income: self.income.map_or(usual_income, |income| income.0.into()),
            debt: self.debt.0.into(),
            fatigue: self.fatigue.0,
            ..Side::default()
        };
        if hand.len() > side.hand.capacity() || board.len() > side.board.capacity() {
            return refuse("a hand holds at most 10 cards, and a board 7");
        }
        if at.turn == 0 && hand.len() > 4 {
            return refuse("an opening hand has at most 4 cards");
        }
        let originals = board.iter().filter(|company| !company.is_copy).count();
        if hand.len() + deck.len() + discard.len() + originals > MOST_IN_DECK {
            return refuse("there are over 50 cards");
        }
        if side.debt % STEP != 0 {
            return refuse("debt comes in steps of 1000");
        }
        side.hand.extend(hand.into_iter().enumerate().map(|(place, kind)| Held {
            id: at.new_id(),
            kind,
            is_known: seat == 1 && place < self.hand.len(),
        }));
        side.board = board.into_iter().collect();
        side.deck = deck.into_iter().rev().collect();
        side.discard = discard.into_iter().collect();
        Ok(side)
    }
}

impl WrittenPosition {
    /// Builds the position, with `me` to move in the first seat. Cards that are not named are all the catalogue's cheapest company.
    pub(super) fn stage(&self, cards: Arc<[Card]>) -> Result<Markets, Mistake> {
        let turn = self.turn.map_or(1, |turn| turn.0 as u8);
        let mut at = Position {
            turn,
            base_rate: self.rate.map_or(STARTING_RATE, |rate| rate.0),
            has_borrowed: self.has_borrowed,
            ..Position::default()
        };
        at.sides[0] = self.me.stage(0, &cards, &mut at)?;
        at.sides[1] = self.rival.stage(1, &cards, &mut at)?;
        for (key, left) in &self.trends {
            let kind = kind(&cards, key)?;
            let trend = cards[usize::from(kind)].effects().find_map(|(_, effect)| match *effect {
                Effect::Market { sector, attack, cost, rate, .. } => Some(Trend {
                    kind,
                    turns: left.0 as u8,
                    sector,
                    attack: attack.0,
                    cost: cost.0 as i16,
                    rate: rate.0,
                }),
                _ => None,
            });
            if at
                .trends
                .try_push(trend.ok_or_else(|| (key.clone(), format!("`{key}` starts no trend")))?)
                .is_some()
            {
                return Err((key.clone(), "there are at most 3 trends".to_owned()));
            }
        }
        Ok(Markets { cards, position: at })
    }
}

/// The position as RON, leaving out whatever is as a scenario assumes.
pub(super) fn write(game: &Markets) -> String {
    let key = |kind: Kind| game.card(kind).id.clone();
    let list = |items: Vec<String>| (!items.is_empty()).then(|| format!("[{}]", items.join(", ")));
    let names =
        |keys: &mut dyn Iterator<Item = String>| list(keys.map(|key| quoted(&key)).collect());
    let fields = |indent: &str, fields: &[(&str, Option<String>)]| {
        let given = fields.iter().filter_map(|(name, value)| Some((name, value.as_ref()?)));
        given.fold("(\n".to_owned(), |mut text, (name, value)| {
            _ = writeln!(text, "{indent}    {name}: {value},");
            text
        }) + indent
            + ")"
    };
    let unless = |number: i32, usual: i32| (number != usual).then(|| number.to_string());
    let [me, rival] = [game.mover(), 1 - game.mover()].map(|seat| {
        let side = &game.sides[seat];
        let is_mine = seat == game.mover();
        let mut board = side.board.iter().map(|company| {
            let card = game.card(company.kind);
            let printed = Company::new(0, company.kind, card, false);
            let full = Some(company.full_health)
                .filter(|&full| full != card.health.max(company.health))
                .map(|full| format!("/{full}"));
            let is_changed =
                full.is_some() || (company.attack, company.health) != (card.attack, card.health);
            let changes = [
                (
                    is_changed,
                    &*format!(" {}/{}{}", company.attack, company.health, full.unwrap_or_default()),
                ),
                (company.defender && !printed.defender, " defender"),
                (
                    company.insured != printed.insured,
                    if company.insured { " insured" } else { " uninsured" },
                ),
                (company.is_copy, " copy"),
                (is_mine && !company.ready, if company.has_attacked { " tired" } else { " new" }),
            ];
            changes
                .into_iter()
                .filter(|&(applies, _)| applies)
                .fold(key(company.kind), |text, (_, change)| text + change)
        });
        let seen = || side.hand.iter().filter(|held| is_mine || held.is_known);
        fields(
            "        ",
            &[
                ("health", unless(side.health.into(), STARTING_HEALTH.into())),
                ("capital", unless(if is_mine { side.spendable().min(30_000) } else { 0 }, 0)),
                (
                    "income",
                    unless(side.income, MOST_INCOME.min(i32::from(game.turn.div_ceil(2)) * STEP))
                        .filter(|_| is_mine),
                ),
                ("debt", unless(side.debt, 0)),
                ("fatigue", unless(side.fatigue.into(), 0)),
                ("hand", names(&mut seen().map(|held| key(held.kind)))),
                ("unseen", unless((side.hand.len() - seen().count()) as i32, 0)),
                ("board", names(&mut board)),
                ("discard", names(&mut side.discard.iter().map(|&kind| key(kind)))),
                ("deck", Some(side.deck.len().to_string())),
            ],
        )
    });
    let trends =
        game.trends.iter().map(|trend| format!("({}, {})", quoted(&key(trend.kind)), trend.turns));
    "Markets".to_owned()
        + &fields(
            "    ",
            &[
                ("turn", Some(game.turn.to_string())),
                ("rate", unless(game.base_rate.into(), STARTING_RATE.into())),
                ("trends", list(trends.collect())),
                ("has_borrowed", game.has_borrowed.then(|| "true".to_owned())),
                ("me", Some(me)),
                ("rival", Some(rival)),
            ],
        )
}
