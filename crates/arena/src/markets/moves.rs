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
    /// Buys a company from the hand. Written `buy 7`.
    Buy(u16),
    /// Attacks a company, or with no target the rival investor. Written `attack 7 12` or `attack 7`.
    Attack {
        /// The mover's company.
        attacker: u16,
        /// The rival's company.
        target: Option<u16>,
    },
    /// Written `end`.
    EndTurn,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Mulligan(0) => f.write_str("keep"),
            Self::Mulligan(places) => {
                f.write_str("mulligan")?;
                (0..8)
                    .filter(|place| places >> place & 1 == 1)
                    .try_for_each(|place| write!(f, " {}", place + 1))
            }
            Self::Buy(card) => write!(f, "buy {card}"),
            Self::Attack { attacker, target: None } => write!(f, "attack {attacker}"),
            Self::Attack { attacker, target: Some(target) } => {
                write!(f, "attack {attacker} {target}")
            }
            Self::EndTurn => f.write_str("end"),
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
            ("buy", Ok(&[card])) => Ok(Self::Buy(card)),
            ("attack", Ok(&[attacker])) => Ok(Self::Attack { attacker, target: None }),
            ("attack", Ok(&[attacker, target])) => {
                Ok(Self::Attack { attacker, target: Some(target) })
            }
            ("end", Ok([])) => Ok(Self::EndTurn),
            _ => Err(format!(
                "`{notation}` is not a move; write `keep`, `mulligan 1 3`, `buy 7`, `attack 7`, `attack 7 12` or `end`"
            )),
        }
    }
}
