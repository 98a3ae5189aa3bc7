//! The picture of a world that draws nothing: its state as a table.

use tickwright_runtime::picture::{Colour, Picture, Shape};

use crate::Actor;

/// A longer value is cut short, and shown whole under the pointer.
const LONGEST: usize = 56;
const MOST_ROWS: usize = 24;
/// At most this many actors are shown.
const MOST_ACTORS: usize = 24;
const ACTORS_A_ROW: usize = 4;
const WIDTH: f32 = 24.0;

/// Draws a row for each name and value.
pub(crate) fn table(rows: impl Iterator<Item = (String, String)>) -> Picture {
    let rows: Vec<_> = rows.take(MOST_ROWS).collect();
    // A table of a row or two would otherwise be blown up to fill the panel.
    let height = rows.len().max(8) as f32;
    let top = (height - rows.len() as f32) / 2.0;
    let mut shapes = Vec::new();
    for (row, (name, value)) in rows.iter().enumerate() {
        let y = top + row as f32 + 0.5;
        let mut shown: String = value.chars().take(LONGEST).collect();
        if shown.len() < value.len() {
            shown.push('…');
        }
        shapes.extend([
            Shape::rounded([WIDTH / 2.0, y], [WIDTH, 0.9], 0.15)
                .tooltip(format!("{name}: {value}")),
            Shape::text([3.0, y], name, 0.55).colour(Colour::Muted),
            Shape::text([3.0 + WIDTH / 2.0, y], shown, 0.55),
        ]);
    }
    Picture::new([WIDTH, height]).layer("state", shapes)
}

/// Draws such a table, and under it a plate for each actor, which a click watches.
pub(crate) fn with_actors(rows: Vec<(String, String)>, actors: &[Actor]) -> Picture {
    let mut picture = table(rows.into_iter());
    let top = picture.size[1];
    let width = WIDTH / ACTORS_A_ROW as f32;
    let mut shapes = Vec::new();
    for (place, actor) in actors.iter().take(MOST_ACTORS).enumerate() {
        let x = ((place % ACTORS_A_ROW) as f32 + 0.5) * width;
        let y = top + (place / ACTORS_A_ROW) as f32 + 1.0;
        let mut plate = Shape::rounded([x, y], [width - 0.2, 0.9], 0.15);
        plate.actor = Some(actor.id);
        let colour = actor.seat.map_or(Colour::Muted, Colour::Seat);
        shapes.extend([plate, Shape::text([x, y], &actor.name, 0.55).colour(colour)]);
        picture.size[1] = y + 0.5;
    }
    picture.layer("actors", shapes)
}

/// Gives a picture the seats' scores as its badges, unless it has its own.
pub(crate) fn with_scores(picture: Picture, scores: impl Iterator<Item = f64>) -> Picture {
    if !picture.badges.is_empty() {
        return picture;
    }
    picture.badges(scores.map(|score| (score * 100.0).round() / 100.0 + 0.0))
}
