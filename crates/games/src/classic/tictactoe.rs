//! Tic-tac-toe. A seat's marks are nine bits, row by row.

use tickwright_runtime::picture::Picture;
use tickwright_world::{Game, Outcome, Rng, TurnBased, TurnBasedWorld, Value, World, WorldSpec};

use super::{Board, Pieces, numbered};
use crate::params::typed;

const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
const FULL: u16 = 0o777;
const NAMES: [&str; 9] = [
    "top left",
    "top",
    "top right",
    "left",
    "centre",
    "right",
    "bottom left",
    "bottom",
    "bottom right",
];

/// What is known of a set of cells.
#[derive(Clone, Copy)]
struct Cells {
    listed: [u8; 9],
    count: u8,
    has_line: bool,
}

static CELLS: [Cells; 512] = {
    let mut table = [Cells { listed: [0; 9], count: 0, has_line: false }; 512];
    let mut set = 0;
    while set < 512 {
        let cells = &mut table[set as usize];
        let mut place = 0;
        while place < 9 {
            if set >> place & 1 == 1 {
                cells.listed[cells.count as usize] = place as u8;
                cells.count += 1;
            }
            cells.has_line |= set & LINES[place % 8] == LINES[place % 8];
            place += 1;
        }
        set += 1;
    }
    table
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct TicTacToe {
    marks: [u16; 2],
    plies: u8,
    is_won: bool,
}

impl TicTacToe {
    fn owner(&self, cell: usize) -> Option<usize> {
        (0..2).find(|&seat| self.marks[seat] >> cell & 1 == 1)
    }

    /// Most second moves lose, and a perfect player should never be dealt a loss.
    fn is_fair_opening(&self) -> bool {
        /// For each first move, these are the replies that hold the draw.
        const DRAWN: [u16; 9] = [0o020, 0o225, 0o020, 0o161, 0o505, 0o434, 0o020, 0o522, 0o020];
        if self.plies == 2 {
            DRAWN[self.marks[0].trailing_zeros() as usize] & self.marks[1] != 0
        } else {
            self.outcome().is_none()
        }
    }

    /// The lines that hold one or two of a seat's marks and none of the other's.
    fn measure(&self, seat: usize, features: &mut [f64]) {
        let lines = |seat: usize, marks| {
            let counts = |line: &&u16| {
                *line & self.marks[1 - seat] == 0
                    && (*line & self.marks[seat]).count_ones() == marks
            };
            LINES.iter().filter(counts).count() as f64
        };
        features.copy_from_slice(&[
            lines(seat, 1),
            lines(1 - seat, 1),
            lines(seat, 2),
            lines(1 - seat, 2),
        ]);
    }

    fn board(&self, last: Option<u8>) -> Board {
        Board::of(self, Pieces::TicTacToe(std::array::from_fn(|cell| self.owner(cell))), last)
    }
}

impl Game for TicTacToe {
    type Move = u8;
    type Observation = Self;

    #[inline]
    fn to_move(&self) -> Option<usize> {
        (!self.is_won && self.plies < 9).then_some(usize::from(self.plies & 1))
    }

    #[inline]
    fn legal_moves(&self, moves: &mut Vec<u8>) {
        let free = if self.is_won { 0 } else { !(self.marks[0] | self.marks[1]) & FULL };
        let cells = &CELLS[usize::from(free)];
        let listed = moves.len();
        moves.extend_from_slice(&cells.listed);
        moves.truncate(listed + usize::from(cells.count));
    }

    #[inline]
    fn apply(&mut self, cell: u8) {
        let marks = &mut self.marks[usize::from(self.plies & 1)];
        *marks |= 1 << cell;
        self.is_won = CELLS[usize::from(*marks & FULL)].has_line;
        self.plies += 1;
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        if self.is_won {
            Some(Outcome::Win(usize::from(!self.plies & 1)))
        } else {
            (self.plies == 9).then_some(Outcome::Draw)
        }
    }

    fn key(&self) -> Option<u64> {
        Some(u64::from(self.marks[0]) << 9 | u64::from(self.marks[1]))
    }

    fn observe(&self, _: usize) -> Self {
        self.clone()
    }

    #[inline]
    fn sample(observation: &Self, _: &mut Rng) -> Self {
        observation.clone()
    }
}

impl TurnBased for TicTacToe {
    fn position(&self, seat: usize) -> Vec<(&'static str, Value)> {
        let cell = |cell| {
            self.owner(cell).map_or("free", |owner| if owner == seat { "ours" } else { "theirs" })
        };
        vec![("cells", Value::list((0..9).map(cell)))]
    }

    fn picture(&self, viewer: Option<usize>, last: Option<u8>) -> Picture {
        self.board(last).picture(viewer, self.to_move())
    }

    fn turn(&self) -> Option<u32> {
        Some(u32::from(self.plies) + 1)
    }

    fn describe(&self, cell: u8) -> String {
        format!("mark the {}", NAMES[usize::from(cell)])
    }

    fn narrate(&self, cell: u8, after: &Self) -> String {
        format!(
            "marks the {}{}",
            NAMES[usize::from(cell)],
            if after.is_won { ", for three in a row" } else { "" }
        )
    }

    fn refusal(&self, cell: u8) -> Option<String> {
        self.owner(cell.into()).map(|_| "that cell is taken".to_owned())
    }
}

const HOW_TO_PLAY: &[&str] = &[
    "Take turns to mark a free cell. The first player has the crosses.",
    "Three marks in a row, a column or a diagonal win. A full board is a draw.",
];

/// Makes the world of tic-tac-toe.
pub fn world() -> World {
    let spec = WorldSpec::new("tictactoe", "Tic-tac-toe").how_to_play(HOW_TO_PLAY).searches(&[
        "minimax:9",
        "mcts:1000",
        "vegas:200",
    ]);
    let weights = [("ones", 1.0), ("rival_ones", -1.0), ("twos", 3.0), ("rival_twos", -3.0)];
    TurnBasedWorld::new(spec, |_| TicTacToe::default())
        .position_fields([typed(
            "cells",
            r#"("ours"|"theirs"|"free")[]"#,
            "Row by row. Cell 0 is the first.",
        )])
        .notation(|text| numbered(text, "a cell, counted row by row", 0..=8))
        .one_word_moves()
        .features(&weights, 6.0, TicTacToe::measure)
        .random_opening(2, TicTacToe::is_fair_opening)
        .scene(TicTacToe::board)
        .build()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_results_of_every_game_are_the_known_ones() {
        let mut waiting = vec![TicTacToe::default()];
        let mut results = [0; 3];
        while let Some(game) = waiting.pop() {
            for cell in tickwright_world::legal_moves(&game) {
                let mut after = game.clone();
                after.apply(cell);
                waiting.push(after);
            }
            if let Some(outcome) = game.outcome() {
                results[(2.0 * outcome.score(1)) as usize] += 1;
            }
        }
        assert_eq!(results, [131_184, 255_168 - 131_184 - 77_904, 77_904]);
    }
}
