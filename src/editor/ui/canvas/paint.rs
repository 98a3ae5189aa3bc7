//! Draws the nodes that are in view, in as much detail as the zoom can show.

use std::collections::BTreeMap;

use egui::epaint::CubicBezierShape;
use egui::{
    Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Role, Sense, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo, vec2,
};
use rustc_hash::FxHashSet;
use tickwright_runtime::Status;

use super::camera::Camera;
use super::findings::Findings;
use super::profile::Profile;
use super::scene::PlacedTree;
use crate::editor::live::Live;
use crate::editor::look::icons;
use crate::editor::look::theme::Theme;
use crate::editor::model::label::{role, summary, title};
use crate::editor::model::layout::{STRIP, STRIP_TITLE_SIZE, SUMMARY_SIZE, TITLE_SIZE};
use crate::editor::model::{Breakpoints, Row};
use crate::editor::ui::problems::explain;
use crate::editor::ui::widgets::{fitted, prose};
use crate::editor::worker::{ByNode, Light};

/// Below these zooms the second line, and then all text, is too small to read and is left out.
const SUMMARY_ZOOM: f32 = 0.6;
pub(super) const TEXT_ZOOM: f32 = 0.38;

pub struct Picture<'a> {
    pub scene: &'a PlacedTree,
    pub camera: Camera,
    pub theme: Theme,
    pub live: &'a Live,
    pub lights: Option<&'a ByNode<Light>>,
    pub selected: FxHashSet<usize>,
    pub breakpoints: &'a Breakpoints,
    /// Whether branches can be folded, and subtrees opened.
    pub has_knobs: bool,
    /// The profile of each tree, by its file.
    pub profiles: BTreeMap<&'a str, Profile<'a>>,
    pub findings: BTreeMap<&'a str, Findings<'a>>,
}

