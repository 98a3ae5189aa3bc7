//! The `picture` that a world's `draw` is given. Each of its methods checks its arguments at once, so that a mistake has
//! its line.

use std::sync::{Arc, Mutex};

use rand::SeedableRng;
use tickwright_runtime::guarded::{Arg, Function, Guarded, Held, Native, Natives, Terms};
use tickwright_runtime::picture::{Colour, Picture, Point, Shape};
use tickwright_runtime::{Diagnostic, Value, suggest};
use tickwright_search::Rng;

use super::lock::locked;

const MOST_SHAPES: usize = 20_000;

const COLOURS: [(&str, Colour); 9] = [
    ("text", Colour::Text),
    ("muted", Colour::Muted),
    ("surface", Colour::Surface),
    ("sunken", Colour::Sunken),
    ("accent", Colour::Accent),
    ("good", Colour::Good),
    ("warning", Colour::Warning),
    ("bad", Colour::Bad),
    ("clear", Colour::Clear),
];

/// The fields that any shape may have.
const STYLE: &[&str] = &[
    "colour",
    "opacity",
    "outline",
    "outline_width",
    "id",
    "tooltip",
    "actor",
    "click",
    "drag",
    "preview",
];

type MakeShape = fn(&Given<'_>) -> Result<Shape, String>;

/// Each method that adds a shape, with the fields that are its own.
const SHAPES: [(&str, &[&str], MakeShape); 10] = [
    ("rectangle", &["at", "size", "rounding"], |given| {
        Ok(Shape::rounded(
            given.point("at")?,
            given.point("size")?,
            given.number_or("rounding", 0.0)?,
        ))
    }),
    ("circle", &["at", "radius"], |given| {
        Ok(Shape::circle(given.point("at")?, given.number("radius")?))
    }),
    ("line", &["points", "width"], |given| {
        let points =
            given.0.get("points").as_list().and_then(|all| all.iter().map(point).collect());
        let points: Vec<_> = points.ok_or_else(|| given.must_be("points", "a list of points"))?;
        Ok(Shape::line(points, given.number_or("width", 0.05)?))
    }),
    ("arrow", &["from", "to", "width"], |given| {
        Ok(Shape::arrow(given.point("from")?, given.point("to")?, given.number_or("width", 0.05)?))
    }),
    ("sector", &["at", "radius", "angles"], |given| {
        Ok(Shape::sector(given.point("at")?, given.number("radius")?, given.point("angles")?))
    }),
    ("text", &["at", "text", "size"], |given| {
        Ok(Shape::text(given.point("at")?, given.text("text")?, given.number_or("size", 0.5)?))
    }),
    ("icon", &["at", "name", "size"], |given| {
        Ok(Shape::icon(given.point("at")?, &given.text("name")?, given.number_or("size", 0.8)?))
    }),
    ("card", &["at", "size", "title", "text"], |given| {
        let at = given.point("at")?;
        let size = given.point("size")?;
        Ok(match given.words("title") {
            Some(title) => Shape::card(at, size, title, &given.words("text").unwrap_or_default()),
            None => Shape::card_back(at, size),
        })
    }),
    ("button", &["at", "size", "label"], |given| {
        Ok(Shape::button(
            given.point("at")?,
            given.point("size")?,
            given.text("label")?,
            given.text("click")?,
        ))
    }),
    ("tiles", &["corner", "tile", "rows", "legend"], tiles),
];

#[derive(Default)]
struct Sketch {
    picture: Picture,
    layers: Vec<(String, Vec<Shape>)>,
    /// The place of the layer that shapes go into.
    current: usize,
    shapes: usize,
}

/// The object that one VM gives to `draw`, and what has been drawn with it.
pub(super) struct Painter {
    object: Held,
    sketch: Arc<Mutex<Sketch>>,
}

impl Painter {
    pub fn new(lua: &mut Guarded) -> Result<Self, Diagnostic> {
        let sketch = Arc::<Mutex<Sketch>>::default();
        let method = |work: Box<Method>| -> Native {
            let sketch = sketch.clone();
            Box::new(move |args| work(&mut locked(&sketch), args).map(|()| Vec::new()))
        };
        let mut methods: Natives = vec![
            ("size", method(Box::new(Sketch::set_size))),
            ("layer", method(Box::new(Sketch::begin_layer))),
            ("prompt", method(Box::new(Sketch::set_prompt))),
            ("badges", method(Box::new(Sketch::set_badges))),
        ];
        for (name, fields, make) in SHAPES {
            let add = move |sketch: &mut Sketch, args: &[Value]| {
                let shape = shape(args.first().unwrap_or(&Value::Nil), fields, make);
                sketch.add(shape.map_err(|why| format!("in `picture:{name}`, {why}"))?)
            };
            methods.push((name, method(Box::new(add))));
        }
        Ok(Self { object: lua.object(methods)?, sketch })
    }

    pub fn paint(
        &self,
        lua: &mut Guarded,
        draw: &Function,
        view: Arg<'_>,
        viewer: Arg<'_>,
    ) -> Result<Picture, Diagnostic> {
        *locked(&self.sketch) = Sketch::default();
        // Every picture has the same luck, so that what is scattered at random stays where it is.
        let terms = Terms { luck: Some(&mut Rng::seed_from_u64(0)), is_quiet: true };
        lua.perform(draw, &[view, Arg::Held(&self.object), viewer], terms)?;
        let Sketch { picture, layers, shapes, .. } = std::mem::take(&mut *locked(&self.sketch));
        if shapes > 0 && picture.size == [0.0; 2] {
            return Err(
                lua.mistake(draw, "`draw` must call `picture:size(width, height)`".to_owned())
            );
        }
        Ok(layers.into_iter().fold(picture, |picture, (name, shapes)| picture.layer(&name, shapes)))
    }
}

type Method = dyn Fn(&mut Sketch, &[Value]) -> Result<(), String> + Send;

impl Sketch {
    fn set_size(&mut self, args: &[Value]) -> Result<(), String> {
        let size = point(&Value::list(args.to_vec()))
            .filter(|size| size.iter().all(|side| side.is_normal() && *side > 0.0));
        self.picture.size = size.ok_or("`picture:size(width, height)` needs two numbers over 0")?;
        Ok(())
    }

    fn begin_layer(&mut self, args: &[Value]) -> Result<(), String> {
        let name =
            args.first().and_then(Value::as_text).ok_or("`picture:layer(name)` needs a text")?;
        self.current =
            self.layers.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
                self.layers.push((name.to_owned(), Vec::new()));
                self.layers.len() - 1
            });
        Ok(())
    }

    fn set_prompt(&mut self, args: &[Value]) -> Result<(), String> {
        self.picture.prompt =
            args.first().and_then(words).ok_or("`picture:prompt(text)` needs a text")?;
        Ok(())
    }

    fn set_badges(&mut self, args: &[Value]) -> Result<(), String> {
        let badges =
            args.first().and_then(Value::as_list).and_then(|all| all.iter().map(words).collect());
        self.picture.badges =
            badges.ok_or("`picture:badges(list)` needs a text or a number for each seat")?;
        Ok(())
    }

    fn add(&mut self, shape: Shape) -> Result<(), String> {
        self.shapes += 1;
        if self.shapes > MOST_SHAPES {
            return Err(format!(
                "a picture has at most {MOST_SHAPES} shapes; draw a grid with `picture:tiles`"
            ));
        } else if self.layers.is_empty() {
            self.layers.push(("picture".to_owned(), Vec::new()));
        }
        self.layers[self.current].1.push(shape);
        Ok(())
    }
}

