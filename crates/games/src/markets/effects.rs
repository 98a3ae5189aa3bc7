//! What cards can do, as data. `resolve` does it, and `text` words it.

use serde::Deserialize;

use super::numbers::{Amount, Change, Kind, Money, Stat, Within};
use super::{Keyword, Sector};

/// Whose companies, as the card's owner sees it. A company is never among its own targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(super) enum Whose {
    Ours,
    Theirs,
    Both,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(super) enum Target {
    Owner,
    Rival,
    Itself,
    /// The company that the buyer picks.
    Chosen(Whose),
    All(Whose),
    AllIn(Whose, Sector),
    /// The company with the most attack. A tie goes to the first.
    Strongest(Whose),
    Weakest(Whose),
}

/// A card that another names.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(transparent)]
pub(super) struct Named {
    pub id: String,
    /// Filled in once all the cards are read.
    #[serde(skip)]
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum Effect {
    Damage(Amount, Target),
    Heal(Amount, Target),
    Draw(Amount),
    /// Adds attack and health, which are given in that order.
    Buff(Stat, Stat, Target),
    Weaken(Stat, Stat, Target),
    Grant(Keyword, Target),
    /// Opens this many copies of a company, which need not be in any deck.
    Summon(Amount, Named),
    Clone(Amount, Target),
    /// The dearest company in the owner's discard pile that costs no more than this.
    Revive(Money),
    /// Sends a company back to its owner's hand.
    Return(Target),
    /// Makes the rival discard this many of their dearest cards.
    Discard(Amount),
    /// Adds capital for this turn.
    Capital(Money<500>),
    /// Changes the interest rate for good, in percentage points.
    Rate(Change),
    /// Writes off the owner's debt.
    Forgive(Money<1000>),
    /// A trend, for both investors.
    Market {
        turns: Within<1, 20>,
        #[serde(default)]
        sector: Option<Sector>,
        #[serde(default)]
        attack: Change,
        #[serde(default)]
        cost: Money<-10_000>,
        #[serde(default)]
        rate: Change,
    },
    /// These effects happen only while the owner has a loan.
    InDebt(Vec<Effect>),
}

impl Effect {
    /// The names by which scripts ask about effects.
    pub const VERBS: [&str; 16] = [
        "damage", "heal", "draw", "buff", "weaken", "grant", "summon", "clone", "revive", "return",
        "discard", "capital", "rate", "forgive", "market", "in_debt",
    ];

    pub fn verb(&self) -> &'static str {
        Self::VERBS[match self {
            Self::Damage(..) => 0,
            Self::Heal(..) => 1,
            Self::Draw(_) => 2,
            Self::Buff(..) => 3,
            Self::Weaken(..) => 4,
            Self::Grant(..) => 5,
            Self::Summon(..) => 6,
            Self::Clone(..) => 7,
            Self::Revive(_) => 8,
            Self::Return(_) => 9,
            Self::Discard(_) => 10,
            Self::Capital(_) => 11,
            Self::Rate(_) => 12,
            Self::Forgive(_) => 13,
            Self::Market { .. } => 14,
            Self::InDebt(_) => 15,
        }]
    }

    pub fn target(&self) -> Option<Target> {
        match *self {
            Self::Damage(_, target)
            | Self::Heal(_, target)
            | Self::Buff(_, _, target)
            | Self::Weaken(_, _, target)
            | Self::Grant(_, target)
            | Self::Clone(_, target)
            | Self::Return(target) => Some(target),
            _ => None,
        }
    }

    /// Itself, and those that it holds.
    pub fn and_inner(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(if let Self::InDebt(inner) = self { &inner[..] } else { &[] })
    }

    /// Visits each card that it names.
    pub fn each_named(&mut self, visit: &mut impl FnMut(&mut Named)) {
        match self {
            Self::Summon(_, named) => visit(named),
            Self::InDebt(inner) => {
                for effect in inner.iter_mut() {
                    effect.each_named(visit);
                }
            }
            _ => {}
        }
    }
}
