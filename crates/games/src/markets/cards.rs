//! What is printed on a card.

use serde::Deserialize;
use tickwright_runtime::{Text, composed};

use super::effects::{Effect, Target, Whose};
use super::numbers::{Amount, Kind, Money, Stat, Within};
use super::{Keyword, Sector};

/// When effects happen. All of an event's happen on purchase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trigger {
    Purchase,
    Bankruptcy,
    TurnStart,
    TurnEnd,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "Written")]
pub(super) struct Card {
    /// The name that decks call the card by.
    pub id: String,
    pub name: Text,
    /// The price in dollars.
    pub cost: i32,
    pub sector: Sector,
    pub is_event: bool,
    pub attack: i16,
    pub health: i16,
    pub keywords: Vec<Keyword>,
    /// The card's effects, indexed by [`Trigger`].
    pub triggers: [Vec<Effect>; 4],
    /// Whose companies its buyer picks a target among, if it takes one.
    pub aim: Option<Whose>,
    /// The name of each of the project's decks that holds it, once for each copy.
    pub decks: Vec<Text>,
}

/// A card as its file has it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Card")]
enum Written {
    Company {
        id: String,
        name: Text,
        cost: Money,
        attack: Stat,
        health: Amount,
        sector: Sector,
        #[serde(default)]
        keywords: Vec<Keyword>,
        #[serde(default)]
        on_purchase: Vec<Effect>,
        #[serde(default)]
        on_bankruptcy: Vec<Effect>,
        #[serde(default)]
        on_turn_start: Vec<Effect>,
        #[serde(default)]
        on_turn_end: Vec<Effect>,
    },
    Event {
        id: String,
        name: Text,
        cost: Money,
        sector: Sector,
        effects: Vec<Effect>,
    },
}

impl From<Written> for Card {
    fn from(written: Written) -> Self {
        let mut card = match written {
            Written::Company {
                id,
                name,
                cost,
                attack,
                health,
                sector,
                keywords,
                on_purchase,
                on_bankruptcy,
                on_turn_start,
                on_turn_end,
            } => Self {
                id,
                name,
                cost: cost.0,
                sector,
                is_event: false,
                attack: attack.0,
                health: health.0,
                keywords: Keyword::ALL
                    .iter()
                    .copied()
                    .filter(|keyword| keywords.contains(keyword))
                    .collect(),
                triggers: [on_purchase, on_bankruptcy, on_turn_start, on_turn_end],
                aim: None,
                decks: Vec::new(),
            },
            Written::Event { id, name, cost, sector, effects } => Self {
                id,
                name,
                cost: cost.0,
                sector,
                is_event: true,
                attack: 0,
                health: 0,
                keywords: Vec::new(),
                triggers: [effects, Vec::new(), Vec::new(), Vec::new()],
                aim: None,
                decks: Vec::new(),
            },
        };
        let aim = card.effects().find_map(|(_, effect)| {
            if let Target::Chosen(whose) = effect.target()? { Some(whose) } else { None }
        });
        card.aim = aim;
        card
    }
}

impl Card {
    pub fn has(&self, keyword: Keyword) -> bool {
        self.keywords.contains(&keyword)
    }

    pub fn on(&self, trigger: Trigger) -> &[Effect] {
        &self.triggers[trigger as usize]
    }

    /// Every effect, those within others included.
    pub fn effects(&self) -> impl Iterator<Item = (Trigger, &Effect)> {
        use Trigger::*;
        [Purchase, Bankruptcy, TurnStart, TurnEnd].into_iter().flat_map(|trigger| {
            self.on(trigger).iter().flat_map(Effect::and_inner).map(move |effect| (trigger, effect))
        })
    }

    /// What it would print and could not do.
    pub fn mistake(&self) -> Option<&'static str> {
        if self.id.trim().is_empty() || self.name.trim().is_empty() {
            return Some("a card needs an id and a name");
        }
        if self.is_event && self.on(Trigger::Purchase).is_empty() {
            return Some("an event needs at least one effect");
        }
        self.effects().find_map(|(trigger, effect)| match (effect, effect.target()) {
            (Effect::InDebt(inner), _) if inner.is_empty() => {
                Some("`InDebt` needs at least one effect")
            }
            (Effect::InDebt(inner), _)
                if inner.iter().any(|inner| matches!(inner, Effect::InDebt(_))) =>
            {
                Some("`InDebt` cannot hold another `InDebt`")
            }
            (Effect::Buff(attack, health, _) | Effect::Weaken(attack, health, _), _)
                if attack.0 + health.0 == 0 =>
            {
                Some("a change of 0 attack and 0 health does nothing")
            }
            (Effect::Forgive(debt), _) if debt.0 % 1000 != 0 => {
                Some("debt is forgiven in steps of 1000")
            }
            (Effect::Capital(_) | Effect::Market { turns: Within(1), .. }, _)
                if trigger == Trigger::TurnEnd =>
            {
                Some("what lasts only for this turn is of no use once the turn ends")
            }
            (Effect::Rate(change), _) if change.0 == 0 => Some("a `Rate` of 0 does nothing"),
            (Effect::Market { attack, cost, rate, .. }, _)
                if (attack.0, cost.0, rate.0) == (0, 0, 0) =>
            {
                Some("a `Market` needs `attack`, `cost` or `rate`")
            }
            (Effect::Damage(..) | Effect::Heal(..), Some(Target::Owner | Target::Rival)) => None,
            (_, Some(Target::Owner | Target::Rival)) => {
                Some("only `Damage` and `Heal` can be aimed at an investor")
            }
            (_, Some(Target::Itself)) if self.is_event => {
                Some("an event is no company, so it cannot aim at `Itself`")
            }
            (Effect::Clone(..), Some(Target::Itself)) => None,
            (_, Some(Target::Itself)) if trigger == Trigger::Bankruptcy => {
                Some("a bankrupt company has left the board, so only `Clone` can aim at `Itself`")
            }
            (_, Some(Target::Chosen(_))) if trigger != Trigger::Purchase => Some(
                "a target is chosen only on purchase; use `Strongest`, `Weakest` or `All` here",
            ),
            (_, Some(Target::Chosen(whose))) if Some(whose) != self.aim => {
                Some("a card has one chosen target, so each `Chosen` must name the same side")
            }
            _ => None,
        })
    }
}

pub(super) fn kind_of(cards: &[Card], id: &str) -> Option<Kind> {
    let spelt_otherwise = || {
        let id = Some(id).filter(|id| !id.is_ascii()).map(composed)?;
        cards.iter().position(|card| composed(&card.id) == id)
    };
    cards
        .binary_search_by(|card| (*card.id).cmp(id))
        .ok()
        .or_else(spelt_otherwise)
        .map(|place| place as Kind)
}