/// The table that a shape's method is given.
struct Given<'a>(&'a Value);

impl Given<'_> {
    fn must_be(&self, field: &str, what: &str) -> String {
        format!("`{field}` must be {what}, but it is {}", self.0.get(field))
    }

    fn point(&self, field: &str) -> Result<Point, String> {
        point(self.0.get(field))
            .ok_or_else(|| self.must_be(field, "two numbers, as `vec(1, 2)` or `{ 1, 2 }`"))
    }

    fn number(&self, field: &str) -> Result<f32, String> {
        Ok(self.0.get(field).as_number().ok_or_else(|| self.must_be(field, "a number"))? as f32)
    }

    fn number_or(&self, field: &str, usual: f32) -> Result<f32, String> {
        if self.0.get(field).is_nil() { Ok(usual) } else { self.number(field) }
    }

    fn words(&self, field: &str) -> Option<String> {
        words(self.0.get(field))
    }

    fn text(&self, field: &str) -> Result<String, String> {
        self.words(field).ok_or_else(|| self.must_be(field, "a text or a number"))
    }

    /// A field that is `false` counts as left out, so that `is_ours and "good"` can be written.
    fn colour(&self, field: &str) -> Result<Option<Colour>, String> {
        let value = self.0.get(field);
        value.is_truthy().then(|| colour(value)).transpose()
    }
}

