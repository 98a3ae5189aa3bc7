//! Paints the shapes of a picture. A picture may come from anyone's replay, so no number in it is trusted.

use egui::emath::TSTransform;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2};
use tickwright_runtime::picture::{Colour, Form, Picture, Point, Shape};

use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::editor::ui::widgets::fitted;

/// A small picture is enlarged to no more than this many points each way.
const LARGEST: Vec2 = vec2(960.0, 620.0);
/// No letter is taller, and no line thicker, than this many points.
const THICKEST: f32 = 200.0;
/// A grid with more tiles than this in view is drawn only in part.
const MOST_TILES: usize = 100_000;

/// A picture's place on the screen.
pub struct Canvas {
    painter: Painter,
    theme: Theme,
    origin: Pos2,
    /// How many points one of the picture's units takes.
    scale: f32,
}

impl Canvas {
    /// Fits a picture into the middle of an area.
    pub fn new(painter: &Painter, area: Rect, picture: &Picture, theme: Theme) -> Self {
        let size = Vec2::from(picture.size).max(Vec2::splat(1e-3));
        let room = (area.size() - Vec2::splat(12.0)).min(LARGEST).max(Vec2::splat(20.0));
        let scale = (room / size).min_elem();
        Self {
            painter: painter.with_clip_rect(area),
            theme,
            origin: area.center() - size * scale / 2.0,
            scale,
        }
    }

    pub fn to_screen(&self, point: Point) -> Pos2 {
        self.origin + (Vec2::from(point) * self.scale).clamp(Vec2::splat(-1e5), Vec2::splat(1e5))
    }

    pub fn to_picture(&self, position: Pos2) -> Point {
        ((position - self.origin) / self.scale).into()
    }

    fn length(&self, length: f32) -> f32 {
        (length * self.scale).clamp(0.0, 1e4)
    }

    fn stroke(&self, width: f32, colour: Color32) -> Stroke {
        Stroke::new(self.length(width).clamp(1.0, THICKEST), colour)
    }

    /// Gives a font of a whole size, which keeps the fonts' atlas small.
    fn font(points: f32) -> FontId {
        FontId::proportional(points.round().clamp(8.0, THICKEST))
    }

    /// Gives the rectangle that a shape takes up.
    pub fn bounds(&self, form: &Form) -> Rect {
        let around = |at: Point, size: Point| {
            Rect::from_center_size(self.to_screen(at), size.map(|side| self.length(side)).into())
        };
        match *form {
            Form::Rectangle { at, size, .. }
            | Form::Card { at, size, .. }
            | Form::Button { at, size, .. } => around(at, size),
            Form::Circle { at, radius } | Form::Sector { at, radius, .. } => {
                around(at, [2.0 * radius; 2])
            }
            Form::Icon { at, size, .. } => around(at, [size; 2]),
            Form::Text { at, ref text, size } => {
                around(at, [0.55 * size * text.chars().count() as f32, size])
            }
            Form::Arrow { from, to, .. } => {
                Rect::from_two_pos(self.to_screen(from), self.to_screen(to)).expand(4.0)
            }
            Form::Line { ref points, .. } => Rect::from_points(&Vec::from_iter(
                points.iter().map(|&point| self.to_screen(point)),
            ))
            .expand(4.0),
            Form::Tiles { corner, tile, ref rows, .. } => {
                let across = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
                Rect::from_min_size(
                    self.to_screen(corner),
                    vec2(across as f32, rows.len() as f32) * self.length(tile),
                )
            }
            _ => Rect::NOTHING,
        }
    }

    pub fn transform(&self) -> TSTransform {
        TSTransform::new(self.origin.to_vec2(), self.scale)
    }

    fn colour(&self, colour: Colour) -> Color32 {
        self.theme.of_picture(colour)
    }

