//! A move of a Lua world, which is its own notation.

use std::fmt;

use arrayvec::ArrayString;
use tickwright_runtime::guarded::{Arg, Item};

/// The most bytes that a move's text may have. Searches copy moves freely, so a text is kept in the move itself.
const LONGEST: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::lua) enum Move {
    Whole(i64),
    Text(ArrayString<LONGEST>),
}

impl Move {
    #[inline]
    pub fn of(item: Item<'_>) -> Result<Self, String> {
        match item {
            Item::Whole(number) => Ok(Self::Whole(number)),
            Item::Text(text) if text.trim() != text || text.is_empty() || text.contains('\n') => {
                Err(format!("the move {text:?} must be one line, with no space at either end"))
            }
            Item::Text(text) => ArrayString::from(text).map(Self::Text).map_err(|_| {
                format!("the move {text:?} is longer than the limit of {LONGEST} bytes")
            }),
        }
    }

    pub fn arg(&self) -> Arg<'_> {
        match self {
            Self::Whole(number) => Arg::Whole(*number),
            Self::Text(text) => Arg::Text(text),
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}