pub(super) fn point(value: &Value) -> Option<Point> {
    super::paths::place(value).map(|place| place.map(|along| along as f32))
}

fn words(value: &Value) -> Option<String> {
    match value {
        Value::Text(text) => Some(text.to_string()),
        Value::Number(_) => Some(value.to_string()),
        _ => None,
    }
}

/// A colour is a name, a seat's number or `"#rrggbb"`.
fn colour(value: &Value) -> Result<Colour, String> {
    let name = value.as_text().unwrap_or_default();
    let digits = name.strip_prefix('#').filter(|digits| digits.len() == 6);
    if let Some(seat) = super::outcome::seat_in(value, crate::MOST_SEATS) {
        return Ok(Colour::Seat(seat));
    } else if let Some(rgb) = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()) {
        let [_, red, green, blue] = rgb.to_be_bytes();
        return Ok(Colour::Rgb(red, green, blue));
    }
    COLOURS.iter().find(|(known, _)| *known == name).map(|(_, colour)| *colour).ok_or_else(|| {
        let names = COLOURS.map(|(name, _)| name).join(", ");
        format!("{value} is no colour; give a seat's number, \"#rrggbb\", or one of {names}")
    })
}

fn shape(value: &Value, own_fields: &[&str], make: MakeShape) -> Result<Shape, String> {
    let Value::Map(fields) = value else {
        return Err(format!("give one table, with the fields `{}`", own_fields.join("`, `")));
    };
    let known = || own_fields.iter().chain(STYLE).copied();
    if let Some((stray, _)) = fields.iter().find(|(field, _)| known().all(|known| known != *field))
    {
        let hint = suggest(stray, known()).map(|hint| format!("; {hint}")).unwrap_or_default();
        return Err(format!("there is no field `{stray}`{hint}"));
    }
    let given = Given(value);
    let mut shape = make(&given)?;
    shape.colour = given.colour("colour")?.unwrap_or(shape.colour);
    shape.opacity = given.number_or("opacity", 1.0)?;
    if let Some(colour) = given.colour("outline")? {
        shape.outline = Some((colour, given.number_or("outline_width", 0.05)?));
    }
    shape.id = given.words("id");
    shape.tooltip = given.words("tooltip");
    shape.actor = value.get("actor").as_integer().and_then(|actor| actor.try_into().ok());
    shape.click = given.words("click");
    shape.drag = given.words("drag");
    shape.preview = given.words("preview");
    Ok(shape)
}

fn tiles(given: &Given<'_>) -> Result<Shape, String> {
    let rows = given.0.get("rows").as_list().and_then(|rows| rows.iter().map(words).collect());
    let rows = rows.ok_or_else(|| given.must_be("rows", "a list of texts"))?;
    let Value::Map(colours) = given.0.get("legend") else {
        return Err(
            given.must_be("legend", "a colour for each character, as `{ [\"#\"] = \"muted\" }`")
        );
    };
    let mut legend = Vec::new();
    for (tile, value) in colours.iter() {
        let tile =
            tile.parse().map_err(|_| format!("the legend's {tile:?} is not one character"))?;
        legend.push((tile, colour(value)?));
    }
    let corner = if given.0.get("corner").is_nil() { [0.0; 2] } else { given.point("corner")? };
    Ok(Shape::tiles(corner, given.number_or("tile", 1.0)?, rows, &legend))
}
