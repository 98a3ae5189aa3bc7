//! Draws Nim's row of matches.

use tickwright_runtime::picture::{Colour, Picture, Shape};

const STICK: Colour = Colour::Rgb(0xd9, 0xb2, 0x76);
const HEAD: Colour = Colour::Rgb(0xd8, 0x45, 0x38);

/// Each match is one unit wide. They are taken from the right.
pub(super) fn draw(left: u8, all: u8) -> Picture {
    let centre = |place: u8| f32::from(place) + 0.5;
    let mut matches = vec![Shape::text([f32::from(all) / 2.0, 0.4], format!("{left} left"), 0.4)];
    for place in 0..all {
        let opacity = if place < left { 1.0 } else { 0.1 };
        matches.push(
            Shape::rounded([centre(place), 2.6], [0.18, 2.8], 0.04).colour(STICK).opacity(opacity),
        );
        matches.push(
            Shape::rounded([centre(place), 1.3], [0.32, 0.5], 0.16).colour(HEAD).opacity(opacity),
        );
    }
    let mut choices = Vec::new();
    for taken in 1..=left.min(3) {
        let first = left - taken;
        let middle = f32::from(first) + f32::from(taken) / 2.0;
        let lit = Shape::rounded([middle, 2.5], [f32::from(taken), 3.4], 0.2).colour(Colour::Good);
        choices.push(lit.opacity(0.2).preview_of(taken));
        let handle = Shape::rectangle([centre(first), 2.5], [1.0, 3.4]).colour(Colour::Clear);
        choices.push(handle.tooltip(format!("Match {}", first + 1)).on_click(taken));
    }
    let button = |taken: u8| {
        let at = [f32::from(all) / 2.0 + 2.1 * (f32::from(taken) - 2.0), 4.85];
        Shape::button(at, [1.9, 0.66], format!("Take {taken}"), taken)
    };
    Picture::new([f32::from(all.max(1)), 5.3])
        .layer("buttons", (1..=3).map(button))
        .layer("choices", choices)
        .layer("matches", matches)
        .prompt("do not take the last")
        .badges(["", ""])
}
