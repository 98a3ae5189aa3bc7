//! Draws the yard, with its overlays.

use egui::emath::TSTransform;
use egui::{
    Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, Vec2, pos2,
    vec2,
};
use tickwright_arena::yard::{Figure, Ground, Kind, SIGHT, SIGHT_COSINE, Scene};

use crate::editor::look::icons;
use crate::editor::look::theme::Theme;

#[derive(Clone, Copy)]
pub struct Overlays {
    pub paths: bool,
    pub sight: bool,
    pub explored: bool,
}

impl Default for Overlays {
    fn default() -> Self {
        Self { paths: true, sight: true, explored: false }
    }
}

/// Gives a tile's colour, and its icon if it has one.
pub fn tile_look(tile: char, ground: &Ground, theme: Theme) -> (Color32, &'static str) {
    const BY_NAME: [(&str, &str); 4] = [
        ("bed", icons::BED),
        ("food", icons::BREAD),
        ("well", icons::DROP),
        ("tavern", icons::BEER_STEIN),
    ];
    match tile {
        '.' => (theme.felt(), ""),
        '#' => (theme.line().lerp_to_gamma(theme.muted(), 0.25), ""),
        '~' => (theme.felt().lerp_to_gamma(theme.orange(), 0.2), ""),
        '%' => (theme.felt().lerp_to_gamma(theme.green(), 0.35), ""),
        '+' => (theme.muted(), icons::FLAG),
        '$' => (theme.amber(), icons::COINS),
        'G' => (theme.blue(), icons::SHIELD),
        'V' => (theme.teal(), icons::PERSON),
        'I' => (theme.red(), icons::DETECTIVE),
        _ => {
            let name =
                ground.objects.iter().find(|(own, _)| *own == tile).map_or("", |(_, name)| name);
            (
                theme.violet(),
                BY_NAME
                    .iter()
                    .find(|(word, _)| name.contains(word))
                    .map_or(icons::CUBE, |(_, icon)| icon),
            )
        }
    }
}

pub struct Picture<'a> {
    pub scene: &'a Scene,
    pub ground: &'a Ground,
    theme: Theme,
    area: Rect,
    /// The point of the map that is in the middle of the view.
    centre: Pos2,
    /// How many points one tile takes on the screen.
    pub scale: f32,
    /// Where each actor is, on its way between the last tick and this one.
    places: Vec<Pos2>,
}

impl<'a> Picture<'a> {
    /// Agents take `glide` seconds to reach their new places.
    pub fn new(
        ui: &Ui,
        area: Rect,
        (scene, ground): (&'a Scene, &'a Ground),
        through_camera: bool,
        glide: f32,
        theme: Theme,
    ) -> Self {
        let eased = |name: (&str, usize), value: f32, seconds| {
            ui.ctx().animate_value_with_time(ui.scope_id().with(name), value, seconds)
        };
        let places: Vec<_> = scene
            .actors
            .iter()
            .enumerate()
            .map(|(id, actor)| {
                pos2(eased(("x", id), actor.at[0], glide), eased(("y", id), actor.at[1], glide))
            })
            .collect();
        let size =
            vec2(ground.rows.first().map_or(1, String::len) as f32, ground.rows.len() as f32)
                .max(Vec2::splat(1.0));
        let shot =
            scene.camera.as_ref().filter(|_| through_camera).and_then(|(subject, _, span)| {
                Some((*places.get(*subject)?, area.width() / span.max(1.0)))
            });
        let (centre, scale) = shot
            .unwrap_or((pos2(-0.5, -0.5) + size / 2.0, (area.size() / size).min_elem().min(56.0)));
        Self { scene, ground, theme, area, centre, scale: scale.max(0.05), places }
    }

    fn to_screen(&self, point: impl Into<Pos2>) -> Pos2 {
        self.area.center() + (point.into() - self.centre) * self.scale
    }

    pub fn transform(&self) -> TSTransform {
        TSTransform::new(self.to_screen(Pos2::ZERO).to_vec2(), self.scale)
    }

    pub fn to_tiles(&self, point: Pos2) -> Pos2 {
        self.centre + (point - self.area.center()) / self.scale
    }

