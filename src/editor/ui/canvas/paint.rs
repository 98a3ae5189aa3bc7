//! Draws the nodes that are in view, in as much detail as the zoom can show.

use std::collections::BTreeMap;

use egui::epaint::CubicBezierShape;
use egui::{
    Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Role, Sense, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo, pos2, vec2,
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
use crate::editor::model::{Breakpoints, Id, Row};
use crate::editor::ui::problems::explain;
use crate::editor::ui::widgets::fitted;
use crate::editor::worker::Light;

/// Below these zooms the second line, and then all text, is too small to read and is left out.
const SUMMARY_ZOOM: f32 = 0.6;
const TEXT_ZOOM: f32 = 0.38;

pub struct Picture<'a> {
    pub scene: &'a PlacedTree,
    pub camera: Camera,
    pub theme: Theme,
    pub tree: &'a str,
    pub live: &'a Live,
    pub lights: Option<&'a BTreeMap<Id, Light>>,
    pub selected: FxHashSet<usize>,
    pub breakpoints: &'a Breakpoints,
    pub profile: Option<Profile<'a>>,
    pub findings: Option<Findings<'a>>,
}

impl Picture<'_> {
    pub fn paint(&self, ui: &Ui, painter: &Painter) {
        let outline = &*self.scene.outline;
        let layout = &self.scene.layout;
        let window = self.camera.window().expand(60.0);
        if self.camera.zoom < TEXT_ZOOM {
            return self.overview(painter, layout.visible(outline, window));
        }
        let rows: Vec<_> = layout.visible(outline, window).collect();
        // The lit lines go on top of the others that leave the same parent.
        for lit in [false, true] {
            rows.iter()
                .filter(|&&row| self.light(row).is_some() == lit)
                .for_each(|&row| self.link(painter, row));
        }
        for row in rows.into_iter().filter(|&row| self.scene.rect(row).intersects(window)) {
            self.node(painter, row);
            self.describe(ui, row);
        }
    }

    fn rect(&self, row: usize) -> Rect {
        self.camera.rect_to_screen(self.scene.rect(row))
    }

    /// A node's status and its colour, which fades with age.
    fn light(&self, row: usize) -> Option<(Light, Color32)> {
        let light = *self.lights?.get(&self.scene.outline.rows[row].id)?;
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

    /// Plain boxes and lines in one mesh. A node that covers the same pixels as the last one drawn at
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
                let bend = from.lerp(to, 0.5)[1 - layout.across()];
                let [mut first, mut second] = [from, to];
                (first[1 - layout.across()], second[1 - layout.across()]) = (bend, bend);
                [(from, first), (first, second), (second, to)].into_iter().for_each(|(a, b)| {
                    mesh.add_colored_rect(Rect::from_two_pos(a, b).expand(0.5), self.theme.line())
                });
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
            painter.text(anchor, Align2::RIGHT_BOTTOM, role, self.font(10.5), self.theme.muted());
        }
    }

    fn font(&self, size: f32) -> FontId {
        FontId::proportional((size * self.camera.zoom * 2.0).round() / 2.0)
    }

    fn node(&self, painter: &Painter, place: usize) {
        let row = &self.scene.outline.rows[place];
        let rect = self.rect(place);
        let zoom = self.camera.zoom;
        let theme = self.theme;
        let mut painter = painter.clone();
        painter.multiply_opacity(if row.disabled { 0.4 } else { 1.0 });
        let ((colour, icon), light) = (theme.of_kind(row.kind), self.light(place));
        let rounding = Theme::rounding(row.kind) * zoom;
        let outline = match light {
            Some((light, lit)) if light.age == 0 => {
                Stroke::new(if light.status == Some(Status::Failure) { 1.0 } else { 2.0 }, lit)
            }
            _ => Stroke::new(1.0, theme.tint(colour, 0.5)),
        };
        painter.rect(rect, rounding, theme.tint(colour, 0.12), outline, StrokeKind::Inside);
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
        self.words(&painter, row, text, is_strip);
        self.profile.iter().for_each(|profile| profile.paint(&painter, &row.id, rect, zoom, theme));
        self.findings
            .iter()
            .for_each(|findings| findings.paint(&painter, &row.id, rect, zoom, theme));
        self.badges(&painter, place, rect);
    }

    fn words(&self, painter: &Painter, row: &Row, area: Rect, is_strip: bool) {
        let zoom = self.camera.zoom;
        let theme = self.theme;
        let summary = if zoom >= SUMMARY_ZOOM { summary(&row.node) } else { String::new() };
        // With nothing else in the box, the title can afford to stay readable for longer.
        let size =
            if is_strip { 13.0 } else { 14.5 } * if zoom < SUMMARY_ZOOM { 1.25 } else { 1.0 };
        let title = fitted(painter, title(&row.node), size * zoom, theme.text(), area.width(), 1);
        let (first, second) = match (is_strip, summary.is_empty()) {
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
        if !summary.is_empty() && area.right() - second.x > 22.0 * zoom {
            put(
                second,
                fitted(painter, &summary, 11.8 * zoom, theme.muted(), area.right() - second.x, 1),
            );
        }
    }

    /// Problems and notes sit on the top edge, and a fold shows how much it hides.
    fn badges(&self, painter: &Painter, place: usize, rect: Rect) {
        let row = &self.scene.outline.rows[place];
        let zoom = self.camera.zoom;
        let theme = self.theme;
        let problem = self
            .live
            .problems_of(self.tree, &row.id)
            .map(|found| found.is_error())
            .max()
            .map(|is_error| theme.of_severity(is_error));
        let note = row.node.text("note").map(|_| (theme.blue(), icons::NOTE));
        for ((colour, icon), slot) in problem.into_iter().chain(note).zip(0_u8..) {
            let centre = pos2(rect.right() - (8.0 + 19.0 * f32::from(slot)) * zoom, rect.top());
            painter.circle_filled(centre, 8.5 * zoom, colour);
            painter.text(centre, Align2::CENTER_CENTER, icon, self.font(13.0), theme.canvas());
        }
        let is_this = |(tree, id): &(String, Id)| tree == self.tree && *id == row.id;
        let breakpoint = self
            .breakpoints
            .nodes
            .iter()
            .any(|breakpoint| is_this(&breakpoint.node))
            .then(|| (theme.red(), icons::PAUSE));
        let forced = self
            .live
            .frame()
            .and_then(|frame| frame.forced.iter().find(|(node, _)| is_this(node)))
            .map(|_| (theme.teal(), icons::PUSH_PIN));
        for ((colour, icon), slot) in breakpoint.into_iter().chain(forced).zip(0_u8..) {
            let centre =
                pos2(rect.left() + (4.0 + 19.0 * f32::from(slot)) * zoom, rect.top() + 2.0 * zoom);
            painter.circle_filled(centre, 8.5 * zoom, colour);
            painter.text(centre, Align2::CENTER_CENTER, icon, self.font(11.0), theme.canvas());
        }
        if self.scene.layout.folded[place] {
            let (at, align) = if self.scene.layout.top_down {
                (rect.center_bottom(), Align2::CENTER_TOP)
            } else {
                (rect.right_center(), Align2::LEFT_CENTER)
            };
            painter.text(
                at,
                align,
                format!(" +{} ", row.end - place - 1),
                self.font(12.0),
                theme.muted(),
            );
        }
    }

    /// Makes a painted node known to screen readers, and gives it a tooltip.
    fn describe(&self, ui: &Ui, place: usize) {
        let row = &self.scene.outline.rows[place];
        let response = ui.interact(
            self.rect(place).intersect(self.camera.screen),
            ui.scope_id().with(&row.id),
            Sense::hover(),
        );
        let status = self
            .light(place)
            .filter(|(light, _)| light.age == 0)
            .map(|(light, _)| self.theme.of_status(light.status).2);
        response.widget_info(|| {
            let label = format!(
                "{} node{}",
                title(&row.node),
                status.map(|status| format!(", {status}")).unwrap_or_default()
            );
            WidgetInfo::selected(Role::TreeItem, true, self.selected.contains(&place), label)
        });
        response.on_hover_ui(|ui| {
            ui.label(format!("{} {}", title(&row.node), summary(&row.node)));
            let leaf = row
                .node
                .text("leaf")
                .and_then(|leaf| self.live.checked.manifest.leaf(leaf))
                .map(|leaf| &*leaf.signature.doc);
            ui.weak(
                leaf.filter(|doc| !doc.is_empty())
                    .or(row.kind.map(|kind| kind.doc))
                    .unwrap_or_default(),
            );
            self.profile.iter().for_each(|profile| drop(ui.label(profile.describe(&row.id))));
            self.findings
                .iter()
                .flat_map(|findings| findings.describe(&row.id))
                .for_each(|line| drop(ui.label(line)));
            if let Some(note) = row.node.text("note") {
                ui.colored_label(self.theme.blue(), format!("{} {note}", icons::NOTE));
            }
            self.live
                .problems_of(self.tree, &row.id)
                .for_each(|found| explain(ui, self.theme, found));
        });
    }
}
