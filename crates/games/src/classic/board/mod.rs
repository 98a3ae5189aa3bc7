//! A position of a classic game as plain data, and its picture. These types are part of the replay format.

mod nim;
mod oware;
mod pig;
mod tictactoe;

use serde::{Deserialize, Serialize};
use tickwright_runtime::picture::Picture;
use tickwright_world::{TurnBased, legal_moves};

/// A position of a classic game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Board {
    /// The pieces on the board.
    pub pieces: Pieces,
    /// Each seat's score: seeds captured, points banked, or 1 for a win.
    pub scores: [i32; 2],
    /// What the seat whose turn it is may do, in the world's notation.
    pub legal: Vec<String>,
    /// The move that led here, or the roll of the die.
    pub last: Option<String>,
}

/// What is on a [`Board`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Pieces {
    /// The seeds in each seat's houses, in the order of sowing.
    Oware([[u8; 6]; 2]),
    /// Whose mark is in each cell, row by row.
    TicTacToe([Option<usize>; 9]),
    /// The matches that are left, and those that there were.
    Nim(u8, u8),
    /// The points at stake, and those that win.
    Pig(u8, u8),
}

impl Board {
    pub(super) fn of<G: TurnBased>(game: &G, pieces: Pieces, last: Option<G::Move>) -> Self {
        Self {
            pieces,
            scores: [0, 1].map(|seat| game.score(seat) as i32),
            legal: legal_moves(game).iter().map(ToString::to_string).collect(),
            last: last.map(|chosen| chosen.to_string()),
        }
    }

    /// Draws it with the `viewer` at the bottom. `mover` is the seat whose turn it is.
    pub fn picture(&self, viewer: Option<usize>, mover: Option<usize>) -> Picture {
        let near = usize::from(viewer == Some(1));
        let last = self.last.as_ref().and_then(|last| last.parse().ok());
        match self.pieces {
            Pieces::Oware(rows) => oware::draw(rows, near, mover, last).badges(self.scores),
            Pieces::TicTacToe(cells) => tictactoe::draw(cells, mover, last),
            Pieces::Nim(left, all) => nim::draw(left, all),
            Pieces::Pig(stake, goal) => {
                pig::draw(self.scores, stake, goal, mover, last).badges(self.scores)
            }
        }
    }
}
