//! Money, and the bounds on every number that a card file holds.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use tickwright_world::data::whole;

/// Prices move in steps of this many dollars.
const PRICE_STEP: i32 = 500;

/// Writes an amount of money, such as `$2,000`.
pub fn dollars(amount: u32) -> String {
    match amount / 1000 {
        0 => format!("${amount}"),
        thousands => format!("${thousands},{:03}", amount % 1000),
    }
}

/// A whole number within bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Within<const MIN: i16, const MAX: i16>(pub i16);

/// Income and loans come in these.
pub(super) const STEP: i32 = 1000;
pub(super) const MOST_INCOME: i32 = 10 * STEP;

/// A card's place in the catalogue.
pub(super) type Kind = u16;

pub(super) type Stat = Within<0, 99>;
pub(super) type Amount = Within<1, 99>;
pub(super) type Change = Within<-99, 99>;

impl<'de, const MIN: i16, const MAX: i16> Deserialize<'de> for Within<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        whole(deserializer, MIN.into(), MAX.into()).map(|number| Self(number as i16))
    }
}

/// Dollars, from `MIN` up to a whole turn's income.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Money<const MIN: i32 = 0>(pub i32);

impl<'de, const MIN: i32> Deserialize<'de> for Money<MIN> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match whole(deserializer, MIN, MOST_INCOME)? {
            money if money % PRICE_STEP == 0 => Ok(Self(money)),
            money => Err(D::Error::custom(format_args!(
                "money is in dollars, in steps of {PRICE_STEP}, and {money} is not"
            ))),
        }
    }
}
