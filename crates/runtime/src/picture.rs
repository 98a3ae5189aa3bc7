//! A game's position, drawn as plain data.
//!
//! A [`Picture`] holds no code and no pixels. So a replay can store it, a game can send it, and the editor can show it
//! at any size, in either theme, with no world present.
//!
//! ```
//! use tickwright_runtime::picture::{Colour, Picture, Shape};
//!
//! let picture = Picture::new([3.0, 1.0])
//!     .layer("board", (0..3).map(|cell| {
//!         Shape::rectangle([cell as f32 + 0.5, 0.5], [0.9, 0.9])
//!             .tooltip(format!("Cell {cell}"))
//!             .on_click(cell)
//!     }))
//!     .layer("pieces", [Shape::circle([1.5, 0.5], 0.3).colour(Colour::Seat(0)).id("pawn")])
//!     .prompt("click a cell");
//! assert_eq!(picture.shapes().count(), 4);
//! ```

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A place in a picture, measured rightwards and downwards from its top left corner.
pub type Point = [f32; 2];

/// A drawing of one position, as one viewer may see it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Picture {
    /// The picture's width and height, in any unit. The viewer scales it to fit.
    pub size: Point,
    /// The picture's layers, from the back to the front. A replay stores only the layers that have changed, so what
    /// never changes should have a layer of its own.
    pub layers: Vec<Layer>,
    /// What the person whose move it is should do, such as "click a free cell".
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub prompt: String,
    /// What to show beside each seat's name. If this is empty, the seats' scores are shown.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub badges: Vec<String>,
}

/// Some shapes under one name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Layer {
    /// The name by which it is matched with the same layer of the picture before.
    pub name: String,
    /// The layer's shapes, from the back to the front.
    pub shapes: Arc<[Shape]>,
}

impl Picture {
    /// Makes an empty picture of this width and height.
    pub fn new(size: Point) -> Self {
        Self { size, ..Self::default() }
    }

    /// Adds a layer in front of the others. A shape with a number that is not finite is left out.
    #[must_use]
    pub fn layer(mut self, name: &str, shapes: impl IntoIterator<Item = Shape>) -> Self {
        let shapes = shapes.into_iter().filter(Shape::is_finite).collect();
        self.layers.push(Layer { name: name.to_owned(), shapes });
        self
    }

    /// Tells the person whose move it is what to do.
    #[must_use]
    pub fn prompt(self, prompt: &str) -> Self {
        Self { prompt: prompt.to_owned(), ..self }
    }

    /// Shows these texts beside the seats' names, in place of their scores.
    #[must_use]
    pub fn badges(self, badges: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { badges: badges.into_iter().map(|badge| badge.to_string()).collect(), ..self }
    }

    /// Gives every shape, from the back to the front.
    pub fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.layers.iter().flat_map(|layer| layer.shapes.iter())
    }
}

/// A colour by its job, so that it suits both the dark theme and the light one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Colour {
    /// No colour, for a shape that is only an outline or only something to click.
    Clear,
    /// The colour of ordinary text.
    Text,
    /// The colour of text that matters less.
    Muted,
    /// The colour of a card or a cell that lies on the table.
    Surface,
    /// The colour of a track or a hollow.
    Sunken,
    /// The colour of buttons.
    Accent,
    /// Green, for what is going well.
    Good,
    /// Amber, for what needs attention.
    Warning,
    /// Red, for what is going badly.
    Bad,
    /// The colour that stands for a seat throughout the editor.
    Seat(usize),
    /// A colour that is the same in both themes, such as that of wood.
    Rgb(u8, u8, u8),
}

