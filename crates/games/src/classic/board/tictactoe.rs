//! Draws the nine cells of tic-tac-toe.

use tickwright_runtime::picture::{Colour, Picture, Point, Shape};

const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

/// `last` is the cell that was marked last.
pub(super) fn draw(
    cells: [Option<usize>; 9],
    mover: Option<usize>,
    last: Option<usize>,
) -> Picture {
    let is_won = |line: &&[usize; 3]| {
        line.iter().all(|&cell| cells[cell].is_some() && cells[cell] == cells[line[0]])
    };
    let mut squares = Vec::new();
    let mut marks = Vec::new();
    for (cell, owner) in cells.into_iter().enumerate() {
        let at = [(cell % 3) as f32 + 0.5, (cell / 3) as f32 + 0.5];
        let square = Shape::rounded(at, [0.95, 0.95], 0.08);
        let Some(seat) = owner else {
            squares.push(square.tooltip(format!("Cell {cell}: free")).on_click(cell));
            marks.push(Shape::text([at[0] - 0.38, at[1] - 0.37], cell, 0.09).colour(Colour::Muted));
            let ghost = mover.into_iter().flat_map(|seat| mark(at, seat));
            marks.extend(ghost.map(|shape| shape.opacity(0.35).preview_of(cell)));
            continue;
        };
        let name = if seat == 0 { "a cross" } else { "a nought" };
        squares.push(square.clone().tooltip(format!("Cell {cell}: {name}")));
        if LINES.iter().filter(is_won).any(|line| line.contains(&cell)) {
            squares.push(square.colour(Colour::Seat(seat)).opacity(0.35));
        } else if last == Some(cell) {
            squares.push(square.colour(Colour::Seat(seat)).opacity(0.12));
        }
        marks.extend(mark(at, seat));
    }
    Picture::new([3.0, 3.0])
        .layer("cells", squares)
        .layer("marks", marks)
        .prompt("click a free cell")
        .badges(["X", "O"])
}

/// The first seat has the crosses.
fn mark([x, y]: Point, seat: usize) -> Vec<Shape> {
    const WIDTH: f32 = 0.07;
    if seat != 0 {
        return vec![
            Shape::circle([x, y], 0.22).colour(Colour::Clear).outline(Colour::Seat(seat), WIDTH),
        ];
    }
    let arm = |slope: f32| {
        Shape::line([[x - 0.23, y - slope], [x + 0.23, y + slope]], WIDTH)
            .colour(Colour::Seat(seat))
    };
    vec![arm(0.23), arm(-0.23)]
}
