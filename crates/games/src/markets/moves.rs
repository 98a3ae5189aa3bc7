//! The moves, and how they are written down.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// One decision. Cards and companies go by the id that they got when they came into play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Move {
    /// Exchanges cards of the opening hand: bit 0 for the first, and so on. Written `mulligan 1 3`,
    /// counting from 1, or `keep`.
    Mulligan(u8),
    /// Buys a company or an event from the hand. Written `buy 7`, or with a target `buy 7 12`.
    Buy {
        /// The id of the card in the mover's hand.
        card: u16,
        /// The company that it is aimed at.
        target: Option<u16>,
    },
    /// Attacks a company, or with no target the rival investor. Written `attack 7 12` or `attack 7`.
    Attack {
        /// The id of the mover's company that attacks.
        attacker: u16,
        /// The id of the rival's company that is attacked, or `None` for an attack on the rival.
        target: Option<u16>,
    },
    /// Borrows so many dollars. Written `borrow 2000`.
    Borrow(u16),
    /// Repays this many dollars. It is written `repay 1000`.
    Repay(u16),
    /// Ends the turn. It is written `end`.
    EndTurn,
}

impl Move {
    pub(super) const KINDS: [&str; 6] = ["mulligan", "buy", "attack", "borrow", "repay", "end"];

    /// Gives the move's kind, as scripts see it.
    pub(super) fn kind(self) -> &'static str {
        Self::KINDS[match self {
            Self::Mulligan(_) => 0,
            Self::Buy { .. } => 1,
            Self::Attack { .. } => 2,
            Self::Borrow(_) => 3,
            Self::Repay(_) => 4,
            Self::EndTurn => 5,
        }]
    }

    /// The card that is bought or attacks, and what it is aimed at.
    pub fn cards(self) -> Option<(u16, Option<u16>)> {
        match self {
            Self::Buy { card, target } | Self::Attack { attacker: card, target } => {
                Some((card, target))
            }
            _ => None,
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Mulligan(0) { "keep" } else { self.kind() })?;
        let mut number = |number: u16| write!(f, " {number}");
        match *self {
            Self::Mulligan(places) => {
                (1..=8).filter(|place| places >> (place - 1) & 1 == 1).try_for_each(number)
            }
            Self::Buy { card, target } | Self::Attack { attacker: card, target } => {
                std::iter::once(card).chain(target).try_for_each(number)
            }
            Self::Borrow(dollars) | Self::Repay(dollars) => number(dollars),
            Self::EndTurn => Ok(()),
        }
    }
}

impl FromStr for Move {
    type Err = String;

    fn from_str(notation: &str) -> Result<Self, String> {
        let mut words = notation.split_whitespace();
        let verb = words.next().unwrap_or_default();
        match (verb, words.map(str::parse).collect::<Result<Vec<u16>, _>>().as_deref()) {
            ("keep", Ok([])) => Ok(Self::Mulligan(0)),
            ("mulligan", Ok(places)) if places.iter().all(|place| (1..=8).contains(place)) => {
                Ok(Self::Mulligan(places.iter().fold(0, |mask, place| mask | 1 << (place - 1))))
            }
            ("buy", Ok(ids @ ([_] | [_, _]))) => {
                Ok(Self::Buy { card: ids[0], target: ids.get(1).copied() })
            }
            ("attack", Ok(ids @ ([_] | [_, _]))) => {
                Ok(Self::Attack { attacker: ids[0], target: ids.get(1).copied() })
            }
            ("borrow", Ok(&[dollars])) => Ok(Self::Borrow(dollars)),
            ("repay", Ok(&[dollars])) => Ok(Self::Repay(dollars)),
            ("end", Ok([])) => Ok(Self::EndTurn),
            _ => Err(format!(
                "`{notation}` is not a move; write `keep`, `mulligan 1 3`, `buy 7`, `buy 7 12`, `attack 7`, `attack 7 12`, `borrow 1000`, `repay 1000` or `end`"
            )),
        }
    }
}