impl Picture<'_> {
    /// Paints the tree, and gives the row whose knob has been clicked.
    pub fn paint(&self, ui: &Ui, painter: &Painter) -> Option<usize> {
        let outline = &*self.scene.outline;
        let layout = &self.scene.layout;
        let window = self.camera.window().expand(60.0);
        self.frames(ui, painter);
        if self.camera.zoom < TEXT_ZOOM {
            self.overview(painter, layout.visible(outline, window));
            return None;
        }
        let rows: Vec<_> = layout.visible(outline, window).collect();
        // The lit lines go on top of the others that leave the same parent.
        for lit in [false, true] {
            for &row in &rows {
                if self.light(row).is_some() == lit {
                    self.link(painter, row);
                }
            }
        }
        let mut toggled = None;
        for row in rows.into_iter().filter(|&row| self.scene.rect(row).intersects(window)) {
            self.node(painter, row);
            self.describe(ui, row);
            if self.has_knobs && self.knob(ui, painter, row, self.rect(row)) {
                toggled = Some(row);
            }
        }
        self.reach(ui, painter);
        toggled
    }

    fn rect(&self, row: usize) -> Rect {
        self.camera.rect_to_screen(self.scene.rect(row))
    }

    /// Gives a node's status and its colour, which fades with age.
    fn light(&self, row: usize) -> Option<(Light, Color32)> {
        if let Some(caller) = self.scene.caller_of(row) {
            self.light(caller)?;
        }
        let light =
            *self.lights?.get(self.scene.file_of(row))?.get(&self.scene.outline.rows[row].id)?;
        Some((
            light,
            self.theme.line().lerp_to_gamma(
                self.theme.of_status(light.status).0,
                1.0 / (1.0 + 1.8 * f32::from(light.age)),
            ),
        ))
    }

    fn parent(&self, row: usize) -> Option<usize> {
        self.scene.outline.rows[row]
            .parent
            .filter(|&parent| !self.scene.layout.is_strip(&self.scene.outline, parent))
    }

    /// Paints plain boxes and lines in one mesh. A node that covers the same pixels as the last one drawn at
    /// its depth adds nothing, so the cost is bounded by the screen rather than by the tree.
    fn overview(&self, painter: &Painter, rows: impl Iterator<Item = usize>) {
        let layout = &self.scene.layout;
        let mut mesh = Mesh::default();
        let mut covered = FxHashSet::default();
        for row in rows {
            let rect = self.rect(row);
            let marked = self
                .selected
                .contains(&row)
                .then(|| self.theme.text())
                .or_else(|| Some(self.light(row)?.1));
            if !covered.insert((rect.min.x as i32, rect.min.y as i32)) && marked.is_none() {
                continue;
            }
            if let Some(parent) = self.parent(row) {
                let [from, .., to] = layout.link(self.rect(parent), rect);
                let along = 1 - layout.across();
                let bend = from.lerp(to, 0.5)[along];
                let mut first = from;
                first[along] = bend;
                let mut second = to;
                second[along] = bend;
                for (a, b) in [(from, first), (first, second), (second, to)] {
                    mesh.add_colored_rect(Rect::from_two_pos(a, b).expand(0.5), self.theme.line());
                }
            }
            let colour = marked.unwrap_or_else(|| {
                self.theme.tint(self.theme.of_kind(self.scene.outline.rows[row].kind).0, 0.55)
            });
            mesh.add_colored_rect(
                Rect::from_min_size(rect.min, rect.size().max(Vec2::splat(1.0))),
                colour,
            );
        }
        painter.add(mesh);
    }

    fn link(&self, painter: &Painter, row: usize) {
        let Some(parent) = self.parent(row) else { return };
        let zoom = self.camera.zoom;
        let layout = &self.scene.layout;
        let stroke = match self.light(row) {
            Some((Light { status: Some(Status::Success | Status::Running), age: 0 }, colour)) => {
                Stroke::new(2.6 * zoom, colour)
            }
            _ => Stroke::new(1.3 * zoom, self.theme.line().lerp_to_gamma(self.theme.muted(), 0.3)),
        };
        painter.add(CubicBezierShape::from_points_stroke(
            layout.link(self.rect(parent), self.rect(row)),
            false,
            Color32::TRANSPARENT,
            stroke,
        ));
        if let Some(role) = role(&self.scene.outline, row).filter(|_| zoom >= SUMMARY_ZOOM) {
            let anchor = self.camera.to_screen(layout.role_anchor(self.scene.rect(row)));
            painter.text(anchor, Align2::RIGHT_BOTTOM, role, self.font(11.5), self.theme.muted());
        }
    }

    pub(super) fn font(&self, size: f32) -> FontId {
        FontId::proportional((size * self.camera.zoom * 2.0).round() / 2.0)
    }

    fn node(&self, painter: &Painter, place: usize) {
        let row = &self.scene.outline.rows[place];
        let rect = self.rect(place);
        let zoom = self.camera.zoom;
        let theme = self.theme;
        let mut painter = painter.clone();
        painter.multiply_opacity(if row.disabled { 0.4 } else { 1.0 });
        let (colour, icon) = theme.of_kind(row.kind);
        let light = self.light(place);
        let rounding = Theme::rounding(row.kind) * zoom;
        let outline = match light {
            Some((light, lit)) if light.age == 0 => {
                Stroke::new(if light.status == Some(Status::Failure) { 1.0 } else { 2.0 }, lit)
            }
            _ => Stroke::new(1.0, theme.tint(colour, 0.5)),
        };
        painter.rect(rect, rounding, theme.tint(colour, 0.12), outline, StrokeKind::Inside);
        if let Some(timer) = self.timer(place) {
            self.progress(&painter, timer, rect, rounding);
        }
        if self.selected.contains(&place) {
            painter.rect_stroke(
                rect.expand(1.5),
                rounding + 1.5,
                Stroke::new(2.0, theme.text()),
                StrokeKind::Outside,
            );
        }
        let is_strip = self.scene.layout.is_strip(&self.scene.outline, place);
        painter.text(
            rect.left_center() + vec2(17.0 * zoom, 0.0),
            Align2::CENTER_CENTER,
            icon,
            self.font(if is_strip { 13.0 } else { 17.0 }),
            colour,
        );
        let mut text =
            rect.with_min_x(rect.left() + 32.0 * zoom).with_max_x(rect.right() - 6.0 * zoom);
        if let Some((light, lit)) = light {
            painter.text(
                text.right_center() - vec2(2.0 * zoom, 0.0),
                Align2::RIGHT_CENTER,
                theme.of_status(light.status).1,
                self.font(14.0),
                lit,
            );
            text.max.x -= 16.0 * zoom;
        }
        let has_one_line = self.scene.layout.boxes[place].height() <= STRIP;
        self.words(&painter, row, text, is_strip, has_one_line);
        let file = self.scene.file_of(place);
        if let Some(profile) = self.profiles.get(file) {
            profile.paint(&painter, &row.id, rect, zoom, theme);
        }
        if let Some(findings) = self.findings.get(file) {
            findings.paint(&painter, &row.id, rect, zoom, theme);
        }
        self.badges(&painter, place, rect);
    }

    fn words(&self, painter: &Painter, row: &Row, area: Rect, is_strip: bool, has_one_line: bool) {
        let zoom = self.camera.zoom;
        let theme = self.theme;
        let summary = if zoom >= SUMMARY_ZOOM { summary(&row.node) } else { String::new() };
        let size = if is_strip { STRIP_TITLE_SIZE } else { TITLE_SIZE };
        let title = fitted(painter, title(&row.node), size * zoom, theme.text(), area.width(), 1);
        let (first, second) = match (has_one_line, summary.is_empty()) {
            (false, false) => (
                area.left_center() - vec2(0.0, 7.5 * zoom),
                area.left_center() + vec2(0.0, 8.5 * zoom),
            ),
            _ => (area.left_center(), area.left_center() + vec2(title.size().x + 6.0 * zoom, 0.0)),
        };
        let put = |at: Pos2, galley: std::sync::Arc<egui::Galley>| {
            painter.galley(at - vec2(0.0, galley.size().y / 2.0), galley, theme.text())
        };
        put(first, title);
        if !summary.is_empty() && area.right() > second.x {
            put(
                second,
                fitted(
                    painter,
                    &summary,
                    SUMMARY_SIZE * zoom,
                    theme.muted(),
                    area.right() - second.x,
                    1,
                ),
            );
        }
    }

    /// Makes a painted node known to screen readers, and gives it a tooltip.
    fn describe(&self, ui: &Ui, place: usize) {
        let row = &self.scene.outline.rows[place];
        let response = ui.interact(
            self.rect(place).intersect(self.camera.screen),
            ui.scope_id().with((place, &row.id)),
            Sense::hover(),
        );
        let light = self.light(place).filter(|(light, _)| light.age == 0);
        response.widget_info(|| {
            let status = light.map(|(light, _)| self.theme.of_status(light.status).2.to_owned());
            let parts = [
                Some(format!("{} node", title(&row.node))),
                status,
                self.timer(place).map(ToString::to_string),
            ];
            let label = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
            WidgetInfo::selected(Role::TreeItem, true, self.selected.contains(&place), label)
        });
        response.on_hover_ui(|ui| self.tooltip(ui, place));
    }

    fn tooltip(&self, ui: &mut Ui, place: usize) {
        let row = &self.scene.outline.rows[place];
        let file = self.scene.file_of(place);
        ui.label(format!("{} {}", title(&row.node), summary(&row.node)));
        let leaf = row.node.text("leaf").and_then(|leaf| self.live.checked.manifest.leaf(leaf));
        let doc = leaf.map(|leaf| &*leaf.signature.doc).filter(|doc| !doc.is_empty());
        ui.label(prose(
            doc.or(row.kind.map(|kind| kind.doc)).unwrap_or_default(),
            13.5,
            self.theme.muted(),
        ));
        if let Some(profile) = self.profiles.get(file) {
            ui.label(profile.describe(&row.id));
        }
        for line in
            self.findings.get(file).into_iter().flat_map(|findings| findings.describe(&row.id))
        {
            ui.label(line);
        }
        if let Some(note) = row.node.text("note") {
            ui.colored_label(self.theme.green(), format!("{} {note}", icons::NOTE));
        }
        for found in self.live.problems_of(file, &row.id) {
            explain(ui, self.theme, found);
        }
    }
}
