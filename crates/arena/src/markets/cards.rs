//! What is printed on a card.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use crate::data::whole;

/// Money moves in steps of this many dollars, and the rules count in steps.
pub(super) const STEP: u32 = 1000;

/// `$2,000`.
pub fn dollars(amount: u32) -> String {
    match amount / 1000 {
        0 => format!("${amount}"),
        thousands => format!("${thousands},{:03}", amount % 1000),
    }
}

/// A company's line of business.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Sector {
    Tech,
    Energy,
    Banking,
    Farming,
    Retail,
    Media,
}

impl Sector {
    pub(super) const NAMES: [&str; 6] = ["tech", "energy", "banking", "farming", "retail", "media"];

    /// As scripts see it.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// A standing ability.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Keyword {
    /// Must be attacked first.
    Defender,
    /// Attacks in the turn that it arrives.
    Rush,
    /// Ignores the first damage that it takes.
    Insured,
}

impl Keyword {
    /// What it means, for a tooltip.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Defender => "Defender: must be attacked first.",
            Self::Rush => "Rush: can attack at once.",
            Self::Insured => "Insured: ignores the first damage.",
        }
    }
}

/// Something that a company does when it is bought or goes bankrupt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum Effect {
    /// So many copies of this company join its owner's board.
    Clone(#[serde(deserialize_with = "amount")] i16),
    /// The dearest company in the owner's discard pile that costs no more than this comes back.
    Revive {
        #[serde(deserialize_with = "price")]
        up_to: u8,
    },
    Draw(#[serde(deserialize_with = "amount")] i16),
    /// To the rival investor.
    Damage(#[serde(deserialize_with = "amount")] i16),
    Heal(#[serde(deserialize_with = "amount")] i16),
    /// The owner's other companies.
    Buff {
        #[serde(default, deserialize_with = "stat")]
        attack: i16,
        #[serde(default, deserialize_with = "stat")]
        health: i16,
    },
}

impl Effect {
    fn text(self) -> String {
        match self {
            Self::Clone(1) => "add a copy".to_owned(),
            Self::Clone(copies) => format!("add {copies} copies"),
            Self::Revive { up_to } => {
                format!("revive a company up to {}", dollars(u32::from(up_to) * STEP))
            }
            Self::Draw(1) => "draw a card".to_owned(),
            Self::Draw(cards) => format!("draw {cards} cards"),
            Self::Damage(damage) => format!("hit the rival for {damage}"),
            Self::Heal(health) => format!("gain {health} health"),
            Self::Buff { attack, health } => format!("your others get +{attack}/+{health}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, rename = "Company")]
pub(super) struct Card {
    /// What decks call it.
    pub id: String,
    pub name: String,
    /// In steps.
    #[serde(deserialize_with = "price")]
    pub cost: u8,
    #[serde(deserialize_with = "stat")]
    pub attack: i16,
    #[serde(deserialize_with = "amount")]
    pub health: i16,
    pub sector: Sector,
    #[serde(default)]
    pub keywords: Vec<Keyword>,
    #[serde(default)]
    pub on_purchase: Vec<Effect>,
    #[serde(default)]
    pub on_bankruptcy: Vec<Effect>,
}

impl Card {
    pub fn has(&self, keyword: Keyword) -> bool {
        self.keywords.contains(&keyword)
    }

    pub fn price(&self) -> u32 {
        u32::from(self.cost) * STEP
    }

    /// Made from what the card does, so that it cannot say anything else.
    pub fn rules_text(&self) -> String {
        let triggers =
            [("Bought", &self.on_purchase), ("Bankrupt", &self.on_bankruptcy)].into_iter();
        let triggers =
            triggers.filter(|(_, effects)| !effects.is_empty()).map(|(when, effects)| {
                format!(
                    "{when}: {}.",
                    effects.iter().map(|effect| effect.text()).collect::<Vec<_>>().join(", ")
                )
            });
        self.keywords
            .iter()
            .map(|keyword| format!("{keyword:?}."))
            .chain(triggers)
            .collect::<Vec<_>>()
            .join(" ")
    }
}

fn stat<'de, D: Deserializer<'de>>(deserializer: D) -> Result<i16, D::Error> {
    whole(deserializer, 0, 99).map(|stat| stat as i16)
}

fn amount<'de, D: Deserializer<'de>>(deserializer: D) -> Result<i16, D::Error> {
    whole(deserializer, 1, 99).map(|amount| amount as i16)
}

fn price<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u8, D::Error> {
    match whole(deserializer, 0, u32::from(super::state::MOST_INCOME) * STEP)? {
        price if price.is_multiple_of(STEP) => Ok((price / STEP) as u8),
        price => Err(D::Error::custom(format_args!(
            "a price is in dollars, in steps of {STEP}, and {price} is not"
        ))),
    }
}
