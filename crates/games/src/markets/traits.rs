//! What sort of company a card is: its sector and its keywords.

use serde::{Deserialize, Serialize};

/// A company's line of business.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Sector {
    #[default]
    Tech,
    Energy,
    Banking,
    Farming,
    Retail,
    Media,
}

impl Sector {
    /// Every sector.
    pub const ALL: &[Self] =
        &[Self::Tech, Self::Energy, Self::Banking, Self::Farming, Self::Retail, Self::Media];
    pub(super) const NAMES: [&str; 6] = ["tech", "energy", "banking", "farming", "retail", "media"];

    /// Gives the sector's name, as scripts see it.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// An ability that a company has for as long as it is in play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Keyword {
    /// The company must be attacked first.
    Defender,
    /// Attacks in the turn that it arrives.
    Rush,
    /// Ignores the first damage that it takes.
    Insured,
}

impl Keyword {
    /// Every keyword.
    pub const ALL: &[Self] = &[Self::Defender, Self::Rush, Self::Insured];

    /// What it means, for a tooltip.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Defender => "Defender: must be attacked first.",
            Self::Rush => "Rush: can attack at once.",
            Self::Insured => "Insured: ignores the first damage.",
        }
    }
}
