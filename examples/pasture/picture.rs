//! The field as the editor draws it, and as the terminal does.

use tickwright_runtime::picture::{Colour, Picture, Point, Shape};

use crate::field::{Pasture, Place, SIZE};

fn point(place: Place) -> Point {
    place.map(|metres| metres as f32)
}

/// It is in metres, as the trees' own drawings are, so the editor lays those over it.
pub fn of(field: &Pasture) -> Picture {
    let size = point(SIZE);
    let grass =
        Shape::rounded(size.map(|side| side / 2.0), size, 0.5).colour(Colour::Good).opacity(0.2);
    let flock = field.sheep.iter().enumerate().map(|(entity, sheep)| {
        Shape::circle(point(sheep.at), 0.7)
            .colour(Colour::Text)
            .id(entity)
            .actor(entity)
            .tooltip(&sheep.name)
    });
    let dog = Shape::circle(point(field.dog), 0.9).colour(Colour::Bad).id("dog").tooltip("The dog");
    Picture::new(size).layer("field", [grass]).layer("animals", flock.chain([dog]))
}

/// The field as one line, seen from its side.
pub fn as_line(field: &Pasture) -> String {
    let mut line = ['.'; SIZE[0] as usize + 1];
    for sheep in &field.sheep {
        line[sheep.at[0] as usize] = 'o';
    }
    line[field.dog[0] as usize] = 'D';
    String::from_iter(line)
}