/// The geometry of a [`Shape`]. Each `at` is the centre.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant explains its own fields")]
pub enum Form {
    /// A rectangle, whose corners have the radius `rounding`.
    Rectangle { at: Point, size: Point, rounding: f32 },
    /// A circle.
    Circle { at: Point, radius: f32 },
    /// A line through some points.
    Line { points: Vec<Point>, width: f32 },
    /// An arrow.
    Arrow { from: Point, to: Point, width: f32 },
    /// A slice of a circle between two `angles`, in radians clockwise from the right.
    Sector { at: Point, radius: f32, angles: [f32; 2] },
    /// Text with letters of the height `size`.
    Text { at: Point, text: String, size: f32 },
    /// One of the editor's icons, by its name. An unknown name shows a question mark.
    Icon { at: Point, name: String, size: f32 },
    /// A playing card. One with no `title` lies face down.
    Card { at: Point, size: Point, title: Option<String>, text: String },
    /// A button, which is dimmed while it cannot be used.
    Button { at: Point, size: Point, label: String },
    /// A grid of squares with sides of `tile`, one for each character of `rows`. Its top left corner is at `corner`, and
    /// a character that the `legend` lacks is not drawn.
    Tiles { corner: Point, tile: f32, rows: Vec<String>, legend: Vec<(char, Colour)> },
}

/// One thing in a picture, and what a person can do with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shape {
    /// The shape's geometry.
    pub form: Form,
    /// The colour that fills it.
    pub colour: Colour,
    /// How solid that colour is, from 0 to 1.
    #[serde(default = "solid", skip_serializing_if = "is_solid")]
    pub opacity: f32,
    /// The colour and the width of its outline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outline: Option<(Colour, f32)>,
    /// See [`id`](Self::id()).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// See [`tooltip`](Self::tooltip()).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tooltip: Option<String>,
    /// See [`actor`](Self::actor()).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actor: Option<usize>,
    /// See [`on_click`](Self::on_click).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub click: Option<String>,
    /// See [`on_drag`](Self::on_drag).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drag: Option<String>,
    /// See [`preview_of`](Self::preview_of).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preview: Option<String>,
}

fn solid() -> f32 {
    1.0
}

fn is_solid(opacity: &f32) -> bool {
    *opacity == 1.0
}

impl Shape {
    fn new(form: Form, colour: Colour) -> Self {
        Self {
            form,
            colour,
            opacity: 1.0,
            outline: None,
            id: None,
            tooltip: None,
            actor: None,
            click: None,
            drag: None,
            preview: None,
        }
    }

    /// Makes a rectangle with square corners around a centre.
    pub fn rectangle(at: Point, size: Point) -> Self {
        Self::rounded(at, size, 0.0)
    }

    /// Makes a rectangle whose corners have the radius `rounding`.
    pub fn rounded(at: Point, size: Point, rounding: f32) -> Self {
        Self::new(Form::Rectangle { at, size, rounding }, Colour::Surface)
    }

    /// Makes a circle.
    pub fn circle(at: Point, radius: f32) -> Self {
        Self::new(Form::Circle { at, radius }, Colour::Surface)
    }

    /// Makes a line through some points.
    pub fn line(points: impl IntoIterator<Item = Point>, width: f32) -> Self {
        Self::new(Form::Line { points: points.into_iter().collect(), width }, Colour::Text)
    }

    /// Makes an arrow.
    pub fn arrow(from: Point, to: Point, width: f32) -> Self {
        Self::new(Form::Arrow { from, to, width }, Colour::Text)
    }

    /// Makes a slice of a circle, such as a cone of sight. The angles are in radians, clockwise from the right.
    pub fn sector(at: Point, radius: f32, angles: [f32; 2]) -> Self {
        Self::new(Form::Sector { at, radius, angles }, Colour::Warning)
    }

    /// Makes text that is centred on a point, with letters of the height `size`.
    pub fn text(at: Point, text: impl ToString, size: f32) -> Self {
        Self::new(Form::Text { at, text: text.to_string(), size }, Colour::Text)
    }

    /// Makes one of the editor's icons, such as `heart`, `coins` or `shield`.
    pub fn icon(at: Point, name: &str, size: f32) -> Self {
        Self::new(Form::Icon { at, name: name.to_owned(), size }, Colour::Text)
    }

    /// Makes a playing card that lies face up, with a large title and smaller text under it.
    pub fn card(at: Point, size: Point, title: impl ToString, text: &str) -> Self {
        let title = Some(title.to_string());
        Self::new(Form::Card { at, size, title, text: text.to_owned() }, Colour::Surface)
    }