    /// Gives the column and row of a point, if it is on the map.
    pub fn cell(&self, point: Pos2) -> Option<[usize; 2]> {
        let [x, y] =
            [point.x, point.y].map(|along| (along >= -0.5).then_some((along + 0.5) as usize));
        self.ground.rows.get(y?)?.as_bytes().get(x?).and(Some([x?, y?]))
    }

    pub fn tile(&self, [x, y]: [usize; 2]) -> Rect {
        Rect::from_center_size(self.to_screen([x as f32, y as f32]), Vec2::splat(self.scale))
    }

    /// Gives the actors that have a body and are in view, each with its place on the screen.
    pub fn figures(&self) -> impl Iterator<Item = (usize, &'a Figure, Pos2)> {
        let all = self
            .scene
            .actors
            .iter()
            .zip(&self.places)
            .enumerate()
            .map(|(id, (actor, &at))| (id, actor, self.to_screen(at)));
        all.filter(|(_, actor, at)| actor.kind != Kind::Director && self.area.contains(*at))
    }

    pub fn paint(&self, painter: &Painter, overlays: Overlays) {
        let theme = self.theme;
        let scene = self.scene;
        let width = self.ground.rows.first().map_or(1, String::len).max(1);
        painter.rect_filled(self.area, 8.0, theme.canvas());
        self.tiles(painter);
        for &node in scene.explored.iter().filter(|_| overlays.explored) {
            painter.rect_filled(
                self.tile([node as usize % width, node as usize / width]).shrink(1.0),
                2.0,
                theme.violet().gamma_multiply(0.3),
            );
        }
        for (id, actor, at) in self.figures() {
            if overlays.sight
                && actor.health > 0
                && actor.kind != Kind::Intruder
                && (actor.kind == Kind::Guard || id == scene.watched)
            {
                painter.add(self.sight(actor, self.places[id]));
            }
            if overlays.paths && !actor.path.is_empty() {
                let points = [at]
                    .into_iter()
                    .chain(actor.path.iter().map(|cell| self.to_screen(cell.map(f32::from))));
                let (thickness, strength) =
                    if id == scene.watched { (2.5, 1.0) } else { (1.2, 0.5) };
                painter.line(
                    points.collect(),
                    Stroke::new(thickness, self.look(actor).0.gamma_multiply(strength)),
                );
            }
        }
        for &(at, carry) in scene.sounds.iter().filter(|_| overlays.sight) {
            painter.circle_stroke(
                self.to_screen(at),
                carry * self.scale,
                Stroke::new(1.5, theme.amber().gamma_multiply(0.5)),
            );
        }
        for (id, actor, at) in self.figures() {
            self.figure(painter, id, actor, at);
        }
        if let Some(((_, shot, span), &subject)) =
            scene.camera.as_ref().and_then(|camera| Some((camera, self.places.get(camera.0)?)))
        {
            let frame = Rect::from_center_size(
                self.to_screen(subject),
                self.area.size() * (span * self.scale / self.area.width()),
            );
            if frame.width() >= self.area.width() - 1.0
                || scene.actors.get(scene.watched).is_some_and(|actor| actor.kind == Kind::Director)
            {
                painter.rect_stroke(frame, 4.0, Stroke::new(1.0, theme.text()), StrokeKind::Inside);
                painter.text(
                    frame.intersect(self.area).left_top() + vec2(6.0, 4.0),
                    Align2::LEFT_TOP,
                    format!("{} {shot}", icons::VIDEO_CAMERA),
                    FontId::proportional(12.0),
                    theme.text(),
                );
            }
        }
    }