    /// Paints a shape, moved by `shift`. `lit` is an outline that replaces the shape's own, to show that it can be used.
    pub fn paint(&self, shape: &Shape, shift: Vec2, lit: Option<Stroke>) {
        let opacity = shape.opacity.clamp(0.0, 1.0);
        let fill = self.colour(shape.colour).gamma_multiply(opacity);
        let own = shape
            .outline
            .map(|(colour, width)| self.stroke(width, self.colour(colour).gamma_multiply(opacity)));
        // Something that is only there to be clicked stays unseen.
        let outline = lit.filter(|_| shape.colour != Colour::Clear).or(own).unwrap_or(Stroke::NONE);
        let rect = self.bounds(&shape.form).translate(shift);
        let place = |point: Point| self.to_screen(point) + shift;
        let painter = &self.painter;
        match &shape.form {
            Form::Rectangle { rounding, .. } => {
                painter.rect(rect, self.length(*rounding), fill, outline, StrokeKind::Inside);
            }
            Form::Circle { .. } => {
                painter.circle(rect.center(), rect.width() / 2.0, fill, outline);
            }
            Form::Line { points, width } => {
                painter
                    .line(points.iter().copied().map(place).collect(), self.stroke(*width, fill));
            }
            Form::Arrow { from, to, width } => {
                self.arrow(place(*from), place(*to), self.stroke(*width, fill))
            }
            Form::Sector { angles, .. } => self.sector(rect, *angles, fill),
            Form::Text { text, size, .. } => {
                painter.text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    text,
                    Self::font(self.length(*size)),
                    fill,
                );
            }
            Form::Icon { name, size, .. } => {
                painter.text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    icons::named(name),
                    Self::font(self.length(*size)),
                    fill,
                );
            }
            Form::Card { title, text, .. } => {
                self.card(rect, title.as_deref(), text, fill, outline)
            }
            Form::Button { label, .. } => {
                let strength = if lit.is_some() { 1.0 } else { 0.3 };
                painter.rect_filled(rect, 6.0, fill.gamma_multiply(strength));
                let ink = if lit.is_some() { self.theme.on_accent() } else { self.theme.muted() };
                painter.text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    label,
                    Self::font(0.48 * rect.height()),
                    ink,
                );
            }
            Form::Tiles { tile, rows, legend, .. } => {
                self.tiles(rect.min, self.length(*tile), rows, legend, opacity)
            }
            _ => {}
        }
    }

    fn arrow(&self, from: Pos2, to: Pos2, stroke: Stroke) {
        let head = (to - from).normalized() * (4.0 * stroke.width).max(7.0);
        let side = head.rot90() / 2.0;
        self.painter.line_segment([from, to - head], stroke);
        self.painter.add(egui::Shape::convex_polygon(
            vec![to, to - head + side, to - head - side],
            stroke.color,
            Stroke::NONE,
        ));
    }

    /// Draws a sector out of triangles, since one of over half a circle is not convex.
    fn sector(&self, circle: Rect, [from, to]: [f32; 2], fill: Color32) {
        const SLICES: u32 = 32;
        let sweep = (to - from).clamp(-std::f32::consts::TAU, std::f32::consts::TAU);
        let mut mesh = egui::Mesh::default();
        mesh.colored_vertex(circle.center(), fill);
        for slice in 0..=SLICES {
            let angle = from + sweep * slice as f32 / SLICES as f32;
            mesh.colored_vertex(circle.center() + Vec2::angled(angle) * circle.width() / 2.0, fill);
        }
        for slice in 1..=SLICES {
            mesh.add_triangle(0, slice, slice + 1);
        }
        self.painter.add(mesh);
    }

    fn card(&self, rect: Rect, title: Option<&str>, text: &str, fill: Color32, outline: Stroke) {
        let rounding = 0.1 * rect.width();
        let edge = if outline.is_empty() { Stroke::new(1.0, self.theme.line()) } else { outline };
        self.painter.rect(rect, rounding, fill, edge, StrokeKind::Inside);
        let Some(title) = title else {
            let inlay = Stroke::new(1.0, self.theme.on_accent().gamma_multiply(0.45));
            self.painter.rect_stroke(
                rect.shrink(0.12 * rect.width()),
                rounding / 2.0,
                inlay,
                StrokeKind::Inside,
            );
            return;
        };
        let width = 0.88 * rect.width();
        let write = |words: &str, size: f32, colour, height: f32, rows| {
            let galley = fitted(&self.painter, words, Self::font(size).size, colour, width, rows);
            let centre = rect.center_top() + vec2(0.0, height * rect.height());
            self.painter.galley(
                Align2::CENTER_CENTER.anchor_size(centre, galley.size()).min,
                galley,
                colour,
            );
        };
        let title_size = (1.7 * width / title.chars().count().max(1) as f32)
            .clamp(0.15 * width, 0.55 * width.max(0.0));
        let paper = self.theme.of_picture(Colour::Surface).blend(fill);
        let ink = Color32::from_gray(if paper.intensity() > 0.5 { 20 } else { 240 });
        write(title, title_size, ink, if text.is_empty() { 0.5 } else { 0.36 }, 2);
        write(text, 0.19 * width, ink.gamma_multiply(0.8), 0.74, 3);
    }

    fn tiles(
        &self,
        corner: Pos2,
        side: f32,
        rows: &[String],
        legend: &[(char, Colour)],
        opacity: f32,
    ) {
        let mut mesh = egui::Mesh::default();
        let tiles = (0_u32..)
            .zip(rows)
            .flat_map(|(y, row)| (0_u32..).zip(row.chars()).map(move |(x, tile)| (x, y, tile)));
        let placed = tiles.map(|(x, y, tile)| {
            (Rect::from_min_size(corner + side * vec2(x as f32, y as f32), Vec2::splat(side)), tile)
        });
        for (rect, tile) in
            placed.filter(|(rect, _)| self.painter.clip_rect().intersects(*rect)).take(MOST_TILES)
        {
            if let Some(&(_, colour)) = legend.iter().find(|(known, _)| *known == tile) {
                mesh.add_colored_rect(rect, self.colour(colour).gamma_multiply(opacity));
            }
        }
        self.painter.add(mesh);
    }
}