    /// Makes a playing card that lies face down.
    pub fn card_back(at: Point, size: Point) -> Self {
        Self::new(Form::Card { at, size, title: None, text: String::new() }, Colour::Accent)
    }

    /// Makes a button that plays a move or gives an order.
    pub fn button(at: Point, size: Point, label: impl ToString, notation: impl ToString) -> Self {
        Self::new(Form::Button { at, size, label: label.to_string() }, Colour::Accent)
            .on_click(notation)
    }

    /// Makes a grid with a square for each character of `rows`, in the colour that the `legend` gives it.
    pub fn tiles(corner: Point, tile: f32, rows: Vec<String>, legend: &[(char, Colour)]) -> Self {
        Self::new(Form::Tiles { corner, tile, rows, legend: legend.to_vec() }, Colour::Clear)
    }

    /// Fills it with another colour.
    #[must_use]
    pub fn colour(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    /// Makes its colour fainter, from 0 for none to 1 for solid.
    #[must_use]
    pub fn opacity(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }

    /// Gives a rectangle, a circle or a card an outline.
    #[must_use]
    pub fn outline(self, colour: Colour, width: f32) -> Self {
        Self { outline: Some((colour, width)), ..self }
    }

    /// Names it. When the shape of that name is elsewhere in the next picture, it glides there.
    #[must_use]
    pub fn id(self, id: impl ToString) -> Self {
        Self { id: Some(id.to_string()), ..self }
    }

    /// Gives it words, which are shown under the pointer and read out by screen readers.
    #[must_use]
    pub fn tooltip(self, tooltip: impl ToString) -> Self {
        Self { tooltip: Some(tooltip.to_string()), ..self }
    }

    /// Says that it shows an actor of a real-time world. A click on it watches that actor's tree.
    #[must_use]
    pub fn actor(self, actor: usize) -> Self {
        Self { actor: Some(actor), ..self }
    }

    /// Makes a click on it play a move or give an order. It is lit only while that move is legal. `{x}` and `{y}` in
    /// the text stand for the place that was clicked, rounded down to whole units.
    #[must_use]
    pub fn on_click(self, notation: impl ToString) -> Self {
        Self { click: Some(notation.to_string()), ..self }
    }

    /// Makes dragging it play a move or give an order. `{x}` and `{y}` in the text stand for the place where it is
    /// dropped, and `{target}` for the [id](Self::id()) of the shape there.
    #[must_use]
    pub fn on_drag(self, notation: impl ToString) -> Self {
        Self { drag: Some(notation.to_string()), ..self }
    }

    /// Hides it, except while the pointer is over something that would play this move.
    #[must_use]
    pub fn preview_of(self, notation: impl ToString) -> Self {
        Self { preview: Some(notation.to_string()), ..self }
    }

    /// JSON has no other numbers, so a replay could not hold them.
    fn is_finite(&self) -> bool {
        let finite = |numbers: &[f32]| numbers.iter().all(|number| number.is_finite());
        let has_finite_form = match &self.form {
            Form::Rectangle { at, size, rounding } => {
                finite(at) && finite(size) && rounding.is_finite()
            }
            Form::Circle { at, radius } => finite(at) && radius.is_finite(),
            Form::Line { points, width } => finite(points.as_flattened()) && width.is_finite(),
            Form::Arrow { from, to, width } => finite(from) && finite(to) && width.is_finite(),
            Form::Sector { at, radius, angles } => {
                finite(at) && finite(angles) && radius.is_finite()
            }
            Form::Text { at, size, .. } | Form::Icon { at, size, .. } => {
                finite(at) && size.is_finite()
            }
            Form::Card { at, size, .. } | Form::Button { at, size, .. } => {
                finite(at) && finite(size)
            }
            Form::Tiles { corner, tile, .. } => finite(corner) && tile.is_finite(),
        };
        has_finite_form && finite(&[self.opacity, self.outline.map_or(0.0, |(_, width)| width)])
    }
}