    /// Paints the map. A run of like tiles is one rectangle.
    fn tiles(&self, painter: &Painter) {
        let mut mesh = Mesh::default();
        let mut marks = Vec::new();
        for (y, row) in self
            .ground
            .rows
            .iter()
            .enumerate()
            .filter(|&(y, _)| self.tile([0, y]).y_range().intersects(self.area.y_range()))
        {
            let mut x = 0;
            for run in row.as_bytes().chunk_by(PartialEq::eq) {
                let tile = char::from(run[0]);
                let cells = x..x + run.len();
                let (colour, icon) = tile_look(tile, self.ground, self.theme);
                mesh.add_colored_rect(
                    self.tile([x, y]).union(self.tile([cells.end - 1, y])),
                    if icon.is_empty() { colour } else { self.theme.felt() },
                );
                x = cells.end;
                let icon = match tile {
                    'I' => icons::DOOR_OPEN,
                    'G' | 'V' => "",
                    '$' if self.scene.has_loot => "",
                    _ => icon,
                };
                marks.extend(
                    cells
                        .filter(|_| !icon.is_empty() && self.scale >= 6.0)
                        .map(|x| (self.tile([x, y]).center(), icon, colour)),
                );
            }
        }
        painter.add(mesh);
        for (at, icon, colour) in marks {
            painter.text(at, Align2::CENTER_CENTER, icon, self.font(0.85), colour);
        }
    }

    fn font(&self, tiles: f32) -> FontId {
        FontId::proportional((tiles * self.scale).round().clamp(6.0, 72.0))
    }

    fn look(&self, actor: &Figure) -> (Color32, &'static str) {
        match actor.kind {
            _ if actor.health == 0 => (self.theme.muted(), icons::SKULL),
            Kind::Guard => tile_look('G', self.ground, self.theme),
            Kind::Intruder => tile_look('I', self.ground, self.theme),
            _ => tile_look('V', self.ground, self.theme),
        }
    }

    /// Makes the shape of what an actor sees: a fan of rays, each as far as the first wall or hedge.
    fn sight(&self, actor: &Figure, at: Pos2) -> Shape {
        const RAYS: u32 = 24;
        let ahead = Vec2::from(actor.facing).angle();
        let half = (SIGHT_COSINE as f32).acos();
        let mut mesh = Mesh::default();
        let colour = if actor.is_alerted { self.theme.red() } else { self.theme.amber() };
        let blocks = |point: Pos2| {
            self.cell(point).is_none_or(|[x, y]| {
                self.cell(at) != Some([x, y])
                    && matches!(self.ground.rows[y].as_bytes()[x], b'#' | b'%')
            })
        };
        mesh.colored_vertex(self.to_screen(at), colour.gamma_multiply(0.28));
        for ray in 0..=RAYS {
            let way = Vec2::angled(ahead + half * (2.0 * ray as f32 / RAYS as f32 - 1.0));
            let reach = (1..)
                .map(|step| step as f32 / 8.0)
                .find(|&reach| reach >= SIGHT as f32 || blocks(at + way * reach))
                .unwrap_or(0.0);
            mesh.colored_vertex(
                self.to_screen(at + way * reach),
                colour.gamma_multiply(0.28 - 0.22 * reach / SIGHT as f32),
            );
            if ray > 0 {
                mesh.add_triangle(0, ray, ray + 1);
            }
        }
        mesh.into()
    }

    fn figure(&self, painter: &Painter, id: usize, actor: &Figure, at: Pos2) {
        let (colour, icon) = self.look(actor);
        let radius = (0.48 * self.scale).max(2.0);
        let theme = self.theme;
        painter.circle_filled(at, radius, colour);
        if id == self.scene.watched {
            painter.circle_stroke(at, radius + 2.5, Stroke::new(2.0, theme.text()));
        }
        if self.scale >= 8.0 {
            painter.text(at, Align2::CENTER_CENTER, icon, self.font(0.7), theme.canvas());
            let mood = if actor.doing == "fighting" {
                Some((icons::SWORD, theme.red()))
            } else if actor.is_alerted {
                Some(("!", theme.red()))
            } else if actor.kind == Kind::Intruder && self.scene.has_loot {
                Some((icons::COINS, theme.amber()))
            } else {
                None
            };
            if let Some((icon, colour)) = mood {
                painter.text(
                    at + vec2(radius, 0.0),
                    Align2::LEFT_BOTTOM,
                    icon,
                    self.font(0.75),
                    colour,
                );
            }
            for pip in (0..actor.health.min(10)).filter(|_| actor.kind != Kind::Villager) {
                let offset =
                    (pip as f32 - (actor.health.min(10) - 1) as f32 / 2.0) * 0.17 * self.scale;
                painter.circle_filled(
                    at + vec2(offset, radius + 0.16 * self.scale),
                    0.065 * self.scale,
                    theme.green(),
                );
            }
        }
    }
}
