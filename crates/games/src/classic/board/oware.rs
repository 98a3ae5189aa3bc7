//! Draws two rows of six houses. Each player sows from their own left to their own right.

use tickwright_runtime::picture::{Colour, Picture, Point, Shape};

/// A board has the same colours in either theme.
const WOOD: Colour = Colour::Rgb(0x6e, 0x47, 0x2b);
const HOLLOW: Colour = Colour::Rgb(0x3d, 0x26, 0x17);
const SEEDS: [Colour; 3] =
    [Colour::Rgb(0xe9, 0xdd, 0xb9), Colour::Rgb(0xc4, 0xcf, 0xa4), Colour::Rgb(0xd8, 0xbb, 0x8a)];

/// A house is one unit wide.
const SIZE: Point = [6.3, 3.4];
const MIDDLE: Point = [SIZE[0] / 2.0, SIZE[1] / 2.0];
const RADIUS: f32 = 0.44;

/// `near` is the seat at the bottom, and `last` the house that was sown last.
pub(super) fn draw(
    rows: [[u8; 6]; 2],
    near: usize,
    mover: Option<usize>,
    last: Option<usize>,
) -> Picture {
    // Gives the point so far out from the middle line, in a house's column.
    let place = |seat: usize, house: usize, out: f32| {
        let side = if seat == near { 1.0 } else { -1.0 };
        [MIDDLE[0] + side * (house as f32 - 2.5), MIDDLE[1] + side * out]
    };
    let houses = || (0..12).map(|number| (number / 6, number % 6));
    let numbers = houses().map(|(seat, house)| {
        Shape::text(place(seat, house, 1.58), house, 0.14).colour(Colour::Muted)
    });
    let wood = Shape::rounded(MIDDLE, [SIZE[0], 2.9], 0.45).colour(WOOD);
    let mut picture = Picture::new(SIZE).layer("board", [wood].into_iter().chain(numbers));

    let mut hollows = Vec::new();
    let mut previews = Vec::new();
    for (seat, house) in houses() {
        let seeds = usize::from(rows[seat][house]);
        let side = if seat == near { "Near" } else { "Far" };
        let noun = if seeds == 1 { "seed" } else { "seeds" };
        let mut hollow = Shape::circle(place(seat, house, 0.56), RADIUS)
            .colour(HOLLOW)
            .tooltip(format!("{side} house {house}: {seeds} {noun}"));
        if mover == Some(seat) {
            hollow = hollow.on_click(house);
            // Sowing skips the house that it began from.
            let end = (6 * seat + house + 1 + (seeds + 10) % 11) % 12;
            let ring = Shape::circle(place(end / 6, end % 6, 0.56), RADIUS).colour(Colour::Clear);
            previews.push(ring.outline(Colour::Warning, 0.03).preview_of(house));
        } else if mover.is_some() && last == Some(house) {
            hollow = hollow.outline(Colour::Seat(seat), 0.025);
        }
        hollows.push(hollow);
    }
    picture = picture.layer("houses", hollows);
    // With a layer each, a replay stores only the houses that a move changes.
    for (seat, house) in houses() {
        let seeds = rows[seat][house];
        let count = Shape::text(place(seat, house, 1.22), seeds, 0.25).colour(SEEDS[0]);
        let shapes = heap(place(seat, house, 0.56), seeds, house as f32).chain([count]);
        picture = picture.layer(&format!("seeds {seat} {house}"), shapes);
    }
    picture.layer("previews", previews).prompt("click a lit house")
}

/// Packs seeds as a sunflower does.
fn heap(centre: Point, seeds: u8, turned: f32) -> impl Iterator<Item = Shape> {
    let spacing = RADIUS * 0.74 / f32::from(seeds.max(11)).sqrt();
    // The last digits of a sine differ between systems.
    let rounded = |along: f32| (along * 1000.0).round() / 1000.0;
    (0..seeds).map(move |seed| {
        let (sine, cosine) = (2.4 * f32::from(seed) + turned).sin_cos();
        let out = spacing * (f32::from(seed) + 0.5).sqrt();
        let at = [centre[0] + out * cosine, centre[1] + out * sine].map(rounded);
        Shape::circle(at, rounded(0.72 * spacing)).colour(SEEDS[usize::from(seed) % 3])
    })
}
