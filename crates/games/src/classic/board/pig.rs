//! Draws a die, and each player's way to the goal.

use tickwright_runtime::picture::{Colour, Picture, Point, Shape};

/// For each face of a die, this has a bit for each pip in a three-by-three grid.
const PIPS: [u16; 7] = [0, 0o020, 0o104, 0o124, 0o505, 0o525, 0o555];
const IVORY: Colour = Colour::Rgb(0xf5, 0xf5, 0xf5);
const INK: Colour = Colour::Rgb(0x1e, 0x1e, 0x1e);
const RED_INK: Colour = Colour::Rgb(0xd8, 0x45, 0x38);

const WIDTH: f32 = 10.0;
const DIE: Point = [WIDTH / 2.0, 2.9];

/// `last` is what the die shows, if it has just been rolled.
pub(super) fn draw(
    scores: [i32; 2],
    stake: u8,
    goal: u8,
    mover: Option<usize>,
    last: Option<usize>,
) -> Picture {
    let mut tracks = Vec::new();
    for (seat, score) in scores.into_iter().enumerate() {
        let bar = |points: f32| {
            let width = WIDTH * (points / f32::from(goal.max(1))).clamp(0.0, 1.0);
            Shape::rounded([width / 2.0, 0.3 + 0.45 * seat as f32], [width, 0.25], 0.125)
        };
        let at_stake = if mover == Some(seat) { f32::from(stake) } else { 0.0 };
        tracks.extend([
            bar(goal.into()).colour(Colour::Sunken).tooltip(format!("{score} of {goal} points")),
            bar(score as f32 + at_stake).colour(Colour::Seat(seat)).opacity(0.4),
            bar(score as f32).colour(Colour::Seat(seat)),
        ]);
    }
    let shown = last.filter(|&pips| pips < PIPS.len());
    let mut die = vec![
        Shape::rounded(DIE, [2.0, 2.0], 0.36)
            .colour(IVORY)
            .opacity(if shown.is_some() { 1.0 } else { 0.35 })
            .tooltip(shown.map_or("The die".to_owned(), |pips| format!("The die shows {pips}")))
            .on_click("roll"),
        Shape::text([DIE[0], DIE[1] + 1.55], format!("{stake} at stake"), 0.42),
    ];
    for place in (0..9_i16).filter(|place| PIPS[shown.unwrap_or(0)] >> place & 1 == 1) {
        let at =
            [DIE[0] + 0.52 * f32::from(place % 3 - 1), DIE[1] + 0.52 * f32::from(place / 3 - 1)];
        die.push(Shape::circle(at, 0.17).colour(if shown == Some(1) { RED_INK } else { INK }));
    }
    let prompt = if stake == 0 { "roll the die" } else { "roll again, or hold" };
    let buttons = [
        Shape::button([DIE[0] - 1.05, 5.35], [1.9, 0.66], "Roll", "roll"),
        Shape::button([DIE[0] + 1.05, 5.35], [1.9, 0.66], "Hold", "hold"),
    ];
    Picture::new([WIDTH, 5.8])
        .layer("buttons", buttons)
        .layer("tracks", tracks)
        .layer("die", die)
        .prompt(prompt)
}
