//! Oware, tic-tac-toe, Nim and Pig: small games with known answers, in which search can be checked and watched. Their
//! rules are in docs/worlds.md.
//!
//! ```
//! use tickwright_games::classic;
//! use tickwright_world::conformance;
//!
//! let nim = classic::nim();
//! assert_eq!(nim.spec().name, "nim");
//!
//! // This plays five games, and checks that the world keeps the promises that searches rely on.
//! assert!(conformance::check(&nim, 5).is_ok());
//! ```

mod board;
mod nim;
mod oware;
mod pig;
mod tictactoe;

use std::ops::RangeInclusive;

pub use board::{Board, Pieces};
pub use nim::world as nim;
pub use oware::world as oware;
pub use pig::world as pig;
pub use tictactoe::world as tictactoe;

/// Reads a move that is written as a number. `what` says what the number means.
fn numbered(notation: &str, what: &str, range: RangeInclusive<u8>) -> Result<u8, String> {
    match notation.trim().parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => Err(format!(
            "`{notation}` is not a move; write {what}, from {} to {}",
            range.start(),
            range.end()
        )),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn they_conform() {
        for (world, games) in [
            (super::oware(), 20),
            (super::tictactoe(), 100),
            (super::nim(), 20),
            (super::pig(), 10),
        ] {
            tickwright_world::conformance::check(&world, games).unwrap();
        }
    }
}
